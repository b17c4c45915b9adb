"""Players for methods whose history holds more than centres: a variant's, and ``robust``'s."""

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import pictures
from ..arrays import Floats
from ..methods.own_work.robust import ShapeDetails
from ..plots import HIGHLIGHT, STYLE, WIDTH, Cloud, show_image, show_labels
from ..result import Result
from .frames import Recorder, Words
from .player import Player
from .preview import Preview

MOST_FRAMES = 10


def variant_player(result: Result) -> Player:
    """Replay any method, by running it again: its labels, its centres and its objective."""
    history, shown, states = result.history, _shown(result), enumerate(result.replay())
    preview = Preview(result) if result.labels.ndim > 1 else None
    with mpl.rc_context(STYLE):
        figure = Figure(figsize=(WIDTH, 2.6))
        *picture, left, curve = figure.subplots(1, 3 if preview else 2)
        if preview is not None:
            preview.prepare(picture[0], "Labels")
        cloud = Cloud(left, result, history.centers)
        left.set_title("Centres")
        if cloud.is_histogram:
            left.set_ylabel("relative count")
        _plot_objective(curve, history.objective)
        recorder = Recorder(figure)

    def draw(t: int) -> Words:
        state = next(state for at, state in states if at == t)  # the frames are drawn in order
        if preview is not None:
            preview.show(picture[0], preview.labels(preview.memberships_in(state)))
        elif not cloud.is_histogram:
            cloud.shade(result.method.memberships(state, cloud.rows)[result.order])
        cloud.mark_centers(history.centers[t])
        return _marked(curve, result, t)

    return Player.with_slider(recorder.frames(draw, shown), "Iteration")


def template_player(result: Result) -> Player:
    """Replay ``robust``: the shapes that it ends up using most, as they are learnt."""
    if not isinstance(result.details, ShapeDetails):
        raise ValueError(f"{result.method.name} has no templates: use explore.")
    favourites = np.resize(np.argsort(-result.details.shares, kind="stable"), (8, 8))
    with mpl.rc_context(STYLE):
        figure = Figure(figsize=(WIDTH, 3.5))
        axes = figure.subplot_mosaic("isc;lsc", width_ratios=(1, 2.1, 1.5))
        show_image(axes["i"], pictures.photo(result.data, 256), "Image")
        show_labels(axes["l"], result.labels, "Final labels")

        def sheet(t: int) -> np.ndarray:
            shapes = result.history.notes[t].templates ^ (result.order.tolist() == [1, 0])
            tiles = 255 * shapes[favourites].astype(np.uint8)
            framed = np.pad(tiles, [(0, 0), (0, 0), (1, 1), (1, 1)], constant_values=150)
            return np.hstack(list(np.hstack(list(framed)))).repeat(3, 0).repeat(3, 1)

        show_image(axes["s"], sheet(0), "The commonest templates")
        _plot_objective(axes["c"], result.history.objective)
        recorder = Recorder(figure)

    def draw(t: int) -> Words:
        show_image(axes["s"], sheet(t))
        return _marked(axes["c"], result, t)

    return Player.with_slider(recorder.frames(draw, _shown(result)), "Iteration")


def _shown(result: Result) -> list[int]:
    return (
        (np.unique(np.geomspace(1, len(result.history), MOST_FRAMES).round()) - 1)
        .astype(int)
        .tolist()
    )


def _plot_objective(ax: Axes, J: Floats) -> None:
    ax.plot(J, ".-", color="#888888")
    ax.set(title="Objective", xlabel="iteration", ylabel="J")
    ax.locator_params(axis="x", integer=True, nbins=5)
    ax.ticklabel_format(axis="y", useOffset=False)
    ax.margins(0.12)


def _marked(ax: Axes, result: Result, t: int) -> Words:
    J = result.history.objective[t]
    ax.plot(t, J, "o", ms=11, mfc="none", mec=HIGHLIGHT, mew=2)
    text = f"After iteration {t}" if t else "At the start"
    ending = f" The run {'has converged' if result.converged else 'ends without converging'}."
    return Words(str(t), f"{text}, the objective is {J:.6g}." + ending * (t == result.n_iter))
