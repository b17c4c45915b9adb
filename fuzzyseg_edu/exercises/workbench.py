"""Run what a reader has typed into an exercise on the site, and report what happened."""

import sys
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from traceback import walk_tb
from typing import Any

from ..pictures import data_url
from .verdict import Verdict

IMPORTS = """\
import numpy as np

import fuzzyseg_edu as fz
from fuzzyseg_edu.core import equations as eq
"""
FILE_NAME = "<your code>"
MOST_SHOWN, MOST_PRINTED = 10_000, 1_000_000  # characters

if sys.platform == "emscripten":
    sys.setrecursionlimit(300)  # a browser's own stack can overflow before the usual 1,000 calls


class TooMuchOutput(BaseException):
    """Ends an endless loop that prints. It passes through ``except Exception``."""


class _LimitedOutput(StringIO):
    def write(self, text: str) -> int:
        written = super().write(text[: MOST_PRINTED + 1])
        if self.tell() > MOST_PRINTED:
            raise TooMuchOutput("the run was stopped. Is there a print in an endless loop?")
        return written


def run(code: str, check: str) -> dict[str, Any]:
    """Run ``code`` in a fresh namespace, and then ``check``, the call of its checker.

    Returns, as plain data, ``passed``, ``message``, the ``line`` of any error in ``code``, the
    ``printed`` text, and ``pictures``, which maps titles to data URLs.
    """
    output, names = _LimitedOutput(), {"__name__": "__main__"}
    try:
        with redirect_stdout(output), redirect_stderr(output):
            exec(IMPORTS, names)
            exec(compile(code, FILE_NAME, "exec"), names)
            verdict = eval(check, names)
    except BaseException as error:  # sys.exit() too must leave Python running
        text = error.msg if isinstance(error, SyntaxError) else error
        verdict = Verdict(False, f"{type(error).__name__}: {text}", error=error)

    message, printed = verdict.message, output.getvalue()
    if isinstance(verdict.error, ModuleNotFoundError):
        message += "\nThis page has NumPy, but not SciPy, Matplotlib or other packages."
    if len(printed) > MOST_SHOWN:
        printed = f"{printed[:MOST_SHOWN]}\n… The rest is not shown."
    return {
        "passed": verdict.passed,
        "message": message,
        "line": _line(verdict.error) if verdict.error else None,
        "printed": printed,
        "pictures": {title: data_url(rgb) for title, rgb in verdict.pictures.items()},
    }


def _line(error: BaseException) -> int | None:
    """The reader's innermost line on the way to an error, which may lie deeper, inside NumPy."""
    if isinstance(error, SyntaxError) and error.filename == FILE_NAME:
        return error.lineno
    frames = walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == FILE_NAME]
    return lines[-1] if lines else None
