"""The iteration figure: what does each half of an iteration change?"""

from copy import copy
from typing import NamedTuple

import numpy as np

from ..api import segment
from ..arrays import Floats
from ..core import State, equations as eq
from ..core.loop import settled
from ..inputs import Image, whole_number
from ..methods import fcm
from ..result import Result
from .centers import MIXED, Centers
from .live import ALERT, GREY, INK, Axis, Chart, View, button, class_color, live, upload

MOST_CLUSTERS = 8
STRIDE_GROWTH = 1.6  # Play shows ever fewer of the late iterations, in which little changes


class Moment(NamedTuple):
    """The centres and the objective after a number of iterations, which may end in a half."""

    time: float
    centers: Floats
    objective: float


class Iterations(Centers):
    """Run FCM one half-iteration at a time, from a result's start or from centres that you drag.

    It suits FCM, and any method that filters or pools an image and then runs FCM. It follows the
    textbook's iterations, also where the result's run was accelerated.

    Args:
        result: From ``segment`` or ``cluster``.
        half_steps: How many iterations Play shows half by half. Later ones are shown whole, and
            thinned out to a few.
    """

    title = "The iterations of FCM"

    def __init__(self, result: Result, half_steps: int = 3) -> None:
        super().__init__(result, result.history.centers[0])
        self.half_steps, self.c = whole_number(half_steps, "half_steps", 0), result.n_clusters
        self.tol, self.takes_pictures = result.method.tol, type(result.method) is fcm
        self.begin()

    def begin(self) -> None:
        """Make the present centres the start of a new run."""
        self.deciding, self.has_converged, self.path = self.V, False, list[Moment]()
        self.record(0)

    def restart(self) -> None:
        self.V = self.path[0].centers
        self.begin()

    def move_center(self, i: int, x: float, y: float) -> None:
        super().move_center(i, x, y)
        self.begin()

    def draw_start(self) -> None:
        """New centres for a new c, numbered from dark to bright."""
        self.c, self.map = min(self.c, self.samples.n_distinct), MIXED
        V = fcm(self.m).start(self.samples, self.c, np.random.default_rng(0))
        self.V = V[np.argsort(V.mean(axis=1))]
        self.begin()

    def load(self, image: Image) -> None:
        vars(self).update(vars(Iterations(segment(image, self.c, fcm(self.m)), self.half_steps)))

    @property
    def time(self) -> float:
        return self.path[-1].time

    def weights(self) -> Floats:
        return eq.pulls(self.memberships(self.samples.X), self.samples.w, self.m)

    def record(self, time: float) -> None:
        J = eq.objective(self.weights(), self.samples.distances(self.V))
        self.path = [*self.path, Moment(time, self.V, float(J))]

    def step(self) -> None:
        """Half an iteration: the centre update, or else the membership update."""
        if self.time % 1 == 0:
            self.V = eq.weighted_mean(self.samples.X, self.weights(), self.V)
            self.record(self.time + 0.5)
            return
        self.deciding = self.V
        self.record(self.time + 0.5)
        states: list[State] = [State(self.samples, V, J) for _, V, J in self.path[-3:]]
        self.has_converged = settled(states[0], states[-1], self.tol) is not None

    @property
    def is_finished(self) -> bool:
        return self.has_converged or self.time >= fcm.max_iter

    def advance(self) -> None:
        if self.is_finished:
            self.restart()
            return
        is_early = self.time < self.half_steps
        goal = self.time + 0.5 if is_early else np.ceil(STRIDE_GROWTH * self.time + 0.1)
        while self.time < goal and not self.is_finished:
            self.step()

    def printed(self) -> View:
        ended = copy(self)
        while not ended.is_finished:
            ended.advance()
        return ended.draw()

    def draw(self) -> View:
        most = max(min(MOST_CLUSTERS, self.samples.n_distinct), self.c)
        controls = [
            button("Half step", self.step),
            button("Restart", self.restart),
            self.slider("c", "Clusters c", min(2, self.c), most, step=1, then=self.draw_start),
            self.slider("m", "Fuzzifier m", 1.05, max(6, self.m), step=0.05, then=self.begin),
            *self.map_choice(),
        ]
        if self.preview and self.takes_pictures:
            controls.append(upload("Your own picture…", self.load))
        space = self.feature_space("Drag the centres")
        if not self.cloud.is_histogram:
            trails = self.cloud.project(np.array([moment.centers for moment in self.path[::2]]))
            for i in range(self.c):
                space.line(trails[:, i, 0], trails[:, i, 1], class_color(i), dashed=True)
        self.cloud.draw_centers(space, self.V, self.move_center)
        rows = [self.picture_row(), [space, self.objective_chart()]]
        return View(controls, rows, f"{self.progress()} {self.words()}", self.table())

    def objective_chart(self) -> Chart:
        time, _, J = map(np.array, zip(*self.path, strict=True))
        last = max(4, time[-1])
        x, y = Axis("iteration", -0.04 * last, 1.04 * last), Axis("J", 0, 1.1 * J[0] or 1)
        chart = Chart("Objective", x, y, width=260)
        chart.line(time, J, GREY)
        early = slice(2 * self.half_steps + 7)
        chart.points(time[early][1::2], J[early][1::2], GREY, 6, "square", name="centres moved")
        chart.points(time[early][::2], J[early][::2], INK, 6, name="memberships updated")
        chart.points(time[-1], J[-1], "transparent", 14, outline=ALERT)
        return chart

    def progress(self) -> str:
        t = int(np.ceil(self.time))
        if self.is_finished:
            text = f"The run {'has converged' if self.has_converged else 'stops'} at iteration {t}."
        elif t == 0:
            text = "The start: the centres are placed, and the memberships follow from them."
        elif self.time % 1:
            text = f"Iteration {t}, first half: the centres move. The memberships stand still."
        else:
            text = f"Iteration {t}, second half: the memberships catch up with the centres."
        return f"{text} J = {self.path[-1].objective:.6g}."


iteration_player = live(Iterations)
