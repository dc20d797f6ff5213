"""The Potts model, and the Ising model, which is its case of two values."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exact.errors import InputError
from exact.graph import Graph
from exact.models.model import Edge, Model, Parameter, logarithm, weight
from exact.rationals import digits


def _by_value(table: Any, name: str) -> tuple[tuple[int, Fraction], ...]:
    if not isinstance(table, Mapping):
        raise InputError(f"{name} must be a dict from values to weights, not {table!r}")
    return tuple((value, weight(w, f"{name} for the value {value}")) for value, w in table.items())


@dataclass(frozen=True)
class Potts(Model):
    """Values 1…q. An edge with equal ends weighs W = e^β, a number or a dict by edge.

    `field` is a dict by vertex of dicts by value, such as {0: {1: 3}}. What a dict leaves out weighs 1.
    """

    weight: Any
    field: Any = None
    name = "potts"

    def __post_init__(self) -> None:
        object.__setattr__(self, "weight", Parameter.read("W", self.weight))
        given = {} if self.field is None else self.field
        object.__setattr__(
            self, "field", Parameter.read("the field", given, each=self._read_field, default=())
        )

    _read_field = staticmethod(_by_value)

    def vertices(self, graph: Graph) -> tuple[Mapping[int, Fraction], Mapping[int, Mapping[int, Fraction]]]:
        return dict(self.field.common), {v: dict(own) for v, own in self.field.by_vertex(graph)}

    def edges(self, graph: Graph) -> tuple[Edge, Mapping[tuple[int, int], Edge]]:
        return Edge(self.weight.common), {ends: Edge(own) for ends, own in self.weight.by_edge(graph)}

    @property
    def text(self) -> str | None:
        plain = not (self.weight.special or self.field.common or self.field.special)
        return f"{self.name}:{digits(self.weight.common)}" if plain else None

    def describe(self) -> str:
        w = self.weight.common
        coupling = (
            "W by edge"
            if self.weight.special
            else f"W = {digits(w)} (β {logarithm(w, bool(self.fixed_values))})"
        )
        field = " and a field" if self.field.common or self.field.special else ""
        return f"{self.name.title()} model with {coupling}{field}"


@dataclass(frozen=True)
class Ising(Potts):
    """Values −1 and +1. An edge with equal ends weighs W = e^(2β), and each +1 weighs the `field`.

    Each is a number, or a dict by edge or vertex. What a dict leaves out weighs 1.
    """

    name = "ising"
    fixed_values = (-1, 1)

    @staticmethod
    def _read_field(table: Any, name: str) -> tuple[tuple[int, Fraction], ...]:
        return ((1, weight(table, name)),)
