"""Acyclic orientations of a graph, the sweep orders that give them, and their symmetries."""

from collections.abc import Iterable, Iterator, Sequence

from exact.automorphisms import Permutation, closure
from exact.budget import Budget
from exact.graph import Graph

Arcs = frozenset[tuple[int, int]]
"""Each edge as (earlier vertex, later vertex)."""

_TASK = "listing sweep orders"


def orientations(graph: Graph, budget: Budget) -> Iterator[Arcs]:
    """Every acyclic orientation. `reach[v]` is the set of vertices that v leads to, as bits."""
    stack: list[tuple[tuple[tuple[int, int], ...], list[int]]] = [((), [1 << v for v in range(graph.k)])]
    while stack:
        arcs, reach = stack.pop()
        budget.spend(_TASK, 2000 + 100 * graph.k)
        if len(arcs) == len(graph.edges):
            yield frozenset(arcs)
            continue
        edge = graph.edges[len(arcs)]
        for v, w in (edge[::-1], edge):
            if not reach[w] >> v & 1:
                stack.append(((*arcs, (v, w)), [r | reach[w] if r >> v & 1 else r for r in reach]))


def orientation_of(graph: Graph, order: Sequence[int]) -> Arcs:
    place = {v: i for i, v in enumerate(order)}
    return frozenset((v, w) if place[v] < place[w] else (w, v) for v, w in graph.edges)


def order_of(k: int, arcs: Arcs, prefix: frozenset[int] = frozenset()) -> Permutation:
    """The first order that gives the orientation and begins with the vertices of `prefix`."""
    waits_for = [{v for v, w in arcs if w == u} for u in range(k)]
    order: list[int] = []
    while ready := [v for v in range(k) if v not in order and waits_for[v] <= set(order)]:
        order.append(min(ready, key=lambda v: v not in prefix))
    return tuple(order)


def prefixes(k: int, arcs: Arcs, size: int, budget: Budget) -> list[frozenset[int]]:
    """The sets of that many vertices with which an order of the orientation can begin."""
    waits_for = [{v for v, w in arcs if w == u} for u in range(k)]
    sets = {frozenset[int]()}
    for _ in range(size):
        budget.require(_TASK, memory=800 * k * len(sets))
        budget.spend(_TASK, 1000 * k * len(sets))
        sets = {done | {v} for done in sets for v in range(k) if v not in done and waits_for[v] <= done}
    return sorted(sets, key=sorted)


class Unseen:
    """Tells whether an orientation, with a set of vertices marked, is new up to symmetry."""

    def __init__(self, generators: list[Permutation], budget: Budget) -> None:
        self.generators, self.budget, self.seen = generators, budget, set[Arcs]()
        self._count = 0

    def __call__(self, arcs: Arcs, marked: Iterable[int] = ()) -> bool:
        key = arcs | {(v, v) for v in marked}
        if key in self.seen:
            return False
        self._count = len(self.seen)
        self.seen |= closure(key, self._images)
        return True

    def _images(self, arcs: Arcs) -> list[Arcs]:
        self._count += 1
        self.budget.require(_TASK, memory=self._count * (300 + 130 * len(arcs)))
        self.budget.spend(_TASK, 2000 + 200 * len(arcs) * len(self.generators))
        return [frozenset([(g[v], g[w]) for v, w in arcs]) for g in self.generators]
