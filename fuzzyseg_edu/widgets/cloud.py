"""Samples in feature space: a histogram of one feature, or a cloud of several."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from .. import pictures, projection
from ..arrays import Floats, Integers
from ..core import equations as eq
from ..result import Result
from .live import GREY, INK, Axis, Chart, Preview, class_color, hex_colors

MOST_POINTS = 700
HANDLE_HEIGHT = 1.1  # above the membership curves


class Cloud:
    """A result's samples, ready to be drawn, with room for the points ``also``.

    Attributes:
        rows: For a cloud, the samples that are drawn.
        points: Their values.
    """

    def __init__(self, result: Result, also: Floats) -> None:
        samples, p = result.samples, result.samples.X.shape[1]
        is_image, also = result.labels.ndim > 1, also.reshape(-1, p)
        self.is_histogram = p == 1
        self.rows, self.colors = _some_samples(result)
        self.points = samples.X[self.rows]
        self.origin, self.basis, names = projection.plane(np.vstack([self.points, also]))
        if self.is_histogram:
            self.edges, self.heights = projection.histogram(samples.X[:, 0], samples.w)
            name = "grey level" if is_image and samples.inputs is None else "value"
            self.axes = Axis.around(name, [*self.edges, *also[:, 0]], 0.03), Axis("", 0, 1.2)
            return
        across, up = self.project(np.vstack([self.points, also])).T
        self.axes = Axis.around(names[0], across, 0.08), Axis.around(names[1], up, 0.08)

    def project(self, points: Floats) -> Floats:
        """Where points (..., p) lie on the axes."""
        return (points - self.origin) @ self.basis

    def moved(self, point: Floats, x: float, y: float) -> Floats:
        """A point that has been dragged to a place on the axes, within their plane."""
        return point + self.basis @ (np.array([x, y])[: len(self.basis.T)] - self.project(point))

    def chart(self, title: str, U: Floats | None = None, y_title: str = "") -> Chart:
        """The samples. ``U``, the memberships of the samples ``rows``, colours a cloud."""
        x, y = self.axes
        if self.is_histogram:
            chart = Chart(
                title, x, replace(y, title=y_title, ticks=[0, 0.5, 1] if y_title else None)
            )
            chart.area(self.edges.repeat(2)[1:-1], 0, 0.9 * self.heights.repeat(2))
        else:
            chart = Chart(title, x, y, height=200)
            colors = self.colors if U is None else hex_colors(pictures.blend(U))
            across, up = self.project(self.points).T
            chart.points(across, up, colors, size=5, outline="#8884")
        chart.width = 340
        return chart

    def draw_memberships(self, chart: Chart, V: Floats, m: float) -> None:
        """Over a histogram, draw the membership curves that centres V give."""
        if self.is_histogram:
            x = np.union1d(np.linspace(chart.x.start, chart.x.end, 200), V)
            for i, u in enumerate(eq.memberships(eq.squared_distances(x[:, None], V), m)):
                chart.line(x, u, class_color(i))

    def draw_centers(
        self, chart: Chart, V: Floats, on_drag: Callable[[int, float, float], None] | None = None
    ) -> None:
        """Draw the centres in their class colours. With ``on_drag``, they can be dragged."""
        for i, place in enumerate(self.project(V)):
            x, y = (place[0], HANDLE_HEIGHT) if self.is_histogram else place
            if self.is_histogram:
                chart.segments(x, 0, x, y, class_color(i), width=1, dashed=True)
            if on_drag:
                chart.handle(f"Centre {i}", x, y, class_color(i), partial(on_drag, i))
            else:
                chart.points(x, y, class_color(i), size=11, shape="diamond", outline=INK)


def _some_samples(result: Result) -> tuple[Integers, str | list[str]]:
    """A random few, with the colours of their pixels if they have any."""
    if result.labels.ndim == 1:
        return projection.some_rows(result.samples.w, MOST_POINTS), GREY
    preview = Preview(result.data)
    index = result.samples.index[preview.at].ravel()
    pixels = projection.some_rows(index >= 0, MOST_POINTS)
    return index[pixels], hex_colors(preview.photo.reshape(-1, 3)[pixels])
