"""Finding one proper colouring, without listing the others."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from exact.budget import Budget
from exact.errors import NoColoring
from exact.graph import Coloring, Graph


def by_first_appearance(colors: Iterable[int]) -> Coloring:
    """The lexicographically first colouring with the same colour classes."""
    names: dict[int, int] = {}
    return tuple(names.setdefault(c, len(names) + 1) for c in colors)


def some_coloring(graph: Graph, q: int, budget: Budget) -> Coloring:
    """Any proper colouring, or the error that there is none."""
    colors = _greedy(graph, [0] * graph.k, range(graph.k))
    found = colors if max(colors) <= q else _complete(graph, q, [0] * graph.k, budget)
    if found is None:
        raise NoColoring(f"the graph has no proper colouring with q = {q}")
    return by_first_appearance(found)


def first_coloring(graph: Graph, q: int, best: Coloring, budget: Budget) -> Coloring:
    """The lexicographically first proper colouring, found by improving on any other, vertex by vertex."""
    for v in range(graph.k):
        taken = {best[w] for w in graph.adjacency[v] if w < v}
        for c in range(1, best[v]):
            if c not in taken and (
                found := _complete(graph, q, [*best[:v], c] + [0] * (graph.k - v - 1), budget)
            ):
                best = by_first_appearance(found)
                break
    return best


def _greedy(graph: Graph, colors: list[int], vertices: Iterable[int]) -> list[int]:
    for v in vertices:
        taken = {colors[w] for w in graph.adjacency[v]}
        colors[v] = next(c for c in range(1, len(taken) + 2) if c not in taken)
    return colors


def _complete(graph: Graph, q: int, colors: list[int], budget: Budget) -> list[int] | None:
    """Fill in the zeros of a partial colouring, if that can be done."""
    budget.spend("looking for a proper colouring", 1000 * (graph.k + len(graph.edges)))
    # A vertex with fewer than q neighbours can be coloured last, whatever they take.
    degree = [len(neighbors) for neighbors in graph.adjacency]
    easy = [v for v in range(graph.k) if not colors[v] and degree[v] < q]
    for v in easy:
        for w in graph.adjacency[v]:
            degree[w] -= 1
            if degree[w] == q - 1 and not colors[w]:
                easy.append(w)
    hard = {v for v in range(graph.k) if not colors[v]}.difference(easy)
    while hard:
        component = [min(hard)]
        hard.remove(component[0])
        for v in component:
            reached = hard.intersection(graph.adjacency[v])
            hard -= reached
            component += sorted(reached)
        if not _backtrack(graph, q, colors, component, budget):
            return None
    return _greedy(graph, colors, reversed(easy))


def _backtrack(graph: Graph, q: int, colors: list[int], vertices: Sequence[int], budget: Budget) -> bool:
    """Colour the most constrained vertex next, and try only one colour that is not in use yet."""
    around = {v: Counter(colors[w] for w in graph.adjacency[v] if colors[w]) for v in vertices}
    # The uncoloured vertices, by the number of colours that they see.
    waiting: list[dict[int, None]] = [{} for _ in range(q + 1)]
    for v in reversed(vertices):
        waiting[len(around[v])][v] = None

    def tell_neighbors(v: int, change: int) -> None:
        for w in graph.adjacency[v]:
            if w in around and not colors[w]:
                del waiting[len(around[w])][w]
                around[w][colors[v]] += change
                if not around[w][colors[v]]:
                    del around[w][colors[v]]
                waiting[len(around[w])][w] = None

    def options(v: int, used: int) -> Iterator[int]:
        return iter([c for c in range(1, min(used + 1, q) + 1) if c not in around[v]])

    stack: list[tuple[int, int, Iterator[int]]] = []
    used = max((c for seen in around.values() for c in seen), default=0)
    while len(stack) < len(vertices):
        v = next(bucket for bucket in reversed(waiting) if bucket).popitem()[0]
        stack.append((v, used, options(v, used)))
        while stack:
            v, used, rest = stack[-1]
            budget.spend("looking for a proper colouring", 10_000 + 4000 * len(graph.adjacency[v]))
            if colors[v]:
                tell_neighbors(v, -1)
            colors[v] = next(rest, 0)
            if colors[v]:
                tell_neighbors(v, 1)
                used = max(used, colors[v])
                break
            waiting[len(around[v])][v] = None
            stack.pop()
        else:
            return False
    return True
