"""Results from the literature, as docs/counterexamples.md lists them."""

from fractions import Fraction

import networkx as nx
import pytest

from sweepcheck import Chain, spectrum


def test_an_extra_update_can_slow_the_potts_model():
    chain = Chain("A-B,A-C,A-D,B-C,B-E,D-E", 3, model="potts:30")
    more, fewer = (
        chain.tv_curve(updates=list(word), start=[1] * 5)[-1] for word in ("CEBCBAEBE", "CEBCBABE")
    )
    assert more - fewer == Fraction(7905357280856578194954129502105, 766036711510586802141859485820665762204)


@pytest.mark.parametrize("n", range(3, 7))
@pytest.mark.parametrize("w", [2, 3])
def test_the_ising_gap_on_a_cycle(n, w):
    tanh = Fraction(w * w - 1, w * w + 1)  # Of 2β, where W = e^(2β).
    found, second = spectrum(Chain(f"cycle:{n}", model=f"ising:{w}", scan="random")), 1 - (1 - tanh) / n
    assert (1, -second) in [factor.coefficients for factor in found.polynomial]
    assert found.second == pytest.approx(second, abs=1e-12)


@pytest.mark.parametrize(
    ("graph", "sizes"), [(nx.circular_ladder_graph(3), [6, 6]), ("bipartite:3x3", [42]), ("petersen", [120])]
)
def test_kempe_classes_of_cubic_graphs(graph, sizes):
    assert [len(own.states) for own in Chain(graph, 3, rule="kempe").structure().partition] == sizes


def test_independent_sets_of_square_grids():
    counts = [Chain(f"grid:{n}x{n}", model="hardcore:1").colorings for n in range(1, 6)]
    assert counts == [2, 7, 63, 1234, 55447]
