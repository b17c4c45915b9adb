"""Live figures. Each is an ipywidget in a notebook, and runs in the page on the site."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
