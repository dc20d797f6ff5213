"""Communicating classes, at any q, from the partitions into independent sets.

Join two partitions when one step leads from one to the other. If some partition in a component leaves a colour
unused, any colour class can move to that colour one vertex at a time, so every renaming of the colours is
reachable and the component's colourings are one class. Otherwise every colouring there uses all q colours, and
the component splits into equal classes, whose size is found among the plain colourings.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from exact.budget import Budget
from exact.colorings import by_first_appearance
from exact.fibres import Layer, fibre_layers
from exact.graph import Coloring, Graph
from exact.machine import kernel
from exact.orbits import Array, Cost, Orbits, Size


@dataclass(frozen=True)
class ClassSize:
    """There are `count` classes of `size` colourings, and `example` lies in one of them."""

    size: int
    count: int
    example: Coloring


class Classes:
    """The components of the recolouring graph. They are the classes of every sweep and of the random scan."""

    def __init__(self, graph: Graph, q: int, budget: Budget) -> None:
        self.graph, self.q, self.budget = graph, q, budget
        self.partitions = Orbits(graph, q, 0, budget, self._cost)
        self.layers = fibre_layers(self.partitions, range(graph.k))
        self.component = _components(self.partitions, self.layers)
        # Each component is known by its least orbit.
        self._colorings: Counter[int] = Counter()
        tight = np.ones(len(self.partitions), bool)
        for used in self.partitions.census:
            roots, counts = np.unique(self.component[self.partitions.used == used], return_counts=True)
            size = self.partitions.orbit_size(used)
            self._colorings.update(
                {root: n * size for root, n in zip(roots.tolist(), counts.tolist(), strict=True)}
            )
            tight[roots] &= used == q
        self._size = dict(self._colorings)
        self._split([root for root in self._colorings if tight[root]])

    def _cost(self, size: Size) -> Cost:
        k = self.graph.k
        return Cost((8 * k + 40) * size.orbits, (20 * size.orbits + 30_000) * k)

    def _split(self, roots: list[int]) -> None:
        # A step that keeps all q colours in use changes the partition, so a lone partition cannot move.
        renamings = math.factorial(self.q) if roots else 0
        moving = [root for root in roots if self._colorings[root] > renamings]
        self._size.update(dict.fromkeys(roots, 1))
        if moving:
            plain = self._plain
            sizes = np.bincount(self._plain_component)[
                self._plain_component[plain.index(self.partitions.rows(moving))]
            ]
            self._size.update(zip(moving, sizes.tolist(), strict=True))

    @cached_property
    def _plain(self) -> Orbits:
        return Orbits(self.graph, self.q, self.q, self.budget, self._cost)

    @cached_property
    def _plain_component(self) -> Array:
        return _components(self._plain, fibre_layers(self._plain, range(self.graph.k)))

    def coloring(self, orbit: int) -> Coloring:
        return by_first_appearance(self.partitions.rows([orbit])[0].tolist())

    def size_of(self, coloring: Coloring) -> int:
        """The size of a colouring's class."""
        return self._size[int(self.component[self.partitions.locate(coloring)])]

    @cached_property
    def sizes(self) -> tuple[ClassSize, ...]:
        """Smallest first."""
        counts: Counter[int] = Counter()
        examples: dict[int, int] = {}
        for root, size in self._size.items():
            counts[size] += self._colorings[root] // size
            examples.setdefault(size, root)
        return tuple(ClassSize(size, counts[size], self.coloring(examples[size])) for size in sorted(counts))

    def separated(self) -> tuple[Coloring, Coloring] | None:
        """Two colourings in different classes, if there are any."""
        first, *others = self._size
        x = self.coloring(first)
        if others:
            return x, self.coloring(others[0])
        if self._size[first] == self._colorings[first]:
            return None
        if self._size[first] == 1:
            return x, tuple(c % self.q + 1 for c in x)
        rows = self._plain.rows([0, int(np.flatnonzero(self._plain_component)[0])]) + 1
        return tuple(rows[0].tolist()), tuple(rows[1].tolist())


def _components(orbits: Orbits, layers: Sequence[Layer]) -> Array:
    """For each orbit, the least orbit that it communicates with."""
    root = np.arange(len(orbits), dtype=np.int32)
    for layer in layers:
        orbits.budget.spend("finding classes", 10 * len(orbits))
        _join(root, layer.row_of, layer.rows)
    return root


@kernel
def _join(root: Array, row_of: Array, rows: int) -> None:
    """Union–find: join the orbits of each fibre, then point every orbit straight at its root."""
    first = np.full(rows, -1, np.int32)
    for orbit in range(len(root)):
        if first[row_of[orbit]] < 0:
            first[row_of[orbit]] = orbit
            continue
        x, y = root[orbit], root[first[row_of[orbit]]]
        while root[x] != x:
            root[x] = x = root[root[x]]
        while root[y] != y:
            root[y] = y = root[root[y]]
        root[max(x, y)] = min(x, y)
    for orbit in range(len(root)):
        root[orbit] = root[root[orbit]]
