"""Feature reduction and ISA_AMFR's model."""

import feature_oracles as oracles
import numpy as np
import pytest
from hypothesis import given, strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from sklearn.datasets import load_iris

import fuzzyseg_edu as fz
from fuzzyseg_edu import methods
from fuzzyseg_edu.methods.superpixels.feature_reduction import feature_weights, weighted_distances
from fuzzyseg_edu.methods.superpixels.isa_amfr import separation
from fuzzyseg_edu.option_text import method_from_text

IRIS, SPECIES = load_iris(return_X_y=True)
BOTH = ["feature_reduction", "isa_amfr"]


def correct(result):
    return round(150 * fz.metrics.accuracy(SPECIES, result.labels))


@pytest.mark.parametrize("m", [2, 1.7])
@pytest.mark.parametrize("name", BOTH)
def test_equal_to_the_literal_loops(name, m):
    X, start = IRIS[::2], IRIS[[0, 60, 120]] + 0.05
    V, U, F, J = oracles.weighted_fcm(X, start, m, 5, per_cluster=name == "isa_amfr")
    result = fz.cluster(X, 3, fz.METHODS[name](m), init=start, max_iter=5, tol=0)
    assert (F == 0).any()
    assert_allclose(result.centers, V, rtol=1e-9)
    assert_allclose(result.memberships, U, atol=1e-9)
    assert_allclose(np.broadcast_to(result.details.weights, F.shape), F, atol=1e-9)
    assert result.objective == pytest.approx(J, rel=1e-9)


def test_iris_from_thirty_starts():
    for seed in range(30):
        result = fz.cluster(IRIS, 3, "feature_reduction", init="random", rng=seed)
        assert_allclose(result.details.weights, [0, 0, 0.573, 0.427], atol=5e-4)
        assert correct(result) == 142
    assert correct(fz.cluster(IRIS, 3)) == 134


@pytest.mark.parametrize("name", BOTH)
def test_a_data_frame_keeps_its_names(name):
    result = fz.cluster(load_iris(as_frame=True).data, 3, name)
    assert result.details.kept_names == ("petal length (cm)", "petal width (cm)")
    assert result.details.kept_features.tolist() == [2, 3]
    assert correct(result) == 142
    assert sorted(j for note in result.history.notes for j in note.dropped) == [0, 1]
    assert result.history.notes[1].threshold == pytest.approx(1 / np.sqrt(150 * 4))


def test_scaling_decides_the_result():
    unit = (IRIS - IRIS.min(axis=0)) / np.ptp(IRIS, axis=0)
    assert len(fz.cluster(unit, 3, "feature_reduction").details.kept_features) == 4
    with pytest.raises(ValueError, match="'feature 0' is not positive"):
        fz.cluster(IRIS - IRIS.mean(axis=0), 3, "feature_reduction")


def test_a_common_unit_cancels_in_the_ratio():
    first, second = (fz.cluster(IRIS * unit, 3, "isa_amfr") for unit in (1, 255))
    assert_allclose(first.memberships, second.memberships, atol=1e-9)


def test_the_weights_minimise_their_objective():
    Q, eta, tau = np.array([3.0, 1.0, 2.0]), np.array([1.0, 4.0, 0.5]), 5.0

    def objective(free):
        f = np.append(free, 1 - free.sum())
        return f @ (eta * Q + tau * np.log(eta * f))

    best = minimize(objective, [0.3, 0.1], method="Nelder-Mead", options={"xatol": 1e-10})
    assert_allclose(feature_weights(Q[None], eta, tau, eta > 0)[0, :2], best.x, atol=1e-7)


def test_stationary_only_with_the_separation_frozen():
    result = fz.cluster(IRIS, 3, methods.isa_amfr(prune=False), tol=1e-13)
    eta, start = result.details.eta, [result.memberships, result.centers, result.details.weights]

    def objective(U, V, F, frozen):
        S = separation(V, eta * F, IRIS.var(axis=0))
        fit = (U**2 * weighted_distances(IRIS, V, eta * F)).sum()
        return (
            fit / (result.history.notes[-1].separation if frozen else S)
            + 50 * (F * np.log(eta * F)).sum()
        )

    for at, axis in enumerate((0, None, 1)):
        move = np.random.default_rng(at).normal(size=start[at].shape)
        move = 1e-6 * (move if axis is None else move - move.mean(axis, keepdims=True))
        up, down = ([x + s * move if j == at else x for j, x in enumerate(start)] for s in (1, -1))
        slopes = [abs(objective(*up, f) - objective(*down, f)) / 2e-6 for f in (True, False)]
        assert slopes[0] < 1e-6
        assert at == 0 or slopes[1] > 1e-2


@given(st.integers(0, 999))
def test_without_separation_or_pruning_the_objective_never_rises(seed):
    X = np.random.default_rng(seed).random((30, 4)) + np.arange(30)[:, None] % 3
    for method in (
        methods.feature_reduction(prune=False),
        methods.isa_amfr(prune=False, separate=False, random_weights=True),
    ):
        J = fz.cluster(X, 2, method, init="random", rng=seed, max_iter=9, tol=0).history.objective
        assert (np.diff(J) < 1e-9).all()


@pytest.mark.filterwarnings("ignore::fuzzyseg_edu.ConvergenceWarning")
@given(st.integers(0, 999), st.integers(2, 12), st.sampled_from([1e-40, 1, 1e6, 1e40]))
def test_the_last_feature_is_never_dropped(seed, n, unit):
    """With n ≤ p even equal weights fail the threshold, and large units underflow the others."""
    X = unit * np.random.default_rng(seed).random((n, 12))
    for name in BOTH:
        result = fz.cluster(X, 2, name, init="random", max_iter=20)
        assert len(result.details.kept_features) >= 1
        assert_allclose(result.details.weights.sum(axis=-1), 1)
        assert np.isfinite([result.objective, *result.memberships.ravel()]).all()


def test_survivors_that_underflowed_are_weighed_afresh():
    Q, eta = np.array([[0, 2000.0, 2001.0]]), np.ones(3)
    assert feature_weights(Q, eta, 1, eta > 0).tolist() == [[1, 0, 0]]
    assert_allclose(feature_weights(Q, eta, 1, Q[0] > 0), [[0, 0.731, 0.269]], atol=1e-3)


def test_coincident_centres_do_not_prune():
    X = fz.features.feature_table(fz.datasets.stripes(96, noise=8).image, 100).scaled
    start = X.mean(axis=0) + np.array([[0], [1e-9]])
    result = fz.cluster(X, 2, "isa_amfr", init=start, tol=0, max_iter=150)
    assert not len(result.history.notes[1].dropped)
    assert result.history.notes[1].separation > 0.1


@pytest.mark.parametrize("name", BOTH)
def test_constant_columns_are_left_out(name):
    padded = np.column_stack([np.zeros(150), IRIS, np.full(150, -0.1)])
    result = fz.cluster(padded, 3, name)
    assert result.history.notes[0].dropped.tolist() == [0, 5]
    assert_allclose(result.memberships, fz.cluster(IRIS, 3, name).memberships, atol=1e-4)


@pytest.mark.parametrize("name", BOTH)
def test_weights_count_rows(name):
    counts, start = 1 + np.arange(150) % 3, IRIS[[0, 60, 120]]
    repeated = fz.cluster(IRIS.repeat(counts, axis=0), 3, name, init=start)
    assert_allclose(
        fz.cluster(IRIS, 3, name, sample_weight=counts, init=start).centers, repeated.centers
    )
    assert correct(fz.cluster(IRIS, 3, name, sample_weight=np.full(150, 1 / 150))) == 142


def test_one_feature_is_plain_fcm(grey):
    start = [40, 120, 210]
    weighted, plain = (fz.segment(grey, 3, n, init=start, tol=1e-12) for n in (BOTH[0], "fcm"))
    assert_allclose(weighted.memberships, plain.memberships, atol=1e-9)
    assert_allclose(weighted.centers, plain.centers)
    unmoved = fz.segment(grey, 3, BOTH[0], init=[45.5, 120, 200], max_iter=0, tol=0)
    assert_allclose(unmoved.centers.ravel(), [45.5, 120, 200])


@pytest.mark.parametrize("select_first", [False, True])
def test_stripes_need_texture(select_first):
    scene = fz.datasets.stripes(noise=8)
    result = fz.segment(scene.image, 2, methods.isa_amfr(select_first=select_first))
    assert fz.metrics.adjusted_rand_index(scene.truth, result.labels) > 0.8
    assert (
        abs(fz.metrics.adjusted_rand_index(scene.truth, fz.segment(scene.image, 2).labels)) < 0.01
    )
    assert ("row" in result.details.kept_names) != select_first


def test_selecting_first_is_plain_fcm_on_the_kept_features(colour):
    result = fz.segment(colour, 3, methods.isa_amfr(seeds=80, select_first=True), tol=1e-12)
    kept = result.details.kept_features
    X = fz.features.feature_table(colour, 80).scaled[:, kept]
    plain = fz.cluster(X, 3, init=result.details.centers[:, kept], tol=1e-12)
    assert_allclose(np.sort(result.sample_memberships, 0), np.sort(plain.memberships, 0), atol=1e-9)


@pytest.mark.parametrize(("scaling", "lowest"), [("0-1", 0), ("1-2", 1)])
@pytest.mark.parametrize("name", BOTH)
def test_a_scaled_table_equals_the_literal_loops(name, scaling, lowest):
    X = IRIS[::2] - 3  # some of its means are negative
    scaled = np.zeros(X.shape)
    for k, j in np.ndindex(X.shape):
        scaled[k, j] = lowest + (X[k, j] - min(X[:, j])) / (max(X[:, j]) - min(X[:, j]))
    init, start = (each.reshape(3, 25, 4).mean(axis=1) for each in (X, scaled))
    V, U, F, J = oracles.weighted_fcm(scaled, start, 2, 5, per_cluster=name == "isa_amfr")
    result = fz.cluster(X, 3, fz.METHODS[name](scaling=scaling), init=init, max_iter=5, tol=0)
    assert_allclose(result.centers, X.min(axis=0) + np.ptp(X, axis=0) * (V - lowest), atol=1e-9)
    assert_allclose(result.memberships, U, atol=1e-9)
    assert_allclose(np.broadcast_to(result.details.weights, F.shape), F, atol=1e-9)
    assert result.objective == pytest.approx(J, rel=1e-9)


def test_an_image_scaled_from_0_to_1_equals_the_literal_loops(colour):
    table = fz.features.feature_table(colour, 40)
    X = np.zeros(table.values.shape)
    for k, j in np.ndindex(X.shape):
        column, length = table.values[:, j], 0.5 if table.names[j] in ("row", "column") else 1
        X[k, j] = length * (column[k] - min(column)) / (max(column) - min(column))
    result = fz.segment(colour, 2, methods.isa_amfr(seeds=40, scaling="0-1"), max_iter=4, tol=0)
    _, U, F, _ = oracles.weighted_fcm(X, result.history.centers[0], 2, 4, per_cluster=True)
    assert (F == 0).any()
    assert_allclose(result.sample_memberships, U, atol=1e-9)
    assert_allclose(result.details.weights, F, atol=1e-9)


@pytest.mark.parametrize("name", BOTH)
def test_an_images_default_scaling_is_1_to_2(colour, name):
    default, given = (fz.segment(colour, 3, fz.METHODS[name](scaling=s)) for s in (None, "1-2"))
    assert_array_equal(default.memberships, given.memberships)


@pytest.mark.parametrize("scaling", ["0-1", "1-2"])
@pytest.mark.parametrize("name", BOTH)
def test_scaling_leaves_constant_features_out(colour, name, scaling):
    method, rounded = fz.METHODS[name](scaling=scaling), -1e6 + 1e-9 * IRIS[:, 0]
    result = fz.cluster(np.column_stack([np.zeros(150), IRIS, rounded]), 3, method)
    assert result.history.notes[0].dropped.tolist() == [0, 5]
    assert_allclose(result.centers[:, [0, 5]], [[0, -1e6]] * 3, atol=1e-9)
    assert_allclose(result.memberships, fz.cluster(IRIS, 3, method).memberships, atol=1e-4)
    for image, c in ((colour * [1, 0, 1], 2), (np.zeros((20, 20)), 1)):
        result = fz.segment(image, c, method)
        assert np.isfinite([result.objective, *result.memberships.flat, *result.centers.flat]).all()


def test_a_scaled_table_can_be_applied():
    result = fz.cluster(IRIS, 3, methods.feature_reduction(scaling="0-1"))
    assert_array_equal(result.apply(IRIS[40:90]).labels, result.labels[40:90])


def test_the_scaling_can_be_given_as_text():
    assert method_from_text("isa_amfr", {"scaling": "0-1"}) == methods.isa_amfr(scaling="0-1")
    with pytest.raises(ValueError, match="scaling must be one of 1-2, 0-1"):
        methods.isa_amfr(scaling="z")


def test_the_threshold_factor_multiplies_the_threshold():
    result = fz.cluster(IRIS, 3, methods.isa_amfr(threshold_factor=0.01))
    assert result.history.notes[1].threshold == pytest.approx(0.01 / np.sqrt(150 * 4))
    assert len(result.details.kept_features) == 4
