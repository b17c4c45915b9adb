"""Every neighbourhood method against literal loops, and the properties that its chapter claims."""

import numpy as np
import pytest
import window_oracles as oracles
from hypothesis import given, strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

import fuzzyseg_edu as fz
from fuzzyseg_edu import methods
from fuzzyseg_edu.core import windows
from fuzzyseg_edu.core.fast import blocks, filters
from fuzzyseg_edu.methods.neighbourhoods.dflicm import uncertainty

WINDOWED = [name for name, make in fz.METHODS.items() if "window" in make().options]
ORACLES = {
    "fcm_s": ({"alpha": 1.5}, oracles.fcm_s),
    "fcm_s1": ({"alpha": 1.5}, oracles.fcm_s1),
    "fcm_s2": ({"alpha": 1.5}, oracles.fcm_s2),
    "nfcm": ({"alpha": 1.5}, oracles.fcm_s1),
    "enfcm": ({"alpha": 1.5}, oracles.enfcm),
    "fgfcm": ({"lambda_s": 2, "lambda_g": 3}, oracles.fgfcm),
    "flicm": ({}, oracles.dflicm),
    "dflicm": ({"alpha": 1.5, "beta": 0.3, "q": 3}, oracles.dflicm),
    "dsfcm_n": ({"sparsity": 0.4}, oracles.dsfcm_n),
}


@pytest.fixture
def noisy():
    return fz.datasets.shapes(24, noise=15).image


def fixed(image, c, method, iterations=25, **options):
    return fz.segment(image, c, method, max_iter=iterations, tol=0, **options)


@pytest.mark.filterwarnings("ignore::fuzzyseg_edu.ConvergenceWarning")
@pytest.mark.parametrize(
    ("shape", "p", "window", "m", "masked"),
    [((5, 6), 1, 3, 2, False), ((6, 5), 3, 5, 1.6, True), ((3, 4, 3), 2, 3, 2.5, True)],
)
@pytest.mark.parametrize("name", ORACLES)
def test_each_method_equals_its_literal_loops(name, shape, p, window, m, masked):
    rng = np.random.default_rng(1)
    x, w, start = rng.random((*shape, p)), rng.uniform(0.5, 2, shape), rng.random((2, p))
    mask = rng.random(shape) < (0.8 if masked else 2)
    options, oracle = ORACLES[name]
    V, U, J = oracle(oracles.Scene(x, mask, w, window), start, m, 3, **options)
    method = fz.METHODS[name](window=window, m=m, **options)
    result = fixed(x, 2, method, 3, mask=mask, sample_weight=w, init=start, channel_axis=-1)
    order = np.argsort(V.mean(axis=1))
    assert_allclose(result.centers, V[order], rtol=1e-9)
    assert_allclose(result.memberships[:, mask], U[order], atol=1e-9)
    assert result.objective == pytest.approx(J, rel=1e-9)


def test_fcs_equals_its_literal_loops():
    rng = np.random.default_rng(0)
    X, w = rng.normal(size=(30, 2)) + 4 * (np.arange(30)[:, None] % 2), rng.uniform(0.5, 2, 30)
    V, U, J = oracles.fcs(X, w, X[:2], 2, 4, eta=0.2)
    result = fz.cluster(X, 2, methods.fcs(0.2), sample_weight=w, init=X[:2], max_iter=4, tol=0)
    assert_allclose(result.centers, V, rtol=1e-9)
    assert_allclose(result.memberships, U, atol=1e-9)
    assert result.objective == pytest.approx(J)
    assert 0 < np.mean(U == 1) < 0.5


@given(st.integers(0, 999), st.sampled_from([(3, 3), (5, 5), (1, 7), (3, 3, 3)]))
def test_correlate_equals_scipys(seed, window):
    rng = np.random.default_rng(seed)
    field = rng.normal(size=(2, *rng.integers(1, 8, len(window))))
    weights = rng.integers(0, 3, window).astype(float)
    weights.flat[0] = 0.5
    expected = ndimage.correlate(field, weights[None], mode="constant")
    assert_allclose(filters.correlate(field, weights), expected, atol=1e-12)


def test_neighbour_weights():
    assert_allclose(windows.distance_weights(3)[0], [2**0.5 - 1, 0.5, 2**0.5 - 1])
    thick = windows.distance_weights(3, 3, (3, 1, 1))
    assert thick.sum() == pytest.approx(3.657, abs=1e-3)
    assert thick[1, 1, 0] / thick[0, 1, 1] == pytest.approx((1 + 3) / (1 + 1))


@pytest.mark.parametrize("name", ["fcm", "fcs", *(n for n in WINDOWED if fz.METHODS[n]().descends)])
def test_the_objective_never_rises(noisy, name):
    J = fixed(noisy, 3, name, init=[20, 60, 110]).history.objective
    assert (np.diff(J) <= 1e-10 * abs(J[0])).all()


@pytest.mark.parametrize("name", ["fcm_s", "fcm_s1", "fcs", "flicm", "dflicm"])
def test_gradients_vanish_at_convergence(noisy, name):
    """Along the constraint, and for FLICM and DFLICM with G and δ frozen."""
    x = noisy[:10, :10, None] / 255
    result = fz.segment(x, 2, name, tol=1e-12)
    scene = oracles.Scene(x, np.ones((10, 10), bool), np.ones((10, 10)), 3)
    U, V = result.memberships.reshape(2, -1), result.centers
    cost = oracles.frozen_cost(name, scene, U, V)

    def slope(dU, dV, h=1e-6):
        ends = [np.sum((U + s * dU) ** 2 * cost(V + s * dV)) for s in (h, -h)]
        return (ends[0] - ends[1]) / (2 * h)

    rng = np.random.default_rng(0)
    along = np.outer([1, -1], rng.normal(size=100) * (cost(V) > 0).all(axis=0))
    assert abs(slope(along, 0)) < 1e-7
    assert abs(slope(0, rng.normal(size=V.shape))) < 1e-7


@pytest.mark.parametrize(
    ("special", "general"),
    [
        *((make(alpha=0), "fcm") for make in (methods.fcm_s, methods.fcm_s1, methods.fcm_s2)),
        (methods.fcs(eta=0), "fcm"),
        (methods.dflicm(alpha=0, beta=0), "flicm"),
        ("nfcm", "fcm_s1"),
    ],
)
def test_reductions(noisy, special, general):
    first, second = (fixed(noisy, 3, method, init=[40, 90, 180]) for method in (special, general))
    assert_allclose(first.memberships, second.memberships, atol=1e-12)
    assert first.objective == pytest.approx(second.objective)


@pytest.mark.parametrize("name", WINDOWED)
def test_scale_shift_and_repeated_channels_change_no_membership(noisy, name):
    expected = fixed(noisy, 3, name).memberships
    assert_allclose(fixed(noisy * 1e-3 - 7, 3, name).memberships, expected, atol=1e-9)
    if name not in ("enfcm", "fgfcm"):  # these round only a grey image
        assert_allclose(fixed(np.dstack([noisy] * 3), 3, name).memberships, expected, atol=1e-9)


@pytest.mark.filterwarnings("ignore:Centres merged")
@pytest.mark.parametrize("name", fz.METHODS)
def test_a_mask_equals_a_crop(noisy, name):
    image = np.full((30, 33), np.nan)
    image[2:26, 9:] = noisy
    image.flags.writeable = False
    masked, crop = fz.segment(image, 3, name, mask=~np.isnan(image)), fz.segment(noisy, 3, name)
    assert_allclose(masked.memberships[:, 2:26, 9:], crop.memberships, atol=1e-11)
    assert_array_equal(masked.labels < 0, np.isnan(image))
    assert masked.objective == pytest.approx(crop.objective)
    assert fz.metrics.validity_indices(masked) == pytest.approx(fz.metrics.validity_indices(crop))


@pytest.mark.parametrize("method", ["flicm", methods.dflicm(window=5), "fcm_s2", "fgfcm"])
def test_strips_and_chunks_change_nothing(method, monkeypatch):
    image = fz.datasets.shapes(50, noise=15).image
    whole = fixed(image, 3, method)
    monkeypatch.setattr(blocks, "STRIP_SAMPLES", 1)
    monkeypatch.setattr(blocks, "BLOCK_ENTRIES", 2000)
    assert_allclose(fixed(image, 3, method).memberships, whole.memberships, atol=1e-12)


@pytest.mark.filterwarnings("ignore::fuzzyseg_edu.ConvergenceWarning")
@pytest.mark.parametrize("name", WINDOWED)
def test_degenerate_images_are_finite_or_refused(noisy, name):
    lonely = np.indices(noisy.shape).prod(axis=0) % 2 == 1
    for image, mask in (
        (noisy[7:8], None),
        (noisy[:, 7:8], None),
        (noisy, lonely),
        (np.kron(np.eye(2), np.ones((3, 3))) if name == "morph_fcm" else np.eye(6), None),
    ):
        for init in (None, "random"):
            result = fz.segment(image, 2, name, mask=mask, init=init)
            assert_allclose(result.memberships.sum(axis=0), 1 if mask is None else mask)
            assert np.isfinite([result.objective, *result.centers.ravel()]).all()
    for constant in (np.full((5, 5), 0.1), np.full((5, 5, 3), 0.1)):
        assert fz.segment(constant, 1, name).converged
        with pytest.raises(ValueError, match=r"2 clusters from 1 (sample|filtered value)"):
            fz.segment(constant, 2, name)
    with pytest.raises(ValueError, match="needs segment"):
        fz.cluster(noisy, 2, name)


@pytest.mark.parametrize(
    ("make", "options"),
    [
        *((methods.fcm_s, {"window": window}) for window in (1, 4, 3.0, 999)),
        (methods.enfcm, {"alpha": -1}),
        (methods.fgfcm, {"lambda_g": 0}),
        (methods.nfcm, {"min_area": -1}),
        (methods.flicm, {"spacing": (0, 1)}),
        (methods.dflicm, {"q": 0}),
        (methods.dflicm, {"beta": np.nan}),
        (methods.fcs, {"eta": 1}),
        (methods.dsfcm_n, {"sparsity": 0}),
    ],
)
def test_bad_options_are_named(make, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        make(**options)


def test_uncertainty_by_hand(noisy):
    V, x = np.array([[0.0], [2]]), np.array([1, 0, 2, 4, 1e9])
    assert_allclose(uncertainty((x - V) ** 2, V), [1, 0.5, 0.5, 0.1, 0], atol=1e-15)
    assert_array_equal(uncertainty(np.zeros((2, 1)), np.zeros((2, 1))), [0])
    result = fz.segment(noisy, 2, "dflicm")
    low, high = result.centers.ravel()
    expected = (high - low) ** 2 / 2 / ((noisy - low) ** 2 + (noisy - high) ** 2)
    assert_allclose(result.details.uncertainty, expected)


def test_the_vote():
    labels = np.array([[2, 2, 1, 0], [2, 0, 0, -1], [0, 1, 2, 0]])
    expected = [[2, 2, 1, 1], [2, 2, 1, -1], [1, 1, 2, 2]]
    assert methods.vote_out(labels, noise_class=0, background=1).tolist() == expected
    assert labels[0, 3] == 0


@given(st.integers(0, 999), st.integers(1, 9))
def test_small_areas_are_flipped_cells_first(seed, min_area):
    labels = np.random.default_rng(seed).integers(2, size=(9, 9))
    expected = labels.copy()
    for turn in (1, 0):
        regions, count = ndimage.label(expected == turn)
        for region in range(1, count + 1):
            if (regions == region).sum() < min_area:
                expected[regions == region] = 1 - turn
    assert_array_equal(methods.remove_small_areas(labels, min_area), expected)


def test_an_island_in_a_mask_is_kept():
    assert methods.remove_small_areas([[1, -1, 0, 0]], 2).tolist() == [[1, -1, 0, 0]]


def test_nfcm_cleans_its_labels_when_asked():
    image = fz.datasets.cells(64, noise=30).image
    raw = fz.segment(image, 3, "nfcm").labels
    expected = methods.remove_small_areas(methods.vote_out(raw, 0, 1), 20, background=1)
    cleaned = fz.segment(image, 3, methods.nfcm(noise_class=0, min_area=20))
    assert_array_equal(cleaned.labels, expected)
    assert set(np.unique(expected)) == {1, 2}
    with pytest.raises(ValueError, match="cluster 3"):
        fz.segment(image, 3, methods.nfcm(noise_class=3))


@pytest.mark.parametrize("name", WINDOWED)
def test_a_volume_of_one_slice_is_its_image(noisy, name):
    axis = int(name != "robust")  # whose patches lie in the last two axes
    volume = fixed(np.expand_dims(noisy, axis), 3, name, channel_axis=None)
    assert_allclose(volume.memberships.squeeze(), fixed(noisy, 3, name).memberships, atol=1e-9)


@pytest.mark.parametrize("name", ["enfcm", "fgfcm"])
def test_pixels_of_weight_zero_take_up_no_levels(noisy, name):
    spoilt, w = noisy.astype(float), np.ones(noisy.shape)
    spoilt[0, 0], w[:2, :2] = 1e6, 0
    first, second = (fz.segment(x, 3, name, sample_weight=w).centers for x in (noisy, spoilt))
    assert_allclose(first, second)


def test_dsfcm_stops_once_its_objective_is_level():
    assert fz.segment(fz.datasets.photo("rocket")[::4, ::4], 3, "dsfcm_n").n_iter < 500
