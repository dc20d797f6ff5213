"""Proper colourings: neighbours differ, and all states weigh the same."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from exact.graph import Graph
from exact.models.model import Edge, Model


@dataclass(frozen=True)
class Colorings(Model):
    """The uniform law on the proper colourings with 1…q."""

    name = text = "colorings"

    def edges(self, graph: Graph) -> tuple[Edge, Mapping[tuple[int, int], Edge]]:
        return Edge(equal=Fraction(0)), {}

    def describe(self) -> str:
        return "proper colourings"
