"""Lower bounds on the mixing time from events on a few vertices."""

from fractions import Fraction

from exact.budget import Limits
from exact.graph import Coloring
from exact.instance import Instance


def steps_before_all_are_updated(instance: Instance, eps: Fraction) -> int:
    """A lower bound for every start, from the event that some vertices still have their start colours.

    Under ρ one vertex has a given colour with probability 1/q, and each further one with at most 1/(q − degree).
    """
    q, k = instance.q, instance.k
    if not instance.is_classic or instance.scan == "permutation":
        return 0
    if instance.scan == "random":  # A given vertex is passed over n times with probability at least 1 − n/k.
        return max(-(k * (eps - 1 + Fraction(1, q)) // 1), 0)
    odds = q
    for left, v in enumerate(reversed(instance.order)):
        odds *= max(q - len(instance.graph.adjacency[v]), 1) if left else 1
        if (odds - 1) * eps.denominator > odds * eps.numerator:
            return k - left
    return 0


def lower_bound(
    instance: Instance, eps: Fraction, start: Coloring, known: int, limits: Limits
) -> tuple[int, str]:
    return steps_before_all_are_updated(instance, eps), "unswept-vertices"
