"""A method's options as text, for the command line and the playground."""

from ast import literal_eval
from collections.abc import Mapping
from inspect import signature
from typing import Any

from .core import Method
from .inputs import Auto
from .methods import METHODS

WORDS = {"true": True, "false": False, "none": None, "auto": None, "inf": float("inf")}


def defaults(name: str) -> dict[str, Any]:
    """A method's options, with their default values."""
    usual = {key: one.default for key, one in signature(METHODS[name]).parameters.items()}
    return {key: "auto" if isinstance(value, Auto) else value for key, value in usual.items()}


def method_from_text(name: str, given: Mapping[str, str]) -> Method:
    """Make a method from options such as ``{"alpha": "1.5", "groups": "colour,edge"}``."""
    known, options = defaults(name), {}
    for spelt, text in given.items():
        key = spelt.strip().replace("-", "_")
        if key not in known:
            raise ValueError(f"{name} has no option {key!r}; it has {', '.join(known)}.")
        if "=" in text:
            raise ValueError(f"Set one option at a time, not {f'{key}={text}'!r}.")
        values = [_value(part.strip()) for part in text.strip().strip("()[]").split(",")]
        options[key] = values[0] if len(values) == 1 else tuple(values)
        if isinstance(known[key], bool) and options[key] not in (True, False):
            raise ValueError(f"{key} must be true or false, not {text!r}.")
    return METHODS[name](**options)


def as_text(value: Any) -> str:
    """A value as :func:`method_from_text` reads it."""
    return ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)


def _value(text: str) -> Any:
    try:
        return literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
        return WORDS.get(text.lower(), text)
