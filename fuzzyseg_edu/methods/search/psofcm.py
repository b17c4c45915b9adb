"""PSOFCM: a particle swarm searches for FCM's centres. SAPSOFCM shares its iteration.

There are N particles, each a whole set of centres::

    Z  (c, N, p)  positions      P  (c, N, p)  each particle's best position so far
    S  (c, N, p)  velocities     G  (c, 1, p)  the best of those
"""

from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Booleans, Floats, Rng
from ...core import Method, Samples, State, States, Stop, blocks
from ...core.starts import summary
from ...inputs import AUTO, Count, Data, Flag, Fuzzifier, NonNegative, Pair
from ..foundations.fcm import converge, fcm

SEARCH_SAMPLES = 2048
SPEED_LIMIT = 0.2  # of each feature's range
STALL = 1e-6


def least_costs(D: Floats, m: float) -> Floats:
    """(Σ_i D_ik^(−1/(m−1)))^(1−m): what sample k pays with its best memberships.

    D is (c, n), or (c, N, n) for a swarm; the first axis is summed away.
    """
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        if m == 2:
            return 1 / (1 / D).sum(axis=0)
        nearest = D.min(axis=0)  # taken out of the sum, so that no power overflows
        total = ((nearest / D) ** (1 / (m - 1))).sum(axis=0)
        return np.where(nearest > 0, nearest * total ** (1 - m), 0)


def fitness(samples: Samples, Z: Floats, m: float) -> Floats:
    """Each particle's J per sample, of shape (N,)."""
    X, w = samples.X, samples.w
    J = [least_costs(samples.distances(Z, k), m) @ w[k] for k in blocks(X, Z[..., 0].size)]
    return np.sum(J, axis=0) / w.sum()


def velocities(
    S: Floats, Z: Floats, P: Floats, G: Floats, r: Floats, inertia: float, pulls: tuple[float, ...]
) -> Floats:
    """S ← ω S + c₁ r₁ (P − Z) + c₂ r₂ (G − Z), where r holds the random numbers r₁ and r₂."""
    return inertia * S + pulls[0] * r[0] * (P - Z) + pulls[1] * r[1] * (G - Z)


def acceptance(delta: Floats, T: float) -> Floats:
    """min(1, exp(−Δ/T)): the chance that a move which raises J by Δ is made."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return np.where(delta > 0, np.exp(-delta / T), 1.0)


class Move(NamedTuple):
    """One move of the whole swarm: its (c, N, p) ``proposals``, and (N,) arrays about them.

    A proposal would change J per sample from ``before`` by ``delta``. It is ``uphill`` if that is a
    rise of more than rounding error, and ``accepted`` if its ``draw`` is below its ``chance``.
    """

    delta: Floats
    chance: Floats
    accepted: Booleans
    uphill: Booleans
    before: Floats
    draw: Floats
    proposals: Floats


@dataclass(frozen=True, eq=False)
class Stage:
    """One stage's note in the history. Temperature and objective are both per sample.

    Attributes:
        temperature: T during this stage; infinite for PSOFCM.
        moves: Its moves, of which the start has none.
        origins: (c, N, p), where the particles stood before the last of them.
        proposals: (c, N, p), where that move proposed to take them.
        best: The lowest fitness so far.
        evaluations: How many particles' objectives have been computed so far.
        stalled: Whether the stall rule cut the stage short.
    """

    temperature: float
    moves: tuple[Move, ...]
    origins: Floats
    proposals: Floats
    best: float
    evaluations: int
    stalled: bool = False

    @property
    def uphill_acceptance(self) -> float:
        """The share of uphill proposals that were accepted; NaN if there were none."""
        outcomes = [one for move in self.moves for one in move.accepted[move.uphill]]
        return float(np.mean(outcomes)) if outcomes else np.nan


@dataclass(frozen=True, eq=False)
class SwarmDetails:
    """What PSOFCM and SAPSOFCM add to a result.

    Attributes:
        evaluations: How many particles' objectives were computed.
        n_searched: The number of samples in each evaluation.
        particles: (N, c, p), the last positions. Each particle has its own order of clusters.
    """

    evaluations: int
    n_searched: int
    particles: Floats


@dataclass(frozen=True)
class psofcm(Method):
    """PSOFCM: a particle swarm searches for the centres with the lowest FCM objective.

    Its particles start anywhere in the data's range, as in the paper. With five clusters or more it
    often settles in a local minimum that ``fcm``'s default start avoids.

    One iteration is a stage of several moves, and 100 stages run unless you pass ``max_iter``.
    ``init`` places one particle. With more than 2,048 distinct samples the swarm searches a
    weighted summary of about that many; the reported objective is always that of all the data.

    Args:
        m: The fuzzifier.
        particles: The size of the swarm.
        moves: The moves in a stage.
        inertia: ω, the share of its velocity that a particle keeps.
        pulls: c₁ and c₂, its attraction to its own best position and to the swarm's.
        stall: End the run at the first move that fails to lower the best objective by a millionth.
            This is the SAPSOFCM paper's test, with its sign corrected; it stops far too soon.
        polish: Finish with plain FCM. Use it for colour or for many clusters, where the swarm
            alone often stops short of the minimum.
    """

    m: Fuzzifier = AUTO
    _: KW_ONLY
    particles: Count = 30
    moves: Count = 5
    inertia: NonNegative = 0.7
    pulls: Pair = (1.9, 1.8)
    stall: Flag = False
    polish: Flag = False

    max_iter, reason_at_limit = 100, "schedule"
    transfers = True
    footprint = fcm.footprint

    @cached_property
    def evaluations(self) -> int:
        return self.particles * self.moves

    def schedule(self, samples: Samples) -> tuple[float, float]:
        """The first temperature and the cooling. At an infinite one, every move is accepted."""
        return np.inf, 1.0

    def start(self, samples: Samples, c: int, rng: Rng) -> Floats:
        low, high = bounds(samples)
        return rng.uniform(low, high, (c, len(low)))

    def iterate(self, samples: Samples, V: Floats, rng: Rng, box: Floats | None = None) -> States:
        """The stages. If the samples are already a summary, ``box`` gives the data's bounds."""
        (T, cooling), m, N = self.schedule(samples), self.m, self.particles
        searched = summary(samples, max(SEARCH_SAMPLES, 8 * len(V)), rng)
        low, high = bounds(samples) if box is None else box
        Z = rng.uniform(low, high, (len(V), N, V.shape[1]))
        Z[:, 0] = V.clip(low, high)
        S = rng.uniform(-SPEED_LIMIT, SPEED_LIMIT, Z.shape) * (high - low)
        limit, J = SPEED_LIMIT * (high - low), fitness(searched, Z, m)
        P, J_P, lowest, objective = Z, J, np.inf, np.inf
        stage = Stage(T, (), Z, Z, float(J.min()), N)

        while True:
            if stage.best < lowest:  # the swarm searches a summary, so judge its best on all data
                G, lowest = P[:, [J_P.argmin()]], stage.best
                if (found := fitness(samples, G, m)[0] * samples.w.sum()) < objective:
                    V, objective = G[:, 0], found
            details = SwarmDetails(stage.evaluations, len(searched.X), Z.swapaxes(0, 1))
            yield State(samples, V, objective, note=stage, details=details)

            moves, stalled = list[Move](), False  # one stage
            while len(moves) < self.moves and not stalled:
                G, r = P[:, [J_P.argmin()]], rng.random((2, *Z.shape))
                S = velocities(S, Z, P, G, r, self.inertia, self.pulls).clip(-limit, limit)
                origins, proposals = Z, (Z + S).clip(low, high)
                J_new = fitness(searched, proposals, m)
                chance, draw = acceptance(J_new - J, T), rng.random(N)  # the Metropolis rule
                accepted, uphill, better = draw < chance, J_new - J > 1e-12 * J, J_new < J_P
                moves.append(Move(J_new - J, chance, accepted, uphill, J, draw, proposals))
                stalled = self.stall and bool(J_new.min() >= (1 - STALL) * J_P.min())
                Z, J = np.where(accepted[:, None], proposals, Z), np.where(accepted, J_new, J)
                P, J_P = np.where(better[:, None], proposals, P), np.where(better, J_new, J_P)
            spent = stage.evaluations + len(moves) * N
            stage = Stage(T, tuple(moves), origins, proposals, float(J_P.min()), spent, stalled)
            T *= cooling

    def stopping_rule(self, before: State, after: State, tol: float) -> Stop | None:
        return Stop("stall", after) if after.note.stalled else None

    def finish(self, samples: Samples, state: State) -> State:
        end = converge(samples, state.centers, self.m) if self.polish else state
        return replace(state, centers=end.centers, objective=end.objective)

    def transfer(self, state: State, data: Data) -> State:
        return fcm(self.m).transfer(state, data)


def bounds(samples: Samples) -> Floats:
    counted = samples.X.T.compress(samples.w > 0, axis=1)
    return np.array([counted.min(axis=1), counted.max(axis=1)])
