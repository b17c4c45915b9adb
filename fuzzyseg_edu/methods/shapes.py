"""``robust``: learn an image's own noise and its own small shapes, and let the shapes vote."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ..arrays import Booleans, Floats, Integers
from ..core import equations as eq
from ..core.grid import grid_samples
from ..core.loop import State, objective_settled
from ..core.method import Method, Promises, Stored
from ..core.samples import Samples
from ..core.windows import window_mean, window_size
from ..inputs import Footprint, whole_number
from . import patches
from .blending import blend
from .fuzzifier import adjustable_m, fuzzifier
from .plain import converge, converged_start

BINS = 16
LOUDEST = 3.0  # the most evidence that one pixel gives to a patch
SUREST = 0.98  # the most that the vote may believe
TRAINING_PATCHES = 16_000
FITTED_PIXELS = 2**16
DENSE_PIXELS = 2**17  # beyond these, only every other row and column has a patch


@dataclass(frozen=True, eq=False)
class ShapeDetails:
    """What ``robust`` adds to a result, and notes in its history.

    Attributes:
        templates: (K, window, window), the shapes, True where inside. Each also stands for its
            turned and mirrored copies. With two clusters, inside means the result's cluster 1, or
            in the history the run's.
        shares: (K,), how often each is used.
    """

    templates: Booleans
    shares: Floats


class Field(NamedTuple):
    """Maps of evidence, padded with zeros and flattened: a patch is a place plus offsets."""

    evidence: Floats
    inside: Booleans
    offsets: Integers

    def patches(self, places: Integers) -> Floats:
        return self.evidence[places[:, None] + self.offsets].clip(-LOUDEST, LOUDEST)


class Memory(NamedTuple):
    field: Field
    training: Floats
    best: Integers


@adjustable_m
def robust(window: int = 11, templates: int = 256, m: float | None = None) -> Method:
    """Our method for heavy noise with fine detail: it learns the image's noise and its shapes.

    Each cluster's histogram says how far to believe a pixel. Patches of that evidence are clustered
    into templates, which vote on the pixels that they cover. It does best where shapes recur, and
    it takes a second or more even on a small image. A volume's patches lie within its slices. The
    objective is the training patches' cost, which does not depend on the image's units.

    Args:
        window: A patch's side, an odd number of pixels up to 21.
        templates: How many shapes to learn, each with its eight turned and mirrored copies.
        m: The fuzzifier of the FCM that makes its first, rough labels.
    """
    m = fuzzifier(m)
    window, count = window_size(window), whole_number(templates, "templates", 2)
    if window > 21 or count > 4096:
        raise ValueError("window must be at most 21, and templates at most 4096.")
    return Method(
        name="robust",
        options={"window": window, "templates": count, "m": m},
        prepare=partial(grid_samples, window=3, spacing=None),
        start=partial(converged_start, m=m),
        begin=partial(_begin, window=window, count=count, m=m),
        step=_step,
        stop=objective_settled,
        finish=_vote,
        details=_details,
        footprint=Footprint(0, 22, 93, sample=25),
        promises=Promises(descends=True),
        threads=True,
        tol=3e-3,
    )


def first_labels(samples: Samples, g: Floats, V: Floats, m: float = 2.0) -> tuple[Integers, Floats]:
    """Rough labels and their centres: FCM on the image, smoothed as much as its specks demand.

    g is each sample's window mean.
    """
    from scipy.ndimage import correlate

    valid, counted = samples.context.valid, np.flatnonzero(samples.w)
    plain = eq.squared_distances(samples.X, V).argmin(axis=0).reshape(valid.shape)
    square = np.ones((1,) * (valid.ndim - 2) + (3, 3), dtype=np.uint8)
    own = (((plain == i) & valid).view(np.uint8) for i in range(len(V)))
    specks = sum(np.sum(one & (correlate(one, square, mode="constant") == 1)) for one in own)
    alpha = min(4.0, 400 * specks / valid.sum())
    Z = blend(samples.X, g, alpha)
    some = counted[np.linspace(0, len(counted) - 1, min(len(counted), FITTED_PIXELS), dtype=int)]
    if alpha > 0:
        V = converge(Samples(Z[some], samples.w[some], some), V, m).centers
    return eq.labels(eq.memberships(eq.squared_distances(Z, V), 2)), V


def value_bins(samples: Samples, V: Floats) -> Integers:
    """Even bins, cut again halfway between centres. Clipped values have bins of their own."""
    bins = []
    for x, v in zip(samples.X.T, np.sort(V, axis=0).T, strict=True):
        low, high = x[samples.w > 0].min(), x[samples.w > 0].max()
        even = low + (high - low) * (np.linspace(0, 1, BINS + 1) + 1e-5).clip(max=1 - 1e-5)
        halfway = (v[1:] + v[:-1]) / 2 + 1e-5 * (high - low)  # so that rounding decides no bin
        bins.append(np.searchsorted(np.union1d(even, halfway), x).astype(np.int32))
    return np.column_stack(bins)


def _begin(
    samples: Samples, V: Floats, rng: np.random.Generator, window: int, count: int, m: float
) -> State:
    from scipy.ndimage import uniform_filter

    valid, c, X = samples.context.valid, len(V), samples.X
    g = window_mean(X.reshape(*valid.shape, -1), valid, 3).reshape(X.shape)
    labels, V = first_labels(samples, g, V, m)
    crisp = (labels == np.arange(max(c, 2))[:, None]).reshape(-1, *valid.shape) & valid
    nearby = uniform_filter(crisp * 1.0, window, mode="constant", axes=(-2, -1)) + 0.01
    log_L = patches.log_likelihoods(value_bins(samples, V), labels, samples.w, len(crisp))
    log_L *= patches.independence(((X - g)[samples.w > 0] / (samples.radius or 1)).round(5))
    maps = patches.evidence(log_L, nearby.reshape(log_L.shape)).reshape(crisp.shape) * valid
    needed = slice(int(c <= 2), None)  # of two maps, each is the other's negative

    def flat(array: np.ndarray) -> np.ndarray:
        return np.pad(array[needed], [(0, 0)] * (array.ndim - 2) + [(window // 2,) * 2] * 2).ravel()

    down, across = np.indices((window, window)).reshape(2, -1) - window // 2
    offsets = down * (valid.shape[-1] + window - 1) + across
    field = Field(flat(maps), flat(np.broadcast_to(valid, crisp.shape)), offsets)
    places = np.flatnonzero(field.inside)
    places = places[rng.choice(len(places), min(len(places), TRAINING_PATCHES), replace=False)]
    # The first templates are patches of the rough labels, and mostly those with a border in them.
    rough = flat(crisp)[places[:, None] + offsets] * 1.0
    odds = rough.var(axis=1) + 1e-3
    templates = rough[rng.choice(len(rough), count, p=odds / odds.sum())]
    templates[:2] = [[0], [1]]
    return _match(V, field, field.patches(places), templates, np.full(count, 1 / count))


def _copies(shapes: ShapeDetails) -> tuple[Floats, Floats]:
    """Every template in its eight positions, with its fee −ln(share)."""
    count, side, _ = shapes.templates.shape
    copies = shapes.templates.reshape(count, -1)[:, patches.square_turns(side)]
    return copies.reshape(8 * count, -1).astype(float), -np.log(shapes.shares / 8).repeat(8)


def _match(V: Floats, field: Field, P: Floats, templates: Floats, shares: Floats) -> State:
    side = round(P.shape[1] ** 0.5)
    shapes = ShapeDetails(templates.reshape(-1, side, side) > 0, shares)
    best, costs = patches.best_templates(P, *_copies(shapes))
    return State(V, costs.sum(), Memory(field, P, best), shapes)


def _step(samples: Samples, state: State) -> State:
    (field, P, best), old = state.memory, state.note.templates
    which, turn = np.divmod(best, 8)
    upright = np.take_along_axis(P, np.argsort(patches.square_turns(old.shape[1]))[turn], axis=1)
    templates = patches.new_templates(upright, which, old.reshape(len(old), -1) * 1.0)
    uses = np.bincount(which, minlength=len(old)) + 1e-9
    return _match(state.centers, field, P, templates, uses / uses.sum())


def _vote(samples: Samples, state: State) -> State:
    """Each patch's template votes on its pixels, and most loudly on those near its middle."""
    field, valid, side = state.memory.field, samples.context.valid, state.note.templates.shape[1]
    places, (copies, fees) = np.flatnonzero(field.inside), _copies(state.note)
    if valid.sum() > DENSE_PIXELS:
        row, column = np.divmod(places, valid.shape[-1] + side - 1)
        places = places[((row - row[0]) % 2 == 0) & ((column - column[0]) % 2 == 0)]
    apart = np.hypot(*np.indices((side, side)) - side // 2).ravel()
    loudness = np.exp(-0.5 * (apart / (0.23 * side)) ** 2)
    ayes, total = np.full(len(field.evidence), 1e-9), np.full(len(field.evidence), 2e-9)
    for some in np.array_split(places, 1 + len(places) // TRAINING_PATCHES):
        best, _ = patches.best_templates(field.patches(some), copies, fees)
        for offset, weight, is_inside in zip(field.offsets, loudness, copies.T, strict=True):
            ayes[some + offset] += weight * is_inside[best]
            total[some + offset] += weight
    vote, own = (ayes / total)[field.inside].clip(1 - SUREST, SUREST), field.evidence[field.inside]
    # What a pixel could not tell the patches, it adds now. So a clean image keeps its labels.
    against = (1 - vote) / vote * np.exp(own.clip(-LOUDEST, LOUDEST) - own)
    belief, c = (1 / (1 + against)).reshape(-1, valid.sum()), len(state.centers)
    belief = np.vstack([1 - belief, belief]) if c == 2 else belief
    U = np.full((c, valid.size), 1 / c)
    U[:, valid.ravel()] = belief / belief.sum(axis=0)
    V = eq.centers(*eq.center_sums(eq.pulls(U, samples.w, 2), samples.X), state.centers)
    return state._replace(centers=V, memory=Stored(U))


def _details(samples: Samples, state: State, order: Integers) -> ShapeDetails:
    is_flipped = order.tolist() == [1, 0]
    return replace(state.note, templates=state.note.templates ^ is_flipped)
