"""Types for a method's options. Each carries the checks that ``Method`` applies to its value."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Any

import numpy as np

from .arguments import Span, real_number, value_span, whole_number

Check = Callable[[Any, str], Any]


class Auto(float):
    """A fuzzifier that was not given, and so may be lowered if it makes the centres collapse."""


AUTO = Auto(2)


def at_most(limit: float, *, strict: bool = False) -> Check:
    """The check of an upper limit, which a ``strict`` one excludes."""

    def check(value: float, name: str) -> float:
        if value > limit or (strict and value == limit):
            relation = "less than" if strict else "at most"
            raise ValueError(f"{name} must be {relation} {limit}, not {value!r}.")
        return value

    return check


def _fuzzifier(m: Any, name: str, strict: bool = True) -> float:
    return m if isinstance(m, Auto) else real_number(m, f"The fuzzifier {name}", 1, strict=strict)


def _odd(side: Any, name: str) -> int:
    if whole_number(side, name, 3) % 2 == 0:
        raise ValueError(f"{name} must be odd, not {side}.")
    return int(side)


def _lengths(values: Any, name: str) -> tuple[float, ...]:
    return tuple(real_number(value, name, 0, strict=True) for value in np.ravel(values).tolist())


def _pair(values: Any, name: str) -> tuple[float, ...]:
    if np.shape(values) != (2,):
        raise ValueError(f"{name} must be a pair of numbers, not {values!r}.")
    return tuple(real_number(value, name, 0) for value in values)


Fuzzifier = Annotated[float, _fuzzifier]
FuzzifierFromOne = Annotated[float, partial(_fuzzifier, strict=False)]
NonNegative = Annotated[float, partial(real_number, bound=0)]
Positive = Annotated[float, partial(real_number, bound=0, strict=True)]
Temperature = Annotated[float | None, lambda T, name: T if T == np.inf else real_number(T, name, 0)]
Whole = Annotated[int, partial(whole_number, least=0)]
Count = Annotated[int, partial(whole_number, least=1)]
Flag = Annotated[bool, lambda value, name: bool(value)]
Pair = Annotated[tuple[float, float], _pair]
Window = Annotated[int, _odd, at_most(51)]
Spacing = Annotated[Sequence[float] | None, _lengths]
ValueRange = Annotated[Span | None, lambda value, name: value_span(value)]
Label = Annotated[int | None, partial(whole_number, least=0)]
