"""What goes into ``segment`` and ``cluster``, and what comes out."""

import pickle

import numpy as np
import PIL.Image
import pytest
from hypothesis import given, strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_info, threadpool_limits

import fuzzyseg_edu as fz
from fuzzyseg_edu.core.samples import distinct_samples
from fuzzyseg_edu.inputs import table_data

FORMS = {
    "uint16": lambda image: image.astype(np.uint16) * 257,
    "12 bits": lambda image: image.astype(np.uint16) * 16,
    "big-endian": lambda image: image.astype(">u2"),
    "int8": lambda image: (image.astype(int) - 128).astype(np.int8),
    "wide int64": lambda image: image.astype(np.int64) * 10**9,
    "float64": lambda image: image / 255,
    "float32": lambda image: (image / 255).astype(np.float32),
    "offset": lambda image: image + 1e6,
    "Fortran order": np.asfortranarray,
    "lists": np.ndarray.tolist,
}


@pytest.mark.filterwarnings("ignore:Centres merged")  # as 14 features of a tiny image make them
@pytest.mark.parametrize("name", fz.METHODS)
def test_type_and_range_change_no_label(grey, colour, name):
    for image in (grey, colour):
        expected = fz.segment(image, 4, name).labels
        for form, convert in FORMS.items():
            assert_array_equal(fz.segment(convert(image), 4, name).labels, expected, form)


@given(
    st.integers(0, 999),
    st.sampled_from([bool, np.uint8, np.int16, np.uint64, np.float16, float]),
    st.sampled_from([1, 2, 3, 9, 40]),
    st.sampled_from([2, 5, 200]),
)
def test_collapsing_equals_numpys_unique_rows(seed, dtype, p, levels):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, levels, (30, p)).astype(dtype)[rng.integers(0, 30, 60)]
    rows, index, counts = np.unique(X, axis=0, return_inverse=True, return_counts=True)
    samples = distinct_samples(table_data(X))
    assert_array_equal(samples.X, rows)
    assert_array_equal(samples.w, counts)
    assert_array_equal(samples.index, index.ravel())


def test_channels_may_lie_on_any_axis(colour):
    bands = np.dstack([colour, colour[::-1]])
    last = fz.segment(bands, 3, channel_axis=-1)
    assert last.centers.shape == (3, 6)
    assert_array_equal(fz.segment(np.moveaxis(bands, -1, 0), 3, channel_axis=0).labels, last.labels)


def test_volumes(grey, colour):
    volume = fz.segment(grey.reshape(4, 16, 16), 3, channel_axis=None)
    assert volume.memberships.shape == (3, 4, 16, 16)
    assert_array_equal(volume.labels.reshape(32, 32), fz.segment(grey, 3).labels)
    assert fz.segment(colour.reshape(4, 10, 60, 3), 3).labels.shape == (4, 10, 60)


def test_a_mask_equals_a_crop_whatever_lies_outside(colour):
    mask = np.zeros(colour.shape[:2], dtype=bool)
    mask[5:30, 10:40] = True
    spoilt = np.where(mask[..., None], colour, np.nan)
    crop = fz.segment(colour[5:30, 10:40], 3)
    for result in (
        fz.segment(spoilt, 3, mask=mask),
        fz.segment(spoilt, 3, mask=255 * mask),
        fz.segment(np.ma.masked_invalid(spoilt), 3),
        fz.segment(fz.Image(spoilt, mask | (np.arange(60) < 2), -1), 3, mask=mask),
    ):
        assert_array_equal(result.memberships[:, 5:30, 10:40], crop.memberships)
        assert (result.labels[~mask] == -1).all()
        assert (result.memberships[:, ~mask] == 0).all()


@pytest.mark.parametrize("init", [None, "random"])
def test_a_sample_of_weight_zero_is_labelled_but_has_no_influence(init):
    result = fz.cluster([0, 1, 9, 10, 500], 2, sample_weight=[1, 1, 1, 1, 0], init=init)
    assert_allclose(result.centers, fz.cluster([0, 1, 9, 10], 2).centers, atol=1e-4)
    assert result.labels.tolist() == [0, 0, 1, 1, 1]


def test_inputs_are_neither_changed_nor_needed_afterwards(grey):
    image, init = grey / 255, np.array([[0.9], [0.1]])
    mask, weights = grey > 45, np.ones(grey.shape)
    for array in (image, init, mask, weights):
        array.flags.writeable = False
    expected = fz.segment(image, 2, mask=mask, sample_weight=weights, init=init).memberships
    copies = [array.copy() for array in (image, mask, weights, init)]
    result = fz.segment(copies[0], 2, mask=copies[1], sample_weight=copies[2], init=copies[3])
    for array in copies:
        array[...] = 0
    assert_array_equal(result.memberships, expected)


def test_the_parts_of_a_result_agree(colour):
    result = fz.segment(colour, 4, init="random")
    assert_allclose(result.memberships.sum(axis=0), 1)
    assert_array_equal(result.labels, result.memberships.argmax(axis=0))
    assert result.history.centers.shape == (result.n_iter + 1, 4, 3)
    assert_array_equal(result.history.centers[-1], result.centers)
    assert result.history.objective[-1] == result.objective
    assert (result.converged, result.stop_reason) == (True, "tolerance")
    assert_array_equal(pickle.loads(pickle.dumps(result)).memberships, result.memberships)


def test_one_cluster_is_the_mean(grey):
    assert_allclose(fz.segment(grey, 1).centers, [[grey.mean()]])
    assert fz.segment(np.full((4, 4), 7), 1).converged


@pytest.mark.parametrize("max_iter", [0, 1, 200])
def test_without_a_tolerance_every_iteration_runs(max_iter):
    assert fz.cluster([0, 0, 1, 1], 2, max_iter=max_iter, tol=0).n_iter == max_iter


def test_running_out_of_iterations_warns(colour):
    with pytest.warns(fz.ConvergenceWarning, match="after 2 iterations"):
        assert not fz.segment(colour, 4, max_iter=2).converged


RAMP = np.arange(36.0).reshape(6, 6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"image": np.zeros((6, 6, 6))}, "channel_axis"),
        ({"image": np.arange(5)}, "tables go to cluster"),
        ({"image": np.zeros((0, 4))}, "empty"),
        ({"image": [[1, 2], [3]]}, "rectangular"),
        ({"image": [["a", "b"]]}, "real numbers"),
        ({"image": RAMP * 1j}, "real numbers"),
        ({"image": RAMP * 1e200}, "rescale"),
        ({"image": RAMP * 1e-200}, "rescale"),
        ({"image": np.ones((4, 4))}, "2 clusters from 1 sample"),
        ({"image": "photo.jpg"}, "read_image"),
        ({"image": PIL.Image.new("P", (4, 4))}, "read_image"),
        ({"channel_axis": 5}, "channel_axis=5"),
        ({"n_clusters": 0}, "n_clusters"),
        ({"n_clusters": 2.5}, "n_clusters"),
        ({"n_clusters": True}, "n_clusters"),
        ({"method": "fmc"}, "Unknown method 'fmc'.*fcm"),
        ({"mask": np.ones((6, 5), bool)}, r"mask must have shape \(6, 6\)"),
        ({"mask": np.zeros((6, 6), bool)}, "leaves nothing"),
        ({"sample_weight": -RAMP}, "negative"),
        ({"sample_weight": 0 * RAMP}, "zero"),
        ({"sample_weight": RAMP * np.nan}, "NaN"),
        ({"init": "best"}, "init must be 'random'"),
        ({"init": [1, 2, 3]}, r"\(2, 1\)"),
        ({"init": [1, np.nan]}, "finite"),
        ({"max_iter": -1}, "max_iter"),
        ({"tol": -1}, "tol"),
        ({"rng": -1}, "rng"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fz.segment(**{"image": RAMP, "n_clusters": 2} | arguments)


@parametrize_with_checks([fz.FuzzyCMeans()])
def test_scikit_learns_estimator_checks(estimator, check):
    check(estimator)


def test_the_estimator_equals_the_function(colour):
    X = colour.reshape(-1, 3)
    model, result = fz.FuzzyCMeans(4, m=1.5).fit(X), fz.cluster(X, 4, fz.methods.fcm(1.5))
    assert_array_equal(model.predict(X), result.labels)
    assert_allclose(model.predict_proba(X), result.memberships.T, atol=1e-10)
    assert model.score(X) == pytest.approx(-result.objective)


@pytest.mark.parametrize("values", [[10, 20, 30], [0, 1, 2]])
@pytest.mark.parametrize("scale", [1, 257, 1 / 255, 0.1])
def test_rounding_does_not_decide_a_tie(values, scale):
    x = scale * np.array(values)
    assert fz.cluster(x, 2, init=x[[0, 2]]).labels.tolist() == [0, 0, 1]
    assert_array_equal(fz.cluster(x, 2).labels, fz.cluster(values, 2).labels)


@pytest.mark.parametrize("outlier", [1e12, -3.4e38])
def test_an_outlier_leaves_the_order_dark_to_bright(grey, outlier):
    image = grey.astype(np.float32)
    image[0, 0] = outlier
    assert (np.diff(fz.segment(image, 4).centers.ravel()) > 0).all()


def test_an_image_made_by_hand_is_read_like_its_array(colour):
    assert fz.segment(fz.Image(colour), 2).labels.shape == colour.shape[:2]


def test_a_tiny_first_step_is_not_convergence():
    X, method = load_iris().data, fz.methods.fcm(15)
    long_run = fz.cluster(X, 3, method, max_iter=2000, tol=0)
    assert fz.cluster(X, 3, method).objective == pytest.approx(long_run.objective, rel=1e-3)


def test_an_empty_cluster_is_reported():
    with pytest.warns(fz.ConvergenceWarning, match="won no sample"):
        result = fz.cluster([0, 1, 9, 10], 3, fz.methods.fcm(1.01), init=[0, 9, 1e6])
    assert (result.converged, result.stop_reason) == (False, "empty")


def test_the_estimator_honours_masks_and_checks_what_it_scores():
    X = np.ma.masked_equal([[0], [1], [9], [10], [-999]], -999)
    model = fz.FuzzyCMeans(2).fit(X)
    assert model.labels_.tolist() == [0, 0, 1, 1, -1]
    with pytest.raises(ValueError, match="Masked"):
        model.predict(X)
    with pytest.raises(ValueError, match="rescale"):
        model.predict_proba([[1e160]])
    with pytest.raises(ValueError, match="NaN"):
        model.score([[1]], sample_weight=[np.nan])


@pytest.mark.parametrize(("features", "during"), [(3, 1), (100, 2)])
def test_only_narrow_products_are_kept_to_one_thread(features, during):
    def count():
        return min(lib["num_threads"] for lib in threadpool_info() if lib["user_api"] == "blas")

    seen = []

    class watched(fz.methods.fcm):
        reason_at_limit = "schedule"

        def stopping_rule(self, *_):
            seen.append(count())

    with threadpool_limits(2):
        fz.cluster(np.eye(features)[:3].repeat(2, axis=0), 2, watched(), max_iter=1)
        assert (seen, count()) == ([during], 2)
