"""Keep finished runs on disk, so that a comparison can be resumed or extended.

Only the library's own methods and baselines are kept. Their options and the library's source
decide their results; what other code depends on cannot be known.
"""

import json
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import joblib

from ..core import Method
from ..io.files import writing
from ..methods import METHODS
from .baselines import BASELINES

Row = dict[str, Any]


def method_key(method: object) -> str | None:
    """A digest of all that decides a method's results, or None if it is not the library's."""
    if isinstance(method, Method) and method.name in METHODS:
        with suppress(TypeError, ValueError):  # it only shares a name with one of ours
            if METHODS[method.name](**method.options) == method:
                return joblib.hash([_library(), replace(method)], "sha1")
    return next((joblib.hash([_library(), n]) for n, f in BASELINES.items() if f is method), None)


@cache
def _library() -> str | None:
    sources = [path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))]
    return joblib.hash([sources, *map(version, ("numpy", "scipy", "scikit-image", "scikit-learn"))])


def recall(file: Path, example: Row) -> Row | None:
    """A finished run, unless the file is missing or holds other kinds of value than the example."""
    with suppress(OSError, ValueError, AttributeError):
        kept = json.loads(file.read_text(encoding="utf-8"))
        if _types(kept) == _types(example):
            return kept
    return None


def keep(file: Path, outcome: Row) -> None:
    with suppress(OSError):  # the cache only saves time
        file.parent.mkdir(parents=True, exist_ok=True)
        with writing(file, overwrite=True) as temporary:
            temporary.write_text(json.dumps(outcome), encoding="utf-8")


def _types(outcome: Row) -> dict[str, type]:
    return {key: type(value) for key, value in outcome.items()}
