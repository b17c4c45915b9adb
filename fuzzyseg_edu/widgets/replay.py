"""The figure for any method: its labels, centres and objective at some moments of its run."""

from copy import copy
from dataclasses import replace

import numpy as np

from .. import pictures
from ..arrays import Floats, Integers
from ..core import State, equations as eq
from ..result import Result
from .cloud import Cloud
from .live import ALERT, GREY, Axis, Chart, Figure, Preview, View, live

MOST_MOMENTS = 9
LONGEST_SIDE = 160
LEVELS = 100  # memberships are kept in hundredths, since they travel with the page


class Replay(Figure):
    """Step through any method's run, and read a pixel's memberships at each moment.

    The method is run once more, to get those memberships.
    """

    def __init__(self, result: Result) -> None:
        history, self.title = result.history, f"A run of {result.method.name}"
        self.J, self.centers, self.converged = history.objective, history.centers, result.converged
        times = np.unique(np.geomspace(1, len(history), MOST_MOMENTS).round().astype(int)) - 1
        self.played, self.t = ("t", times.tolist()), 0
        self.cloud = Cloud(result, history.centers)
        self.preview = Preview(result.data, LONGEST_SIDE) if result.labels.ndim > 1 else None
        self.pixel = self.preview.middle if self.preview else (0, 0)
        self.U, self.labels = dict[int, np.ndarray](), dict[int, Integers]()
        for t, state in enumerate(result.replay()):
            if t in times:
                self.keep(result, t, state)

    def keep(self, result: Result, t: int, state: State) -> None:
        """Store what is drawn of the state after t iterations. A subclass may store more."""
        index = state.samples.index[self.preview.at] if self.preview else self.cloud.rows
        U = result.method.memberships(state, index.ravel())[result.order]
        self.U[t] = (
            (LEVELS * U * (index.ravel() >= 0)).round().astype(np.uint8).reshape(-1, *index.shape)
        )
        self.labels[t] = np.where(index >= 0, eq.labels(U).reshape(index.shape), -1)
        if self.preview and t == result.n_iter:  # a method may clean up its last labels
            self.labels[t] = result.labels[self.preview.at]

    def pick(self, x: float, y: float) -> None:
        self.pixel = self.preview.pixel(x, y) if self.preview else self.pixel

    def picture_row(self, preview: Preview) -> list[Chart]:
        return [
            preview.chart(),
            preview.chart("Labels", pictures.paint(self.labels[self.t])),
            preview.chart("Memberships", pictures.blend(self.U[self.t] / LEVELS)),
        ]

    def chart_row(self) -> list[Chart]:
        space = self.cloud.chart("Centres", None if self.preview else self.U[self.t] / LEVELS)
        self.cloud.draw_centers(space, self.centers[self.t])
        return [space, self.curve("Objective", "J", self.J)]

    def curve(self, title: str, name: str, values: Floats) -> Chart:
        """A quantity over the whole run, with the present moment marked."""
        t = np.arange(len(values))
        x = replace(Axis.around("iteration", t), ticks=t.tolist() if len(t) < 5 else None)
        chart = Chart(title, x, Axis.around(name, values, 0.1), width=260)
        chart.line(t, values, GREY)
        chart.points(self.t, values[self.t], ALERT, 10)
        return chart

    def caption(self) -> str:
        text = f"After iteration {self.t}" if self.t else "At the start"
        ending = f" The run {'has converged' if self.converged else 'ends without converging'}."
        return f"{text}, the objective is {self.J[self.t]:.6g}." + ending * self.is_finished

    def printed(self) -> View:
        ended = copy(self)
        ended.t = self.played[1][-1]
        return ended.draw()

    def draw(self) -> View:
        control = self.choice("t", "Iteration", {str(t): t for t in self.U}, ordered=True)
        if not self.preview:
            return View([control], [self.chart_row()], self.caption())
        row, column = self.pixel
        charts = self.preview.offer_pixels(self.picture_row(self.preview), self.pixel, self.pick)
        u = self.U[self.t][:, *self.preview.thinned(self.pixel)] / LEVELS
        shares = ", ".join(f"{share:.2f}" for share in u)
        words = f"The pixel at row {row}, column {column} has the memberships {shares}."
        return View([control], [charts, self.chart_row()], f"{self.caption()} {words}")


variant_player = live(Replay)
