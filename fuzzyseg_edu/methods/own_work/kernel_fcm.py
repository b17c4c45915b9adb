"""Kernel FCM: a cost that levels off with distance."""

from functools import partial

import numpy as np

from ...arrays import Floats, Rng
from ...core import Method, Samples, equations as eq
from ...inputs import AUTO, real_number
from ...inputs.wild import SMALLEST_OBJECT
from ..foundations.fcm import fcm
from .variant import variant

REMOTE = 3  # times the distance from the median that holds nine tenths of the samples
DEEP = 0.9  # a valley between two classes; within one class the middle is at least as dense


def kernel_cost(X: Floats, V: Floats, sigma2: float) -> Floats:
    """σ² (1 − K), with K = exp(−d²/σ²): the squared distance nearby, and never more than σ²."""
    return -sigma2 * np.expm1(-eq.squared_distances(X, V) / sigma2)


def kernel_move(X: Floats, A: Floats, V: Floats, sigma2: float) -> Floats:
    """The weighted mean, in which each pull is faded by K."""
    return eq.weighted_mean(X, A * np.exp(-eq.squared_distances(X, V) / sigma2), V)


def kernel_fcm(width: float = 1.0, m: float = AUTO) -> Method:
    """Kernel FCM: the cost levels off with distance, so that outliers hardly pull.

    It starts from FCM's centres, unless remote samples hold some that distinct classes of the
    others need. Then those others get them, from a run of FCM of their own.

    Args:
        width: The kernel's σ, as a multiple of the data's root mean square radius.
        m: The fuzzifier.
    """
    options = {"width": real_number(width, "width", 1e-3)}
    return variant(
        "kernel_fcm",
        kernel_cost,
        kernel_move,
        m=m,
        calibrate=_kernel_width,
        first_centers=_start,
        options=options,
        accelerates=True,
    )


def _kernel_width(X: Floats, A: Floats, V: Floats, w: Floats, width: float) -> dict[str, float]:
    return {"sigma2": width**2 * (eq.variances(X, w).sum() or 1)}


def _start(method: Method, samples: Samples, c: int, rng: Rng) -> Floats:
    """Remote samples can hold one of FCM's centres, and the kernel would never let it go.

    The lower objective cannot decide this: it would also cut a background in two, and ignore the
    small object that lies on it.
    """
    samples, centers_of = samples.distinct or samples, partial(fcm.converged_start, method)
    X, w, usual = samples.X, samples.w, centers_of(samples, c, rng)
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
        V = centers_of(near, count, rng)
        if c - count <= remote.n_distinct and (
            is_no_object or count == 1 or _valley(near, V) < DEEP
        ):
            return np.vstack([V, centers_of(remote, c - count, rng)]) if count < c else V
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
