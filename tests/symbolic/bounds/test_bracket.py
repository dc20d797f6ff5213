from fractions import Fraction

import networkx as nx
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sweepcheck
from exact.budget import Budget
from sweepcheck import Chain, Limits
from symbolic.bounds import bracket
from symbolic.bounds.dobrushin import Dobrushin, dobrushin_steps

LITTLE = Limits(effort=1e-9)
EPSILONS = st.sampled_from([Fraction(9, 10), Fraction(1, 2), Fraction(1, 4), Fraction(1, 100)])


def without_exact_tv(chain, eps, start="worst"):
    return bracket.mixing_time(
        chain.instance, Fraction(eps), *chain.resolve_start(start), Limits(effort=0.3), exact_limits=LITTLE
    )


@settings(max_examples=40)
@given(oracle.arguments(max_states=30), EPSILONS, st.data())
def test_a_bracket_holds_the_truth_and_its_start_needs_the_lower_end(arguments, eps, data):
    chain = Chain(**arguments)
    start = data.draw(st.sampled_from(["worst", oracle.states(chain)[-1]]))
    found = without_exact_tv(chain, eps, start)
    truth, own = chain.mixing_time(eps, start).steps, chain.mixing_time(eps, found.start).steps
    assert own is None or found.lower <= own
    assert found.upper is None or truth <= found.upper


@settings(max_examples=150)
@given(oracle.arguments(), EPSILONS)
def test_dobrushin_on_any_model_and_scan(arguments, eps):
    chain = Chain(**{**arguments, "rule": "gibbs"})
    instance = chain.instance
    if (steps := dobrushin_steps(instance, eps, Budget())) is not None:
        assert chain.mixing_time(eps).steps <= steps
    if instance.schedule.updates:
        run = Dobrushin(instance, Budget())
        for tv in chain.tv_curve(3, start="worst"):
            assert tv <= run.bound
            run.sweep()


def test_weights_make_a_star_contract_under_the_random_scan():
    chain = Chain(nx.star_graph(5), model="ising:2", scan="random")
    result = sweepcheck.bounds(chain)
    assert result["dobrushin-degree"].status == "not-applicable"
    assert result.mixing.steps <= result["dobrushin-graph"].steps


@pytest.mark.parametrize("scan", ["sweep", "random", "permutation", "back-and-forth"])
def test_powers_give_the_exact_answer(scan):
    chain = Chain("path:3", model="ising:30", scan=scan)
    found = without_exact_tv(chain, "1/10")
    assert (found.above, found.steps) == ("powers", chain.mixing_time("1/10").steps)


def test_a_very_slow_chain_is_not_left_below_its_eigenvalue():
    result = sweepcheck.bounds(Chain("path:3", model="ising:1000000000", limits=Limits(effort=0.01)))
    assert 10**8 < result["eigenvalue"].steps <= result.mixing.steps


def test_a_large_grid():
    found = Chain("grid:100x100", 33, limits=Limits(effort=0.1)).mixing_time("1/100")
    assert (found.lower, found.upper) == (19_999, 55_568)


@pytest.mark.parametrize("scan", ["sweep", "random", "permutation", "back-and-forth"])
@pytest.mark.parametrize(("model", "q"), [("ising:6/5", None), ("hardcore:1/5", None), ("potts:3", 10**12)])
def test_other_models_get_both_ends(model, q, scan):
    found = Chain("grid:12x12", q, model=model, scan=scan, limits=Limits(effort=0.1)).mixing_time()
    assert found.above == "dobrushin" and 0 < found.lower <= found.upper


def test_the_bracket_has_the_best_row():
    result = sweepcheck.bounds(Chain("cycle:30", 4, limits=Limits(effort=0.05)))
    for part in result, result.random_scan:
        assert part.mixing.upper == min(bound.steps for bound in part.bounds if bound.steps)


@pytest.mark.parametrize(("graph", "doubt"), [("path:40", False), ("cycle:40", True)])
def test_only_a_chain_that_may_be_reducible_may_never_get_there(graph, doubt):
    found = Chain(graph, 3, limits=Limits(effort=0.01)).mixing_time()
    assert (found.upper, "may never" in str(found)) == (None, doubt)
