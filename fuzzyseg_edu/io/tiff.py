"""Decode a TIFF: its pages, its bands, its alpha, and the many ways in which it marks no data."""

import logging
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TiffPage, TiffPageSeries

from ..arrays import Array
from ..inputs import check_memory
from . import files
from .calibration import georeference, pixel_size
from .files import CROP, FileName, Unreadable
from .raster import Raster, unpremultiplied
from .segments import stored_pixels

# tifffile hands these over as numbers that we can interpret; Pillow resolves CMYK and the rest.
PLAIN = (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.RGB, PHOTOMETRIC.PALETTE)
RAW = (PHOTOMETRIC.CFA, PHOTOMETRIC.LINEAR_RAW)
MOST_BANDS = 16


def holds_tiff(path: FileName) -> bool:
    """By its content, whatever its name."""
    try:
        with _logged_damage():
            tifffile.TiffFile(path).close()
    except tifffile.TiffFileError:
        return False
    return True


def decode_tiff(path: FileName, level: int, fallback: Callable[[FileName], Raster]) -> Raster:
    """One level of a TIFF's picture or stack. ``fallback`` decodes the rarer colour models."""
    with _open(path, level) as (full, series, mask):
        page = series.keyframe
        place, size = georeference(full, series), pixel_size(full, series)
        if any(p.photometric in RAW for p in (page, *(page.pages or ()))):
            raise Unreadable("it is a camera's raw file; export it as a TIFF or JPEG")
        is_jpeg = page.compression == COMPRESSION.JPEG
        is_decoded_to_rgb = is_jpeg and page.photometric == PHOTOMETRIC.YCBCR
        if page.photometric not in PLAIN and not is_decoded_to_rgb:
            if level:
                raise Unreadable("only its level 0 can be read; save it as RGB")
            return replace(fallback(path), georeference=place)

        marker = full.keyframe.tags.valueof("GDAL_NODATA")
        pixels, unstored = stored_pixels(series, has_nodata=bool(marker))
        raster = _split_alpha(_channels_last(series, pixels), page, Path(path))
        if mask is not None:
            raster = raster.without(mask.asarray() == 0)
        if marker:
            raster = raster.without(_is_nodata(raster.values, float(marker)))
        if unstored is not None:
            raster = raster.without(_channels_last(series, unstored).max(axis=-1))

        # ImageJ stores the first channel's display colours as the palette of them all.
        if page.photometric == PHOTOMETRIC.PALETTE and raster.values.shape[-1] == 1:
            if page.colormap is not None:
                palette = page.colormap.T >> (8 if page.colormap.max() > 255 else 0)
                raster = replace(raster, palette=palette.astype(np.uint8))
        elif page.photometric == PHOTOMETRIC.MINISWHITE:
            white = 2**page.bitspersample - 1 if raster.values.dtype.kind == "u" else 1
            raster = replace(raster, values=white - raster.values)
        # tifffile saves (rows, columns, bands) as it saves a narrow stack.
        if series.axes == "QYX" and series.shape[2] < min(*series.shape[:2], MOST_BANDS + 1):
            raster = replace(raster, may_be_bands=page.software != files.SOFTWARE)
        # A map is placed by its stored rows and columns, so it is never turned.
        orientation = None if place else full.keyframe.tags.valueof("Orientation")
    raster = replace(raster, is_lossy=is_jpeg, georeference=place, pixel_size=size)
    return raster.upright(orientation)


@contextmanager
def _open(
    path: FileName, level: int
) -> Iterator[tuple[TiffPageSeries, TiffPageSeries, TiffPageSeries | None]]:
    """The file's one picture or stack, its chosen level, and that level's transparency mask."""
    with _logged_damage() as damage, ExitStack() as stack:
        tiff = stack.enter_context(tifffile.TiffFile(path))
        len(tiff.pages)  # walks the whole chain of pages
        if tiff.is_shaped and len(tiff.series) > 1:  # slices that were written one by one
            tiff = stack.enter_context(tifffile.TiffFile(path, is_shaped=False))
        full = [series for series in tiff.series if not series.keyframe.is_reduced]
        picture, *others = full or tiff.series
        # A slide scanner adds a thumbnail, and photographs of the slide and its label.
        is_slide = len(picture.levels) > 1 and all(o.size < picture.size / 4 for o in others)
        if not is_slide and any(not other.keyframe.is_mask for other in others):
            raise Unreadable(
                "its pages are separate pictures, of different sizes or kinds; "
                "save the one that you mean"
            )
        chosen = _chosen_level(picture.levels, level)
        check_memory(chosen.nbytes, f"Reading {path}", CROP)
        masks = [one for other in tiff.series if other.keyframe.is_mask for one in other.levels]
        plane = chosen.keyframe.imagelength, chosen.keyframe.imagewidth
        yield picture, chosen, next((mask for mask in masks if mask.shape[-2:] == plane), None)
    if damage:
        raise OSError(damage[0])


def _chosen_level(levels: list[TiffPageSeries], level: int) -> TiffPageSeries:
    if level >= len(levels):
        raise Unreadable(f"it has no level {level}; its last is {len(levels) - 1}")
    sizes = [one.size // one.keyframe.samplesperpixel for one in levels]
    fitting = [at for at, size in enumerate(sizes) if size <= files.MAX_PIXELS]
    if fitting and level < (at := fitting[0]):
        files.check_size(
            sizes[level],
            f"pass level={at} (--level {at} at the command line) for its smaller copy of "
            f"{sizes[at] / 1e6:.3g} megapixels",
        )
    files.check_size(sizes[level])
    return levels[level]


@contextmanager
def _logged_damage() -> Iterator[list[str]]:
    """tifffile only logs that pages are missing, and carries on with those that are left."""
    damage: list[str] = []
    thread = threading.get_ident()

    def intercept(record: logging.LogRecord) -> bool:
        if record.thread == thread and record.levelno >= logging.ERROR:
            damage.append(record.getMessage())
        return record.thread != thread

    tifffile.logger().addFilter(intercept)
    try:
        yield damage
    finally:
        tifffile.logger().removeFilter(intercept)


def _channels_last(series: TiffPageSeries, pixels: Array) -> Array:
    axes = series.axes
    channel_axes = [at for at, axis in enumerate(axes) if axis in "SC" or at > axes.index("X")]
    if len(channel_axes) > 1 or len(axes) - len(channel_axes) > 3:
        raise Unreadable(f"its axes {axes} are more than one volume; save one of them")
    return np.moveaxis(pixels, channel_axes[0], -1) if channel_axes else pixels[..., None]


def _split_alpha(pixels: Array, page: TiffPage, path: Path) -> Raster:
    for at, kind in enumerate(page.extrasamples, -len(page.extrasamples)):
        band = pixels[..., at]
        if kind == EXTRASAMPLE.ASSOCALPHA:
            return Raster(unpremultiplied(np.delete(pixels, at, -1), band), opacity=band)
        # Our cut-outs' opacity is a membership, which is as rough as a measured band.
        is_cutout = page.software == files.SOFTWARE or re.search(r"_cutout_\d+$", path.stem)
        if kind == EXTRASAMPLE.UNASSALPHA and (is_cutout or _looks_like_alpha(band)):
            return Raster(np.delete(pixels, at, -1), opacity=band)
    return Raster(pixels)


def _looks_like_alpha(band: Array) -> bool:
    """Writers call any fourth band alpha by default, though it is often infrared.

    True alpha is drawn: it is clear or of one level, or mostly opaque, or it rises steadily to
    opaque. A measured band keeps turning up and down.
    """
    is_shown, top = band != 0, band.max()
    is_opaque = top == 1 if band.dtype.kind in "bf" else top in (255, np.iinfo(band.dtype).max)
    if np.array_equal(band == top, is_shown) or not top:
        return bool(is_opaque or not is_shown.all())
    rows = band.reshape(-1, band.shape[-1])[:: 1 + band.size // 2**20].ravel().astype(float)
    is_mostly_opaque = np.sum(rows == top) >= 0.75 * np.sum(rows != 0)
    runs = rows[np.diff(rows, prepend=np.nan) != 0]
    is_partial, slopes = (runs[1:-1] != 0) & (runs[1:-1] != top), np.sign(np.diff(runs))
    n_turns = np.sum(is_partial & (slopes[1:] != slopes[:-1]))
    return bool(is_opaque and (is_mostly_opaque or n_turns <= 0.1 * is_partial.sum()))


def _is_nodata(pixels: Array, marker: float) -> Any:
    if abs(marker) > 1e30:  # such markers are often written with too few digits to compare equal
        return (np.sign(marker) * pixels > 1e30).any(axis=-1)
    marked = pixels == marker
    # In unsigned data the marker is 0 or the maximum, which one band may reach in real pixels too.
    is_plausible = pixels.dtype.kind == "u" and marker <= 2.0 * pixels.max(where=~marked, initial=0)
    return (np.all if is_plausible else np.any)(marked, axis=-1)
