"""The figure of the scores: which mistakes does each one punish?"""

from collections.abc import Mapping

import numpy as np

from .. import metrics, pictures
from ..arrays import Integers
from ..inputs import label_array
from ..metrics.report import TABLE_SCORES
from .live import Axis, Chart, Figure, View, class_color, live, picture
from .live.site import kernel_will_listen

LONGEST_SIDE = 200
BRUSH_RADIUS = 0.04  # as a share of the longer side
PAINTED = "Your painting"


class Scores(Figure):
    """Choose one of the named segmentations, paint over it, and see every score respond."""

    title = "The scores of a segmentation"

    def __init__(self, truth: Integers, candidates: Mapping[str, Integers]) -> None:
        truth = label_array(truth, "truth")
        candidates = {name: label_array(labels, name) for name, labels in candidates.items()}
        if truth.ndim != 2 or not candidates:
            raise ValueError("Give one 2-D truth, and at least one named segmentation.")
        self.scores = {name: metrics.scores(truth, labels) for name, labels in candidates.items()}
        at = pictures.view(truth.shape, LONGEST_SIDE)
        self.truth, self.is_thinned = truth[at], max(truth.shape) > LONGEST_SIDE
        self.labels = {name: labels[at].astype(np.int32) for name, labels in candidates.items()}
        self.name, self.played = next(iter(candidates)), ("name", [*candidates])
        self.brush, self.has_scipy = 0, kernel_will_listen()

    def paint(self, x: float, y: float) -> None:
        rows, columns = np.indices(self.truth.shape)
        is_under = np.hypot(columns - x, rows - y) <= max(0.75, BRUSH_RADIUS * max(rows.shape))
        labels = self.labels[PAINTED] = np.where(is_under, self.brush, self.labels[self.name])
        N = metrics.contingency(self.truth, labels).astype(float)
        self.name, self.scores[PAINTED] = PAINTED, {n: f(N) for n, f in TABLE_SCORES.items()}
        if self.has_scipy:
            self.scores[PAINTED]["boundary F"] = metrics.boundary_f_score(self.truth, labels)

    def draw(self) -> View:
        scores, (rows, columns) = self.scores[self.name], self.truth.shape
        found = picture(f"Paint with label {self.brush}", pictures.paint(self.labels[self.name]))
        found.points([], [], class_color(self.brush), shape="square", name="brush")
        found.on_pick("Paint", columns // 2, rows // 2, self.paint, mode="paint")
        y = Axis("", -0.5, len(scores) - 0.5, ticks=dict(enumerate(reversed([*scores]))))
        bars = Chart("Scores", Axis("score", 0, 1.25, ticks=[0, 0.5, 1]), y, width=240, height=140)
        at, lengths = np.arange(len(scores))[::-1], np.maximum([*scores.values()], 0)
        bars.boxes(0, at - 0.3, lengths, at + 0.3)
        bars.text(lengths + 0.02, at, [f"{value:z.2f}" for value in scores.values()], align="left")
        caption = f"{self.name}: {', '.join(f'{n} {value:z.2f}' for n, value in scores.items())}."
        if self.name == PAINTED:
            caption += " These are the scores of a thinned copy." * self.is_thinned
            caption += " For its boundary F, use a notebook." * (not self.has_scipy)
        brushes = [*np.union1d(0, self.truth.clip(0)).tolist(), int(self.truth.max()) + 1]
        controls = [
            self.choice("name", "Segmentation", [*self.labels]),
            self.choice("brush", "Brush", {str(label): label for label in brushes}),
        ]
        truth = picture("Truth", pictures.paint(self.truth))
        truth.width = found.width = 140  # two to a line on a phone
        return View(controls, [[truth, found, bars]], caption)


score_explorer = live(Scores)
