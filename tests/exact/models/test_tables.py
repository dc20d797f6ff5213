"""A model's tables, on orbits and with vertices dropped, against the same weights given as a function of the state."""

import math
from fractions import Fraction

import pytest

from exact.instance import Shortcuts
from exact.models.model import Edge, Model
from sweepcheck import Chain
from sweepcheck.graphs import as_graph


class Clashing(Model):
    """1 and 2 may not be adjacent, 1 beside 3 weighs 5/2, and equal ends weigh 3. The rest are alike."""

    name = "clashing"

    def vertices(self, graph):
        return {2: Fraction(1, 2)}, {0: {3: Fraction(0)}}

    def edges(self, graph):
        return Edge(Fraction(3), ((1, 2, Fraction(0)), (1, 3, Fraction(5, 2)))), {}


def clashing(graph):
    def weight(x):
        pairs = {(1, 2): 0, (1, 3): Fraction(5, 2)}
        edges = [3 if x[v] == x[w] else pairs.get(tuple(sorted((x[v], x[w]))), 1) for v, w in graph.edges]
        return math.prod(edges) * (x[0] != 3) * Fraction(1, 2) ** sum(x[v] == 2 for v in x if v)

    return weight


@pytest.mark.parametrize(
    "options", [{}, {"rule": "metropolis"}, {"blocks": [(0, 1), (2, 3)]}, {"scan": "random"}], ids=str
)
def test_weights_of_unequal_pairs(options):
    graph = as_graph("0-1,1-2,0-2,2-3")
    tables, plain = (
        Chain(graph, 6, model=Clashing(), **options),
        Chain(graph, 6, model=clashing(graph), **options),
    )
    tables.instance = tables.instance.but(allowed=Shortcuts(small=0))
    assert tables.instance.weights.sizes == [3, 1, 1, 1]
    assert (tables.colorings, tables.Z) == (plain.colorings, plain.Z)
    for start in "first", (2, 4, 5, 1):
        assert tables.tv_curve(steps=6, start=start) == plain.tv_curve(steps=6, start=start)
