"""The pixels that an inspector offers by name."""

from collections.abc import Mapping
from numbers import Integral

import numpy as np

from ..arrays import Booleans

Pixel = tuple[int, int]


def check_pixels(pixels: Mapping[str, Pixel], shape: tuple[int, ...]) -> dict[str, Pixel]:
    """Refuse presets that lie outside the image. A pixel with two names keeps the first."""
    if not isinstance(pixels, Mapping):
        raise ValueError('Give each pixel a name, as {"Corner": (0, 0)}.')
    names: dict[Pixel, str] = {}
    for name, pixel in pixels.items():
        if len(pixel) != 2 or not all(
            isinstance(at, Integral) and at in range(n) for at, n in zip(pixel, shape, strict=True)
        ):
            raise ValueError(f"Pixel {name!r} at {pixel} is not in an image of shape {shape}.")
        names.setdefault((int(pixel[0]), int(pixel[1])), str(name))
    return {name: pixel for pixel, name in names.items()}


def some_pixel(chosen: Booleans) -> Pixel:
    """The middle one of the chosen pixels, in reading order."""
    places = np.argwhere(chosen)
    row, column = places[len(places) // 2].tolist()
    return row, column
