"""The checkers name the mistakes in wrong answers. test_workbench.py runs the book's solutions."""

import sys
from functools import partial

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d, uniform_filter

import fuzzyseg_edu as fz
from fuzzyseg_edu import exercises
from fuzzyseg_edu.metrics.agreement import matched_accuracy

CHECKERS = [name for name in exercises.__all__ if name.startswith("check_")]


@pytest.mark.parametrize("name", CHECKERS)
def test_each_listed_mistake_gets_its_own_hint(name, monkeypatch):
    check = getattr(exercises, name)
    with monkeypatch.context() as patch:
        module = sys.modules[check.__module__]
        judge = "judge_run" if hasattr(module, "judge_run") else "judge"
        patch.setattr(module, judge, lambda *arguments: arguments[-1])
        mistakes = check(None)
    assert len(mistakes) >= 4
    for hint, mistake in mistakes.items():
        verdict = check(mistake)
        assert not verdict, hint
        assert verdict.message.endswith(hint)


def means(A, X):
    return A @ X / A.sum(axis=1, keepdims=True)


def squares(X, V):
    return ((X - V[:, None]) ** 2).sum(axis=-1)


def one_switch(x, a, b):
    v = ((a + b) * x).sum() / (a + b).sum()
    pulls = np.array(
        [high if value >= v else low for value, low, high in zip(x, a, b, strict=True)]
    )
    return pulls @ x / pulls.sum()


def pooled(y, scale=np.mean):
    rho = np.array([np.abs(y - value).sum() / (len(y) - 1) for value in y])
    return shares(np.exp(-rho / scale(rho))) @ y


def filtered(counts, gain):
    ring = np.concatenate([counts, counts[::-1]])
    return np.fft.ifft(np.fft.fft(ring) * gain(np.fft.fftfreq(len(ring)))).real[: len(counts)]


def fitness_by_memberships(x, w, Z):
    D = (Z[:, :, None] - x) ** 2
    return (shares(1 / D) ** 2 * D).sum(axis=0) @ w


def scores(d, K, compare):
    near = [np.argsort(row)[1 : K + 1] for row in d]
    R = np.array(
        [np.mean([max(d[k, r], d[r, near[r][-1]]) for r in near[k]]) for k in range(len(d))]
    )
    return [compare(R[k], R[near[k]]) for k in range(len(d))]


def shares(values, axis=0):
    return values / values.sum(axis=axis, keepdims=True)


def changes_its_input(D, m):
    D /= D.min(axis=0)
    return shares(D ** (-1 / (m - 1)))


@pytest.mark.parametrize(
    ("check", "attempt", "hint"),
    [
        ("memberships", lambda D, m: shares((D.min(0) / D) ** (1 / (m - 1))), "Correct"),
        ("memberships", lambda D, m: shares(D ** (-2 / (m - 1))), "squared already"),
        ("memberships", lambda D, m: shares(D ** (1 / (m - 1))), "minus sign"),
        ("memberships", lambda D, m: shares(1 / D, axis=1), "axis 0"),
        ("memberships", lambda D, m: shares(1 / D), "depend on m"),
        ("memberships", lambda D, m: shares(D ** (-1 / (m - 1))), "rounds to 0"),
        ("memberships", lambda D, m: shares((D.min() / D) ** (1 / (m - 1))), "Wrong"),
        ("memberships", lambda D, m: shares((D.max(0) / D) ** (1 / (m - 1))), "NaN"),
        ("memberships", lambda D, m: shares(D ** (-1 / m)), "not −1/m"),
        ("memberships", lambda D, m: shares((D + 1e-10) ** (-1 / (m - 1))), "swamps"),
        ("memberships", lambda D, m: shares(1 / D).T, "shape"),
        ("memberships", lambda D, m: D / D.sum(axis=1), "keepdims"),
        ("memberships", changes_its_input, "changes its arguments"),
        ("centers", lambda X, U, w, m: shares(w * U**m, 1) @ X, "Correct"),
        ("centers", lambda X, U, w, m: shares(w * U, 1) @ X, "power m"),
        ("centers", lambda X, U, w, m: shares(U**m, 1) @ X, "weights w"),
        ("centers", lambda X, U, w, m: shares((w * U) ** m, 1) @ X, "not w"),
        ("centers", lambda X, U, w, m: shares(w * U**2, 1) @ X, "not 2"),
        ("purity", lambda N: N.max(0).sum() / N.sum(), "Correct"),
        ("purity", lambda N: N.max(1).sum() / N.sum(), "Each cluster"),
        ("purity", matched_accuracy, "one to one"),
        ("purity", lambda N: 0.123, "Expected"),
        ("rand", lambda a, b: np.mean((a[:, None] == a) == (b[:, None] == b)), "itself"),
        ("rand", lambda a, b: np.mean(a == b), "names"),
        ("window_mean", lambda x: uniform_filter(x, 3, mode="constant"), "by 9"),
        ("window_mean", lambda x: uniform_filter(x, 3), "repeat"),
        ("superpixel_means", lambda x, s: np.bincount(s.flat, x.flat), "area"),
        ("feature_weights", lambda Q, e, t: shares(np.exp(-e * Q / t)), "1/η"),
        ("feature_weights", lambda Q, e, t: shares(np.exp(-e * Q / t) / e), "rounds to 0"),
        ("pooling", np.mean, "plain mean"),
        ("fitness", lambda x, w, Z: ((Z[..., None] - x) ** 2).min(0) @ w, "k-means"),
        ("metropolis", lambda delta, T: np.exp(-delta / T), "exceed 1"),
        ("crowding", lambda V: np.float64(1) / 0, "diagonal"),
        (
            "intuitionistic_distance",
            lambda x, v, a: np.linalg.norm(x - v) * 2**0.5,
            "Yager",
        ),
        ("highest_mean", lambda x, a, b: np.average(x, weights=b), "upper pulls"),
        (
            "smoothing",
            lambda h, s: gaussian_filter1d(h, s, mode="wrap", truncate=12),
            "leaks",
        ),
        ("chromaticity", lambda x: shares(1.0 * x, -1), "black pixel has no"),
        (
            "standard_error",
            lambda a, b: (a - b).std(ddof=1) / 15**0.5,
            "average them",
        ),
        ("cauchy_move", lambda X, A, V, s: shares(A, 1) @ X, "FCM's mean"),
        (
            "drawn_together",
            lambda x, w, B: (w * x + B @ x) / (w + B.sum(1)),
            "one round",
        ),
        ("vote", lambda L: np.where(L == 0, 1, L), "Every noise pixel"),
        ("outlier_factor", lambda d, K: np.sort(d)[:, 1 : K + 1].mean(1), "ratio"),
        ("fuzzy_factor", lambda u, D, m: (1 - u) ** m * D, "neighbours"),
        (
            "uncertainty",
            lambda X, V: 1 / ((X[:, None] - V) ** 2).sum((1, 2)),
            "numerator",
        ),
        ("highest_mean", one_switch, "not enough"),
        ("highest_mean", lambda x, a, b: (a * x).sum() / a.sum(), "The large values"),
        ("highest_mean", lambda x, a, b: shares((a + b) / 2) @ x, "only the start"),
        ("pooling", pooled, "give them equal weights"),
        ("pooling", lambda y: pooled(y, lambda rho: 1), "by σ"),
        ("pooling", lambda y: pooled(y, lambda rho: -rho.mean()), "count less"),
        ("smoothing", lambda h, s: filtered(h, lambda f: np.exp(-((s * f) ** 2) / 2)), "radians"),
        (
            "smoothing",
            lambda h, s: filtered(h, lambda f: np.exp(-2 * s * (np.pi * f) ** 2)),
            "squared",
        ),
        ("smoothing", lambda h, s: np.r_[h, h[::-1]], "shape"),
        ("smoothing", lambda h, s: gaussian_filter1d(h, s, truncate=12), "Correct"),
        ("fitness", fitness_by_memberships, "lies on a centre"),
        ("fitness", lambda x, w, Z: (1 / (1 / (Z[..., None] - x) ** 2).sum(0)).sum(1), "weights"),
        ("metropolis", lambda delta, T: np.minimum(1, np.exp(-delta * T)), "temperature"),
        ("metropolis", lambda delta, T: np.minimum(1, np.exp(delta / T)), "minus sign"),
        ("metropolis", lambda delta, T: np.minimum(1, np.exp(-delta / T)), "Correct"),
        ("crowding", lambda V: (D := squares(V, V)).max() / D.min() * sum(1 / sum(D)), "diagonal"),
        ("crowding", lambda V: sum(1 / sum(squares(V, V))), "missing"),
        ("superpixel_means", lambda x, s: [x[s == k].sum() for k in range(3)], "area"),
        (
            "superpixel_means",
            lambda x, s: [x[s.clip(0) == k].mean() for k in range(3)],
            "leave them",
        ),
        ("superpixel_means", lambda x, s: [x[s == k].mean() for k in np.unique(s)], "shape"),
        ("outlier_factor", lambda d, K: scores(d, K, lambda R, Rs: np.mean(R / Rs)), "Correct"),
        ("outlier_factor", lambda d, K: scores(d, K, lambda R, Rs: np.mean(Rs / R)), "upside"),
        ("outlier_factor", lambda d, K: scores(d, K, lambda R, Rs: R / Rs.mean()), "the ratios"),
        ("chromaticity", lambda x: x / (x.sum(-1, keepdims=True) + 1e-12), "not zeros"),
        ("standard_error", lambda a, b: np.std(a.mean(1) - b.mean(1)) / 5**0.5, "ddof=1"),
        ("standard_error", lambda a, b: np.std((a - b).mean(0), ddof=1) / 3**0.5, "axis 1"),
        ("cauchy_move", lambda X, A, V, s: means(A / (1 + squares(X, V)), X), "by σ²"),
        ("cauchy_move", lambda X, A, V, s: means(A / (s**2 + squares(X, V)), X), "already"),
        ("cauchy_move", lambda X, A, V, s: means(s / (s + squares(X, V)), X), "not replace"),
        ("cauchy_move", lambda X, A, V, s: A @ X / A.sum(axis=1), "keepdims"),
        ("drawn_together", lambda x, w, B: np.linalg.inv(np.diag(w) - B) @ (w * x), "total bond"),
        ("drawn_together", lambda x, w, B: np.linalg.inv(np.diag(w + sum(B)) - B) @ x, "w times x"),
    ],
)
def test_checkers_name_the_mistake(check, attempt, hint):
    """These answers are written as a student might, and share no code with the checkers."""
    verdict = getattr(exercises, f"check_{check}")(attempt)
    assert hint in repr(verdict)
    assert bool(verdict) == (hint == "Correct")


def fcm(image, V, m, iterations, power=None, floor=1e-12, drift_from=np.inf):
    """A student's FCM, with the pixels in rows and the papers' form of the membership update."""
    X = image.reshape(-1, V.shape[1]).astype(float)
    for t in range(1, iterations + 1):
        d = np.sqrt(squares(V, X) + floor)
        U = 1 / ((d[:, :, None] / d[:, None]) ** (2 / (m - 1))).sum(axis=2)
        V = means(U.T ** (power or m), X) + (t >= drift_from)
    return V, squares(X, V).argmin(axis=0).reshape(image.shape[:2])


def fcm_then(change):
    return lambda *arguments: change(*fcm(*arguments))


def fcm_with_first_memberships(image, V, m, iterations):
    return fcm(image, V, m, min(iterations, 1))[0], fcm(image, V, m, 0)[1]


def fcm_in_place(image, V, m, iterations):
    V[:], labels = fcm(image, V, m, iterations)
    return V, labels


def by_segment(image, V, m, iterations):
    if iterations == 0:
        return fcm(image, V, m, 0)
    result = fz.segment(image, len(V), fz.methods.fcm(m), init=V, max_iter=iterations, tol=0)
    return result.centers, result.labels


def by_cluster(image, V, m, iterations, renamed=fz.cluster):
    result = renamed(image.reshape(-1, V.shape[1]), len(V), init=V, max_iter=iterations, tol=0)
    return result.centers, result.labels.reshape(image.shape[:2])


@pytest.mark.parametrize(
    ("attempt", "hints"),
    [
        (fcm, ["Correct"]),
        (fcm_with_first_memberships, ["in the labels", "update them inside the loop"]),
        (partial(fcm, power=1), ["grey image after 1 iteration.", "in the centres", "power m"]),
        (partial(fcm, power=2), ["colour image", "after 1 iteration.", "not 2"]),
        (partial(fcm, floor=0), ["on a starting centre", "cost of 0"]),
        (partial(fcm, drift_from=4), ["after 4 iterations", "in the centres", "Expected"]),
        (lambda image, V, m, t: fcm(image, V, m, t + 1), ["after 0 iterations", "too many"]),
        (fcm_then(lambda V, L: (V, L.ravel())), ["in the labels", "shape (1728,)"]),
        (fcm_then(lambda V, L: (V, L + 1)), ["in the labels", "1728 of the 1728"]),
        (fcm_then(lambda V, L: (V, L * np.nan)), ["in the labels", "NaN"]),
        (fcm_then(lambda V, L: (V.ravel(), L)), ["in the centres", "shape (3,)"]),
        (fcm_then(lambda V, L: (L, V)), ["in the centres", "shape (36, 48)"]),
        (fcm_then(lambda V, L: L), ["Return the centres and the labels"]),
        (fcm_in_place, ["changes its arguments"]),
        (by_segment, ["library's own"]),
        (by_cluster, ["library's own"]),
    ],
)
def test_a_whole_run_is_faulted_at_its_first_wrong_step(attempt, hints):
    verdict = exercises.check_fcm(attempt)
    assert all(hint in verdict.message for hint in hints), verdict.message
    assert bool(verdict) == (hints == ["Correct"])


def test_both_segmentations_are_shown():
    right, wrong = exercises.check_fcm(fcm), exercises.check_fcm(partial(fcm, power=1))
    assert np.array_equal(right.pictures["Your labels"], right.pictures["Our labels"])
    assert not np.array_equal(wrong.pictures["Your labels"], wrong.pictures["Our labels"])
    assert wrong._repr_html_().count("<img") == 3
    assert exercises.check_fcm(lambda *arguments: None)._repr_html_() is None


def test_the_right_run_is_the_librarys():
    def compared(image, V, m, iterations):
        V_end, labels = fcm(image, V, m, iterations)
        runs.append((image, V, m, iterations, V_end, labels))
        return V_end, labels

    runs = []
    assert exercises.check_fcm(compared)
    for *arguments, V, labels in runs:
        centers, library_labels = by_segment(*arguments)  # in an order of its own
        assert np.allclose(centers[library_labels], V[labels])
