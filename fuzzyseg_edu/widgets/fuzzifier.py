"""The fuzzifier figure: what does m change, and what does it leave?"""

from collections.abc import Sequence

from ..core import equations as eq
from ..inputs import real_number, some_numbers
from ..methods.foundations.fcm import converge
from ..result import Result
from .centers import Centers
from .live import View, live


class Fuzzifier(Centers):
    """Run FCM again at any m, each time from a result's centres.

    Args:
        result: Of ``fcm``.
        fuzzifiers: The values that Play shows. The slider reaches all between them.
    """

    title = "What the fuzzifier changes"

    def __init__(
        self, result: Result, fuzzifiers: Sequence[float] = (1.05, 1.2, 1.5, 2, 2.5, 3, 4, 6)
    ) -> None:
        super().__init__(result, result.history.centers[-1])
        values = [
            real_number(m, "m", 1, strict=True) for m in some_numbers(fuzzifiers, "fuzzifiers")
        ]
        self.played, self.first_m, self.start = ("m", sorted({*values, self.m})), self.m, self.V
        self.m, self.labels = min(values), eq.labels(self.memberships(self.samples.X))

    def draw(self) -> View:
        self.V = self.deciding = converge(self.samples, self.start, self.m).centers
        U, shares = self.memberships(self.samples.X), self.samples.w / self.samples.w.sum()
        space = self.feature_space("The centres at which FCM ends")
        self.cloud.draw_centers(space, self.V)
        low, high = min(self.played[1]), max(self.played[1])
        caption = (
            f"At m = {self.m:g}, the largest membership averages {U.max(axis=0) @ shares:.3f}, "
            f"and {(eq.labels(U) != self.labels) @ shares:.2%} of the labels differ from those at "
            f"m = {self.first_m:g}. {self.words()}"
        )
        controls = [self.slider("m", "Fuzzifier m", low, high, step=0.05), *self.map_choice()]
        return View(controls, [self.picture_row(), [space]], caption)


fuzzifier_explorer = live(Fuzzifier)
