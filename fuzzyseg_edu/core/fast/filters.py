"""Weighted sums over windows, on which FLICM spends most of its time."""

from functools import lru_cache, reduce
from itertools import starmap
from math import prod
from operator import iadd

import numpy as np

from ...arrays import Floats


def correlate(field: Floats, weights: Floats) -> Floats:
    """Each pixel's weighted sum over its window, along the last axes of ``field``.

    This is SciPy's ``correlate`` with zeros beyond the border, but quicker: once the padded array
    is flattened, each neighbour is one contiguous slice, and equal weights are applied together.
    """
    shape, inside, rings = _layout(field.shape, weights.shape, weights.astype(float).tobytes())
    flat = np.zeros(prod(shape) + max(max(s) for _, s in rings))
    flat[: prod(shape)].reshape(shape)[inside] = field

    def ring_sum(weight: float, shifts: list[int]) -> Floats:
        first, *others = (flat[shift : shift + prod(shape)] for shift in shifts)
        ring = first + (others.pop() if others else 0)
        for neighbour in others:
            ring += neighbour
        ring *= weight
        return ring

    total = reduce(iadd, starmap(ring_sum, rings))
    return total.reshape(shape)[tuple(map(slice, field.shape))]


@lru_cache(maxsize=32)
def _layout(
    field: tuple[int, ...], window: tuple[int, ...], weights: bytes
) -> tuple[list[int], tuple[slice, ...], list[tuple[float, list[int]]]]:
    """The padded shape, the field's place in it, and the flat shifts that share each weight."""
    margins = (0,) * (len(field) - len(window)) + tuple(side // 2 for side in window)
    shape = [n + 2 * r for n, r in zip(field, margins, strict=True)]
    inside = tuple(slice(r, r + n) for n, r in zip(field, margins, strict=True))
    shifts = np.ravel_multi_index(tuple(np.indices(window)), shape[-len(window) :]).ravel()
    values = np.frombuffer(weights)
    return shape, inside, [(w, shifts[values == w].tolist()) for w in np.unique(values) if w]
