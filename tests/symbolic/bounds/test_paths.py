from collections import Counter
from fractions import Fraction

import numpy as np
import oracle
import pytest
from hypothesis import assume, given, settings
from spectral_oracle import centered_matrix

from exact.budget import Budget
from sweepcheck import Chain
from symbolic.bounds.paths import relaxation_bound, sweep_contraction


def gap(chain):
    at_random = Chain(chain.instance.graph, chain.instance.q, scan="random")
    return 1 - np.linalg.eigvalsh(centered_matrix(at_random))[-1]


def congestion(chain):
    """Of the paths themselves, walked one by one."""
    adjacency, q, k = chain.instance.graph.adjacency, chain.instance.q, chain.instance.k
    states, load = oracle.states(chain), Counter()

    def free(z, v):
        return set(range(1, q + 1)) - {z[w] for w in adjacency[v]}

    for x in states:
        for y in states:
            z, moves = list(x), []
            for v in chain.instance.order:
                for w in [w for w in adjacency[v] if z[w] == y[v]] + [v] * (z[v] != y[v]):
                    c = y[v] if w == v else min(free(z, w) - {y[v]})
                    assert c in free(z, w)
                    moves.append((tuple(z), w, c))
                    z[w] = c
            assert tuple(z) == y
            for move in moves:
                load[move] += len(moves)
    return max(Fraction(n * k * len(free(z, w)), len(states)) for (z, w, _), n in load.items())


@settings(max_examples=25)
@given(oracle.chains(max_vertices=4, max_states=125))
def test_the_count_bounds_the_congestion_which_bounds_the_gap(chain):
    assume(chain.instance.q >= chain.instance.graph.max_degree + 2)
    assert 1 / gap(chain) - 1e-9 <= congestion(chain) <= relaxation_bound(chain.instance, Budget())


def test_the_count_on_one_edge():
    # k = 2, paths of up to 3 moves, and stages that weigh 2·(3/2)² and 2·(3/2).
    assert relaxation_bound(Chain("0-1", 3).instance, Budget()) == 2 * 3 * (Fraction(9, 2) + 3)


@settings(max_examples=40)
@given(oracle.chains(max_states=130))
def test_comparison_with_the_true_gap(chain):
    assume(chain.structure().irreducible)
    allowed = sweep_contraction(chain.instance, Fraction(gap(chain)))
    assert np.linalg.norm(centered_matrix(chain), 2) ** 2 <= allowed + Fraction(1, 10**25)


@pytest.mark.parametrize(("order", "overlap"), [("0,1,2", 1), ("1,0,2", 2), ("0,2,1", 2)])
def test_comparison_counts_earlier_and_later_neighbours(order, overlap):
    assert sweep_contraction(Chain("path:3", 4, order).instance, Fraction(1, 3)) == Fraction(
        overlap, overlap + 1
    )
