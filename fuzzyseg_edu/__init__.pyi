from . import (
    comparison as comparison,
    core as core,
    datasets as datasets,
    display as display,
    exercises as exercises,
    features as features,
    methods as methods,
    metrics as metrics,
    outliers as outliers,
    pictures as pictures,
    plots as plots,
    widgets as widgets,
)
from .api import cluster as cluster, histogram_peaks as histogram_peaks, segment as segment
from .comparison import check_method as check_method, compare as compare, load_cases as load_cases
from .estimator import FuzzyCMeans as FuzzyCMeans
from .inputs import Image as Image
from .io import (
    read_image as read_image,
    read_labels as read_labels,
    read_mask as read_mask,
    save as save,
    write_labels as write_labels,
)
from .methods import METHODS as METHODS
from .outliers import outlier_map as outlier_map, outlier_scores as outlier_scores
from .result import ConvergenceWarning as ConvergenceWarning, Result as Result
from .selection import choose_n_clusters as choose_n_clusters
from .widgets import explore as explore

__version__: str
