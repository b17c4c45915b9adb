"""Match rows with columns one to one, with NumPy alone."""

import numpy as np

from ..arrays import Floats, Integers


def best_matching(gains: Floats) -> tuple[Integers, Integers]:
    """The rows and the columns of the pairs with the largest total, by the Hungarian method.

    Rows join one at a time, each along the cheapest path that ends at a free column.
    """
    if len(gains) > gains.shape[1]:
        columns, rows = best_matching(gains.T)
        return np.sort(rows), columns[np.argsort(rows)]
    n, width = gains.shape
    u, v = np.zeros(n), np.zeros(width)  # potentials, which keep the reduced costs non-negative
    column_of, row_of = np.full(n, -1), np.full(width, -1)
    for first in range(n):
        distance, came_from = np.full(width, np.inf), np.zeros(width, dtype=int)
        is_reached, row, length = np.zeros(width, dtype=bool), first, 0.0
        while row >= 0:
            offered = length - gains[row] - u[row] - v
            is_shorter = ~is_reached & (offered < distance)
            distance[is_shorter], came_from[is_shorter] = offered[is_shorter], row
            length = distance[~is_reached].min()
            nearest = np.flatnonzero(~is_reached & (distance == length))
            column = nearest[row_of[nearest].argmin()]  # a free one, if there is any
            is_reached[column], row = True, row_of[column]
        is_taken = is_reached & (row_of >= 0)
        u[first] += length
        u[row_of[is_taken]] += length - distance[is_taken]
        v[is_reached] -= length - distance[is_reached]
        while column >= 0:
            row = row_of[column] = came_from[column]
            column_of[row], column = column, column_of[row]
    return np.arange(n), column_of
