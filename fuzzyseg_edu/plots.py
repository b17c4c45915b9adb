"""Matplotlib pictures of images, labels and point clouds, in the book's colours."""

from collections.abc import Mapping
from io import BytesIO
from typing import Any, Protocol

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from . import pictures, projection
from .arrays import Floats, Integers
from .core import Samples
from .inputs import Data, Image, image_data

WIDTH = 7.6  # inches: a figure this wide fills the book's column with text at reading size
INK, HIGHLIGHT = "#222222", "#D55E00"
STYLE: dict[Any, Any] = {
    "axes.prop_cycle": mpl.rcsetup.cycler(color=[f"#{code}" for code in pictures.CLASS_COLORS]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "figure.constrained_layout.use": True,
    "figure.dpi": 110,
    "figure.facecolor": "white",
    "figure.figsize": (WIDTH, 2.9),
    "font.size": 9.5,
    "image.cmap": "gray",
    "legend.frameon": False,
}


class Clustered(Protocol):
    """What the figures read of a ``Result``, which itself calls them to be displayed."""

    @property
    def labels(self) -> Integers: ...
    @property
    def centers(self) -> Floats: ...
    @property
    def sample_memberships(self) -> Floats: ...
    @property
    def samples(self) -> Samples: ...
    @property
    def data(self) -> Data: ...
    def describe(self) -> str: ...


def use_style() -> None:
    """Give the rest of a notebook's figures the book's look."""
    import matplotlib.pyplot as plt
    from matplotlib_inline.backend_inline import set_matplotlib_formats

    plt.get_backend()  # IPython's backend sets some of the same keys when it loads
    plt.rcParams.update(STYLE)
    # Most figures hold photographs or noise, which weigh several times more as PNG.
    set_matplotlib_formats("jpeg", pil_kwargs={"quality": 90, "subsampling": 0})


def color(i: int) -> tuple[float, float, float]:
    """The colour of class i."""
    red, green, blue = pictures.class_colors(i + 1)[i] / 255
    return red, green, blue


def bare(ax: Axes, title: str) -> None:
    """Make axes fit to hold a picture."""
    ax.set(title=title, xticks=[], yticks=[])
    ax.spines[:].set(visible=True, color="#bbbbbb", linewidth=0.5)


def show_image(ax: Axes, image: ArrayLike | Image, title: str = "") -> None:
    """Draw an image: 8-bit values as they are, and others stretched over their range."""
    ax.imshow(pictures.photo(image_data(image), longest=800))
    bare(ax, title)


def show_labels(ax: Axes, labels: Integers, title: str = "") -> None:
    """Draw labels in their class colours."""
    show_image(ax, pictures.paint(labels[pictures.view(labels.shape, 800)]), title)


def gallery(images: Mapping[str, ArrayLike | Image], columns: int | None = None) -> None:
    """Show titled images in a grid. Pass labels through ``pictures.paint`` first."""
    import matplotlib.pyplot as plt

    columns = columns or len(images)
    rows = -(-len(images) // columns)
    height, width = image_data(next(iter(images.values()))).shape[-2:]
    title_lines = 1 + max(title.count("\n") for title in images)
    row_height = min(WIDTH / columns * height / width, 3.2) + 0.2 * title_lines
    _, axes = plt.subplots(rows, columns, figsize=(WIDTH, rows * row_height), squeeze=False)
    for ax, (title, image) in zip(axes.flat, images.items(), strict=False):
        show_image(ax, image, title)
    for ax in axes.flat[len(images) :]:
        ax.remove()
    plt.show()


def _show_samples(ax: Axes, result: Clustered) -> None:
    """A table's centres, on the histogram of its one feature or in the cloud of several."""
    X, w, V = result.samples.X, result.samples.w, result.centers
    colors = [color(i) for i in range(len(V))]
    if X.shape[1] == 1:
        edges, heights = projection.histogram(X[:, 0], w)
        ax.stairs(heights, edges, fill=True, color="#cccccc")
        ax.vlines(V[:, 0], 0, 1.1, colors, linestyles="dashed")
        ax.set(xlabel="value", ylabel="relative count")
        return
    rows = projection.some_rows(w, 2000)
    origin, basis, names = projection.plane(X[rows])
    shades = pictures.blend(result.sample_memberships[:, rows]) / 255
    points, centers = (X[rows] - origin) @ basis, (V - origin) @ basis
    ax.scatter(points[:, 0], points[:, 1], s=12, c=shades, linewidths=0)
    ax.scatter(centers[:, 0], centers[:, 1], s=110, c=colors, edgecolors="white", linewidths=1.8)
    ax.set(xlabel=names[0], ylabel=names[1])


def overview(result: Clustered) -> Figure:
    """An image beside its labels and its memberships; for a table, the clustered cloud."""
    with mpl.rc_context(STYLE):
        if result.labels.ndim == 1:
            figure = Figure(figsize=(0.7 * WIDTH, 3))
            _show_samples(figure.subplots(), result)
        else:
            index = result.samples.index[pictures.view(result.labels.shape, 600)]
            U = result.sample_memberships[:, index] * (index >= 0)
            height = np.clip(WIDTH / 3 * index.shape[0] / index.shape[1], 0.8, 4) + 0.5
            figure = Figure(figsize=(WIDTH, height))
            left, middle, right = figure.subplots(1, 3)
            name = "Image" if result.labels.ndim == 2 else "Middle slice"
            show_image(left, pictures.photo(result.data, 600), name)
            show_labels(middle, result.labels, "Labels")
            show_image(right, pictures.blend(U), "Memberships, as mixed colours")
        figure.suptitle(result.describe(), fontsize=9.5, parse_math=False)
    return figure


def encode(figure: Figure, file_format: str) -> bytes:
    """A figure as the bytes of an image file."""
    buffer = BytesIO()
    figure.savefig(buffer, format=file_format, dpi="figure")
    return buffer.getvalue()
