"""The outlier figure: what do a sample's place, K and the threshold decide?"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..api import cluster
from ..inputs import table_data
from ..outliers import outlier_scores
from .cloud import Cloud
from .live import ALERT, GREY, Axis, Chart, Figure, View, class_color, live

MOST_SAMPLES = 300  # with more, a drag would not be followed at once
SCORE = Axis("score", 0.6, 24, log=True, ticks={1: "1", 2: "2", 5: "5", 10: "10", 20: "20+"})


class Outliers(Figure):
    """Drag an outlier, and see APD's and Fuzzy-APD's scores. Large tables are thinned to 300 rows.

    Args:
        X: An (n, p) table.
        is_outlier: True for each known outlier. The last of them can be dragged.
        n_neighbors: The values of K that Play goes through.
        thresholds: Values that the slider must reach. It starts at the one nearest to 1.5.
    """

    title = "The outlier scores of APD and Fuzzy-APD"

    def __init__(
        self,
        X: ArrayLike,
        is_outlier: ArrayLike,
        n_neighbors: Sequence[int] = (2, 4, 8, 16, 32, 48, 64, 80, 100),
        thresholds: Sequence[float] = (1, 1.5, 5),
    ) -> None:
        data, known = table_data(X), np.asarray(is_outlier, dtype=bool)
        known = data.valid(known) if known.shape == data.shape else np.zeros(0, dtype=bool)
        self.stride = -(-known.size // MOST_SAMPLES) or 1
        rows = np.hstack([np.flatnonzero(kind)[:: self.stride] for kind in (~known, known)])
        self.played = "K", sorted({K for K in n_neighbors if K < len(rows)})
        if not self.played[1]:
            raise ValueError("Give one True or False for each sample, and fewer neighbours.")
        self.X, self.known = data.valid(data.values)[rows].astype(float), known[rows]
        self.cloud, self.K = Cloud(cluster(self.X, 1), self.X), self.played[1][0]
        self.threshold = min(thresholds, key=lambda value: abs(value - 1.5))
        self.limits = min(1, *thresholds), max(3, *thresholds)

    def move(self, x: float, y: float) -> None:
        self.X[-1] = self.cloud.moved(self.X[-1], x, y)

    def scatter(self, chart: Chart, x: np.ndarray, y: np.ndarray) -> None:
        chart.points(x[~self.known], y[~self.known], class_color(0), 4, name="ordinary")
        chart.points(x[self.known], y[self.known], class_color(1), 6, "triangle-up", name="outlier")

    def draw(self) -> View:
        K, n = self.K, len(self.X)
        most = min(n - 1, max(100, *self.played[1]))
        controls = [self.slider("K", "Neighbours K", 1, most, step=1)]
        controls.append(self.slider("threshold", "Threshold", *self.limits, step=0.05))
        space = Chart("Drag the large point", *self.cloud.axes, width=300)
        x, y, *_ = *self.cloud.project(self.X).T, np.full(n, 0.6)  # one feature lies on a line
        near = np.argsort(np.linalg.norm(self.X[:-1] - self.X[-1], axis=1), kind="stable")[:K]
        space.segments(x[-1], y[-1], x[near], y[near], GREY, width=0.5)
        self.scatter(space, x, y)
        space.handle("The outlier", x[-1], y[-1], ALERT, self.move)
        panels, words = [space], [f"With K = {K}:"]
        for name, fuzzy in (("APD", False), ("Fuzzy-APD", True)):
            scores = outlier_scores(self.X, K, fuzzy)
            panels.append(chart := Chart(name, Axis.around("sample", [0, n]), SCORE, width=150))
            self.scatter(chart, np.arange(n), heights := scores.clip(0.7, 20))
            chart.line([chart.x.start, chart.x.end], self.threshold, width=1)
            chart.points(n - 1, heights[-1], ALERT, 11, outline=GREY)
            flagged = self.known[scores > self.threshold]
            words.append(
                f"{name} finds {flagged.sum()} of {self.known.sum()}, with {(~flagged).sum()} false"
                f" alarms, and gives the large point {scores[-1]:.2f}."
            )
        if self.stride > 1:
            words.append(f"For speed, one sample in {self.stride} is used.")
        return View(controls, [panels], " ".join(words))


outlier_explorer = live(Outliers)
