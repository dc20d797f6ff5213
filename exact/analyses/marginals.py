"""Observables: the law of a few vertices, and the mean of a function of them."""

import itertools
import reprlib
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from exact.budget import Budget, Limits, rough
from exact.errors import InputError, TooLarge
from exact.graph import Coloring, Graph
from exact.instance import Instance
from exact.models.custom import exact_number
from exact.rationals import fraction
from exact.shown import Shown
from exact.spaces.layer import Shape, mask
from exact.spaces.palette import Names, naming
from exact.spaces.space import Space


@dataclass(frozen=True)
class Orbit:
    """`count` outcomes of the same `probability`: `coloring`, with the values outside the start renamed."""

    coloring: Coloring
    count: int
    probability: Fraction


class Subject(NamedTuple):
    """What a marginal is the law of. `vertices` are labels. Under ρ, `start` and `steps` are None."""

    instance: Instance
    vertices: tuple[Hashable, ...]
    start: Coloring | None
    steps: int | None


class Marginal(Shown, Mapping[Any, Fraction]):
    """The probability of each value of a vertex, or of each tuple of values of several. It answers at any q."""

    def __init__(
        self,
        subject: Subject,
        names: Names,
        totals: dict[tuple[int, ...], int],
        denominator: int,
        limits: Limits,
    ) -> None:
        self.subject = subject
        self._names, self._totals, self._denominator, self._limits = names, totals, denominator, limits
        self._weights = names.palette.weights
        self._size = len(next(iter(totals))) - names.palette.pools

    def __getitem__(self, key: Any) -> Fraction:
        x, values = key if isinstance(key, tuple) else (key,), self._weights.values
        if len(x) != self._size or not all(isinstance(c, Integral) and int(c) in values for c in x):
            raise KeyError(key)
        row = self._names.palette.canonical(self._names.labels([*map(int, x)]))
        return fraction(self._totals.get(row, 0), self._denominator * self._names.palette.orbit_size(row))

    def __len__(self) -> int:
        return int(self._weights.q**self._size)

    def __iter__(self) -> Iterator[Any]:
        count = self._weights.q**self._size
        Budget(self._limits).require(f"listing {rough(count)} outcomes", operations=5000 * count)
        values = self._weights.values
        return iter(values) if self._size == 1 else itertools.product(values, repeat=self._size)

    def orbits(self) -> list[Orbit]:
        """The outcomes that can occur, up to the renaming of values that the start does not use."""
        rows = [row for row, total in self._totals.items() if total]
        outcomes = self._names.states(np.array(rows)[:, : self._size])
        found = (
            Orbit(x, self._names.palette.orbit_size(row), self[x])
            for x, row in zip(outcomes, rows, strict=True)
        )
        return sorted(found, key=lambda orbit: orbit.coloring)

    def as_data(self) -> dict[str, Any]:
        return self.subject._asdict() | {"distribution": self.orbits()}

    def __repr__(self) -> str:
        if self._weights.q**self._size <= 12:
            return f"Marginal({', '.join(f'{key}: {p}' for key, p in self.items())})"
        return f"Marginal(vertices={self._size}, orbits={len(self.orbits())})"


class _Unread(BaseException):
    """Not an Exception, so that the user's function does not catch it."""


class _Reading(Mapping[Hashable, int]):
    """A state that has values only at some vertices, and that reports any other which is asked for."""

    def __init__(self, graph: Graph, values: Mapping[int, int]) -> None:
        self._graph, self._values = graph, values

    def __getitem__(self, label: Hashable) -> int:
        if (v := self._graph.index[label]) not in self._values:
            raise _Unread(v)
        return self._values[v]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._graph.labels)

    def __len__(self) -> int:
        return self._graph.k


def expectation(
    marginal: Callable[[Sequence[int]], Marginal],
    names: Names,
    function: Callable[[Mapping[Hashable, int]], Any],
    tells_apart: Sequence[int] | None,
    limits: Limits,
) -> Fraction:
    """Begin with one vertex, and begin again with one more whenever the function reads another."""
    weights, budget = names.palette.weights, Budget(limits)
    if stray := [c for c in tells_apart or () if not isinstance(c, int) or c not in weights.values]:
        raise InputError(f"tells_apart names {stray[0]!r}, but the values are {weights.values_text}")

    def value(vertices: Sequence[int], x: Coloring) -> Fraction:
        answer = function(_Reading(weights.graph, dict(zip(vertices, x, strict=True))))
        if (number := exact_number(bool(answer) if isinstance(answer, np.bool_) else answer)) is None:
            raise InputError(
                f"the function gave {reprlib.repr(answer)}, where an int, a bool or a Fraction is needed"
            )
        return number

    vertices: list[int] = []
    while True:
        try:
            if not vertices:
                return value((), ())
            total, law = Fraction(0), marginal(vertices)
            for x, other, count in _outcomes(law, names, vertices, tells_apart, budget):
                if p := law[x]:
                    total += (own := value(vertices, x)) * p * count
                    if other != x and value(vertices, other) != own:
                        raise InputError(
                            f"the function differs at the values {x} and {other}, so tells_apart is incomplete"
                        )
            return total
        except _Unread as unread:
            vertices = sorted([*vertices, *unread.args])


def _outcomes(
    law: Marginal, names: Names, vertices: list[int], tells_apart: Sequence[int] | None, budget: Budget
) -> Iterator[tuple[Coloring, Coloring, int]]:
    """Outcomes, each with another that must give the same value, and the number that it stands for."""
    weights, each = names.palette.weights, 15_000 + 2000 * len(vertices)
    if tells_apart is None or not names.palette.pools:
        orbits = law.orbits()
        count = sum(orbit.count for orbit in orbits)
        if not budget.allows(operations=each * count):
            cause = f"trying the function at {rough(count)} outcomes is out of reach."
            raise TooLarge(cause, "If it treats most values alike, give the others as tells_apart.")
        budget.spend("trying the function", each * count)
        yield from ((x, x, 1) for orbit in orbits for x in names.renamings(orbit.coloring))
        return
    given = list(dict.fromkeys([*names.values, *tells_apart]))
    space = Space(weights, naming(weights, given), budget)
    layer, finer = space.layer(Shape(mask(vertices)), 200, each), Names(space.palette, given)
    for x, row in zip(finer.states(layer.labels()), layer.rows.tolist(), strict=True):
        yield x, finer.last_renaming(x), space.palette.orbit_size(row)
