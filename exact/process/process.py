"""A process: layers of rows, sparse steps between them, and each row's weight under the target.

A run holds one value for each row. Under a reversible rule that is the density μ/ρ, up to a factor, and a step is the
rule's own matrix. Under any other it is the probability of a state, and a step is the transpose.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from exact.budget import Cost
from exact.dynamics.rule import LocalRule
from exact.instance import Instance
from exact.machine import in_parallel
from exact.process.routes import Cut, Leg, Vertices
from exact.process.starts import Reading, Start
from exact.spaces.layer import Layer, Shape, Site
from exact.spaces.local import linking_cost
from exact.spaces.palette import Names
from exact.spaces.repeats import has_repeats
from exact.spaces.space import Space
from exact.spaces.step import Step

_WORTH_THREADS = 100_000


class Estimate(NamedTuple):
    """Of one step: its rows and entries, the bits by which it lengthens the numbers, and what building it needs."""

    rows: int
    entries: int
    bits: int
    parts: dict[Hashable, Cost]
    """The things that it is built from, which other steps may share, and the memory that each keeps."""
    scratch: int = 0


class Process(ABC):
    """The chain from some starts that share a space. With `on_functions`, each step is the rule's own matrix."""

    def __init__(
        self, reading: Reading, space: Space, starts: Sequence[Start], on_functions: bool = False
    ) -> None:
        self.reading, self.scan, self.space, self.starts = reading, reading.scan, space, starts
        self.instance: Instance = reading.instance
        self.rule, self.palette, self.everything = self.instance.rule, space.palette, space.everything.free
        self._transposes = not (self.rule.reversible or on_functions)
        self.origin = Cut(0, 0, 0, (self.everything, 0))
        self._shapes: dict[Vertices, Shape] = {}
        self._steps: dict[Hashable, Step] = {}

    @abstractmethod
    def legs(self, cut: Cut, step: int, stride: int) -> Iterator[Leg]:
        """The moves that lead on to a step, if the next one wanted is `stride` further on."""

    @abstractmethod
    def cycle_moves(self) -> tuple[Vertices, Sequence[Any]]:
        """One period, from a layer back to it."""

    def cut_at(self, step: int) -> Cut:
        """Where the first so many steps lead, taken in their order. For a drawn scan, only whole periods."""
        return self.origin._replace(step=step)

    @abstractmethod
    def build(self, move: Any) -> Step: ...

    @abstractmethod
    def estimate(self, move: Any) -> Estimate: ...

    def steps(self, moves: Sequence[Any]) -> list[Step]:
        if new := [move for move in dict.fromkeys(moves) if move not in self._steps]:
            self._steps.update(zip(new, self._build_all(new), strict=True))
        return [self._steps[move] for move in moves]

    def each_step(self, moves: Sequence[Any]) -> Iterable[Step]:
        """For a run, which needs only one at a time."""
        return self.steps(moves)

    def plan_building(self, made: Sequence[Estimate], longer: Fraction) -> Cost:
        """Decide how to build the steps of a run that makes these, and is so many times `longer`."""
        return self.building_cost(made)

    def _build_all(self, moves: list[Any]) -> list[Step]:
        return [self.build(move) for move in moves]

    def cycle(self) -> tuple[Layer, list[Step]]:
        """One period. It has the classes and the eigenvalues other than 0 that P has."""
        vertices, moves = self.cycle_moves()
        self.require(moves)
        return self.layer(vertices), self.steps(moves)

    def between(self, cut: Cut, step: int) -> tuple[Layer, list[Step], Layer]:
        """The first layer, the steps, and the last layer."""
        legs = list(self.legs(cut, step, 1))
        moves = [move for leg in legs for move in (*leg.trunk, *leg.branch)]
        self.require(moves)
        return self.layer(cut.vertices), self.steps(moves), self.layer(legs[-1].end)

    def building_cost(self, estimates: Sequence[Estimate]) -> Cost:
        """Of what is not built yet, and counting the memory that the space holds already."""
        parts = {key: cost for estimate in estimates for key, cost in estimate.parts.items()}.values()
        scratch = max((estimate.scratch for estimate in estimates), default=0)
        return Cost(
            self.space.memory + scratch + sum(c.memory for c in parts), sum(c.operations for c in parts)
        )

    def require(self, moves: Sequence[Any]) -> None:
        """Refuse now if these cannot be built."""
        if self.space.orbits > _WORTH_THREADS:
            memory, operations = self.building_cost([*map(self.estimate, dict.fromkeys(moves))])
            self.space.budget.require(
                self.space.task(self.space.orbits), memory=memory, operations=operations
            )

    # Layers

    @cached_property
    def labels(self) -> list[list[int]]:
        """Of each start, by vertex. Its own names come first, so starts that end alike share their last layers."""
        return [self.palette.labels(start.state, self._named(start)) for start in self.starts]

    def _named(self, start: Start) -> Sequence[int]:
        return [*start.names, *start.state] if self.instance.shortcuts.orbits else self.space.names.values

    def names(self, start: Start) -> Names:
        """What the labels mean in the run from a start."""
        return Names(self.palette, list(dict.fromkeys(self._named(start))))

    def shape(self, vertices: Vertices) -> Shape:
        if (shape := self._shapes.get(vertices)) is None:
            kept, waiting = vertices
            pinned = tuple([v for v in self.reading.late_first if waiting >> v & 1]) if waiting else ()
            seeds = (
                {self.palette.canonical([row[v] for v in pinned]) for row in self.labels} if waiting else ()
            )
            shape = self._shapes[vertices] = Shape(kept & ~waiting, pinned, tuple(sorted(seeds)))
        return shape

    def layer(self, vertices: Vertices) -> Layer:
        return self.space.layer(self.shape(vertices))

    def beginning(self) -> tuple[Layer, list[int], list[int]]:
        """The first layer, each start's row in it, and the denominator that gives the value 1 there probability 1."""
        layer, palette = self.layer(self.origin.vertices), self.palette
        seeds = [palette.canonical([row[v] for v in layer.vertices]) for row in self.labels]
        if layer.shape.pinned:
            rows = list(map(layer.shape.seeds.index, seeds))
        else:
            rows = self.space.finder(layer, layer.vertices)(np.array(seeds)).tolist()
        if not self.rule.reversible:
            return layer, rows, [1] * len(rows)
        if self.instance.model.whole:
            return layer, rows, list(map(self.space.census(layer).mass, rows))
        weights = self.space.weights
        masses = [1 if weights.uniform else weights.product(start.state) for start in self.starts]
        return (
            layer,
            rows,
            [palette.orbit_size(seed) * mass for seed, mass in zip(seeds, masses, strict=True)],
        )

    def factors(self, layer: Layer) -> list[int] | None:
        """For each kind of row in the census, what turns its value into its probability, unless that is its mass."""
        return [1] * len(self.space.census(layer).masses) if self._transposes else None

    def copies(self, step: int) -> list[int]:
        """How many disjoint copies of μ⁽ⁿ⁾ each start's run holds, because some of its values have no name."""
        waiting = (
            [v for v, when in enumerate(self.reading.overwritten) if when > step]
            if self.palette.pools
            else ()
        )
        if not waiting:
            return [1] * max(len(self.starts), 1)
        return [
            self.palette.orbit_size(self.palette.canonical([row[v] for v in waiting])) for row in self.labels
        ]

    # The step of one site

    def key(self, source: Shape, site: Site, target: Shape) -> Hashable:
        return self.rule, self._transposes, source[:2], site, target[:2]

    def site_step(self, before: Vertices, site: Site, after: Vertices) -> Step:
        def build() -> Step:
            step = self.rule.step(self.space, self.space.layer(source), self.space.layer(target), site)
            self.space.book("transposing a step", 300 * len(step.sources) * self._transposes)
            return step.transposed() if self._transposes else step

        source, target = self.shape(before), self.shape(after)
        return self.space.keep(self.key(source, site, target), source.seeds, build)

    def check_rule(self) -> None:
        """Apply the rule at every state and site, so that its first fault shows."""
        full = self.space.layer(
            self.space.everything, 200 * len(self.scan.sites), 10_000 * len(self.scan.sites)
        )
        for site in sorted(self.scan.sites):
            self.rule.step(self.space, full, full, site)

    def site_steps(self, moves: Sequence[tuple[Vertices, Site, Vertices]]) -> list[Step]:
        """Large ones are built side by side."""
        threads = (
            self.space.threads if self.space.orbits > _WORTH_THREADS and self.instance.shortcuts.orbits else 1
        )
        in_parallel(self.layer, [*{vertices: 0 for move in moves for vertices in move[::2]}], threads)
        return in_parallel(lambda move: self.site_step(*move), moves, threads)

    def site_estimate(self, before: Vertices, site: Site, after: Vertices) -> Estimate:
        space, source, target = self.space, self.shape(before), self.shape(after)
        sizes, key = {shape: space.size(shape) for shape in (source, target)}, self.key(source, site, target)
        rows, sample = sizes[target].rows, sizes[target].sample
        space.require(sizes[target])
        width, bits, saving = len(self.palette.table) * 2 / 3, space.weights.q.bit_length(), 1
        if isinstance(self.rule, LocalRule):
            (width, bits), saving = self.rule.forecast(space, sample, site), 6 if has_repeats(space) else 1
            if source.pinned != target.pinned and len(site) == 1:  # Only the start values are read.
                width = min(width, len(source.seeds))
        entries = rows * int(16 * width + 1) // 16
        if self.instance.shortcuts.dropping and len(site) > 1:  # A row and an option make part of one state.
            entries = min(entries, space.size(space.everything).rows + rows)
        parts: dict[Hashable, Cost] = {
            shape: Cost(size.rows * (size.sample.rows[:1].nbytes + 1) // saving, size.operations // saving)
            for shape, size in sizes.items()
            if not space.has(shape[:2], shape.seeds)
        }
        if space.has(key, source.seeds):
            return Estimate(rows, entries, bits, parts)
        memory, operations = linking_cost(rows, entries)
        parts[key] = Cost(memory, max((operations + 20 * sizes[source].rows) // saving, memory))
        return Estimate(rows, entries, bits, parts, space.trie_memory(sizes[source].rows))
