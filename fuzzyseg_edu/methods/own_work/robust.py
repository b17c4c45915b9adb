"""``robust``: learn an image's own noise and its own small shapes, and let the shapes vote."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, NamedTuple

import numpy as np

from ...arrays import Booleans, Floats, Integers, Rng
from ...core import Grid, Method, Samples, State, States, equations as eq, window_mean
from ...core.loop import objective_settled
from ...inputs import AUTO, Data, Footprint, Fuzzifier, Window, at_most, whole_number
from ..foundations.fcm import converge, fcm
from ..neighbourhoods.fcm_s import blend
from . import patches

BINS = 16
MOST_EVIDENCE = 3.0  # that one pixel gives to a patch
MOST_PROBABLE = 0.98  # the highest probability that the vote may give
TRAINING_PATCHES, FITTED_PIXELS = 16_000, 2**16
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

    def copies(self) -> tuple[Floats, Floats]:
        """Every template in its eight positions, with its penalty −ln(share)."""
        count, side, _ = self.templates.shape
        copies = self.templates.reshape(count, -1)[:, patches.square_turns(side)]
        return copies.reshape(8 * count, -1).astype(float), -np.log(self.shares / 8).repeat(8)


class Field(NamedTuple):
    """Maps of evidence, padded with zeros and flattened: a patch is a place plus offsets."""

    evidence: Floats
    inside: Booleans
    offsets: Integers

    def patches(self, places: Integers) -> Floats:
        return self.evidence[places[:, None] + self.offsets].clip(-MOST_EVIDENCE, MOST_EVIDENCE)


@dataclass(frozen=True)
class robust(Method):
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

    window: Annotated[Window, at_most(21)] = 11
    templates: Annotated[int, partial(whole_number, least=2), at_most(4096)] = 256
    m: Fuzzifier = AUTO

    start, stopping_rule, tol = fcm.converged_start, staticmethod(objective_settled), 3e-3
    threads = True
    footprint = Footprint(pixel=0, value=22, membership=93, sample=25)

    def samples(self, data: Data, c: int) -> Grid:
        return Grid.of(data)

    def iterate(self, grid: Grid, V: Floats, rng: Rng) -> States:
        side, count = self.window, self.templates
        V, field, rough = self.weigh_evidence(grid, V)
        places = np.flatnonzero(field.inside)
        places = places[rng.choice(len(places), min(len(places), TRAINING_PATCHES), replace=False)]
        P, unturn = field.patches(places), np.argsort(patches.square_turns(side))
        # The first templates are patches of the rough labels, mostly those with a border in them.
        T = rough[places[:, None] + field.offsets] * 1.0
        odds = T.var(axis=1) + 1e-3
        T, uses = T[rng.choice(len(T), count, p=odds / odds.sum())], np.full(count, 1.0)
        T[:2] = [[0], [1]]
        while True:
            shapes = ShapeDetails(T.reshape(count, side, side) > 0, uses / uses.sum())
            best, costs = patches.best_templates(P, *shapes.copies())  # each patch's template
            yield State(grid, V, costs.sum(), note=shapes, details=field)
            which, turn = np.divmod(best, 8)
            T = patches.new_templates(np.take_along_axis(P, unturn[turn], axis=1), which, T)
            uses[:] = np.bincount(which, minlength=count) + 1e-9

    def weigh_evidence(self, grid: Grid, V: Floats) -> tuple[Floats, Field, Booleans]:
        """The rough labels' centres; the evidence; and those labels, in the same layout."""
        from scipy.ndimage import uniform_filter

        valid, X, side = grid.valid, grid.X, self.window
        g = window_mean(X.reshape(*valid.shape, -1), valid, 3).reshape(X.shape)
        labels, V = first_labels(grid, g, V, self.m)
        crisp = (labels == np.arange(max(len(V), 2))[:, None]).reshape(-1, *valid.shape) & valid
        nearby = uniform_filter(crisp * 1.0, side, mode="constant", axes=(-2, -1)) + 0.01
        log_L = patches.log_likelihoods(value_bins(grid, V), labels, grid.w, len(crisp))
        log_L *= patches.independence(((X - g)[grid.w > 0] / (grid.radius or 1)).round(5))
        maps = patches.evidence(log_L, nearby.reshape(log_L.shape)).reshape(crisp.shape) * valid
        needed = slice(int(len(V) <= 2), None)  # of two maps, each is the other's negative
        margins = [(0, 0)] * (maps.ndim - 2) + [(side // 2, side // 2)] * 2
        layers = maps, np.broadcast_to(valid, crisp.shape), crisp
        evidence, inside, rough = (np.pad(layer[needed], margins).ravel() for layer in layers)
        down, across = np.indices((side, side)).reshape(2, -1) - side // 2
        return V, Field(evidence, inside, down * (valid.shape[-1] + side - 1) + across), rough

    def finish(self, grid: Grid, state: State[Grid, ShapeDetails, Field]) -> State:
        """Each patch's template votes on its pixels, with most weight near its middle."""
        field, valid, side, c = state.details, grid.valid, self.window, len(state.centers)
        places, (copies, penalties) = np.flatnonzero(field.inside), state.note.copies()
        if valid.sum() > DENSE_PIXELS:
            row, column = np.divmod(places, valid.shape[-1] + side - 1)
            places = places[((row - row[0]) % 2 == 0) & ((column - column[0]) % 2 == 0)]
        apart = np.hypot(*np.indices((side, side)) - side // 2).ravel()
        weights = np.exp(-0.5 * (apart / (0.23 * side)) ** 2)
        votes, total = np.full(len(field.evidence), 1e-9), np.full(len(field.evidence), 2e-9)
        for some in np.array_split(places, 1 + len(places) // TRAINING_PATCHES):
            best, _ = patches.best_templates(field.patches(some), copies, penalties)
            for offset, weight, is_inside in zip(field.offsets, weights, copies.T, strict=True):
                votes[some + offset] += weight * is_inside[best]
                total[some + offset] += weight
        vote = (votes / total)[field.inside].clip(1 - MOST_PROBABLE, MOST_PROBABLE)
        own = field.evidence[field.inside]
        # The evidence that was clipped off is added now, so a clean image keeps its labels.
        odds_against = (1 - vote) / vote * np.exp(own.clip(-MOST_EVIDENCE, MOST_EVIDENCE) - own)
        belief = (1 / (1 + odds_against)).reshape(-1, valid.sum())
        belief = np.vstack([1 - belief, belief]) if c == 2 else belief
        U = np.full((c, valid.size), 1 / c)
        U[:, valid.ravel()] = belief / belief.sum(axis=0)
        V = eq.weighted_mean(grid.X, eq.pulls(U, grid.w, 2), state.centers)
        return State(grid, V, state.objective, U, state.note)

    def details(self, state: State[Grid, ShapeDetails, None], order: Integers) -> ShapeDetails:
        return replace(state.note, templates=state.note.templates ^ (order.tolist() == [1, 0]))


def first_labels(samples: Grid, g: Floats, V: Floats, m: float) -> tuple[Integers, Floats]:
    """Rough labels and their centres: FCM on the image, smoothed as much as its specks demand.

    g is each sample's window mean.
    """
    from scipy.ndimage import correlate

    valid, counted = samples.valid, np.flatnonzero(samples.w)
    plain = samples.distances(V).argmin(axis=0).reshape(valid.shape)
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
