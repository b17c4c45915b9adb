"""The small view of a result that widgets draw on."""

import numpy as np
from matplotlib.axes import Axes

from .. import pictures
from ..arrays import Floats
from ..core import State, equations as eq
from ..methods import fcm
from ..plots import bare
from ..result import Result

LONGEST_SIDE = 256


class Preview:
    """An image's pixels, thinned to at most ``longest`` a side; of a volume, the middle slice."""

    def __init__(self, result: Result, longest: int = LONGEST_SIDE) -> None:
        if result.labels.ndim == 1:
            raise ValueError("This widget shows images, but the result is of a table.")
        self.shape = result.labels.shape
        self.view = pictures.view(self.shape, longest)
        self.index = result.samples.index[self.view]
        self.result, self.rows = result, self.index.ravel()
        self.X = result.samples.X[self.rows]
        self.photo = pictures.photo(result.data, longest)
        self.name = "Image" if len(self.shape) == 2 else "Middle slice"
        self.aspect = float(np.clip(self.shape[-2] / self.shape[-1], 0.3, 1.5))

    def memberships(self, V: Floats, m: float) -> Floats:
        """The (c, rows, columns) memberships that centres V alone give; 0 outside the mask."""
        U = eq.memberships(self.result.method.costs(self.result.samples, V, self.rows), m)
        return U.reshape(-1, *self.index.shape) * (self.index >= 0)

    def memberships_in(self, state: State) -> Floats:
        """The same for a state of the run, with the clusters in the result's order."""
        rows = state.samples.index[self.view].ravel()
        U = self.result.method.memberships(state, rows)[self.result.order]
        return U.reshape(-1, *self.index.shape) * (self.index >= 0)

    def labels(self, U: Floats) -> pictures.RGB:
        """The painted labels of such memberships."""
        return pictures.paint(np.where(self.index >= 0, eq.labels(U), -1))

    def prepare(self, ax: Axes, title: str) -> None:
        """Give axes the picture's shape, so that frames can fill them later."""
        self.show(ax, self.photo)
        bare(ax, title)

    def show(self, ax: Axes, rgb: pictures.RGB) -> None:
        """Draw a picture in the full image's coordinates."""
        rows, columns = self.shape[-2:]
        ax.imshow(rgb, extent=(-0.5, columns - 0.5, rows - 0.5, -0.5))


def fuzzifier_of(result: Result) -> float:
    """The m of a plain FCM result."""
    if not isinstance(result.method, fcm):
        raise ValueError(f"This widget shows fcm, not {result.method.name}.")
    return result.method.m
