"""Dobrushin's bound for the Gibbs rule on a product model, after Dyer, Goldberg and Jerrum.

Two copies of the chain can be coupled so that they differ at v with probability at most p_v, where p starts at 1
and a step at v sets p_v ← min(1, Σ_{w~v} r_vw·p_w). So worst-start TV ≤ Σ p_v after every step. The influence r_vw
is the most that a change at w moves the law of v: for colourings 1/(q − deg v). docs/bounds.md has the proofs for
blocks and for the scans that are drawn at random.
"""

import math
import operator
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from exact.analyses.influence import Influences
from exact.budget import Budget
from exact.instance import Instance
from exact.spaces.layer import Site
from symbolic import reals

_TASK = "running Dobrushin's recurrence"
_PRECISION = 200
_INNER_SWEEPS = 8
"""A block's step is coupled by sweeping its vertices this many times."""
_MOST_WEIGHTINGS = 40


def applies(instance: Instance) -> bool:
    return instance.rule.forgets and not instance.model.whole


class _Row(NamedTuple):
    """The influences on a vertex are `each`, by neighbour, times `common`/`divisor`. Without `each` they are alike."""

    common: int
    divisor: int
    each: tuple[int, ...] = ()


def _row(influences: Influences, v: int) -> _Row:
    by_kind, weights = influences.on(v), influences.weights
    if len(by_kind) <= 1:
        return _Row(*max(by_kind.values(), default=Fraction(0)).as_integer_ratio())
    divisor = 1 << (64 + max(r.denominator.bit_length() for r in by_kind.values()))
    scaled = {kind: math.ceil(r * divisor) for kind, r in by_kind.items()}
    return _Row(1, divisor, tuple(scaled[weights.edge_kind(v, w)] for w in weights.graph.adjacency[v]))


class Dobrushin:
    """The recurrence in whole multiples of 1/`unit`, rounded up. For colourings the first steps need no rounding."""

    def __init__(self, instance: Instance, budget: Budget, eps: Fraction = Fraction(1)) -> None:
        """`eps` is the smallest value that the bound has to resolve."""
        self.instance, self.budget, self._adjacency = instance, budget, instance.graph.adjacency
        influences, vertices = Influences(instance.weights, budget), range(instance.k)
        if influences.alike:
            degrees = [*map(len, self._adjacency)]
            by_degree = {degree: _row(influences, degrees.index(degree)) for degree in set(degrees)}
            self._rows, rows = [*map(by_degree.__getitem__, degrees)], {*by_degree.values()}
            moving = [not influences.is_pinned(0)] * instance.k
        else:
            self._rows = [_row(influences, v) for v in vertices]
            rows, moving = {*self._rows}, [not influences.is_pinned(v) for v in vertices]
        divisors = {row.divisor for row in rows}
        base = max(math.lcm(*divisors) if len(divisors) <= 32 else max(divisors), 2)
        bits = _PRECISION + (eps.denominator // eps.numerator).bit_length()
        self.unit: int = base ** -(-bits // (base.bit_length() - 1))
        self.p = [self.unit if free else 0 for free in moving]
        self.total, self.step = self.unit * sum(moving), 0
        visits = (
            sum(2 + len(self._adjacency[v]) for site in instance.blocks for v in site) * _INNER_SWEEPS // 2
            if instance.blocks
            else instance.k + sum(map(len, self._adjacency)) // 4
        )
        self.cost = visits * (500 + self.unit.bit_length())
        """The operations in one sweep."""

    def _influenced(self, p: Sequence[int], v: int) -> int:
        """Σ r_vw·p_w, rounded up."""
        (common, divisor, each), near = self._rows[v], [p[w] for w in self._adjacency[v]]
        return -((sum(map(operator.mul, each, near)) if each else common * sum(near)) // -divisor)

    def _after_block(self, p: list[int], site: Site) -> list[int]:
        """Bounds for the site's vertices after its step. They are monotone in p, and scale with it."""
        if len(site) == 1:
            return [self._influenced(p, site[0])]
        before, apart = [p[v] for v in site], sum(p[w] for w in self.instance.graph.boundary(site))
        for v in site:
            p[v] = apart
        for v in site * _INNER_SWEEPS:
            p[v] = min(p[v], self._influenced(p, v))
        after = [p[v] for v in site]
        for v, old in zip(site, before, strict=True):
            p[v] = old
        return after

    def sweep(self, stop_at: int = -1) -> None:
        """Finish a sweep of a fixed scan, or stop within it once the total is at most `stop_at`."""
        instance, p, unit, total, step = self.instance, self.p, self.unit, self.total, self.step
        self.budget.spend(_TASK, self.cost)
        if instance.scan == "sweep" and not instance.blocks:  # The common case, on a million vertices.
            adjacency, rows, read = self._adjacency, self._rows, p.__getitem__
            for v in instance.order:
                common, divisor, each = rows[v]
                new = self._influenced(p, v) if each else -(common * sum(map(read, adjacency[v])) // -divisor)
                if new < p[v]:
                    total, p[v] = total + new - p[v], new
                step += 1
                if total <= stop_at:
                    break
        else:
            begin = step % instance.period
            for site in (instance.schedule.updates or ())[begin : begin + instance.sweep]:
                for v, bound in zip(site, self._after_block(p, site), strict=True):
                    total, p[v] = total + min(bound, unit) - p[v], min(bound, unit)
                step += 1
                if total <= stop_at:
                    break
        self.total, self.step = total, step

    @property
    def bound(self) -> Fraction:
        """At least the worst-start TV after the steps so far."""
        return Fraction(self.total, self.unit)

    def contraction(self, u: list[int]) -> tuple[Fraction, list[int]]:
        """An α such that p ≤ c·u before any step gives p ≤ α·c·u on its site afterwards, and those bounds for c = 1."""
        self.budget.spend(_TASK, 3 * self.cost)
        after = [0] * len(u)
        for site in self.instance.sites:
            for v, bound in zip(site, self._after_block(u, site), strict=True):
                after[v] = max(after[v], bound)
        top, bottom = 0, 1
        for new, old in zip(after, u, strict=True):
            if old and new * bottom > top * old:  # A pinned vertex has 0, and never differs.
                top, bottom = new, old
        return Fraction(top, bottom), after


def largest_influence(instance: Instance, budget: Budget) -> Fraction:
    """α: at least Σ_w r_vw at every vertex v, or the like for blocks. For colourings it is d/(q − d)."""
    d, q = instance.graph.max_degree, instance.q
    if instance.is_classic and q > d:
        return Fraction(d, q - d)
    run = Dobrushin(instance, budget)
    return run.contraction(run.p)[0]


def shrinkage(instance: Instance, alpha: Fraction) -> tuple[Fraction, int]:
    """The factor by which a contraction α shrinks the bound, and in how many steps it does."""
    return (1 - (1 - alpha) / instance.sweep, 1) if instance.scan == "random" else (alpha, instance.sweep)


def contracted_steps(instance: Instance, lead: Fraction | int, alpha: Fraction, eps: Fraction) -> int:
    """The steps after which TV ≤ ε, from Σ u_v = `lead` and a contraction α < 1."""
    rate, stride = shrinkage(instance, alpha)
    return stride * reals.least_power(lead, rate, eps)


def dobrushin_steps(instance: Instance, eps: Fraction, budget: Budget) -> int | None:
    """The first step at which the bound is at most ε, or None if it does not apply or never gets there."""
    if not applies(instance):
        return None
    run = Dobrushin(instance, budget, eps)
    if not instance.schedule.updates:
        return _by_weights(run, eps)
    target = run.unit * eps.numerator // eps.denominator
    steepest = 0
    while run.total > target:
        before, spent = run.total, budget.spent
        run.sweep(target)
        if (fall := before - run.total) <= 0 and run.total > target:
            return None
        steepest = max(steepest, fall)
        if 2 * fall < steepest and 16 * spent > budget.total and run.total > target:
            # Costly, and slowing down: give up if even this pace would not get there.
            budget.require(_TASK, operations=(run.total - target) // fall * (budget.spent - spent))
    return run.step


def _by_weights(run: Dobrushin, eps: Fraction) -> int | None:
    """For a drawn scan. The weights u begin alike, and lean to the most influenced vertices while that helps."""
    u, best = run.p, None
    for _ in range(_MOST_WEIGHTINGS):
        if best is not None and not run.budget.allows(operations=3 * run.cost):
            break
        alpha, after = run.contraction(u)
        if alpha < 1:
            steps = contracted_steps(
                run.instance, Fraction(sum(u), min(filter(None, u), default=1)), alpha, eps
            )
            if best is not None and steps >= best:
                break
            best = steps
        elif 10 * sum(map(operator.ge, after, u)) >= 9 * len(u):
            break  # Nearly no vertex contracts, so other weights are unlikely to help.
        u = [old and (old + new + 1) // 2 for old, new in zip(u, after, strict=True)]
    return best
