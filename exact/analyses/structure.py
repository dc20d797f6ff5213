"""Stationarity, classes, period and reversibility of P, each with its witness."""

import math
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from exact.analyses.classes import Classes, ClassSize
from exact.analyses.reversibility import Pair, unbalanced_pair
from exact.analyses.stationarity import moved, stationary_laws, unbalanced
from exact.budget import Budget, Limits
from exact.errors import TooLarge
from exact.graph import Coloring
from exact.instance import Instance
from exact.shown import Shown


@dataclass(frozen=True)
class Witnesses:
    """The evidence for each "no", and a frozen state. Each is None where there is none."""

    not_stationary: Coloring | None
    """The state whose probability under ρ is changed most by P."""
    reducible: tuple[Coloring, Coloring] | None
    """Two states such that the first cannot reach the second."""
    periodic: Coloring | None
    irreversible: Pair | None
    frozen: Coloring | None


@dataclass(frozen=True)
class CommunicatingClass:
    """`period` is in powers of P, or None for a state that is never seen again. Not `closed` means transient."""

    states: tuple[Coloring, ...]
    closed: bool
    period: int | None

    def __repr__(self) -> str:
        return f"CommunicatingClass(size={len(self.states)}, closed={self.closed}, period={self.period})"


@dataclass(frozen=True)
class Structure(Shown):
    """`colorings` counts the states, and `reversible` is meant with respect to ρ.

    - `period` is the least common multiple of the closed classes' periods, `transient` counts the states outside
      them, and a frozen state is a closed class of one.
    - `witness_mass` is ρP at `witnesses.not_stationary`.
    - `unbalanced` lists the sites whose own step does not keep ρ. P may keep it all the same.
    - `stationary_laws` has the law that P keeps on each closed class, where ρ is not stationary or the chain is
      given by its matrix. It is None otherwise, and where they are out of reach.
    """

    instance: Instance
    colorings: int
    stationary: bool
    irreducible: bool
    aperiodic: bool
    reversible: bool
    classes: int
    frozen: int
    class_sizes: tuple[ClassSize, ...]
    witnesses: Witnesses
    period: int
    transient: int
    witness_mass: Fraction | None
    unbalanced: tuple[Hashable, ...]
    stationary_laws: tuple[dict[Coloring, Fraction], ...] | None
    limits: Limits = field(repr=False, compare=False)

    @cached_property
    def partition(self) -> tuple[CommunicatingClass, ...]:
        """Every class with all its states, in order of their first."""
        classes = Classes(self.instance, Budget(self.limits), plain=True)
        found = zip(
            classes.partition(), classes.found.closed.tolist(), classes.found.period.tolist(), strict=True
        )
        return tuple(
            CommunicatingClass(tuple(states), closed, period or None)
            for states, closed, period in sorted(found)
        )


def structure(instance: Instance, budget: Budget) -> Structure:
    classes = Classes(instance, budget, own_steps=True)
    closed, periods = classes.found.closed.tolist(), classes.found.period.tolist()
    change = moved(classes.process, classes.layer, classes.steps)
    changed = classes.state(change[0]) if change else None
    periodic = next(
        (classes.example(c) for c, period in enumerate(periods) if closed[c] and period != 1), None
    )
    frozen, separated, sizes, laws = classes.frozen, classes.separated(), classes.sizes, None
    if not instance.rule.reversible and (change or instance.model.keeps_zeros):
        with suppress(TooLarge), budget.at_most(2):
            laws = stationary_laws(classes)
    pair = unbalanced_pair(instance, changed or sizes[-1].example, budget)
    scale = instance.weights.product(changed) if changed and instance.rule.reversible else 1
    return Structure(
        instance,
        sum(classes.states),
        stationary=change is None,
        irreducible=separated is None,
        aperiodic=periodic is None,
        reversible=change is None and pair is None,
        classes=sum(classes.split),
        frozen=sum(classes.split[c] for c in frozen),
        class_sizes=sizes,
        witnesses=Witnesses(
            changed, separated, periodic, pair, classes.example(frozen[0]) if frozen else None
        ),
        period=math.lcm(*(period for period, own in zip(periods, closed, strict=True) if own)),
        transient=sum(count for count, own in zip(classes.states, closed, strict=True) if not own),
        witness_mass=change[1] * scale if change else None,
        unbalanced=tuple(map(instance.name_of, unbalanced(instance, budget))),
        stationary_laws=laws,
        limits=budget.limits,
    )
