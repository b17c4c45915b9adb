"""The figure of the validity indices: which number of clusters does each prefer?"""

from collections.abc import Mapping, Sequence

import numpy as np

from .. import metrics, pictures
from ..arrays import Floats, Integers
from ..result import Result
from ..selection import INDICES, PREVIEW_SIDE, Choice, best_counts
from .live import ALERT, GREY, Axis, Chart, View, live
from .sweeps import Steps


class Counts(Steps):
    """Each number of clusters, with its labels if they are an image's, and every index's value."""

    def __init__(
        self, one: Result, counts: Sequence[int], curves: Mapping[str, Floats], maps: list[Integers]
    ) -> None:
        super().__init__("Clusters c", [str(c) for c in counts], one.labels.shape)
        self.curves, self.best = curves, best_counts(range(len(counts)), curves)
        if one.labels.ndim > 1:
            photo = pictures.photo(one.data, PREVIEW_SIDE)
            name = "Image" if one.labels.ndim == 2 else "Middle slice"
            self.photos = [{name: photo, "Labels": pictures.paint(labels)} for labels in maps]

    def draw(self) -> View:
        names = dict[float, str](enumerate(reversed([*self.curves])))  # the first is on top
        y = Axis("", -0.5, len(names) - 0.5, ticks=names)
        chart = self.chart("Each index, on a scale of its own", y, 44 * len(names))
        table = [["index", "value", "good is", "its choice"]]
        for row, (name, values) in enumerate(self.curves.items()):
            _draw_in_row(chart, len(names) - 1 - row, values, self.best[name])
            good = "high" if INDICES[name] else "low"
            table.append([name, f"{values[self.at]:.4g}", good, self.ticks[self.best[name]]])
        choosers = ", ".join(name for name, at in self.best.items() if at == self.at)
        verdict = f"is chosen by {choosers}" if choosers else "is not the choice of any index"
        return self.view([chart], f"c = {self.ticks[self.at]} {verdict}.", table)


def _draw_in_row(chart: Chart, row: int, values: Floats, best: int) -> None:
    """An index's curve, from its lowest to its highest value. An infinite one lies at the top."""
    finite = values[np.isfinite(values)] if np.isfinite(values).any() else [0]
    heights = np.interp(values, [min(finite), max(finite)], [row - 0.33, row + 0.33])
    chart.segments(chart.x.start, row + 0.5, chart.x.end, row + 0.5, "#8884", 1)
    chart.line(range(len(values)), heights, GREY)
    chart.points(range(len(values)), heights, size=4)
    chart.points(best, heights[best], ALERT, 12, "diamond", name="its choice")


@live
def validity_explorer(results: Sequence[Result]) -> Counts:
    """Which number of clusters does each index prefer? ``results`` are of one image, by c."""
    if not results:
        raise ValueError("Give at least one result.")
    values = [metrics.validity_indices(one) for one in results]
    curves = {name: np.array([value[name] for value in values]) for name in values[0]}
    shape = results[0].labels.shape
    maps = [one.labels[pictures.view(shape, PREVIEW_SIDE)] for one in results if len(shape) > 1]
    return Counts(results[0], [one.n_clusters for one in results], curves, maps)


@live
def choice_explorer(choice: Choice) -> Counts:
    """The same, for what ``choose_n_clusters`` returns, and with the WSJ index too."""
    return Counts(choice.result, choice.counts, choice.curves, [*choice.previews])
