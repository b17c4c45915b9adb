"""Refuse a job that cannot fit in memory, before it starts."""

from collections.abc import Iterator
from contextlib import suppress
from math import prod
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .images import Data

UNCHECKED = 64e6  # bytes, below which nothing is checked
SMALLER = "Crop or shrink the image, or fit fcm to a part of it and apply the result to each tile."
SORTING = 22  # bytes for each pixel that merges, if its values must be sorted to find that out
SURVEYED_PIXELS = 2**14

MEMBERSHIP_FILE, CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# By controller, for versions 2 and 1: the files of the limit and the use, and the cache's entry.
CGROUP_FILES = {
    "": ("memory.max", "memory.current", "inactive_file"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}


class Footprint(NamedTuple):
    """About how many bytes a method needs at its peak, by measurement. The defaults are FCM's.

    Attributes:
        pixel: For each pixel.
        value: For each channel of each pixel.
        membership: For each cluster of each pixel.
        sample: For each distinct pixel value.
        sample_value: For each channel of each distinct value.
        sample_membership: For each cluster of each distinct value.
    """

    pixel: float = 10
    value: float = 4
    membership: float = 0
    sample: float = 66
    sample_value: float = 7
    sample_membership: float = 0

    def check(self, data: Data, c: int, name: str, way_out: str = SMALLER) -> None:
        """Raise ``MemoryError`` if the job cannot fit. Values are surveyed only if in doubt."""
        n, p = prod(data.shape), data.values.shape[-1]
        pixels = n * (self.pixel + self.value * p + self.membership * c)
        sample = self.sample + self.sample_value * p + self.sample_membership * c
        is_sorted = self.sample > 0 and (data.values.dtype.kind == "f" or data.values.itemsize > 2)
        if (worst := pixels + n * (sample + SORTING)) > UNCHECKED and worst > free_bytes():
            n_distinct = distinct_estimate(data)
            needed = pixels + n_distinct * sample + SORTING * is_sorted * (n - n_distinct)
            check_memory(needed, f"{name} with c = {c} on {n / 1e6:.3g} million samples", way_out)


def distinct_estimate(data: Data) -> float:
    """About how many distinct values there are, from how often those of a survey repeat."""
    n = prod(data.shape)
    chosen = np.random.default_rng(0).choice(n, min(n, SURVEYED_PIXELS), replace=False)
    at = np.unravel_index(chosen, data.shape)
    rows = data.values[at] if data.mask is None else data.values[at][data.mask[at]]
    counts = np.unique(rows, axis=0, return_counts=True)[1]
    once, twice = float(np.sum(counts == 1)), float(np.sum(counts == 2))
    # Chao's estimate of the values not seen is a lower bound, so it is doubled.
    unseen = min(once**2 / (twice + 1), once * (n / len(chosen) - 1))
    return len(counts) + unseen


def free_bytes() -> float:
    """The least of the machine's free memory, and what a process or container limit leaves."""
    try:
        import psutil
    except ImportError:  # as in a browser, which refuses an allocation by itself
        return np.inf
    process = psutil.Process()
    room = [psutil.virtual_memory().available + psutil.swap_memory().free]
    if hasattr(process, "rlimit") and (limit := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        room.append(limit - process.memory_info().vms)
    with suppress(OSError):  # not Linux
        room.extend(_container_room())
    return max(min(room), 0)


def _container_room() -> Iterator[int]:
    """What each control group above this process has left, after all its processes' use."""
    for line in MEMBERSHIP_FILE.read_text().splitlines():
        _, controller, group = line.split(":", 2)
        if controller not in CGROUP_FILES:
            continue
        limit, used, cache = CGROUP_FILES[controller]
        for part in (Path(group.lstrip("/")), *Path(group.lstrip("/")).parents):
            folder = CGROUPS / controller / part
            with suppress(OSError, ValueError):  # no such group here, or one without a limit
                room = int((folder / limit).read_text()) - int((folder / used).read_text())
                counters = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                yield room + int(counters.get(cache, 0))  # cached files give way


def check_memory(needed: float, job: str, way_out: str = SMALLER) -> None:
    """Raise ``MemoryError`` if ``needed`` bytes are not free."""
    if needed > UNCHECKED and needed > (free := free_bytes()):
        raise MemoryError(
            f"{job} needs about {needed / 1e9:.2g} GB of memory, but only {free / 1e9:.2g} GB is "
            f"free. {way_out}"
        )
