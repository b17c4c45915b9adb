"""The peak explorer: which peaks survive the smoothing, and what do they segment?"""

from collections.abc import Sequence

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .. import pictures
from ..api import histogram_peaks, segment
from ..core.peaks import BINS, tallest_peaks
from ..features.maps import channel_names
from ..inputs import Image, Span, some_numbers
from ..methods import ait2ifcm
from ..plots import HIGHLIGHT, INK, STYLE, WIDTH, color
from .frames import Recorder, Words
from .player import Player
from .preview import LONGEST_SIDE, Preview

MOST_CHANNELS = 4


def peak_explorer(
    image: ArrayLike | Image,
    n_clusters: int,
    widths: Sequence[float] = (0.5, 1, 2, 4, 8, 16, 32, 64),
    value_range: Span | None = None,
) -> Player:
    """AIT2IFCM's histograms, peaks, start and result, with a slider for the smoothing."""
    widths = some_numbers(widths, "widths")
    starts = [histogram_peaks(image, n_clusters, s, value_range) for s in widths]
    methods = [ait2ifcm(smoothing=s, value_range=value_range) for s in widths]
    axis, counts = starts[0].axis, starts[0].counts[:MOST_CHANNELS]
    preview = Preview(segment(image, n_clusters, methods[0], max_iter=0, tol=0))
    with mpl.rc_context(STYLE):
        figure = Figure(figsize=(WIDTH, 4.0))
        grid = figure.add_gridspec(1, 2, width_ratios=(5, 2))
        axes = figure.add_subfigure(grid[0]).subplots(len(counts), sharex=True, squeeze=False)[:, 0]
        for ax, name, heights in zip(
            axes, channel_names(len(starts[0].counts)), counts, strict=False
        ):
            ax.fill_between(axis, heights, step="mid", color="#dddddd", linewidth=0)
            ax.set(yscale="log", ylim=(0.1, 20 * heights.max()), ylabel=f"{name}\npixels")
            ax.minorticks_off()
        ax.set_xlabel("value")
        ax.plot([], [], "v", color=HIGHLIGHT, label="kept peak")
        ax.plot([], [], "v", color="#777777", ms=4, label="other peak")
        ax.plot([], [], ":", color=INK, label="starting centre")
        figure.legend(loc="outside upper left", ncols=3, handletextpad=0.3)
        picture, labels = figure.add_subfigure(grid[1]).subplots(2)
        preview.prepare(picture, preview.name)
        preview.prepare(labels, "Labels")
        recorder = Recorder(figure)

    def draw(at: int) -> Words:
        start, result = starts[at], segment(image, n_clusters, methods[at])
        every = [tallest_peaks(curve, BINS) for curve in start.curves]
        for j, ax in enumerate(axes):
            curve = np.maximum(start.curves[j], 0.01)
            ax.plot(axis, curve, color=INK, linewidth=1.2)
            ax.plot(axis[every[j]], 2.2 * curve[every[j]], "v", color="#777777", ms=4)
            ax.plot(axis[start.kept[j]], 2.6 * curve[start.kept[j]], "v", color=HIGHLIGHT, ms=7)
            for i, value in enumerate(result.history.centers[0, :, j]):
                ax.axvline(value, color=color(i), linestyle=":", linewidth=2)
        preview.show(
            labels, pictures.paint(result.labels[pictures.view(preview.shape, LONGEST_SIDE)])
        )
        text = (
            f"Width {widths[at]:g}. Peaks in each channel: {', '.join(str(len(p)) for p in every)}."
        )
        if start.n_paired < n_clusters:
            text += f" They give only {start.n_paired} of the centres; the rest are filled in."
        return Words(f"{widths[at]:g}", f"{text} Iterations: {result.n_iter}.")

    frames = recorder.frames(draw, range(len(widths)))
    return Player.with_slider(frames, "Smoothing s", (len(frames) - 1) // 2)
