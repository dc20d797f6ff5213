"""μ⁽ⁿ⁾ itself, held as one value for each row of a layer."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from exact.analyses.marginals import Marginal, Orbit, Subject, expectation
from exact.arithmetic.integers import ExactRun, Integers, checked_run, target_values
from exact.budget import Budget, rough
from exact.dynamics.scans import Scan
from exact.errors import InputError
from exact.graph import Coloring
from exact.instance import Instance
from exact.process.compile import from_start, with_names
from exact.rationals import fraction
from exact.shown import Shown
from exact.spaces.layer import Layer, mask
from exact.spaces.palette import naming
from exact.spaces.rows import distinct
from exact.spaces.space import total_weight

Reader = Callable[[Any], Coloring]
"""Checks the values that a user gives."""

_LISTED = 5000
"""A table of more states than this is grouped into orbits."""


@dataclass(frozen=True)
class Event:
    """The set A = {x : μ(x) > ρ(x)} of `count` states, which attains TV = `mu` − `rho`. Ask `x in event`."""

    mu: Fraction
    rho: Fraction
    count: int
    _test: Callable[[Any], bool] = field(repr=False, compare=False)

    def __contains__(self, coloring: Any) -> bool:
        return self._test(coloring)


class Distribution(Shown):
    """The law after `steps` steps from `start`, its distance `tv` from ρ, and the `event` that attains it.

    For ρ itself, `start` and `steps` are None.
    """

    def __init__(
        self, run: ExactRun, values: Integers, layer: Layer, steps: int | None, read: Reader
    ) -> None:
        process, space, weights = run.process, run.space, run.space.weights
        self.instance, self.steps = process.instance, steps
        self.start = process.starts[0].state if process.starts else None
        self._process = process
        self._values = values
        self._layer = layer
        self._read = read
        self._space = space
        self._names = process.names(process.starts[0]) if process.starts else space.names
        self.colorings = total_weight(weights.counted, space.budget)
        mu, rho, count = run.heavy(values, layer)
        if not process.factors(layer):
            count = (
                rho
                if weights.uniform
                else run.heavy(values, layer, census=space.census(layer, weights.counted))[1]
            )
        self.event = Event(
            fraction(mu, values.denominator), fraction(rho, space.total), count, self._is_heavy
        )
        self.tv = self.event.mu - self.event.rho

    def __repr__(self) -> str:
        return f"Distribution(start={self.start}, steps={self.steps})"

    def as_data(self) -> dict[str, Any]:
        names = "instance", "start", "steps", "colorings", "tv", "event"
        return {name: getattr(self, name) for name in names} | {"distribution": self.lines()}

    def _weight(self, x: Coloring) -> Fraction:
        """As the tables give it."""
        weights = self._space.weights
        return weights.of(x) * weights.scale * weights.whole_scale

    def _is_heavy(self, coloring: Any) -> bool:
        return self.probability(coloring) * self._space.total > self._weight(self._read(coloring))

    @cached_property
    def _find(self) -> Callable[[Any], Any]:
        self._space.budget = Budget(self._space.budget.limits)
        return self._space.finder(self._layer, range(self.instance.k))

    def probability(self, coloring: Any) -> Fraction:
        """Of one state. Values that make no state, such as an improper colouring, have probability 0."""
        x = self._read(coloring)
        value = self._values.numerators(self._find(np.array([self._names.labels(x)])))[0]
        return fraction(value, self._values.denominator) * (
            1 if self._process.factors(self._layer) else self._weight(x)
        )

    def marginal(self, *vertices: Hashable) -> Marginal:
        """The law of one vertex's value, or the joint law of several, whose keys are tuples. Vertices go by label."""
        graph = self.instance.graph
        if stray := [v for v in vertices if not isinstance(v, Hashable) or v not in graph.index]:
            raise InputError(
                f"{stray[0]!r} is not a vertex. Name the vertices one by one, as in marginal(0, 1)"
            )
        if not vertices:
            raise InputError("a marginal needs at least one vertex")
        return self._marginal([graph.index[v] for v in vertices])

    def _marginal(self, vertices: Sequence[int]) -> Marginal:
        space, palette, shape = self._space, self._space.palette, self._layer.shape
        space.budget = Budget(space.budget.limits)  # Each is a question of its own.
        free = shape.free | mask(set(vertices).difference(shape.pinned))
        layer = space.layer(shape._replace(free=free), 40 + 8 * self._values.limbs.shape[1], 100)
        kinds, masses, _ = space.census(layer)
        pattern, firsts = distinct(layer.rows, layer.at(vertices))
        pairs, groups = np.unique(pattern.astype(np.int64) * len(masses) + kinds, return_inverse=True)
        each = 600 + 30 * len(vertices) + self._values.denominator.bit_length()
        space.book(f"listing {rough(len(firsts))} outcomes", len(pairs) * each * 15, len(pairs) * each)
        values = self._values._replace(
            limbs=self._values.limbs[np.append(space.project(layer, self._layer), -1)]
        )
        factors, totals = self._process.factors(layer) or masses, dict[tuple[int, ...], int]()
        rows = [palette.canonical(labels) for labels in layer.rows[firsts][:, layer.at(vertices)].tolist()]
        sums = values.sums(groups.astype(np.int32), len(pairs))
        for pair, total in zip(pairs.tolist(), sums, strict=True):
            row = rows[pair // len(masses)]
            totals[row] = totals.get(row, 0) + total * factors[pair % len(masses)]
        labels = tuple(self.instance.graph.labels[v] for v in vertices)
        subject = Subject(self.instance, labels, self.start, self.steps)
        return Marginal(subject, self._names, totals, values.denominator, space.budget.limits)

    def expectation(
        self, function: Callable[[Mapping[Hashable, int]], Any], *, tells_apart: Sequence[int] | None = None
    ) -> Fraction:
        """The mean of `function(x)`, where `x[v]` is the value at v. Only the vertices that it reads are listed.

        It is tried at all their values. At a large q, give the values that it `tells_apart` from the rest, such as
        [3] for `x[0] == 3` or [] for `x[0] == x[2]`, and one call stands for every renaming of the others.
        """
        return expectation(self._marginal, self._names, function, tells_apart, self._space.budget.limits)

    def orbits(self) -> list[Orbit]:
        """Every orbit of states under the renaming of values that the start does not use, in lexicographic order.

        A line's `coloring` only stands for its orbit: ask `marginal` for the law of a vertex.
        """
        space, k = self._space, self.instance.k
        space.budget, each = Budget(space.budget.limits), 600 + 30 * k + self._values.denominator.bit_length()
        full = space.layer(space.everything, each, 15 * each)
        kinds, masses, _ = space.census(full)
        sizes = map(space.palette.orbit_size, full.rows[:, k:].tolist())
        factors, denominator = self._process.factors(full) or masses, self._values.denominator
        numerators = self._values.numerators(space.project(full, self._layer))
        known = dict[Any, Fraction]()
        found = []
        for x, size, kind, value in zip(
            self._names.states(full.labels()), sizes, kinds.tolist(), numerators, strict=True
        ):
            if (key := (value, factors[kind] // size)) not in known:
                known[key] = fraction(value * key[1], denominator)
            found.append(Orbit(x, size, known[key]))
        return sorted(found, key=lambda orbit: orbit.coloring)

    def as_dict(self) -> dict[Coloring, Fraction]:
        """Every state with its probability, in lexicographic order."""
        each = 600 + 30 * self.instance.k
        task, budget = f"listing {rough(self.colorings)} states", Budget(self._space.budget.limits)
        budget.require(task, memory=self.colorings * each, operations=self.colorings * each * 15)
        return dict(
            sorted(
                (x, orbit.probability)
                for orbit in self.orbits()
                for x in self._names.renamings(orbit.coloring)
            )
        )

    def lines(self) -> tuple[Orbit, ...]:
        """The law as a table."""
        return tuple(
            self.orbits() if self.colorings > _LISTED else (Orbit(x, 1, p) for x, p in self.as_dict().items())
        )


def distribution(
    instance: Instance, scan: Scan, start: Coloring, steps: int, budget: Budget, read: Reader = tuple
) -> Distribution:
    process = from_start(instance, scan, start, budget, last=steps, hide=False)
    run = checked_run(process, range(steps, steps + 1)) if steps else ExactRun(process)
    return Distribution(run, *run.at(steps), steps, read)


def target(instance: Instance, budget: Budget, read: Reader = tuple) -> Distribution:
    """ρ, which does not depend on the rule."""
    process = with_names(instance, naming(instance.weights), budget)
    layer = process.space.layer(
        process.space.cover() if instance.rule.reversible else process.space.everything
    )
    values = target_values(process, layer)
    return Distribution(ExactRun(process, values), values, layer, None, read)
