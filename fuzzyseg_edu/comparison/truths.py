"""Read a ground truth as people paint, shrink and save it."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..arrays import Booleans, Integers
from ..inputs import Data
from ..io.decoding import decode
from ..io.painting import (
    LEAST_CONTRAST,
    SAME,
    Painting,
    exact_painting,
    meant_painting,
    strays,
    without,
)

Value = int | str

MOST_CLASSES = 16  # more objects than this, each with its own value, are not taken for classes


def read_truth(
    path: Path, ignore: Sequence[Value], outside: Sequence[Value], foreground: bool
) -> tuple[Integers, Booleans]:
    """A file's classes, with −1 for pixels that are not scored; and where it says ``outside``."""
    raster = decode(path)
    if raster.values.dtype.kind == "i":  # as in our own label files
        raster = raster.without(raster.values[..., 0] < 0)
    if not raster.covered.any():
        raise ValueError(f"{path} is wholly transparent, so it has no classes.")
    exact = exact_painting(raster)
    painting = meant_painting(raster, exact)
    if painting is None or (raster.is_lossy and 0 < exact.contrast < LEAST_CONTRAST):
        raise ValueError(
            f"The classes of {path} cannot be told from its soft edges or its shading: paint it in "
            "flat colours with hard edges, and save it as a PNG."
        )
    is_stray = strays(painting) & ~_named(painting, [*ignore, *outside])
    has_clear_background = not raster.covered.all() and np.sum(~is_stray) == 1
    if not foreground and np.sum(~is_stray) > 1:  # or else the specks are what is to be found
        painting = without(painting, is_stray)

    labels = _numbered(painting)
    if foreground:
        labels = np.where(labels < 0, -1, ~painting.pixels(_named(painting, [0])))
    if has_clear_background:
        labels = raster.covered.astype(np.int32)
    if painting.ties is not None:
        labels[painting.ties] = -1
    is_ignored, is_outside = (painting.pixels(_named(painting, v)) for v in (ignore, outside))
    return np.where(is_ignored | is_outside, -1, labels), is_outside


def numbers_objects(labels: Integers, image: Data) -> bool:
    """Whether the values are those of separate objects on a background, and not of classes."""
    from scipy import ndimage
    from skimage.measure import label

    values, areas = np.unique(labels[labels >= 0], return_counts=True)
    if len(values) < 4:
        return False
    background, objects = values[0], values[1:]
    is_object = labels > background
    pieces = label(np.where(is_object, labels - background, 0), return_num=True)[1]
    left, right = labels[..., :-1], labels[..., 1:]
    is_border = (left != right) & (left >= 0) & (right >= 0)
    on_background = np.minimum(left, right)[is_border] == background
    if pieces > 1.2 * len(objects) or on_background.sum() < 0.5 * len(on_background):
        return False
    if len(objects) > MOST_CLASSES:
        return True
    # A few objects might each be a class, but then they would differ more than they vary.
    channels, regions = np.moveaxis(image.values, -1, 0), np.where(is_object, labels, -1)
    if image.mask is not None:
        channels = np.where(image.mask, channels, 0)
    with np.errstate(invalid="ignore"):
        means = np.array([ndimage.mean(x, regions, objects) for x in channels])
        within = np.array([ndimage.variance(x, regions, objects) for x in channels])
    return bool(means.var(axis=1).sum() <= np.average(within.sum(axis=0), weights=areas[1:]))


def _numbered(painting: Painting) -> Integers:
    """Classes keep the file's own numbers, where it has one whole number for each."""
    numbers = painting.colours[:, 0] if painting.colours.shape[1] == 1 else painting.indices
    if not ((numbers % 1 == 0) & (numbers >= 0) & (numbers < 2**31)).all():
        numbers = np.arange(len(numbers), dtype=float)
    return np.append(numbers, -1).astype(np.int32)[painting.labels]


def _named(painting: Painting, values: Sequence[Value]) -> Booleans:
    """The classes that these numbers, or colours such as "#9b9b9b", stand for.

    A number is a grey level or a palette's index. If it could be either, it is the index, unless
    the picture is all grey.
    """
    colours, named = painting.colours, np.zeros(len(painting.colours), dtype=bool)
    tolerance = 0 if painting.ties is None else 2 * SAME * painting.contrast
    is_grey = np.ptp(colours, axis=1).max() <= tolerance
    for value in values:
        if isinstance(value, str) and not re.fullmatch("#[0-9a-fA-F]{6}", value):
            raise ValueError(
                f"A mask's value is a number or a colour, as '#9b9b9b', not {value!r}."
            )
        colour = list(bytes.fromhex(value[1:])) if isinstance(value, str) else [value]
        by_colour = (abs(colours[:, :3] - colour) <= tolerance).all(axis=1)
        by_index = painting.indices == value
        named |= by_colour if (by_colour.any() and is_grey) or not by_index.any() else by_index
    return named
