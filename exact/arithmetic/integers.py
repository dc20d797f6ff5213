"""Runs in exact integers over one denominator."""

import math
import operator
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from exact.arithmetic.limbs import BITS, from_limbs, least_rows, multiply, sum_from, to_limbs
from exact.arithmetic.run import Buffers, Run, Work, forecast
from exact.budget import Cost
from exact.errors import TooLarge
from exact.machine import Array, in_parallel
from exact.process.process import Process
from exact.rationals import fraction
from exact.spaces.layer import Census, Layer
from exact.spaces.space import Space
from exact.spaces.step import Step

_TASK = "computing exact distributions"


class Integers(NamedTuple):
    """A numerator for each row, and a 0 after the last. None has more than `bits` bits."""

    limbs: Array
    denominator: int
    bits: int

    @staticmethod
    def of(numerators: Sequence[int], denominator: int = 1) -> "Integers":
        bits = max(max(numerators).bit_length(), 1)
        return Integers(to_limbs([*numerators, 0], _limbs(bits)), denominator, bits)

    @staticmethod
    def point(rows: int, row: int, denominator: int = 1) -> "Integers":
        limbs = np.zeros((rows + 1, 1), np.uint64)
        limbs[row] = 1
        return Integers(limbs, denominator, 1)

    def numerators(self, rows: Array | list[int] | slice = slice(-1)) -> list[int]:
        return from_limbs(self.limbs[rows])

    def sums(self, kinds: Array, count: int) -> list[int]:
        """Of the numerators of each kind."""
        return from_limbs(sum_from(kinds, count, self.limbs, to_limbs([0], self.limbs.shape[1] + 1))[:, :-1])


def _limbs(bits: int) -> int:
    return (bits + BITS - 1) // BITS or 1


def _prepare(space: Space, step: Step) -> tuple[Array, int]:
    """The weights as limbs, and the most bits by which the step lengthens a number."""
    # Many unlike denominators, as from a weight for each edge, make every scaled weight long. Refuse before that.
    scale, count = 1, int(step.offsets[-1])
    for i, (_, denominator) in enumerate(step.weights if count > 100 else (), 1):
        scale = math.lcm(scale, denominator)
        if (memory := count * scale.bit_length() // 2) > space.budget.memory:
            space.budget.require(_TASK, memory=memory * len(step.weights) // i)
    space.budget.spend(_TASK, count * (scale.bit_length() // 4))
    scaled = step.scaled()
    largest = max(map(sum, scaled), default=0)
    limbs = 1 if largest < 2**64 else _limbs(largest.bit_length())
    if limbs > 1 and limbs * max(map(len, scaled)) >= 2 ** (128 - 2 * BITS):
        raise TooLarge("a step has too many entries with weights this long.")
    return to_limbs([n for numerators in scaled for n in numerators], limbs), max(largest - 1, 0).bit_length()


def apply(space: Space, step: Step, x: Integers, buffers: Buffers, anchor: Integers) -> Integers:
    """A large result is in one of the buffers that neither x nor the anchor is in."""
    weights, growth = step.cache.get("limbs") or step.cache.setdefault("limbs", _prepare(space, step))
    limbs, rows = (x.bits + growth + BITS - 1) // BITS or 1, len(step.kinds)
    operations = _step_operations(rows, len(step.sources), limbs, weights.shape[1])
    if operations < 100_000:
        space.budget.spend(_TASK, operations)
        out = np.empty((rows + 1, limbs), np.uint64)
        top = multiply(step.kinds, step.sources, step.offsets, weights, x.limbs, out, (0, rows, 0))
    else:
        out = buffers.take((rows + 1) * limbs, x.limbs, anchor.limbs).reshape(-1, limbs)
        space.book(_TASK, operations, buffers.memory)
        work = partial(multiply, step.kinds, step.sources, step.offsets, weights, x.limbs, out)
        top = max(in_parallel(work, step.chunks, space.threads if operations > 400_000 else 1))
    return Integers(out, x.denominator * step.scale, BITS * (limbs - 1) + top.bit_length())


def push(space: Space, steps: Sequence[Step], x: Integers) -> Integers:
    buffers = Buffers()
    for step in steps:
        x = apply(space, step, x, buffers, x)
    return x


def target_values(process: Process, layer: Layer) -> Integers:
    """ρ, on a layer without pinned vertices."""
    kinds, masses, total = process.space.census(layer)
    values = Integers.of(masses if process.factors(layer) else [1] * len(masses), total)
    return values._replace(limbs=values.limbs[np.append(kinds, -1)])


def dense(space: Space, steps: Sequence[Step], columns: int) -> tuple[Array, int]:
    """The product of the steps: a matrix of Python integers, with a column for each source, and its denominator.

    Each row of the matrix is pushed through as one long number, with a field of limbs for each column.
    """
    field = _limbs(1 + sum(_prepare(space, step)[1] for step in steps))
    rows = steps[-1].rows if steps else columns
    space.book(
        "multiplying out the steps", rows * columns * (60 + 30 * field), rows * columns * (60 + 30 * field)
    )
    limbs = np.zeros((columns + 1, columns * field), np.uint64)
    limbs[range(columns), range(0, columns * field, field)] = 1
    x = push(space, steps, Integers(limbs, 1, (columns - 1) * field * BITS + 1))
    limbs = np.zeros((rows, columns * field), np.uint64)
    limbs[:, : x.limbs.shape[1]] = x.limbs[:-1, : columns * field]
    return np.array(from_limbs(limbs.reshape(-1, field)), object).reshape(rows, columns), x.denominator


class ExactRun(Run[Integers]):
    """From the process's first start, or from the values given."""

    def __init__(self, process: Process, values: Integers | None = None) -> None:
        if values is None:
            layer, rows, denominators = process.beginning()
            values = Integers.point(len(layer), rows[0], denominators[0])
        super().__init__(process, values)

    def apply(self, step: Step, values: Integers) -> Integers:
        return apply(self.space, step, values, self.buffers, self.anchor)

    def tv(self, n: int, stride: int | None = None) -> Fraction:
        (values, layer), parts = self.at(n, stride), self.process.copies(n)[0]
        mu, rho, _ = self.heavy(values, layer, parts)
        parts *= self.space.total
        return fraction(mu * parts - rho * values.denominator, values.denominator * parts)

    def mass(self, values: Integers, layer: Layer) -> int:
        """The total probability, times the denominator."""
        kinds, masses, _ = self.space.census(layer)
        return sum(map(operator.mul, self.process.factors(layer) or masses, values.sums(kinds, len(masses))))

    def heavy(
        self, values: Integers, layer: Layer, copies: int = 1, census: Census | None = None
    ) -> tuple[int, int, int]:
        """For the event A = {μ > ρ}: μ(A) times the denominator, its weight, and its rows.

        A density may be weighed by another `census`, such as the one that counts states.
        """
        (kinds, masses, _), factors = census or self.space.census(layer), self.process.factors(layer)
        parts, limbs = self.space.total * copies, values.limbs.shape[1]
        self.budget.spend(_TASK, _measuring_operations(len(layer), limbs) + len(masses) * (1000 + 50 * limbs))
        # The thresholds have one more limb, since they may be above every value.
        least = [
            min(values.denominator * mass // parts + 1, 1 << BITS * limbs)
            for mass in (masses if factors else [1])
        ]
        thresholds = to_limbs(least, limbs + 1)
        sums, *others = in_parallel(
            lambda r: sum_from(kinds[r : r + 2**17], len(masses), values.limbs[r:], thresholds),
            range(0, len(layer), 2**17),
            self.space.threads,
        )
        totals, counts = from_limbs(sums[:, :-1]), sums[:, -1].tolist()
        for sums in others:
            totals = [*map(operator.add, totals, from_limbs(sums[:, :-1]))]
            counts = [*map(operator.add, counts, sums[:, -1].tolist())]
        return (
            sum(map(operator.mul, factors or masses, totals)),
            sum(map(operator.mul, masses, counts)),
            sum(counts),
        )

    def separation(self, n: int, stride: int | None = None) -> Fraction:
        """max_y (1 − μ(y)/ρ(y))."""
        values, layer = self.at(n, stride)
        (kinds, masses, listed), factors = self.space.census(layer), self.process.factors(layer)
        if listed < self.space.total or self.process.copies(n)[0] > 1:
            return Fraction(1)
        self.budget.spend(_TASK, _measuring_operations(len(layer), values.limbs.shape[1]))
        least = values.numerators(least_rows(kinds, len(masses), values.limbs))
        ratio = (
            min(Fraction(y, mass) for y, mass in zip(least, masses, strict=True) if mass)
            if factors
            else min(least)
        )
        return 1 - fraction(ratio.numerator * listed, ratio.denominator * values.denominator)


def _step_operations(rows: int, entries: int, limbs: int, weight_limbs: int) -> int:
    return 8000 + rows * (2 + limbs) + entries * (1 + limbs * (2 * weight_limbs - 1)) // 2


def _measuring_operations(rows: int, limbs: int) -> int:
    """With the reduction of the fraction."""
    return 40_000 + rows * (5 + limbs) + 70 * limbs * math.isqrt(limbs)


def _cost(work: Work, measured: range) -> Cost:
    longer, distances = work.longer, (measured[-1] - measured[0]) // measured.step + 1

    def limbs(bits: int) -> int:
        return _limbs(bits * longer.numerator // longer.denominator)

    running = sum(
        _step_operations(e.rows, e.entries, limbs(bits), _limbs(e.bits - 8)) for e, bits in work.steps
    )
    measuring = sum(_measuring_operations(rows, limbs(bits)) for rows, bits in work.measured) // len(
        work.measured
    )
    # The three buffers hold the results of the largest steps, each as long as it is the last time.
    buffers = sorted({id(e): 8 * e.rows * limbs(bits) for e, bits in work.steps}.values())[-3:]
    memory = sum(buffers) + distances * (200 + 8 * limbs(work.measured[-1][1]))
    return Cost(
        work.building.memory + memory,
        work.building.operations + int(running * longer) + measuring * distances,
    )


def exact_cost(process: Process, measured: range) -> tuple[Cost, int]:
    """Of a run that measures after these steps, and the operations of each further run like it in the same space."""
    cost = _cost(work := forecast(process, measured), measured)
    return cost, cost.operations - work.building.operations


def checked_run(process: Process, measured: range) -> ExactRun:
    """A run, unless measuring after these steps is out of reach."""
    budget = process.space.budget
    memory, operations = _cost(forecast(process, measured, roughly=True), measured)
    if memory > min(budget.memory, 2**32) or budget.spent + operations > budget.total:
        (memory, operations), _ = exact_cost(process, measured)
        budget.require(process.space.task(process.space.orbits), memory=memory, operations=operations)
    return ExactRun(process)
