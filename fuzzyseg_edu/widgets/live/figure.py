"""A figure: attributes that its controls change, and a method that draws them."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...inputs import Image
from .chart import Chart

PLAY = "Play"
Then = Callable[[], object] | None


@dataclass(frozen=True)
class Control:
    """A control. Its label names it to the reader and in events, so no two may share one.

    Besides the kinds that are made below, there are ``"switch"`` and ``"text"``, with a ``value``.
    """

    kind: str
    label: str
    action: Callable[..., object]
    settings: dict[str, Any] = field(default_factory=dict)


def button(label: str, action: Callable[[], object]) -> Control:
    return Control("button", label, action)


def upload(label: str, action: Callable[[Image], object]) -> Control:
    """A button that asks for a picture file. One may also be dropped on the figure."""
    return Control("upload", label, action)


@dataclass(frozen=True)
class View:
    """What a figure shows at one moment. All its text is plain text.

    Attributes:
        controls: Shown above the panels.
        rows: The panels, row by row.
        caption: What the panels show now, with the numbers that matter.
        table: Rows of text, of which the first is the header.
        download: A file's name and its data URL.
    """

    controls: Sequence[Control]
    rows: Sequence[Sequence[Chart]]
    caption: str
    table: Sequence[Sequence[str]] = ()
    download: tuple[str, str] | None = None


class Figure:
    """The base of every live figure. Subclass it, and write :meth:`draw`.

    The site pickles a figure when it is built, and runs it in the page. So it keeps only small
    arrays, and after ``__init__`` it needs only NumPy. To refuse a reader's choice, raise a
    ValueError: its message is shown under the last view.

    Attributes:
        title: The figure's accessible name.
        played: The attribute that Play steps through, and about ten values for it. The site records
            them as the default run. A figure can write ``advance`` and ``is_finished`` instead.
    """

    title: str
    played: tuple[str, Sequence[Any]]
    _actions: Mapping[str, Callable[..., object]] = {}

    def draw(self) -> View:
        raise NotImplementedError

    def printed(self) -> View:
        """The view for the still. Drawing it must not change the figure."""
        return self.draw()

    def advance(self) -> None:
        """Go to the played run's next moment, or from its end to its start."""
        name, values = self.played
        now = getattr(self, name)
        passed = values.index(now) + 1 if now in values else 0
        setattr(self, name, values[passed % len(values)])

    @property
    def is_finished(self) -> bool:
        name, values = self.played
        return bool(getattr(self, name) == values[-1])

    def slider(
        self,
        name: str,
        label: str,
        low: float,
        high: float,
        step: float = 0,
        log: bool = False,
        then: Then = None,
    ) -> Control:
        """A slider and a number field for an attribute, which stays whole if ``step`` is an int."""

        def clipped(value: float) -> float:
            value = float(np.clip(value, low, high))
            return round(value) if step and isinstance(step, int) else value

        settings = {"low": float(low), "high": float(high), "step": step, "log": log}
        settings["value"] = float(getattr(self, name))
        return Control("slider", label, self._setter(name, clipped, then), settings)

    def choice(
        self,
        name: str,
        label: str,
        options: Mapping[str, Any] | Sequence[str],
        ordered: bool = False,
        then: Then = None,
    ) -> Control:
        """Buttons or a menu of named values for an attribute; a slider if they are ``ordered``."""
        values = [*options.values()] if isinstance(options, Mapping) else [*options]
        now = getattr(self, name)
        settings = {"options": [*options], "value": values.index(now) if now in values else -1}
        # The options may have become fewer since the reader chose one.
        action = self._setter(name, lambda at: values[min(at, len(values) - 1)], then)
        return Control("steps" if ordered else "choice", label, action, settings)

    def respond(self, label: str = "", *values: Any) -> dict[str, Any]:
        """Work the control with this label, if any, and describe the new view as JSON values."""
        reply: dict[str, Any] = {}
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            try:
                if label in self._actions:  # a control may have gone since the reader touched it
                    self._actions[label](*values)
                reply["view"] = self._described(self.draw())
                problems = [str(warning.message) for warning in caught]
            except (ValueError, MemoryError) as error:
                problems = [str(error)]
            except ModuleNotFoundError as error:
                problems = [f"That needs {error.name}, so it works only in a notebook."]
        return reply | {"problem": " ".join(dict.fromkeys(problems))}

    def _described(self, view: View) -> dict[str, Any]:
        actions = {PLAY: self.advance} | {
            control.label: control.action for control in view.controls
        }
        charts = [chart for row in view.rows for chart in row]
        self._actions = actions | {k: v for chart in charts for k, v in chart.actions.items()}
        return {
            "title": self.title,
            "finished": self.is_finished,
            "controls": [{"kind": c.kind, "label": c.label, **c.settings} for c in view.controls],
            "rows": [[chart.described() for chart in row] for row in view.rows if row],
            "caption": view.caption,
            "table": view.table,
            "download": view.download,
        }

    def _setter(
        self, name: str, convert: Callable[[Any], Any], then: Then
    ) -> Callable[[Any], None]:
        def set_value(value: Any) -> None:
            setattr(self, name, convert(value))
            if then:
                then()

        return set_value

    def __getstate__(self) -> dict[str, Any]:
        """A copy gets actions of its own when it is first drawn."""
        return {key: value for key, value in vars(self).items() if key != "_actions"}
