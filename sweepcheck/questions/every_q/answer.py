"""Every q at once: TV as a rational function of q, and Theorem 8.1 for all q on one graph."""

from fractions import Fraction
from typing import Any

from exact.budget import Budget, Limits
from exact.errors import InputError, NoColoring
from exact.rationals import digits
from exact.shown import Shown
from sweepcheck.chains import inputs
from sweepcheck.chains.chain import Chain
from sweepcheck.graphs import as_graph
from symbolic.every_q import all_q, formulas

_ANY_COLOR = 10**18
"""A q at which starts are read, so that `first` is as it is at large q."""


class Formula(Shown, formulas.Formula):
    def at(self, q: int | str) -> Fraction:
        """Exact TV at any q: from the formula where it is valid, and from `below` elsewhere."""
        q = inputs.integer(q, "q", 1)
        if q >= self.valid_from:
            return self.tv(q)
        value = next(value for value in self.below if q <= value.through)
        if value.tv is None:
            raise NoColoring(f"there is no TV at q = {digits(q)}: {value.note}")
        return value.tv


def formula(
    graph: Any,
    steps: int | str | None = None,
    *,
    sweeps: int | str | None = None,
    order: inputs.Vertices | None = None,
    start: inputs.Start = "first",
    limits: Limits | None = None,
) -> Formula:
    """TV after that many steps or sweeps as a rational function of q, with the least q from which it is exact.

    The start is the same colouring at every q: "first" is the first one at large q. "worst" is the maximum
    over all starts at each q.
    """
    chain = Chain(graph, _ANY_COLOR, order=order, limits=limits)
    instance = chain.instance
    if steps is not None and sweeps is None:
        count = inputs.integer(steps, "steps")
    elif sweeps is not None and steps is None:
        count = inputs.integer(sweeps, "sweeps") * instance.k
    else:
        raise InputError("give exactly one of steps and sweeps")
    coloring, worst = chain.resolve_start(start)
    result = formulas.formula(
        instance.graph, instance.order, count, None if worst else coloring, Budget(limits)
    )
    return Formula(**vars(result))


def check_all_q(
    graph: Any,
    order: inputs.Vertices | None = None,
    degree_bound: int | None = None,
    limits: Limits | None = None,
) -> all_q.AllQ:
    """Whether Theorem 8.1 holds on this graph for every q > 2d², every start and every ε in (0, 1).

    The verdict rests on exact TV alone, never on Dobrushin's bound. `degree_bound` is the theorem's d, taken
    literally; by default it is the maximum degree.
    """
    graph = as_graph(graph)
    d = graph.max_degree if degree_bound is None else inputs.integer(degree_bound, "the degree bound")
    return all_q.check_all_q(graph, inputs.order(graph, order), d, limits or Limits())
