"""Give a label the same meaning in every picture of a batch."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats, Integers
from ..metrics.assignment import best_matching
from ..result import Result


class SharedClasses:
    """The classes of the pictures so far. The first picture's are numbered from dark to bright.

    Each picture is fitted alone, which follows its own light and stain better than shared centres
    do. Pictures with other numbers of channels cannot be compared, and have classes of their own.
    """

    def __init__(self) -> None:
        self._center_sums: dict[tuple[int, ...], Floats] = {}

    def add(self, centers: Floats) -> None:
        """Count a picture whose centres are in the classes' order."""
        self._center_sums[centers.shape] = self._center_sums.get(centers.shape, 0) + centers

    def matched(self, result: Result) -> Result:
        """The result, renumbered so that its centres lie nearest to the classes' mean centres."""
        V = result.centers
        old: Integers = np.arange(len(V))
        if (sums := self._center_sums.get(V.shape)) is not None:
            # The least sum of squared distances is the greatest sum of products. So no change of
            # exposure or of bit depth, which shifts or scales all the centres, affects it.
            _, old = best_matching(sums @ (V - V.mean(axis=0)).T)
        self.add(V[old])
        if (old == np.arange(len(V))).all():
            return result
        order, new = result.order[old], np.append(np.argsort(old), -1).astype(np.int32)
        return replace(
            result,
            labels=new[result.labels],
            centers=result.centers[old],
            history=replace(result.history, centers=result.history.centers[:, old]),
            order=order,
        )
