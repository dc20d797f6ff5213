"""Whether P is in detailed balance with ρ: ρ(x)P(x, y) = ρ(y)P(y, x) for all states x and y."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random

import numpy as np

from exact.arithmetic.integers import ExactRun, Integers, push
from exact.budget import Budget
from exact.dynamics.scans import Scan
from exact.graph import Coloring, Graph
from exact.instance import Instance
from exact.models.first_state import Partial, candidates
from exact.models.weights import Weights
from exact.process.compile import Group, every_start
from exact.process.starts import Reading, Start
from exact.rationals import fraction
from exact.spaces.layer import Shape, mask
from exact.spaces.palette import naming
from exact.spaces.space import Space

_TRIES = 4


@dataclass(frozen=True)
class Pair:
    """Two states with their probabilities `forward` = P(x, y) and `backward` = P(y, x)."""

    x: Coloring
    y: Coloring
    forward: Fraction
    backward: Fraction


def unbalanced_pair(instance: Instance, x: Coloring, budget: Budget) -> Pair | None:
    """States that break detailed balance, or None if P is reversible. The search begins at x."""
    rule, scan, weights = instance.rule, instance.schedule, instance.weights
    if rule.reversible and scan.reversed() is scan:  # Reversing each step, and their order, changes nothing.
        return None
    if not rule.local or instance.model.whole:
        return _among_all(instance, scan, x, budget)
    for near in (x, _stirred(weights, x)):
        for y in itertools.islice(_nearby(instance, near), _TRIES):
            pair = _pair(instance, near, y, budget)
            if weights.of(near) * pair.forward != weights.of(y) * pair.backward:
                return pair if pair.forward else Pair(y, near, pair.backward, pair.forward)
    # Parts of the graph that no edge joins move independently, so each can be searched alone.
    for part in _parts(instance):
        small = _restricted(instance, part)
        if small.sweep > 1 and (
            found := _among_all(small, small.schedule, tuple(x[v] for v in part), budget)
        ):
            ends = ({**dict(enumerate(x)), **dict(zip(part, own, strict=True))} for own in (found.x, found.y))
            x, y = (tuple(end.values()) for end in ends)
            return _pair(instance, x, y, budget)
    return None


def _parts(instance: Instance) -> list[list[int]]:
    # Blocks may join parts, and weights that differ are given by label.
    if instance.blocks or instance.model.text is None:
        return [list(range(instance.k))]
    return [sorted(part) for part in instance.graph.components(range(instance.k))]


def _restricted(instance: Instance, part: list[int]) -> Instance:
    if len(part) == instance.k:
        return instance
    index = {v: i for i, v in enumerate(part)}
    graph = Graph(tuple(part), tuple(tuple(index[w] for w in instance.graph.adjacency[v]) for v in part))
    lists = tuple((index[v], values) for v, values in instance.lists if v in index)
    return instance.but(graph=graph, order=tuple(index[v] for v in instance.order if v in index), lists=lists)


def _stirred(weights: Weights, x: Coloring) -> Coloring:
    """A less regular state, where neighbours are more likely to be in each other's way."""
    y, random = list(x), Random(0)
    for v in [*range(min(len(x), 100))] * 2:
        values = candidates(weights, y)
        y[v] = random.choice([c for c in values if weights.allows(y, v, c, weights.graph.adjacency[v])])
    return tuple(y)


def _nearby(instance: Instance, x: Coloring) -> Iterator[Coloring]:
    """States that differ from x at the ends of an edge. First come those where one end takes the other's old value."""
    weights, place = instance.weights, {v: i for i, site in enumerate(instance.sites) for v in site}
    values = candidates(weights, x)
    edges = [sorted(edge, key=place.__getitem__) for edge in instance.graph.edges[:100]]
    for takes_over in (True, False):
        for (v, w), a in itertools.product([*(edge[::-1] for edge in edges), *edges], values):
            for b in [x[v]] if takes_over else values:
                y = list(x)
                y[v] = a
                if a != x[v] and b != x[w] and not weights.fault(tuple(y), [v]):
                    y[w] = b
                    if not weights.fault(tuple(y), [w]):
                        yield tuple(y)


def _pair(instance: Instance, x: Coloring, y: Coloring, budget: Budget) -> Pair:
    return Pair(x, y, probability(instance, x, y, budget), probability(instance, y, x, budget))


def probability(instance: Instance, x: Coloring, y: Coloring, budget: Budget) -> Fraction:
    """P(x, y) for a local rule and fixed updates. A vertex is pinned before its first update and after its last."""
    weights, updates = instance.weights, instance.schedule.updates or ()
    space = Space(weights, naming(weights, x + y), budget, instance.widest)
    label = dict(zip(x + y, space.palette.labels(x + y), strict=True))
    last = {v: i for i, site in enumerate(updates) for v in site}
    state: Partial = list(x)

    def shape() -> Shape:
        pinned = {v: label[c] for v, c in enumerate(state) if c is not None}
        return Shape(
            space.everything.free - mask(pinned), tuple(pinned), (space.palette.canonical(pinned.values()),)
        )

    source, steps = space.layer(shape()), []
    for i, site in enumerate(updates):
        for v in site:
            state[v] = y[v] if last[v] == i else None
        if not all(weights.allows(state, v, y[v], instance.graph.adjacency[v]) for v in site if last[v] == i):
            return Fraction(0)
        if not len(target := space.layer(shape())):
            return Fraction(0)
        steps.append(instance.rule.step(space, source, target, site))
        source = target
    density = push(space, steps, Integers.point(1, 0, weights.product(x)))
    return fraction(density.numerators()[0] * weights.product(y), density.denominator)


def _is_frozen(weights: Weights, x: Coloring) -> bool:
    """Whether no one vertex can change."""
    values = candidates(weights, x)
    return all(
        weights.fault((*x[:v], c, *x[v + 1 :]), [v]) for v in range(len(x)) for c in values if c != x[v]
    )


def _among_all(instance: Instance, scan: Scan, first: Coloring, budget: Budget) -> Pair | None:
    """From each start x, compare P(x, ·) with P(·, x), which the reversed scan makes of the function that marks x."""
    instance = instance.but(allowed=replace(instance.allowed, signatures=False))
    forward, backward = Reading(instance, scan), Reading(instance, scan.reversed())

    def starts() -> Iterator[Start]:
        yield forward.start(first, hide=False)
        *_, groups = every_start(forward, budget)
        yield from (forward.start(start.state, hide=False) for group in groups for start in group.starts)

    for start in starts():
        if instance.rule.local and instance.widest == 1 and _is_frozen(instance.weights, start.state):
            continue
        budget.spend("checking reversibility", 200_000 * scan.period)
        there = Group(forward, start.named, [start], budget)
        back = Group(backward, start.named, [start], budget)
        back.space = space = there.space
        full, entries = space.layer(space.everything, 200, 500), []
        for process in there.process([start]), back.process([start], on_functions=True):
            values, layer = ExactRun(process).at(scan.period)
            entries.append((values.numerators(space.project(full, layer)), values.denominator))
        (out, out_scale), (into, into_scale) = entries
        # Under a reversible rule both are densities. Otherwise they are P(x, ·) and P(·, x) themselves.
        census, ((_, (row,), (own,))) = space.census(full), process.beginning()
        if instance.rule.reversible:
            differ = [r for r in range(len(full)) if out[r] * into_scale != into[r] * out_scale]
        else:
            here = census.mass(row) * into_scale
            masses = np.array(census.masses, object)[census.kinds] * out_scale
            differ = np.flatnonzero(np.array(out, object) * here != np.array(into, object) * masses).tolist()
        if differ:
            names = process.names(start)
            y, r = min(zip(names.states(full.labels(differ[:1000])), differ, strict=False))
            each = (
                census.mass(r) // space.palette.orbit_size(full.rows[r].tolist())
                if instance.rule.reversible
                else 1
            )
            return Pair(
                start.state, y, fraction(out[r] * each, out_scale), fraction(into[r] * own, into_scale)
            )
    return None
