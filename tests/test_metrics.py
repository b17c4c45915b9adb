from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given, strategies as st
from numpy.testing import assert_array_equal
from sklearn.metrics import adjusted_rand_score, rand_score

import fuzzyseg_edu as fz
from fuzzyseg_edu import metrics
from fuzzyseg_edu.core import equations as eq

partitions = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 3)), min_size=2, max_size=25).map(
    lambda pairs: np.array(pairs).T
)


@given(partitions)
def test_pair_scores_equal_their_definitions(partition):
    truth, labels = partition
    pairs = [
        (truth[a] == truth[b], labels[a] == labels[b])
        for a, b in combinations(range(len(truth)), 2)
    ]
    kinds = [(True, True), (False, True), (True, False), (False, False)]
    TP, FP, FN, TN = map(pairs.count, kinds)
    assert metrics.pair_counts(metrics.contingency(truth, labels)) == (TP, FP, FN, TN)
    f_score = 2 * TP / (2 * TP + FP + FN) if TP + FP + FN else 1
    assert metrics.pair_f_score(truth, labels) == pytest.approx(f_score)
    assert metrics.rand_index(truth, labels) == pytest.approx(rand_score(truth, labels))
    adjusted = adjusted_rand_score(truth, labels)
    assert metrics.adjusted_rand_index(truth, labels) == pytest.approx(adjusted)


@given(partitions)
def test_matched_scores_equal_the_best_of_all_matchings(partition):
    truth, labels = partition
    renamings = [np.array(names)[labels] for names in permutations(range(7), 4)]
    best = max(np.mean(renamed == truth) for renamed in renamings)
    overlap = max(
        np.mean(
            [((r == t) & (truth == t)).sum() / ((r == t) | (truth == t)).sum() for t in {*truth}]
        )
        for r in renamings
    )
    assert metrics.accuracy(truth, labels) == pytest.approx(best)
    assert np.mean(metrics.match_clusters(truth, labels) == truth) == pytest.approx(best)
    assert metrics.iou(truth, labels) == pytest.approx(overlap)


@given(partitions)
def test_names_do_not_matter(partition):
    truth, labels = partition
    renamed = metrics.scores((truth * 100).astype(np.uint8), 10**9 - labels)
    assert renamed == pytest.approx(metrics.scores(truth, labels))


def test_pair_counts_do_not_overflow():
    N = np.array([[60_000_000, 0], [0, 60_000_000]], dtype=np.int32)
    assert metrics.pair_counts(N)[3] == 60_000_000**2


def test_ignored_and_masked_pixels_equal_a_crop():
    truth = fz.datasets.shapes(32).truth
    labels = np.roll(truth, 1, axis=0)
    expected = pytest.approx(metrics.scores(truth[:, :20], labels[:, :20]))
    outside = np.arange(32) >= 20
    assert metrics.scores(np.where(outside, 9, truth), labels, ignore=9) == expected
    assert metrics.scores(np.where(outside, 9, truth), labels, ignore=[8, 9]) == expected
    assert metrics.scores(np.where(outside, -1, truth), labels) == expected
    assert metrics.scores(np.where(outside, 9, truth), labels, ignore={9}) == expected
    assert metrics.scores(np.ma.masked_equal(np.where(outside, 9, truth), 9), labels) == expected
    assert metrics.scores(truth, np.where(outside, -1, labels)) == expected
    assert (metrics.match_clusters(truth, np.where(outside, -1, labels))[:, 20:] == -1).all()


def test_labellers_are_averaged():
    first, second = fz.datasets.shapes(32).truth, fz.datasets.five_regions(32).truth
    labels = np.roll(first, 2, axis=1)
    one, two = metrics.scores(first, labels), metrics.scores(second, labels)
    mean = {name: (one[name] + two[name]) / 2 for name in one}
    assert metrics.scores([first, second], labels) == pytest.approx(mean)


@pytest.mark.parametrize("shape", [(20,), (4, 20), (3, 4, 20)])
def test_boundaries_by_hand(shape):
    def steps(*edges):
        return np.broadcast_to(np.searchsorted(edges, np.arange(20), side="right"), shape)

    assert metrics.boundary_f_score(steps(5), steps(8), tolerance=3) == 1
    assert metrics.boundary_f_score(steps(5), steps(8), tolerance=2.9) == 0
    assert metrics.boundary_f_score(steps(5), steps(5, 15)) == pytest.approx(2 / 3)
    assert metrics.boundary_f_score(steps(5), steps()) == 0
    assert metrics.boundary_f_score(steps(), steps()) == 1


@pytest.mark.parametrize(
    ("truth", "labels", "message"),
    [
        (np.zeros((4, 5), int), np.zeros((5, 4), int), "shape"),
        ([0, 1], [0.2, 0.8], "whole numbers"),
        ([0, np.nan], [0, 1], "whole numbers"),
        ([-1, -1], [0, 1], "nothing to score"),
        (np.arange(10**4), np.arange(10**4), "too many"),
    ],
)
def test_bad_labels_are_refused(truth, labels, message):
    with pytest.raises(ValueError, match=message):
        metrics.accuracy(truth, labels)


def test_validity_indices_on_four_points():
    X, V = np.array([[0.0], [1], [4], [5]]), np.array([[0.5], [4.5]])
    U = eq.memberships(eq.squared_distances(X, V), 2)
    assert metrics.partition_coefficient(U) == pytest.approx(0.968354, abs=1e-6)
    assert metrics.partition_entropy(U) == pytest.approx(0.081950, abs=1e-6)
    assert metrics.xie_beni(X, U, V) == pytest.approx(0.015373, abs=1e-6)
    assert metrics.fukuyama_sugeno(X, U, V) == pytest.approx(-3.627439, abs=1e-6)
    assert metrics.pbm(X, U, V) == pytest.approx(52.05816, abs=1e-5)


def test_a_results_indices_equal_those_of_its_pixels(colour):
    mask = colour[..., 0] > 40
    result = fz.segment(colour, 3, fz.methods.fcm(1.6), mask=mask)
    X, U, V = colour[mask], result.memberships[:, mask], result.centers
    by_pixel = [
        metrics.partition_coefficient(U),
        metrics.partition_entropy(U),
        metrics.xie_beni(X, U, V),
        metrics.fukuyama_sugeno(X, U, V, m=1.6),
        metrics.pbm(X, U, V),
    ]
    assert list(metrics.validity_indices(result).values()) == pytest.approx(by_pixel)


def test_zero_denominators_give_infinity():
    X = np.array([[0.0], [1]])
    assert_array_equal(
        [metrics.xie_beni(X, np.full((2, 2), 0.5), 0 * X), metrics.pbm(X, np.eye(2), X)], np.inf
    )


def test_transposed_memberships_are_refused():
    with pytest.raises(ValueError, match="clusters, samples"):
        metrics.partition_coefficient(fz.cluster([0, 1, 9, 10], 2).memberships.T)


def test_thin_accuracy_counts_only_the_lines():
    truth = np.zeros((10, 10), dtype=int)
    truth[:4], truth[7] = 1, 1
    assert np.flatnonzero(metrics.thin_pixels(truth)).tolist() == list(range(70, 80))
    assert_array_equal(metrics.thin_pixels(truth[None])[0], metrics.thin_pixels(truth))
    broken = 1 - truth
    broken[7, :3] = 1
    assert metrics.thin_accuracy(truth, broken) == pytest.approx(0.7)
    with pytest.raises(ValueError, match="No pixel"):
        metrics.thin_accuracy(truth[:6], broken[:6])
