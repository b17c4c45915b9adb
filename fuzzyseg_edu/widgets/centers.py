"""What the figures of plain FCM share: centres to drag, their pictures, and one pixel's sums."""

import numpy as np

from .. import pictures
from ..arrays import Floats
from ..core import equations as eq
from ..core.starts import summary
from ..display import vector_text
from ..methods import fcm
from ..result import Result
from .cloud import Cloud
from .live import INK, Chart, Control, Figure, Preview, class_color

MOST_SAMPLES = 6000  # with more, a drag would not be followed at once
MIXED = -1


def runs_fcm(result: Result) -> bool:
    """Whether the run was plain FCM on its samples, however those were made."""
    own, m = next(result.replay()), result.method.m
    if own.U is not None or own.next_centers is None or m <= 1:
        return False
    plain = next(fcm(m).iterate(own.samples, own.centers))
    return own.objective == plain.objective and bool(np.all(own.next_centers == plain.next_centers))


class Centers(Figure):
    """A result's samples, and centres among them. One pixel, or a table's row, is chosen.

    Attributes:
        samples: What the centres are fitted to: the result's samples, or a summary of too many.
        X: The samples that can be chosen.
        index: For each pixel of the preview, or each row that is drawn, its row of X.
        pixel: The chosen pixel's row and column.
        place: For a table, the place in the cloud to which the chosen sample is nearest.
        V: The centres.
        deciding: The centres that the memberships were computed from.
    """

    def __init__(self, result: Result, V: Floats) -> None:
        if not runs_fcm(result):
            raise ValueError(f"This figure shows fcm, not {result.method.name}: use explore.")
        whole, self.m = result.samples, float(result.method.m)
        self.samples = summary(whole, MOST_SAMPLES, np.random.default_rng(0))
        self.n_whole = np.count_nonzero(whole.w)
        self.cloud = Cloud(result, result.history.centers)
        self.V = self.deciding = V
        self.preview = Preview(result.data) if result.labels.ndim > 1 else None
        index = whole.index[self.preview.at] if self.preview else self.cloud.rows
        rows, places = np.unique(index, return_inverse=True)
        self.X, self.index = whole.X[rows], np.where(index >= 0, places, -1)
        self.map = MIXED
        self.pixel, self.place = self.preview.middle if self.preview else (0, 0), (0.0, 0.0)

    def move_center(self, i: int, x: float, y: float) -> None:
        V = self.V.copy()
        V[i] = self.cloud.moved(V[i], x, y)
        self.V = self.deciding = V

    def pick(self, x: float, y: float) -> None:
        if self.preview:
            self.pixel = self.preview.pixel(x, y)
        else:
            self.place = x, y

    def chosen(self) -> Floats | None:
        """The chosen sample, or None for a masked pixel."""
        if self.preview:
            k = self.index[self.preview.thinned(self.pixel)]
            return self.X[k] if k >= 0 else None
        places = self.cloud.project(self.X)
        return self.X[abs(places - self.place[: len(places.T)]).sum(axis=1).argmin()]

    def memberships(self, X: Floats) -> Floats:
        return eq.memberships(eq.squared_distances(X, self.deciding), self.m)

    def map_choice(self) -> list[Control]:
        maps = {"mixed": MIXED} | {str(i): i for i in range(len(self.V))}
        return [self.choice("map", "Membership map", maps)] if self.preview else []

    def picture_row(self) -> list[Chart]:
        """The image, its labels and its memberships, in each of which a pixel can be chosen."""
        if not self.preview:
            return []
        U = self.memberships(self.X)[:, self.index] * (self.index >= 0)
        if self.map == MIXED:
            memberships = self.preview.chart("Memberships", pictures.blend(U))
        else:
            rgb = pictures.membership_map(U[self.map], self.map)
            memberships = self.preview.chart(f"Membership {self.map}", rgb)
        row = [self.preview.chart(), self.preview.labels(U), memberships]
        return self.preview.offer_pixels(row, self.pixel, self.pick)

    def feature_space(self, title: str) -> Chart:
        """The samples, their membership curves and the chosen one, but not yet the centres."""
        U = None if self.preview else self.memberships(self.cloud.points)
        chart = self.cloud.chart(title, U, y_title="membership")
        self.cloud.draw_memberships(chart, self.deciding, self.m)
        if not self.preview:
            chart.on_pick("Choose a sample", *self.place, self.pick)
        if (x := self.chosen()) is None:
            return chart
        u, place = self.memberships(x[None])[:, 0], self.cloud.project(x)
        colors = [class_color(i) for i in range(len(u))]
        if self.cloud.is_histogram:
            chart.segments(place[0], 0, place[0], 1, width=1)
            chart.points(place[0], u, colors, outline=INK)
        else:
            for center, color, share in zip(
                self.cloud.project(self.deciding), colors, u, strict=True
            ):
                chart.segments(
                    place[0], place[1], center[0], center[1], color, width=round(0.7 + 4 * share, 1)
                )
            chart.ring(*place)
        return chart

    def words(self) -> str:
        """A sentence on the chosen pixel, and one on the summary if there is one."""
        name = (
            "The pixel at row {}, column {}".format(*self.pixel) if self.preview else "The sample"
        )
        text = f"{name} is masked, so it has no memberships."
        if (x := self.chosen()) is not None:
            label = eq.labels(self.memberships(x[None]))[0]
            text = f"{name} is clustered as x = {vector_text(x)}, and has the label {label}."
        if (n := len(self.samples.X)) < self.n_whole:
            text += f" For speed, the centres follow {n:,} of the {self.n_whole:,} samples."
        return text

    def table(self) -> list[list[str]]:
        heading = "centre v" if np.array_equal(self.deciding, self.V) else "previous centre"
        return [] if (x := self.chosen()) is None else working(x, self.deciding, self.m, heading)


def working(x: Floats, V: Floats, m: float, heading: str) -> list[list[str]]:
    """The membership update for one sample, written out with a row for each cluster."""
    D = eq.squared_distances(x[None], V)[:, 0]
    u = eq.memberships(D[:, None], m)[:, 0]
    with np.errstate(divide="ignore", over="ignore"):
        closeness = D ** (-1 / (m - 1))
    name = "closeness 1/d²" if m == 2 else f"closeness (1/d²)^{1 / (m - 1):.3g}"
    # On a centre the closeness is infinite, and for m near 1 it leaves the range of floats.
    if not 1e-300 < closeness.sum() < np.inf:
        closeness, name = u / u.max(), "closeness, relative to the largest"
    rows = [
        [str(i), vector_text(V[i]), f"{D[i]:.5g}", f"{closeness[i]:.4g}", f"{u[i]:.3f}"]
        for i in range(len(V))
    ]
    header = ["cluster", heading, "cost d²", name, "u, its share"]
    return [header, *rows, ["sum", "", "", f"{closeness.sum():.4g}", f"{u.sum():.3f}"]]
