"""A run of the chain with q left as a symbol.

With enough colours the layers no longer depend on q, and every weight is a polynomial in it with small coefficients.
So the process is built at one very large q, a power of 2, and each polynomial is read off the digits of its value.
The same recurrence is right for each integer q ≥ k: every vertex then has a free colour, and an orbit that needs more
than q colours has weight 0.

Few rows differ in value, so a row holds only the number of its polynomial, and each is computed once.
"""

import math
from typing import NamedTuple

import numpy as np
from flint import fmpz_poly

from exact.arithmetic.run import Run, forecast
from exact.budget import Cost
from exact.graph import Graph
from exact.machine import Array, kernel
from exact.process.process import Process
from exact.spaces.rows import distinct
from exact.spaces.step import Step
from symbolic.every_q.polynomials import RationalFunction, product_cost, settled_from, shift_cost, words

_TASK = "computing with polynomials in q"
_ONE = fmpz_poly(1)


def large_q(graph: Graph) -> int:
    """Far above any coefficient of a sum over the partitions of products of k factors q − j with j ≤ 2k."""
    return 1 << graph.k * (2 * graph.k.bit_length() + 3) + 8


def polynomial(value: int, q: int) -> fmpz_poly:
    """The polynomial with coefficients between −q/2 and q/2 that has this value at q."""
    coefficients = []
    while value:
        coefficients.append((value + q // 2) % q - q // 2)
        value = (value - coefficients[-1]) // q
    return fmpz_poly(coefficients)


def least_cost(process: Process, steps: int) -> tuple[Cost, int]:
    """Of a first run and of each further one, if rows had only two values that grew as slowly as on one edge."""
    work, last = forecast(process, range(steps, steps + 1)), steps * (steps // 64 + 1) // 4
    each = int(
        sum(_matching_cost(e.rows, e.entries) for e, _ in work.steps) * work.longer
    ) + 2 * steps * _value_cost(2, last // 3)
    memory = max(e.rows for e, _ in work.steps) * 4 * (2 * process.instance.k + 12) + 32 * last
    return Cost(work.building.memory + memory, work.building.operations + each), each


def _matching_cost(rows: int, entries: int) -> int:
    return 20_000 + 8 * entries + 20 * rows


def _value_cost(width: int, size: int) -> int:
    """One average of `width` polynomials with that many words."""
    return 4000 + (width + 6) * (200 + 6 * size)


class Polynomials(NamedTuple):
    """Row r has the value `values[value_of[r]]` / `denominator`. Value 0 is 0, and follows the last row."""

    value_of: Array
    values: list[fmpz_poly]
    denominator: fmpz_poly


class PolynomialRun(Run[Polynomials]):
    """From the process's first start, for `last` steps."""

    def __init__(self, process: Process, last: int) -> None:
        layer, rows, denominators = process.beginning()
        value_of, self._q = np.zeros(len(layer) + 1, np.int32), process.instance.q
        value_of[rows[0]], self._last, self._made = 1, last, 0
        super().__init__(
            process, Polynomials(value_of, [fmpz_poly(), _ONE], polynomial(denominators[0], self._q))
        )

    def _weights(
        self, step: Step
    ) -> tuple[list[tuple[int, fmpz_poly, list[tuple[int, fmpz_poly]]]], fmpz_poly, Array]:
        """Each kind's width, share of the scale and numerators other than 1; the scale; and which are 1."""
        if "polynomials" not in step.cache:
            counts = {d: polynomial(d, self._q) for _, d in step.weights}
            scale = math.prod(counts.values(), start=_ONE)
            kinds = [
                (
                    len(row),
                    scale // counts[d],
                    [(i, polynomial(n, self._q)) for i, n in enumerate(row) if n != 1],
                )
                for row, d in step.weights
            ]
            step.cache["polynomials"] = (
                kinds,
                scale,
                np.array([n == 1 for row, _ in step.weights for n in row], bool),
            )
        return step.cache["polynomials"]  # type: ignore[no-any-return]

    def apply(self, step: Step, values: Polynomials) -> Polynomials:
        (kinds, scale, plain), old = self._weights(step), values.values
        widest = max(width for width, _, _ in kinds)
        self.space.book(_TASK, _matching_cost(step.rows, len(step.sources)), step.rows * 4 * (widest + 8))
        sums = _sums(step.kinds, step.sources, step.offsets, plain, values.value_of, widest)
        number_of, firsts = distinct(sums, np.arange(widest + 1))
        self._book(values, len(firsts), len(step.sources) // step.rows)
        new, numbers = [fmpz_poly()], []
        by_sample: dict[int, int] = {0: 0}
        for kind, *places in sums[firsts].tolist():
            width, share, weighted = kinds[kind]
            terms = [old[i] for i in places[:width]]
            for i, weight in weighted:
                terms[i] *= weight
            value = sum(terms[1:], terms[0]) * share if terms else new[0]
            # A sample only suggests which earlier value this one may equal.
            number = by_sample.setdefault(hash(value(1021)), len(new))
            if number == len(new) or new[number] != value:
                number = len(new)
                new.append(value)
            numbers.append(number)
        return Polynomials(
            np.append(np.array(numbers, np.int32)[number_of], np.int32(0)), new, values.denominator * scale
        )

    def _book(self, values: Polynomials, count: int, width: int) -> None:
        """Book this step, and refuse now if the rest of the run cannot fit."""
        size, last, self._made = words(values.denominator), self._last, self._made + 1
        self.space.book(_TASK, count * _value_cost(width, size), 2 * count * (200 + 24 * size))
        if self._made > 3 * self.space.graph.k:
            # By now the number of values is steady, and degrees and coefficients grow in step with the run.
            degree, bits = values.denominator.degree(), values.denominator.height_bits()
            final = degree * last // self._made * (bits * last // self._made // 64 + 1)
            count = min(count, len(values.values))
            operations = (last - self._made) * _value_cost(width, final // 3) + shift_cost(final)
            self.budget.require(_TASK, memory=16 * count * final, operations=count * operations // 2)

    def tv(self, low: int) -> tuple[RationalFunction, int]:
        """TV for large q, and an integer, at least `low` and k, from which on that is its value.

        TV is μ(A) − ρ(A) for A = {μ > ρ}, and A is the same wherever no μ − ρ has yet to change its sign.
        """
        (value_of, values, denominator), layer = self.at(self._last)
        (kinds, masses, _), budget, size = self.space.census(layer), self.budget, words(denominator)
        parts = polynomial(self.space.total, self._q) * polynomial(
            self.process.copies(self._last)[0], self._q
        )
        budget.spend(_TASK, _matching_cost(len(layer), 0) + len(values) * product_cost(size))
        budget.require(_TASK, operations=(len(values) + 2) * shift_cost(size))
        gaps = [value * parts - denominator for value in values]

        heavy = np.array([gap.leading_coefficient() > 0 for gap in gaps])[value_of[:-1]]
        pairs = kinds[heavy].astype(np.int64) * len(gaps) + value_of[:-1][heavy]
        totals = [fmpz_poly() for _ in masses]
        for pair, count in zip(*(a.tolist() for a in np.unique(pairs, return_counts=True)), strict=True):
            totals[pair // len(gaps)] += count * gaps[pair % len(gaps)]
        excess = sum(
            (polynomial(mass, self._q) * total for mass, total in zip(masses, totals, strict=True)),
            fmpz_poly(),
        )
        # The value 0 is below ρ at every q.
        threshold = settled_from(gaps[1:], max(low, self.space.graph.k), budget)
        return RationalFunction(excess, denominator * parts), threshold


@kernel
def _sums(kinds: Array, sources: Array, offsets: Array, plain: Array, value_of: Array, widest: int) -> Array:
    """For each row, its kind and the numbers of the values that it adds. Adjacent ones of weight 1 are put in order."""
    sums, entry = np.zeros((len(kinds), widest + 1), np.int32), 0
    for row in range(len(kinds)):
        sums[row, 0], first = kinds[row], offsets[kinds[row]]
        for i in range(offsets[kinds[row] + 1] - first):
            value, j = value_of[sources[entry]], i
            while j and plain[first + j] and plain[first + j - 1] and sums[row, j] > value:
                sums[row, j + 1] = sums[row, j]
                j -= 1
            sums[row, j + 1] = value
            entry += 1
    return sums
