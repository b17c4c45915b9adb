"""The equations of fuzzy c-means, in the book's symbols.

There are n samples (index k), p features (index j) and c clusters (index i)::

    X  (n, p)  samples        V  (c, p)  centres        D  (c, n)  costs
    w  (n,)    weights        U  (c, n)  memberships    A  (c, n)  pulls

Centres of shape (c, r, p) are r runs side by side; D, U and A are then (c, r, n).
"""

import numpy as np

from ..arrays import Floats, Integers


def squared_distances(X: Floats, V: Floats, xx: Floats | None = None) -> Floats:
    """D_ik = ‖x_k − v_i‖² = ‖x_k‖² − 2 v_i·x_k + ‖v_i‖².

    X is (n, p) and V is (c, p); returns (c, n). xx is ‖x_k‖², if that is at hand.
    """
    if X.shape[1] == 1:  # with one feature, nothing is quicker than subtracting
        D = np.subtract(V, X.T, dtype=float)
        return np.square(D, out=D)
    vv = np.vecdot(V, V)[..., None]
    D = -2.0 * V @ X.T
    D += np.vecdot(X, X) if xx is None else xx
    D += vv
    # Where x is almost v the three terms cancel and digits are lost: subtract directly there.
    close = np.flatnonzero(D < 1e-6 * vv)
    if close.size:
        i, k = np.divmod(close, len(X))
        D.flat[close] = ((X[k] - V.reshape(-1, X.shape[1])[i]) ** 2).sum(axis=1)
    return D


def memberships(D: Floats, m: float) -> Floats:
    """u_ik = D_ik^(−1/(m−1)) / Σ_l D_lk^(−1/(m−1)).

    D is (c, n); returns (c, n), with columns that sum to one. At m = 1 the least cost takes all.
    """
    nearest = D.min(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        U = nearest / D  # between 0 and 1, so that no power of it overflows
    if nearest.min() <= 0:  # a sample on a centre belongs to that centre alone; ties share
        on_center = nearest <= 0
        U[:, on_center] = D[:, on_center] == nearest[on_center]
    if m != 2:  # at m = 2 the exponent is 1
        U **= 1 / (m - 1) if m > 1 else np.inf
    U *= 1 / U.sum(axis=0)
    return U


def pulls(U: Floats, w: Floats, m: float) -> Floats:
    """a_ik = w_k u_ik^m: how hard sample k pulls on centre i.

    U is (c, n) and w is (n,); returns (c, n).
    """
    A = U**m
    A *= w
    return A


def center_sums(A: Floats, X: Floats) -> tuple[Floats, Floats]:
    """The moment Σ_k a_ik x_k, of shape (c, p), and the mass Σ_k a_ik, of shape (c, 1)."""
    return A @ X, A.sum(axis=-1, keepdims=True)


def centers(moment: Floats, mass: Floats, V: Floats) -> Floats:
    """v_i = Σ_k a_ik x_k / Σ_k a_ik, from the two sums that center_sums returns.

    Returns (c, p). A centre on which nothing pulls keeps its row of V, the old centres.
    """
    return np.divide(moment, mass, out=V.astype(float), where=mass > 0)


def weighted_mean(X: Floats, A: Floats, V: Floats) -> Floats:
    """The centre update in one call, from the samples, their pulls and the old centres."""
    return centers(*center_sums(A, X), V)


def variances(X: Floats, w: Floats | None) -> Floats:
    """Each feature's weighted variance Σ_k w_k (x_kj − x̄_j)² / Σ_k w_k, of shape (p,)."""
    return np.average((X - np.average(X, axis=0, weights=w)) ** 2, axis=0, weights=w)


def objective(A: Floats, D: Floats) -> Floats:
    """J = Σ_i Σ_k a_ik D_ik, for A and D of shape (c, n)."""
    return np.vecdot(A, D).sum(axis=0)


def labels(U: Floats) -> Integers:
    """Each sample's cluster of largest membership, (n,). Rounding does not decide ties."""
    return np.argmax(U >= U.max(axis=0) - 1e-10, axis=0)


def center_gaps(V: Floats) -> Floats:
    """‖v_i − v_l‖ for every pair of centres, (c, c), with infinity on the diagonal."""
    gaps = np.sqrt(squared_distances(V, V))
    np.fill_diagonal(gaps, np.inf)
    return gaps
