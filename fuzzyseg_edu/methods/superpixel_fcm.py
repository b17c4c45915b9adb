"""Fuzzy c-means on superpixels, and what every method that clusters them shares."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Floats, Integers
from ..core import equations as eq
from ..core.loop import State
from ..core.method import Method
from ..core.outcome import pixel_means
from ..core.samples import Samples, distinct_samples
from ..features.canvas import Canvas, perceptual
from ..features.pooling import Members, medians
from ..features.superpixels import first_radius, overlaid, slic_on, slic_settings, watershed_on
from ..inputs import Data, Footprint, Span, optional_span, span_option
from .fuzzifier import adjustable_m, fuzzifier
from .plain import pointwise

FINER_SEEDS = 400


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


@adjustable_m
def sffcm(
    m: float | None = None,
    *,
    radius: int = 2,
    seeds: int | None = None,
    value_range: Span | None = None,
) -> Method:
    """SFFCM: plain FCM on the median colours of watershed regions, weighted by their areas.

    It takes 2-D images. Whatever the watershed merges stays merged, thin objects included. If
    it leaves fewer than two regions for each cluster, SLIC cuts those regions up.

    Args:
        m: The fuzzifier.
        radius: The first disc's radius; larger ones give fewer regions.
        seeds: If given, the regions are about this many SLIC superpixels instead.
        value_range: The values of black and white; by default the image's own extremes.
    """
    options: dict[str, Any] = {"radius": first_radius(radius)}
    cut = partial(watershed_on, **options)
    if seeds is not None:
        settings = slic_settings(seeds, compactness=20)
        options, cut = {"seeds": settings["seeds"]}, partial(slic_on, **settings)
    prepare = partial(_prepare, cut=cut, value_range=optional_span(value_range))
    footprint = Footprint(48 if seeds is None else 40, 12, sample=0, sample_value=0)
    method = on_superpixels("sffcm", options | span_option(value_range), m, prepare, footprint)
    if seeds is not None:
        return method
    return replace(method, finer=partial(_finer, basins=cut, span=optional_span(value_range)))


def on_superpixels(
    name: str,
    options: dict[str, Any],
    m: float | None,
    prepare: Callable[[Data], Samples],
    footprint: Footprint,
) -> Method:
    """Plain FCM on the samples that ``prepare`` makes with :func:`superpixel_samples`."""
    method = pointwise(
        name,
        {**options, "m": fuzzifier(m)},
        prepare=prepare,
        model_centers=nearest_samples,
        details=_details,
        transfer=None,
        footprint=footprint,
    )
    means = partial(pixel_means, memberships=method.memberships, m=method.m)
    return replace(method, input_centers=means)


def superpixel_samples(data: Data, superpixels: Integers, X: Floats, by_area: bool) -> Samples:
    """A sample for each superpixel. Its weight is its pixels' total weight, or else their mean."""
    sizes = np.bincount(data.valid(superpixels))
    areas, inputs = data.input_means(superpixels, len(sizes))
    w = areas if by_area else areas / sizes
    distinct = distinct_samples(Data(X.round(9), weights=w))  # pooling leaves rounding error
    return Samples(X, w, superpixels, None, replace(distinct, noun="superpixel"), inputs)


def nearest_samples(samples: Samples, V: Floats) -> Floats:
    """For each centre in the input's units, the features of the nearest superpixel still free."""
    assert samples.inputs is not None
    D = eq.squared_distances(samples.inputs, V)
    D[:, samples.w == 0] = np.inf
    chosen = []
    for row in D:
        chosen.append(samples.X[row.argmin()])
        D[:, abs(samples.X - chosen[-1]).max(axis=1) < 1e-9] = np.inf
    return np.array(chosen)


def _prepare(data: Data, cut: Callable[[Canvas], Integers], value_range: Span | None) -> Samples:
    canvas = Canvas.of(data, value_range)
    superpixels = cut(canvas)
    members = Members(data.valid(superpixels))
    channels = np.moveaxis(canvas.unit, -1, 0)
    colours = np.column_stack([members.pool(x[canvas.valid], medians) for x in channels])
    return superpixel_samples(data, superpixels, perceptual(colours), by_area=True)


def _finer(data: Data, c: int, basins: Callable[[Canvas], Integers], span: Span | None) -> Samples:
    def cut(canvas: Canvas) -> Integers:
        return overlaid(basins(canvas), slic_on(canvas, max(FINER_SEEDS, 4 * c), 20))

    return _prepare(data, cut, span)


def _details(samples: Samples, state: State, order: Integers) -> SuperpixelDetails:
    return SuperpixelDetails(samples.index, samples.X, samples.w, state.centers[order])
