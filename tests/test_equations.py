import numpy as np
import oracles
import pytest
from hypothesis import given, strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from fuzzyseg_edu.core import equations as eq


@st.composite
def problems(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n, p, c = draw(st.integers(2, 12)), draw(st.integers(1, 5)), draw(st.integers(1, 4))
    X, V = rng.normal(size=(n, p)), rng.normal(size=(c, p))
    if draw(st.booleans()):
        V[0] = X[0]
    return X, V, rng.uniform(0.1, 5, n), draw(st.sampled_from([1.1, 1.7, 2.0, 3.0]))


@given(problems())
def test_each_equation_equals_its_literal_loop(problem):
    X, V, w, m = problem
    D = eq.squared_distances(X, V)
    U = eq.memberships(D, m)
    A = eq.pulls(U, w, m)
    assert_allclose(U, oracles.memberships(X, V, m), rtol=1e-9)
    assert_allclose(eq.centers(*eq.center_sums(A, X), V), oracles.centers(X, U, w, m), rtol=1e-9)
    assert_allclose(eq.objective(A, D), oracles.objective(X, U, V, w, m), rtol=1e-9)


@given(problems())
def test_each_update_is_the_minimum_of_its_half(problem):
    X, V, w, m = problem
    rng = np.random.default_rng(0)
    U = eq.memberships(eq.squared_distances(X, V), m)
    moved = eq.centers(*eq.center_sums(eq.pulls(U, w, m), X), V)
    other_U = 0.99 * U + 0.01 * rng.dirichlet(np.ones(len(V)), len(X)).T
    other_V = moved + 0.01 * rng.normal(size=V.shape)
    assert oracles.objective(X, U, V, w, m) <= oracles.objective(X, other_U, V, w, m) + 1e-12
    assert oracles.objective(X, U, moved, w, m) <= oracles.objective(X, U, other_V, w, m)


@given(problems())
def test_runs_side_by_side_equal_runs_alone(problem):
    X, V, w, m = problem
    runs = np.stack([V, V[::-1] + 1, 2 * V], axis=1)

    def iteration(V):
        D = eq.squared_distances(X, V)
        A = eq.pulls(eq.memberships(D, m), w, m)
        return eq.centers(*eq.center_sums(A, X), V), eq.objective(A, D)

    together, J = iteration(runs)
    for r in range(3):
        assert_allclose(together[:, r], iteration(runs[:, r])[0])
        assert_allclose(J[r], iteration(runs[:, r])[1])


@pytest.mark.parametrize("offset", [0, 1e3, 1e9])
@pytest.mark.parametrize("p", [1, 3])
def test_distances_survive_a_large_offset(offset, p):
    X = offset + np.random.default_rng(0).normal(size=(50, p))
    V = np.vstack([X[0], X[1] + 1e-5, -X[2]])
    assert_allclose(eq.squared_distances(X, V), ((X - V[:, None]) ** 2).sum(axis=2), rtol=1e-9)


def test_a_cost_of_zero_or_less_takes_the_whole_membership():
    D = np.array([[0.0, 0, -1, -2], [5, 0, 0, -1], [7, 1, 3, 4]])
    assert_array_equal(eq.memberships(D, 1.5), [[1, 0.5, 1, 1], [0, 0.5, 0, 0], [0, 0, 0, 0]])


def test_a_centre_without_pull_stays():
    moved = eq.centers(np.array([[6.0], [0]]), np.array([[2.0], [0]]), np.array([[1.0], [9]]))
    assert_array_equal(moved, [[3], [9]])
