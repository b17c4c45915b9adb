"""AFCM_S1, which the ISA_AMFR paper compares with: FCM_S1 with a weight α for each pixel."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Rng, Rows
from ...core import Method, Samples, States, equations as eq, on_grid, window_mean
from ...core.samples import distinct_samples, pixel_samples
from ...inputs import AUTO, Data, Footprint, Fuzzifier, Window
from ..foundations.fcm import converge, fcm
from ..neighbourhoods.fcm_s import fcm_s1


def entropy_shares(U: Floats) -> Floats:
    """AFCM_S1's α_k: the entropy of each column of U, stretched to run from 0 to 1."""
    E = -(U * np.log2(np.where(U > 0, U, 1))).sum(axis=0)
    return (E - E.min()) / (np.ptp(E) if np.ptp(E) > 1e-9 else np.inf)


@dataclass(frozen=True)
class afcm_s1(Method):
    """AFCM_S1: as :class:`fcm_s1`, but the less sure FCM is of a pixel, the more its window counts.

    The shares come from one run of plain FCM, and then stay fixed. This is the method's clustering
    part, without the memetic search of its paper. Arguments as for :class:`fcm_s`.
    """

    window: Window = 3
    m: Fuzzifier = AUTO

    start, objective_at, details = fcm.converged_start, fcm.objective_at, fcm_s1.details
    accelerates = True
    footprint = Footprint(pixel=51, value=32, sample=0, sample_value=3, sample_membership=26)

    def samples(self, data: Data, c: int) -> Samples:
        return pixel_samples(data, on_grid(data)[0], distinct_samples(data))

    def iterate(self, pixels: Samples, V: Floats, rng: Rng) -> States:
        """(1 − α)‖x − v‖² + α‖g − v‖² is ‖z − v‖² + α(1 − α)‖x − g‖², with z = x + α(g − x)."""
        distinct, x, valid = pixels.distinct or pixels, pixels.X, pixels.index >= 0
        U = eq.memberships(distinct.distances(converge(distinct, V, self.m).centers), self.m)
        alpha = entropy_shares(U)[distinct.index[valid]]
        step = window_mean(np.moveaxis(pixels.expand(x.T), 0, -1), valid, self.window)[valid] - x
        z, o = x + alpha[:, None] * step, alpha * (1 - alpha) * np.vecdot(step, step)
        return fcm.iterate(self, replace(pixels, X=z, offsets=o), V)

    def costs(self, samples: Samples, V: Floats, k: Rows) -> Floats:
        return samples.distances(V, k) + samples.offsets[k]
