"""Swarm players: where are the particles, and which of their moves does annealing allow?"""

from collections.abc import Sequence
from functools import partial

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator
from numpy.typing import ArrayLike

from ..api import segment
from ..arrays import Floats
from ..core.samples import Samples, distinct_samples
from ..fitting import Seed
from ..inputs import Image, image_data, real_number, some_numbers
from ..methods import sapsofcm
from ..methods.search.psofcm import Stage, SwarmDetails, acceptance, fitness
from ..plots import HIGHLIGHT, INK, STYLE, WIDTH, Cloud, stacked
from ..result import Result
from .frames import Frame, Recorder, Words
from .player import Player
from .preview import Preview

OUTCOMES = {
    "downhill": ("#0072B2", "v"),
    "uphill, accepted": ("#009E73", "^"),
    "uphill, rejected": (HIGHLIGHT, "X"),
}
SHARES_SHOWN = (0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.7, 1)
SMALLEST = 1e-9  # relative to the variance or to J: the low end of the logarithmic axes


def draw_landscape(ax: Axes, samples: Samples, m: float = 2.0) -> None:
    """Shade J per sample over both centres of one feature, darker where it is lower."""
    along = np.linspace(samples.X.min(), samples.X.max(), 90)
    Z = np.reshape(np.meshgrid(along, along), (2, -1, 1))
    J = fitness(samples, Z, m).reshape(len(along), -1)
    levels = np.unique(np.quantile(J, np.linspace(0, 1, 15) ** 2))
    if len(levels) > 1:
        greys = [str(grey) for grey in np.linspace(0.62, 1, len(levels) - 1)]
        ax.contourf(along, along, J, levels, colors=greys)
        ax.contour(along, along, J, levels, colors="#888888", linewidths=0.4)
    ax.set(xlabel="one centre", ylabel="the other centre")


def swarm_player(result: Result) -> Player:
    """Replay ``psofcm`` or ``sapsofcm`` stage by stage."""
    if not isinstance(result.details, SwarmDetails):
        raise ValueError(f"{result.method.name} has no swarm: use explore.")
    return Player.with_slider(_Board([result]).record()[0], "Stage")


def annealing_explorer(
    image: ArrayLike | Image,
    n_clusters: int = 2,
    temperatures: Sequence[float] = (1e-6, 1e-4, 1e-2, 1, 100),
    rng: Seed = 0,
) -> Player:
    """SAPSOFCM on one image, with a second slider for the starting temperature.

    Args:
        image: Any image. A grey one with two clusters has a landscape that can be drawn.
        n_clusters: The number of clusters.
        temperatures: The starting temperatures, as multiples of the image's variance.
        rng: The seed, which all the runs share.
    """
    factors = sorted(
        {
            real_number(factor, "A temperature", 0)
            for factor in some_numbers(temperatures, "temperatures")
        }
    )
    variance = distinct_samples(image_data(image)).radius ** 2
    runs = [
        segment(image, n_clusters, sapsofcm(temperature=f * variance), rng=rng) for f in factors
    ]
    labels = [np.format_float_positional(factor, trim="-") for factor in factors]
    rows = dict(zip(labels, _Board(runs).record(), strict=True))
    return Player.with_two_sliders(rows, ("T₀ ÷ variance", "Stage"), ((len(rows) - 1) // 2, 1))


class _Board:
    """One figure for runs of one method on the same samples."""

    def __init__(self, runs: Sequence[Result]) -> None:
        self.runs, first = runs, runs[0]
        self.m, self.last = first.method.m, first.n_iter
        self.anneals = isinstance(first.method, sapsofcm)
        self.preview = Preview(first) if first.labels.ndim > 1 else None
        self.has_landscape = first.centers.shape == (2, 1)
        self.variance = first.samples.radius**2 or 1.0

    def record(self) -> list[list[Frame]]:
        shown = sorted({round(share * self.last) for share in SHARES_SHOWN})
        with mpl.rc_context(STYLE):
            recorder = Recorder(self._lay_out(), quality=65)
        return [recorder.frames(partial(self._draw, run), shown) for run in self.runs]

    def _lay_out(self) -> Figure:
        if self.anneals:
            figure, top, bottom = stacked(3.0, 1.9)
            self.where, self.chances, self.labels = top.subplots(1, 3, width_ratios=(6, 5, 4))
            self.heat, self.rate, self.best = bottom.subplots(1, 3)
            self._lay_out_annealing()
        else:
            figure = Figure(figsize=(WIDTH, 3.0))
            self.where, self.best, self.labels = figure.subplots(1, 3, width_ratios=(6, 5, 4))
        first = self.runs[0]
        if self.has_landscape:
            draw_landscape(self.where, first.samples, self.m)
            self.where.use_sticky_edges = False
            self.where.margins(0.02)
        else:
            low, high = np.sort(first.samples.X.mean(axis=1))[[0, -1]]
            self.where.update_datalim([(low, -1), (high, len(first.details.particles))])
            self.where.autoscale_view()
            name = "value" if first.centers.shape[1] == 1 else "mean feature"
            self.where.set(xlabel=f"{name} of each centre", ylabel="particle")
        self.where.set_title("The stage's last move")
        for name, (shade, marker) in list(OUTCOMES.items())[: 2 + self.anneals]:
            self.where.plot([], [], marker, color=shade, label=name)
        self.where.plot([], [], "*", color="#F0E442", mec=INK, ms=12, label="best so far")
        figure.legend(loc="outside upper center", ncols=4, handletextpad=0.1)

        self.lowest = min(run.objective for run in self.runs)
        highest = max(self._excess(run)[0] for run in self.runs)
        self.best.set(yscale="log", ylim=(SMALLEST / 3, 3 * highest))
        self.best.yaxis.set_major_locator(LogLocator(numticks=5))
        self.best.minorticks_off()
        self._over_time(self.best, "Best J, above the lowest", "relative excess")
        if self.preview is None:
            self.cloud = Cloud(self.labels, first, first.centers)
            self.labels.set_title("Best centres")
        else:
            self.preview.prepare(self.labels, "Best labels")
        return figure

    def _lay_out_annealing(self) -> None:
        span = self.variance * np.array([SMALLEST, 10])
        self.chances.set(title="All its uphill proposals", xscale="log", xlim=span)
        self.chances.set(xlabel="rise Δ", ylabel="chance, exp(−Δ/T)", ylim=(-0.05, 1.05))
        T = np.array([note.temperature for run in self.runs for note in run.history.notes])
        T = np.append(T[(T > 0) & np.isfinite(T)], self.variance)
        self.heat.set(yscale="log", ylim=(max(T.min(), 1e-30 * T.max()) / 3, T.max() * 3))
        self._over_time(self.heat, "Temperature", "T")
        self.rate.set_ylim(-5, 105)
        self._over_time(self.rate, "Uphill moves accepted", "%")
        for axis in (self.chances.xaxis, self.heat.yaxis):
            axis.set_major_locator(LogLocator(numticks=5))
            axis.minorticks_off()

    def _over_time(self, ax: Axes, title: str, unit: str) -> None:
        end = max(self.last, 1)
        ax.set(title=title, xlabel="stage", ylabel=unit, xlim=(-0.04 * end, 1.04 * end))
        ax.locator_params(axis="x", integer=True, nbins=5)

    def _excess(self, run: Result) -> Floats:
        return np.maximum(run.history.objective / (self.lowest or 1) - 1, SMALLEST)

    def _draw(self, run: Result, t: int) -> Words:
        notes, V = run.history.notes, run.history.centers[t]
        self._draw_particles(notes[t], V)
        curves = {self.best: self._excess(run)}
        if self.anneals:
            self._draw_chances(notes[t])
            curves[self.heat] = np.array([note.temperature for note in notes])
            curves[self.rate] = 100 * np.array([note.uphill_acceptance for note in notes])
        for ax, curve in curves.items():
            ax.plot(curve, color="#cccccc", linewidth=1.2)
            ax.plot(curve[: t + 1], color=INK, linewidth=1.2)
            ax.plot(t, curve[t], "o", color=INK, ms=5)
        if self.preview is None:
            self.cloud.mark_centers(V)
        else:
            ordered = V[np.argsort(V.mean(axis=1))]  # the best particle may number them otherwise
            U = self.preview.memberships(ordered, self.m)
            self.preview.show(self.labels, self.preview.labels(U))
        return Words(
            str(t), self._caption(notes[t], t, run.history.objective[t] / run.samples.w.sum())
        )

    def _places(self, Z: Floats) -> Floats:
        """(N, marks, 2) points: one a particle on the landscape, or else one for each centre."""
        if self.has_landscape:
            return Z.transpose(1, 2, 0)
        values = Z.mean(axis=2).T
        return np.dstack([values, np.indices(values.shape)[0]])

    def _draw_particles(self, note: Stage, V: Floats) -> None:
        ax, origins, ends = self.where, self._places(note.origins), self._places(note.proposals)
        if not note.moves:
            ax.plot(*ends.reshape(-1, 2).T, "o", color=INK, ms=4)
        else:
            last = note.moves[-1]
            kinds = (~last.uphill, last.uphill & last.accepted, last.uphill & ~last.accepted)
            for chosen, (shade, marker) in zip(kinds, OUTCOMES.values(), strict=True):
                start, end = origins[chosen].reshape(-1, 2), ends[chosen].reshape(-1, 2)
                paths = LineCollection(list(np.stack([start, end], 1)), color=shade, linewidth=0.9)
                ax.add_collection(paths, autolim=False)
                ax.plot(*end.T, marker, color=shade, ms=6.5, mec="white", mew=0.4)
        best = V.T if self.has_landscape else np.column_stack([V.mean(axis=1), -np.ones(len(V))])
        if self.has_landscape:  # the landscape is symmetric: mark the side that the swarm is on
            sides = np.vstack([best, best[:, ::-1]])
            best = sides[[np.linalg.norm(sides - np.median(ends, axis=0), axis=1).argmin()]]
        ax.plot(*best.T, "*", color="#F0E442", mec=INK, ms=12)

    def _draw_chances(self, note: Stage) -> None:
        rises = self.variance * np.geomspace(SMALLEST, 10, 200)
        self.chances.plot(rises, acceptance(rises, note.temperature), color=INK, linewidth=1.2)
        if note.moves:
            delta, chance, accepted, uphill = map(np.concatenate, zip(*note.moves, strict=True))
            styles = list(OUTCOMES.values())[1:]
            for chosen, (shade, marker) in zip((accepted, ~accepted), styles, strict=True):
                x, y = delta[uphill & chosen].clip(rises[0], rises[-1]), chance[uphill & chosen]
                self.chances.plot(x, y, marker, color=shade, ms=6.5, mec="white", mew=0.4)

    def _caption(self, note: Stage, t: int, J: float) -> str:
        text = "The start: the particles are scattered at random."
        if note.moves:
            _, _, accepted, uphill = map(np.concatenate, zip(*note.moves, strict=True))
            text = f"Stage {t}: {uphill.sum()} of {len(uphill)} proposals went uphill"
            if self.anneals:
                text += f", and {accepted[uphill].sum()} of those were accepted"
                text += f" at T = {note.temperature:.3g}"
            text += "."
        return f"{text} The best J per sample is {J:.6g}, after {note.evaluations:,} evaluations."
