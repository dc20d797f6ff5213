"""The sweep orders with the shortest and the longest mixing time in steps.

Updates of non-adjacent vertices commute. So TV after m sweeps and j steps depends on the order only through its
acyclic orientation and the set of its first j vertices, and it falls as that set grows. One order of each
orientation tells in which sweep ε is reached. Only in the first and the last such sweep do the sets need a look.
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from exact.analyses.mixing import MixingTime, mixing_time
from exact.analyses.orientations import (
    Arcs,
    Unseen,
    order_of,
    orientation_of,
    orientations,
    prefixes,
)
from exact.automorphisms import symmetries
from exact.budget import Budget, rough
from exact.errors import TooLarge
from exact.graph import Coloring
from exact.instance import Instance
from exact.shown import Shown

_MOST_VERTICES = 64


@dataclass(frozen=True)
class Order:
    """A sweep order by label, its mixing time, and a start that needs that many steps."""

    order: tuple[Hashable, ...]
    steps: int | None
    start: Coloring


@dataclass(frozen=True)
class Orders(Shown):
    """The `best` and the `worst` of all k! orders, and the `given` one.

    With `status` never, no order comes within ε: TV falls only to `limit`, and every `steps` is None.
    `tried` counts the orders whose mixing time had to be computed.
    """

    instance: Instance
    eps: Fraction
    start: Coloring | Literal["worst"]
    status: Literal["exact", "never"]
    best: Order
    worst: Order
    given: Order
    tried: int
    limit: Fraction | None = None


class _Search:
    def __init__(
        self, instance: Instance, eps: Fraction, start: Coloring, worst: bool, budget: Budget
    ) -> None:
        self.instance, self.eps, self.start, self.worst, self.budget = instance, eps, start, worst, budget
        self.results: dict[tuple[int, ...], MixingTime] = {}
        self.steps: dict[tuple[int, ...], int] = {}
        self.by_orientation: dict[Arcs, list[tuple[int, ...]]] = {}

    def run(self, order: tuple[int, ...]) -> None:
        if order in self.results:
            return
        self.budget.spend("comparing sweep orders", 300_000 * self.instance.k)
        result = mixing_time(
            replace(self.instance, order=order), self.eps, self.start, self.worst, self.budget
        )
        if result.status == "bracket":
            raise TooLarge(f"comparing orders needs exact mixing times, but {result.reason}")
        self.results[order], self.steps[order] = result, result.steps or 0
        self.by_orientation.setdefault(orientation_of(self.instance.graph, order), []).append(order)

    def run_all(self, each: int) -> None:
        """`each` is about the work of one order."""
        graph, budget = self.instance.graph, self.budget
        if graph.k > _MOST_VERTICES:
            raise TooLarge(f"comparing orders is limited to {_MOST_VERTICES} vertices.")
        generators = symmetries(graph, None if self.worst else self.start, budget)
        unseen = Unseen(generators, budget)
        distinct = [given := orientation_of(graph, self.instance.order)]
        unseen(given)
        for arcs in filter(unseen, orientations(graph, budget)):
            task = f"comparing over {rough(len(distinct))} orientations"
            budget.require(task, operations=each * len(distinct))
            distinct.append(arcs)
        for arcs in distinct[1:]:
            self.run(order_of(graph.k, arcs))
        for faster in (True, False):
            self._push(distinct, faster, Unseen(generators, budget))

    def _push(self, distinct: list[Arcs], faster: bool, unseen: Unseen) -> None:
        """Improve the record until no order can beat it."""
        k, extreme = self.instance.k, min if faster else max
        sweep = (extreme(self.steps.values()) - 1) // k
        for arcs in distinct:
            known, tried_at = self.by_orientation[arcs], None
            while (self.steps[known[0]] - 1) // k == sweep and tried_at != (
                record := extreme(self.steps.values())
            ):
                # To beat the record, an order must be within ε one step before it, or not yet within ε at it.
                tried_at = record
                for prefix in prefixes(k, arcs, record - sweep * k - faster, self.budget):
                    if not any(self._rules_out(o, prefix, faster) for o in known) and unseen(arcs, prefix):
                        self.run(order := order_of(k, arcs, prefix))
                        if extreme(record, self.steps[order]) != record:
                            break

    def _rules_out(self, order: tuple[int, ...], prefix: frozenset[int], faster: bool) -> bool:
        """Whether a known order shows that one which begins with `prefix` cannot beat the record."""
        before = (self.steps[order] - 1) % self.instance.k
        return prefix <= set(order[:before]) if faster else prefix >= set(order[: before + 1])

    def order(self, order: tuple[int, ...]) -> Order:
        result = self.results[order]
        return Order(tuple(self.instance.graph.labels[v] for v in order), result.steps, result.start)


def extreme_orders(instance: Instance, eps: Fraction, start: Coloring, worst: bool, budget: Budget) -> Orders:
    """Over all orders. With `worst`, each order is judged by its own worst start."""
    search = _Search(instance, eps, start, worst, budget)
    search.run(instance.order)
    given = search.results[instance.order]
    # "Never" and 0 steps do not depend on the order, and without edges every order is like any other.
    if given.steps and instance.graph.edges:
        search.run_all(budget.spent)
    return Orders(
        instance,
        eps,
        "worst" if worst else start,
        "never" if given.status == "never" else "exact",
        best=search.order(min(search.steps, key=search.steps.__getitem__)),
        worst=search.order(max(search.steps, key=search.steps.__getitem__)),
        given=search.order(instance.order),
        tried=len(search.results),
        limit=given.limit,
    )
