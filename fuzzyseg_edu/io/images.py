"""Pictures, read as a viewer shows them."""

from pathlib import Path

from ..inputs import Image, whole_number
from .decoding import decode
from .files import FileName


def read_image(path: FileName, *, level: int = 0) -> Image:
    """Read a PNG, JPEG, TIFF, HEIC, AVIF, WebP, BMP or GIF file as a picture viewer shows it.

    Orientation is applied, palettes and CMYK become RGB, and the bit depth is kept. Transparent,
    nodata and NaN pixels are masked. A TIFF stack becomes a volume. HEIC needs the extra ``heic``.

    Args:
        path: The file.
        level: Which copy to take from a pyramid TIFF: 0 is the full size, 1 the next smaller.

    Raises:
        ValueError: If the file is damaged, ambiguous or larger than 150 megapixels.
    """
    raster = decode(path, whole_number(level, "level", 0))
    if raster.may_be_bands:
        raise ValueError(
            f"Cannot read {path}: it does not say whether its shape {raster.values.shape[:-1]} "
            "means bands or slices; load it with tifffile.imread, and pass channel_axis to segment."
        )
    pixels, opacity = raster.colours, raster.opacity
    is_grey = pixels.shape[-1] == 1
    return Image(
        pixels[..., 0] if is_grey else pixels,
        mask=None if opacity is None or opacity.all() else opacity != 0,
        channel_axis=None if is_grey else -1,
        georeference=raster.georeference,
        file_name=Path(path).name,
        pixel_size=raster.pixel_size,
    )
