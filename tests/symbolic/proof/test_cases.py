from collections import Counter
from fractions import Fraction
from itertools import combinations, islice, product

import pytest
import sympy

from sweepcheck import verifier
from symbolic.proof.arguments import stated
from symbolic.proof.cases import (
    EDGE,
    GRAPHS,
    check_link,
    failure,
    first_free,
    optimal_coupling,
    optimally_coupled,
    sweep_cases,
)

SETS = [frozenset(s) for n in (1, 2, 3, 4) for s in combinations(range(1, 5), n)]


def test_the_permutation_gives_each_copy_its_own_uniform_law():
    for free in SETS:
        assert Counter(first_free(4, free).tolist()) == dict.fromkeys(free, 24 // len(free))
    assert failure(4, frozenset({1, 2}), frozenset({2, 3})) == Fraction(2, 3)


def test_the_optimal_coupling_has_the_right_margins_and_attains_tv():
    for a, b in product(SETS, SETS):
        joint = optimal_coupling(a, b)
        for side, free in enumerate((a, b)):
            assert all(
                sum(p for c, p in joint.items() if c[side] == v) == Fraction(1, len(free)) for v in free
            )
        assert sum(p for (c, e), p in joint.items() if c == e) == Fraction(len(a & b), max(len(a), len(b)))


def test_the_optimally_coupled_edge():
    # Vertex 1 starts apart with probability 2/3, and each step passes that on with probability 1/2.
    first, second = islice(optimally_coupled(EDGE, 3, (1, 2)), 2)
    assert first == (Fraction(1, 3), (Fraction(1, 3), Fraction(1, 6)))
    assert second == (Fraction(1, 12), (Fraction(1, 12), Fraction(1, 24)))


def test_sweep_cases_hold_the_true_values():
    name, graph = "the path 1-0-2", GRAPHS["the path 1-0-2"]
    cases = {(c.where, c.point[sympy.Symbol("q")]): c.point for c in sweep_cases("permutation")}
    edge = cases["one edge, from 1,2, after sweep 2", 3]
    assert [edge[x] for x in sympy.symbols("P_apart P_sum")] == [Fraction(16, 81), Fraction(80, 243)]
    chain = verifier.Chain(graph.adjacency, 9)
    assert cases[f"{name}, from 1,2,3, after sweep 1", 9][sympy.Symbol("TV")] == chain.distance(
        chain.row((1, 2, 3))
    )


@pytest.mark.parametrize(
    ("coupling", "statement"),
    [
        ("permutation", "P_fail = B1/q"),
        ("permutation", "B1 + 2*B2 <= d"),
        ("permutation", "P_fail <= j/(q - d)"),  # True of the optimal coupling only.
        ("permutation", "P_sum <= P_apart"),
        ("permutation", "P_apart <= TV"),
        ("permutation", "p_m <= p_prev/q"),
        ("optimal", "influence <= 1/q"),
    ],
)
def test_a_false_probabilistic_link_is_caught(coupling, statement):
    proof = check_link(stated("x", statement, (), ""), coupling)
    assert proof.status == "refuted"
    assert proof.countermodel.instance


def test_no_case_is_no_check():
    assert check_link(stated("x", "TV <= 1", "q > 1000", ""), "permutation").status == "undecided"
