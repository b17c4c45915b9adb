"""Scores that compare regions. Each is a function of the contingency table N.

N[t, i] counts the pixels of true class t that were put in cluster i.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Integers
from ..inputs import label_array
from .assignment import best_matching
from .labellers import comparisons

MAX_TABLE = 50_000_000


def matched_accuracy(N: Floats) -> float:
    """The share of pixels that are right under the best one-to-one matching."""
    t, i = best_matching(N)
    return N[t, i].sum() / N.sum()


def matched_iou(N: Floats) -> float:
    """The mean over true classes of intersection over union, under the matching that is best."""
    union = N.sum(axis=1, keepdims=True) + N.sum(axis=0) - N
    t, i = best_matching(N / union)
    return (N / union)[t, i].sum() / len(N)


def pair_counts(N: Floats) -> tuple[float, float, float, float]:
    """Pairs of pixels that are together in both, the clusters only, the truth only, and neither."""

    def pairs(sizes: Floats) -> float:
        return float(np.sum(sizes * (sizes - 1.0) / 2))

    TP = pairs(N)
    FP = pairs(N.sum(axis=0)) - TP
    FN = pairs(N.sum(axis=1)) - TP
    return TP, FP, FN, pairs(N.sum()) - TP - FP - FN


def rand(N: Floats) -> float:
    """The share of pairs on which the two partitions agree."""
    TP, FP, FN, TN = pair_counts(N)
    return (TP + TN) / (TP + FP + FN + TN) if FP + FN else 1.0


def adjusted_rand(N: Floats) -> float:
    """(TP − its value by chance) / (its largest value − its value by chance)."""
    TP, FP, FN, TN = pair_counts(N)
    if FP + FN == 0:
        return 1.0
    chance = (TP + FP) * (TP + FN) / (TP + FP + FN + TN)
    largest = ((TP + FP) + (TP + FN)) / 2
    return (TP - chance) / (largest - chance)


def pair_f(N: Floats) -> float:
    """The harmonic mean of precision and recall over pairs."""
    TP, FP, FN, _ = pair_counts(N)
    return 2 * TP / (2 * TP + FP + FN) if FP + FN else 1.0


def accuracy(truth: ArrayLike, labels: ArrayLike, *, ignore: ArrayLike | None = None) -> float:
    """The share of pixels that are right once clusters are matched one to one with classes.

    Args:
        truth: The true classes, or a list with one such array for each labeller; the score is then
            the mean over labellers.
        labels: The clusters found.
        ignore: Values of the truth whose pixels are left out. Pixels that are negative in either
            array are always left out.
    """
    return labellers_mean(matched_accuracy, tables(truth, labels, ignore))


def iou(truth: ArrayLike, labels: ArrayLike, *, ignore: ArrayLike | None = None) -> float:
    """Mean intersection over union; an unmatched class scores 0. Arguments as for ``accuracy``."""
    return labellers_mean(matched_iou, tables(truth, labels, ignore))


def rand_index(truth: ArrayLike, labels: ArrayLike, *, ignore: ArrayLike | None = None) -> float:
    """The share of pixel pairs on which both agree. Arguments as for ``accuracy``."""
    return labellers_mean(rand, tables(truth, labels, ignore))


def adjusted_rand_index(
    truth: ArrayLike, labels: ArrayLike, *, ignore: ArrayLike | None = None
) -> float:
    """The Rand index rescaled so that chance scores 0. Arguments as for ``accuracy``."""
    return labellers_mean(adjusted_rand, tables(truth, labels, ignore))


def pair_f_score(truth: ArrayLike, labels: ArrayLike, *, ignore: ArrayLike | None = None) -> float:
    """The F score over pixel pairs. Arguments as for ``accuracy``."""
    return labellers_mean(pair_f, tables(truth, labels, ignore))


def contingency(
    truth: ArrayLike, labels: ArrayLike, *, ignore: ArrayLike | None = None
) -> Integers:
    """One labeller's table, with a row for each class that occurs and a column for each cluster."""
    return tabulate(*_single(truth, labels, ignore)).astype(np.int64)


def match_clusters(
    truth: ArrayLike, labels: ArrayLike, *, ignore: ArrayLike | None = None
) -> Integers:
    """The labels renamed after the classes that ``accuracy`` matches them with.

    Clusters without a partner get new numbers above those of the truth; −1 stays.
    """
    classes, clusters = _single(truth, labels, ignore)
    t, i = best_matching(tabulate(classes, clusters))
    partner = dict(zip(np.unique(clusters)[i], np.unique(classes)[t], strict=True))
    old, position = np.unique(label_array(labels, "labels"), return_inverse=True)
    spare = iter(range(int(np.max(truth)) + 1, 2**31))
    new = [-1 if name < 0 else partner[name] if name in partner else next(spare) for name in old]
    return np.array(new, dtype=np.int64)[position].reshape(np.shape(labels))


def tabulate(classes: Integers, clusters: Integers) -> Floats:
    """Count two flat, non-negative label arrays against each other."""
    (t, rows), (i, columns) = _compact(classes), _compact(clusters)
    if rows * columns > MAX_TABLE:
        raise ValueError(f"{rows} classes against {columns} clusters is too many: are both labels?")
    N = np.bincount(t * columns + i, minlength=rows * columns).reshape(rows, columns)
    return N[N.any(axis=1)][:, N.any(axis=0)].astype(float)


def _compact(labels: Integers) -> tuple[Integers, int]:
    if (top := int(labels.max())) < 512:
        return labels.astype(np.intp), top + 1
    names, numbers = np.unique(labels, return_inverse=True)
    return numbers, len(names)


def _single(
    truth: ArrayLike, labels: ArrayLike, ignore: ArrayLike | None
) -> tuple[Integers, Integers]:
    (one, found, counted), *others = comparisons(truth, labels, ignore)
    if others:
        raise ValueError(f"Give one labeller's truth, not {len(others) + 1}.")
    return one[counted], found[counted]


def tables(truth: ArrayLike, labels: ArrayLike, ignore: ArrayLike | None) -> list[Floats]:
    """Each labeller's contingency table."""
    compared = comparisons(truth, labels, ignore)
    return [tabulate(one[counted], found[counted]) for one, found, counted in compared]


def labellers_mean(score: Callable[[Floats], float], each: list[Floats]) -> float:
    """A score's mean over the labellers' tables."""
    return float(np.mean([score(N) for N in each]))
