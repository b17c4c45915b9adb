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
        sums_to_one: It claims that each sample's memberships sum to one.
        scale_invariant: It claims that multiplying an image by a number changes no membership.
        descends: It claims that its objective never rises. ``check_method`` tests all three claims.
        accelerates: Whether a large run uses Anderson acceleration by default. The states must then
            give ``next_centers``.
        transfers: Whether the centres can label other data, through ``Result.apply``.
        reason_at_limit: The stop reason if the iterations run out. Only ``"max_iter"`` warns.
        max_iter: The default limit on iterations.
        tol: The default tolerance.
        evaluations: How many times one iteration evaluates the objective.
        threads: Whether its matrix products are large enough to gain from several threads.
        footprint: The memory that a run needs, as an ``inputs.Footprint``. The default allows for
            six whole (c, n) arrays.
    """

    name, m = "", 2.0
    sums_to_one = scale_invariant = descends = True
    accelerates = transfers = threads = False
    stopping_rule = staticmethod(settled)
    costs = staticmethod(Samples.distances)  # D, from which U follows if a state does not store it
    max_iter, tol = 1000, 1e-5
    reason_at_limit, evaluations = "max_iter", 1
    footprint = Footprint(pixel=80, value=32, membership=48)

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
        """What ``result.details`` holds. The result's cluster i is the state's ``order[i]``."""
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

    @property
    def has_auto_m(self) -> bool:
        """Whether it has a fuzzifier that was not given, and so may be lowered."""
        values = [getattr(self, f.name) for f in fields(self) if isinstance(f.default, Auto)]
        return bool(values) and all(isinstance(value, Auto) for value in values)

    def with_m(self, m: float) -> Self:
        """A copy with this fuzzifier. Two fuzzifiers keep the ratio of their distances from 1."""
        usual = {f.name: f.default for f in fields(self) if isinstance(f.default, Auto)}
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
