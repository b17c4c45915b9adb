"""EnFCM: blend the image with its window mean, and run FCM on the histogram."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ...core import Method, Samples, distinct_samples, on_grid, pixel_samples, window_mean
from ...inputs import AUTO, Data, Footprint, Fuzzifier, NonNegative, Window
from ..foundations.fcm import fcm
from .fcm_s import blend

LEVELS = 256


@dataclass(frozen=True)
class enfcm(Method):
    """EnFCM: plain FCM on the image blended with its window mean. Arguments as for :class:`fcm_s`.

    A grey blend is rounded to 256 levels, so that only its histogram is clustered. Mask any
    extreme pixels, or they leave few levels for the rest.
    """

    alpha: NonNegative = 4.0
    window: Window = 3
    m: Fuzzifier = AUTO

    start, iterate, objective_at, details = fcm.start, fcm.iterate, fcm.objective_at, fcm.details
    accelerates = transfers = True
    footprint = Footprint(pixel=30, value=24, sample=0, sample_value=2)

    def samples(self, data: Data, c: int) -> Samples:
        x, valid = on_grid(data)
        x = blend(x, window_mean(x, valid, self.window), self.alpha)
        return histogram_samples(data, x)


def histogram_samples(data: Data, z: Floats) -> Samples:
    """The 256 levels of a filtered grey image z, or the pixels of one with more channels."""
    if z.shape[-1] > 1:
        return pixel_samples(data, z, distinct_samples(data))
    counted = data.valid(z)[data.valid_weights() > 0]
    low, high = counted.min(), counted.max()
    # Differences as small as rounding error are no contrast to spread over the levels.
    step = max((high - low) / (LEVELS - 1), 1e-13 * abs(high)) or 1.0
    # Blends of whole numbers often fall exactly between two levels; the excess settles which.
    levels = ((z - low) / step + 0.5001).clip(0, LEVELS - 1).astype(np.uint8)
    samples = distinct_samples(Data(levels, data.mask, data.weights))
    return replace(samples, X=low + step * samples.X)
