"""Write PNG and TIFF files that say that they are ours."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import imagecodecs
import numpy as np
import tifffile
from numpy.typing import NDArray
from PIL.PngImagePlugin import putchunk

from ..arrays import Array
from ..inputs import Georeference, PixelSize
from .calibration import size_options
from .files import SOFTWARE, is_tiff

PNG_MARK = f"Software\0{SOFTWARE}".encode()
PNG_HEADER = 33  # bytes, up to the end of the first chunk
# Three times quicker than Pillow's quickest, and as small.
QUICK_PNG: dict[str, Any] = {
    "level": 1,
    "filter": imagecodecs.PNG.FILTER.SUB,
    "strategy": imagecodecs.PNG.STRATEGY.RLE,
}


def write_picture(path: Path, rgb: NDArray[np.uint8], georeference: Georeference) -> None:
    """Save an 8-bit RGB or RGBA picture. Only a TIFF can keep a place on the map."""
    if is_tiff(path):
        write_tiff(path, rgb, georeference, photometric="rgb")
    else:
        write_png(path, imagecodecs.png_encode(rgb, **QUICK_PNG))


def write_png(path: Path, encoded: bytes | bytearray) -> None:
    """Save an encoded PNG, with our mark after its header."""
    with path.open("wb") as file:
        file.write(encoded[:PNG_HEADER])
        putchunk(file, b"tEXt", PNG_MARK)
        file.write(encoded[PNG_HEADER:])


def write_tiff(
    path: Path,
    pixels: Array,
    georeference: Georeference,
    pixel_size: PixelSize | None = None,
    photometric: str = "minisblack",
    nodata: str | None = None,
) -> None:
    """Save a compressed TIFF, on the map if it has a place there."""
    if georeference and nodata:
        georeference += ((42113, "s", 0, nodata, True),)
    tifffile.imwrite(
        path,
        pixels,
        photometric=photometric,
        compression="zlib",
        compressionargs={"level": 1},
        software=SOFTWARE,
        extratags=georeference,
        **size_options(pixel_size, pixels.shape),
    )


def has_our_mark(path: Path) -> bool:
    """Whether one of the functions above wrote a file."""
    if not is_tiff(path):
        with path.open("rb") as file:
            return file.read(PNG_HEADER + 8 + len(PNG_MARK)).endswith(PNG_MARK)
    with suppress(ValueError, IndexError), tifffile.TiffFile(path) as tiff:
        return tiff.pages.first.software == SOFTWARE
    return False
