"""Exact checks of claims about the systematic-sweep Gibbs sampler on graph colourings.

The public names are listed in `__init__.pyi`. Each is imported on first use, so that a command pays only for
the libraries that it needs.
"""

from pkgutil import resolve_name

import lazy_loader

from exact.shown import Shown

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

Shown.convert = staticmethod(lambda result, form: resolve_name("sweepcheck.results:convert")(result, form))
