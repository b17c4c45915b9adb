"""The methods. Each takes its options and is a ``Method``. The folders follow the book's parts."""

from collections.abc import Callable, Mapping
from types import MappingProxyType

from ..core import Grid, Method, State
from ..inputs import AUTO, Fuzzifier
from .foundations.fcm import fcm
from .neighbourhoods.dflicm import dflicm
from .neighbourhoods.dsfcm_n import dsfcm_n
from .neighbourhoods.enfcm import enfcm
from .neighbourhoods.fcm_s import fcm_s, fcm_s1, fcm_s2
from .neighbourhoods.fcs import fcs
from .neighbourhoods.fgfcm import fgfcm
from .neighbourhoods.flicm import flicm
from .neighbourhoods.nfcm import nfcm, remove_small_areas, vote_out
from .own_work.gustafson_kessel import gustafson_kessel
from .own_work.kernel_fcm import kernel_fcm
from .own_work.morph_fcm import morph_fcm
from .own_work.pcm import pcm
from .own_work.regions import regions
from .own_work.robust import robust
from .own_work.variant import variant
from .search.psofcm import psofcm
from .search.sapsofcm import sapsofcm
from .superpixels.afcm_s1 import afcm_s1
from .superpixels.feature_reduction import feature_reduction
from .superpixels.isa_amfr import isa_amfr
from .superpixels.sffcm import sffcm
from .uncertain.ait2ifcm import ait2ifcm
from .uncertain.ifcm import ifcm
from .uncertain.it2fcm import it2fcm

_MAKERS: list[Callable[..., Method]] = [
    *(fcm, fcm_s, fcm_s1, fcm_s2, enfcm, fgfcm, nfcm, flicm, dflicm, fcs, dsfcm_n),
    *(ifcm, it2fcm, ait2ifcm, psofcm, sapsofcm, sffcm, afcm_s1, feature_reduction, isa_amfr),
    *(morph_fcm, kernel_fcm, pcm, gustafson_kessel, robust, regions),
]
METHODS: Mapping[str, Callable[..., Method]] = MappingProxyType({f.__name__: f for f in _MAKERS})

__all__ = ["AUTO", "METHODS", "Fuzzifier", "Grid", "Method", "State", "variant"]
__all__ += [*METHODS, "remove_small_areas", "vote_out"]
