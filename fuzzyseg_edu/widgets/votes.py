"""The vote player: how do the neighbours reshape FCM's answer, iteration by iteration?"""

import matplotlib as mpl
import numpy as np

from .. import pictures
from ..arrays import Floats
from ..core import Grid, equations as eq
from ..methods.neighbourhoods.dflicm import DFLICMDetails, uncertainty
from ..plots import HIGHLIGHT, STYLE, WIDTH, stacked
from ..result import Result
from .frames import Recorder, Words
from .player import Player
from .preview import Preview

FRAMES, PREVIEW_SIDE = 10, 128


def vote_player(result: Result) -> Player:
    """Replay a method that works on the image's grid, such as FLICM, by running it again."""
    if not isinstance(result.samples, Grid):
        raise ValueError(
            f"{result.method.name} does not use the neighbours' memberships: use explore."
        )
    preview, history, options = Preview(result, PREVIEW_SIDE), result.history, result.method.options
    valid, has_delta = preview.index >= 0, isinstance(result.details, DFLICMDetails)
    # Entry 0 is the pixels on their own, and entry t + 1 the neighbours' vote at centres t.
    alone = preview.memberships(history.centers[0], result.method.m)
    maps = [(255 * U + 0.5).astype(np.uint8) for U in map(preview.memberships_in, result.replay())]

    def memberships(at: int) -> Floats:
        return maps[at - 1] / 255 if at else alone

    votes = np.arange(len(history) + 1)
    labels = np.array([memberships(at).argmax(axis=0) for at in votes.tolist()])
    changed = 100 * (labels != labels[0]).sum(axis=(1, 2)) / max(valid.sum(), 1)

    with mpl.rc_context(STYLE):
        height = min(WIDTH / 4 * preview.aspect, 2.2) + 0.25
        figure, top, bottom = stacked(height, 2.1)
        axes = top.subplots(1, 4)
        fourth = "Uncertainty δ" if has_delta else "Changed by the votes"
        for ax, title in zip(axes, (preview.name, "Labels", "Memberships", fourth), strict=True):
            preview.prepare(ax, title)
        if has_delta:
            top.colorbar(mpl.cm.ScalarMappable(cmap="magma"), ax=axes[3], shrink=0.8, ticks=[0, 1])
        left, right = bottom.subplots(1, 2, sharex=True)
        left.plot(votes, changed, ".-", color="#888888", ms=3)
        left.set(title="Labels changed by the votes", ylabel="% of pixels")
        right.plot(votes[1:], history.objective, ".-", color="#888888", ms=3)
        right.set(title="Objective", ylabel="J")
        for ax in (left, right):
            ax.set_xlabel("rounds of voting")
            ax.locator_params(axis="x", integer=True)
            ax.margins(0.06, 0.12)
        recorder = Recorder(figure)

    def draw(at: int) -> Words:
        U, V = memberships(at), history.centers[max(at - 1, 0)]
        preview.show(axes[1], preview.labels(U))
        preview.show(axes[2], pictures.blend(U / np.maximum(U.sum(axis=0), 1)))
        if has_delta:
            delta = uncertainty(eq.squared_distances(preview.X, V), V, options["q"])
            shown = mpl.colormaps["magma"](delta.reshape(valid.shape), bytes=True)[..., :3]
            shown[~valid] = pictures.MASKED_COLOR
        else:
            shown = pictures.paint(np.where(labels[at] != labels[0], labels[at], -1))
        preview.show(axes[3], shown)
        left.plot(at, changed[at], "o", ms=11, mfc="none", mec=HIGHLIGHT, mew=2)
        if at == 0:
            return Words("0", "Before any vote, each pixel is judged alone, as in FCM.")
        right.plot(at, history.objective[at - 1], "o", ms=11, mfc="none", mec=HIGHLIGHT, mew=2)
        caption = (
            f"After round {at}, {changed[at]:.1f}% of the labels differ from those at the start."
        )
        if at == votes[-1]:
            caption += " The run has converged." if result.converged else " It has not converged."
        return Words(str(at), caption)

    late = np.geomspace(1, votes[-1], FRAMES - 1).round().astype(int).tolist()
    frames = recorder.frames(draw, sorted({0, *late}))
    return Player.with_slider(frames, "Round")
