"""The pixel inspector: where do one pixel's memberships come from?"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..arrays import Floats, Integers
from ..core import equations as eq
from ..pictures import view
from ..result import Result
from .centers import Centers
from .live import Preview, View, live
from .pixels import Pixel, check_pixels, some_pixel


class PixelInspector(Centers):
    """Show any pixel's numbers substituted into FCM's membership update.

    Args:
        result: Of ``fcm`` on an image; of a volume, the middle slice is used.
        pixels: Named (row, column) presets. By default: the surest pixel, a typical one, the most
            doubtful, and the most remote.
    """

    title = "One pixel's memberships"

    def __init__(self, result: Result, pixels: Mapping[str, Pixel] | None = None) -> None:
        shown = Preview(result.data).at
        super().__init__(result, result.history.centers[-1])
        # Unlike the preview, these hold every pixel.
        self.X, self.everywhere = result.samples.X, result.samples.index[view(result.labels.shape)]
        self.samples, self.index = result.samples, result.samples.index[shown]
        pixels = pixels or _telling_pixels(result, self.everywhere)
        self.presets = check_pixels(pixels, self.everywhere.shape)
        self.played = "pixel", [*self.presets.values()]
        self.pixel = self.played[1][0]

    def chosen(self) -> Floats | None:
        return self.X[k] if (k := self.everywhere[self.pixel]) >= 0 else None

    def pick(self, x: float, y: float) -> None:
        row, column = np.rint([y, x]).clip(0, np.subtract(self.everywhere.shape, 1)).tolist()
        self.pixel = int(row), int(column)

    def draw(self) -> View:
        (self.row, self.column), (rows, columns) = self.pixel, self.everywhere.shape

        def follow_sliders() -> None:
            self.pixel = self.row, self.column

        controls = [
            self.choice("pixel", "Pixel", self.presets),
            self.slider("row", "Row", 0, rows - 1, step=1, then=follow_sliders),
            self.slider("column", "Column", 0, columns - 1, step=1, then=follow_sliders),
        ]
        space = self.feature_space("The pixel among the centres")
        self.cloud.draw_centers(space, self.V, self.move_center)
        image = replace(self.picture_row()[0], width=170)
        return View(controls, [[image, space]], self.words(), self.table())


def _telling_pixels(result: Result, index: Integers) -> dict[str, Pixel]:
    present, counts = np.unique(index[index >= 0], return_counts=True)
    if not present.size:
        raise ValueError(
            "The volume's middle slice is wholly masked: there is no pixel to inspect."
        )
    largest = result.sample_memberships[:, present].max(axis=0)
    remoteness = eq.squared_distances(result.samples.X[present], result.history.centers[-1]).min(
        axis=0
    )
    typical = abs(largest - np.average(largest, weights=counts))
    choices = {
        "Surest": largest.argmax(),
        "Typical": typical.argmin(),
        "Most doubtful": largest.argmin(),
        "Most remote": remoteness.argmax(),
    }
    return {name: some_pixel(index == present[choice]) for name, choice in choices.items()}


pixel_inspector = live(PixelInspector)
