"""``variant``, the methods made with it, our own two methods, and ``check_method``."""

import numpy as np
import pytest
from feature_oracles import shares
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from skimage.morphology import reconstruction

import fuzzyseg_edu as fz
from fuzzyseg_edu.core import equations as eq
from fuzzyseg_edu.core.samples import distinct_samples
from fuzzyseg_edu.inputs import Data
from fuzzyseg_edu.methods import variant
from fuzzyseg_edu.methods.own_work import patches
from fuzzyseg_edu.methods.own_work.regions import drawn_together

RNG = np.random.default_rng(0)
X = RNG.normal(size=(30, 2)) @ [[1, 0.8], [0, 0.5]] + 4 * (np.arange(30)[:, None] % 2)
W, START, M = RNG.uniform(0.5, 2, 30), np.array([[0.5, 0.0], [3, 4]]), 1.8


@pytest.mark.parametrize("name", ["kernel_fcm", "pcm", "gustafson_kessel"])
def test_equal_to_the_literal_loops(name):
    V = START
    U = np.array([shares([sum((x - v) ** 2) for v in V], M) for x in X]).T
    sigma2 = np.average([sum((x - np.average(X, 0, W)) ** 2) for x in X], weights=W)
    eta = [
        np.average([sum((x - v) ** 2) for x in X], weights=W * u**M)
        for u, v in zip(U, V, strict=True)
    ]

    def cost(i, x):
        if name == "gustafson_kessel":
            F = sum(a * np.outer(y - V[i], y - V[i]) for a, y in zip(W * U[i] ** M, X, strict=True))
            return np.linalg.det(F) ** (1 / 2) * (x - V[i]) @ np.linalg.inv(F) @ (x - V[i])
        d2 = sum((x - V[i]) ** 2)
        return d2 if name == "pcm" else 1 - np.exp(-d2 / sigma2)

    for t in range(4):
        D = np.array([[cost(i, x) for x in X] for i in range(2)])
        U = np.array([shares(costs, M) for costs in D.T]).T
        if name == "pcm":
            U = np.array([1 / (1 + (D[i] / eta[i]) ** (1 / (M - 1))) for i in range(2)])
        if t < 3:
            fade = 1 - D if name == "kernel_fcm" else np.ones(D.shape)
            V = np.array([np.average(X, 0, W * U[i] ** M * fade[i]) for i in range(2)])
    result = fz.cluster(X, 2, fz.METHODS[name](m=M), sample_weight=W, init=START, max_iter=3, tol=0)
    assert_allclose(result.centers, V, rtol=1e-9)
    assert_allclose(result.memberships, U, atol=1e-9)


@pytest.mark.parametrize(
    "method",
    [variant("mine", eq.squared_distances), fz.methods.kernel_fcm(1e6), "gustafson_kessel"],
)
def test_reductions_to_fcm(grey, method):
    found, plain = (
        fz.segment(grey, 3, m, init=[30, 99, 160], max_iter=4, tol=0) for m in (method, "fcm")
    )
    assert_allclose(found.memberships, plain.memberships, atol=1e-9)
    assert found.objective == pytest.approx(plain.objective)


def test_morph_fcm_is_fcm_between_its_filters(grey):
    x = grey * 1.0
    opened = reconstruction(ndimage.minimum_filter(x, 3), x)
    closed = reconstruction(ndimage.maximum_filter(opened, 3), opened, method="erosion")
    U = ndimage.median_filter(fz.segment(closed, 3).memberships, (1, 3, 3))
    inner = np.s_[:, 1:-1, 1:-1]
    assert_allclose(
        fz.segment(grey, 3, "morph_fcm").memberships[inner], (U / U.sum(0))[inner], atol=1e-6
    )


def test_templates_by_brute_force():
    P, T, penalties = RNG.normal(size=(40, 9)), RNG.integers(2, size=(5, 9)) * 1.0, RNG.random(5)
    costs = np.array(
        [[abs(p[(p > 0) != t]).sum() + f for t, f in zip(T, penalties, strict=True)] for p in P]
    )
    best, least = patches.best_templates(P, T, penalties)
    assert_array_equal(best, costs.argmin(axis=1))
    assert_allclose(least, costs.min(axis=1))
    expected = [P[best == t].sum(axis=0) > 0 if t in best else T[t] for t in range(5)]
    assert_array_equal(patches.new_templates(P, best, T), expected)


def test_evidence_by_hand():
    log_L = patches.log_likelihoods(
        np.c_[[0, 0, 0, 1, 0, 1, 1, 1]], np.repeat([0, 1], 4), np.ones(8), 2
    )
    assert_allclose(
        patches.evidence(log_L, np.ones((2, 8)))[1, [0, 3]], np.log([1 / 3, 3]), atol=1e-4
    )


@pytest.mark.parametrize("pattern", fz.datasets.PATTERNS)
def test_robust_halves_the_errors_and_keeps_a_clean_image(pattern):
    scene = fz.datasets.cloth(pattern, rng=7)

    def errors(image, name):
        return 1 - fz.metrics.accuracy(scene.truth, fz.segment(image, 2, name).labels)

    noisy = fz.datasets.mixed_noise(scene.image, 0.05, rng=7)
    assert errors(noisy, "robust") < 0.5 * min(errors(noisy, name) for name in ("dflicm", "fcm_s1"))
    assert errors(scene.image, "robust") <= errors(scene.image, "fcm")


def test_a_thinned_vote_is_nearly_the_same(monkeypatch):
    image = fz.datasets.shapes(64, noise=30).image
    dense = fz.segment(image, 3, "robust").labels
    monkeypatch.setattr(fz.methods.own_work.robust, "DENSE_PIXELS", 0)
    assert np.mean(fz.segment(image, 3, "robust").labels == dense) > 0.99


def test_drawing_together_minimises_its_objective():
    pairs, b = np.array([[0, 1, 1], [1, 2, 3]]), np.array([2.0, 0.5, 4])
    Z = drawn_together(X[:4], W[:4], pairs, b)
    gradient = W[:4, None] * (Z - X[:4])
    for (k, r), bond in zip(pairs.T, b, strict=True):
        gradient[[k, r]] += bond * np.array([Z[k] - Z[r], Z[r] - Z[k]])
    assert_allclose(gradient, 0, atol=1e-12)


def test_regions_sees_colour_and_texture():
    for scene in (fz.datasets.stripes(noise=8), fz.datasets.coast("Madagascar")):
        labels = fz.segment(scene.image, 2, "regions").labels
        assert fz.metrics.adjusted_rand_index(scene.truth, labels) > 0.7


@pytest.mark.parametrize("name", fz.METHODS)
def test_every_method_passes_its_checks(name):
    report = fz.check_method(name)
    assert report, report
    assert {"constraints", "repeatability", "masks", "scale invariance"} <= set(report.passed)


def distances(X, V):
    return np.sqrt(eq.squared_distances(X, V))


class careless_filter(fz.methods.fcm):
    def samples(self, data, c):
        return distinct_samples(Data(ndimage.uniform_filter(data.values, (3, 3, 1)), data.mask))


class greedy(fz.methods.fcm):
    def samples(self, data, c):
        data.values[0, 0] += 1
        return distinct_samples(data)


def squares(X, w, U, V):
    return (w * U**2 * eq.squared_distances(X, V)).sum()


SQUARED = eq.squared_distances
PLANTED = [
    (variant("x", lambda X, V: SQUARED(X, V).T), "running", "(clusters, samples)"),
    (variant("x", lambda X, V: SQUARED(X, V) * np.nan), "running", "NaN"),
    (variant("x", SQUARED, share=lambda D: 1 / (1 + D)), "constraints", "axis 0"),
    (
        variant("x", SQUARED, share=lambda D: 2 * eq.memberships(D, 2) - 1 / 3),
        "constraints",
        "negative",
    ),
    (greedy(), "constraints", "in-place"),
    (
        variant("x", lambda X, V: SQUARED(X, V) * (1 + RNG.random((3, 1)))),
        "repeatability",
        "unseeded",
    ),
    (careless_filter(), "masks", "inside the mask"),
    (variant("x", lambda X, V: SQUARED(X, V) + 1e-3), "scale invariance", "has units"),
    (variant("x", distances), "centre update", "only for squared"),
    (variant("x", SQUARED, lambda X, A, V: V), "centre update", "Moving a centre"),
    (
        variant("x", SQUARED, lambda X, A, V: A**0.5 @ X / (A**0.5).sum(1)[:, None]),
        "descent",
        "rises",
    ),
    (variant("x", distances, objective=squares), "membership update", "squared if need be"),
    (
        variant("x", SQUARED, share=lambda D: eq.memberships(D, 1.5)),
        "membership update",
        "exponent",
    ),
]


@pytest.mark.parametrize(("method", "check", "hint"), PLANTED)
def test_planted_errors_are_named(method, check, hint):
    report = fz.check_method(method)
    assert not report
    assert hint in report.faults[check]


def test_a_minimum_at_a_corner_passes():
    def medians(X, A, V):
        return np.array(
            [[np.quantile(x, 0.5, weights=a, method="inverted_cdf") for x in X.T] for a in A]
        )

    def cost(X, V, power):
        return abs(X - V[:, None]).sum(axis=-1) ** power

    report = fz.check_method(variant("city blocks", cost, medians, options={"power": 1}))
    assert report, report


def test_a_variant_that_reshapes_gets_the_pixels_in_order_or_is_refused(grey):
    def with_picture(X, A, V):
        return {"picture": X.reshape(grey.shape)}

    method = fz.methods.variant("mine", eq.squared_distances, learn=with_picture)
    noisy = grey + np.random.default_rng(0).random(grey.shape)
    result = fz.segment(noisy, 3, method)
    assert (result.details.extras["picture"] == noisy).all()
    assert not np.shares_memory(result.samples.X, noisy)
    assert (result.labels == fz.segment(noisy, 3).labels).all()
    with pytest.raises(ValueError, match="distinct values, and not the pixels"):
        fz.segment(grey, 3, method)


def test_check_method_says_what_it_takes():
    with pytest.raises(ValueError, match=r"methods\.variant"):
        fz.check_method(lambda image, c: image > 0)
