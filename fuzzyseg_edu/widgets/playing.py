"""The playground: try any method on a picture of your own. It needs a kernel."""

import os
import warnings
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from html import escape
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

import ipywidgets as W
import numpy as np
import PIL.Image
from IPython.display import HTML
from numpy.typing import ArrayLike

from .. import io, pictures
from ..api import segment
from ..features.colors import COLOR_SPACES
from ..inputs import Image, image_data
from ..methods import METHODS
from ..option_text import as_text, defaults, method_from_text
from ..result import Result
from .frames import Frame, Words
from .player import kernel_will_listen

PREVIEW_SIDE = 400
VOLUME_SIDE = 96
MOST_CLUSTERS = 12
ROW = {"flex_flow": "row wrap", "align_items": "center", "grid_gap": "4px 14px", "margin": "4px 0"}
LABEL = {"description_width": "initial"}
# The server drops a larger message before the kernel can learn of it, so say this beforehand.
UPLOAD_LIMIT = (
    "<p style='line-height:1.4;margin:0'><em>This server was not started by <code>fuzzyseg lab"
    "</code>, so an upload of more than 10 MB may break its connection. Put a larger file beside "
    "the notebook, and pass <code>fz.read_image(name)</code> to the playground.</em></p>"
)


def playground(image: ArrayLike | Image) -> "Playground | HTML":
    """Controls for the method, its options and c, with an upload and a download at full size.

    It opens on ``image``. In the built book, which has no kernel, it is a still.
    """
    board = Playground(image)
    if kernel_will_listen():
        return board
    note = (
        "A still of the playground, which needs a running notebook. There it has an upload button; "
        "controls for the method, its options, the colour space and c; and a download at full size."
    )
    return HTML(f"{board.picture.value}<p><em>{note}</em></p>")


class Playground(W.VBox):
    """A live segmentation of a picture's preview.

    Attributes:
        image: The picture, at full size.
        result: The preview's result, or None if the settings are at fault.
    """

    def __init__(self, image: ArrayLike | Image) -> None:
        image_data(image)
        self.image = image if isinstance(image, Image) else Image(np.asanyarray(image))
        self.result: Result | None = None
        self.upload = W.FileUpload(description="Upload a picture", layout={"width": "auto"})
        narrow: dict[str, Any] = {"style": LABEL, "layout": {"width": "auto"}}
        self.method = W.Dropdown(options=list(METHODS), description="Method", **narrow)
        self.space = W.Dropdown(options=COLOR_SPACES, description="Colour space", **narrow)
        self.clusters = W.IntSlider(
            3, min=2, max=MOST_CLUSTERS, description="c", continuous_update=False, style=LABEL
        )
        self.option_row = W.HBox(layout=ROW)
        self.run = W.Button(description="Run at full size", layout={"width": "auto"})
        self.picture, self.status = W.HTML(), W.HTML()
        notes = [] if os.environ.get("FUZZYSEG_LARGE_UPLOADS") else [W.HTML(UPLOAD_LIMIT)]
        super().__init__(
            [
                W.HBox([self.upload, self.method, self.space, self.clusters], layout=ROW),
                *notes,
                self.option_row,
                self.picture,
                W.HBox([self.run, self.status], layout=ROW),
            ],
            layout={"max_width": "840px"},
        )
        self.add_class("fz-playground")
        self.upload.observe(self._load, "value")
        self.method.observe(self._offer_options, "value")
        self.space.observe(self._redraw, "value")
        self.clusters.observe(self._redraw, "value")
        self.run.on_click(self._offer_download)
        self._offer_options()

    def __repr__(self) -> str:
        return "<Playground>"

    def _offer_options(self, _: object = None) -> None:
        self.options: dict[str, W.ValueWidget] = {}
        for key, value in defaults(self.method.value).items():
            if isinstance(value, bool):
                box = W.Checkbox(value, description=key, indent=False, layout={"width": "auto"})
            else:
                width = {"width": f"{len(key) + max(len(as_text(value)), 4) + 5}ch"}
                box = W.Text(
                    as_text(value),
                    description=key,
                    continuous_update=False,
                    style=LABEL,
                    layout=width,
                )
            box.observe(self._redraw, "value")
            self.options[key] = box
        self.option_row.children = list(self.options.values())
        self._redraw()

    def _load(self, _: object = None) -> None:
        for file in self.upload.value:
            with self._reporting(), TemporaryDirectory() as folder:
                path = Path(folder, Path(file["name"]).name)
                path.write_bytes(file["content"])
                try:
                    self.image = io.read_image(path)
                except ValueError as error:
                    raise ValueError(str(error).replace(str(path), path.name)) from None
                self._redraw()

    def _segment(self, image: Image) -> Result:
        options = {key: str(box.value) for key, box in self.options.items()}
        method = method_from_text(self.method.value, options)
        return segment(image, self.clusters.value, method, color_space=self.space.value)

    def _redraw(self, _: object = None) -> None:
        self.result, self.picture.value = None, ""
        with self._reporting():
            data = image_data(self.image)
            side = PREVIEW_SIDE if len(data.shape) == 2 else VOLUME_SIDE
            at = (slice(None, None, -(-max(data.shape) // side)),) * len(data.shape)
            mask = None if data.mask is None else data.mask[at]
            small = replace(self.image, pixels=data.values[at], mask=mask, channel_axis=-1)
            self.result = self._segment(small)
            self.picture.value = _frame(self.result, data.shape).html()

    def _offer_download(self, _: object = None) -> None:
        with self._reporting("Working at full size…"), TemporaryDirectory() as folder:
            stem, buffer = Path(self.image.file_name or "picture").stem, BytesIO()
            kinds = "labels", "overlay", "settings"
            with ZipFile(buffer, "w") as archive:
                for path in io.save(self._segment(self.image), Path(folder, stem), kinds):
                    archive.write(path, path.name)
            name, content = escape(f"{stem}_segmented.zip"), b64encode(buffer.getvalue()).decode()
            self.status.value = (
                f'<a download="{name}" href="data:application/zip;base64,{content}" '
                f'style="text-decoration:underline">Download {name}</a> (labels, overlay, settings)'
            )

    @contextmanager
    def _reporting(self, busy: str = "Working…") -> Iterator[None]:
        """Show errors and warnings in the widget, since a callback's own output goes unseen."""
        self.status.value = busy
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            try:
                yield
                problems: list[Any] = [warning.message for warning in caught]
            except (ValueError, OSError, MemoryError) as error:
                problems = [error]
        kept = "" if self.status.value == busy else self.status.value
        self.status.value = kept + "".join(f" <b>{escape(str(text))}</b>" for text in problems)


def _frame(result: Result, shape: tuple[int, ...]) -> Frame:
    fitted = result.labels.shape
    photo, labels = pictures.photo(result.data), result.labels[pictures.view(fitted)]
    gap = np.full((len(photo), max(1, photo.shape[1] // 40), 3), 255, dtype=np.uint8)
    picture, buffer = np.hstack([photo, gap, pictures.paint(labels)]), BytesIO()
    PIL.Image.fromarray(picture).save(buffer, "webp", quality=80, method=1)
    zoom = PREVIEW_SIDE / max(labels.shape)
    sizes = [" × ".join(map(str, each[::-1])) for each in (fitted, shape)]
    scope = (
        f"A preview of {sizes[0]} pixels, from {sizes[1]}; the full size may segment differently"
    )
    caption = f"{f'The whole picture, {sizes[0]} pixels' if shape == fitted else scope}. "
    caption += "This is its middle slice. " * (len(shape) == 3)
    size = round(zoom * picture.shape[1]), round(zoom * len(picture))
    return Frame(buffer.getvalue(), size, Words("", f"{caption}{result.describe()}."))
