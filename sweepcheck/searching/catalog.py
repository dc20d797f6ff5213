"""The claims that ship with sweepcheck. Each test computes its answer, and none leans on a theorem.

The names of a counterexample's values are those that the verifier checks.
"""

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from fractions import Fraction
from itertools import combinations, groupby
from typing import Any

from exact.analyses.diameter import up_to_renaming
from exact.automorphisms import distinct_orders
from exact.budget import Budget
from exact.errors import InputError, NoColoring
from exact.graph import Coloring
from sweepcheck.graphs.build import from_edges
from sweepcheck.questions.check.answer import check
from sweepcheck.searching.case import Case, recorded
from sweepcheck.searching.claim import Claim, Finding
from sweepcheck.searching.conjectures import ising_gap, list_diameter
from sweepcheck.searching.domain import MAX_VERTICES_IN_ALL_ORDERS
from sweepcheck.searching.enclosures import Undecided
from sweepcheck.searching.family import CLASSIC, Family
from symbolic.bounds.theorem import Check, finite_argument

Updates = tuple[int, ...]


def _irreducible(case: Case) -> Finding:
    pair = case.communication.separated()
    return Finding(not pair, {"classes": case.classes, **dict(zip("xy", pair or (), strict=False))})


def _monotone(case: Case) -> Finding:
    return _irreducible(case.but(q=case.q + 1)) if case.irreducible else Finding(True)


def _reducible_implies_frozen(case: Case) -> Finding:
    return Finding(True) if case.frozen else _irreducible(case)


def _reversible(case: Case) -> Finding:
    pair = case.structure().witnesses.irreversible
    return Finding(not pair, asdict(pair) if pair else {})


def _times(case: Case, others: Iterable[tuple[dict[str, Any], Case]], holds: Callable[..., bool]) -> Finding:
    """Compare the mixing time with that of each other chain, at each ε."""
    for change, other in others:
        for eps in case.eps:
            ours, theirs = case.t_mix(eps), other.t_mix(eps)
            if not holds(ours, theirs):
                return Finding(
                    False, {**change, "eps": eps, "t_mix": recorded(ours), "other_t_mix": recorded(theirs)}
                )
    return Finding(True)


def _order_independent(case: Case) -> Finding:
    if case.k > MAX_VERTICES_IN_ALL_ORDERS:
        raise Undecided("the orders are too many to try")
    every = distinct_orders(case.instance.graph, Budget(case.limits), Family(case.instance).marks(case.k))
    orders = (order for order in every if order != case.instance.order)
    return _times(case, (({"other_order": order}, case.but(order=order)) for order in orders), operator.eq)


def _more_colors(case: Case) -> Finding:
    return _times(case, [({}, case.but(q=case.q + 1))], operator.ge)


def _denser(case: Case) -> Iterator[tuple[dict[str, Any], Case]]:
    graph = case.instance.graph
    if case.instance.model.edges(graph)[1]:
        raise InputError("the edges have weights of their own, so a new edge would have none")
    for edge in sorted({*combinations(range(graph.k), 2)} - {*graph.edges}):
        with suppress(NoColoring):
            yield {"edge": edge}, case.but(graph=from_edges(graph.labels, [*graph.edges, edge]))


def _more_edges(case: Case) -> Finding:
    return _times(case, _denser(case), operator.le)


def _sweep_beats_random(case: Case) -> Finding:
    curves = (chain.tv_curve(sweeps=case.depth, start="worst") for chain in (case, case.but(scan="random")))
    for sweeps, (ours, theirs) in enumerate(zip(*curves, strict=True)):
        if ours > theirs:
            return Finding(False, {"sweeps": sweeps, "tv": ours, "other_tv": theirs})
    return Finding(True)


def _sequences(k: int, length: int) -> Iterator[Updates]:
    """In lexicographic order. Updating a vertex twice running is the same as once, so none does."""
    if not length:
        yield ()
        return
    for head in _sequences(k, length - 1):
        yield from ((*head, v) for v in range(k) if head[-1:] != (v,))


def _censoring(case: Case) -> Finding:
    budget, longest = Budget(case.limits), case.depth + 1
    starts = case.starts()
    known: dict[tuple[Coloring, Updates], Fraction] = {}

    def tv(start: Coloring, updates: Updates) -> Fraction:
        updates = tuple(v for v, _ in groupby(updates))
        if (start, updates) not in known:
            budget.spend("trying every sequence of updates", 10**6 * longest // 2)
            run = list(updates)
            while len(run) < longest:  # One run gives TV after each of its beginnings.
                run.append(int(run[-1:] == [0]))
            curve = case.tv_curve(updates=run, start=start)
            known.update(((start, tuple(run[:n])), value) for n, value in enumerate(curve))
        return known[start, updates]

    for length in range(1, longest + 1):
        for updates in _sequences(case.k, length):
            for at in range(length):
                for start in starts:
                    more, fewer = tv(start, updates), tv(start, updates[:at] + updates[at + 1 :])
                    if more > fewer:
                        values = {"start": start, "updates": updates, "extra": at + 1}
                        return Finding(False, {**values, "tv": more, "other_tv": fewer})
    return Finding(True)


def _diameter(case: Case) -> Finding:
    return Finding(case.diameter <= case.k + case.matching)


def _agreement_persists(case: Case) -> Finding:
    """Copies that agree at v part there exactly when some colour is free in only one of them."""
    graph, budget = case.instance.graph, Budget(case.limits)
    for x in case.starts():
        for y in up_to_renaming(case.instance.weights, budget, x):
            for v, near in enumerate(graph.adjacency):
                if x[v] == y[v] and (only := {y[w] for w in near} - {x[w] for w in near}):
                    return Finding(False, {"x": x, "y": y, "vertex": v, "color": min(only)})
    return Finding(True)


def _verdict(result: Check) -> Finding:
    if result.verdict == "holds":
        # Later sweeps shrink w(m) faster than αᵐ, so the largest ratio of all is among these.
        tightest = max(result.sweeps, key=lambda sweep: sweep.tv / sweep.bound)
        return Finding(True, {"ratio": tightest.tv / tightest.bound, "m": tightest.sweep})
    failed = result.witness
    if result.verdict != "fails" or not failed or not failed.mixing:
        raise Undecided(result.reason)
    steps = {"allowed": failed.bound_floor, "needed": failed.mixing.lower}
    return Finding(False, {"degree_bound": result.d, "eps": failed.eps, **steps})


def _theorem(case: Case) -> Finding:
    return _verdict(check(case, exact_only=True))


def _degree_bounds(case: Case) -> range:
    return range(case.d, math.isqrt((case.q - 1) // 2) + 1)


def _theorem_loose(case: Case) -> Finding:
    findings = (_verdict(check(case, degree_bound=d, exact_only=True)) for d in _degree_bounds(case))
    return next((finding for finding in findings if not finding.holds), Finding(True))


def _theorem_restored(case: Case) -> Finding:
    """TV does not depend on the degree bound, so it is computed once for them all."""
    tight, budget = check(case, exact_only=True), Budget(case.limits)
    if not (finding := _verdict(tight)).holds:
        return finding
    w = [sweep.tv for sweep in tight.sweeps]
    for d in _degree_bounds(case):
        budget.spend("trying every degree bound", 50_000 * len(w))
        loose = finite_argument(replace(tight, d=d), w, [2 * tv for tv in w], "exact-tv")
        if not loose or loose.verdict != "holds":
            raise Undecided(f"the first {len(w)} sweeps do not settle every ε for d = {d}")
    return finding


def _classic(*names: str) -> dict[str, Any]:
    return {name: CLASSIC[name] for name in names}


_BOUND = "k((log k − log ε − log d)/log(q/2d²) + 1) steps bring TV to ε or less"
_APART = "{classes} classes, and {x} cannot reach {y}"
_ALLOWED = (
    "With d = {degree_bound} and ε = {eps}, the bound rounds down to {allowed} steps. "
    "The chain needs at least {needed}."
)
_MIXING: dict[str, Any] = {"eps": (Fraction(1, 4), Fraction(1, 100)), "where": "connected and q >= 3"}
_TIMES = "the worst start; ε in {eps}"
_THEOREM: dict[str, Any] = {"where": "q > 2*d**2", "orders": "all", "why": _ALLOWED, "about": CLASSIC}
_LOOSE: dict[str, Any] = {**_THEOREM, "max_vertices": 3, "max_q": "2*(k+1)**2+1"}

_CLAIMS = (
    Claim(
        "theorem",
        _theorem,
        f"Theorem 8.1: if q > 2d², where d is the maximum degree, then {_BOUND}",
        max_q="2*d**2+1",
        ranges="the worst start; every ε in (0, 1), by exact TV",
        **_THEOREM,
    ),
    Claim(
        "theorem-loose-d",
        _theorem_loose,
        "Theorem 8.1 holds with d any upper bound on the degrees",
        ranges="the worst start; each degree bound with q > 2d²; every ε in (0, 1), by exact TV",
        **_LOOSE,
    ),
    Claim(
        "theorem-restored",
        _theorem_restored,
        "Theorem 8.1 holds with d any upper bound on the degrees, if k > dε",
        ranges="the worst start; each degree bound with q > 2d²; every ε in (0, 1) with k > dε, by exact TV",
        **_LOOSE,
    ),
    *(
        Claim(
            f"irreducible-at-{least}",
            _irreducible,
            f"The chain is irreducible when q ≥ {least}",
            why=f"There are {_APART}.",
            where=f"q >= {least}",
            about=_classic("model", "lists"),
            max_vertices=6,
        )
        for least in ("d+2", "d+1")
    ),
    Claim(
        "irreducibility-monotone-in-q",
        _monotone,
        "A chain that is irreducible at q is irreducible at q+1",
        why=f"The chain is irreducible, but at q+1 there are {_APART}.",
        max_vertices=6,
        max_q="d+1",
        about=_classic("model"),
    ),
    Claim(
        "reducible-implies-frozen",
        _reducible_implies_frozen,
        "A reducible chain has a frozen colouring",
        why=f"No colouring is frozen, yet there are {_APART}.",
        where="connected",
        about=_classic("model"),
        max_vertices=6,
    ),
    Claim(
        "reversible",
        _reversible,
        "The sweep is reversible",
        why="One sweep takes {x} to {y} with probability {forward}, and back with {backward}. "
        "Times the weights of the states that they leave, these differ.",
        orders="all",
    ),
    Claim(
        "order-independent",
        _order_independent,
        "The mixing time does not depend on the order",
        why="Steps to ε = {eps}: {t_mix} in the order {order}, and {other_t_mix} in the order {other_order}.",
        ranges=f"the orders against each other, up to automorphism; {_TIMES}",
        about=_classic("blocks", "scan"),
        **_MIXING,
    ),
    Claim(
        "censoring",
        _censoring,
        "An extra update never increases TV",
        why="From {start}, the updates {updates} leave TV at {tv}. Without update number "
        "{extra} it is {other_tv}.",
        where="connected and q >= 3",
        max_vertices=3,
        depth=6,
        about=_classic("rule", "blocks", "scan"),
        ranges="every sequence of at most {depth} updates, with one more in any place; "
        "every start up to renaming colours",
    ),
    Claim(
        "more-colors-never-slow",
        _more_colors,
        "One more colour never increases the mixing time",
        why="Steps to ε = {eps}: {t_mix}, and {other_t_mix} with one more colour.",
        orders="all",
        ranges=_TIMES,
        about=_classic("model"),
        **_MIXING,
    ),
    Claim(
        "more-edges-never-speed",
        _more_edges,
        "One more edge never decreases the mixing time",
        why="Steps to ε = {eps}: {t_mix}, and {other_t_mix} with the edge {edge} added.",
        orders="all",
        ranges=f"each new edge that leaves a state; {_TIMES}",
        **_MIXING,
    ),
    Claim(
        "sweep-beats-random",
        _sweep_beats_random,
        "TV after m sweeps is at most TV after mk steps of the random scan",
        why="At m = {sweeps}, TV is {tv} for the sweep and {other_tv} for the random scan.",
        where="connected and q >= 3",
        orders="all",
        depth=5,
        about=_classic("scan"),
        ranges="the worst start of each scan; m up to {depth}",
    ),
    Claim(
        "diameter",
        _diameter,
        "When q ≥ d+2, the recolouring graph's diameter is at most k + the matching number",
        why="The diameter is {diameter}, and the matching number is {matching}.",
        where="q >= d+2",
        max_vertices=5,
        about=CLASSIC,
    ),
    Claim(
        "list-diameter",
        list_diameter,
        "With lists of deg(v) + 2 colours, the recolouring graph's diameter is at most k + the matching number",
        why="With the lists {lists} the diameter is {diameter}, and the matching number is {matching}.",
        where="d+2 <= q <= 2*(edges+k)",
        about=CLASSIC,
        ranges="every choice of such lists that uses all q colours, up to renaming them and to automorphism",
    ),
    Claim(
        "ising-gap",
        ising_gap,
        "The spectral gap of the ferromagnetic Ising model never grows when one edge's weight does",
        why="With W to the powers {powers} on the edges, the gap grows when {edge} gets one power more.",
        about=CLASSIC | {"model": "ising:2", "scan": "random"},
        depth=2,
        ranges="each edge weighs Wⁿ for 1 ≤ n ≤ {depth}, in every way; each edge in turn loses a factor W",
    ),
    Claim(
        "agreement-persists",
        _agreement_persists,
        "Coupled copies that agree at a vertex keep agreeing there",
        why="The copies {x} and {y} agree at vertex {vertex}. If it is updated next, and the "
        "permutation opens with colour {color}, only the first copy can take that colour.",
        ranges="every pair of colourings up to renaming colours; each vertex as the next one updated",
        about=CLASSIC,
    ),
)


def claims() -> dict[str, Claim]:
    """The shipped claims, by name."""
    return {claim.name: claim for claim in _CLAIMS}
