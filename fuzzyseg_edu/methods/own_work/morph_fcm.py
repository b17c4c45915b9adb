"""FCM between two filters: reconstruction before it, and a median of the memberships after."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Booleans, Floats, Rng
from ...core import Method, Samples, State, States, on_grid, window_median
from ...core.fast.morphology import reconstruct
from ...core.samples import distinct_samples, pixel_samples
from ...inputs import AUTO, Data, Footprint, Fuzzifier, Window
from ..foundations.fcm import fcm


def opened(x: Floats, valid: Booleans, window: int) -> Floats:
    """One channel's opening by reconstruction. Masked pixels neither erode it nor conduct."""
    from scipy.ndimage import minimum_filter

    eroded = minimum_filter(np.where(valid, x, x.max()), window, mode="nearest")
    return reconstruct(np.where(valid, eroded, x.min()), np.where(valid, x, x.min()))


@dataclass(frozen=True)
class morph_fcm(Method):
    """Lei and others' fast and robust FCM: level small peaks and pits, cluster, and take medians.

    It erases whatever is thinner than its window. Unlike their program,
    it filters a colour image channel by channel, and does not convert it.

    Args:
        window: The side of the structuring square, and of the median's window.
        m: The fuzzifier.
    """

    window: Window = 3
    m: Fuzzifier = AUTO

    footprint = Footprint(pixel=36, value=10, membership=22, sample=5)

    def samples(self, data: Data, c: int) -> Samples:
        x, valid = on_grid(data)
        for channel in np.moveaxis(x, -1, 0):
            channel[...] = -opened(-opened(channel, valid, self.window), valid, self.window)
        levels = distinct_samples(Data(x, data.mask, data.weights))
        return replace(pixel_samples(data, x, levels), noun="filtered value")

    def start(self, pixels: Samples, c: int, rng: Rng) -> Floats:
        return fcm.start(self, pixels.distinct or pixels, c, rng)

    def iterate(self, pixels: Samples, V: Floats, rng: Rng) -> States:
        return fcm.iterate(self, pixels.distinct or pixels, V)

    def finish(self, pixels: Samples, state: State) -> State:
        maps, valid = state.samples.expand(self.memberships(state, slice(None))), pixels.index >= 0
        medians = (window_median(u[..., None], valid, self.window)[valid, 0] for u in maps)
        # If every median is 0, a trace of the pixel's own memberships decides.
        U = np.array([median + 1e-9 * u[valid] for median, u in zip(medians, maps, strict=True)])
        return replace(state, samples=pixels, U=U / U.sum(axis=0), details=None)
