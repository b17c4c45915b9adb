"""Checkers for the chapters on your own work."""

import numpy as np

from ..arrays import Floats
from ..core.equations import squared_distances, weighted_mean
from .verdict import Function, Verdict, judge


def check_chromaticity(attempt: Function) -> Verdict:
    """Check ``attempt(image)``: each channel's share of its pixel's total, or 1/3 if black."""

    def right(image: Floats) -> Floats:
        total = image.sum(axis=-1, keepdims=True)
        return np.divide(image, total, out=np.full(image.shape, 1 / 3), where=total > 0)

    mistakes: dict[str, Function] = {
        "Divide each pixel by its own total, over the last axis.": lambda x: x / x.sum(),
        "Divide by the sum of the channels, not their mean.": lambda x: 3 * right(x),
        "A black pixel has no total to divide by: give it equal shares.": (
            lambda x: x / x.sum(axis=-1, keepdims=True)
        ),
        "A black pixel gets equal shares, not zeros.": (
            lambda x: right(x) * x.any(axis=-1, keepdims=True)
        ),
    }
    image = np.array([[[200, 100, 100], [20, 10, 10]], [[30, 200, 250], [0, 0, 0]]], dtype=np.uint8)
    return judge(attempt, right, {"two pixels": (image[:1],), "a black pixel": (image,)}, mistakes)


def check_standard_error(attempt: Function) -> Verdict:
    """Check ``attempt(a, b)``: the paired standard error, from two (images, seeds) score arrays."""

    def error(d: Floats, ddof: int = 1) -> float:
        return d.std(ddof=ddof) / np.sqrt(d.size)

    mistakes: dict[str, Function] = {
        "Seeds are not independent images: average them first.": lambda a, b: error(a - b),
        "Divide by n − 1 in the deviation: pass ddof=1.": lambda a, b: error((a - b).mean(1), 0),
        "Subtract first, so that each image's difficulty cancels.": (
            lambda a, b: np.hypot(error(a.mean(axis=1)), error(b.mean(axis=1)))
        ),
        "Divide by the root of n, not by n.": lambda a, b: error((a - b).mean(1)) / len(a) ** 0.5,
        "Average over the seeds, which are axis 1.": lambda a, b: error((a - b).mean(axis=0)),
        "Divide by the root of the number of images.": lambda a, b: (a - b).mean(1).std(ddof=1),
    }
    a, b = np.random.default_rng(0).random((2, 5, 3))
    return judge(attempt, lambda a, b: error((a - b).mean(1)), {"five images": (a, b)}, mistakes)


def check_cauchy_move(attempt: Function) -> Verdict:
    """Check ``attempt(X, A, V, sigma2)``, the centre update for the cost σ² ln(1 + d²/σ²)."""

    def faded(fade: Function) -> Function:
        return lambda X, A, V, s: weighted_mean(X, A * fade(squared_distances(X, V) / s), V)

    right = faded(lambda q: 1 / (1 + q))
    mistakes: dict[str, Function] = {
        "That is FCM's mean: fade each pull by the cost's slope.": faded(np.ones_like),
        "That is the Gaussian kernel's fade.": faded(lambda q: np.exp(-q)),
        "Divide d² by σ² in the fade.": lambda X, A, V, s: right(X, A, V, 1),
        "sigma2 is squared already.": lambda X, A, V, s: right(X, A, V, s**2),
        "Fade the pulls A; do not replace them.": lambda X, A, V, s: right(X, A**0, V, s),
        "The denominator must sum the faded pulls too.": (
            lambda X, A, V, s: A / (1 + squared_distances(X, V) / s) @ X / A.sum(axis=1)[:, None]
        ),
        "Fade by the cost's derivative, not by the cost.": faded(np.log1p),
    }
    rng = np.random.default_rng(0)
    case = rng.normal(size=(6, 3)), rng.random((2, 6)), rng.normal(size=(2, 3)), 1.5
    return judge(attempt, right, {"six samples": case}, mistakes)


def check_drawn_together(attempt: Function) -> Verdict:
    """Check ``attempt(x, w, B)``: the z for values x, areas w and a symmetric matrix of bonds."""

    def right(x: Floats, w: Floats, B: Floats) -> Floats:
        return np.linalg.solve(np.diag(w + B.sum(axis=1)) - B, w * x)

    mistakes: dict[str, Function] = {
        "The areas w are missing.": lambda x, w, B: right(x, w**0, B),
        "The right-hand side is w times x.": lambda x, w, B: right(x / w, w, B),
        "The diagonal also holds each piece's total bond.": (
            lambda x, w, B: np.linalg.solve(np.diag(w) - B, w * x)
        ),
        "Off the diagonal, the bonds have a minus sign.": (
            lambda x, w, B: np.linalg.solve(np.diag(w + B.sum(axis=1)) + B, w * x)
        ),
        "That is one round of averaging: solve the equations together.": (
            lambda x, w, B: (w * x + B @ x) / (w + B.sum(axis=1))
        ),
    }
    case = (
        np.array([0.0, 6, 9]),
        np.array([1.0, 2, 3]),
        np.array([[0, 2, 0], [2, 0, 1], [0, 1, 0.0]]),
    )
    return judge(attempt, right, {"three regions in a row": case}, mistakes)
