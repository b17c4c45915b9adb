"""FCM_S and its relatives: filter the image once, then cluster the result pixel by pixel.

Here x, g and z are images of shape (*shape, p): the input, its filtered guide, and their blend.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Booleans, Floats, Integers
from ..core import equations as eq
from ..core.loop import State
from ..core.method import Method
from ..core.samples import Block, Samples, distinct_samples, pixel_samples
from ..core.windows import on_grid, over_windows, window_mean, window_median, window_size
from ..inputs import Data, Footprint, real_number, whole_number
from .cleanup import clean_up
from .fuzzifier import adjustable_m, fuzzifier
from .plain import converge, converged_start, distance_cost, pointwise

Filter = Callable[[Floats, Booleans, int], Floats]

LEVELS = 256
FILTERING = Footprint(30, 24, sample=0, sample_value=2)


def blend(x: Floats, g: Floats, alpha: float) -> Floats:
    """z_k = (x_k + α g_k) / (1 + α), of shape (..., p)."""
    return (x + alpha * g) / (1 + alpha)


def offsets(x: Floats, g: Floats, alpha: float, variance: Floats | float = 0.0) -> Floats:
    """o_k = α ‖x_k − g_k‖² / (1 + α)² + α s_k² / (1 + α); only FCM_S has a variance s_k²."""
    return alpha * ((x - g) ** 2).sum(axis=-1) / (1 + alpha) ** 2 + alpha * variance / (1 + alpha)


def window_variance(x: Floats, valid: Booleans, window: int) -> Floats:
    """s_k², the mean of ‖x_r − g_k‖² over each window, as mean of squares less square of mean."""
    x = x - x[valid].mean(axis=0)  # or a large brightness would swamp the difference
    variances = window_mean(x**2, valid, window) - window_mean(x, valid, window) ** 2
    return variances.sum(axis=-1).clip(min=0)


def similarity_mean(values: Floats, apart: Floats, lambda_s: float, lambda_g: float) -> Floats:
    """FGFCM's z_k = Σ_r S_kr x_r / Σ_r S_kr over the neighbours r of each pixel.

    values is (n, p, K), the K pixels of each window with NaN for absent ones, and apart is (K,),
    their chessboard distances from the middle. Returns (n, p).
    """
    x, neighbours = values[..., apart == 0], values[..., apart > 0]
    differences = ((neighbours - x) ** 2).sum(axis=1)
    present = ~np.isnan(differences)
    differences[~present] = 0
    sigma2 = differences.sum(axis=1, keepdims=True) / present.sum(axis=1, keepdims=True).clip(min=1)
    ratio = differences / np.where(sigma2 > 0, sigma2, 1)
    S = present * np.exp(-apart[apart > 0] / lambda_s - ratio / lambda_g)
    total = S.sum(axis=1, keepdims=True)
    sums = np.vecdot(np.where(present[:, None], neighbours, 0), S[:, None])
    return np.divide(sums, total, out=x[..., 0], where=total > 0)  # a lone pixel keeps its value


def entropy_shares(U: Floats) -> Floats:
    """AFCM_S1's α_k: the entropy of each column of U, stretched to run from 0 to 1."""
    E = -(U * np.log2(np.where(U > 0, U, 1))).sum(axis=0)
    return (E - E.min()) / (np.ptp(E) if np.ptp(E) > 1e-9 else np.inf)


@dataclass(frozen=True, eq=False)
class BlendDetails:
    """What FCM_S and the other blending methods add to a result, with a row for each valid pixel.

    Attributes:
        blended: (n, p), the values z that were clustered.
        offsets: (n,), the part of each pixel's cost that is the same in every cluster.
    """

    blended: Floats
    offsets: Floats


@adjustable_m
def fcm_s(alpha: float = 4.0, window: int = 3, m: float | None = None) -> Method:
    """FCM_S: a pixel also pays its window's mean cost.

    Args:
        alpha: The neighbours' weight against the pixel's own. 0 is FCM; 1 keeps more thin lines,
            and more noise, than the default.
        window: The window's side, an odd number of pixels.
        m: The fuzzifier.
    """
    return _blended("fcm_s", alpha, window, m, window_mean, window_variance)


@adjustable_m
def fcm_s1(alpha: float = 4.0, window: int = 3, m: float | None = None) -> Method:
    """FCM_S1: a pixel also pays the cost of its window's mean. Arguments as for :func:`fcm_s`."""
    return _blended("fcm_s1", alpha, window, m, window_mean)


@adjustable_m
def fcm_s2(alpha: float = 4.0, window: int = 3, m: float | None = None) -> Method:
    """FCM_S2: a pixel also pays the cost of its window's median. Arguments as for :func:`fcm_s`."""
    return _blended("fcm_s2", alpha, window, m, window_median)


@adjustable_m
def enfcm(alpha: float = 4.0, window: int = 3, m: float | None = None) -> Method:
    """EnFCM: plain FCM on the image blended with its window mean. Arguments as for :func:`fcm_s`.

    A grey blend is rounded to 256 levels, so that only its histogram is clustered. Mask any
    extreme pixels, or they leave few levels for the rest.
    """
    alpha, window = real_number(alpha, "alpha", 0), window_size(window)
    prepare = partial(_histogram, smooth=partial(_mean_blend, alpha=alpha), window=window)
    return pointwise(
        "enfcm",
        {"alpha": alpha, "window": window, "m": fuzzifier(m)},
        prepare=prepare,
        footprint=FILTERING,
    )


@adjustable_m
def fgfcm(
    lambda_s: float = 3.0, lambda_g: float = 6.0, window: int = 3, m: float | None = None
) -> Method:
    """FGFCM: as :func:`enfcm`, but each pixel is replaced by a mean of its more similar neighbours.

    Args:
        lambda_s: How slowly a neighbour's weight falls with distance; idle in a 3 × 3 window.
        lambda_g: How slowly it falls with the difference in value.
        window: The window's side.
        m: The fuzzifier.
    """
    scales: dict[str, Any] = {
        name: real_number(value, name, 0, strict=True)
        for name, value in (("lambda_s", lambda_s), ("lambda_g", lambda_g))
    }
    window = window_size(window)
    prepare = partial(_histogram, smooth=partial(_similarity_filter, **scales), window=window)
    return pointwise(
        "fgfcm",
        {**scales, "window": window, "m": fuzzifier(m)},
        prepare=prepare,
        footprint=FILTERING,
    )


@adjustable_m
def nfcm(
    alpha: float = 4.0,
    window: int = 3,
    m: float | None = None,
    *,
    noise_class: int | None = None,
    background: int | None = None,
    min_area: int = 0,
) -> Method:
    """N-FCM, which we reconstruct as :func:`fcm_s1`, with its paper's optional clean-up.

    The clean-up changes the labels, and not the memberships. The paper's cell experiment is c = 3
    with ``noise_class=0, min_area=20``. That darkest cluster is seldom noise, so for
    an image of two tones prefer c = 2 with ``min_area`` alone.

    Args:
        alpha: The paper's θ, whose value it does not give.
        window: The window's side.
        m: The fuzzifier, which the paper calls q.
        noise_class: A cluster whose pixels are handed to the others by their neighbours' vote.
        background: The cluster that wins tied votes; by default the darkest that is not noise.
        min_area: Connected regions of fewer pixels are absorbed by their surroundings.
    """
    method = _blended("nfcm", alpha, window, m, window_mean)
    asked = {"noise_class": noise_class, "background": background, "min_area": min_area or None}
    steps: dict[str, Any] = {
        name: whole_number(v, name, 0) for name, v in asked.items() if v is not None
    }
    return replace(method, options={**method.options, **steps}, tidy=partial(clean_up, **steps))


@adjustable_m
def afcm_s1(window: int = 3, m: float | None = None) -> Method:
    """AFCM_S1: as :func:`fcm_s1`, but the less sure FCM is of a pixel, the more its window counts.

    The shares come from one run of plain FCM, and then stay fixed. This is the method's clustering
    part, without the memetic search of its paper. Arguments as for :func:`fcm_s`.
    """
    window, m = window_size(window), fuzzifier(m)
    return pointwise(
        "afcm_s1",
        {"window": window, "m": m},
        cost=partial(_cost, alpha=0),
        prepare=partial(_with_means, window=window),
        start=partial(converged_start, m=m),
        revise=partial(_blend_by_entropy, m=m),
        details=_details,
        transfer=None,
        footprint=Footprint(51, 32, sample=0, sample_value=3, sample_membership=26),
    )


def _with_means(data: Data, window: int) -> Samples:
    x, valid = on_grid(data)
    return pixel_samples(data, x, distinct_samples(data), data.valid(window_mean(x, valid, window)))


def _blend_by_entropy(samples: Samples, V: Floats, m: float) -> Samples:
    """(1 − α)‖x − v‖² + α‖g − v‖² is ‖z − v‖² + α(1 − α)‖x − g‖², with z = x + α(g − x)."""
    distinct, x, g = samples.distinct or samples, samples.X, samples.context
    D = eq.squared_distances(distinct.X, converge(distinct, V, m).centers)
    alpha = entropy_shares(eq.memberships(D, m))[distinct.index[distinct.index >= 0]]
    o = alpha * (1 - alpha) * np.vecdot(g - x, g - x)
    return replace(samples, X=x + alpha[:, None] * (g - x), context=o)


def _blended(
    name: str,
    alpha: float,
    window: int,
    m: float | None,
    guide: Filter,
    variance: Filter | None = None,
) -> Method:
    alpha, window = real_number(alpha, "alpha", 0), window_size(window)
    return pointwise(
        name,
        {"alpha": alpha, "window": window, "m": fuzzifier(m)},
        cost=partial(_cost, alpha=alpha),
        prepare=partial(_prepare, alpha=alpha, window=window, guide=guide, variance=variance),
        details=_details,
        footprint=Footprint(72, 22 if variance is None else 32, sample=6, sample_value=8),
    )


def _prepare(
    data: Data, alpha: float, window: int, guide: Filter, variance: Filter | None
) -> Samples:
    x, valid = on_grid(data)
    g = guide(x, valid, window)
    o = offsets(x, g, alpha, 0.0 if variance is None else variance(x, valid, window))
    return pixel_samples(data, blend(x, g, alpha), distinct_samples(data), data.valid(o))


def _cost(block: Block, V: Floats, alpha: float) -> Floats:
    """D_ik = (1 + α)(‖z_k − v_i‖² + o_k)."""
    D = distance_cost(block, V)
    D += block.context[block.rows]
    D *= 1 + alpha
    return D


def _details(samples: Samples, state: State, order: Integers) -> BlendDetails:
    return BlendDetails(samples.X, samples.context)


def _mean_blend(x: Floats, valid: Booleans, window: int, alpha: float) -> Floats:
    return blend(x, window_mean(x, valid, window), alpha)


def _similarity_filter(
    x: Floats, valid: Booleans, window: int, lambda_s: float, lambda_g: float
) -> Floats:
    apart = abs(np.indices((window,) * valid.ndim) - window // 2).max(axis=0).ravel()
    mean = partial(similarity_mean, apart=apart, lambda_s=lambda_s, lambda_g=lambda_g)
    return over_windows(mean, x, valid, window)


def _histogram(data: Data, smooth: Filter, window: int) -> Samples:
    z = smooth(*on_grid(data), window)
    if z.shape[-1] > 1:
        return pixel_samples(data, z, distinct_samples(data))
    counted = data.valid(z)[data.valid_weights() > 0]
    low, high = counted.min(), counted.max()
    # Differences as small as rounding error are no contrast to spread over the levels.
    step = max((high - low) / (LEVELS - 1), 1e-13 * abs(high)) or 1.0
    # Blends of whole numbers often fall exactly between two levels; the excess settles which.
    levels = ((z - low) / step + 0.5001).clip(0, LEVELS - 1).astype(np.uint8)
    samples = distinct_samples(Data(levels, data.mask, data.weights))
    return replace(samples, X=low + step * samples.X)
