"""Run every method on every case, under every noise and seed."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from inspect import Parameter, signature
from itertools import product
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple
from zlib import crc32

import joblib
import numpy as np
import pooch
from threadpoolctl import threadpool_limits
from tqdm.auto import tqdm

from .. import metrics
from ..api import segment
from ..arrays import Integers
from ..core import Method
from ..fitting import resolve
from ..inputs import Image, label_array, whole_number
from ..io.files import FileName
from ..methods import METHODS
from ..result import ConvergenceWarning, Result
from .baselines import BASELINES
from .cache import Row, keep, method_key, recall
from .cases import checked_case, noises
from .table import SCORES, Table

Contender = Method | Callable[..., Any]

COUNT_NAMES = ("c", "n_clusters")
MEASURES = dict.fromkeys([*SCORES, "seconds"], np.nan)
NO_OUTCOME: Row = {**MEASURES, "unscored_clusters": 0, "stop_reason": "", "error": ""}


class Job(NamedTuple):
    method: Contender
    image: Image
    truths: Integers
    c: int
    seed: int
    budget: int | None


def compare(
    methods: Iterable[str | Contender] | Mapping[str, str | Contender],
    cases: Iterable[Any] | Mapping[str, Any],
    seeds: Iterable[int] = (0,),
    noise: Any = None,
    *,
    budget: int | None = None,
    n_jobs: int | None = None,
    cache: bool | FileName = True,
    progress: bool = True,
) -> Table:
    """Score methods on the same pixels. Returns a table with a row for each run.

    A run that fails has its message in the column ``error``, and no scores. ``unscored_clusters``
    counts its clusters that lie in ignored pixels; mask those, if they are no part of the job.
    To use a Dask cluster, call this inside ``joblib.parallel_config(backend="dask")``.

    Args:
        methods: Names in ``METHODS`` or ``BASELINES``, methods, or functions that take an array and
            return labels. A function gets c as its argument ``c`` or ``n_clusters``, or else as its
            second, unless that has a default which is no count, as ``sigma=1.0`` has. It also gets
            any of ``mask``, ``channel_axis``, ``rng`` (a whole number) and ``max_iter`` that it
            names. A mapping gives your own titles.
        cases: Scenes, :class:`Case` objects or (image, truth) pairs; a mapping gives their names.
        seeds: Each seeds both the noise and the methods' starts.
        noise: Such as ``"gaussian:10"``, ``"salt_and_pepper:0.05"``, ``"speckle:0.2"``,
            ``"mixed:0.05"`` or None; a list of those; or a mapping from titles to those or to
            functions ``(image, rng) -> image``. A Gaussian level is a deviation in the image's
            own units.
        budget: The most evaluations of its objective that a method's iterations may make. That is
            one for each iteration, or for a swarm one for each particle's move. Starts, filters
            and refused leaps are not counted, so read the column ``seconds`` too.
        n_jobs: How many processes to use, as in joblib.
        cache: A folder for finished runs, True for your user cache, or False for none. Only the
            library's methods and baselines are kept. Your own code runs every time.
        progress: Show a progress bar if the work lasts more than a second.
    """
    contenders, spoilers = _contenders(methods), noises(noise)
    if not isinstance(cases, Mapping):
        each = [cases] if hasattr(cases, "truth") else cases
        cases = {f"case {at}": one for at, one in enumerate(each)}
    checked = {str(name): checked_case(str(name), one) for name, one in cases.items()}
    if not isinstance(seeds, Iterable):
        raise ValueError(f"seeds must list them, as range(5) does, not {seeds!r}.")
    seeds = list(dict.fromkeys(whole_number(seed, "A seed", 0) for seed in seeds))
    if not (contenders and checked and seeds):
        raise ValueError("Give at least one method, one case and one seed.")
    budget = None if budget is None else whole_number(budget, "budget", 1)
    place = Path(pooch.os_cache("fuzzyseg_edu"), "runs") if cache is True else cache
    folder = Path(place) if place else None
    keys = {title: folder and method_key(method) for title, method in contenders.items()}

    rows: list[Row] = []
    files: dict[int, Path] = {}
    total = len(contenders) * len(checked) * len(spoilers) * len(seeds)
    bar = tqdm(total=total, desc="Comparing", delay=1, leave=False, disable=not progress)

    def jobs() -> Iterator[Any]:
        for (name, (image, truths, c)), kind, seed in product(checked.items(), spoilers, seeds):
            if spoil := spoilers[kind]:  # made once, so that every method gets the same pixels
                rng = np.random.default_rng([seed, crc32(name.encode(errors="replace"))])
                image = replace(image, pixels=spoil(image.pixels.copy(), rng))
            pixels = joblib.hash([image, truths, c, seed, budget], "sha1") if folder else ""
            for title, method in contenders.items():
                rows.append({"method": title, "case": name, "noise": kind, "seed": seed, "c": c})
                if folder and keys[title]:
                    files[len(rows) - 1] = file = folder / str(keys[title]) / f"{pixels}.json"
                    if (kept := recall(file, NO_OUTCOME)) is not None:
                        rows[-1] |= kept | {"cached": True}
                        bar.update()
                        continue
                yield joblib.delayed(_run)(
                    len(rows) - 1, Job(method, image, truths, c, seed, budget)
                )

    # Threads share the warning filters and BLAS's limit, and may not restore them in order.
    quiet = warnings.catch_warnings(action="ignore", category=ConvergenceWarning)
    with bar, quiet, threadpool_limits():
        for at, outcome in joblib.Parallel(n_jobs, return_as="generator")(jobs()):
            rows[at] |= outcome | {"cached": False}
            if at in files and not outcome["error"]:
                keep(files[at], outcome)
            bar.update()
    return Table(rows)


def _contenders(given: Any) -> dict[str, Contender]:
    if isinstance(given, Mapping):
        titled = list(given.items())
    else:
        each = [given] if isinstance(given, str) or not isinstance(given, Iterable) else given
        titled = [
            (one if isinstance(one, str) else getattr(one, "__name__", repr(one)), one)
            for one in each
        ]
    found: dict[str, Contender] = {}
    for title, one in titled:
        if str(title) in found:
            raise ValueError(
                f"Two methods are called {title}: pass a mapping from titles to methods."
            )
        if isinstance(one, str) and one in BASELINES:
            one = BASELINES[one]
        elif isinstance(one, str) and one not in METHODS:
            raise ValueError(
                f"Unknown method {one!r}: use one of {', '.join([*METHODS, *BASELINES])}."
            )
        elif one in METHODS.values() or (isinstance(one, type) and issubclass(one, Method)):
            one = one()
        found[str(title)] = one if callable(one) else resolve(one)
    return found


def _run(at: int, job: Job) -> tuple[int, Row]:
    outcome: Row = dict(NO_OUTCOME)
    try:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            start = perf_counter()
            found = _segmented(job)
            seconds = perf_counter() - start
        if isinstance(found, Result):
            outcome["stop_reason"] = found.stop_reason
            found = found.labels
        shape = job.truths.shape[1:]
        if isinstance(found, tuple) or np.shape(found) != shape:
            raise ValueError(
                f"The method must return only its labels, as an array of shape {shape}."
            )
        labels = label_array(found, "The labels")
        outcome["unscored_clusters"] = _unscored_clusters(job, labels)
        # Or a method could improve its score by leaving out the pixels that it finds hard.
        labels = np.where(labels < 0, int(labels.max()) + 1, labels.astype(np.int64))
        outcome |= metrics.scores(job.truths, labels) | {"seconds": seconds}
    except Exception as error:
        outcome["error"] = f"{type(error).__name__}: {error}"
    return at, outcome


def _unscored_clusters(job: Job, labels: Integers) -> int:
    """How many clusters lie almost wholly in ignored pixels, and so are lost to the classes."""
    clustered = labels >= 0 if job.image.mask is None else (labels >= 0) & job.image.mask
    if not (is_ignored := job.truths.max(axis=0)[clustered] < 0).any():
        return 0
    _, numbers, sizes = np.unique(labels[clustered], return_inverse=True, return_counts=True)
    return int(np.sum(np.bincount(numbers, is_ignored) > 0.95 * sizes))


def _segmented(job: Job) -> Any:
    method, image, _, c, seed, budget = job
    if isinstance(method, Method):
        limit = None if budget is None else budget // method.evaluations
        return segment(image, c, method, rng=seed, max_iter=limit)
    mask = None if image.mask is None else image.mask.copy()
    offered = {"mask": mask, "channel_axis": image.channel_axis, "rng": seed}
    offered |= {} if budget is None else {"max_iter": budget}
    parameters = signature(method).parameters
    keywords = {key: value for key, value in offered.items() if key in parameters}
    keywords |= {
        n: c for n, p in parameters.items() if n in COUNT_NAMES and p.kind is not p.POSITIONAL_ONLY
    }
    second = [p for p in list(parameters.values())[1:2] if p.name not in (*keywords, "max_iter")]
    takes_c = keywords.keys().isdisjoint(COUNT_NAMES) and any(map(_could_be_count, second))
    return method(image.pixels.copy(), *[c] * takes_c, **keywords)  # a copy, which it may change


def _could_be_count(parameter: Parameter) -> bool:
    default = parameter.default
    is_count = default is Parameter.empty or default is None or type(default) is int
    return is_count and parameter.kind <= Parameter.POSITIONAL_OR_KEYWORD
