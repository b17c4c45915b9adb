"""Images to work on: photographs that come installed, scenes with a truth, and public data sets."""

from ..recorded import recorded_scores
from .cloths import PATTERNS, cloth
from .downloads import DOWNLOADS, bsds500, data_home, fetch, names, uc_merced
from .earth import PLACES, coast
from .merged import PAPER_CLASSES, bsds500_classes
from .noise import gaussian_noise, mixed_noise, salt_and_pepper, shading, speckle
from .photos import CREDITS, photo
from .scenes import Scene, cells, five_regions, moon, patchwork, shapes, small_disc, stripes

__all__ = [
    "CREDITS",
    "DOWNLOADS",
    "PAPER_CLASSES",
    "PATTERNS",
    "PLACES",
    "Scene",
    "bsds500",
    "bsds500_classes",
    "cells",
    "cloth",
    "coast",
    "data_home",
    "fetch",
    "five_regions",
    "gaussian_noise",
    "mixed_noise",
    "moon",
    "names",
    "patchwork",
    "photo",
    "recorded_scores",
    "salt_and_pepper",
    "shading",
    "shapes",
    "small_disc",
    "speckle",
    "stripes",
    "uc_merced",
]
