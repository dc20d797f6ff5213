"""TV after a number of steps as a rational function of q, and the least q from which it is that function."""

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from exact.analyses.curves import Point, curve_from, is_large, worst_curve
from exact.budget import Budget, rough
from exact.graph import Coloring, Graph
from exact.instance import Instance
from exact.models.first_state import some_state
from exact.process.compile import Group, every_start, groups_of
from exact.process.starts import Reading
from exact.rationals import digits
from exact.spaces.space import total_weight
from symbolic.every_q.polynomial_run import PolynomialRun, large_q, least_cost, polynomial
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
        budget.require(f"exact work on {graph.k} vertices", operations=100 * graph.k**3)
        self.instance = Instance(graph, large_q(graph), order)
        self.scan = self.instance.schedule

    def _groups(self, start: Coloring | None) -> list[Group]:
        """The one start, or else one of each signature, unless following them is out of reach."""
        reading, budget = Reading(self.instance, self.scan, self.steps), self.budget
        lists = (
            every_start(reading, budget)
            if start is None
            else [groups_of(reading, [reading.start(start)], budget)]
        )
        for groups in lists:
            operations = 0
            for group in groups:
                if is_large(group.space, budget) or self.steps * len(group.starts) > 2000:
                    (memory, first), each = least_cost(group.process(group.starts[:1]), self.steps)
                    operations += first + each * (len(group.starts) * group.stands_for - 1)
                    task = f"a formula for step {rough(self.steps)}, on {rough(group.space.orbits)} orbits,"
                    budget.require(task, memory=memory, operations=operations)
        return groups

    def largest(self, start: Coloring | None, low: int) -> Largest:
        """TV from the start, or the greatest over all, after one step or more. Nothing is claimed below q = `low`."""
        budget, groups, found = self.budget, self._groups(start), []
        count = sum(len(group.starts) for group in groups)
        for group in groups:
            for i, own in enumerate(group.starts):
                before = budget.spent
                tv, low = PolynomialRun(group.process([own]), self.steps).tv(low)
                found.append(FromStart(own.state, tv))
                # The starts to come have at least as many orbits, but the first also pays for building.
                left = (budget.spent - before) * (count - len(found)) // (2 if i else 20)
                budget.require(f"a formula for step {rough(self.steps)}", operations=left)
            group.release()
        worst = found[0]
        for other in found[1:]:
            worst = other if other.tv.exceeds(worst.tv) else worst
        # Each denominator divides a product of counts, which has no real root beyond k − 1.
        low = settled_from((worst.tv.excess(other.tv) for other in found), low, budget)
        return Largest(tuple(found), worst, low)

    def exact(self, q: int, start: Coloring | None) -> Point:
        """TV at one q, from the start or from the worst."""
        instance = Instance(self.graph, q, self.order)
        steps = range(self.steps, self.steps + 1)
        if start is None:
            return worst_curve(instance, self.scan, steps, self.budget)[-1]
        return curve_from(instance, self.scan, start, steps, self.budget)[-1]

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
    total = polynomial(total_weight(run.instance.weights, budget), run.instance.q)
    chromatic_number = next(q for q in range(1, graph.k + 1) if total(q))
    least = chromatic_number if start is None else max(start)
    if steps:
        largest = run.largest(start, least)
        worst, q = largest.worst, largest.proved_from
    else:
        any_start = some_state(Instance(graph, least, order).weights, budget)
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
