"""Find wild pixels, such as a sensor's hot and dead ones, and give them their neighbours' value.

A pixel is wild in a channel if it is isolated there, and lies beyond the range of the other pixels
by more than the widest channel's range. An object of five pixels or more is not isolated.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Booleans, Floats
from .images import Data

RAREST = 0.01  # values that more pixels than this share reach are ordinary, isolated or not
WINDOW, SMALLEST_OBJECT = 5, 5
SURVEYED_PIXELS = 2**13
BATCH = 2**14


def without_wild_pixels(data: Data, fewest_values: int = 2) -> Data:
    """The image with each wild value replaced by the median of its window; or ``data`` itself.

    An image that would be left with fewer than ``fewest_values`` distinct values is not changed,
    since its isolated pixels must be what is to be found. Nor is a table, whose rows have no
    neighbours.
    """
    if len(data.shape) == 1:
        return data
    rows = data.valid(data.values)
    survey = np.sort(rows[:: 1 + len(rows) // SURVEYED_PIXELS].T.astype(float))
    tail = int(RAREST * survey.shape[1])
    low, high = survey[:, tail], survey[:, -1 - tail]
    reach = (high - low).max()
    if rows.min() >= low.max() - reach and rows.max() <= high.min() + reach:  # the quick test
        return data
    least, most = np.array([(x.min(), x.max()) for x in rows.T], dtype=float).T
    suspects = np.flatnonzero((least < low - reach) | (most > high + reach))
    valid = np.ones(data.shape, dtype=bool) if data.mask is None else data.mask
    for j in suspects:  # widen the range to hold every object, however small its share
        x = data.values[..., j]
        low[j] = _window_ranks(x, valid, valid & (x < low[j]))[0].min(initial=low[j])
        high[j] = _window_ranks(x, valid, valid & (x > high[j]))[2].max(initial=high[j])

    low, high = low - (high - low).max(), high + (high - low).max()
    if not len(suspects := np.flatnonzero((least < low) | (most > high))):
        return data
    values, is_wild = data.values.copy(), np.zeros(data.shape, dtype=bool)
    for j in suspects:
        x = data.values[..., j]
        wild = valid & ((x < low[j]) | (x > high[j]))
        medians = _window_ranks(x, valid & ~wild, wild)[1]
        values[..., j][wild] = np.where(np.isnan(medians), np.median(survey[j]), medians)
        is_wild |= wild
    if not _has_distinct_rows(data.valid(values), fewest_values):
        return data
    return replace(data, values=values, n_wild=int(is_wild.sum()))


def _window_ranks(x: NDArray[Any], present: Booleans, chosen: Booleans) -> Floats:
    """For each chosen pixel's window: its fifth lowest, median and fifth highest value, as (3, n).

    With too few pixels present in a window, these are ∞, NaN and −∞.
    """
    offsets = np.indices((WINDOW,) * x.ndim).reshape(x.ndim, 1, -1) - WINDOW // 2
    places, ranks = np.array(np.nonzero(chosen)), []
    for batch in np.array_split(places, 1 + places.shape[1] // BATCH, axis=1):
        near = batch[..., None] + offsets
        at = tuple(axis.clip(0, n - 1) for axis, n in zip(near, x.shape, strict=True))
        is_present = (near == at).all(axis=0) & present[at]
        rising = np.sort(np.where(is_present, x[at].astype(float), np.nan))  # NaN sorts last
        count = is_present.sum(axis=1)
        each = np.arange(len(count))
        lowest = np.where(count < SMALLEST_OBJECT, np.inf, rising[:, SMALLEST_OBJECT - 1])
        highest = np.where(count < SMALLEST_OBJECT, -np.inf, rising[each, count - SMALLEST_OBJECT])
        ranks.append([lowest, rising[each, (count - 1) // 2], highest])
    return np.hstack(ranks)


def _has_distinct_rows(rows: NDArray[Any], count: int) -> bool:
    if len(np.unique(rows[:: 1 + len(rows) // SURVEYED_PIXELS], axis=0)) >= count:
        return True
    for _ in range(count - 1):
        rows = rows[(rows != rows[:1]).any(axis=1)]
    return len(rows) > 0
