"""A TIFF's place on the map and the size of its pixels: read them, and write them again."""

from typing import Any

import numpy as np
import tifffile
from tifffile import TiffPageSeries

from ..inputs import Georeference, PixelSize

PIXEL_SCALE, TIE_POINTS, TRANSFORMATION, RATIONAL_COEFFICIENTS = 33550, 33922, 34264, 50844
GEO_KEYS = (34735, 34736, 34737)
RESOLUTION_UNITS = {2: "inch", 3: "cm", 4: "mm", 5: "um"}
INCHES = {"inch": 1.0} | {
    unit: metres / 0.0254
    for unit, metres in {"cm": 1e-2, "mm": 1e-3, "um": 1e-6, "micron": 1e-6, "nm": 1e-9}.items()
}


def georeference(full: TiffPageSeries, level: TiffPageSeries) -> Georeference:
    """The tags that place one level of a picture on the map."""
    down, across = _shrinkage(full, level)
    factors = {
        PIXEL_SCALE: (across, down, 1),
        TIE_POINTS: (1 / across, 1 / down, 1, 1, 1, 1),
        TRANSFORMATION: (across, down, 1, 1),
    }
    codes = (*factors, *GEO_KEYS, *[RATIONAL_COEFFICIENTS] * (level.shape == full.shape))
    place = []
    for tag in (tag for tag in full.keyframe.tags if tag.code in codes):
        value = tag.value
        if tag.code in factors:
            value = tuple((value * np.resize(factors[tag.code], len(value))).tolist())
        # As bytes, since a name may have letters that tifffile will not write as text.
        value = value.encode() if isinstance(value, str) else value
        place.append((tag.code, tag.dtype, tag.count, value, True))
    return tuple(place)


def pixel_size(full: TiffPageSeries, level: TiffPageSeries) -> PixelSize | None:
    """From OME's description, or ImageJ's, or the resolution tags; None if there is no unit."""
    tiff, page = full.parent, full.keyframe
    assert tiff is not None
    across, down = (1 / (dots or 1) for dots in page.get_resolution())
    notes = tiff.imagej_metadata or (tiff.shaped_metadata or [{}])[0]
    unit = notes.get("unit") or RESOLUTION_UNITS.get(page.tags.valueof("ResolutionUnit"))
    depth = notes.get("spacing")
    if tiff.ome_metadata:
        image = tifffile.xml2dict(tiff.ome_metadata)["OME"].get("Image", {})
        ome = image.get("Pixels", {}) if isinstance(image, dict) else {}
        if "PhysicalSizeX" in ome:
            across, unit = ome["PhysicalSizeX"], ome.get("PhysicalSizeXUnit", "um")
            down, depth = ome.get("PhysicalSizeY", across), ome.get("PhysicalSizeZ")
    depth = depth if isinstance(depth, int | float) else None
    if not (unit or depth or (down, across) != (1, 1)):
        return None
    lengths = (np.array([down, across], dtype=float) * _shrinkage(full, level)).tolist()
    is_stack = sum(axis not in "SC" for axis in full.axes[: full.axes.index("X") + 1]) > 2
    micro = str(unit or "pixel").replace("\\u00B5", "u").replace("µ", "u").replace("μ", "u")
    return PixelSize((*[float(depth or 1)] * is_stack, *lengths), micro)


def size_options(size: PixelSize | None, shape: tuple[int, ...]) -> dict[str, Any]:
    """What makes ``tifffile.imwrite`` store a pixel size as ImageJ and tifffile read it."""
    if size is None:
        return {}
    *depth, down, across = size.lengths
    options: dict[str, Any] = {"resolution": (1 / across, 1 / down)}
    if size.unit in ("inch", "cm") and not depth:
        return options | {"resolutionunit": "INCH" if size.unit == "inch" else "CENTIMETER"}
    notes: dict[str, Any] = {"unit": size.unit.encode("unicode_escape").decode()}
    if depth:
        notes |= {"axes": "ZYX", "spacing": depth[0]}
    description = tifffile.imagej_description(shape, **notes)
    return options | {"resolutionunit": "NONE", "description": description, "metadata": None}


def dots_per_inch(size: PixelSize | None) -> tuple[float, float] | None:
    """Across and down, if a PNG can hold them."""
    if size is None or size.unit not in INCHES:
        return None
    down, across = (1 / (length * INCHES[size.unit]) for length in size.lengths[-2:])
    return (across, down) if max(across, down) < 2**31 * 0.0254 else None


def _shrinkage(full: TiffPageSeries, level: TiffPageSeries) -> tuple[float, float]:
    large, small = full.keyframe, level.keyframe
    return large.imagelength / small.imagelength, large.imagewidth / small.imagewidth
