"""Ways to spoil an image. Each returns a new array of the same type.

Integer images are rounded and clipped to their type's range, as a sensor would. Floats are not.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Floats
from ..inputs import ChannelAxis, at_most, channels_last, real_number, value_span

Seed = int | np.random.Generator


def gaussian_noise(image: ArrayLike, sigma: float, *, rng: Seed = 0) -> Array:
    """Add independent Gaussian noise of standard deviation ``sigma``, in the image's units."""
    image = _pixels(image)
    noise = np.random.default_rng(rng).normal(0, real_number(sigma, "sigma", 0), image.shape)
    return _like(image, image + noise)


def speckle(image: ArrayLike, sigma: float, *, rng: Seed = 0) -> Array:
    """Multiply each value by Gaussian noise of mean 1 and standard deviation ``sigma``."""
    image = _pixels(image)
    gain = np.random.default_rng(rng).normal(1, real_number(sigma, "sigma", 0), image.shape)
    return _like(image, image * gain)


def salt_and_pepper(
    image: ArrayLike,
    share: float,
    *,
    value_range: tuple[float, float] | None = None,
    channel_axis: ChannelAxis = "auto",
    rng: Seed = 0,
) -> Array:
    """Set a ``share`` of the pixels, in all their channels, to the lowest or highest value.

    Those values are the image's own extremes, unless ``value_range`` gives them.
    """
    at_most(1)(real_number(share, "share", 0), "share")
    noisy = _pixels(image).copy()
    pixels = channels_last(np.asarray(noisy), channel_axis)
    extremes = (
        (np.nanmin(noisy), np.nanmax(noisy)) if value_range is None else value_span(value_range)
    )
    low, high = _like(noisy, np.array(extremes, dtype=float))
    draw = np.random.default_rng(rng).random(pixels.shape[:-1])
    pixels[draw < share] = high
    pixels[draw < share / 2] = low
    return noisy


def mixed_noise(
    image: ArrayLike, level: float, *, value_range: tuple[float, float] | None = None, rng: Seed = 0
) -> Array:
    """The DFLICM paper's "5% Gaussian and 5% salt-and-pepper" noise, for ``level=0.05``.

    We read it as MATLAB would. The Gaussian noise has *variance* ``level`` on a scale from 0 to 1,
    and is clipped to that scale; then a share ``level`` of the values, channel by channel, is set
    to either end. ``value_range`` gives the ends, and may be left out for 8-bit images.
    """
    image, generator = _pixels(image), np.random.default_rng(rng)
    if value_range is None and image.dtype != np.uint8:
        raise ValueError(f"Give value_range, the black and white of this {image.dtype} image.")
    at_most(1)(real_number(level, "level", 0), "level")
    low, high = (0, 255) if value_range is None else value_span(value_range)
    noisy = gaussian_noise(image * 1.0, np.sqrt(level) * (high - low), rng=generator)
    values = noisy.clip(low, high).reshape(1, -1)
    speckled = salt_and_pepper(values, level, value_range=(low, high), rng=generator)
    return _like(image, speckled.reshape(image.shape))


def shading(image: ArrayLike, strength: float) -> Array:
    """Light a 2-D image unevenly: the gain runs from 1 − ``strength`` at the left to 1 + it."""
    image = _pixels(image)
    gain = 1 + real_number(strength, "strength", 0) * np.linspace(-1, 1, image.shape[1])
    return _like(image, image * gain.reshape(-1, *[1] * (image.ndim - 2)))


def _pixels(image: ArrayLike) -> Array:
    pixels = np.asanyarray(image)
    if pixels.dtype.kind not in "iuf" or pixels.ndim < 2:
        raise ValueError(
            "Expected an array of numbers with two or more axes, such as image.pixels."
        )
    return pixels


def _like(image: Array, values: Floats) -> Array:
    if image.dtype.kind in "iu":
        limits = np.iinfo(image.dtype)
        values = values.round().clip(limits.min, limits.max)
    return values.astype(image.dtype)
