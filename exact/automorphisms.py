"""The automorphisms of a graph, found by backtracking, and the sweep orders that they do not identify."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import permutations
from typing import TypeVar

from exact.budget import Budget
from exact.graph import Coloring, Graph

T = TypeVar("T", bound=Hashable)
Permutation = tuple[int, ...]

_TASK = "listing sweep orders"


def closure(first: T, images: Callable[[T], Iterable[T]]) -> set[T]:
    """Everything that `images` leads to."""
    found, waiting = {first}, [first]
    while waiting:
        new = set(images(waiting.pop())) - found
        found |= new
        waiting += new
    return found


def symmetries(
    graph: Graph, start: Coloring | None, budget: Budget, marks: Sequence[Hashable] = ()
) -> list[Permutation]:
    """Generators of the automorphisms that keep each vertex's mark, and at most rename the colours of `start`."""
    k, colors = graph.k, start or (0,) * graph.k
    relation = [[(w in graph.adjacency[v], colors[v] == colors[w]) for w in range(k)] for v in range(k)]
    profile = [(mark, sorted(row)) for mark, row in zip(marks or [None] * k, relation, strict=True)]

    def extend(image: Permutation, choices: Iterable[int]) -> Permutation | None:
        if (v := len(image)) == k:
            return image
        budget.spend(_TASK, 1000 * k)
        for w in choices:
            if w in image or profile[v] != profile[w] or [relation[w][u] for u in image] != relation[v][:v]:
                continue
            if whole := extend((*image, w), range(k)):
                return whole
        return None

    generators: list[Permutation] = []
    # Among the maps that fix the vertices before v, find one for each place that v cannot yet be taken to.
    for v in reversed(range(k)):
        for w in range(v + 1, k):
            if w not in _orbit(v, generators) and (found := extend(tuple(range(v)), [w])):
                generators.append(found)
    return generators


def _orbit(v: int, generators: list[Permutation]) -> set[int]:
    return closure(v, lambda u: [g[u] for g in generators])


def distinct_orders(
    graph: Graph, budget: Budget, marks: Sequence[Hashable] = (), prefix: Permutation = ()
) -> Iterator[Permutation]:
    """The first order of each class under the automorphisms that keep the marks, in lexicographic order.

    Orders that merely give the same sweep matrix are kept apart, because they differ in mid-sweep.
    """
    rest = [v for v in range(graph.k) if v not in prefix]
    fixing = [(mark, v if v in prefix else None) for v, mark in enumerate(marks or [None] * graph.k)]
    if generators := symmetries(graph, None, budget, fixing):
        for v in rest:
            if v == min(_orbit(v, generators)):
                yield from distinct_orders(graph, budget, marks, (*prefix, v))
    else:
        yield from (prefix + tail for tail in permutations(rest))
