"""What a method is: a frozen dataclass of options, with a generator of states."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..arrays import Floats, Integers, Rng, Rows
from ..inputs import Auto, Data, Footprint
from . import equations as eq
from .fast.blocks import blocks
from .loop import State, States, settled
from .samples import Samples, distinct_samples
from .starts import spread_centers


@dataclass(frozen=True, repr=False)
class Method:
    """The base of every method. Subclass it as a frozen dataclass, and write :meth:`iterate`.

    The dataclass's fields are the method's options. Everything else here has a default.

    Attributes:
        name: What results and messages call it: the class's name.
        m: The fuzzifier. Declare ``m: Fuzzifier = AUTO`` to have it checked, and lowered where 2
            makes the centres collapse.
        sums_to_one: Each sample's memberships do. ``check_method`` tests this claim.
        scale_invariant: Multiplying an image by a positive number changes no membership. Likewise.
        descends: The objective never rises. Likewise.
        accelerates: Whether a default run leaps. Its states must then give ``next_centers``.
        transfers: Whether the centres can label other data, through ``Result.apply``.
        stopping_rule: ``(before, after, tol) -> Stop or None``, for two states in a row. By default
            the run ends when its memberships settle.
        costs: ``(samples, V, k) -> D`` for the samples k, from which memberships follow if a state
            does not store them. By default, the squared distances.
        exhausted: The stop reason when the iterations run out. Any but ``"max_iter"`` is a success.
        max_iter: The default limit on iterations.
        tol: The default tolerance.
        evaluations: How many times one iteration evaluates the objective.
        threads: Whether its matrix products are large enough to gain from several threads.
        footprint: The memory that a run needs. The default allows for whole (c, n) arrays.
    """

    name, m = "", 2.0
    sums_to_one = scale_invariant = descends = True
    accelerates = transfers = threads = False
    stopping_rule, costs = staticmethod(settled), staticmethod(Samples.distances)
    exhausted, max_iter, tol, evaluations = "max_iter", 1000, 1e-5, 1
    footprint = Footprint(80, 32, 48)

    def samples(self, data: Data, c: int) -> Samples:
        """What to cluster. By default, the distinct pixel values, weighted by their counts."""
        return distinct_samples(data)

    def start(self, samples: Samples, c: int, rng: Rng) -> Floats:
        """The first (c, p) centres, unless the caller passes ``init``. By default, k-means++."""
        return spread_centers(samples, c, rng, runs=1)[:, 0]

    def iterate(self, samples: Samples, V: Floats, rng: Rng) -> States:
        """Yield the :class:`State` at the centres V, and then the state after each iteration."""
        raise NotImplementedError(f"{self.name} needs a generator called iterate.")

    def memberships(self, state: State, k: Rows) -> Floats:
        """U for the samples k: from the state, or else by FCM's rule from the costs."""
        if state.U is not None:
            return state.U[:, k]
        return eq.memberships(self.costs(state.samples, state.centers, k), self.m)

    def objective_at(self, state: State, U: Floats, V: Floats) -> float:
        """J at other memberships and centres. ``check_method`` needs it to check the updates."""
        raise NotImplementedError

    def finish(self, samples: Samples, state: State) -> State:
        """A last step, whose state replaces the run's last one."""
        return state

    def label_image(self, state: State, labels: Integers) -> Integers:
        """The pixels' labels, from those of the samples."""
        return np.append(labels, np.int32(-1)).take(state.samples.index)

    def details(self, state: State, order: Integers) -> object:
        """The result's: by default the state's. Its cluster i is the state's ``order[i]``."""
        return state.details

    def model_centers(self, samples: Samples, V: Floats) -> Floats:
        """Centres in the input's units, as centres among the samples."""
        return V

    def input_centers(self, data: Data, state: State) -> Floats:
        """Centres for derived features, in the input's units: the weighted means of its pixels."""
        areas, inputs = data.input_means(state.samples.index, len(state.samples.X))
        V, sums = np.tile(areas @ inputs / areas.sum(), (len(state.centers), 1)), []
        for k in blocks(inputs, state.centers.size):
            A = eq.pulls(self.memberships(state, k), areas[k], self.m)
            sums.append(eq.center_sums(A, inputs[k]))
        moment, mass = map(np.add.reduce, zip(*sums, strict=True))
        return eq.centers(moment, mass, V)

    def transfer(self, state: State, data: Data) -> State:
        """The state of other data, at a finished run's centres."""
        samples = self.samples(replace(data, scale=state.samples.scale), len(state.centers))
        return next(self.iterate(samples, state.centers, np.random.default_rng(0)))

    @cached_property
    def options(self) -> Mapping[str, Any]:
        """The fields, by name."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def with_m(self, m: float) -> Self:
        """A copy with this fuzzifier; or the method itself, if it was given one.

        Two fuzzifiers keep the ratio of their distances from 1.
        """
        usual = {f.name: f.default for f in fields(self) if isinstance(f.default, Auto)}
        if not usual or not all(isinstance(getattr(self, name), Auto) for name in usual):
            return self
        return replace(self, **{key: round(1 + (m - 1) * (v - 1), 7) for key, v in usual.items()})

    def __post_init__(self) -> None:
        """Apply the checks that each option's type carries. None stands for an automatic m."""
        for field in fields(self):
            value = getattr(self, field.name)
            if value is None and isinstance(field.default, Auto):
                value = field.default
            for check in () if value is field.default else getattr(field.type, "__metadata__", ()):
                value = check(value, field.name)
            object.__setattr__(self, field.name, value)

    def __repr__(self) -> str:
        """The call that makes it. Keyword-only options are left out if they have their defaults."""
        quiet = {f.name: f.default for f in fields(self) if f.kw_only and f.name != "m"}
        shown = [(k, v) for k, v in self.options.items() if k not in quiet or v != quiet[k]]
        return f"{self.name}({', '.join(f'{key}={value!r}' for key, value in shown)})"

    def __init_subclass__(cls) -> None:
        cls.name = vars(cls).get("name", cls.__name__)
        cls.__repr__ = cls.__repr__  # type: ignore[method-assign]  # or dataclass would replace it
