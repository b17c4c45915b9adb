"""Checkers for the chapters on global search."""

import numpy as np

from ..arrays import Floats
from ..methods.search.psofcm import acceptance, least_costs
from ..metrics import crowding
from .verdict import Function, Verdict, judge


def check_fitness(attempt: Function) -> Verdict:
    """Check ``attempt(x, w, Z)``: J at m = 2 for grey levels x, with a particle in each column."""

    def right(x: Floats, w: Floats, Z: Floats) -> Floats:
        return least_costs((Z[..., None] - x) ** 2, 2) @ w

    mistakes: dict[str, Function] = {
        "Square the distances.": lambda x, w, Z: least_costs(abs(Z[..., None] - x), 2) @ w,
        "The weights w are missing.": lambda x, w, Z: right(x, w**0, Z),
        "That is the objective of k-means.": lambda x, w, Z: ((Z[..., None] - x) ** 2).min(0) @ w,
        "A sample that lies on a centre pays 0, but your memberships there are ∞/∞.": (
            lambda x, w, Z: np.where((Z[..., None] == x).any(axis=(0, 2)), np.nan, right(x, w, Z))
        ),
        "Take the reciprocal of each sample's sum.": (
            lambda x, w, Z: ((Z[..., None] - x) ** -2.0).sum(axis=0) @ w
        ),
    }
    x, w = np.array([0.0, 1, 4, 5]), np.array([0.1, 0.2, 0.3, 0.4])
    Z = np.array([[0.5, 2, 3], [4.5, 3.5, 6]])
    cases = {"three particles": (x, w, Z), "centres that lie on samples": (x, w, Z.round())}
    return judge(attempt, right, cases, mistakes)


def check_metropolis(attempt: Function) -> Verdict:
    """Check ``attempt(delta, T)``, the chances that moves which raise J by delta are accepted."""
    mistakes: dict[str, Function] = {
        "A chance cannot exceed 1: every move downhill gets 1.": lambda d, T: np.exp(-d / T),
        "Δ is the rise, so the exponent needs a minus sign.": lambda d, T: acceptance(-d, T),
        "Divide by the temperature.": lambda d, T: acceptance(d, 1 / T),
        "A move downhill is always accepted.": lambda d, T: np.exp(-abs(d) / T),
    }
    delta = np.array([-3.0, 0, 1, 8])
    cases = {"a warm search": (delta, 4.0), "a very cold search": (delta, 1e-6)}
    return judge(attempt, acceptance, cases, mistakes)


def check_crowding(attempt: Function) -> Verdict:
    """Check ``attempt(V)``, the term Sep of the WSJ index, for centres of shape (c, p)."""

    def variant(V: Floats, power: float = 2, ratio: float = 2) -> float:
        gaps = np.linalg.norm(V[:, None] - V, axis=-1)
        return (gaps.max() / gaps[gaps > 0].min()) ** ratio * (1 / (gaps**power).sum(axis=1)).sum()

    mistakes: dict[str, Function] = {
        "Every distance in Sep is squared.": lambda V: variant(V, 1, 1),
        "The ratio of the gaps is squared too.": lambda V: variant(V, ratio=1),
        "The ratio of the gaps is missing.": lambda V: variant(V, ratio=0),
        "The ratio is the largest gap over the smallest.": lambda V: variant(V, ratio=-2),
        "The smallest gap is between different centres: skip the diagonal.": lambda V: np.inf,
    }
    V = np.array([[0.0, 0], [1, 2], [5, 1]])
    return judge(attempt, crowding, {"three centres": (V,), "one feature": (V[:, :1],)}, mistakes)
