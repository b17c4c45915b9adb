"""The colour spaces in which an RGB image can be clustered."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats
from ..core.fast.merging import number_rows
from ..core.samples import distinct_samples
from ..inputs import Data, Scale, Span, check_memory, one_of

COLOR_SPACES = ("rgb", "lab", "grey")
LUMA = np.array([0.299, 0.587, 0.114])
# Shifted and shrunk by these, the Lab coordinates of every RGB colour lie between 0 and 1.
LAB_SHIFT, LAB_SPAN = np.array([0, 108, 108]), 210
BATCH = 2**16


class ColorSpace(NamedTuple):
    """A conversion from RGB, into values that keep within the input's range."""

    name: str
    scale: Scale

    def convert(self, rgb: Array) -> Floats:
        """(n, 3) colours as (n, 3) Lab or (n, 1) grey."""
        if self.name == "grey":
            return (rgb @ LUMA).clip(rgb.min(axis=1), rgb.max(axis=1))[:, None]  # against rounding
        from skimage.color import rgb2lab

        low, length = self.scale  # not clipped, since a later image may be brighter

        lab = [rgb2lab((rgb[at : at + BATCH] - low) / length) for at in range(0, len(rgb), BATCH)]
        return self.scale.from_unit((np.concatenate(lab) + LAB_SHIFT) / LAB_SPAN)

    def apply(self, data: Data) -> Data:
        """Convert an image, with each distinct colour converted only once."""
        check_memory(14 * data.values.size, f"Converting to {self.name}")
        colours = distinct_samples(data)
        converted = self.convert(colours.X)
        ranks = number_rows(converted).take(data.valid(colours.index))
        return replace(data, values=converted.take(colours.index, axis=0), source=data, ranks=ranks)


def conversion(data: Data, name: str, value_range: Span | None) -> ColorSpace | None:
    """The conversion of an image to the named space, if it needs one. A grey image does not."""
    name = one_of(str(name).lower().replace("gray", "grey"), "color_space", COLOR_SPACES)
    p = data.values.shape[-1]
    if name == "rgb" or p == 1:
        return None
    if p != 3:
        raise ValueError(f"color_space={name!r} needs red, green and blue, not {p} channels.")
    return ColorSpace(name, Scale.of(data, value_range))
