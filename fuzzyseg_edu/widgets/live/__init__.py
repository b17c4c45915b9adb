"""What every live figure is made of. Python computes each view, and the browser only draws it."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import TYPE_CHECKING, ParamSpec

from ...result import Result
from .chart import ALERT, GREY, INK, Axis, Chart, class_color, hex_colors
from .figure import Control, Figure, View, button, upload
from .preview import Preview, picture

if TYPE_CHECKING:
    from .widget import LiveFigure

Arguments = ParamSpec("Arguments")


def live(make: Callable[Arguments, Figure]) -> "Callable[Arguments, LiveFigure]":
    """The call that shows a figure in a notebook. It has the figure's arguments and docstring."""

    @wraps(make, assigned=("__module__", "__doc__"), updated=())
    def show(*args: Arguments.args, **kwargs: Arguments.kwargs) -> "LiveFigure":
        from .widget import LiveFigure  # the page has the figures, but no ipywidgets

        if args and "result" in signature(make).parameters and not isinstance(args[0], Result):
            raise TypeError("This figure takes the result of segment or cluster, not the data.")
        return LiveFigure(make(*args, **kwargs))

    return show
