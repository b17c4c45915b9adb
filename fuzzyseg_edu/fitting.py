"""Run a method on checked input, from its start to its result."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from math import prod
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from .arrays import Floats, Integers
from .core import equations as eq
from .core.collapse import COLLAPSED, WELL_APART, estimated_bound, lower_fuzzifiers, separation
from .core.leaps import with_leaps
from .core.loop import History, run
from .core.method import Method
from .core.outcome import (
    FAILURES,
    ConvergenceWarning,
    centers_merged,
    label_image,
    pixel_means,
    sample_labels,
)
from .core.peaks import SMOOTHING, Peaks, find_peaks
from .core.samples import Samples, distinct_samples
from .core.starts import random_centers
from .core.threads import suitable_threads
from .features.colors import in_color_space
from .inputs import Data, Scale, Span, without_wild_pixels
from .methods import METHODS
from .result import Result

Seed = int | np.random.Generator | None

NAMED_STARTS = ("random", "peaks")
FEWEST_PER_CLUSTER = 2  # with fewer superpixels, classes have already merged within them
PEAK_OPTIONS = ("smoothing", "value_range")


def model_input(data: Data, c: int, method: Method, color_space: str, init: object) -> Data:
    """An image as the method is to see it. With ``init``, the run is to be the textbook's."""
    data = without_wild_pixels(data, c) if init is None else data
    return in_color_space(data, color_space, method.options.get("value_range"))


def fit(
    data: Data,
    c: int,
    method: Method,
    init: str | ArrayLike | None,
    max_iter: int | None,
    tol: float | None,
    rng: Seed,
    progress: bool,
    samples: Samples | None = None,
) -> Result:
    """Run a method, and again with a lower m if none was given and the centres collapse.

    With ``tol=0`` there is one run, since exactly ``max_iter`` iterations were asked for.
    ``samples`` are what :func:`prepare` returns, if those are at hand.
    """
    max_iter = inputs.whole_number(method.max_iter if max_iter is None else max_iter, "max_iter", 0)
    tol = inputs.real_number(method.tol if tol is None else tol, "tol", 0)
    generator = _generator(rng)
    if isinstance(init, str) and init not in NAMED_STARTS:
        names = ", ".join(map(repr, NAMED_STARTS))
        raise ValueError(f"init must be {names} or an array of centres, not {init!r}.")
    if init is not None and not isinstance(init, str):
        init = inputs.center_array(init, c, (data.source or data).values.shape[-1])
    seed = rng if isinstance(rng, Integral | None) else "a generator"
    space = "rgb" if data.space is None else data.space.name
    settings = {"color_space": space, "init": init, "max_iter": max_iter, "tol": tol, "rng": seed}

    prepared = samples or prepare(data, method, c)
    _check_enough(prepared.distinct or prepared, c)
    first_draw = generator.bit_generator.state

    def attempt(method: Method) -> Result:
        generator.bit_generator.state = first_draw  # so that giving this m repeats the run
        return _run(data, prepared, c, method, settings, generator, progress)

    result = attempt(method)
    if method.with_m is None or tol == 0 or not _has_collapsed(result):
        return result
    return _with_lower_m(result, method.with_m, attempt)


def warn_of_failure(result: Result, category: type[Warning] = ConvergenceWarning) -> Result:
    """Warn the caller's caller, unless the run converged or was asked to use up its iterations."""
    reason = result.stop_reason
    if reason in FAILURES and (reason != "max_iter" or result.settings["tol"] > 0):
        message = FAILURES[reason].format(c=result.n_clusters, n_iter=result.n_iter)
        warnings.warn(message, category, stacklevel=3)
    return result


def _run(
    data: Data,
    samples: Samples,
    c: int,
    method: Method,
    settings: dict[str, Any],
    rng: np.random.Generator,
    progress: bool,
) -> Result:
    init, max_iter, tol = settings["init"], settings["max_iter"], settings["tol"]
    with suitable_threads(method, samples):
        V = _first_centers(data, samples, method, c, init, rng)
        samples, step = method.revise(samples, V), method.step
        if init is None and tol > 0 and method.promises.descends:  # only the end was asked for
            step = with_leaps(step, samples)
        # The first state has no name here, so that its memory is freed after one iteration.
        state, reason, history = run(
            step,
            samples,
            method.begin(samples, V, rng),
            method.stop,
            max_iter,
            tol,
            progress,
            method.finish,
        )
        if data.source is None:
            centers = method.input_centers(data, samples, state)
        else:
            centers = pixel_means(data.source, samples, state, method.memberships, method.m)
        order = _dark_to_bright(centers)
        labels = sample_labels(method, samples, state, order)

    reason = reason or method.exhausted
    if centers_merged(samples, state.centers):
        reason = "merged"
    elif reason != "max_iter" and not np.bincount(labels, samples.w, c).all():
        reason = "empty"
    return Result(
        labels=label_image(method, samples, labels, c),
        centers=centers[order],
        objective=float(state.objective),
        stop_reason=reason,
        history=History(history.centers[:, order], history.objective, history.notes),
        details=method.details(samples, state, order),
        method=method,
        data=data.source or data,
        samples=samples,
        order=order,
        settings=settings,
        _state=state,
        _space=data.space,
    )


def _has_collapsed(result: Result) -> bool:
    samples, (first, last) = result.samples, result.history.centers[[0, -1]]
    first_gap, last_gap = eq.center_gaps(first).min(), eq.center_gaps(last).min()
    if result.n_iter == result.settings["max_iter"] and last_gap > 2 * first_gap:
        return False  # cut short, while its centres were still moving apart
    if centers_merged(samples, first):  # it started from a run of FCM that collapsed
        return not result.converged or centers_merged(samples, result.history.centers[-2:][0])
    if not result.method.promises.sums_to_one:
        return False  # nothing keeps such centres apart, whatever m is
    if last_gap >= 0.25 * samples.radius:
        return False  # this spares most runs the two costlier tests
    is_unsettled = result.method.exhausted == "schedule" or result.stop_reason == "index"
    if is_unsettled and estimated_bound(samples) > 2:
        return False  # such a run can leave two centres together by chance
    return _separation(result) < COLLAPSED


def _separation(result: Result) -> float:
    if result.stop_reason in ("merged", "empty"):
        return 0.0
    labels = sample_labels(result.method, result.samples, result._state, result.order)
    return separation(result.samples, result.history.centers[-1], labels)


def _with_lower_m(
    collapsed: Result, with_m: Callable[[float], Method], attempt: Callable[[Method], Result]
) -> Result:
    """The first fit whose centres stay well apart; or else the best; or else the collapsed one."""
    best, widest = collapsed, COLLAPSED
    for m in lower_fuzzifiers(collapsed.samples):
        result = attempt(with_m(m))
        if (apart := _separation(result)) > widest:
            best, widest = replace(result, lowered_m=True), apart
        if widest >= WELL_APART:
            break
    return best


def prepare(data: Data, method: Method, c: int) -> Samples:
    """The method's samples, if there is room for the run."""
    check_room(data, method, c)
    samples = method.prepare(data)
    if method.finer is not None and samples.n_distinct < FEWEST_PER_CLUSTER * c:
        return method.finer(data, c)
    return samples


def check_room(data: Data, method: Method, c: int) -> None:
    job = f"{method.name} with c = {c} on {prod(data.shape) / 1e6:.3g} million samples"
    method.footprint.check(data, c, job)


def resolve(method: str | Method) -> Method:
    if isinstance(method, Method):
        return method
    if isinstance(method, str) and method in METHODS:
        return METHODS[method]()
    raise ValueError(
        f"Unknown method {method!r}: give one of the names {', '.join(METHODS)}, "
        "or a call such as methods.fcm(m=2)."
    )


def _first_centers(
    data: Data, samples: Samples, method: Method, c: int, init: Any, rng: np.random.Generator
) -> Floats:
    if init is None:
        return method.start(samples, c, rng)
    if not isinstance(init, str):
        return method.model_centers(
            samples, init if data.space is None else data.space.convert(init)
        )
    if init == "random":
        return random_centers(samples.distinct or samples, c, rng)
    own = {key: value for key, value in method.options.items() if key in PEAK_OPTIONS}
    return method.model_centers(samples, peak_start(data, c, **own).centers)


def peak_start(
    data: Data, c: int, smoothing: float = SMOOTHING, value_range: Span | None = None
) -> Peaks:
    samples = distinct_samples(data)
    _check_enough(samples, c)
    return find_peaks(samples, Scale.of(data, value_range), c, smoothing)


def _generator(rng: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(0 if rng is None else rng)
    except (TypeError, ValueError):
        raise ValueError(f"rng must be a seed from 0 up or a generator, not {rng!r}.") from None


def _check_enough(samples: Samples, c: int) -> None:
    if (n := samples.n_distinct) < c:
        noun = samples.noun + "s" * (n != 1)
        advice = " Use more seeds." * (samples.noun == "superpixel")
        raise ValueError(
            f"Cannot make {c} clusters from {n} {noun} (equal values count once).{advice}"
        )


def _dark_to_bright(V: Floats) -> Integers:
    """Order centres by the mean of their features, and equally bright ones feature by feature."""
    scaled = (V - np.sort(V, axis=0)[(len(V) - 1) // 2]) / (eq.center_gaps(V).min() or 1)
    keys = np.column_stack([scaled.mean(axis=1), scaled]).round(6)
    return np.lexsort(keys.T[::-1])
