"""The iteration player: what does each half of an iteration change?"""

from typing import NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..arrays import Floats
from ..core import blocks, equations as eq
from ..core.fast.anderson import LEAP
from ..inputs import whole_number
from ..pictures import blend
from ..plots import HIGHLIGHT, INK, STYLE, WIDTH, Cloud, color, membership_picture, stacked
from ..result import Result
from .frames import Recorder, Words
from .player import Player
from .preview import Preview

MOST_MAPS = 8
LATE_FRAMES = 5
SOME = slice(1000)  # enough samples to tell one rule from another


class Moment(NamedTuple):
    """The centres of iteration t, with the memberships of iteration t or, if ``half``, of t − 1."""

    t: int
    half: bool
    objective: float

    @property
    def time(self) -> float:
        return self.t - self.half / 2


def iteration_player(result: Result, half_steps: int = 5) -> Player:
    """Replay a run: labels, memberships, centres and the objective.

    It suits any method whose memberships follow from its centres alone.

    Args:
        result: From ``segment`` or ``cluster``.
        half_steps: How many iterations to show half by half. Later ones are shown whole, and
            thinned out to a few.
    """
    if not follows_centers(result):
        raise ValueError(f"{result.method.name} cannot be replayed from its centres: use explore.")
    shown = moments(result, whole_number(half_steps, "half_steps", 0))
    with mpl.rc_context(STYLE):
        board = _Board(result, shown)
        recorder = Recorder(board.figure)
    frames = recorder.frames(board.draw, range(len(shown)))
    return Player.with_slider(frames, "Iteration")


def follows_centers(result: Result) -> bool:
    """Whether the run's memberships came from its centres and costs, by FCM's rule."""
    state, method = next(result.replay()), result.method
    by_rule = eq.memberships(method.costs(state.samples, state.centers, SOME), method.m)
    return state.U is None and np.allclose(method.memberships(state, SOME), by_rule)


def moments(result: Result, half_steps: int) -> list[Moment]:
    """The moments of a run that the player shows, in order."""
    J, last = result.history.objective, result.n_iter
    if LEAP in result.history.notes:  # a leap has no halves
        half_steps = min(half_steps, result.history.notes.index(LEAP) - 1)
    shown = [Moment(0, False, J[0])]
    for t in range(1, min(half_steps, last) + 1):
        shown += [Moment(t, True, _objective_after_move(result, t)), Moment(t, False, J[t])]
    if last > half_steps:
        # Later frames are spaced evenly along the centres' path, so that each shows a change.
        moves = np.linalg.norm(np.diff(result.history.centers[half_steps:], axis=0), axis=(1, 2))
        marks = np.linspace(0, moves.sum(), LATE_FRAMES, endpoint=False)[1:]
        late = half_steps + 1 + np.searchsorted(np.cumsum(moves), marks)
        shown += [Moment(t, False, J[t]) for t in sorted({*late.tolist(), last})]
    return shown


def _objective_after_move(result: Result, t: int) -> float:
    old, new = result.history.centers[t - 1 : t + 1]
    J, samples, method = 0.0, result.samples, result.method
    for k in blocks(samples.X, len(new)):
        U = eq.memberships(method.costs(samples, old, k), method.m)
        J += float(eq.objective(eq.pulls(U, samples.w[k], method.m), method.costs(samples, new, k)))
    return J


class _Board:
    """The figure's fixed parts, and how to draw one moment on them."""

    def __init__(self, result: Result, shown: list[Moment]) -> None:
        self.result, self.shown, self.m = result, shown, result.method.m
        V, samples = result.history.centers[-1], result.samples
        costs, distances = result.method.costs(samples, V, SOME), samples.distances(V, SOME)
        self.is_by_distance = np.array_equal(costs, distances)
        self.preview = Preview(result) if result.labels.ndim > 1 else None
        if self.preview is None:
            self.figure = Figure(figsize=(WIDTH, 2.9))
            left, self.curve = self.figure.subplots(1, 2, width_ratios=(3, 2))
        else:
            left, self.curve = self._lay_out_pictures(self.preview)
        self.cloud = Cloud(left, result, result.history.centers)
        kind = "the histogram" if self.cloud.is_histogram else "the cloud of samples"
        left.set_title(f"Centres on {kind}")
        if self.cloud.is_histogram and not self.is_by_distance:
            left.set_ylabel("relative count")
        self._lay_out_curve()

    def _lay_out_pictures(self, preview: Preview) -> tuple[Axes, Axes]:
        maps = [f"Membership {i}" for i in range(min(self.result.n_clusters, MOST_MAPS))]
        titles = [preview.name, "Labels", *maps]
        rows = 1 if WIDTH / len(titles) * preview.aspect > 1.3 or len(titles) < 5 else 2
        if len(titles) % rows:
            titles.insert(2, "Memberships, mixed")
        columns = len(titles) // rows
        height = rows * (min(WIDTH / columns * preview.aspect, 2) + 0.25)
        self.figure, top, bottom = stacked(height, 2.5)
        axes = list(top.subplots(rows, columns).flat)
        for ax, title in zip(axes, titles, strict=True):
            preview.prepare(ax, title)
        self.labels, self.mixed, self.maps = axes[1], axes[2 : -len(maps)], axes[-len(maps) :]
        left, right = bottom.subplots(1, 2, width_ratios=(3, 2))
        return left, right

    def _lay_out_curve(self) -> None:
        whole = [Moment(t, False, J) for t, J in enumerate(self.result.history.objective)]
        path = sorted({*whole, *self.shown}, key=lambda moment: moment.time)
        self.curve.plot([p.time for p in path], [p.objective for p in path], color="#bbbbbb")
        self.curve.set_xscale("symlog", linthresh=4, linscale=0.8)
        last = max(self.result.n_iter, 1)
        ticks = [t for t in (0, 1, 2, 3, 5, 10, 20, 50, 100, 300, 1000) if t <= last]
        self.curve.set_xticks(ticks, map(str, ticks))
        self.curve.minorticks_off()
        self.curve.set(title="Objective", xlabel="iteration", ylabel="J", xlim=(-0.3, 1.15 * last))
        self.curve.update_datalim([(0, 0)])
        self.curve.autoscale(axis="y")
        self.curve.plot([], [], "s", color=INK, mfc="white", ms=4.5, label="centres moved")
        self.curve.plot([], [], "o", color=INK, ms=4, label="memberships updated")
        self.curve.legend(fontsize=8.5, handletextpad=0.1, borderaxespad=0.1)

    def draw(self, at: int) -> Words:
        moment, trail = self.shown[at], self.result.history.centers
        deciding = trail[moment.t - moment.half]
        if self.preview is not None:
            U = self.preview.memberships(deciding, self.m)
            self.preview.show(self.labels, self.preview.labels(U))
            for ax in self.mixed:
                self.preview.show(ax, blend(U))
            for i, ax in enumerate(self.maps):
                self.preview.show(ax, membership_picture(U[i], i))
        if not self.cloud.is_histogram:
            self._draw_scatter(deciding, trail[: moment.t + 1])
        if self.is_by_distance:  # otherwise a value alone does not fix its memberships
            self.cloud.draw_memberships(deciding, self.m)
        self.cloud.mark_centers(trail[moment.t])
        for half, marker, face, size in ((True, "s", "white", 4.5), (False, "o", INK, 4)):
            past = [(p.time, p.objective) for p in self.shown[: at + 1] if p.half == half]
            self.curve.plot(*np.reshape(past, (-1, 2)).T, marker, color=INK, mfc=face, ms=size)
        self.curve.plot(moment.time, moment.objective, "o", ms=11, mfc="none", mec=HIGHLIGHT, mew=2)
        label = f"{moment.t - 1 or ''}½" if moment.half else str(moment.t)
        return Words(label, self._caption(at))

    def _draw_scatter(self, deciding: Floats, trail: Floats) -> None:
        ax = self.cloud.ax
        if self.preview is None:  # a table has no picture, so its points carry the memberships
            D = self.result.method.costs(self.result.samples, deciding, self.cloud.rows)
            self.cloud.shade(eq.memberships(D, self.m))
        for i, path in enumerate(self.cloud.project(trail).swapaxes(0, 1)):
            ax.plot(*path.T, color="white", linewidth=3.5)
            ax.plot(*path.T, color=color(i), linewidth=1.8)

    def _caption(self, at: int) -> str:
        moment = self.shown[at]
        if at == 0:
            text = "The start: the centres are placed, and every sample is shared among them."
        elif moment.half:
            text = (
                f"Iteration {moment.t}, first half: each centre moves to where J is lowest. "
                "The memberships stand still."
            )
        elif self.shown[at - 1].half:
            text = (
                f"Iteration {moment.t}, second half: the memberships are updated. "
                "The centres stand still."
            )
        else:
            text = f"After iteration {moment.t}."
        if at == len(self.shown) - 1:
            ending = "has converged" if self.result.converged else "ends without converging"
            text += (
                f" The run {ending}{': centres merged' * (self.result.stop_reason == 'merged')}."
            )
        if self.preview is not None and self.result.n_clusters > MOST_MAPS:
            text += f" Only the first {MOST_MAPS} memberships are mapped."
        return f"{text} J = {moment.objective:.5g}."
