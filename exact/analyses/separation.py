"""Separation, s(n) = max_y (1 − μ⁽ⁿ⁾(y)/ρ(y)), exactly. It is at least TV, and it never increases."""

from dataclasses import dataclass
from fractions import Fraction

from exact.analyses.curves import curve_from, worst_curve
from exact.analyses.threshold import Threshold
from exact.budget import Budget
from exact.graph import Coloring
from exact.instance import Instance


@dataclass(frozen=True)
class Separation:
    """`steps` is the least n with s(n) ≤ ε, and `start` needs that many. `value` is s(n) then, from the worst start."""

    steps: int
    value: Fraction
    start: Coloring


def separation_time(
    instance: Instance, eps: Fraction, start: Coloring, worst: bool, budget: Budget
) -> Separation:
    """For an irreducible, aperiodic chain whose steps keep ρ. On a reducible one s(n) is 1 for ever."""
    search = Threshold(instance, eps, start, budget, "separation")
    if worst:
        search.from_every_start(or_some=False)
        last = worst_curve(
            instance, instance.schedule, range(search.steps, search.steps + 1), budget, "separation"
        )
    else:
        search.from_start()
        last = curve_from(
            instance, instance.schedule, start, range(search.steps, search.steps + 1), budget, "separation"
        )
    return Separation(search.steps, last[-1].tv, search.start)
