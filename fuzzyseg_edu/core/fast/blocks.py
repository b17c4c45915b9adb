"""Work on some thousands of samples at a time.

A block's (c, n) arrays stay in the processor's cache, and a run needs no memory for whole ones.
"""

from collections.abc import Iterator, Sized
from functools import cache
from math import prod

import numpy as np

# A block is long enough to hide Python's overhead, and small enough to stay in the cache.
BLOCK_SAMPLES, BLOCK_ENTRIES = 32_000, 2**20
STRIP_SAMPLES = 25_000


def blocks(X: Sized, width: int) -> Iterator[slice]:
    """Slices of the rows of X, for work that needs ``width`` numbers for each row."""
    size = min(BLOCK_SAMPLES, max(1, BLOCK_ENTRIES // width))
    for first in range(0, len(X), size):
        yield slice(first, first + size)


def strips(shape: tuple[int, ...], window: int) -> Iterator[tuple[slice, slice, slice]]:
    """Blocks of whole image rows, for work that needs each pixel's neighbours.

    Yields three slices of the pixels: the strip; the wide strip, which includes the rows that its
    windows reach; and the strip's place within the wide one.
    """
    height, row, reach = shape[0], prod(shape[1:]), window // 2
    tall = max(STRIP_SAMPLES // row, 8 * reach)
    for top in range(0, height, tall):
        bottom, above = min(top + tall, height), max(top - reach, 0)
        wide = slice(above * row, (bottom + reach) * row)
        inner = slice((top - above) * row, (bottom - above) * row)
        yield slice(top * row, bottom * row), wide, inner


@cache
def keep_freed_memory() -> None:
    """Free one large array that is never touched.

    Until it has seen that, Linux's allocator returns each block's temporary arrays to the system,
    and fetching them again can triple a run's time.
    """
    np.empty(30_000_000, dtype=np.uint8)
