from .cloths import PATTERNS as PATTERNS, cloth as cloth
from .downloads import (
    DOWNLOADS as DOWNLOADS,
    bsds500 as bsds500,
    data_home as data_home,
    fetch as fetch,
    names as names,
    uc_merced as uc_merced,
)
from .earth import PLACES as PLACES, coast as coast
from .merged import PAPER_CLASSES as PAPER_CLASSES, bsds500_classes as bsds500_classes
from .noise import (
    gaussian_noise as gaussian_noise,
    mixed_noise as mixed_noise,
    salt_and_pepper as salt_and_pepper,
    shading as shading,
    speckle as speckle,
)
from .photos import CREDITS as CREDITS, photo as photo
from .recorded import recorded_scores as recorded_scores
from .scenes import (
    Scene as Scene,
    cells as cells,
    five_regions as five_regions,
    moon as moon,
    patchwork as patchwork,
    shapes as shapes,
    small_disc as small_disc,
    stripes as stripes,
)
