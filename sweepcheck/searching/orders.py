"""Sweep orders up to the automorphisms of the graph.

An automorphism carries one order's chain to another's, step by step. Orders that merely give the same sweep
matrix are kept apart, because they differ in mid-sweep.
"""

from collections.abc import Iterator
from itertools import permutations

from exact.graph import Graph

Order = tuple[int, ...]


def distinct_orders(graph: Graph, prefix: Order = ()) -> Iterator[Order]:
    """The first order of each class, in lexicographic order."""
    rest = [v for v in range(graph.k) if v not in prefix]
    kept: list[int] = []
    for v in rest:
        if not any(_extends(graph, (*prefix, w), (*prefix, v), len(prefix)) for w in kept):
            kept.append(v)
    if kept == rest:  # Only the identity fixes the prefix.
        yield from (prefix + tail for tail in permutations(rest))
    else:
        for v in kept:
            yield from distinct_orders(graph, (*prefix, v))


def _extends(graph: Graph, source: Order, image: Order, at: int) -> bool:
    """Whether an automorphism takes `source` to `image`, given that the places before `at` are consistent."""
    near, far = graph.adjacency[source[at]], graph.adjacency[image[at]]
    if len(near) != len(far) or any((v in near) != (w in far) for v, w in zip(source, image, strict=True)):
        return False
    if len(source) == graph.k:
        return True
    v = next(v for v in range(graph.k) if v not in source)
    return any(_extends(graph, (*source, v), (*image, w), at + 1) for w in range(graph.k) if w not in image)
