"""A figure on the site: packed when the book is built, and unpacked by the page's own Python."""

import json
import os
import pickle
import zlib
from base64 import b64decode, b64encode
from copy import deepcopy
from io import BytesIO
from typing import Any

import numpy as np

from ...inputs import Image
from .figure import PLAY, Figure

MOST_MOMENTS = 40
LARGE_PICTURE = 6000  # characters of a data URL, above which a recording keeps it as lossy WebP
_opened: dict[int, Figure] = {}


def kernel_will_listen() -> bool:
    """False while the book is being built, since its readers have no kernel to call back."""
    return not os.environ.get("FUZZYSEG_STATIC")


def recorded(figure: Figure) -> str:
    """HTML that holds the figure itself, and the views of its default run."""
    file = BytesIO()
    _PortablePickler(file).dump(figure)
    player = deepcopy(figure)
    replies = [player.respond(), player.respond(PLAY)]
    while not player.is_finished and len(replies) < MOST_MOMENTS:
        replies.append(player.respond(PLAY))
    views, parts = [reply["view"] for reply in replies], dict[str, int]()
    views[-1]["finished"] = True

    def shared(part: dict[str, Any]) -> int:
        return parts.setdefault(json.dumps(part), len(parts))

    for panel in (panel for view in views for row in view["rows"] for panel in row):
        panel["data"] = [shared(layer) for layer in panel["data"]]  # most are alike in every view
        panel["specification"] = shared(panel["specification"])
    run = {"views": views, "parts": [_lighter(json.loads(part)) for part in parts]}
    contents = {"fz-run": json.dumps(run).encode(), "fz-pickle": file.getvalue()}
    packed = {name: b64encode(zlib.compress(data)).decode() for name, data in contents.items()}
    return "".join(f'<script type="text/plain" class="{k}">{v}</script>' for k, v in packed.items())


def unpack(key: int, packed: str, moments: int) -> None:
    """In the page: open a figure, and bring it to the moment that its recording has reached."""
    figure = _opened[key] = pickle.loads(zlib.decompress(b64decode(packed)))
    for _ in range(moments):
        figure.advance()
    figure.respond()


def respond(key: int, *event: Any) -> dict[str, Any]:
    """In the page: pass on an event."""
    return _opened[key].respond(*event)


def respond_to_picture(key: int, label: str, name: str, width: int, rgba: str) -> dict[str, Any]:
    """In the page: pass on a picture that the browser has decoded."""
    values = np.frombuffer(b64decode(rgba), np.uint8).reshape(-1, width, 4)
    rgb, is_visible = values[..., :3], values[..., 3] > 0
    pixels = rgb[..., 0] if (rgb == rgb[..., :1]).all() else rgb
    return respond(
        key, label, Image(pixels, mask=None if is_visible.all() else is_visible, file_name=name)
    )


class _PortablePickler(pickle.Pickler):
    """Stores whole numbers compactly, and gives indices the 32 bits that the page needs."""

    def reducer_override(self, array: Any) -> Any:
        if type(array) is not np.ndarray or array.dtype not in (np.int64, np.float64):
            return NotImplemented
        for small in (np.uint8, np.int16, np.int32):
            with np.errstate(invalid="ignore"):
                if np.array_equal(compact := array.astype(small), array):
                    return np.asarray, (compact, "intp" if array.dtype == np.int64 else "float64")
        return NotImplemented


def _lighter(part: dict[str, Any]) -> dict[str, Any]:
    import PIL.Image

    if len(url := part.get("url", "")) < LARGE_PICTURE:
        return part
    file = BytesIO()
    PIL.Image.open(BytesIO(b64decode(url.partition(",")[2]))).save(file, "webp", quality=80)
    webp = f"data:image/webp;base64,{b64encode(file.getvalue()).decode()}"
    return part | {"url": webp} if 2 * len(webp) < len(url) else part
