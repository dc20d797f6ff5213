"""The names from `exact` that users meet, and that need no heavy library."""

from exact.budget import Limits
from exact.errors import InputError, NoColoring, TooLarge
from exact.graph import Graph
from exact.models.colorings import Colorings
from exact.models.hardcore import HardCore
from exact.models.potts import Ising, Potts
from exact.models.state import State

__all__ = [
    "Colorings",
    "Graph",
    "HardCore",
    "InputError",
    "Ising",
    "Limits",
    "NoColoring",
    "Potts",
    "State",
    "TooLarge",
]
