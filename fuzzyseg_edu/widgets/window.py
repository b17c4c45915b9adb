"""The window inspector: what does each neighbour add to a pixel's costs in FLICM?"""

from collections.abc import Mapping
from typing import cast

import numpy as np

from .. import pictures
from ..arrays import Booleans, Floats
from ..core import Grid, equations as eq
from ..display import vector_text
from ..methods import dflicm, flicm
from ..methods.neighbourhoods.dflicm import dependable_terms
from ..methods.neighbourhoods.flicm import dissent
from ..result import Result
from .live import ALERT, GREY, Chart, Figure, Preview, View, live, picture
from .pixels import Pixel, check_pixels, some_pixel

LONGEST_SIDE, PANEL_WIDTH = 128, 140


class Window(Figure):
    """Pick a pixel, paint its window, and read each neighbour's term of the fuzzy factor.

    The centres and memberships are those at the run's end. A painted square gets FCM's memberships
    for its new value, which is the brush's in every channel. Play paints the nearest neighbours.

    Args:
        result: Of ``flicm`` or ``dflicm`` on a 2-D image.
        pixels: Named (row, column) presets. By default one clearly outvoted, and the least sure.
    """

    title, played = "One pixel's window, and its fuzzy factor", ("n_played", range(9))

    def __init__(self, result: Result, pixels: Mapping[str, Pixel] | None = None) -> None:
        method, grid, shape = result.method, cast(Grid, result.samples), result.labels.shape
        if not isinstance(method, flicm | dflicm) or len(shape) != 2:
            raise ValueError("The window inspector shows flicm or dflicm on a 2-D image.")
        self.method, self.V, self.weights = method, result.history.centers[-1], grid.weights.ravel()
        self.preview, self.side = Preview(result.data, LONGEST_SIDE), len(grid.weights)
        self.presets = check_pixels(pixels or _presets(result, self.preview), shape)
        self.middle, self.extremes = self.side**2 // 2, [grid.X.min(axis=0), grid.X.max(axis=0)]
        # Keep only the rows and columns that some window needs, counted in the padded image.
        self.lines = [
            np.unique(np.r_[0 : n : self.preview.stride, named][:, None] + range(self.side))
            for n, named in zip(shape, np.transpose([*self.presets.values()]), strict=True)
        ]
        index = np.pad(grid.index, self.side // 2, constant_values=-1)[np.ix_(*self.lines)]
        self.values, self.valid = grid.X[index], index >= 0
        self.memberships = result.sample_memberships[:, index].astype(np.float32)
        self.pixel = next(iter(self.presets.values()))
        self.open()
        nearest = eq.squared_distances(self.X, self.V)[:, self.middle].argmin()
        self.brush = float(f"{self.V[nearest].mean():.3g}")

    def open(self) -> None:
        """Copy the chosen pixel's window, with its cells in reading order."""
        top, left = map(np.searchsorted, self.lines, self.pixel)
        cells = np.indices((self.side, self.side)).reshape(2, -1) + np.array([[top], [left]])
        self.X, self.U = self.values[*cells], self.memberships[:, *cells].astype(float)
        self.present, self.painted = self.valid[*cells], np.zeros(self.side**2, dtype=bool)
        self.n_played = 0

    def pick(self, x: float, y: float) -> None:
        self.pixel = self.preview.pixel(x, y)
        self.open()

    def paint(self, x: float, y: float) -> None:
        row, column = np.rint([y, x]).clip(0, self.side - 1).astype(int)
        if self.present[r := row * self.side + column]:
            self.X[r], self.painted[r] = self.brush, True
            D = eq.squared_distances(self.X[[r]], self.V)
            self.U[:, [r]] = eq.memberships(D, self.method.m)

    def advance(self) -> None:
        super().advance()
        r = np.argsort(-self.weights, kind="stable")[self.n_played - 1]
        if self.n_played:
            self.paint(r % self.side, r // self.side)
        else:
            self.open()

    def draw(self) -> View:
        brush = self.slider("brush", "Brush", np.min(self.extremes), np.max(self.extremes))
        controls = [self.choice("pixel", "Pixel", self.presets, then=self.open), brush]
        D = eq.squared_distances(self.X, self.V)
        weights = self.weights * self.present * self.present[self.middle]
        terms = weights * dissent(self.U, D, self.method.m)
        rgb = pictures.to_rgb(np.vstack([self.X, *self.extremes]))[:-2]
        window = self.grid(f"Paint with {self.brush:.5g}", rgb, self.X.mean(axis=1), self.present)
        window.on_pick("Paint a square", self.side // 2, self.side // 2, self.paint, 1, "paint")
        rows, columns = np.nonzero(self.painted.reshape(self.side, -1))
        window.points(columns + 0.35, rows - 0.35, ALERT, outline="white")
        image = self.preview.chart("Pick a pixel", width=PANEL_WIDTH)
        panels = [*self.preview.offer_pixels([image], self.pixel, self.pick), window]
        for i, term in enumerate(terms):
            shades = pictures.membership_map(term / (largest := terms.max() or 1), i)
            rounded = term.round(2 - int(np.log10(largest)) if largest < 100 else 0)
            panels.append(self.grid(f"Objections to {i}", shades, rounded, weights > 0))
        return View(controls, [panels], *self.working(D[:, [self.middle]], terms.sum(axis=1)))

    def grid(self, title: str, rgb: pictures.RGB, values: Floats, shown: Booleans) -> Chart:
        """The window's cells in colours, with their values if there is room."""
        rgb = np.where(shown[:, None], rgb, pictures.MASKED_COLOR).astype(np.uint8)
        chart = picture(title, rgb.reshape(self.side, self.side, 3), PANEL_WIDTH)
        y, x = np.divmod(np.arange(len(rgb)), self.side)
        chart.boxes(x - 0.5, y - 0.5, x + 0.5, y + 0.5, "transparent", outline=GREY)
        if self.side <= 5:
            ink = np.where(rgb[shown].mean(axis=1) < 120, "white", "black").tolist()
            chart.text(x[shown], y[shown], [*map(_short, values[shown])], ink)
        return chart

    def working(self, D: Floats, G: Floats) -> tuple[str, list[list[str]]]:
        """The caption, and a table of the chosen pixel's costs with a column for each cluster."""
        name, method = "the pixel at row {}, column {}".format(*self.pixel), self.method
        if not self.present[self.middle]:
            return f"The mask leaves out {name}, so it has no memberships.", []
        own, costs, notes = D, {"squared distance d²": D}, ""
        if isinstance(method, dflicm):
            gain, discount = dependable_terms(D, self.V, method.alpha, method.beta, method.q)
            own, notes = gain * D - discount, f" Its gain is {gain[0]:.2f}."
            costs["gain × d²" + " − discount" * bool(method.beta)] = own
        G = np.where(G > 1e-9 * G.max(), G, 0)  # the rest is rounding error
        costs |= {"fuzzy factor G": G, "cost": (cost := own + G[:, None])}
        alone, u = eq.memberships(D, method.m)[:, 0], eq.memberships(cost, method.m)[:, 0]
        table = [["cluster", *map(str, range(len(u)))], ["centre", *map(vector_text, self.V)]]
        table += [[key, *map(_short, row.ravel())] for key, row in costs.items()]
        table.append(["membership alone", *map("{:.3f}".format, alone)])
        table.append(["with its neighbours", *map("{:.3f}".format, u)])
        first, final = alone.argmax(), u.argmax()
        verdict = "It stays there" if first == final else f"It is outvoted, and joins {final}"
        if count := self.painted.sum():
            notes += f" Painted squares: {count}. Each has a dot, and FCM's memberships."
        if self.preview.stride > 1:
            notes += f" One row and column in {self.preview.stride} can be picked."
        return f"Alone, {name} would join cluster {first}. {verdict}.{notes}", table


def _short(value: float) -> str:
    return f"{value:.0f}" if 100 <= abs(value) < 1e6 else f"{value:.3g}"


def _presets(result: Result, preview: Preview) -> dict[str, Pixel]:
    index = result.samples.index[preview.at]
    if not (valid := index >= 0).any():  # thinning has missed a small mask
        return {"A valid pixel": some_pixel(result.labels >= 0)}
    U = result.sample_memberships[:, index]
    D = eq.squared_distances(result.samples.X[index.ravel()], result.history.centers[-1])
    outvoted = (D.argmin(axis=0).reshape(index.shape) != U.argmax(axis=0)) & (U.max(axis=0) > 0.7)
    kinds = {"Outvoted": outvoted, "Least sure": U.max(axis=0) == U[:, valid].max(axis=0).min()}
    found = {name: some_pixel(kind & valid) for name, kind in kinds.items() if kind[valid].any()}
    return {name: (y * preview.stride, x * preview.stride) for name, (y, x) in found.items()}


window_inspector = live(Window)
