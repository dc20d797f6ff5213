"""Starts, and which of them matter.

The chain sees a start colour c only when it updates a neighbour of a vertex that still has c from the start.
Let S_c be the set of those steps. The law of the updated vertices, and so TV at every step, depends only on the
multiset of non-empty S_c: the start's signature.

A colour with empty S_c needs no name. The run then begins from all the starts that differ in those colours
only. Until the last of them is overwritten it holds disjoint copies of μ⁽ⁿ⁾, each with an equal share.
"""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from exact.colorings import by_first_appearance
from exact.graph import Coloring, Graph
from exact.orbits import Array, Cost, Orbits, Size
from exact.steps import Schedule


@dataclass(frozen=True)
class Start:
    """`names` lists the named colours. `gone` tells at which step each other colour is last overwritten."""

    coloring: Coloring
    names: tuple[int, ...]
    gone: tuple[float, ...] = ()
    signature: tuple[int, ...] | None = None

    def copies(self, q: int, step: int) -> int:
        return math.perm(q - len(self.names), sum(step < last for last in self.gone))

    def signature_until(self, step: int) -> tuple[int, ...]:
        """Starts that agree in this have the same TV up to that step."""
        if self.signature is None:
            return self.coloring
        if step >= max(self.signature, default=0).bit_length():
            return self.signature
        return tuple(sorted(filter(None, (steps & (2 << step) - 1 for steps in self.signature))))


class Reading:
    """When a schedule reads and overwrites each vertex's start colour. Sets of steps are bit masks."""

    def __init__(self, graph: Graph, q: int, schedule: Schedule) -> None:
        self.q, self.random = q, schedule.updates is None
        self.overwritten: list[float] = [math.inf] * graph.k
        # The random scan may read any vertex at any step, so each vertex gets a bit of its own.
        self.read: list[list[int]] = [[v + 1] if self.random else [] for v in range(graph.k)]
        for step, v in enumerate(schedule.updates or (), 1):
            self.overwritten[v] = min(self.overwritten[v], step)
            for w in graph.adjacency[v]:
                if self.overwritten[w] > step:
                    self.read[w].append(step)

    def start(self, coloring: Coloring) -> Start:
        seen: dict[int, int] = defaultdict(int)
        gone: dict[int, float] = defaultdict(int)
        for c, steps, overwritten in zip(coloring, self.read, self.overwritten, strict=True):
            gone[c] = max(gone[c], overwritten)
            for step in steps:
                seen[c] |= 1 << step
        # A last colour is known without a name, and then more starts share a space.
        names = tuple(seen)[: self.q - 1]
        unnamed = tuple(gone[c] for c in gone.keys() - names)
        return Start(coloring, names, unnamed, None if self.random else tuple(sorted(seen.values())))

    def distinct_starts(self, partitions: Orbits, among: Array | None = None) -> list[Start]:
        """One start for each signature, those with fewest named colours first. `among` lists the orbits to try."""
        budget, k, task = partitions.budget, partitions.graph.k, "listing starts"
        among = np.arange(len(partitions)) if among is None else among
        budget.require(task, operations=listing_cost(k, Size(len(among), 0)).operations)
        masks = [sum(1 << step for step in steps) for steps in self.read]
        dtype = np.int64 if max(masks) < 2**63 else object
        found: dict[tuple[int, ...], int] = {}
        for chunk in np.array_split(among, len(among) // 2**15 + 1):
            budget.spend(task, listing_cost(k, Size(len(chunk), 0)).operations)
            rows = partitions.rows(chunk)
            seen = np.zeros((len(rows), max(partitions.census)), dtype)
            for v, mask in enumerate(masks):
                seen[np.arange(len(rows)), rows[:, v]] |= mask
            seen.sort(axis=1)
            for orbit, signature in zip(chunk.tolist(), map(tuple, seen.tolist()), strict=True):
                found.setdefault(signature, orbit)
            budget.require(task, memory=len(found) * 100 * k, operations=len(found) * 2000 * k)
        budget.spend(task, len(found) * 2000 * k)
        starts = [self.start(by_first_appearance(row)) for row in partitions.rows([*found.values()]).tolist()]
        return sorted(starts, key=lambda start: (len(start.names), start.coloring))


def listing_cost(k: int, size: Size) -> Cost:
    return Cost(16 * size.orbits, 150 * k * size.orbits)


def orbits_with_names(partitions: Orbits, named: int) -> int:
    """How many orbits there are with that many named colours: some parts take a name, the rest take none."""
    unnamed = partitions.q - named
    return sum(
        count * math.comb(parts, i) * math.perm(named, i)
        for parts, count in partitions.census.items()
        for i in range(max(parts - unnamed, 0), min(parts, named) + 1)
    )
