"""The equations of ``robust``: weigh each pixel's evidence, and cluster patches of it.

evidence   (maps, *shape)  ln of how much likelier a pixel is in a cluster than outside it
P          (n, s)          patches of evidence, each of s pixels
templates  (K, s)          shapes, with 1 for inside and 0 for outside
turns      (8, s)          the orders in which a square's pixels lie when turned or mirrored
"""

import numpy as np

from ...arrays import Floats, Integers

LEAST_SHARE = 1e-5  # of a histogram's bin
BATCH = 512


def log_likelihoods(bins: Integers, labels: Integers, w: Floats, c: int) -> Floats:
    """ln L_ik: the sum, over channels, of ln of the share of cluster i that is in pixel k's bin.

    bins is (n, p), and labels and w are (n,). Returns (c, n).
    """
    total = np.zeros((c, len(bins)))
    for b in bins.T:
        size = int(b.max()) + 1
        counts = np.bincount(labels * size + b, w, c * size).reshape(c, size)
        shares = counts / counts.sum(axis=1, keepdims=True).clip(1e-300)
        total += np.log(shares + LEAST_SHARE)[:, b]
    return total


def independence(residuals: Floats) -> float:
    """1 if the (n, p) channels' noise is independent, and 1/p if they are copies of one another."""
    signs = np.sign(residuals)
    agreement = signs.T @ signs
    varies = np.diag(agreement) > 0
    lengths = np.sqrt(np.diag(agreement)[varies])
    correlation = agreement[varies][:, varies] / np.outer(lengths, lengths)
    return float(varies.sum() / (correlation**2).sum()) if varies.any() else 1.0


def evidence(log_L: Floats, nearby: Floats) -> Floats:
    """e_ik = ln(L_ik / the other clusters' mean L, weighted by how common each is nearby)."""
    L, others = np.exp(log_L - log_L.max(axis=0)) + 1e-12, 1 - np.eye(len(log_L))
    return np.log(L * (others @ nearby) / (others @ (nearby * L)))


def square_turns(side: int) -> Integers:
    """The eight orders of a square's pixels."""
    square = np.arange(side**2).reshape(side, side)
    return np.array([np.rot90(face, k).ravel() for face in (square, square.T) for k in range(4)])


def best_templates(P: Floats, templates: Floats, penalties: Floats) -> tuple[Integers, Floats]:
    """Each patch's cheapest template, and its cost: the evidence against it, plus its penalty."""
    T, chosen = np.column_stack([templates, -penalties]).astype(np.float32), []
    for first in range(0, len(P), BATCH):
        part = np.pad(P[first : first + BATCH], [(0, 0), (0, 1)], constant_values=1)
        chosen.append((part.astype(np.float32) @ T.T).argmax(axis=1))
    best = np.concatenate(chosen)
    return best, P.clip(min=0).sum(axis=1) - np.vecdot(P, templates[best]) + penalties[best]


def new_templates(P: Floats, best: Integers, templates: Floats) -> Floats:
    """A template is inside wherever its patches' evidence adds up to more than 0."""
    from scipy.sparse import coo_array

    sums = coo_array((np.ones(len(P)), (best, range(len(P)))), (len(templates), len(P))) @ P
    return np.where(abs(sums) < 1e-6, templates, sums > 0)
