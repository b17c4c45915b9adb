"""What each pixel is like: its colour, the texture and edges around it, and its position."""

from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Floats
from ..inputs import Image, some_of
from .canvas import Canvas, Picture, perceptual
from .colors import LUMA

Maps = Iterator[tuple[str, Array]]

GROUPS = ("colour", "texture", "edge", "position")
FREQUENCIES = {"fine": np.sqrt(2) / 4, "coarse": np.sqrt(2) / 8}  # cycles per pixel
ANGLES = (0, 45, 90, 135)

ONE_OCTAVE = 0.562  # the envelope's standard deviation, in wavelengths
MARGIN = 16  # five such deviations of the coarser filter


def feature_maps(image: ArrayLike | Image, groups: Iterable[str] = GROUPS) -> Maps:
    """Yield each feature's name and map, one at a time; a colour image has 14.

    They are the channels; eight Gabor magnitudes; the Prewitt gradient's length; and the row and
    column. Pixel values count from 0 at the image's minimum to 1 at its maximum. Masked pixels
    are NaN.

    Args:
        image: A 2-D grey, colour or multi-band image.
        groups: Which of ``"colour"``, ``"texture"``, ``"edge"`` and ``"position"`` to make.
    """
    groups, canvas = feature_groups(groups), Canvas.of(image)
    index = canvas.data.spread_out(np.arange(canvas.valid.sum()))
    return (
        (name, np.append(values[canvas.valid], np.nan)[index])
        for name, values in maps_on(canvas, groups)
    )


def feature_groups(groups: Iterable[str]) -> tuple[str, ...]:
    """Check a choice of groups, and put it in the usual order."""
    return some_of(groups, "groups", GROUPS)


def channel_names(p: int) -> tuple[str, ...]:
    return {1: ("grey",), 3: ("red", "green", "blue")}.get(p, tuple(f"band {j}" for j in range(p)))


def group_of(name: str) -> str:
    """The group of the feature with this name."""
    others = {"edge": "edge", "row": "position", "column": "position"}
    return "texture" if name.endswith("°") else others.get(name, "colour")


def maps_on(canvas: Canvas, groups: tuple[str, ...]) -> Maps:
    unit, (rows, columns, p) = canvas.unit, canvas.unit.shape
    if "colour" in groups:
        names = ("L*", "a*", "b*") if canvas.wants_lab else channel_names(p)
        colours = perceptual(unit) if canvas.wants_lab else unit
        yield from zip(names, np.moveaxis(colours, -1, 0), strict=True)
        del colours  # the Lab copy is as large as the image
    if "texture" in groups:
        yield from _texture(unit)
    if "edge" in groups:
        yield from _edge(unit)
    if "position" in groups:
        yield "row", np.broadcast_to(np.arange(rows)[:, None], (rows, columns))
        yield "column", np.broadcast_to(np.arange(columns), (rows, columns))


def gabor_response(shape: tuple[int, ...], frequency: float, angle: float) -> Floats:
    """A Gabor filter's Fourier transform: a Gaussian about the frequency that it passes.

    At 0° the wave runs along the rows, so the filter responds to upright stripes.
    """
    width, turn = frequency / (2 * np.pi * ONE_OCTAVE), np.radians(angle)

    def bell(length: int, middle: float) -> Floats:
        apart = (np.fft.fftfreq(length) - middle + 0.5) % 1 - 0.5  # frequencies wrap round
        return np.exp(-0.5 * (apart / width) ** 2).astype(np.float32)

    down, across = frequency * np.sin(turn), frequency * np.cos(turn)
    return np.outer(bell(shape[0], down), bell(shape[1], across))


def _grey(unit: Picture) -> Picture:
    return unit @ LUMA.astype(np.float32) if unit.shape[-1] == 3 else unit.mean(axis=-1)


def _texture(unit: Picture) -> Maps:
    from scipy import fft

    grey = _grey(unit)
    margins = [(MARGIN, fft.next_fast_len(n + 2 * MARGIN) - n - MARGIN) for n in grey.shape]
    spectrum = fft.fft2(np.pad(grey - grey.mean(), margins, mode="symmetric"))
    inside = tuple(slice(MARGIN, MARGIN + n) for n in grey.shape)
    for (scale, frequency), angle in product(FREQUENCIES.items(), ANGLES):
        filtered = spectrum * gabor_response(spectrum.shape, frequency, angle)
        yield f"{scale} {angle}°", abs(fft.ifft2(filtered, overwrite_x=True)[inside])


def _edge(unit: Picture) -> Maps:
    from scipy.ndimage import prewitt

    grey = _grey(unit)
    yield "edge", np.hypot(prewitt(grey, 0), prewitt(grey, 1))
