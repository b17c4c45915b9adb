"""Label images that read back exactly."""

from io import BytesIO

import numpy as np
import PIL.Image
from numpy.typing import ArrayLike

from ..arrays import Integers
from ..inputs import Georeference, PixelSize, label_array
from ..pictures import class_colors
from .calibration import dots_per_inch
from .decoding import decode
from .encoding import write_png, write_tiff
from .files import FileName, is_tiff, writing

MASKED_INDEX = 255
LARGEST_LABEL = 2**31 - 1


def read_labels(path: FileName) -> Integers:
    """Read the numbers in a palette or grey picture, or a TIFF, exactly and upright.

    Transparent and nodata pixels are −1. For a truth that was painted, use :func:`load_cases`.
    """
    raster = decode(path)
    values, covered = raster.values, raster.covered
    numbers = np.where(covered, values[..., 0], 0)
    is_colour = values.shape[-1] not in (1, 3) or (values != values[..., :1])[covered].any()
    is_fraction = numbers.dtype.kind == "f" and (numbers % 1).any()
    if is_colour or is_fraction or max(int(numbers.max()), -int(numbers.min())) > LARGEST_LABEL:
        raise ValueError(
            f"Cannot read {path}: labels need one whole number below 2³¹ a pixel, not colours."
        )
    return np.where(covered, numbers.astype(np.int32), np.int32(-1))


def write_labels(
    path: FileName,
    labels: ArrayLike,
    *,
    georeference: Georeference = (),
    pixel_size: PixelSize | None = None,
    overwrite: bool = False,
) -> None:
    """Save labels so that :func:`read_labels` returns them exactly.

    A ``.png`` holds a 2-D image with at most 255 clusters, in the class colours and transparent
    where masked. A ``.tif`` holds any labels, as 32-bit integers, and keeps the
    ``georeference`` of the :class:`Image` that they came from. Both keep its ``pixel_size``.
    """
    labels = label_array(labels, "labels")
    if labels.ndim not in (2, 3) or labels.size == 0:
        raise ValueError(f"Labels must be an image or a volume, not of shape {labels.shape}.")
    if labels.min() < -1 or labels.max() > LARGEST_LABEL:
        raise ValueError("Labels must lie between −1 (masked) and 2³¹ − 1.")
    if georeference and not is_tiff(path):
        raise ValueError(f"Only a .tif can keep a georeference, not {path}.")
    if not is_tiff(path) and not str(path).lower().endswith(label_suffix(labels)):
        raise ValueError(f"Save these labels as {label_suffix(labels)}, not as {path}.")
    with writing(path, overwrite) as temporary:
        if is_tiff(path):
            numbers = labels.astype(np.int32, copy=False)
            write_tiff(temporary, numbers, georeference, pixel_size, nodata="-1")
        else:
            picture = PIL.Image.fromarray(labels.astype(np.uint8))  # −1 wraps round to 255
            picture.putpalette(class_colors(MASKED_INDEX + 1).tobytes())
            encoded = BytesIO()
            picture.save(encoded, "png", transparency=MASKED_INDEX, dpi=dots_per_inch(pixel_size))
            write_png(temporary, encoded.getvalue())


def label_suffix(labels: Integers) -> str:
    """``.png`` if a palette image can hold the labels, otherwise ``.tif``."""
    return ".png" if fits_palette(labels.ndim, int(labels.max()) + 1) else ".tif"


def fits_palette(n_axes: int, c: int) -> bool:
    return n_axes == 2 and c <= MASKED_INDEX
