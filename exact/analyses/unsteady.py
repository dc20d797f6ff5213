"""The first step at which TV ≤ ε, or a proof that there is none, where TV need not fall.

With D a multiple of every period, μ⁽ⁿ⁾ approaches a cycle π⁽ⁿ⁾ that repeats after D periods, and is found by exact
linear algebra. Both follow the same steps, so their distance never grows, and
TV(μ⁽ᵐ⁾, ρ) ≥ TV(π⁽ᵐ⁾, ρ) − TV(μ⁽ⁿ⁾, π⁽ⁿ⁾) for every m ≥ n. Once that exceeds ε all round the cycle, "never" is proved.
"""

import math
from contextlib import suppress
from fractions import Fraction
from typing import cast

import numpy as np
from flint import fmpq_mat, fmpz_mat

from exact.analyses.classes import Classes
from exact.arithmetic.integers import ExactRun, Integers, dense
from exact.budget import Budget
from exact.errors import TooLarge
from exact.graph import Coloring
from exact.instance import Instance
from exact.rationals import fraction

_TASK = "finding the chain's limit"


class Unsteady:
    """For a rule that is not reversible. No step before `steps` has TV ≤ ε, and at the last of them `start` is too far.

    `limit` is the lower limit of the greatest TV over the starts, if that is within reach.
    """

    def __init__(
        self, instance: Instance, eps: Fraction, start: Coloring, worst: bool, budget: Budget
    ) -> None:
        self.eps, self.budget, self.worst, self.unit = eps, budget, worst, instance.schedule.stride
        self.steps, self.start = 0, start
        self.limit: Fraction | None = None
        self._classes = Classes(instance, budget)
        self._process, self._states = self._classes.process, self._classes.space.states(self._classes.layer)

    def run(self) -> bool:
        """Whether TV ever comes within ε."""
        size = len(self._states)
        rows = (
            sorted(range(size), key=self._states.__getitem__)
            if self.worst
            else [self._states.index(self.start)]
        )
        try:
            entries = sum(len(step.sources) + 20_000 for step in self._classes.steps)
            self.budget.require(
                "trying every start",
                memory=len(rows) * (size * 200 + 20_000),
                operations=10 * len(rows) * entries,
            )
        except TooLarge:
            # While one start is too far, so is the worst.
            if self.worst and not self._follow(rows[:1]):
                return False
            raise
        return self._follow(rows)

    def _follow(self, rows: list[int]) -> bool:
        runs = [ExactRun(self._process, Integers.point(len(self._states), row)) for row in rows]
        cycle: list[list[Fraction]] = []
        # The run may still come within ε where the limit is out of reach.
        with suppress(TooLarge):
            limits, length = self._limits(rows)
            own = {id(limit): ExactRun(self._process, limit) for limit in limits}
            for n in range(0, length, self.unit):
                distances = {key: run.tv(n) for key, run in own.items()}
                cycle.append([distances[id(limit)] for limit in limits])
            self.limit = min(map(max, cycle))
        far = 0
        while True:
            # Usually the start that was too far a step ago still is, and the others need not be looked at.
            found = next((i for i in [far, *range(len(runs))] if runs[i].tv(self.steps) > self.eps), None)
            if found is None:
                return True
            far, self.start = found, self._states[rows[found]]
            if self.limit is not None and self.limit > self.eps and self.steps % length == 0:
                farthest = [tvs.index(max(tvs)) for tvs in cycle]
                gaps = {i: self._distance(runs[i].at(self.steps)[0], limits[i]) for i in set(farthest)}
                if all(tvs[i] - gaps[i] > self.eps for tvs, i in zip(cycle, farthest, strict=True)):
                    self.start = self._states[rows[farthest[[*map(max, cycle)].index(self.limit)]]]
                    return False
            self.steps += self.unit

    def _distance(self, x: Integers, y: Integers) -> Fraction:
        self.budget.spend(_TASK, len(self._states) * (300 + (x.bits + y.bits) // 4))
        gaps = (
            abs(a * y.denominator - b * x.denominator)
            for a, b in zip(x.numerators(), y.numerators(), strict=True)
        )
        return fraction(sum(gaps), 2 * x.denominator * y.denominator)

    def _limits(self, rows: list[int]) -> tuple[list[Integers], int]:
        """π⁽⁰⁾ for each start, one object for equal ones, and the steps after which it comes round."""
        found, steps, size = self._classes.found, self._classes.steps, len(self._states)
        periods = found.period[found.closed].tolist()
        repeats, nullity = math.lcm(*periods), sum(periods)
        bits = repeats * sum((step.scale - 1).bit_length() for step in steps) + 1
        # A minor of the matrix may have size × bits bits.
        memory = size**2 * (200 + bits * (1 + nullity + len(rows)) // 8)
        self._process.space.book(_TASK, size**3 * (3 + bits * min(nullity, 20) // 10), memory)
        power, scale = dense(self._process.space, steps * repeats, size)

        # The limit of the powers projects onto the fixed vectors, along the image of the matrix less I.
        moved = fmpz_mat((power - np.identity(size, dtype=object) * scale).tolist())
        fixed, conserved = _kernel(moved), _kernel(moved.transpose()).transpose()
        columns = fmpz_mat([[row[x] for x in rows] for row in conserved.tolist()])
        shares = cast(fmpq_mat, (conserved * fixed).solve(columns)).transpose().tolist()
        limits: dict[tuple[object, ...], Integers] = {}
        for share in map(tuple, shares):
            if share not in limits:
                masses, denominator = (fmpq_mat(fixed) * fmpq_mat(nullity, 1, share)).numer_denom()
                limits[share] = Integers.of([*map(int, masses.entries())], int(denominator))
        return [limits[tuple(share)] for share in shares], repeats * self._process.scan.period


def _kernel(matrix: fmpz_mat) -> fmpz_mat:
    """A basis of the null space, as columns."""
    basis, nullity = matrix.nullspace()
    return fmpz_mat([row[:nullity] for row in basis.tolist()])
