"""Catch the usual mistakes in a method's generator, which would otherwise give a wrong result."""

from math import isfinite

import numpy as np

from .core import State, States

INSPECTED = 3  # a mistake in the loop shows in its first states, and looking at all would cost time


def checked(states: States, name: str, c: int) -> States:
    """The same states, or a ``ValueError`` that names what is wrong with one."""
    last, last_centers = None, np.empty(0)
    for t, state in enumerate(states):
        if t < INSPECTED:
            if not isinstance(state, State) or np.ndim(state.objective):
                raise ValueError(f"{name} must yield State(samples, V, J, U), with one number J.")
            n, p = state.samples.X.shape
            shapes = np.shape(state.centers), (c, n) if state.U is None else state.U.shape
            if shapes != ((c, p), (c, n)):
                raise ValueError(
                    f"{name} must yield centres of shape {c, p} and memberships of shape {c, n}, "
                    f"not {shapes[0]} and {shapes[1]}."
                )
            if last is not None and (
                not np.array_equal(last.centers, last_centers, equal_nan=True)
                or (state.U is not None and np.may_share_memory(state.U, last.U))
            ):
                raise ValueError(
                    f"{name} changes an array that it has yielded, so its states all look alike. "
                    "Make a new one: write U = ..., and not U[:] = ... or U *= ..."
                )
            last, last_centers = state if t + 1 < INSPECTED else None, state.centers.copy()
        if not isfinite(state.objective):
            raise ValueError(
                f"{name}'s objective is {state.objective} in iteration {t}. Look for 0/0, as at a "
                "masked pixel or on a centre."
            )
        yield state
