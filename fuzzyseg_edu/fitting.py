"""Run a method on checked input, from its start to its result.

``Job.run`` takes the first centres, and then the states that the method's own ``iterate`` yields.
"""

import warnings
from contextlib import nullcontext
from copy import deepcopy
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import collapse
from .arrays import Floats, Rng
from .core import Method, Samples, equations as eq
from .core.fast.anderson import FEWEST_SAMPLES, accelerated
from .core.fast.blocks import keep_freed_memory
from .core.fast.threads import MOST_FEATURES, one_thread
from .core.loop import run
from .core.peaks import SMOOTHING, Peaks, find_peaks
from .core.samples import distinct_samples
from .core.starts import random_centers
from .features.colors import conversion
from .inputs import Data, Scale, Span, center_array, real_number, whole_number, without_wild_pixels
from .methods import METHODS
from .result import FAILURES, History, Result, sample_labels
from .state_checks import checked

Seed = int | Rng | None
Category = type[Warning] | None

NAMED_STARTS = ("random", "peaks")
PEAK_OPTIONS = ("smoothing", "value_range")


class Job:
    """Checked input and settings, with the method's samples. It can be fitted for any c.

    The arguments are those of ``segment``. Every check comes before the samples are made.
    """

    def __init__(
        self,
        data: Data,
        c: int,
        method: str | Method,
        init: str | ArrayLike | None,
        max_iter: int | None,
        tol: float | None,
        rng: Seed,
        accelerate: bool | None = None,
        color_space: str = "rgb",
    ) -> None:
        self.method = method = resolve(method)
        max_iter = method.max_iter if max_iter is None else whole_number(max_iter, "max_iter", 0)
        tol = method.tol if tol is None else real_number(tol, "tol", 0)
        if isinstance(init, str) and init not in NAMED_STARTS:
            names = ", ".join(map(repr, NAMED_STARTS))
            raise ValueError(f"init must be {names} or an array of centres, not {init!r}.")
        if init is not None and not isinstance(init, str):
            init = center_array(init, c, data.values.shape[-1])
        try:
            self.rng = np.random.default_rng(0 if rng is None else rng)
        except (TypeError, ValueError):
            raise ValueError(f"rng must be a seed from 0 up or a generator, not {rng!r}.") from None

        keep_freed_memory()
        self.source, self.space = without_wild_pixels(data, c) if init is None else data, None
        if color_space != "rgb":
            self.space = conversion(self.source, color_space, method.options.get("value_range"))
        self.data = self.source if self.space is None else self.space.apply(self.source)
        method.footprint.check(self.data, c, method.name)
        self.samples = method.samples(self.data, c)
        if accelerate is None:  # a given start or number of iterations asks for the textbook's run
            is_large = len(self.samples.X) >= FEWEST_SAMPLES
            accelerate = method.accelerates and is_large and init is None and tol > 0
        self.settings: dict[str, Any] = {
            "color_space": "rgb" if self.space is None else self.space.name,
            "init": init,
            "max_iter": max_iter,
            "tol": tol,
            "rng": rng if isinstance(rng, Integral | None) else "a generator",
            "accelerate": bool(accelerate),
        }

    def fit(self, c: int, method: Method, progress: bool, warning: Category = None) -> Result:
        """Run a method, and again with a lower m if none was given and the centres collapse.

        With ``tol=0`` there is one run, since exactly ``max_iter`` iterations were asked for.
        A failure is reported to the caller's caller, if a ``warning`` category is given.
        """
        if self.samples.n_distinct < c:
            raise _too_few(self.samples, c)
        first_draw, has_tolerance = self.rng.bit_generator.state, self.settings["tol"] > 0
        result, are_near = self.run(c, method, progress)
        if are_near and has_tolerance and method.has_auto_m and collapse.has_collapsed(result):
            widest = collapse.COLLAPSED  # take the first fit that is well apart, or else the best
            for m in collapse.lower_fuzzifiers(result.samples):
                self.rng.bit_generator.state = first_draw  # so that giving this m repeats the run
                trial, _ = self.run(c, method.with_m(m), progress)
                if (apart := collapse.separation(trial)) > widest:
                    result, widest = replace(trial, lowered_m=True), apart
                if widest >= collapse.WELL_APART:
                    break
        reason = result.stop_reason
        if warning and reason in FAILURES and (reason != "max_iter" or has_tolerance):
            warnings.warn(FAILURES[reason].format(c=c, n_iter=result.n_iter), warning, stacklevel=3)
        return result

    def run(self, c: int, method: Method, progress: bool) -> tuple[Result, bool]:
        """One run. Also says whether it began or ended with two centres near each other."""
        samples, rng, settings = self.samples, self.rng, self.settings
        gains_from_threads = method.threads or samples.X.shape[1] > MOST_FEATURES
        with nullcontext() if gains_from_threads else one_thread():
            has_init = settings["init"] is not None
            V = self.given_start(c, method) if has_init else method.start(samples, c, rng)
            start = samples, V, deepcopy(rng)
            states = checked(method.iterate(samples, V, rng), method.name, c)
            states = accelerated(states) if settings["accelerate"] else states
            limits = settings["max_iter"], settings["tol"]
            state, reason, record = run(states, method.stopping_rule, *limits, progress)
            del states  # and with it the generator's arrays
            state = method.finish(samples, state)
            record[-1] = state.centers, state.objective, state.note
            if self.space is not None:  # whatever the method clustered, report RGB
                centers = Method.input_centers(method, self.source, state)
            elif samples.inputs is not None:
                centers = method.input_centers(self.source, state)
            else:
                centers = state.centers
            # Number the clusters from dark to bright, and equally bright ones feature by feature.
            middle = np.sort(centers, axis=0)[(c - 1) // 2]
            scaled = (centers - middle) / (eq.center_gaps(centers).min() or 1)
            order = np.lexsort(np.column_stack([scaled.mean(axis=1), scaled]).round(6).T[::-1])
            labels = sample_labels(method, state, order)

        path, objective, notes = zip(*record, strict=True)
        gap = min(eq.center_gaps(path[0]).min(), eq.center_gaps(path[-1]).min())
        are_near = gap < collapse.NEAR * state.samples.radius
        reason = reason or method.reason_at_limit
        if are_near and collapse.centers_merged(state.samples, state.centers):
            reason = "merged"
        elif reason != "max_iter" and not np.bincount(labels, state.samples.w, c).all():
            reason = "empty"
        result = Result(
            labels=method.label_image(state, labels),
            centers=centers[order],
            objective=float(state.objective),
            stop_reason=reason,
            history=History(np.array(path)[:, order], np.array(objective), notes),
            method=method,
            data=self.source,
            samples=state.samples,
            order=order,
            settings=settings,
            _start=start,
            _state=state,
            _space=self.space,
        )
        return result, bool(are_near)

    def given_start(self, c: int, method: Method) -> Floats:
        """The first centres that ``init`` asks for."""
        init, samples = self.settings["init"], self.samples
        if not isinstance(init, str):
            return method.model_centers(samples, self.space.convert(init) if self.space else init)
        if init == "random":
            return random_centers(samples.distinct or samples, c, self.rng)
        own = {key: value for key, value in method.options.items() if key in PEAK_OPTIONS}
        return method.model_centers(samples, peak_start(self.data, c, **own).centers)


def resolve(method: str | Method) -> Method:
    if isinstance(method, Method):
        return method
    if isinstance(method, str) and method in METHODS:
        return METHODS[method]()
    raise ValueError(
        f"Unknown method {method!r}: give one of the names {', '.join(METHODS)}, "
        "or an instance of a Method, such as methods.fcm(m=2) or my_method()."
    )


def peak_start(
    data: Data, c: int, smoothing: float = SMOOTHING, value_range: Span | None = None
) -> Peaks:
    samples = distinct_samples(data)
    if samples.n_distinct < c:
        raise _too_few(samples, c)
    return find_peaks(samples, Scale.of(data, value_range), c, smoothing)


def _too_few(samples: Samples, c: int) -> ValueError:
    count = f"{samples.n_distinct} {samples.noun}{'s' * (samples.n_distinct != 1)}"
    advice = " Use more seeds." * samples.is_pooled
    return ValueError(f"Cannot make {c} clusters from {count} (equal values count once).{advice}")
