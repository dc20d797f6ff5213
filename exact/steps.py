"""The chain's steps as sparse maps from one layer to the next.

A value is the probability of one colouring, so a step is an average. The maps hold no numbers but small
weights: `integers` runs them exactly and `floats` with an error bound.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from exact.budget import Budget
from exact.fibres import ENTRY, KIND, ROW, Layer, fibre_layers, orbit_layer
from exact.graph import Graph
from exact.instance import Instance
from exact.machine import in_parallel, thread_count
from exact.orbits import Array, Cost, Orbits, Size


@dataclass(frozen=True)
class Schedule:
    """The vertices to update, over and over. With `updates` None, each step picks one at random."""

    updates: tuple[int, ...] | None

    @staticmethod
    def of(instance: Instance, steps: int | None = None) -> "Schedule":
        """The instance's own scan, as far as it is needed for that many steps."""
        return Schedule(instance.order[:steps] if instance.scan == "sweep" else None)

    def vertex(self, step: int) -> int | None:
        """The vertex of step 1, 2, …."""
        return self.updates[(step - 1) % len(self.updates)] if self.updates else None

    def arrival(self, step: int) -> tuple[int | None, int | None]:
        """The vertices of the step before and of this step. Step 1 follows itself."""
        return self.vertex(max(step - 1, 1)), self.vertex(step)


@dataclass(eq=False)
class Gather:
    """Each row becomes (a·(the sum of its sources but the last) + b·(its last source)) / scale.

    `weights` holds a and b for each kind of row. `sizes` is None unless the rows are a layer.
    """

    rows: int
    segments: Array
    sources: Array
    weights: list[tuple[int, int]]
    scale: int
    sizes: list[int] | None
    cache: dict[str, Any] = field(default_factory=dict)
    """The weights in the form that each kind of arithmetic needs."""

    def parts(self, count: int) -> list[Array]:
        """The segments, cut into pieces of about equal work."""
        if count == 1:
            return [self.segments]
        marks = np.arange(1, count) * (len(self.sources) // count)
        return np.split(self.segments, self.segments[:, ENTRY].searchsorted(marks))


class Space:
    """The orbits for one number of named colours, and the steps of one schedule on them."""

    def __init__(
        self,
        graph: Graph,
        q: int,
        named: int,
        schedule: Schedule,
        budget: Budget,
        cost: Callable[[Size], Cost],
    ) -> None:
        """`cost` is that of the runs to come; the space adds its own."""

        def whole_cost(size: Size) -> Cost:
            own, runs = space_cost(graph.k, schedule, size), cost(size)
            return Cost(own.memory + runs.memory, own.operations + runs.operations)

        self.q, self.schedule, self.budget = q, schedule, budget
        self.orbits = Orbits(graph, q, named, budget, whole_cost)
        self.threads = thread_count(budget.limits)
        vertices = range(graph.k) if schedule.updates is None else sorted(set(schedule.updates))
        self.layers: dict[int | None, Layer] = dict(
            zip(vertices, fibre_layers(self.orbits, vertices), strict=True)
        )
        rows = [layer.rows for layer in self.layers.values()]
        self._steps: dict[tuple[int | None, int | None], tuple[Gather, ...]] = {}
        if not schedule.updates:
            self.layers[None] = orbit_layer(self.orbits)
        self.size = Size(len(self.orbits), max(rows, default=len(self.orbits)))
        self.rows = self.size.fibres if schedule.updates else max(sum(rows), len(self.orbits))
        """The most rows that a step writes."""
        self.memory = space_cost(graph.k, schedule, self.size).memory + 8 * len(self.orbits.parent)

    def layer(self, step: int) -> Layer:
        """Where the distribution lives after a step. A run begins on the layer of step 1."""
        return self.layers[self.schedule.vertex(max(step, 1))]

    def step(self, step: int) -> tuple[Gather, ...]:
        """The maps that make step 1, 2, …."""
        arrival = self.schedule.arrival(step)
        if arrival not in self._steps:
            # Link the next few steps at once, to keep every core busy.
            ahead = range(step, step + (self.threads if len(self.orbits) > 100_000 else 1))
            wanted = [pair for pair in {self.schedule.arrival(n) for n in ahead} if pair not in self._steps]
            self._steps.update(zip(wanted, in_parallel(self._link, wanted), strict=True))
        return self._steps[arrival]

    def _link(self, arrival: tuple[int | None, int | None]) -> tuple[Gather, ...]:
        before, v = arrival
        source = self.layers[before]
        if v is not None:
            return (self._average(source, [self.layers[v]], self.layers[v].sizes),)
        # A random step: average over the fibres at every vertex, then take the mean of the k results.
        fibres = [layer for w, layer in self.layers.items() if w is not None]
        k, offset = len(fibres), 0
        sources = np.empty((source.rows, k), np.uint32)
        for w, layer in enumerate(fibres):
            sources[source.row_of, w] = layer.row_of + offset
            offset += layer.rows
        segments = source.segments * np.array([1, 1, k, 1, k])
        mean = Gather(source.rows, segments, sources.ravel(), [(1, 1)] * len(source.kinds), k, source.sizes)
        return self._average(source, fibres, None), mean

    def _average(self, source: Layer, targets: Sequence[Layer], sizes: list[int] | None) -> Gather:
        """Average over the fibres of each target, and lay the results end to end."""
        kinds = [kind for target in targets for kind in target.kinds]
        scale = math.lcm(*(kind.free(self.q) for kind in kinds))
        weights = [(a := scale // kind.free(self.q), a * kind.last_weight(self.q)) for kind in kinds]
        segments, shift = [], np.zeros(5, np.int64)
        for target in targets:
            segments.append(target.segments + shift)
            shift[ROW] += target.rows
            shift[KIND] += len(target.kinds)
            shift[ENTRY] += len(self.orbits)
        entries = [target.entries(source.row_of) for target in targets]
        sources = entries[0] if len(entries) == 1 else np.concatenate(entries)
        return Gather(int(shift[ROW]), np.concatenate(segments), sources, weights, scale, sizes)


def space_cost(k: int, schedule: Schedule, size: Size) -> Cost:
    """Four bytes an orbit for each layer and for each distinct step, and scratch space while they are made."""
    if schedule.updates is None:
        arrays = 4 * k + 1
    else:
        arrivals = {schedule.arrival(n) for n in range(1, len(schedule.updates) + 2)}
        arrays = len(set(schedule.updates)) + len(arrivals)
    return Cost(4 * arrays * size.orbits + 60 * size.fibres, 6 * arrays * size.orbits + 30_000 * arrays)


def step_size(k: int, schedule: Schedule, size: Size) -> Size:
    """The entries read and the rows written by one step."""
    return size if schedule.updates is not None else Size(2 * k * size.orbits, k * size.fibres + size.orbits)
