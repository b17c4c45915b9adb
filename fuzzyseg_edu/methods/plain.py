"""Plain fuzzy c-means, and the parts that other methods borrow from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Floats, Integers
from ..core import equations as eq
from ..core.leaps import with_leaps
from ..core.loop import Alternation, State, Stop, centers_settled, objective_settled, run
from ..core.method import Method, Promises
from ..core.samples import Block, Samples, distinct_samples
from ..core.starts import first_lowest, spread_centers, summary
from ..inputs import Data
from .fuzzifier import adjustable_m, fuzzifier

Cost = Callable[[Block, Floats], Floats]
Move = Callable[[Samples, State], Floats]

TRIALS = 10
TRIAL_SAMPLES = 2048
TRIAL_ITERATIONS = 100
TRIAL_TOL = 1e-3  # enough to rank the trials: tighter values picked no better on photographs


@dataclass(frozen=True, eq=False)
class FCMDetails:
    """What FCM, EnFCM, FGFCM and FCS add to a result.

    Attributes:
        n_distinct: How many samples were clustered, after equal ones were merged.
        masses: (c,), the total pull Σ_k w_k u_ik^m on each centre.
    """

    n_distinct: int
    masses: Floats


@adjustable_m
def fcm(m: float | None = None) -> Method:
    """Plain fuzzy c-means: each pixel is judged by its own value alone.

    Args:
        m: The fuzzifier, greater than 1. Near 1 the method is k-means; larger is softer. By
            default it is 2, or less where 2 makes the centres collapse, as in every method.
    """
    return pointwise("fcm", {"m": fuzzifier(m)})


def distance_cost(block: Block, V: Floats) -> Floats:
    """FCM's own cost."""
    return eq.squared_distances(block.X, V, block.xx)


def weighted_means(samples: Samples, state: State) -> Floats:
    """FCM's own next centres, from the sums that the last sweep left."""
    moment, mass = state.memory
    return eq.centers(moment, mass, state.centers)


def pointwise(
    name: str,
    options: Mapping[str, Any],
    cost: Cost = distance_cost,
    move: Move = weighted_means,
    **changes: Any,
) -> Method:
    """A method that is FCM but for its cost, its centre rule, or the fields in ``changes``."""
    m = options["m"]
    step = Alternation(move, partial(sweep, m=m, cost=cost))
    method = Method(
        name=name,
        options=options,
        start=partial(best_start, m=m),
        begin=step.begin,
        step=step,
        memberships=partial(_memberships, m=m, cost=cost),
        cost=cost,
        stop=partial(_settled, move=move),
        details=_details,
        promises=Promises(descends=True),
        objective=partial(_objective, m=m, cost=cost),
        transfer=partial(_transfer, prepare=changes.get("prepare", distinct_samples), step=step),
    )
    return replace(method, **changes)


def sweep(samples: Samples, V: Floats, m: float, cost: Cost = distance_cost) -> State:
    """One pass over the samples: J at the centres V, and the sums that will move them."""

    def sums(block: Block) -> tuple[Floats, ...]:
        D = cost(block, V)
        A = eq.pulls(eq.memberships(D, m), block.w, m)
        return eq.objective(A, D), *eq.center_sums(A, block.X)

    J, moment, mass = samples.total(sums, width=V[..., 0].size)
    return State(V, J, memory=(moment, mass))


def best_start(samples: Samples, c: int, rng: np.random.Generator, m: float) -> Floats:
    """Of ten k-means++ draws, the one from which FCM gets lowest on a small summary of the data."""
    small = summary(samples, max(TRIAL_SAMPLES, 8 * c), rng)
    draws = spread_centers(small, c, rng, runs=TRIALS)
    step = Alternation(weighted_means, partial(sweep, m=m))
    ends, _, _ = run(
        step, small, step.assign(small, draws), objective_settled, TRIAL_ITERATIONS, TRIAL_TOL
    )
    return draws[:, first_lowest(ends.objective)]


def converged_start(samples: Samples, c: int, rng: np.random.Generator, m: float) -> Floats:
    """The centres at which plain FCM ends, for methods that refine its answer."""
    distinct = samples.distinct or samples
    return converge(distinct, best_start(distinct, c, rng, m), m).centers


def converge(samples: Samples, V: Floats, m: float) -> State:
    """Run plain FCM from the centres V to its end."""
    plain = fcm(m)
    step = with_leaps(plain.step, samples)
    return run(step, samples, sweep(samples, V, m), plain.stop, plain.max_iter, plain.tol)[0]


def _transfer(
    fitted: Samples, state: State, data: Data, prepare: Callable[[Data], Samples], step: Alternation
) -> tuple[Samples, State]:
    samples = prepare(data)
    return samples, step.assign(samples, state.centers)


def _settled(samples: Samples, before: State, after: State, tol: float, move: Move) -> Stop | None:
    """A small step may be the first of an escape, so the next must also be no larger."""
    if not (stop := centers_settled(samples, before, after, tol)):
        return None
    last, coming = after.centers - before.centers, move(samples, after) - after.centers
    return stop if np.linalg.norm(coming) <= np.linalg.norm(last) else None


def _objective(samples: Samples, U: Floats, V: Floats, state: State, m: float, cost: Cost) -> float:
    return float(eq.objective(eq.pulls(U, samples.w, m), cost(samples.block(slice(None)), V)))


def _memberships(block: Block, state: State, m: float, cost: Cost) -> Floats:
    return eq.memberships(cost(block, state.centers), m)


def _details(samples: Samples, state: State, order: Integers) -> FCMDetails:
    _, mass = state.memory
    return FCMDetails(n_distinct=len(samples.X), masses=mass[order, 0])
