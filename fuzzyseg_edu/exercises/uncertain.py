"""Checkers for the chapters on uncertain memberships."""

import numpy as np

from ..arrays import Floats
from ..core.peaks import smoothed
from ..methods.uncertain.ifcm import lift
from ..methods.uncertain.it2fcm import type_reduce
from .verdict import Function, Verdict, judge


def check_intuitionistic_distance(attempt: Function) -> Verdict:
    """Check ``attempt(x, v, alpha)``, the distance between two pixels of shape (p,)."""

    def gaps(x: Floats, v: Floats, alpha: float) -> Floats:
        return (lift(x, alpha) - lift(v, alpha)).reshape(3, -1)

    def right(x: Floats, v: Floats, alpha: float) -> float:
        return float(np.linalg.norm(gaps(x, v, alpha)))

    mistakes: dict[str, Function] = {
        "Take the square root.": lambda x, v, alpha: right(x, v, alpha) ** 2,
        "The hesitation is missing.": lambda x, v, alpha: np.linalg.norm(gaps(x, v, alpha)[:2]),
        "Lift x and v first, and then subtract.": (
            lambda x, v, alpha: np.linalg.norm(lift(abs(x - v), alpha))
        ),
        "The non-membership is Yager's, not 1 − t.": lambda x, v, alpha: right(x, v, 1),
        "α and 1/α have changed places.": lambda x, v, alpha: right(x, v, 1 / alpha),
    }
    x, v = np.array([0.1, 0.5, 1.0]), np.array([0.3, 0.0, 0.8])
    cases = {"two greys": (x[:1], v[:1], 0.5), "two colours": (x, v, 0.85)}
    return judge(attempt, right, cases, mistakes)


def check_highest_mean(attempt: Function) -> Verdict:
    """Check ``attempt(x, a, b)``, the highest mean of rising x under pulls between a and b."""

    def end(x: Floats, a: Floats, b: Floats, which: int = 1) -> float:
        return type_reduce(x, a[None], b[None])[0, which]

    mistakes: dict[str, Function] = {
        "That is the lowest mean.": lambda x, a, b: end(x, a, b, 0),
        "Only the large values should get their upper pulls.": lambda x, a, b: b @ x / b.sum(),
        "The large values should get their upper pulls.": lambda x, a, b: a @ x / a.sum(),
        "That is the mean under the middle pulls, which is only the start.": (
            lambda x, a, b: np.average(x, weights=a + b)
        ),
        "One switch is not enough: repeat until the mean stops rising.": (
            lambda x, a, b: np.average(x, weights=np.where(x > np.average(x, None, a + b), b, a))
        ),
        "That is the middle of the interval, not its right end.": (
            lambda x, a, b: (end(x, a, b, 0) + end(x, a, b)) / 2
        ),
    }
    x, a = np.array([1.0, 2, 4, 7, 9]), np.array([0.1, 0.3, 0.6, 0.3, 0.1])
    cases = {"five values": (x, a, a + 0.4), "one far value": (x**4, a, 1 - a / 2)}
    return judge(attempt, end, cases, mistakes)


def check_smoothing(attempt: Function) -> Verdict:
    """Check ``attempt(counts, s)``, the Fourier smoothing of a mirrored histogram."""

    def unmirrored(counts: Floats, s: float) -> Floats:
        gain = np.exp(-2 * (np.pi * s * np.fft.rfftfreq(len(counts))) ** 2)
        return np.fft.irfft(np.fft.rfft(counts) * gain)

    mistakes: dict[str, Function] = {
        "One end leaks into the other: mirror the histogram first.": unmirrored,
        "The frequencies are in cycles per level: use rfftfreq of the mirrored length.": (
            lambda counts, s: smoothed(counts, 2 * len(counts) * s)
        ),
        "The width is squared in the exponent.": lambda h, s: smoothed(h, np.sqrt(s)),
        "The exponent's factor is 2π², not 1/2: ν is in cycles, not radians.": (
            lambda h, s: smoothed(h, s / (2 * np.pi))
        ),
        "The exponent's factor is 2π², not 2π.": lambda h, s: smoothed(h, s / np.sqrt(np.pi)),
    }
    counts = np.random.default_rng(0).poisson(np.linspace(20, 1, 32)).astype(float)
    return judge(
        attempt, smoothed, {"a width of 2": (counts, 2.0), "a width of 5": (counts, 5.0)}, mistakes
    )
