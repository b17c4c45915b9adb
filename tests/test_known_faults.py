"""Ways in which FCM programs commonly fail their users."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_digits, make_blobs

import fuzzyseg_edu as fz
from fuzzyseg_edu.core import equations as eq


@pytest.mark.parametrize("per_blob", [20, 400])
@pytest.mark.parametrize("seed", range(5))
def test_all_of_25_blobs_are_found(seed, per_blob):
    grid = 10 * np.indices((5, 5)).reshape(2, -1).T
    X, truth = make_blobs(25 * per_blob, centers=grid, cluster_std=0.7, random_state=seed)
    assert fz.metrics.accuracy(truth, fz.cluster(X, 25, rng=seed).labels) == 1


def test_centres_that_start_at_the_mean_are_not_taken_for_converged():
    camera = fz.datasets.photo("camera")
    huddled = fz.segment(camera, 3, init=camera.mean() + np.array([-1e-6, 0, 2e-6]))
    assert_allclose(huddled.centers, fz.segment(camera, 3).centers, atol=0.01)


def test_collapse_with_a_given_m_is_reported_with_its_cure():
    digits = load_digits().data
    with pytest.warns(fz.ConvergenceWarning, match=r"merged.*lower it or leave it out"):
        collapsed = fz.cluster(digits, 10, fz.methods.fcm(2))
    assert_allclose(collapsed.memberships, 0.1, atol=1e-6)
    assert (collapsed.converged, collapsed.stop_reason) == (False, "merged")
    assert "merged" in repr(collapsed)
    assert fz.cluster(digits, 10).converged


def test_the_default_start_finds_the_cell():
    cell = fz.datasets.photo("cell")
    for seed in range(20):
        assert_allclose(fz.segment(cell, 2, rng=seed).centers.ravel(), [64, 181], atol=1)


def test_a_small_remote_cluster_survives_the_summary():
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal(size=(100_000, 2)), rng.normal(300, 1, (5, 2))])
    for seed in range(3):
        assert np.bincount(fz.cluster(X, 2, rng=seed).labels).tolist() == [100_000, 5]


def test_an_outlier_neither_stops_the_run_early_nor_looks_like_merging():
    result = fz.cluster([0, 1, 9, 10, 1e12], 3, init=[0, 1, 1e12])
    assert result.converged
    assert_allclose(result.centers[:2], fz.cluster([0, 1, 9, 10], 2).centers, atol=1e-4)


def test_m_close_to_one_does_not_overflow():
    assert_allclose(fz.cluster([0, 10, 245, 255], 2, fz.methods.fcm(1.01)).centers, [[5], [250]])


@pytest.mark.parametrize("m", [1, 0.5, 0, -2, np.nan, np.inf, "2"])
def test_a_bad_m_is_named(m):
    with pytest.raises(ValueError, match="fuzzifier m"):
        fz.methods.fcm(m)


@pytest.mark.parametrize("scale", [1, 0.1, 255])
def test_samples_on_centres_are_exactly_crisp(scale):
    result = fz.cluster(scale * np.array([0, 0, 1, 1]), 2)
    assert_array_equal(result.memberships, [[1, 1, 0, 0], [0, 0, 1, 1]])
    assert (result.objective, result.converged) == (0, True)


def test_tied_centres_share():
    with pytest.warns(fz.ConvergenceWarning, match="merged"):
        result = fz.cluster([0, 0, 1, 1], 2, init=[0, 0], max_iter=0, tol=0)
    assert_array_equal(result.memberships, 0.5)


@pytest.mark.parametrize("x", [[0, 1], [0, 1, 1, 0, 1]])
def test_too_few_samples_names_both_numbers(x):
    with pytest.raises(ValueError, match="3 clusters from 2 samples"):
        fz.cluster(x, 3)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_a_nan_is_located(bad):
    X = np.arange(12.0).reshape(4, 3)
    X[2, 1] = bad
    with pytest.raises(ValueError, match=r"row 2, column 1.*mask"):
        fz.cluster(X, 2)
    with pytest.raises(ValueError, match=r"pixel \(2, 1\).*mask"):
        fz.segment(X, 2)


@pytest.mark.parametrize("scale", [1e-7, 1e-60, 1e9, 1e60])
def test_scale_changes_no_membership(scale):
    x = np.array([0, 1, 9, 10])
    assert_allclose(fz.cluster(scale * x, 2).memberships, fz.cluster(x, 2).memberships, atol=1e-12)


def test_distances_are_squared():
    D = eq.squared_distances(np.array([[0.0]]), np.array([[1.0], [3.0]]))
    assert_allclose(eq.memberships(D, 2), [[0.9], [0.1]])


@pytest.mark.parametrize("options", [{}, {"init": "random"}, {"rng": None}, {"rng": 5}])
def test_the_same_call_repeats_and_leaves_the_global_generator_alone(colour, options):
    before = np.random.get_state()  # noqa: NPY002
    first, second = (fz.segment(colour, 4, **options) for _ in range(2))
    assert_array_equal(first.memberships, second.memberships)
    assert (np.diff(first.centers.mean(axis=1)) > 0).all()
    np.testing.assert_equal(np.random.get_state(), before)  # noqa: NPY002


def test_a_misspelt_option_is_an_error(grey):
    with pytest.raises(TypeError, match="max_iters"):
        fz.segment(grey, 2, max_iters=3)
    with pytest.raises(TypeError, match="fuzziness"):
        fz.methods.fcm(fuzziness=2)


def test_predicting_changes_nothing():
    model = fz.FuzzyCMeans(2).fit([[0], [1], [9], [10]])
    centers, labels = model.cluster_centers_.copy(), model.labels_.copy()
    assert model.predict([[-50], [400]]).tolist() == [0, 1]
    assert_array_equal(model.cluster_centers_, centers)
    assert_array_equal(model.labels_, labels)


def test_crisp_memberships_have_no_entropy():
    assert fz.metrics.partition_entropy(np.eye(3)) == 0


def test_a_tiny_colour_image_works():
    image = np.random.default_rng(0).integers(0, 256, (3, 5, 3), dtype=np.uint8)
    result = fz.segment(image, 2)
    assert (result.labels.shape, result.centers.shape) == ((3, 5), (2, 3))


def test_300_clusters_work():
    x = np.repeat(10 * np.arange(300), 2) + np.tile([0, 0.1], 300)
    assert_array_equal(fz.cluster(x, 300).labels, np.repeat(np.arange(300), 2))


def test_validity_indices_need_no_square_array():
    X, _ = make_blobs(80_000, 2, random_state=0)
    result, indices = fz.cluster(X, 3), fz.metrics.validity_indices
    tracemalloc.start()
    values = indices(result)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert np.isfinite(list(values.values())).all()
    assert peak < 20 * X.nbytes
