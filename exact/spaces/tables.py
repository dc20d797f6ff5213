"""A model and a palette in the form that kernels read."""

import heapq
import itertools
from typing import NamedTuple

import numpy as np

from exact.graph import Graph
from exact.machine import Array
from exact.models.weights import Weights


class Tables(NamedTuple):
    """Weights appear as places in a list of `factors`, which begins with 0 and 1, so they can be of any size."""

    first: Array
    """The neighbours of v are `near[first[v] : first[v + 1]]`, each beside the kind of its edge."""
    near: Array
    single: Array
    """By vertex and group."""
    pair: Array
    """By kind of edge, the groups of the ends, and whether their values are equal."""
    crowded: Array
    """Whether a vertex's neighbours can leave it without a value."""


def tabulate(weights: Weights) -> tuple[Tables, list[int]]:
    """The tables and their factors."""
    graph, place = weights.graph, {0: 0, 1: 1}

    def places(table: list[int] | tuple[int, ...]) -> list[int]:
        return [place.setdefault(w, len(place)) for w in table]

    singles = [places(table) for table in weights.vertex_tables]
    pairs = [[[places(entry) for entry in row] for row in table] for table in weights.edge_tables]
    near = [(w, weights.edge_kind(v, w)) for v in range(graph.k) for w in graph.adjacency[v]]
    tables = Tables(
        np.array([0, *itertools.accumulate(map(len, graph.adjacency))]),
        np.array(near, np.int32).reshape(-1, 2),
        np.array([singles[weights.vertex_kind(v)] for v in range(graph.k)], np.int32),
        np.array(pairs if near else [[[[1, 1]]]], np.int32),
        np.array([len(graph.adjacency[v]) >= weights.room(v) for v in range(graph.k)]),
    )
    return tables, list(place)


def listing_order(graph: Graph) -> list[int]:
    """The order in which rows are filled in: next comes the vertex with most neighbours before it.

    That keeps dead ends rare, whatever the sweep. Among equals it is the one met last. It begins at the last
    vertex, since the largest layers come at the end of a sweep, and steps in the first columns are cheapest to build.
    """
    seen, order, clock = [0] * graph.k, dict[int, None](), itertools.count()
    for root in reversed(range(graph.k)):
        heap = [(0, 0, root)]
        while heap:
            if (v := heapq.heappop(heap)[2]) not in order:
                order[v] = None
                for w in graph.adjacency[v]:
                    seen[w] += 1
                    if w not in order:
                        heapq.heappush(heap, (-seen[w], -next(clock), w))
    return list(order)
