"""Interval type-2 FCM.

lower, upper  (c, n)     the bounds on the memberships
a, b          (c, n)     the least and the greatest pulls
intervals     (c, p, 2)  the lowest and the highest place of each centre, feature by feature
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Integers, Rng, Rows
from ...core import Method, Samples, State, States, blocks, equations as eq
from ...inputs import AUTO, Auto, Data, Footprint, Fuzzifier
from ..foundations.fcm import fcm


def membership_bounds(D: Floats, m1: float, m2: float) -> tuple[Floats, Floats]:
    """The smaller and the larger of the memberships that two fuzzifiers give."""
    first, second = eq.memberships(D, m1), eq.memberships(D, m2)
    return np.minimum(first, second), np.maximum(first, second)


def switched_means(x: Floats, before: Floats, after: Floats) -> Floats:
    """For q = 0, …, n, the mean of x with the pulls ``before`` on its first q values only.

    x is (n,), in rising order, and the pulls are (c, n). Returns (c, n + 1); NaN if nothing pulls.
    """

    def sums(head: Floats, tail: Floats) -> Floats:
        total = np.zeros((len(head), len(x) + 1))
        np.cumsum(head, axis=1, out=total[:, 1:])
        total[:, :-1] += np.cumsum(tail[:, ::-1], axis=1)[:, ::-1]  # subtracting would lose digits
        return total

    with np.errstate(invalid="ignore"):
        return sums(before * x, after * x) / sums(before, after)


def type_reduce(x: Floats, a: Floats, b: Floats) -> Floats:
    """The lowest and highest mean of x under pulls between a and b, of shape (c, 2)."""
    left = np.fmin.reduce(switched_means(x, b, a), axis=1)
    right = np.fmax.reduce(switched_means(x, a, b), axis=1)
    return np.column_stack([left, right])


def crisp_memberships(X: Floats, lower: Floats, upper: Floats, intervals: Floats) -> Floats:
    """The mean of the bounds that the 2p extremes used: the upper one beyond the interval's end."""
    used = np.zeros(lower.shape, dtype=np.min_scalar_type(2 * X.shape[1]))
    for x, ends in zip(X.T.copy(), intervals.transpose(1, 0, 2), strict=True):
        used += x <= ends[:, :1]
        used += x >= ends[:, 1:]
    return lower + (upper - lower) * used / (2 * X.shape[1])


def api_index(E_1: float, E_c: float, gaps: Floats) -> float:
    """f_API = (E_1 / E_c × the largest gap ÷ c)², from the (c, c) distances between centres."""
    return float(E_1 / E_c * gaps.max() / len(gaps)) ** 2 if E_c > 0 else np.inf


class Reduction(NamedTuple):
    """One iteration's note in the history. Its clusters are in the run's order.

    Attributes:
        intervals: (c, p, 2), from the bounds at this iteration's centres. The next centres are
            their midpoints.
        f_api: The index f_API at this iteration's centres.
    """

    intervals: Floats
    f_api: float


@dataclass(frozen=True, eq=False)
class IntervalDetails:
    """What IT2FCM and AIT2IFCM add to a result. The maps have the shape of its memberships.

    Attributes:
        intervals: (c, p, 2), each centre's lowest and highest place along each feature.
        f_api: The index f_API, in the input's units squared.
    """

    intervals: Floats
    f_api: float
    _map: Callable[[int], Floats] = field(repr=False)

    lower = cached_property(lambda self: self._map(0))
    """The lower memberships."""
    upper = cached_property(lambda self: self._map(1))
    """The upper memberships."""
    crisp = cached_property(lambda self: self._map(2))
    """The single values between them, before they are scaled to sum to one."""


@dataclass(frozen=True)
class it2fcm(Method):
    """Interval type-2 FCM: two fuzzifiers bound each membership, and so each centre.

    A centre moves to the middle of its interval, and the objective may rise. The result's
    memberships are scaled to sum to one; ``details`` has their bounds.

    Args:
        m1: One fuzzifier, greater than 1; by default 2.
        m2: The other; by default 2.5. If they are equal, the method is FCM.
    """

    m1: Fuzzifier = AUTO
    m2: Fuzzifier = Auto(2.5)

    start = fcm.start
    transfers = True
    descends = False
    footprint = Footprint(sample_value=36, sample_membership=50)

    @cached_property
    def m(self) -> float:
        """The mean of the two fuzzifiers, which the pulls use."""
        return (self.m1 + self.m2) / 2

    def iterate(self, samples: Samples, V: Floats, rng: Rng | None = None) -> States:
        X, w, c = samples.X, samples.w, len(V)
        levels = [_levels(x) for x in X.T]
        E_1 = w @ np.sqrt(self.costs(samples, samples.mean, slice(None))[0])
        D, lower, upper, a, b = np.empty((5, c, len(X)))
        while True:
            for k in blocks(X, c):
                D[:, k] = self.costs(samples, V, k)
                lower[:, k], upper[:, k] = membership_bounds(D[:, k], self.m1, self.m2)
                a[:, k], b[:, k] = self.pulls(lower[:, k], w[k]), self.pulls(upper[:, k], w[k])
            intervals = np.stack([_reduce_by_levels(*level, a, b) for level in levels], axis=1)
            intervals = np.where(np.isnan(intervals), V[..., None], intervals)  # no mass there
            J = E_c = 0.0
            for k in blocks(X, c):
                U = crisp_memberships(X[k], lower[:, k], upper[:, k], intervals)
                J += float(eq.objective(self.pulls(U, w[k]), D[:, k]))
                E_c += (U * np.sqrt(D[:, k]) @ w[k]).sum()
            f_api = api_index(E_1, E_c, self.gaps(samples, V))
            yield State(samples, V, J, note=Reduction(intervals, f_api))
            V = intervals.mean(axis=-1)

    def pulls(self, U: Floats, w: Floats) -> Floats:
        """w u^m. For the default m of 2¼, two roots are four times quicker than a power."""
        return eq.pulls(U, w, 2) * np.sqrt(np.sqrt(U)) if self.m == 2.25 else eq.pulls(U, w, self.m)

    def gaps(self, samples: Samples, V: Floats) -> Floats:
        """The (c, c) distances between the centres."""
        return np.sqrt(eq.squared_distances(V, V))

    def bounds(self, state: State, k: Rows) -> tuple[Floats, Floats, Floats]:
        """The lower, upper and crisp memberships of the samples k."""
        D = self.costs(state.samples, state.centers, k)
        lower, upper = membership_bounds(D, self.m1, self.m2)
        crisp = crisp_memberships(state.samples.X[k], lower, upper, state.note.intervals)
        return lower, upper, crisp

    def memberships(self, state: State, k: Rows) -> Floats:
        _, _, U = self.bounds(state, k)
        return U / U.sum(axis=0)

    def details(self, state: State[Samples, Reduction, None], order: Integers) -> IntervalDetails:
        intervals, f_api = state.note
        return IntervalDetails(intervals[order], f_api, partial(self._map, state, order))

    def _map(self, state: State, order: Integers, which: int) -> Floats:
        return state.samples.expand(self.bounds(state, slice(None))[which][order])

    def transfer(self, state: State, data: Data) -> State:
        return replace(super().transfer(state, data), note=state.note)


def _levels(x: Floats) -> tuple[Floats, Integers, Integers]:
    """A feature's distinct values; the order that sorts it; and where each value starts in that."""
    order = np.argsort(x)
    firsts = np.flatnonzero(np.diff(x[order], prepend=-np.inf))
    return x[order[firsts]], order, firsts


def _reduce_by_levels(x: Floats, order: Integers, firsts: Integers, a: Floats, b: Floats) -> Floats:
    """Type reduction along one feature. Samples at the same level of x are merged first."""
    intervals = []
    for i in blocks(a, len(order)):
        least, most = (np.add.reduceat(A[i].take(order, axis=1), firsts, axis=1) for A in (a, b))
        intervals.append(x[0] + type_reduce(x - x[0], least, most))
    return np.concatenate(intervals)
