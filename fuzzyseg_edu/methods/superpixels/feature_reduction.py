"""Feature-reduction FCM: weigh the features, and drop the lightest.

eta  (p,)    the features' mean-to-variance ratios
F    (c, p)  the feature weights, or (1, p) if the clusters share them; 0 once dropped
H    (c, p)  the influences η_j f_ij
Q    (c, p)  each cluster's scatter along each feature
"""

from dataclasses import KW_ONLY, dataclass, fields, replace
from functools import partial
from typing import Annotated, Any

import numpy as np

from ...arrays import Booleans, Floats, Integers, Rng
from ...core import Method, Samples, State, States, Stop, blocks, equations as eq, settled
from ...core.samples import distinct_samples
from ...features.maps import channel_names
from ...inputs import AUTO, Data, Flag, Footprint, Fuzzifier, NonNegative, Scale, one_of
from ..foundations.fcm import fcm

SCALINGS = {"1-2": 1, "0-1": 0}  # the lowest value of each
CONSTANT = 1e-13  # a column that varies by less than this share of its size is constant


def column_scale(X: Floats) -> Scale:
    """What takes each column's range to that from 0 to 1, and a constant column to 1/2."""
    span, size = np.ptp(X, axis=0), abs(X).max(axis=0)
    margin = np.where(span > CONSTANT * size, 0, size + (size == 0))
    return Scale(X.min(axis=0) - margin, span + 2 * margin)


def mean_to_variance(X: Floats, w: Floats) -> Floats:
    """η_j = mean_j / variance_j, with the divisor n − 1. X is (n, p), and w counts its rows."""
    n = w.sum()
    return (w @ X / n) / (eq.variances(X, w) * n / (n - 1))


def weighted_distances(X: Floats, V: Floats, H: Floats) -> Floats:
    """D_ik = Σ_j h_ij (x_kj − v_ij)², of shape (c, n)."""
    return ((X - V[:, None]) ** 2 @ H[..., None])[..., 0]


def scatters(A: Floats, X: Floats, V: Floats) -> Floats:
    """Q_ij = Σ_k a_ik (x_kj − v_ij)², of shape (c, p)."""
    return (A[:, None] @ (X - V[:, None]) ** 2)[:, 0]


def feature_weights(Q: Floats, eta: Floats, tau: float, kept: Booleans) -> Floats:
    """f_ij ∝ exp(−η_j Q_ij / τ) / η_j over the kept features, with rows that sum to one."""
    z = np.where(kept, -np.log(eta) - eta * Q / tau, -np.inf)
    F = np.exp(z - z.max(axis=1, keepdims=True))  # the largest is e⁰, so the sum cannot vanish
    return F / F.sum(axis=1, keepdims=True)


def survivors(F: Floats, threshold: float) -> Booleans:
    """The features whose weight is above the threshold in every cluster, or else the best one."""
    weakest = F.min(axis=0)
    if (weakest > threshold).any():
        return weakest > threshold
    return np.arange(len(weakest)) == np.lexsort([F.sum(axis=0), weakest])[-1]


@dataclass(eq=False, kw_only=True)
class Features(Samples):
    """Samples, with what is known of their features before the first iteration.

    Attributes:
        names: One for each column.
        usable: (p,), False for those that are left out from the start.
        eta: (p,), their mean-to-variance ratios; 1 where not usable.
    """

    names: tuple[str, ...]
    usable: Booleans
    eta: Floats


@dataclass(frozen=True, eq=False)
class Weighing:
    """One iteration's note in the history. Its rows are in the run's order, not the result's.

    Attributes:
        offered: The weights that were compared with the threshold.
        threshold: By default 1/√(n p), for the p features that were left; 0 if none may go.
        dropped: The columns that went in this iteration. At the start, those left out.
        kept: (p,), True for the features that remain.
        weights: Their weights, which again sum to one in each row.
        separation: S, or 1 for a model without it.
    """

    offered: Floats
    threshold: float
    dropped: Integers
    kept: Booleans
    weights: Floats
    separation: float = 1.0


@dataclass(frozen=True, eq=False)
class FeatureDetails:
    """What ``feature_reduction`` and ``isa_amfr`` add to a result.

    Attributes:
        names: The names of all p features.
        kept_features: The column numbers of those that were not dropped.
        weights: Their weights, with 0 for the others: (c, p), or (p,) if the clusters share them.
        eta: (p,), the mean-to-variance ratios. A feature's influence is ``eta * weights``.
        features: (n, p), the rows that were clustered.
        centers: (c, p), the centres among those rows.
        superpixels: Each pixel's row of ``features``, or None if there are no superpixels.
    """

    names: tuple[str, ...]
    kept_features: Integers
    weights: Floats
    eta: Floats
    features: Floats
    centers: Floats
    superpixels: Integers | None

    @property
    def kept_names(self) -> tuple[str, ...]:
        """The names of the features that were not dropped."""
        return tuple(self.names[j] for j in self.kept_features)


@dataclass(frozen=True)
class feature_reduction(Method):
    """Yang and Nataliani's feature-reduction FCM, with one weight for each feature.

    **The result depends on the features' units**, and every one that varies needs a positive mean.

    Args:
        m: The fuzzifier.
        prune: Whether to drop features whose weight falls to the threshold.
        threshold_factor: The threshold, as a multiple of 1/√(n p).
        scaling: The range, ``"1-2"`` or ``"0-1"``, to which an image's values or each of a table's
            columns are mapped. By default an image gets 1 to 2, and a table is taken as it is.
    """

    m: Fuzzifier = AUTO
    _: KW_ONLY
    prune: Flag = True
    threshold_factor: NonNegative = 1.0
    scaling: Annotated[str | None, partial(one_of, choices=tuple(SCALINGS))] = None

    learns = shares_weights = transfers = True
    descends = False
    footprint = Footprint(sample=31, sample_value=24, sample_membership=31)

    @property
    def lowest(self) -> int:
        """The lowest value of a scaled feature."""
        return SCALINGS[self.scaling or "1-2"]

    def samples(self, data: Data, c: int) -> Features:
        plain, p, is_table = distinct_samples(data), data.values.shape[-1], len(data.shape) == 1
        columns = data.names or tuple(f"feature {j}" for j in range(p))
        if is_table and not self.scaling:
            return with_features(plain, columns)
        scale = column_scale(plain.X[plain.w > 0]) if is_table else Scale.of(data)
        scaled = replace(plain, X=self.lowest + scale.to_unit(plain.X), inputs=plain.X, scale=scale)
        return with_features(scaled, columns if is_table else channel_names(p))

    def start(self, samples: Features, c: int, rng: Rng) -> Floats:
        """FCM's start, measured as the first iteration will measure."""
        rows, stretch = samples.distinct or samples, np.sqrt(samples.eta)
        seen = Samples((rows.X - rows.X[0]) * stretch * samples.usable, rows.w, rows.index)
        return fcm.start(self, seen, c, rng) / stretch + rows.X[0]

    def iterate(self, samples: Features, V: Floats, rng: Rng) -> States:
        weighing = self.first_weighing(samples, np.ones((1, V.shape[1])))
        while True:
            U, J = self.assign(samples, V, weighing)  # the membership update
            yield State(samples, V, J, U, weighing)
            A = eq.pulls(U, samples.w, self.m)
            V = eq.weighted_mean(samples.X, A, V)  # the centre update
            Q = self.scatters(A, samples.X, V).sum(axis=0, keepdims=True)
            weighing = self.weigh(samples, Q, samples.w.sum() / len(V), weighing.kept)

    def first_weighing(self, samples: Features, F: Floats) -> Weighing:
        """Weights in proportion to F, for the usable features."""
        kept, F = samples.usable, F * samples.usable
        F /= F.sum(axis=1, keepdims=True)
        return Weighing(F, self.threshold(samples, kept), np.flatnonzero(~kept), kept, F)

    def weigh(self, samples: Features, Q: Floats, tau: float, kept: Booleans) -> Weighing:
        """Update the weights, and drop the features that are too light."""
        offered = feature_weights(Q, samples.eta, tau, kept)
        threshold = self.threshold(samples, kept)
        left = survivors(offered, threshold) if threshold else kept
        F = feature_weights(Q, samples.eta, tau, left)  # afresh: the survivors may have underflowed
        return Weighing(offered, threshold, np.flatnonzero(kept & ~left), left, F)

    def scatters(self, A: Floats, X: Floats, V: Floats) -> Floats:
        """Q, added up block by block."""
        return np.sum([scatters(A[:, k], X[k], V) for k in blocks(X, V.size)], axis=0)

    def threshold(self, samples: Features, kept: Booleans) -> float:
        """1/√(n p) times the factor, or 0 if nothing may be dropped."""
        factor = self.threshold_factor if self.prune and self.learns else 0
        return float(factor / np.sqrt(samples.w.sum() * kept.sum()))

    def assign(self, samples: Features, V: Floats, weighing: Weighing) -> tuple[Floats, float]:
        """The memberships that these centres and weights give, and the objective."""
        X, w, F, H = samples.X, samples.w, weighing.weights, samples.eta * weighing.weights
        D = np.hstack([weighted_distances(X[k], V, H) for k in blocks(X, V.size)])
        U = eq.memberships(D, self.m)
        entropy = w.sum() / len(V) * F[H > 0] @ np.log(H[H > 0]) if self.learns else 0
        return U, float(eq.objective(eq.pulls(U, w, self.m), D)) / weighing.separation + entropy

    def stopping_rule(self, before: State, after: State, tol: float) -> Stop | None:
        return None if len(after.note.dropped) else settled(before, after, tol)

    def model_centers(self, samples: Features, V: Floats) -> Floats:
        return V if samples.scale is None else self.lowest + samples.scale.to_unit(V)

    def input_centers(self, data: Data, state: State) -> Floats:
        if state.samples.is_pooled:
            return super().input_centers(data, state)
        return state.samples.scale.from_unit(state.centers - self.lowest)

    def details(self, state: State[Features, Weighing, None], order: Integers) -> FeatureDetails:
        samples, kept, F = state.samples, np.flatnonzero(state.note.kept), state.note.weights
        weights = F[0] if self.shares_weights else F[order]
        V, superpixels = state.centers[order], samples.index if samples.is_pooled else None
        return FeatureDetails(samples.names, kept, weights, samples.eta, samples.X, V, superpixels)

    def transfer(self, state: State, data: Data) -> State:
        plain, scale = distinct_samples(data), state.samples.scale
        X = plain.X if scale is None else self.lowest + (plain.X - scale.low) / scale.length
        samples = replace(state.samples, X=X, w=plain.w, index=plain.index, inputs=plain.X)
        U, J = self.assign(samples, state.centers, state.note)
        return State(samples, state.centers, J, U, state.note)


def with_features(samples: Samples, names: tuple[str, ...]) -> Features:
    """Check the samples' features, and find their mean-to-variance ratios."""
    # The threshold needs a count of samples, so weights that average less than 1 are scaled up.
    X, w = samples.X, samples.w * max(1, np.count_nonzero(samples.w) / samples.w.sum())
    mean, largest = samples.mean[0], abs(X[w > 0]).max(axis=0)
    usable = np.ptp(X[w > 0], axis=0) > CONSTANT * largest
    for j in np.flatnonzero(usable & (mean <= 1e-9 * largest)):
        raise ValueError(
            f"The mean of {names[j]!r} is not positive, so it has no mean-to-variance ratio: "
            "scale every column to run from 1 to 2, as scaling='1-2' does, and not to z-scores."
        )
    eta = np.ones(len(names))
    eta[usable] = mean_to_variance(X[:, usable], w)
    usable[0] |= not usable.any()  # if all rows are equal, one cluster is still possible
    own: dict[str, Any] = {f.name: getattr(samples, f.name) for f in fields(samples)} | {"w": w}
    return Features(**own, names=names, usable=usable, eta=eta)
