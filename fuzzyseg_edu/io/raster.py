"""What a file holds, in one form for every format, and for pictures, masks and truths alike."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Booleans
from ..inputs import Georeference, PixelSize


@dataclass(frozen=True, eq=False)
class Raster:
    """A decoded file.

    Attributes:
        values: (..., rows, columns, channels), without alpha; or a palette's indices.
        palette: (entries, 3), the colour of each index; or None.
        opacity: (..., rows, columns), in any units, and 0 where there is no data; or None.
        is_lossy: Whether the format changes the values that it is given.
        may_be_bands: Whether what is read as a volume's columns might be an image's bands.
    """

    values: NDArray[Any]
    palette: NDArray[np.uint8] | None = None
    opacity: NDArray[Any] | None = None
    is_lossy: bool = False
    may_be_bands: bool = False
    georeference: Georeference = ()
    pixel_size: PixelSize | None = None

    @property
    def colours(self) -> NDArray[Any]:
        """The values as a viewer shows them."""
        if self.palette is None:
            return self.values
        return self.palette.take(self.values[..., 0], axis=0, mode="clip")

    @cached_property
    def covered(self) -> Booleans:
        """The pixels that are painted: a brush's soft edge ends where it is half as opaque."""
        if self.opacity is None:
            return np.ones(self.values.shape[:-1], dtype=bool)
        # Paint may be translucent. Its level then fills far more area than those of a soft edge.
        inner, top = self.opacity[..., 1:, 1:], self.opacity.max()
        is_level = (inner == self.opacity[..., :-1, 1:]) & (inner == self.opacity[..., 1:, :-1])
        levels, areas = np.unique(inner[is_level & (inner > top / 10)], return_counts=True)
        least = max(areas.sum() / 100, 5 * np.median(areas) if len(areas) > 8 else 0)
        return self.opacity > levels[areas >= least].min(initial=top) / 2

    @property
    def is_feathered(self) -> bool:
        """Whether its opacity has soft edges. The colours near those are inexact."""
        return self.opacity is not None and bool(((self.opacity != 0) & ~self.covered).any())

    def without(self, missing: Booleans) -> "Raster":
        """The same, and clear where data is missing."""
        if not missing.any():
            return self
        return replace(self, opacity=~missing if self.opacity is None else self.opacity * ~missing)

    def upright(self, orientation: Any) -> "Raster":
        """Apply an EXIF or TIFF orientation."""

        def turned(array: NDArray[Any]) -> NDArray[Any]:
            array = array.swapaxes(-3, -2) if orientation in (5, 6, 7, 8) else array
            array = np.flip(array, -2) if orientation in (2, 3, 6, 7) else array
            array = np.flip(array, -3) if orientation in (3, 4, 7, 8) else array
            return np.ascontiguousarray(array)

        opacity = None if self.opacity is None else turned(self.opacity[..., None])[..., 0]
        if (size := self.pixel_size) and orientation in (5, 6, 7, 8):
            size = size._replace(lengths=size.lengths[:-2] + size.lengths[:-3:-1])
        return replace(self, values=turned(self.values), opacity=opacity, pixel_size=size)


def unpremultiplied(values: NDArray[Any], alpha: NDArray[Any]) -> NDArray[Any]:
    """The colours of pixels that were stored multiplied by their opacity."""
    opacity = np.where(alpha > 0, alpha, 1).astype(np.float32)[..., None]
    if values.dtype.kind == "f":
        return (values / opacity).astype(values.dtype)
    opaque = np.iinfo(values.dtype).max
    colours = values * (opaque / opacity)
    # Rounding leaves a faint pixel's colour vague. Of those that it allows, take the most usual.
    is_faint = alpha < opaque / 2
    mean = opaque * values.sum(axis=tuple(range(alpha.ndim))) / max(alpha.sum(), 1)
    faint, doubt = colours[is_faint], 0.5 * opaque / opacity[is_faint]
    colours[is_faint] = mean.clip(faint - doubt, faint + doubt)
    return colours.round().clip(0, opaque).astype(values.dtype)
