"""DFLICM: FLICM with a weight for each pixel's uncertainty."""

from dataclasses import dataclass, field

import numpy as np

from ...arrays import Floats, Integers, Rng
from ...core import Grid, Method, State, States, blocks, equations as eq
from ...inputs import AUTO, Fuzzifier, NonNegative, Positive, Spacing, Window
from .flicm import by_strips, first_memberships, flicm, silence_masked


def uncertainty(D: Floats, V: Floats, q: float = 2.0) -> Floats:
    """δ_k = Σ_i ‖v_i − v̄‖^q / Σ_i d_ik^q, where v̄ is the mean of the centres.

    D is (c, n) squared distances and V is (c, p); returns (n,), and 0 if the centres coincide.
    """
    spread = ((V - V.mean(axis=0)) ** 2).sum(axis=1)
    if not spread.any():
        return np.zeros(D.shape[1:])
    if q != 2:
        with np.errstate(over="ignore"):  # a sample that remote has δ = 0
            spread, D = (spread / spread.max()) ** (q / 2), (D / spread.max()) ** (q / 2)
    return spread.sum() / D.sum(axis=0)


def dependable_terms(
    D: Floats, V: Floats, alpha: float, beta: float, q: float
) -> tuple[Floats, Floats]:
    """The gain 1 + α δ_k and discount β s² δ_k, each (n,), in the cost gain·D + G − discount."""
    delta = uncertainty(D, V, q)
    s2 = V.var(axis=0).sum()
    return 1 + alpha * delta, beta * s2 * delta


@dataclass(frozen=True, eq=False)
class DFLICMDetails:
    """What DFLICM adds to a result.

    Attributes:
        uncertainty: The map of δ at the final centres, 0 outside the mask.
    """

    uncertainty: Floats


@dataclass(frozen=True)
class dflicm(Method):
    """DFLICM: :class:`flicm` with an uncertainty weight δ, in our reconstruction of lost equations.

    Args:
        alpha: First reading: how much δ strengthens a pixel's own evidence, and its pull. More
            keeps more thin lines, and more noise. The paper gives no value.
        beta: Second reading: how much δ rewards crisp memberships. It flatters the partition
            coefficient, and hardly changes the accuracy.
        q: The exponent of the distances in δ.
        window: The window's side.
        m: The fuzzifier.
        spacing: As for :class:`flicm`.
    """

    alpha: NonNegative = 2.0
    beta: NonNegative = 0.0
    q: Positive = 2.0
    window: Window = 3
    m: Fuzzifier = AUTO
    spacing: Spacing = field(default=None, kw_only=True)

    samples, start = flicm.samples, flicm.start
    descends = False
    footprint = flicm.footprint

    def iterate(self, grid: Grid, V: Floats, rng: Rng) -> States:
        X, w, m = grid.X, grid.w, self.m
        U = first_memberships(grid, V, m)
        while True:
            old_U, sums = U, []
            U = np.empty_like(old_U)
            for k, D, G in by_strips(grid, V, old_U, m):
                gain, discount = dependable_terms(D, V, self.alpha, self.beta, self.q)
                U[:, k] = eq.memberships(gain * D + (G - discount if self.beta else G), m)
                A = eq.pulls(U[:, k], w[k] * gain, m)
                beta_term = discount * (1 - (U[:, k] ** m).sum(axis=0)) @ w[k] if self.beta else 0
                J = eq.objective(A, D) + (G @ w[k]).sum() + beta_term
                sums.append((J, *eq.center_sums(A, X[k])))
            J, moment, mass = map(np.add.reduce, zip(*sums, strict=True))  # add up the strips
            yield State(grid, V, J, silence_masked(grid, U))
            V = eq.centers(moment, mass, V)

    def details(self, state: State, order: Integers) -> DFLICMDetails:
        grid, V = state.samples, state.centers
        delta = [uncertainty(grid.distances(V, k), V, self.q) for k in blocks(grid.X, len(V))]
        return DFLICMDetails(grid.expand(np.concatenate(delta)))
