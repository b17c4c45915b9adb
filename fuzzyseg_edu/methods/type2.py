"""Interval type-2 FCM, and AIT2IFCM, which adds a start, a distance and a stopping rule to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Literal, NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..core import equations as eq
from ..core.loop import Alternation, State, Stop, centers_settled
from ..core.method import Method, unusual
from ..core.peaks import SMOOTHING, find_peaks
from ..core.samples import BLOCK_ENTRIES, Block, Samples, distinct_samples
from ..inputs import Data, Footprint, Scale, Span, optional_span, real_number, span_option
from .fuzzifier import adjustable_m, fuzzifier
from .intervals import api_index, crisp_memberships, membership_bounds, type_reduce
from .intuitionistic import lifted, yager_exponent
from .plain import best_start


@dataclass(frozen=True, eq=False)
class Space:
    """What is prepared once.

    Attributes:
        levels: For each feature, its distinct values in rising order, and the sparse matrix
            that adds up the samples at each.
        scale: The input's range.
        embed: Takes values to the space in which distances are measured.
        embedded: The samples in that space.
        E_1: Their total distance from the mean.
    """

    levels: Sequence[tuple[Floats, Any]]
    scale: Scale
    embed: Callable[[Floats], Floats]
    embedded: Samples
    E_1: float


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
    _samples: Samples = field(repr=False)
    _centers: Floats = field(repr=False)
    _m: tuple[float, float] = field(repr=False)

    @cached_property
    def _bounds(self) -> tuple[Floats, Floats]:
        return bounds(self._samples.block(slice(None)), self._centers, self._m)

    @cached_property
    def lower(self) -> Floats:
        """The lower memberships."""
        return self._samples.expand(self._bounds[0], fill=0)

    @cached_property
    def upper(self) -> Floats:
        """The upper memberships."""
        return self._samples.expand(self._bounds[1], fill=0)

    @cached_property
    def crisp(self) -> Floats:
        """The single values between them, before they are scaled to sum to one."""
        U = crisp_memberships(self._samples.X, *self._bounds, self.intervals)
        return self._samples.expand(U, fill=0)


@adjustable_m
def it2fcm(m1: float | None = None, m2: float | None = None) -> Method:
    """Interval type-2 FCM: two fuzzifiers bound each membership, and so each centre.

    A centre moves to the middle of its interval, and the objective may rise. The result's
    memberships are scaled to sum to one; ``details`` has their bounds.

    Args:
        m1: One fuzzifier, greater than 1; by default 2.
        m2: The other; by default 2.5. If they are equal, the method is FCM.
    """
    return _interval_method("it2fcm", m1, m2, {}, _prepare)


@adjustable_m
def ait2ifcm(
    m1: float | None = None,
    m2: float | None = None,
    alpha: float = 0.85,
    *,
    smoothing: float = SMOOTHING,
    stop: Literal["centres", "index"] = "centres",
    value_range: Span | None = None,
) -> Method:
    """AIT2IFCM, as we reconstruct it: :func:`it2fcm` with the distance of :func:`ifcm`.

    It starts from the histograms' peaks, so the seed plays no part.

    Args:
        m1: One fuzzifier; by default 2.
        m2: The other; by default 2.5.
        alpha: Yager's exponent, above 0 and at most 1. At 1 the distance is Euclid's.
        smoothing: The width of the histograms' blur, in 255ths of the range.
        stop: ``"centres"`` iterates until they settle, which is the rule that the paper states.
            ``"index"`` is our guess at how it uses its index: return the last centres that raised
            f_API. That **often returns the start unchanged**, and the result then says so.
        value_range: The values of black and white; by default the image's own extremes.
    """
    if stop not in ("index", "centres"):
        raise ValueError(f"stop must be 'index' or 'centres', not {stop!r}.")
    alpha, smoothing = yager_exponent(alpha), real_number(smoothing, "smoothing", 0)
    options: dict[str, Any] = {"alpha": alpha, "stop": stop, **span_option(value_range)}
    options |= unusual(ait2ifcm, smoothing=smoothing)
    prepare = partial(_prepare, alpha=alpha, value_range=optional_span(value_range))
    return replace(
        _interval_method("ait2ifcm", m1, m2, options, prepare),
        start=partial(_peak_start, smoothing=smoothing),
        stop=index_stalled if stop == "index" else centers_settled,
    )


def costs(block: Block, V: Floats) -> Floats:
    """The squared distances, Euclidean or intuitionistic."""
    space: Space = block.context
    seen = space.embedded.block(block.rows)
    return eq.squared_distances(seen.X, space.embed(V), seen.xx)


def bounds(block: Block, V: Floats, m: tuple[float, float]) -> tuple[Floats, Floats]:
    """The lower and upper memberships that the centres V give."""
    return membership_bounds(costs(block, V), *m)


def evaluate(samples: Samples, V: Floats, m: tuple[float, float]) -> State:
    """The state at the centres V: their intervals, the objective and the index."""
    space: Space = samples.context
    c, w, mean_m = len(V), samples.w, sum(m) / 2
    D, lower, upper, a, b = np.empty((5, c, len(w)))
    for block in samples.blocks(c):
        at = np.s_[:, block.rows]
        D[at] = costs(block, V)
        lower[at], upper[at] = membership_bounds(D[at], *m)
        a[at], b[at] = _pulls(lower[at], block.w, mean_m), _pulls(upper[at], block.w, mean_m)

    # Samples that share a level of one feature are merged, which also puts them in order.
    intervals = np.empty((*V.shape, 2))
    for j, (x, merge) in enumerate(space.levels):
        for some in np.array_split(range(c), min(c, 1 + c * len(x) // BLOCK_ENTRIES)):
            least, most = (np.array([merge @ pull[i] for i in some]) for pull in (a, b))
            intervals[some, j] = x[0] + type_reduce(x - x[0], least, most)
    intervals = np.where(np.isnan(intervals), V[..., None], intervals)  # where nothing pulls

    def sums(block: Block) -> tuple[Floats, Floats]:
        at = np.s_[:, block.rows]
        U = crisp_memberships(block.X, lower[at], upper[at], intervals)
        return eq.objective(_pulls(U, block.w, mean_m), D[at]), (U * D[at] ** 0.5 @ block.w).sum()

    J, E_c = samples.total(sums, c)
    gaps = np.sqrt(eq.squared_distances(space.embed(V), space.embed(V)))
    return State(V, J, note=Reduction(intervals, api_index(space.E_1, float(E_c), gaps)))


def _pulls(U: Floats, w: Floats, m: float) -> Floats:
    """The usual pulls. For the default m̄ of 2¼, two roots are four times quicker than a power."""
    return eq.pulls(U, w, 2) * np.sqrt(np.sqrt(U)) if m == 2.25 else eq.pulls(U, w, m)


def index_stalled(samples: Samples, before: State, after: State, tol: float) -> Stop | None:
    """When f_API first fails to rise, go back to the centres before."""
    if not after.note.f_api > before.note.f_api:
        return Stop("index", before)
    return centers_settled(samples, before, after, tol)


def _interval_method(
    name: str,
    m1: float | None,
    m2: float | None,
    options: dict[str, Any],
    prepare: Callable[[Data], Samples],
) -> Method:
    m = fuzzifier(m1, "m1"), fuzzifier(m2, "m2")
    step = Alternation(_midpoints, partial(evaluate, m=m))
    return Method(
        name=name,
        options={"m1": m[0], "m2": m[1], **options},
        prepare=prepare,
        start=partial(best_start, m=sum(m) / 2),
        begin=step.begin,
        step=step,
        memberships=partial(_memberships, m=m),
        details=partial(_details, m=m),
        transfer=partial(_transfer, m=m),
        footprint=Footprint(sample_value=76 if "alpha" in options else 36, sample_membership=50),
    )


def _prepare(data: Data, alpha: float | None = None, value_range: Span | None = None) -> Samples:
    scale = Scale.of(data, value_range)
    embed: Callable[[Floats], Floats] = np.asarray
    if alpha is not None:
        embed = partial(lifted, scale=scale, alpha=alpha)
    return _in_space(data, scale, embed)


def _transfer(
    fitted: Samples, state: State, data: Data, m: tuple[float, float]
) -> tuple[Samples, State]:
    samples = _in_space(data, fitted.context.scale, fitted.context.embed)
    return samples, evaluate(samples, state.centers, m)._replace(note=state.note)


def _in_space(data: Data, scale: Scale, embed: Callable[[Floats], Floats]) -> Samples:
    samples = distinct_samples(data)
    embedded = replace(samples, X=embed(samples.X))
    mean = embed(np.average(samples.X, axis=0, weights=samples.w, keepdims=True))
    E_1 = float(samples.w @ np.sqrt(eq.squared_distances(embedded.X, mean, embedded.xx)[0]))
    levels = [_levels(x) for x in samples.X.T]
    return replace(samples, context=Space(levels, scale, embed, embedded, E_1))


def _levels(x: Floats) -> tuple[Floats, Any]:
    from scipy.sparse import csr_array

    order = np.argsort(x)
    firsts = np.flatnonzero(np.diff(x[order], prepend=-np.inf))
    return x[order[firsts]], csr_array((np.ones(len(x)), order, np.append(firsts, len(x))))


def _peak_start(samples: Samples, c: int, rng: np.random.Generator, smoothing: float) -> Floats:
    return find_peaks(samples, samples.context.scale, c, smoothing).centers


def _midpoints(samples: Samples, state: State) -> Floats:
    return state.note.intervals.mean(axis=-1)


def _memberships(block: Block, state: State, m: tuple[float, float]) -> Floats:
    U = crisp_memberships(block.X, *bounds(block, state.centers, m), state.note.intervals)
    return U / U.sum(axis=0)


def _details(
    samples: Samples, state: State, order: Integers, m: tuple[float, float]
) -> IntervalDetails:
    intervals, f_api = state.note
    return IntervalDetails(intervals[order], f_api, samples, state.centers[order], m)
