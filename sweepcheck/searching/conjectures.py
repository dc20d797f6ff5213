"""The tests of two open questions. Each goes through many chains on one graph."""

import math
from collections.abc import Iterator
from itertools import combinations, product

from exact.automorphisms import closure, symmetries
from exact.budget import Budget
from exact.errors import InputError
from exact.graph import Graph
from exact.models.potts import Ising
from sweepcheck.searching.case import Case
from sweepcheck.searching.claim import Finding
from sweepcheck.searching.enclosures import Undecided
from sweepcheck.searching.family import one_of_each
from sweepcheck.searching.quantities import Moduli, Subject, moduli

Holders = tuple[tuple[bool, ...], ...]
"""Lists up to renaming colours: for each colour, which vertices have it. The colours are sorted."""

_EACH_CHAIN = 10**6
"""The operations booked for each chain, so that too many of them are refused."""


def ising_with(case: Subject, powers: tuple[int, ...]) -> Ising:
    """Each edge weighs its own power of the case's W."""
    base = case.instance.model.edges(case.instance.graph)[0].equal
    if base <= 1 or not case.instance.model.text:
        raise InputError("this claim needs a ferromagnet with one weight and no field: ising:W with W > 1")
    return Ising({edge: base**n for edge, n in zip(case.instance.graph.edges, powers, strict=True)})


def gap_at_most(ours: Moduli, theirs: Moduli) -> bool:
    """Whether the largest of all these moduli is among ours. A factor that both have is an exact tie."""
    both = ours | theirs
    floor = max(modulus.low for modulus in both.values())
    candidates = [factor in ours for factor, modulus in both.items() if modulus.high >= floor]
    if any(candidates) != all(candidates):
        raise Undecided("two different eigenvalues are too close to tell apart")
    return candidates[0]


def ising_gap(case: Case) -> Finding:
    graph, budget = case.instance.graph, Budget(case.limits)
    place = {frozenset(edge): i for i, edge in enumerate(graph.edges)}
    moves = [
        [place[frozenset((g[v], g[w]))] for v, w in graph.edges] for g in symmetries(graph, None, budget)
    ]
    budget.spend("listing the weights", 2000 * case.depth ** len(place))
    known: dict[tuple[int, ...], Moduli] = {}

    def images(powers: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        return (tuple(powers[i] for i in move) for move in moves)

    def spectrum(powers: tuple[int, ...]) -> Moduli:
        if powers not in known:
            budget.spend("trying every choice of weights", _EACH_CHAIN)
            found = moduli(case.but(model=ising_with(case, powers)))
            known.update(dict.fromkeys(closure(powers, images), found))
        return known[powers]

    tried = 0
    for powers in one_of_each(product(range(1, case.depth + 1), repeat=len(place)), images):
        for i, edge in enumerate(graph.edges):
            lighter, tried = (*powers[:i], powers[i] - 1, *powers[i + 1 :]), tried + 1
            if not gap_at_most(spectrum(powers), spectrum(lighter)):
                return Finding(False, {"powers": lighter, "edge": edge})
    return Finding(True, {"comparisons": tried})


def list_assignments(graph: Graph, q: int, budget: Budget) -> Iterator[dict[int, tuple[int, ...]]]:
    """Lists of deg(v) + 2 colours that use all q between them, up to renaming colours and automorphisms."""
    found: set[Holders] = {((),) * q}
    for near in graph.adjacency:
        budget.spend("listing the lists", 1000 * q * len(found) * math.comb(q, len(near) + 2))
        found = {
            tuple(sorted((*has, c in chosen) for c, has in enumerate(colors)))
            for colors in found
            for chosen in combinations(range(q), len(near) + 2)
        }
    generators = symmetries(graph, None, budget)

    def images(colors: Holders) -> Iterator[Holders]:
        return (tuple(sorted(tuple(has[v] for v in g) for has in colors)) for g in generators)

    for colors in one_of_each(sorted(colors for colors in found if all(map(any, colors))), images):
        budget.spend("trying every choice of lists", _EACH_CHAIN)
        yield {v: tuple(q - c for c in reversed(range(q)) if colors[c][v]) for v in range(graph.k)}


def list_diameter(case: Case) -> Finding:
    tried = 0
    for tried, lists in enumerate(list_assignments(case.instance.graph, case.q, Budget(case.limits)), 1):  # noqa: B007
        if (diameter := case.but(lists=lists).diameter) > case.k + case.matching:
            return Finding(
                False, {"lists": (*lists.values(),), "diameter": diameter, "matching": case.matching}
            )
    return Finding(True, {"assignments": tried})
