"""μ⁽ⁿ⁾ itself, held as one probability for each colour orbit."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from itertools import count, islice, permutations
from typing import Any

import numpy as np

from exact.budget import Budget, rough
from exact.graph import Coloring
from exact.instance import Instance
from exact.integers import ExactRun, exact_cost
from exact.rationals import fraction
from exact.shown import Shown
from exact.starts import Start
from exact.steps import Schedule, Space

_LISTED = 5000
"""A table of more colourings than this is grouped into orbits."""


@dataclass(frozen=True)
class Orbit:
    """`count` colourings of the same `probability`: `coloring`, with the colours outside the start renamed."""

    coloring: Coloring
    count: int
    probability: Fraction


@dataclass(frozen=True)
class Event:
    """The set A = {x : μ(x) > ρ(x)}, which attains TV = `mu` − `rho`. Ask `x in event`."""

    mu: Fraction
    rho: Fraction
    count: int
    _test: Callable[[Any], bool] = field(repr=False, compare=False)

    def __contains__(self, coloring: Any) -> bool:
        return self._test(coloring)


class Law(Shown, ABC):
    """The law after `steps` steps from `start`, its distance `tv` from ρ, and the `event` that attains it."""

    def __init__(
        self, instance: Instance, start: Coloring, steps: int, colorings: int, mu: Fraction, rho: Fraction
    ) -> None:
        """`mu` and `rho` are the two probabilities of the event."""
        self.instance, self.start, self.steps, self.colorings = instance, start, steps, colorings
        self.tv = mu - rho
        self.event = Event(mu, rho, int(rho * colorings), self._is_heavy)

    def _is_heavy(self, coloring: Any) -> bool:
        return self.probability(coloring) * self.colorings > 1

    def as_data(self) -> dict[str, Any]:
        names = "instance", "start", "steps", "colorings", "tv", "event"
        return {name: getattr(self, name) for name in names} | {"distribution": self.lines()}

    def __repr__(self) -> str:
        return f"{type(self).__name__}(start={self.start}, steps={self.steps})"

    @abstractmethod
    def probability(self, coloring: Any) -> Fraction:
        """μ⁽ⁿ⁾ of one colouring. An improper one has probability 0."""

    @abstractmethod
    def as_dict(self) -> dict[Coloring, Fraction]:
        """Every proper colouring with its probability, in lexicographic order."""

    def lines(self) -> tuple[Orbit, ...]:
        """The law as a table."""
        return tuple(Orbit(x, 1, p) for x, p in self.as_dict().items())


class Distribution(Law):
    """The law of the Gibbs sampler. `read` checks a colouring that a user gives."""

    def __init__(
        self,
        instance: Instance,
        schedule: Schedule,
        start: Coloring,
        steps: int,
        budget: Budget,
        read: Callable[[Any], Coloring] = tuple,
    ) -> None:
        self._read = read
        graph, q = instance.graph, instance.q
        self._names = tuple(sorted(set(start)))
        schedule = schedule if steps else Schedule(())
        cost = partial(exact_cost, graph, q, schedule, steps, 1)
        self._run = ExactRun(
            Space(graph, q, len(self._names), schedule, budget, cost), Start(start, self._names)
        )
        self._run.advance_to(steps)
        self._orbits = self._run.space.orbits
        super().__init__(instance, start, steps, self._orbits.colorings, *self._run.heavy())

    def lines(self) -> tuple[Orbit, ...]:
        return tuple(self.orbits()) if self.colorings > _LISTED else super().lines()

    def probability(self, coloring: Any) -> Fraction:
        orbit = self._orbits.locate(self._read(coloring), self._names)
        if orbit < 0:
            return Fraction(0)
        return fraction(self._run.numerators(self._run.layer.row_of[[orbit]])[0], self._run.denominator)

    def orbits(self) -> list[Orbit]:
        """Every orbit, in lexicographic order of the colourings that stand for them."""
        self._require(len(self._orbits), "colour orbits")
        layer, named = self._run.layer, len(self._names)
        numerators = self._run.numerators(np.arange(layer.rows))
        reduced = {n: fraction(n, self._run.denominator) for n in set(numerators)}
        unnamed = list(islice(self._unnamed(), self.instance.k))
        sizes = {used: self._orbits.orbit_size(used) for used in self._orbits.census}
        found = []
        columns = self._orbits.rows().tolist(), self._orbits.used.tolist(), layer.row_of.tolist()
        for labels, used, row in zip(*columns, strict=True):
            colors = dict(enumerate(self._names))
            colors.update(zip(dict.fromkeys(c for c in labels if c >= named), unnamed, strict=False))
            found.append(Orbit(tuple(colors[c] for c in labels), sizes[used], reduced[numerators[row]]))
        return sorted(found, key=lambda orbit: orbit.coloring)

    def as_dict(self) -> dict[Coloring, Fraction]:
        self._require(self.colorings, "colourings")
        unnamed = list(islice(self._unnamed(), self.instance.q - len(self._names)))
        law = {}
        for orbit in self.orbits():
            moving = sorted(set(orbit.coloring).difference(self._names))
            for image in permutations(unnamed, len(moving)):
                rename = dict(zip(moving, image, strict=True))
                law[tuple(rename.get(c, c) for c in orbit.coloring)] = orbit.probability
        return dict(sorted(law.items()))

    def _unnamed(self) -> Iterator[int]:
        return (c for c in count(1) if c not in self._names)

    def _require(self, items: int, name: str) -> None:
        each = 600 + 30 * self.instance.k + self._run.denominator.bit_length()
        budget = Budget(self._run.space.budget.limits)
        budget.require(f"listing {rough(items)} {name}", memory=items * each, operations=items * each * 15)
