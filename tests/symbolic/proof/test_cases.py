from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations, product

import networkx as nx
import pytest
import sympy

import sweepcheck
from symbolic.proof.arguments import stated
from symbolic.proof.cases import EDGE, GRAPHS, TRIANGLE, check_link, new_colors, steps_needed, sweep_cases
from symbolic.proof.lemmas import proved_links

TAKEN = [frozenset(s) for n in (0, 1, 2, 3) for s in combinations((1, 2, 3), n)]
Q = 5


def law(coupling, x, y):
    """With every colour named."""
    return new_colors(coupling, Q, Q, x, y)


def test_the_permutation_coupling_against_all_permutations():
    orders = list(permutations(range(1, Q + 1)))
    for x, y in product(TAKEN, TAKEN):
        firsts = Counter(tuple(next(c for c in pi if c not in taken) for taken in (x, y)) for pi in orders)
        assert law("permutation", x, y) == {colors: Fraction(n, len(orders)) for colors, n in firsts.items()}


def test_the_optimal_coupling_has_the_right_margins_and_attains_tv():
    for x, y in product(TAKEN, TAKEN):
        joint = law("optimal", x, y)
        for side, taken in enumerate((x, y)):
            for free in set(range(1, Q + 1)) - taken:
                assert sum(p for c, p in joint.items() if c[side] == free) == Fraction(1, Q - len(taken))
        agree = sum(p for (c, e), p in joint.items() if c == e)
        assert agree == Fraction(Q - len(x | y), Q - min(len(x), len(y)))


@pytest.mark.parametrize("coupling", ["permutation", "optimal"])
def test_one_colour_can_stand_for_all_the_unused_ones(coupling):
    for x, y in product(TAKEN, TAKEN):
        merged = Counter()
        for (c, e), p in law(coupling, x, y).items():
            merged[min(c, 4), min(e, 4)] += p
        assert new_colors(coupling, Q, 3, x, y) == merged


def values(case, names):
    return [case.point[x] for x in sympy.symbols(names)]


def test_the_optimally_coupled_edge():
    # Vertex 1 starts apart with probability 2/3, and each step passes that on with probability 1/2.
    first, second, _ = sweep_cases("optimal", "one edge", 3)
    assert values(first, "P_apart P_sum p_m") == [Fraction(1, 3), Fraction(1, 2), Fraction(1, 3)]
    assert values(second, "P_apart P_sum p_m") == [Fraction(1, 12), Fraction(1, 8), Fraction(1, 12)]


@pytest.mark.parametrize(("name", "q"), [("the path 1-0-2", 4), ("the triangle", 10**6)])
def test_sweep_cases_agree_with_the_engine(name, q):
    graph = nx.Graph(dict(enumerate(GRAPHS[name])))
    rows = sweepcheck.audit(sweepcheck.Chain(graph, q), start=(1, 2, 3), sweeps=3).rows
    cases = [case for case in sweep_cases("permutation", name, q) if "from 1,2,3" in case.where]
    assert [values(case, "TV P_apart P_sum") for case in cases] == [[r.tv, r.coupling, r.union] for r in rows]


def test_steps_needed():
    assert steps_needed(EDGE, 51, (1, 2), Fraction(1, 2)) == 2
    assert steps_needed(TRIANGLE, 3, (1, 2, 3), Fraction(5, 6)) == 0
    assert steps_needed(TRIANGLE, 3, (1, 2, 3), Fraction(4, 5)) is None


def test_the_cases_agree_with_all_that_rocq_proves():
    assert {check_link(link, coupling).status for coupling, link in proved_links()} == {"checked"}


@pytest.mark.parametrize(
    ("coupling", "statement"),
    [
        ("permutation", "P_fail = B1/q"),
        ("permutation", "B1 + 2*B2 <= d"),
        ("permutation", "P_fail <= j/(q - d)"),  # True of the optimal coupling only.
        ("permutation", "P_sum <= P_apart"),
        ("permutation", "P_apart <= TV"),
        ("permutation", "p_m <= p_prev/q"),
        ("permutation", "p_m <= 1000*p_prev/q^2"),  # False only for large q.
        ("optimal", "influence <= 1/q"),
    ],
)
def test_a_false_probabilistic_link_is_caught(coupling, statement):
    proof = check_link(stated("x", statement, (), ""), coupling)
    assert proof.status == "refuted"
    assert proof.countermodel.instance


def test_cases_are_chosen_to_meet_the_hypotheses_and_only_those_are_reported():
    proof = check_link(stated("x", "TV <= 1", "k = 2, 50 < q < 60, m = 2", ""), "permutation")
    assert proof.note == "True in the 4 small cases that were run: one edge at q = 51, 52, 53, 59."
    assert check_link(stated("x", "TV <= 1", "k > 3", ""), "permutation").status == "undecided"
