"""Find the classes in a mask or a truth that was painted, shrunk or saved with loss.

Differences of colour are measured as shares of the picture's whole contrast.
"""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ..arrays import Array, Booleans, Floats, Integers
from ..core import equations as eq
from ..core.samples import distinct_samples
from ..inputs import Data
from .raster import Raster

FLAT = 0.06  # the most that a class varies within 3 × 3 pixels
SAME, ALIKE = 0.02, 0.12  # colours this near are one class: always, and unless both fill areas
TIE = 1.5  # the ratio of a pixel's distances to two classes, below which it lies in both
LEAST_CONTRAST = 16  # whole numbers that are closer are class numbers, and have no blends
RARE = 0.01  # of the pixels
MOST_COLOURS = 32


@dataclass(frozen=True, eq=False)
class Painting:
    """A picture of flat regions.

    Attributes:
        labels: Each pixel's class, as a row of ``colours``; −1 where it is not painted.
        colours: (classes, channels), as a viewer shows them.
        indices: (classes,), their places in the file's palette; NaN if it has none.
        is_solid: (classes,), whether each fills 3 × 3 pixels anywhere.
        contrast: The distance between the picture's extreme colours.
        ties: Where soft edges leave a pixel half in another class; None if the edges are hard.
    """

    labels: Integers
    colours: Floats
    indices: Floats
    is_solid: Booleans
    contrast: float
    ties: Booleans | None = None

    @property
    def areas(self) -> Integers:
        return self.count(self.labels >= 0)

    def count(self, where: Booleans) -> Integers:
        """How many of these pixels each class has."""
        return np.bincount(self.labels[where & (self.labels >= 0)], minlength=len(self.colours))

    def pixels(self, chosen: Booleans) -> Booleans:
        """Where the chosen classes are."""
        return np.append(chosen, False)[self.labels]


def exact_painting(raster: Raster) -> Painting:
    """A class for each distinct value. Some pixel must be painted."""
    samples = distinct_samples(Data(raster.values, raster.covered))
    colours = replace(raster, values=samples.X.astype(raster.values.dtype)).colours.astype(float)
    is_solid = np.zeros(len(colours) + 1, dtype=bool)
    is_solid[samples.index[_ranges(samples.index) == 0]] = True
    indices = np.full(len(colours), np.nan) if raster.palette is None else samples.X[:, 0]
    extremes = np.vstack([colours, 0 * colours[0]]) if raster.is_feathered else colours
    contrast = float(np.linalg.norm(np.ptp(extremes, axis=0)))
    return Painting(samples.index, colours, indices, is_solid[:-1], contrast)


def meant_painting(raster: Raster, exact: Painting) -> Painting | None:
    """The classes without their soft edges; None if the picture is not made of flat regions."""
    is_inexact = raster.is_lossy or raster.is_feathered
    return _hardened(exact) if _has_soft_edges(exact, is_inexact) else exact


def _has_soft_edges(exact: Painting, is_inexact: bool) -> bool:
    """Whether the values that fill no area were left by blending or by compression."""
    slivers = exact.pixels(~exact.is_solid)
    is_whole = not (exact.colours % 1).any()
    if not slivers.any() or (is_whole and exact.contrast < LEAST_CONTRAST):
        return False
    if is_inexact or np.sum(~exact.is_solid) > max(8, int(exact.is_solid.sum())):
        return True
    at, along = np.nonzero(slivers), []
    for axis, length in enumerate(slivers.shape):
        sides = [(*at[:axis], (at[axis] + s).clip(0, length - 1), *at[axis + 1 :]) for s in (-1, 1)]
        own, before, after = (exact.colours[exact.labels[where]] for where in (at, *sides))
        first, second, whole = np.linalg.norm([own - before, after - own, after - before], axis=2)
        is_between = (first * second > 0) & (first + second < 1.05 * whole)
        along.append(is_between & (whole >= LEAST_CONTRAST * is_whole))
    if np.sum(~exact.is_solid) == 1 and np.any(along, axis=1).sum() > 1:
        return False  # an outline: blending would leave other values where an edge turns
    is_blend = np.any(along, axis=0)
    n_edge = np.count_nonzero(np.diff(exact.labels))
    return bool(is_blend.sum() >= 0.5 * len(is_blend) and is_blend.sum() >= 0.1 * n_edge)


def _hardened(exact: Painting) -> Painting | None:
    """Give each pixel of a soft edge to the class that covers most of it.

    None if the picture is not made of flat regions, or has colours that none of them explains.
    """
    from scipy import ndimage

    is_painted, shades = exact.labels >= 0, exact.colours.astype(np.float32)
    variation = np.sqrt(sum(_ranges(channel[exact.labels]) ** 2 for channel in shades.T))
    is_flat = is_painted & (variation <= FLAT * exact.contrast)
    kept = _class_colours(exact, is_flat, is_even=variation == 0)
    if not 0 < len(kept) <= MOST_COLOURS:
        return None
    if len(kept) == 1:
        offsets = np.linalg.norm(exact.colours - exact.colours[kept], axis=1)
        if offsets.max() <= 2 * ALIKE * exact.contrast:  # one paint, on a transparent ground
            labels = exact.labels.clip(max=0)
            return Painting(labels, exact.colours[kept], exact.indices[kept], np.ones(1, bool), 0)
        kept.append(int(offsets.argmax()))  # the other class is all thin lines
    kept.sort()
    distances = np.sqrt(eq.squared_distances(exact.colours, exact.colours[kept]))
    labels = np.append(distances.argmin(axis=0), -1)[exact.labels]
    classes = Painting(
        labels, exact.colours[kept], exact.indices[kept], np.ones(len(kept), bool), exact.contrast
    )

    is_flat &= exact.pixels(distances.min(axis=0) <= FLAT * exact.contrast)  # not a gentle slope
    is_edge = is_painted & ~is_flat
    is_foreign = _distances_from_blends(exact.colours, classes.colours) > 2 * ALIKE * exact.contrast
    if is_edge.sum() > is_flat.sum() or exact.areas[is_foreign].sum() > RARE / 4 * is_painted.sum():
        return None

    # Between black and white lies grey, which may be a class too: so ask which classes are near.
    depths = ndimage.distance_transform_cdt(~is_flat)[is_edge]
    width = np.quantile(depths, 0.9) if len(depths) else 0
    is_near = _classes_near(classes, is_flat, is_edge, reach=2 + 2 * int(width))
    is_thin = is_near.sum(axis=0) < 2  # a line or a speck, which may be of any class
    costs = np.where(is_near | is_thin, distances[:, exact.labels[is_edge]], np.inf)
    nearest, second = np.partition(costs, 1, axis=0)[:2]
    if np.sum(is_thin & (second < TIE * nearest)) > RARE / 4 * is_painted.sum():
        return None  # many are halfway between two classes, and so may be a class of their own
    ties = np.zeros(labels.shape, dtype=bool)
    labels[is_edge], ties[is_edge] = costs.argmin(axis=0), second < TIE * nearest
    return replace(classes, ties=ties)


def strays(painting: Painting) -> Booleans:
    """The rare values that are no class: specks, one dab, or a strip along the picture's frame."""
    from scipy import ndimage

    areas, labels = painting.areas, painting.labels
    is_rare, inner = areas < RARE * areas.sum(), np.zeros(labels.shape, dtype=bool)
    if not is_rare.any() or painting.is_solid.sum() > MOST_COLOURS:  # or they number small objects
        return np.zeros(len(areas), dtype=bool)
    rows, columns = (max(2, side // 64) for side in labels.shape[-2:])
    inner[..., rows:-rows, columns:-columns] = True
    is_stray = (areas < min(32, RARE / 10 * areas.sum())) | (painting.count(inner) < areas / 3)
    for i in np.flatnonzero(is_rare & ~is_stray & ~painting.is_solid):
        _, n_pieces = ndimage.label(labels == i, np.ones((3,) * labels.ndim))
        is_stray[i] = areas[i] < 4 * n_pieces
    return is_stray & is_rare


def without(painting: Painting, is_stray: Booleans) -> Painting:
    """Give each pixel of these classes to the most similar class that lies beside it."""
    if not is_stray.any():
        return painting
    where, labels = painting.pixels(is_stray), painting.labels.copy()
    is_near = _classes_near(painting, ~where, where, reach=1)
    distances = eq.squared_distances(painting.colours, painting.colours)[:, labels[where]]
    nearest = np.where(is_near, distances, np.inf).argmin(axis=0)
    labels[where] = np.where(is_near.any(axis=0), nearest, -1)
    return replace(painting, labels=labels)


def _ranges(picture: Array) -> Array:
    """The largest value less the smallest, within 3 × 3 pixels."""
    low, high = picture, picture
    for axis in (-2, -1):
        ends = [(0, 0)] * picture.ndim
        ends[axis] = (1, 1)
        low, high = (np.moveaxis(np.pad(x, ends, mode="edge"), axis, 0) for x in (low, high))
        low = np.moveaxis(np.minimum(np.minimum(low[:-2], low[2:]), low[1:-1]), 0, axis)
        high = np.moveaxis(np.maximum(np.maximum(high[:-2], high[2:]), high[1:-1]), 0, axis)
    return high - low


def _class_colours(exact: Painting, is_flat: Booleans, is_even: Booleans) -> list[int]:
    """The values that stand for classes: the commonest flat one, the next unlike it, and so on."""
    flat_areas, even_areas = exact.count(is_flat), exact.count(is_even)
    fills_areas = even_areas >= np.maximum(RARE * is_flat.size, exact.areas / 2)
    apart = np.where(fills_areas, SAME, ALIKE) * exact.contrast
    if exact.colours.shape[1] == 1 and exact.contrast >= LEAST_CONTRAST:
        apart[fills_areas & (exact.colours[:, 0] < LEAST_CONTRAST)] = 0  # as 0, 1 and 2 beside 255
    all_flat, kept = flat_areas.copy(), list[int]()
    while flat_areas.any() and len(kept) <= MOST_COLOURS:
        best = int(flat_areas.argmax())
        distances = np.linalg.norm(exact.colours - exact.colours[best], axis=1)
        is_alike, is_same = distances <= apart, distances <= FLAT / 2 * exact.contrast
        # A class's values crowd round one, where those of a slope or of shading spread evenly.
        crowd = flat_areas[is_same].sum()
        if crowd >= max(4, RARE / 100 * is_flat.size, 0.55 * all_flat[is_alike].sum()):
            kept.append(best)
        flat_areas[is_alike] = 0
    return kept


def _distances_from_blends(colours: Floats, classes: Floats) -> Floats:
    """How far each colour is from the nearest mixture of two classes."""
    least = np.full(len(colours), np.inf)
    for first, second in combinations(classes, 2):
        axis = second - first
        shares = ((colours - first) @ axis / (axis @ axis or 1)).clip(0, 1)
        least = np.minimum(least, np.linalg.norm(colours - first - np.outer(shares, axis), axis=1))
    return least


def _classes_near(painting: Painting, sure: Booleans, asked: Booleans, reach: int) -> Booleans:
    """(classes, asked pixels): whether the class has a sure pixel within reach."""
    from scipy import ndimage

    labels = np.where(sure, painting.labels, -1)
    is_near = np.zeros((len(painting.colours), asked.sum()), bool)
    for i in np.flatnonzero(painting.count(sure)):
        is_near[i] = ndimage.maximum_filter(labels == i, 2 * reach + 1)[asked]
    return is_near
