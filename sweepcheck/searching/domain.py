"""The range of a search, and its instances in order."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, lru_cache, partial
from itertools import count, islice
from typing import Any

from exact.automorphisms import distinct_orders
from exact.budget import Budget, Limits
from exact.errors import InputError, TooLarge
from exact.graph import Graph
from sweepcheck.graphs import to_graph6
from sweepcheck.searching.claim import needs
from sweepcheck.searching.enclosures import Enclosure, Undecided
from sweepcheck.searching.expressions import Expression, parse
from sweepcheck.searching.family import Family
from sweepcheck.searching.quantities import QUANTITIES, is_connected
from sweepcheck.searching.rows import Point

Ends = tuple[Any, Any]
Facts = Callable[[str], Ends | None]
"""The least and the most that a quantity can be, or None if nothing is known."""

MAX_VERTICES_IN_ALL_ORDERS = 9
A_FUNCTION = "a Python function is true"
LOOKAHEAD_DIGITS = 30
"""The least q that a graph's conditions allow is sought up to ten to this power."""
_BISECTIONS, _FEW = 4000, 10**5
"""After that many tries the next allowed number is given up, unless only a few are left to try."""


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
    chain: Family
    expressions: tuple[Expression, ...] = field(default=(), repr=False, compare=False)
    """Those of the conditions that are not Python functions."""

    @property
    def requirements(self) -> str:
        """What an instance must meet, for the message that none does."""
        vertices = f"{self.min_vertices} ≤ k" + (f" ≤ {self.max_vertices}" if self.max_vertices else "")
        graph = [vertices, *["a connected graph"] * self.connected]
        graph += [f"d ≤ {self.max_degree}"] if self.max_degree else []
        colors = (
            []
            if self.at_least_one_q or self.chain.least.model.fixed_values
            else [f"{self.min_q} ≤ q ≤ {self.max_q}"]
        )
        colors += [f"q ≥ {self.chain.least.q} for the lists"] * (self.chain.least.q > 2)
        return ", ".join(
            [*graph, *colors, " and ".join(["an edge", "a state, such as a proper colouring", *self.where])]
        )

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


def sizes(span: Range) -> Iterator[tuple[int, Iterator[int]]]:
    """The numbers of vertices, each with the numbers of edges, that the conditions do not rule out."""
    tests = [test for test in span.expressions if needs(test) <= {"graph"}]

    def possible(**known: tuple[int, int]) -> bool:
        return _allow(tests, lambda name: known.get(name))

    for k in _allowed(span.min_vertices, span.max_vertices or 0, lambda ends: possible(k=ends), "k"):
        most = k * min(k - 1, span.max_degree or k) // 2
        test = partial(lambda k, ends: possible(k=(k, k), edges=ends), k)
        yield k, _allowed(k - 1 if span.connected else 1, most, test, "number of edges")


def points(graphs: Iterable[Graph], span: Range, limits: Limits, tick: Callable[[], None]) -> Iterator[Point]:
    """Each graph, then each q, then each order. Conditions that need the chain are left to the workers."""
    on_graph = [test for test in span.expressions if needs(test) <= {"graph"}]
    on_q = [test for test in span.expressions if needs(test) - {"graph"} == {"q"}]
    ends, index = (q_limit(span.min_q), q_limit(span.max_q)), count()
    for graph in filter(span.admits, graphs):
        tick()
        facts = _facts(graph, limits)
        if not _allow(on_graph, facts):
            continue
        for numbered in span.chain.numberings(graph) if span.graphs == "generated" else [graph]:
            graph6, orders = to_graph6(numbered), None
            for q in _colors(graph6, facts, *ends, on_q, span):
                orders = orders or _orders(numbered, span)
                yield from (Point(next(index), graph6, q, order) for order in orders)


def _orders(graph: Graph, span: Range) -> list[tuple[int, ...] | None]:
    every = span.orders == "all"
    if every and graph.k <= MAX_VERTICES_IN_ALL_ORDERS:
        return [*distinct_orders(graph, Budget(), span.chain.marks(graph.k))]
    return [tuple(range(graph.k)), *([None] if every else [])]


def _facts(graph: Graph, limits: Limits) -> Facts:
    return cache(lambda name: (QUANTITIES[name].compute(graph, Budget(limits)),) * 2)


def _value(expression: Expression, facts: Facts) -> Enclosure:
    return _remembered(expression, **{name: facts(name) for name in expression.names})


@lru_cache(maxsize=2**14)
def _remembered(expression: Expression, **known: Ends | None) -> Enclosure:
    """Many graphs give a condition the same values, and this process must keep every worker supplied."""

    def quantity(name: str) -> Enclosure:
        ends = known[name]
        return Enclosure(*(Enclosure.of(end).low for end in ends)) if ends else QUANTITIES[name].widest

    return expression.value(quantity)


def _allow(tests: list[Expression], facts: Facts) -> bool:
    """False only if a test is certainly false. An undecided instance goes on, to be listed as skipped."""
    for test in tests:
        with suppress(TooLarge):
            if not _value(test, facts).high:
                return False
    return True


def _colors(
    graph6: str, facts: Facts, low: Expression, high: Expression, tests: list[Expression], span: Range
) -> Iterator[int]:
    """The values of q for one graph."""
    try:
        first = max(math.ceil(_value(low, facts).low), span.chain.least.q)
        last = math.floor(_value(high, facts).high)
    except Undecided as error:
        raise InputError(f"on g6:{graph6}, {error}") from None
    except OverflowError:
        raise InputError(f"on g6:{graph6}, a limit on q is infinite") from None

    def possible(ends: Ends) -> bool:
        return _allow(tests, lambda name: ends if name == "q" else facts(name))

    q, what = None, f"q on g6:{graph6}"
    for q in _allowed(first, last, possible, what):
        yield q
    if span.at_least_one_q and q is None:
        first = max(first, last + 1)
        yield from islice(_allowed(first, max(first, 10**LOOKAHEAD_DIGITS), possible, what), 1)


def _allowed(low: int, last: int, possible: Callable[[Ends], bool], what: str) -> Iterator[int]:
    """The numbers from `low` to `last` that are possible. Whole intervals are ruled out at once."""
    width, tries = 1, 0
    while low <= last:
        if (tries := tries + 1) > _BISECTIONS and last - low > _FEW:
            raise InputError(
                f"cannot tell whether the conditions allow any further {what}. "
                "Give a lower --max-q or --max-vertices"
            )
        if not possible((low, min(low + width - 1, last))):
            low, width = low + width, 2 * width
        elif width > 1:
            width //= 2
        else:
            yield low
            low, tries = low + 1, 0
