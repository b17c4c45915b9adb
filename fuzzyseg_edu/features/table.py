"""An image as a table, with a row for each superpixel and a column for each feature."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Booleans, Floats, Integers
from ..inputs import Image, Span
from .canvas import Canvas
from .maps import GROUPS, feature_groups, group_of, maps_on
from .pooling import Members, weighted_means
from .superpixels import borders, slic_on

ROUNDING = 1e-6  # what single precision leaves of a constant feature


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """Superpixels and their pooled features.

    Attributes:
        values: (n, p), in the units of :func:`feature_maps`.
        names: The p features' names.
        superpixels: Each pixel's row of the table; −1 where masked.
    """

    values: Floats
    names: tuple[str, ...]
    superpixels: Integers

    @property
    def scaled(self) -> Floats:
        """What ISA_AMFR clusters by default: the stretched columns, moved to start at 1."""
        return 1 + self.stretched

    @property
    def stretched(self) -> Floats:
        """Each column stretched from 0 to 1, and position to 0.5 only.

        Grey is stretched by √3, so that it counts as much as three equal channels.
        """
        span = np.ptp(self.values, axis=0)
        unit = (self.values - self.values.min(axis=0)) / np.where(span > ROUNDING, span, np.inf)
        lengths = {"row": 0.5, "column": 0.5, "grey": np.sqrt(3)}
        return unit * [lengths.get(name, 1) for name in self.names]

    def in_group(self, *groups: str) -> Booleans:
        """Which features belong to any of these groups."""
        return np.array([group_of(name) in groups for name in self.names])

    def morans_i(self) -> Floats:
        """For each feature, the mean product of its z-scores over pairs of adjacent superpixels."""
        ((k, r), _), X = borders(self.superpixels), self.scaled
        z = (X - X.mean(axis=0)) / np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
        return (z[k] * z[r]).sum(axis=0) / max(len(k), 1)


def feature_table(
    image: ArrayLike | Image,
    seeds: int = 400,
    groups: Iterable[str] = GROUPS,
    compactness: float = 20.0,
    value_range: Span | None = None,
) -> FeatureTable:
    """Cut an image by :func:`slic`, and :func:`pool` each of its :func:`feature_maps`."""
    return table_on(Canvas.of(image, value_range), feature_groups(groups), seeds, compactness)


def table_on(
    canvas: Canvas, groups: tuple[str, ...], seeds: int, compactness: float
) -> FeatureTable:
    superpixels = slic_on(canvas, seeds, compactness)
    members = Members(canvas.data.valid(superpixels))
    pooled = {
        name: members.pool(values[canvas.valid], weighted_means)
        for name, values in maps_on(canvas, groups)
    }
    return FeatureTable(np.column_stack(list(pooled.values())), tuple(pooled), superpixels)
