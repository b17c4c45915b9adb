"""The sweep figure: how do results change with one setting? They are computed beforehand."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .. import metrics, pictures
from ..arrays import Integers
from ..inputs import image_data, label_array
from ..result import Result
from ..selection import PREVIEW_SIDE
from .live import GREY, INK, Axis, Chart, Figure, View, live, picture

# Methods are not classes, so they get no class colours.
COLORS = (INK, "#AA4499", GREY, "#7F6FE0", "#999933")
SHAPES: Any = ("circle", "square", "triangle-up", "diamond", "triangle-down")
Panel = Result | np.ndarray


class Steps(Figure):
    """Pictures for each value of a setting, which a slider or a click on a chart chooses."""

    def __init__(self, name: str, ticks: list[str], shape: tuple[int, ...], first: int = 0) -> None:
        self.title, self.name, self.ticks = f"{name}: the results of each value", name, ticks
        self.at, self.played = first, ("at", [*range(first, len(ticks)), *range(first)])
        self.photos: list[dict[str, pictures.RGB]] = [{} for _ in ticks]
        self.is_thinned = len(shape) > 1 and max(shape[-2:]) > PREVIEW_SIDE

    def pick(self, x: float, _: float) -> None:
        self.at = int(np.clip(round(x), 0, len(self.ticks) - 1))

    def chart(self, title: str, y: Axis, height: int) -> Chart:
        x = Axis(self.name, -0.4, len(self.ticks) - 0.6, ticks=dict(enumerate(self.ticks)))
        chart = Chart(title, x, y, height=height)
        chart.boxes(self.at - 0.2, y.start, self.at + 0.2, y.end, "#8884")
        chart.on_pick(f"Choose a value: {title}", self.at, y.start, self.pick, step=1)
        return chart

    def view(self, charts: list[Chart], caption: str, table: Sequence[list[str]] = ()) -> View:
        photos, places = self.photos[self.at], {tick: at for at, tick in enumerate(self.ticks)}
        width = 140 if len(photos) == 4 else 100  # on a phone, none is left alone in its line
        rows = [[picture(title, rgb, width) for title, rgb in photos.items()], charts]
        caption += " The pictures are thinned for display." * self.is_thinned
        return View([self.choice("at", self.name, places, ordered=True)], rows, caption, table)


class Sweep(Steps):
    """Pictures for each value of a setting, over curves of the results' accuracy.

    Args:
        truth: The 2-D classes. If it has thin lines, their accuracy gets a curve too.
        name: What the slider sets.
        steps: For each of its labels, the same titled panels: results, or pictures to show as they
            are. At most five may be results.
        first: The position at which the slider starts.
    """

    def __init__(
        self, truth: Integers, name: str, steps: Mapping[str, Mapping[str, Panel]], first: int = 0
    ) -> None:
        truth, panels = label_array(truth, "truth"), [*steps.values()]
        kinds = {tuple((t, isinstance(p, Result)) for t, p in step.items()) for step in panels}
        results: dict[str, list[Integers]] = {}
        for title, panel in (item for step in panels for item in step.items()):
            if isinstance(panel, Result):
                results.setdefault(title, []).append(panel.labels)
        if not 0 < len(results) <= len(COLORS) or len(kinds) > 1:
            raise ValueError("Every step needs the same titles, of which one to five are results.")
        if first not in range(len(steps)):
            raise ValueError(f"first must be the position of one of the {len(steps)} steps.")
        super().__init__(name, [*steps], truth.shape, first)
        counted = np.all([labels >= 0 for runs in results.values() for labels in runs], axis=0)
        measures = {"Accuracy": metrics.accuracy}
        if counted.shape == truth.shape and np.mean(metrics.thin_pixels(truth) & counted) > 0.005:
            measures["Accuracy on thin lines"] = metrics.thin_accuracy
        self.curves = {
            measure: {t: [100 * score(truth, run) for run in runs] for t, runs in results.items()}
            for measure, score in measures.items()
        }
        self.photos = [{t: _thinned(truth, p) for t, p in step.items()} for step in panels]

    def draw(self) -> View:
        charts, caption = [], f"{self.name}: {self.ticks[self.at]}."
        for measure, curves in self.curves.items():
            charts.append(chart := self.chart(measure, Axis.around("%", [*curves.values()]), 140))
            for (title, values), color, shape in zip(curves.items(), COLORS, SHAPES, strict=False):
                chart.line(range(len(values)), values, color)
                chart.points(range(len(values)), values, color, 8, shape, name=title)
            scores = (f"{values[self.at]:.1f}% for {title}" for title, values in curves.items())
            caption += f" {measure}: {'; '.join(scores)}."
        return self.view(charts, caption)


def _thinned(truth: Integers, panel: Panel) -> pictures.RGB:
    if not isinstance(panel, Result):
        return pictures.photo(image_data(panel), PREVIEW_SIDE)
    labels = metrics.match_clusters(truth, panel.labels)
    return pictures.paint(labels[pictures.view(labels.shape, PREVIEW_SIDE)])


sweep_explorer = live(Sweep)
