"""Dobrushin's bound on the graph itself, after Dyer, Goldberg and Jerrum.

Two copies of the chain can be coupled so that they differ at v with probability at most p_v, where p starts at 1
and a step at v sets p_v ← min(1, Σ_{w~v} p_w / (q − deg v)). So worst-start TV ≤ Σ p_v after every step. This
needs q > d.
"""

import math
from fractions import Fraction

from exact.budget import Budget
from exact.instance import Instance

_PRECISION = 200


class Dobrushin:
    """The recurrence in whole multiples of 1/`unit`, rounded up. The first steps need no rounding."""

    def __init__(self, instance: Instance, budget: Budget, eps: Fraction = Fraction(1)) -> None:
        """`eps` is the smallest value that the bound has to resolve."""
        self.instance, self.budget = instance, budget
        divisors = {instance.q - len(neighbors) for neighbors in instance.graph.adjacency}
        base = max(math.lcm(*divisors), 2)
        bits = _PRECISION + (eps.denominator // eps.numerator).bit_length()
        self.unit: int = base ** -(-bits // (base.bit_length() - 1))
        self.p = [self.unit] * instance.k
        self.total, self.step = self.unit * instance.k, 0

    def sweep(self, stop_at: int = -1) -> None:
        """Finish a sweep, or stop within it once the total is at most `stop_at`."""
        graph, q, p, unit, total = self.instance.graph, self.instance.q, self.p, self.unit, self.total
        self.budget.spend(
            "running Dobrushin's recurrence", (graph.k + len(graph.edges) // 2) * (500 + unit.bit_length())
        )
        for v in self.instance.order:
            neighbors = graph.adjacency[v]
            new = min(unit, -(-sum([p[w] for w in neighbors]) // (q - len(neighbors))))
            total, p[v] = total + new - p[v], new
            self.step += 1
            if total <= stop_at:
                break
        self.total = total

    @property
    def bound(self) -> Fraction:
        """At least the worst-start TV after the steps so far."""
        return Fraction(self.total, self.unit)


def dobrushin_steps(instance: Instance, eps: Fraction, budget: Budget) -> int | None:
    """The first step at which the bound is at most ε, or None if it does not apply or stops falling."""
    if instance.scan != "sweep" or instance.q <= instance.graph.max_degree:
        return None
    run = Dobrushin(instance, budget, eps)
    target = run.unit * eps.numerator // eps.denominator
    steepest = 0
    while run.total > target:
        before, spent = run.total, budget.spent
        run.sweep(target)
        if not (fall := before - run.total):  # No p_v ever rises, so this is a fixed point.
            return None
        steepest = max(steepest, fall)
        if 2 * fall < steepest and 16 * spent > budget.total:
            # Costly, and slowing down: give up if even this pace would not get there.
            sweeps = (run.total - target) // fall
            budget.require("running Dobrushin's recurrence", operations=sweeps * (budget.spent - spent))
    return run.step
