"""An image made ready for filters that know neither masks nor units."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Array, Booleans, Integers
from ..inputs import Data, Image, Scale, Span, image_data

Picture = NDArray[np.float32]

LEVELS = 2**16 - 1


@dataclass(frozen=True, eq=False)
class Canvas:
    """The smallest box that holds an image's valid pixels.

    Attributes:
        unit: (rows, columns, p) values from 0 to 1. A masked pixel copies the nearest valid one.
            They are rounded to 16 bits, so that one picture's numeric types break ties alike.
        valid: (rows, columns), the mask.
        data: The whole image.
        wants_lab: Whether the colour features are to be Lab. The canvas itself is always RGB.
    """

    unit: Picture
    valid: Booleans
    data: Data
    wants_lab: bool = False

    @classmethod
    def of(cls, image: ArrayLike | Image | Data, value_range: Span | None = None) -> "Canvas":
        from scipy import ndimage

        data = image if isinstance(image, Data) else image_data(image)
        if len(data.shape) != 2:
            kind = "a table" if len(data.shape) == 1 else "a volume: take a slice, as in volume[10]"
            raise ValueError(f"Superpixels and their features need a 2-D image, not {kind}.")
        if data.source is not None and data.values.shape[-1] == 3:
            return replace(cls.of(data.source, value_range), wants_lab=True)
        values, valid = data.values, np.ones(data.shape, dtype=bool)
        if data.mask is not None:
            (box,) = ndimage.find_objects(data.mask.view(np.uint8))
            valid = data.mask[box]
            nearest = ndimage.distance_transform_edt(
                ~valid, return_distances=False, return_indices=True
            )
            values = values[box][tuple(nearest)]
        unit = Scale.of(data, value_range).to_unit(values)
        unit *= LEVELS
        levels = np.rint(unit, out=unit).astype(np.float32, order="C")
        return cls(levels / np.float32(LEVELS), valid, data)

    def restore(self, regions: Array) -> Integers:
        """Regions of the box as regions of the image, numbered from 0, with −1 where masked."""
        inside = regions[self.valid]
        numbers = np.cumsum(np.bincount(inside) > 0) - 1
        return self.data.spread_out(numbers[inside])


def perceptual(unit: Array) -> Array:
    """RGB as CIE Lab. Other numbers of channels are scaled so that black to white is 100 too."""
    from skimage.color import rgb2lab

    channels = unit.shape[-1]
    return rgb2lab(unit) if channels == 3 else unit * (100 / channels**0.5)
