"""The one loop around a method's generator, with its stopping, history and progress."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Generic, NamedTuple, TypeVar, cast

import numpy as np

from ..arrays import Floats
from .equations import center_gaps
from .fast.blocks import blocks
from .samples import Samples

S = TypeVar("S", bound=Samples)
Note = TypeVar("Note")
Details = TypeVar("Details")


@dataclass(frozen=True, eq=False)
class State(Generic[S, Note, Details]):
    """Where a run stands: what a method's generator yields, at the start and after each iteration.

    Yield new arrays each time, since the loop compares each state with the one before.

    Attributes:
        samples: The samples that are being clustered.
        centers: (c, p) centres.
        objective: The objective at these centres.
        U: The (c, n) memberships. Leave them out if they follow from the centres and the costs.
        note: Anything small that the history should keep, such as feature weights.
        details: What the result is to offer besides labels. Only the last state's are kept.
        next_centers: The centres from which the generator will go on, if they alone decide its next
            state. Acceleration overwrites this array, so the generator must use the very same one.
    """

    samples: S
    centers: Floats
    objective: float | Floats
    U: Floats | None = None
    note: Note = cast(Note, None)
    details: Details = cast(Details, None)
    next_centers: Floats | None = None


class Stop(NamedTuple):
    """Why a run ends, and at which of its last two states."""

    reason: str
    state: State


States = Iterator[State]
StoppingRule = Callable[[State, State, float], Stop | None]


def run(
    states: States, rule: StoppingRule, max_iter: int, tol: float, progress: bool = False
) -> tuple[State, str | None, list[tuple[Floats, float | Floats, object]]]:
    """Iterate until the rule stops the run; ``tol=0`` never asks it.

    Returns the last state; the reason, or None if the iterations ran out; and the centres, the
    objective and the note of every state.
    """
    state = next(states)
    record = [(state.centers, state.objective, state.note)]
    iterations: Iterable[State] = islice(states, max_iter)
    if progress:
        from tqdm.auto import tqdm

        iterations = tqdm(iterations, desc="Iterating", delay=1, leave=False)
    for following in iterations:
        stop = rule(state, following, tol) if tol > 0 else None
        if stop is None or stop.state is following:
            state = following
            record.append((state.centers, state.objective, state.note))
        if stop is not None:
            return state, stop.reason, record
    return state, None if len(record) > max_iter else "own rule", record


def objective_settled(before: State, after: State, tol: float) -> Stop | None:
    """Stop when J falls by less than the share ``tol``; for runs side by side, in all of them."""
    is_level = np.all(before.objective - after.objective <= tol * after.objective)
    return Stop("tolerance", after) if is_level else None


def settled(before: State, after: State, tol: float) -> Stop | None:
    """Stop when no stored membership moves by more than ``tol``, or else when the centres settle.

    That is when none moves by more than ``tol`` times the smallest gap between centres.
    Memberships depend on positions relative to those gaps, so this too is a test of the
    memberships. Centres that slowly move apart from one point do not pass it.
    """
    if (old := before.U) is not None and (new := after.U) is not None:
        moves = (abs(new[:, k] - old[:, k]).max() for k in blocks(new.T, len(new)))
        return None if any(move > tol for move in moves) else Stop("tolerance", after)
    V, step = after.centers, after.centers - before.centers
    # Merging centres close their gap for ever, so it has a floor, set by the clusters' own width.
    width = np.sqrt(abs(after.objective) / after.samples.w.sum())
    if np.linalg.norm(step, axis=1).max() > tol * max(center_gaps(V).min(), 1e-3 * width):
        return None
    # A small step may be the first of an escape from a saddle, so the next must be no larger.
    coming = step if after.next_centers is None else after.next_centers - V
    return Stop("tolerance", after) if np.linalg.norm(coming) <= np.linalg.norm(step) else None
