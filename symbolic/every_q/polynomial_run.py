"""A run of the chain with q left as a symbol.

With enough colours the orbits and fibres no longer depend on q, and every weight is a polynomial in it. The
same recurrence is right for each integer q ≥ k: every fibre then has a free colour, and an orbit that needs
more than q colours has size and weight 0.

Few rows differ in value, so a row holds only the number of its polynomial, and each is computed once.
"""

import math
from functools import partial

import numpy as np
from flint import fmpz_poly

from exact.budget import Budget
from exact.fibres import ENTRY, KIND, ROW, ROWS, WIDTH
from exact.graph import Graph
from exact.machine import kernel
from exact.orbits import Array, Cost, Orbits, Size
from exact.starts import Start
from exact.steps import Schedule, Space
from symbolic.every_q.polynomials import Q, RationalFunction, product_cost, settled_from, shift_cost, words

_TASK = "computing with polynomials in q"
_ONE = fmpz_poly(1)


def large_q(graph: Graph) -> int:
    """Enough colours to name all of a start's, and to give every vertex another."""
    return 2 * graph.k + 1


def _falling(first: int, count: int) -> fmpz_poly:
    """(q − first)(q − first − 1)···, with `count` factors."""
    return math.prod((Q - first - j for j in range(count)), start=_ONE)


def chromatic_polynomial(orbits: Orbits) -> fmpz_poly:
    """Z, from orbits at a large q."""
    named = orbits.named
    return sum((n * _falling(named, used - named) for used, n in orbits.census.items()), fmpz_poly())


def polynomial_space(graph: Graph, named: int, schedule: Schedule, steps: int, budget: Budget) -> Space:
    return Space(graph, large_q(graph), named, schedule, budget, partial(least_cost, graph, steps))


def least_cost(graph: Graph, steps: int, size: Size) -> Cost:
    """Of one run, if its rows had only two values and these grew as slowly as those of one edge."""
    last = steps * (steps // 64 + 1) // 4
    memory = size.fibres * 4 * (2 * graph.k + 8) + 32 * last
    return Cost(memory, steps * (_matching_cost(size) + 2 * _value_cost(2, last // 3)))


def _matching_cost(size: Size) -> int:
    return 20_000 + 5 * size.orbits + 20 * size.fibres


def _value_cost(width: int, size: int) -> int:
    """One average of `width` polynomials with that many words."""
    return 4000 + (width + 6) * (200 + 6 * size)


class PolynomialRun:
    """μ⁽ⁿ⁾ from one start, for n = 1, 2, …: a colouring in row r has `values[value_of[r]]` / `denominator`."""

    def __init__(self, space: Space, start: Start) -> None:
        self.space, self.start, self.step = space, start, 1
        layer = space.layer(1)
        row = layer.row_of[space.orbits.locate(start.coloring, start.names)]
        self.values = [fmpz_poly(), _ONE]
        self.value_of = np.zeros(layer.rows, np.int32)
        self.value_of[row] = 1
        self.denominator = layer.kinds[layer.kind_of_rows()[row]].size(Q, space.orbits.named)

    def advance_to(self, last: int) -> None:
        while self.step < last:
            self.step += 1
            self._average(last)

    def _average(self, last: int) -> None:
        budget, kinds = self.space.budget, self.space.layer(self.step).kinds
        (gather,) = self.space.step(self.step)
        budget.spend(_TASK, _matching_cost(self.space.size))
        self.value_of, sums = _match(gather.segments, gather.sources, self.value_of, gather.rows)
        self._book(len(sums), sum(kind.width for kind in kinds) // len(kinds), last)

        scale = math.prod((kind.free(Q) for kind in {k.free(0): k for k in kinds}.values()), start=_ONE)
        weights = [(kind.width, kind.last_weight(Q), scale // kind.free(Q)) for kind in kinds]
        old, numbers = self.values, []
        values: list[fmpz_poly] = []
        by_sample: dict[int, int] = {}
        for kind, final, *others in sums.tolist():
            width, weight, share = weights[kind]
            value = sum([old[i] for i in others[: width - 1]], weight * old[final]) * share
            # A sample only suggests which earlier value this one may equal.
            number = by_sample.setdefault(hash(value(1021)), len(values))
            if number == len(values) or values[number] != value:
                number = len(values)
                values.append(value)
            numbers.append(number)
        self.values, self.value_of = values, np.array(numbers, np.int32)[self.value_of]
        self.denominator *= scale

    def _book(self, count: int, width: int, last: int) -> None:
        """Book this step, and refuse now if the rest of the run cannot fit."""
        budget, size, k = self.space.budget, words(self.denominator), self.space.orbits.graph.k
        budget.spend(_TASK, count * _value_cost(width, size))
        budget.require(_TASK, memory=self.space.memory + 2 * count * (200 + 24 * size))
        if self.step > 3 * k:
            # By now the number of values is steady, and degrees and coefficients grow in step with the run.
            degree, bits = self.denominator.degree(), self.denominator.height_bits()
            final = degree * last // self.step * (bits * last // self.step // 64 + 1)
            count = min(count, len(self.values))
            operations = (last - self.step) * _value_cost(width, final // 3) + shift_cost(final)
            budget.require(_TASK, memory=16 * count * final, operations=count * operations // 2)

    def tv(self, low: int) -> tuple[RationalFunction, int]:
        """TV for large q, and an integer, at least `low` and k, from which on that is its value.

        TV is μ(A) − ρ(A) for A = {μ > ρ}, and A is the same wherever no μ − ρ has yet to change its sign.
        """
        orbits, budget, layer = self.space.orbits, self.space.budget, self.space.layer(self.step)
        copies = _falling(orbits.named, sum(self.step < gone for gone in self.start.gone))
        parts = chromatic_polynomial(orbits) * copies
        size = words(self.denominator)
        budget.spend(_TASK, _matching_cost(self.space.size) + len(self.values) * product_cost(size))
        budget.require(_TASK, operations=(len(self.values) + 2) * shift_cost(size))
        gaps = [value * parts - self.denominator for value in self.values]

        heavy = np.array([gap.leading_coefficient() > 0 for gap in gaps])[self.value_of]
        pairs = layer.kind_of_rows()[heavy] * len(gaps) + self.value_of[heavy]
        totals = [fmpz_poly() for _ in layer.kinds]
        for pair, count in zip(*(a.tolist() for a in np.unique(pairs, return_counts=True)), strict=True):
            totals[pair // len(gaps)] += count * gaps[pair % len(gaps)]
        sizes = (kind.size(Q, orbits.named) for kind in layer.kinds)
        excess = sum((size * total for size, total in zip(sizes, totals, strict=True)), fmpz_poly())
        threshold = settled_from(gaps, max(low, orbits.graph.k), budget)
        return RationalFunction(excess, self.denominator * parts), threshold


@kernel
def _match(segments: Array, sources: Array, value_of: Array, rows: int) -> tuple[Array, Array]:
    """Number the different sums that the rows call for.

    Returns each row's number, and for each number its kind, its last value and its other values, ascending.
    """
    sums = np.empty((rows + 1, segments[:, WIDTH].max() + 1), np.int32)
    slots = 2
    while slots < 2 * rows:
        slots *= 2
    table, number_of = np.full(slots, -1, np.int32), np.empty(rows, np.int32)
    count = 0
    for s in range(len(segments)):
        width, entry = segments[s, WIDTH], segments[s, ENTRY]
        for row in range(segments[s, ROW], segments[s, ROW] + segments[s, ROWS]):
            sums[count, 0], sums[count, 1] = segments[s, KIND], value_of[sources[entry + width - 1]]
            for i in range(2, width + 1):
                value, j = value_of[sources[entry + i - 2]], i
                while j > 2 and sums[count, j - 1] > value:
                    sums[count, j] = sums[count, j - 1]
                    j -= 1
                sums[count, j] = value
            entry += width
            slot = 0
            for i in range(width + 1):
                slot = (slot + sums[count, i] + 1) * 0x2545F4914F6CDD1D
            slot = slot >> 31 & slots - 1
            while table[slot] >= 0:
                i = 0
                while i <= width and sums[table[slot], i] == sums[count, i]:
                    i += 1
                if i > width:
                    break
                slot = slot + 1 & slots - 1
            if table[slot] < 0:
                table[slot] = count
                count += 1
            number_of[row] = table[slot]
    return number_of, sums[:count]
