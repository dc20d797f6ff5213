"""TV after a number of steps as a rational function of q, and the least q from which it is that function."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from exact.analyses.curves import Point, curve_from, groups_of, worst_curve
from exact.budget import Budget, rough
from exact.colorings import by_first_appearance
from exact.graph import Coloring, Graph
from exact.instance import Instance
from exact.orbits import Orbits
from exact.rationals import digits
from exact.starts import Reading, Start
from exact.steps import Schedule
from symbolic.every_q.polynomial_run import (
    PolynomialRun,
    chromatic_polynomial,
    large_q,
    least_cost,
    polynomial_space,
)
from symbolic.every_q.polynomials import RationalFunction, settled_from


@dataclass(frozen=True)
class FromStart:
    start: Coloring
    tv: RationalFunction


@dataclass(frozen=True)
class Largest:
    """TV from each of some starts. At every integer q ≥ `proved_from` each is exact and `worst` is greatest."""

    starts: tuple[FromStart, ...]
    worst: FromStart
    proved_from: int


@dataclass(frozen=True)
class Value:
    """Exact TV at q, from `start`. Where there is none, `note` says why, and that holds up to `through`."""

    q: int
    through: int
    tv: Fraction | None = None
    start: Coloring | None = None
    note: str | None = None


@dataclass(frozen=True)
class Formula:
    """`tv` is TV after `steps` at every integer q ≥ `valid_from`, and not at the one before.

    `below` covers every smaller q. `worst_start` is a start that is worst for all large q, if that was asked.
    """

    graph: Graph
    order: tuple[Hashable, ...]
    start: Coloring | Literal["worst"]
    steps: int
    tv: RationalFunction
    valid_from: int
    leading_term: RationalFunction
    below: tuple[Value, ...]
    colorings: RationalFunction
    worst_start: Coloring | None


class Formulas:
    """The sweep's first `steps` steps on one graph, at every q."""

    def __init__(self, graph: Graph, order: tuple[int, ...], steps: int, budget: Budget) -> None:
        self.graph, self.order, self.steps, self.budget = graph, order, steps, budget
        self.schedule = Schedule(order[:steps])
        self.partitions = Orbits(graph, large_q(graph), 0, budget)
        self.reading = Reading(graph, large_q(graph), self.schedule)

    def starts(self) -> list[Start]:
        """One start for each signature."""
        return self.reading.distinct_starts(self.partitions)

    def largest(self, starts: Sequence[Start], low: int) -> Largest:
        """The greatest TV over the starts, after one step or more. Nothing is claimed below q = `low`."""
        graph, budget = self.graph, self.budget
        groups = groups_of(self.partitions, starts)
        costs = [least_cost(graph, self.steps, group.size) for group in groups]
        orbits = sum(group.size.orbits * len(group.starts) for group in groups)
        task = f"a formula for step {rough(self.steps)}, on {rough(orbits)} colour orbits,"
        budget.require(
            task,
            memory=max(cost.memory for cost in costs),
            operations=sum(cost.operations * len(g.starts) for cost, g in zip(costs, groups, strict=True)),
        )
        found = []
        for group in groups:
            space = polynomial_space(graph, group.named, self.schedule, self.steps, budget)
            before = budget.spent
            for done, start in enumerate(group.starts, 1):
                run = PolynomialRun(space, start)
                run.advance_to(self.steps)
                tv, low = run.tv(low)
                found.append(FromStart(start.coloring, tv))
                # The starts to come have at least as many orbits as these.
                budget.require(task, operations=(budget.spent - before) // done * (len(starts) - len(found)))
            del space, run
        worst = found[0]
        for other in found[1:]:
            worst = other if other.tv.exceeds(worst.tv) else worst
        # Each denominator divides a product of counts, which has no real root beyond k − 1.
        low = settled_from((worst.tv.excess(other.tv) for other in found), low, budget)
        return Largest(tuple(found), worst, low)

    def exact(self, q: int, start: Coloring | None) -> Point:
        """TV at one q, from the start or from the worst."""
        instance = Instance(self.graph, q, self.order)
        steps = range(0, self.steps + 1, self.steps or 1)
        if start is None:
            return worst_curve(instance, self.schedule, steps, self.budget)[1][-1]
        return curve_from(instance, self.schedule, start, steps, self.budget)[1][-1]

    def walk_down(
        self, tv: RationalFunction, proved_from: int, least: int, start: Coloring | None
    ) -> tuple[int, list[Value]]:
        """The least q ≥ `least` from which `tv` is exact, and the exact values from `least` up to it."""
        valid_from, values = proved_from, []
        for q in reversed(range(least, proved_from)):
            spent = self.budget.spent
            point = self.exact(q, start)
            if q == valid_from - 1 and tv.takes(point.tv, q):
                valid_from = q
            else:
                values.append(Value(q, q, point.tv, point.start))
            # Below 2k colours there are fewer orbits, so those q are left out of the estimate.
            dear = max(q - max(least, 2 * self.graph.k), 0)
            task = f"finding the exact values below q = {rough(proved_from)}"
            self.budget.require(task, operations=dear * (self.budget.spent - spent) // 2)
        return valid_from, values[::-1]


def formula(
    graph: Graph, order: tuple[int, ...], steps: int, start: Coloring | None, budget: Budget
) -> Formula:
    """With `start` None, the maximum over all starts at each q."""
    # Without edges, one sweep reaches ρ.
    run = Formulas(graph, order, steps if graph.edges else min(steps, graph.k), budget)
    total, chromatic_number = chromatic_polynomial(run.partitions), min(run.partitions.census)
    least = chromatic_number if start is None else max(start)
    if steps:
        starts = run.starts() if start is None else [run.reading.start(start)]
        largest = run.largest(starts, least)
        worst, q = largest.worst, largest.proved_from
    else:
        any_start = by_first_appearance(run.partitions.rows([0])[0].tolist())
        worst, q = FromStart(any_start, RationalFunction(total - 1, total)), least

    below = [Value(j, j, note="no colouring") for j in range(1, chromatic_number)]
    if chromatic_number < least:
        note = f"the start uses colour {digits(least)}"
        below.append(Value(chromatic_number, least - 1, note=note))
    q, values = run.walk_down(worst.tv, q, least, start)

    return Formula(
        graph=graph,
        order=tuple(graph.labels[v] for v in order),
        start=start or "worst",
        steps=steps,
        tv=worst.tv,
        valid_from=q,
        leading_term=worst.tv.leading_term(),
        below=(*below, *values),
        colorings=RationalFunction(total),
        worst_start=None if start else worst.start,
    )
