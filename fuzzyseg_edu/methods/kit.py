"""Make a method from a few plain functions of arrays."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from inspect import signature
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..core import equations as eq
from ..core.loop import Alternation, State
from ..core.method import Method, Promises
from ..core.samples import Block, Samples, distinct_samples
from ..inputs import Data, Footprint
from .fuzzifier import adjustable_m, fuzzifier
from .plain import converged_start

Function = Callable[..., Any]
Extras = Mapping[str, Any]


def weighted_mean(X: Floats, A: Floats, V: Floats) -> Floats:
    """FCM's centre rule."""
    return eq.centers(*eq.center_sums(A, X), V)


class VariantDetails(NamedTuple):
    """What a method made by ``variant`` adds to a result.

    Attributes:
        extras: Its further parameters, by name. One with a row for each cluster is in the run's
            order: index it with the result's ``order``.
    """

    extras: Extras


class Parts(NamedTuple):
    cost: Function
    move: Function
    share: Function
    calibrate: Function | None
    learn: Function | None
    objective: Function | None
    m: float
    options: Extras


@adjustable_m
def variant(
    name: str,
    cost: Function,
    move: Function = weighted_mean,
    *,
    m: float | None = None,
    share: Function = eq.memberships,
    objective: Function | None = None,
    calibrate: Function | None = None,
    learn: Function | None = None,
    options: Mapping[str, Any] | None = None,
    **promises: bool,
) -> Method:
    """A method of your own, in which a sample's cost depends on its value alone.

    It starts from FCM's centres. The functions see the distinct samples X (n, p), their weights w
    (n,), centres V (c, p), memberships U (c, n) and pulls A = w·U^m (c, n). Each may also take, by
    naming it, ``m``, one of the options, or a parameter that ``calibrate`` or ``learn`` returned.

    Args:
        name: What results call it.
        cost: ``(X, V) -> D``, of shape (c, n). FCM's is the squared distance.
        move: ``(X, A, V) -> V``, the new centres. The default suits only squared distances.
        m: The fuzzifier.
        share: ``(D) -> U``. The default is FCM's rule.
        objective: ``(X, w, U, V) -> J``, which :func:`~fuzzyseg_edu.check_method` tests the updates
            against. By default it is the sum of the pulls times the costs.
        calibrate: ``(X, A, V) -> dict``, parameters that are set once, with FCM's pulls.
        learn: ``(X, A, V) -> dict``, parameters that are set again after every move.
        options: Settings for the functions, which results also show and save.
        promises: Set any of ``sums_to_one``, ``scale_invariant`` and ``descends`` to False if your
            method does not claim it.
    """
    parts = Parts(cost, move, share, calibrate, learn, objective, fuzzifier(m), dict(options or {}))
    step = Alternation(partial(_moved, parts=parts), partial(_assign, parts=parts))
    return Method(
        name=name,
        options={**parts.options, "m": parts.m},
        prepare=_in_reading_order,
        start=partial(converged_start, m=parts.m),
        revise=partial(_calibrated, parts=parts),
        begin=step.begin,
        step=step if learn is None else partial(_learning_step, learn=learn, parts=parts),
        memberships=partial(_memberships, parts=parts),
        details=_details,
        transfer=partial(_transfer, parts=parts),
        footprint=Footprint(sample=40, sample_value=28, sample_membership=36),
        promises=Promises(**{"descends": True, **promises}),
        objective=partial(_objective, parts=parts),
    )


def _in_reading_order(data: Data) -> Samples:
    """The distinct samples. If no two pixels merged, they keep the order of the pixels.

    A function could then reshape its arrays to the image without an error, so that must be right.
    """
    distinct = distinct_samples(data)
    numbers = data.valid(distinct.index)
    if len(distinct.X) < len(numbers):
        return distinct
    index = data.spread_out(np.arange(len(numbers)))
    return Samples(distinct.X[numbers], distinct.w[numbers], index, distinct=distinct)


def _call(function: Function, *arrays: Floats, extras: Extras) -> Any:
    named = list(signature(function).parameters)[len(arrays) :]
    try:
        return function(*arrays, **{key: extras[key] for key in named if key in extras})
    except ValueError as error:
        if "reshape" not in str(error):
            raise
        raise ValueError(
            "A variant's functions see the distinct values, and not the pixels in their places, so "
            f"their arrays cannot be given the image's shape ({error})."
        ) from error


def _extended(extras: Extras, estimate: Function, *arrays: Floats) -> Extras:
    if not isinstance(found := _call(estimate, *arrays, extras=extras), Mapping):
        raise ValueError("calibrate and learn must return a dict, from names to values.")
    return {**extras, **found}


def _shaped(values: Any, shape: tuple[int, ...], part: str, meaning: str) -> Floats:
    if np.shape(values) != shape:
        raise ValueError(f"{part} must return {meaning} = {shape}, not shape {np.shape(values)}.")
    if not np.isfinite(values).all():
        raise ValueError(f"{part} returned NaN or infinity: look for a division by zero.")
    return np.asarray(values, dtype=float)


def _shares(X: Floats, V: Floats, extras: Extras, parts: Parts) -> tuple[Floats, Floats]:
    shape = len(V), len(X)
    D = _shaped(_call(parts.cost, X, V, extras=extras), shape, "cost", "(clusters, samples)")
    return D, _shaped(_call(parts.share, D, extras=extras), shape, "share", "(clusters, samples)")


def _assign(samples: Samples, V: Floats, parts: Parts, extras: Extras | None = None) -> State:
    extras = extras or samples.context
    D, U = _shares(samples.X, V, extras, parts)
    state = State(V, None, eq.pulls(U, samples.w, parts.m), extras)
    if parts.objective is None:
        return state._replace(objective=eq.objective(state.memory, D))
    return state._replace(objective=_objective(samples, U, V, state, parts))


def _objective(samples: Samples, U: Floats, V: Floats, state: State, parts: Parts) -> float:
    if parts.objective is not None:
        return float(_call(parts.objective, samples.X, samples.w, U, V, extras=state.note))
    D = _call(parts.cost, samples.X, V, extras=state.note)
    return float(eq.objective(eq.pulls(U, samples.w, parts.m), D))


def _calibrated(samples: Samples, V: Floats, parts: Parts) -> Samples:
    """The samples, with the first values of every parameter as their context."""
    extras: Extras = {**parts.options, "m": parts.m}
    A = eq.pulls(eq.memberships(eq.squared_distances(samples.X, V), parts.m), samples.w, parts.m)
    for estimate in filter(None, (parts.calibrate, parts.learn)):
        extras = _extended(extras, estimate, samples.X, A, V)
    return replace(samples, context=extras)


def _moved(samples: Samples, state: State, parts: Parts) -> Floats:
    V = _call(parts.move, samples.X, state.memory, state.centers.copy(), extras=state.note)
    return _shaped(V, state.centers.shape, "move", "(clusters, features)")


def _learning_step(samples: Samples, state: State, learn: Function, parts: Parts) -> State:
    V = _moved(samples, state, parts)
    return _assign(samples, V, parts, _extended(state.note, learn, samples.X, state.memory, V))


def _memberships(block: Block, state: State, parts: Parts) -> Floats:
    return _shares(block.X, state.centers, state.note, parts)[1]


def _transfer(fitted: Samples, state: State, data: Data, parts: Parts) -> tuple[Samples, State]:
    samples = _in_reading_order(data)
    return samples, _assign(samples, state.centers, parts, state.note)


def _details(samples: Samples, state: State, order: Integers) -> VariantDetails:
    return VariantDetails(state.note)
