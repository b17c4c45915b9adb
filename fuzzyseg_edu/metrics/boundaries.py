"""A score for where the outlines lie."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Booleans, Floats, Integers
from ..inputs import real_number
from .labellers import comparisons


def outline(labels: Integers, counted: Booleans) -> Floats:
    """The points midway between adjacent pixels that both count and differ in label."""
    points = []
    for axis, half_step in enumerate(np.eye(labels.ndim) / 2):
        inside = np.delete(counted, 0, axis) & np.delete(counted, -1, axis)
        points.append(np.argwhere(inside & (np.diff(labels, axis=axis) != 0)) + half_step)
    return np.concatenate(points)


def outline_f(true: Floats, found: Floats, tolerance: float) -> float:
    """The harmonic mean of the shares of each outline that lie within reach of the other."""
    if len(true) == 0 or len(found) == 0:
        return float(len(true) == len(found))
    precision = np.mean(_within(found, true, tolerance))
    recall = np.mean(_within(true, found, tolerance))
    return float(2 * precision * recall / (precision + recall)) if precision else 0.0


def boundary_f_score(
    truth: ArrayLike,
    labels: ArrayLike,
    *,
    ignore: ArrayLike | None = None,
    tolerance: float | None = None,
) -> float:
    """The F score of the outlines, whichever classes they separate.

    ``tolerance`` is the distance in pixels within which outlines count as meeting: by default
    0.75% of the image's diagonal, and at least 1. The edge of an ignored area is no outline. The
    other arguments are those of ``accuracy``.
    """
    compared = comparisons(truth, labels, ignore)
    if tolerance is None:
        tolerance = max(1.0, 0.0075 * float(np.linalg.norm(np.shape(labels))))
    reach = real_number(tolerance, "tolerance", 0)
    each = [
        outline_f(outline(a, counted), outline(b, counted), reach) for a, b, counted in compared
    ]
    return float(np.mean(each))


def _within(points: Floats, targets: Floats, tolerance: float) -> Booleans:
    from scipy.spatial import KDTree

    tree = KDTree(targets, balanced_tree=False)
    distances, _ = tree.query(points, distance_upper_bound=tolerance + 1e-9, workers=-1)
    return np.isfinite(distances)
