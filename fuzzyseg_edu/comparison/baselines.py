"""Simple methods that a new one ought to beat."""

from collections.abc import Callable, Mapping
from types import MappingProxyType

import numpy as np

from ..api import segment
from ..arrays import Array, Booleans, Floats, Integers
from ..core.samples import distinct_samples
from ..core.windows import on_grid, window_median
from ..inputs import Data, Image, image_data

Axis = int | None


def kmeans(
    image: Array, c: int, mask: Booleans | None, channel_axis: Axis, rng: int, max_iter: int = 300
) -> Integers:
    """scikit-learn's k-means, from the best of ten starts."""
    from sklearn.cluster import KMeans

    samples = distinct_samples(image_data(image, mask, channel_axis))
    model = KMeans(c, n_init=10, max_iter=max(max_iter, 1), random_state=rng)
    return samples.expand(model.fit_predict(samples.X, sample_weight=samples.w), fill=-1)


def otsu(image: Array, c: int, mask: Booleans | None, channel_axis: Axis) -> Integers:
    """Multi-Otsu thresholds of the channels' mean: those that leave the least variance in classes.

    The usual 256 even bins would put several classes into one, if another lies far away. So each
    value has a bin of its own, or else the bins are also cut where the pixels are dense.
    """
    data = image_data(image, mask, channel_axis)
    grey = data.valid(data.values).mean(axis=1, dtype=float)
    levels, counts = np.unique(grey, return_counts=True)
    if len(levels) < c:
        raise ValueError(f"Cannot make {c} classes from {len(levels)} grey levels.")
    firsts = np.arange(len(levels))
    if len(levels) > (bins := max(256, c)):
        even = np.linspace(levels[0], levels[-1], bins, endpoint=False)
        firsts = np.union1d(levels.searchsorted(even), firsts[:: len(levels) // bins])
    sums = np.add.reduceat([counts, counts * (levels - grey.mean())], firsts, axis=1)
    return data.spread_out(np.digitize(grey, levels[firsts[_best_cuts(sums, c)]]))


def _best_cuts(sums: Floats, c: int) -> list[int]:
    """The first bin of every class but the darkest, from the bins' (2, n) counts and moments.

    Dynamic programming finds the largest Σ moment² / count, the variance between the classes.
    """
    count, moment = (x - x[:, None] for x in np.pad(sums.cumsum(axis=1), [(0, 0), (1, 0)]))
    gain = np.divide(moment**2, count, out=np.full(count.shape, -np.inf), where=count > 0)
    best, starts = gain[0], list[Integers]()
    for _ in range(c - 1):  # best[b] is for the bins before b, in one more class each time
        totals = best[:, None] + gain
        best, starts = totals.max(axis=0), [totals.argmax(axis=0), *starts]
    cuts = [len(gain) - 1]
    for start in starts:
        cuts.insert(0, int(start[cuts[0]]))
    return cuts[:-1]


def median_fcm(
    image: Array, c: int, mask: Booleans | None, channel_axis: Axis, rng: int, max_iter: int = 1000
) -> Integers:
    """A 3 × 3 median filter, and then plain FCM."""
    data: Data = image_data(image, mask, channel_axis)
    filtered = Image(window_median(*on_grid(data), 3), mask, -1)
    return segment(filtered, c, rng=rng, max_iter=max_iter).labels


def one_label(image: Array, c: int, channel_axis: Axis) -> Integers:
    """The same label everywhere, which shows what a score gives away."""
    return np.zeros(image.shape if channel_axis is None else image.shape[:-1], dtype=int)


_ALL: list[Callable[..., Integers]] = [kmeans, otsu, median_fcm, one_label]
BASELINES: Mapping[str, Callable[..., Integers]] = MappingProxyType({f.__name__: f for f in _ALL})
