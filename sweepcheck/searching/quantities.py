"""The named quantities that claims are made of."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

from flint import ctx

from exact.analyses.charpoly import characteristic_polynomial
from exact.analyses.classes import Classes
from exact.analyses.diameter import diameter, up_to_renaming
from exact.analyses.mixing import MixingTime
from exact.budget import Budget
from exact.errors import NoColoring
from exact.graph import Coloring, Graph
from exact.models.colorings import Colorings
from exact.models.first_state import some_state
from exact.models.weights import Weights
from exact.spaces.space import total_weight
from sweepcheck.chains import inputs
from sweepcheck.chains.chain import Chain
from sweepcheck.graphs import to_networkx
from sweepcheck.searching.enclosures import Enclosure, Undecided, corners

Kind = Literal["number", "truth"]
Moduli = dict[tuple[Fraction, ...], Enclosure]
"""The irreducible factors of a characteristic polynomial, each with the largest modulus of its roots."""


class Bracketed(Undecided):
    """A mixing time is known only to lie between `ends`."""

    def __init__(self, time: MixingTime) -> None:
        self.ends = time.lower or 0, math.inf if time.upper is None else time.upper
        upper = "" if time.upper is None else f" and at most {time.upper}"
        super().__init__(f"the mixing time is only known to be at least {time.lower}{upper}: {time.reason}")


class Subject(Chain):
    """A chain, with the `start` from which its distances and times are measured unless a call names another."""

    def __init__(self, *chain: Any, start: inputs.Start = "worst", **options: Any) -> None:
        super().__init__(*chain, **options)
        self.start = start

    def but(self, **changes: Any) -> Any:
        """The same with other arguments of `Chain`."""
        unordered = {"order": None} if changes.get("scan") in ("random", "permutation") else {}
        return type(self)(**{**self.options(), **unordered, **changes}, start=self.start)

    def tv_curve(self, sweeps: int | None = None, **options: Any) -> list[Fraction]:
        return super().tv_curve(sweeps, **{"start": self.start, **options})

    def mixing_time(self, eps: inputs.Rational = "1/4", start: inputs.Start | None = None) -> MixingTime:
        """A bracket is raised, so that a function cannot take its missing `steps` for an answer."""
        time = super().mixing_time(eps, self.start if start is None else start)
        if time.status == "bracket":
            raise Bracketed(time)
        return time

    def starts(self) -> list[Coloring]:
        """Every state, up to renaming those values that both the model and the rule treat alike."""
        weights = self.instance.weights
        return up_to_renaming(
            weights, Budget(self.limits), () if self.instance.rule.on_orbits else weights.values
        )

    @cached_property
    def communication(self) -> Classes:
        return Classes(self.instance, Budget(self.limits))


@dataclass(frozen=True)
class Quantity:
    """`needs` is the most that the value depends on: the graph, then q, then the start, then the order.

    `compute` takes the graph and a budget if that is all it needs, and otherwise a Subject and the argument.
    """

    name: str
    meaning: str
    needs: Literal["graph", "q", "chain", "order"]
    compute: Callable[..., Any]
    kind: Kind = "number"
    argument: Literal["", "eps", "steps"] = ""

    @property
    def usage(self) -> str:
        return f"{self.name}({self.argument})" if self.argument else self.name

    @property
    def widest(self) -> Enclosure:
        """All that the value could be."""
        return Enclosure(
            Fraction(0), Fraction(1) if self.kind == "truth" or self.argument == "steps" else math.inf
        )

    def read(self, argument: Any) -> Fraction | int:
        if self.argument == "eps":
            return inputs.epsilon(argument)
        return inputs.integer(str(argument), f"the number of steps in {self.name}")


def _matching(graph: Graph, _: Budget) -> int:
    import networkx as nx

    return len(nx.max_weight_matching(to_networkx(graph), maxcardinality=True))


def _girth(graph: Graph, _: Budget) -> Any:
    import networkx as nx

    return nx.girth(to_networkx(graph))


def _degeneracy(graph: Graph, _: Budget) -> Any:
    import networkx as nx

    return max(nx.core_number(to_networkx(graph)).values())


def is_connected(graph: Graph) -> bool:
    return len(next(graph.components(range(graph.k)))) == graph.k


def _chromatic(graph: Graph, budget: Budget) -> int:
    for q in range(1, graph.k):
        with suppress(NoColoring):
            some_state(Weights(graph, q, Colorings()), budget)
            return q
    return graph.k


def _diameter(chain: Subject) -> float:
    length = diameter(chain.instance, Budget(chain.limits)).length
    return math.inf if length is None else length


def _colorings(chain: Subject) -> int:
    return total_weight(chain.instance.weights.counted, Budget(chain.limits))


def _classes(chain: Subject) -> int:
    return sum(chain.communication.split)


def _frozen(chain: Subject) -> int:
    return sum(chain.communication.split[c] for c in chain.communication.frozen)


def _t_mix(chain: Subject, eps: Fraction) -> float:
    steps = chain.mixing_time(eps).steps
    return math.inf if steps is None else steps


def _tv(chain: Subject, steps: int) -> Fraction:
    return chain.tv_curve(steps=steps)[-1]


def moduli(chain: Chain) -> Moduli:
    """Of P, without the eigenvalue 1."""
    budget, found = Budget(chain.limits), {}
    for factor in characteristic_polynomial(chain.instance, budget):
        if len(factor.coefficients) > 2:
            roots = factor.roots(budget)
            with ctx.workprec(128):
                sizes = [Enclosure.around(abs(root)) for root in roots]
            found[factor.coefficients] = _largest(sizes)
        elif factor.coefficients[1] != -1:
            found[factor.coefficients] = Enclosure.of(abs(factor.coefficients[1]))
    return found


def _largest(sizes: list[Enclosure]) -> Enclosure:
    return Enclosure(max(x.low for x in sizes), max(x.high for x in sizes))


def _t_rel(chain: Subject) -> Any:
    """The steps in P over 1 − |λ₂|, from the exact characteristic polynomial: a number, or an enclosure."""
    classes = chain.communication
    # The eigenvalues of modulus 1 are as many as the periods of the closed classes add up to.
    if sum(classes.split[c] * int(classes.found.period[c]) for c in classes.found.closed.nonzero()[0]) > 1:
        return math.inf
    second, period = _largest([Enclosure.of(0), *moduli(chain).values()]), chain.instance.period
    return corners(lambda r: period / (1 - r) if r < 1 else math.inf, second).widened(18).simplest


def _random(quantity: Quantity) -> Quantity:
    def compute(chain: Subject, *arguments: Any) -> Any:
        return quantity.compute(chain.but(scan="random"), *arguments)

    return Quantity(
        f"{quantity.name}_random", "the same, random scan", "chain", compute, argument=quantity.argument
    )


_BY_SCAN = [
    Quantity("t_mix", "the mixing time in steps", "order", _t_mix, argument="eps"),
    Quantity("t_rel", "the relaxation time in steps, as an enclosure", "order", _t_rel),
    Quantity("tv", "TV to ρ after that many steps", "order", _tv, argument="steps"),
]
_ALL = [
    Quantity("k", "the number of vertices", "graph", lambda g, _: g.k),
    Quantity("d", "the maximum degree", "graph", lambda g, _: g.max_degree),
    Quantity("q", "the number of colours, or 2 for Ising and hard-core", "q", lambda c: c.instance.q),
    Quantity("edges", "the number of edges", "graph", lambda g, _: len(g.edges)),
    Quantity("min_degree", "the minimum degree", "graph", lambda g, _: min(map(len, g.adjacency))),
    Quantity("degeneracy", "the largest minimum degree of a subgraph", "graph", _degeneracy),
    Quantity("girth", "the length of a shortest cycle", "graph", _girth),
    Quantity("matching", "the size of a largest matching", "graph", _matching),
    Quantity("chromatic", "the chromatic number", "graph", _chromatic),
    Quantity("connected", "whether the graph is connected", "graph", lambda g, _: is_connected(g), "truth"),
    Quantity("colorings", "the number of states, such as proper colourings", "chain", _colorings),
    Quantity("classes", "the number of communicating classes", "chain", _classes),
    Quantity("frozen", "the number of states that never change", "chain", _frozen),
    Quantity("irreducible", "whether there is one class", "chain", lambda c: _classes(c) == 1, "truth"),
    Quantity("diameter", "the most steps needed from one state to another", "chain", _diameter),
    Quantity("reversible", "whether P is reversible", "order", lambda c: c.structure().reversible, "truth"),
    *(each for quantity in _BY_SCAN for each in (quantity, _random(quantity))),
]
QUANTITIES = {quantity.name: quantity for quantity in _ALL}
