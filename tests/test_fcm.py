"""Published values, independent programs, and the properties that the chapter claims."""

import numpy as np
import oracles
import pytest
import skfuzzy
from hypothesis import given, strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

import fuzzyseg_edu as fz
from fuzzyseg_edu.core.fast import blocks

SIX_POINTS = np.array([(2, 12), (4, 9), (7, 13), (11, 5), (12, 7), (14, 4)])


@pytest.mark.parametrize(("tol", "error"), [(None, 5e-5), (1e-10, 2e-6)])
def test_iris_as_in_the_vignette_of_ppclust(tol, error):
    result = fz.cluster(load_iris().data, 3, tol=tol)
    published = [
        (5.003966, 3.414089, 1.482816, 0.253546),
        (5.888932, 2.761069, 4.363952, 1.397315),
        (6.775011, 3.052382, 5.646782, 2.053547),
    ]
    assert_allclose(result.centers, published, atol=error, rtol=0)
    assert result.objective == pytest.approx(60.50571, abs=1e-5)
    assert np.bincount(result.labels).tolist() == [50, 60, 40]
    indices = fz.metrics.validity_indices(result)
    assert indices["partition coefficient"] == pytest.approx(0.7833975, abs=error)
    assert indices["partition entropy"] == pytest.approx(0.3954916, abs=error)
    assert indices["Xie-Beni"] == pytest.approx(0.136908, abs=error)


def test_six_points_as_in_the_manual_of_octaves_fuzzy_logic_toolkit():
    result = fz.cluster(SIX_POINTS, 2, tol=1e-10)
    assert_allclose(result.centers, [(4.20227, 11.28052), (12.28587, 5.36913)], atol=1e-5, rtol=0)
    assert result.objective == pytest.approx(28.75746, abs=1e-5)


def test_weights_as_in_e1071_and_as_repeated_rows():
    weights = [3, 1, 1, 2, 1, 1]
    weighted = fz.cluster(SIX_POINTS, 2, sample_weight=weights, tol=1e-10)
    repeated = fz.cluster(np.repeat(SIX_POINTS, weights, axis=0), 2, tol=1e-10)
    measured = [(3.153248, 11.594150), (11.922118, 5.312862)]
    assert_allclose(weighted.centers, measured, atol=2e-6, rtol=0)
    assert_array_equal(weighted.centers, repeated.centers)
    assert weighted.objective == repeated.objective


@pytest.mark.parametrize("m", [1.3, 2.0, 3.0])
def test_a_run_equals_scikit_fuzzy(colour, m):
    X = colour.reshape(-1, 3).astype(float)
    start = np.array([[30.5, 20, 10], [150, 80.5, 40], [220, 200, 180.5]])
    V, U, *_ = skfuzzy.cmeans(X.T, 3, m, 0, 12, init=oracles.memberships(X, start, m))
    result = fz.segment(colour, 3, fz.methods.fcm(m), init=start, max_iter=12, tol=0)
    assert_allclose(result.centers, V, rtol=1e-9)
    assert_allclose(result.memberships.reshape(3, -1), U, atol=1e-9)


@given(st.integers(0, 999), st.integers(1, 3), st.sampled_from([1.5, 2.0]))
def test_a_masked_weighted_image_equals_the_literal_loops(seed, p, m):
    rng = np.random.default_rng(seed)
    image = rng.integers(0, 6, (5, 6, p))
    mask, w = rng.random((5, 6)) < 0.8, rng.uniform(0.5, 2, (5, 6))
    start = rng.uniform(0, 5, (2, p))
    result = fz.segment(
        image, 2, fz.methods.fcm(m), mask=mask, sample_weight=w, init=start, max_iter=4, tol=0
    )
    V, U = oracles.fcm(image[mask], start, w[mask], m, 4)
    order = np.argsort(V.mean(axis=1))
    assert_allclose(result.centers, V[order], rtol=1e-9)
    assert_allclose(result.memberships[:, mask], U[order], atol=1e-9)
    assert_allclose(result.objective, oracles.objective(image[mask], U, V, w[mask], m), rtol=1e-9)
    assert_allclose(result.details.masses, (w[mask] * U[order] ** m).sum(axis=1))
    assert result.details.n_distinct == len(np.unique(image[mask], axis=0))


@given(st.integers(0, 999), st.integers(2, 5), st.sampled_from([1.2, 2.0, 2.5]))
def test_the_objective_never_rises(seed, c, m):
    X = np.random.default_rng(seed).normal(size=(60, 2))
    J = fz.cluster(X, c, fz.methods.fcm(m), init="random", max_iter=15, tol=0).history.objective
    assert (np.diff(J) <= 1e-12 * J[0]).all()


def test_m_near_one_is_k_means():
    X = load_iris().data
    start = X[[0, 60, 110]]
    result = fz.cluster(X, 3, fz.methods.fcm(1.001), init=start)
    assert_allclose(result.centers, KMeans(3, init=start, tol=0).fit(X).cluster_centers_, rtol=1e-4)


def test_blocks_change_nothing(colour, monkeypatch):
    whole = fz.segment(colour, 4)
    monkeypatch.setattr(blocks, "BLOCK_SAMPLES", 97)
    sliced = fz.segment(colour, 4)
    assert_allclose(sliced.memberships, whole.memberships, atol=1e-10)
    assert_array_equal(sliced.labels, whole.labels)


def test_the_default_tolerance_leaves_the_memberships_still(colour):
    result = fz.segment(colour, 5)
    further = fz.segment(colour, 5, init=result.centers, max_iter=1, tol=0)
    assert np.abs(further.memberships - result.memberships).max() < 2e-5


def test_the_partition_coefficient_prefers_two_clusters_to_the_evident_three():
    x = [-2, 0, 2, 8, 10, 12, 38, 40, 42]
    two, three = (fz.metrics.partition_coefficient(fz.cluster(x, c).memberships) for c in (2, 3))
    assert two > three


def test_the_partition_coefficient_measures_m_not_the_labels():
    camera = fz.datasets.photo("camera")
    runs = [fz.segment(camera, 2, fz.methods.fcm(m)) for m in (3, 1.2)]
    coefficients = [fz.metrics.validity_indices(run)["partition coefficient"] for run in runs]
    assert np.round(coefficients, 2).tolist() == [0.78, 0.99]
    assert round(np.mean(runs[0].labels == runs[1].labels), 3) == 0.998
