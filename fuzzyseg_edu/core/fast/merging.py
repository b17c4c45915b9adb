"""Find equal pixels, so that each value is clustered once. An 8-bit grey image has at most 256.

``np.unique(rows, axis=0)`` gives the same numbers, but takes far longer than the clustering.
"""

import numpy as np
from numpy.typing import NDArray

from ...arrays import Array, Integers


def number_rows(rows: Array) -> Integers:
    """Number the distinct rows in dictionary order, by reading each row as one integer's digits."""
    keys, span = _digits(rows[:, 0])
    for column in rows.T[1:]:
        if span >= len(rows) and (rows.dtype.kind == "f" or span > 2**31):
            # Renumbering keeps the keys within 64 bits, and may show that all rows differ already.
            keys, span = _renumber(keys, span)
            if span == len(rows):
                break
        digits, base = _digits(column)
        keys *= base
        keys += digits
        span *= base
    return _renumber(keys, span)[0].astype(np.intp, copy=False)  # a 32-bit NumPy needs intp


def _digits(column: Array) -> tuple[NDArray[np.int64], int]:
    """Integers from 0 that are ordered as the column is, and a bound on them."""
    if column.dtype.kind != "f":
        column = np.ascontiguousarray(column)
        low, high = column.min(), column.max()
        if (span := int(high) - int(low) + 1) <= 2**16:
            return np.subtract(column, low, dtype=np.int64, casting="unsafe"), span
    return _renumber(column, np.inf)


def _renumber(keys: Array, span: float) -> tuple[NDArray[np.int64], int]:
    """Close the gaps between keys in [0, span): with a table if that is small, else by sorting."""
    if span > 4 * len(keys):
        levels, ranks = np.unique(keys, return_inverse=True)
        return ranks.astype(np.int64, copy=False), len(levels)
    present, places = np.zeros(int(span), dtype=bool), keys.astype(np.intp, copy=False)
    present[places] = True
    n = int(np.count_nonzero(present))
    return (keys if n == span else (np.cumsum(present, dtype=np.int64) - 1).take(places)), n
