"""Anderson acceleration: shorten the slow end of a run, by leaping to where its steps lead."""

from collections import deque
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ..equations import center_gaps
from ..loop import States

LEAP = "leap"  # the note of an iteration that leapt, unless the method has its own
FEWEST_SAMPLES = 20_000  # with fewer, a whole run takes too little time to matter
PLAIN_STEPS = 5  # these decide which minimum the run approaches
# As shares of the smallest gap between centres: a small step, and the longest leap.
SMALL_STEP, LONGEST = 0.03, 0.05


def leap(ends: Floats, steps: Floats) -> Floats:
    """How far beyond the last step's end the steps would vanish, if they change linearly.

    The arrays have a row for each recent step, the newest last.
    """
    mixture = np.linalg.lstsq(np.diff(steps, axis=0).T, -steps[-1], rcond=1e-9)[0]
    beyond = mixture @ np.diff(ends, axis=0)
    # Growing steps lead away from a saddle, and would vanish on it. Go on with them instead.
    return beyond * np.sign(beyond @ steps[-1])


def accelerated(states: States) -> States:
    """The states of a run that leaps. A leap that would raise the objective is refused.

    It steers the generator by overwriting a state's ``next_centers``, before it is resumed.
    """
    state, count = next(states), 0
    recent: deque[tuple[Floats, Floats]] = deque(maxlen=6)
    while True:
        yield state
        if state.next_centers is None:
            raise ValueError("This method cannot be accelerated: it needs more than its centres.")
        V, count, before = state.next_centers.copy(), count + 1, state.objective
        step, gap, length = V - state.centers, center_gaps(V).min(), 0
        recent.append((V.ravel(), step.ravel()))
        if count > PLAIN_STEPS and np.linalg.norm(step, axis=1).max() < SMALL_STEP * gap:
            beyond = leap(*np.stack(recent, axis=1)).reshape(V.shape)
            if length := np.linalg.norm(beyond, axis=1).max():
                state.next_centers[:] = V + beyond * min(1, LONGEST * gap / length)
        state = next(states)
        if length and state.objective <= before:
            state = replace(state, note=state.note or LEAP)
        elif length:
            np.copyto(np.asarray(state.next_centers), V)
            recent.clear()
            state = next(states)
