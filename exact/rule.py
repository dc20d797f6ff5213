"""A user's own single-site rule, checked at every state and vertex and turned into sparse exact steps."""

import math
import numbers
import reprlib
from collections.abc import Callable, Hashable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from exact.analyses.matrix import Factor, plain_states
from exact.budget import Budget, rough
from exact.errors import InputError
from exact.graph import Coloring, Graph
from exact.instance import Instance
from exact.orbits import Orbits
from exact.rationals import digits

TASK = "applying the rule at every state"


class State(Mapping[Hashable, int]):
    """A proper colouring as a rule sees it: `x[v]` is the colour, in 1…`x.q`, of the vertex labelled v."""

    def __init__(self, graph: Graph, q: int, index: Mapping[Hashable, int], coloring: Coloring) -> None:
        self.q = q
        self._graph, self._index, self._coloring = graph, index, coloring

    def __getitem__(self, v: Hashable) -> int:
        return self._coloring[self._index[v]]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._index)

    def __len__(self) -> int:
        return len(self._index)

    def __repr__(self) -> str:
        return repr(dict(self))

    def neighbors(self, v: Hashable) -> list[Hashable]:
        return [self._graph.labels[w] for w in self._graph.adjacency[self._index[v]]]

    def free(self, v: Hashable) -> list[int]:
        """The colours that no neighbour of v has, ascending. v's own is among them."""
        taken = {self._coloring[w] for w in self._graph.adjacency[self._index[v]]}
        return [c for c in range(1, self.q + 1) if c not in taken]


Law = Mapping[int, Fraction | int]
Rule = Callable[[State, Any], Law]


class RuleError(InputError):
    """A rule gave no law on the proper colourings at `state`, a tuple of colours, for the vertex `vertex`."""

    def __init__(self, state: Coloring, vertex: Hashable, fault: str) -> None:
        super().__init__(state, vertex, fault)
        self.state, self.vertex, self.fault = state, vertex, fault

    def __str__(self) -> str:
        return f"at state {','.join(map(str, self.state))} and vertex {self.vertex}, the rule {self.fault}"


def tabulate(
    instance: Instance, rule: Rule, budget: Budget
) -> tuple[tuple[Coloring, ...], tuple[Factor, ...]]:
    """The states in lexicographic order, and the step at each vertex, by index.

    The first fault, in the order of vertices and then of states, is raised.
    """
    graph, k, q = instance.graph, instance.k, instance.q
    size, each = Orbits(graph, q, 0, budget).colorings, 5000 + 50 * k + 2500 * q
    budget.require(
        f"applying the rule at each of {rough(size)} colourings",
        memory=size * (500 + 200 * q + k * (20 + 80 * q)),
        operations=size * k * each,
    )
    _, _, states = plain_states(instance, budget, 0)
    place = {x: i for i, x in enumerate(states)}
    index = {label: v for v, label in enumerate(graph.labels)}
    factors = []
    for v, label in enumerate(graph.labels):
        rows = []
        for x in states:
            budget.spend(TASK, each)
            law = _law(rule, State(graph, q, index, x), label, x)
            rows.append({place[(*x[:v], c, *x[v + 1 :])]: p for c, p in sorted(law)})
        # Many unrelated denominators make the common one, and so every entry, very long.
        common = 1
        for denominator in {p.denominator for row in rows for p in row.values()}:
            common = math.lcm(common, denominator)
            budget.require(TASK, memory=size * k * q * common.bit_length() // 7)
        factors.append(Factor.from_rows(rows))
    return states, tuple(factors)


def _law(rule: Rule, x: State, v: Hashable, coloring: Coloring) -> list[tuple[int, Fraction]]:
    """The colours of positive probability. Nothing is rounded, dropped or renormalised."""

    def fault(text: str) -> RuleError:
        return RuleError(coloring, v, text)

    try:
        answer: Any = rule(x, v)
    except Exception as error:
        raise fault(f"raised {type(error).__name__}: {error}") from error
    if not isinstance(answer, Mapping):
        raise fault(f"returned {reprlib.repr(answer)}, where a dict from colours to probabilities is needed")
    holder = {x[w]: w for w in x.neighbors(v)}
    law = []
    for c, p in answer.items():
        if isinstance(c, bool) or not isinstance(c, numbers.Integral) or not 1 <= int(c) <= x.q:
            raise fault(f"named the colour {c!r}, but the colours are the integers 1…{x.q}")
        if not isinstance(p, numbers.Rational):
            raise fault(
                f"gave colour {c} the probability {reprlib.repr(p)}, a {type(p).__name__}. "
                "Probabilities must be exact: an int or a Fraction, such as Fraction(1, 3) and not 1 / 3"
            )
        chance = p if type(p) is Fraction else Fraction(int(p.numerator), int(p.denominator))
        if chance.numerator < 0:
            raise fault(f"gave colour {c} the negative probability {digits(chance)}")
        if chance and c in holder:
            raise fault(
                f"leaves the proper colourings: it gave probability {digits(chance)} to colour {c}, "
                f"which the neighbour {holder[int(c)]} has"
            )
        if chance:
            law.append((int(c), chance))
    scale = math.lcm(*(p.denominator for _, p in law))
    total = sum(p.numerator * (scale // p.denominator) for _, p in law)
    if total != scale:
        raise fault(f"gave probabilities that sum to {digits(Fraction(total, scale))}, not 1")
    return law
