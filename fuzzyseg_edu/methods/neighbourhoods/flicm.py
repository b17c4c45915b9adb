"""FLICM: in every iteration, the neighbours vote with their memberships."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Floats, Rng
from ...core import Grid, Method, State, States, blocks, equations as eq
from ...core.fast.blocks import strips
from ...core.fast.filters import correlate
from ...inputs import AUTO, Data, Footprint, Fuzzifier, Spacing, Window
from ..foundations.fcm import fcm


def dissent(U: Floats, D: Floats, m: float) -> Floats:
    """(1 − u_ir)^m d_ir²: how strongly pixel r objects to cluster i. U and D have one shape."""
    objection = 1 - U
    objection **= m
    objection *= D
    return objection


def fuzzy_factor(U: Floats, D: Floats, weights: Floats, m: float) -> Floats:
    """G_ik = Σ_r ω_kr (1 − u_ir)^m d_ir², over the neighbours r of pixel k.

    U, D and the result are (c, rows, columns), and weights is the window of ω.
    """
    return correlate(dissent(U, D, m), weights)


@dataclass(frozen=True)
class flicm(Method):
    """FLICM: a cluster costs more where the neighbours do not belong to it.

    It starts from converged FCM. Its updates seek a fixed point, and do not minimise the objective
    that its paper prints and the result reports, so that may rise. Each state's objective uses the
    fuzzy factor of the memberships before it.

    Args:
        window: The window's side, an odd number of pixels.
        m: The fuzzifier.
        spacing: The distance between pixels along each axis, for volumes with thick slices.
    """

    window: Window = 3
    m: Fuzzifier = AUTO
    spacing: Spacing = field(default=None, kw_only=True)

    start = fcm.converged_start
    descends = False
    footprint = Footprint(pixel=54, value=8, membership=16, sample=22)

    def samples(self, data: Data, c: int) -> Grid:
        return Grid.of(data, self.window, self.spacing)

    def iterate(self, grid: Grid, V: Floats, rng: Rng) -> States:
        X, w, m = grid.X, grid.w, self.m
        U = first_memberships(grid, V, m)
        while True:
            old_U, sums = U, []
            U = np.empty_like(old_U)
            for k, D, G in by_strips(grid, V, old_U, m):  # G is the fuzzy factor of old_U
                U[:, k] = eq.memberships(D + G, m)  # the membership update
                A = eq.pulls(U[:, k], w[k], m)
                sums.append((eq.objective(A, D) + (G @ w[k]).sum(), *eq.center_sums(A, X[k])))
            J, moment, mass = map(np.add.reduce, zip(*sums, strict=True))  # add up the strips
            yield State(grid, V, J, silence_masked(grid, U))
            V = eq.centers(moment, mass, V)  # the centre update, which is FCM's


def by_strips(grid: Grid, V: Floats, U: Floats, m: float) -> Iterator[tuple[slice, Floats, Floats]]:
    """The pixels k of each strip in turn, with their squared distances D and fuzzy factors G."""
    for k, wide, inner in strips(grid.valid.shape, len(grid.weights)):
        # The wide strip includes the neighbours of k, and k is its inner part.
        D = grid.distances(V, wide)
        G = fuzzy_factor(grid.fold(U[:, wide]), grid.fold(D), grid.weights, m)
        yield k, D[:, inner], G.reshape(len(V), -1)[:, inner]


def first_memberships(grid: Grid, V: Floats, m: float) -> Floats:
    """FCM's memberships, from which the first fuzzy factor is made."""
    U = np.hstack([eq.memberships(grid.distances(V, k), m) for k in blocks(grid.X, len(V))])
    return silence_masked(grid, U)


def silence_masked(grid: Grid, U: Floats) -> Floats:
    """Set masked pixels' memberships to 1, in place, so that they add nothing to a fuzzy factor."""
    if not grid.valid.all():
        U[:, ~grid.valid.ravel()] = 1
    return U
