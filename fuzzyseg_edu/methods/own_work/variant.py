"""Make a method from a few plain functions of arrays."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from inspect import signature
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, Rng
from ...core import Grid, Method, Samples, State, States, Stop, equations as eq, settled
from ...core.samples import distinct_samples, pixel_samples
from ...inputs import AUTO, Data, Flag, Footprint
from ...inputs.options import FuzzifierFromOne
from ..foundations.fcm import fcm

Function = Callable[..., Any]
Extras = Mapping[str, Any]


class VariantDetails(NamedTuple):
    """What a method made by ``variant`` adds to a result.

    Attributes:
        extras: Its further parameters, by name. One with a row for each cluster is in the run's
            order: index it with the result's ``order``.
    """

    extras: Extras


@dataclass(frozen=True)
class variant(Method):
    """A method of your own, made from its cost and its centre update.

    It starts from FCM's centres. The functions see samples X (n, p), centres V (c, p) and pulls
    A = w·U^m (c, n). After those, each may name any of these as further arguments:

    - ``m``, one of the options, or a parameter that ``calibrate`` or ``learn`` returned;
    - ``w``, the samples' weights (n,);
    - ``U``, the last memberships (c, n), which at first are FCM's;
    - ``grid``, a :class:`Grid` with a 3 × 3 window, or with the option ``window``. The samples are
      then all the pixels in reading order. Otherwise they are the distinct values.

    Args:
        name: What results call it.
        cost: ``(X, V) -> D``, of shape (c, n). FCM's is the squared distance.
        move: ``(X, A, V) -> V``, the new centres. The default suits only squared distances.
        m: The fuzzifier, which may be 1. FCM's rule then gives crisp memberships.
        share: ``(D) -> U``. The default is FCM's rule.
        objective: ``(X, w, U, V) -> J``, which :func:`~fuzzyseg_edu.check_method` tests the updates
            against. By default it is the sum of the pulls times the costs.
        calibrate: ``(X, A, V) -> dict``, parameters that are set once, with FCM's pulls.
        learn: ``(X, A, V) -> dict``, parameters that are set then too, and again after every move.
        first_centers: ``(method, samples, c, rng) -> V``, in place of FCM's centres.
        options: Settings for the functions, which results also show and save.
        accelerates: Use Anderson acceleration in large runs. That needs a smooth objective that
            never rises, and neither ``learn``, ``U`` nor ``grid``.
        sums_to_one: False if a sample's memberships need not sum to one.
        scale_invariant: False if its memberships depend on the image's units.
        descends: False if its objective may rise.
    """

    name: str = field()
    cost: Function
    move: Function = eq.weighted_mean
    _: KW_ONLY
    m: FuzzifierFromOne = AUTO
    share: Function = eq.memberships
    objective: Function | None = None
    calibrate: Function | None = None
    learn: Function | None = None
    first_centers: Function = fcm.converged_start
    options: Extras = field(default_factory=dict)
    accelerates: Flag = False
    sums_to_one: Flag = True
    scale_invariant: Flag = True
    descends: Flag = True

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "options", {**(self.options or {}), "m": self.m})
        if self.accelerates and (self.learn or not self.transfers):
            raise ValueError("A variant that uses learn, U or grid cannot be accelerated.")

    @cached_property
    def named(self) -> set[str]:
        """The further arguments that its functions ask for."""
        counts = {"cost": 2, "move": 3, "share": 1, "objective": 4, "calibrate": 3, "learn": 3}
        parts = [(getattr(self, part), count) for part, count in counts.items()]
        return {name for f, count in parts if f for name in list(signature(f).parameters)[count:]}

    @cached_property
    def transfers(self) -> bool:
        """Whether the centres and parameters alone decide a sample's memberships."""
        return self.named.isdisjoint({"U", "grid"})

    @cached_property
    def footprint(self) -> Footprint:
        on_distinct_values = Footprint(sample=40, sample_value=28, sample_membership=36)
        return Method.footprint if "grid" in self.named else on_distinct_values

    def samples(self, data: Data, c: int) -> Samples:
        if "grid" in self.named:
            return Grid.of(data, self.options.get("window", 3))
        distinct = distinct_samples(data)
        if len(distinct.X) < len(data.valid(distinct.index)):
            return distinct
        # Nothing merged, so a function could reshape its arrays to the image. That must be right.
        return pixel_samples(data, data.values.astype(float), distinct)

    def start(self, samples: Samples, c: int, rng: Rng) -> Floats:
        return self.first_centers(self, samples, c, rng)

    def iterate(self, samples: Samples, V: Floats, rng: Rng) -> States:
        X, w, m, shape = samples.X, samples.w, self.m, (len(V), len(samples.X))
        U = eq.memberships(samples.distances(V), m if m > 1 else 2)
        A, known = eq.pulls(U, w, m), {"w": w, "U": U, "grid": samples, **self.options}
        extras = {**self.options, **_estimate(self.calibrate, X, A, V, known)}
        while True:
            extras = extras | _estimate(self.learn, X, A, V, known | extras)
            known |= extras
            D = _shaped(_call(self.cost, known, X, V), shape, "cost")
            U = _shaped(_call(self.share, known, D), shape, "share")  # the membership update
            A, known["U"] = eq.pulls(U, w, m), U if self.transfers else U.copy()
            J = _call(self.objective, known, X, w, U, V) if self.objective else eq.objective(A, D)
            next_V = _shaped(_call(self.move, known, X, A, V.copy()), V.shape, "move")
            note = extras if self.transfers else None  # or they may be as large as the image
            offered = next_V if self.transfers and not self.learn else None
            yield State(samples, V, J, U, note, VariantDetails(extras), offered)
            V = next_V

    def stopping_rule(self, before: State, after: State, tol: float) -> Stop | None:
        return settled(replace(before, U=None) if self.transfers else before, after, tol)

    def objective_at(self, state: State, U: Floats, V: Floats) -> float:
        X, w = state.samples.X, state.samples.w
        extras = {"w": w, "U": state.U, "grid": state.samples} | state.details.extras
        if self.objective:
            return float(_call(self.objective, extras, X, w, U, V))
        return float(eq.objective(eq.pulls(U, w, self.m), _call(self.cost, extras, X, V)))

    def transfer(self, state: State, data: Data) -> State:
        fitted = replace(self, calibrate=None, learn=None, options=state.details.extras)
        return Method.transfer(fitted, state, data)


def _call(function: Function, extras: Extras, *arrays: Floats) -> Any:
    named = list(signature(function).parameters)[len(arrays) :]
    try:
        return function(*arrays, **{key: extras[key] for key in named if key in extras})
    except ValueError as error:
        if "reshape" not in str(error):
            raise
        advice = "A variant sees the distinct values, and not the pixels, unless it names grid"
        raise ValueError(f"{advice} as an argument ({error}).") from error


def _estimate(
    function: Function | None, X: Floats, A: Floats, V: Floats, extras: Extras
) -> dict[str, Any]:
    found = {} if function is None else _call(function, extras, X, A, V)
    if not isinstance(found, Mapping):
        raise ValueError("calibrate and learn must return a dict, from names to values.")
    return dict(found)


def _shaped(values: Any, shape: tuple[int, ...], part: str) -> Floats:
    axes = "(clusters, features)" if part == "move" else "(clusters, samples)"
    if np.shape(values) != shape:
        raise ValueError(f"{part} must return {axes} = {shape}, not shape {np.shape(values)}.")
    if not np.isfinite(values).all():
        raise ValueError(f"{part} returned NaN or infinity: look for a division by zero.")
    return np.asarray(values, dtype=float)
