"""A run of the chain in exact integers over one denominator."""

import math
from fractions import Fraction

import numpy as np
from flint import fmpz

from exact.errors import TooLarge
from exact.fibres import Layer
from exact.graph import Graph
from exact.limbs import apply_gather, from_limbs, sum_above, to_limbs
from exact.machine import WORDS, in_parallel
from exact.orbits import Array, Cost, Size
from exact.rationals import fraction
from exact.starts import Start
from exact.steps import Gather, Schedule, Space, step_size

_TASK = "computing exact distributions"
_WORTH_A_THREAD = 600_000


class ExactRun:
    """μ⁽ⁿ⁾ from one start, for n = 0, 1, 2, …."""

    def __init__(self, space: Space, start: Start) -> None:
        self.space, self.start, self.step = space, start, 0
        widest = (
            space.orbits.labels if space.schedule.updates else max(space.orbits.labels, space.orbits.graph.k)
        )
        if widest >= 2**15:
            raise TooLarge(f"exact distributions are limited to {2**15 - 1} vertices.")
        self.bits = 56 if widest < 2**7 else 48
        row = int(self.layer.row_of[space.orbits.locate(start.coloring, start.names)])
        self.denominator = self.layer.size_of(row)
        self._length, self._limbs = 1, 1
        self._values, self._spare = np.zeros(self.layer.rows + WORDS, np.uint64), np.empty(0, np.uint64)
        self._values[row] = 1

    @property
    def layer(self) -> Layer:
        return self.space.layer(self.step)

    def advance_to(self, step: int) -> None:
        while self.step < step:
            self.step += 1
            # The run began with the start spread over its fibre, which is all that a first update does.
            if self.step > 1 or self.space.schedule.updates is None:
                for gather in self.space.step(self.step):
                    self._apply(gather)

    def _apply(self, gather: Gather) -> None:
        bits, budget = self.bits, self.space.budget
        # An average is at most the largest value, so the numerators grow by at most the scale.
        limbs = max(self._limbs, -(-(self._length + (gather.scale - 1).bit_length()) // bits))
        if "limbs" not in gather.cache:
            weights = [weight for pair in gather.weights for weight in pair]
            if gather.scale < 2**63:  # A row's weights add up to the scale, so its carry still fits a word.
                gather.cache["limbs"] = np.array(weights, np.uint64).reshape(-1, 1)
            else:
                gather.cache["limbs"] = to_limbs(weights, -(-gather.scale.bit_length() // bits), bits)
        multipliers = gather.cache["limbs"]
        work = _step_operations(Size(len(gather.sources), gather.rows), limbs, multipliers.shape[1])
        budget.spend(_TASK, work)
        if len(self._spare) < gather.rows * limbs + WORDS:
            budget.require(_TASK, memory=self.space.memory + 16 * self.space.rows * limbs)
            # Pages that are never written cost nothing, so leave room to grow.
            self._spare = np.empty(self.space.rows * (limbs + limbs // 2 + 3) + WORDS, np.uint64)
        arguments = self._spare, limbs, self._values, self._limbs, gather.sources, multipliers, bits
        if work < _WORTH_A_THREAD:
            top = apply_gather(gather.segments, *arguments)
        else:
            top = max(
                in_parallel(lambda part: apply_gather(part, *arguments), gather.parts(self.space.threads))
            )
        self._values, self._spare, self._limbs = self._spare, self._values, limbs
        self._length = bits * (limbs - 1) + top.bit_length()
        self.denominator *= gather.scale

    def _table(self) -> Array:
        return self._values[: self.layer.rows * self._limbs].reshape(-1, self._limbs)

    def numerators(self, rows: Array) -> list[int]:
        """The probability of one colouring in each row, times the denominator."""
        return from_limbs(self._table()[rows], self.bits)

    def least(self) -> int:
        """The smallest of the numerators."""
        rows = self._table()
        self.space.budget.spend(_TASK, _tv_operations(*rows.shape))
        rows = rows[rows[:, -1] == rows[:, -1].min()]
        # With the highest byte first, numbers of one length are ordered as their bytes are.
        texts = np.ascontiguousarray(rows[:, ::-1], ">u8").view(f"S{8 * self._limbs}")
        return from_limbs(rows[[texts.argmin()]], self.bits)[0]

    def heavy(self) -> tuple[Fraction, Fraction]:
        """μ(A) and ρ(A) for the event A = {μ > ρ}."""
        mass, count, parts = self._heavy()
        return fraction(mass, self.denominator), fraction(count, parts)

    def tv(self) -> Fraction:
        self.space.budget.spend(_TASK, _reducing_operations(self._limbs))
        return fraction(*self._tv())

    def exceeds(self, eps: Fraction) -> bool:
        """Whether TV > ε. This spares reducing the fraction."""
        top, bottom = self._tv()
        return bool(fmpz(top) * eps.denominator > fmpz(bottom) * eps.numerator)

    def _tv(self) -> tuple[int, int]:
        mass, count, parts = self._heavy()
        return mass * parts - count * self.denominator, self.denominator * parts

    def _heavy(self) -> tuple[int, int, int]:
        """Integers with μ(A) = mass / denominator and ρ(A) = count / parts."""
        total = self.space.orbits.colorings
        if self.step == 0:
            return (self.denominator, 1, total) if total > 1 else (0, 0, 1)
        layer, limbs, bits = self.layer, self._limbs, self.bits
        parts = total * self.start.copies(self.space.q, self.step)
        self.space.budget.spend(_TASK, _tv_operations(layer.rows, limbs))
        # The threshold is at most the mean value, so it fits in as many limbs.
        threshold = to_limbs([self.denominator // parts], limbs, bits)[0]
        counts, sums = sum_above(layer.segments, len(layer.kinds), self._values, threshold, bits)
        mass = sum(size * part for size, part in zip(layer.sizes, from_limbs(sums, bits), strict=True))
        return mass, sum(size * n for size, n in zip(layer.sizes, counts.tolist(), strict=True)), parts


def exact_cost(graph: Graph, q: int, schedule: Schedule, steps: int, distances: int, size: Size) -> Cost:
    """The cost of one run that measures TV `distances` times."""
    degrees = range(graph.k) if schedule.updates is None else schedule.updates
    growth = {d: _bits_a_step(q, d) for d in {len(graph.adjacency[v]) for v in degrees}} or {0: 0}
    if schedule.updates:
        bits = sum(growth[len(graph.adjacency[v])] for v in degrees) // len(degrees)
    else:
        bits = max(growth.values()) + graph.k.bit_length()
    limbs = bits * steps // 56 + 1
    each = step_size(graph.k, schedule, size)
    operations = steps * _step_operations(each, limbs // 2 + 1, 1 if bits < 64 else bits // 56 + 1)
    operations += distances * (
        _tv_operations(size.fibres, limbs // 2 + 1) + _reducing_operations(limbs // 2 + 1)
    )
    return Cost(16 * each.fibres * limbs + distances * (8 * limbs + 200), operations)


def _bits_a_step(q: int, degree: int) -> int:
    """About the length of the lcm of a vertex's free-colour counts."""
    counts = range(max(q - degree, 1), q + (degree == 0))
    return math.lcm(*counts[-64:]).bit_length()


def _step_operations(size: Size, limbs: int, multiplier_limbs: int) -> int:
    return 6000 + size.orbits * (2 + limbs) // 2 + size.fibres * (2 + 2 * limbs * multiplier_limbs)


def _tv_operations(rows: int, limbs: int) -> int:
    return 40_000 + rows * (6 + limbs) + 300 * limbs


def _reducing_operations(limbs: int) -> int:
    return 70 * limbs * math.isqrt(limbs)
