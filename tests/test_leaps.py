"""A default run on many samples leaps. It must end where the textbook's iterations do."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import fuzzyseg_edu as fz
from fuzzyseg_edu.core.fast import anderson


def noisy(name, step=3):
    return fz.datasets.gaussian_noise(fz.datasets.photo(name)[::step, ::step] / 255, 0.03)


def textbook(image, result, **keywords):
    start = result.history.centers[0]
    return fz.segment(image, result.n_clusters, result.method, init=start, **keywords)


@pytest.fixture(scope="module")
def image():
    return noisy("coffee")


def test_a_linear_iteration_is_finished_in_one_leap():
    shrink, end, points = np.array([[0.9, 0.05], [0.05, 0.6]]), np.array([3.0, 7]), [np.zeros(2)]
    for _ in range(3):
        points.append(end + shrink @ (points[-1] - end))
    assert_allclose(points[-1] + anderson.leap(np.array(points[1:]), np.diff(points, axis=0)), end)


def test_a_leap_goes_away_from_a_saddle():
    points = 1.5 ** np.arange(4.0)[:, None]
    assert anderson.leap(points[1:], np.diff(points, axis=0)) > 0


@pytest.mark.parametrize(
    ("name", "c", "method"),
    [
        ("coffee", 6, "fcm"),
        ("camera", 9, "fcm"),
        ("china", 4, fz.methods.fcm(m=1.4)),
        ("rocket", 4, "fcm_s"),
        ("flower", 4, "fgfcm"),
    ],
)
def test_it_ends_at_the_same_centres_in_half_the_iterations(name, c, method):
    image = noisy(name)
    quick = fz.segment(image, c, method)
    slow = textbook(image, quick)
    assert quick.converged
    assert quick.n_iter <= slow.n_iter / 2
    assert (np.diff(quick.history.objective) <= 1e-12 * quick.objective).all()
    assert quick.objective <= slow.objective * (1 + 1e-10)
    assert_allclose(quick.centers, slow.centers, atol=1e-4)
    assert np.mean(quick.labels != slow.labels) < 1e-3


def test_a_variant_keeps_its_parameters(image):
    quick = fz.segment(image, 3, "kernel_fcm")
    slow = fz.segment(image, 3, "kernel_fcm", accelerate=False)
    assert quick.n_iter < slow.n_iter
    assert_allclose(quick.centers, slow.centers, atol=1e-4)
    assert quick.details.extras == pytest.approx(slow.details.extras)


def test_a_start_or_no_tolerance_gives_the_textbook_iterations(image):
    fixed = fz.segment(image, 4, max_iter=15, tol=0)
    given = textbook(image, fixed)
    assert_allclose(given.history.centers[:16], fixed.history.centers)
    assert not any([*fixed.history.notes, *given.history.notes])


def test_the_argument_decides_whatever_the_start(image):
    usual = fz.segment(image, 4)
    assert_allclose(textbook(image, usual, accelerate=True).history.centers, usual.history.centers)
    plain = fz.segment(image, 4, accelerate=False)
    assert_allclose(textbook(image, usual).history.centers, plain.history.centers)
    assert [run.settings["accelerate"] for run in (usual, plain)] == [True, False]
    assert [state.note for state in usual.replay()] == list(usual.history.notes)
    with pytest.raises(ValueError, match="cannot be accelerated"):
        fz.segment(image[:20], 4, "flicm", accelerate=True)


def test_a_method_can_be_used_again(image):
    method = fz.methods.fcm()
    assert_array_equal(*(fz.segment(image, 4, method).history.centers for _ in range(2)))


def test_the_numeric_type_changes_no_label():
    photo = fz.datasets.photo("coffee")
    for other in (photo.astype(np.uint16) * 257, (photo / 255).astype(np.float32)):
        assert_array_equal(fz.segment(other, 6).labels, fz.segment(photo, 6).labels)
