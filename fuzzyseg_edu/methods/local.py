"""FLICM and DFLICM: in every iteration, the neighbours vote with their memberships."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..core import equations as eq
from ..core.grid import Grid, grid_samples
from ..core.loop import State, memberships_settled
from ..core.method import Method
from ..core.samples import Samples
from ..core.windows import correlate, pixel_spacing, window_size
from ..inputs import Footprint, real_number
from .fuzzifier import adjustable_m, fuzzifier
from .plain import converged_start, distance_cost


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


class Memory(NamedTuple):
    """The memberships (c, n), which are 1 outside the mask, and the sums that move the centres."""

    U: Floats
    moment: Floats
    mass: Floats


@dataclass(frozen=True, eq=False)
class DFLICMDetails:
    """What DFLICM adds to a result."""

    _samples: Samples
    _centers: Floats
    _q: float

    @cached_property
    def uncertainty(self) -> Floats:
        """The map of δ at the final centres, 0 outside the mask, computed on first use."""
        V, blocks = self._centers, self._samples.blocks(len(self._centers))
        delta = [uncertainty(distance_cost(block, V), V, self._q) for block in blocks]
        return self._samples.expand(np.concatenate(delta), fill=0)


@adjustable_m
def flicm(
    window: int = 3, m: float | None = None, *, spacing: Sequence[float] | None = None
) -> Method:
    """FLICM: a cluster costs more where the neighbours do not belong to it.

    It starts from converged FCM. Its updates seek a fixed point, and do not minimise the objective
    that its paper prints and the result reports, so that may rise. It is reported with the G that
    the last update used.

    Args:
        window: The window's side, an odd number of pixels.
        m: The fuzzifier.
        spacing: The distance between pixels along each axis, for volumes with thick slices.
    """
    begin, step = partial(_begin, model={}), partial(_step, model={})
    return grid_method("flicm", {}, window, m, spacing, begin, step)


@adjustable_m
def dflicm(
    alpha: float = 2.0,
    beta: float = 0.0,
    q: float = 2.0,
    window: int = 3,
    m: float | None = None,
    *,
    spacing: Sequence[float] | None = None,
) -> Method:
    """DFLICM: :func:`flicm` with an uncertainty weight δ, in our reconstruction of lost equations.

    Args:
        alpha: First reading: how much δ strengthens a pixel's own evidence, and its pull. More
            keeps more thin lines, and more noise. The paper gives no value.
        beta: Second reading: how much δ rewards crisp memberships. It flatters the partition
            coefficient, and hardly changes the accuracy.
        q: The exponent of the distances in δ.
        window: The window's side.
        m: The fuzzifier.
        spacing: As for :func:`flicm`.
    """
    q = real_number(q, "q", 0, strict=True)
    model = {"alpha": real_number(alpha, "alpha", 0), "beta": real_number(beta, "beta", 0), "q": q}
    begin, step = partial(_begin, model=model), partial(_step, model=model)
    details = partial(_details, q=q)
    return grid_method("dflicm", model, window, m, spacing, begin, step, details=details)


def sweep(
    samples: Samples, V: Floats, previous: Floats, m: float, model: dict[str, float]
) -> State:
    """Update all memberships from the previous ones, a strip at a time. FLICM has no ``model``."""
    grid: Grid = samples.context
    U, J = np.empty_like(previous), 0.0
    moment, mass = np.zeros_like(V), np.zeros((len(V), 1))
    for own, wide, inner in grid.strips():
        D = distance_cost(samples.block(wide), V)
        G = fuzzy_factor(grid.fold(previous[:, wide]), grid.fold(D), grid.weights, m)
        D, G, w = D[:, inner], G.reshape(len(V), -1)[:, inner], samples.w[own]
        J += (G @ w).sum()
        if model:
            gain, discount = dependable_terms(D, V, **model)
            cost = gain * D
            cost += G - discount if model["beta"] else G
        else:
            gain, cost = np.ones(1), D + G
        U[:, own] = updated = eq.memberships(cost, m)
        A = eq.pulls(updated, w * gain, m)
        part, weight = eq.center_sums(A, samples.X[own])
        moment, mass, J = moment + part, mass + weight, J + eq.objective(A, D)
        if model.get("beta"):
            J += (w * discount) @ (1 - (updated**m).sum(axis=0))
    return State(V, J, Memory(_silenced(U, grid), moment, mass), grid.preview(U))


def grid_method(
    name: str,
    options: dict[str, float],
    window: int,
    m: float | None,
    spacing: Sequence[float] | None,
    begin: Callable[..., State],
    step: Callable[..., State],
    **changes: Any,
) -> Method:
    """A method on the image's grid that refines FCM, and keeps ``U`` in its states' memory.

    ``begin`` and ``step`` also take ``m``, by keyword.
    """
    window, m, spacing = window_size(window), fuzzifier(m), pixel_spacing(spacing)
    method = Method(
        name=name,
        options={**options, "window": window, "m": m} | ({"spacing": spacing} if spacing else {}),
        prepare=partial(grid_samples, window=window, spacing=spacing),
        start=partial(converged_start, m=m),
        begin=partial(begin, m=m),
        step=partial(step, m=m),
        stop=memberships_settled,
        footprint=Footprint(54, 8, 16, sample=22),
    )
    return replace(method, **changes)


def _begin(
    samples: Samples, V: Floats, rng: np.random.Generator, m: float, model: dict[str, float]
) -> State:
    U = np.hstack([eq.memberships(distance_cost(b, V), m) for b in samples.blocks(len(V))])
    return sweep(samples, V, _silenced(U, samples.context), m, model)


def _step(samples: Samples, state: State, m: float, model: dict[str, float]) -> State:
    U, moment, mass = state.memory
    return sweep(samples, eq.centers(moment, mass, state.centers), U, m, model)


def _silenced(U: Floats, grid: Grid) -> Floats:
    """A masked pixel with membership 1 in every cluster objects to none."""
    if not grid.valid.all():
        U[:, ~grid.valid.ravel()] = 1
    return U


def _details(samples: Samples, state: State, order: Integers, q: float) -> DFLICMDetails:
    return DFLICMDetails(samples, state.centers, q)
