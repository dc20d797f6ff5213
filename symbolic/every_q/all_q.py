"""Theorem 8.1 on one graph for every q > 2d², every start and every ε in (0, 1).

Let w(m) be worst-start TV after m sweeps and α = 2d²/q. As in `theorem`, it is enough that w(m) ≤ (k/d)·αᵐ for
m = 1…M and 2w(M) ≤ αᴹ. For large q these compare rational functions. The q below are checked one by one.
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from exact.budget import Budget, Limits
from exact.errors import TooLarge
from exact.graph import Coloring, Graph
from exact.instance import Instance
from exact.models.first_state import some_state
from exact.rationals import digits
from exact.shown import Shown
from exact.theorem import threshold
from symbolic.bounds import theorem
from symbolic.bounds.theorem import Check, Verdict
from symbolic.every_q.formulas import Formulas, FromStart
from symbolic.every_q.polynomials import Q, RationalFunction, settled_from


@dataclass(frozen=True)
class Sweep:
    """After `sweep` sweeps: `tv` is w(m), which `start` attains, and `bound` is (k/d)·αᵐ.

    `starts` gives TV from one start of each signature, and so from every start.
    """

    sweep: int
    tv: RationalFunction
    bound: RationalFunction
    leading_term: RationalFunction
    start: Coloring
    starts: tuple[FromStart, ...]


@dataclass(frozen=True)
class AllQ(Shown):
    """The verdict on every q ≥ `least_q`, which is 2d² + 1.

    At every integer q ≥ `formulas_from`, each of `sweeps` has `tv` ≤ `bound`, and twice the last `tv` is at most
    `contraction`, which is αᴹ. `checks` holds the q below that. `witness` is a q and an ε that fail.
    """

    graph: Graph
    order: tuple[Hashable, ...]
    d: int
    least_q: int
    verdict: Verdict = "undecided"
    reason: str = ""
    formulas_from: int | None = None
    sweeps: tuple[Sweep, ...] = ()
    contraction: RationalFunction | None = None
    checks: tuple[Check, ...] = ()
    witness: Check | None = None
    q: str = "all"
    start: str = "worst"


def check_all_q(graph: Graph, order: tuple[int, ...], d: int, limits: Limits) -> AllQ:
    least, budget = threshold(d) + 1, Budget(limits)
    result = AllQ(graph, tuple(graph.labels[v] for v in order), d, least)
    # Greedy, so it has at most d + 1 colours if d bounds the degrees.
    coloring = some_state(Instance(graph, graph.k, order).weights, budget)

    def check(q: int) -> Check:
        return theorem.check(Instance(graph, q, order), None, d, coloring, True, limits, exact_only=True)

    if reason := theorem.unmet(theorem.hypotheses(graph.max_degree, d, least)):
        return replace(result, verdict="not-applicable", reason=reason)
    if d > graph.k:
        # The literal statement then fails for ε just above k/d, and one q shows it.
        return _unproved(result, check(least))
    try:
        result = _for_large_q(result, order, budget)
    except TooLarge as refusal:
        return replace(result, reason=f"The exact formulas are out of reach: {refusal}")
    if result.formulas_from is None:
        return result
    for q in range(least, result.formulas_from):
        result = replace(result, checks=(*result.checks, check(q)))
        if result.checks[-1].verdict != "holds":
            return _unproved(result, result.checks[-1])
    return replace(result, verdict="holds")


def _unproved(result: AllQ, check: Check) -> AllQ:
    result = replace(result, reason=f"Take q = {digits(check.instance.q)}. {check.reason}")
    return replace(result, verdict="fails", witness=check.witness) if check.verdict == "fails" else result


def _for_large_q(result: AllQ, order: tuple[int, ...], budget: Budget) -> AllQ:
    """Find the least M that serves for all large q, and a q from which it does."""
    k, d, low = result.graph.k, result.d, result.least_q
    rows: list[Sweep] = []
    while True:
        m = len(rows) + 1
        run = Formulas(result.graph, order, m * k, budget)
        largest = run.largest(None, low)
        w, power = largest.worst.tv, RationalFunction(threshold(d) ** m, Q**m)
        bound = RationalFunction(k * power.numerator, d * power.denominator)
        rows.append(Sweep(m, w, bound, w.leading_term(), largest.worst.start, largest.starts))
        if w.exceeds(bound):
            reason = f"For large q, TV after {m} sweeps exceeds (k/d)·αᵐ, so the argument for every ε fails."
            return replace(result, sweeps=tuple(rows), reason=reason)
        low = settled_from([bound.excess(w)], largest.proved_from, budget)
        if not (w * 2).exceeds(power):
            low = settled_from([power.excess(w * 2)], low, budget)
            return replace(result, sweeps=tuple(rows), contraction=power, formulas_from=low)
