"""Gustafson–Kessel: each cluster measures distance in its own way."""

import numpy as np

from ...arrays import Floats
from ...core import Method
from ...inputs import AUTO
from .variant import variant

LONGEST = 1e4  # the largest ratio of a cluster's variances along two axes


def cluster_shapes(X: Floats, A: Floats, V: Floats) -> dict[str, Floats]:
    """For each cluster, the (p, p) map that makes its covariance round, and keeps volumes."""
    maps = []
    for a, v in zip(A, V, strict=True):
        offsets = X - v
        variances, axes = np.linalg.eigh(offsets.T * a @ offsets)
        variances = np.maximum(variances / (variances.max() or 1), 1 / LONGEST)
        maps.append(axes * np.sqrt(np.exp(np.log(variances).mean()) / variances))
    return {"maps": np.array(maps)}


def shaped_cost(X: Floats, V: Floats, maps: Floats) -> Floats:
    """det(F_i)^(1/p) (x − v_i)ᵀ F_i⁻¹ (x − v_i), as a squared distance after each cluster's map."""
    return np.array([((W.T @ (X - v).T) ** 2).sum(axis=0) for v, W in zip(V, maps, strict=True)])


def gustafson_kessel(m: float = AUTO) -> Method:
    """Gustafson–Kessel: each cluster learns the direction and length of its own ellipse.

    With one feature it is FCM. No ellipse may be over a hundred times longer than it is wide.

    Args:
        m: The fuzzifier.
    """
    # Where that limit acts, the shapes are not an exact minimum, and the objective may rise.
    return variant("gustafson_kessel", shaped_cost, m=m, learn=cluster_shapes, descends=False)
