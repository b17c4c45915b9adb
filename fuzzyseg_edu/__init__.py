"""Learn, teach and check fuzzy c-means image segmentation."""

import lazy_loader

__version__ = "0.3.0"

# The public names are listed in __init__.pyi. Each loads on first use, with what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
