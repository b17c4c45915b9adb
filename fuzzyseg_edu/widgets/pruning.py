"""The pruning player: which features count in each cluster, and when does one go?"""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from .. import pictures
from ..api import cluster
from ..arrays import Floats, Integers
from ..core import equations as eq
from ..features import GROUPS, FeatureTable, feature_table
from ..features.maps import feature_groups
from ..inputs import Image, image_data, some_numbers, whole_number
from ..methods import isa_amfr
from ..methods.superpixels.feature_reduction import FeatureDetails, weighted_distances
from ..plots import HIGHLIGHT, INK, STYLE, WIDTH, Cloud, color, show_image
from ..result import Result
from .frames import Recorder, Words
from .player import Player
from .preview import LONGEST_SIDE

GONE = "#999999"
EARLY = 8  # later iterations are shown only if they drop a feature, or end the run
MOST_PANELS, MOST_BARS, MOST_DROPS = 6, 40, 12
USUAL_GROUPS = {"All": GROUPS} | {
    f"No {without}": tuple(group for group in GROUPS if group != without) for without in GROUPS
}


def pruning_player(result: Result) -> Player:
    """Replay ``feature_reduction`` or ``isa_amfr``: weights against the threshold, and labels."""
    if not isinstance(result.details, FeatureDetails):
        raise ValueError(f"{result.method.name} does not weigh its features: use explore.")
    if result.labels.ndim == 1:
        return _Board(result, result.details.names).player()
    index = result.samples.index[pictures.view(result.labels.shape, LONGEST_SIDE)]
    scene = pictures.photo(result.data, LONGEST_SIDE), index
    return _Board(result, result.details.names, scene).player()


def pruning_explorer(
    image: ArrayLike | Image,
    n_clusters: int,
    groups: Mapping[str, Sequence[str]] = USUAL_GROUPS,
    noise: Sequence[int] = (0, 4),
    seeds: int = 400,
) -> Player:
    """ISA_AMFR's pruning on one image, with buttons that switch groups and add useless features.

    Args:
        image: A 2-D image.
        n_clusters: The number of clusters.
        groups: For each button, the groups of features that it leaves on.
        noise: For each button, how many columns of Gaussian noise to add.
        seeds: About how many superpixels to make.
    """
    if not isinstance(groups, Mapping) or not groups:
        raise ValueError('groups must name each button, as {"Colour only": ["colour"]}.')
    chosen = {label: feature_groups(each) for label, each in groups.items()}
    counts = [whole_number(count, "noise", 0) for count in some_numbers(noise, "noise")]
    table, data = feature_table(image, seeds), image_data(image)
    at = pictures.view(data.shape, LONGEST_SIDE)
    colours = table.values[:, table.in_group("colour")]

    players: dict[tuple[str, str], Player] = {}
    opening = None
    for (label, on), count in product(chosen.items(), counts):
        own = _with_noise(table, on, count)
        result = cluster(own.scaled, n_clusters, isa_amfr())
        U, shown = result.memberships, table.superpixels[at]
        index = np.where(shown < 0, -1, result.samples.index[shown])
        # Clusters are numbered from dark to bright at first, and then matched with those.
        if opening is None:
            opening = U[np.argsort(U**2 @ colours.mean(axis=1) / (U**2).sum(axis=1))]
        _, ranked = linear_sum_assignment(opening @ U.T, maximize=True)
        board = _Board(result, own.names, (pictures.photo(data, LONGEST_SIDE), index), ranked)
        players[label, str(count)] = board.player(early=0 if players else EARLY)
    return Player.with_choices(players, ("Features", "Noise features"))


def _with_noise(table: FeatureTable, groups: tuple[str, ...], count: int) -> FeatureTable:
    on = np.flatnonzero(table.in_group(*groups))
    noise = np.random.default_rng(0).normal(size=(len(table.values), count))
    names = (*(table.names[j] for j in on), *(f"noise {j + 1}" for j in range(count)))
    return FeatureTable(np.hstack([table.values[:, on], noise]), names, table.superpixels)


class _Board:
    """A panel of bars for each row of weights, beside the labels."""

    def __init__(
        self,
        result: Result,
        names: Sequence[str],
        scene: tuple[pictures.RGB, Integers] | None = None,
        ranked: Integers | None = None,
    ) -> None:
        self.result, self.scene, self.notes = result, scene, result.history.notes
        self.ranked = np.arange(result.n_clusters) if ranked is None else ranked
        self.shared = len(self.notes[0].weights) == 1
        self.went = {j: t for t, note in enumerate(self.notes) for j in note.dropped}
        self.all_names = names
        heaviest = np.argsort(-self.notes[-1].weights.max(axis=0), kind="stable")
        self.columns = np.sort(heaviest[:MOST_BARS])
        self.names = [name if len(name := names[j]) < 25 else f"{name[:23]}…" for j in self.columns]

    def player(self, early: int = EARLY) -> Player:
        last = self.result.n_iter
        drops = sorted(set(self.went.values()))[:MOST_DROPS]
        shown = sorted({*range(min(early, last) + 1), *drops, last})
        with mpl.rc_context(STYLE):
            figure = self._lay_out(max(self.notes[t].offered.max() for t in shown))
            recorder = Recorder(figure, quality=45)
        frames = recorder.frames(self._draw, shown)
        return Player.with_slider(frames, "Iteration")

    def _lay_out(self, tallest: float) -> Figure:
        figure = Figure(figsize=(WIDTH, max(3.3, 0.8 + 0.17 * len(self.names))))
        grid = figure.add_gridspec(1, 2, width_ratios=(1, 2.7 if self.scene else 1.3))
        left, right = figure.add_subfigure(grid[0]), figure.add_subfigure(grid[1])
        if self.scene is None:
            self.cloud = Cloud(left.subplots(), self.result, self.result.centers)
            if len(self.names) <= 2:
                self.cloud.ax.set(xlabel="first feature", ylabel="second feature")
            if self.cloud.is_histogram:
                self.cloud.ax.set_ylabel("relative count")
        else:
            image, self.labels = left.subplots(2, 1)
            show_image(image, self.scene[0], "Image")
            show_image(self.labels, self.scene[0], "Labels")
        count = min(len(self.notes[0].weights), MOST_PANELS)
        self.panels = right.subplots(1, count, sharey=True, squeeze=False)[0]
        for i, ax in enumerate(self.panels):
            ax.set(title="All clusters" if self.shared else f"Cluster {i}", xlabel="weight")
            ax.set(xlim=(0, 1.08 * tallest), ylim=(len(self.names) - 0.4, -0.6))
            ax.locator_params(axis="x", nbins=6 // count + 1)
            ax.tick_params(axis="y", length=0)
        # The names are drawn in each frame, in their own colour; these keep room for them.
        self.panels[0].set_yticks(range(len(self.names)), self.names, alpha=0, parse_math=False)
        return figure

    def _draw(self, t: int) -> Words:
        note, result = self.notes[t], self.result
        rows = [0] if self.shared else result.order[self.ranked]
        went = np.array([self.went.get(j, np.inf) for j in self.columns])
        for i, (ax, row) in enumerate(zip(self.panels, rows, strict=False)):
            own = "#555555" if self.shared else color(i)
            shades: Any = [own if when > t else "#bbbbbb" for when in went]
            ax.hlines(range(len(went)), 0, note.offered[row, self.columns], shades, linewidth=8)
            if note.threshold:
                ax.axvline(note.threshold, color=HIGHLIGHT, linewidth=1.3, linestyle=(0, (4, 1.5)))
        first = self.panels[0]
        write = partial(first.text, transform=first.get_yaxis_transform(), va="center", size=9)
        for y, (name, when) in enumerate(zip(self.names, went, strict=True)):
            write(-0.02, y, name, ha="right", color=INK if when > t else GONE, parse_math=False)
            if when <= t:
                words = f"went at {when:.0f}" if when else "left out"
                write(0.99, y, words, ha="right", color=HIGHLIGHT if when == t else "#666666")
        if self.scene is None:
            if self.cloud.is_histogram:
                self.cloud.mark_centers(result.history.centers[t])
            else:
                self.cloud.shade(self._memberships(t, self.cloud.points))
        else:
            present, index = np.unique(self.scene[1], return_inverse=True)
            labels = eq.labels(self._memberships(t, result.samples.X[present]))
            painted = pictures.paint(np.where(present < 0, -1, labels)[index])
            show_image(self.labels, painted, "Labels")
        return Words(str(t), self._caption(t))

    def _memberships(self, t: int, X: Floats) -> Floats:
        result, F = self.result, self.notes[t].weights
        H = result.details.eta * (F if self.shared else F[result.order])
        D = weighted_distances(X, result.history.centers[t], H)
        return eq.memberships(D, result.method.m)[self.ranked]

    def _caption(self, t: int) -> str:
        note = self.notes[t]
        text = "The start." if t == 0 else f"Iteration {t}."
        if len(note.dropped):
            names = [self.all_names[j] for j in note.dropped[:8]]
            text += f" {'Dropped now' if t else 'Left out'}: {', '.join(names)}"
            text += " and others." if len(note.dropped) > 8 else "."
        text += f" Features left: {note.kept.sum()} of {len(note.kept)}."
        if note.threshold:
            text += f" The dashed line is the threshold, {note.threshold:.3g}."
        if len(note.kept) > MOST_BARS or len(note.weights) > MOST_PANELS:
            text += f" At most {MOST_BARS} features and {MOST_PANELS} clusters are shown."
        if t == self.result.n_iter:
            ending = "has converged" if self.result.converged else "ends without converging"
            text += f" The run {ending}."
        return text
