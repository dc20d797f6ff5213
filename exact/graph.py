"""A graph, and a value at each of its vertices.

Inside `exact` and `symbolic` a vertex is its index 0…k−1 in `Graph.labels`.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

Coloring = tuple[int, ...]
"""A state of any model: the value at each vertex, by index."""


@dataclass(frozen=True)
class Graph:
    """A simple graph. `labels` ascend, and `adjacency[v]` holds the indices of v's neighbours, ascending."""

    labels: tuple[Hashable, ...]
    adjacency: tuple[tuple[int, ...], ...]
    notes: tuple[str, ...] = field(default=(), compare=False, repr=False)  # what its reader left out

    @property
    def k(self) -> int:
        return len(self.adjacency)

    @cached_property
    def max_degree(self) -> int:
        return max(map(len, self.adjacency))

    @cached_property
    def edges(self) -> tuple[tuple[int, int], ...]:
        return tuple((v, w) for v, neighbors in enumerate(self.adjacency) for w in neighbors if v < w)
