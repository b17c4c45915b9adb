"""``regions``: let adjacent regions draw each other's features together, and cluster the result."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Floats, Integers
from ..core.method import Method
from ..core.samples import Samples
from ..features.canvas import Canvas, perceptual
from ..features.maps import maps_on
from ..features.pooling import Members, medians
from ..features.superpixels import borders, overlaid, slic_on, watershed_on
from ..inputs import Data, Footprint, Span, optional_span, real_number, span_option
from .fuzzifier import adjustable_m
from .superpixel_fcm import on_superpixels, superpixel_samples

SEEDS = 150


def bonds(X: Floats, w: Floats, pairs: Integers, lengths: Floats, tolerance: float) -> Floats:
    """b_kr = border length / (1 + ‖x_k − x_r‖² / (tolerance × the data's radius)²)².

    X is (n, p), w is (n,), and pairs is (2, borders), the regions on either side of each.
    """
    variance = np.average((X - np.average(X, axis=0, weights=w)) ** 2, axis=0, weights=w).sum()
    contrast = ((X[pairs[0]] - X[pairs[1]]) ** 2).sum(axis=1) / (tolerance**2 * variance or 1)
    return lengths / (1 + contrast) ** 2


def drawn_together(X: Floats, w: Floats, pairs: Integers, b: Floats) -> Floats:
    """The Z that minimises Σ_k w_k ‖z_k − x_k‖² + Σ_borders b_kr ‖z_k − z_r‖²."""
    from scipy import sparse
    from scipy.sparse.linalg import splu

    B = sparse.coo_array((b, tuple(pairs)), shape=(len(X), len(X)))
    B = B + B.T
    return splu((sparse.diags_array(w + B.sum(axis=1)) - B).tocsc()).solve(w[:, None] * X)


@adjustable_m
def regions(
    m: float | None = None,
    *,
    bonding: float = 150.0,
    tolerance: float = 0.3,
    texture: float = 12.0,
    value_range: Span | None = None,
) -> Method:
    """Our method for photographs: ``sffcm`` with texture, and bonds between similar neighbours.

    It takes 2-D images, and loses what is thin or small. The defaults were chosen once, on
    images that its scores do not come from.

    Args:
        m: The fuzzifier.
        bonding: How strongly adjacent regions draw together; 0 for not at all.
        tolerance: The difference, in radii of the data, that weakens a bond to a quarter.
        texture: The weight of texture against colour; 0 for colour alone.
        value_range: The values of black and white; by default the image's own extremes.
    """
    settings: dict[str, Any] = {
        "bonding": real_number(bonding, "bonding", 0),
        "tolerance": real_number(tolerance, "tolerance", 0, strict=True),
        "texture": real_number(texture, "texture", 0),
    }
    prepare = partial(_prepare, value_range=optional_span(value_range), **settings)
    return on_superpixels(
        "regions",
        settings | span_option(value_range),
        m,
        prepare,
        Footprint(49, 15, sample=0, sample_value=0),
    )


def _prepare(
    data: Data, value_range: Span | None, bonding: float, tolerance: float, texture: float
) -> Samples:
    canvas = Canvas.of(data, value_range)
    pieces = overlaid(watershed_on(canvas, 2), slic_on(canvas, SEEDS, 20))
    members = Members(data.valid(pieces))

    def pooled(maps: Iterable[Any]) -> Floats:
        return np.column_stack([members.pool(x[canvas.valid], medians) for x in maps])

    colour = perceptual(pooled(np.moveaxis(canvas.unit, -1, 0)))
    energy = 100 * pooled(x for _, x in maps_on(canvas, ("texture",)))
    X, area = np.hstack([colour, texture * np.sqrt(energy)]), members.sizes.mean()
    w, (pairs, lengths) = members.sizes / area, borders(pieces)
    b = bonding * bonds(X, w, pairs, lengths / np.sqrt(area), tolerance)
    return superpixel_samples(data, pieces, drawn_together(X, w, pairs, b), by_area=True)
