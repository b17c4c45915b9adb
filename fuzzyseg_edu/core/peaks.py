"""Starting centres from the peaks of each feature's smoothed histogram.

Values here are levels, which run from 0 to 255 and need not be whole.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..inputs import Data, Scale
from .samples import Samples, distinct_samples

BINS = 256
SMOOTHING = 4.0
WIDEST_COMB = 16


def histogram(levels: Floats, w: Floats) -> Floats:
    """256 counts. A level between two bins is shared by them, so that stretching leaves no gaps."""
    below = np.minimum(levels.astype(np.intp), BINS - 2)
    share = levels - below
    counts = np.bincount(below, w * (1 - share), BINS) + np.bincount(below + 1, w * share, BINS)
    return counts.astype(float)


def smoothed(counts: Floats, s: float) -> Floats:
    """Multiply the Fourier transform by exp(−2π² s² ν²), which blurs by a Gaussian of width s."""
    mirrored = np.concatenate([counts, counts[::-1]])  # or white would leak into black
    nu = np.fft.rfftfreq(len(mirrored))
    return np.fft.irfft(np.fft.rfft(mirrored) * np.exp(-2 * (np.pi * s * nu) ** 2))[: len(counts)]


def tallest_peaks(curve: Floats, c: int) -> Integers:
    """The places of at most c peaks, tallest first. Ends count, and so do plateaus, once."""
    heights = (curve / curve.max()).round(9)  # the transform leaves ripples of rounding error
    changes = np.flatnonzero(np.diff(heights, prepend=-1))
    steps = np.pad(heights[changes], 1, constant_values=-1)
    places = changes[(steps[1:-1] > steps[:-2]) & (steps[1:-1] > steps[2:])]
    return places[np.argsort(-heights[places], kind="stable")][:c]


def paired(levels: Floats, w: Floats, peaks: list[Integers], c: int) -> list[int]:
    """Up to c samples, each near a combination of peaks that really occurs.

    A sample's combination, or cell, is its nearest peak in every feature. We keep taking the one
    with the most peaks that are still unused, or among those the heaviest.
    """
    ranks = [abs(x[:, None] - at).argmin(axis=1) for x, at in zip(levels.T, peaks, strict=True)]
    cells = distinct_samples(Data(np.column_stack(ranks), weights=w))
    chosen: list[int] = []
    unused = np.ones(cells.X.shape, dtype=bool)
    for _ in range(min(c, len(cells.X))):
        n_unused = unused.sum(axis=1)
        n_unused[cells.index[chosen]] = -1
        cell = np.lexsort([-cells.w, -n_unused])[0]
        unused &= cells.X != cells.X[cell]
        target = [at[int(rank)] for at, rank in zip(peaks, cells.X[cell], strict=True)]
        members = np.flatnonzero(cells.index == cell)
        chosen.append(int(members[((levels[members] - target) ** 2).sum(axis=1).argmin()]))
    return chosen


def filled(X: Floats, w: Floats, chosen: list[int], c: int) -> list[int]:
    """Make up the number, with the samples of largest weight × squared distance to a centre."""
    chosen, nearest = list(chosen), np.full(len(X), np.inf)
    for at in range(c):
        if at == len(chosen):
            need = w * nearest
            chosen.append(int(np.argmax(need >= (1 - 1e-5) * need.max())))  # ties go to the first
        nearest = np.minimum(nearest, ((X - X[chosen[at]]) ** 2).sum(axis=1))
    return chosen


class Peaks(NamedTuple):
    """A start from histogram peaks, with its working.

    Attributes:
        centers: (c, p), each one of the input's own values.
        axis: (256,), the value of each bin, in the input's units.
        counts: (p, 256), the histograms.
        curves: (p, 256), the same, smoothed.
        kept: For each feature, the bins of at most c peaks, tallest first.
        n_paired: How many of the centres came from peaks; the others made up the number.
    """

    centers: Floats
    axis: Floats
    counts: Floats
    curves: Floats
    kept: list[Integers]
    n_paired: int


def find_peaks(samples: Samples, scale: Scale, c: int, smoothing: float = SMOOTHING) -> Peaks:
    """Choose c of an input's distinct samples as centres."""
    X, w = samples.X[samples.w > 0], samples.w[samples.w > 0]
    # Rounding hides the differences between one picture's numeric types.
    levels = ((BINS - 1) * scale.to_unit(X)).round(3)
    counts = np.array([histogram(x, w) for x in levels.T])
    widths = [np.clip(smoothing, _comb(x), 10 * BINS) if smoothing else 0 for x in levels.T]
    curves = np.array([smoothed(h, s) for h, s in zip(counts, widths, strict=True)])
    kept = [tallest_peaks(curve, c) for curve in curves]
    chosen = paired(levels, w, kept, c)
    axis = scale.from_unit(np.linspace(0, 1, BINS))
    return Peaks(X[filled(X, w, chosen, c)], axis, counts, curves, kept, len(chosen))


def _comb(levels: Floats) -> float:
    """The spacing of a faint image's few values, once stretched. They are not separate peaks."""
    present = np.flatnonzero(np.bincount(levels.round().astype(np.intp)))
    step = np.median(np.diff(present)) if len(present) > 8 else 0
    return float(step) if 2 < step <= WIDEST_COMB else 0
