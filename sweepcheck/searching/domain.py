"""The range of a search, and its instances in order."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from itertools import count
from typing import Any

from exact.budget import Budget, Limits
from exact.errors import InputError, TooLarge
from exact.graph import Graph
from sweepcheck.graphs import to_graph6
from sweepcheck.searching.claim import needs
from sweepcheck.searching.expressions import Expression, parse
from sweepcheck.searching.orders import distinct_orders
from sweepcheck.searching.quantities import QUANTITIES, Undecided, is_connected
from sweepcheck.searching.rows import Point
from sweepcheck.verifier import Interval

MAX_VERTICES_IN_ALL_ORDERS = 9
A_FUNCTION = "a Python function is true"
LOOKAHEAD_DIGITS = 30
"""The least q that a graph's conditions allow is sought up to ten to this power."""
_BISECTIONS = 4000


@dataclass(frozen=True)
class Range:
    """Exactly what a search covers.

    `min_q` and `max_q` are expressions in the graph. With `at_least_one_q`, a graph whose conditions allow
    no q up to `max_q` gets the least q that they do allow. `orders` is "any" if the order cannot matter.
    """

    graphs: str
    min_vertices: int
    max_vertices: int | None
    connected: bool
    max_degree: int | None
    min_q: str
    max_q: str
    at_least_one_q: bool
    where: tuple[str, ...]
    orders: str
    starts: str
    eps: tuple[Fraction, ...]
    depth: int | None

    @property
    def condition(self) -> str:
        """The conditions that are expressions, as one."""
        parts = ["connected"] * self.connected + [part for part in self.where if part != A_FUNCTION]
        return (
            " and ".join(f"({part})" if re.search(r"(?<![a-z])or\b", part) else part for part in parts)
            or "edges > 0"
        )

    @property
    def requirements(self) -> str:
        """What an instance must meet, for the message that none does."""
        vertices = f"{self.min_vertices} ≤ k" + (f" ≤ {self.max_vertices}" if self.max_vertices else "")
        graph = [vertices, *["a connected graph"] * self.connected]
        graph += [f"d ≤ {self.max_degree}"] if self.max_degree else []
        colors = [] if self.at_least_one_q else [f"{self.min_q} ≤ q ≤ {self.max_q}"]
        return ", ".join([*graph, *colors, " and ".join(["an edge", "a proper colouring", *self.where])])

    def admits(self, graph: Graph) -> bool:
        return (
            self.min_vertices <= graph.k <= (self.max_vertices or graph.k)
            and 0 < graph.max_degree <= (self.max_degree or graph.k)
            and (not self.connected or is_connected(graph))
        )


def q_limit(text: str) -> Expression:
    limit = parse(text, "number")
    if needs(limit) - {"graph"}:
        names = ", ".join(name for name, quantity in QUANTITIES.items() if quantity.needs == "graph")
        raise InputError(f"a limit on q may use only {names}, and {text!r} does not")
    return limit


def points(
    graphs: Iterable[Graph], span: Range, where: Iterable[Any], limits: Limits, tick: Callable[[], None]
) -> Iterator[Point]:
    """Each graph, then each q, then each order. Conditions that need the chain are left to the workers."""
    on_graph = [test for test in where if needs(test) <= {"graph"}]
    on_q = [test for test in where if needs(test) - {"graph"} == {"q"}]
    ends, index = (q_limit(span.min_q), q_limit(span.max_q)), count()
    for graph in filter(span.admits, graphs):
        tick()
        facts = _Facts(graph, limits)
        if facts.allow(on_graph):
            graph6, orders = to_graph6(graph), None
            for q in facts.colors(*ends, on_q, span.at_least_one_q):
                orders = orders or _orders(graph, span.orders == "all")
                yield from (Point(next(index), graph6, q, order) for order in orders)


def _orders(graph: Graph, every: bool) -> list[tuple[int, ...] | None]:
    if every and graph.k <= MAX_VERTICES_IN_ALL_ORDERS:
        return [*distinct_orders(graph)]
    return [tuple(range(graph.k)), *([None] if every else [])]


@lru_cache(maxsize=2**14)
def _value(expression: Expression, **values: tuple[int, int]) -> Interval:
    """Many graphs give a condition the same values, and this process must keep every worker supplied."""
    return expression.value(lambda name: (Fraction(values[name][0]), Fraction(values[name][1])))


class _Facts:
    """The quantities of one graph, with q anywhere in an interval."""

    def __init__(self, graph: Graph, limits: Limits) -> None:
        self.graph, self.q = graph, (0, 0)
        self._exact = cache(lambda name: QUANTITIES[name].compute(graph, Budget(limits)))

    def value(self, expression: Expression) -> Interval:
        values = {name: self.q if name == "q" else (self._exact(name),) * 2 for name in expression.names}
        return _value(expression, **values)

    def allow(self, tests: list[Expression]) -> bool:
        """False only if a test is certainly false. An undecided instance goes on, to be listed as skipped."""
        for test in tests:
            try:
                if not self.value(test)[1]:
                    return False
            except TooLarge:
                continue
        return True

    def colors(self, low: Expression, high: Expression, tests: list[Expression], one: bool) -> Iterator[int]:
        try:
            first, last = max(math.ceil(self.value(low)[0]), 2), math.floor(self.value(high)[1])
        except Undecided as error:
            raise InputError(f"on g6:{to_graph6(self.graph)}, {error}") from None
        found = False
        for q in range(first, last + 1):
            self.q = q, q
            if self.allow(tests):
                found = True
                yield q
        if one and not found and (least := self._least(max(first, last + 1), tests)):
            yield least

    def _least(self, first: int, tests: list[Expression]) -> int | None:
        """The least q from `first` that the tests allow. They rule out whole intervals at once."""
        low, width, last = first, 1, max(first, 10**LOOKAHEAD_DIGITS)
        for _ in range(_BISECTIONS):
            if low > last:
                return None
            self.q = low, min(low + width - 1, last)
            if not self.allow(tests):
                low, width = low + width, 2 * width
            elif width == 1:
                return low
            else:
                width //= 2
        raise InputError(
            f"cannot tell whether the conditions allow any q on g6:{to_graph6(self.graph)}. Give --max-q"
        )
