"""Stationarity, classes, period and reversibility of a user's sampler, each with its witness."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from exact.analyses.classes import ClassSize
from exact.analyses.structure import Pair, Structure, Witnesses
from exact.budget import Budget
from exact.graph import Coloring
from exact.instance import Instance
from exact.rationals import fraction
from exact.rule_classes import classes
from exact.rule_runs import RuleRun, Step


@dataclass(frozen=True)
class CommunicatingClass:
    """`period` is in sweeps, or None for a state that is never seen again. Not `closed` means transient."""

    states: tuple[Coloring, ...]
    closed: bool
    period: int | None

    def __repr__(self) -> str:
        return f"CommunicatingClass(size={len(self.states)}, closed={self.closed}, period={self.period})"


@dataclass(frozen=True)
class RuleStructure(Structure):
    """The structure of one sweep P.

    `period` is the least common multiple of the closed classes' periods, `transient` counts the states
    outside them, and a frozen colouring is a closed class of one. `reversible` is meant with respect to ρ.
    `witness_mass` is ρP at `witnesses.not_stationary`, where it differs most from 1/Z. `unbalanced` lists the
    vertices whose own step does not keep ρ; the sweep may keep it all the same.
    """

    period: int
    transient: int
    witness_mass: Fraction | None
    unbalanced: tuple[Hashable, ...]
    partition: tuple[CommunicatingClass, ...]


def structure(
    instance: Instance, states: Sequence[Coloring], sweep: Sequence[Step], budget: Budget
) -> RuleStructure:
    size, moves = len(states), sum(len(step.source) for step in sweep)
    budget.require("finding the classes", memory=100 * moves)
    budget.spend("finding the classes", 300 * moves)
    partition = [
        CommunicatingClass(tuple(states[x] for x in c.members), c.closed, c.period) for c in classes(sweep)
    ]
    closed = [c for c in partition if c.closed]
    frozen = [c.states[0] for c in closed if len(c.states) == 1]
    periodic = next((c.states[0] for c in closed if c.period != 1), None)
    apart = next(((closed[0].states[0], c.states[0]) for c in partition if c is not closed[0]), None)
    counts = Counter(len(c.states) for c in partition)
    examples = {len(c.states): c.states[0] for c in reversed(partition)}

    rho = RuleRun(sweep, np.ones((size, 1), dtype=object), size, budget)
    rho.advance_to(instance.k)
    excess = np.abs(rho.masses[:, 0] * size - rho.denominator)
    worst = int(excess.argmax())
    stationary = excess[worst] == 0
    pair = _uneven_pair(states, sweep, [worst, *range(size)], budget)
    return RuleStructure(
        instance,
        size,
        stationary=stationary,
        irreducible=apart is None,
        aperiodic=periodic is None,
        reversible=pair is None,
        classes=len(partition),
        frozen=len(frozen),
        class_sizes=tuple(ClassSize(size=n, count=counts[n], example=examples[n]) for n in sorted(counts)),
        witnesses=Witnesses(
            None if stationary else states[worst], apart, periodic, pair, min(frozen, default=None)
        ),
        period=math.lcm(*(c.period or 1 for c in closed)),
        transient=size - sum(len(c.states) for c in closed),
        witness_mass=None if stationary else fraction(rho.masses[worst, 0], rho.denominator),
        unbalanced=tuple(
            instance.graph.labels[v]
            for v, step in zip(instance.order, sweep, strict=True)
            if not step.keeps_rho()
        ),
        partition=tuple(partition),
    )


def _uneven_pair(
    states: Sequence[Coloring], sweep: Sequence[Step], tried: Sequence[int], budget: Budget
) -> Pair | None:
    """States with P(x, y) ≠ P(y, x), found by comparing a row of P with its column."""
    scale = math.prod(step.scale for step in sweep)
    forwards, backwards = [step.transposed() for step in sweep], sweep[::-1]
    for x in tried:
        row, column = _pull(forwards, x, budget), _pull(backwards, x, budget)
        if row != column:
            y = min(y for y in row | column if row.get(y) != column.get(y))
            return Pair(
                states[x], states[y], fraction(row.get(y, 0), scale), fraction(column.get(y, 0), scale)
            )
    return None


def _pull(steps: Sequence[Step], x: int, budget: Budget) -> dict[int, int]:
    """The weight of the paths that end at x, followed backwards through each step in turn."""
    weights = {x: 1}
    for step in steps:
        budget.spend("checking reversibility", len(weights) * (3000 + 200 * len(step.source) // step.size))
        before: dict[int, int] = defaultdict(int)
        for y, weight in weights.items():
            for source, factor in step.into(y):
                before[source] += weight * factor
        weights = before
    return weights
