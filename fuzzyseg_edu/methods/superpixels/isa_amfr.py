"""ISA_AMFR: feature reduction on superpixels, with weights for each cluster and a separation S."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

import numpy as np

from ...arrays import Booleans, Floats, Rng
from ...core import State, States, equations as eq
from ...features.canvas import Canvas
from ...features.maps import GROUPS, feature_groups
from ...features.table import FeatureTable, table_on
from ...inputs import Count, Data, Flag, Footprint, ValueRange, real_number
from .feature_reduction import Features, feature_reduction, weighted_distances, with_features
from .sffcm import sffcm, superpixel_samples

LEAST_SEPARATION, LEAST_MORAN = 0.5, 0.3


def separation(V: Floats, H: Floats, variances: Floats) -> float:
    """S = min over i ≠ l of Σ_j h_ij (v_ij − v_lj)², but at least half the data's own spread."""
    gaps = weighted_distances(V, V, H)[~np.eye(len(V), dtype=bool)]
    floor = LEAST_SEPARATION * (H @ variances).mean()
    return float(max(gaps.min() if gaps.size else 0, floor))


def coherent_features(table: FeatureTable) -> Booleans:
    """The features that vary smoothly over the image, or else the smoothest. Position cannot."""
    score = np.where(table.in_group("position"), -np.inf, table.morans_i())
    return score >= min(LEAST_MORAN, score.max())


@dataclass(frozen=True, kw_only=True)
class isa_amfr(feature_reduction):
    """ISA_AMFR, as we reconstruct it: each cluster weighs the pooled features of superpixels.

    It takes 2-D images. It also takes tables, as :class:`feature_reduction` does. Its objective may
    rise. Nine of its features respond to edges, and they outweigh the colours, so **it fails on
    flat regions that FCM finds easily**. Use it where the classes differ in fine texture.

    Args:
        m: The fuzzifier.
        seeds: About how many SLIC superpixels to make.
        groups: Which of ``"colour"``, ``"texture"``, ``"edge"`` and ``"position"`` to use.
        compactness: SLIC's preference for square superpixels.
        prune: Whether to drop features whose weight falls to the threshold in any cluster.
        threshold_factor: The threshold, as a multiple of 1/√(n p).
        scaling: The range of each feature, ``"1-2"`` or ``"0-1"``. By default an image's get 1 to
            2, at which two clusters seldom drop a feature, and a table is taken as it is.
        separate: Whether to use the paper's separation measure; if not, S = 1.
        random_weights: Start from random weights, not equal ones. With ``init="random"``, this is
            the paper's start.
        select_first: Our version of the paper's future work. Keep the features, position aside, on
            which adjacent superpixels agree (a Moran's I of 0.3), and run plain FCM on them.
        value_range: The values of black and white; by default the image's own extremes.
    """

    seeds: Count = 400
    groups: Annotated[tuple[str, ...], lambda groups, name: feature_groups(groups)] = GROUPS
    compactness: Annotated[float, partial(real_number, bound=1e-3)] = 20.0
    separate: Flag = True
    random_weights: Flag = False
    select_first: Flag = False
    value_range: ValueRange = None

    shares_weights = transfers = False
    footprint = Footprint(pixel=39, value=15, sample=0, sample_value=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.select_first and self.groups == ("position",):
            raise ValueError("select_first leaves position out, so it needs another group.")

    @property
    def learns(self) -> bool:
        """Whether the weights are learnt. If features are selected first, they stay equal."""
        return not self.select_first

    def samples(self, data: Data, c: int) -> Features:
        if len(data.shape) == 1 and not self.select_first:
            return super().samples(data, c)
        canvas = Canvas.of(data, self.value_range)
        table = table_on(canvas, self.groups, self.seeds, self.compactness)
        is_used = coherent_features(table) if self.select_first else True
        is_flat = not np.ptp(canvas.unit, axis=(0, 1)).any()  # position alone would divide it
        X = self.lowest + np.where(is_used & (not is_flat), table.stretched, 0)
        rows = superpixel_samples(data, table.superpixels, X, by_area=False)
        pooled = with_features(rows, table.names)
        return replace(pooled, eta=np.ones(X.shape[1])) if self.select_first else pooled

    def iterate(self, samples: Features, V: Floats, rng: Rng) -> States:
        X, w, variances = samples.X, samples.w, eq.variances(samples.X, samples.w)
        separates = self.separate and self.learns

        def separation_at(V: Floats, F: Floats) -> float:
            return (separation(V, samples.eta * F, variances) or 1.0) if separates else 1.0

        F = rng.random(V.shape) if self.random_weights and self.learns else np.ones(V.shape)
        weighing = self.first_weighing(samples, F)
        S = separation_at(V, weighing.weights)
        while True:
            weighing = replace(weighing, separation=S)
            U, J = self.assign(samples, V, weighing)  # the membership update
            yield State(samples, V, J, U, weighing)
            A = eq.pulls(U, w, self.m)
            V = eq.weighted_mean(X, A, V)  # the centre update
            S = separation_at(V, weighing.weights)
            Q = self.scatters(A, X, V) if self.learns else np.zeros(V.shape)
            weighing = self.weigh(samples, Q, S * w.sum() / len(V), weighing.kept)

    def model_centers(self, samples: Features, V: Floats) -> Floats:
        owner = sffcm if samples.is_pooled else feature_reduction
        return owner.model_centers(self, samples, V)
