"""The checker for the whole of plain FCM."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Integers
from ..core import equations as eq
from .verdict import Function, Verdict
from .whole_algorithm import judge_run, scene


def _run(
    image: NDArray[np.uint8],
    V: Floats,
    m: float,
    iterations: int,
    costs: Function = eq.squared_distances,
    memberships: Function = eq.memberships,
    move: Function = lambda X, U, m: _means(X, U**m),
    label: Function = np.argmax,
) -> tuple[Floats, Integers]:
    """FCM, in which any step can be replaced by a mistaken one."""
    X = image.reshape(-1, V.shape[1]).astype(float)
    for _ in range(iterations):
        V = move(X, memberships(costs(X, V), m), m)
    return V, label(memberships(costs(X, V), m), axis=0).reshape(image.shape[:2])


def _means(X: Floats, A: Floats) -> Floats:
    return A @ X / A.sum(axis=1, keepdims=True)


def _shares(D: Floats, m: float, axis: int = 0) -> Floats:
    """The membership update, with no care for a cost of 0."""
    closeness = D ** (-1 / (m - 1))
    return closeness / closeness.sum(axis=axis, keepdims=True)


_MISTAKES: dict[str, Function] = {
    "The costs are the squared distances: take no square root.": (
        partial(_run, memberships=lambda D, m: eq.memberships(D**0.5, m))
    ),
    "D is squared already, so its exponent is −1/(m − 1), not −2/(m − 1).": (
        partial(_run, memberships=lambda D, m: eq.memberships(D**2, m))
    ),
    "The farthest centre gets the most: the exponent of D needs a minus sign.": (
        partial(_run, memberships=lambda D, m: _shares(1 / D, m))
    ),
    "The memberships do not depend on m: the exponent of D is −1/(m − 1).": (
        partial(_run, memberships=lambda D, m: eq.memberships(D, 2))
    ),
    "Each pixel's memberships must sum to one: sum over the clusters, not over the pixels.": (
        partial(_run, memberships=partial(_shares, axis=1))
    ),
    "Divide each pixel's closenesses by their sum.": (
        partial(_run, memberships=lambda D, m: D ** (-1 / (m - 1)))
    ),
    "That is k-means: share each pixel among all the centres.": (
        partial(_run, memberships=lambda D, m: eq.memberships(D, 1))
    ),
    "A pixel that lies on a centre has a cost of 0, and you divide by it. "
    "Raise such costs to a tiny positive number first.": partial(_run, memberships=_shares),
    "In the centre update, raise the memberships to the power m.": (
        partial(_run, move=lambda X, U, m: _means(X, U))
    ),
    "In the centre update the exponent is m, not 2.": (
        partial(_run, move=lambda X, U, m: _means(X, U**2))
    ),
    "The denominator of the centre update needs the power m too.": (
        partial(_run, move=lambda X, U, m: U**m @ X / U.sum(axis=1, keepdims=True))
    ),
    "Each centre has its own denominator: sum its pulls over the pixels only.": (
        partial(_run, move=lambda X, U, m: U**m @ X / (U**m).sum())
    ),
    "Square the difference in each channel first, and then add up the channels.": (
        partial(_run, costs=lambda X, V: (X - V[:, None]).sum(axis=2) ** 2)
    ),
    "A pixel's label is its cluster of largest membership, which is that of smallest cost.": (
        partial(_run, label=np.argmin)
    ),
    "The labels belong to the previous centres: update the memberships after the last move.": (
        lambda image, V, m, t: (_run(image, V, m, t)[0], _run(image, V, m, max(t - 1, 0))[1])
    ),
    "The centres move only once: each iteration must begin from the last one's centres.": (
        lambda image, V, m, t: _run(image, V, m, min(t, 1))
    ),
    "The memberships are computed only once: update them inside the loop.": (
        lambda image, V, m, t: (_run(image, V, m, min(t, 1))[0], _run(image, V, m, 0)[1])
    ),
    "You run one iteration too many.": lambda image, V, m, t: _run(image, V, m, t + 1),
    "You run one iteration too few.": lambda image, V, m, t: _run(image, V, m, max(t - 1, 0)),
    "Keep the centres in the order in which they were given.": (
        lambda image, V, m, t: _run(image, V[V[:, 0].argsort()], m, t)
    ),
}


def check_fcm(attempt: Function) -> Verdict:
    """Check ``attempt(image, V, m, iterations)``, which returns FCM's centres and label image."""
    grey = scene([125, 205, 50, 205], noise=12)
    colour = scene([[130, 180, 230], [250, 215, 70], [60, 130, 60], [180, 70, 50]], noise=18)
    colours = [[150.3, 160, 190], [200, 170.6, 120], [90, 120, 110.2], [140.9, 110, 90]]
    # No pixel is equally near to two starting centres, so rounding decides no label.
    cases = {
        "a grey image": (grey, np.array([[110.3], [70.2], [140.4]]), 2.0),
        "a pixel on a starting centre": (grey, np.array([[50.0], [125.0]]), 2.0),
        "a colour image and m = 1.6": (colour, np.array(colours), 1.6),
    }
    return judge_run(attempt, _run, cases, _MISTAKES)
