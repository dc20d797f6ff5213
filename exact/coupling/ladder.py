"""The proof as a ladder of five quantities, each at most the next, and what each inequality loses.

    tv        TV(μ⁽ᵐᵏ⁾, ρ)
    coupling  P(X ≠ X′)
    union     Σ_v P(X(v) ≠ X′(v))
    counting  Σ_v E[1{a neighbour disagrees}·(2d − 2B₂)/(q − B₂)], at v's update in sweep m
    theorem   (k/d)(2d²/q)ᵐ

The first three inequalities hold for every q. The last is claimed only for d ≥ 1 and q > 2d².
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, pairwise
from typing import Literal

from exact import theorem
from exact.analyses.curves import curve_from, worst_curve
from exact.budget import Budget
from exact.coupling.chain import CoupledChain
from exact.graph import Coloring
from exact.instance import Instance
from exact.rationals import fraction

Attained = tuple[Fraction, Coloring]
"""A value, and a start that gives it."""


@dataclass(frozen=True)
class Rung:
    """The inequality that leads up to the quantity `name`.

    `factor` is that quantity over the one below: 1 if both are zero, and None if only the lower one is.
    """

    name: str
    status: Literal["holds", "fails", "not-applicable"]
    factor: Fraction | None


@dataclass(frozen=True)
class Ladder:
    """The five quantities after one sweep.

    `theorem` is None where d = 0. `costliest` names the rung that loses the greatest factor among those that
    hold, the lowest of equals, or is None if nothing is lost. `starts` gives the start behind each quantity.
    """

    sweep: int
    tv: Fraction
    coupling: Fraction
    union: Fraction
    counting: Fraction
    theorem: Fraction | None
    rungs: tuple[Rung, ...]
    costliest: str | None
    starts: Mapping[str, Coloring]


def theorem_applies(instance: Instance) -> bool:
    return theorem.applies(instance.graph.max_degree, instance.q)


def ladders(
    instance: Instance, start: Coloring | None, sweeps: int, budget: Budget
) -> tuple[int, list[Ladder]]:
    """The number of orbits of pairs, and the ladder after sweeps 1, 2, ….

    With no start, each quantity is its own maximum over the starts. The inequalities survive that.
    """
    chain = CoupledChain(instance, budget, sweeps, every_start=start is None)
    starts = [start] if start else chain.starts
    schedule, steps = instance.schedule, range(0, sweeps * instance.k + 1, instance.k)
    if start:
        curve = curve_from(instance, schedule, start, steps, budget)
    else:
        curve = worst_curve(instance, schedule, steps, budget)
    rows = zip(curve[1:], _maxima(chain, starts, sweeps), strict=True)
    return len(chain.pairs), [ladder(instance, m, (p.tv, p.start), row) for m, (p, row) in enumerate(rows, 1)]


def _maxima(chain: CoupledChain, starts: Sequence[Coloring], sweeps: int) -> list[dict[str, Attained]]:
    """For each sweep, the greatest value of the three middle quantities over the starts."""
    rows: list[dict[str, Attained]] = [{} for _ in range(sweeps)]
    for start in starts:
        for row, pair in zip(rows, islice(chain.sweeps(start), sweeps), strict=True):
            for name, value in ("coupling", pair.apart), ("union", pair.union), ("counting", pair.counting):
                if name not in row or value > row[name][0]:
                    row[name] = value, start
    return rows


def ladder(instance: Instance, sweep: int, tv: Attained, coupled: Mapping[str, Attained]) -> Ladder:
    k, q, d = instance.k, instance.q, instance.graph.max_degree
    attained = {"tv": tv, **coupled}
    values = {name: value for name, (value, _) in attained.items()}
    if d:
        values["theorem"] = theorem.tv_bound(k, d, q, sweep)
    rungs = tuple(
        _rung(name, values[below], values[name], claimed=name != "theorem" or theorem_applies(instance))
        for below, name in pairwise(values)
    )
    losing = [rung for rung in rungs if rung.status == "holds" and rung.factor != 1]
    costliest = max(losing, key=lambda rung: (rung.factor is None, rung.factor or 0), default=None)
    return Ladder(
        sweep,
        values["tv"],
        values["coupling"],
        values["union"],
        values["counting"],
        values.get("theorem"),
        rungs,
        costliest.name if costliest else None,
        {name: start for name, (_, start) in attained.items()},
    )


def _rung(name: str, lower: Fraction, upper: Fraction, *, claimed: bool) -> Rung:
    factor: Fraction | None
    if lower:
        factor = fraction(upper.numerator * lower.denominator, upper.denominator * lower.numerator)
    else:
        factor = None if upper else Fraction(1)
    return Rung(name, "not-applicable" if not claimed else "holds" if lower <= upper else "fails", factor)
