"""The layers of one model under one palette. Work and memory are booked here, where things are built."""

import itertools
import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np

from exact.budget import Budget, rough
from exact.errors import TooLarge
from exact.graph import Coloring
from exact.machine import Array, in_parallel, thread_count
from exact.models.weights import Weights
from exact.spaces import lookup
from exact.spaces.arena import Arena
from exact.spaces.census import weigh
from exact.spaces.layer import Census, Layer, Shape, mask
from exact.spaces.listing import Lister, Size
from exact.spaces.palette import MAX_LABELS, Named, Names, Palette, naming
from exact.spaces.sites import Sites
from exact.spaces.step import CHUNK, Ratios, Step
from exact.spaces.tables import tabulate

Built = TypeVar("Built", Layer, Step)

MAX_ROWS = 2**31 - 2
_ESTIMATED = 100_000
"""A layer that may have more rows than this is estimated from a sample before it is listed."""
_TASK = "listing the states"


def require_vertices(k: int, budget: Budget) -> None:
    """A sweep has k layers of k columns, however few their rows."""
    budget.require(f"exact work on {k} vertices", operations=100 * k**2)
    if k > MAX_LABELS:
        raise TooLarge(f"exact work is limited to {MAX_LABELS} vertices.")


class Space:
    """`widest` is the most vertices in a site. `memory` is what the layers and steps that are kept here hold."""

    def __init__(self, weights: Weights, named: Named, budget: Budget, widest: int = 1) -> None:
        graph = self.graph = weights.graph
        self.weights, self.budget, self.widest = weights, budget, widest
        require_vertices(graph.k, budget)
        budget.spend(_TASK, 50_000 + 3000 * (graph.k + len(graph.edges)))
        self.palette = Palette(weights, named, graph.k + widest)
        self.tables, factors = tabulate(weights)
        self.sites = Sites(self.tables, factors, self.palette, budget)
        self.arena, self.everything = Arena(), Shape((1 << graph.k) - 1)
        self._lister = Lister(graph, self.sites, self.arena)
        self.threads, self.memory = thread_count(budget.limits), 0
        self._kept: dict[Hashable, tuple[Hashable, Any, int]] = {}
        self._sizes: dict[Shape, Size] = {}

    @staticmethod
    def shared(weights: Weights, named: Named, budget: Budget, widest: int = 1) -> "Space":
        """A space that the question is using already, or has held on to, or else a new one."""
        if (space := budget.kept.get(key := (weights, named, widest))) is None:
            space = budget.kept[key] = Space(weights, named, budget, widest)
            if budget.held is not None:
                budget.held[:] = [old for old in [*budget.held, space] if old.memory <= budget.memory // 200]
        return space

    def keep(self, key: Hashable, version: Hashable, build: Callable[[], Built]) -> Built:
        """Build something once. A new version replaces the old, so that work for past starts does not pile up."""
        old, built, _ = self._kept.get(key, (None, None, 0))
        if built is None or old != version:
            built = build()
            self.forget(key)
            self._kept[key], self.memory = (version, built, size := built.memory), self.memory + size
        return built  # type: ignore[no-any-return]

    def forget(self, key: Hashable) -> None:
        self.memory -= self._kept.pop(key, (None, None, 0))[2]

    def recount(self, layer: Layer) -> None:
        """A layer grows when it is written out or weighed."""
        version, built, size = self._kept.get(key := layer.shape[:2], (None, None, 0))
        if built is layer:
            self._kept[key], self.memory = (version, layer, now := layer.memory), self.memory + now - size

    def blank_step(self, rows: int, entries: int, weights: list[Ratios], columns: int) -> Step:
        """One whose kinds and sources are about to be copied in."""
        self.book("linking the states", 60_000 + 3 * (rows + entries), 4 * (rows + entries))
        return Step(self.arena.empty(rows), self.arena.empty(entries), weights, columns)

    def has(self, key: Hashable, version: Hashable) -> bool:
        return self._kept.get(key, (None,))[0] == version

    def book(self, task: str, operations: int, memory: int = 0) -> None:
        """Book work that needs this much memory beside what is kept."""
        if self.memory + memory > self.budget.memory:
            self.budget.require(task, memory=self.memory + memory)
        self.budget.spend(task, operations)

    def size(self, shape: Shape) -> Size:
        if shape not in self._sizes:
            self.budget.spend(_TASK, 20_000 * self.graph.k)
            self._sizes[shape] = self._lister.size(shape)
        return self._sizes[shape]

    def rough(self, shape: Shape) -> int:
        """Very roughly, and quickly, the rows of a layer."""
        size = self._lister.size(shape, 48)
        return size.rows or size.operations // (20 * self.graph.k)  # The sample may have died out.

    @cached_property
    def orbits(self) -> int:
        return self.rough(self.everything)

    def task(self, rows: int) -> str:
        return f"this question, on about {rough(rows)} {'orbits' if self.palette.pools else 'states'},"

    def require(self, size: Size, memory_each: int = 0, operations_each: int = 0) -> None:
        """Refuse a layer that cannot be listed, and then used at this cost for each row."""
        memory = self.memory + size.memory + size.rows * memory_each
        operations = size.operations + size.rows * operations_each
        if not self.budget.allows(memory=memory, operations=operations):
            self.budget.require(self.task(size.rows), memory=memory, operations=operations)
        self.require_rows(size.rows)

    def require_rows(self, rows: int) -> None:
        if rows > MAX_ROWS:
            raise TooLarge(f"{self.task(rows)} is beyond the limit of {rough(MAX_ROWS)} rows.")

    def layer(self, shape: Shape, memory_each: int = 0, operations_each: int = 0) -> Layer:
        """The costs are those of `require`."""
        return self.keep(shape[:2], shape.seeds, lambda: self._list(shape, memory_each, operations_each))

    def _list(self, shape: Shape, memory_each: int, operations_each: int) -> Layer:
        expected = int(min(self.orbits, 10**100) ** (shape.free.bit_count() / self.graph.k)) * (
            len(shape.seeds) or 1
        )
        if expected > _ESTIMATED:
            self.require(size := self.size(shape), memory_each, operations_each)
            expected = max(size.rows, 1)

        def book(size: Size, listed: bool) -> None:
            self.require(size, memory_each, operations_each)
            self.budget.spend(_TASK, size.operations if listed else size.operations // 8)

        layer = self._lister.layer(shape, expected, book)
        if self.weights.model.whole or (self.widest > 1 and self.tables.crowded.any()):
            # The kernel cannot see that a whole state, or every way to fill in a block, has no weight.
            kinds, masses, _ = self.census(layer, self.weights.counted)
            layer = Layer(
                shape, layer.vertices, layer.rows[np.array([mass > 0 for mass in masses], bool)[kinds]]
            )
        return layer

    def census(self, layer: Layer, weights: Weights | None = None) -> Census:
        """The weight of the states behind each row. `weights` may be the counting ones in place of the model's."""
        if weights is None:
            if layer.census is None:
                layer.census = self.census(layer, self.weights)
                self.recount(layer)
                if not layer.shape.pinned:
                    self.weights.total = layer.census.total
            return layer.census
        sites = self.sites if weights is self.weights else self.sites.counting()
        left_out = [*self.graph.components(v for v in range(self.graph.k) if v not in layer.column)]
        each = 10 + 20 * len(left_out) + (0 if weights.uniform else 20)
        self.book("weighing the states", 30_000 * (1 + len(left_out)) + each * len(layer), 8 * len(layer))
        census = weigh(sites, layer, left_out, self.threads)
        return self._with_whole(layer, census, weights) if weights.model.whole else census

    def _with_whole(self, layer: Layer, census: Census, weights: Weights) -> Census:
        self.book(
            "weighing the states",
            len(layer) * (10_000 + 2000 * self.graph.k),
            len(layer) * (300 + 10 * self.graph.k),
        )
        wholes = [weights.whole(x) for x in self.states(layer)]
        scale = weights.whole_scale = math.lcm(*{w.denominator for w in wholes})
        numbers: dict[int, int] = {}
        kinds = [
            numbers.setdefault(int(w * scale) * census.mass(r), len(numbers)) for r, w in enumerate(wholes)
        ]
        return Census.of(np.array(kinds, np.int32), list(numbers))

    @property
    def total(self) -> int:
        """The weight of all states, as the tables give it."""
        if self.weights.total is None:
            space = Space.shared(self.weights, naming(self.weights), self.budget)
            space.census(space.layer(self.cover()))
        return self.weights.total or 0

    def cover(self) -> Shape:
        """A small layer that has the weight of all states: it leaves out many vertices, no two of them adjacent."""
        if self.weights.model.whole:
            return self.everything
        graph, vertices = self.graph, range(self.graph.k)
        orders = (
            sorted(vertices, key=lambda v: len(graph.adjacency[v])),
            itertools.chain(*graph.components(vertices)),
        )
        left_out: list[int] = max([graph.independent(order) for order in orders], key=len)
        return Shape(self.everything.free - mask(left_out))

    def finder(self, layer: Layer, among: Sequence[int]) -> Callable[[Array], Array]:
        """A function that finds the layer's row, or −1, for rows whose columns are these vertices."""
        columns = [c for c, v in enumerate(among) if v in layer.column]
        trie, _ = self.trie(layer, (among[c] for c in columns))
        return partial(lookup.find_rows, trie, self.palette, np.array(columns, np.int64))

    def trie(self, layer: Layer, levels: Iterable[int]) -> tuple[Array, Array]:
        self.book(
            "linking the states",
            10_000 + len(layer) * (15 + len(layer.vertices) // 2),
            self.trie_memory(len(layer)),
        )
        return lookup.build_trie(self.palette, layer.rows, layer.at(levels))

    def trie_memory(self, rows: int) -> int:
        return rows * 24

    def project(self, larger: Layer, smaller: Layer) -> Array:
        """For each row of a layer, the row that agrees with it in one that has fewer vertices, or −1."""
        if larger is smaller:
            return np.arange(len(larger), dtype=np.int32)
        self.book("linking the states", len(larger) * (10 + len(smaller.vertices) // 2), 8 * len(larger))
        return np.concatenate(
            in_parallel(self.finder(smaller, larger.vertices), larger.chunks(8 * CHUNK), self.threads)
        )

    @cached_property
    def names(self) -> Names:
        """The named labels as the least values."""
        return Names(self.palette)

    def states(self, layer: Layer, rows: Array | list[int] | slice = slice(None)) -> list[Coloring]:
        """The first state of some rows of the layer that has every vertex."""
        return self.names.states(layer.labels(rows))


def total_weight(weights: Weights, budget: Budget) -> int:
    """Z, as the tables give it. For `weights.counted` that is the number of states."""
    return Space.shared(weights, naming(weights), budget).total if weights.total is None else weights.total


def partition_function(weights: Weights, budget: Budget) -> Fraction:
    """Z."""
    return Fraction(total_weight(weights, budget), weights.scale * weights.whole_scale)
