"""Read a picture as a mask."""

import numpy as np

from ..arrays import Booleans
from .decoding import decode
from .files import FileName
from .painting import ALIKE, SAME, exact_painting, meant_painting, strays


def read_mask(path: FileName) -> Booleans:
    """Read a picture as a mask, which is False where it is black or transparent.

    Soft edges, from a brush or a JPEG, are cut halfway. Regions of any colour on black are all
    valid. One colour on a transparent ground is valid even if it is black, and so is all of a
    photograph that has been cut out. An opaque picture with no flat black ground is cut halfway
    between its darkest and its brightest.
    """
    raster = decode(path)
    if not (covered := raster.covered).any():
        return covered
    exact = exact_painting(raster)
    painting = meant_painting(raster, exact)
    if not covered.all():
        is_photograph = exact.areas[exact.is_solid].sum() < 0.7 * covered.sum()
        is_cut_out = is_photograph and len(exact.colours) > 8
        if painting is None or is_cut_out or np.sum(~strays(painting)) < 2:
            return covered
    shown = painting or exact
    levels = shown.colours.max(axis=1)
    darkest, brightest = levels.min(), levels.max()
    if painting is not None and darkest <= ALIKE * brightest:
        is_speck = strays(painting) & (levels <= SAME * brightest)
        return painting.pixels((levels > darkest) & ~is_speck)
    return shown.pixels(levels >= (darkest + brightest) / 2) if covered.all() else covered
