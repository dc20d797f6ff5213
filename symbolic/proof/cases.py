"""The probabilistic links, checked in every small case. That is evidence, and no proof.

A case gives the true value of each quantity that it knows, and a link's own formulas are evaluated there.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import islice, permutations, product

import numpy as np
import sympy

from exact.analyses.curves import curve_from
from exact.budget import Budget
from exact.colorings import by_first_appearance
from exact.coupling.chain import CoupledChain
from exact.errors import InputError
from exact.graph import Coloring, Graph
from exact.instance import Instance
from exact.steps import Schedule
from symbolic.proof.arguments import Coupling
from symbolic.prover.decide import Proof, refutes
from symbolic.prover.points import satisfies
from symbolic.prover.relations import Expr, Link

MAX_NEIGHBORS = 3
MAX_COLORS = 6
SWEEPS = 3

EDGE = Graph((0, 1), ((1,), (0,)))
TRIANGLE = Graph((0, 1, 2), ((1, 2), (0, 2), (0, 1)))
GRAPHS = {
    "one edge": EDGE,
    "the path 0-1-2": Graph((0, 1, 2), ((1,), (0, 2), (1,))),
    "the path 1-0-2": Graph((0, 1, 2), ((1, 2), (0,), (0,))),
    "the path 0-2-1": Graph((0, 1, 2), ((2,), (2,), (0, 1))),
    "the triangle": TRIANGLE,
}
"""Every connected graph on two or three vertices, in every sweep order."""

Quantities = tuple[tuple[str, Fraction | int], ...]


@dataclass(frozen=True)
class Case:
    """`count` situations in which the quantities have these values. `where` describes one of them."""

    point: dict[Expr, Fraction]
    where: str
    count: int = 1


def check_link(link: Link, coupling: Coupling) -> Proof:
    least = "2d²" if coupling == "permutation" else "2d"
    scopes = (
        (
            step_cases,
            f"pairs of colourings of 1 to {MAX_NEIGHBORS} neighbours with up to {MAX_COLORS} colours",
        ),
        (
            sweep_cases,
            "cases of the exact coupled chain (every connected graph on 2 or 3 vertices, in every order, "
            f"from every start, for up to {SWEEPS} sweeps, at q = {least} and the next two)",
        ),
    )
    symbols = set(link.symbols)
    for cases, scope in scopes:
        if known := [case for case in cases(coupling) if symbols <= case.point.keys()]:
            walked = coupling == "permutation" and sympy.Symbol("P_fail") in symbols
            return _check(link, known, scope + ", walking all q! permutations" * walked)
    raise InputError(
        f"link {link.name} cannot be checked: no case has all of {', '.join(map(str, link.symbols))}"
    )


def _check(link: Link, cases: list[Case], scope: str) -> Proof:
    cases = [case for case in cases if satisfies(link.hypotheses, case.point)]
    for case in cases:
        if found := refutes(link, case.point):
            return Proof(link, "refuted", countermodel=replace(found, instance=case.where))
    if not cases or not all(satisfies((link.statement,), case.point) for case in cases):
        return Proof(link, "undecided", note="The small cases do not settle it.")
    return Proof(link, "checked", note=f"True in all {sum(case.count for case in cases):,} {scope}.")


def _point(**values: Fraction | int) -> dict[Expr, Fraction]:
    return {sympy.Symbol(name): Fraction(value) for name, value in values.items()}


def _listing(colors: Coloring) -> str:
    return ",".join(map(str, colors))


@cache
def step_cases(coupling: Coupling) -> tuple[Case, ...]:
    """One step, for every way to colour the neighbours in the two copies."""
    counts: Counter[Quantities] = Counter()
    examples: dict[Quantities, tuple[Coloring, Coloring]] = {}
    for d in range(1, MAX_NEIGHBORS + 1):
        for q in range(d + 1, MAX_COLORS + 1):
            free = {x: frozenset(range(1, q + 1)) - set(x) for x in product(range(1, q + 1), repeat=d)}
            alike: dict[tuple[frozenset[int], frozenset[int], int], list[tuple[Coloring, Coloring]]] = {}
            for x, y in product(free, repeat=2):
                alike.setdefault((free[x], free[y], sum(map(int.__ne__, x, y))), []).append((x, y))
            for (a, b, j), pairs in alike.items():
                values: dict[str, Fraction | int] = {"d": d, "q": q, "j": j, "B0": len(a & b)}
                if coupling == "permutation":
                    values |= {"B1": len(a ^ b), "B2": q - len(a | b), "P_fail": failure(q, a, b)}
                else:
                    values["P_fail"] = _distance(a, b)
                    if j == 1:
                        values |= {"influence": _distance(a, b), "F": max(len(a), len(b))}
                counts[key := tuple(values.items())] += len(pairs)
                examples.setdefault(key, pairs[0])
    return tuple(
        Case(
            _point(**dict(key)),
            f"neighbours coloured {_listing(x)} in X and {_listing(y)} in X′",
            counts[key],
        )
        for key, (x, y) in examples.items()
    )


def failure(q: int, free: frozenset[int], free_other: frozenset[int]) -> Fraction:
    """The share of the q! permutations in which the copies' first free colours differ."""
    one, other = first_free(q, free), first_free(q, free_other)
    return Fraction(int(np.count_nonzero(one != other)), len(one))


@cache
def first_free(q: int, free: frozenset[int]) -> np.ndarray:
    """The colour that a copy takes, for each permutation in lexicographic order."""
    return np.array([next(filter(free.__contains__, order)) for order in permutations(range(1, q + 1))])


@cache
def _distance(a: frozenset[int], b: frozenset[int]) -> Fraction:
    """TV between the uniform laws on two sets."""
    gaps = (abs((c in a) * len(b) - (c in b) * len(a)) for c in a | b)
    return Fraction(sum(gaps), 2 * len(a) * len(b))


def _proper(graph: Graph, q: int) -> list[Coloring]:
    return [x for x in product(range(1, q + 1), repeat=graph.k) if all(x[v] != x[w] for v, w in graph.edges)]


def tv_curve(graph: Graph, q: int, start: Coloring, steps: range) -> list[Fraction]:
    instance = Instance(graph, q, tuple(range(graph.k)))
    return [point.tv for point in curve_from(instance, Schedule.of(instance), start, steps, Budget())[1]]


@cache
def sweep_cases(coupling: Coupling) -> tuple[Case, ...]:
    """Whole sweeps, at the q for which the contraction is just lost and the two above it."""
    cases = []
    for name, graph in GRAPHS.items():
        k, d = graph.k, graph.max_degree
        threshold = 2 * d * d if coupling == "permutation" else 2 * d
        for q in range(threshold, threshold + 3):
            chain = CoupledChain(Instance(graph, q, tuple(range(k))))
            for start in sorted(set(map(by_first_appearance, _proper(graph, q)))):
                tv = tv_curve(graph, q, start, range(0, SWEEPS * k + 1, k))
                run = (
                    ((pair.apart, pair.disagree) for pair in chain.sweeps(start))
                    if coupling == "permutation"
                    else optimally_coupled(graph, q, start)
                )
                before = 1 - Fraction(1, q)  # X′(v) is uniform, whatever the graph.
                for m, (apart, disagree) in enumerate(islice(run, SWEEPS), 1):
                    point = _point(k=k, d=d, q=q, m=m, TV=tv[m], P_apart=apart, P_sum=sum(disagree))
                    point |= _point(p_m=max(disagree), p_prev=before)
                    point |= _point(p_1=max(disagree)) if m == 1 else {}
                    cases.append(Case(point, f"{name}, from {_listing(start)}, after sweep {m}"))
                    before = max(disagree)
    return tuple(cases)


def optimally_coupled(
    graph: Graph, q: int, start: Coloring
) -> Iterator[tuple[Fraction, tuple[Fraction, ...]]]:
    """P(X ≠ X′) and each P(X(v) ≠ X′(v)), sweep by sweep, when new colours agree as often as possible.

    A pair is the two colourings end to end, with its colours renamed in order of appearance.
    """
    k, colors = graph.k, frozenset(range(1, q + 1))

    @cache
    def moves(pair: Coloring, v: int) -> dict[Coloring, Fraction]:
        a, b = (colors - {pair[w + shift] for w in graph.adjacency[v]} for shift in (0, k))
        after: dict[Coloring, Fraction] = defaultdict(Fraction)
        for (c, c_other), chance in optimal_coupling(a, b).items():
            after[by_first_appearance((*pair[:v], c, *pair[v + 1 : v + k], c_other, *pair[v + k + 1 :]))] += (
                chance
            )
        return after

    pairs = Counter(by_first_appearance(start + y) for y in _proper(graph, q))
    law = {pair: Fraction(n, pairs.total()) for pair, n in pairs.items()}
    while True:
        for v in range(k):
            before, law = law, defaultdict(Fraction)
            for pair, mass in before.items():
                for target, chance in moves(pair, v).items():
                    law[target] += mass * chance
        apart = sum((mass for pair, mass in law.items() if pair[:k] != pair[k:]), Fraction(0))
        yield (
            apart,
            tuple(sum((p for x, p in law.items() if x[v] != x[v + k]), Fraction(0)) for v in range(k)),
        )


@cache
def optimal_coupling(a: frozenset[int], b: frozenset[int]) -> dict[tuple[int, int], Fraction]:
    """Uniform laws on a and on b, joined: equal where they overlap, and independent in what is left."""
    shared = Fraction(1, max(len(a), len(b)))
    rest, rest_other = ({c: Fraction(1, len(s)) - shared * (c in a & b) for c in s} for s in (a, b))
    apart = sum(rest.values())
    joint = {(c, e): p * r / apart for c, p in rest.items() for e, r in rest_other.items() if p and r}
    return joint | {(c, c): shared for c in a & b}
