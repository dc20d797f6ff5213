from fractions import Fraction
from itertools import pairwise

import networkx as nx
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sweepcheck import Chain, Limits


@pytest.mark.parametrize("case", oracle.KNOWN["tv"], ids=oracle.known_name)
def test_known_curves(case):
    result = Chain(case["graph"], case["q"]).tv(sweeps=5)
    assert result.colorings == int(case["colorings"])
    assert [point.tv for point in result.curve[1:]] == [Fraction(tv) for tv in case["tv_after_sweeps_1_to_5"]]


@settings(max_examples=120)
@given(oracle.chains(), st.data())
def test_sweep_agrees_with_the_definition_and_never_rises(chain, data):
    start, steps = data.draw(st.sampled_from(oracle.states(chain))), data.draw(st.integers(0, 12))
    curve = chain.tv_curve(steps=steps, start=start)
    assert curve == oracle.curve(chain, start, steps)
    assert all(type(tv) is Fraction for tv in curve)
    assert all(before >= after for before, after in pairwise(curve))


@given(oracle.chains(), st.data())
def test_any_sequence_of_updates(chain, data):
    start = data.draw(st.sampled_from(oracle.states(chain)))
    updates = data.draw(st.lists(st.integers(0, chain.instance.k - 1), max_size=10))
    assert chain.tv_curve(updates=updates, start=start) == oracle.curve(chain, start, len(updates), updates)


@settings(max_examples=30)
@given(oracle.chains(max_states=150, scan="random"), st.data())
def test_random_scan(chain, data):
    start = data.draw(st.sampled_from(oracle.states(chain)))
    assert chain.tv_curve(steps=6, start=start) == oracle.curve(chain, start, 6)


@given(st.sampled_from(["sweep", "random"]).flatmap(lambda scan: oracle.chains(4, 120, scan)), st.data())
def test_worst_start_is_the_maximum_and_attains_it(chain, data):
    updates = None
    if chain.instance.scan == "sweep" and data.draw(st.booleans()):
        updates = data.draw(st.lists(st.integers(0, chain.instance.k - 1), min_size=7, max_size=7))
    curves = {x: oracle.curve(chain, x, 7, updates) for x in oracle.distinct_starts(chain)}
    for point in chain.tv(steps=None if updates else 7, updates=updates, start="worst").curve:
        assert (
            point.tv == max(curve[point.step] for curve in curves.values()) == curves[point.start][point.step]
        )


def test_an_extra_update_can_raise_tv():
    chain = Chain("complete:3", 4)
    assert chain.tv_curve(updates=[0, 1, 2, 0, 1, 2])[-1] == Fraction(3, 16)
    assert chain.tv_curve(updates=[0, 1, 2, 1, 0, 1, 2])[-1] == Fraction(19, 96)


@pytest.mark.parametrize("q", [3, 2**28, 2**56 - 1, 2**56 + 1, 2**56 + 2, 2**63, 2**64 + 1, 10**12, 10**200])
@pytest.mark.parametrize("start", ["first", "worst"])
def test_one_edge_where_words_overflow(q, start):
    curve = Chain("path:2", q).tv_curve(steps=40, start=start)
    assert curve[2:] == [Fraction(1, q * (q - 1) ** (n - 2)) for n in range(2, 41)]


def test_long_runs_stay_exact():
    chain = Chain("path:4", 4)
    assert chain.tv_curve(sweeps=150) == oracle.curve(chain, (1, 2, 1, 2), 600)[::4]
    assert Chain("path:2", 3).tv_curve(sweeps=10_000)[-1] == Fraction(1, 3 * 2**19_998)


def test_rows_wider_than_a_byte():
    # A random step adds up one term for each vertex.
    chain = Chain(nx.disjoint_union(nx.path_graph(300), nx.empty_graph(1)), 2, scan="random")
    assert chain.tv_curve(steps=12) == oracle.curve(chain, chain.coloring(), 12)


def test_dead_ends_in_the_sweep_order_do_not_blow_up():
    star = Chain(nx.star_graph(200), 2, order=[*range(1, 201), 0])
    assert star.tv_curve(sweeps=2) == [Fraction(1, 2)] * 3


@pytest.mark.parametrize(
    ("graph", "q", "expected"),
    [
        (nx.empty_graph(1), 1, [0, 0]),
        (nx.empty_graph(3), 1, [0, 0]),
        (nx.empty_graph(1), 7, [Fraction(6, 7), 0]),
    ],
)
def test_trivial_chains(graph, q, expected):
    assert Chain(graph, q).tv_curve(1) == Chain(graph, q).tv_curve(1, start="worst") == expected


def test_threads_do_not_change_answers():
    one, three = (Chain("grid:3x3", 6, limits=Limits(threads=n)) for n in (1, 3))
    assert one.tv_curve(3) == three.tv_curve(3)
    start = [1, 2, 3, 4, 5, 6, 1, 2, 3]
    assert one.mixing_time("1/100", start) == three.mixing_time("1/100", start)
