"""Notice when centres collapse onto one another, and find a fuzzifier that keeps them apart."""

import numpy as np

from .arrays import Floats
from .core import Samples, blocks, equations as eq
from .core.starts import summary
from .result import Result, sample_labels

# Values of `separation`. On photographs and tables, sound fits had over 0.4, and merged ones 0.
COLLAPSED, WELL_APART = 0.1, 0.8
MERGED = 1e-3
NEAR = 0.25  # of the data's radius: centres with wider gaps need no test for merging or collapse
MOST_TRIES = 4


def centers_merged(samples: Samples, V: Floats) -> bool:
    """Whether two centres are closer than a thousandth of the data's radius."""
    if (gap := eq.center_gaps(V).min()) > MERGED * samples.radius:
        return False
    # One remote outlier inflates the radius. Clusters narrower than their gap are still distinct.
    costs = (samples.distances(V, k).min(axis=0) @ samples.w[k] for k in blocks(samples.X, len(V)))
    return bool(gap <= 0.1 * np.sqrt(sum(costs) / samples.w.sum()))


def collapse_bound(X: Floats, w: Floats) -> float:
    """1 / (1 − 2μ): with a larger m, the data's mean attracts the centres. Infinite if μ ≥ ½."""
    Y = X - np.average(X, axis=0, weights=w)
    lengths = np.linalg.norm(Y, axis=1, keepdims=True)
    Z = Y / np.where(lengths > 0, lengths, 1)
    mu = np.linalg.norm(Z * np.sqrt(w / w.sum())[:, None], ord=2) ** 2  # the top eigenvalue of C
    return 1 / (1 - 2 * mu) if mu < 0.5 else np.inf


def estimated_bound(samples: Samples) -> float:
    """The bound, from a small summary of the samples."""
    small = summary(samples, 2048, np.random.default_rng(0))
    return collapse_bound(small.X, small.w)


def lower_fuzzifiers(samples: Samples) -> list[float]:
    """Values of m to try in turn. The first is halfway from 1 to the bound, or to 2.

    Some centres merge well below the bound, so each further one is halfway to 1 again.
    """
    excess = min(estimated_bound(samples), 2) - 1
    steps = (max(excess / 2**t, 1e-4) for t in range(1, MOST_TRIES + 1))
    return [round(1 + float(f"{step:.2g}"), 6) for step in steps]


def separation(result: Result) -> float:
    """The least ratio of two centres' gap to the gap between the plain means of their classes.

    It is near 1 for a sound fit, and falls to 0 as fuzziness draws two centres together.
    """
    if result.stop_reason in ("merged", "empty"):
        return 0.0
    samples, V = result.samples, result.history.centers[-1]
    labels = sample_labels(result.method, result._state, result.order)
    sums = [np.bincount(labels, samples.w * x, len(V)) for x in (1, *samples.X.T)]
    mass, moment = np.split(np.array(sums, dtype=float).T, [1], axis=1)
    pairs = np.triu_indices(len(V), 1)
    gaps, class_gaps = (eq.center_gaps(Z)[pairs] for Z in (V, eq.centers(moment, mass, V)))
    return float((gaps / np.where(class_gaps > 0, class_gaps, np.inf)).min(initial=1))


def has_collapsed(result: Result) -> bool:
    """Whether a lower m might keep this run's centres apart."""
    samples, (first, last) = result.samples, result.history.centers[[0, -1]]
    first_gap, last_gap = eq.center_gaps(first).min(), eq.center_gaps(last).min()
    if result.n_iter == result.settings["max_iter"] and last_gap > 2 * first_gap:
        return False  # cut short, while its centres were still moving apart
    if centers_merged(samples, first):  # it started from a run of FCM that collapsed
        return not result.converged or centers_merged(samples, result.history.centers[-2:][0])
    if not result.method.sums_to_one:
        return False  # nothing keeps such centres apart, whatever m is
    if last_gap >= NEAR * samples.radius:
        return False
    is_unsettled = result.method.reason_at_limit == "schedule" or result.stop_reason == "index"
    if is_unsettled and estimated_bound(samples) > 2:
        return False  # such a run can leave two centres together by chance
    return separation(result) < COLLAPSED
