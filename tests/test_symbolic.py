"""Each closed-form update zeroes the derivative of its Lagrangian, which SymPy works out.

The objectives are written as the chapters print them, with literal sums over a few samples. The
values come from the library. Where they come from a whole method, ``before`` and ``after`` are its
results one iteration apart, far from convergence.
"""

import numpy as np
import pytest
import sympy as sp

import fuzzyseg_edu as fz
from fuzzyseg_edu.core import equations as eq
from fuzzyseg_edu.methods.own_work import patches
from fuzzyseg_edu.methods.own_work.gustafson_kessel import cluster_shapes
from fuzzyseg_edu.methods.own_work.regions import drawn_together
from fuzzyseg_edu.methods.search.psofcm import least_costs
from fuzzyseg_edu.methods.superpixels.afcm_s1 import entropy_shares
from fuzzyseg_edu.methods.superpixels.isa_amfr import separation
from fuzzyseg_edu.methods.uncertain.it2fcm import type_reduce

m = 2.5  # at 2, a wrong exponent can go unnoticed
IMAGE = np.array([[[1.0, 2], [2, 1.5], [7, 5]], [[3, 4], [8, 9], [9, 6.5]]])
X = IMAGE.reshape(-1, 2)
w = np.array([1, 2, 0.5, 1.5, 1, 3])
START = np.array([[2.5, 3.0], [6.0, 6.0]])
(n, p), c = X.shape, len(START)
U, V = sp.symarray("u", (c, n), positive=True), sp.symarray("v", (c, p), real=True)

PLACES = np.array([*np.ndindex(IMAGE.shape[:2])])
APART = np.linalg.norm(PLACES[:, None] - PLACES, axis=-1)
WINDOWS = APART < 2  # row k marks pixel k's 3 × 3 window, itself included
OMEGA = WINDOWS * (APART > 0) / (1 + APART)
MEANS = np.array([X[window].mean(axis=0) for window in WINDOWS])
MEDIANS = np.array([np.median(X[window], axis=0) for window in WINDOWS])

log = np.vectorize(sp.log)


def evaluated(expressions, unknowns, values):
    numbers = dict(zip(np.ravel(unknowns), map(sp.Float, np.ravel(values)), strict=True))
    return np.array([one.xreplace(numbers) for one in expressions], dtype=float)


def lagrangian_slope(J, unknowns, constraints=()):
    """The length of the gradient of J + Σ λ · constraint, with the best λ, at any values."""
    gradients = [f.diff(unknown) for f in (J, *constraints) for unknown in np.ravel(unknowns)]

    def slope(values):
        at = evaluated(gradients, unknowns, values).reshape(1 + len(constraints), -1)
        multipliers = np.linalg.lstsq(at[1:].T, -at[0])[0]
        return np.linalg.norm(at[0] + multipliers @ at[1:])

    return slope


def assert_stationary(J, unknowns, values, constraints=()):
    """The values obey the constraints and zero the derivative. With one 1% off, they do not."""
    slope = lagrangian_slope(J, unknowns, constraints)
    assert evaluated(constraints, unknowns, values) == pytest.approx(0, abs=1e-9)
    assert slope(values) < 1e-8
    for nudge in 1 + 0.01 * np.eye(np.size(values))[[0, -1]]:
        assert slope(np.ravel(values) * nudge) > 1e-5


def assert_best_memberships(J, memberships):
    assert_stationary(J, U, memberships, 1 - U.sum(axis=0))


def distances(X, V):
    """d_ik², for numbers or for symbols."""
    return ((X - V[:, None]) ** 2).sum(axis=-1)


def objective(U, D):
    return (w * U**m * D).sum()


def shares(result):
    return result.memberships.reshape(c, n)


def run(method, iterations, data=IMAGE, weights=w):
    fit = fz.segment if data.ndim == 3 else fz.cluster
    options = {"init": START[:, : data.shape[-1]], "max_iter": iterations, "tol": 0}
    return fit(data, c, method, sample_weight=weights.reshape(data.shape[:-1]), **options)


def assert_both_updates(method, cost, data=IMAGE):
    """One iteration of the method makes each half of Σ w u^m cost(V) stationary in turn."""
    before, after = run(method, 1, data), run(method, 2, data)
    centers = V[:, : data.shape[-1]]
    assert_stationary(objective(shares(before), cost(centers)), centers, after.centers)
    assert_best_memberships(objective(U, cost(after.centers)), shares(after))


# Fuzzy c-means


@pytest.mark.parametrize("m", [1.5, 2, 3])
def test_memberships_for_any_positive_costs(m):
    D = np.random.default_rng(0).uniform(1, 9, (3, n))
    U = sp.symarray("u", D.shape, positive=True)
    assert_stationary((w * U**m * D).sum(), U, eq.memberships(D, m), 1 - U.sum(axis=0))


def test_centres_for_any_memberships():
    memberships = np.random.default_rng(0).dirichlet(np.ones(c), n).T
    moved = eq.centers(*eq.center_sums(eq.pulls(memberships, w, m), X), START)
    assert_stationary(objective(memberships, distances(X, V)), V, moved)


def test_fcm():
    assert_both_updates(fz.methods.fcm(m), lambda V: distances(X, V))


def test_the_swarms_objective_is_stationary_where_fcm_ends():
    J = w @ (distances(X, V) ** (-1 / (m - 1))).sum(axis=0) ** (1 - m)
    assert evaluated([J], V, START) == pytest.approx(least_costs(distances(X, START), m) @ w)
    assert_stationary(J, V, run(fz.methods.fcm(m), 60).centers)


# Filter once, then cluster


@pytest.mark.parametrize(
    ("name", "window_cost"),
    [
        ("fcm_s", lambda V: distances(X, V) @ (WINDOWS / WINDOWS.sum(axis=0))),
        ("fcm_s1", lambda V: distances(MEANS, V)),
        ("fcm_s2", lambda V: distances(MEDIANS, V)),
        ("nfcm", lambda V: distances(MEANS, V)),
    ],
)
def test_fcm_s_and_its_relatives(name, window_cost):
    method = fz.METHODS[name](alpha=0.7, m=m)
    assert_both_updates(method, lambda V: distances(X, V) + 0.7 * window_cost(V))


def test_afcm_s1():
    plain = fz.cluster(X, c, fz.methods.fcm(m), sample_weight=w, init=START)
    alpha = entropy_shares(plain.memberships)
    assert_both_updates(
        fz.methods.afcm_s1(m=m),
        lambda V: (1 - alpha) * distances(X, V) + alpha * distances(MEANS, V),
    )


def test_enfcm_on_a_rounded_blend():
    z = (X[:, :1] + 0.7 * MEANS[:, :1]) / 1.7
    step = np.ptp(z) / 255
    levels = z.min() + step * np.round((z - z.min()) / step)
    assert_both_updates(fz.methods.enfcm(0.7, m=m), lambda V: distances(levels, V), IMAGE[..., :1])


def test_fgfcm():
    neighbours, differences = OMEGA > 0, distances(X, X)
    sigma2 = differences.mean(axis=1, where=neighbours, keepdims=True)
    S = neighbours * np.exp(-1 / 3 - differences / (6 * sigma2))
    Z = S @ X / S.sum(axis=1, keepdims=True)
    assert_both_updates(fz.methods.fgfcm(m=m), lambda V: distances(Z, V))


# Neighbours that vote


def fuzzy_factor(U, V):
    return ((1 - U) ** m * distances(X, V)) @ OMEGA


def uncertainty(V):
    return ((V - V.mean(axis=0)) ** 2).sum() / distances(X, V).sum(axis=0)


@pytest.mark.parametrize(
    ("method", "alpha", "beta"),
    [
        (fz.methods.flicm(m=m), 0, 0),
        (fz.methods.dflicm(alpha=2, m=m), 2, 0),
        (fz.methods.dflicm(alpha=0.5, beta=0.3, m=m), 0.5, 0.3),
    ],
    ids=["flicm", "dflicm", "second reading"],
)
def test_flicm_and_dflicm_with_their_terms_frozen(method, alpha, beta):
    before, after = run(method, 1), run(method, 2)

    def frozen(U, V, at):
        G, delta, s2 = fuzzy_factor(shares(before), at), uncertainty(at), at.var(axis=0).sum()
        fuzziness = beta * s2 * (w * delta * (U - U**m)).sum()
        return objective(U, (1 + alpha * delta) * distances(X, V) + G) + fuzziness

    assert_stationary(frozen(shares(before), V, at=before.centers), V, after.centers)
    assert_best_memberships(frozen(U, after.centers, at=after.centers), shares(after))


@pytest.mark.parametrize(("name", "alpha"), [("flicm", 0), ("dflicm", 2)])
def test_their_fixed_points_are_not_stationary_for_the_printed_objectives(name, alpha):
    def printed(U, V):
        gain = 1 + alpha * uncertainty(V)
        return (gain * U**m * distances(X, V) + fuzzy_factor(U, V)).sum()

    before, end = (run(fz.METHODS[name](m=m), t, weights=np.ones(n)) for t in (200, 201))
    assert shares(end) == pytest.approx(shares(before), abs=1e-12)
    assert lagrangian_slope(printed(U, end.centers), U, 1 - U.sum(axis=0))(shares(end)) > 1
    assert lagrangian_slope(printed(shares(end), V), V)(end.centers) > 1


def test_flicms_printed_objective_is_least_where_each_pixel_favours_its_farther_centre():
    D, W = distances(X, START), OMEGA.sum(axis=0)
    u = (W * D[0] + D[1]) / ((1 + W) * (D[0] + D[1]))
    assert_best_memberships((U**2 * D + ((1 - U) ** 2 * D) @ OMEGA).sum(), [u, 1 - u])
    assert ((u > 0.5) == (D[0] > D[1])).all()


def test_fcs():
    mean = np.average(X, axis=0, weights=w, keepdims=True)
    eta = 0.01  # small enough to leave every cost positive
    assert_both_updates(
        fz.methods.fcs(eta, m), lambda V: distances(X, V) - eta * distances(mean, V)
    )


def test_dsfcm_n():
    method, omega = fz.methods.dsfcm_n(sparsity=0.25, m=m), OMEGA + np.eye(n)
    before, after = (run(method, t, weights=np.ones(n)) for t in (1, 2))
    old, new = (result.details.deviations.reshape(n, p) for result in (before, after))
    prices = np.outer(omega.sum(axis=0), 0.25 * X.std(axis=0))

    def fit(U, V, E):
        return (U**m * (distances(X - E, V) @ omega)).sum()

    assert_stationary(fit(shares(before), V, old), V, after.centers)
    assert_best_memberships(fit(U, after.centers, new), shares(after))

    # |e| has a corner at 0. An error rests there if the fit's slope is less than its price.
    E, mended = sp.symarray("e", (n, p), real=True), new != 0
    assert 0 < mended.sum() < mended.size
    J = fit(shares(before), after.centers, np.where(mended, E, 0)) + (prices * abs(E)).sum()
    assert_stationary(J, E[mended], new[mended])
    J = fit(shares(before), after.centers, E)
    assert (abs(evaluated([J.diff(e) for e in E[~mended]], E, new)) < prices[~mended]).all()


# Uncertain memberships


def test_ifcm():
    t = X[:, :1] / 10
    r = (1 - t**0.6) ** (1 / 0.6)
    triples, Z = np.hstack([t, r, 1 - t - r]), sp.symarray("z", (c, 3), real=True)
    method = fz.methods.ifcm(0.6, m, value_range=(0, 1))
    before, after = (
        fz.cluster(t, c, method, sample_weight=w, init=[0.25, 0.6], max_iter=steps, tol=0)
        for steps in (1, 2)
    )
    centers = after.history.centers[-1]
    assert_stationary(objective(shares(before), distances(triples, Z)), Z, centers)
    assert_best_memberships(objective(U, distances(triples, centers)), shares(after))


@pytest.mark.parametrize(("end", "outwards"), [(0, -1), (1, 1)], ids=["left", "right"])
def test_no_pull_within_its_bounds_takes_a_type_reduced_mean_further_out(end, outwards):
    x, b, a = np.array([[1.0, 2, 4, 7, 9], [5, 8, 10, 8, 5], [1, 3, 6, 3, 1]])
    theta = sp.symarray("theta", len(x), positive=True)
    mean = theta @ x / theta.sum()

    def is_extreme(v):
        raised = outwards * (x - v) > 0
        at_v, *slopes = evaluated([mean, *map(mean.diff, theta)], theta, np.where(raised, b, a))
        return np.isclose(at_v, v) and ((outwards * np.array(slopes) > 0) == raised).all()

    found = type_reduce(x, a[None], b[None])[0, end]
    assert is_extreme(found)
    assert not is_extreme(1.01 * found)


# Superpixels and features


def test_sffcm():
    image, method = fz.datasets.photo("coffee")[::20, ::20], fz.methods.sffcm(m, seeds=6)
    before, after = (fz.segment(image, c, method, max_iter=t, tol=0) for t in (1, 2))
    superpixels = after.details.superpixels.ravel()
    _, first, areas = np.unique(superpixels, return_index=True, return_counts=True)
    old, new = (result.memberships.reshape(c, -1)[:, first] for result in (before, after))
    U, V = sp.symarray("u", new.shape, positive=True), sp.symarray("v", (c, 3), real=True)

    def J(U, V):
        return (areas * U**m * distances(after.details.features, V)).sum()

    assert_stationary(J(old, V), V, after.details.centers)
    assert_stationary(J(U, after.details.centers), U, new, 1 - U.sum(axis=0))


ETA = X.mean(axis=0) / X.var(axis=0, ddof=1)


def weighted_objective(U, V, F, S):
    D = (ETA * F[:, None] * (X - V[:, None]) ** 2).sum(axis=-1)
    return (U**m * D).sum() / S + n / c * (F * log(ETA * F)).sum()


@pytest.mark.parametrize(("name", "rows"), [("feature_reduction", 1), ("isa_amfr", c)])
def test_feature_reduction_and_isa_amfr_with_its_separation_frozen(name, rows):
    before, after = (run(fz.METHODS[name](m, prune=False), t, X, np.ones(n)) for t in (1, 2))
    old, new = (result.details.weights.reshape(rows, p) for result in (before, after))
    S = separation(after.centers, ETA * old, X.var(axis=0)) if name == "isa_amfr" else 1
    F = sp.symarray("f", (rows, p), positive=True)

    assert_stationary(weighted_objective(shares(before), V, old, S), V, after.centers)
    J = weighted_objective(shares(before), after.centers, F, S)
    assert_stationary(J, F, new, 1 - F.sum(axis=1))
    assert_best_memberships(weighted_objective(U, after.centers, new, S), shares(after))


def test_isa_amfrs_centres_are_not_stationary_if_the_separation_moves_with_them():
    end = run(fz.methods.isa_amfr(m, prune=False), 100, X, np.ones(n))
    F = end.details.weights
    S = min(ETA * F @ (V[0] - V[1]) ** 2, key=lambda gap: evaluated([gap], V, end.centers))
    frozen = separation(end.centers, ETA * F, X.var(axis=0))
    assert evaluated([S], V, end.centers) == pytest.approx(frozen)
    assert_stationary(weighted_objective(shares(end), V, F, frozen), V, end.centers)
    assert lagrangian_slope(weighted_objective(shares(end), V, F, S), V)(end.centers) > 0.01


# Three classics


def test_kernel_fcm_lowers_a_roof_in_each_step_and_ends_where_its_objective_is_level():
    sigma2 = np.average(distances(X, np.average(X, 0, w, keepdims=True))[0], weights=w)
    q = sp.Symbol("q")
    rho = sigma2 * (1 - sp.exp(-q / sigma2))
    cost, fade = (np.vectorize(sp.Lambda(q, f)) for f in (rho, rho.diff(q)))
    before, after, end = (run(fz.methods.kernel_fcm(m=m), t) for t in (1, 2, 100))

    roof = objective(shares(before), fade(distances(X, before.centers)) * distances(X, V))
    assert_stationary(roof, V, after.centers)
    assert_best_memberships(objective(U, cost(distances(X, after.centers))), shares(after))
    assert_stationary(objective(shares(end), cost(distances(X, V))), V, end.centers)


def test_pcm_needs_no_multiplier():
    A = w * eq.memberships(distances(X, START), m) ** m
    eta = np.average(distances(X, START), axis=1, weights=A, keepdims=True)
    before, after = (run(fz.methods.pcm(m), t) for t in (1, 2))

    def J(U, V):
        return objective(U, distances(X, V)) + (w * eta * (1 - U) ** m).sum()

    assert_stationary(J(shares(before), V), V, after.centers)
    assert_stationary(J(U, after.centers), U, shares(after))


def test_gustafson_kessel():
    before, after = (run(fz.methods.gustafson_kessel(m), t) for t in (1, 2))
    maps = cluster_shapes(X, w * shares(before) ** m, after.centers)["maps"]
    rulers, M = maps @ maps.mT, sp.symarray("M", (c, p, p), real=True)

    def J(U, V, M):
        offsets = X - V[:, None]
        return objective(U, (offsets @ M * offsets).sum(axis=-1))

    volumes = [sp.Matrix(ruler).det() - 1 for ruler in M]
    assert_stationary(J(shares(before), V, rulers), V, after.centers)
    assert_stationary(J(shares(before), after.centers, M), M, rulers, volumes)
    assert_best_memberships(J(U, after.centers, rulers), shares(after))


# Our own two


def test_each_place_of_a_template_is_at_the_bound_towards_which_its_cost_falls():
    evidence, best = np.random.default_rng(0).normal(size=(8, 3)), np.arange(8) % 2
    T = sp.symarray("T", (2, 3), real=True)
    J = (evidence.clip(min=0) - T[best] * evidence).sum()
    slopes = np.array([J.diff(place) for place in T.flat], dtype=float)  # J is linear in T
    found = patches.new_templates(evidence, best, np.zeros(T.shape)).ravel()
    assert set(found) == {0, 1}
    assert ((slopes < 0) == found).all()


def test_the_shares_of_the_templates(monkeypatch):
    chosen, choose = [], patches.best_templates

    def watched(*arrays):
        chosen.append(choose(*arrays))
        return chosen[-1]

    monkeypatch.setattr(patches, "best_templates", watched)
    method = fz.methods.robust(window=3, templates=4)
    result = fz.segment(fz.datasets.shapes(32, noise=20).image, 2, method, max_iter=1, tol=0)
    counts = np.bincount(chosen[0][0] // 8, minlength=4)  # each template has eight positions
    pi = sp.symarray("pi", 4, positive=True)
    assert_stationary(-counts @ log(pi) / counts.sum(), pi, result.details.shares, [1 - pi.sum()])


def test_bonded_features():
    pairs, b = np.array([[0, 0, 1, 2, 3, 4], [1, 3, 2, 5, 4, 5]]), np.array([2, 0.5, 1, 3, 0.1, 4])
    Z = sp.symarray("z", (n, p), real=True)
    J = w @ ((Z - X) ** 2).sum(axis=1) + b @ ((Z[pairs[0]] - Z[pairs[1]]) ** 2).sum(axis=1)
    assert_stationary(J, Z, drawn_together(X, w, pairs, b))
