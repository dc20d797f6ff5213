from itertools import permutations

import networkx as nx
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sweepcheck
from exact.analyses.orientations import orientation_of, orientations
from exact.automorphisms import closure, symmetries
from exact.budget import Budget
from sweepcheck import Chain, Limits, TooLarge
from sweepcheck.graphs import as_graph


def check_against_every_order(graph, q, eps, start):
    result = sweepcheck.orders(Chain(graph, q), eps, start)
    steps = {
        order: Chain(graph, q, order).mixing_time(eps, start).steps for order in permutations(graph.labels)
    }
    for found in (result.best, result.worst, result.given):
        assert found.steps == steps[found.order]
    if result.status == "never":
        assert set(steps.values()) == {None}
    else:
        assert (result.best.steps, result.worst.steps) == (min(steps.values()), max(steps.values()))
    return steps


@settings(max_examples=30)
@given(oracle.chains(max_vertices=4), st.sampled_from(["9/10", "1/2", "1/10", "1/100"]), st.data())
def test_against_every_order(chain, eps, data):
    start = data.draw(st.sampled_from(["worst", *oracle.distinct_starts(chain)[-2:]]))
    check_against_every_order(chain.instance.graph, chain.instance.q, eps, start)


def test_orders_of_one_orientation_can_differ():
    graph = as_graph("path:5")
    steps = check_against_every_order(graph, 4, "1/10", "worst")
    assert len({(orientation_of(graph, order), n) for order, n in steps.items()}) > 2**4


@pytest.mark.parametrize(("name", "size"), [("petersen", 120), ("cube", 48), ("K3,3", 72), ("path:5", 2)])
def test_symmetries_generate_the_whole_group(name, size):
    graph = as_graph(name)
    generators = symmetries(graph, None, Budget())
    group = closure(tuple(range(graph.k)), lambda p: [tuple(g[v] for v in p) for g in generators])
    assert len(group) == size


@pytest.mark.parametrize("graph", [nx.cycle_graph(6), nx.complete_graph(5), nx.wheel_graph(6)])
def test_orientations_are_those_of_the_orders(graph):
    graph = as_graph(graph)
    found = list(orientations(graph, Budget()))
    assert len(found) == len(set(found))
    assert set(found) == {orientation_of(graph, order) for order in permutations(range(graph.k))}


def test_symmetry_leaves_one_order_of_a_complete_graph():
    assert sweepcheck.orders(Chain("K5", 7), "1/100").tried == 1


@pytest.mark.parametrize("case", [("grid:100x100", 33), ("C7", 5, None, "sweep", Limits(effort=0.001))])
def test_what_is_out_of_reach_is_refused(case):
    with pytest.raises(TooLarge):
        sweepcheck.orders(Chain(*case), "1/100")
