"""The names from `exact` that users meet."""

from exact.budget import Limits
from exact.errors import InputError, NoColoring, TooLarge
from exact.graph import Graph

__all__ = ["Graph", "InputError", "Limits", "NoColoring", "TooLarge"]
