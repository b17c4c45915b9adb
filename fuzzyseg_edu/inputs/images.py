"""Check images and tables, and bring them to one form."""

import os
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Booleans, Floats, Integers
from .arguments import LARGEST, SMALLEST, numeric_array

ChannelAxis = int | Literal["auto"] | None
Georeference = tuple[tuple[Any, ...], ...]


class PixelSize(NamedTuple):
    """A pixel's length along each axis of the image or volume, and the unit of those lengths."""

    lengths: tuple[float, ...]
    unit: str


@dataclass(frozen=True, eq=False)
class Image:
    """Pixels with what is needed to interpret them, as :func:`read_image` returns.

    Attributes:
        pixels: The array, in the file's own numeric type.
        mask: True where a pixel is valid, or None if all are.
        channel_axis: The axis of the colour channels, or None for a grey image or volume.
        georeference: A GeoTIFF's tags, which place it on the map; empty for other pictures.
        file_name: The name of the file that it was read from.
        pixel_size: The ``lengths`` of a pixel along each axis, and their ``unit``; or None.
    """

    pixels: Array
    mask: Booleans | None = None
    channel_axis: ChannelAxis = "auto"
    georeference: Georeference = ()
    file_name: str | None = None
    pixel_size: PixelSize | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of ``pixels``."""
        return self.pixels.shape

    def __getitem__(self, at: Any) -> "Image":
        """A part with its mask, as ``image[::4, ::4]`` or ``stack[10]``. It is not calibrated."""
        values = channels_last(self.pixels, self.channel_axis)
        places = at if isinstance(at, tuple) else (at,)
        if len(places) >= values.ndim or not all(isinstance(p, slice | Integral) for p in places):
            raise IndexError("Slice an image's rows and columns; for its channels, use its pixels.")
        part, mask = values[at], None if self.mask is None else self.mask[at]
        return Image(part[..., 0], mask, None) if part.shape[-1] == 1 else Image(part, mask, -1)


@dataclass(frozen=True, eq=False)
class Data:
    """Checked input. A table is treated as an image with one axis.

    Attributes:
        values: (\\*shape, p), features last, in the caller's numeric type.
        mask: (\\*shape), True where valid, or None.
        weights: (\\*shape), or None for ones.
        names: The features' names, if a table came with them.
        georeference: As for an image.
        file_name: As for an image.
        pixel_size: As for an image.
        n_wild: How many of the input's pixels were wild, and have other values here.
        source: The input itself, if these values are its conversion to another colour space.
        ranks: Each valid pixel's place among the distinct values, if the conversion found that.
        scale: The ``Scale`` of the data that a result was fitted to, if it is applied to this.
    """

    values: Array
    mask: Booleans | None = None
    weights: Floats | None = None
    names: tuple[str, ...] = ()
    georeference: Georeference = ()
    file_name: str | None = None
    pixel_size: PixelSize | None = None
    n_wild: int = 0
    source: "Data | None" = None
    ranks: Integers | None = None
    scale: tuple[float, float] | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape[:-1]

    def valid(self, array: Array) -> Array:
        """The entries of a per-pixel array that lie inside the mask, one row each."""
        if self.mask is not None:
            return array[self.mask]
        return array.reshape(-1, *array.shape[len(self.shape) :])

    def spread_out(self, numbers: Integers) -> Integers:
        """Undo :meth:`valid` for one number a pixel, with −1 outside the mask."""
        if self.mask is None:
            return numbers.reshape(self.shape)
        everywhere = np.full(self.shape, -1, dtype=np.intp)
        everywhere[self.mask] = numbers
        return everywhere

    def input_means(self, index: Integers, n: int) -> tuple[Floats, Floats]:
        """The total weight (n,) and the mean value (n, p) of the pixels with each index."""
        numbers, weights = self.valid(index), self.valid_weights()
        totals = np.bincount(numbers, weights, n).astype(float)
        sums = [np.bincount(numbers, weights * x, n) for x in self.valid(self.values).T]
        return totals, np.column_stack(sums) / np.where(totals > 0, totals, 1)[:, None]

    def valid_weights(self) -> Floats:
        """The weights of the pixels inside the mask."""
        if self.weights is not None:
            return self.valid(self.weights)
        return np.ones(np.prod(self.shape) if self.mask is None else np.count_nonzero(self.mask))


def image_data(
    image: ArrayLike | Image,
    mask: ArrayLike | None = None,
    channel_axis: ChannelAxis = "auto",
    sample_weight: ArrayLike | None = None,
) -> Data:
    """Check a grey, colour or multi-band image or volume."""
    own_mask, origin = None, Image(np.empty(0))
    if isinstance(image, Image):
        channel_axis = image.channel_axis if channel_axis == "auto" else channel_axis
        origin, own_mask, image = image, image.mask, image.pixels
    if isinstance(image, str | os.PathLike):
        raise TypeError(f"Expected pixels, not a file name: pass read_image({str(image)!r}).")
    if getattr(image, "mode", None) in ("P", "PA"):
        raise TypeError("A Pillow palette image holds indices, not colours: use read_image.")
    values = channels_last(numeric_array(image, "The image"), channel_axis)
    data = _checked(values, [own_mask, mask], sample_weight)
    size = origin.pixel_size
    size = size if size is not None and len(size.lengths) == len(data.shape) else None
    return replace(
        data, georeference=origin.georeference, file_name=origin.file_name, pixel_size=size
    )


def table_data(
    X: ArrayLike, mask: ArrayLike | None = None, sample_weight: ArrayLike | None = None
) -> Data:
    """Check an (n, p) table, or n values of one feature."""
    values = numeric_array(X, "The table")
    if values.ndim not in (1, 2):
        raise ValueError(
            f"A table has shape (samples, features), not {values.shape}; images go to segment."
        )
    data = _checked(values[:, None] if values.ndim == 1 else values, [mask], sample_weight)
    return replace(data, names=tuple(map(str, getattr(X, "columns", ()))))


def channels_last(pixels: Array, channel_axis: ChannelAxis) -> Array:
    """A view of an image or volume with its channels, even a single one, on the last axis."""
    if channel_axis == "auto":
        if pixels.ndim > 2 and pixels.shape[-1] > 4:
            raise ValueError(
                f"An array of shape {pixels.shape} is ambiguous: pass channel_axis, "
                "the axis of its bands, or channel_axis=None for a grey volume."
            )
        channel_axis = -1 if pixels.ndim > 2 else None
    if channel_axis is None:
        values = pixels[..., None]
    elif isinstance(channel_axis, Integral) and -pixels.ndim <= int(channel_axis) < pixels.ndim:
        values = np.moveaxis(pixels, int(channel_axis), -1)
    else:
        raise ValueError(f"channel_axis={channel_axis!r} is no axis of shape {pixels.shape}.")
    if values.ndim not in (3, 4):
        raise ValueError(
            f"An image has 2 axes and a volume 3, besides its channels, but shape {pixels.shape} "
            f"leaves {values.ndim - 1}; tables go to cluster."
        )
    return values


def _per_sample(given: ArrayLike, name: str, shape: tuple[int, ...]) -> Array:
    if isinstance(given, str | os.PathLike | Image):
        raise TypeError(f"{name} must be an array; read_mask makes one from a picture's file.")
    array = np.asarray(numeric_array(given, name))
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, as the data has, not {array.shape}.")
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise ValueError(f"{name} holds NaN or infinity.")
    return array


def _checked(values: Array, masks: list[ArrayLike | None], sample_weight: ArrayLike | None) -> Data:
    shape = values.shape[:-1]
    mask: Any = ~np.ma.getmaskarray(values).any(axis=-1) if np.ma.is_masked(values) else None
    for given in masks:
        if given is not None:
            mask = (_per_sample(given, "mask", shape) != 0) & (True if mask is None else mask)
    if mask is not None and not mask.any():
        raise ValueError("The mask leaves nothing to cluster: it must be True where data is valid.")

    weights = None
    if sample_weight is not None:
        weights = _per_sample(sample_weight, "sample_weight", shape).astype(float)
    data = Data(np.asarray(values), mask, weights)
    if weights is not None:
        _check_weights(data.valid(weights))
    if values.dtype.kind == "f":
        _check_floats(data)
    return data


def _check_weights(weights: Floats) -> None:
    if weights.min() < 0:
        raise ValueError(f"sample_weight cannot be negative, but holds {weights.min():g}.")
    if weights.max() == 0:
        raise ValueError("Every sample weight is zero.")
    if not SMALLEST <= weights.max() <= LARGEST:
        raise ValueError(f"sample_weight peaks at {weights.max():g}: rescale it towards 1.")


def _check_floats(data: Data) -> None:
    valid = data.valid(data.values)
    largest = np.maximum(-valid.min(), valid.max())
    if not np.isfinite(largest):
        bad = ~np.isfinite(data.values)
        if data.mask is not None:
            bad &= data.mask[..., None]
        *place, feature = map(int, np.unravel_index(bad.argmax(), bad.shape))
        where = f"row {place[0]}, column {feature}" if len(place) == 1 else f"pixel {tuple(place)}"
        raise ValueError(
            f"Found NaN or infinity at {where} ({bad.sum()} in all): "
            "leave such samples out with mask, which is True where data is valid."
        )
    if largest > 0 and not SMALLEST <= float(largest) <= LARGEST:
        raise ValueError(
            f"Values of size {largest:g} cannot be squared safely: rescale them, "
            "or mask them if they stand for missing data."
        )
