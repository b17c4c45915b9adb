"""Generated 8-bit scenes whose true classes are known."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import gaussian_filter
from scipy.spatial import KDTree

from ..arrays import Array, Floats, Integers
from ..inputs import at_most, real_number, whole_number
from .noise import Seed, gaussian_noise


@dataclass(frozen=True, eq=False)
class Scene:
    """An image with its truth.

    Attributes:
        image: (rows, columns) or (rows, columns, 3).
        truth: (rows, columns) classes, or (labellers, rows, columns).
    """

    image: Array
    truth: Integers


def shapes(
    size: int = 128,
    tones: ArrayLike = (50, 125, 200),
    *,
    blur: float = 0.0,
    noise: float = 0.0,
    rng: Seed = 0,
) -> Scene:
    """A square and a ring (class 1), and a disc and a triangle (class 2), on a background.

    Args:
        size: The side, in pixels.
        tones: The three classes' grey levels, or their RGB colours.
        blur: The standard deviation of a Gaussian blur, in pixels.
        noise: The standard deviation of Gaussian noise, in grey levels.
        rng: The noise's seed.
    """
    y, x = pixel_middles(size)
    truth = np.zeros(y.shape, dtype=np.int32)
    truth[(abs(y - 0.27) < 0.17) & (abs(x - 0.27) < 0.17)] = 1
    truth[abs(np.hypot(y - 0.73, x - 0.73) - 0.15) < 0.055] = 1
    truth[np.hypot(y - 0.27, x - 0.73) < 0.18] = 2
    truth[(y < 0.91) & (abs(x - 0.27) < 0.55 * (y - 0.55))] = 2
    return _render(truth, 3, tones, blur, noise, rng)


def five_regions(
    size: int = 128,
    tones: ArrayLike = (30, 80, 180, 230, 130),
    *,
    blur: float = 0.0,
    noise: float = 0.0,
    rng: Seed = 0,
) -> Scene:
    """Four quadrants in reading order, and a central disc. Arguments as for :func:`shapes`."""
    y, x = pixel_middles(size)
    truth = (2 * (y > 0.5) + (x > 0.5)).astype(np.int32)
    truth[np.hypot(y - 0.5, x - 0.5) < 0.25] = 4
    return _render(truth, 5, tones, blur, noise, rng)


def small_disc(
    size: int = 128,
    tones: ArrayLike = (90, 170),
    *,
    radius: float = 0.08,
    blur: float = 0.0,
    noise: float = 0.0,
    rng: Seed = 0,
) -> Scene:
    """One disc, whose ``radius`` is a share of the side. Other arguments as for :func:`shapes`."""
    y, x = pixel_middles(size)
    inside = np.hypot(y - 0.4, x - 0.6) < real_number(radius, "radius", 0, strict=True)
    return _render(inside.astype(np.int32), 2, tones, blur, noise, rng)


def cells(
    size: int = 128,
    tones: ArrayLike = (100, 180),
    *,
    blur: float = 1.0,
    noise: float = 0.0,
    rng: Seed = 0,
) -> Scene:
    """Oval cells that ``rng`` scatters over a background. Other arguments as for :func:`shapes`."""
    (y, x), generator = pixel_middles(size), np.random.default_rng(rng)
    truth = np.zeros(y.shape, dtype=np.int32)
    for place in (np.argwhere(np.ones((4, 4))) + generator.uniform(0.3, 0.7, (16, 2))) / 4:
        turn, (a, b) = generator.uniform(0, np.pi), generator.uniform(0.05, 0.1, 2)
        offset = ((y - place[0]) + 1j * (x - place[1])) * np.exp(1j * turn)
        truth[np.hypot(offset.real / a, offset.imag / b) < 1] = 1
    return _render(truth, 2, tones, blur, noise, generator)


def moon(size: int = 128, *, radius: float = 4.0, noise: float = 3.0, rng: Seed = 0) -> Scene:
    """Dark ground (class 0), a graded night sky (1), and a small moon (2) of ``radius`` pixels."""
    y, x = pixel_middles(size)
    truth = (y < 0.72).astype(np.int32)
    truth[size * np.hypot(y - 0.3, x - 0.6) < real_number(radius, "radius", 0, strict=True)] = 2
    sky = np.array([50, 65, 110]) + (y / 0.72)[..., None] * [20, 23, 40]
    image = np.choose(truth[..., None], [np.array([10, 37, 40]), sky, np.array(250)])
    return Scene(gaussian_noise(image.round().astype(np.uint8), noise, rng=rng), truth)


def patchwork(
    n_classes: int,
    size: int = 96,
    *,
    coloured: bool = False,
    unevenness: float = 1.0,
    blur: float = 0.0,
    noise: float = 0.0,
    rng: Seed = 0,
) -> Scene:
    """Patches of 2 to 8 random tones, no two of which are closer than 25 levels.

    The largest class has about ``unevenness`` times as many patches as the smallest. Other
    arguments as for :func:`shapes`.
    """
    at_most(8)(whole_number(n_classes, "n_classes", 2), "n_classes")
    (y, x), generator = pixel_middles(size), np.random.default_rng(rng)
    patches = 2 * np.geomspace(1, real_number(unevenness, "unevenness", 1), n_classes)
    classes = generator.permutation(n_classes).astype(np.int32).repeat(patches.round().astype(int))
    sites = generator.random((len(classes), 2))
    _, nearest = KDTree(sites).query(np.dstack([y, x]))
    slack = np.sort(generator.uniform(0, 205 - 25 * (n_classes - 1), (3, n_classes)))
    levels = generator.permuted(25 + slack + 25 * np.arange(n_classes), axis=1).T
    tones = levels if coloured else levels[:, 0]
    return _render(classes[nearest], n_classes, tones, blur, noise, generator)


def stripes(
    size: int = 256,
    tones: ArrayLike = ((110, 140, 80), (110, 140, 80)),
    *,
    angles: tuple[float, float] = (0, 90),
    frequency: float = 0.18,
    amplitude: float = 25.0,
    noise: float = 0.0,
    rng: Seed = 0,
) -> Scene:
    """Two fields with a winding border, each ploughed in its own direction.

    ``angles`` are in degrees, with 0 for upright stripes; ``frequency`` is in cycles per pixel, and
    ``amplitude`` in grey levels. Other arguments as for :func:`shapes`.
    """
    y, x = pixel_middles(size)
    truth = (np.hypot(y - 0.5, x - 0.52) < 0.36 + 0.06 * np.sin(7 * y + 5 * x)).astype(np.int32)
    if np.shape(angles) != (2,):
        raise ValueError(f"angles must be one for each of the two fields, not {angles!r}.")
    turn = np.radians(angles)[truth]
    cycles = real_number(frequency, "frequency", 0) * size * (x * np.cos(turn) + y * np.sin(turn))
    wave = real_number(amplitude, "amplitude", 0) * np.sin(2 * np.pi * cycles)
    plain = _render(truth, 2, tones, 0, 0, rng).image
    ploughed = (plain.T + wave.T).T.round().clip(0, 255).astype(np.uint8)
    return Scene(gaussian_noise(ploughed, noise, rng=rng), truth)


def pixel_middles(size: int) -> Sequence[Floats]:
    """Each pixel's middle, as a share of the side."""
    middles = (np.arange(whole_number(size, "size", 8)) + 0.5) / size
    return np.meshgrid(middles, middles, indexing="ij")


def _render(
    truth: Integers, n_classes: int, tones: ArrayLike, blur: float, noise: float, rng: Seed
) -> Scene:
    levels = np.asarray(tones, dtype=float)
    if levels.shape not in ((n_classes,), (n_classes, 3)) or not np.all(abs(levels - 127.5) < 128):
        raise ValueError(f"tones must be {n_classes} grey levels or RGB colours from 0 to 255.")
    blurred = gaussian_filter(levels[truth], real_number(blur, "blur", 0), axes=(0, 1))
    return Scene(gaussian_noise(blurred.round().astype(np.uint8), noise, rng=rng), truth)
