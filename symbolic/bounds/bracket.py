"""The mixing time, with the best proved bound at each end where exact TV is out of reach."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from exact.analyses import events, mixing
from exact.analyses.mixing import MixingTime
from exact.analyses.powers import by_powers
from exact.analyses.windows import steps_by_windows
from exact.budget import Budget, Limits
from exact.errors import TooLarge
from exact.graph import Coloring
from exact.instance import Instance
from symbolic import reals
from symbolic.bounds import dobrushin, paths

UPPER_SHARE, _WINDOW_SHARE = 4, 32
"""Each bound has such a fraction of a budget to itself, since exact TV may have spent all of one."""
_FEW_STATES, _STEPPING_SHARE = 256, 64
"""A chain with so few states is followed step by step only briefly, before powers of P are tried."""


def path_coupling_steps(instance: Instance, alpha: Fraction, eps: Fraction) -> int:
    """For the random scan on s sites, with influence α < 1: ⌈s·ln(k/ε)/(1 − α)⌉ (Jerrum; Levin and Peres)."""
    # The logarithm of a rational other than 1 is irrational, so this is never an integer.
    return reals.ceiling(lambda: reals.ball(instance.sweep / (1 - alpha)) * reals.log(instance.k / eps))


def mixing_time(
    instance: Instance,
    eps: Fraction,
    start: Coloring,
    worst: bool,
    limits: Limits,
    *,
    rough: bool = False,
    exact_limits: Limits | None = None,
) -> MixingTime:
    """With `rough`, a bracket has only Dobrushin's upper end and the lower ends that have a closed form.

    `exact_limits` holds exact TV to less than the bounds may use.
    """
    share, exact_limits = limits.share(UPPER_SHARE), exact_limits or limits
    if not rough and instance.q ** min(instance.k, 9) <= _FEW_STATES:
        result = mixing.mixing_time(instance, eps, start, worst, Budget(exact_limits.share(_STEPPING_SHARE)))
        if (result := by_powers(result, Budget(share))).status != "bracket":
            return result
    result = mixing.mixing_time(instance, eps, start, worst, Budget(exact_limits))
    if result.status != "bracket":
        return result
    try:
        if (steps := dobrushin.dobrushin_steps(instance, eps, Budget(share))) is not None:
            result = result.at_most(steps, "dobrushin", "Dobrushin's bound on the graph")
    except TooLarge:
        # The bound by degree is never better, but costs less.
        with suppress(TooLarge):
            if not rough and (alpha := dobrushin.largest_influence(instance, Budget(share))) < 1:
                steps = dobrushin.contracted_steps(instance, instance.k, alpha, eps)
                result = result.at_most(steps, "dobrushin-degree", "Dobrushin's bound by degree")
    if rough:
        return result
    result = by_powers(result, Budget(share))
    with suppress(TooLarge):
        # The paths give more sweeps than their length, which is at least k.
        if paths.applies(instance) and (result.upper is None or result.upper > instance.k**2):
            steps = paths.path_bound(instance, eps, Budget(share)).steps
            result = result.at_most(steps, "canonical-paths", "canonical paths")
    for x in dict.fromkeys([result.start, events.opposite(instance, result.start)][: 1 + worst]):
        if x != result.start:
            result = _at_least(result, x, *events.lower_bound(instance, eps, x, result.lower or 0, limits))
        if result.status == "bracket":
            steps = steps_by_windows(instance, eps, x, result.lower or 0, Budget(limits.share(_WINDOW_SHARE)))
            result = _at_least(result, x, steps, "windows")
    return result


def _at_least(result: MixingTime, start: Coloring, steps: int, name: str) -> MixingTime:
    """The start that is shown is always one that needs the lower end."""
    better = result.at_least(steps, name)
    return result if better is result else replace(better, start=start)
