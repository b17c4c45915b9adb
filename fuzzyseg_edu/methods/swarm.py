"""PSOFCM and SAPSOFCM: a swarm of candidate centres searches FCM's objective.

There are N particles, each a whole set of centres::

    Z  (c, N, p)  positions      P  (c, N, p)  each particle's best position so far
    S  (c, N, p)  velocities     G  (c, 1, p)  the best of those
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from inspect import signature
from typing import NamedTuple

import numpy as np

from ..arrays import Booleans, Floats, Integers
from ..core import equations as eq
from ..core.loop import State, Stop
from ..core.method import Method, unusual
from ..core.samples import Samples
from ..core.starts import summary
from ..inputs import real_number, whole_number
from .fuzzifier import adjustable_m, fuzzifier
from .plain import converge, pointwise

STAGES = 100
SEARCH_SAMPLES = 2048
SPEED_LIMIT = 0.2  # of each feature's range
STALL = 1e-6
PAPER_TEMPERATURE = 5000.0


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
    (J,) = samples.total(
        lambda block: (least_costs(eq.squared_distances(block.X, Z, block.xx), m) @ block.w,),
        width=Z[..., 0].size,
    )
    return J / samples.w.sum()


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
    """One move of the whole swarm.

    Attributes:
        delta: (N,), the change in J per sample that each proposal would bring.
        chance: (N,), its probability of being accepted.
        accepted: (N,), whether it was.
        uphill: (N,), whether Δ is positive by more than rounding error.
    """

    delta: Floats
    chance: Floats
    accepted: Booleans
    uphill: Booleans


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
        swarm: The search as it ended, which ``move`` can carry on.
    """

    evaluations: int
    n_searched: int
    particles: Floats
    swarm: "Swarm" = field(repr=False)


class Swarm(NamedTuple):
    """The search's memory. J is the fitness of Z, and J_P that of P."""

    Z: Floats
    S: Floats
    P: Floats
    J: Floats
    J_P: Floats
    temperature: float
    searched: Samples
    box: Floats
    rng: np.random.Generator

    @property
    def G(self) -> Floats:
        return self.P[:, [self.J_P.argmin()]]


class Settings(NamedTuple):
    """A swarm's options. The defaults are PSOFCM's."""

    m: float = 2.0
    particles: int = 30
    moves: int = 5
    inertia: float = 0.7
    pulls: tuple[float, ...] = (1.9, 1.8)
    stall: bool = False
    temperature: float | None = np.inf
    cooling: float = 1.0
    summed: bool = False


@adjustable_m
def psofcm(
    m: float | None = None,
    *,
    particles: int = 30,
    moves: int = 5,
    inertia: float = 0.7,
    pulls: tuple[float, float] = (1.9, 1.8),
    stall: bool = False,
    polish: bool = False,
) -> Method:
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
    settings = _settings(m, particles, moves, inertia, pulls, stall)
    return replace(_swarm(psofcm, settings, polish), stop=_stalled)


@adjustable_m
def sapsofcm(
    m: float | None = None,
    *,
    temperature: float | None = None,
    cooling: float = 0.9,
    summed: bool = False,
    particles: int = 30,
    moves: int = 5,
    inertia: float = 0.7,
    pulls: tuple[float, float] = (1.9, 1.8),
    stall: bool = False,
    polish: bool = False,
) -> Method:
    """SAPSOFCM: :func:`psofcm`, in which a move uphill is made only with the chance exp(−Δ/T).

    At equal cost we have not found it better than ``psofcm``, or either better than ``fcm``.
    The other arguments are those of :func:`psofcm`, except that ``stall`` ends only the stage.

    Args:
        temperature: The first stage's T, in the input's units squared. By default it is the data's
            variance. At 0 no move goes uphill, and at infinity all do.
        cooling: The factor, between 0 and 1, by which T falls after each stage.
        summed: Measure Δ in the objective summed over the samples, and not per sample. The default
            temperature is then the paper's 5000, which is nearly frozen for an 8-bit image.
    """
    if temperature is not None and temperature != np.inf:
        temperature = real_number(temperature, "temperature", 0)
    if real_number(cooling, "cooling", 0, strict=True) >= 1:
        raise ValueError(f"cooling must be less than 1, not {cooling!r}.")
    settings = _settings(m, particles, moves, inertia, pulls, stall)._replace(
        temperature=PAPER_TEMPERATURE if summed and temperature is None else temperature,
        cooling=float(cooling),
        summed=bool(summed),
    )
    return _swarm(sapsofcm, settings, polish)


def move(swarm: Swarm, settings: Settings) -> tuple[Swarm, Move, Floats]:
    """Move every particle once. Returns the new swarm, the record, and the proposed positions."""
    Z, P, rng, (low, high) = swarm.Z, swarm.P, swarm.rng, swarm.box
    r, limit = rng.random((2, *Z.shape)), SPEED_LIMIT * (high - low)
    S = velocities(swarm.S, Z, P, swarm.G, r, settings.inertia, settings.pulls).clip(-limit, limit)
    proposals = (Z + S).clip(low, high)
    J = fitness(swarm.searched, proposals, settings.m)
    delta = J - swarm.J
    chance = acceptance(delta, swarm.temperature)
    accepted, better = rng.random(len(J)) < chance, J < swarm.J_P
    moved = swarm._replace(
        Z=np.where(accepted[:, None], proposals, Z),
        S=S,
        P=np.where(better[:, None], proposals, P),
        J=np.where(accepted, J, swarm.J),
        J_P=np.where(better, J, swarm.J_P),
    )
    return moved, Move(delta, chance, accepted, delta > 1e-12 * swarm.J), proposals


def _stage(samples: Samples, state: State, settings: Settings) -> State:
    swarm: Swarm = state.memory
    moves: list[Move] = []
    stalled = False
    while len(moves) < settings.moves and not stalled:
        before = swarm
        swarm, record, proposals = move(before, settings)
        moves.append(record)
        stalled = settings.stall and bool(swarm.J_P.min() >= (1 - STALL) * before.J_P.min())
    best, spent = float(swarm.J_P.min()), state.note.evaluations + len(moves) * settings.particles
    note = Stage(swarm.temperature, tuple(moves), before.Z, proposals, best, spent, stalled)
    cooled = swarm._replace(temperature=swarm.temperature * settings.cooling)
    if best < state.note.best:
        found = _on_all_samples(samples, swarm.G, settings.m)
        state = found if found.objective < state.objective else state
    return state._replace(memory=cooled, note=note)


def _on_all_samples(samples: Samples, G: Floats, m: float) -> State:
    return State(G[:, 0], fitness(samples, G, m)[0] * samples.w.sum())


def _box(samples: Samples) -> Floats:
    counted = samples.X.T.compress(samples.w > 0, axis=1)
    return np.array([counted.min(axis=1), counted.max(axis=1)])


def _anywhere(samples: Samples, c: int, rng: np.random.Generator) -> Floats:
    low, high = _box(samples)
    return rng.uniform(low, high, (c, len(low)))


def _begin(samples: Samples, V: Floats, rng: np.random.Generator, settings: Settings) -> State:
    searched, box = summary(samples, max(SEARCH_SAMPLES, 8 * len(V)), rng), _box(samples)
    (low, high), shape = box, (len(V), settings.particles, V.shape[1])
    Z = rng.uniform(low, high, shape)
    Z[:, 0] = V.clip(low, high)
    S = rng.uniform(-SPEED_LIMIT, SPEED_LIMIT, shape) * (high - low)
    J = fitness(searched, Z, settings.m)
    T = samples.radius**2 if settings.temperature is None else settings.temperature
    T /= samples.w.sum() if settings.summed else 1
    swarm = Swarm(Z, S, Z, J, J, T, searched, box, rng)
    note = Stage(T, (), Z, Z, float(J.min()), settings.particles)
    return _on_all_samples(samples, swarm.G, settings.m)._replace(memory=swarm, note=note)


def _settings(
    m: float | None,
    particles: int,
    moves: int,
    inertia: float,
    pulls: tuple[float, float],
    stall: bool,
) -> Settings:
    if np.shape(pulls) != (2,):
        raise ValueError(f"pulls must be a pair of numbers, c₁ and c₂, not {pulls!r}.")
    return Settings(
        m=fuzzifier(m),
        particles=whole_number(particles, "particles", 1),
        moves=whole_number(moves, "moves", 1),
        inertia=real_number(inertia, "inertia", 0),
        pulls=tuple(real_number(pull, "pulls", 0) for pull in pulls),
        stall=bool(stall),
    )


def _swarm(make: Callable[..., Method], settings: Settings, polish: bool) -> Method:
    given = settings._asdict() | {"polish": bool(polish)}
    return pointwise(
        make.__name__,
        {"m": settings.m}
        | unusual(make, **{key: given[key] for key in signature(make).parameters}),
        start=_anywhere,
        begin=partial(_begin, settings=settings),
        step=partial(_stage, settings=settings),
        stop=_never,
        finish=partial(_polished, m=settings.m) if polish else None,
        exhausted="schedule",
        details=_details,
        objective=None,  # a search does not end exactly at a minimum
        evaluations=settings.particles * settings.moves,
        max_iter=STAGES,
    )


def _never(samples: Samples, before: State, after: State, tol: float) -> None:
    return None


def _stalled(samples: Samples, before: State, after: State, tol: float) -> Stop | None:
    return Stop("stall", after) if after.note.stalled else None


def _polished(samples: Samples, state: State, m: float) -> State:
    return converge(samples, state.centers, m)._replace(memory=state.memory, note=state.note)


def _details(samples: Samples, state: State, order: Integers) -> SwarmDetails:
    swarm = state.memory
    return SwarmDetails(
        state.note.evaluations, len(swarm.searched.X), swarm.Z.swapaxes(0, 1), swarm
    )
