"""What the other cores add, where the library uses them and where it has chosen not to."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from threadpoolctl import threadpool_limits

import fuzzyseg_edu as fz

from .measure import Rows, photo, seconds

EVERY_CORE = os.sched_getaffinity(0)


@contextmanager
def on_cores(cores: set[int]) -> Iterator[None]:
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    with threadpool_limits(len(cores)):
        yield
    os.sched_setaffinity(0, before)


class threaded_fcm(fz.methods.fcm):
    threads = True


def threads() -> Rows:
    """Times faster on every core than on one."""
    image, large = photo("china", 512, 512, 4), photo("china", 1000, 1000, 9, "float32")
    threaded = threaded_fcm()

    calls = {
        "robust": (partial(fz.segment, image, 2, "robust"),) * 2,
        "outlier_map": (partial(fz.outlier_map, image),) * 2,
    }
    for size, picture in {"uint8 512²": image, "float 1000²": large}.items():
        plain = partial(fz.segment, picture, 4)
        calls[f"fcm, {size}, if its products were threaded"] = plain, partial(plain, threaded)
    for name, (alone, shared) in calls.items():
        with on_cores(EVERY_CORE):
            time = seconds(shared)
        yield name, {f"times faster on {len(EVERY_CORE)} cores": seconds(alone) / time}
