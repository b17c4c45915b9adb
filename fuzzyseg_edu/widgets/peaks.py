"""The peak figure: which peaks survive the smoothing, and what start do they give?"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .. import pictures
from ..arrays import Floats
from ..core import distinct_samples, equations as eq
from ..core.peaks import Peaks, find_peaks
from ..core.starts import summary
from ..display import vector_text
from ..features.maps import channel_names
from ..fitting import peak_start
from ..inputs import Data, Image, Scale, Span, image_data, real_number, some_numbers, whole_number
from .live import INK, Axis, Chart, Figure, Preview, View, class_color, live

MOST_PIXELS, MOST_SAMPLES, MOST_CHANNELS = 300_000, 50_000, 4


class PeakStart(Figure):
    """Smooth an image's histograms, and see their peaks, the start that they give, and its labels.

    The arguments are those of ``histogram_peaks``. Play goes through the smoothings ``widths``.
    """

    title = "A start from the peaks of the histograms"

    def __init__(
        self,
        image: ArrayLike | Image,
        n_clusters: int,
        widths: Sequence[float] = (4, 2, 1, 0.5, 8, 16, 32, 64),
        value_range: Span | None = None,
    ) -> None:
        widths = [real_number(s, "smoothing", 0) for s in some_numbers(widths, "widths")]
        self.played, self.s = ("s", [*dict.fromkeys(widths)]), widths[0]
        self.c, data = whole_number(n_clusters, "n_clusters", 1), image_data(image)
        self.scale, self.preview = Scale.of(data, value_range), Preview(data)
        mask = None if data.mask is None else data.mask[self.preview.at].copy()
        self.shown = Data(data.values[self.preview.at].copy(), mask)
        rows, rng = data.valid(data.values), np.random.default_rng(0)
        at = rng.integers(len(rows), size=MOST_PIXELS) if len(rows) > MOST_PIXELS else slice(None)
        peak_start(Data(rows[at]), self.c)  # refuses a picture with too few values
        whole = distinct_samples(Data(rows[at]))
        self.samples = summary(whole, MOST_SAMPLES, rng)
        self.is_thinned = len(rows) > MOST_PIXELS or len(self.samples.X) < len(whole.X)

    def histogram(self, name: str, j: int, start: Peaks, V: Floats) -> Chart:
        x, y = start.axis, Axis("pixels", 0.1, 20 * start.counts.max(), log=True)
        chart = Chart("", Axis.around(f"{name} level", x, 0.03), y, width=230, height=110)
        curve, kept = start.curves[j].clip(y.start), start.kept[j]
        chart.area(x, y.start, start.counts[j].clip(y.start), name="counts")
        for i, center in enumerate(V):
            chart.line(center[j], [y.start, y.end], class_color(i), dashed=True)
        chart.line(x, curve, width=1.5, name="smoothed")
        chart.points(x[kept], 3 * curve[kept], INK, 10, "triangle-down", name="kept peak")
        chart.legend = {} if j else chart.legend
        return chart

    def draw(self) -> View:
        start = find_peaks(self.samples, self.scale, self.c, self.s)
        V = start.centers[start.centers.mean(axis=1).argsort(kind="stable")]
        names = channel_names(len(V.T))[:MOST_CHANNELS]
        histograms = [self.histogram(name, j, start, V) for j, name in enumerate(names)]
        D = eq.squared_distances(self.shown.valid(self.shown.values).astype(float), V)
        labels = pictures.paint(self.shown.spread_out(D.argmin(axis=0)))
        row = [self.preview.chart(), self.preview.chart("Nearest centre", labels)]
        caption = f"At s = {self.s:g}, the peaks give {start.n_paired} of the {self.c} centres. "
        caption += f"The start (dashed lines) is {', '.join(map(vector_text, V))}."
        if self.is_thinned:
            caption += " For speed it uses a sample of the pixels, so a run may start elsewhere."
        slider = self.slider("s", "Smoothing s", 0.25, max(64, self.s), log=True)
        return View([slider], [histograms, row], caption)


peak_explorer = live(PeakStart)
