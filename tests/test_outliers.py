import tracemalloc

import numpy as np
import pytest
from hypothesis import given, strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import special_ortho_group
from sklearn.neighbors import LocalOutlierFactor

import fuzzyseg_edu as fz


def by_loops(X, k, epsilon, fuzzy):
    """Every row is a sample of its own, repeated or not."""
    clusters = fz.cluster(X, 2)
    d = np.linalg.norm(X[:, None] - X, axis=2)
    near = [[r for r in np.argsort(d[a]) if r != a][:k] for a in range(len(X))]

    def reach(a, r):
        crosses = fuzzy and clusters.labels[a] != clusters.labels[r]
        detour = np.linalg.norm(X[r] - clusters.centers[clusters.labels[r]]) if crosses else 0
        return max(d[r, near[r][-1]], d[a, r] + detour, epsilon)

    R = [np.mean([reach(a, r) for r in near[a]]) for a in range(len(X))]
    return [np.mean([R[a] / R[r] for r in near[a]]) for a in range(len(X))]


@given(st.integers(0, 999), st.integers(1, 30), st.booleans())
def test_repeated_samples_equal_the_literal_loops(seed, k, fuzzy):
    rng = np.random.default_rng(seed)
    X = rng.random((15, 3))[rng.integers(0, 15, 40)]
    assert_allclose(fz.outlier_scores(X, k, fuzzy, epsilon=0.01), by_loops(X, k, 0.01, fuzzy))


@pytest.mark.parametrize("k", [1, 5, 40])
def test_apd_is_the_local_outlier_factor(k):
    X = np.random.default_rng(k).normal(size=(200, 3))
    expected = -LocalOutlierFactor(k).fit(X).negative_outlier_factor_
    assert_allclose(fz.outlier_scores(X, k, fuzzy=False, epsilon=0), expected, rtol=1e-8)


def test_fuzzy_apd_is_apd_unless_neighbours_cross_clusters():
    X = np.random.default_rng(0).normal(size=(100, 2))
    apart = X + 100 * (np.arange(100)[:, None] % 2)
    assert_array_equal(fz.outlier_scores(X, n_clusters=1), fz.outlier_scores(X, fuzzy=False))
    assert_array_equal(fz.outlier_scores(apart), fz.outlier_scores(apart, fuzzy=False))
    assert (fz.outlier_scores(X) != fz.outlier_scores(X, fuzzy=False)).any()


@pytest.mark.parametrize("fuzzy", [False, True])
def test_rotating_moving_and_scaling_change_nothing(fuzzy):
    X = np.random.default_rng(0).normal(size=(100, 3)) * (3, 1, 1)
    moved = 50 * X @ special_ortho_group.rvs(3, random_state=0) + 7
    expected = fz.outlier_scores(X, 8, fuzzy, epsilon=0.6)
    assert_allclose(fz.outlier_scores(moved, 8, fuzzy, epsilon=30), expected, rtol=1e-4)
    assert_allclose(fz.outlier_scores(X / 255, 8, fuzzy), fz.outlier_scores(X, 8, fuzzy))


def test_identical_samples_score_one():
    assert_array_equal(fz.outlier_scores(np.full((30, 3), 7)), 1)


def test_a_map_equals_the_table_of_its_valid_pixels(colour, grey):
    mask = colour[..., 0] > 30
    for scores in (fz.outlier_map(colour, mask=mask), fz.outlier_scores(fz.Image(colour, mask))):
        assert_array_equal(scores[mask], fz.outlier_scores(colour[mask]))
        assert (scores[~mask] == 0).all()
    assert_array_equal(fz.outlier_map(grey).ravel(), fz.outlier_scores(grey.ravel()))
    assert fz.outlier_map(grey.reshape(4, 16, 16), channel_axis=None).shape == (4, 16, 16)


def test_a_whole_photograph_needs_no_square_array():
    image, outlier_map = fz.datasets.photo("astronaut"), fz.outlier_map
    tracemalloc.start()
    scores = outlier_map(image)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert np.isfinite(scores).all()
    assert peak < 200e6


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        (np.arange(16), {}, "below the 16 samples"),
        (np.arange(30), {"n_neighbors": 0}, "n_neighbors"),
        (np.arange(30), {"epsilon": -1}, "epsilon"),
        (np.zeros(30), {"epsilon": 0}, "epsilon must be above 0"),
        (np.arange(20_000), {"n_neighbors": 19_000}, "GB"),
        ([1, np.nan, 2], {"n_neighbors": 1}, "row 1"),
    ],
)
def test_bad_input_names_its_cause(X, options, message):
    with pytest.raises(ValueError, match=message):
        fz.outlier_scores(X, **options)


def test_neither_an_offset_nor_a_remote_value_hides_an_outlier():
    X = np.random.default_rng(0).normal(size=(500, 2))
    X[0] = 8, 8
    expected = pytest.approx(fz.outlier_scores(X, fuzzy=False)[0])
    assert fz.outlier_scores(X + np.array([0, 1e4]), fuzzy=False)[0] == expected
    assert fz.outlier_scores([*X, (1e4, 1e4)], fuzzy=False)[0] == expected
    assert fz.outlier_scores(X)[0] > 10


def test_type_and_range_do_not_decide_ties(colour):
    expected = fz.outlier_map(colour)
    for form in (colour / 255, (colour / 255).astype("f4"), (colour - 128.0).astype("i1")):
        assert_allclose(fz.outlier_map(form), expected, rtol=1e-4)
    assert_allclose(fz.outlier_map(form, value_range=(np.int8(-128), np.int8(127))), expected)
    with pytest.raises(ValueError, match="low < high"):
        fz.outlier_map(colour, value_range=(1, 1))
