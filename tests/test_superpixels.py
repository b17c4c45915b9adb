"""Superpixels, feature maps, pooling, SFFCM and AFCM_S1."""

import pickle
import tracemalloc

import feature_oracles as oracles
import numpy as np
import pytest
from hypothesis import given, strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from skimage import color, filters, morphology

import fuzzyseg_edu as fz
from fuzzyseg_edu import features, methods
from fuzzyseg_edu.features import maps, pooling, superpixels

ON_SUPERPIXELS = [
    methods.sffcm(),
    methods.sffcm(seeds=60),
    methods.isa_amfr(seeds=60),
    methods.isa_amfr(seeds=60, select_first=True),
]


def test_pooling_by_hand():
    y = np.array([[10, 110, 10, 10, 10]])
    assert features.pool(y, 0 * y) == pytest.approx([13.6923], abs=1e-4)


@given(st.integers(0, 999), st.integers(1, 9), st.sampled_from([0, 1e6]))
def test_pooling_equals_brute_force(seed, n, offset):
    rng = np.random.default_rng(seed)
    y = rng.integers(rng.integers(1, 30), size=(5, 8)) + offset
    numbers = rng.permutation([*range(n), *rng.integers(-1, n, 40 - n)]).reshape(5, 8)
    for rule, oracle in (("weighted", oracles.pooled), ("median", np.median), ("mean", np.mean)):
        expected = [oracle(y[numbers == k]) for k in range(n)]
        assert_allclose(features.pool(y, numbers, rule), expected, rtol=1e-13, atol=1e-9)


def test_batches_change_nothing(colour, monkeypatch):
    numbers = features.slic(colour, 30)
    whole = features.pool(colour, numbers)
    monkeypatch.setattr(pooling, "BATCH_PIXELS", 50)
    assert_allclose(features.pool(colour, numbers), whole, atol=1e-9)


def test_gabor_maps_agree_with_scikit_image():
    grey = fz.datasets.photo("brick")[:64, :80] / 255
    ours = dict(features.feature_maps(grey, "texture"))
    assert len(ours) == 8
    for scale, frequency in maps.FREQUENCIES.items():
        for angle in maps.ANGLES:
            theirs = filters.gabor(grey - grey.mean(), frequency, np.radians(angle), n_stds=5)
            agreement = np.corrcoef(np.hypot(*theirs).ravel(), ours[f"{scale} {angle}°"].ravel())
            assert agreement[0, 1] > 0.995


def test_a_flat_image_has_no_texture_or_edge():
    found = features.feature_maps(np.full((9, 9, 3), 0.3), ["texture", "edge"])
    assert not np.any([values for _, values in found])


@pytest.mark.parametrize(("bands", "count"), [(1, 12), (3, 14), (6, 17)])
def test_features_of_any_number_of_bands(bands, count):
    image = fz.Image(np.random.default_rng(0).random((bands, 20, 24)), channel_axis=0)
    table = features.feature_table(image, 12)
    assert len(set(table.names)) == table.values.shape[1] == count
    assert_allclose(
        np.ptp(table.scaled, axis=0), [3**0.5 if bands == 1 else 1] + [1] * (count - 3) + [0.5] * 2
    )
    assert fz.segment(image, 2, methods.isa_amfr(seeds=12)).centers.shape == (2, bands)


def test_rounding_is_not_stretched_into_a_feature():
    values = np.array([[0.5, 0.0], [0.5 + 1e-8, 1.0]])
    table = features.FeatureTable(values, ("red", "green"), np.array([[0, 1]]))
    assert table.scaled.tolist() == [[1, 1], [1, 2]]


def test_morans_i_by_hand():
    values = np.array([[0, 0], [0, 1], [1, 0], [1, 1.0]])
    table = features.FeatureTable(values, ("red", "green"), np.array([[0, 0, 1, 2, 3, -1]] * 2))
    assert_allclose(table.morans_i(), [1 / 3, -1])


def test_feature_maps_are_made_one_at_a_time():
    image = np.tile(fz.datasets.photo("coffee"), (2, 2, 1))
    features.feature_table(image[:20, :20])
    tracemalloc.start()
    fz.segment(image, 2, "isa_amfr")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 14 * 8 * image[..., 0].size


@pytest.mark.parametrize("radius", [1, 2, 5, 13])
def test_erosion_equals_scipys(radius):
    x = np.random.default_rng(0).random((11, 30))
    expected = ndimage.minimum_filter(x, footprint=morphology.disk(radius), mode="nearest")
    assert_array_equal(superpixels.erode(x, radius), expected)


def test_the_watershed_finds_flat_regions():
    scene = fz.datasets.five_regions(96, noise=4)
    for image in (scene.image, np.dstack([scene.image] * 3)):
        regions = features.watershed(image)
        assert regions.max() < 12
        majority = features.pool(scene.truth, regions, "median").round()
        assert np.mean(majority[regions] == scene.truth) > 0.98


@pytest.mark.parametrize("seeds", [None, 50])
def test_sffcm_is_fcm_on_the_image_of_medians(colour, seeds):
    result = fz.segment(colour, 3, methods.sffcm(seeds=seeds, value_range=(0, 255)), tol=1e-11)
    numbers = result.details.superpixels
    medians = [np.median(colour[numbers == k], axis=0) for k in range(numbers.max() + 1)]
    flattened = color.rgb2lab(np.array(medians) / 255)[numbers]
    plain = fz.segment(flattened, 3, init=result.details.centers, tol=1e-11)
    order = [np.abs(plain.centers - v).sum(axis=1).argmin() for v in result.details.centers]
    assert_allclose(result.memberships, plain.memberships[order], atol=1e-5)
    assert result.objective == pytest.approx(plain.objective, rel=1e-5)


@pytest.mark.parametrize("method", ON_SUPERPIXELS, ids=repr)
class TestOnSuperpixels:
    def test_centres_are_means_of_the_pixels(self, colour, method):
        w = np.random.default_rng(0).random(colour.shape[:2])
        result = fz.segment(colour, 3, method, sample_weight=w)
        A = (w * result.memberships**2).reshape(3, -1)
        assert_allclose(result.centers, A @ colour.reshape(-1, 3) / A.sum(axis=1, keepdims=True))
        assert (np.diff(result.centers.mean(axis=1)) > 0).all()
        assert_array_equal(pickle.loads(pickle.dumps(result)).memberships, result.memberships)

    def test_init_seeds_different_superpixels(self, colour, method):
        result = fz.segment(colour, 2, method, init=np.zeros((2, 3)), max_iter=0, tol=0)
        darkest = np.argsort(
            (features.pool(colour, result.details.superpixels, "mean") ** 2).sum(1)
        )
        assert_allclose(
            np.sort(result.details.centers, axis=0),
            np.sort(result.details.features[darkest[:2]], axis=0),
        )

    def test_masked_pixels_have_no_influence(self, colour, method):
        mask = np.hypot(*np.ogrid[-20:20, -30:30]) < 25
        mask[15:20, 20:30] = False
        first, second = (
            fz.segment(np.where(mask[..., None], colour, fill), 2, method, mask=mask)
            for fill in (np.nan, 1e9)
        )
        assert_array_equal(first.memberships, second.memberships)
        assert_array_equal(first.details.superpixels < 0, ~mask)
        assert_allclose(first.memberships.sum(axis=0), mask)

    @pytest.mark.filterwarnings("ignore::fuzzyseg_edu.ConvergenceWarning")
    @pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (2, 2), (3, 4, 3), (8, 8, 2)])
    def test_tiny_images(self, method, shape):
        image = np.random.default_rng(0).random(shape)
        assert fz.segment(image, 1, method).converged
        try:
            result = fz.segment(image, 2, method)
        except ValueError as error:
            message = str(error)
            assert "2 clusters from 1 superpixel" in message
        else:
            assert np.isfinite([result.objective, *result.memberships.ravel()]).all()

    def test_refusals(self, colour, method):
        with pytest.raises(ValueError, match="2 clusters from 1 superpixel"):
            fz.segment(np.full((30, 30, 3), 0.1), 2, method)
        with pytest.raises(ValueError, match=r"3000 clusters from \d+ superpixels"):
            fz.segment(colour, 3000, method)
        with pytest.raises(ValueError, match="not a volume"):
            fz.segment(colour, 2, method, channel_axis=None)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: methods.isa_amfr(groups=["color"]), "one or more of colour"),
        (lambda: methods.isa_amfr(groups=[]), "one or more"),
        (lambda: methods.isa_amfr(groups="position", select_first=True), "another group"),
        (lambda: methods.isa_amfr(seeds=0), "seeds"),
        (lambda: methods.sffcm(radius=500), "radius"),
        (lambda: features.slic(np.eye(9), compactness=0), "compactness"),
        (lambda: features.slic(9 * np.eye(9), value_range=(0, 1)), "do not fit"),
        (lambda: features.pool(np.eye(2), [[0, 0], [2, 2]]), "no number left out"),
        (lambda: features.pool(np.eye(2), [[0, 0]]), "shape"),
        (lambda: fz.cluster(np.eye(4), 2, "sffcm"), "not a table"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("m", [2, 1.6])
def test_afcm_s1_equals_its_literal_loops(grey, m):
    x = grey[:12, :14].astype(float)
    plain = fz.segment(x, 2, methods.fcm(m), tol=1e-14)
    V, U, J = oracles.afcm_s1(x, plain.memberships.reshape(2, -1), plain.centers[:, 0], m, 3)
    result = fz.segment(x, 2, methods.afcm_s1(m=m), init=plain.centers, max_iter=3, tol=0)
    assert_allclose(result.centers[:, 0], V, rtol=1e-9)
    assert_allclose(result.memberships.reshape(2, -1), U, atol=1e-9)
    assert result.objective == pytest.approx(J, rel=1e-9)


@pytest.mark.parametrize("place", fz.datasets.PLACES)
def test_coasts_line_up_with_their_truth(place):
    scene = fz.datasets.coast(place)
    is_blue = scene.image[..., 2] > scene.image[..., :2].max(axis=-1)
    errors = [np.mean(is_blue == np.roll(scene.truth, s, (0, 1))) for s in (0, -3, 3)]
    assert errors[0] < min(0.08, *errors[1:])


@pytest.mark.parametrize("rule", ["weighted", "median", "mean"])
def test_an_extreme_pixel_spoils_no_other_superpixel(rule):
    y = np.array([[-3.4e38, 0, 1, 2, 3, 4, 9]])
    expected = [1.5, features.pool(y[:, 4:], [[0, 0, 0]], rule)[0]]
    assert_allclose(features.pool(y, [[0, 0, 1, 1, 2, 2, 2]], rule)[1:], expected)
    assert features.pool(np.ma.masked_less(y, 0), [[0, 0, 0, 1, 1, 1, 1]], rule)[0] == 0.5


def test_a_ramp_has_the_same_regions_in_any_type():
    ramp = np.tile(np.arange(96, dtype=np.uint8), (64, 1))
    assert_array_equal(features.watershed(ramp), features.watershed((ramp / 255).astype("f4")))


@pytest.mark.parametrize("seed", range(4))
def test_superpixels_do_not_hide_their_scatter_from_an_index(seed):
    image = fz.datasets.patchwork(2 + seed % 2, noise=3, rng=seed).image
    assert fz.choose_n_clusters(image, method="sffcm").n_clusters == 2 + seed % 2
