"""``regions``: let adjacent regions draw each other's features together, and run FCM on those."""

from dataclasses import KW_ONLY, dataclass

import numpy as np

from ...arrays import Floats, Integers
from ...core import Method, Samples, equations as eq
from ...features.canvas import Canvas, perceptual
from ...features.maps import maps_on
from ...features.pooling import Members
from ...features.superpixels import borders, overlaid, slic_on, watershed_on
from ...inputs import AUTO, Data, Footprint, Fuzzifier, NonNegative, Positive, ValueRange
from ..foundations.fcm import fcm
from ..superpixels.sffcm import sffcm, superpixel_samples

SEEDS = 150


def bonds(X: Floats, w: Floats, pairs: Integers, lengths: Floats, tolerance: float) -> Floats:
    """b_kr = border length / (1 + ‖x_k − x_r‖² / (tolerance × the data's radius)²)².

    X is (n, p), w is (n,), and pairs is (2, borders), the regions on either side of each.
    """
    variance = eq.variances(X, w).sum()
    contrast = ((X[pairs[0]] - X[pairs[1]]) ** 2).sum(axis=1) / (tolerance**2 * variance or 1)
    return lengths / (1 + contrast) ** 2


def drawn_together(X: Floats, w: Floats, pairs: Integers, b: Floats) -> Floats:
    """The Z that minimises Σ_k w_k ‖z_k − x_k‖² + Σ_borders b_kr ‖z_k − z_r‖²."""
    from scipy import sparse
    from scipy.sparse.linalg import splu

    B = sparse.coo_array((b, tuple(pairs)), shape=(len(X), len(X)))
    B = B + B.T
    return splu((sparse.diags_array(w + B.sum(axis=1)) - B).tocsc()).solve(w[:, None] * X)


@dataclass(frozen=True)
class regions(Method):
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

    m: Fuzzifier = AUTO
    _: KW_ONLY
    bonding: NonNegative = 150.0
    tolerance: Positive = 0.3
    texture: NonNegative = 12.0
    value_range: ValueRange = None

    start, iterate, objective_at = fcm.start, fcm.iterate, fcm.objective_at
    model_centers, details = sffcm.model_centers, sffcm.details
    accelerates = True
    footprint = Footprint(pixel=49, value=15, sample=0, sample_value=0)

    def samples(self, data: Data, c: int) -> Samples:
        canvas = Canvas.of(data, self.value_range)
        pieces = overlaid(watershed_on(canvas, 2), slic_on(canvas, SEEDS, 20))
        members = Members(data.valid(pieces))
        colour = perceptual(members.medians(np.moveaxis(canvas.unit, -1, 0), canvas.valid))
        energy = 100 * members.medians((x for _, x in maps_on(canvas, ("texture",))), canvas.valid)
        X, area = np.hstack([colour, self.texture * np.sqrt(energy)]), members.sizes.mean()
        w, (pairs, lengths) = members.sizes / area, borders(pieces)
        b = self.bonding * bonds(X, w, pairs, lengths / np.sqrt(area), self.tolerance)
        return superpixel_samples(data, pieces, drawn_together(X, w, pairs, b), by_area=True)
