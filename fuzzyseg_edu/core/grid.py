"""Samples that keep their places, for methods that consult the neighbours in every iteration."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Booleans, Floats
from ..inputs import Data
from .fast.blocks import strips
from .fast.filters import correlate
from .samples import Samples, distinct_samples
from .windows import distance_weights, on_grid


@dataclass(eq=False, kw_only=True)
class Grid(Samples):
    """Every pixel as a sample, in reading order. Masked pixels hold their places, with weight 0.

    Attributes:
        valid: The mask, in the image's shape.
        weights: The neighbours' weights 1/(1 + distance), as a window with 0 in its middle.
    """

    valid: Booleans
    weights: Floats

    @classmethod
    def of(cls, data: Data, window: int = 3, spacing: Sequence[float] | None = None) -> "Grid":
        """The grid of an image or a volume."""
        x, valid = on_grid(data)
        weights = distance_weights(window, valid.ndim, spacing, _flat_axis(valid))
        w = np.where(valid, 1.0 if data.weights is None else data.weights, 0.0).ravel()
        index = np.where(valid, np.arange(valid.size).reshape(valid.shape), -1)
        X = x.reshape(valid.size, -1)
        return cls(X, w, index, distinct_samples(data), valid=valid, weights=weights)

    def fold(self, F: Floats) -> Floats:
        """The (c, n) values F as c pictures. ``reshape(c, -1)`` undoes it."""
        return F.reshape(len(F), -1, *self.valid.shape[1:])

    def neighbour_sums(self, F: Floats, weights: Floats | None = None) -> Floats:
        """Σ_r ω_kr F_ir over the neighbours r of each pixel k, for F of shape (c, n).

        Masked pixels add nothing, and get 0. Other ``weights`` can be given, as a window.
        """
        weights = self.weights if weights is None else weights
        sums, valid = np.empty(F.shape), self.valid.ravel()
        for k, wide, inner in strips(self.valid.shape, len(weights)):
            strip = correlate(self.fold(F[:, wide] * valid[wide]), weights)
            sums[:, k] = strip.reshape(len(F), -1)[:, inner] * valid[k]
        return sums


def _flat_axis(valid: Booleans) -> int | None:
    """The axis, if any, along which a volume has only one slice with valid pixels."""
    axes = range(3) if valid.ndim == 3 else ()
    return next((a for a in axes if valid.swapaxes(0, a).any(axis=(1, 2)).sum() == 1), None)
