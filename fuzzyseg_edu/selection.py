"""Choose the number of clusters, by fitting each and comparing validity indices."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from .arrays import Floats, Integers
from .collapse import estimated_bound
from .core import Method
from .fitting import Job, Seed, resolve
from .inputs import ChannelAxis, Image
from .metrics import validity
from .pictures import view
from .result import ConvergenceWarning, Result

INDICES = {**validity.HIGHER_IS_BETTER, "WSJ": False}
PREVIEW_SIDE = 256
FEW_FEATURES_BOUND = 3  # the least that the bound on m can be with three features
FIRST_COUNTS, FURTHER_COUNTS, MOST_CLUSTERS = range(2, 9), 4, 32


@dataclass(frozen=True, eq=False, repr=False)
class Choice:
    """What :func:`choose_n_clusters` found.

    Attributes:
        result: The segmentation with the chosen number of clusters.
        index: The name of the index that chose it.
        counts: The numbers that were compared, in rising order. It leaves out those whose fit had
            merged centres or an empty cluster, and those that exceed the distinct samples.
        curves: For every index, its value at each of the counts.
        previews: For each of the counts, an image's labels at no more than 256 pixels a side.
    """

    result: Result
    index: str
    counts: tuple[int, ...]
    curves: Mapping[str, Floats]
    previews: tuple[Integers, ...]

    @property
    def n_clusters(self) -> int:
        """The chosen number."""
        return self.result.n_clusters

    @property
    def choices(self) -> dict[str, int]:
        """The number that each index prefers."""
        return best_counts(self.counts, self.curves)

    def describe(self) -> str:
        """One line on the choice, and on how far the other indices agree."""
        text = f"{self.index} chose c = {self.n_clusters}"
        text += f" from {self.counts[0]} to {self.counts[-1]}"
        if self.n_clusters == self.counts[-1]:
            text += ", which is the most that it could choose"
        others = [c for name, c in self.choices.items() if name != self.index]
        return f"{text}; the other indices chose {', '.join(map(str, sorted(others)))}"

    def __repr__(self) -> str:
        return f"<Choice: {self.describe()}>"


def choose_n_clusters(
    image: ArrayLike | Image,
    counts: Iterable[int] | None = None,
    method: str | Method = "fcm",
    index: str | None = None,
    *,
    table: bool = False,
    mask: ArrayLike | None = None,
    channel_axis: ChannelAxis = "auto",
    color_space: str = "rgb",
    sample_weight: ArrayLike | None = None,
    init: str | None = None,
    max_iter: int | None = None,
    tol: float | None = None,
    rng: Seed = 0,
    accelerate: bool | None = None,
    progress: bool = False,
) -> Choice:
    """Segment with each number of clusters, and keep the one that a validity index likes best.

    No index can tell that there are no clusters, and on a photograph there may be no right answer.
    The SAPSOFCM paper's procedure is ``choose_n_clusters(image, range(2, 16), "sapsofcm", "WSJ")``.
    If no m was given and the data needs a lower one, all counts are compared at the lowest.
    Arguments that are not listed here are those of :func:`segment`.

    Args:
        counts: The numbers of clusters to try, from 2 up. By default 2 to 8, and then four more
            at a time while the best is the last, up to 32.
        index: ``"partition coefficient"``, ``"partition entropy"``, ``"Xie-Beni"``,
            ``"Fukuyama-Sugeno"``, ``"PBM"`` or ``"WSJ"``. By default PBM, which was right most
            often over varied scenes and methods. It finds too many under uneven light, and where
            edges are soft and there is no noise. Where many features make m lower it finds too
            few, so there the default is WSJ.
        table: Read the input as an (n, p) table, as :func:`cluster` does. A DataFrame is
            always one.
    """
    if index is not None:
        inputs.one_of(index, "index", list(INDICES))
    is_open, counts = counts is None, FIRST_COUNTS if counts is None else counts
    if not isinstance(counts, Iterable):
        raise ValueError(f"counts must list the numbers to try, as range(2, 9), not {counts!r}.")
    if not (asked := sorted({inputs.whole_number(c, "Each of counts", 2) for c in counts})):
        raise ValueError("counts is empty: list the numbers to try, as range(2, 9).")
    if not isinstance(init, str | None):
        raise ValueError("init can only name a start here, since centres would fix their number.")
    table = table or hasattr(image, "columns")
    if table:
        data = inputs.table_data(cast(ArrayLike, image), mask, sample_weight)
    else:
        data = inputs.image_data(image, mask, channel_axis, sample_weight)

    method = resolve(method)
    method.footprint.check(data, asked[-1], method.name)
    # One seed serves every fit, so that the winner can be fitted again and need not be stored.
    seed = int(rng.integers(2**63)) if isinstance(rng, np.random.Generator) else rng
    job = Job(data, asked[0], method, init, max_iter, tol, seed, accelerate, color_space)
    if (available := job.samples.n_distinct) < 2:
        raise ValueError("All the samples have the same value, so there are no clusters to count.")

    def run(c: int, method: Method) -> Result:
        job.rng = np.random.default_rng(seed or 0)
        return job.fit(c, method, progress)

    tried = [c for c in asked if c <= available] or asked[:1]
    trials = {tried[0]: _trial(run(tried[0], method))}
    # With few features, centres merge only where there are too many, which is evidence to keep.
    has_few_features = estimated_bound(job.samples) >= FEW_FEATURES_BOUND
    is_fixed = has_few_features and trials[tried[0]].method is method
    compared = method.with_m(2) if is_fixed and method.has_auto_m else method
    trials |= {c: _trial(run(c, compared)) for c in tried[1:]}
    while True:
        # An index has no meaning across different values of m.
        crispest = min(compared, *(t.method for t in trials.values()), key=lambda one: one.m)
        trials |= {c: _trial(run(c, crispest)) for c in trials if trials[c].method.m != crispest.m}
        sound = {c: trial for c, trial in trials.items() if trial.indices}
        curves = _curves(sound, available)
        judge = index or ("PBM" if has_few_features or crispest.m == method.m else "WSJ")
        best, last = best_counts(tuple(sound), curves)[judge], max(trials)
        further = range(last + 1, min(last + FURTHER_COUNTS, available, MOST_CLUSTERS) + 1)
        if not (is_open and best == last and further):
            break
        method.footprint.check(data, further[-1], method.name)
        trials |= {c: _trial(run(c, crispest)) for c in further}
    previews = tuple(trial.preview for trial in sound.values() if trial.preview is not None)
    job.rng = np.random.default_rng(seed or 0)
    result = job.fit(best, method, progress, ConvergenceWarning)
    return Choice(result, judge, tuple(sound), curves, previews)


class _Trial(NamedTuple):
    """What is kept of one fit. It has no indices if its centres merged or a cluster is empty."""

    method: Method
    indices: Mapping[str, float]
    wsj_terms: tuple[float, float] | None = None
    preview: Integers | None = None


def _trial(result: Result) -> _Trial:
    if result.stop_reason in ("merged", "empty"):
        return _Trial(result.method, {})
    labels = result.labels
    preview = labels[view(labels.shape, PREVIEW_SIDE)].copy() if labels.ndim > 1 else None
    return _Trial(
        result.method, validity.validity_indices(result), validity.wsj_terms(result), preview
    )


def _curves(sound: Mapping[int, _Trial], available: int) -> dict[str, Floats]:
    if not sound:
        raise ValueError(
            "Every fit had merged centres or an empty cluster, so there is nothing to choose from. "
            "Lower the fuzzifier m, unless the data has no clusters at all."
        )
    rows = [trial.indices for trial in sound.values()]
    curves = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    scat, sep = np.array([trial.wsj_terms for trial in sound.values()]).T
    # If every sample has a centre, one more centre would coincide with another.
    return curves | {"WSJ": scat if max(sound) == available else validity.wsj(scat, sep)}


def best_counts(counts: Sequence[int], curves: Mapping[str, Floats]) -> dict[str, int]:
    """The count that each index prefers; ties go to the first."""
    return {
        name: counts[int(curve.argmax() if INDICES[name] else curve.argmin())]
        for name, curve in curves.items()
    }
