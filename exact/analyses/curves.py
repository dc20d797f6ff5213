"""Exact TV to ρ along a schedule, from one start or from the worst."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import groupby

import numpy as np

from exact.budget import Budget
from exact.floats import FloatRun, float_cost, starts_at_once
from exact.graph import Coloring
from exact.instance import Instance
from exact.integers import ExactRun, exact_cost
from exact.orbits import Cost, Orbits, Size
from exact.starts import Reading, Start, listing_cost, orbits_with_names
from exact.steps import Schedule, Space, space_cost


@dataclass(frozen=True)
class Point:
    """TV after a number of steps, and the start that it is measured from."""

    step: int
    tv: Fraction
    start: Coloring


def curve_from(
    instance: Instance, schedule: Schedule, coloring: Coloring, steps: range, budget: Budget
) -> tuple[int, list[Point]]:
    """Z, and TV after each of the steps."""
    graph, q = instance.graph, instance.q
    start = Reading(graph, q, schedule).start(coloring)
    cost = partial(exact_cost, graph, q, schedule, steps[-1], steps[-1] // steps.step + 1)
    run = ExactRun(Space(graph, q, len(start.names), schedule, budget, cost), start)
    points = []
    for step in steps:
        run.advance_to(step)
        points.append(Point(step, run.tv(), coloring))
    return run.space.orbits.colorings, points


@dataclass(frozen=True)
class Group:
    """The starts that share a space."""

    named: int
    size: Size
    starts: list[Start]

    def cost(self, k: int, schedule: Schedule, steps: int) -> Cost:
        """Of building the space and enclosing every start's TV."""
        own, runs = (
            space_cost(k, schedule, self.size),
            float_cost(k, schedule, steps, len(self.starts), self.size),
        )
        return Cost(own.memory + runs.memory, own.operations + runs.operations)

    def space(self, instance: Instance, schedule: Schedule, budget: Budget) -> Space:
        cost = partial(float_cost, instance.k, schedule, 1, len(next(self.waves())))
        return Space(instance.graph, instance.q, self.named, schedule, budget, cost)

    def waves(self) -> Iterator[list[Start]]:
        width = starts_at_once(self.size.orbits)
        return (self.starts[i : i + width] for i in range(0, len(self.starts), width))


def groups_of(partitions: Orbits, starts: Sequence[Start]) -> list[Group]:
    """Starts that are sorted by their number of named colours, in groups."""
    groups = []
    for named, members in groupby(starts, lambda start: len(start.names)):
        orbits = orbits_with_names(partitions, named)
        # A fibre has at least as many orbits as there are names that no neighbour can have.
        width = max(min(named + 2, partitions.q) - partitions.graph.max_degree, 1)
        groups.append(Group(named, Size(orbits, orbits // width), list(members)))
    return groups


def every_start(partitions: Orbits, schedule: Schedule, steps: int) -> list[Group]:
    """The groups of all starts that matter, unless following them for that many steps cannot fit."""
    reading = Reading(partitions.graph, partitions.q, schedule)
    # A start with most colours often settles that alone, and listing the others would take long.
    for among in (np.array([partitions.used.argmax()]), None):
        groups = groups_of(partitions, reading.distinct_starts(partitions, among))
        require_all(partitions.budget, [group.cost(partitions.graph.k, schedule, steps) for group in groups])
    return groups


def require_all(budget: Budget, costs: Sequence[Cost]) -> None:
    """The groups take their turns, so their work adds up and their memory does not."""
    memory, operations = zip(*costs, strict=True)
    budget.require("trying every start", memory=max(memory), operations=sum(operations))


def worst_curve(
    instance: Instance, schedule: Schedule, steps: range, budget: Budget
) -> tuple[int, list[Point]]:
    """Z, and the largest TV after each of the steps, which begin at 0.

    Floats rule out most starts, and the others are run exactly.
    """
    graph, q, last = instance.graph, instance.q, steps[-1]
    partitions = Orbits(graph, q, 0, budget, partial(listing_cost, graph.k))
    groups = every_start(partitions, schedule, last)
    require_all(budget, [exact_cost(graph, q, schedule, last, last // steps.step, groups[0].size)])
    worst = {0: Point(0, 1 - Fraction(1, partitions.colorings), groups[0].starts[0].coloring)}
    for group in groups if last else ():
        _raise_worst(worst, group, group.space(instance, schedule, budget), steps[1:])
    return partitions.colorings, [worst[step] for step in steps]


def _raise_worst(worst: dict[int, Point], group: Group, space: Space, steps: range) -> None:
    """Bring the group's starts into the maxima."""
    budget = space.budget
    budget.require("trying every start", memory=space.memory + 24 * len(steps) * len(group.starts))
    floor = np.array([float(worst[step].tv) if step in worst else 0 for step in steps])
    highs = []
    for wave in group.waves():
        run = FloatRun(space, wave)
        bounds = np.array([[side[-1] for side in run.advance(steps.step)] for _ in steps])
        floor = np.maximum(floor, bounds[:, 0].max(axis=1))
        highs.append(bounds[:, 1])
    del run
    tried = set()
    for start, open_steps in zip(group.starts, floor <= np.hstack(highs).T, strict=True):
        exact = None
        for step in (steps[i] for i in np.flatnonzero(open_steps)):
            if (key := (step, start.signature_until(step))) not in tried:
                tried.add(key)
                exact = exact or ExactRun(space, start)
                exact.advance_to(step)
                tv = exact.tv()
                if step not in worst or tv > worst[step].tv:
                    worst[step] = Point(step, tv, start.coloring)
