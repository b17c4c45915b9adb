"""DSFCM_N, which the DFLICM paper discusses: it corrects the pixels as it clusters them."""

from dataclasses import dataclass, field

import numpy as np

from ...arrays import Floats, Rng
from ...core import Grid, Method, State, States, Stop, equations as eq, objective_settled, settled
from ...core.fast.blocks import blocks
from ...inputs import AUTO, Footprint, Fuzzifier, Positive, Spacing, Window
from ..foundations.fcm import fcm
from .flicm import flicm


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


@dataclass(frozen=True)
class dsfcm_n(Method):
    """DSFCM_N: estimate a sparse error for each pixel, and cluster the corrected pixels by windows.

    We could not check the objective against its paper, and derived the updates ourselves. It takes
    thin lines and small objects for errors, and removes them.

    Args:
        sparsity: The penalty λ on a pixel's error, in standard deviations of each channel. The
            default did best of seven values from 0.05 to 4, on cloths that the book does not use.
        window: The window's side, an odd number of pixels.
        m: The fuzzifier.
        spacing: As for :class:`flicm`.
    """

    sparsity: Positive = 0.25
    window: Window = 3
    m: Fuzzifier = AUTO
    spacing: Spacing = field(default=None, kw_only=True)

    samples, start = flicm.samples, fcm.converged_start
    footprint = Footprint(pixel=53, value=32, membership=32, sample=24)

    def iterate(self, grid: Grid, V: Floats, rng: Rng) -> States:
        X, w, m, E = grid.X, grid.w, self.m, np.zeros_like(grid.X)
        omega = grid.weights.copy()
        omega.flat[omega.size // 2] = 1  # here a pixel belongs to its own window
        lambdas = self.sparsity * np.sqrt(eq.variances(X, w))
        penalty = np.outer(lambdas, grid.neighbour_sums(w[None], omega)).T
        while True:
            # To save memory, U first holds the costs, and is overwritten block by block.
            U, J = grid.neighbour_sums(eq.squared_distances(X - E, V), omega), 0.0
            for k in blocks(X, len(V)):
                D = U[:, k].copy()
                U[:, k] = eq.memberships(D, m)  # the membership update
                J += eq.objective(eq.pulls(U[:, k], w[k], m), D) + (penalty[k] * abs(E[k])).sum()
            yield State(grid, V, J, U, details=DSFCMDetails(E.reshape(*grid.valid.shape, -1)))
            B = grid.neighbour_sums(eq.pulls(U, w, m), omega)
            V, E = eq.weighted_mean(X - E, B, V), np.empty_like(E)  # the centre update
            for k in blocks(X, len(V)):
                E[k] = deviations(X[k], V, B[:, k], penalty[k] / 2)
            del B

    def stopping_rule(self, before: State, after: State, tol: float) -> Stop | None:
        """A few corrected pixels drift for hundreds of iterations after J has stopped falling."""
        return objective_settled(before, after, tol / 100) or settled(before, after, tol)
