"""Intuitionistic FCM: lift each value to a triple, and cluster the triples."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..arrays import Floats
from ..core.loop import State
from ..core.method import Method
from ..core.samples import Samples, distinct_samples
from ..inputs import Data, Footprint, Scale, Span, optional_span, real_number, span_option
from .fuzzifier import adjustable_m, fuzzifier
from .plain import pointwise, sweep


def lift(t: Floats, alpha: float) -> Floats:
    """φ(t) = (t, r, π), with Yager's r = (1 − t^α)^(1/α) and π = 1 − t − r.

    t is (n, p), from 0 to 1. Returns (n, 3p): every feature's t, then every r, then every π.
    """
    r = (1 - t**alpha) ** (1 / alpha)
    return np.concatenate([t, r, 1 - t - r], axis=-1)


@adjustable_m
def ifcm(alpha: float = 0.85, m: float | None = None, *, value_range: Span | None = None) -> Method:
    """Intuitionistic FCM: plain FCM on each value's membership, non-membership and hesitation.

    The history's centres are such triples. The result's are their first parts.

    Args:
        alpha: Yager's exponent, above 0 and at most 1. At 1 the method is FCM; lower values
            stretch the differences among the darks.
        m: The fuzzifier.
        value_range: The values of black and white; by default the image's own extremes.
    """
    alpha, m = yager_exponent(alpha), fuzzifier(m)
    return pointwise(
        "ifcm",
        {"alpha": alpha, "m": m} | span_option(value_range),
        prepare=partial(_prepare, alpha=alpha, value_range=optional_span(value_range)),
        model_centers=partial(_lifted_centers, alpha=alpha),
        input_centers=_first_parts,
        footprint=Footprint(sample_value=44),
        transfer=partial(_transfer, alpha=alpha, m=m),
    )


def yager_exponent(alpha: float) -> float:
    """Check α."""
    if real_number(alpha, "alpha", 0, strict=True) > 1:
        raise ValueError(f"alpha must be at most 1, or hesitation would be negative, not {alpha}.")
    return float(alpha)


def lifted(X: Floats, scale: Scale, alpha: float) -> Floats:
    """The lift of values in the input's units, stretched so that distances are in those units."""
    return scale.length * lift(scale.to_unit(X), alpha)


def _prepare(data: Data, alpha: float, value_range: Span | None) -> Samples:
    return _lifted_samples(data, Scale.of(data, value_range), alpha)


def _transfer(
    fitted: Samples, state: State, data: Data, alpha: float, m: float
) -> tuple[Samples, State]:
    samples = _lifted_samples(data, fitted.context, alpha)
    return samples, sweep(samples, state.centers, m)


def _lifted_samples(data: Data, scale: Scale, alpha: float) -> Samples:
    plain = distinct_samples(data)
    return replace(plain, X=lifted(plain.X, scale, alpha), context=scale, inputs=plain.X)


def _lifted_centers(samples: Samples, V: Floats, alpha: float) -> Floats:
    return lifted(V, samples.context, alpha)


def _first_parts(data: Data, samples: Samples, state: State) -> Floats:
    return samples.context.low + state.centers[:, : data.values.shape[-1]]
