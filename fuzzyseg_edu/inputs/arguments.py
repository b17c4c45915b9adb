"""Check counts, numbers, choices, ranges, centres and labels."""

from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Floats, Integers

Span = tuple[float, float]

# Within these bounds, weighted squares neither overflow nor vanish in double precision.
LARGEST, SMALLEST = 1e100, 1e-100


def whole_number(value: Any, name: str, least: int) -> int:
    """Check a count."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def real_number(value: Any, name: str, bound: float, *, strict: bool = False) -> float:
    """Check that a number is finite and at least ``bound``, or above it if ``strict``."""
    is_finite = isinstance(value, Real) and np.isfinite(float(value))
    if not is_finite or value < bound or (strict and value == bound):
        relation = "greater than" if strict else "of at least"
        raise ValueError(f"{name} must be a finite number {relation} {bound}, not {value!r}.")
    return float(value)


def one_of(value: Any, name: str, choices: Sequence[str]) -> str:
    """Check a choice among words."""
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
    return value


def some_of(given: Any, name: str, choices: Sequence[str]) -> tuple[str, ...]:
    """Check a choice of one or more words, and put them in the order of ``choices``."""
    asked = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not asked or not all(word in choices for word in asked):
        raise ValueError(f"{name} must be one or more of {', '.join(choices)}, not {given!r}.")
    return tuple(word for word in choices if word in asked)


def some_numbers(values: Any, name: str) -> list[Any]:
    """Check one or more finite numbers."""
    numbers = np.ravel(numeric_array(values, name))
    if not np.isfinite(numbers).all():
        raise ValueError(f"{name} must be finite, not {values!r}.")
    return numbers.tolist()


def value_span(value_range: Any) -> Span:
    """Check a (lowest, highest) pair."""
    ends = np.asarray(numeric_array(value_range, "value_range"), dtype=float)
    if ends.shape != (2,) or not -np.inf < ends[0] < ends[1] < np.inf:
        raise ValueError(f"value_range must be (low, high) with low < high, not {value_range!r}.")
    return float(ends[0]), float(ends[1])


def center_array(init: ArrayLike, c: int, p: int) -> Floats:
    """Check starting centres, and return a copy of shape (c, p)."""
    V = np.array(numeric_array(init, "init"), dtype=float)
    if V.shape != (c, p) and not (p == 1 and V.shape == (c,)):
        raise ValueError(f"init must have shape (clusters, features) = {c, p}, not {V.shape}.")
    if not (np.abs(V) <= LARGEST).all():
        raise ValueError(f"init must hold finite numbers no larger than {LARGEST:g}.")
    return V.reshape(c, p)


def label_array(given: Any, name: str) -> Integers:
    """Check labels. The masked entries of a masked array become −1."""
    array = np.asarray(given)
    if np.ma.is_masked(given):
        array = np.where(np.ma.getmaskarray(given), np.int64(-1), array)
    if array.dtype.kind in "iu":
        return array
    if array.dtype.kind in "bf" and np.isfinite(array).all() and not (array % 1).any():
        return array.astype(np.intp)
    raise ValueError(f"{name} must hold whole numbers that name classes; use −1 for no class.")


def numeric_array(given: Any, what: str) -> Array:
    try:
        array = given if np.ma.isMaskedArray(given) else np.asarray(given)
        if array.dtype == object:
            array = array.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{what} must be a rectangular array of numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{what} must hold real numbers, not {array.dtype}.")
    if array.size == 0:
        raise ValueError(f"{what} is empty: its shape is {array.shape}.")
    return array
