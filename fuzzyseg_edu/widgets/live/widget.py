"""A figure in a notebook: an ipywidget that passes the reader's events to the kernel."""

import json
from base64 import b64encode
from functools import cache
from html import escape
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import anywidget
import traitlets
import vl_convert
from IPython.display import display

from ... import io
from ...display import html_table
from ...inputs import Image
from .figure import Figure, View
from .site import kernel_will_listen, recorded
from .still import WIDTH, still

# A reopened notebook has no model for its widget, and JupyterLab would print an error in its place.
HIDE_DEAD_WIDGET = (
    "<style>.jp-OutputArea-child:has(.fz-still) + .jp-OutputArea-child:not(:has(.fz-figure))"
    "{display:none}</style>"
)


def asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


@cache
def vega_script() -> str:
    """Vega, from the copy inside vl-convert. Making it takes a second."""
    return vl_convert.javascript_bundle("globalThis.fuzzysegVega = vegaEmbed;")


class LiveFigure(anywidget.AnyWidget):
    """A figure that the reader steers. It shows as a still wherever there is no kernel.

    Attributes:
        figure: What computes its views. ``figure.draw().caption`` is the text under it.
    """

    _esm, _css = asset("figure.js") + asset("widget.js"), asset("figure.css")
    name = traitlets.Unicode().tag(sync=True)

    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self.figure, self.name = figure, f"fz-{self.model_id}"
        self.on_msg(self._answer)

    def still(self) -> bytes:
        """The figure as a PNG file."""
        return still(self.figure.printed())

    def __repr__(self) -> str:
        return f"<Live figure: {self.figure.title}>"

    def _answer(self, _: object, request: dict[str, Any], buffers: list[memoryview]) -> None:
        event = request["event"]
        try:
            event = [event[0], _read(event[1], buffers[0])] if buffers else event
            reply = self.figure.respond(*event)
        except KeyboardInterrupt:
            reply = {"problem": "Interrupted."}
        except Exception as error:  # the page waits for a reply, and a notebook hides this error
            reply = {"problem": str(error) or type(error).__name__}
        script = vega_script() if request.get("needs_vega") else ""
        self.send({"id": request["id"], "reply": json.dumps(reply), "vega": script})

    def _ipython_display_(self) -> None:
        """Two outputs: the still, which the notebook saves, and the widget, which hides it."""
        view = self.figure.printed()
        png = b64encode(still(view)).decode()
        if kernel_will_listen():
            picture = f'<img src="data:image/png;base64,{png}" alt="{escape(self.figure.title)}"'
            picture += f' style="max-width:100%;width:{WIDTH}px">'
            html = f'<div class="fz-still {self.name}">{picture}{_words(view)}</div>'
            html += HIDE_DEAD_WIDGET
        else:
            html = f'<div class="fz-live">{_words(view)}{recorded(self.figure)}</div>'
        display({"text/html": html, "image/png": png, "text/plain": view.caption}, raw=True)
        if kernel_will_listen():
            data, metadata = self._repr_mimebundle_() or ({}, {})
            display(data | {"text/plain": ""}, metadata=metadata, raw=True)


def _words(view: View) -> str:
    table = html_table(view.table[0], view.table[1:]) if view.table else ""
    return f'<p class="tex2jax_ignore mathjax_ignore">{escape(view.caption)}</p>{table}'


def _read(name: str, content: memoryview) -> Image:
    with TemporaryDirectory() as folder:
        path = Path(folder, Path(name).name)
        path.write_bytes(content)
        try:
            return io.read_image(path)
        except ValueError as error:
            raise ValueError(str(error).replace(str(path), path.name)) from None
