import random

import networkx as nx
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sweepcheck import Chain, NoColoring, verifier


@settings(max_examples=200)
@given(oracle.graphs(8), st.integers(1, 4))
def test_first_is_lexicographically_first(graph, q):
    if found := list(verifier.Chain([list(graph[v]) for v in graph], q).weights):
        assert Chain(graph, q).coloring("first") == found[0]
    else:
        with pytest.raises(NoColoring):
            Chain(graph, q)


def test_where_greedy_colouring_fails_on_a_large_graph():
    labels = random.Random(1).sample(range(400), 400)
    grid = nx.relabel_nodes(
        nx.convert_node_labels_to_integers(nx.grid_2d_graph(20, 20)), dict(enumerate(labels))
    )
    side = nx.bipartite.color(grid)
    assert Chain(grid, 2).coloring() == tuple(1 + (side[v] != side[0]) for v in range(400))


@pytest.mark.parametrize(
    ("graph", "q"),
    [
        ("cycle:1001", 2),
        ("complete:40", 39),
        (nx.disjoint_union(nx.cycle_graph(60), nx.complete_graph(4)), 3),
    ],
)
def test_no_colouring_is_found_out_quickly(graph, q):
    with pytest.raises(NoColoring):
        Chain(graph, q)
