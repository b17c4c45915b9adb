"""The figure for ``robust``: what do its templates learn?"""

import numpy as np

from .. import pictures
from ..methods.own_work.robust import ShapeDetails
from ..result import Result
from .live import Chart, live, picture
from .replay import Replay

SHEET = 6, 8  # rows and columns of templates


class Templates(Replay):
    """Step through a run of ``robust``, and see the shapes that it ends up using most."""

    def __init__(self, result: Result) -> None:
        if not isinstance(result.details, ShapeDetails):
            raise ValueError(f"{result.method.name} has no templates: use explore.")
        super().__init__(result)
        commonest = np.resize(np.argsort(-result.details.shares, kind="stable"), SHEET)
        is_swapped = result.order.tolist() == [1, 0]
        self.shapes = {t: result.history.notes[t].templates[commonest] ^ is_swapped for t in self.U}

    def chart_row(self) -> list[Chart]:
        margins = [(0, 0), (0, 0), (1, 1), (1, 1)]
        tiles = np.pad(255 * self.shapes[self.t].astype(np.uint8), margins, constant_values=150)
        sheet = pictures.to_rgb(np.block([list(row) for row in tiles])[..., None])
        return [picture("The commonest templates", sheet, 320), super().chart_row()[-1]]


template_player = live(Templates)
