"""The interval figure: where are a type-2 run's memberships uncertain, and why did it stop?"""

import numpy as np

from .. import pictures
from ..core import State
from ..methods import it2fcm
from ..result import Result
from .live import Chart, Preview, live
from .replay import Replay


class Intervals(Replay):
    """Replay a type-2 run: its labels, its intervals' widths, its index, and any refused step."""

    def __init__(self, result: Result) -> None:
        if not isinstance(result.method, it2fcm):
            raise ValueError(f"{result.method.name} has no intervals: use explore.")
        self.method, self.n_iter, notes = result.method, result.n_iter, [*result.history.notes]
        self.widths, self.widest = dict[int, np.ndarray](), dict[int, float]()
        super().__init__(result)
        if result.stop_reason == "index":
            refused = next(self.method.iterate(result.samples, notes[-1].intervals.mean(axis=-1)))
            self.keep(result, len(notes), refused)
            self.played, self.J = ("t", [*self.U]), np.append(self.J, refused.objective)
            self.centers = np.append(self.centers, [refused.centers[result.order]], axis=0)
            notes.append(refused.note)
        self.index = np.array([note.f_api for note in notes])

    def keep(self, result: Result, t: int, state: State) -> None:
        super().keep(result, t, state)
        index = state.samples.index[self.preview.at] if self.preview else self.cloud.rows
        lower, upper, _ = self.method.bounds(state, index.ravel())
        widths = (upper - lower).max(axis=0).reshape(index.shape) * (index >= 0)
        self.widest[t] = widths.max()
        self.widths[t] = (255 * widths / (widths.max() or 1)).round().astype(np.uint8)

    def picture_row(self, preview: Preview) -> list[Chart]:
        shades = pictures.to_rgb(255 - self.widths[self.t][..., None])
        return [*super().picture_row(preview)[:2], preview.chart("Interval width", shades)]

    def chart_row(self) -> list[Chart]:
        space, _ = super().chart_row()
        is_finite = np.isfinite(self.index).all()  # not if every sample lies on a centre
        return [space, self.curve("The index f_API", "index", self.index)] if is_finite else [space]

    def caption(self) -> str:
        text = f"At iteration {self.t}, the index is {self.index[self.t]:.6g}."
        if self.t > self.n_iter:
            text += " That is no higher than before, so this step is refused."
        elif self.t == self.n_iter:
            text += " This is the result." if self.converged else " The run has not converged."
        shade = ", drawn in black" if self.preview else ""
        return f"{text} The widest membership interval is {self.widest[self.t]:.3f}{shade}."


interval_player = live(Intervals)
