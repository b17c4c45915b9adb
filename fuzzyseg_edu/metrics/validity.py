"""Validity indices: what a clustering looks like from inside, with no truth to compare with.

X is (n, p), U is (c, n), V is (c, p), and the weights w are (n,) or None. Every index is built
from means over the samples, so it does not grow with their number.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..core.equations import center_gaps, squared_distances, variances
from ..result import Result

MOST_PIXELS = 250_000
HIGHER_IS_BETTER = {
    "partition coefficient": True,
    "partition entropy": False,
    "Xie-Beni": False,
    "Fukuyama-Sugeno": False,
    "PBM": True,
}


def partition_coefficient(U: Floats, w: Floats | None = None) -> float:
    """The mean of Σ_i u_ik²: from 1/c for even shares to 1 for crisp ones. Higher is better."""
    U = _checked(U)
    return _mean((U**2).sum(axis=0), w)


def partition_entropy(U: Floats, w: Floats | None = None) -> float:
    """The mean of −Σ_i u_ik ln u_ik: from 0 if crisp to ln c. Lower is better."""
    U = _checked(U)
    return _mean(-(U * np.log(np.where(U > 0, U, 1))).sum(axis=0), w)  # 0 ln 0 counts as 0


def xie_beni(X: Floats, U: Floats, V: Floats, w: Floats | None = None) -> float:
    """Scatter within clusters over the smallest squared gap between centres. Lower is better."""
    X, U, V = _checked_with_centers(X, U, V)
    scatter = _mean((U**2 * squared_distances(X, V)).sum(axis=0), w)
    gap = center_gaps(V).min()
    return float(scatter / gap**2) if gap else np.inf


def fukuyama_sugeno(
    X: Floats, U: Floats, V: Floats, w: Floats | None = None, m: float = 2.0
) -> float:
    """Scatter within clusters minus the centres' scatter about the mean. Lower is better."""
    X, U, V = _checked_with_centers(X, U, V)
    mean = np.average(X, axis=0, weights=w, keepdims=True)
    within, between = squared_distances(X, V), squared_distances(mean, V)
    return _mean((U**m * (within - between)).sum(axis=0), w)


def pbm(X: Floats, U: Floats, V: Floats, w: Floats | None = None) -> float:
    """(largest gap × distance saved by clustering ÷ c)². Higher is better."""
    X, U, V = _checked_with_centers(X, U, V)
    mean = np.average(X, axis=0, weights=w, keepdims=True)
    E_1 = _mean(np.sqrt(squared_distances(X, mean)[0]), w)
    E_c = _mean((U * np.sqrt(squared_distances(X, V))).sum(axis=0), w)
    largest_gap = np.sqrt(squared_distances(V, V).max())
    return float(largest_gap * E_1 / (len(V) * E_c)) ** 2 if E_c else np.inf


def scattering(X: Floats, U: Floats, V: Floats, w: Floats | None = None) -> float:
    """Scat: the mean length of the clusters' vectors of variances, over that of the data's."""
    X, U, V = _checked_with_centers(X, U, V)
    parts = [np.average(u[:, None] * (X - v) ** 2, 0, w) for u, v in zip(U, V, strict=True)]
    return float(np.hypot.reduce(parts, axis=1).mean() / np.hypot.reduce(variances(X, w)))


def crowding(V: Floats) -> float:
    """Sep: (largest gap ÷ smallest gap)² × Σ_i 1 / Σ_l ‖v_i − v_l‖². It is large if crowded."""
    V = np.asarray(V, dtype=float)
    gaps, smallest = squared_distances(V, V), center_gaps(V).min() ** 2
    return float(gaps.max() / smallest * (1 / gaps.sum(axis=1)).sum()) if smallest else np.inf


def wsj(scat: ArrayLike, sep: ArrayLike) -> Floats:
    """V_WSJ(c) = Scat(c) + Sep(c) / Sep(c_max), for a sweep in rising c. Lower is better."""
    sep = np.asarray(sep, dtype=float)
    return np.asarray(scat) + np.divide(sep, sep[-1], out=np.ones(len(sep)), where=sep != sep[-1])


def wsj_terms(result: Result) -> tuple[float, float]:
    """A result's :func:`scattering` and :func:`crowding`."""
    X, U, V, w = _clustered(result)
    return scattering(X, U, V, w), crowding(V)


def validity_indices(result: Result) -> dict[str, float]:
    """All five indices of a result, by name, from the samples that its method clustered.

    For superpixels, they come from up to 250,000 of the pixels themselves.
    """
    X, U, V, w = _clustered(result)
    values = (
        partition_coefficient(U, w),
        partition_entropy(U, w),
        xie_beni(X, U, V, w),
        fukuyama_sugeno(X, U, V, w, result.method.m),
        pbm(X, U, V, w),
    )
    return dict(zip(HIGHER_IS_BETTER, values, strict=True))


def preferred(candidates: Sequence[Mapping[str, float]]) -> dict[str, int]:
    """For each index, the position of the candidate that it likes best; ties go to the first.

    Each candidate is what :func:`validity_indices` returns.
    """
    return {
        name: int((np.argmax if higher else np.argmin)([one[name] for one in candidates]))
        for name, higher in HIGHER_IS_BETTER.items()
    }


def _clustered(result: Result) -> tuple[Floats, Floats, Floats, Floats]:
    samples, data = result.samples, result.data
    if samples.is_pooled:
        # A superpixel hides its own scatter, which would make every surplus cluster look tight.
        w = data.valid_weights()
        picked = np.flatnonzero(w)[:: 1 + np.count_nonzero(w) // MOST_PIXELS]
        U = result.sample_memberships.take(data.valid(samples.index)[picked], axis=1)
        X = data.valid(data.values)[picked].astype(float, order="F")
        return X, U, result.centers, w[picked]
    X, U, w = samples.X, result.sample_memberships, samples.w
    if not w.all():
        X, U, w = X.T.compress(w > 0, axis=1).T, U.compress(w > 0, axis=1), w[w > 0]
    if not result.method.sums_to_one:
        U = (U + 1e-300) / (U + 1e-300).sum(axis=0)
    return X, U, result.history.centers[-1], w


def _mean(per_sample: Floats, w: Floats | None) -> float:
    if w is not None and (
        np.shape(w) != per_sample.shape or not 0 <= np.min(w) < np.inf or not 0 < np.sum(w) < np.inf
    ):
        raise ValueError(f"w must hold {len(per_sample)} weights, none negative and not all zero.")
    return float(np.average(per_sample, weights=w))


def _checked(U: Floats) -> Floats:
    U = np.asarray(U, dtype=float)
    if U.ndim != 2 or U.size == 0 or U.min() < 0 or not np.abs(U.sum(axis=0) - 1).max() < 1e-3:
        raise ValueError(
            "U must have shape (clusters, samples), with columns that sum to one; "
            "for a result, call validity_indices(result)."
        )
    return U


def _checked_with_centers(X: Floats, U: Floats, V: Floats) -> tuple[Floats, Floats, Floats]:
    X, U, V = np.asarray(X, dtype=float), _checked(U), np.asarray(V, dtype=float)
    if X.ndim != 2 or (len(X), V.shape) != (U.shape[1], (len(U), X.shape[1])):
        raise ValueError(
            f"X, U and V must be (n, p), (c, n) and (c, p), not {X.shape}, {U.shape}, {V.shape}."
        )
    if not (np.isfinite(X).all() and np.isfinite(V).all()):
        raise ValueError("X and V must not hold NaN or infinity.")
    if len(V) < 2:
        raise ValueError("This index compares centres, so it needs at least two clusters.")
    return X, U, V
