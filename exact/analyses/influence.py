"""How far its neighbours can move the law of one vertex under ρ, in a product model.

The bounds hold for all values of the neighbours, whether or not a state has them. docs/bounds.md proves them.
Their cost does not depend on q, and vertices with the same surroundings share it.
"""

import math
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq

from exact.budget import Budget
from exact.models.weights import Weights

_TASK = "bounding the neighbours' influence"
_MOST_LISTED = 64
"""With two values, the neighbours' cases are listed while there are at most this many."""
_BITS = 64
"""Longer fractions are rounded up to about this many bits."""

Odds = tuple[int, int]
"""The weights of two values."""


class Surroundings(NamedTuple):
    """A vertex's table, and how many of its edges are of each kind."""

    table: tuple[int, ...]
    edges: tuple[tuple[int, int], ...]

    def without(self, kind: int) -> "Surroundings":
        return self._replace(edges=tuple((own, n - (own == kind)) for own, n in self.edges))


class Influences:
    def __init__(self, weights: Weights, budget: Budget) -> None:
        self.weights, self.budget = weights, budget
        self.alike = len(weights.vertex_tables) == len(weights.edge_tables) == 1
        """Whether a vertex's degree tells its surroundings."""
        self._ranges: dict[int, tuple[fmpq, fmpq] | None] = {}
        self._chances: dict[Surroundings, list[Fraction]] = {}
        self._influences: dict[Surroundings, dict[int, Fraction]] = {}

    def _surroundings(self, v: int) -> Surroundings:
        weights, near = self.weights, self.weights.graph.adjacency[v]
        self.budget.spend(_TASK, 4000 + 400 * len(near) + 20 * len(weights.sizes))
        kinds = Counter(weights.edge_kind(v, w) for w in near)
        return Surroundings(tuple(weights.vertex_table(v)), tuple(sorted(kinds.items())))

    def is_pinned(self, v: int) -> bool:
        return self._choices(self.weights.vertex_table(v)) == 1

    def _choices(self, table: list[int] | tuple[int, ...]) -> int:
        return sum(size for size, b in zip(self.weights.sizes, table, strict=True) if b)

    def largest_chance(self, v: int, value: int | None = None) -> Fraction:
        """At least the probability of the value at v, or of any one value, given those of any other vertices."""
        around, values = self._surroundings(v), self.weights.values
        if around not in self._chances:
            cases = self._cases(around)
            self._chances[around] = (
                [_rounded_up(max(fmpq(odds[c], sum(odds) or 1) for odds in cases)) for c in (0, 1)]
                if cases
                else [_rounded_up(self._share(around))]
            )
        chances = self._chances[around]
        return max(chances) if value is None or len(chances) == 1 else chances[values.index(value)]

    def on(self, v: int) -> dict[int, Fraction]:
        """r_vw, by the kind of the edge vw: at least the TV by which a change at w moves the law of v."""
        around = self._surroundings(v)
        if around not in self._influences:
            self._influences[around] = {
                kind: _rounded_up(self._influence(around.without(kind), kind)) for kind, _ in around.edges
            }
        return self._influences[around]

    def _range(self, kind: int) -> tuple[fmpq, fmpq] | None:
        """The least and the greatest weight W of equal ends. None unless unequal ends all weigh 1."""
        if kind not in self._ranges:
            table, sizes = self.weights.edge_tables[kind], self.weights.sizes
            self.budget.spend(_TASK, 5000 + 100 * len(sizes) ** 2)
            unequal = {
                w for g, row in enumerate(table) for h, (w, _) in enumerate(row) if g != h or sizes[g] > 1
            }
            equal, one = [row[g][1] for g, row in enumerate(table)], max(unequal, default=0)
            plain = one and unequal == {one}
            self._ranges[kind] = (fmpq(min(equal), one), fmpq(max(equal), one)) if plain else None
        return self._ranges[kind]

    def _share(self, around: Surroundings) -> fmpq:
        """The heaviest value with every edge in its favour, against the least that the others can keep."""
        raised, lowered, lost = fmpq(1), fmpq(1), fmpq(0)
        for kind, n in around.edges:
            if not (ends := self._range(kind)):
                return fmpq(1)
            low, high = min(ends[0], fmpq(1)), max(ends[1], fmpq(1))
            self.budget.spend(_TASK, 8000 + 100 * n * (low.height_bits() + high.height_bits() - 2))
            raised, lowered, lost = raised * high**n, lowered * low**n, lost + n * (1 - low)
        heaviest = max(around.table)
        others = sum(size * b for size, b in zip(self.weights.sizes, around.table, strict=True)) - heaviest
        return heaviest * raised / (heaviest * raised + max(others * lowered, others - heaviest * lost))

    def _influence(self, others: Surroundings, kind: int) -> fmpq:
        if self._choices(others.table) == 1:
            return fmpq(0)
        if cases := self._cases(others):
            pairs = zip(self._beside(cases, kind, 0), self._beside(cases, kind, 1), strict=True)
            return max(
                abs(fmpq(a, a + b) - fmpq(c, c + d)) if a + b and c + d else fmpq(1)
                for (a, b), (c, d) in pairs
            )
        ends = self._range(kind)
        if not ends or ends[0] < 1 < ends[1]:
            return fmpq(1)
        share, extreme = self._share(others), ends[0] if ends[0] < 1 else ends[1]
        moved, total = abs(extreme - 1) * share, 1 + (extreme - 1) * share
        return min(moved / total if total else fmpq(1), abs(extreme - 1) / (extreme + 1))

    def _beside(self, cases: set[Odds], kind: int, c: int) -> list[Odds]:
        """The cases with one more neighbour, which has the first or the second value."""
        table, groups = self.weights.edge_tables[kind], [*map(self.weights.group, self.weights.values)]
        first, second = (table[groups[own]][groups[c]][own == c] for own in (0, 1))
        return [(x * first, y * second) for x, y in cases]

    def _cases(self, around: Surroundings) -> set[Odds] | None:
        """With two values: every ratio of their weights that the neighbours can make, if there are few."""
        if self.weights.q != 2:
            return None
        first, second = (around.table[self.weights.group(c)] for c in self.weights.values)
        cases = {(first, second)}
        for kind, n in around.edges:
            for _ in range(n):
                self.budget.spend(_TASK, 5000 + 2000 * len(cases))
                more = self._beside(cases, kind, 0) + self._beside(cases, kind, 1)
                before, cases = cases, {(x // (g := math.gcd(x, y) or 1), y // g) for x, y in more}
                if len(cases) > _MOST_LISTED:
                    return None
                if cases == before:
                    break
        return cases


def _rounded_up(x: fmpq) -> Fraction:
    """For 0 ≤ x ≤ 1."""
    if x.p.bit_length() <= _BITS:
        return Fraction(int(x.p), int(x.q))
    scale = 1 << (_BITS + x.q.bit_length() - x.p.bit_length())
    return Fraction(int((x * scale).ceil()), scale)
