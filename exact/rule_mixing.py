"""The first step at which a user's sampler is within ε of ρ, or a proof that there is none.

Where every step keeps ρ, TV falls to 1 − |cell|/Z, the cell being the start's part of its periodic class.

Otherwise TV need not be monotone. With D a multiple of every period, μ⁽ⁿ⁾ approaches a cycle π⁽ⁿ⁾ of Dk
distributions, found by exact linear algebra. Both follow the same steps, so their distance never grows, and
TV(μ⁽ᵐ⁾, ρ) ≥ TV(π⁽ᵐ⁾, ρ) − TV(μ⁽ⁿ⁾, π⁽ⁿ⁾) for every m ≥ n. Once that exceeds ε all round
the cycle, "never" is proved.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import cast

import numpy as np
from flint import fmpq_mat, fmpz_mat

from exact.analyses.mixing import MixingTime
from exact.budget import Budget
from exact.errors import TooLarge
from exact.graph import Coloring
from exact.instance import Instance
from exact.rule_classes import classes
from exact.rule_runs import RuleRun, Step, greatest

TASK = "finding the sampler's limit"


def mixing_time(
    instance: Instance,
    states: Sequence[Coloring],
    factors: Sequence[Step],
    starts: Sequence[int],
    eps: Fraction,
    budget: Budget,
    *,
    worst: bool,
) -> MixingTime:
    """`factors` make one sweep. The distance at a step is the greatest over the starts."""
    known = MixingTime(instance, eps, worst, "bracket", None, 0, None, states[starts[0]], "exact TV so far")

    def never(start: int, method: str, limit: Fraction) -> MixingTime:
        return replace(known, status="never", lower=None, start=states[start], method=method, limit=limit)

    found, monotone = classes(factors), all(factor.keeps_rho() for factor in factors)
    if monotone:
        cell_size = {x: len(cell) for c in found for cell in c.cells for x in cell}
        start = min(starts, key=cell_size.__getitem__)
        if (floor := 1 - Fraction(cell_size[start], len(states))) > eps:
            return never(start, "communicating classes and their periods", floor)
    try:
        run = RuleRun.from_states(len(states), factors, starts, budget)
        run.require(2 * len(factors), 2 * len(factors))
    except TooLarge as refusal:
        if len(starts) == 1:
            raise
        # While one start is too far, so is the worst.
        one = mixing_time(instance, states, factors, starts[:1], eps, budget, worst=worst)
        if one.status == "never":
            return one
        return replace(known, lower=one.lower, method="exact TV from one start", reason=str(refusal))
    limit, warning = None, None
    if not monotone:
        warning = "some step does not keep ρ, so TV may rise above ε again"
        # The run may still come within ε where the limit is out of reach.
        with suppress(TooLarge):
            limit = _Limit(factors, [len(c.cells) for c in found if c.closed], starts, budget)
    try:
        while True:
            distances, n = run.tv(), run.step
            farthest = greatest(distances)
            if distances[farthest] <= eps:
                exact = replace(known, status="exact", steps=n, upper=n, method="exact TV", reason=warning)
                return replace(exact, limit=limit.tv if limit else None)
            known = replace(known, lower=n + 1, start=states[starts[farthest]])
            if limit and limit.keeps_away(run, eps):
                return never(starts[limit.column], "the exact limit of the distributions", limit.tv)
            run.advance_to(n + 1)
    except TooLarge as refusal:
        return replace(known, reason=str(refusal))


class _Limit:
    """The cycle that each start approaches. `tv` is the least, round the cycle, of the greatest TV."""

    def __init__(
        self, factors: Sequence[Step], periods: list[int], starts: Sequence[int], budget: Budget
    ) -> None:
        sweeps, nullity = math.lcm(*periods), sum(periods)
        size, length = factors[0].size, sweeps * len(factors)
        power = RuleRun.from_states(size, factors, range(size), budget)
        power.require(length, length)
        bits = sweeps * sum((factor.scale - 1).bit_length() for factor in factors) + 1
        # A minor of the matrix may have size × bits bits.
        budget.require(TASK, memory=size**2 * (200 + bits * (1 + nullity + len(starts)) // 8))
        budget.spend(TASK, size**3 * (3 + bits * min(nullity, 20) // 10))
        power.advance_to(length)

        # The limit of the powers projects onto the fixed vectors, along the image of the matrix less I.
        moved = fmpz_mat((power.masses - np.identity(size, dtype=object) * power.denominator).tolist())
        fixed, conserved = _kernel(moved), _kernel(moved.transpose()).transpose()
        columns = fmpz_mat([[row[x] for x in starts] for row in conserved.tolist()])
        masses, denominator = (
            fmpq_mat(fixed) * cast(fmpq_mat, (conserved * fixed).solve(columns))
        ).numer_denom()
        rows = np.array([[int(mass) for mass in row] for row in masses.tolist()], dtype=object)
        self._first = RuleRun(factors, rows, int(denominator), budget)

        cycle = RuleRun(factors, rows, int(denominator), budget)
        self._distances = []
        for step in range(length):
            cycle.advance_to(step)
            self._distances.append(cycle.tv())
        nearest = min(self._distances, key=max)
        self.column = greatest(nearest)
        self.tv = nearest[self.column]

    def keeps_away(self, run: RuleRun, eps: Fraction) -> bool:
        """Whether TV is now proved to exceed ε from here on."""
        if self.tv <= eps or run.step % len(self._distances):
            return False
        gaps = run.distances(self._first)
        return all(any(tv - gap > eps for tv, gap in zip(tvs, gaps, strict=True)) for tvs in self._distances)


def _kernel(matrix: fmpz_mat) -> fmpz_mat:
    """A basis of the null space, as columns."""
    basis, nullity = matrix.nullspace()
    return fmpz_mat([row[:nullity] for row in basis.tolist()])
