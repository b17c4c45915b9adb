"""APD and Fuzzy-APD: how much sparser are a sample's surroundings than its neighbours'?

Neighbours here are near in *value*, not in the image. Equal samples are handled once: row k of
``near`` lists distinct samples, and row k of ``share`` says how much each counts.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from .api import cluster
from .arrays import Floats, Integers
from .core.samples import distinct_samples
from .fitting import Seed
from .inputs import ChannelAxis, Data, Image

MOST_PAIRS = 100_000_000
MOST_WITHOUT_TREE = 320  # so few are searched with NumPy alone, which is all that the page has


def nearest(X: Floats, w: Floats, n_neighbors: int) -> tuple[Integers, Floats, Floats]:
    """Each sample's neighbours, their distances and their shares; row k of X occurs w_k times."""
    # Each distinct sample finds itself first, where it stands for its w_k − 1 twins.
    distance, near = _search(X, min(n_neighbors + 1, len(X)))
    seen = np.minimum(np.cumsum(w[near], axis=1) - 1, n_neighbors)
    return near, distance, np.diff(seen, axis=1, prepend=0) / n_neighbors


def detours(X: Floats, near: Integers, labels: Integers, V: Floats) -> Floats:
    """Fuzzy-APD's extra path ‖x_r − its centre‖, to each neighbour r that is in another cluster."""
    homeward = np.linalg.norm(X - V[labels], axis=1)
    return (labels[near] != labels[:, None]) * homeward[near]


def reaches(
    near: Integers, distance: Floats, share: Floats, epsilon: float, detour: Floats | float = 0.0
) -> Floats:
    """reach_kr = max(κ_r, d_kr + detour_kr, ε), where κ_r is r's distance to its last neighbour."""
    kappa = np.max(distance * (share > 0), axis=1)
    return np.maximum(kappa[near], distance + detour).clip(min=epsilon)


def factors(near: Integers, share: Floats, reach: Floats) -> Floats:
    """score_k = the mean over k's neighbours r of R_k / R_r, where R is a sample's mean reach."""
    R = np.vecdot(share, reach)
    if not R.all():
        raise ValueError("Repeated samples have an infinite density: epsilon must be above 0.")
    return R * np.vecdot(share, 1 / R[near])


def outlier_scores(
    X: Any,
    n_neighbors: int = 16,
    fuzzy: bool = True,
    *,
    n_clusters: int = 2,
    epsilon: float | None = None,
    value_range: tuple[float, float] | None = None,
    mask: ArrayLike | None = None,
    rng: Seed = 0,
) -> Floats:
    """Score a table's rows: about 1 for an ordinary one, and above 1.5 or so for an outlier.

    A group of more than ``n_neighbors`` similar samples is its own neighbourhood, and looks normal.
    Equal samples get equal scores. Among equally distant neighbours, the choice is arbitrary.

    Args:
        X: An (n, p) table. An ``Image`` or an array of more axes goes to :func:`outlier_map`.
        n_neighbors: How many neighbours to compare with.
        fuzzy: Fuzzy-APD, which lengthens the paths between FCM's clusters; or APD, which is the
            local outlier factor with a floor under its distances.
        n_clusters: The clusters of Fuzzy-APD.
        epsilon: That floor, in the data's units. By default the usual step between a feature's
            values, and at most 1/255 of the widest feature's range.
        value_range: If given, the floor's default is 1/255 of this range.
        mask: True where a sample is valid. The others score 0.
        rng: The seed of FCM's start.
    """
    is_image = isinstance(X, Image) or np.ndim(X) > 2
    data = inputs.image_data(X, mask) if is_image else inputs.table_data(X, mask)
    return _scores(data, n_neighbors, fuzzy, n_clusters, epsilon, value_range, rng)


def outlier_map(
    image: ArrayLike | Image,
    n_neighbors: int = 16,
    fuzzy: bool = True,
    *,
    channel_axis: ChannelAxis = "auto",
    **options: Any,
) -> Floats:
    """The :func:`outlier_scores` of an image's pixels, in its shape. It takes the same options."""
    if not isinstance(image, Image):
        image = Image(np.asanyarray(image), None, channel_axis)
    elif channel_axis != "auto":
        image = Image(image.pixels, image.mask, channel_axis)
    return outlier_scores(image, n_neighbors, fuzzy, **options)


def _search(X: Floats, count: int) -> tuple[Floats, Integers]:
    """The distances to each row's ``count`` nearest rows, in order, and their indices."""
    if len(X) <= MOST_WITHOUT_TREE:
        D = np.zeros((len(X), len(X)))
        for column in X.T:
            D += np.subtract.outer(column, column) ** 2
        near = np.argsort(D, axis=1, kind="stable")[:, :count]
        return np.sqrt(np.take_along_axis(D, near, axis=1)), near
    from scipy.spatial import KDTree

    return KDTree(X).query(X, k=range(1, count + 1), workers=-1)


def _gaps(X: Floats) -> list[Floats]:
    """The gaps between the distinct values of each feature that varies."""
    return [gaps for column in X.T if (gaps := np.diff(np.unique(column))).size]


def _step(X: Floats, gaps: list[Floats]) -> float:
    """A median, so that neither a remote value nor a feature's offset raises the floor."""
    return float(min([np.ptp(X, axis=0).max() / 255 or 1, *map(np.median, gaps)]))


def _in_whole_steps(X: Floats, gaps: list[Floats]) -> tuple[Floats, float]:
    """Quantised data as whole numbers, with their unit, so that its type cannot decide a tie."""
    offsets = X - X.min(axis=0)
    smallest = min(map(np.min, gaps), default=np.inf)
    if smallest <= offsets.max() <= 2**16 * smallest:
        unit = offsets.max() / round(offsets.max() / smallest)
        steps = (offsets / unit).round()
        if abs(offsets - unit * steps).max() <= min(3e-7 * abs(X).max(), 0.01 * unit):
            return steps, float(unit)
    return X, 1.0


def _scores(
    data: Data,
    n_neighbors: int,
    fuzzy: bool,
    n_clusters: int,
    epsilon: float | None,
    value_range: tuple[float, float] | None,
    rng: Seed,
) -> Floats:
    n_neighbors = inputs.whole_number(n_neighbors, "n_neighbors", 1)
    n_clusters = inputs.whole_number(n_clusters, "n_clusters", 1)
    samples = distinct_samples(data)
    X, w = samples.X, samples.w
    if n_neighbors >= w.sum():
        raise ValueError(f"n_neighbors={n_neighbors} must be below the {w.sum():.0f} samples.")
    if (pairs := len(X) * min(n_neighbors, len(X))) > MOST_PAIRS:
        raise ValueError(
            f"{len(X):,} distinct samples with {n_neighbors} neighbours each need about "
            f"{56 * pairs / 1e9:.0f} GB: use fewer neighbours, or round or thin the samples."
        )
    gaps = _gaps(X)
    if epsilon is None and value_range is not None:
        epsilon = np.ptp(inputs.value_span(value_range)) / 255
    elif epsilon is None:
        epsilon = _step(X, gaps)
    X, unit = _in_whole_steps(X, gaps)
    epsilon = inputs.real_number(epsilon, "epsilon", 0) / unit

    near, distance, share = nearest(X, w, n_neighbors)
    detour: Floats | float = 0.0
    if fuzzy and len(X) >= n_clusters:
        clusters = cluster(X, n_clusters, sample_weight=w, rng=rng)
        detour = detours(X, near, clusters.labels, clusters.centers)
    reach = reaches(near, distance, share, epsilon, detour)
    return samples.expand(factors(near, share, reach), fill=0)
