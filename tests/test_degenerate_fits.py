"""A default fit does not collapse, lose a class to wild pixels, or stop short."""

import pickle
import warnings
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import exceptions
from sklearn.datasets import load_digits, load_wine

import fuzzyseg_edu as fz
from fuzzyseg_edu.collapse import collapse_bound
from fuzzyseg_edu.core.equations import center_gaps
from fuzzyseg_edu.metrics import accuracy, adjusted_rand_index

SWARMS = ("psofcm", "sapsofcm")


def blobs(p, gap, n=400, seed=0):
    rng = np.random.default_rng(seed)
    means, truth = rng.normal(0, gap / np.sqrt(2 * p), (5, p)), np.arange(n) % 5
    return means[truth] + rng.normal(size=(n, p)), truth, means


def tissues(dtype=np.uint16):
    truth = np.digitize(np.indices((64, 64))[1], [10, 39])
    noise = np.random.default_rng(0).normal(0, 12, truth.shape)
    return (np.array([100, 250, 350])[truth] + noise).round().astype(dtype), truth


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("p", "gap"), [(50, 11), (300, 14), (300, 25), (768, 18)])
def test_blobs_in_many_dimensions_are_found(p, gap, seed):
    X, truth, means = blobs(p, gap, seed=seed)
    result = fz.cluster(X, 5, rng=seed)
    assert (accuracy(truth, result.labels), result.converged, result.lowered_m) == (1, True, True)
    assert center_gaps(result.centers).min() > 0.8 * center_gaps(means).min()
    assert f"m={result.method.m}" in result.describe()
    assert "m was lowered" in result.describe()
    given = fz.cluster(X, 5, fz.methods.fcm(result.method.m), rng=seed)
    assert_array_equal(given.centers, result.centers)
    assert pickle.loads(pickle.dumps(result)).apply(X).method.m == result.method.m


@pytest.mark.parametrize("name", [name for name in fz.METHODS if name not in SWARMS])
def test_a_cube_of_noisy_bands_keeps_its_classes(name):
    rng, truth = np.random.default_rng(0), np.indices((24, 36))[1] // 12
    cube = rng.normal(0, 0.45, (3, 150))[truth] + rng.normal(size=(24, 36, 150))
    result = fz.segment(cube, 3, name, channel_axis=-1)
    assert result.converged
    assert accuracy(truth, result.labels) > 0.9


def test_the_bound_is_that_of_the_first_chapter():
    assert collapse_bound(np.vstack([np.eye(8), -np.eye(8)]), np.ones(16)) == pytest.approx(4 / 3)
    assert collapse_bound(np.arange(9.0)[:, None], np.ones(9)) == np.inf


def test_a_sound_fit_keeps_m_even_beyond_the_bound():
    wine, apart = load_wine().data, blobs(50, 15)[0]
    assert collapse_bound(apart, np.ones(len(apart))) < 2
    for X, c in ((apart, 5), (wine / wine.std(axis=0), 3)):
        result = fz.cluster(X, c)
        assert not result.lowered_m
        assert_array_equal(result.centers, fz.cluster(X, c, fz.methods.fcm(2)).centers)


@pytest.mark.parametrize(
    "method", [fz.methods.fcm(2), fz.methods.it2fcm(m2=2.5), replace(fz.methods.fcm(), m=2)]
)
def test_a_given_m_is_obeyed(method):
    with pytest.warns(fz.ConvergenceWarning, match="merged"):
        assert fz.cluster(blobs(50, 9)[0], 5, method).method is method


def test_an_exact_number_of_iterations_is_obeyed():
    with pytest.warns(fz.ConvergenceWarning, match="merged"):
        result = fz.cluster(blobs(50, 9)[0], 5, max_iter=40, tol=0)
    assert (result.n_iter, result.method.m) == (40, 2)


def test_centres_that_are_still_escaping_have_not_collapsed(grey):
    start = grey.mean() + np.array([-1e-3, 0, 1e-3])
    with pytest.warns(fz.ConvergenceWarning):
        assert fz.segment(grey, 3, init=start, max_iter=2).method.m == 2


def test_counts_are_compared_at_one_m():
    X, truth, _ = blobs(50, 10)
    choice = fz.choose_n_clusters(X, table=True)
    assert (choice.n_clusters, accuracy(truth, choice.result.labels)) == (5, 1)


def test_the_estimator_follows_scikit_learn():
    digits = load_digits().data[:400]
    assert fz.FuzzyCMeans(10).fit(digits).m_ < 1.4
    for category in (exceptions.ConvergenceWarning, fz.ConvergenceWarning):
        with warnings.catch_warnings(action="ignore", category=category):
            assert not fz.FuzzyCMeans(10, m=2).fit(digits).converged_
    model = fz.FuzzyCMeans(3, init="random", max_iter=0, tol=0, random_state=None)
    assert len({model.fit(digits).cluster_centers_.tobytes() for _ in range(4)}) > 1


@pytest.mark.parametrize("name", fz.METHODS)
def test_hot_pixels_take_no_cluster_under_any_method(name):
    image, truth = tissues()
    expected = fz.segment(image, 3, name)
    image[[0, 20, 20, 33, 50], [0, 20, 21, 45, 63]] = [65535, 65535, 9000, 2000, 40000]
    image.flags.writeable = False
    result = fz.segment(image, 3, name)
    assert (result.n_wild, expected.n_wild, result.labels.min()) == (5, 0, 0)
    assert "5 wild pixels" in result.describe()
    assert accuracy(truth, result.labels) > accuracy(truth, expected.labels) - 0.02
    assert_allclose(result.centers, expected.centers, rtol=0.03)


@pytest.mark.parametrize("kind", ["dead", "one channel", "lab", "volume", "masked", "8 bits"])
def test_other_wild_pixels(kind):
    image, truth = tissues(float)
    keywords, value, at = {}, -9999 if kind == "dead" else 1e5, ([5, 40], [5, 50])
    if kind in ("one channel", "lab"):
        image, at = np.dstack([image, image + 50, image / 2]), (*at, [0, 2])
        keywords = {"color_space": "lab" if kind == "lab" else "rgb"}
    elif kind == "volume":
        image, truth, at = np.stack([image] * 3), np.stack([truth] * 3), ([0, 2], *at)
        keywords = {"channel_axis": None}
    elif kind == "masked":
        image[41:44], keywords = np.nan, {"mask": np.indices((64, 64))[0] // 4 != 10}
        at, truth = ([5, 39], at[1]), np.where(keywords["mask"], truth, -1)
    elif kind == "8 bits":
        image, value = (image / 5).astype(np.uint8), 255
    image[at] = value
    result = fz.segment(image, 3, **keywords)
    assert result.n_wild == 2
    assert accuracy(truth, result.labels) > 0.99


def test_a_small_real_object_still_takes_a_cluster():
    image, _ = tissues()
    image[30:33, 50:53], image[9, 9] = 20000, 65535
    result = fz.segment(image, 3)
    assert (np.sum(result.labels == 2), result.n_wild) == (9, 1)
    scene = fz.datasets.moon()
    result = fz.segment(scene.image, 3, "ait2ifcm")
    assert (accuracy(scene.truth, result.labels), result.n_wild) == (1, 0)


def test_lone_points_on_a_blank_ground_are_the_picture():
    image = np.zeros((40, 40))
    image[[3, 20], [9, 30]] = 1
    assert_array_equal(fz.segment(image, 2).labels, image)


@pytest.mark.parametrize("name", ["camera", "cell", "coffee", "chelsea", "astronaut", "rocket"])
def test_ordinary_photographs_have_no_wild_pixels(name):
    assert fz.segment(fz.datasets.photo(name), 2).n_wild == 0


def test_a_given_start_gives_the_textbooks_run_and_apply_minds_no_hot_pixel():
    clean, truth = tissues()
    hot = clean.copy()
    hot[9, 9] = 65535
    textbook = fz.segment(hot, 3, init=[100, 300, 60000])
    assert (np.sum(textbook.labels == 2), textbook.n_wild) == (1, 0)
    for init in (None, "peaks"):
        assert accuracy(truth, fz.segment(clean, 3, init=init).apply(hot).labels) > 0.99
    assert accuracy(truth, fz.segment(hot, 3).apply(clean * 1.0).labels) > 0.99
    assert fz.choose_n_clusters(hot, (2, 3)).result.n_wild == 1


@pytest.mark.parametrize("brightness", [1800, 60000])
def test_a_bright_vessel_does_not_trap_the_kernel(brightness):
    image, truth = tissues()
    image[30:34, 45:50], truth[30:34, 45:50] = brightness, -1
    assert accuracy(truth, fz.segment(image, 3).labels) < 0.7
    result = fz.segment(image, 3, "kernel_fcm")
    assert accuracy(truth, result.labels) > 0.99
    from_truth = fz.segment(image, 3, "kernel_fcm", init=[100, 250, 350])
    assert result.objective == pytest.approx(from_truth.objective)


def test_the_kernel_drops_a_wild_row_and_keeps_a_lone_object():
    wine = load_wine()
    X = np.vstack([wine.data / wine.data.std(axis=0), np.full(13, 1e4)])
    assert accuracy(wine.target, fz.cluster(X, 3, "kernel_fcm").labels[:-1]) > 0.9
    disc = fz.datasets.small_disc(radius=0.06, tones=(50, 200), noise=4)
    assert accuracy(disc.truth, fz.segment(disc.image, 2, "kernel_fcm").labels) == 1


def test_sffcm_makes_enough_superpixels():
    radius = np.hypot(*np.ogrid[-40:40, -40:40])
    cell = np.interp(radius, [8, 18, 26, 28], [40, 150, 150, 250]).astype(np.uint8)
    assert fz.features.watershed(cell).max() + 1 < 5
    result = fz.segment(cell, 3, "sffcm")
    assert accuracy(np.digitize(radius, [13, 27]), result.labels) > 0.95
    assert fz.segment(cell, 12, "sffcm").converged


@pytest.mark.parametrize("n_stripes", [9, 10])
def test_the_search_goes_on_while_its_best_count_is_its_last(n_stripes):
    stripes = np.arange(n_stripes).repeat(8) * np.full((40, 1), 25.0)
    image = fz.datasets.gaussian_noise(stripes, 1.5)
    assert fz.choose_n_clusters(image).n_clusters == n_stripes
    assert fz.choose_n_clusters(image, range(2, 9)).counts[-1] == 8


def test_ait2ifcm_iterates_past_a_poor_start():
    scene = fz.datasets.cells()
    default, plain = (fz.segment(scene.image, 2, name) for name in ("ait2ifcm", "fcm"))
    assert default.stop_reason == "tolerance"
    scores = [adjusted_rand_index(scene.truth, run.labels) for run in (default, plain)]
    assert scores[0] > scores[1] - 0.05


def test_a_bright_object_gets_only_the_centre_that_is_to_spare():
    image, truth = tissues(float)
    image[30:36, 45:51], truth[30:36, 45:51] = np.linspace(58000, 62000, 6), 3
    assert accuracy(truth, fz.segment(image, 4, "kernel_fcm").labels) > 0.99


@pytest.mark.parametrize("offset", [0, 0.5])
def test_a_bead_keeps_its_bright_middle(offset):
    y, x = np.ogrid[-32:32, -32:32]
    bead = 3000 * np.exp(-((y - offset) ** 2 + (x - offset) ** 2) / (2 * 0.7**2))
    result = fz.segment(fz.datasets.gaussian_noise(100 + bead, 5), 2)
    assert (result.n_wild, result.labels[32, 32]) == (0, 1)


def test_a_speck_of_a_fitted_class_is_not_wild():
    image, _ = tissues()
    frame = fz.datasets.gaussian_noise(np.full((40, 40), 100, dtype=np.uint16), 3)
    frame[9:11, 9:11] = 350
    assert (fz.segment(image, 3).apply(frame).labels[9:11, 9:11] == 2).all()


def test_counts_that_merge_on_a_colour_image_lower_no_m():
    image = fz.datasets.patchwork(2, 64, coloured=True, noise=8).image
    default, given = (fz.choose_n_clusters(image, method=fz.methods.fcm_s(m=m)) for m in (None, 2))
    assert len(given.counts) < 7
    assert (default.counts, default.choices) == (given.counts, given.choices)
