"""Listing the rows of a layer, or estimating them from a sample.

A large layer is listed in two halves. The ways to complete a first half depend only on its *frontier*, the columns
that touch the second half, so they are found once for each frontier and then copied.
"""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from exact.graph import Graph
from exact.machine import Array, kernel, u
from exact.spaces.arena import Arena
from exact.spaces.layer import Layer, Shape
from exact.spaces.options import pick
from exact.spaces.rows import distinct, grow, parting_at
from exact.spaces.sites import Sites
from exact.spaces.tables import listing_order

_SAMPLE = 2**10
_HALVED = 2000
_PIECE = 2**17
"""About the most rows that are held outside the layer itself."""


class Size(NamedTuple):
    """An estimate for a layer: its rows, the memory and the work to list them, and a sample of them."""

    rows: int
    memory: int
    operations: int
    sample: Layer


def frontier(graph: Graph, crowded: Array, head: Sequence[int], tail: Collection[int]) -> list[int]:
    """The columns of the head that can bar a value from the tail, directly or through a vertex that is in neither."""
    near = {w for v in tail for w in graph.adjacency[v]}
    near.update([v for w in near.difference(head) if crowded[w] for v in graph.adjacency[w]])
    return [c for c, v in enumerate(head) if v in near]


class Lister:
    def __init__(self, graph: Graph, sites: Sites, arena: Arena) -> None:
        self.graph, self.sites, self.arena, self.pools = graph, sites, arena, sites.palette.pools
        self.order, self.dtype = listing_order(graph), sites.palette.dtype

    def _seeds(self, shape: Shape) -> Layer:
        given, free = len(shape.pinned), [v for v in self.order if shape.free >> v & 1]
        seeds = [row[:given] + (0,) * len(free) + row[given:] for row in shape.seeds]
        rows = np.array(seeds, self.dtype) if seeds else np.zeros((1, len(free) + self.pools), self.dtype)
        return Layer(shape, [*shape.pinned, *free], rows)

    def _grow(
        self, layer: Layer, rows: Array, columns: range, most: int, sample: int
    ) -> tuple[Size, Array | None]:
        """Also the row that each came from, unless they are only a sample."""
        sample = min(sample, 16 + 2**17 // self.graph.k)
        limits = columns.start, columns.stop, min(max(most, sample), 2**62), sample
        rows, origin, weight, peak, made = grow(*self.sites.model, rows, layer.array, *limits)
        count, width = int(len(rows) * weight), rows.shape[1] * rows.itemsize
        memory = count * (width + 1) + int(min(peak, _PIECE + (peak - 2 * count) * (peak > 2 * count))) * (
            2 * width + 14
        )
        operations = 20_000 + 200 * self.graph.k + int(made) * (10 + width // 8)
        grown = Layer(layer.shape, layer.vertices, rows)
        return Size(count, memory, operations, grown), origin if weight == 1 else None

    def size(self, shape: Shape, sample: int = _SAMPLE) -> Size:
        """From a fixed sample, so the same on every machine."""
        layer = self._seeds(shape)
        return self._grow(layer, layer.rows, range(len(shape.pinned), len(layer.vertices)), 0, sample)[0]

    def _all(
        self, layer: Layer, rows: Array, columns: range, book: Callable[[Size, bool], None]
    ) -> tuple[Array, Array]:
        most = min(2 * _PIECE, 2**24 // (1 + rows.shape[1] * len(self.sites.palette.table)))
        while True:
            size, origin = self._grow(layer, rows.copy(), columns, most, _SAMPLE)
            book(size, origin is not None)
            if origin is not None:
                return size.sample.rows, origin
            most = max(4 * most, 2 * size.rows)

    def layer(self, shape: Shape, expected: int, book: Callable[[Size, bool], None]) -> Layer:
        """`book` is told the size of each piece, and whether that is listed already or only estimated."""
        layer, given = self._seeds(shape), len(shape.pinned)
        vertices, width = layer.vertices, layer.rows.shape[1]
        split = len(vertices) if expected < _HALVED else (given + len(vertices) + 1) // 2
        heads, _ = self._all(layer, layer.rows, range(given, split), book)
        if split == len(vertices):
            return Layer(shape, vertices, heads)
        columns = frontier(self.graph, self.sites.tables.crowded, vertices[:split], vertices[split:])
        key, stride = (
            np.array([*columns, *range(len(vertices), width)], np.int64),
            len(heads) * _PIECE // expected + 1,
        )
        rows, partings, count = layer.rows[:0], np.empty(0, self.dtype), 0
        for first in range(0, len(heads), stride):
            pattern, examples = distinct(part := heads[first : first + stride], key)
            tails, origin = self._all(layer, pick(part, examples), range(split, len(vertices)), book)
            starts = origin.searchsorted(np.arange(len(examples) + 1, dtype=np.int32))
            more = int((starts[1:] - starts[:-1])[pattern].sum())
            book(
                Size(
                    count + more, (count + more) * (width + 1) * rows.itemsize, more * (2 + width // 8), layer
                ),
                True,
            )
            if count + more > len(rows):
                # Pages that are never written cost nothing, so leave room for the rest.
                room = (
                    count + more
                    if first + stride >= len(heads)
                    else max(2 * (count + more), expected * 5 // 4)
                )
                old, rows = (
                    (rows[:count], partings[:count]),
                    self.arena.empty(room * width, self.dtype).reshape(room, width),
                )
                partings = self.arena.empty(room, self.dtype)
                rows[:count], partings[:count] = old
            _join(part, pattern, tails, starts, split, len(vertices), rows, partings, count)
            count += more
        listed = Layer(shape, vertices, rows[:count])
        listed.partings = partings[:count]
        return listed


@kernel
def _join(
    heads: Array,
    pattern: Array,
    tails: Array,
    starts: Array,
    split: int,
    columns: int,
    rows: Array,
    partings: Array,
    r: int,
) -> None:
    """From row r on, write each head with each of the tails of its pattern, which are listed after another head."""
    width, new, old = heads.shape[1], rows.ravel(), tails.ravel()
    change, own = np.zeros(16 * width, rows.dtype), np.empty(len(tails), rows.dtype)
    for t in range(len(tails)):
        own[t] = parting_at(tails, t, split, columns)
    for h in range(len(heads)):
        first, count = starts[pattern[h]], starts[pattern[h] + 1] - starts[pattern[h]]
        if count:
            # The difference of the two heads, repeated so that one flat loop adds it to many rows.
            for i in range(min(count, 16)):
                for c in range(split):
                    change[u(i * width + c)] = heads[h, c] - tails[first, c]
            for done in range(0, count * width, len(change)):
                to, source = r * width + done, first * width + done
                for i in range(min(len(change), count * width - done)):
                    new[u(to + i)] = old[u(source + i)] + change[u(i)]
            for i in range(count):
                partings[u(r + i)] = own[u(first + i)]
            partings[r] = parting_at(rows, r, 0, columns)
            r += count
