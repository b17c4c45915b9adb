"""The noise figure: which method suits how much noise, and what does α trade away?"""

from copy import deepcopy

import numpy as np

from .. import datasets, metrics, pictures
from ..api import segment
from ..methods import METHODS
from .live import GREY, Axis, Chart, Figure, View, live, picture
from .sweeps import COLORS, SHAPES

ALPHAS = (0, 0.5, 1, 2, 3, 4, 6, 8, 12, 16)
MIXED_LEVELS, SIGMAS = (0, 1, 2, 3, 4, 5, 7, 10, 15, 20), tuple(range(0, 101, 10))
MEASURES = {"Accuracy": metrics.accuracy, "On thin lines": metrics.thin_accuracy}


class Noise(Figure):
    """Set the noise and α, and compare methods on one flower of a cloth. Each run adds to a curve.

    Args:
        methods: The names of one to three methods.
        noise: The first standard deviation of Gaussian noise, or the first level of mixed noise.
        alpha: The first α. If it is given, the curves go along α; if not, along the noise.
        mixed: Whether to add ``datasets.mixed_noise``, whose level is here in per cent.
    """

    title = "Methods compared as the noise and α change"

    def __init__(
        self, *methods: str, noise: float = 0, alpha: float | None = None, mixed: bool = False
    ) -> None:
        if not 0 < len(methods) <= 3 or not set(methods) <= set(METHODS):
            raise ValueError(f"Give one to three of these names: {', '.join(METHODS)}.")
        scene, self.methods = datasets.cloth("flowers"), methods
        self.clean, self.truth = scene.image[:64, :64], scene.truth[:64, :64]
        self.noise, self.alpha, self.mixed = noise, 4 if alpha is None else alpha, mixed
        self.levels = MIXED_LEVELS if mixed else SIGMAS
        self.played = ("noise", self.levels) if alpha is None else ("alpha", ALPHAS)
        self.scores = dict[tuple[float, float], list[list[float]]]()
        self.run()

    def noisy_image(self) -> np.ndarray:
        if self.mixed:
            return datasets.mixed_noise(self.clean, self.noise / 100)
        return datasets.gaussian_noise(self.clean, self.noise)

    def run(self) -> None:
        image, scores = self.noisy_image(), []
        self.pictures = {"Image": pictures.to_rgb(image[..., None])}
        for name in self.methods:
            options = {"alpha": self.alpha} if hasattr(METHODS[name], "alpha") else {}
            labels = segment(image, 2, METHODS[name](**options)).labels
            self.pictures[name.upper()] = pictures.paint(labels)
            scores.append([100 * measure(self.truth, labels) for measure in MEASURES.values()])
        self.scores[self.noise, self.alpha] = scores

    def advance(self) -> None:
        super().advance()
        self.run()

    def printed(self) -> View:
        whole = deepcopy(self)
        for _ in self.played[1]:
            whole.advance()
        return whole.draw()

    def draw(self) -> View:
        noise_label = "Mixed noise, %" if self.mixed else "Noise σ"
        controls = [
            self.slider("noise", noise_label, 0, self.levels[-1], step=0.5, then=self.run),
            self.slider("alpha", "α", 0, ALPHAS[-1], step=0.1, then=self.run),
        ]
        width = 140 if len(self.pictures) == 4 else 100
        row = [picture(title, rgb, width) for title, rgb in self.pictures.items()]
        now, along = (self.noise, self.alpha), int(self.played[0] == "alpha")
        runs = sorted(run for run in self.scores if run[1 - along] == now[1 - along])
        x, places = Axis.around(controls[along].label, self.played[1]), [run[along] for run in runs]
        scores = np.transpose([self.scores[run] for run in runs])  # (measure, method, run)
        charts, names = [], [name.upper() for name in self.methods]
        for title, curves, low in zip(MEASURES, scores, (90 if along else 70, 0), strict=True):
            y = Axis.around("% right", [min(low, curves.min() // 10 * 10), 100])
            charts.append(chart := Chart(title, x, y, height=120))
            chart.segments(now[along], y.start, now[along], y.end, GREY, width=1, dashed=True)
            for name, curve, color, shape in zip(names, curves, COLORS, SHAPES, strict=False):
                chart.line(places, curve, color, width=1)
                chart.points(places, curve, color, 7, shape, name=name)
        words = "{} gets {:.1f}% right, and {:.1f}% on thin lines.".format
        caption = " ".join(map(words, names, *np.transpose(self.scores[now])))
        return View(controls, [row, charts], caption)


noise_explorer = live(Noise)
