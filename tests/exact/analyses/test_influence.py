from fractions import Fraction
from itertools import combinations, product
from math import prod

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exact.analyses import influence
from exact.analyses.influence import Influences
from exact.budget import Budget
from exact.models.weights import Weights
from sweepcheck import Chain, HardCore, Potts
from sweepcheck.graphs import as_graph

WEIGHTS = st.sampled_from([Fraction(w) for w in ("0", "1/5", "2/3", "1", "6/5", "2", "9")])


@st.composite
def stars(draw):
    """Weights on a star, whose centre is 0."""
    degree, q = draw(st.integers(1, 3)), draw(st.integers(2, 4))
    graph = as_graph(nx.star_graph(degree))
    if draw(st.integers(0, 5)) == 0:
        return Weights(graph, 2, HardCore(draw(WEIGHTS)))
    field = draw(st.dictionaries(st.integers(2, q), WEIGHTS))
    return Weights(graph, q, Potts({edge: draw(WEIGHTS) for edge in graph.edges}, {0: field}))


@settings(max_examples=100)
@given(stars(), st.sampled_from([0, 64]))
def test_against_every_value_of_the_neighbours(weights, most_listed):
    near, values, laws = weights.graph.adjacency[0], weights.values, {}
    for x in product(values, repeat=len(near)):
        own = [
            weights.vertex_table(0)[weights.group(c)] * prod(weights.pair(0, w, c, x[w - 1]) for w in near)
            for c in values
        ]
        if sum(own):
            laws[x] = [Fraction(w, sum(own)) for w in own]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(influence, "_MOST_LISTED", most_listed)
        found = Influences(weights, Budget())
        r = found.on(0)
        chances = [found.largest_chance(0, c) for c in values]
    assert all(p <= most for law in laws.values() for p, most in zip(law, chances, strict=True))
    for x, y in combinations(laws, 2):
        allowed = sum(r[weights.edge_kind(0, w)] for w in near if x[w - 1] != y[w - 1])
        assert sum(abs(a - b) for a, b in zip(laws[x], laws[y], strict=True)) / 2 <= allowed


@pytest.mark.parametrize(
    ("degree", "arguments", "r"),
    [
        (4, {"q": 10**12}, Fraction(1, 10**12 - 4)),
        (2, {"q": 9, "lists": {0: [1, 2, 3, 4, 5]}}, Fraction(1, 3)),
        (2, {"model": "ising:2"}, Fraction(3, 10)),  # tanh(2β)/2
        (1001, {"model": "ising:2"}, Fraction(1, 3)),  # tanh β
        (1000, {"model": "hardcore:1/4"}, Fraction(1, 5)),  # λ/(1 + λ)
    ],
)
def test_known_values(degree, arguments, r):
    assert Influences(Chain(nx.star_graph(degree), **arguments).instance.weights, Budget()).on(0) == {0: r}
