from dataclasses import replace
from fractions import Fraction

import networkx as nx
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exact.budget import Budget
from sweepcheck import Chain, Limits, check
from symbolic.bounds.bracket import path_coupling_steps
from symbolic.bounds.dobrushin import Dobrushin, dobrushin_steps
from symbolic.bounds.theorem import bound_floor, finite_argument, within_bound


@pytest.mark.parametrize(
    ("graph", "q", "truth", "dobrushin", "bound"),
    [
        ("C4", 9, 10, 13, 183.9),
        ("C6", 9, 16, 21, 296.6),
        ("K4", 19, 9, 10, 366.0),
        ("K3,3", 19, 13, 15, 594.0),
    ],
)
def test_known_figures(graph, q, truth, dobrushin, bound):
    chain = Chain(graph, q)
    result = check(chain, "1/100")
    assert (result.verdict, result.method, result.mixing.steps) == ("holds", "exact-tv", truth)
    assert round(result.bound, 1) == bound
    assert result.ratio == (result.bound / truth,) * 2
    assert dobrushin_steps(chain.instance, Fraction(1, 100), Budget()) == dobrushin


def test_a_bound_that_is_an_integer():
    # (k/d)·α³ = 1/4 exactly, so the bound is 2·(3 + 1).
    hair = Fraction(1, 10**300)
    assert [bound_floor(2, 1, 4, Fraction(1, 4) + shift) for shift in (-hair, 0, hair)] == [8, 8, 7]


@given(st.integers(1, 12), st.integers(1, 5), st.integers(1, 10**15), st.fractions(Fraction(1, 10**9), 1))
def test_the_floor_is_where_the_exact_comparison_turns(k, d, extra, eps):
    q = 2 * d * d + extra
    n = bound_floor(k, d, q, eps)
    assert within_bound(n, k, d, q, eps) and not within_bound(n + 1, k, d, q, eps)


def test_a_loose_degree_bound_is_taken_literally():
    chain = Chain("path:2", 51)
    result = check(chain, "1/2", degree_bound=5)
    assert (result.verdict, round(result.bound, 1), result.mixing.steps) == ("fails", -20.5, 2)
    assert "k ≤ dε" in result.reason
    assert check(chain, "1/100", degree_bound=5).verdict == "holds"
    assert check(chain, degree_bound=2).verdict == "holds"


@pytest.mark.parametrize(
    ("graph", "d"), [("path:2", 3), ("path:2", 5), ("K4", 5), ("path:1", 2), ("path:60", 61)]
)
def test_every_epsilon_fails_once_d_exceeds_k(graph, d):
    chain = Chain(graph, 2 * d * d + 1)
    result = check(chain, degree_bound=d)
    assert result.verdict == check(chain, result.witness.eps, d).verdict == "fails"
    assert result.witness.mixing.lower > result.witness.bound


@pytest.mark.parametrize(("graph", "q", "d"), [("C4", 8, None), ("C4", 9, 1), (nx.empty_graph(2), 3, None)])
def test_a_failed_hypothesis_is_not_applicable(graph, q, d):
    chain = Chain(graph, q)
    result = check(chain, "1/4", d)
    every = check(chain, None, d)
    assert result.verdict == every.verdict == "not-applicable"
    assert every.mixing.steps == result.mixing.steps == chain.mixing_time("1/4").steps


@pytest.mark.parametrize("q", [3, 4, 10**12])
def test_every_epsilon_on_one_edge_meets_equality(q):
    result = check(Chain("path:2", q))
    assert (result.verdict, result.method, result.contraction) == ("holds", "exact-tv", Fraction(2, q))


def test_the_finite_argument_can_fail():
    result = check(Chain("C4", 32))  # α = 1/4
    result = replace(result, verdict="undecided")
    assert finite_argument(result, [Fraction(1, 3)], [Fraction(2, 3)], "exact-tv") is None
    assert finite_argument(result, [Fraction(2, 3)], [Fraction(0)], "exact-tv").verdict != "holds"


@pytest.mark.parametrize("eps", [None, "1/100"])
def test_large_graphs_are_settled_by_dobrushin(eps):
    chain = Chain("grid:100x100", 33)
    result = check(chain, eps)
    assert (result.verdict, result.method) == ("holds", "dobrushin")
    assert check(chain, eps, exact_only=True).verdict == "undecided"


def test_running_out_of_budget_is_undecided():
    chain = Chain("grid:100x100", 33, limits=Limits(effort=1e-6))
    assert check(chain, "1/100").verdict == check(chain).verdict == "undecided"


@given(oracle.chains(5, 5000))
def test_dobrushin_bounds_the_truth_at_every_step(chain):
    instance = chain.instance
    if instance.q <= instance.graph.max_degree:
        assert dobrushin_steps(instance, Fraction(1, 2), Budget()) is None
        return
    run = Dobrushin(instance, Budget())
    for tv in chain.tv_curve(4, start="worst"):
        assert tv <= run.bound
        run.sweep()
    for eps in (Fraction(9, 10), Fraction(1, 4), Fraction(1, 1000)):
        if (steps := dobrushin_steps(instance, eps, Budget())) is not None:
            assert chain.mixing_time(eps).steps <= steps


def test_dobrushin_stalls_at_small_q():
    assert dobrushin_steps(Chain("petersen", 6).instance, Fraction(1, 4), Budget()) is None


def test_path_coupling():
    chain = Chain("C4", 9, scan="random")
    steps = path_coupling_steps(chain.instance, Fraction(2, 7), Fraction(1, 100))
    assert chain.mixing_time("1/100").steps <= steps == 34
