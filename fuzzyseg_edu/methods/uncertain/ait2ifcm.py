"""AIT2IFCM: interval type-2 FCM with a start, a distance and a stopping rule of its own."""

from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import Annotated

from ...arrays import Floats, Rng, Rows
from ...core import Samples, State, Stop, distinct_samples, settled
from ...core.peaks import SMOOTHING, find_peaks
from ...inputs import Data, Footprint, NonNegative, Scale, ValueRange, one_of
from .ifcm import YagerExponent, lifted
from .it2fcm import it2fcm


@dataclass(eq=False, kw_only=True)
class Lifted(Samples):
    """Samples, with their intuitionistic triples. The centres stay among the samples."""

    scale: Scale
    triples: Samples


@dataclass(frozen=True)
class ait2ifcm(it2fcm):
    """AIT2IFCM, as we reconstruct it: :class:`it2fcm` with the distance of :class:`ifcm`.

    It starts from the histograms' peaks, so the seed plays no part.

    Args:
        m1: One fuzzifier; by default 2.
        m2: The other; by default 2.5.
        alpha: Yager's exponent, above 0 and at most 1. At 1 the distance is Euclid's.
        smoothing: The width of the histograms' blur, in 255ths of the range.
        stop: ``"centres"`` iterates until they settle, which is the rule that the paper states.
            ``"index"`` is our guess at how it uses its index: return the last centres that raised
            f_API. That **often returns the start unchanged**, and the result then says so.
        value_range: The values of black and white; by default the image's own extremes.
    """

    alpha: YagerExponent = 0.85
    _: KW_ONLY
    smoothing: NonNegative = SMOOTHING
    stop: Annotated[str, partial(one_of, choices=("index", "centres"))] = "centres"
    value_range: ValueRange = None

    footprint = Footprint(sample_value=76, sample_membership=50)

    def samples(self, data: Data, c: int) -> Lifted:
        plain, scale = distinct_samples(data), Scale.of(data, self.value_range)
        triples = replace(plain, X=lifted(plain.X, scale, self.alpha))
        return Lifted(plain.X, plain.w, plain.index, scale=scale, triples=triples)

    def start(self, samples: Lifted, c: int, rng: Rng) -> Floats:
        return find_peaks(samples, samples.scale, c, self.smoothing).centers

    def costs(self, samples: Lifted, V: Floats, k: Rows) -> Floats:
        return samples.triples.distances(lifted(V, samples.scale, self.alpha), k)

    def gaps(self, samples: Lifted, V: Floats) -> Floats:
        return super().gaps(samples, lifted(V, samples.scale, self.alpha))

    def stopping_rule(self, before: State, after: State, tol: float) -> Stop | None:
        if self.stop == "index" and not after.note.f_api > before.note.f_api:
            return Stop("index", before)
        return settled(before, after, tol)
