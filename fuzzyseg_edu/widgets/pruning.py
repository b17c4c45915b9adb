"""The pruning figure: which features go, when, and what decides it?"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .. import pictures, projection
from ..api import cluster, segment
from ..arrays import Floats, Integers
from ..features.maps import feature_groups, group_of
from ..inputs import Image, some_numbers, whole_number
from ..methods import feature_reduction, isa_amfr
from ..methods.superpixels.feature_reduction import column_scale, weighted_distances
from ..result import Result
from .live import ALERT, GREY, INK, Axis, Chart, Control, Figure, Preview, View, hex_colors, live

NOISE_COUNTS = (0, 1, 4, 8)
MOST_ROWS, MOST_POINTS, MOST_LISTED, MOST_SWITCHES = 5000, 500, 30, 6


class Run:
    """What is drawn of a result, for the rows X. Its clusters are numbered ``like`` another's."""

    def __init__(self, result: Result, X: Floats, like: "Run | None" = None) -> None:
        notes, c = result.history.notes, result.n_clusters
        self.X, self.V, self.last = X, result.history.centers, result.n_iter
        self.ending = "has converged" if result.converged else "ends without converging"
        self.thresholds = [note.threshold for note in notes]
        self.dropped_at = np.sum([note.kept for note in notes], axis=0)  # last + 1 for never
        rows = result.order if len(notes[0].weights) > 1 else [0]
        self.offered = np.array([note.offered[rows] for note in notes])
        self.H = result.details.eta * np.array([note.weights[rows] for note in notes])
        self.classes, overlap = np.arange(c), np.zeros((c, c))
        np.add.at(overlap, (self.labels(-1), (like or self).labels(-1)), 1)
        for _ in range(c):  # the largest overlaps are matched first
            own, other = divmod(overlap.argmax(), c)
            self.classes[own], overlap[own], overlap[:, other] = other, -1, -1

    def labels(self, t: int) -> Integers:
        return self.classes[weighted_distances(self.X, self.V[t], self.H[t]).argmin(axis=0)]


class Pruning(Figure):
    """Follow a run of ``feature_reduction`` or ``isa_amfr``, and rerun it with other settings."""

    title = "Feature weights and the threshold"

    def __init__(self, result: Result) -> None:
        if not isinstance(result.method, feature_reduction):
            raise ValueError(f"{result.method.name} does not weigh its features: use explore.")
        whole, data, self.method = result.samples, result.data, result.method
        longest, every = 200 if whole.is_pooled else 100, -(-len(whole.index) // MOST_ROWS)
        self.preview = Preview(data, longest) if result.labels.ndim > 1 else None
        at = self.preview.at if self.preview else slice(None, None, every)
        self.index, X, self.w = whole.index[at], whole.X, whole.w
        self.is_thinned = not whole.is_pooled and self.index.size < whole.index.size
        if not whole.is_pooled and (valid := self.index >= 0).any():  # each pixel has its own noise
            w = np.ones(valid.sum()) if data.weights is None else data.weights[at][valid]
            X, self.w = X[self.index[valid]], w * whole.w.sum() / w.sum()
            self.index = np.where(valid, valid.cumsum().reshape(valid.shape) - 1, -1)
        self.own, self.names = Run(result, X), result.details.names
        self.lowest = self.method.lowest if self.preview or self.method.scaling else None
        self.unit = column_scale(X).to_unit(X) if self.lowest is None else X - self.lowest
        self.scalings = {"as given": None} if self.lowest is None else dict[str, int | None]()
        groups = [group_of(name) if whole.is_pooled else name for name in self.names]
        self.groups = {g: {j for j, own in enumerate(groups) if own == g} for g in groups}
        self.presets, self.noise_counts = dict[str, set[int]](), list(NOISE_COUNTS)
        self.on, self.left_out, self.noise, self.pointed = set(range(len(groups))), -1, 0, 0
        self.factor = self.method.threshold_factor * self.method.prune
        self.listed = sorted(np.argsort(-self.own.H[-1].max(axis=0))[:MOST_LISTED].tolist())
        self.own_settings = self.settings()
        self.rerun(to_end=False)

    def settings(self) -> tuple[float, int | None, int, set[int]]:
        return self.factor, self.lowest, self.noise, self.on - {self.left_out}

    def rerun(self, to_end: bool = True) -> None:
        """Cluster the table that the controls describe."""
        _, lowest, count, on = settings = self.settings()
        if not on and not count:
            raise ValueError("No feature is left to cluster: switch one on.")
        run = self.own
        if settings != self.own_settings:
            X = run.X if lowest is None else self.unit + lowest
            X = X * [j in on for j in range(len(self.names))]  # a constant column is left out
            noise = np.random.default_rng(0).normal(size=(count, len(X))).T
            X = np.hstack([X, column_scale(noise).to_unit(noise) + (lowest != 0)])
            method = replace(self.method, prune=True, threshold_factor=self.factor, scaling=None)
            start = run.V[0] if settings[1:] == self.own_settings[1:] else None
            result = cluster(X, len(run.classes), method, sample_weight=self.w, init=start)
            run = Run(result, X, like=self.own)
        self.run, self.run_settings, self.t = run, settings, run.last * to_end
        times = {*range(8), *np.unique(run.dropped_at)[:12].tolist(), run.last}
        self.played = "t", sorted(t for t in times if t <= run.last)

    def switch_group(self, columns: set[int], is_on: bool) -> None:
        self.on = self.on | columns if is_on else self.on - columns

    def controls(self) -> list[Control]:
        controls = [
            self.slider("t", "Iteration", 0, self.run.last, step=1),
            self.slider("factor", "Threshold factor", 0, max(8, self.factor), step=0.1),
            self.choice("lowest", "Scaling", self.scalings | {"1 to 2": 1, "0 to 1": 0}),
            self.choice("noise", "Noise features", {str(n): n for n in self.noise_counts}),
        ]
        if len(self.names) > min(len(self.groups), MOST_SWITCHES):
            singles = {"none": -1} | {self.names[j]: j for j in self.listed}
            controls.append(self.choice("left_out", "Leave out", singles))
        if self.presets:
            controls.append(self.choice("on", "Features", self.presets))
        elif 1 < len(self.groups) <= MOST_SWITCHES:
            for group, columns in self.groups.items():
                action, is_on = partial(self.switch_group, columns), columns <= self.on
                controls.append(Control("switch", f"Use {group}", action, {"value": is_on}))
        return controls if self.method.learns else controls[:1]

    def printed(self) -> View:
        return self.view(self.run.last)

    def draw(self) -> View:
        if self.settings() != self.run_settings:
            self.rerun()
        return self.view(self.t)

    def view(self, t: int) -> View:
        names = [*self.names, *(f"noise {j + 1}" for j in range(self.noise))]
        listed = [*self.listed, *range(len(self.names), len(names))]
        j = listed[min(self.pointed, len(listed) - 1)]
        rows = [self.maps(t, j, names[j]), [self.weight_chart(t, j, listed, names)]]
        return View(self.controls(), rows, self.caption(t, j, names))

    def maps(self, t: int, j: int, name: str) -> list[Chart]:
        """The labels beside feature j, from black to white: as pictures, or as clouds of rows."""
        x = (self.own if j < len(self.names) else self.run).X[:, [j]]
        colors = {"Labels": pictures.paint(self.run.labels(t)), f"“{name}”": pictures.to_rgb(x)}
        if preview := self.preview:
            is_masked = self.index[..., None] < 0
            maps = {k: np.where(is_masked, 255, rgb[self.index]) for k, rgb in colors.items()}
            return [preview.chart(), *map(preview.chart, maps, maps.values())]
        some = slice(None, None, -(-len(x) // MOST_POINTS))
        origin, basis, titles = projection.plane(X := self.own.X[some])
        places = [*((X - origin) @ basis).T, np.arange(len(X))][:2]  # one feature is drawn by row
        across, up = map(Axis.around, titles if len(basis) > 2 else (*self.names, "order"), places)
        charts = [Chart(title, across, up, width=160, height=150) for title in colors]
        for chart, rgb in zip(charts, colors.values(), strict=True):
            chart.points(places[0], places[1], hex_colors(rgb[some]), size=6, outline="#8886")
        return charts

    def point(self, _: float, y: float) -> None:
        self.pointed = max(0, round(-y))

    def weight_chart(self, t: int, j: int, listed: list[int], names: list[str]) -> Chart:
        """A line for each feature. A dropped one keeps its last weights; ← marks any too small."""
        run, y, dropped_at = self.run, -np.arange(len(listed)), self.run.dropped_at[listed]
        low, pointed = 0.1 / np.sqrt(self.w.sum() * len(self.names)), y[listed.index(j)]
        ticks = {float(y[row]): names[listed[row]][:20] for row in reversed(range(len(y)))}
        axes = Axis("weight", low, 1.1, log=True), Axis("", y[-1] - 0.5, 0.5, ticks=ticks)
        chart = Chart("Weights: point at one for its map", *axes, height=max(100, 19 * len(y)))
        chart.boxes(low, pointed - 0.5, 1.1, pointed + 0.5, "#8883")
        chart.line(run.thresholds[t] or np.nan, [1, y[-1] - 1], ALERT, 2, True, "threshold")
        F = run.offered[np.minimum(t, dropped_at), :, listed].T.clip(min=low / 2)
        chart.text(low, y[(F < low).any(axis=0) & (dropped_at > 0)], "←", align="left")
        chart.segments(low, y, F.max(axis=0), y, "#8886", width=1)
        colors = hex_colors(pictures.paint(run.classes)) if len(F) > 1 else [INK]
        for i, f in enumerate(F):
            shades = [colors[i] if when >= t else GREY for when in dropped_at]
            chart.points(f, y + 0.6 * ((i + 0.5) / len(F) - 0.5), shades, size=8)
        words = [f"dropped at {when}" if when else "left out" for when in dropped_at]
        chart.text(1, np.where(dropped_at <= t, y, np.nan), words, align="right")
        chart.on_pick("Choose a feature", 0.1, pointed, self.point, step=1, mode="hover")
        return chart

    def caption(self, t: int, j: int, names: list[str]) -> str:
        text = f"Iteration {t}." if t else "The start."
        if t and (now := [names[k] for k in np.flatnonzero(self.run.dropped_at == t)]):
            text += f" Dropped now: {', '.join(now[:8])}{' and others' * (len(now) > 8)}."
        text += f" Features left: {np.sum(self.run.dropped_at > t)} of {len(names)}."
        text += f" The run {self.run.ending}." * (t == self.run.last)
        last = min(t, self.run.dropped_at[j])
        f, threshold = self.run.offered[last, :, j].min(), self.run.thresholds[last]
        text += f" The smallest weight of {names[j]} {'is' if last == t else 'was'} {f:.3g},"
        text += f" against a threshold of {threshold:.3g}, with n = {self.w.sum():,.0f}."
        text += f" The {MOST_LISTED} heaviest are listed." * (len(self.names) > MOST_LISTED)
        return text + f" For speed, reruns use a sample of {len(self.w):,}." * self.is_thinned


pruning_player = live(Pruning)


@live
def pruning_explorer(
    image: ArrayLike | Image,
    n_clusters: int,
    groups: Mapping[str, Sequence[str]] | None = None,
    noise: Sequence[int] = NOISE_COUNTS,
    seeds: int = 400,
) -> Pruning:
    """ISA_AMFR on an image: switch features, add noise, and change the threshold and the scaling.

    ``groups`` names buttons and the groups that each leaves on, in place of the check boxes.
    ``noise`` lists the numbers of noise columns to offer. ``seeds`` is that of ``isa_amfr``.
    """
    if groups is not None and not (isinstance(groups, Mapping) and groups):
        raise ValueError('groups must name each button, as {"Colour only": ["colour"]}.')
    chosen = {label: feature_groups(each) for label, each in (groups or {}).items()}
    counts = [whole_number(count, "noise", 0) for count in some_numbers(noise, "noise")]
    figure = Pruning(segment(image, n_clusters, isa_amfr(seeds=seeds)))
    figure.presets = {k: {j for g in v for j in figure.groups[g]} for k, v in chosen.items()}
    figure.on = next(iter(figure.presets.values()), figure.on)
    figure.noise_counts, figure.noise = counts, counts[0]
    figure.rerun(to_end=False)
    return figure
