"""Pictures as panels, thinned until they are quick to compute and to send."""

import numpy as np

from ... import pictures
from ...arrays import Floats
from ...core import equations as eq
from ...inputs import Data
from .chart import Axis, Chart, OnPoint

LONGEST_SIDE = 200
WIDTH = 100  # three such panels fit side by side on a phone
STEEPEST = 1.4  # a picture with more rows to a column gets margins, so that it fits a screen


def picture(title: str, rgb: pictures.RGB, width: int = WIDTH, stride: int = 1) -> Chart:
    """A picture whose x is the column and whose y is the row, counted before it was thinned."""
    rows, columns, _ = rgb.shape
    spare = max(0, rows / STEEPEST - columns) / 2
    x = Axis("", -stride * (0.5 + spare), stride * (columns - 0.5 + spare))
    y = Axis("", stride * (rows - 0.5), -stride * 0.5)
    chart = Chart(title, x, y, width, aspect=min(rows / columns, STEEPEST))
    chart.image(rgb, between=(-stride * 0.5, stride * (columns - 0.5)))
    return chart


class Preview:
    """Every few rows and columns of an image; of a volume, its middle slice.

    Attributes:
        at: The index that thins any array of the image's shape.
        stride: How many of the image's pixels lie along the side of one of the preview's.
        photo: The thinned image, as colours.
        name: A title for it.
        middle: The row and the column of its middle pixel.
    """

    def __init__(self, data: Data, longest: int = LONGEST_SIDE) -> None:
        if len(data.shape) == 1:
            raise ValueError("This figure shows images, but the result is of a table.")
        self.at = pictures.view(data.shape, longest)
        self.stride = -(-max(data.shape[-2:]) // longest)
        self.photo = pictures.photo(data, longest)
        self.name = "Image" if len(data.shape) == 2 else "Middle slice"
        self.middle = self.pixel(data.shape[-1] / 2, data.shape[-2] / 2)

    def chart(self, title: str = "", rgb: pictures.RGB | None = None, width: int = WIDTH) -> Chart:
        """A panel of the photo, or of another picture of its size."""
        return picture(title or self.name, self.photo if rgb is None else rgb, width, self.stride)

    def labels(self, U: Floats, title: str = "Labels") -> Chart:
        """A panel of the labels of (c, rows, columns) memberships, which are 0 outside the mask."""
        return self.chart(title, pictures.paint(np.where(U.any(axis=0), eq.labels(U), -1)))

    def offer_pixels(self, row: list[Chart], pixel: tuple[int, int], pick: OnPoint) -> list[Chart]:
        """Mark a pixel in each of these panels, and let the reader pick another in any of them."""
        for chart in row:
            chart.ring(*pixel[::-1])
            chart.on_pick(f"Choose a pixel: {chart.title}", pixel[1], pixel[0], pick, self.stride)
        return row

    def pixel(self, x: float, y: float) -> tuple[int, int]:
        """The image's row and column of the preview's pixel that is nearest to a place."""
        nearest = np.rint([y / self.stride, x / self.stride])
        row, column = nearest.clip(0, np.subtract(self.photo.shape[:2], 1)).astype(int).tolist()
        return row * self.stride, column * self.stride

    def thinned(self, pixel: tuple[int, int]) -> tuple[int, int]:
        """Where one of the image's pixels is in a thinned array."""
        return pixel[0] // self.stride, pixel[1] // self.stride
