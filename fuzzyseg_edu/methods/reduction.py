"""Methods that weigh their features and drop the lightest, on tables and on superpixels."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Booleans, Floats, Integers
from ..core.loop import State
from ..core.method import Method, stored_memberships, unusual
from ..core.outcome import pixel_means
from ..core.samples import Samples, distinct_samples
from ..features.canvas import Canvas
from ..features.maps import GROUPS, channel_names, feature_groups
from ..features.superpixels import slic_settings
from ..features.table import FeatureTable, table_on
from ..inputs import Data, Footprint, Scale, Span, optional_span, span_option
from . import weighting
from .fuzzifier import adjustable_m, fuzzifier
from .plain import best_start
from .superpixel_fcm import nearest_samples, superpixel_samples
from .weighting import Columns, Model

LEAST_MORAN = 0.3


@dataclass(frozen=True, eq=False)
class FeatureDetails:
    """What ``feature_reduction`` and ``isa_amfr`` add to a result.

    Attributes:
        names: The names of all p features.
        kept_features: The column numbers of those that were not dropped.
        weights: Their weights, with 0 for the others: (c, p), or (p,) if the clusters share them.
        eta: (p,), the mean-to-variance ratios. A feature's influence is ``eta * weights``.
        features: (n, p), the rows that were clustered.
        centers: (c, p), the centres among those rows.
        superpixels: Each pixel's row of ``features``, or None if there are no superpixels.
    """

    names: tuple[str, ...]
    kept_features: Integers
    weights: Floats
    eta: Floats
    features: Floats
    centers: Floats
    superpixels: Integers | None

    @property
    def kept_names(self) -> tuple[str, ...]:
        """The names of the features that were not dropped."""
        return tuple(self.names[j] for j in self.kept_features)


@adjustable_m
def feature_reduction(m: float | None = None, *, prune: bool = True) -> Method:
    """Yang and Nataliani's feature-reduction FCM, with one weight for each feature.

    A table is taken as it is, so **the result depends on its units**, and every column that varies
    needs a positive mean. An image's values are first mapped to the range from 1 to 2.

    Args:
        m: The fuzzifier.
        prune: Whether to drop features whose weight falls to 1/√(n p).
    """
    model = Model(fuzzifier(m), shared=True, separate=False, prune=bool(prune))
    options = {"m": model.m} | unusual(feature_reduction, prune=model.prune)
    return _weighted(
        "feature_reduction",
        options,
        model,
        _pixel_rows,
        _equal,
        transfer=partial(_transfer, model=model),
        footprint=Footprint(sample=31, sample_value=24, sample_membership=31),
    )


@adjustable_m
def isa_amfr(
    m: float | None = None,
    *,
    seeds: int = 400,
    groups: Iterable[str] = GROUPS,
    compactness: float = 20.0,
    prune: bool = True,
    separate: bool = True,
    random_weights: bool = False,
    select_first: bool = False,
    value_range: Span | None = None,
) -> Method:
    """ISA_AMFR, as we reconstruct it: each cluster weighs the pooled features of superpixels.

    It takes 2-D images. It also takes tables, as :func:`feature_reduction` does. Its objective may
    rise, and it seldom drops a useless feature. Nine of its features answer to edges, and they
    outvote the colours, so **it fails on flat regions that FCM finds easily**.
    Use it where the classes differ in fine texture.

    Args:
        m: The fuzzifier.
        seeds: About how many SLIC superpixels to make.
        groups: Which of ``"colour"``, ``"texture"``, ``"edge"`` and ``"position"`` to use.
        compactness: SLIC's preference for square superpixels.
        prune: Whether to drop features whose weight falls to 1/√(n p) in any cluster.
        separate: Whether to use the paper's separation measure; if not, S = 1.
        random_weights: Start from random weights, not equal ones. With ``init="random"``, this is
            the paper's start.
        select_first: Our version of the paper's future work. Keep the features, position aside, on
            which adjacent superpixels agree (a Moran's I of 0.3), and run plain FCM on them.
        value_range: The values of black and white; by default the image's own extremes.
    """
    settings = slic_settings(seeds, compactness)
    settings["groups"] = feature_groups(groups)
    if select_first and settings["groups"] == ("position",):
        raise ValueError("select_first leaves position out, so it needs another group.")
    learn = not select_first
    model = Model(fuzzifier(m), False, separate and learn, prune and learn, learn)
    changed = unusual(
        isa_amfr,
        **settings,
        prune=prune,
        separate=separate,
        random_weights=random_weights,
        select_first=select_first,
    )
    options = {"m": model.m, **changed, **span_option(value_range)}
    prepare = partial(_superpixel_rows, span=optional_span(value_range), learn=learn, **settings)
    draw = np.random.Generator.random if random_weights and learn else _equal
    return _weighted(
        "isa_amfr",
        options,
        model,
        prepare,
        draw,
        footprint=Footprint(39, 15, sample=0, sample_value=0),
    )


def coherent_features(table: FeatureTable) -> Booleans:
    """The features that vary smoothly over the image, or else the smoothest. Position cannot."""
    score = np.where(table.in_group("position"), -np.inf, table.morans_i())
    return score >= min(LEAST_MORAN, score.max())


def _weighted(
    name: str,
    options: Mapping[str, Any],
    model: Model,
    prepare: Callable[[Data], Samples],
    draw: Callable[..., Floats],
    **changes: Any,
) -> Method:
    return Method(
        name=name,
        options=options,
        prepare=prepare,
        start=partial(_start, m=model.m),
        model_centers=_model_centers,
        begin=partial(weighting.begin, model=model, draw=draw),
        step=partial(weighting.step, model=model),
        stop=weighting.settled,
        input_centers=partial(_input_centers, m=model.m),
        details=partial(_details, shared=model.shared),
        **changes,
    )


def _equal(rng: np.random.Generator, shape: tuple[int, int]) -> Floats:
    return np.ones(shape)


def _start(samples: Samples, c: int, rng: np.random.Generator, m: float) -> Floats:
    """FCM's start, measured as the first iteration will measure."""
    columns, rows = samples.context, samples.distinct or samples
    stretch, origin = np.sqrt(columns.eta), rows.X[0]
    seen = Samples((rows.X - origin) * stretch * columns.usable, rows.w, rows.index)
    return best_start(seen, c, rng, m) / stretch + origin


def _pixel_rows(data: Data) -> Samples:
    samples, p = distinct_samples(data), data.values.shape[-1]
    if len(data.shape) == 1:
        return _with_columns(samples, data.names or tuple(f"feature {j}" for j in range(p)))
    scale = Scale.of(data)
    scaled = replace(samples, X=1 + scale.to_unit(samples.X), inputs=samples.X)
    scaled = _with_columns(scaled, channel_names(p))
    return replace(scaled, context=replace(scaled.context, scale=scale))


def _superpixel_rows(data: Data, span: Span | None, learn: bool, **settings: Any) -> Samples:
    if len(data.shape) == 1 and learn:
        return _pixel_rows(data)
    canvas = Canvas.of(data, span)
    table = table_on(canvas, **settings)
    X = table.scaled
    if not learn:
        X = np.where(coherent_features(table), X, 1)
    if not np.ptp(canvas.unit, axis=(0, 1)).any():  # position alone would divide a flat image
        X = np.ones(X.shape)
    samples = superpixel_samples(data, table.superpixels, X, by_area=False)
    samples = _with_columns(samples, table.names)
    if not learn:
        samples = replace(samples, context=replace(samples.context, eta=np.ones(X.shape[1])))
    return samples


def _with_columns(samples: Samples, names: tuple[str, ...]) -> Samples:
    # The threshold needs a count of samples, so weights that average less than 1 are scaled up.
    X, w = samples.X, samples.w * max(1, np.count_nonzero(samples.w) / samples.w.sum())
    mean, counted = w @ X / w.sum(), X[w > 0]
    usable = np.ptp(counted, axis=0) > 1e-13 * abs(counted).max(axis=0)
    for j in np.flatnonzero(usable & (mean <= 1e-9 * abs(counted).max(axis=0))):
        raise ValueError(
            f"The mean of {names[j]!r} is not positive, so it has no mean-to-variance ratio: "
            "scale every column to run from 1 to 2, and not to z-scores."
        )
    eta = np.ones(len(names))
    eta[usable] = weighting.mean_to_variance(X[:, usable], w)
    if not usable.any():  # all rows are equal, and one cluster is still possible
        usable[0] = True
    columns = Columns(names, usable, eta, w @ (X - mean) ** 2 / w.sum())
    return replace(samples, w=w, context=columns)


def _transfer(fitted: Samples, state: State, data: Data, model: Model) -> tuple[Samples, State]:
    samples, scale = distinct_samples(data), fitted.context.scale
    if scale is not None:
        samples = replace(samples, X=1 + (samples.X - scale.low) / scale.length, inputs=samples.X)
    samples = replace(samples, context=fitted.context)
    return samples, weighting.assign(samples, state.centers, state.note, model)


def _model_centers(samples: Samples, V: Floats) -> Floats:
    if samples.context.scale is not None:
        return 1 + samples.context.scale.to_unit(V)
    return V if samples.inputs is None else nearest_samples(samples, V)


def _input_centers(data: Data, samples: Samples, state: State, m: float) -> Floats:
    if samples.context.scale is not None:
        return samples.context.scale.from_unit(state.centers - 1)
    if samples.inputs is None:
        return state.centers
    return pixel_means(data, samples, state, stored_memberships, m)


def _details(samples: Samples, state: State, order: Integers, shared: bool) -> FeatureDetails:
    columns, note = samples.context, state.note
    return FeatureDetails(
        names=columns.names,
        kept_features=np.flatnonzero(note.kept),
        weights=note.weights[0] if shared else note.weights[order],
        eta=columns.eta,
        features=samples.X,
        centers=state.centers[order],
        superpixels=None if samples.distinct is None else samples.index,
    )
