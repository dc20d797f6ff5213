"""Starts, and which of them matter.

A rule that forgets sees a start value only when it updates a neighbour of a vertex that still has it.

A value that is never seen needs no name. The run then begins from all the starts that differ only in such values, and
holds disjoint copies of μ⁽ⁿ⁾, each with an equal share, until the last of those values is overwritten.

Where a value matters only as present or absent, let S_c be the set of updates that see the value c. Then TV at every
step depends only on the multiset of the S_c in each group of values: the start's *signature*.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from exact.budget import Budget
from exact.dynamics.scans import Scan, Sweep
from exact.graph import Coloring
from exact.instance import Instance
from exact.machine import Array
from exact.spaces.layer import Layer
from exact.spaces.palette import GROUP, Named, naming
from exact.spaces.rows import distinct
from exact.spaces.space import Space
from exact.spaces.step import CHUNK

_TASK = "listing the starts"


@dataclass(frozen=True)
class Start:
    """`names` lists the values that need a name, and `named` counts them by group."""

    state: Coloring
    names: tuple[int, ...]
    named: Named


class Reading:
    """When a scan sees and overwrites each vertex's start value, up to the `last` step if that is known."""

    def __init__(self, instance: Instance, scan: Scan, last: int | None = None) -> None:
        if last and scan.updates and last < len(scan.updates):  # Fewer updates see fewer values.
            scan = Sweep(scan.updates[:last])
        self.last = last
        self.instance, self.scan, graph = instance, scan, instance.graph
        self.overwritten: list[float] = [math.inf] * graph.k
        self.seen: list[list[int]] = [[] for _ in range(graph.k)]
        """For each vertex, the updates that see it. Each vertex of each step's site has a number."""
        self._updates_by = [0]
        for step, site in enumerate(scan.updates or (), 1):
            for v in site:
                self.overwritten[v] = min(self.overwritten[v], step)
            for i, v in enumerate(site, self._updates_by[-1]):
                for w in graph.adjacency[v]:
                    if self.overwritten[w] > step:
                        self.seen[w].append(i)
            self._updates_by.append(self._updates_by[-1] + len(site))
        # Names are given from the last vertex back, so that many starts share their late steps.
        self.late_first = sorted(range(graph.k), key=self.overwritten.__getitem__, reverse=True)
        self._hides = instance.rule.forgets and scan.updates is not None

    def start(self, x: Coloring, *, hide: bool = True) -> Start:
        """Without `hide`, each of its values gets a name."""
        weights = self.instance.weights
        if not self.instance.shortcuts.orbits:
            return Start(x, (), tuple(weights.sizes))
        names = tuple(
            dict.fromkeys([x[v] for v in self.late_first if self.seen[v] or not (hide and self._hides)])
        )
        return Start(x, names, naming(weights, names))

    def signature(self, x: Coloring, step: int) -> Sequence[object]:
        """Starts that agree in this have the same TV up to that step."""
        if not self.instance.shortcuts.signatures:
            return x
        limit, seen = self._updates_by[min(step, len(self._updates_by) - 1)], dict[int, set[int]]()
        for c, updates in zip(x, self.seen, strict=True):
            seen.setdefault(c, set()).update(i for i in updates if i < limit)
        return tuple(sorted((self.instance.weights.group(c), *sorted(own)) for c, own in seen.items() if own))

    def distinct_starts(self, budget: Budget, fewest: int | None = None) -> Iterator[tuple[list[Start], int]]:
        """The starts that matter, those with fewest names first. With `fewest`, only that many are looked at.

        Where they are many, samples come first, since one may show that the whole is out of reach. Beside each list
        is the number of starts that each of its own is known to stand for.
        """
        instance, k = self.instance, self.instance.k
        named = naming(instance.weights) if instance.shortcuts.orbits else tuple(instance.weights.sizes)
        space = Space(instance.weights, named, budget)
        if fewest is None and space.orbits > 50_000:
            space.require(size := space.size(space.everything), 16, 60 * k)
            if len(size.sample):
                yield self._starts(space, size.sample, self._mattering(space, size.sample, None)), 1
        layer = space.layer(space.everything, 16, 60 * k)
        rows = self._mattering(space, layer, fewest)
        if each := len(rows) // 5000:
            yield self._starts(space, layer, rows[:: 10 * each]), 10 * each
        yield self._starts(space, layer, rows), 1

    def _mattering(self, space: Space, layer: Layer, fewest: int | None) -> Array:
        rows = np.argsort(layer.rows[:, space.graph.k :].sum(axis=1, dtype=np.int16), kind="stable")[:fewest]
        return self._one_of_each_signature(space, layer, rows) if self.instance.shortcuts.signatures else rows

    def _starts(self, space: Space, layer: Layer, rows: Array) -> list[Start]:
        space.book(_TASK, len(rows) * 3000 * space.graph.k, len(rows) * (300 + 20 * space.graph.k))

        def order(start: Start) -> tuple[object, ...]:
            ending = space.palette.labels([start.state[v] for v in self.late_first])
            return sum(start.named), start.named, ending, start.state

        return sorted(map(self.start, space.states(layer, rows)), key=order)

    def _one_of_each_signature(self, space: Space, layer: Layer, among: Array) -> Array:
        k = space.graph.k
        masks = [sum(1 << i for i in updates) for updates in self.seen]
        groups, wide = space.palette.table[:, GROUP], max(masks) >= 2**63
        barring = [
            np.flatnonzero(groups == g) for g in range(groups[-1] + 1) if space.weights.bars_only_itself(g)
        ]
        space.book(
            _TASK,
            60 * k * len(among) * (1 + 10 * wide),
            len(among) * (8 + 16 * min(len(groups), k * len(barring))),
        )
        signatures = []
        for chunk in np.array_split(among, len(among) // CHUNK + 1):
            rows, seen = (
                layer.labels(chunk),
                np.zeros((len(chunk), len(groups)), object if wide else np.int64),
            )
            for v, updates in enumerate(masks):
                seen[np.arange(len(rows)), rows[:, v]] |= updates
            signatures.append(
                np.hstack([seen[:, :0], *(np.sort(seen[:, labels])[:, -k:] for labels in barring)])
            )
        table = np.vstack(signatures)
        if wide:  # Number the sets, so that each fits a word.
            table = np.unique(table.ravel(), return_inverse=True)[1].reshape(table.shape)
        return among[distinct(np.ascontiguousarray(table), np.arange(table.shape[1]))[1]]
