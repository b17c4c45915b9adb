"""Checkers for the chapters on neighbourhoods and outliers."""

from functools import partial
from typing import Any

import numpy as np

from .. import outliers
from ..arrays import Floats, Integers
from ..core import equations as eq
from ..core.fast.filters import correlate
from ..core.windows import distance_weights, window_mean
from ..methods import vote_out
from ..methods.neighbourhoods.dflicm import uncertainty
from ..methods.neighbourhoods.flicm import fuzzy_factor
from .verdict import Function, Verdict, judge


def _padded_sum(x: Floats, window: Floats, mode: Any) -> Floats:
    """The weighted sums over 3 × 3 windows, with the border extended as ``np.pad`` does."""
    return correlate(np.pad(x, 1, mode), window)[1:-1, 1:-1]


def check_window_mean(attempt: Function) -> Verdict:
    """Check ``attempt(x)``, the 3 × 3 mean of a grey image over the pixels that exist."""
    x = np.random.default_rng(0).random((4, 5))
    ring = np.array([[1.0, 1, 1], [1, 0, 1], [1, 1, 1]])
    mean = partial(_padded_sum, window=np.full((3, 3), 1 / 9))
    mistakes: dict[str, Function] = {
        "At the border you divide by 9, but fewer pixels are there.": partial(
            mean, mode="constant"
        ),
        "You repeat the border's pixels, so they count twice.": partial(mean, mode="edge"),
        "You mirror the image, so some pixels count twice.": partial(mean, mode="reflect"),
        "Your window wraps round to the opposite border.": partial(mean, mode="wrap"),
        "The window includes the pixel itself.": (
            lambda x: correlate(x, ring) / correlate(np.ones(x.shape), ring)
        ),
        "Divide each sum by its number of pixels.": lambda x: correlate(x, np.ones((3, 3))),
    }

    def right(x: Floats) -> Floats:
        return window_mean(x[..., None].astype(float), np.ones(x.shape, dtype=bool), 3)[..., 0]

    cases = {
        "a 4 × 5 image": (x,),
        "one row": (x[:1],),
        "8-bit pixels, whose sums overflow unless you convert them": ((255 * x).astype(np.uint8),),
    }
    return judge(attempt, right, cases, mistakes)


def check_vote(attempt: Function) -> Verdict:
    """Check ``attempt(labels)``, the vote with 0 for noise, 1 for background and 2 for cell."""
    labels = np.random.default_rng(3).integers(3, size=(7, 8))
    cross = np.array([[0.0, 1, 0], [1, 0, 1], [0, 1, 0]])

    def vote(
        L: Integers, window: Floats = cross, mode: str = "constant", lead: int = 1
    ) -> Integers:
        margin = _padded_sum(1.0 * (L == 2) - (L == 1), window, mode)
        return np.where(L == 0, 1 + (margin >= lead), L)

    mistakes: dict[str, Function] = {
        "A tie goes to the background.": partial(vote, lead=0),
        "Only the four edge neighbours vote.": partial(vote, window=np.ones((3, 3))),
        "Your neighbours wrap round to the opposite border.": partial(vote, mode="wrap"),
        "Nobody lies beyond the border, so do not mirror the map.": partial(vote, mode="reflect"),
        "Every noise pixel becomes background.": lambda L: np.maximum(L, 1),
        "Only the noise pixels may change.": (
            lambda L: 1 + (correlate(1.0 * (L == 2) - (L == 1), cross) > 0)
        ),
    }
    cases = {"a random map": (labels,), "a vote on the border": (np.array([[1, 0, 0], [1, 2, 1]]),)}
    return judge(attempt, partial(vote_out, noise_class=0, background=1), cases, mistakes)


def check_outlier_factor(attempt: Function) -> Verdict:
    """Check ``attempt(d, K)``, APD's scores from an (n, n) matrix of distances, with no floor."""
    points = np.random.default_rng(0).normal(size=(9, 2))
    d = np.sqrt(eq.squared_distances(points, points))

    def score(d: Floats, K: int, first: int = 1, reach: str = "theirs") -> Floats:
        near = np.argsort(d, axis=1)[:, first : K + first]
        distance, share = np.take_along_axis(d, near, axis=1), np.full(near.shape, 1 / K)
        reaches = {
            "theirs": outliers.reaches(near, distance, share, 0),
            "own": np.maximum(distance, distance[:, -1:]),
            "none": distance,
        }
        return outliers.factors(near, share, reaches[reach])

    def ratios(d: Floats, K: int, ratio: Function) -> Floats:
        near = np.argsort(d, axis=1)[:, 1 : K + 1]
        R = outliers.reaches(near, np.take_along_axis(d, near, axis=1), np.ones(near.shape) / K, 0)
        R = R.mean(axis=1)
        return ratio(R[:, None], R[near]).mean(axis=1)

    mistakes: dict[str, Function] = {
        "A sample is not its own neighbour: skip the first column.": partial(score, first=0),
        "The reach uses the neighbour's κ, not the sample's own.": partial(score, reach="own"),
        "Use the reach, not the plain distance.": partial(score, reach="none"),
        "The ratio is upside down: the sample's own mean reach goes on top.": (
            lambda d, K: ratios(d, K, lambda own, theirs: theirs / own)
        ),
        "Average the ratios; do not divide by the neighbours' average.": (
            lambda d, K: ratios(d, K, lambda own, theirs: own / theirs.mean(axis=1)[:, None])
        ),
        "The score is a ratio: compare each mean reach with those of the neighbours.": (
            lambda d, K: np.sort(d, axis=1)[:, 1 : K + 1].mean(axis=1)
        ),
    }
    return judge(attempt, score, {"K = 2": (d, 2), "K = 4": (d, 4)}, mistakes)


def check_fuzzy_factor(attempt: Function) -> Verdict:
    """Check ``attempt(u, D, m)``, one cluster's G from its 2-D memberships and costs."""
    u, D = np.random.default_rng(0).random((2, 4, 5))
    omega = distance_weights(3)
    mistakes: dict[str, Function] = {
        "Sum the neighbours' objections; that is the pixel's own.": lambda u, D, m: (
            (1 - u) ** m * D
        ),
        "The pixel itself has weight 0.": (
            lambda u, D, m: fuzzy_factor(u, D, omega + (omega == 0), m)
        ),
        "It is 1 − u that is raised to the power m.": lambda u, D, m: correlate(u**m * D, omega),
        "Subtract first, then raise to the power m.": (
            lambda u, D, m: correlate((1 - u**m) * D, omega)
        ),
        "The exponent is m, not 2.": lambda u, D, m: fuzzy_factor(u, D, omega, 2),
        "The distance is the neighbour's, so it goes inside the sum.": (
            lambda u, D, m: D * correlate((1 - u) ** m, omega)
        ),
        "Nothing lies beyond the border: pad with zeros.": (
            lambda u, D, m: _padded_sum((1 - u) ** m * D, omega, "symmetric")
        ),
        "Your neighbours wrap round to the opposite border.": (
            lambda u, D, m: _padded_sum((1 - u) ** m * D, omega, "wrap")
        ),
        "Multiply each neighbour's objection by its weight in omega.": (
            lambda u, D, m: fuzzy_factor(u, D, np.sign(omega), m)
        ),
        "Use the weights in omega: the neighbours count unequally, and the middle not at all.": (
            lambda u, D, m: fuzzy_factor(u, D, np.ones((3, 3)), m)
        ),
        "D is squared already.": lambda u, D, m: fuzzy_factor(u, D**2, omega, m),
    }
    cases = {"m = 2": (u, D, 2.0), "m = 1.5": (u, D, 1.5)}
    return judge(attempt, lambda u, D, m: fuzzy_factor(u, D, omega, m), cases, mistakes)


def check_uncertainty(attempt: Function) -> Verdict:
    """Check ``attempt(X, V)``, DFLICM's δ for q = 2."""
    X, V = np.split(np.random.default_rng(0).normal(size=(9, 2)), [6])

    def right(X: Floats, V: Floats, q: float = 2) -> Floats:
        return uncertainty(eq.squared_distances(X, V), V, q)

    def total(X: Floats, V: Floats) -> Floats:
        return eq.squared_distances(X, V).sum(axis=0)

    mistakes: dict[str, Function] = {
        "The distances must be squared.": partial(right, q=1),
        "The fraction is upside down.": lambda X, V: 1 / right(X, V),
        "s² is the variance over the centres, summed over the channels.": (
            lambda X, V: 1 / (1 + ((X - V.mean(axis=0)) ** 2).sum(axis=1) / V.var(axis=0).mean())
        ),
        "V.var() mixes the channels: take each one's variance, and add them.": (
            lambda X, V: 1 / (1 + ((X - V.mean(axis=0)) ** 2).sum(axis=1) / V.var())
        ),
        "The numerator is missing.": lambda X, V: 1 / total(X, V),
        "Measure the centres from their own mean, not from the data's.": (
            lambda X, V: total(X.mean(axis=0, keepdims=True), V) / total(X, V)
        ),
        "The mean of the centres is a vector: average over axis 0.": (
            lambda X, V: ((V - V.mean()) ** 2).sum() / total(X, V)
        ),
    }
    return judge(attempt, right, {"two centres": (X, V[:2]), "three centres": (X, V)}, mistakes)
