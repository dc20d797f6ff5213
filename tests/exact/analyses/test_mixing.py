from fractions import Fraction

import networkx as nx
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exact.arithmetic.floats import FloatRun
from exact.budget import Budget
from exact.process.compile import from_start
from sweepcheck import Chain, Limits

EPSILONS = st.sampled_from([Fraction(9, 10), Fraction(1, 2), Fraction(1, 4), Fraction(1, 30)])
EITHER_SCAN = st.sampled_from(["sweep", "random"])


@pytest.mark.parametrize("case", oracle.KNOWN["mixing"], ids=oracle.known_name)
def test_known_mixing_times(case):
    chain = Chain(case["graph"], case["q"])
    for eps, steps in case["worst_start_steps"].items():
        result = chain.mixing_time(eps)
        assert (result.status, result.steps, result.lower, result.upper) == ("exact", steps, steps, steps)
        before, after = chain.tv_curve(steps=steps, start=result.start)[-2:]
        assert before > Fraction(eps) >= after


@given(EITHER_SCAN.flatmap(lambda scan: oracle.chains(4, 80, scan)), EPSILONS)
def test_agrees_with_the_definition(chain, eps):
    times = {x: oracle.mixing_steps(chain, x, eps) for x in oracle.distinct_starts(chain)}
    for start, steps in times.items():
        assert chain.mixing_time(eps, start).steps == steps
    result = chain.mixing_time(eps)
    assert result.status == ("never" if None in times.values() else "exact")
    assert result.steps == times[result.start] == (None if None in times.values() else max(times.values()))


@pytest.mark.parametrize("step", [3, 9, 30, 150])
def test_a_tie_with_epsilon_is_decided_exactly(step):
    chain = Chain("cycle:4", 5)
    tv = chain.tv_curve(steps=step, start="worst")[-1]
    assert chain.mixing_time(tv).steps == step
    assert chain.mixing_time(tv * (1 - Fraction(1, 10**60))).steps == step + 1


def test_beyond_the_range_of_floats():
    assert Chain("path:2", 3).mixing_time(Fraction(1, 3 * 2**5000)).steps == 5002
    assert Chain("path:2", 10**200).mixing_time("1e-500").steps == 4


def test_never_comes_with_the_limit():
    result = Chain("cycle:6", 3).mixing_time("1/4")
    assert (result.status, result.steps, result.limit) == ("never", None, Fraction(65, 66))
    assert Chain("cycle:6", 3).mixing_time("1/20", "first").limit == Fraction(6, 66)


def test_the_limit_itself_is_reached():
    chain = Chain("cycle:5", 3)
    expected = max(oracle.mixing_steps(chain, x, Fraction(1, 2)) for x in oracle.distinct_starts(chain))
    assert chain.mixing_time("1/2").steps == expected
    assert chain.mixing_time(Fraction(1, 2) - Fraction(1, 10**40)).status == "never"


@given(EITHER_SCAN.flatmap(lambda scan: oracle.chains(5, 200, scan)), st.data())
def test_floats_enclose_the_truth(chain, data):
    instance, coloring = chain.instance, data.draw(st.sampled_from(oracle.states(chain)))
    run = FloatRun(from_start(instance, instance.schedule, coloring, Budget()))
    for step, tv in enumerate(chain.tv_curve(steps=200, start=coloring)[1:], 1):
        (low,), (high,) = run.tv(step)
        assert Fraction(low) <= tv <= Fraction(high) < tv + Fraction(1, 10**10)


@settings(max_examples=150)
@given(EITHER_SCAN.flatmap(lambda scan: oracle.chains(5, 3000, scan)), EPSILONS, st.integers(0, 12))
def test_a_small_budget_gives_a_true_bracket(chain, eps, level):
    truth = chain.mixing_time(eps)
    chain.limits = Limits(effort=1e-6 * 1.6**level)
    result = chain.mixing_time(eps)
    if result.status != "bracket":
        assert (result.status, result.steps) == (truth.status, truth.steps)
    elif truth.status == "never":
        assert result.upper is None
    else:
        assert result.lower <= truth.steps <= (result.upper or truth.steps)
        own = Chain(**chain.options() | {"limits": None}).mixing_time(eps, result.start)
        assert own.steps >= result.lower


def test_a_bracket_that_closes_is_exact():
    result = Chain(nx.empty_graph(500), 3).mixing_time("1/4")
    assert (result.status, result.steps) == ("exact", 500)


def test_the_cube_fits_the_default_budget():
    chain = Chain("cube", 19)
    result = chain.mixing_time("1/100")
    assert (result.status, result.method) == ("exact", "exact TV")
    before, after = chain.tv_curve(steps=result.steps, start=result.start)[-2:]
    assert before > Fraction(1, 100) >= after


@pytest.mark.parametrize("q", [10**20, 10**80, 10**100])
@pytest.mark.parametrize("scan", ["sweep", "random"])
def test_ties_that_floats_round_to_zero_or_one(q, scan):
    chain = Chain("K3", q, scan=scan)
    curve = chain.tv_curve(steps=6, start="worst")
    for step, tv in enumerate(curve[:-1]):
        assert chain.mixing_time(tv).steps == step
        assert chain.mixing_time((tv + curve[step + 1]) / 2).steps == step + 1


def test_a_large_tree_with_two_colours():
    assert Chain(nx.balanced_tree(2, 13), 2).colorings == 2


def test_a_slow_chain_needs_no_long_integers(monkeypatch):
    chain = Chain("path:10", 3)
    with monkeypatch.context() as patch:
        patch.delattr("exact.analyses.threshold.checked_run")
        result = chain.mixing_time("1/1000")
    before, after = chain.tv_curve(steps=result.steps, start=result.start)[-2:]
    assert before > Fraction(1, 1000) >= after
