"""Reconstruction and erosion, on which the watershed and ``morph_fcm`` spend most time."""

from functools import reduce
from itertools import product

import numpy as np

from ...arrays import Array


def reconstruct(marker: Array, ceiling: Array) -> Array:
    """Spread each of the marker's heights as far as it can go without rising above the ceiling.

    This equals scikit-image's ``reconstruction``, which sorts the pixels, and with which ``sffcm``
    takes two to three times as long. Whole rows are swept while many pixels still rise, and then
    only those that just rose.
    """
    level, ceiling = (np.pad(x, 1, constant_values=-np.inf) for x in (marker, ceiling))
    rose = np.ones(level.shape, dtype=bool)
    ceilings = [ceiling.swapaxes(0, axis).copy() for axis in range(level.ndim)]
    while rose.mean() > 0.1:
        before = level
        for axis, limits in enumerate(ceilings):
            rows = level.swapaxes(0, axis).copy()
            _sweep(rows, limits)
            _sweep(rows[::-1], limits[::-1])
            level = rows.swapaxes(0, axis)
        rose = level != before
    flat, limits, front = level.ravel(), ceiling.ravel(), np.flatnonzero(rose)
    around = np.ravel_multi_index(tuple(np.indices((3,) * level.ndim)), level.shape).reshape(-1, 1)
    around -= around[around.size // 2]
    while front.size:
        reached = front + around
        offered = np.minimum(flat[front], limits[reached])
        rises = offered > flat[reached]
        front = reached[rises]
        np.maximum.at(flat, front, offered[rises])
        front.sort()
        front = np.append(front[:1], front[1:][front[1:] != front[:-1]])  # np.unique is slower
    return flat.reshape(level.shape)[(slice(1, -1),) * level.ndim]


def _sweep(rows: Array, limits: Array) -> None:
    """Raise each row in turn to its neighbours in the row before, as far as its limits allow."""
    sideways = product((slice(-2), slice(1, -1), slice(2, None)), repeat=rows.ndim - 1)
    inner = (slice(1, -1),) * rows.ndim
    above = (rows[:-2, *shift] for shift in sideways)
    for row, limit, *neighbours in zip(rows[inner], limits[inner], *above, strict=True):
        np.maximum(row, np.minimum(reduce(np.maximum, neighbours), limit), out=row)


def erode(x: Array, radius: int) -> Array:
    """The minimum over a disc about each pixel, built from the disc's rows, narrowest first.

    SciPy visits every pixel of the disc, so its time grows with the square of the radius.
    """
    rows, columns = x.shape
    padded = np.pad(x, radius, mode="edge")
    run, half = padded[:, radius : radius + columns].copy(), 0
    least = x.copy()
    for up in range(radius, -1, -1):
        while (half + 1) ** 2 + up**2 <= radius**2:
            half += 1
            for left in (radius - half, radius + half):
                np.minimum(run, padded[:, left : left + columns], out=run)
        for top in (radius - up, radius + up):
            np.minimum(least, run[top : top + rows], out=least)
    return least
