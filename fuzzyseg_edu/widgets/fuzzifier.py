"""The m explorer: what does the fuzzifier change, and what does it leave alone?"""

import warnings
from collections.abc import Sequence

import matplotlib as mpl
import numpy as np

from .. import pictures
from ..api import cluster
from ..core import equations as eq
from ..core.starts import summary
from ..methods import fcm
from ..plots import INK, STYLE, WIDTH, Cloud, stacked
from ..result import ConvergenceWarning, Result
from .frames import Recorder, Words
from .player import Player
from .preview import Preview, fuzzifier_of

FUZZIFIERS = (1.05, 1.2, 1.4, 1.7, 2, 2.5, 3, 4, 6)
MOST_SAMPLES = 20_000


def fuzzifier_explorer(result: Result, fuzzifiers: Sequence[float] = FUZZIFIERS) -> Player:
    """Rerun an image's FCM at several values of m, each time from the result's centres.

    Beyond 20,000 distinct values, the runs are on a weighted summary of about that many.
    """
    own_m, preview = fuzzifier_of(result), Preview(result)
    samples = summary(result.samples, MOST_SAMPLES, np.random.default_rng(0))
    start = result.history.centers[-1]  # in the samples' units, which may be Lab
    values = sorted({*fuzzifiers, own_m})
    own_labels = eq.labels(eq.memberships(eq.squared_distances(samples.X, start), own_m))
    bins = np.linspace(0, 1, 21)

    with mpl.rc_context(STYLE):
        height = min(WIDTH / 3 * preview.aspect, 2.1) + 0.25
        figure, top, bottom = stacked(height, 2.4)
        image, mixed, labels = top.subplots(1, 3)
        preview.prepare(image, preview.name)
        preview.prepare(mixed, "Memberships, as mixed colours")
        preview.prepare(labels, "Labels")
        left, sureness = bottom.subplots(1, 2, width_ratios=(3, 2))
        cloud = Cloud(left, result, start)
        left.set_title("Centres and memberships" if cloud.is_histogram else "Centres")
        sureness.set(title="How sure the pixels are", xlim=(0, 1), ylim=(0, 1))
        sureness.set(xlabel="a pixel's largest membership", ylabel="share of pixels")
        recorder = Recorder(figure)

    def draw(m: float) -> Words:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # the caption reports it
            run = cluster(samples.X, len(start), fcm(m), sample_weight=samples.w, init=start)
        # Each cluster keeps the colour of the centre that it started from.
        order = np.argsort(run.order)
        V, U = run.centers[order], run.memberships[order]
        maps = preview.memberships(V, m)
        preview.show(mixed, pictures.blend(maps))
        preview.show(labels, preview.labels(maps))
        cloud.draw_memberships(V, m)
        cloud.mark_centers(V)
        largest, share = U.max(axis=0).clip(max=1), samples.w / samples.w.sum()
        sureness.stairs(np.histogram(largest, bins, weights=share)[0], bins, fill=True, color=INK)
        same = share @ (eq.labels(U) == own_labels)
        caption = f"At m = {m:g}, a pixel's largest membership averages {share @ largest:.2f}"
        if m != own_m:
            caption += f", and {same:.1%} of the pixels have the same label as at m = {own_m:g}"
        ending = "" if run.converged else f" The run did not converge ({run.stop_reason})."
        return Words(f"{m:g}", f"{caption}.{ending}")

    frames = recorder.frames(draw, values)
    return Player.with_slider(frames, "Fuzzifier m", first=values.index(own_m))
