"""The sweep orders with the shortest and the longest mixing time in steps.

Under a local rule, updates of sites that do not touch commute. So TV after m sweeps and j steps depends on the order
only through its acyclic orientation and the set of its first j sites, and it falls as that set grows. One order of
each orientation tells in which sweep ε is reached. Only in the first and the last such sweep do the sets need a look.
Other rules, and the back-and-forth scan, are treated as if no two updates commuted.
"""

from collections.abc import Hashable
from dataclasses import dataclass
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
from exact.automorphisms import Permutation, symmetries
from exact.budget import Budget, rough
from exact.errors import TooLarge
from exact.graph import Coloring, Graph
from exact.instance import Instance
from exact.shown import Shown

_MOST_SITES = 64
_NEVER = 2**200


@dataclass(frozen=True)
class Order:
    """A sweep order by label, its mixing time, and a start that needs that many steps."""

    order: tuple[Hashable, ...]
    steps: int | None
    start: Coloring


@dataclass(frozen=True)
class Orders(Shown):
    """The `best` and the `worst` of all k! orders, and the `given` one.

    An order whose `steps` is None never comes within ε. With `status` never, none does: TV falls only to `limit`.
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
        self.commutes = instance.rule.local and not instance.model.whole and instance.period == instance.sweep
        # A site is known by its vertex, or by its place among the blocks. Those that do not commute are joined.
        sites = instance.blocks or [(v,) for v in range(instance.k)]
        self.given = tuple(range(len(sites))) if instance.blocks else instance.order
        self.graph = instance.graph
        if len(sites) <= _MOST_SITES and (instance.blocks or not self.commutes):
            near = [{*site, *instance.graph.boundary(site)} for site in sites]
            joined = [
                [
                    j
                    for j, other in enumerate(sites)
                    if j != i and not (self.commutes and own.isdisjoint(other))
                ]
                for i, own in enumerate(near)
            ]
            self.graph = Graph(tuple(map(instance.name_of, sites)), tuple(map(tuple, joined)))
        self.results: dict[tuple[int, ...], MixingTime] = {}
        self.steps: dict[tuple[int, ...], int] = {}
        self.by_orientation: dict[Arcs, list[tuple[int, ...]]] = {}

    def run(self, order: tuple[int, ...]) -> None:
        if order in self.results:
            return
        self.budget.spend("comparing sweep orders", 300_000 * self.instance.k)
        blocks = self.instance.blocks
        instance = (
            self.instance.but(blocks=tuple(blocks[i] for i in order))
            if blocks
            else self.instance.but(order=order)
        )
        result = mixing_time(instance, self.eps, self.start, self.worst, self.budget, or_bracket=False)
        self.results[order], self.steps[order] = result, _NEVER if result.steps is None else result.steps
        self.by_orientation.setdefault(orientation_of(self.graph, order), []).append(order)

    def run_all(self, each: int) -> None:
        """`each` is about the work of one order."""
        graph, budget = self.graph, self.budget
        if graph.k > _MOST_SITES:
            raise TooLarge(f"comparing orders is limited to {_MOST_SITES} vertices or blocks.")
        generators = self._symmetries()
        unseen = Unseen(generators, budget)
        distinct = [given := orientation_of(graph, self.given)]
        unseen(given)
        for arcs in filter(unseen, orientations(graph, budget)):
            task = f"comparing over {rough(len(distinct))} orientations"
            budget.require(task, operations=each * len(distinct))
            distinct.append(arcs)
        for arcs in distinct[1:]:
            self.run(order_of(graph.k, arcs))
        for faster in (True, False) if self.commutes else ():
            self._push(distinct, faster, Unseen(generators, budget))

    def _symmetries(self) -> list[Permutation]:
        """Permutations of the sites that change no mixing time."""
        instance, weights = self.instance, self.instance.weights
        if (
            instance.blocks
            or not instance.rule.on_orbits
            or instance.model.whole
            or len(weights.edge_tables) > 1
        ):
            return []
        marks = [
            (*weights.vertex_table(v), self.worst or weights.group(self.start[v])) for v in range(instance.k)
        ]
        return symmetries(instance.graph, None if self.worst else self.start, self.budget, marks)

    def _push(self, distinct: list[Arcs], faster: bool, unseen: Unseen) -> None:
        """Improve the record until no order can beat it."""
        k, extreme = self.graph.k, min if faster else max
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
        before = (self.steps[order] - 1) % self.graph.k
        return prefix <= set(order[:before]) if faster else prefix >= set(order[: before + 1])

    def order(self, order: tuple[int, ...]) -> Order:
        result = self.results[order]
        return Order(tuple(self.graph.labels[v] for v in order), result.steps, result.start)


def extreme_orders(instance: Instance, eps: Fraction, start: Coloring, worst: bool, budget: Budget) -> Orders:
    """Over all orders. With `worst`, each order is judged by its own worst start."""
    search = _Search(instance, eps, start, worst, budget)
    search.run(search.given)
    given = search.results[search.given]
    # 0 steps do not depend on the order, and nor does "never" under a rule that can always stay put.
    alike = instance.is_classic and not instance.graph.edges
    if not alike and (given.steps or (given.steps is None and not instance.rule.reversible)):
        with budget.holding():
            search.run_all(budget.spent)
    best = search.order(min(search.steps, key=search.steps.__getitem__))
    return Orders(
        instance,
        eps,
        "worst" if worst else start,
        "never" if best.steps is None else "exact",
        best=best,
        worst=search.order(max(search.steps, key=search.steps.__getitem__)),
        given=search.order(search.given),
        tried=len(search.results),
        limit=given.limit if best.steps is None else None,
    )
