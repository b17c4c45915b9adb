"""SFFCM: pool the pixels into superpixels, and run FCM on those."""

from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Annotated

import numpy as np

from ...arrays import Floats, Integers
from ...core import Method, Samples, State, distinct_samples, equations as eq
from ...features.canvas import Canvas, perceptual
from ...features.pooling import Members
from ...features.superpixels import MOST_RADII, overlaid, slic_on, watershed_on
from ...inputs import AUTO, Count, Data, Footprint, Fuzzifier, ValueRange, at_most, whole_number
from ..foundations.fcm import fcm

FEWEST_PER_CLUSTER = 2  # with fewer superpixels, classes have already merged within them
FINER_SEEDS, COMPACTNESS = 400, 20


@dataclass(frozen=True, eq=False)
class SuperpixelDetails:
    """What ``sffcm`` and ``regions`` add to a result.

    Attributes:
        superpixels: Each pixel's superpixel, from 0 to n − 1; −1 where masked.
        features: (n, p), the rows that were clustered. For ``sffcm``, their median colours, in Lab
            if the image has three channels.
        areas: (n,), their weights.
        centers: (c, p), the centres among those features.
    """

    superpixels: Integers
    features: Floats
    areas: Floats
    centers: Floats


@dataclass(frozen=True)
class sffcm(Method):
    """SFFCM: plain FCM on the median colours of watershed regions, weighted by their areas.

    It takes 2-D images. Whatever the watershed merges stays merged, thin objects included. If
    it leaves fewer than two regions for each cluster, SLIC cuts those regions up.

    Args:
        m: The fuzzifier.
        radius: The first disc's radius; larger ones give fewer regions.
        seeds: If given, the regions are about this many SLIC superpixels instead.
        value_range: The values of black and white; by default the image's own extremes.
    """

    m: Fuzzifier = AUTO
    _: KW_ONLY
    radius: Annotated[Count, at_most(MOST_RADII)] = 2
    seeds: Annotated[int | None, partial(whole_number, least=1)] = None
    value_range: ValueRange = None

    start, iterate, objective_at = fcm.start, fcm.iterate, fcm.objective_at
    accelerates = True
    footprint = Footprint(pixel=46, value=12, sample=0, sample_value=0)

    def samples(self, data: Data, c: int) -> Samples:
        canvas = Canvas.of(data, self.value_range)
        if self.seeds is not None:
            return _median_colours(canvas, slic_on(canvas, self.seeds, COMPACTNESS))
        basins = _median_colours(canvas, watershed_on(canvas, self.radius))
        if basins.n_distinct >= FEWEST_PER_CLUSTER * c:
            return basins
        finer = slic_on(canvas, max(FINER_SEEDS, 4 * c), COMPACTNESS)
        return _median_colours(canvas, overlaid(basins.index, finer))

    def model_centers(self: Method, samples: Samples, V: Floats) -> Floats:
        """For each centre, the features of the nearest superpixel that is still free."""
        D, chosen = eq.squared_distances(np.asarray(samples.inputs), V), []
        D[:, samples.w == 0] = np.inf
        for row in D:
            chosen.append(samples.X[row.argmin()])
            D[:, abs(samples.X - chosen[-1]).max(axis=1) < 1e-9] = np.inf
        return np.array(chosen)

    def details(self: Method, state: State, order: Integers) -> SuperpixelDetails:
        samples = state.samples
        return SuperpixelDetails(samples.index, samples.X, samples.w, state.centers[order])


def superpixel_samples(data: Data, superpixels: Integers, X: Floats, by_area: bool) -> Samples:
    """A sample for each superpixel. Its weight is its pixels' total weight, or else their mean."""
    sizes = np.bincount(data.valid(superpixels))
    areas, inputs = data.input_means(superpixels, len(sizes))
    w = areas if by_area else areas / sizes
    distinct = distinct_samples(Data(X.round(9), weights=w))  # pooling leaves rounding error
    return Samples(X, w, superpixels, distinct, inputs, noun="superpixel", is_pooled=True)


def _median_colours(canvas: Canvas, superpixels: Integers) -> Samples:
    members, channels = Members(canvas.data.valid(superpixels)), np.moveaxis(canvas.unit, -1, 0)
    colours = members.medians(channels, canvas.valid)
    return superpixel_samples(canvas.data, superpixels, perceptual(colours), by_area=True)
