"""What every model has.

A state x gives each vertex a value, and weighs Π_v b_v(x_v) · Π_vw A_vw(x_v, x_w). The states are those of positive
weight, Z is their total weight, and the target ρ is weight/Z. A model says what b and A are.
"""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

from exact.errors import InputError
from exact.graph import Graph
from exact.rationals import digits, log, rational

ONE = Fraction(1)


class Edge(NamedTuple):
    """A: `equal` if both ends have one value and otherwise 1, but for the `pairs` of values listed."""

    equal: Fraction = ONE
    pairs: tuple[tuple[int, int, Fraction], ...] = ()


@dataclass(frozen=True)
class Parameter:
    """A weight that is `common` to all vertices or edges, but for those listed in `special` by label."""

    name: str
    common: Any
    special: tuple[tuple[Hashable, Any], ...] = ()

    @staticmethod
    def read(
        name: str, value: Any, *, each: Callable[[Any, str], Any] | None = None, default: Any = ONE
    ) -> "Parameter":
        """From a number, or from a dict whose missing keys get the default."""
        each = each or weight
        if isinstance(value, Parameter):
            return value
        if isinstance(value, Mapping):
            return Parameter(
                name, default, tuple((key, each(w, f"{name} at {key}")) for key, w in value.items())
            )
        return Parameter(name, each(value, name))

    def by_vertex(self, graph: Graph) -> Iterator[tuple[int, Any]]:
        for label, value in self.special:
            if label not in graph.index:
                raise InputError(f"{self.name} is given for {label!r}, which is not a vertex")
            yield graph.index[label], value

    def by_edge(self, graph: Graph) -> Iterator[tuple[tuple[int, int], Any]]:
        seen: dict[tuple[int, int], Any] = {}
        for pair, value in self.special:
            ends = (
                sorted(graph.index.get(end, -1) for end in pair)
                if isinstance(pair, tuple | frozenset)
                else []
            )
            if len(ends) != 2 or ends[0] not in graph.adjacency[ends[1]]:
                raise InputError(f"{self.name} is given for {pair!r}, which is not an edge")
            if seen.setdefault((ends[0], ends[1]), value) != value:
                raise InputError(f"{self.name} is given twice for the edge {pair!r}")
            yield (ends[0], ends[1]), value


def weight(value: Any, name: str) -> Fraction:
    number = rational(value, name)
    if number < 0:
        raise InputError(f"{name} is a weight, so it cannot be negative, and it is {digits(number):.40}")
    return number


def logarithm(x: Fraction, halved: bool = False) -> str:
    """`= 0` or `≈ 0.693147`: the β that a weight means."""
    if x in (0, 1):
        return "= 0" if x else "= −∞"
    value = math.log1p(x - 1) if Fraction(1, 2) < x < 2 else log(x)
    return f"≈ {value / (1 + halved):.6g}".replace("-", "−")


class Model:
    """By default the values are 1…q, and every state weighs 1."""

    name: ClassVar[str]
    fixed_values: ClassVar[tuple[int, ...] | None] = None
    """The values, ascending, of a model that has no q."""
    whole: Callable[[Any], Fraction] | None = None
    """A weight of the whole state, for a model that is not a product over vertices and edges."""
    keeps_zeros: ClassVar[bool] = False
    """Whether an assignment that `whole` gives no weight is a state all the same."""

    def values(self, q: int) -> Sequence[int]:
        return self.fixed_values or range(1, q + 1)

    def vertices(self, graph: Graph) -> tuple[Mapping[int, Fraction], Mapping[int, Mapping[int, Fraction]]]:
        """b at most vertices, and at the others by index. A value that is left out weighs 1."""
        return {}, {}

    def edges(self, graph: Graph) -> tuple[Edge, Mapping[tuple[int, int], Edge]]:
        """A at most edges, and at the others by their ends' indices, ascending."""
        return Edge(), {}

    def require_target(self) -> None:
        """Raise InputError if it is unclear which law distances are to be measured to."""

    @property
    def text(self) -> str | None:
        """The name and weight that mean this model, such as `potts:2`, if there are any."""
        return None

    def describe(self) -> str:
        """A phrase for people."""
        return self.name
