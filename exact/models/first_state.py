"""Finding one state, without listing the others."""

import heapq
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import cast

from exact.budget import Budget
from exact.errors import NoColoring
from exact.graph import Coloring
from exact.models.weights import Weights

Partial = list[int | None]
"""A value for some vertices."""

_TASK = "looking for a state"


def no_state(weights: Weights) -> NoColoring:
    if weights.proper:
        return NoColoring(
            f"the graph has no proper colouring with q = {weights.q}"
            + " and these lists" * bool(weights.lists)
        )
    return NoColoring("no state has positive weight" + ", with these lists" * bool(weights.lists))


def by_first_appearance(weights: Weights, x: Iterable[int]) -> Coloring:
    """The lexicographically first state that differs only by a renaming of interchangeable values."""
    x, members = tuple(x), [weights.members(g) for g in range(len(weights.sizes))]
    renamed = {c: next(members[weights.group(c)]) for c in dict.fromkeys(x)}
    return tuple(map(renamed.__getitem__, x))


def some_state(weights: Weights, budget: Budget) -> Coloring:
    """Any state, or the error that there is none."""
    if weights.model.whole:
        for x in itertools.product(weights.values, repeat=weights.graph.k):
            budget.spend(_TASK, 10_000 + 2000 * len(x))
            if not weights.fault(x):
                return x
        raise no_state(weights)
    k = weights.graph.k
    found = _greedy(weights, [None] * k, range(k)) or completed(weights, [None] * k, budget)
    if found is None:
        raise no_state(weights)
    return by_first_appearance(weights, found)


def first_state(weights: Weights, best: Coloring, budget: Budget) -> Coloring:
    """The lexicographically first state, found by improving on `some_state`, vertex by vertex."""
    graph = weights.graph
    if weights.model.whole or best == _greedy(weights, [None] * graph.k, range(graph.k)):
        return best
    for v in range(graph.k):
        earlier = [w for w in graph.adjacency[v] if w < v]
        for c in itertools.takewhile(best[v].__gt__, candidates(weights, set(best[:v]))):
            if weights.allows(best, v, c, earlier) and (
                found := completed(weights, [*best[:v], c] + [None] * (graph.k - v - 1), budget)
            ):
                best = by_first_appearance(weights, found)
                break
    return best


def candidates(weights: Weights, in_use: Iterable[int]) -> list[int]:
    """The values in use, and one other from each group, which stands for the rest. Ascending."""
    values = set(in_use)
    others = (
        next((c for c in weights.members(g) if c not in values), None) for g in range(len(weights.sizes))
    )
    return sorted(values | {c for c in others if c is not None})


def _greedy(weights: Weights, x: Partial, vertices: Iterable[int]) -> Coloring | None:
    """Give each of the vertices in turn the first value that it can have."""
    adjacency, plain = weights.graph.adjacency, weights.proper and not weights.lists
    for v in vertices:
        if plain:  # The common case, on graphs with a million vertices.
            taken = {x[w] for w in adjacency[v]}
            options = (c for c in weights.values if c not in taken)
        else:
            groups = (weights.members(g) for g, w in enumerate(weights.vertex_table(v)) if w)
            firsts = heapq.merge(*(itertools.islice(members, len(adjacency[v]) + 1) for members in groups))
            options = (c for c in firsts if weights.allows(x, v, c, adjacency[v]))
        if (value := next(options, None)) is None:
            return None
        x[v] = value
    return cast(Coloring, tuple(x))


def completed(weights: Weights, x: Partial, budget: Budget) -> Coloring | None:
    """Fill in the missing values, if that can be done."""
    graph = weights.graph
    budget.spend(_TASK, 1000 * (graph.k + len(graph.edges)))
    missing = [v for v, c in enumerate(x) if c is None]
    # These can be filled in last, whatever the others take.
    easy = weights.peeled(1, missing)
    for component in graph.components(set(missing).difference(easy)):
        if not _backtrack(weights, x, component, budget):
            return None
    return _greedy(weights, x, reversed(easy))


def _backtrack(weights: Weights, x: Partial, vertices: Sequence[int], budget: Budget) -> bool:
    """Take the vertex that sees most values next, and try only one value of a group that is not in use yet."""
    adjacency = weights.graph.adjacency
    around = {v: Counter(c for w in adjacency[v] if (c := x[w]) is not None) for v in vertices}
    # The vertices without a value, by the number of values that they see.
    waiting: list[dict[int, None]] = [{} for _ in range(min(weights.q, weights.graph.max_degree) + 1)]
    for v in reversed(vertices):
        waiting[len(around[v])][v] = None

    def tell_neighbors(v: int, c: int, change: int) -> None:
        for w in adjacency[v]:
            if w in around and x[w] is None:
                del waiting[len(around[w])][w]
                around[w][c] += change
                if not around[w][c]:
                    del around[w][c]
                waiting[len(around[w])][w] = None

    stack: list[tuple[int, frozenset[int], Iterator[int]]] = []
    in_use = frozenset(c for seen in around.values() for c in seen)
    while len(stack) < len(vertices):
        v = next(bucket for bucket in reversed(waiting) if bucket).popitem()[0]
        options = [c for c in candidates(weights, in_use) if weights.allows(x, v, c, adjacency[v])]
        stack.append((v, in_use, iter(options)))
        while stack:
            v, in_use, rest = stack[-1]
            budget.spend(_TASK, 10_000 + (4000 + 500 * len(in_use)) * len(adjacency[v]))
            if (c := x[v]) is not None:
                tell_neighbors(v, c, -1)
            x[v] = c = next(rest, None)
            if c is not None:
                tell_neighbors(v, c, 1)
                in_use |= {c}
                break
            waiting[len(around[v])][v] = None
            stack.pop()
        else:
            return False
    return True
