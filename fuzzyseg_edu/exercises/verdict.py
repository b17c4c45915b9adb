"""Try a student's function on some cases, and explain a wrong answer."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import redirect_stdout, suppress
from copy import deepcopy
from dataclasses import dataclass, field
from html import escape
from typing import Any

import numpy as np

from ..arrays import Floats
from ..pictures import RGB, data_url

Function = Callable[..., Any]
Cases = Mapping[str, tuple[Any, ...]]


@dataclass(frozen=True)
class Verdict:
    """True if the answer passed. It displays as its message, above any pictures.

    Attributes:
        passed: Whether the answer is right on every case.
        message: The verdict in words, with a hint.
        case: The description of the case that failed, or else of the last one.
        error: What the function raised, if anything.
        pictures: For a whole algorithm, RGB arrays by title: the image, your labels and ours.
    """

    passed: bool
    message: str
    case: str = ""
    error: BaseException | None = field(default=None, compare=False)
    pictures: Mapping[str, RGB] = field(default_factory=dict, compare=False)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str | None:
        if not self.pictures:
            return None
        figures = "".join(
            f'<figure style="margin:0;flex:0 1 192px">{escape(title)}<br>'
            f'<img src="{data_url(rgb)}" alt="{escape(title)}" '
            'style="width:100%;image-rendering:pixelated"></figure>'
            for title, rgb in self.pictures.items()
        )
        return (
            f'<pre style="white-space:pre-wrap">{escape(self.message)}</pre>'
            f'<div style="display:flex;gap:8px;margin-top:8px">{figures}</div>'
        )


def judge(
    attempt: Function,
    right: Function,
    cases: Cases,
    mistakes: Mapping[str, Function],
    parts: Sequence[str] = ("result",),
) -> Verdict:
    """Compare ``attempt`` with ``right`` on each described case, and stop at the first failure.

    ``mistakes`` maps a hint to a function that makes the mistake which the hint is for. Functions
    that return several arrays name them in ``parts``, in the order in which they are computed.
    """
    for seen, (case, arguments) in enumerate(cases.items(), start=1):
        given, expected = deepcopy(arguments), _arrays(right(*arguments), parts)
        try:
            with np.errstate(all="ignore"):
                answer = attempt(*given)
            if answer is None or answer is ...:
                return Verdict(False, "Not answered yet: the function returns nothing.", case)
            if len(parts) > 1 and not _has_parts(answer, parts):
                return Verdict(False, f"Return the {' and the '.join(parts)}, as a tuple.", case)
            answer = _arrays(answer, parts)
        except Exception as error:
            advice = " Check the axis of each sum, and keepdims." * ("broadcast" in str(error))
            failure = f"{type(error).__name__}: {str(error).strip().removesuffix('.')}"
            return Verdict(False, f"With {case}, it raises {failure}.{advice}", case, error)
        if not all(map(np.array_equal, given, arguments)):
            advice = "work on a copy, and avoid in-place operations such as *="
            return Verdict(False, f"It changes its arguments: {advice}.", case)
        for at, part in enumerate(parts, start=1):
            if _same(answer[part], expected[part]):
                continue
            # Two mistakes may agree on the cases so far. The later cases tell them apart.
            own = answers(attempt, cases.values(), parts)
            fit = {
                hint: _agreement(own, answers(mistake, cases.values(), parts), parts[:at])
                for hint, mistake in mistakes.items()
            }
            hint = max(fit, key=fit.__getitem__)
            if fit[hint] < seen:
                hint = _difference(answer[part], expected[part])
            where = f"The first difference is in the {part}. " * (len(parts) > 1)
            return Verdict(False, f"Wrong with {case}. {where}{hint}", case)
    return Verdict(True, "Correct on every case.", case)


def answers(
    function: Function, cases: Iterable[tuple[Any, ...]], parts: Sequence[str]
) -> list[dict[str, Floats]]:
    """A function's answers, as far as its first error. What it prints is not shown again."""
    found = []
    with suppress(Exception), np.errstate(all="ignore"), redirect_stdout(None):
        for arguments in cases:
            found.append(_arrays(function(*deepcopy(arguments)), parts))
    return found


def _has_parts(answer: Any, parts: Sequence[str]) -> bool:
    return isinstance(answer, tuple | list) and len(answer) == len(parts)


def _arrays(answer: Any, parts: Sequence[str]) -> dict[str, Floats]:
    values = answer if len(parts) > 1 else [answer]
    return {part: np.asarray(value, dtype=float) for part, value in zip(parts, values, strict=True)}


def _same(answer: Floats, expected: Floats) -> bool:
    same_shape = answer.shape == expected.shape
    return same_shape and np.allclose(answer, expected, 1e-7, 1e-12, equal_nan=True)


def _agreement(
    own: list[dict[str, Floats]], other: list[dict[str, Floats]], parts: Sequence[str]
) -> int:
    """How many answers have the same ``parts``, before the first that differs."""
    same = [all(_same(a[p], b[p]) for p in parts) for a, b in zip(own, other, strict=False)]
    return [*same, False].index(False)


def _difference(answer: Floats, expected: Floats) -> str:
    if answer.shape != expected.shape:
        return f"The result has shape {answer.shape}, but should have {expected.shape}."
    if not np.isfinite(answer).all():
        return "It gives NaN or infinity: look for 0/0, or a power too large or small to store."
    if answer.size > 100:  # too many to read
        return f"{np.sum(~np.isclose(answer, expected))} of the {answer.size} values differ."
    return f"Expected\n{expected.round(4)}\nbut got\n{answer.round(4)}"
