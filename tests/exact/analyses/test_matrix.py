import pickle
from fractions import Fraction

import numpy as np
import oracle
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from exact.analyses import products
from sweepcheck import Chain, InputError, TooLarge, to_data

CHAINS = st.sampled_from(["sweep", "sweep", "random"]).flatmap(lambda scan: oracle.chains(4, 70, scan))


@given(CHAINS, st.integers(0, 11), st.data())
def test_powers_the_engine_and_the_definition_agree(chain, steps, data):
    states = oracle.states(chain)
    start = data.draw(st.sampled_from(states))
    law = oracle.law(chain, start, steps)
    expected = {y: law.get(y, 0) for y in states}
    matrix, mu = chain.matrix(steps=steps), chain.distribution(steps=steps, start=start)
    assert list(matrix.states) == states
    assert matrix.row(start) == mu.as_dict() == {y: mu.probability(y) for y in states} == expected
    assert list(matrix.rows[states.index(start)]) == list(expected.values())
    assert np.allclose(matrix.to_scipy().toarray(), matrix.to_numpy(float), rtol=1e-12, atol=0)
    event = [y for y in states if y in mu.event]
    assert (mu.event.mu, mu.event.count) == (sum(expected[y] for y in event), len(event))
    assert mu.tv == mu.event.mu - Fraction(len(event), len(states)) == oracle.plain(chain).distance(law)


@settings(max_examples=25)
@given(oracle.chains(4, 40))
def test_the_transpose_is_the_reversed_sweep_and_factors_multiply(chain):
    instance, matrix = chain.instance, chain.matrix()
    backwards = Chain(instance.graph, instance.q, instance.order[::-1]).matrix()
    assert (backwards.to_numpy() == matrix.to_numpy().T).all()
    product = np.eye(len(matrix.states), dtype=int)
    for factor in matrix.factors:
        assert factor.power(2).rows == factor.rows == tuple(zip(*factor.rows, strict=True))
        product = product @ factor.to_numpy()
    assert (product == matrix.to_numpy()).all()


def test_the_direction_of_the_sweep():
    # Vertex 0 goes first, so it cannot take the colour that vertex 1 still has.
    row = Chain("path:2", 3).matrix().row((1, 2))
    assert (row[2, 3], row[3, 1]) == (0, Fraction(1, 4))


def test_sympy_and_high_powers():
    chain = Chain("path:2", 3)
    assert chain.matrix(100).to_sympy() == chain.matrix().to_sympy() ** 100
    assert chain.matrix(0).to_sympy() == sympy.eye(6)


def test_orbits_at_huge_q():
    q = 10**12
    mu = Chain("path:2", q).distribution(sweeps=1, start=(q, 5))
    assert mu.probability((7, q - 1)) == Fraction(1, (q - 1) ** 2)
    assert mu.probability((5, 1)) == mu.probability((3, 3)) == 0
    assert sum(orbit.count * orbit.probability for orbit in mu.orbits()) == 1
    assert all(mu.probability(orbit.coloring) == orbit.probability for orbit in mu.orbits())
    with pytest.raises(TooLarge):
        mu.as_dict()


def test_refusals():
    with pytest.raises(TooLarge, match="7e12 states"):
        Chain("petersen", 19).matrix()
    with pytest.raises(TooLarge, match="matrix"):
        Chain("path:2", 3).matrix(10**15).row((1, 2))
    with pytest.raises(InputError, match="mid-sweep"):
        Chain("path:2", 3).matrix(steps=3).power(2)


def test_products_in_pieces(monkeypatch):
    whole = Chain("C4", 3).matrix(steps=167).rows
    monkeypatch.setattr(products, "_PIECE", 10_000)
    assert Chain("C4", 3).matrix(steps=167).rows == whole


def test_arguments_as_users_give_them():
    matrix = Chain("path:2", 3).matrix()
    assert matrix.power(np.int64(3)).rows == matrix.power(3).rows
    assert matrix.row("first") == matrix.row({1: 2, 0: 1}) == matrix.row([1, 2])
    assert Chain("path:2", 2).matrix(10**24).rows == ((1, 0), (0, 1))
    with pytest.raises(InputError, match="whole number"):
        matrix.power(1.5)


def test_matrices_and_laws_as_data():
    chain = Chain("path:1", 2)
    assert to_data(chain.matrix())["rows"] == [["1/2", "1/2"]] * 2
    mu = pickle.loads(pickle.dumps(chain.distribution(steps=1)))
    assert [line["probability"] for line in to_data(mu)["distribution"]] == ["1/2"] * 2


def test_a_law_can_be_pickled_after_use():
    mu = Chain("cycle:4", 9).distribution(sweeps=1)
    chance = mu.probability((3, 4, 3, 5))
    assert pickle.loads(pickle.dumps(mu)).probability((3, 4, 3, 5)) == chance > 0
