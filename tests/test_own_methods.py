"""A researcher's method, written from the book's page alone, runs in every interface."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from figures import played
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from sklearn.cluster import KMeans

import fuzzyseg_edu as fz
from fuzzyseg_edu.core import equations as eq
from fuzzyseg_edu.inputs import image_data
from fuzzyseg_edu.methods import Grid, Method, State, variant

PAGE = (Path(__file__).parents[1] / "book/writing-a-method.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture(scope="module")
def page():
    names = {"__name__": __name__}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fz.comparison.runner, "method_key", lambda method: None)
        exec("\n".join(EXAMPLES), names)
    return names


def errors(scene, image, method):
    return 1 - fz.metrics.accuracy(scene.truth, fz.segment(image, 3, method).labels)


def test_the_page_runs_and_its_methods_are_short(page):
    assert not page["runs"]["error"].any()
    assert len(played(page["figure"].figure)) > 2
    assert max(len(re.findall(r".+", example)) for example in EXAMPLES) <= 20


def test_the_prior_removes_noise_and_the_field_removes_shading(page):
    scene = fz.datasets.shapes(96, noise=30, rng=4)
    assert (
        errors(scene, scene.image, page["neighbour_prior"]())
        < errors(scene, scene.image, "fcm") / 4
    )
    scene, slope = fz.datasets.shapes(96, noise=5), np.linspace(-50, 50, 96)
    assert errors(scene, scene.image + slope, "fcm") > 0.05
    result = fz.segment(scene.image + slope, 3, page["bias_field"])
    assert fz.metrics.accuracy(scene.truth, result.labels) > 0.995
    assert_allclose(result.details.extras["field"].reshape(96, 96) - slope, 0, atol=3)
    assert not any(result.history.notes)
    assert len(played(fz.explore(result).figure)) > 2
    with pytest.raises(ValueError, match="cannot be applied"):
        result.apply(scene.image)


def test_only_checked_updates_are_said_to_have_no_fault(page):
    assert "no fault found" in repr(fz.check_method(page["bias_field"]))
    for method in (page["neighbour_prior"], "flicm"):
        report = fz.check_method(method)
        assert report, report
        assert "no fault found" not in repr(report)
        assert "its updates were not checked" in repr(report)


def test_a_variant_that_names_the_grid_and_the_memberships_can_be_flicm(colour):
    def cost(X, V, U, grid, m):
        D = eq.squared_distances(X, V)
        return D + grid.neighbour_sums((1 - U) ** m * D)

    settings = {"mask": colour[..., 0] > 30, "max_iter": 5, "tol": 0}
    ours = fz.segment(colour, 3, fz.methods.flicm(5, 1.7), **settings)
    theirs = fz.segment(colour, 3, variant("x", cost, m=1.7, options={"window": 5}), **settings)
    assert_allclose(theirs.memberships, ours.memberships, atol=1e-9)


def test_neighbour_sums_leave_out_masked_pixels(grey):
    grid = Grid.of(image_data(grey, mask=grey > 60), window=5)
    F = np.random.default_rng(0).random((2, grey.size))
    expected = ndimage.correlate(grid.fold(F) * grid.valid, grid.weights[None], mode="constant")
    assert_allclose(grid.fold(grid.neighbour_sums(F)), expected * grid.valid)


def test_with_m_of_one_a_variant_is_k_means(colour):
    X, hard = colour.reshape(-1, 3) * 1.0, variant("hard", eq.squared_distances, m=1)
    start = X[[3, 500, 1500]] + [[0.1], [0.2], [0.3]]
    expected = KMeans(3, init=start, tol=0).fit(X).cluster_centers_
    assert_allclose(np.sort(fz.cluster(X, 3, hard, init=start).centers, 0), np.sort(expected, 0))
    assert "no fault found" in repr(fz.check_method(hard))


def test_wrong_crisp_memberships_are_noticed():
    biased = variant(
        "x", eq.squared_distances, m=1, share=lambda D: eq.memberships(D * [[1], [90], [1]], 1)
    )
    assert "membership update" in fz.check_method(biased).faults


@dataclass(frozen=True)
class random_search(Method):
    tries: int = 60

    def iterate(self, samples, V, rng):
        def objective(V):
            return next(fz.methods.fcm().iterate(samples, V)).objective

        for _ in range(self.tries):
            yield State(samples, V, objective(V), eq.memberships(samples.distances(V), 2))
            V = min(V, V + rng.normal(0, 3, V.shape), key=objective)


def test_a_generator_may_end_by_itself_and_is_replayed_with_its_random_numbers(grey):
    result = fz.segment(grey, 3, random_search(), tol=0)
    assert (result.n_iter, result.stop_reason, result.converged) == (59, "own rule", True)
    for _ in range(2):
        replayed = [state.centers[result.order] for state in result.replay()]
        assert_array_equal(replayed, result.history.centers)
    assert len(played(fz.explore(result).figure)) > 2


@dataclass(frozen=True)
class mistaken(Method):
    mistake: str = ""

    def samples(self, data, c):
        return Grid.of(data)

    def iterate(self, grid, V, rng):
        V, U = V.copy(), np.zeros((len(V), len(grid.X)))
        while True:
            U = U if self.mistake == "U in place" else U.copy()
            U[:] = eq.memberships(D := grid.distances(V), 2)
            A = U**2 * (1 if self.mistake == "no weights" else grid.w)
            J = eq.objective(A, D)
            yield {
                "transposed": State(grid, V, J, U.T),
                "swapped": State(grid, V, U, J),
                "a tuple": (V, U),
                "NaN": State(grid, V, J * np.nan, U),
            }.get(self.mistake, State(grid, V, J, U))
            V = V if self.mistake == "V in place" else V.copy()
            V[:] = eq.weighted_mean(grid.X, A, V)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("U in place", "changes an array that it has yielded"),
        ("V in place", "changes an array that it has yielded"),
        ("transposed", "memberships of shape"),
        ("swapped", "one number J"),
        ("a tuple", "must yield State"),
        ("NaN", "objective is nan"),
    ],
)
def test_a_beginners_mistake_is_named(grey, mistake, message):
    with pytest.raises(ValueError, match=message):
        fz.segment(grey, 3, mistaken(mistake))


def test_forgotten_weights_are_noticed():
    assert fz.check_method(mistaken())
    assert "weights w" in fz.check_method(mistaken("no weights")).faults["masks"]


def test_a_variant_may_write_into_the_last_memberships(grey):
    def share(D, U):
        U[:] = eq.memberships(D, 2)
        return U

    found, plain = (
        fz.segment(grey, 3, method, init=[20, 60, 110]).centers
        for method in (variant("x", eq.squared_distances, share=share), "fcm")
    )
    assert_allclose(found, plain, atol=0.01)
