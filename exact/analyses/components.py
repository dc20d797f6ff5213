"""The communicating classes of a cycle of steps, read from the steps themselves. Their product is never formed."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from exact.machine import Array, inlined, kernel
from exact.spaces.space import Space
from exact.spaces.step import Step

_TASK = "finding the classes"


class Components(NamedTuple):
    """`of` numbers each row's class, in order of their first rows. The chain goes round a class's cells in turn.

    A class that is not `closed` is transient. `period` is 0 for a lone row that is never seen again.
    """

    of: Array
    cell: Array
    closed: Array
    period: Array


def components(space: Space, steps: Sequence[Step], recurrent: bool) -> Components:
    """`recurrent` says that the steps keep a law that is positive everywhere, so that no class is transient."""
    return (recurrent and _joined(space, steps)) or _strong(space, steps)


def _joined(space: Space, steps: Sequence[Step]) -> Components | None:
    """Rows that lead to a common row share a cell. If each comes from its own cell, all periods are 1."""
    rows = steps[-1].rows
    root = origin = np.arange(rows + 1, dtype=np.int32)
    origin = origin.copy()
    for step in steps:
        space.book(_TASK, 10_000 + 3 * step.rows + 3 * len(step.sources), 16 * step.rows)
        positive = np.array([n > 0 for numerators, _ in step.weights for n in numerators], bool)
        origin = _join(root, origin, step.kinds, step.sources, step.offsets, positive)
    while not np.array_equal(higher := root[root], root):
        root = higher
    if not np.array_equal(root[origin], root):
        return None
    firsts = root[:-1] == np.arange(rows)
    count = int(firsts.sum())
    return Components(
        (np.cumsum(firsts) - 1)[root[:-1]], np.zeros(rows, np.int8), np.ones(count, bool), np.ones(count, int)
    )


@inlined
def _find(root: Array, x: Any) -> Any:
    while root[x] != x:
        root[x] = root[root[x]]
        x = root[x]
    return x


@kernel
def _join(root: Array, origin: Array, kinds: Array, sources: Array, offsets: Array, positive: Array) -> Array:
    """Union–find: join the first-layer rows that each row's sources come from, and return one of them for each row."""
    nowhere, entry = len(root) - 1, 0
    joined = np.full(len(kinds) + 1, nowhere, np.int32)
    for row in range(len(kinds)):
        x = nowhere
        for e in range(offsets[kinds[row]], offsets[kinds[row] + 1]):
            y, entry = _find(root, np.int64(origin[sources[entry]])), entry + 1
            if positive[e] and x != y != nowhere:
                if x != nowhere:
                    root[max(x, y)] = min(x, y)
                x = min(x, y)
        joined[row] = x
    return joined


def _strong(space: Space, steps: Sequence[Step]) -> Components:
    """A node is a row of one of the layers, and an arc is a possible move from one layer to the next."""
    from scipy.sparse import csr_array  # Slow to load, and most questions do without.
    from scipy.sparse.csgraph import connected_components, dijkstra

    size = sum(len(step.sources) + step.rows for step in steps)
    space.book(_TASK, 1_000_000 + 300 * size, 100 * size)
    *firsts, nodes = accumulate((step.columns for step in steps), initial=0)
    ends = []
    for step, source, target in zip(steps, firsts, [*firsts[1:], 0], strict=True):
        rows, places = step.entries()
        possible = np.array([n > 0 for numerators, _ in step.weights for n in numerators], bool)[places]
        ends.append(
            np.array([step.sources + source, rows + target])[:, possible & (step.sources < step.columns)]
        )
    tails, heads = np.hstack(ends)

    def arcs(tails: Array, heads: Array) -> csr_array:
        return csr_array((np.ones(len(tails)), (tails, heads)), shape=(nodes, nodes))

    count, component = connected_components(arcs(tails, heads), connection="strong")
    inside, closed = component[tails] == component[heads], np.ones(count, bool)
    closed[component[tails[~inside]]] = False
    tails, heads = tails[inside], heads[inside]

    roots = np.sort(np.unique(component[: steps[0].columns], return_index=True)[1])
    depth = dijkstra(arcs(tails, heads), indices=roots, unweighted=True, min_only=True)
    # Only lone nodes of later layers are out of reach, and they have no arc left.
    depth = np.nan_to_num(depth, posinf=0).astype(np.intp)
    cycle, number = np.zeros(count, np.intp), np.zeros(count, np.intp)
    np.gcd.at(cycle, component[tails], depth[tails] + 1 - depth[heads])
    number[component[roots]] = range(len(roots))
    of, period = number[component[: steps[0].columns]], cycle[component[roots]] // len(steps)
    return Components(
        of, depth[: len(of)] // len(steps) % np.maximum(period, 1)[of], closed[component[roots]], period
    )
