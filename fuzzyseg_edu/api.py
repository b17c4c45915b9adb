"""Segment an image, or cluster a table.

``Job`` checks the input, and runs the method's generator ``iterate`` until it settles. That holds
the method's updates: see ``methods/foundations/fcm.py`` or ``methods/neighbourhoods/flicm.py``. The
formulas that they call are in ``core/equations.py``.
"""

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from .core import Method
from .core.peaks import SMOOTHING, Peaks
from .fitting import Job, Seed, peak_start
from .inputs import ChannelAxis, Image, Span
from .result import ConvergenceWarning, Result


def segment(
    image: ArrayLike | Image,
    n_clusters: int,
    method: str | Method = "fcm",
    *,
    mask: ArrayLike | None = None,
    channel_axis: ChannelAxis = "auto",
    color_space: str = "rgb",
    sample_weight: ArrayLike | None = None,
    init: str | ArrayLike | None = None,
    max_iter: int | None = None,
    tol: float | None = None,
    rng: Seed = 0,
    accelerate: bool | None = None,
    progress: bool = False,
) -> Result:
    """Divide an image's pixels among fuzzy clusters.

    Args:
        image: An array of any numeric type and range, or what :func:`read_image` returns.
        n_clusters: The number of clusters, c.
        method: A name in ``METHODS``, or a method with options, such as ``methods.fcm(m=1.5)``.
            If you give it no m, it uses 2, or less where 2 makes the centres collapse.
        mask: True where a pixel is valid. Other pixels have no influence, and get the label −1.
        channel_axis: The axis of the channels, or None for a grey image or volume. By default a
            2-D array is grey, and a last axis of at most four entries is colour.
        color_space: ``"lab"`` or ``"grey"`` converts an RGB image first. Centres, yours and the
            result's, are still RGB; the objective and the history are in the other space. The
            image's own extremes count as black and white, unless the method has a ``value_range``.
        sample_weight: How much each pixel counts; 1 by default.
        init: ``"random"`` for c random pixels, ``"peaks"`` for the histograms' peaks, or a (c, p)
            array of centres. By default the method chooses; FCM takes the best of ten k-means++
            starts. Only then are a few isolated wild pixels, such as a sensor's hot ones, given
            their neighbours' value first.
        max_iter: The most iterations to run. By default the method's own limit.
        tol: The relative change at which to stop, 1e-5 for FCM. With 0, exactly ``max_iter``
            iterations run, and m is not lowered.
        rng: A seed or a NumPy generator; None means seed 0. The same seed gives the same result.
        accelerate: Whether to use Anderson acceleration, which reaches the same centres in fewer
            iterations. By default it is used from 20,000 samples up, for the methods that it
            suits, unless you pass ``init`` or ``tol=0`` to follow the textbook's iterations.
        progress: Show a progress bar if the run lasts more than a second.

    Warns:
        ConvergenceWarning: If the iterations ran out before ``tol`` was met, centres merged, or a
            cluster is empty.

    Raises:
        MemoryError: Before the run, if it would need more memory than is free.
    """
    data = inputs.image_data(image, mask, channel_axis, sample_weight)
    c = inputs.whole_number(n_clusters, "n_clusters", 1)
    job = Job(data, c, method, init, max_iter, tol, rng, accelerate, color_space)
    return job.fit(c, job.method, progress, ConvergenceWarning)


def cluster(
    X: ArrayLike,
    n_clusters: int,
    method: str | Method = "fcm",
    *,
    mask: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    init: str | ArrayLike | None = None,
    max_iter: int | None = None,
    tol: float | None = None,
    rng: Seed = 0,
    accelerate: bool | None = None,
    progress: bool = False,
) -> Result:
    """Divide a table's rows among fuzzy clusters.

    ``X`` has shape (n, p), or (n,) for one feature. The other arguments are those of
    :func:`segment`, with a row in place of a pixel.
    """
    data = inputs.table_data(X, mask, sample_weight)
    c = inputs.whole_number(n_clusters, "n_clusters", 1)
    job = Job(data, c, method, init, max_iter, tol, rng, accelerate)
    return job.fit(c, job.method, progress, ConvergenceWarning)


def histogram_peaks(
    image: ArrayLike | Image,
    n_clusters: int,
    smoothing: float = SMOOTHING,
    value_range: Span | None = None,
) -> Peaks:
    """The start that ``init="peaks"`` makes, with its working. Pass ``.centers`` as ``init``.

    Args:
        image: An array, or an :class:`Image` if it needs a mask or a channel axis; or a
            DataFrame.
        n_clusters: The number of centres.
        smoothing: The width of the histograms' blur, in 255ths of the range.
        value_range: The range that the histograms cover; by default the image's own.
    """
    c = inputs.whole_number(n_clusters, "n_clusters", 1)
    smoothing = inputs.real_number(smoothing, "smoothing", 0)
    data = (
        inputs.table_data(np.asarray(image))
        if hasattr(image, "columns")
        else inputs.image_data(image)
    )
    return peak_start(data, c, smoothing, value_range)
