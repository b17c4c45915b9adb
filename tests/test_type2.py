"""IFCM, IT2FCM, peak starts and AIT2IFCM."""

import pickle
from itertools import product

import numpy as np
import pytest
from feature_oracles import shares
from hypothesis import given, strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.ndimage import gaussian_filter1d

import fuzzyseg_edu as fz
from fuzzyseg_edu.cli import main
from fuzzyseg_edu.core import peaks
from fuzzyseg_edu.methods import ait2ifcm, ifcm, it2fcm
from fuzzyseg_edu.methods.uncertain.ifcm import lift
from fuzzyseg_edu.methods.uncertain.it2fcm import type_reduce

EIGHT_BITS = {"value_range": (0, 255)}


def corners(x, a, b):
    means = [np.dot(w, x) / sum(w) for w in product(*zip(a, b, strict=True)) if sum(w)]
    return min(means), max(means)


def triple(x, alpha):
    return np.array(
        [(t, (1 - t**alpha) ** (1 / alpha), 1 - t - (1 - t**alpha) ** (1 / alpha)) for t in x]
    )


def literal_type2(X, w, V, distance, iterations, m=(2, 2.5)):
    (n, p), c = X.shape, len(V)
    for t in range(iterations + 1):
        d = np.array([[distance(x, v) for v in V] for x in X])
        both = np.array([[shares(row**2, each) for row in d] for each in m])
        lower, upper = both.min(axis=0).T, both.max(axis=0).T
        a, b = w * lower ** np.mean(m), w * upper ** np.mean(m)
        ends = np.array([[corners(X[:, j], a[i], b[i]) for j in range(p)] for i in range(c)])
        if t < iterations:
            V = ends.mean(axis=-1)
    U = np.zeros((c, n))
    for i, k, j in np.ndindex(c, n, p):
        for used_upper in (X[k, j] <= ends[i, j, 0], X[k, j] >= ends[i, j, 1]):
            U[i, k] += (upper if used_upper else lower)[i, k] / (2 * p)
    E_1 = w @ [distance(x, np.average(X, axis=0, weights=w)) for x in X]
    f_api = (E_1 / (w * U * d.T).sum() * max(distance(u, v) for u in V for v in V) / c) ** 2
    return V, lower, upper, ends, U, f_api


def test_the_lift_by_hand():
    assert_allclose(lift(np.array([[0.5]]), 0.85), [[0.5, 0.385970, 0.114030]], atol=1e-6)


@given(st.floats(0, 1), st.floats(0.01, 1))
def test_a_triple_is_a_partition_of_one(t, alpha):
    parts = lift(np.array([[t]]), alpha)
    assert parts.min() > -1e-12
    assert parts.sum() == pytest.approx(1)


def test_ifcm_is_fcm_on_the_triples(colour):
    start = np.array([[30, 20, 10], [200, 150, 100]])
    fixed = {"max_iter": 4, "tol": 0}
    result = fz.segment(colour, 2, ifcm(0.6, **EIGHT_BITS), init=start, **fixed)
    X, V = (
        np.array([triple(x / 255, 0.6).ravel() for x in rows])
        for rows in (colour.reshape(-1, 3), start)
    )
    plain = fz.cluster(X, 2, init=V, **fixed)
    order = np.argsort(plain.centers[:, 0])
    assert_allclose(result.memberships.reshape(2, -1), plain.memberships[order], atol=1e-9)
    assert_allclose(result.centers, 255 * plain.centers[order, ::3], rtol=1e-9)


@pytest.mark.parametrize(
    "method", [ifcm(1), it2fcm(2, 2), ait2ifcm(2, 2, 1, stop="centres")], ids=repr
)
def test_reductions_to_fcm(colour, method):
    fixed = {"init": colour[20, [5, 25, 40]], "max_iter": 6, "tol": 0}
    result, plain = fz.segment(colour, 3, method, **fixed), fz.segment(colour, 3, **fixed)
    assert_allclose(result.memberships, plain.memberships, atol=1e-9)
    assert_allclose(result.centers, plain.centers, rtol=1e-9)
    assert result.objective == pytest.approx(
        plain.objective * (1 if method.name == "it2fcm" else 2)
    )


def test_type_reduction_by_hand():
    a, b = np.array([[0.2, 0.5, 0.1]]), np.array([[0.6, 1, 0.4]])
    assert_allclose(type_reduce(np.arange(3.0), a, b), [[7 / 12, 13 / 11]])


def test_type_reduction_equals_enumeration():
    rng = np.random.default_rng(0)
    for _ in range(500):
        n = rng.integers(1, 8)
        x = np.sort(rng.integers(-5, 6, n)).astype(float)
        b = rng.random(n) * 10.0 ** rng.integers(-30, 1, n)
        a = b * rng.random(n) * (rng.random(n) < 0.7)
        assert_allclose(type_reduce(x, a[None], b[None])[0], corners(x, a, b), atol=1e-13)


@pytest.mark.parametrize("alpha", [None, 0.7])
def test_equal_to_the_literal_loops(alpha):
    rng = np.random.default_rng(1)
    X, w = rng.integers(0, 6, (8, 2)) / 5, rng.uniform(0.5, 2, 8)
    V = np.array([[0.1, 0.15], [0.45, 0.5], [0.9, 0.85]])

    def distance(x, v):
        return np.linalg.norm(x - v if alpha is None else triple(x, alpha) - triple(v, alpha))

    method = it2fcm() if alpha is None else ait2ifcm(alpha=alpha, value_range=(0, 1))
    result = fz.cluster(X, 3, method, sample_weight=w, init=V, max_iter=2, tol=0)
    *arrays, f_api = literal_type2(X, w, V, distance, 2)
    d, order = result.details, np.argsort(arrays[0].mean(axis=1))
    for found, expected in zip(
        (result.centers, d.lower, d.upper, d.intervals, d.crisp), arrays, strict=True
    ):
        assert_allclose(found, expected[order], atol=1e-9)
    assert d.f_api == pytest.approx(f_api, rel=1e-9)
    assert_allclose(result.memberships, d.crisp / d.crisp.sum(axis=0))
    assert_array_equal(pickle.loads(pickle.dumps(result)).details.upper, d.upper)


def test_nothing_is_sorted_inside_the_loop(monkeypatch):
    method = ait2ifcm()
    result = fz.segment(np.random.default_rng(0).random((9, 9, 3)), 2, method, max_iter=1, tol=0)
    next(states := method.iterate(result.samples, result.centers))
    for name in ("sort", "argsort", "unique", "lexsort"):
        monkeypatch.delattr(np, name)
    assert np.isfinite(next(states).objective)


@pytest.mark.parametrize("s", [1.5, 4, 20])
def test_smoothing_is_a_reflected_gaussian(s):
    counts = np.random.default_rng(0).random(256)
    assert_allclose(
        peaks.smoothed(counts, s),
        gaussian_filter1d(counts, s, truncate=10),
        atol=1e-5 if s < 2 else 1e-12,
    )


def test_what_counts_as_a_peak():
    assert peaks.tallest_peaks(np.array([0, 1, 1, 2, 2, 1, 1, 0.0]), 9).tolist() == [3]
    assert peaks.tallest_peaks(np.array([2, 1, 5, 5, 0, 1e-12, 0, 3]), 9).tolist() == [2, 7, 0]
    assert peaks.tallest_peaks(np.array([2, 1, 5, 5, 0, 3.0]), 2).tolist() == [2, 5]


def test_a_flag_yields_its_colours():
    colours = 20 + 200 * np.eye(3, dtype=np.uint8)
    flag = colours[np.repeat([0, 1, 2], [5, 6, 7])][None].repeat(5, axis=0)
    assert sorted(fz.histogram_peaks(flag, 3).centers.tolist()) == sorted(colours.tolist())
    result = fz.segment(flag, 3, "ait2ifcm")
    assert result.details.f_api == np.inf
    assert result.converged


def test_too_few_peaks_are_made_up():
    image = np.repeat([10, 11, 13, 20], [50, 9, 1, 2])[None]
    start = fz.histogram_peaks(image, 3, **EIGHT_BITS)
    assert (start.n_paired, start.centers.ravel().tolist()) == (1, [10, 20, 11])


@pytest.mark.parametrize("contrast", [18, 40, 100, 240])
def test_stretching_makes_no_peaks(contrast):
    levels = np.arange(contrast + 1)
    bumps = sum(
        h * np.exp(-0.5 * (10 * levels / contrast - at) ** 2) for h, at in ((9, 2.5), (1, 8))
    )
    start = fz.histogram_peaks(levels.repeat((1000 * bumps + 1).astype(int))[None], 9)
    assert_allclose(start.kept[0], [64, 204], atol=6)


@pytest.mark.parametrize("name", fz.METHODS)
def test_every_method_can_start_from_peaks(name):
    image = fz.datasets.shapes(64, noise=5).image
    by_name = fz.segment(image, 3, name, init="peaks", max_iter=2, tol=0)
    given = fz.segment(image, 3, name, init=fz.histogram_peaks(image, 3).centers, max_iter=2, tol=0)
    assert_array_equal(by_name.centers, given.centers)


def test_peaks_find_the_moon_and_chance_does_not():
    scene = fz.datasets.moon()
    for method in ("ait2ifcm", ait2ifcm(stop="index"), "fcm"):
        labels = fz.segment(scene.image, 3, method, init="peaks").labels
        assert fz.metrics.accuracy(scene.truth, labels) == 1
    by_chance = [fz.segment(scene.image, 3, init="random", rng=seed) for seed in range(20)]
    assert sum(run.centers.max() > 200 for run in by_chance) <= 1


def test_the_index_rule_returns_the_last_iterate_that_rose(colour):
    stopped = fz.segment(colour, 4, ait2ifcm(stop="index"))
    longer = fz.segment(colour, 4, "ait2ifcm", max_iter=stopped.n_iter + 1, tol=0)
    rises = np.diff([note.f_api for note in longer.history.notes]) > 0
    assert rises.tolist() == [True] * stopped.n_iter + [False]
    assert (stopped.stop_reason, stopped.converged) == ("index", True)
    assert_array_equal(stopped.centers, longer.history.centers[-2])
    assert "this step is refused" in fz.explore(stopped).figure.printed().caption
    assert fz.segment(colour, 4, "ait2ifcm").stop_reason == "tolerance"


def test_an_unchanged_start_is_reported(berkeley):
    scene = fz.datasets.bsds500_classes(135069)
    result = fz.segment(scene.image, 3, ait2ifcm(stop="index", **EIGHT_BITS))
    assert "start is returned unchanged" in result.describe()
    assert fz.metrics.accuracy(scene.truth, result.labels) == pytest.approx(0.993, abs=1e-3)


@pytest.mark.parametrize(
    ("make", "options"),
    [
        *((make, {"alpha": alpha}) for make in (ifcm, ait2ifcm) for alpha in (0, 1.01, -1, np.nan)),
        *((make, {name: 1}) for make in (it2fcm, ait2ifcm) for name in ("m1", "m2")),
        (ait2ifcm, {"stop": "never"}),
        (ait2ifcm, {"smoothing": -1}),
        (ifcm, {"value_range": (5, 5)}),
    ],
)
def test_bad_options_are_named(make, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        make(**options)


@pytest.mark.parametrize("name", ["ifcm", "it2fcm", "ait2ifcm"])
def test_too_few_values(name):
    assert fz.segment(np.full((4, 4), 7), 1, name).centers.tolist() == [[7]]
    assert_allclose(fz.segment(np.eye(4), 2, name).centers.ravel(), [0, 1], atol=1e-9)
    with pytest.raises(ValueError, match="3 clusters from 2 samples"):
        fz.segment(np.eye(4), 3, name)


def test_one_fuzzifier_is_refused_for_two(capsys):
    assert main(["segment", "any.png", "-c", "2", "-m", "it2fcm", "--fuzzifier", "3"]) == 1
    assert "it has m1, m2" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["ifcm", "ait2ifcm", "feature_reduction"])
def test_a_pixel_of_weight_zero_sets_no_scale(colour, name):
    spoilt, w = colour.astype(float), np.ones(colour.shape[:2])
    spoilt[5, 5], w[5, 5] = 65535, 0
    weighted, masked = (
        fz.segment(spoilt, 3, name, **{key: w}) for key in ("sample_weight", "mask")
    )
    assert_allclose(weighted.centers, masked.centers, rtol=1e-3)
