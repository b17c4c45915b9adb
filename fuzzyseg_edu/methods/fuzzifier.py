"""The fuzzifier m: 2 unless it is given, and open to be lowered where 2 makes centres collapse."""

from collections.abc import Callable
from functools import partial, wraps
from inspect import signature
from typing import Any, ParamSpec

from ..core.method import Method
from ..inputs import real_number

Options = ParamSpec("Options")

FUZZIFIERS = {"m": 2.0, "m1": 2.0, "m2": 2.5}  # with their values if none is given


def fuzzifier(m: float | None, name: str = "m") -> float:
    """Check m."""
    return (
        FUZZIFIERS[name] if m is None else real_number(m, f"The fuzzifier {name}", 1, strict=True)
    )


def adjustable_m(make: Callable[Options, Method]) -> Callable[Options, Method]:
    """Let a method that was made with no m be made again with one, through its ``with_m``."""

    @wraps(make)
    def maker(*args: Options.args, **kwargs: Options.kwargs) -> Method:
        method, given = make(*args, **kwargs), signature(make).bind(*args, **kwargs).arguments
        if all(given.get(name) is None for name in FUZZIFIERS):
            object.__setattr__(method, "with_m", partial(_with_m, maker, args, kwargs))
        return method

    return maker


def _with_m(make: Callable[..., Method], args: Any, kwargs: Any, m: float) -> Method:
    """Two fuzzifiers keep the ratio of their distances from 1."""
    call = signature(make).bind(*args, **kwargs)
    for name in FUZZIFIERS.keys() & call.signature.parameters:
        call.arguments[name] = round(1 + (m - 1) * (FUZZIFIERS[name] - 1), 7)
    return make(*call.args, **call.kwargs)
