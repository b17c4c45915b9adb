"""Plain fuzzy c-means. Other methods borrow its start, or its whole iteration."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Integers, Rng
from ...core import Method, Samples, State, States, blocks, equations as eq
from ...core.fast.anderson import FEWEST_SAMPLES, accelerated
from ...core.loop import objective_settled, run, settled
from ...core.starts import first_lowest, spread_centers, summary
from ...inputs import AUTO, Footprint, Fuzzifier

TRIALS, TRIAL_SAMPLES, TRIAL_ITERATIONS = 10, 2048, 100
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


@dataclass(frozen=True)
class fcm(Method):
    """Plain fuzzy c-means: each pixel is judged by its own value alone.

    Args:
        m: The fuzzifier, greater than 1. Near 1 the method is k-means; larger is softer. By
            default it is 2, or less where 2 makes the centres collapse, as in every method.
    """

    m: Fuzzifier = AUTO

    accelerates = transfers = True
    footprint = Footprint()

    # Other methods borrow these functions, so `self` may be any method. Its `costs` are the squared
    # distances, unless it has its own.
    def iterate(self: Method, samples: Samples, V: Floats, rng: Rng | None = None) -> States:
        X, w, m = samples.X, samples.w, self.m
        while True:
            sums = []
            for k in blocks(X, len(V)):  # k is a slice of some thousands of samples
                D = self.costs(samples, V, k)  # D_ik = ‖x_k − v_i‖²
                U = eq.memberships(D, m)  # the membership update: u_ik ∝ D_ik^(−1/(m−1))
                A = eq.pulls(U, w[k], m)  # a_ik = w_k u_ik^m
                sums.append((eq.objective(A, D), *eq.center_sums(A, X[k])))
            J, moment, mass = map(np.add.reduce, zip(*sums, strict=True))  # add up the blocks
            next_V = eq.centers(moment, mass, V)  # the centre update: v_i = Σ a_ik x_k / Σ a_ik
            yield State(samples, V, J, details=mass, next_centers=next_V)
            V = next_V

    def start(self: Method, samples: Samples, c: int, rng: Rng) -> Floats:
        """Of ten k-means++ draws, the one from which FCM gets lowest on a summary of the data."""
        small = summary(samples, max(TRIAL_SAMPLES, 8 * c), rng)
        draws = spread_centers(small, c, rng, runs=TRIALS)
        trials = fcm(self.m if self.m > 1 else 2).iterate(small, draws)
        ends, _, _ = run(trials, objective_settled, TRIAL_ITERATIONS, TRIAL_TOL)
        return draws[:, first_lowest(np.asarray(ends.objective))]

    def converged_start(self: Method, samples: Samples, c: int, rng: Rng) -> Floats:
        """The centres at which FCM ends: the start of methods that refine its answer."""
        distinct = samples.distinct or samples
        return converge(distinct, fcm.start(self, distinct, c, rng), self.m).centers

    def objective_at(self: Method, state: State, U: Floats, V: Floats) -> float:
        D = self.costs(state.samples, V, slice(None))
        return float(eq.objective(eq.pulls(U, state.samples.w, self.m), D))

    def details(self: Method, state: State, order: Integers) -> FCMDetails:
        return FCMDetails(len(state.samples.X), masses=state.details[order, 0])


def converge(samples: Samples, V: Floats, m: float) -> State:
    """Run plain FCM from the centres V to its end. A method with m = 1 gets FCM at m = 2."""
    states = fcm(m if m > 1 else 2).iterate(samples, V)
    states = accelerated(states) if len(samples.X) >= FEWEST_SAMPLES else states
    return run(states, settled, fcm.max_iter, fcm.tol)[0]
