"""FCM_S, FCM_S1 and FCM_S2: filter the image once, blend it with the original, and run FCM.

Here x, g and z are images of shape (*shape, p): the input, its filtered guide, and their blend.
"""

from dataclasses import dataclass

from ...arrays import Booleans, Floats, Integers, Rows
from ...core import Method, Samples, State, distinct_samples, pixel_samples
from ...core.windows import on_grid, window_mean, window_median
from ...inputs import AUTO, Data, Footprint, Fuzzifier, NonNegative, Window
from ..foundations.fcm import fcm


def blend(x: Floats, g: Floats, alpha: float) -> Floats:
    """z_k = (x_k + α g_k) / (1 + α), of shape (..., p)."""
    return (x + alpha * g) / (1 + alpha)


def offsets(x: Floats, g: Floats, alpha: float, variance: Floats | float = 0.0) -> Floats:
    """o_k = α ‖x_k − g_k‖² / (1 + α)² + α s_k² / (1 + α); only FCM_S has a variance s_k²."""
    return alpha * ((x - g) ** 2).sum(axis=-1) / (1 + alpha) ** 2 + alpha * variance / (1 + alpha)


def window_variance(x: Floats, valid: Booleans, window: int) -> Floats:
    """s_k², the mean of ‖x_r − g_k‖² over each window, as mean of squares less square of mean."""
    x = x - x[valid].mean(axis=0)  # or a large brightness would swamp the difference
    variances = window_mean(x**2, valid, window) - window_mean(x, valid, window) ** 2
    return variances.sum(axis=-1).clip(min=0)


@dataclass(frozen=True, eq=False)
class BlendDetails:
    """What FCM_S and the other blending methods add to a result, with a row for each valid pixel.

    Attributes:
        blended: (n, p), the values z that were clustered.
        offsets: (n,), the part of each pixel's cost that is the same in every cluster.
    """

    blended: Floats
    offsets: Floats


@dataclass(frozen=True)
class fcm_s1(Method):
    """FCM_S1: a pixel also pays the cost of its window's mean. Arguments as for :class:`fcm_s`."""

    alpha: NonNegative = 4.0
    window: Window = 3
    m: Fuzzifier = AUTO

    start, iterate, objective_at = fcm.start, fcm.iterate, fcm.objective_at
    accelerates = transfers = True
    footprint = Footprint(pixel=72, value=18, sample=6, sample_value=8)

    def guide(self, x: Floats, valid: Booleans) -> tuple[Floats, Floats | float]:
        """The filtered image g, and the variance s² that the pixels also pay."""
        return window_mean(x, valid, self.window), 0.0

    def samples(self, data: Data, c: int) -> Samples:
        x, valid = on_grid(data)
        g, variance = self.guide(x, valid)
        o = data.valid(offsets(x, g, self.alpha, variance))
        z = blend(x, g, self.alpha)
        del x, g  # they are as large as z, and merging equal pixels needs memory too
        pixels = pixel_samples(data, z, distinct_samples(data))
        pixels.offsets = o
        return pixels

    def costs(self, samples: Samples, V: Floats, k: Rows) -> Floats:
        """D_ik = (1 + α)(‖z_k − v_i‖² + o_k)."""
        D = samples.distances(V, k)
        D += samples.offsets[k]
        D *= 1 + self.alpha
        return D

    def details(self: Method, state: State, order: Integers) -> BlendDetails:
        return BlendDetails(state.samples.X, state.samples.offsets)


@dataclass(frozen=True)
class fcm_s(fcm_s1):
    """FCM_S: a pixel also pays its window's mean cost.

    Args:
        alpha: The neighbours' weight against the pixel's own. 0 is FCM; 1 keeps more thin lines,
            and more noise, than the default.
        window: The window's side, an odd number of pixels.
        m: The fuzzifier.
    """

    footprint = Footprint(pixel=72, value=32, sample=6, sample_value=8)

    def guide(self, x: Floats, valid: Booleans) -> tuple[Floats, Floats]:
        return window_mean(x, valid, self.window), window_variance(x, valid, self.window)


@dataclass(frozen=True)
class fcm_s2(fcm_s1):
    """FCM_S2: a pixel also pays its window median's cost. Arguments as for :class:`fcm_s`."""

    def guide(self, x: Floats, valid: Booleans) -> tuple[Floats, float]:
        return window_median(x, valid, self.window), 0.0
