import math
import pickle
from fractions import Fraction

import pytest
import sympy
from flint import fmpz_poly
from hypothesis import given
from hypothesis import strategies as st

from exact.budget import Budget
from symbolic.every_q.polynomials import Q, RationalFunction, settled_from

q = sympy.Symbol("q")
polynomials = st.lists(st.integers(-40, 40), max_size=6).map(fmpz_poly)


@pytest.mark.parametrize(
    ("p", "least"),
    [
        (fmpz_poly(), 2),
        (Q - 100, 100),
        (100 - Q, 100),
        ((Q - 50) ** 2, 2),  # Touching 0 is no change of sign.
        ((3 * Q - 151) * (3 * Q - 152), 2),  # Negative only between two integers.
        ((Q - 10**12) ** 2 + 1, 2),  # Complex roots far out.
        ((2 * Q - 2 * 10**12) ** 2 - 1, 10**12 + 1),  # Negative at a single integer, which sampling misses.
    ],
)
def test_where_the_sign_settles(p, least):
    assert settled_from([p], 2, Budget()) == least


@given(st.lists(st.integers(0, 900), max_size=6), st.integers(0, 10**4), st.integers(1, 50))
def test_signs_against_every_integer(roots, lift, low):
    p = math.prod((3 * Q - root for root in roots), start=fmpz_poly(1)) + lift
    expected = max((n + 1 for n in range(low, 302) if p(n) < 0), default=low)
    assert settled_from([p], low, Budget()) == settled_from([-p, Q], low, Budget()) == expected


@given(polynomials, polynomials.filter(lambda p: not p.is_zero()), st.integers(0, 5))
def test_text_reads_back(top, bottom, power):
    f = RationalFunction(top * Q, bottom * (Q - 2) ** power)
    read = sympy.sympify(str(f))
    assert sympy.cancel(read - sympy.sympify(f)) == 0
    assert read.subs(q, 101) == f(101) == Fraction(int(top(101)) * 101, int(bottom(101)) * 99**power)


def test_a_long_sum_reads_back():
    f = RationalFunction(fmpz_poly([(-1) ** n * (n + 2) for n in range(3200)]), Q - 1)
    assert eval(str(f), {"q": Fraction(3)}) == f(3)


def test_lowest_terms_and_leading_term():
    f = RationalFunction(6 * (Q - 1) * (Q**2 + 1), -4 * (Q - 1) ** 2 * Q**3)
    assert str(f) == "-3*(q**2 + 1)/(2*q**3*(q - 1))"
    assert str(f.leading_term()) == "-3/(2*q**2)"
    assert not f.takes(Fraction(0), 1)
    assert {f} == {pickle.loads(pickle.dumps(f))}
