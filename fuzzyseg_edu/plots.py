"""Matplotlib pictures of images, labels and point clouds, in the book's colours."""

from collections.abc import Mapping
from io import BytesIO
from typing import Any, Protocol

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from numpy.typing import ArrayLike

from . import pictures
from .arrays import Floats, Integers
from .core import Samples, equations as eq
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
    @property
    def settings(self) -> Mapping[str, Any]: ...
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


def stacked(top: float, bottom: float) -> tuple[Figure, SubFigure, SubFigure]:
    """A figure in two parts of the given heights, whose columns need not line up."""
    figure = Figure(figsize=(WIDTH, top + bottom))
    grid = figure.add_gridspec(2, 1, height_ratios=(top, bottom))
    return figure, figure.add_subfigure(grid[0]), figure.add_subfigure(grid[1])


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


def membership_picture(u: Floats, i: int) -> pictures.RGB:
    """One cluster's membership map, from white at 0 to its colour at 1."""
    return (255 - 255 * u[..., None] * (1 - np.array(color(i)))).round().astype(np.uint8)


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


class Cloud:
    """Samples drawn in feature space: a histogram of one feature, or a scatter of several.

    More than two features are projected on the two directions in which they vary most.
    """

    def __init__(self, ax: Axes, result: Clustered, also: Floats) -> None:
        """Draw a result's samples, leaving room for the points ``also``."""
        self.ax, samples, is_image = ax, result.samples, result.labels.ndim > 1
        X, w = samples.X, samples.w
        self.is_histogram = X.shape[1] == 1
        self.origin, self.basis = np.zeros(X.shape[1]), np.eye(X.shape[1])
        if self.is_histogram:
            is_grey = is_image and samples.inputs is None
            self._histogram(X[:, 0], w, also, "grey level" if is_grey else "value")
            return
        self.rows = np.unique(np.random.default_rng(0).choice(len(X), 2000, p=w / w.sum()))
        self.points = X[self.rows]
        ax.set(xlabel="feature 0", ylabel="feature 1")
        if X.shape[1] > 2:
            self.origin = self.points.mean(axis=0)
            centred = self.points - self.origin
            basis = np.linalg.eigh(centred.T @ centred).eigenvectors[:, :-3:-1]
            self.basis = basis * np.where(basis.sum(axis=0) < 0, -1, 1)
            ax.set(xlabel="first principal axis", ylabel="second principal axis")
        colours: Any = "#bbbbbb"
        if is_image and X.shape[1] > 2:
            seen = X if samples.inputs is None else samples.inputs
            if result.settings["color_space"] != "rgb":
                _, seen = result.data.input_means(samples.index, len(X))
            is_8_bit = seen.min() >= 0 and 1 < seen.max() <= 255
            colours = pictures.to_rgb(seen[self.rows].astype(np.uint8 if is_8_bit else float)) / 255
            ax.set_facecolor("#eeeeee")  # so that white pixels show
        self._scatter(colours, size=9)
        ax.update_datalim(self.project(also.reshape(-1, X.shape[1])))
        ax.margins(0.07)
        ax.autoscale_view()
        ax.set_autoscale_on(False)

    def project(self, points: Floats) -> Floats:
        """Where points (..., p) lie on the axes."""
        return (points - self.origin) @ self.basis

    def mark_centers(self, V: Floats) -> None:
        """Draw centres in their class colours."""
        for i, place in enumerate(self.project(V)):
            if self.is_histogram:
                self.ax.plot(place[[0, 0]], [0, 1.1], color=color(i), linewidth=0.8, linestyle=":")
                self.ax.plot(place[0], 1.1, "v", color=color(i), markersize=9, markeredgecolor=INK)
            else:
                self.ax.plot(*place, "o", color=color(i), ms=11, mec="white", markeredgewidth=1.8)

    def shade(self, U: Floats) -> None:
        """Colour a scatter's points by their memberships."""
        self._scatter(pictures.blend(U) / 255, size=12)

    def draw_memberships(self, V: Floats, m: float) -> None:
        """Over a histogram, draw the membership curves that centres V give."""
        if self.is_histogram:
            x = np.union1d(np.linspace(*self.ax.get_xlim(), 400), V)
            for i, u in enumerate(eq.memberships(eq.squared_distances(x[:, None], V), m)):
                self.ax.plot(x, u, color=color(i), linewidth=1.8)

    def _scatter(self, colours: Any, size: float) -> None:
        x, y = self.project(self.points).T
        self.ax.scatter(x, y, s=size, c=colours, linewidths=0)

    def _histogram(self, x: Floats, w: Floats, also: Floats, name: str) -> None:
        low, high = min(x.min(), also.min()), max(x.max(), also.max())
        # Bins that hold equally many possible levels, or whole-number data would show a comb.
        span = (high - low) or abs(low) or 1
        step = max(np.diff(np.unique(x)).min(initial=span), span * 1e-6)
        width = step * np.ceil((high - low) / step / 128 + 1e-9)
        edges = np.arange(x.min() - step / 2, x.max() + width, width)
        counts, _ = np.histogram(x, edges, weights=w)
        self.ax.stairs(0.9 * counts / counts.max(), edges, fill=True, color="#cccccc")
        margin = 0.03 * (high - low) + step / 2
        self.ax.set(xlim=(low - margin, high + margin), ylim=(0, 1.18), yticks=[0, 0.5, 1])
        self.ax.set(xlabel=name, ylabel="membership")


def overview(result: Clustered) -> Figure:
    """An image beside its labels and its memberships; for a table, the clustered cloud."""
    with mpl.rc_context(STYLE):
        if result.labels.ndim == 1:
            figure = Figure(figsize=(0.7 * WIDTH, 3))
            cloud = Cloud(figure.subplots(), result, result.centers)
            if cloud.is_histogram:
                cloud.ax.set_ylabel("relative count")
            else:
                cloud.shade(result.sample_memberships[:, cloud.rows])
            cloud.mark_centers(result.centers)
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
