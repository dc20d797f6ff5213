"""A probabilistic link that Rocq has not proved, tried in small cases. That is evidence, and no proof.

A case gives the true value of each quantity that it knows, and the link's own formulas are evaluated there.
Two colourings are kept end to end as one `pair`, with the colours renamed in order of appearance. One further
colour stands for all that the pair does not use, so a case costs the same at any q.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import islice, product
from typing import Literal

import sympy

from exact.errors import InputError
from exact.graph import Coloring
from symbolic.proof.arguments import Coupling
from symbolic.prover.decide import Proof, refutes
from symbolic.prover.points import satisfies
from symbolic.prover.relations import Expr, Link, Relation

Adjacency = tuple[tuple[int, ...], ...]
PairLaw = dict[Coloring, Fraction]

MAX_NEIGHBORS = 3
SWEEPS = 3
COLORS = (*range(2, 200), *(n * 10**power for power in range(2, 13) for n in (2, 5, 10)))
"""The values of q from which cases are chosen."""

EDGE: Adjacency = ((1,), (0,))
TRIANGLE: Adjacency = ((1, 2), (0, 2), (0, 1))
GRAPHS: dict[str, Adjacency] = {
    "one edge": EDGE,
    "the path 0-1-2": ((1,), (0, 2), (1,)),
    "the path 1-0-2": ((1, 2), (0,), (0,)),
    "the path 0-2-1": ((2,), (2,), (0, 1)),
    "the triangle": TRIANGLE,
}
"""Every connected graph on two or three vertices, in every sweep order."""


@dataclass(frozen=True)
class SmallCase:
    """The quantities in the situation that `where` describes. `family` leaves out its colourings and its q."""

    point: dict[Expr, Fraction]
    where: str
    family: str


def check_link(link: Link, coupling: Coupling, standing: Sequence[Relation] = ()) -> Proof:
    """`standing` are the hypotheses under which the link will be used. They help to choose q."""
    ran: dict[str, list[Fraction]] = defaultdict(list)
    for case in _cases(link, coupling, standing):
        if found := refutes(link, case.point):
            return Proof(link, "refuted", countermodel=replace(found, instance=case.where))
        if not satisfies((link.statement,), case.point):
            return Proof(link, "undecided", note=f"It is too close to call in one case: {case.where}.")
        ran[case.family].append(case.point[sympy.Symbol("q")])
    if not ran:
        return Proof(link, "undecided", note="No small case meets its hypotheses.")
    families = "; ".join(f"{name} at q = {', '.join(map(str, sorted(set(qs))))}" for name, qs in ran.items())
    count = sum(map(len, ran.values()))
    return Proof(link, "checked", note=f"True in the {count:,} small cases that were run: {families}.")


def _cases(link: Link, coupling: Coupling, standing: Sequence[Relation]) -> Iterator[SmallCase]:
    """The cases that know all of the link's quantities and meet its hypotheses."""
    symbols = set(link.symbols)

    def colors(**sizes: int) -> list[int]:
        """The three least q that the hypotheses allow, and a large one, where a wrong power of q shows."""
        known = _point(q=0, **sizes).keys()
        limits = tuple(h for h in (*link.hypotheses, *standing) if h.symbols <= known)
        allowed = [q for q in COLORS if q > sizes["d"] and satisfies(limits, _point(q=q, **sizes))]
        return sorted({*allowed[:3], *[q for q in allowed if q <= 10**6][-1:]})

    if any(symbols <= case.point.keys() for case in step_cases(coupling, 1, 3)):
        groups = (step_cases(coupling, d, q) for d in range(1, MAX_NEIGHBORS + 1) for q in colors(d=d))
    elif any(symbols <= case.point.keys() for case in sweep_cases(coupling, "one edge", 3)):
        groups = (
            sweep_cases(coupling, name, q)
            for name, graph in GRAPHS.items()
            for q in colors(k=len(graph), d=max(map(len, graph)))
        )
    else:
        names = ", ".join(map(str, link.symbols))
        raise InputError(f"link {link.name} cannot be checked: no case has all of {names}")
    for cases in groups:
        yield from (c for c in cases if symbols <= c.point.keys() and satisfies(link.hypotheses, c.point))


def _point(**values: Fraction | int) -> dict[Expr, Fraction]:
    return {sympy.Symbol(name): Fraction(value) for name, value in values.items()}


def _listing(colors: Coloring) -> str:
    return ",".join(map(str, colors))


@cache
def step_cases(coupling: Coupling, d: int, q: int) -> tuple[SmallCase, ...]:
    """One step, for every way to colour d neighbours in the two copies."""
    cases = []
    for pair in _extensions((), 2 * d, q):
        x, y = frozenset(pair[:d]), frozenset(pair[d:])
        fails = sum(p for (c, e), p in new_colors(coupling, q, max(pair), x, y).items() if c != e)
        j = sum(map(int.__ne__, pair[:d], pair[d:]))
        point = _point(d=d, q=q, j=j, B0=q - len(x | y), P_fail=fails)
        if coupling == "permutation":
            point |= _point(B1=len(x ^ y), B2=len(x & y))
        elif j == 1:
            point |= _point(influence=fails, F=q - min(len(x), len(y)))
        where = f"neighbours coloured {_listing(pair[:d])} in X and {_listing(pair[d:])} in X′"
        cases.append(SmallCase(point, where, f"a vertex of degree {d}"))
    return tuple(cases)


@cache
def sweep_cases(coupling: Coupling, name: str, q: int) -> tuple[SmallCase, ...]:
    """The first sweeps of the coupled chain on one of GRAPHS, from every start."""
    graph, cases = GRAPHS[name], []
    k, d = len(graph), max(map(len, graph))
    for start in (x for x in _extensions((), k, q) if _is_proper(graph, x)):
        alone, coupled = (_run(graph, q, start, kind) for kind in ("alone", coupling))
        rho = _with_rho(graph, q, start)
        before = 1 - Fraction(1, q)  # At the start X′(v) is uniform, whatever the graph.
        for m, (mu, law) in enumerate(islice(zip(alone, coupled, strict=True), k, SWEEPS * k + 1, k), 1):
            differ = [sum(p for pair, p in law.items() if pair[v] != pair[k + v]) for v in range(k)]
            apart = sum(p for pair, p in law.items() if pair[:k] != pair[k:])
            point = _point(k=k, d=d, q=q, m=m, TV=_tv(mu, rho), P_apart=apart, P_sum=sum(differ))
            point |= _point(p_m=max(differ), p_prev=before) | (_point(p_1=max(differ)) if m == 1 else {})
            cases.append(SmallCase(point, f"{name}, from {_listing(start)}, after sweep {m}", name))
            before = Fraction(max(differ))
    return tuple(cases)


def steps_needed(graph: Adjacency, q: int, start: Coloring, eps: Fraction) -> int | None:
    """The steps after which TV is at most ε, or None if `start` is frozen further away than that."""
    rho, first = _with_rho(graph, q, start), {start + start: 1}
    for n, mu in enumerate(_run(graph, q, start, "alone")):
        if _tv(mu, rho) <= eps:
            return n
        if n == len(graph) and mu == first:
            break
    return None


def _tv(mu: PairLaw, rho: PairLaw) -> Fraction:
    return sum((max(p - rho[pair], Fraction(0)) for pair, p in mu.items()), Fraction(0))


def _choices(q: int, used: int) -> dict[int, int]:
    """The colours 1 to `used` and the next, each with the number of colours that it stands for."""
    return dict.fromkeys(range(1, used + 1), 1) | ({used + 1: q - used} if q > used else {})


def _extensions(head: Coloring, n: int, q: int) -> dict[Coloring, int]:
    """The ways to add n colours to `head`, each with the number of ways that it stands for."""
    ways = {head: 1}
    for _ in range(n):
        ways = {(*x, c): w * t for x, w in ways.items() for c, t in _choices(q, max(x, default=0)).items()}
    return ways


def _renamed(pair: Coloring) -> Coloring:
    order = list(dict.fromkeys(pair))
    return tuple(order.index(c) + 1 for c in pair)


def _is_proper(graph: Adjacency, x: Coloring) -> bool:
    return all(x[v] != x[w] for v, neighbors in enumerate(graph) for w in neighbors)


def _with_rho(graph: Adjacency, q: int, start: Coloring) -> PairLaw:
    """The law of the pair whose first half is `start` and whose second is drawn from ρ."""
    k = len(graph)
    ways = {pair: n for pair, n in _extensions(start, k, q).items() if _is_proper(graph, pair[k:])}
    total = sum(ways.values())
    return {pair: Fraction(n, total) for pair, n in ways.items()}


def _run(graph: Adjacency, q: int, start: Coloring, kind: Coupling | Literal["alone"]) -> Iterator[PairLaw]:
    """The law of the pair after 0, 1, 2, … steps.

    Under a coupling the pair is X and X′. `alone`, it is `start`, held fixed, and X.
    """
    k = len(graph)
    law = {start + start: Fraction(1)} if kind == "alone" else _with_rho(graph, q, start)
    while True:
        for v in range(k):
            yield law
            before, law = law, defaultdict(Fraction)
            for pair, mass in before.items():
                for after, chance in _moves(graph, q, kind, pair, v).items():
                    law[after] += mass * chance


@cache
def _moves(graph: Adjacency, q: int, kind: Coupling | Literal["alone"], pair: Coloring, v: int) -> PairLaw:
    k = len(graph)
    x, y = (frozenset(pair[shift + w] for w in graph[v]) for shift in (0, k))
    if kind == "alone":
        joint = {(pair[v], e): p for e, p in _uniform(q, max(pair), y).items()}
    else:
        joint = new_colors(kind, q, max(pair), x, y)
    moves: PairLaw = defaultdict(Fraction)
    for (c, e), chance in joint.items():
        moves[_renamed((*pair[:v], c, *pair[v + 1 : k + v], e, *pair[k + v + 1 :]))] += chance
    return moves


def _uniform(q: int, used: int, taken: frozenset[int]) -> dict[int, Fraction]:
    return {c: Fraction(n, q - len(taken)) for c, n in _choices(q, used).items() if c not in taken}


@cache
def new_colors(
    coupling: Coupling, q: int, used: int, x: frozenset[int], y: frozenset[int]
) -> dict[tuple[int, int], Fraction]:
    """The joint law of the two new colours, when the neighbours hold the colours x in X and y in X′."""
    one, other = _uniform(q, used, x), _uniform(q, used, y)
    both, shared = product(one, other), one.keys() & other.keys()
    if coupling == "permutation":
        # Take the first colour that is free in some copy. A copy that cannot use it goes on to a uniform one.
        first = _uniform(q, used, x & y)
        agree = {c: first[c] for c in shared}
        joint = {(c, e): (c in y) * first[c] * other[e] + (e in x) * first[e] * one[c] for c, e in both}
    else:
        # Agree where the laws overlap, and otherwise draw independently from what is left of each.
        agree = {c: min(one[c], other[c]) for c in shared}
        left = 1 - sum(agree.values()) or 1
        joint = {(c, e): (one[c] - agree.get(c, 0)) * (other[e] - agree.get(e, 0)) / left for c, e in both}
    return {colors: p for colors, p in joint.items() if p} | {(c, c): p for c, p in agree.items()}
