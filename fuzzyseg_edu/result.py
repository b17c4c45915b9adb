"""What a run returns."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Integers, Rng
from .core import Method, Samples, State, States, blocks, equations as eq
from .core.fast.anderson import accelerated
from .features.colors import ColorSpace
from .inputs import (
    ChannelAxis,
    Data,
    Image,
    check_memory,
    image_data,
    table_data,
    without_wild_pixels,
)

FAILURES = {
    "merged": (
        "Centres merged, so there are fewer than the {c} clusters asked for. Ask for fewer, or "
        "start from other centres. If you gave the fuzzifier m, lower it or leave it out."
    ),
    "empty": "A cluster won no sample: ask for fewer than {c}, or start from other centres.",
    "max_iter": "The run had not converged after {n_iter} iterations: raise max_iter.",
}


class ConvergenceWarning(UserWarning):
    """A run used up its iterations, or found fewer clusters than it was asked for."""


@dataclass(frozen=True, eq=False)
class History:
    """A light record of a run. Entry 0 is the start, and entry t follows iteration t.

    Attributes:
        centers: The centres, of shape (n_iter + 1, c, p).
        objective: The objective's n_iter + 1 values.
        notes: Each state's note.
    """

    centers: Floats
    objective: Floats
    notes: tuple[Any, ...]

    def __len__(self) -> int:
        return len(self.objective)


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A segmentation or clustering. Clusters are numbered from dark to bright.

    Attributes:
        labels: Each pixel's cluster of largest membership, in the image's shape; −1 if masked.
        centers: (c, p), in the input's units.
        objective: The final value, summed over the samples, in the input's units.
        stop_reason: ``"tolerance"``, ``"max_iter"``, ``"merged"``, ``"empty"``, or a method's own.
        history: The centres and the objective after every iteration.
        method: The method, with its options.
        data: The checked input, which serves only for pictures. It refers to the caller's array,
            unless that has wild pixels.
        samples: The weighted samples that were clustered.
        order: Cluster i was cluster ``order[i]`` during the run, as it is in the history's notes.
        settings: The colour space, start, limit, tolerance, seed and acceleration of the run.
        lowered_m: Whether no m was given, and the centres collapsed at 2, so that a lower one was
            used. It is ``method.m``.
    """

    labels: Integers
    centers: Floats
    objective: float
    stop_reason: str
    history: History
    method: Method
    data: Data
    samples: Samples
    order: Integers
    settings: Mapping[str, Any]
    _start: tuple[Samples, Floats, Rng]
    _state: State
    _space: ColorSpace | None
    lowered_m: bool = False

    @property
    def n_clusters(self) -> int:
        """The number of clusters, c."""
        return len(self.centers)

    @property
    def n_iter(self) -> int:
        """How many iterations ran."""
        return len(self.history) - 1

    @property
    def n_wild(self) -> int:
        """How many isolated wild pixels were given their neighbours' value before the run."""
        return self.data.n_wild

    @property
    def converged(self) -> bool:
        """False if the iterations ran out, centres merged or a cluster is empty."""
        return self.stop_reason not in FAILURES

    @cached_property
    def details(self) -> Any:
        """The method's own record, computed on first use."""
        is_applied = self.stop_reason == "applied"
        return None if is_applied else self.method.details(self._state, self.order)

    @cached_property
    def sample_memberships(self) -> Floats:
        """The (c, n) memberships of ``samples``, computed on first use."""
        check_memory(8 * self.n_clusters * len(self.samples.X), "Keeping the memberships")
        U = np.empty((self.n_clusters, len(self.samples.X)))
        for k in blocks(self.samples.X, self.n_clusters):
            U[:, k] = self.method.memberships(self._state, k)[self.order]
        return U

    @cached_property
    def memberships(self) -> Floats:
        """The (c, \\*shape) maps, which are 0 outside the mask, computed on first use."""
        way_out = "Save them one at a time, with save."
        check_memory(8 * self.n_clusters * self.labels.size, "Mapping the memberships", way_out)
        return self.samples.expand(self.sample_memberships)

    def replay(self) -> States:
        """Run the method again, and yield the state behind each entry of the history.

        Their clusters are in the run's order. ``method.memberships(state, slice(None))`` gives U.
        """
        if self.stop_reason != "applied":
            samples, V, rng = self._start
            states = self.method.iterate(samples, V, deepcopy(rng))
            states = accelerated(states) if self.settings["accelerate"] else states
            yield from islice(states, self.n_iter)
        yield self._state

    def apply(
        self,
        image: ArrayLike | Image,
        *,
        mask: ArrayLike | None = None,
        channel_axis: ChannelAxis = "auto",
    ) -> "Result":
        """Label another image, or table, with these centres, so that the classes mean the same.

        It must have the same channels, in the same units. The new result has run no iterations, and
        has no ``details``. It suits every method whose centres alone decide its labels.
        """
        if not self.method.transfers:
            raise ValueError(
                f"{self.method.name} cannot be applied to other data, since its centres alone do "
                "not decide its labels: run it again, with init=result.centers."
            )
        if self.labels.ndim == 1:
            data = table_data(cast(ArrayLike, image), mask)
        else:
            data = image_data(image, mask, channel_axis)
        _check_channels(self.data, data)
        cleaned = without_wild_pixels(data, known=self.centers)
        _check_units(without_wild_pixels(self.data), cleaned)
        data = cleaned if self.settings["init"] is None else data
        way_out = "Apply it to one tile at a time."
        self.method.footprint.check(data, self.n_clusters, f"Applying {self.method.name}", way_out)
        seen = data if self._space is None else self._space.apply(data)
        state = self.method.transfer(self._state, seen)
        return replace(
            self,
            labels=self.method.label_image(state, sample_labels(self.method, state, self.order)),
            objective=float(state.objective),
            stop_reason="applied",
            history=History(self.history.centers[-1:], np.array([state.objective]), (state.note,)),
            data=data,
            samples=state.samples,
            _state=state,
        )

    def describe(self) -> str:
        """One line on the method and how its run ended."""
        opening = f"{self.method!r}, c = {self.n_clusters}: J = {self.objective:.6g}"
        remarks = "; m was lowered, since the centres collapsed at 2" * self.lowered_m
        if self.n_wild:
            remarks += f"; {self.n_wild} wild pixel{'s' * (self.n_wild != 1)} replaced"
        if self.stop_reason == "applied":
            return f"{opening}, with centres that were fitted earlier{remarks}"
        ending = "converged" if self.converged else f"not converged ({self.stop_reason})"
        if self.converged and self.stop_reason != "tolerance":
            ending = f"stopped by its {self.stop_reason}"
        unchanged = ", so its start is returned unchanged" * (self.converged and not self.n_iter)
        count = f"{self.n_iter} iteration{'s' * (self.n_iter != 1)}"
        return f"{opening}, {ending} after {count}{unchanged}{remarks}"

    def __repr__(self) -> str:
        return f"<Result of shape {self.labels.shape}, {self.describe()}>"

    def _repr_png_(self) -> bytes:
        from .plots import encode, overview

        return encode(overview(self), "png")


def sample_labels(method: Method, state: State, order: Integers) -> Integers:
    """Each sample's cluster, with the clusters taken in this order."""
    labels = np.empty(len(state.samples.X), dtype=np.int32)
    for k in blocks(labels, len(order)):
        labels[k] = eq.labels(method.memberships(state, k)[order])
    return labels


def _check_channels(fitted: Data, other: Data) -> None:
    p, q = fitted.values.shape[-1], other.values.shape[-1]
    if p != q:
        raise ValueError(f"The result was fitted to {p} channels or features, but this has {q}.")
    if fitted.names and other.names and fitted.names != other.names:
        raise ValueError(f"The result was fitted to the columns {fitted.names}, not {other.names}.")


def _check_units(fitted: Data, other: Data) -> None:
    values = fitted.valid(fitted.values), other.valid(other.values)
    old, new = (max(abs(float(x.min())), abs(float(x.max()))) for x in values)
    # A dark picture of the same type is natural, and so is a far-off row in a table.
    retyped = values[0].dtype.str[1:] != values[1].dtype.str[1:]
    if len(fitted.shape) > 1 and (new > 8 * old or (retyped and new < old / 8)):
        raise ValueError(
            f"The result was fitted to {values[0].dtype} values up to {old:g}, but these are "
            f"{values[1].dtype} up to {new:g}: bring them to the same units."
        )
