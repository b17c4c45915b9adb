"""The sweep figure: how do results change with one setting? They are computed beforehand."""

from collections.abc import Mapping

import numpy as np

from .. import metrics, pictures
from ..arrays import Integers
from ..inputs import image_data, label_array
from ..result import Result
from .live import GREY, INK, Axis, Chart, Figure, View, live, picture

LONGEST_SIDE = 256
# Methods are not classes, so they get no class colours.
COLORS = (INK, GREY, "#AA4499", "#7F6FE0", "#999933")
SHAPES = ("circle", "square", "triangle-up", "diamond", "triangle-down")
Panel = Result | np.ndarray


class Sweep(Figure):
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
        counted = np.all([labels >= 0 for runs in results.values() for labels in runs], axis=0)
        measures = {"Accuracy": metrics.accuracy}
        if counted.shape == truth.shape and np.mean(metrics.thin_pixels(truth) & counted) > 0.005:
            measures["Accuracy on thin lines"] = metrics.thin_accuracy
        self.curves = {
            measure: {t: [100 * score(truth, run) for run in runs] for t, runs in results.items()}
            for measure, score in measures.items()
        }
        self.photos = [{t: _thinned(truth, p) for t, p in step.items()} for step in panels]
        self.title, self.name, self.ticks = f"Results for each value of {name}", name, [*steps]
        self.at, self.played = first, ("at", range(len(steps)))
        self.note = " The pictures are thinned." * (max(truth.shape) > LONGEST_SIDE)

    def pick(self, x: float, _: float) -> None:
        self.at = int(np.clip(round(x), 0, len(self.ticks) - 1))

    def chart(self, measure: str) -> Chart:
        curves, ticks = self.curves[measure], dict[float, str](enumerate(self.ticks))
        x = Axis(self.name, -0.4, len(ticks) - 0.6, ticks=ticks)
        chart = Chart(measure, x, Axis.around("%", [*curves.values()], 0.08), height=140)
        chart.boxes(self.at - 0.2, chart.y.start, self.at + 0.2, chart.y.end, "#8884")
        for (title, values), color, shape in zip(curves.items(), COLORS, SHAPES, strict=False):
            chart.line([*ticks], values, color)
            chart.points([*ticks], values, color, 8, shape, name=title)  # type: ignore[arg-type]
        chart.on_pick(f"Choose a value: {measure}", self.at, chart.y.start, self.pick, step=1)
        return chart

    def draw(self) -> View:
        places = {tick: at for at, tick in enumerate(self.ticks)}
        photos = [picture(title, rgb) for title, rgb in self.photos[self.at].items()]
        caption = f"{self.name}: {self.ticks[self.at]}."
        for measure, curves in self.curves.items():
            scores = (f"{values[self.at]:.1f}% for {title}" for title, values in curves.items())
            caption += f" {measure}: {'; '.join(scores)}."
        control = self.choice("at", self.name, places, ordered=True)
        return View([control], [photos, [*map(self.chart, self.curves)]], caption + self.note)


def _thinned(truth: Integers, panel: Panel) -> pictures.RGB:
    if not isinstance(panel, Result):
        return pictures.photo(image_data(panel), LONGEST_SIDE)
    labels = metrics.match_clusters(truth, panel.labels)
    return pictures.paint(labels[pictures.view(labels.shape, LONGEST_SIDE)])


sweep_explorer = live(Sweep)
