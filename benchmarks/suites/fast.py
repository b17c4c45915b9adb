"""What each part of ``core.fast`` gains over the usual call."""

from functools import partial

import numpy as np
from scipy import ndimage
from skimage import morphology

import fuzzyseg_edu as fz
from fuzzyseg_edu.core.fast.blocks import STRIP_SAMPLES
from fuzzyseg_edu.core.fast.filters import correlate
from fuzzyseg_edu.core.fast.merging import number_rows
from fuzzyseg_edu.core.fast.morphology import erode, reconstruct
from fuzzyseg_edu.core.windows import distance_weights
from fuzzyseg_edu.features.superpixels import colour_gradient

from .measure import Rows, photo, seconds


def fast() -> Rows:
    """Times faster than the call that it stands in for."""
    gains = {f"{side}²": _gains(side) for side in (512, 1500)}
    for name in gains["512²"]:
        yield name, {size: column[name] for size, column in gains.items()}


def _gains(side: int) -> dict[str, float]:
    image, weights = photo("china", side, side, 4), distance_weights(3)
    rows, edges = image.reshape(-1, 3), colour_gradient(image / np.float32(255))
    strip, marker = (
        np.random.default_rng(0).random((3, STRIP_SAMPLES // side, side)),
        erode(edges, 6),
    )
    pairs = {
        "Merging equal pixels, against `np.unique`": (
            partial(number_rows, rows),
            partial(np.unique, rows, axis=0, return_inverse=True),
        ),
        "Anderson acceleration, against `accelerate=False`": (
            partial(fz.segment, image, 6),
            partial(fz.segment, image, 6, accelerate=False),
        ),
        "Window sums on one strip, against SciPy": (
            partial(correlate, strip, weights),
            partial(ndimage.correlate, strip, weights[None], mode="constant"),
        ),
        "Erosion by a disc of radius 6, against SciPy": (
            partial(erode, edges, 6),
            partial(ndimage.minimum_filter, edges, footprint=morphology.disk(6)),
        ),
        "Reconstruction, against scikit-image": (
            partial(reconstruct, marker, edges),
            partial(morphology.reconstruction, marker, edges),
        ),
    }
    return {name: seconds(usual) / seconds(ours) for name, (ours, usual) in pairs.items()}
