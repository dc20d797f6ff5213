"""A model on one graph, as tables of integers.

Values that no weight tells apart are *interchangeable*, and form a *group*. The tables are by group, so their size
does not depend on q. Each table is scaled to integers, which changes no ratio of weights.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from exact.errors import InputError, TooLarge
from exact.graph import Coloring, Graph
from exact.models.model import ONE, Edge, Model
from exact.models.state import State
from exact.rationals import digits

Lists = tuple[tuple[int, tuple[int, ...]], ...]
"""The values allowed at some vertices, by index."""
EdgeTable = list[list[tuple[int, int]]]
"""By the groups of the two ends: the weight if their values differ, and if they are equal."""


class Weights:
    """`vertex_table(v)[g]` is b and `edge_table(v, w)[g][h]` is A. With `counting`, each positive weight is 1."""

    def __init__(
        self, graph: Graph, q: int, model: Model, lists: Lists = (), *, counting: bool = False
    ) -> None:
        self.graph, self.q, self.model, self.lists, self.values = graph, q, model, lists, model.values(q)
        self.counting, self._wholes = counting, dict[Coloring, Fraction]()
        self.total: int | None = None
        """The sum of the tables' weights over all states, once some space has found it."""
        self.whole_scale = 1
        """Found with the total: what makes the weights of whole states integers."""
        if model.whole and q > 2**14:
            raise TooLarge(f"a weight function is limited to {2**14} values.")
        common, special = model.vertices(graph)
        # A vertex's weights: those of the values listed, and that of any other value.
        fields = {v: (dict(own), ONE) for v, own in special.items()}
        for v, allowed in lists:
            fields[v] = {c: special.get(v, common).get(c, ONE) for c in allowed}, Fraction(0)
        usual, unusual = model.edges(graph)
        edges = list(dict.fromkeys([usual, *unusual.values()]))
        vertices = [(dict(common), ONE), *fields.values()]
        self._find_groups(vertices, {c for edge in edges for pair in edge.pairs for c in pair[:2]})

        self._vertex_kind = {v: i for i, v in enumerate(fields, 1)}
        self._edge_kind = {ends: edges.index(edge) for ends, edge in unusual.items()}
        firsts = [next(self.members(g)) for g in range(len(self.sizes))]
        by_vertex = [self._scaled([listed.get(c, other) for c in firsts]) for listed, other in vertices]
        self.vertex_tables, self._vertex_scales = zip(*by_vertex, strict=True)
        # A weight of the whole state makes each value a group, and has no use for a table of their pairs.
        by_edge = [self._edge_table(edge, firsts if graph.max_degree else []) for edge in edges]
        self.edge_tables, self._edge_scales = zip(*by_edge, strict=True)

    def _find_groups(self, vertices: list[tuple[dict[int, Fraction], Fraction]], paired: set[int]) -> None:
        """Group 0 holds the values that no table singles out, if there are any."""
        singled = set(self.values) if self.model.whole else paired
        mentioned = singled.union(*(listed for listed, _ in vertices))
        if stray := [c for c in mentioned if not isinstance(c, int) or c not in self.values]:
            raise InputError(
                f"a weight is given for the value {stray[0]!r}, but the values are {self.values_text}"
            )
        groups = defaultdict(list)
        for c in sorted(mentioned):
            profile = tuple((i, w[c]) for i, (w, other) in enumerate(vertices) if w.get(c, other) != other)
            if profile or c in singled:
                groups[c if c in singled else profile].append(c)
        rest = self.q - sum(map(len, groups.values()))
        self._members: list[list[int]] = [[]] * bool(rest) + list(groups.values())
        self._group = {c: g for g, members in enumerate(self._members) for c in members}
        self.sizes = [len(members) or rest for members in self._members]

    def _scaled(self, weights: list[Fraction]) -> tuple[list[int], int]:
        if self.counting:
            return [int(w > 0) for w in weights], 1
        scale = math.lcm(*(w.denominator for w in weights))
        return [w.numerator * (scale // w.denominator) for w in weights], scale

    def _edge_table(self, edge: Edge, firsts: list[int]) -> tuple[EdgeTable, int]:
        pairs = [w for _, _, w in edge.pairs]
        (other, equal, *listed), scale = self._scaled([ONE, edge.equal, *pairs])
        table = [[(other, equal if a == b else other) for b in firsts] for a in firsts]
        for (a, b, _), w in zip(edge.pairs if firsts else (), listed, strict=False):
            table[self.group(a)][self.group(b)] = table[self.group(b)][self.group(a)] = w, w
        return table, scale

    @property
    def values_text(self) -> str:
        """The values, for a message."""
        return (
            " and ".join(map(str, self.values))
            if self.model.fixed_values
            else f"{self.values[0]}…{digits(self.values[-1])}"
        )

    def group(self, value: int) -> int:
        return self._group.get(value, 0)

    def members(self, g: int, *, descending: bool = False) -> Iterator[int]:
        """The values of a group, in order."""
        way = -1 if descending else 1
        return iter(self._members[g][::way] or (c for c in self.values[::way] if c not in self._group))

    def vertex_kind(self, v: int) -> int:
        return self._vertex_kind.get(v, 0)

    def edge_kind(self, v: int, w: int) -> int:
        return self._edge_kind.get((v, w) if v < w else (w, v), 0) if self._edge_kind else 0

    def vertex_table(self, v: int) -> list[int]:
        table: list[int] = self.vertex_tables[self.vertex_kind(v)]
        return table

    def edge_table(self, v: int, w: int) -> EdgeTable:
        table: EdgeTable = self.edge_tables[self.edge_kind(v, w)]
        return table

    def pair(self, v: int, w: int, a: int, b: int) -> int:
        """A for the values a at v and b at w."""
        return self.edge_table(v, w)[self.group(a)][self.group(b)][a == b]

    @cached_property
    def scale(self) -> int:
        """The tables make every state heavier by this factor."""
        vertices = Counter(self._vertex_kind.values()) + Counter({0: self.graph.k - len(self._vertex_kind)})
        edges = Counter(self._edge_kind.values()) + Counter({0: len(self.graph.edges) - len(self._edge_kind)})
        powers = [self._vertex_scales[i] ** n for i, n in vertices.items()]
        return int(math.prod(powers + [self._edge_scales[i] ** n for i, n in edges.items()]))

    def whole(self, x: Coloring) -> Fraction:
        """The model's weight of the whole state, which it is asked for only once."""
        if self.model.whole and x not in self._wholes:
            weight = self.model.whole(State(self, x))
            self._wholes[x] = Fraction(weight > 0 or self.model.keeps_zeros) if self.counting else weight
        return self._wholes.get(x, ONE)

    def product(self, x: Coloring) -> int:
        """The weight of x, as the tables give it."""
        singles = math.prod([self.vertex_table(v)[self.group(c)] for v, c in enumerate(x)])
        return singles * math.prod([self.pair(v, w, x[v], x[w]) for v, w in self.graph.edges])

    def of(self, x: Coloring) -> Fraction:
        """The model's own weight."""
        product = Fraction(self.product(x), self.scale)
        return product and product * self.whole(x)

    def fault(self, x: Coloring, suspects: Iterable[int] | None = None) -> str | None:
        """Why x is no state, or None if it is one. If it is made from a state, `suspects` are the changed vertices."""
        labels = self.graph.labels
        for v in range(len(x)) if suspects is None else suspects:
            if not self.vertex_table(v)[self.group(x[v])]:
                return f"the vertex {labels[v]} cannot have the value {x[v]}"
            for w in self.graph.adjacency[v]:
                if (x[v] == x[w] or not self.proper) and not self.pair(v, w, x[v], x[w]):
                    values = f"both have {'colour' if self.proper else 'the value'} {x[v]}"
                    return f"the neighbours {labels[v]} and {labels[w]} " + (
                        values if x[v] == x[w] else "clash"
                    )
        return None if self.model.keeps_zeros or self.whole(x) else "the weight function gives it 0"

    def allows(
        self, x: Sequence[int | None] | Mapping[int, int], v: int, c: int, near: Iterable[int]
    ) -> bool:
        """Whether the tables let v have the value c, beside the values of the neighbours `near`."""
        return bool(self.vertex_table(v)[self.group(c)]) and all(
            (b := x[w]) is None or self.pair(v, w, c, b) for w in near
        )

    def free(self, x: Coloring, v: int) -> list[int]:
        """The values that v can have while the others keep theirs."""
        if self.proper and not self.lists:
            taken = {x[w] for w in self.graph.adjacency[v]}
            return [c for c in self.values if c not in taken]
        values = [c for c in self.values if self.allows(x, v, c, self.graph.adjacency[v])]
        return (
            [c for c in values if not self.fault((*x[:v], c, *x[v + 1 :]), ())]
            if self.model.whole
            else values
        )

    @cached_property
    def counted(self) -> "Weights":
        """The same states, with weight 1 each."""
        return (
            self
            if self.uniform or self.counting
            else Weights(self.graph, self.q, self.model, self.lists, counting=True)
        )

    @cached_property
    def uniform(self) -> bool:
        """Whether the tables show that all states weigh the same."""
        entries = [w for table in self.edge_tables for row in table for pair in row for w in pair]
        return not self.model.whole and {*entries, *(w for table in self.vertex_tables for w in table)} <= {
            0,
            1,
        }

    @cached_property
    def proper(self) -> bool:
        """Whether the edges forbid equal values and nothing else, and no vertex has a weight of its own."""
        return (
            not self.model.whole
            and self.model.edges(self.graph) == (Edge(Fraction(0)), {})
            and self.model.vertices(self.graph) == ({}, {})
        )

    @cached_property
    def _barred(self) -> tuple[set[int], set[int]]:
        """The groups whose values a neighbour can bar by having the same value, and by having another one."""
        rows = [(g, row) for table in self.edge_tables for g, row in enumerate(table)]
        by_other = {
            g for g, row in rows for h, (w, _) in enumerate(row) if not w and (g != h or self.sizes[g] > 1)
        }
        return {g for g, row in rows if not row[g][1]}, by_other

    def bars_only_itself(self, g: int) -> bool | None:
        """Whether a value of the group bars just that value from its neighbours, or None if it bars nothing."""
        by_same, by_other = self._barred
        return False if g in by_other else g in by_same or None

    @cached_property
    def _rooms(self) -> list[float]:
        by_same, by_other = self._barred
        return [
            sum(
                min(size, self.graph.k + 1) if g in by_same else math.inf
                for g, (size, w) in enumerate(zip(self.sizes, table, strict=True))
                if w and g not in by_other
            )
            for table in self.vertex_tables
        ]

    def room(self, v: int) -> float:
        """With fewer neighbours than this, v can have some value whatever theirs are."""
        return self._rooms[self.vertex_kind(v)]

    def stuck(self, x: Coloring) -> set[int]:
        """The vertices that changes of one vertex at a time can never move, because they leave each other no value."""
        adjacency = self.graph.adjacency
        waiting = [v for v in range(len(x)) if len(adjacency[v]) + 1 >= self.room(v)]
        held = set(waiting)
        while waiting:
            v = waiting.pop()
            near = [w for w in adjacency[v] if w in held]
            if v in held and any(c != x[v] and self.allows(x, v, c, near) for c in self.values):
                held.remove(v)
                waiting += near
        return held

    def peeled(self, spare: int, among: Iterable[int]) -> list[int]:
        """Keep removing any of these vertices that has `spare` values left beside its remaining neighbours."""
        degree, left = [len(near) for near in self.graph.adjacency], set(among)
        removed = sorted(v for v in left if degree[v] + spare <= self.room(v))
        left.difference_update(removed)
        for v in removed if left else ():
            for w in self.graph.adjacency[v]:
                degree[w] -= 1
                if w in left and degree[w] + spare <= self.room(w):
                    left.remove(w)
                    removed.append(w)
        return removed

    @cached_property
    def surely_connected(self) -> bool:
        """Whether changes of one vertex at a time are known to join all states, as at q ≥ degeneracy + 2.

        A vertex with two values to spare, or with one that nothing bars, can always step out of a neighbour's way.
        """
        if self.model.whole:
            return False
        pinned = {v for v, allowed in self.lists if len(allowed) == 1}
        moving = [v for v in range(self.graph.k) if v not in pinned]
        return len(self.peeled(2, moving)) == len(moving)
