"""What all the chains of a search share: the model, lists, rule, blocks and scan."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Any, TypeVar

from exact.automorphisms import closure, symmetries
from exact.budget import Budget
from exact.dynamics.custom import CustomRule
from exact.errors import InputError
from exact.graph import Graph
from exact.instance import Instance
from exact.models.model import Parameter
from sweepcheck.chains import inputs, parts
from sweepcheck.graphs import from_graph6
from sweepcheck.graphs.build import from_edges
from sweepcheck.output.data import to_data
from sweepcheck.searching.rows import Point

T = TypeVar("T", bound=Hashable)

CLASSIC = {"model": "colorings", "lists": None, "rule": "gibbs", "blocks": None, "scan": "sweep"}
_NAMEABLE = from_edges(range(1000), [])
"""The vertices that lists and blocks may name."""


def one_of_each(items: Iterable[T], images: Callable[[T], Iterable[T]]) -> Iterator[T]:
    """The first item of each orbit. `images` applies the generators of a group."""
    seen: set[T] = set()
    for item in items:
        if item not in seen:
            seen |= closure(item, images)
            yield item


@dataclass(frozen=True)
class Family:
    """`least` stands for them all. From `read` it has no edges, and as few vertices and colours as can be."""

    least: Instance

    @staticmethod
    def read(model: Any, lists: Any, rule: Any, blocks: Any, scan: Any) -> "Family":
        model, scan = parts.model_of(model), parts.scan_of(scan)
        lists = parts.lists_of(_NAMEABLE, model, 10**18, lists)
        k = 1 + max((v for v, _ in lists), default=1)
        if blocks is not None:
            blocks = [inputs.vertices(_NAMEABLE, block, "a block") for block in blocks]
            k = max([k, *(v + 1 for block in blocks for v in block)])
            blocks = parts.blocks_of(from_edges(range(k), []), blocks)
        q, rule = max([2, *(values[-1] for _, values in lists)]), parts.rule_of(rule, blocks is not None)
        return Family(Instance(from_edges(range(k), []), q, (*range(k),), scan, model, rule, lists, blocks))

    @cached_property
    def _settings(self) -> dict[str, Any]:
        """Each chain wraps a user's rule anew, or it would keep the steps of them all."""
        least = self.least
        rule = least.rule.function if isinstance(least.rule, CustomRule) else least.rule
        return {name: parts.arguments(least)[name] for name in CLASSIC} | {"rule": rule}

    def arguments(self, point: Point) -> dict[str, Any]:
        """The keywords of `Chain` for one instance."""
        q, order = None if self.least.model.fixed_values else point.q, point.order if self.ordered else None
        return {"graph": from_graph6(point.graph6), "q": q, "order": order, **self._settings}

    def as_data(self) -> dict[str, Any]:
        return {name: to_data(self.least)[name] or None for name in CLASSIC}

    @property
    def ordered(self) -> bool:
        """Whether a chain takes an order of the vertices."""
        return self.least.schedule.ordered and not self.least.blocks

    @property
    def has_function(self) -> bool:
        return self.least.model.name not in ("colorings", *parts.WEIGHTED) or not self.least.rule.reversible

    @property
    def has_own_weights(self) -> bool:
        """Whether some vertices or edges have weights of their own."""
        return any(isinstance(p, Parameter) and p.special for p in vars(self.least.model).values())

    def marks(self, k: int) -> list[Any]:
        """What a symmetry of the chain must keep at each vertex. It is None at a vertex that the family does not name.

        A user's function may tell any two vertices apart.
        """
        if self.has_own_weights or self.has_function:
            return list(range(k))
        lists, blocks = dict(self.least.lists), self.least.blocks
        return [
            (lists.get(v), *(v in block for block in blocks)) if blocks else lists.get(v) for v in range(k)
        ]

    def numberings(self, graph: Graph) -> Iterator[Graph]:
        """The graph with the lists and blocks put on it in each way, up to its automorphisms."""
        marks = self.marks(graph.k)
        if not (named := [v for v, mark in enumerate(marks) if mark is not None]):
            yield graph
            return
        others, generators = [v for v in range(graph.k) if v not in named], symmetries(graph, None, Budget())
        numbers: dict[tuple[Any, ...], dict[int, int]] = {}
        for places in permutations(range(graph.k), len(named)):
            rest = [v for v in range(graph.k) if v not in places]
            number = dict(zip([*places, *rest], named + others, strict=True))
            numbers.setdefault(tuple(marks[number[v]] for v in range(graph.k)), number)
        for marking in one_of_each(numbers, lambda m: (tuple(m[v] for v in g) for g in generators)):
            yield from_edges(
                graph.labels, [(numbers[marking][v], numbers[marking][w]) for v, w in graph.edges]
            )

    def require_numbered(self, graph: Graph) -> Graph:
        """A search numbers a given graph's vertices from 0, which must not change the vertex that a name means."""
        if any(mark is not None for mark in self.marks(graph.k)) and graph.labels != (*range(graph.k),):
            raise InputError(
                "this chain can tell vertices apart by name, so a given graph needs the labels 0, 1, 2, …"
            )
        return graph
