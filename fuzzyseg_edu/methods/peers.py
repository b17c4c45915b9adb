"""Three classic variants, each made with the public kit."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..arrays import Floats
from ..core import equations as eq
from ..core.method import Method
from ..core.samples import Samples
from ..inputs import real_number
from ..inputs.wild import SMALLEST_OBJECT
from .fuzzifier import adjustable_m
from .kit import variant, weighted_mean
from .plain import converged_start

# Of the centres' spread: the least width of a cluster, which a flat region would not have.
THINNEST = 1e-6
REMOTE = 3  # times the distance from the median that holds nine tenths of the samples
DEEP = 0.9  # a valley between two classes; within one class the middle is at least as dense
LONGEST = 1e4  # the largest ratio of a cluster's variances along two axes


def kernel_cost(X: Floats, V: Floats, sigma2: float) -> Floats:
    """σ² (1 − K), with K = exp(−d²/σ²): the squared distance nearby, and never more than σ²."""
    return -sigma2 * np.expm1(-eq.squared_distances(X, V) / sigma2)


def kernel_move(X: Floats, A: Floats, V: Floats, sigma2: float) -> Floats:
    """The weighted mean, in which each pull is faded by K."""
    return weighted_mean(X, A * np.exp(-eq.squared_distances(X, V) / sigma2), V)


@adjustable_m
def kernel_fcm(width: float = 1.0, m: float | None = None) -> Method:
    """Kernel FCM: the cost levels off with distance, so that outliers hardly pull.

    It starts from FCM's centres, unless remote samples hold some that distinct classes of the
    others need. Then those others get them, from a run of FCM of their own.

    Args:
        width: The kernel's σ, as a multiple of the data's root mean square radius.
        m: The fuzzifier.
    """
    width = real_number(width, "width", 1e-3)

    method = variant(
        "kernel_fcm",
        kernel_cost,
        kernel_move,
        m=m,
        calibrate=_kernel_width,
        options={"width": width},
    )
    return replace(method, start=partial(_kernel_start, m=method.m))


def typicalities(D: Floats, eta: Floats, m: float) -> Floats:
    """u_ik = 1 / (1 + (d_ik² / η_i)^(1/(m−1))). No cluster's values depend on another's."""
    with np.errstate(over="ignore"):
        return 1 / (1 + (D / eta[:, None]) ** (1 / (m - 1)))


def pcm_objective(X: Floats, w: Floats, U: Floats, V: Floats, eta: Floats, m: float) -> float:
    """FCM's objective, and a fine η_i (1 − u_ik)^m for each sample that a cluster declines."""
    return float((U**m * eq.squared_distances(X, V) + eta[:, None] * (1 - U) ** m).sum(axis=0) @ w)


def pcm(m: float | None = None) -> Method:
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
        sums_to_one=False,
    )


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


def gustafson_kessel(m: float | None = None) -> Method:
    """Gustafson–Kessel: each cluster learns the direction and length of its own ellipse.

    With one feature it is FCM. No ellipse may be over a hundred times longer than it is wide.

    Args:
        m: The fuzzifier.
    """
    # Where that limit acts, the shapes are not an exact minimum, and the objective may rise.
    return variant("gustafson_kessel", shaped_cost, m=m, learn=cluster_shapes, descends=False)


def _kernel_start(samples: Samples, c: int, rng: np.random.Generator, m: float) -> Floats:
    """Remote samples can hold one of FCM's centres, and the kernel would never let it go.

    The lower objective cannot decide this: it would also cut a background in two, and ignore the
    small object that lies on it.
    """
    samples = samples.distinct or samples
    X, w, usual = samples.X, samples.w, converged_start(samples, c, rng, m)
    quantile = partial(np.quantile, axis=0, weights=w, method="inverted_cdf")
    middle = quantile(X, 0.5)
    distances = np.linalg.norm(X - middle, axis=1)
    limit = REMOTE * quantile(distances, 0.9)
    is_near = distances <= limit
    n_held = int(np.sum(np.linalg.norm(usual - middle, axis=1) > limit))
    if not n_held or np.count_nonzero(w[is_near]) < 2:
        return usual
    near, remote = (Samples(X[part], w[part], np.flatnonzero(part)) for part in (is_near, ~is_near))
    is_no_object = remote.w.sum() < SMALLEST_OBJECT * w[w > 0].min()
    for count in range(min(c, near.n_distinct), c - n_held, -1):
        V = converged_start(near, count, rng, m)
        if c - count <= remote.n_distinct and (
            is_no_object or count == 1 or _valley(near, V) < DEEP
        ):
            return np.vstack([V, converged_start(remote, c - count, rng, m)]) if count < c else V
    return usual


def _valley(samples: Samples, V: Floats) -> float:
    """The density midway between the two nearest centres, as a share of that at the centres."""
    pair = np.unravel_index(eq.center_gaps(V).argmin(), (len(V), len(V)))
    is_theirs = np.isin(eq.squared_distances(samples.X, V).argmin(axis=0), pair)
    origin, axis = V[pair[0]], V[pair[1]] - V[pair[0]]
    along = (samples.X[is_theirs] - origin) @ axis / (axis @ axis or 1)
    bells = np.exp(-8 * (along - np.array([[0], [0.5], [1]])) ** 2)  # a quarter of the gap wide
    first, midway, second = bells @ samples.w[is_theirs]
    return float(midway / np.sqrt(first * second))


def _kernel_width(X: Floats, A: Floats, V: Floats, m: float, width: float) -> dict[str, float]:
    w = (A ** (1 / m)).sum(axis=0) ** m  # the memberships sum to one, which leaves the weights
    variance = np.average((X - np.average(X, 0, w)) ** 2, 0, w).sum()
    return {"sigma2": width**2 * (variance or 1)}


def _cluster_widths(X: Floats, A: Floats, V: Floats) -> dict[str, Floats]:
    scatter, mass = (A * eq.squared_distances(X, V)).sum(axis=1), A.sum(axis=1)
    least = THINNEST * (V.var(axis=0).sum() or 1)
    return {"eta": np.maximum(scatter / np.where(mass > 0, mass, 1), least)}
