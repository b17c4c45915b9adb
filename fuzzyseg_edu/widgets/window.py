"""The window inspector: what does each neighbour add to a pixel's costs in FLICM?"""

from collections.abc import Mapping
from typing import cast

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import pictures
from ..arrays import Floats
from ..core import Grid, equations as eq
from ..display import html_table, vector_text
from ..methods import dflicm, flicm
from ..methods.neighbourhoods.dflicm import dependable_terms
from ..methods.neighbourhoods.flicm import dissent
from ..plots import STYLE, WIDTH, bare, membership_picture
from ..result import Result
from .chooser import Pixel, check_pixels, pixel_chooser, ring, some_pixel
from .frames import Recorder, Words
from .player import Player
from .preview import Preview

MOST_GRIDS = 3


def window_inspector(result: Result, pixels: Mapping[str, Pixel] | None = None) -> Player:
    """Show each neighbour's term of the fuzzy factor, at the end of a run.

    Args:
        result: Of ``flicm`` or ``dflicm`` on a 2-D image.
        pixels: Named (row, column) presets. By default the surest pixel, the most doubtful, and
            one that its neighbours outvoted. With a kernel, sliders reach any other.
    """
    method, samples, V = result.method, cast(Grid, result.samples), result.centers
    if not isinstance(method, flicm | dflicm) or result.labels.ndim != 2:
        raise ValueError("The window inspector shows flicm or dflicm on a 2-D image.")
    m, weights, preview = method.m, samples.weights, Preview(result)
    side, middle = len(weights), weights.size // 2
    index = np.pad(samples.index, side // 2, constant_values=-1)
    pixels = pixels or _telling_pixels(result)
    check_pixels(pixels, result.labels.shape)
    extremes = np.array([samples.X.min(axis=0), samples.X.max(axis=0)])

    shown = range(min(len(V), MOST_GRIDS))
    with mpl.rc_context(STYLE):
        figure = Figure(figsize=(WIDTH, min(WIDTH / (2 + len(shown)), 2.2) + 0.45))
        image, zoom, *grids = figure.subplots(1, 2 + len(shown))
        preview.prepare(image, preview.name)
        titles = ["The window's values", *(f"Objections to\ncluster {i}" for i in shown)]
        for ax, title in zip([zoom, *grids], titles, strict=True):
            ax.imshow(np.ones((side, side, 3)))
            bare(ax, title)
        recorder = Recorder(figure)

    def draw(name: str, pixel: Pixel) -> Words:
        row, column = pixel
        ring(image, pixel)
        rows = index[row : row + side, column : column + side].ravel()
        if rows[middle] < 0:
            return Words(name, f"Row {row}, column {column} is masked, so it has no memberships.")
        X, present = samples.X[rows], rows >= 0
        D = eq.squared_distances(X, V)
        terms = present * weights.ravel() * dissent(result.sample_memberships[:, rows], D, m)

        typed = np.vstack([X, extremes]).astype(result.data.values.dtype)
        colours = np.where(present[:, None], pictures.to_rgb(typed)[:-2], 255)
        _numbered(zoom, colours, np.where(present & (len(V[0]) == 1), X[:, 0], np.nan))
        for i, ax in zip(shown, grids, strict=True):
            voters = present & (weights.ravel() > 0)
            shades = membership_picture(terms[i] / (terms.max() or 1), i)
            rounded = terms[i].round() if terms.max() > 100 else terms[i]
            _numbered(ax, shades, np.where(voters, rounded, np.nan))

        own, G = D[:, [middle]], terms.sum(axis=1, keepdims=True)
        alone, own_name = eq.memberships(own, m), "own cost d²"
        if isinstance(method, dflicm):
            gain, discount = dependable_terms(own, V, method.alpha, method.beta, method.q)
            own, own_name = gain * own - discount, "own cost, with δ"
        u = eq.memberships(own + G, m)
        header = ["cluster", "centre", own_name, "objections G", "total", "membership", "alone"]
        costs, shares = np.hstack([own, G, own + G]), np.hstack([u, alone])
        body = [
            [str(i), vector_text(V[i]), *map(_short, costs[i]), *map("{:.3f}".format, shares[i])]
            for i in range(len(V))
        ]
        first, final = eq.labels(alone)[0], eq.labels(u)[0]
        verdict = "its neighbours agree" if first == final else f"it is outvoted, and joins {final}"
        caption = f"Alone, the pixel at row {row}, column {column} would join cluster {first}; "
        return Words(name, f"{caption}{verdict}.", html_table(header, body))

    return pixel_chooser(recorder, draw, pixels, result.labels.shape)


def _short(value: float) -> str:
    return f"{value:,.0f}" if 100 <= abs(value) < 1e6 else f"{value:.3g}"


def _numbered(ax: Axes, colours: np.ndarray, numbers: Floats) -> None:
    """Fill a window's cells, and write each number that is not NaN if there is room."""
    side = round(len(colours) ** 0.5)
    ax.imshow(colours.reshape(side, side, 3).astype(np.uint8))
    ax.plot(
        side // 2 + np.array([-1, 1, 1, -1, -1]) / 2,
        side // 2 + np.array([-1, -1, 1, 1, -1]) / 2,
        color="#888888",
    )
    for at in np.flatnonzero(np.isfinite(numbers) & (side <= 5)).tolist():
        ink = "white" if colours[at].mean() < 120 else "black"
        text = _short(numbers[at])
        ax.text(
            at % side,
            at // side,
            text,
            color=ink,
            size=(27 if len(text) < 6 else 23) / side,
            ha="center",
            va="center",
        )


def _telling_pixels(result: Result) -> dict[str, Pixel]:
    """The presets, away from the border if the image has room."""
    usable = result.labels >= 0
    inner = np.zeros_like(usable)
    inner[3:-3, 3:-3] = usable[3:-3, 3:-3]
    usable = inner if inner.any() else usable
    largest = result.memberships.max(axis=0)
    nearest = eq.squared_distances(result.samples.X, result.centers).argmin(axis=0)
    kinds = {
        "Outvoted": result.samples.expand(nearest, fill=-1) != result.labels,
        "Most doubtful": largest == largest[usable].min(),
        "Surest": largest == largest[usable].max(),
    }
    return {name: some_pixel(kind & usable) for name, kind in kinds.items() if kind[usable].any()}
