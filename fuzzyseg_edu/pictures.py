"""Turn pixels and labels into 8-bit RGB arrays, with no plotting library."""

import colorsys
import struct
import zlib
from base64 import b64encode
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Booleans, Floats, Integers
from .inputs import Data

RGB = NDArray[np.uint8]

# Okabe and Ito's colour-blind-safe set, with those that show best on white first.
CLASS_COLORS = ("0072B2", "E69F00", "009E73", "CC79A7", "56B4E9", "D55E00", "F0E442", "444444")
MASKED_COLOR = 255


def view(shape: tuple[int, ...], longest: int | None = None) -> tuple[int | slice, ...]:
    """The index that shows an image, or a volume's middle slice, with no side over ``longest``."""
    every = slice(None, None, -(-max(shape[-2:]) // longest) if longest else 1)
    return (*(length // 2 for length in shape[:-2]), every, every)


def class_colors(c: int) -> RGB:
    """(c, 3) colours. Class i has the same colour whatever c is."""
    colors = [tuple(bytes.fromhex(code)) for code in CLASS_COLORS[:c]]
    for i in range(len(colors), c):  # golden-ratio steps keep further hues apart
        hue, value = i * 0.618 % 1, 0.95 - 0.2 * (i % 3)
        colors.append(tuple(round(255 * part) for part in colorsys.hsv_to_rgb(hue, 0.6, value)))
    return np.array(colors, dtype=np.uint8).reshape(c, 3)


def paint(labels: Integers) -> RGB:
    """Labels in their class colours, and white where they are −1."""
    white = np.full((1, 3), MASKED_COLOR, dtype=np.uint8)
    return np.vstack([class_colors(int(labels.max()) + 1), white]).take(labels, axis=0)


def to_rgb(values: NDArray[Any], mask: Booleans | None = None) -> RGB:
    """(..., p) values as colours: the first three channels, or the mean of fewer as grey.

    8-bit values stay as they are; others are stretched over the range of the valid ones.
    """
    shown = values[..., :3]
    if mask is not None:
        shown = np.where(mask[..., None], shown, shown[mask][0] if mask.any() else 0)
    if shown.dtype != np.uint8:
        low, high = _visible_range(shown)
        shown = (shown - low).clip(0, high - low)
        shown *= 255 / ((high - low) or 1)
        shown += 0.5
    if shown.shape[-1] < 3:
        shown = np.repeat(shown.mean(axis=-1, keepdims=True), 3, axis=-1)
    rgb = shown.astype(np.uint8)
    if mask is not None:
        rgb[~mask] = MASKED_COLOR
    return rgb


def _visible_range(values: NDArray[Any]) -> tuple[np.float64, np.float64]:
    """The extremes, but for a few hot or dead pixels that would leave the rest no contrast."""
    low, high = np.float64(values.min()), np.float64(values.max())
    some = values[(slice(None, None, 1 + len(values) // 500),) * min(values.ndim - 1, 2)]
    inner_low, inner_high = np.quantile(some.astype(float), [0.001, 0.999])
    if (reach := inner_high - inner_low) == 0:
        return low, high
    return max(low, inner_low - reach), min(high, inner_high + reach)


def photo(data: Data, longest: int | None = None) -> RGB:
    """The :func:`view` of checked input, as colours."""
    at = view(data.shape, longest)
    return to_rgb(data.values[at], None if data.mask is None else data.mask[at])


def overlay(rgb: RGB, labels: Integers) -> RGB:
    """A picture tinted with its class colours, with the outlines of the classes in black."""
    return outlined(rgb // 2 + paint(labels) // 2, labels, (0, 0, 0))


def outlined(rgb: RGB, regions: Integers, color: tuple[int, int, int] = (255, 230, 0)) -> RGB:
    """A picture with the borders between its regions drawn in."""
    drawn = rgb.copy()
    drawn[:-1][regions[:-1] != regions[1:]] = color
    drawn[:, :-1][regions[:, :-1] != regions[:, 1:]] = color
    return drawn


def blend(U: Floats) -> RGB:
    """Memberships (c, ...) as mixtures of the class colours, and white where they are all 0."""
    U = U / np.maximum(U.sum(axis=0), 1)  # typicalities may add up to more
    mixture = np.tensordot(U, class_colors(len(U)), axes=(0, 0))
    return (mixture + MASKED_COLOR * (1 - U.sum(axis=0))[..., None]).round().astype(np.uint8)


def membership_map(u: Floats, i: int) -> RGB:
    """One cluster's memberships, from white at 0 to its colour at 1."""
    return (255 - u[..., None] * (255.0 - class_colors(i + 1)[i])).round().astype(np.uint8)


def data_url(rgb: RGB) -> str:
    """A picture as the address of a PNG file. It is written here since the page has no Pillow."""
    rows, columns, _ = rgb.shape
    lines = np.pad(rgb.reshape(rows, -1), [(0, 0), (1, 0)])  # a leading 0 means no filter
    header = struct.pack(">2I5B", columns, rows, 8, 2, 0, 0, 0)  # 8 bits for each of R, G and B
    file = b"\x89PNG\r\n\x1a\n"
    for chunk in (b"IHDR" + header, b"IDAT" + zlib.compress(lines.tobytes(), 3), b"IEND"):
        file += struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return f"data:image/png;base64,{b64encode(file).decode()}"
