"""Possibilistic c-means: memberships that need not sum to one."""

import numpy as np

from ...arrays import Floats
from ...core import Method, equations as eq
from ...inputs import AUTO
from .variant import variant

# Of the centres' spread: the least width of a cluster, which a flat region would not have.
THINNEST = 1e-6


def typicalities(D: Floats, eta: Floats, m: float) -> Floats:
    """u_ik = 1 / (1 + (d_ik² / η_i)^(1/(m−1))). No cluster's values depend on another's."""
    with np.errstate(over="ignore"):
        return 1 / (1 + (D / eta[:, None]) ** (1 / (m - 1)))


def pcm_objective(X: Floats, w: Floats, U: Floats, V: Floats, eta: Floats, m: float) -> float:
    """FCM's objective, and a fine η_i (1 − u_ik)^m for each sample that a cluster declines."""
    return float((U**m * eq.squared_distances(X, V) + eta[:, None] * (1 - U) ** m).sum(axis=0) @ w)


def pcm(m: float = AUTO) -> Method:
    """Possibilistic c-means: how typical a sample is of each cluster, whatever the others think.

    **Its memberships do not sum to one**, and an outlier's are all small. Nothing keeps the centres
    apart, so they often merge. Each cluster's width η comes from its start, which is FCM's answer.

    Args:
        m: The fuzzifier.
    """
    return variant(
        "pcm",
        eq.squared_distances,
        m=m,
        share=typicalities,
        objective=pcm_objective,
        calibrate=_cluster_widths,
        accelerates=True,
        sums_to_one=False,
    )


def _cluster_widths(X: Floats, A: Floats, V: Floats) -> dict[str, Floats]:
    scatter, mass = (A * eq.squared_distances(X, V)).sum(axis=1), A.sum(axis=1)
    least = THINNEST * (V.var(axis=0).sum() or 1)
    return {"eta": np.maximum(scatter / np.where(mass > 0, mass, 1), least)}
