"""Proper colourings up to permutation of the unnamed colours.

Colours here are labels 0, 1, …. The first `named` labels stand for themselves; the others are interchangeable
and are given out in order of first appearance. Naming every colour gives the plain state space, and naming
none gives the partitions into independent sets.

The orbits are the leaves of a tree that colours one vertex on each level.
"""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact.budget import Budget, rough
from exact.errors import NoColoring, TooLarge
from exact.graph import Graph
from exact.machine import kernel

Array = NDArray[Any]

MAX_LABELS = 2**15 - 2
MAX_ORBITS = 2**31 - 1
_BUILT_UNASKED = 2**18
_SAMPLE = 2**12


class Size(NamedTuple):
    """The number of orbits, and roughly the number of fibres at one vertex."""

    orbits: int
    fibres: int


class Cost(NamedTuple):
    memory: int
    operations: int


class Orbits:
    """The orbits, in lexicographic order along `vertices`.

    `cost` tells what the caller will spend on a space of a given size, so that a refusal comes before the
    space is built.
    """

    def __init__(
        self, graph: Graph, q: int, named: int, budget: Budget, cost: Callable[[Size], Cost] | None = None
    ) -> None:
        self.graph, self.q, self.named, self.budget = graph, q, named, budget
        self.labels = min(q, named + graph.k)
        if named >= MAX_LABELS:
            raise TooLarge(f"listing colourings one by one is limited to {MAX_LABELS} colours.")
        levels = self._grow(cost, sampling=True) or self._grow(cost, sampling=False)
        self.vertices = [level[0] for level in levels]
        self.offsets = np.cumsum([0, *(len(level[1]) for level in levels)])
        self.parent, self.color, self.all_used = (
            np.concatenate([level[column] for level in levels]) for column in (1, 2, 3)
        )
        self.used = self.all_used[self.offsets[-2] :]
        """How many labels each orbit has taken, the named ones included."""

    def __len__(self) -> int:
        return len(self.used)

    def _grow(
        self, cost: Callable[[Size], Cost] | None, *, sampling: bool
    ) -> list[tuple[int, Array, Array, Array]]:
        """The tree's levels. With `sampling`, a large tree is only estimated, and nothing is returned."""
        frontier, used = np.zeros((1, 0), np.int16), np.full(1, self.named, np.int16)
        levels: list[tuple[int, Array, Array, Array]] = []
        weight, count, nodes = 1.0, 1, 0
        for v, neighbors, kept in _plan(self.graph):
            if len(levels) + self.named >= MAX_LABELS < self.labels:
                raise TooLarge(f"exact work is limited to colourings with at most {MAX_LABELS} colours.")
            parent, color = _children(frontier, used, neighbors, min(self.labels, MAX_LABELS))
            before, count = count, int(len(parent) * weight)
            nodes += count
            if not count and weight == 1:
                raise NoColoring(f"the graph has no proper colouring with q = {self.q}")
            self.budget.spend(
                "listing colour orbits", 20_000 + 8 * len(parent) + (200 + len(parent)) * len(kept)
            )
            if count > 1e40 or not sampling:
                self._require("over", count, nodes, Cost(0, 0))
            if sampling and len(parent) > (_BUILT_UNASKED if weight == 1 else _SAMPLE):
                weight *= len(parent) / _SAMPLE
                sample = np.random.default_rng(v).integers(len(parent), size=_SAMPLE)
                parent, color = parent[sample], color[sample]
            frontier, used = _descend(frontier, used, parent, color, kept)
            levels.append((v, parent, color, used))
        self._require("about", count, nodes, cost(Size(count, min(before, count))) if cost else Cost(0, 0))
        return levels if weight == 1 else []

    def _require(self, how: str, count: int, nodes: int, cost: Cost) -> None:
        # Each named colour multiplies the space, and users can often choose a start with fewer.
        why = f", from a start with {self.named} colours," if 3 < self.named < self.q - 1 else ""
        task = f"this question, on {how} {rough(count)} colour orbits{why or ','}"
        self.budget.require(task, memory=cost.memory + 20 * nodes, operations=cost.operations + 10 * nodes)
        if count > MAX_ORBITS:
            raise TooLarge(f"{task} is beyond the limit of {rough(MAX_ORBITS)} orbits.")

    def orbit_size(self, used: int) -> int:
        return math.perm(self.q - self.named, used - self.named)

    @cached_property
    def census(self) -> dict[int, int]:
        """The number of orbits for each value of `used`."""
        return {used: count for used, count in enumerate(np.bincount(self.used).tolist()) if count}

    @cached_property
    def colorings(self) -> int:
        """Z."""
        return sum(count * self.orbit_size(used) for used, count in self.census.items())

    def rows(self, orbits: Array | Sequence[int] | None = None) -> Array:
        """A colouring from each orbit, as labels by ascending vertex."""
        leaves = np.arange(len(self)) if orbits is None else np.asarray(orbits, np.int64)
        return _rows(self.parent, self.color, self.offsets, np.array(self.vertices), leaves)

    def index(self, rows: Array) -> Array:
        """The orbit of each row of labels, or −1 where it is not proper. Unnamed labels may come in any order."""
        ordered = np.ascontiguousarray(rows[:, self.vertices], np.int64)
        return _search(self.parent, self.color, self.offsets, ordered, self.named)

    def locate(self, coloring: Sequence[int], names: Sequence[int] = ()) -> int:
        """The orbit of a colouring, where `names` lists the named colours."""
        label = {c: i for i, c in enumerate(dict.fromkeys([*names, *coloring]))}
        return int(self.index(np.array([[label[c] for c in coloring]]))[0])


def _plan(graph: Graph) -> Iterator[tuple[int, Array, Array]]:
    """Each vertex in turn, the frontier columns of its neighbours, and the columns still needed after it.

    The next vertex is the one with most coloured neighbours, which keeps dead ends rare whatever the sweep.
    Among equals it is the one met last, which keeps the frontier of a tree short.
    """
    adjacency = graph.adjacency
    seen, done = [0] * graph.k, [False] * graph.k
    frontier: list[int] = []
    clock = itertools.count()
    for root in sorted(range(graph.k), key=lambda v: -len(adjacency[v])):
        heap = [(0, 0, root)]
        while heap:
            v = heapq.heappop(heap)[2]
            if done[v]:
                continue
            done[v] = True
            for w in adjacency[v]:
                seen[w] += 1
                if not done[w]:
                    heapq.heappush(heap, (-seen[w], -next(clock), w))
            neighbors = [frontier.index(w) for w in adjacency[v] if done[w]]
            frontier.append(v)
            kept = [i for i, w in enumerate(frontier) if seen[w] < len(adjacency[w])]
            frontier = [frontier[i] for i in kept]
            yield v, np.array(neighbors, np.int64), np.array(kept, np.int64)


@kernel
def _children(frontier: Array, used: Array, neighbors: Array, labels: int) -> tuple[Array, Array]:
    """Each node's options: the labels in use that no neighbour has, then one new label."""
    room = 1
    for node in range(len(used)):
        room += min(used[node] + 1, labels)
    parent, color = np.empty(room, np.int32), np.empty(room, np.int16)
    blocked_at = np.full(labels, -1, np.int64)
    count = 0
    for node in range(len(used)):
        for column in neighbors:
            blocked_at[frontier[node, column]] = node
        for c in range(min(used[node] + 1, labels)):
            parent[count], color[count] = node, c
            count += int(blocked_at[c] != node)
    return parent[:count], color[:count]


@kernel
def _descend(frontier: Array, used: Array, parent: Array, color: Array, kept: Array) -> tuple[Array, Array]:
    below, now_used = np.empty((len(parent), len(kept)), np.int16), np.empty(len(parent), np.int16)
    for node in range(len(parent)):
        now_used[node] = max(used[parent[node]], color[node] + 1)
        for i in range(len(kept)):
            below[node, i] = frontier[parent[node], kept[i]] if kept[i] < frontier.shape[1] else color[node]
    return below, now_used


@kernel
def _rows(parent: Array, color: Array, offsets: Array, vertices: Array, leaves: Array) -> Array:
    rows = np.empty((len(leaves), len(vertices)), np.int16)
    for i in range(len(leaves)):
        node = leaves[i]
        for level in range(len(vertices) - 1, -1, -1):
            rows[i, vertices[level]] = color[offsets[level] + node]
            node = parent[offsets[level] + node]
    return rows


@kernel
def _search(parent: Array, color: Array, offsets: Array, rows: Array, named: int) -> Array:
    """Rename each row's unnamed labels, and follow it down the tree by bisection."""
    found = np.empty(len(rows), np.int64)
    renamed = np.empty(named + rows.shape[1], np.int64)
    for i in range(len(rows)):
        for c in range(len(renamed)):
            renamed[c] = c if c < named else -1
        node, used = 0, named
        for level in range(rows.shape[1]):
            if renamed[rows[i, level]] < 0:
                renamed[rows[i, level]] = used
                used += 1
            c, low, high = renamed[rows[i, level]], offsets[level], offsets[level + 1] - 1
            while low < high:
                middle = (low + high) // 2
                if parent[middle] < node or (parent[middle] == node and color[middle] < c):
                    low = middle + 1
                else:
                    high = middle
            node = low - offsets[level] if parent[low] == node and color[low] == c else -1
        found[i] = node
    return found
