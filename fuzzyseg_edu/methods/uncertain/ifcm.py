"""Intuitionistic FCM: lift each value to a triple, and run FCM on the triples."""

from dataclasses import dataclass, field, replace
from typing import Annotated

import numpy as np

from ...arrays import Floats
from ...core import Method, Samples, State, distinct_samples
from ...inputs import AUTO, Data, Footprint, Fuzzifier, Positive, Scale, ValueRange, at_most
from ..foundations.fcm import fcm

YagerExponent = Annotated[Positive, at_most(1)]  # above 1, hesitation would be negative


def lift(t: Floats, alpha: float) -> Floats:
    """φ(t) = (t, r, π), with Yager's r = (1 − t^α)^(1/α) and π = 1 − t − r.

    t is (n, p), from 0 to 1. Returns (n, 3p): every feature's t, then every r, then every π.
    """
    r = (1 - t**alpha) ** (1 / alpha)
    return np.concatenate([t, r, 1 - t - r], axis=-1)


def lifted(X: Floats, scale: Scale, alpha: float) -> Floats:
    """The lift of values in the input's units, stretched so that distances are in those units."""
    return scale.length * lift(scale.to_unit(X), alpha)


@dataclass(frozen=True)
class ifcm(Method):
    """Intuitionistic FCM: plain FCM on each value's membership, non-membership and hesitation.

    The history's centres are such triples. The result's are their first parts.

    Args:
        alpha: Yager's exponent, above 0 and at most 1. At 1 the method is FCM; lower values
            stretch the differences among the darks.
        m: The fuzzifier.
        value_range: The values of black and white; by default the image's own extremes.
    """

    alpha: YagerExponent = 0.85
    m: Fuzzifier = AUTO
    value_range: ValueRange = field(default=None, kw_only=True)

    start, iterate, objective_at, details = fcm.start, fcm.iterate, fcm.objective_at, fcm.details
    accelerates = transfers = True
    footprint = Footprint(sample_value=44)

    def samples(self, data: Data, c: int) -> Samples:
        plain, scale = distinct_samples(data), Scale.of(data, self.value_range)
        return replace(plain, X=lifted(plain.X, scale, self.alpha), inputs=plain.X, scale=scale)

    def model_centers(self, samples: Samples, V: Floats) -> Floats:
        assert samples.scale is not None
        return lifted(V, samples.scale, self.alpha)

    def input_centers(self, data: Data, state: State) -> Floats:
        return state.samples.scale.low + state.centers[:, : data.values.shape[-1]]
