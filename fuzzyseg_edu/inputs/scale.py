"""The map between an input's units and the range from 0 to 1."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats
from .arguments import Span, value_span
from .images import Data


class Scale(NamedTuple):
    """The value that stands for 0, and the length that stands for 1, in every channel."""

    low: float
    length: float

    @classmethod
    def of(cls, data: Data, value_range: Span | None = None) -> "Scale":
        """From the valid pixels' joint minimum and maximum, unless a wider range is given."""
        if data.scale is not None:
            return cls(*data.scale)
        valid = data.valid(data.values)
        if data.weights is not None:
            valid = valid[data.valid(data.weights) > 0]
        least, most = float(valid.min()), float(valid.max())
        low, high = (least, most) if value_range is None else value_span(value_range)
        if least < low or most > high:
            raise ValueError(f"Values from {least:g} to {most:g} do not fit {value_range=}.")
        return cls(low, (high - low) or 1.0)

    def to_unit(self, x: Array) -> Floats:
        """Values beyond the range, as a caller's starting centres may be, go to its ends."""
        t = np.subtract(x, self.low, dtype=float)
        t /= self.length
        return t.clip(0, 1, out=t)

    def from_unit(self, t: Floats) -> Floats:
        return self.low + self.length * t
