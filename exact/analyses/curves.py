"""Exact distances to ρ along a scan, from one start or from the worst."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np

from exact.arithmetic.floats import Enclosure, FloatRun, float_cost, has_floats
from exact.arithmetic.integers import checked_run, exact_cost
from exact.budget import Budget
from exact.dynamics.scans import Scan
from exact.graph import Coloring
from exact.instance import Instance
from exact.process.compile import Group, every_start, from_start
from exact.process.starts import Reading
from exact.spaces.space import Space, partition_function, require_vertices

Distance = Literal["tv", "separation"]
"""The name of the method by which a run measures. Separation is max_y (1 − μ(y)/ρ(y)), which is at least TV."""


@dataclass(frozen=True)
class Point:
    """The distance after a number of steps, and the start that it is measured from."""

    step: int
    tv: Fraction
    start: Coloring


def at_start(instance: Instance, x: Coloring, budget: Budget, distance: Distance = "tv") -> Fraction:
    weights = instance.weights
    tv = 1 - (1 if weights.uniform and weights.scale == 1 else weights.of(x)) / partition_function(
        weights, budget
    )
    return tv if distance == "tv" else Fraction(tv > 0)


def lightest(instance: Instance, groups: Sequence[Group]) -> Coloring:
    """A start that is farthest from ρ before any step."""
    starts = [start.state for group in groups for start in group.starts]
    return starts[0] if instance.weights.uniform else min(starts, key=instance.weights.of)


def curve_from(
    instance: Instance, scan: Scan, x: Coloring, steps: range, budget: Budget, distance: Distance = "tv"
) -> list[Point]:
    """The distance after each of the steps."""
    points, later = [], steps[1:] if steps[0] == 0 else steps
    if later:
        measure = getattr(checked_run(from_start(instance, scan, x, budget, last=steps[-1]), later), distance)
        points = [Point(n, measure(n), x) for n in later]
    return points if steps[0] else [Point(0, at_start(instance, x, budget, distance), x), *points]


def is_large(space: Space, budget: Budget) -> bool:
    """Whether a forecast is worth its own cost."""
    return space.orbits > min(budget.memory // 20_000, budget.total // 200_000)


def require_all(groups: Sequence[Group], steps: range, budget: Budget, *, exactly: bool = False) -> None:
    """Refuse unless every start can be followed in floats, or `exactly`. Groups take turns: only work adds up."""
    operations = 0
    for group in reversed(groups):
        if (
            is_large(group.space, budget)
            or (group.space.orbits + 3000) * len(group.starts) * steps[-1] > budget.total // 30
        ):
            waves = group.waves()
            (memory, first), each = float_cost(group.process(waves[len(waves) // 2]), steps)
            operations += first + each * (len(waves) * group.stands_for - 1)
            if exactly:
                operations += exact_cost(group.process(group.starts[:1]), steps)[1] * len(group.starts)
            budget.require("trying every start", memory=memory, operations=operations)


def all_groups(reading: Reading, steps: range, budget: Budget) -> list[Group]:
    """The starts that matter, unless measuring them all after these steps is out of reach."""
    for groups in every_start(reading, budget):
        require_all(groups, steps, budget)
    return groups


def worst_curve(
    instance: Instance, scan: Scan, steps: range, budget: Budget, distance: Distance = "tv"
) -> list[Point]:
    """The largest distance after each of the steps. Floats rule out most starts, and the others are run exactly."""
    require_vertices(instance.k, budget)
    later = steps[1:] if steps[0] == 0 else steps
    groups = all_groups(Reading(instance, scan, steps[-1]), later or range(1, 2), budget)
    x = lightest(instance, groups)
    worst: dict[int, Point] = {}
    if later:
        checked_run(groups[0].process(groups[0].starts[:1]), later)
        for group in groups:
            _raise_worst(worst, group, later, distance)
            group.release()
    return [worst[n] if n else Point(0, at_start(instance, x, budget, distance), x) for n in steps]


def _raise_worst(worst: dict[int, Point], group: Group, steps: range, distance: Distance) -> None:
    """Bring the group's starts into the maxima."""
    group.space.book("trying every start", 0, 24 * len(steps) * len(group.starts))
    floor = np.array([float(worst[n].tv) * (1 - 2**-50) if n in worst else 0 for n in steps])
    highs = []
    for wave in group.waves():
        if has_floats(process := group.process(wave)):
            measure = getattr(FloatRun(process), distance)
            bounds = np.array([measure(n) for n in steps])
        else:
            bounds = np.array([Enclosure(np.zeros(len(wave)), np.ones(len(wave)))] * len(steps))
        floor = np.maximum(floor, bounds[:, 0].max(axis=1))
        highs.append(bounds[:, 1])
    process = measure = None  # type: ignore[assignment]
    tried = set()
    for start, open_steps in zip(group.starts, floor <= np.hstack(highs).T, strict=True):
        run = None
        for n in (steps[i] for i in np.flatnonzero(open_steps)):
            # No start is farther than 1, and many are that far in separation.
            if (key := (n, group.reading.signature(start.state, n))) not in tried and (
                n not in worst or worst[n].tv < 1
            ):
                tried.add(key)
                run = run or checked_run(group.process([start]), range(n, n + 1))
                value = getattr(run, distance)(n, steps.step)
                if n not in worst or value > worst[n].tv:
                    worst[n] = Point(n, value, start.state)
