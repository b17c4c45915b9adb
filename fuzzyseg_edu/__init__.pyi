from . import (
    comparison,
    datasets,
    display,
    exercises,
    features,
    methods,
    metrics,
    pictures,
    plots,
    widgets,
)
from .api import cluster, histogram_peaks, segment
from .comparison import check_method, compare, load_cases
from .estimator import FuzzyCMeans
from .inputs import Image
from .io import read_image, read_labels, read_mask, save, write_labels
from .methods import METHODS
from .outliers import outlier_map, outlier_scores
from .result import ConvergenceWarning, Result
from .selection import choose_n_clusters
from .widgets import explore

__version__: str
