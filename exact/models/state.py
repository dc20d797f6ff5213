"""A state as a user's function sees it."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Protocol

from exact.graph import Coloring, Graph


class Weighted(Protocol):
    """What a state needs to know of its model."""

    graph: Graph
    q: int
    values: Sequence[int]

    @property
    def values_text(self) -> str: ...

    def fault(self, x: Coloring, suspects: Iterable[int] | None = None) -> str | None: ...

    def of(self, x: Coloring) -> Fraction: ...

    def free(self, x: Coloring, v: int) -> list[int]: ...


class State(Mapping[Hashable, int]):
    """`x[v]` is the value of the vertex labelled v, and `x.q` the number of values."""

    def __init__(self, weights: Weighted, coloring: Coloring) -> None:
        self.weights, self.coloring, self.q = weights, coloring, weights.q
        self._graph = weights.graph

    def __getitem__(self, v: Hashable) -> int:
        return self.coloring[self._graph.index[v]]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._graph.labels)

    def __len__(self) -> int:
        return len(self.coloring)

    def __hash__(self) -> int:
        return hash(self.coloring)

    def __repr__(self) -> str:
        return repr(dict(self))

    @property
    def text(self) -> str:
        return ",".join(map(str, self.coloring))

    @property
    def weight(self) -> Fraction:
        """The model's weight, which is 0 if this is no state."""
        return self.weights.of(self.coloring)

    def neighbors(self, v: Hashable) -> list[Hashable]:
        return [self._graph.labels[w] for w in self._graph.adjacency[self._graph.index[v]]]

    def free(self, v: Hashable) -> list[int]:
        """The values that v can have while the others keep theirs, ascending. Its own is among them."""
        return self.weights.free(self.coloring, self._graph.index[v])

    def replace(self, changes: Mapping[Hashable, int]) -> "State":
        """The state with new values at some vertices."""
        values = list(self.coloring)
        for v, value in changes.items():
            values[self._graph.index[v]] = value
        return State(self.weights, tuple(values))
