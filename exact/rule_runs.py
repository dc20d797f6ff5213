"""Distributions under a user's rule, from several starts at once."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from exact.analyses.curves import Point
from exact.analyses.distribution import Law
from exact.analyses.matrix import Factor
from exact.budget import Budget
from exact.coupling.grouping import Grouping, product_cost
from exact.graph import Coloring
from exact.instance import Instance
from exact.orbits import Array, Cost
from exact.rationals import fraction

TASK = "running the sampler"


class Step:
    """A sparse matrix that moves from `source` to `target` with probability `weight / scale`."""

    def __init__(self, size: int, source: Array, target: Array, weight: Array, scale: int) -> None:
        self.size, self.scale = size, scale
        self._by_target = Grouping(target, size)
        self.source, self.target, self.weight = (a[self._by_target.order] for a in (source, target, weight))

    @staticmethod
    def of(factor: Factor) -> "Step":
        size = len(factor.indptr) - 1
        source = np.repeat(np.arange(size), np.diff(factor.indptr))
        return Step(size, source, factor.columns, factor.numerators.astype(object), factor.denominator)

    def transposed(self) -> "Step":
        return Step(self.size, self.target, self.source, self.weight, self.scale)

    def keeps_rho(self) -> bool:
        return bool((self._by_target.sums(self.weight) == self.scale).all())

    def into(self, y: int) -> Iterator[tuple[int, int]]:
        """The sources and weights of the moves to y."""
        first, last = self.target.searchsorted([y, y + 1])
        return zip(self.source[first:last].tolist(), self.weight[first:last], strict=True)

    def push(self, masses: Array) -> Array:
        """The step applied to each column of integers. The denominator grows by `scale`."""
        return self._by_target.sums(masses[self.source] * self.weight[:, None])

    def cost(self, columns: int, bits: int) -> Cost:
        entries = columns * (len(self.source) + self.size)
        return Cost(
            entries * (64 + bits // 7), 20_000 + entries * product_cost(bits, self.scale.bit_length())
        )


class RuleRun:
    """One distribution in each column of `masses`, over one denominator. The factors repeat in turn."""

    def __init__(self, factors: Sequence[Step], masses: Array, denominator: int, budget: Budget) -> None:
        self.factors, self.masses, self.denominator, self.budget = factors, masses, denominator, budget
        self.step = 0

    @staticmethod
    def from_states(size: int, factors: Sequence[Step], starts: Sequence[int], budget: Budget) -> "RuleRun":
        budget.require(TASK, memory=200 * size * len(starts), operations=200 * size * len(starts))
        masses = np.zeros((size, len(starts)), dtype=object)
        masses[list(starts), range(len(starts))] = 1
        return RuleRun(factors, masses, 1, budget)

    def require(self, steps: int, distances: int = 0) -> None:
        """Refuse now if that many more steps, with that many distances, will not fit."""
        if not steps:
            return
        growth = sum((factor.scale - 1).bit_length() for factor in self.factors) * steps // len(self.factors)
        bits, columns = self.denominator.bit_length(), self.masses.shape[1]
        each = sum(factor.cost(columns, bits + growth // 2).operations for factor in self.factors)
        self.budget.require(
            TASK,
            memory=max(f.cost(columns, bits + growth).memory for f in self.factors)
            + distances * (growth // 4 + 200),
            operations=each * steps // len(self.factors) + distances * self._measuring(bits + growth // 2),
        )

    def advance_to(self, step: int) -> None:
        while self.step < step:
            factor = self.factors[self.step % len(self.factors)]
            memory, operations = factor.cost(self.masses.shape[1], self.denominator.bit_length())
            self.budget.require(TASK, memory=memory)
            self.budget.spend(TASK, operations)
            self.masses, self.denominator = factor.push(self.masses), self.denominator * factor.scale
            self.step += 1

    def tv(self) -> list[Fraction]:
        """Each column's distance from ρ."""
        return self._distances(1, len(self.masses))

    def distances(self, other: "RuleRun") -> list[Fraction]:
        """Each column's distance from the same column of another run."""
        return self._distances(other.masses, other.denominator)

    def _distances(self, masses: Array | int, denominator: int) -> list[Fraction]:
        self.budget.spend(TASK, self._measuring(self.denominator.bit_length() + denominator.bit_length()))
        gaps = np.abs(self.masses * denominator - masses * self.denominator).sum(axis=0)
        return [fraction(gap, 2 * denominator * self.denominator) for gap in gaps]

    def _measuring(self, bits: int) -> int:
        size, columns = map(int, self.masses.shape)
        return 20_000 + columns * (size * (150 + bits // 8) + 5000 + 10 * bits)


def curve(run: RuleRun, starts: Sequence[Coloring], reported: range) -> Iterator[Point]:
    """The greatest TV after each of those steps, where `starts` belong to the run's columns."""
    run.require(reported[-1], reported[-1] // reported.step)
    for step in reported:
        run.advance_to(step)
        distances = run.tv()
        worst = greatest(distances)
        yield Point(step, distances[worst], starts[worst])


class RuleDistribution(Law):
    """The law after `steps` steps from `start`. `read` checks a colouring that a user gives."""

    def __init__(
        self,
        instance: Instance,
        states: Sequence[Coloring],
        start: Coloring,
        run: RuleRun,
        read: Callable[[Any], Coloring],
    ) -> None:
        self._read, total = read, len(states)
        masses = run.masses[:, 0]
        self._law = {x: fraction(mass, run.denominator) for x, mass in zip(states, masses, strict=True)}
        heavy = masses[masses * total > run.denominator]
        mu, rho = fraction(heavy.sum(), run.denominator), Fraction(len(heavy), total)
        super().__init__(instance, start, run.step, total, mu, rho)

    def probability(self, coloring: Any) -> Fraction:
        return self._law.get(self._read(coloring), Fraction(0))

    def as_dict(self) -> dict[Coloring, Fraction]:
        return dict(self._law)


def greatest(values: Sequence[Fraction]) -> int:
    """The place of the first maximum."""
    return max(range(len(values)), key=values.__getitem__)
