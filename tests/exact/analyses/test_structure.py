import math
from collections import Counter

import networkx as nx
import oracle
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from exact.analyses.reversibility import unbalanced_pair
from exact.budget import Budget
from exact.dynamics import rule
from exact.dynamics.gibbs import Gibbs
from exact.dynamics.metropolis import Metropolis
from sweepcheck import Chain


@pytest.mark.parametrize("case", oracle.KNOWN["classes"], ids=oracle.known_name)
def test_known_classes(case):
    result = Chain(case["graph"], case["q"]).structure()
    assert (result.colorings, result.classes, result.frozen) == (
        case["colorings"],
        case["classes"],
        case["frozen"],
    )
    assert result.irreducible == (case["classes"] == 1)
    assert result.stationary and result.aperiodic


def assert_classes(chain):
    result, classes = chain.structure(), oracle.plain(chain).classes
    class_of = {x: members for members in classes for x in members}
    assert {c.size: c.count for c in result.class_sizes} == Counter(map(len, classes))
    assert all(len(class_of[c.example]) == c.size for c in result.class_sizes)
    assert result.irreducible == (len(classes) == 1) == (result.witnesses.reducible is None)
    if not result.irreducible:
        x, y = result.witnesses.reducible
        assert class_of[x] != class_of[y]


def test_classes_of_every_small_graph():
    for graph in nx.graph_atlas_g()[1:209]:
        for q in range(1, 5 if len(graph) < 6 else 4):
            if oracle.definition(graph, q).weights:
                assert_classes(Chain(graph, q))


@settings(max_examples=100)
@given(oracle.chains(5, 80))
def test_reversibility_is_symmetry_of_the_matrix(chain):
    rows = {x: oracle.law(chain, x, chain.instance.k) for x in oracle.states(chain)}
    result = chain.structure()
    assert result.reversible == all(rows[y].get(x, 0) == p for x in rows for y, p in rows[x].items())
    if pair := result.witnesses.irreversible:
        assert pair.forward == rows[pair.x][pair.y] != rows[pair.y].get(pair.x, 0) == pair.backward
    assert result.reversible == (pair is None)


@given(oracle.graphs(5), st.sampled_from([5, 6, 19, 10**12]))
def test_colorings_are_the_chromatic_polynomial(graph, q):
    assert Chain(graph, q).colorings == nx.chromatic_polynomial(graph).subs(sympy.Symbol("x"), q)


def test_large_q():
    result = Chain("petersen", 19).structure()
    assert (result.colorings, result.classes, result.reversible) == (2724410748600, 1, False)
    assert Chain("petersen", 19, scan="random").structure().reversible
    assert Chain("complete:25", 25).structure().frozen == math.factorial(25)
    assert Chain("complete:25", 26).structure().irreducible


def test_stationarity_fails_when_a_step_is_broken(monkeypatch):
    honest = Gibbs.chances

    def lossy(self, assignments, options):
        numerators, denominator = honest(self, assignments, options)
        return [1] * len(numerators), denominator

    def blind(self, assignments, options):
        """Still an average, so a constant density stays constant, but with the wrong weights."""
        return [1] * len(options), len(options)

    for broken in lossy, blind:
        monkeypatch.setattr(Gibbs, "chances", broken)
        rule._chances.cache_clear()
        result = Chain("cycle:4", 9).structure()
        assert not result.stationary and result.witnesses.not_stationary is not None
        assert not result.reversible
    rule._chances.cache_clear()


def test_the_period_comes_from_the_steps(monkeypatch):
    def always_flip(self, assignments, options):
        return [int(not option.present) for option in options], 1

    assert Chain("path:1", model="hardcore:1", rule="metropolis").structure().period == 1
    monkeypatch.setattr(Metropolis, "chances", always_flip)
    rule._chances.cache_clear()
    result = Chain("path:1", model="hardcore:1", rule="metropolis").structure()
    rule._chances.cache_clear()
    assert (result.stationary, result.aperiodic, result.period) == (True, False, 2)


def test_a_witness_of_irreversibility_needs_no_list_of_the_states():
    chain = Chain("cycle:40", 40)
    pair = unbalanced_pair(chain.instance, chain.coloring(), Budget())
    assert pair.forward > 0 == pair.backward
