"""Lower bounds on the mixing time in closed form, from events that the start makes certain or likely.

Each function gives a number of steps before which TV exceeds ε. They hold at any q and any degree.
docs/bounds.md proves them.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from flint import arb, ctx

from exact.analyses.influence import Influences
from exact.budget import Budget, Limits
from exact.errors import TooLarge
from exact.graph import Coloring
from exact.instance import Instance
from exact.rationals import to_fmpq

_MOST_VERTICES = 20_000
"""An event is about at most this many vertices."""
_SHARE = 16
_UNIT = 2**256
"""Products of chances are kept in whole multiples of 1/_UNIT, rounded up."""


def latest_first(instance: Instance, sweep: int) -> Iterator[tuple[int, int]]:
    """Each vertex after the number of steps that it waits in that sweep, counted from 0. The longest wait is first."""
    updates = instance.schedule.updates or instance.sites
    begin = sweep * instance.sweep % len(updates)
    sites = updates[begin : begin + instance.sweep]
    if not instance.blocks:
        return ((wait, sites[wait][0]) for wait in reversed(range(len(sites))))
    waits = {v: wait for wait in reversed(range(len(sites))) for v in sites[wait]}
    return iter(sorted(((wait, v) for v, wait in waits.items()), reverse=True))


def _chance(influences: Influences, v: int, start: Coloring | None, *, alone: bool) -> Fraction:
    """At least the chance under ρ that v has its start value, `alone` or given the values of other vertices."""
    if alone and len(influences.weights.sizes) == 1:
        return Fraction(1, influences.weights.q)
    return influences.largest_chance(v, start[v] if start else None)


def steps_before_all_are_updated(
    instance: Instance, eps: Fraction, start: Coloring | None = None, limits: Limits | None = None
) -> int:
    """From the event that some vertices still have their start values. Without a start it holds for every one."""
    if instance.model.whole:
        return 0
    influences, chance = Influences(instance.weights, Budget(limits)), Fraction(1)
    for left, (wait, v) in enumerate(islice(latest_first(instance, 0), _MOST_VERTICES)):
        chance *= _chance(influences, v, start, alone=not left)
        if chance.denominator > _UNIT**4:
            chance = Fraction(math.ceil(chance * _UNIT), _UNIT)
        if 1 - chance > eps:
            # Where any vertex may change at the first step, this shows only that the start itself is too far.
            return wait + 1 if instance.rule.local and instance.schedule.updates else instance.schedule.stride
    return 0


def _steps_while_passed_over(instance: Instance, eps: Fraction, start: Coloring, limits: Limits) -> int:
    """Under the random scan, from the vertices that no step has drawn yet."""
    influences = Influences(instance.weights, Budget(limits))
    chances = sorted(
        (_chance(influences, v, start, alone=False), v) for v in range(min(instance.k, _MOST_VERTICES))
    )
    v = chances[0][1]
    drawn = Fraction(sum(v in site for site in instance.blocks) if instance.blocks else 1, instance.sweep)
    # TV exceeds ε while a vertex has been passed over with a probability above `level`.
    level = _chance(influences, v, start, alone=True) + eps
    for n in () if instance.blocks else {-(-len(chances) // parts) for parts in (1, 2, 4, 16)}:
        spread = Fraction(math.isqrt(math.ceil((1 + eps) / (1 - eps) / n * _UNIT**2)) + 1, _UNIT)
        level = min(level, chances[n - 1][0] + spread)
    if level >= 1 or drawn == 1:
        return 0
    with ctx.workprec(128):
        steps = arb(to_fmpq(level)).log() / arb(to_fmpq(1 - drawn)).log()
        return int(steps.lower().ceil().unique_fmpz() or 0)


def _steps_while_colors_are_avoided(instance: Instance, eps: Fraction, start: Coloring) -> int:
    """For colourings: until its second update, a vertex has none of its later neighbours' start colours."""
    adjacency, q, k = instance.graph.adjacency, instance.q, instance.k
    if min(k, _MOST_VERTICES) * instance.graph.max_degree <= eps * q:
        return 0
    place = dict(zip(instance.order, range(k), strict=True))
    # `chance` is at least ρ(every vertex taken so far avoids those colours).
    chance, taken = _UNIT, set[int]()
    for wait, v in islice(latest_first(instance, 1), _MOST_VERTICES):
        near = adjacency[v]
        if taken.isdisjoint(near) and (avoided := {start[w] for w in near if place[w] > place[v]}):
            has_one = _UNIT * len(avoided) // q
            for w in near if taken else ():
                has_one += has_one // -max(q - len(adjacency[w]), 1)
            chance -= chance * has_one // _UNIT
            taken.add(v)
            if (_UNIT - chance) * eps.denominator > _UNIT * eps.numerator:
                return k + wait + 1
    return 0


def lower_bound(
    instance: Instance, eps: Fraction, start: Coloring, known: int, limits: Limits
) -> tuple[int, str]:
    """The most steps that these events show `start` to need, and the name of the proof. It needs `known` already."""
    found, share, local = [(0, "unswept-vertices")], limits.share(_SHARE), instance.rule.local
    with suppress(TooLarge):
        if known < instance.sweep:
            found.append((steps_before_all_are_updated(instance, eps, start, share), "unswept-vertices"))
    with suppress(TooLarge):
        if local and instance.scan == "random" and not instance.model.whole:
            found.append((_steps_while_passed_over(instance, eps, start, share), "unswept-vertices"))
    plain = instance.weights.proper and not (instance.lists or instance.blocks)
    if local and plain and instance.schedule.updates and known < 2 * instance.k:
        found.append((_steps_while_colors_are_avoided(instance, eps, start), "avoided-colors"))
    return max(found)


def opposite(instance: Instance, start: Coloring) -> Coloring:
    """Another start to try where values are not alike: each vertex in turn takes the last value, if it can.

    From the empty set of the hard-core model this makes a maximal independent set, which is much slower.
    """
    weights, x = instance.weights, list(start)
    if len(weights.sizes) > 1 and not instance.model.whole:
        for _, v in islice(latest_first(instance, 0), _MOST_VERTICES):
            if weights.allows(x, v, weights.values[-1], instance.graph.adjacency[v]):
                x[v] = weights.values[-1]
    return tuple(x)
