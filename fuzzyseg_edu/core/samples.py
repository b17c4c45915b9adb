"""Weighted samples: what a method clusters, and the way back from them to the pixels."""

from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from ..arrays import Array, Floats, Integers, Rows
from ..inputs import Data, Scale
from .equations import squared_distances
from .fast.merging import number_rows


@dataclass(eq=False)
class Samples:
    """Weighted points. A run never changes them.

    Attributes:
        X: (n, p) samples. They are stored feature by feature, which makes x − v quick.
        w: (n,) weights.
        index: For each pixel, the row of X that stands for it; −1 outside the mask.
        distinct: The image's distinct values, if these samples repeat themselves.
        inputs: Each sample in the input's units, if X holds features derived from them.
        scale: The input's range, if the method measures values against it.
        noun: What messages call a sample.
        is_pooled: Whether a sample stands for pixels of different values.
        offsets: (n,), the part of each sample's cost that is the same in every cluster, if any.
    """

    X: Floats
    w: Floats
    index: Integers
    distinct: "Samples | None" = None
    inputs: Floats | None = None
    scale: Scale | None = None
    noun: str = "sample"
    is_pooled: bool = False
    offsets: Floats = field(default_factory=partial(np.zeros, 0))

    def __post_init__(self) -> None:
        self.X = np.asfortranarray(self.X)
        self.xx = np.einsum("kj,kj->k", self.X, self.X)
        self.mean = self.w[None] @ self.X / self.w.sum()
        # How many different values have weight: the most clusters that there can be.
        self.n_distinct = int(np.count_nonzero((self.distinct or self).w))

    def distances(self, V: Floats, k: Rows = slice(None)) -> Floats:
        """The squared distances from the centres V to the samples k, by default all of them."""
        return squared_distances(self.X[k], V, self.xx[k])

    @cached_property
    def radius(self) -> float:
        """The root mean square distance from the mean: the data's own unit of length."""
        return float(np.sqrt(self.distances(self.mean)[0] @ self.w / self.w.sum()))

    def expand(self, values: Array, fill: float = 0) -> Array:
        """Give every pixel its sample's entry of ``values`` (..., n), and ``fill`` if masked."""
        padding = np.full((*values.shape[:-1], 1), fill, dtype=values.dtype)
        return np.concatenate([values, padding], axis=-1).take(self.index, axis=-1)


def distinct_samples(data: Data) -> Samples:
    """Merge equal pixels into one sample each, weighted by their number.

    The samples are sorted, so neither the order of the pixels nor their numeric type matters.
    """
    rows = data.valid(data.values)
    index = number_rows(rows) if data.ranks is None else data.ranks
    weights = None if data.weights is None else data.valid(data.weights)
    w = np.bincount(index, weights).astype(float, copy=False)
    example = np.empty(len(w), dtype=np.min_scalar_type(len(rows)))
    example[index] = np.arange(len(rows), dtype=example.dtype)
    X = rows.take(example, axis=0).astype(float, order="F", copy=False)
    return Samples(X, w, data.spread_out(index))


def pixel_samples(data: Data, z: Floats, distinct: Samples) -> Samples:
    """One sample for each valid pixel of z, a filtered image whose values seldom repeat."""
    Z = data.valid(z)
    return Samples(Z, data.valid_weights(), data.spread_out(np.arange(len(Z))), distinct)
