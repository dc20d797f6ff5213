"""A graph, and a value at each of its vertices.

Inside `exact` and `symbolic` a vertex is its index 0…k−1 in `Graph.labels`.
"""

from collections.abc import Hashable, Iterable, Iterator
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

    @cached_property
    def index(self) -> dict[Hashable, int]:
        """The index of each label."""
        return {label: v for v, label in enumerate(self.labels)}

    def boundary(self, site: Iterable[int]) -> list[int]:
        """The neighbours of some vertices that are not among them, ascending."""
        inside = set(site)
        return sorted({w for v in inside for w in self.adjacency[v]} - inside)

    def components(self, vertices: Iterable[int]) -> Iterator[list[int]]:
        """The connected components of the subgraph on these vertices."""
        left = set(vertices)
        for root in sorted(left):
            if root in left:
                left.remove(root)
                component = [root]
                for v in component:
                    component += (reached := [w for w in self.adjacency[v] if w in left])
                    left.difference_update(reached)
                yield component

    def independent(self, order: Iterable[int]) -> list[int]:
        """Take each vertex in turn, unless a neighbour has been taken."""
        taken: dict[int, None] = {}
        for v in order:
            if taken.keys().isdisjoint(self.adjacency[v]):
                taken[v] = None
        return list(taken)

    @cached_property
    def chequerboard(self) -> tuple[int, ...]:
        """The colour classes of the greedy colouring, one after another."""
        order: dict[int, None] = {}
        while len(order) < self.k:
            order.update(dict.fromkeys(self.independent(v for v in range(self.k) if v not in order)))
        return tuple(order)
