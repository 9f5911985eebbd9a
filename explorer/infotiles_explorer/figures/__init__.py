"""Figures: results in, plots out. They know nothing of the page or the server."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
