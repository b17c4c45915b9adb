"""Sums, means and medians over each pixel's window. Pixels beyond a border or a mask are absent."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Booleans, Floats
from ..inputs import Data
from .fast.blocks import blocks
from .fast.filters import correlate

# The weights 1/(1 + distance) of a 3 × 3 window's eight neighbours add up to this.
TOTAL_WEIGHT = 4 / 2 + 4 / (1 + np.sqrt(2))


def on_grid(data: Data) -> tuple[Floats, Booleans]:
    """An image as (*shape, p) floats, and its mask. Masked pixels take a harmless valid value."""
    if len(data.shape) == 1:
        raise ValueError("This method uses a pixel's neighbours: it needs segment, not cluster.")
    # Each channel is one block of memory, as each feature of the samples will be.
    x = np.moveaxis(np.moveaxis(data.values, -1, 0).astype(float, order="C"), 0, -1)
    if data.mask is None:
        return x, np.ones(data.shape, dtype=bool)
    x[~data.mask] = x[np.unravel_index(data.mask.argmax(), data.shape)]
    return x, data.mask


def distance_weights(
    window: int, ndim: int = 2, spacing: Sequence[float] | None = None, flat_axis: int | None = None
) -> Floats:
    """FLICM's weights 1/(1 + distance), with 0 for the pixel itself.

    Larger windows and volumes are rescaled to the total of a 3 × 3 window, since their many
    neighbours would otherwise outvote the pixel completely. A volume of one slice has no
    neighbours along its ``flat_axis``.
    """
    steps = np.ones(ndim) if spacing is None else np.array(spacing) / min(spacing)
    if len(steps) != ndim:
        raise ValueError(f"spacing needs {ndim} entries, one for each axis, not {len(steps)}.")
    offsets = np.moveaxis(np.indices((window,) * ndim) - window // 2, 0, -1)
    distance = np.linalg.norm(offsets * steps, axis=-1)
    weights = (distance > 0) / (1 + distance)
    if flat_axis is not None:
        weights *= offsets[..., flat_axis] == 0
    return weights * (TOTAL_WEIGHT / weights.sum())


def window_mean(x: Floats, valid: Booleans, window: int) -> Floats:
    """The mean of the valid pixels in each window, centre included, for x of shape (*shape, p)."""

    def box_sum(field: Floats) -> Floats:
        for side in np.eye(valid.ndim, dtype=int) * (window - 1) + 1:  # one axis at a time
            field = correlate(field, np.ones(side))
        return field

    counts = box_sum(valid.astype(float)).clip(min=1)
    means = np.empty_like(x, dtype=float)
    for j in range(x.shape[-1]):
        np.divide(box_sum(x[..., j] * valid), counts, out=means[..., j])
    return means


def window_median(x: Floats, valid: Booleans, window: int) -> Floats:
    """The median of the valid pixels in each window, channel by channel."""

    def median(values: Floats) -> Floats:
        ordered = np.sort(values, axis=-1)  # absent pixels are NaN, which sorts last
        count = np.count_nonzero(~np.isnan(ordered), axis=-1, keepdims=True)
        low, high = (np.take_along_axis(ordered, at, -1) for at in ((count - 1) // 2, count // 2))
        return (low + high)[..., 0] / 2

    return over_windows(median, x, valid, window)


def over_windows(
    summarise: Callable[[Floats], Floats], x: Floats, valid: Booleans, window: int
) -> Floats:
    """Apply ``summarise`` to each valid pixel's window, some thousands of pixels at a time.

    It gets (pixels, p, window's pixels) values, NaN where absent, and returns (pixels, p).
    """
    margins = [(window // 2,) * 2] * valid.ndim + [(0, 0)]
    padded = np.pad(np.where(valid[..., None], x, np.nan), margins, constant_values=np.nan)
    axes: Any = tuple(range(valid.ndim))
    windows = sliding_window_view(padded, (window,) * valid.ndim, axis=axes)
    reduced, places = x.copy(order="K"), np.flatnonzero(valid)
    for k in blocks(places, 4 * x.shape[-1] * window**valid.ndim):  # about four copies are made
        at = np.unravel_index(places[k], valid.shape)
        reduced[at] = summarise(windows[at].reshape(len(at[0]), x.shape[-1], -1))
    return reduced
