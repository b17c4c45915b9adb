"""FCM between two filters: reconstruction before it, and a median of the memberships after."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Booleans, Floats
from ..core import equations as eq
from ..core.loop import State
from ..core.method import Method, Promises, Stored
from ..core.samples import Samples, distinct_samples, pixel_samples
from ..core.windows import on_grid, window_median, window_size
from ..features.reconstruction import reconstruct
from ..inputs import Data, Footprint
from .fuzzifier import adjustable_m, fuzzifier
from .plain import distance_cost, fcm


def opened(x: Floats, valid: Booleans, window: int) -> Floats:
    """One channel's opening by reconstruction. Masked pixels neither erode it nor conduct."""
    from scipy.ndimage import minimum_filter

    eroded = minimum_filter(np.where(valid, x, x.max()), window, mode="nearest")
    return reconstruct(np.where(valid, eroded, x.min()), np.where(valid, x, x.min()))


@adjustable_m
def morph_fcm(window: int = 3, m: float | None = None) -> Method:
    """Lei and others' fast and robust FCM: level small peaks and pits, cluster, and take medians.

    It erases whatever is thinner than its window. Unlike their program,
    it filters a colour image channel by channel, and does not convert it.

    Args:
        window: The side of the structuring square, and of the median's window.
        m: The fuzzifier.
    """
    window, plain = window_size(window), fcm(fuzzifier(m))
    return Method(
        name="morph_fcm",
        options={"window": window, "m": plain.m},
        prepare=partial(_prepare, window=window),
        start=partial(_on_levels, plain.start),
        begin=partial(_on_levels, plain.begin),
        step=partial(_on_levels, plain.step),
        stop=partial(_on_levels, plain.stop),
        finish=partial(_median_of_memberships, window=window, m=plain.m),
        cost=distance_cost,
        footprint=Footprint(36, 10, 22, sample=5),
        promises=Promises(descends=True),
    )


def _prepare(data: Data, window: int) -> Samples:
    x, valid = on_grid(data)
    for channel in np.moveaxis(x, -1, 0):
        channel[...] = -opened(-opened(channel, valid, window), valid, window)
    levels = replace(distinct_samples(Data(x, data.mask, data.weights)), noun="filtered value")
    return pixel_samples(data, x, levels)


def _on_levels(part: Callable[..., Any], samples: Samples, *rest: Any) -> Any:
    """FCM runs on the filtered image's distinct values."""
    return part(samples.distinct, *rest)


def _median_of_memberships(samples: Samples, state: State, window: int, m: float) -> State:
    levels, valid = samples.distinct or samples, samples.index >= 0
    maps = levels.expand(eq.memberships(eq.squared_distances(levels.X, state.centers), m), fill=0)
    # The median of shares can be 0 in every cluster; a trace of the pixel's own then decides.
    U = np.array(
        [window_median(u[..., None], valid, window)[valid, 0] + 1e-9 * u[valid] for u in maps]
    )
    return state._replace(memory=Stored(U / U.sum(axis=0)))
