"""The named quantities that claims are made of."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any, Literal

from exact.analyses.diameter import diameter
from exact.budget import Budget
from exact.colorings import some_coloring
from exact.errors import NoColoring, TooLarge
from exact.graph import Graph
from exact.orbits import Orbits
from sweepcheck.chains import inputs
from sweepcheck.graphs import to_networkx

if TYPE_CHECKING:
    from exact.analyses.mixing import MixingTime
    from sweepcheck.searching.case import Case

Kind = Literal["number", "truth"]


class Undecided(TooLarge):
    """What is known of an instance does not settle the claim."""


class Bracketed(Undecided):
    """A mixing time is known only to lie between `ends`."""

    def __init__(self, time: "MixingTime") -> None:
        self.ends = time.lower or 0, math.inf if time.upper is None else time.upper
        upper = "" if time.upper is None else f" and at most {time.upper}"
        super().__init__(f"the mixing time is only known to be at least {time.lower}{upper}: {time.reason}")


@dataclass(frozen=True)
class Quantity:
    """`needs` is the most that the value depends on: the graph, then q, then the start, then the order."""

    name: str
    meaning: str
    needs: Literal["graph", "q", "chain", "order"]
    compute: Callable[..., Any]
    kind: Kind = "number"
    argument: Literal["", "eps", "steps"] = ""

    @property
    def usage(self) -> str:
        return f"{self.name}({self.argument})" if self.argument else self.name

    def read(self, argument: Any) -> Fraction | int:
        if self.argument == "eps":
            return inputs.epsilon(argument)
        return inputs.integer(str(argument), f"the number of steps in {self.name}")


def _matching(graph: Graph, _: Budget) -> int:
    import networkx as nx

    return len(nx.max_weight_matching(to_networkx(graph), maxcardinality=True))


def is_connected(graph: Graph) -> bool:
    found, queue = {0}, [0]
    for v in queue:
        queue += (new := [w for w in graph.adjacency[v] if w not in found])
        found.update(new)
    return len(found) == graph.k


def a_coloring(graph: Graph, q: int, budget: Budget) -> tuple[int, ...] | None:
    try:
        return some_coloring(graph, q, budget)
    except NoColoring:
        return None


def _chromatic(graph: Graph, budget: Budget) -> int:
    return next(q for q in count(1) if a_coloring(graph, q, budget))


def _diameter(case: "Case") -> float:
    length = diameter(case.instance.graph, case.instance.q, Budget(case.limits)).length
    return math.inf if length is None else length


def _colorings(case: "Case") -> int:
    return Orbits(case.instance.graph, case.instance.q, 0, Budget(case.limits)).colorings


def _classes(case: "Case", size: int | None = None) -> int:
    return sum(kind.count for kind in case.communication.sizes if size in (None, kind.size))


def _time(scan: str, case: "Case", eps: Fraction) -> float:
    steps = case.but(scan=scan).mixing_time(eps, case.start).steps
    return math.inf if steps is None else steps


def _tv(scan: str, case: "Case", steps: int) -> Fraction:
    return case.but(scan=scan).tv_curve(steps=steps, start=case.start)[-1]


_ALL = [
    Quantity("k", "the number of vertices", "graph", lambda g, _: g.k),
    Quantity("d", "the maximum degree", "graph", lambda g, _: g.max_degree),
    Quantity("q", "the number of colours", "q", lambda c: c.instance.q),
    Quantity("edges", "the number of edges", "graph", lambda g, _: len(g.edges)),
    Quantity("min_degree", "the minimum degree", "graph", lambda g, _: min(map(len, g.adjacency))),
    Quantity("matching", "the size of a largest matching", "graph", _matching),
    Quantity("chromatic", "the chromatic number", "graph", _chromatic),
    Quantity("connected", "whether the graph is connected", "graph", lambda g, _: is_connected(g), "truth"),
    Quantity("colorings", "Z, the number of proper colourings", "chain", _colorings),
    Quantity("classes", "the number of communicating classes", "chain", _classes),
    Quantity("frozen", "the number of frozen colourings", "chain", partial(_classes, size=1)),
    Quantity("irreducible", "whether there is one class", "chain", lambda c: _classes(c) == 1, "truth"),
    Quantity("diameter", "the diameter of the recolouring graph", "chain", _diameter),
    Quantity(
        "reversible", "whether the sweep is reversible", "order", lambda c: c.structure().reversible, "truth"
    ),
    Quantity("t_mix", "the mixing time in steps", "order", partial(_time, "sweep"), argument="eps"),
    Quantity("t_mix_random", "the same, random scan", "chain", partial(_time, "random"), argument="eps"),
    Quantity("tv", "TV to ρ after that many steps", "order", partial(_tv, "sweep"), argument="steps"),
    Quantity("tv_random", "the same, random scan", "chain", partial(_tv, "random"), argument="steps"),
]
QUANTITIES = {quantity.name: quantity for quantity in _ALL}
