from fractions import Fraction

import networkx as nx
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spectral_oracle import chain_name, small_chains

import sweepcheck
from sweepcheck import Chain, Limits, Sampler
from symbolic.reals import least_power


def check_every_bound(chain, eps, start="worst"):
    result = sweepcheck.bounds(chain, eps, start)
    for part in (result, result.random_scan):
        truth = part.mixing
        assert truth.status != "bracket"
        for bound in part.bounds:
            assert (bound.steps is None) == (bound.status in ("not-applicable", "too-large"))
            if bound.steps is None:
                assert bound.detail
            elif bound.kind == "upper":
                assert truth.steps is not None, bound
                assert truth.steps <= bound.steps, bound
            else:
                assert truth.steps is None or bound.steps <= truth.steps, bound
    for bound in result.bounds if result.curve_start == result.start else ():
        for step, value in bound.curve:
            tv = float(result.curve[step].tv)
            low, high = (tv, value) if bound.kind == "upper" else (value, tv)
            # The curves are floats for pictures, and some bounds are attained.
            assert low <= high or low == pytest.approx(high, rel=1e-12, abs=0), (bound, step)
    return result


@pytest.mark.parametrize(
    "chain", list(small_chains(4, lambda d: {d + 1, d + 2, 2 * d * d + 1})), ids=chain_name
)
def test_every_small_graph(chain):
    check_every_bound(chain, "1/100")


@settings(max_examples=30)
@given(oracle.chains(max_vertices=4), st.sampled_from(["99/100", "1/2", "1/4", "1e-9"]), st.data())
def test_any_order_start_and_epsilon(chain, eps, data):
    start = data.draw(st.sampled_from(["worst", "worst", *oracle.states(chain)[:2]]))
    result = check_every_bound(chain, eps, start)
    assert start == "worst" or result["eigenvalue"].status == "not-applicable"


@pytest.mark.parametrize(
    ("graph", "q", "truth", "dobrushin", "theorem"),
    [("C4", 9, 10, 13, 183), ("C6", 9, 16, 21, 296), ("K4", 19, 9, 10, 365), ("K3,3", 19, 13, 15, 593)],
)
def test_known_values(graph, q, truth, dobrushin, theorem):
    result = check_every_bound(Chain(graph, q), "1/100")
    assert result.mixing.steps == truth
    assert (result["dobrushin-graph"].steps, result["theorem"].steps) == (dobrushin, theorem)
    assert result["theorem"].ratio == (Fraction(theorem, truth),) * 2
    assert all(bound.steps for bound in result.bounds)


def test_one_edge_by_hand():
    # λ = 1/16 and σ = 1/4, with 20 colourings.
    result = sweepcheck.bounds(Chain("0-1", 5), "1/1000")
    assert result["dobrushin-degree"].steps == 2 * 6  # 2/4⁶ < ε < 2/4⁵
    assert result["singular-value"].steps == 2 * 6  # √19/2 is just above 2
    assert result["eigenvalue"].steps == 2 * 2 + 1  # 1/(2·16²) > ε


@pytest.mark.parametrize("q", [10**6, 10**12, 10**80])
def test_huge_q_and_tiny_epsilon(q):
    check_every_bound(Chain("path:3", q), "1e-30")


def test_no_edges():
    result = check_every_bound(Chain(nx.empty_graph(3), 4), "1/100")
    assert result["theorem"].status == "not-applicable"
    assert {result[name].steps for name in ("dobrushin-degree", "singular-value", "separation")} == {3}


def test_a_reducible_chain_gets_no_bound():
    result = check_every_bound(Chain("C5", 3), "1/100")
    assert result.mixing.status == "never"
    assert {bound.status for bound in result.bounds} == {"not-applicable"}


def test_one_row_cannot_starve_another():
    result = sweepcheck.bounds(Chain("grid:6x6", 33, limits=Limits(effort=0.01)), "1/100")
    refused = {bound.name for bound in result.bounds if bound.status == "too-large"}
    assert refused == {"singular-value", "eigenvalue", "separation"}
    assert result["dobrushin-graph"].steps == result.mixing.upper


@pytest.mark.parametrize(("target", "power"), [("3/1024", 10), ("3/1025", 11), ("3", 0), ("2", 1)])
def test_least_power_at_a_tie(target, power):
    assert least_power(3, Fraction(1, 2), Fraction(target)) == power


@settings(max_examples=40)
@given(oracle.arguments(max_vertices=3, max_states=30), st.sampled_from(["9/10", "1/4", "1/1000"]))
def test_any_model_rule_and_scan(arguments, eps):
    chain = Chain(**arguments)
    result = check_every_bound(chain, eps)
    if "least_chance" in (values := result["singular-value"].values):
        weights = oracle.plain(chain).weights.values()
        assert values["least_chance"] == Fraction(min(weights)) / sum(weights)
    if arguments["rule"] != "gibbs":
        assert result["dobrushin-graph"].detail == "it needs the Gibbs rule"
    if not chain.instance.is_classic or arguments["scan"] != "sweep":
        assert result["theorem"].status == "not-applicable"


@pytest.mark.parametrize(
    ("chain", "detail"),
    [
        (lambda: Chain.from_matrix([[0, 1], [1, 0]]), "the chain is periodic"),
        (lambda: Sampler("0-1", 3, lambda x, v: {x.free(v)[0]: 1}), "a step does not keep ρ"),
    ],
)
def test_the_spectral_rows_need_an_ergodic_chain(chain, detail):
    result = check_every_bound(chain(), "1/100")
    assert {result[name].detail for name in ("singular-value", "eigenvalue", "separation")} == {detail}


@pytest.mark.parametrize(
    ("chain", "least"),
    [
        (lambda: Chain.from_matrix([["1/2", "1/2"], ["1/4", "3/4"]]), Fraction(1, 3)),
        (lambda: Chain("0-1", 2, model=lambda x: x[0] + x[1]), Fraction(1, 6)),
    ],
)
def test_a_matrix_and_a_weight_function(chain, least):
    assert check_every_bound(chain(), "1/1000")["singular-value"].values["least_chance"] == least


def test_separation_is_that_of_the_worst_start():
    result = sweepcheck.bounds(Chain("0-2,0-3,1-2,1-3,2-3", 5, [2, 0, 1, 3]), "0.52")
    assert result["separation"].values["separation"] == Fraction(4687, 13122)


def test_a_bound_that_never_reaches_epsilon_is_not_blamed_on_its_hypothesis(cli):
    row = sweepcheck.bounds(Chain("C4", 3))["dobrushin-graph"]
    assert (row.status, row.hypothesis_holds) == ("not-applicable", True)
    assert sweepcheck.bounds(Chain("C4", 2))["dobrushin-graph"].hypothesis_holds is False
    assert "never reaches ε" in cli("bounds", "C4", "-q", 3).out
