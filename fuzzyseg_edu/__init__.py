"""Learn, teach and check fuzzy c-means image segmentation."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import features, methods
from .api import cluster, histogram_peaks, segment
from .core.outcome import ConvergenceWarning
from .inputs import Image
from .methods import METHODS
from .result import Result

if TYPE_CHECKING:
    from . import comparison, datasets, display, exercises, metrics, pictures, plots, widgets
    from .comparison import check_method, compare, load_cases
    from .estimator import FuzzyCMeans
    from .io import read_image, read_labels, read_mask, save, write_labels
    from .outliers import outlier_map, outlier_scores
    from .selection import choose_n_clusters
    from .widgets import explore

__version__ = "0.2.0"

__all__ = [
    "METHODS",
    "ConvergenceWarning",
    "FuzzyCMeans",
    "Image",
    "Result",
    "check_method",
    "choose_n_clusters",
    "cluster",
    "compare",
    "comparison",
    "datasets",
    "display",
    "exercises",
    "explore",
    "features",
    "histogram_peaks",
    "load_cases",
    "methods",
    "metrics",
    "outlier_map",
    "outlier_scores",
    "pictures",
    "plots",
    "read_image",
    "read_labels",
    "read_mask",
    "save",
    "segment",
    "widgets",
    "write_labels",
]

# These load on first use, so that segmenting an array imports nothing but NumPy.
_LAZY_MODULES = (
    "comparison",
    "datasets",
    "display",
    "exercises",
    "metrics",
    "pictures",
    "plots",
    "widgets",
)
_LAZY_NAMES = {
    "FuzzyCMeans": "estimator",
    "choose_n_clusters": "selection",
    "check_method": "comparison",
    "compare": "comparison",
    "load_cases": "comparison",
    "explore": "widgets",
    "outlier_map": "outliers",
    "outlier_scores": "outliers",
    "read_image": "io",
    "read_labels": "io",
    "read_mask": "io",
    "save": "io",
    "write_labels": "io",
}


def __getattr__(name: str) -> Any:
    if name in _LAZY_MODULES:
        return import_module(f".{name}", __name__)
    if name in _LAZY_NAMES:
        return getattr(import_module(f".{_LAZY_NAMES[name]}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
