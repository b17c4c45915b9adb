"""Find wild pixels, such as a sensor's hot and dead ones, and give them their neighbours' value.

A pixel is wild in a channel if it is isolated there, and lies beyond the range of the other pixels
by more than the widest channel's range. An object of five pixels or more is not isolated,
even if its middle is much brighter than its rim.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..arrays import Array, Booleans, Floats
from .images import Data

RAREST = 0.01  # values that more pixels than this share reach are ordinary, isolated or not
WINDOW, SMALLEST_OBJECT = 5, 5
FAINTEST_RIM = 0.1  # of the height to which an object rises above the ordinary range
SURVEYED_PIXELS = 2**13
BATCH = 2**14


def without_wild_pixels(data: Data, fewest_values: int = 2, known: Floats | None = None) -> Data:
    """The image with each wild value replaced by the median of its window; or ``data`` itself.

    An image that would be left with fewer than ``fewest_values`` distinct values is not changed,
    since its isolated pixels must be what is to be found. Nor is a table, whose rows have no
    neighbours. ``known`` are (n, p) values that count as ordinary, such as fitted centres.
    """
    if len(data.shape) == 1:
        return data
    rows = data.valid(data.values)
    survey = np.sort(rows[:: 1 + len(rows) // SURVEYED_PIXELS].T.astype(float))
    tail = int(RAREST * survey.shape[1])
    low, high = survey[:, tail], survey[:, -1 - tail]
    if known is not None:
        low, high = np.minimum(low, known.min(axis=0)), np.maximum(high, known.max(axis=0))
    reach = (high - low).max()
    if rows.min() >= low.max() - reach and rows.max() <= high.min() + reach:  # the quick test
        return data
    least, most = np.array([(x.min(), x.max()) for x in rows.T], dtype=float).T
    suspects = np.flatnonzero((least < low - reach) | (most > high + reach))
    valid = np.ones(data.shape, dtype=bool) if data.mask is None else data.mask
    for j in suspects:  # widen the range to hold every object, however small its share
        x = data.values[..., j]
        low[j] = _farthest_object(x, valid, low[j], -1)
        high[j] = _farthest_object(x, valid, high[j], 1)

    low, high = low - (high - low).max(), high + (high - low).max()
    if not len(suspects := np.flatnonzero((least < low) | (most > high))):
        return data
    values, is_wild = data.values.copy(), np.zeros(data.shape, dtype=bool)
    for j in suspects:
        x = data.values[..., j]
        wild = valid & ((x < low[j]) | (x > high[j]))
        medians = np.concatenate(
            [
                near[np.arange(len(near)), (np.sum(~np.isnan(near), axis=1) - 1) // 2]
                for near in map(np.sort, _windows(x, valid & ~wild, wild))  # NaN sorts last
            ]
        )
        values[..., j][wild] = np.where(np.isnan(medians), np.median(survey[j]), medians)
        is_wild |= wild
    if not _has_distinct_rows(data.valid(values), fewest_values):
        return data
    return replace(data, values=values, n_wild=int(is_wild.sum()))


def _farthest_object(x: Array, valid: Booleans, end: float, sign: int) -> float:
    """The value farthest beyond one end of the range, among pixels that are not isolated."""
    beyond, farthest = valid & (x > end if sign > 0 else x < end), 0.0
    for near in _windows(x, valid, beyond):
        heights = np.sort(np.nan_to_num(sign * (near - end), nan=0), axis=1)
        own, rim = sign * (near[:, near.shape[1] // 2] - end), heights[:, -SMALLEST_OBJECT]
        farthest = own[rim >= FAINTEST_RIM * own].max(initial=farthest)
    return end + sign * farthest


def _windows(x: Array, present: Booleans, chosen: Booleans) -> Iterator[Floats]:
    """The chosen pixels' windows as rows, in batches, with NaN for pixels that are not present."""
    offsets = np.indices((WINDOW,) * x.ndim).reshape(x.ndim, 1, -1) - WINDOW // 2
    places = np.array(np.nonzero(chosen))
    for batch in np.array_split(places, 1 + places.shape[1] // BATCH, axis=1):
        near = batch[..., None] + offsets
        at = tuple(axis.clip(0, n - 1) for axis, n in zip(near, x.shape, strict=True))
        yield np.where((near == at).all(axis=0) & present[at], x[at].astype(float), np.nan)


def _has_distinct_rows(rows: Array, count: int) -> bool:
    if len(np.unique(rows[:: 1 + len(rows) // SURVEYED_PIXELS], axis=0)) >= count:
        return True
    for _ in range(count - 1):
        rows = rows[(rows != rows[:1]).any(axis=1)]
    return len(rows) > 0
