from fractions import Fraction
from itertools import islice, product

import coupling_oracle as oracle
import networkx as nx
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from exact.budget import Budget, Limits
from exact.coupling.chain import CoupledChain, Neighborhood
from exact.coupling.ladder import ladder
from exact.coupling.pairs import PairOrbits, Partitions
from exact.errors import TooLarge
from exact.instance import Instance
from sweepcheck.graphs import as_graph


def pattern(colors):
    names = {}
    return tuple(names.setdefault(c, len(names) + 1) for c in colors)


def instance(graph, q, order=None):
    graph = as_graph(graph)
    return Instance(graph, q, tuple(order or range(graph.k)))


@settings(max_examples=40)
@given(st.integers(1, 18), st.integers(1, 5), st.randoms(use_true_random=False))
def test_agrees_with_walking_every_permutation(index, q, random):
    graph = nx.graph_atlas(index)
    case = instance(graph, q, random.sample(range(len(graph)), len(graph)))
    states = oracle.colorings(case.graph, q)
    assume(0 < len(states) <= 100)
    start = random.choice(states)
    for row, pair in zip(oracle.ladder(case, start, 2), CoupledChain(case).sweeps(start), strict=False):
        assert (pair.apart, pair.disagree, pair.counting) == (
            row["coupling"],
            row["by_vertex"],
            row["counting"],
        )


def test_agrees_with_the_oracle_where_colors_outnumber_the_places_of_a_pair():
    case = instance("path:2", 7)
    pairs = islice(CoupledChain(case).sweeps((5, 2)), 3)
    assert [pair.apart for pair in pairs] == [row["coupling"] for row in oracle.ladder(case, (5, 2), 3)]


def test_the_law_of_a_step_is_that_of_the_permutations():
    subsets = [frozenset(c for c in range(1, 5) if bits >> (c - 1) & 1) for bits in range(15)]
    for taken, other in product(subsets, repeat=2):
        seen = Neighborhood(4 - len(taken), 4 - len(other), 4 - len(taken & other), True, 0)
        law = oracle.picks(4, taken, other)
        for a, b in product({1, 2, 3, 4} - taken, {1, 2, 3, 4} - other):
            assert seen.chance(a == b, a in other, b in taken) == law.get((a, b), 0)
        assert seen.failure == sum(p for (a, b), p in law.items() if a != b)


@pytest.mark.parametrize("q", [2, 3, 10**12, 10**40])
def test_one_edge_has_a_closed_form_at_any_q(q):
    # The copies differ at the vertex read first with probability (q−1)/q, and each step then fails with 2/q,
    # or for certain at q = 2.
    for m, pair in enumerate(islice(CoupledChain(instance("path:2", q)).sweeps((1, 2)), 60), 1):
        assert pair.disagree == tuple(Fraction(q - 1, q) * Fraction(2, q) ** n for n in (2 * m - 1, 2 * m))
        assert pair.apart == pair.disagree[0]


@pytest.mark.parametrize(("graph", "q"), [("path:3", 4), ("cycle:4", 3), ("complete:3", 6)])
def test_orbits_and_fibres_are_those_of_all_pairs(graph, q):
    case = instance(graph, q)
    states = oracle.colorings(case.graph, q)
    pairs = PairOrbits(case.graph, q, Budget())
    rows = [pattern(row) for row in pairs.colors.tolist()]
    assert sorted(rows) == sorted({pattern(x + y) for x in states for y in states})
    assert pairs.beside(states[-1])[1].sum() == len(states)
    assert Partitions(case.graph, q, Budget()).pairs() == len(pairs)
    off = [pattern([c for place, c in enumerate(row) if place % case.k != 1]) for row in rows]
    assert len(set(zip(off, pairs.fibres(1), strict=True))) == len(set(off)) == pairs.fibres(1).max() + 1


def test_the_starts_tried_stand_for_every_start():
    case = instance("0-1,1-2,2-0,2-3", 4, (3, 1, 0, 2))
    chain = CoupledChain(case)

    def runs(starts):
        return {tuple(islice(chain.sweeps(start), 2)) for start in starts}

    assert runs(chain.starts) == runs(oracle.colorings(case.graph, 4))


def test_refuses_before_it_allocates():
    with pytest.raises(TooLarge, match="orbits of pairs"):
        CoupledChain(instance("petersen", 19))
    with pytest.raises(TooLarge, match="memory"):
        CoupledChain(instance("cycle:5", 9), Budget(Limits(max_memory=2**20)))
    with pytest.raises(TooLarge):
        CoupledChain(instance("cycle:4", 9), sweeps=10**6)


def rungs(*values):
    tv, *coupled = ((Fraction(value), (1, 2)) for value in values)
    return ladder(
        instance("path:2", 4), 1, tv, dict(zip(["coupling", "union", "counting"], coupled, strict=True))
    )


def test_a_rung_that_runs_downwards_fails():
    row = rungs("1/2", "1/4", "1/2", 3)
    assert [rung.status for rung in row.rungs] == ["fails", "holds", "holds", "fails"]


def test_zero_rungs():
    row = rungs(0, 0, "1/100", 1)
    assert [rung.factor for rung in row.rungs] == [1, None, 100, 1]
    assert row.costliest == "union"
