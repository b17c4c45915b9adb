"""FGFCM: replace each pixel by a mean of its similar neighbours, and run FCM on the histogram."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ...arrays import Floats
from ...core import Method, Samples, on_grid
from ...core.windows import over_windows
from ...inputs import AUTO, Data, Fuzzifier, Positive, Window
from ..foundations.fcm import fcm
from .enfcm import enfcm, histogram_samples


def similarity_mean(values: Floats, apart: Floats, lambda_s: float, lambda_g: float) -> Floats:
    """FGFCM's z_k = Σ_r S_kr x_r / Σ_r S_kr over the neighbours r of each pixel.

    values is (n, p, K), the K pixels of each window with NaN for absent ones, and apart is (K,),
    their chessboard distances from the middle. Returns (n, p).
    """
    x, neighbours = values[..., apart == 0], values[..., apart > 0]
    differences = ((neighbours - x) ** 2).sum(axis=1)
    present = ~np.isnan(differences)
    differences[~present] = 0
    sigma2 = differences.sum(axis=1, keepdims=True) / present.sum(axis=1, keepdims=True).clip(min=1)
    ratio = differences / np.where(sigma2 > 0, sigma2, 1)
    S = present * np.exp(-apart[apart > 0] / lambda_s - ratio / lambda_g)
    total = S.sum(axis=1, keepdims=True)
    sums = np.vecdot(np.where(present[:, None], neighbours, 0), S[:, None])
    return np.divide(sums, total, out=x[..., 0], where=total > 0)  # a lone pixel keeps its value


@dataclass(frozen=True)
class fgfcm(Method):
    """FGFCM: as :class:`enfcm`, but each pixel is replaced by a mean of its similar neighbours.

    Args:
        lambda_s: How slowly a neighbour's weight falls with distance; idle in a 3 × 3 window.
        lambda_g: How slowly it falls with the difference in value.
        window: The window's side.
        m: The fuzzifier.
    """

    lambda_s: Positive = 3.0
    lambda_g: Positive = 6.0
    window: Window = 3
    m: Fuzzifier = AUTO

    start, iterate, objective_at, details = fcm.start, fcm.iterate, fcm.objective_at, fcm.details
    accelerates = transfers = True
    footprint = enfcm.footprint

    def samples(self, data: Data, c: int) -> Samples:
        steps = np.indices((self.window,) * len(data.shape)) - self.window // 2
        apart = abs(steps).max(axis=0).ravel()
        mean = partial(similarity_mean, apart=apart, lambda_s=self.lambda_s, lambda_g=self.lambda_g)
        return histogram_samples(data, over_windows(mean, *on_grid(data), self.window))
