"""The mixing time, with the best proved upper end where exact TV is out of reach."""

from fractions import Fraction

from exact.analyses import mixing
from exact.analyses.mixing import MixingTime
from exact.budget import Budget, Limits
from exact.errors import TooLarge
from exact.graph import Coloring
from exact.instance import Instance
from symbolic import reals
from symbolic.bounds.dobrushin import dobrushin_steps

_UPPER_SHARE = 4
"""The upper end has this fraction of a budget to itself, since the lower end may have spent all of one."""


def path_coupling_steps(instance: Instance, eps: Fraction) -> int | None:
    """For the random scan with q > 2d: ⌈(q − d)/(q − 2d) · k · ln(k/ε)⌉ (Jerrum; Levin and Peres)."""
    k, d, q = instance.k, instance.graph.max_degree, instance.q
    if q <= 2 * d:
        return None
    # The logarithm of a rational other than 1 is irrational, so this is never an integer.
    return reals.ceiling(lambda: reals.ball(Fraction(k * (q - d), q - 2 * d)) * reals.log(k / eps))


def mixing_time(
    instance: Instance, eps: Fraction, start: Coloring, worst: bool, limits: Limits
) -> MixingTime:
    result = mixing.mixing_time(instance, eps, start, worst, Budget(limits))
    if result.status != "bracket" or not instance.is_classic:
        return result
    if instance.scan == "random":
        upper, name = path_coupling_steps(instance, eps), "path coupling"
    else:
        name = "Dobrushin's bound on the graph"
        try:
            upper = dobrushin_steps(instance, eps, Budget(limits.share(_UPPER_SHARE)))
        except TooLarge:
            upper = None
    return (
        result
        if upper is None
        else result.at_most(upper, "path-coupling" if instance.scan == "random" else "dobrushin", name)
    )
