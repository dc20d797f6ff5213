"""Listing the rows of a layer, or estimating them from a sample.

A large layer is listed in two halves. The ways to complete a first half depend only on its *frontier*, the columns
that touch the second half, so they are found once for each frontier.
"""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from exact.graph import Graph
from exact.machine import Array
from exact.spaces.arena import Arena
from exact.spaces.halves import Halves, JoinedLayer
from exact.spaces.layer import Layer, Shape
from exact.spaces.options import pick
from exact.spaces.rows import counts, distinct, grow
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
        """Fill in these columns. Returns the size, and the row that each came from or None for a sample."""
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
        if split == len(vertices) or not len(heads):
            return Layer(shape, vertices, heads)
        columns = frontier(self.graph, self.sites.tables.crowded, vertices[:split], vertices[split:])
        pattern, examples = distinct(heads, np.array([*columns, *range(len(vertices), width)], np.int64))
        stride, pieces, held = len(heads) * _PIECE // expected + 1, [], 0
        for first in range(0, len(examples), stride):
            seeds = pick(heads, examples[first : first + stride])
            tails, origin = self._all(layer, seeds, range(split, len(vertices)), book)
            pieces.append((tails, counts(origin, len(seeds))))
            book(Size(0, 2 * (held := held + tails.nbytes), 0, layer), True)
        tails, lengths = map(np.concatenate, zip(*pieces, strict=True)) if len(pieces) != 1 else pieces[0]
        halves = Halves(heads, pattern, tails, np.append(0, lengths.cumsum()), split)
        count = int(lengths.take(pattern).sum())
        book(Size(count, held + count * (width + 1) * heads.itemsize, count * (2 + width // 8), layer), True)
        return JoinedLayer(shape, vertices, halves, count, self.arena)
