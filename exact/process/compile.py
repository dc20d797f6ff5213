"""From an instance and its starts to processes."""

import copy
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby

from exact.budget import Budget
from exact.dynamics.scans import Scan
from exact.graph import Coloring
from exact.instance import Instance
from exact.process.drawn import DrawnProcess
from exact.process.fixed import FixedProcess
from exact.process.process import Process
from exact.process.routes import Routes
from exact.process.starts import Reading, Start
from exact.spaces.palette import Named
from exact.spaces.space import Space, require_vertices


class Group:
    """The starts that share a space."""

    def __init__(self, reading: Reading, named: Named, starts: Sequence[Start], budget: Budget) -> None:
        self.reading, self.named, self.starts, self.budget = reading, named, starts, budget
        self._routes: Routes | None = None
        self.stands_for = 1
        """If the starts are only a sample, how many each stands for."""

    @cached_property
    def space(self) -> Space:
        instance = self.reading.instance
        return Space.shared(instance.weights, self.named, self.budget, instance.widest)

    def process(self, starts: Sequence[Start], on_functions: bool = False) -> Process:
        if self.reading.scan.updates is None:
            return DrawnProcess(self.reading, self.space, starts, on_functions)
        process = FixedProcess(self.reading, self.space, starts, on_functions, self._routes)
        process.runs = -(-len(self.starts) // max(len(starts), 1)) or 1
        self._routes = self._routes if process.routes.stuck else process.routes
        return process

    def waves(self) -> list[Sequence[Start]]:
        """The starts that run together. Small layers take more at once, to spread the fixed cost of a step."""
        orbits = self.space.orbits
        width = 8 if orbits > 100_000 else 32 if orbits > self.reading.instance.shortcuts.small else 128
        return [self.starts[i : i + width] for i in range(0, len(self.starts), width)]

    def without(self, waves: int) -> "Group":
        """The same, less its first waves."""
        rest = copy.copy(self)
        rest.starts = [start for wave in self.waves()[waves:] for start in wave]
        return rest

    def release(self) -> None:
        """Let go of the space, since the next group needs the memory."""
        vars(self).pop("space", None)


def groups_of(reading: Reading, starts: Sequence[Start], budget: Budget) -> list[Group]:
    """Starts that are sorted by their names, in groups. The largest space that is small serves all smaller ones."""
    groups = [Group(reading, named, list(own), budget) for named, own in groupby(starts, lambda s: s.named)]
    for i in reversed(range(1, len(groups))):
        few = [start for group in groups[: i + 1] for start in group.starts]
        merged = Group(
            reading, tuple(map(max, zip(*(start.named for start in few), strict=True))), few, budget
        )
        if merged.space.orbits <= reading.instance.shortcuts.small:
            return [merged, *groups[i + 1 :]]
        if merged.named == groups[i].named:
            groups[i].space = merged.space
    return groups


def every_start(reading: Reading, budget: Budget) -> Iterator[list[Group]]:
    """The groups of each list of `Reading.distinct_starts`."""
    for starts, each in reading.distinct_starts(budget):
        groups = groups_of(reading, starts, budget)
        for group in groups:
            group.stands_for = each
        yield groups


def from_start(
    instance: Instance, scan: Scan, x: Coloring, budget: Budget, *, last: int | None = None, hide: bool = True
) -> Process:
    require_vertices(instance.k, budget)
    reading = Reading(instance, scan, last)
    start = reading.start(x, hide=hide)
    return Group(reading, start.named, [start], budget).process([start])


def with_names(instance: Instance, named: Named | None, budget: Budget, scan: Scan | None = None) -> Process:
    """The process from no start in particular. Without orbits, or with `named` None, every value is named."""
    require_vertices(instance.k, budget)
    named = named if named is not None and instance.shortcuts.orbits else tuple(instance.weights.sizes)
    return Group(Reading(instance, scan or instance.schedule), named, (), budget).process(())
