"""The hard-core model: independent sets, weighted by their size."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exact.graph import Graph
from exact.models.model import Edge, Model, Parameter, logarithm
from exact.rationals import digits


@dataclass(frozen=True)
class HardCore(Model):
    """Values 0 and 1. Each 1 weighs the `activity` λ, a number or a dict by vertex, and no two are adjacent."""

    activity: Any = 1
    name = "hardcore"
    fixed_values = (0, 1)

    def __post_init__(self) -> None:
        object.__setattr__(self, "activity", Parameter.read("λ", self.activity))

    def vertices(self, graph: Graph) -> tuple[Mapping[int, Fraction], Mapping[int, Mapping[int, Fraction]]]:
        return {1: self.activity.common}, {v: {1: own} for v, own in self.activity.by_vertex(graph)}

    def edges(self, graph: Graph) -> tuple[Edge, Mapping[tuple[int, int], Edge]]:
        return Edge(pairs=((1, 1, Fraction(0)),)), {}

    @property
    def text(self) -> str | None:
        return None if self.activity.special else f"hardcore:{digits(self.activity.common)}"

    def describe(self) -> str:
        if self.activity.special:
            return "hard-core model with λ by vertex"
        return f"hard-core model with λ = {digits(self.activity.common)} (β = ln λ {logarithm(self.activity.common)})"
