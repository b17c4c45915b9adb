"""The playground: try any method on a picture of your own."""

import warnings
from base64 import b64encode
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import numpy as np
from numpy.typing import ArrayLike

from .. import pictures
from ..api import segment
from ..features.colors import COLOR_SPACES
from ..inputs import Image, image_data, whole_number
from ..methods import METHODS
from ..option_text import as_text, defaults, method_from_text
from ..result import Result
from .live import Control, Figure, View, button, live, picture, upload
from .live.site import kernel_will_listen

PREVIEW_SIDE, VOLUME_SIDE, MOST_CLUSTERS = 400, 96, 12
# The site does not offer these methods and settings.
NEED_SCIPY = ("sffcm", "isa_amfr", "morph_fcm", "robust", "regions", "min_area", "lab")
IN_A_NOTEBOOK = "In the notebook, this figure has more methods, and can save a full-size result."


class Playground(Figure):
    """Controls for the method, its options and c, with an upload and a download at full size.

    It opens on ``image``, and segments a preview. On the site it has only that preview.
    """

    title, played = "The playground", ("c", range(2, 9))

    def __init__(self, image: ArrayLike | Image, n_clusters: int = 3) -> None:
        image_data(image)  # explains a file name or a palette image, before it becomes an array
        self.in_notebook = kernel_will_listen()
        self.method, self.space, self.c = "fcm", "rgb", whole_number(n_clusters, "n_clusters", 2)
        self.options = {key: as_text(value) for key, value in defaults(self.method).items()}
        self.load(image if isinstance(image, Image) else Image(np.asanyarray(image)))

    def load(self, image: Image) -> None:
        data = image_data(image)
        side = PREVIEW_SIDE if len(data.shape) == 2 else VOLUME_SIDE
        at = (slice(None, None, -(-max(data.shape) // side)),) * len(data.shape)
        mask = None if data.mask is None else data.mask[at]
        thinned = replace(data, values=data.values[at], mask=mask)
        self.preview = replace(image, pixels=thinned.values, mask=mask, channel_axis=-1)
        self.image = image if self.in_notebook else self.preview
        self.photo, self.is_rgb = pictures.photo(thinned), data.values.shape[-1] == 3
        self.space = self.space if self.is_rgb else "rgb"
        small, whole = (" × ".join(map(str, each.shape[::-1])) for each in (thinned, data))
        self.scope = f"A preview of {small} pixels, from {whole}; the full size may differ."
        if not self.in_notebook:  # the browser may have thinned an upload already
            self.scope = f"A preview of {small} pixels. {IN_A_NOTEBOOK}"
        elif small == whole:
            self.scope = f"The whole picture, {whole} pixels."
        self.scope += " This is its middle slice." * (len(data.shape) == 3)
        self.run()

    def segmented(self, image: Image) -> Result:
        method = method_from_text(self.method, self.options)
        return segment(image, self.c, method, color_space=self.space)

    def run(self) -> None:
        """Segment the preview. A refused setting stays, and the caption explains it."""
        self.download: tuple[str, str] | None = None
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            try:
                result = self.segmented(self.preview)
                self.labels = result.labels[pictures.view(result.labels.shape)]
                self.outcome = f"{result.describe()}."
            except (ValueError, MemoryError) as error:
                self.labels, self.outcome = np.full(self.photo.shape[:2], -1), f"No labels. {error}"
        self.outcome += "".join(f" Warning: {warning.message}" for warning in caught)

    def advance(self) -> None:
        super().advance()
        self.run()

    def reset_options(self) -> None:
        self.options = {key: as_text(value) for key, value in defaults(self.method).items()}
        self.run()

    def set_option(self, key: str, value: str | bool) -> None:
        self.options[key] = str(value)
        self.run()

    def run_at_full_size(self) -> None:
        from ..io import save  # it needs Pillow, which the site lacks

        stem, file = Path(self.image.file_name or "picture").stem, BytesIO()
        with TemporaryDirectory() as folder, ZipFile(file, "w") as archive:
            kinds = "labels", "overlay", "settings"
            for path in save(self.segmented(self.image), Path(folder, stem), kinds):
                archive.write(path, path.name)
        url = f"data:application/zip;base64,{b64encode(file.getvalue()).decode()}"
        self.download = f"{stem}_segmented.zip", url

    def draw(self) -> View:
        methods, spaces, keys = (
            [name for name in names if self.in_notebook or name not in NEED_SCIPY]
            for names in (METHODS, COLOR_SPACES, self.options)
        )
        controls = [
            upload("Upload a picture", self.load),
            *[button("Run at full size", self.run_at_full_size)] * self.in_notebook,
            self.slider("c", "Clusters c", 2, max(MOST_CLUSTERS, self.c), step=1, then=self.run),
            *[self.choice("space", "Colour space", spaces, then=self.run)] * self.is_rgb,
            self.choice("method", "Method", methods, then=self.reset_options),
        ]
        for key in keys:
            text, is_switch = self.options[key], isinstance(defaults(self.method)[key], bool)
            kind, value = ("switch", text == "True") if is_switch else ("text", text)
            controls.append(Control(kind, key, partial(self.set_option, key), {"value": value}))
        row = [picture("Image", self.photo), picture("Labels", pictures.paint(self.labels))]
        return View(controls, [row], f"{self.outcome} {self.scope}", download=self.download)


playground = live(Playground)
