"""Sum up each superpixel's pixels in one number.

Here y holds the values of several superpixels, one superpixel after another and each in rising
order, and sizes says how many belong to each.
"""

from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Booleans, Floats, Integers
from ..inputs import Image, image_data, label_array, one_of

Rule = Callable[[Floats, Integers], Floats]

BATCH_PIXELS = 16_000


def deviations(y: Floats, sizes: Integers) -> Floats:
    """ρ_r = Σ_r' |y_r − y_r'| / (s − 1) within each superpixel, by way of running sums."""
    firsts = np.cumsum(sizes) - sizes
    s, rank = sizes.repeat(sizes), np.arange(len(y)) - firsts.repeat(sizes)
    y = y - y[firsts].repeat(sizes)  # ρ is unchanged, and the sums lose fewer digits
    below = np.cumsum(y) - y
    below -= below[firsts].repeat(sizes)
    total = np.add.reduceat(y, firsts).repeat(sizes)
    return abs((2 * rank - s) * y + total - 2 * below) / np.maximum(s - 1, 1)


def weighted_means(y: Floats, sizes: Integers) -> Floats:
    """Σ_r ω_r y_r, with ω_r ∝ exp(−ρ_r / σ) and σ the superpixel's mean ρ."""
    firsts = np.cumsum(sizes) - sizes
    span = y[firsts + sizes - 1] - y[firsts]
    # Units cancel in ρ/σ, and with a span of 1 no superpixel can swamp another's running sums.
    rho = deviations(y / np.where(span > 0, span, 1).repeat(sizes), sizes)
    sigma = np.add.reduceat(rho, firsts) / sizes
    omega = np.exp(rho / np.where(sigma > 0, -sigma, -1).repeat(sizes))
    return np.add.reduceat(omega * y, firsts) / np.add.reduceat(omega, firsts)


def medians(y: Floats, sizes: Integers) -> Floats:
    """Each superpixel's middle value."""
    firsts = np.cumsum(sizes) - sizes
    return (y[firsts + (sizes - 1) // 2] + y[firsts + sizes // 2]) / 2


def means(y: Floats, sizes: Integers) -> Floats:
    """Each superpixel's plain mean."""
    return np.add.reduceat(y, np.cumsum(sizes) - sizes) / sizes


RULES: dict[str, Rule] = {"weighted": weighted_means, "median": medians, "mean": means}


def pool(values: ArrayLike | Image, superpixels: ArrayLike, rule: str = "weighted") -> Floats:
    """One value for each of n superpixels: (n,) from a map, or (n, p) from p channels.

    Args:
        values: A (rows, columns) map, or a (rows, columns, p) image.
        superpixels: Numbers from 0 to n − 1, and −1 for pixels to leave out.
        rule: ``"mean"``, ``"median"``, or ISA_AMFR's ``"weighted"`` mean, in which a pixel counts
            less the more it differs from the others.
    """
    one_of(rule, "rule", list(RULES))
    numbers = label_array(superpixels, "superpixels")
    is_map = np.ndim(values.pixels if isinstance(values, Image) else values) == 2
    data = image_data(values, numbers >= 0, "auto" if is_map or isinstance(values, Image) else -1)
    inside = data.valid(numbers)
    if inside.max() >= len(inside) or not np.bincount(inside).all():
        raise ValueError("Superpixels must be numbered from 0, with no number left out or masked.")
    members = Members(inside)
    pooled = np.column_stack([members.pool(y, RULES[rule]) for y in data.valid(data.values).T])
    return pooled[:, 0] if is_map else pooled


class Members:
    """Which pixels each superpixel holds, worked out once for all features."""

    def __init__(self, numbers: Integers) -> None:
        self.sizes = np.bincount(numbers)
        order = np.argsort(numbers.astype(np.min_scalar_type(len(self.sizes))), kind="stable")
        bounds = np.append(0, np.cumsum(self.sizes))
        # Whole superpixels are taken in batches that stay in the cache.
        cuts = np.unique(np.searchsorted(bounds, [*range(0, len(order), BATCH_PIXELS), len(order)]))
        self.batches = [(order[bounds[a] : bounds[b]], self.sizes[a:b]) for a, b in pairwise(cuts)]

    def pool(self, values: Array, rule: Rule) -> Floats:
        """Apply a rule to one value for each pixel."""
        return np.concatenate([rule(_rising(values[at], s), s) for at, s in self.batches])

    def medians(self, maps: Iterable[Array], valid: Booleans) -> Floats:
        """A column of medians for each map."""
        return np.column_stack([self.pool(values[valid], medians) for values in maps])


def _rising(values: Array, sizes: Integers) -> Floats:
    """Sort within each superpixel."""
    order = np.argsort(values)
    owners = np.arange(len(sizes), dtype=np.min_scalar_type(len(sizes))).repeat(sizes)
    return values[order[np.argsort(owners[order], kind="stable")]].astype(float)
