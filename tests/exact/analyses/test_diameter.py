import math

import networkx as nx
import pytest

from exact.analyses.diameter import diameter, up_to_renaming
from exact.budget import Budget, Limits
from exact.errors import TooLarge
from sweepcheck import Chain, verifier
from sweepcheck.graphs import as_graph

SMALL = [as_graph(graph) for graph in nx.graph_atlas_g()[1:19]]


@pytest.mark.parametrize("q", [2, 3, 4, 5])
def test_agrees_with_a_search_of_every_coloring(q):
    for graph in SMALL:
        if (oracle := verifier.Chain(graph.adjacency, q)).weights:
            found = diameter(Chain(graph, q).instance, Budget())
            assert found.length == (
                None if verifier.diameter(oracle) == math.inf else verifier.diameter(oracle)
            )
            assert found.y in oracle.states
            assert oracle.distances(found.x).get(found.y) == found.length
            assert up_to_renaming(Chain(graph, q).instance.weights, Budget()) == oracle.starts


@pytest.mark.parametrize(
    ("graph", "q", "length"),
    [("complete:4", 5, 6), ("complete:5", 10**12, 7), ("complete:6", 7, 9), ("cycle:5", 3, None)],
)
def test_known_diameters(graph, q, length):
    # A clique needs ⌊3k/2⌋ recolourings, as each swap of two colours takes three.
    assert diameter(Chain(as_graph(graph), q).instance, Budget()).length == length


def test_more_starts_than_fit_in_a_word():
    path = as_graph("path:9")
    assert len(up_to_renaming(Chain(path, 3).instance.weights, Budget())) > 64
    assert diameter(Chain(path, 3).instance, Budget()).length == verifier.diameter(
        verifier.Chain(path.adjacency, 3)
    )


def test_refuses_what_does_not_fit():
    with pytest.raises(TooLarge):
        diameter(Chain(as_graph("petersen"), 19).instance, Budget(Limits(effort=0.01)))
