"""The one way from a file to its pixels."""

import struct
import warnings
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import imagecodecs
import numpy as np
import PIL.Image
from PIL.ExifTags import Base as Tag

from ..inputs import PixelSize, check_memory
from .files import CROP, SUFFIXES, FileName, Unreadable, check_size, reading
from .raster import Raster, unpremultiplied
from .tiff import decode_tiff, holds_tiff

HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")


def decode(path: FileName, level: int = 0) -> Raster:
    """A file's pixels, upright. Transparent, nodata and NaN pixels have no opacity."""
    with reading(path):
        if holds_tiff(path):
            raster = decode_tiff(path, level, _decode_with_pillow)
        elif level:
            raise Unreadable("it is no pyramid TIFF, so it has only level 0")
        else:
            raster = _decode_heic(path) if _holds_heic(path) else _decode_with_pillow(path)
    if raster.values.dtype.kind == "f":
        raster = raster.without(~np.isfinite(raster.values).all(axis=-1))
    return raster


def _check_room(path: FileName, width: int, height: int) -> None:
    check_size(width * height)
    check_memory(8 * width * height, f"Reading {path}", CROP)


def _decode_with_pillow(path: FileName) -> Raster:
    # Given a name, Pillow maps the file into memory, which scrambles rotated TIFFs.
    with Path(path).open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore", PIL.Image.DecompressionBombWarning)  # we have our own limit
        try:
            picture = PIL.Image.open(file)
        except PIL.Image.DecompressionBombError:
            check_size(float("inf"))
        except PIL.UnidentifiedImageError:
            if Path(path).suffix.lower() in SUFFIXES:
                raise OSError("its format is not recognised") from None
            raise Unreadable("we do not read its format; save it as a PNG or TIFF") from None
        _check_room(path, *picture.size)
        # A phone's photograph carries previews and depth maps too; viewers show the main one.
        if (frames := getattr(picture, "n_frames", 1)) > 1 and picture.format != "MPO":
            raise Unreadable(f"it has {frames} frames; save the one that you mean")
        raster, orientation = _pixels(picture, path), None
        # Viewers pass over a broken EXIF block.
        with suppress(SyntaxError, ValueError, struct.error):
            orientation = picture.getexif().get(Tag.Orientation)
    across, down = map(float, picture.info.get("dpi") or (0, 0))
    size = PixelSize((1 / down, 1 / across), "inch") if across > 1 and down > 1 else None
    is_lossy = picture.format in ("JPEG", "MPO", "AVIF")
    return replace(raster, is_lossy=is_lossy, pixel_size=size).upright(orientation)


def _pixels(picture: PIL.Image.Image, path: FileName) -> Raster:
    if picture.mode in ("P", "PA"):
        palette = np.array(picture.getpalette(), dtype=np.uint8).reshape(-1, 3)
        opacity = (
            np.array(picture.convert("RGBA"))[..., 3] if picture.has_transparency_data else None
        )
        return Raster(np.atleast_3d(np.array(picture))[..., :1], palette, opacity)
    if picture.format == "PNG" and ";16" in str(getattr(picture, "tile", "")):
        pixels = imagecodecs.png_decode(Path(path).read_bytes())  # Pillow would keep 8 bits
    elif picture.mode.startswith(("I", "F")):
        pixels = np.array(picture)
    else:
        colours = "L" if picture.mode in ("1", "L", "LA") else "RGB"
        pixels = np.array(picture.convert(colours + "A" * picture.has_transparency_data))
    return _with_last_as_alpha(pixels)


def _with_last_as_alpha(pixels: np.ndarray) -> Raster:
    pixels = np.atleast_3d(pixels)
    has_alpha = pixels.shape[-1] in (2, 4)
    return Raster(pixels[..., :-1], opacity=pixels[..., -1]) if has_alpha else Raster(pixels)


def _holds_heic(path: FileName) -> bool:
    with Path(path).open("rb") as file:
        head = file.read(32)
    return head[4:8] == b"ftyp" and head[8:12] in HEIC_BRANDS and b"avif" not in head


def _decode_heic(path: FileName) -> Raster:
    try:
        import pillow_heif
    except ImportError:
        raise Unreadable(
            "HEIC needs a decoder that is under the GPL, and so is not installed by default: "
            "run `pip install pillow-heif`, or save the picture as a JPEG"
        ) from None
    picture = pillow_heif.open_heif(path, convert_hdr_to_8bit=False)  # the main one, upright
    _check_room(path, *picture.size)
    raster = _with_last_as_alpha(np.array(picture))
    if picture.premultiplied_alpha and raster.opacity is not None:
        raster = replace(raster, values=unpremultiplied(raster.values, raster.opacity))
    return replace(raster, is_lossy=True).upright(None)
