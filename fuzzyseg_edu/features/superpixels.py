"""Two ways to cut an image into small regions that follow its edges."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Integers
from ..core.fast.morphology import erode, reconstruct
from ..inputs import Image, Span, at_most, real_number, whole_number
from .canvas import Canvas, Picture, perceptual

MOST_RADII = 50
LEAST_CHANGE = 1e-4


def slic(
    image: ArrayLike | Image,
    seeds: int = 400,
    compactness: float = 20.0,
    value_range: Span | None = None,
) -> Integers:
    """SLIC superpixels, numbered from 0, with −1 where the image is masked.

    Args:
        image: A 2-D image. Give a mask or a channel axis through :class:`~fuzzyseg_edu.Image`.
        seeds: About how many superpixels to make.
        compactness: The colour difference, in Lab units, that counts as much as one step of the
            seeds' grid. Higher values give squarer superpixels.
        value_range: The values of black and white; by default the image's own extremes.
    """
    return slic_on(Canvas.of(image, value_range), seeds, compactness)


def watershed(
    image: ArrayLike | Image, radius: int = 2, value_range: Span | None = None
) -> Integers:
    """SFFCM's superpixels: the basins of a colour gradient whose small pits have been filled.

    ``radius`` is that of the first disc; larger ones give fewer regions. The other arguments and
    the result are as for :func:`slic`.
    """
    return watershed_on(Canvas.of(image, value_range), radius)


def slic_on(canvas: Canvas, seeds: int, compactness: float) -> Integers:
    from skimage import segmentation

    seeds = whole_number(seeds, "seeds", 1)
    compactness = real_number(compactness, "compactness", 1e-3)
    colours = perceptual(canvas.unit)
    regions = segmentation.slic(
        colours,
        n_segments=round(seeds / canvas.valid.mean()),
        compactness=compactness / (float(np.ptp(colours)) or 1),  # SLIC rescales the colours
        sigma=1,
        convert2lab=False,
    )
    return canvas.restore(regions)


def watershed_on(canvas: Canvas, radius: int) -> Integers:
    from skimage import segmentation

    radius = at_most(MOST_RADII)(whole_number(radius, "radius", 1), "radius")
    relief = multiscale_relief(colour_gradient(canvas.unit), radius)
    return canvas.restore(segmentation.watershed(relief, connectivity=2))


def overlaid(first: Integers, second: Integers) -> Integers:
    """The pieces into which two sets of superpixels cut each other, with −1 where masked."""
    _, numbers = np.unique(first * (second.max() + 1) + second, return_inverse=True)
    return numbers.reshape(first.shape) - int(first.min() < 0)


def borders(superpixels: Integers) -> tuple[Integers, Integers]:
    """The (2, borders) pairs of superpixels that touch, and each border's length in pixels."""
    s, n = superpixels, superpixels.max() + 1
    sides = [(s[:-1], s[1:]), (s[:, :-1], s[:, 1:])]
    pairs = np.hstack([np.sort([a[a != b], b[a != b]], axis=0) for a, b in sides])
    keys, lengths = np.unique([n, 1] @ pairs[:, pairs[0] >= 0], return_counts=True)
    return np.array(np.divmod(keys, n)), lengths


def colour_gradient(unit: Picture) -> Picture:
    """The root sum of squares of each Lab channel's edge strength, which is scaled to [0, 1]."""
    from scipy import ndimage

    smooth = ndimage.gaussian_filter(unit, 1, mode="nearest", radius=2, axes=(0, 1))
    total = np.zeros(unit.shape[:2], dtype=np.float32)
    for channel in np.moveaxis(perceptual(smooth), -1, 0):
        strength = np.hypot(*(ndimage.sobel(channel, axis, mode="nearest") for axis in (0, 1)))
        if np.ptp(strength) > 0.1:  # less is a trace that the conversion to Lab leaves in greys
            total += ((strength - strength.min()) / np.ptp(strength)) ** 2
    return np.sqrt(total).round(4)  # or rounding error would dig pits in a level slope


def multiscale_relief(gradient: Picture, radius: int) -> Picture:
    """The highest of the gradient's levellings by ever larger discs, until they add little."""

    relief = np.zeros_like(gradient)
    for r in range(radius, radius + MOST_RADII):
        opened = reconstruct(erode(gradient, r), gradient)  # cut off peaks too narrow for it
        closed = -reconstruct(erode(-opened, r), -opened)  # and fill such pits
        change = (closed - relief).clip(min=0).mean()
        relief = np.maximum(relief, closed)
        if r > radius and change < LEAST_CHANGE:
            break
    return relief
