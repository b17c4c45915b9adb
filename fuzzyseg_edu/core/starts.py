"""Ways to draw starting centres."""

import numpy as np

from ..arrays import Floats, Integers, Rng
from .samples import Samples


def random_centers(samples: Samples, c: int, rng: Rng) -> Floats:
    """Draw c different samples, with chances in proportion to their weights. Returns (c, p)."""
    chosen = rng.choice(len(samples.X), size=c, replace=False, p=samples.w / samples.w.sum())
    return samples.X[chosen]


def spread_centers(samples: Samples, c: int, rng: Rng, runs: int, candidates: int = 5) -> Floats:
    """Greedy k-means++, for several runs side by side. Returns (c, runs, p).

    Each new centre is the best of a few candidates, which are drawn with chances in proportion to
    weight times squared distance from the nearest centre so far.
    """
    X, w, run = samples.X, samples.w, np.arange(runs)
    V = [X[_draw(np.tile(w, (runs, 1)), 1, rng)[:, 0]]]
    nearest = samples.distances(V[0])
    for _ in range(c - 1):
        offers = X[_draw(w * nearest, candidates, rng)]
        after = np.minimum(nearest[:, None], samples.distances(offers))
        best = first_lowest(after @ w)
        V.append(offers[run, best])
        nearest = after[run, best]
    return np.array(V)


def summary(samples: Samples, size: int, rng: Rng) -> Samples:
    """At most about ``size`` of the samples, reweighted so that sums over them stay unbiased.

    Heavy samples and remote ones are favoured, so a small but distant cluster is not lost.
    """
    w = samples.w
    chance = (w > 0).astype(float)
    if chance.sum() > size:
        remote = w * samples.distances(samples.mean)[0]
        shares = w / w.sum() + remote / remote.sum() + chance / chance.sum()
        chance = np.minimum(1, size * shares / 3)
    # Evenly spaced picks along the sorted samples vary far less than independent draws do.
    ticks = np.floor(np.cumsum(chance) + rng.random())
    kept = np.flatnonzero(np.diff(ticks, prepend=0))
    return Samples(samples.X[kept], w[kept] / chance[kept], np.arange(len(kept)))


def first_lowest(scores: Floats) -> Integers:
    """``argmin`` over the last axis, except that rounding error does not decide a tie."""
    return np.argmax(scores <= scores.min(axis=-1, keepdims=True) * (1 + 1e-9), axis=-1)


def _draw(odds: Floats, size: int, rng: Rng) -> Integers:
    """For each row of ``odds``, draw ``size`` column numbers."""
    cumulative = np.cumsum(odds, axis=1)
    targets = rng.random((len(odds), size)) * cumulative[:, -1:]
    return np.array(list(map(np.searchsorted, cumulative, targets)))
