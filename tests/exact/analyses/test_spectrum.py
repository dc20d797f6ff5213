from fractions import Fraction

import numpy as np
import oracle
import pytest
from flint import fmpq_poly
from hypothesis import given, settings
from spectral_oracle import centered_matrix, exact_matrix

import sweepcheck
from exact.analyses import spectrum as module
from exact.analyses.quotient import names_for_spectrum
from exact.rationals import to_fmpq
from sweepcheck import Chain, Limits


def in_floats(chain, count=6):
    return module._from_floats(chain.instance, names_for_spectrum(chain.instance), count, chain.limits)


def factors(result):
    return {factor.coefficients: factor.multiplicity for factor in result.polynomial}


@pytest.mark.parametrize("scan", ["sweep", "random"])
def test_polynomial_and_singular_value_are_those_of_the_full_matrix(scan):
    @settings(max_examples=40)
    @given(oracle.chains(max_states=100, scan=scan))
    def check(chain):
        result, product = sweepcheck.spectrum(chain), fmpq_poly([1])
        for factor in result.polynomial:
            product *= fmpq_poly([to_fmpq(c) for c in factor.coefficients[::-1]]) ** factor.multiplicity
        assert product == exact_matrix(chain).charpoly()
        sigma = np.linalg.norm(centered_matrix(chain), 2)
        assert result.singular_value == pytest.approx(sigma, abs=1e-12)
        assert result.singular_value_at_most >= sigma - 1e-15

    check()


@pytest.mark.parametrize("q", [3, 19, 10**12, 10**200])
def test_one_edge_at_any_q(q):
    result = sweepcheck.spectrum(Chain("0-1", q))
    second = Fraction(1, (q - 1) ** 2)
    assert factors(result) == {(1, -1): 1, (1, -second): q - 1, (1, 0): q * (q - 2)}
    assert second * (1 - Fraction(1, 10**6)) < result.second_at_least <= second
    if q < 10**100:
        assert Fraction(1, q - 1) <= result.singular_value_at_most < Fraction(2, q - 1)
    else:
        assert result.singular_value is None
        assert [value.modulus for value in result.eigenvalues] == [1]


def test_roots_of_very_unlike_sizes():
    # On the 4-cycle |λ| is about q^(−4/3).
    result = sweepcheck.spectrum(Chain("C4", 10**60))
    assert (result.status, result.second) == ("exact", pytest.approx(1e-80, rel=1e-6, abs=0))


def test_the_sweep_has_complex_eigenvalues():
    values = sweepcheck.spectrum(Chain("C4", 9)).eigenvalues
    assert [v.multiplicity for v in values[:4]] == [1, 8, 8, 8]
    assert values[2].imaginary == -values[3].imaginary > 0


@pytest.mark.parametrize("dense", [150, 10])
@pytest.mark.parametrize("case", [("C4", 9), ("K4", 19), ("path:5", 3), ("C5", 3), ("C4", 5, None, "random")])
def test_floats_find_the_exact_eigenvalues(case, dense, monkeypatch):
    exact = sweepcheck.spectrum(Chain(*case), 1000)
    monkeypatch.setattr(module, "_DENSE", dense)
    found = in_floats(Chain(*case))
    assert found.second_at_least <= exact.second == pytest.approx(found.second, rel=1e-8)
    assert found.singular_value == pytest.approx(exact.singular_value, rel=1e-9)
    assert len(found.eigenvalues) > 1
    for ours, true in zip(found.eigenvalues, exact.eigenvalues, strict=False):
        assert abs(complex(ours.real - true.real, ours.imaginary - true.imaginary)) <= ours.error


@pytest.mark.parametrize("q", [10**3, 10**6, 10**9, 10**12, 10**30])
def test_rounding_noise_is_not_taken_for_an_eigenvalue(q):
    chain = Chain("path:4", q)
    exact, found = sweepcheck.spectrum(chain), in_floats(chain)
    assert found.second is None or found.second_at_least <= exact.second_at_least
    assert found.second is not None or q > 10**3


def test_a_smaller_quotient_says_that_it_may_miss_eigenvalues():
    full = sweepcheck.spectrum(Chain("C6", 9))
    part = sweepcheck.spectrum(Chain("C6", 9, limits=Limits(effort=0.005)))
    assert full.complete and not part.complete
    assert part.singular_value is None
    assert 0 < part.second_at_least <= full.second


def test_a_reducible_chain_has_the_eigenvalue_1_once_for_each_class():
    result = sweepcheck.spectrum(Chain("C6", 3))
    assert factors(result)[1, -1] == 7
    assert result.second == result.singular_value_at_most == 1
