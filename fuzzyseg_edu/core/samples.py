"""Weighted samples: what a method clusters, and the way back from them to the pixels."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Integers
from ..inputs import Data
from .equations import squared_distances

# A block is long enough to hide Python's overhead, and small enough to stay in the cache.
BLOCK_SAMPLES = 32_000
BLOCK_ENTRIES = 2**20

# Until it has seen a large array freed, Linux's allocator hands each block's temporary arrays back
# to the system, and fetching them again can triple a run's time. This one is never touched.
np.empty(30_000_000, dtype=np.uint8)


class Block(NamedTuple):
    """Some samples X, their weights and squared lengths, their rows, and the samples' context."""

    X: Floats
    w: Floats
    xx: Floats
    rows: slice | Integers
    context: Any


@dataclass(frozen=True, eq=False)
class Samples:
    """Weighted points.

    Attributes:
        X: (n, p) samples. They are stored feature by feature, which makes x − v quick.
        w: (n,) weights.
        index: For each pixel, the row of X that stands for it; −1 outside the mask.
        context: Whatever else a method prepares once, such as a window or per-sample offsets.
        distinct: The image's distinct values, if these samples repeat themselves.
        inputs: Each sample in the input's units, if X holds features derived from them.
        noun: What messages call a sample.
    """

    X: Floats
    w: Floats
    index: Integers
    context: Any = None
    distinct: "Samples | None" = None
    inputs: Floats | None = None
    noun: str = "sample"

    def __post_init__(self) -> None:
        object.__setattr__(self, "X", np.asfortranarray(self.X))

    @property
    def n_distinct(self) -> int:
        """How many different values have weight: the most clusters that there can be."""
        return int(np.count_nonzero((self.distinct or self).w))

    @cached_property
    def xx(self) -> Floats:
        return np.einsum("kj,kj->k", self.X, self.X)

    @cached_property
    def spread(self) -> Floats:
        """Each sample's squared distance from the weighted mean."""
        mean = self.w[None] @ self.X / self.w.sum()
        return np.concatenate([squared_distances(b.X, mean, b.xx)[0] for b in self.blocks(1)])

    @cached_property
    def radius(self) -> float:
        """The root mean square distance from the mean: the data's own unit of length."""
        return float(np.sqrt(self.w @ self.spread / self.w.sum()))

    def blocks(self, width: int) -> Iterator[Block]:
        """Slice the samples for work that needs ``width`` numbers per sample."""
        size = min(BLOCK_SAMPLES, max(1, BLOCK_ENTRIES // width))
        for first in range(0, len(self.X), size):
            yield self.block(slice(first, first + size))

    def block(self, rows: slice | Integers) -> Block:
        """The chosen samples."""
        return Block(self.X[rows], self.w[rows], self.xx[rows], rows, self.context)

    def total(self, sums: Callable[[Block], tuple[Floats, ...]], width: int) -> list[Floats]:
        """Add up, over all blocks, each of the arrays that ``sums`` returns for one."""
        per_block = map(sums, self.blocks(width))
        totals = list(next(per_block))
        for parts in per_block:
            totals = [total + part for total, part in zip(totals, parts, strict=True)]
        return totals

    def expand(self, values: NDArray[Any], fill: float) -> NDArray[Any]:
        """Give every pixel its sample's entry of ``values`` (..., n), and ``fill`` if masked."""
        padding = np.full((*values.shape[:-1], 1), fill, dtype=values.dtype)
        return np.concatenate([values, padding], axis=-1).take(self.index, axis=-1)


def distinct_samples(data: Data) -> Samples:
    """Collapse equal pixels into one sample each, weighted by their number.

    The samples are sorted, so neither the order of the pixels nor their numeric type matters.
    """
    if data.known is not None:
        return data.known
    rows = data.valid(data.values)
    index, n = _number_rows(rows)
    weights = None if data.weights is None else data.valid(data.weights)
    w = np.bincount(index, weights).astype(float, copy=False)
    example = np.empty(n, dtype=np.min_scalar_type(len(rows)))
    example[index] = np.arange(len(rows), dtype=example.dtype)
    X = rows.take(example, axis=0).astype(float, order="F", copy=False)
    return Samples(X, w, data.spread_out(index))


def pixel_samples(data: Data, z: Floats, distinct: Samples, context: Any = None) -> Samples:
    """One sample for each valid pixel of z, a filtered image whose values seldom repeat."""
    Z = data.valid(z)
    return Samples(Z, data.valid_weights(), data.spread_out(np.arange(len(Z))), context, distinct)


def _number_rows(rows: NDArray[Any]) -> tuple[Integers, int]:
    """Number the distinct rows in dictionary order, by reading each row as one integer's digits."""
    keys, span = _digits(rows[:, 0])
    for column in rows.T[1:]:
        if span >= len(rows) and (rows.dtype.kind == "f" or span > 2**31):
            # Renumbering keeps the keys within 64 bits, and may show that all rows differ already.
            keys, span = _renumber(keys, span)
            if span == len(rows):
                break
        digits, base = _digits(column)
        keys *= base
        keys += digits
        span *= base
    keys, span = _renumber(keys, span)
    return keys.astype(np.intp, copy=False), span  # a 32-bit NumPy refuses 64-bit indices


def _digits(column: NDArray[Any]) -> tuple[NDArray[np.int64], int]:
    """Integers from 0 that are ordered as the column is, and a bound on them."""
    if column.dtype.kind != "f":
        column = np.ascontiguousarray(column)
        low, high = column.min(), column.max()
        if (span := int(high) - int(low) + 1) <= 2**16:
            return np.subtract(column, low, dtype=np.int64, casting="unsafe"), span
    return _ranks(column)


def _renumber(keys: NDArray[np.int64], span: int) -> tuple[NDArray[np.int64], int]:
    """Close the gaps between keys in [0, span): with a table if that is small, else by sorting."""
    if span > 4 * len(keys):
        return _ranks(keys)
    present, places = np.zeros(span, dtype=bool), keys.astype(np.intp, copy=False)
    present[places] = True
    n = int(np.count_nonzero(present))
    return (keys if n == span else (np.cumsum(present, dtype=np.int64) - 1).take(places)), n


def _ranks(values: NDArray[Any]) -> tuple[NDArray[np.int64], int]:
    levels, ranks = np.unique(values, return_inverse=True)
    return ranks.astype(np.int64, copy=False), len(levels)
