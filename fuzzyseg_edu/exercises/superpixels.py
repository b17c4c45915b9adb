"""Checkers for the chapters on superpixels and features."""

from functools import partial

import numpy as np

from ..arrays import Floats, Integers
from ..features import pool
from ..features.pooling import deviations
from ..methods.superpixels.feature_reduction import feature_weights
from .verdict import Function, Verdict, judge


def check_superpixel_means(attempt: Function) -> Verdict:
    """Check ``attempt(x, superpixels)``, the mean of a grey image over each superpixel."""
    x = np.random.default_rng(0).random((3, 4))
    superpixels = np.array([[0, 0, 1, 1], [0, 2, 2, 1], [0, 0, 2, 1]])

    def sums(x: Floats, s: Integers) -> Floats:
        return np.bincount(s[s >= 0], x[s >= 0]).astype(float)

    mistakes: dict[str, Function] = {
        "Divide each sum by its superpixel's area.": sums,
        "Each superpixel has its own area.": lambda x, s: sums(x, s) * (s.max() + 1) / s.size,
        "The index −1 marks masked pixels: leave them out, and do not add them to superpixel 0.": (
            lambda x, s: pool(x, np.maximum(s, 0), rule="mean")
        ),
        "That is the median.": partial(pool, rule="median"),
    }
    masked = np.where(x < 0.1, -1, superpixels)
    cases = {"three superpixels": (x, superpixels), "masked pixels, numbered −1": (x, masked)}
    return judge(attempt, partial(pool, rule="mean"), cases, mistakes)


def check_feature_weights(attempt: Function) -> Verdict:
    """Check ``attempt(Q, eta, tau)``, the weights of p features with the scatters Q."""

    def right(Q: Floats, eta: Floats, tau: float) -> Floats:
        return feature_weights(Q[None], eta, tau, eta > 0)[0]

    mistakes: dict[str, Function] = {
        "A larger scatter must give a smaller weight.": lambda Q, eta, tau: right(-Q, eta, tau),
        "The factor 1/η is missing.": lambda Q, eta, tau: right(eta * Q, eta**0, tau),
        "η belongs in the exponent too.": lambda Q, eta, tau: right(Q / eta, eta, tau),
        "Divide by the temperature.": lambda Q, eta, tau: right(Q, eta, 1 / tau),
        "The formula is right, but every exponential rounds to 0. Subtract the largest exponent "
        "first.": lambda Q, eta, tau: (f := np.exp(-eta * Q / tau) / eta) / f.sum(),
        "The weights must sum to one.": lambda Q, eta, tau: np.exp(-eta * Q / tau) / eta,
    }
    Q, eta = np.array([3.0, 1.0, 2.0]), np.array([1.0, 4.0, 0.5])
    cases = {"three features": (Q, eta, 5.0), "large scatters": (Q + 1e4 / eta, eta, 5.0)}
    return judge(attempt, right, cases, mistakes)


def check_pooling(attempt: Function) -> Verdict:
    """Check ``attempt(y)``, the deviation-weighted mean of one superpixel's values."""

    def with_exponent(y: Floats, factor: float) -> float:
        rho = deviations(np.sort(y), np.array([len(y)]))
        return float(np.average(np.sort(y), weights=np.exp(factor * rho / rho.mean())))

    def by_distance_from_mean(y: Floats) -> float:
        rho = abs(y - y.mean())
        return float(np.average(y, weights=np.exp(-rho / rho.mean())))

    mistakes: dict[str, Function] = {
        "That is the plain mean.": np.mean,
        "Divide ρ by σ in the exponent.": (
            lambda y: with_exponent(y, -deviations(np.sort(y), np.array([len(y)])).mean())
        ),
        "When all the values are equal, σ is 0: give them equal weights.": (
            partial(with_exponent, factor=-1)
        ),
        "A pixel that deviates must count less, not more.": partial(with_exponent, factor=1),
        "ρ is the mean distance from the other pixels, not from their mean.": by_distance_from_mean,
    }
    cases = {
        "six values": (np.array([3.0, 1.0, 9.0, 2.0, 2.5, 4.0]),),
        "equal values, for which σ is 0": (np.full(4, 7.0),),
    }
    return judge(attempt, lambda y: pool(y[None], np.zeros((1, len(y))))[0], cases, mistakes)
