"""PSOFCM and SAPSOFCM."""

import pickle

import numpy as np
import pytest
from hypothesis import given, strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import fuzzyseg_edu as fz
from fuzzyseg_edu.core import equations as eq
from fuzzyseg_edu.core.samples import Samples
from fuzzyseg_edu.methods import psofcm, sapsofcm
from fuzzyseg_edu.methods.search.psofcm import Move, fitness, least_costs

CAMERA = fz.datasets.photo("camera")


def moves(result):
    each = [move for note in result.history.notes for move in note.moves]
    return Move(*map(np.concatenate, zip(*each, strict=True)))


@given(st.integers(0, 999), st.sampled_from([1.01, 1.5, 2, 4]), st.sampled_from([1e-60, 1, 1e60]))
def test_both_forms_of_the_objective_agree(seed, m, unit):
    rng = np.random.default_rng(seed)
    X, w, Z = unit * rng.random((9, 2)), rng.random(9), unit * rng.random((3, 4, 2))
    Z[:2, 0] = X[0]
    D = eq.squared_distances(X, Z)
    J = eq.objective(eq.pulls(eq.memberships(D, m), w, m), D) / w.sum()
    assert_allclose(fitness(Samples(X, w, np.arange(9)), Z, m), J, rtol=1e-12)


def test_the_objective_by_hand():
    D = (np.array([0, 1, 4, 5]) - np.array([[0.5], [4.5]])) ** 2
    assert least_costs(D, 2).mean() == pytest.approx(0.245976, abs=1e-6)


def test_a_stage_equals_its_literal_loops():
    X = np.array([[0, 1], [1, 0], [4, 4], [5, 7], [9, 8.0]])
    rng = np.random.default_rng(0)
    first, _ = rng.uniform(0, [9, 8], (2, 2)), rng.random()  # the start, and the samples' summary
    Z = rng.uniform(0, [9, 8], (2, 4, 2))
    Z[:, 0] = first
    S, P = rng.uniform(-0.2, 0.2, Z.shape) * [9, 8], Z.copy()

    def J(V):
        return np.mean([1 / sum(1 / max(((x - v) ** 2).sum(), 1e-300) for v in V) for x in X])

    T, rejected = 0.5, 0
    for _ in range(6):
        for _ in range(5):
            r, chances = rng.random((2, 2, 4, 2)), rng.random(4)
            G = P[:, np.argmin([J(P[:, s]) for s in range(4)])].copy()
            for s in range(4):
                new = Z[:, s].copy()
                for i, j in np.ndindex(2, 2):
                    v = 0.7 * S[i, s, j] + 1.9 * r[0, i, s, j] * (P[i, s, j] - Z[i, s, j])
                    v += 1.8 * r[1, i, s, j] * (G[i, j] - Z[i, s, j])
                    S[i, s, j] = max(-0.2 * X[:, j].max(), min(v, 0.2 * X[:, j].max()))
                    new[i, j] = max(0, min(new[i, j] + S[i, s, j], X[:, j].max()))
                if chances[s] < np.exp(min(0, (J(Z[:, s]) - J(new)) / T)):
                    Z[:, s] = new
                else:
                    rejected += 1
                if J(Z[:, s]) < J(P[:, s]):
                    P[:, s] = Z[:, s]
        T *= 0.9
    result = fz.cluster(X, 2, sapsofcm(temperature=0.5, particles=4), max_iter=6)
    assert rejected
    assert_allclose(result.details.particles, Z.swapaxes(0, 1), atol=1e-9)
    assert result.objective == pytest.approx(5 * min(J(P[:, s]) for s in range(4)), rel=1e-9)


@pytest.mark.parametrize("name", ["psofcm", "sapsofcm"])
def test_the_cell_is_found_from_every_seed(name):
    cell = fz.datasets.photo("cell")
    for seed in range(5):
        result = fz.segment(cell, 2, name, rng=seed, max_iter=30)
        assert result.objective / cell.size == pytest.approx(140.961, abs=1e-3)
        assert result.converged


def test_histogram_and_pixels_agree(grey):
    result = fz.segment(grey, 3, "sapsofcm", max_iter=20)
    pixels = Samples(grey.reshape(-1, 1) * 1.0, np.ones(grey.size), np.arange(grey.size))
    J = fitness(pixels, result.centers[:, None], 2)[0]
    assert result.objective == pytest.approx(J * grey.size)
    assert result.history.notes[-1].best == pytest.approx(J)


def test_a_summary_is_searched_but_all_samples_are_scored():
    X = np.random.default_rng(0).normal(size=(9000, 2)) + 5 * (np.arange(9000)[:, None] % 2)
    result = fz.cluster(X, 2, "sapsofcm", max_iter=25)
    assert result.details.n_searched < 2100
    assert result.objective == pytest.approx(
        fz.cluster(X, 2, init=result.centers, max_iter=0, tol=0).objective
    )
    assert result.objective < 1.005 * fz.cluster(X, 2).objective
    assert (np.diff(result.history.objective) <= 0).all()


def test_the_record_and_the_bounds(colour):
    result = fz.segment(colour, 3, "sapsofcm", max_iter=12, tol=0, init=np.full((3, 3), 900))
    low, high = colour.min(axis=(0, 1)), colour.max(axis=(0, 1))
    notes = result.history.notes
    for note in notes:
        assert ((low <= note.proposals) & (note.proposals <= high)).all()
        assert (abs(note.proposals - note.origins) <= 0.2 * (high - low) + 1e-9).all()
    assert (np.diff([note.best for note in notes]) <= 0).all()
    assert [note.evaluations for note in notes] == [30 + 150 * t for t in range(13)]
    T = colour.var(axis=(0, 1)).sum() * 0.9 ** np.arange(12)
    assert_allclose([note.temperature for note in notes[1:]], T)
    assert_array_equal(pickle.loads(pickle.dumps(result)).memberships, result.memberships)


def test_infinite_temperature_is_psofcm_and_zero_is_greedy(grey):
    hot, plain = (
        fz.segment(grey, 3, m, max_iter=9) for m in (sapsofcm(temperature=np.inf), "psofcm")
    )
    assert_array_equal(hot.details.particles, plain.details.particles)
    assert moves(plain).accepted.all()
    cold = moves(fz.segment(grey, 3, sapsofcm(temperature=0), max_iter=9))
    assert cold.uphill.any()
    assert_array_equal(cold.accepted, cold.delta <= 0)


def test_acceptance_is_as_frequent_as_its_probability():
    runs = [fz.segment(CAMERA, 3, sapsofcm(temperature=300), rng=s, max_iter=40) for s in range(4)]
    notes = [note for run in runs for note in run.history.notes]
    pairs = [(np.exp(-m.delta.clip(0) / n.temperature), m.accepted) for n in notes for m in n.moves]
    p, accepted = map(np.concatenate, zip(*pairs, strict=True))
    for low in np.arange(0, 1, 0.2):
        band = (p > low + 1e-3) & (p < low + 0.2 - 1e-3)
        assert band.sum() > 100
        assert abs((accepted - p)[band].sum()) < 4 * np.sqrt((p * (1 - p))[band].sum())


def test_the_papers_summed_temperature_is_nearly_frozen():
    result = fz.segment(CAMERA, 5, sapsofcm(summed=True))
    assert result.history.notes[1].temperature == pytest.approx(5000 / CAMERA.size)
    record = moves(result)
    assert record.accepted[record.uphill].mean() < 0.01


def test_the_stall_rule(grey):
    early = fz.segment(grey, 3, psofcm(stall=True))
    assert early.stop_reason == "stall"
    assert early.details.evaluations < 600
    assert fz.segment(grey, 3, psofcm(stall=True), tol=0, max_iter=7).n_iter == 7
    staged = fz.segment(grey, 3, sapsofcm(stall=True))
    assert staged.n_iter == 100
    assert 3030 <= staged.details.evaluations < 15030


def test_polishing_reaches_fcms_minimum(colour):
    rough, polished = (fz.segment(colour, 3, psofcm(polish=p), max_iter=3) for p in (False, True))
    assert polished.objective == pytest.approx(fz.segment(colour, 3).objective)
    assert rough.objective > 1.001 * polished.objective
    assert_array_equal(polished.history.centers[-1], polished.centers)


def test_a_seed_fixes_the_result(grey):
    first, again, other = (fz.segment(grey, 3, "sapsofcm", rng=s, max_iter=4) for s in (5, 5, 6))
    assert_array_equal(first.centers, again.centers)
    assert not np.array_equal(first.centers, other.centers)


@pytest.mark.parametrize("name", ["psofcm", "sapsofcm"])
def test_too_few_values(name):
    assert fz.segment(np.full((4, 4), 7), 1, name).centers.tolist() == [[7]]
    assert_allclose(fz.segment(np.eye(4), 2, name).centers.ravel(), [0, 1], atol=1e-9)
    with pytest.raises(ValueError, match="3 clusters from 2 samples"):
        fz.segment(np.eye(4), 3, name)


@pytest.mark.parametrize(
    "options",
    [
        *({"temperature": T} for T in (-1, np.nan, "hot")),
        *({"cooling": rate} for rate in (0, 1, 1.5, -0.5)),
        {"particles": 0},
        {"pulls": 2},
        {"moves": 0},
    ],
)
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        sapsofcm(**options)


def test_a_move_records_its_own_arithmetic(grey):
    result = fz.segment(grey, 3, sapsofcm(temperature=50), max_iter=3)
    for move in (move for note in result.history.notes for move in note.moves):
        assert_allclose(move.before + move.delta, fitness(result.samples, move.proposals, 2))
        assert_array_equal(move.accepted, move.draw < move.chance)
