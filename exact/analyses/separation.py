"""Separation, s(n) = max_y (1 − μ⁽ⁿ⁾(y)/ρ(y)), exactly. It is at least TV, and it never increases."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from exact.analyses.curves import every_start, groups_of
from exact.budget import Budget, rough
from exact.graph import Coloring
from exact.instance import Instance
from exact.integers import ExactRun, exact_cost
from exact.orbits import Cost, Orbits, Size
from exact.rationals import fraction
from exact.starts import Reading, listing_cost
from exact.steps import Schedule, Space


@dataclass(frozen=True)
class Separation:
    """`steps` is the least n with s(n) ≤ ε. `start` needs that many, and `value` is its separation then."""

    steps: int
    value: Fraction
    start: Coloring


def separation(run: ExactRun) -> Fraction:
    """s(n) for a run that has updated every vertex."""
    return fraction(run.denominator - run.least() * run.space.orbits.colorings, run.denominator)


def separation_time(
    instance: Instance, eps: Fraction, start: Coloring, worst: bool, budget: Budget
) -> Separation:
    """For an irreducible sweep. On a reducible one s(n) is 1 for ever."""
    graph, q, schedule = instance.graph, instance.q, Schedule.of(instance)
    if q == 1:
        return Separation(0, Fraction(0), start)
    partitions = Orbits(graph, q, 0, budget, partial(listing_cost, graph.k))
    if worst:
        groups = every_start(partitions, schedule, instance.k)
    else:
        groups = groups_of(partitions, [Reading(graph, q, schedule).start(start)])

    def cost(steps: int, size: Size) -> Cost:
        return exact_cost(graph, q, schedule, steps, 1, size)

    # Until every vertex has been updated, some colouring cannot be reached.
    slowest, steps = None, instance.k
    for i, group in enumerate(groups):
        left = groups[i:]
        budget.require(
            f"separation on {rough(sum(g.size.orbits * len(g.starts) for g in left))} colour orbits in all",
            operations=sum(cost(steps, g.size).operations * len(g.starts) for g in left),
        )
        space = Space(graph, q, group.named, schedule, budget, partial(cost, steps))
        for candidate in group.starts:
            run = ExactRun(space, candidate)
            run.advance_to(steps)
            while (value := separation(run)) > eps:
                run.advance_to(run.step + 1)
            if slowest is None or run.step > steps:
                slowest, steps = Separation(run.step, value, candidate.coloring), run.step
    assert slowest is not None
    return slowest
