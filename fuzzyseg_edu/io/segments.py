"""Read a TIFF's strips or tiles where tifffile would fill in, or scramble, what is missing."""

from typing import Any

import imagecodecs
import numpy as np
from tifffile import COMPRESSION, TiffPage, TiffPageSeries

from ..arrays import Array, Booleans

LERC_PARAMETERS = 50674


def stored_pixels(series: TiffPageSeries, has_nodata: bool) -> tuple[Array, Booleans | None]:
    """The pixels, and the values that a sparse file leaves out or that LERC masks."""
    key = series.keyframe
    is_lerc, pages = key.compression == COMPRESSION.LERC, [page for page in series if page]
    if not (is_lerc or (has_nodata and any(0 in page.databytecounts for page in pages))):
        return series.asarray(), None
    shape, (planes, depth, rows, columns, _) = (len(pages), *key.shaped), key.shaped
    tall, wide = (key.tilelength, key.tilewidth) if key.is_tiled else (key.rowsperstrip, columns)
    grid = planes, depth, -(-rows // tall), -(-columns // wide)
    pixels = np.zeros(shape, key.dtype) if is_lerc else series.asarray().reshape(shape)
    unstored = np.zeros(shape, dtype=bool)
    for number, page in enumerate(pages):
        segments: Any = page.parent.filehandle.read_segments(page.dataoffsets, page.databytecounts)
        for data, index in segments:
            plane, z, i, j = np.unravel_index(index, grid)
            at: Any = np.s_[number, plane, z, i * tall : (i + 1) * tall, j * wide : (j + 1) * wide]
            if data is None:
                unstored[at] = has_nodata
            elif is_lerc:
                inside = tuple(map(slice, pixels[at].shape))  # a tile may reach past the picture
                values, valid = _decode_lerc(data, key)
                pixels[at], unstored[at] = values[inside], ~valid[inside]
    return pixels.reshape(series.shape), unstored.reshape(series.shape)


def _decode_lerc(data: bytes, page: TiffPage) -> tuple[Array, Booleans]:
    """One segment's values and where they are valid, both as (rows, columns, samples)."""
    _, packing = page.tags.valueof(LERC_PARAMETERS, (4, 0))[:2]
    unpack: Any = (bytes, imagecodecs.zlib_decode, imagecodecs.zstd_decode)[packing]
    values, masks = imagecodecs.lerc_decode(unpack(data), masks=True)
    if masks is not None and masks.ndim == 3:  # bands with masks of their own are stored apart
        return np.moveaxis(values, 0, -1), np.moveaxis(masks, 0, -1)
    values = np.atleast_3d(values)
    valid = np.ones(values.shape[:2], dtype=bool) if masks is None else masks
    if values.shape[-1] < page.shaped[-1]:  # an alpha band is stored as the mask alone
        values = np.dstack([values, np.uint8(255) * valid])
    return values, np.broadcast_to(valid[..., None], values.shape)
