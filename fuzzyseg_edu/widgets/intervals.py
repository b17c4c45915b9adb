"""The interval player: where are a type-2 run's memberships uncertain, and why did it stop?"""

import matplotlib as mpl
import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure, SubFigure

from ..core.loop import State
from ..methods import it2fcm
from ..plots import HIGHLIGHT, STYLE, WIDTH, Cloud, stacked
from ..result import Result
from .frames import Recorder, Words
from .player import Player
from .preview import Preview

MOST_FRAMES = 12


def interval_player(result: Result) -> Player:
    """Replay ``it2fcm`` or ``ait2ifcm``: the labels, the intervals' widths, and the index f_API.

    If the index stopped the run, a last frame shows the step that it refused.
    """
    method, history = result.method, result.history
    if not isinstance(method, it2fcm):
        raise ValueError(f"{method.name} has no intervals: use explore.")
    states: list[State] = [
        State(result.samples, V, J, note=note._replace(intervals=note.intervals[result.order]))
        for V, J, note in zip(history.centers, history.objective, history.notes, strict=True)
    ]
    if result.stop_reason == "index":
        states.append(next(method.iterate(result.samples, states[-1].note.intervals.mean(axis=-1))))
    index = np.array([state.note.f_api for state in states])
    shown = np.unique(np.geomspace(1, len(states), MOST_FRAMES).round().astype(int)) - 1
    preview = Preview(result) if result.labels.ndim > 1 else None

    def widths(state: State) -> np.ndarray:
        assert preview is not None
        lower, upper, _ = method.bounds(state, preview.rows)
        return np.where(
            preview.index < 0, np.nan, (upper - lower).max(axis=0).reshape(preview.index.shape)
        )

    with mpl.rc_context(STYLE):
        bottom: Figure | SubFigure
        if preview is None:
            bottom = figure = Figure(figsize=(WIDTH, 2.7))
        else:
            figure, top, bottom = stacked(min(WIDTH / 3.4 * preview.aspect, 2.2) + 0.3, 2.4)
            _, labels, unsure = axes = top.subplots(1, 3)
            for ax, title in zip(axes, (preview.name, "Labels", "Widest interval"), strict=True):
                preview.prepare(ax, title)
            shades = ScalarMappable(Normalize(0, np.nanmax(widths(states[0])) or 1), "magma")
            top.colorbar(shades, ax=unsure, shrink=0.8)
        left, curve = bottom.subplots(1, 2, width_ratios=(3, 2))
        cloud = Cloud(left, result, history.centers)
        left.set_title("Centres")
        if cloud.is_histogram:
            left.set_ylabel("relative count")
        curve.plot(index, ".-", color="#888888")
        curve.set(title="Index", xlabel="iteration", ylabel="$f_{API}$")
        curve.locator_params(axis="x", integer=True)
        curve.ticklabel_format(axis="y", useOffset=False)
        curve.margins(0.12)
        recorder = Recorder(figure)

    def draw(t: int) -> Words:
        state = states[t]
        if preview is not None:
            U = method.memberships(state, preview.rows).reshape(-1, *preview.index.shape)
            preview.show(labels, preview.labels(U))
            preview.show(unsure, shades.to_rgba(widths(state), bytes=True))
        elif not cloud.is_histogram:
            cloud.shade(method.memberships(state, cloud.rows))
        cloud.mark_centers(state.centers)
        is_refused = t > result.n_iter
        curve.plot(t, index[t], "x" if is_refused else "o", ms=11, mfc="none", mec=HIGHLIGHT, mew=2)
        text = f"Iteration {t}" if t else "The start"
        text += f": the index is {index[t]:.5g}, and the widest centre interval is "
        text += f"{np.diff(state.note.intervals).max():.3g}."
        if is_refused:
            text += " That is no higher, so this step is refused."
        elif t == result.n_iter:
            text += " This is the result." if result.converged else " The run has not converged."
        return Words("refused" if is_refused else str(t), text)

    frames = recorder.frames(draw, sorted({*shown.tolist(), result.n_iter}))
    return Player.with_slider(frames, "Iteration")
