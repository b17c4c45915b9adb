"""The contract between a method and the loop."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from inspect import signature
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..inputs import Data, Footprint
from .loop import State, Step, StoppingRule, centers_settled
from .samples import Block, Samples, distinct_samples


def _own_centers(data: Data, samples: Samples, state: State) -> Floats:
    return state.centers


def _same_centers(samples: Samples, V: Floats) -> Floats:
    return V


def _same_samples(samples: Samples, V: Floats) -> Samples:
    return samples


def stored_memberships(block: Block, state: State) -> Floats:
    return state.memory.U[:, block.rows]


class Stored(NamedTuple):
    """The memory of a state that keeps only its (c, n) memberships."""

    U: Floats


def _no_details(samples: Samples, state: State, order: Integers) -> None:
    return None


class Promises(NamedTuple):
    """What a method claims, and ``check_method`` tests.

    Attributes:
        sums_to_one: Each sample's memberships do.
        scale_invariant: Multiplying an image by a positive number changes no membership.
        descends: The objective never rises.
    """

    sums_to_one: bool = True
    scale_invariant: bool = True
    descends: bool = False


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Method:
    """A clustering method, as a value made of functions.

    Attributes:
        name: What results and messages call it.
        options: The settings that it was made with.
        prepare: ``(data) -> samples``. By default, the distinct pixel values.
        finer: ``(data, c) -> samples``, for when ``prepare`` gives too few for c clusters.
        start: ``(samples, c, rng) -> centres``, used unless the caller passes ``init``.
        model_centers: ``(samples, centres) -> centres``, from the input's units to the samples'.
        revise: ``(samples, centres) -> samples``, for samples that depend on the start.
        begin: ``(samples, centres, rng) -> state``, the state before the first iteration.
        step: ``(samples, state) -> state``, one iteration.
        memberships: ``(block, state) -> U`` for one block of samples. By default they are
            read from ``state.memory.U``.
        cost: ``(block, centres) -> D``, if the centres alone decide the memberships. It lets a
            widget replay the run from its history.
        stop: ``(samples, before, after, tol) -> Stop or None``.
        exhausted: The stop reason when the iterations run out. Anything but ``"max_iter"`` counts
            as success, as it is for a search that follows a fixed schedule.
        finish: ``(samples, state) -> state``, which replaces the last state.
        input_centers: ``(data, samples, state) -> centres`` in the input's units.
        details: ``(samples, state, order) -> record``, where cluster i of the result is cluster
            ``order[i]`` of the state.
        tidy: ``(labels, c) -> labels``, a last pass over the label image.
        transfer: ``(samples, state, data) -> (samples, state)``: a finished run, carried over to
            other data with its centres fixed. None if the centres alone do not decide the labels.
        footprint: The memory that a run needs.
        promises: What it claims.
        objective: ``(samples, U, V, state) -> J``, if its updates are meant to minimise that.
        evaluations: How many times one iteration evaluates its objective.
        threads: Whether its matrix products are large enough to gain from several threads.
        max_iter: The default limit on iterations.
        tol: The default tolerance.
        with_m: ``(m) -> method``, if the caller gave no m. A copy that ``replace`` makes has none,
            since this would make the method again without the copy's changes.
    """

    name: str
    options: Mapping[str, Any] = field(default_factory=dict)
    prepare: Callable[[Data], Samples] = distinct_samples
    finer: Callable[[Data, int], Samples] | None = None
    start: Callable[[Samples, int, np.random.Generator], Floats]
    model_centers: Callable[[Samples, Floats], Floats] = _same_centers
    revise: Callable[[Samples, Floats], Samples] = _same_samples
    begin: Callable[[Samples, Floats, np.random.Generator], State]
    step: Step
    memberships: Callable[[Block, State], Floats] = stored_memberships
    cost: Callable[[Block, Floats], Floats] | None = None
    stop: StoppingRule = centers_settled
    exhausted: str = "max_iter"
    finish: Step | None = None
    input_centers: Callable[[Data, Samples, State], Floats] = _own_centers
    details: Callable[[Samples, State, Integers], Any] = _no_details
    tidy: Callable[[Integers, int], Integers] | None = None
    transfer: Callable[[Samples, State, Data], tuple[Samples, State]] | None = None
    footprint: Footprint = field(default_factory=Footprint)
    promises: Promises = field(default_factory=Promises)
    objective: Callable[[Samples, Floats, Floats, State], float] | None = None
    evaluations: int = 1
    threads: bool = False
    max_iter: int = 1000
    tol: float = 1e-5
    with_m: Callable[[float], "Method"] | None = field(default=None, init=False)

    @property
    def m(self) -> float:
        """The fuzzifier, or the mean of two."""
        given = [value for key, value in self.options.items() if key in ("m", "m1", "m2")]
        return float(np.mean(given or 2))

    def __repr__(self) -> str:
        options = ", ".join(f"{name}={value!r}" for name, value in self.options.items())
        return f"{self.name}({options})"


def unusual(make: Callable[..., Method], **given: Any) -> dict[str, Any]:
    """The options that differ from the defaults of ``make``, which are all that a result shows."""
    usual = signature(make).parameters
    return {key: value for key, value in given.items() if value != usual[key].default}
