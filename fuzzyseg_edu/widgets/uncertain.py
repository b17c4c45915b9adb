"""Figures for the ideas behind uncertain memberships: the lift, the footprint and the switch."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ..core import equations as eq
from ..inputs import some_numbers
from ..methods.uncertain.ifcm import lift
from ..methods.uncertain.it2fcm import membership_bounds, switched_means
from .cloud import HANDLE_HEIGHT
from .live import ALERT, GREY, INK, Axis, Chart, Figure, View, class_color, live

PARTS = {"membership t": INK, "non-membership r": GREY, "hesitation π": ALERT}
SMALL_STEP = 1e-7


class Lift(Figure):
    """What does Yager's α do to a value's triple, and to the distance between nearby values?"""

    title = "The intuitionistic lift"
    played = "alpha", (1, 0.85, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2)
    alpha, t = 0.85, 0.04

    def move(self, x: float, y: float) -> None:
        self.t = float(np.clip(round(x, 2), 0.01, 0.99))  # at 0 the stretch is infinite

    def draw(self) -> View:
        t = np.union1d(np.linspace(0, 0.999, 120) ** 2, self.t)  # closer where the curves are steep
        at, triples = t.searchsorted(self.t), lift(t[:, None], self.alpha)
        steps = lift(t[:, None] + SMALL_STEP, self.alpha) - triples
        stretch = np.linalg.norm(steps, axis=1) / (np.sqrt(2) * SMALL_STEP)
        x = Axis("value t", 0, 1)
        parts = Chart("The triple: drag the value", x, Axis("degree", 0, 1.2, ticks=[0, 0.5, 1]))
        for part, (name, color) in zip(triples.T, PARTS.items(), strict=True):
            parts.line(t, part, color, dashed=color == GREY, name=name)
        parts.segments(self.t, 0, self.t, HANDLE_HEIGHT, width=1)
        parts.points(self.t, triples[at], [*PARTS.values()], 9)
        parts.handle("Value t", self.t, HANDLE_HEIGHT, GREY, self.move, step=0.01)
        ruler = Chart("The stretch of a small step", x, Axis("stretch", 0, 5))
        ruler.line([0, 1], 1, GREY, width=1, name="no stretch, as at α = 1")
        ruler.line(t, stretch)
        ruler.points(self.t, stretch[at], GREY, 10, outline=INK)
        _, r, pi = abs(triples[at])  # never −0.00
        caption = f"At α = {self.alpha:g}, t = {self.t:g} has r = {r:.2f} and π = {pi:.2f}. "
        caption += f"A small step from it counts {stretch[at]:.2f} times as much as at α = 1."
        return View([self.slider("alpha", "Yager's α", 0.2, 1, 0.01)], [[parts, ruler]], caption)


class Footprint(Figure):
    """Where do two fuzzifiers disagree? The band between their memberships, for grey centres."""

    title = "The footprint of uncertainty"
    played = "m2", (3, 3.5, 4, 5, 6, 8, 10)

    def __init__(self, centers: Sequence[float] = (60, 130, 220)) -> None:
        self.V = np.sort(some_numbers(centers, "centers")).astype(float)
        self.axis, self.m1, self.m2 = Axis.around("grey level", self.V, 0.2), 2.0, 3.0

    def move(self, i: int, x: float, y: float) -> None:
        self.V[i] = x

    def draw(self) -> View:
        x = np.union1d(np.linspace(self.axis.start, self.axis.end, 225), self.V)
        D = eq.squared_distances(x[:, None], self.V[:, None])
        lower, upper = membership_bounds(D, self.m1, self.m2)
        y = Axis("membership", 0, 1.2, ticks=[0, 0.5, 1])
        chart = Chart("Drag the centres", self.axis, y, height=220)
        for i, (v, first) in enumerate(zip(self.V, eq.memberships(D, self.m1), strict=True)):
            chart.area(x, lower[i], upper[i], class_color(i))
            chart.line(x, first, class_color(i))
            chart.handle(f"Centre {i}", v, HANDLE_HEIGHT, class_color(i), partial(self.move, i))
        widest = (upper - lower).max()
        caption = f"The solid line uses m₁ = {self.m1:g}, and the other edge m₂ = {self.m2:g}. "
        caption += f"The widest interval is {widest:.2f}." if widest else "The band has no width."
        sliders = [self.slider(*name, 1.1, 10, 0.05) for name in (("m1", "m₁"), ("m2", "m₂"))]
        return View(sliders, [[chart]], caption)


class Switch(Figure):
    """Which pulls, between a and b, give the lowest mean of the rising values x?"""

    title = "The switch point of type reduction"

    def __init__(self, x: ArrayLike, a: ArrayLike, b: ArrayLike) -> None:
        x, a, b = self.x, self.a, self.b = [np.array(given, dtype=float) for given in (x, a, b)]
        fits = x.ndim == 1 and x.shape == a.shape == b.shape and 1 < len(x) <= 30
        if not (fits and all(np.diff(x) > 0) and all((0 < a) & (a <= b) & np.isfinite(x + b))):
            raise ValueError("Give 2 to 30 rising values x, with pulls 0 < a ≤ b for each.")
        self.means = switched_means(x, b[None], a[None])[0]
        self.axis = Axis.around("value x", x, 0.12)
        edges = np.r_[self.axis.start, x, self.axis.end]
        places = ((edges[:-1] + edges[1:]) / 2).tolist()
        self.played, self.place = ("place", places), places[0]

    def move(self, x: float, y: float) -> None:
        self.place = x

    def draw(self) -> View:
        x, means, top, gap = self.x, self.means, 1.15 * self.b.max(), np.diff(self.x).min()
        q, best = int(x.searchsorted(self.place)), means.argmin()
        pulls = Chart("Drag the switch", self.axis, Axis("pull", 0, 1.1 * top), width=340)
        pulls.boxes(x - gap / 5, self.a, x + gap / 5, self.b, "#8888", name="allowed pulls")
        pulls.points(x, np.r_[self.b[:q], self.a[q:]], size=9, name="chosen pull")
        pulls.line(means[q], [0, top], ALERT, name="mean")
        pulls.line(self.place, [0, top], width=1, dashed=True, name="switch")
        pulls.handle("Switch", self.place, top, GREY, self.move, step=gap / 2)
        every = np.arange(len(means))
        across = Axis("switch point q", -0.5, len(x) + 0.5, ticks=every.tolist())
        curve = Chart("The mean at each switch point", across, Axis.around("mean", means, 0.15))
        curve.line(every, means, GREY)
        curve.points(best, means[best], INK, 17, "diamond", name="Karnik and Mendel's answer")
        curve.points(q, means[q], ALERT, 9)
        if means[q] - means[best] < 1e-9 * gap:
            verdict = "This is the lowest: no change of a pull would lower it."
        elif q < best:
            verdict = f"The value {x[q]:g} lies below it, so that value should pull harder."
        else:
            verdict = f"The value {x[q - 1]:g} lies above it, so that value should pull less."
        return View([], [[pulls, curve]], f"With q = {q}, the mean is {means[q]:.4g}. {verdict}")


lift_explorer, footprint_explorer, switch_explorer = live(Lift), live(Footprint), live(Switch)
