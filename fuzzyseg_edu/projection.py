"""Bring weighted samples down to what can be drawn: a histogram, or a few points in a plane."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Integers

MOST_BINS = 128
SPIKE = 4  # times the height that nine tenths of the bins stay below


def histogram(x: Floats, w: Floats) -> tuple[Floats, Floats]:
    """The bins' edges, and their heights as shares of the tallest.

    A spike, such as a black background, would flatten all the others. It is cut off, above 1.
    """
    # Bins that hold equally many possible levels, or whole-number data would show a comb.
    span = np.ptp(x) or abs(x[0]) or 1
    step = max(np.diff(np.unique(x)).min(initial=span), span * 1e-6)
    width = step * np.ceil(np.ptp(x) / step / MOST_BINS + 1e-9)
    edges = np.arange(x.min() - step / 2, x.max() + width, width)
    counts, _ = np.histogram(x, edges, weights=w)
    tallest = min(counts.max(), SPIKE * np.quantile(counts[counts > 0], 0.9))
    return edges, np.minimum(counts / tallest, 1.4)


def some_rows(weights: ArrayLike, most: int) -> Integers:
    """Every row that has weight, or if there are too many, a draw in proportion to weight."""
    w = np.asarray(weights, dtype=float)
    if np.count_nonzero(w) <= most:
        return np.flatnonzero(w)
    return np.unique(np.random.default_rng(0).choice(len(w), most, p=w / w.sum()))


def plane(points: Floats) -> tuple[Floats, Floats, tuple[str, str]]:
    """The origin, the (p, 2) basis and the axes' names of the plane in which points vary most.

    One or two features stay as they are.
    """
    p = points.shape[1]
    if p <= 2:
        return np.zeros(p), np.eye(p), ("feature 0", "feature 1")
    origin = points.mean(axis=0)
    basis = np.linalg.eigh((points - origin).T @ (points - origin)).eigenvectors[:, :-3:-1]
    names = "first principal axis", "second principal axis"
    return origin, basis * np.where(basis.sum(axis=0) < 0, -1, 1), names
