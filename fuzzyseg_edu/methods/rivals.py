"""Two methods that the DFLICM paper discusses: one pushes centres apart, one mends the pixels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..core import equations as eq
from ..core.grid import Grid
from ..core.loop import State, Stop, memberships_settled, objective_settled
from ..core.method import Method, Promises
from ..core.samples import Block, Samples, distinct_samples
from ..core.windows import correlate
from ..inputs import Data, Footprint, real_number
from .fuzzifier import adjustable_m, fuzzifier
from .local import grid_method
from .plain import converged_start, distance_cost, pointwise, sweep, weighted_means


def separation_cost(D: Floats, V: Floats, mean: Floats, eta: float) -> Floats:
    """FCS's d_ik² − η ‖v_i − x̄‖², for D of shape (c, n) and the data's mean x̄."""
    return D - eta * ((V - mean) ** 2).sum(axis=1, keepdims=True)


def pushed_centers(means: Floats, mean: Floats, eta: float) -> Floats:
    """FCS's v_i = (FCM's weighted mean − η x̄) / (1 − η), of shape (c, p)."""
    return (means - eta * mean) / (1 - eta)


@adjustable_m
def fcs(eta: float = 0.1, m: float | None = None) -> Method:
    """Fuzzy compactness and separation: centres are rewarded for lying far from the data's mean.

    It stands in for RBI-FCM, whose equations we could not obtain, and is not that method. It uses
    no neighbours, so it takes tables too.

    Args:
        eta: The reward's weight, from 0 (FCM) to below 1. One value serves all clusters.
        m: The fuzzifier.
    """
    if (eta := real_number(eta, "eta", 0)) >= 1:
        raise ValueError(f"eta must be below 1, not {eta}.")
    m = fuzzifier(m)
    method = pointwise(
        "fcs",
        {"eta": eta, "m": m},
        cost=partial(_fcs_cost, eta=eta),
        move=partial(_fcs_move, eta=eta),
        prepare=_with_mean,
        transfer=partial(_fcs_transfer, m=m, eta=eta),
        start=partial(converged_start, m=m),
    )
    # Negative costs roughen J into many minima side by side, so hide the step from the leaps.
    return replace(method, step=partial(method.step))


def _with_mean(data: Data) -> Samples:
    samples = distinct_samples(data)
    return replace(samples, context=np.average(samples.X, axis=0, weights=samples.w))


def _fcs_transfer(
    fitted: Samples, state: State, data: Data, m: float, eta: float
) -> tuple[Samples, State]:
    samples = replace(distinct_samples(data), context=fitted.context)
    return samples, sweep(samples, state.centers, m, partial(_fcs_cost, eta=eta))


def _fcs_cost(block: Block, V: Floats, eta: float) -> Floats:
    return separation_cost(distance_cost(block, V), V, block.context, eta)


def _fcs_move(samples: Samples, state: State, eta: float) -> Floats:
    _, mass = state.memory
    pushed = pushed_centers(weighted_means(samples, state), samples.context, eta)
    return np.where(mass > 0, pushed, state.centers)


def deviations(X: Floats, V: Floats, B: Floats, threshold: Floats) -> Floats:
    """DSFCM_N's e_r = soft(Σ_i b_ir (x_r − v_i), threshold_r) / Σ_i b_ir, channel by channel.

    B is (c, n), the pulls summed over each window. X, threshold and the result are (n, p).
    """
    total = B.sum(axis=0)[:, None]
    residual = total * X - (V.T @ B).T
    excess = residual - residual.clip(-threshold, threshold)
    return excess / np.where(total > 0, total, 1)


@dataclass(frozen=True, eq=False)
class DSFCMDetails:
    """What DSFCM_N adds to a result.

    Attributes:
        deviations: (\\*shape, p), the estimated error of each pixel; mostly zero.
    """

    deviations: Floats


class _Memory(NamedTuple):
    U: Floats
    B: Floats
    E: Floats
    prices: Floats


@adjustable_m
def dsfcm_n(
    sparsity: float = 0.25,
    window: int = 3,
    m: float | None = None,
    *,
    spacing: Sequence[float] | None = None,
) -> Method:
    """DSFCM_N: estimate a sparse error for each pixel, and cluster the mended pixels by windows.

    We could not check the objective against its paper, and derived the updates ourselves. It takes
    thin lines and small objects for errors, and mends them away.

    Args:
        sparsity: The price λ of mending a pixel, in standard deviations of each channel. The
            default did best of seven values from 0.05 to 4, on cloths that the book does not use.
        window: The window's side, an odd number of pixels.
        m: The fuzzifier.
        spacing: As for :func:`flicm`.
    """
    sparsity = real_number(sparsity, "sparsity", 0, strict=True)
    return grid_method(
        "dsfcm_n",
        {"sparsity": sparsity},
        window,
        m,
        spacing,
        begin=partial(_dsfcm_begin, sparsity=sparsity),
        step=_dsfcm_step,
        stop=_dsfcm_settled,
        details=_dsfcm_details,
        promises=Promises(descends=True),
        footprint=Footprint(53, 32, 32, sample=24),
    )


def _over_windows(field: Callable[[slice], Floats], c: int, grid: Grid) -> Floats:
    """Sum a (c, n) field over the windows, in which a pixel itself has weight 1.

    ``field`` gives the columns of a strip, so that the work stays in the cache.
    """
    weights, valid = grid.weights.copy(), grid.valid.ravel()
    weights.flat[weights.size // 2] = 1
    sums = np.empty((c, valid.size))
    for own, wide, inner in grid.strips():
        present = field(wide) if valid[wide].all() else field(wide) * valid[wide]
        sums[:, own] = correlate(grid.fold(present), weights).reshape(c, -1)[:, inner]
    sums[:, ~valid] = 0
    return sums


def _dsfcm_sweep(samples: Samples, V: Floats, E: Floats, prices: Floats, m: float) -> State:
    grid, X, w, c = samples.context, samples.X, samples.w, len(V)
    U = _over_windows(lambda at: eq.squared_distances(X[at] - E[at], V), c, grid)
    J = 0.0
    for block in samples.blocks(c):  # each block's costs give way to its memberships
        D = U[:, block.rows].copy()
        U[:, block.rows] = shares = eq.memberships(D, m)
        J += float(eq.objective(eq.pulls(shares, block.w, m), D))
        J += (prices[block.rows] * abs(E[block.rows])).sum()
    B = _over_windows(lambda at: eq.pulls(U[:, at], w[at], m), c, grid)
    return State(V, J, _Memory(U, B, E, prices), grid.preview(U))


def _dsfcm_begin(
    samples: Samples, V: Floats, rng: np.random.Generator, m: float, sparsity: float
) -> State:
    X, w = samples.X, samples.w
    variances = np.average((X - np.average(X, axis=0, weights=w)) ** 2, axis=0, weights=w)
    totals = _over_windows(lambda at: w[None, at], 1, samples.context)
    prices = np.outer(sparsity * np.sqrt(variances), totals).T
    return _dsfcm_sweep(samples, V, np.zeros_like(X), prices, m)


def _dsfcm_step(samples: Samples, state: State, m: float) -> State:
    _, B, E, prices = state.memory
    sums = samples.total(lambda b: eq.center_sums(B[:, b.rows], b.X - E[b.rows]), len(B))
    V, E = eq.centers(sums[0], sums[1], state.centers), np.empty_like(E)
    for block in samples.blocks(len(B)):
        E[block.rows] = deviations(block.X, V, B[:, block.rows], prices[block.rows] / 2)
    return _dsfcm_sweep(samples, V, E, prices, m)


def _dsfcm_settled(samples: Samples, before: State, after: State, tol: float) -> Stop | None:
    """A few mended pixels drift for hundreds of iterations after J has stopped falling."""
    level = objective_settled(samples, before, after, tol / 100)
    return level or memberships_settled(samples, before, after, tol)


def _dsfcm_details(samples: Samples, state: State, order: Integers) -> DSFCMDetails:
    return DSFCMDetails(state.memory.E.reshape(*samples.index.shape, -1))
