"""The verifier's plain definition of each chain, against known values and the laws that it must obey."""

import math
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from oracle import KNOWN, arguments, curve, definition, matrix, mixing_steps

from sweepcheck import verifier

SETTINGS = ("graph", "q", "model", "lists", "rule", "scan", "blocks")


@pytest.mark.parametrize(
    "case", KNOWN["models"], ids=lambda case: "-".join(str(case.get(s, "")) for s in SETTINGS)
)
def test_known_values(case):
    chain = definition(**{name: case[name] for name in SETTINGS if name in case})
    assert (len(chain.states), chain.total) == (case["states"], Fraction(case["Z"]))
    assert chain.states[0] == tuple(case["start"])
    distances = curve(chain, chain.states[0], 3 * len(chain.sites))[:: len(chain.sites)]
    assert distances == list(map(Fraction, case["tv_after_sweeps_0_to_3"]))
    for eps, steps in case.get("worst_start_steps", {}).items():
        if steps < 100:
            assert mixing_steps(chain, None, Fraction(eps)) == steps


def test_an_extra_update_can_raise_tv_in_the_potts_model():
    # doi:10.5281/zenodo.22546547, with A…E as 0…4.
    chain = definition("0-1,0-2,0-3,1-2,1-4,3-4", 3, model="potts:30")
    more, fewer = (
        curve(chain, (1,) * 5, len(word), ["ABCDE".index(v) for v in word])[-1]
        for word in ("CEBCBAEBE", "CEBCBABE")
    )
    assert more - fewer == Fraction(7905357280856578194954129502105, 766036711510586802141859485820665762204)


def test_kempe_classes_and_independent_sets():
    prism = "0-1,1-2,0-2,3-4,4-5,3-5,0-3,1-4,2-5"
    sizes = [[*map(len, definition(graph, 3, rule="kempe").classes)] for graph in (prism, "K3,3", "petersen")]
    assert sizes == [[6, 6], [42], [120]]
    assert [len(definition(f"grid:{n}x{n}", model="hardcore:1").states) for n in (2, 3, 4)] == [7, 63, 1234]


@pytest.mark.parametrize("n", [3, 4])
def test_the_ising_gap_on_a_cycle(n):
    low, high = verifier.t_rel(definition(f"cycle:{n}", model="ising:2", scan="random"))
    assert low <= Fraction(5 * n, 2) <= high < low + Fraction(1, 10**10)


def test_weights_by_edge_and_vertex():
    weights = {"edge_weights": {(0, 1): Fraction(3)}, "vertex_weights": {2: {1: Fraction(1, 2)}}}
    chain = definition("path:3", model="ising", **weights)
    assert [chain.weights[x] for x in [(-1, -1, -1), (-1, 1, 1), (1, 1, 1)]] == [
        3,
        Fraction(1, 2),
        Fraction(3, 2),
    ]
    assert chain.moves((1, -1, 1), (1,)) == {(1, -1, 1): Fraction(1, 4), (1, 1, 1): Fraction(3, 4)}


@given(arguments(max_states=40))
def test_each_step_keeps_the_target_in_detailed_balance(chosen):
    chain = definition(**chosen)
    assert all(chain.weight(x) == weight for x, weight in chain.weights.items())
    for site in chain.sites:
        rows = {x: chain.moves(x, site) for x in chain.states}
        assert all(sum(row.values()) == 1 and row[x] > 0 for x, row in rows.items())
        assert all(
            chain.target[x] * p == chain.target[y] * rows[y][x] for x in rows for y, p in rows[x].items()
        )
        assert chain.step(chain.target, site) == chain.target


@settings(max_examples=25)
@given(arguments(max_vertices=3, max_states=20))
def test_the_relaxation_time_encloses_that_of_floats(chosen):
    chain = definition(**chosen)
    low, high = verifier.t_rel(chain)
    centered = np.array(matrix(chain), float) - np.array([*chain.target.values()], float)
    second = abs(np.linalg.eigvals(centered)).max()
    if low == math.inf:
        assert second == pytest.approx(1)
    else:
        assert low <= high < low * 1.001 and 1 - chain.period / low == pytest.approx(second, abs=1e-3)


@pytest.mark.parametrize("steps", range(8))
def test_the_permutation_scan_is_the_mean_over_all_orders(steps):
    chain, start = definition("path:3", 3, scan="permutation"), (1, 2, 1)
    orders = list(permutations(range(3)))
    words = [a + b + c for a in orders for b in orders for c in orders]
    laws = [
        chain.but(scan="sweep", order=word).law(start, steps) for word in {word[:steps] for word in words}
    ]
    assert chain.law(start, steps) == verifier.mixture((Fraction(1, len(laws)), mu) for mu in laws)
