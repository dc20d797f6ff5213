"""A user's own rule, checked at every state and site. Nothing is rounded, dropped or renormalised."""

import numbers
import reprlib
from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from typing import Any

from exact.dynamics.rule import Rule
from exact.errors import InputError
from exact.graph import Coloring
from exact.models.custom import exact_number
from exact.models.state import State
from exact.models.weights import Weights
from exact.rationals import digits
from exact.spaces.layer import Layer, Site
from exact.spaces.space import Space
from exact.spaces.step import Step, ratios

Function = Callable[[State, Any], Mapping[Any, Fraction | int]]


class RuleError(InputError):
    """A rule gave no law on the states at `state`, a tuple of values, for the vertex or block `vertex`."""

    def __init__(self, state: Coloring, vertex: Hashable, fault: str) -> None:
        super().__init__(state, vertex, fault)
        self.state, self.vertex, self.fault = state, vertex, fault

    def __str__(self) -> str:
        return f"at state {','.join(map(str, self.state))} and vertex {self.vertex}, the rule {self.fault}"


class _Fault(Exception):
    pass


class CustomRule(Rule):
    """`function(x, v)` gets a `State` and a vertex's label, or with `blocks` a tuple of labels."""

    def __init__(self, function: Function, blocks: bool = False) -> None:
        self.function, self.blocks = function, blocks
        self.name = getattr(function, "__name__", "custom")
        self._steps: dict[tuple[Weights, Site], Step] = {}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CustomRule) and other.function == self.function

    def __hash__(self) -> int:
        return hash(CustomRule)

    def step(self, space: Space, source: Layer, target: Layer, site: Site) -> Step:
        """The function is called once for each state and site, however many questions are asked."""
        if (space.weights, site) not in self._steps:
            self._steps[space.weights, site] = super().step(space, source, target, site)
        return self._steps[space.weights, site]

    def moves(self, x: State, site: Site) -> Mapping[Coloring, Fraction]:
        labels = tuple(x.weights.graph.labels[v] for v in site)
        v = labels if self.blocks else labels[0]
        try:
            answer: Any = self.function(x, v)
        except Exception as error:
            raise RuleError(x.coloring, v, f"raised {type(error).__name__}: {error}") from error
        try:
            return self._law(x, site, answer)
        except _Fault as fault:
            raise RuleError(x.coloring, v, str(fault)) from None

    def _law(self, x: State, site: Site, answer: Any) -> dict[Coloring, Fraction]:
        if not isinstance(answer, Mapping):
            raise _Fault(
                f"returned {reprlib.repr(answer)}, where a dict from colours to probabilities is needed"
            )
        law: dict[Coloring, Fraction] = {}
        for key, p in answer.items():
            y, chance = self._outcome(x, site, key), exact_number(p)
            name = (
                f"colour {key}"
                if isinstance(key, numbers.Integral)
                else f"the move to {State(x.weights, y).text}"
            )
            if chance is None:
                raise _Fault(
                    f"gave {name} the probability {reprlib.repr(p)}, a {type(p).__name__}. "
                    "Probabilities must be exact: an int or a Fraction, such as Fraction(1, 3) and not 1 / 3"
                )
            if chance.numerator < 0:
                raise _Fault(f"gave {name} the negative probability {digits(chance)}")
            if chance and (why := x.weights.fault(y, [v for v, c in enumerate(x.coloring) if c != y[v]])):
                raise _Fault(f"leaves the states: it gave probability {digits(chance)} to {name}, but {why}")
            if chance:
                law[y] = law[y] + chance if y in law else chance
        numerators, denominator = ratios([*law.values()])
        if sum(numerators) != denominator:
            raise _Fault(
                f"gave probabilities that sum to {digits(Fraction(sum(numerators), denominator))}, not 1"
            )
        return law

    def _outcome(self, x: State, site: Site, key: Any) -> Coloring:
        """The state that a key means: a new value, a tuple of them for a block, or a whole `State`."""
        if isinstance(key, State):
            site, key = tuple(range(len(x))), key.coloring
        values, y = key if isinstance(key, tuple) else (key,), list(x.coloring)
        if len(values) != len(site):
            raise _Fault(
                f"named {key!r}, where the site takes {len(site)} value{'s' * (len(site) > 1)}. "
                "To change other vertices, name the new state, as x.replace({vertex: value})"
            )
        for v, c in zip(site, values, strict=True):
            if isinstance(c, bool) or not isinstance(c, numbers.Integral) or int(c) not in x.weights.values:
                raise _Fault(
                    f"named the colour {c!r}, but the colours are the integers {x.weights.values_text}"
                )
            y[v] = int(c)
        return tuple(y)
