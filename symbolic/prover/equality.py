"""Whether a formula is exactly a given fraction at a point. No ball can show that log 8/log 2 is 3.

Each logarithm of a fraction is written in the logarithms of pairwise coprime integers. If the difference then
cancels to zero, the two are equal. If it does not, nothing is concluded.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction

import sympy
from flint import arb

from symbolic.prover.relations import Expr

ONE = sympy.S.One
MAX_PARTS = 60
MAX_EXPONENT = 24
"""Limits on the irrational parts of a formula, and on the product of their exponents."""


def is_exactly(expr: Expr, guess: Fraction, values: Mapping[Expr, Fraction | arb]) -> bool:
    """`values` holds the value of `expr` and of all its parts."""

    def parts(term: Expr) -> Iterator[Expr]:
        yield term
        if not isinstance(values[term], Fraction):
            for arg in term.args:
                yield from parts(arg)

    def form(term: Expr) -> Expr:
        if isinstance(x := values[term], Fraction):
            return sympy.Rational(x.numerator, x.denominator)
        if term.is_Add or term.is_Mul or (term.is_Pow and form(term.exp).is_Integer):
            return term.func(*map(form, term.args))
        if isinstance(term, sympy.log):
            return logarithm(term.args[0])
        if isinstance(term, sympy.exp) or (term.is_Pow and values[term.base] > 0):
            exponent = sympy.expand(sympy.cancel(logarithm(term)))
            return sympy.Mul(*(_exponential(part, logs) for part in sympy.Add.make_args(exponent)))
        return unknowns.setdefault(term, sympy.Dummy())

    def logarithm(term: Expr) -> Expr:
        """Of a term that is positive."""
        if isinstance(x := values[term], Fraction):
            top, bottom = x.as_integer_ratio()
            return (
                sum((sympy.multiplicity(n, top) - sympy.multiplicity(n, bottom)) * logs[n] for n in logs)
                * ONE
            )
        if isinstance(term, sympy.exp):
            return form(term.args[0]) if term.args else ONE
        if term.is_Pow and values[term.base] > 0:
            return form(term.exp) * logarithm(term.base)
        if term.is_Mul and all(values[arg] > 0 for arg in term.args):
            return sympy.Add(*map(logarithm, term.args))
        return unknowns.setdefault(("log", term), sympy.Dummy())

    terms = list(parts(expr))
    irrational = [term for term in terms if not isinstance(values[term], Fraction)]
    exponents = [values[t.args[-1]] for t in irrational if t.is_Pow or isinstance(t, sympy.exp)]
    degree = math.prod(abs(int(x)) or 1 for x in exponents if isinstance(x, Fraction))
    if (
        len(irrational) > MAX_PARTS
        or degree > MAX_EXPONENT
        or any(x > MAX_EXPONENT or x < -MAX_EXPONENT for x in exponents)
    ):
        return False
    fractions = (x for term in terms if isinstance(x := values[term], Fraction))
    logs = {n: sympy.Dummy() for n in _coprime(abs(n) for x in fractions for n in x.as_integer_ratio())}
    unknowns: dict[object, Expr] = {}
    return bool(sympy.cancel(form(expr) - sympy.Rational(guess.numerator, guess.denominator)) == 0)


def _exponential(exponent: Expr, logs: Mapping[int, Expr]) -> Expr:
    """e to one term. A fraction times log n gives a power of n."""
    times, rest = exponent.as_coeff_Mul()
    n = next((n for n, log in logs.items() if log == rest), None)
    return sympy.Pow(n, times) if n and abs(times) * n.bit_length() < 10**4 else sympy.exp(exponent)


def _coprime(numbers: Iterable[int]) -> list[int]:
    """Pairwise coprime integers of whose powers each of the numbers is a product. Nothing is factorised."""
    base: list[int] = []
    pending = [n for n in set(numbers) if n > 1]
    while pending:
        n = pending.pop()
        other = next((b for b in base if math.gcd(b, n) > 1), None)
        if other is None:
            base.append(n)
        else:
            base.remove(other)
            common = math.gcd(other, n)
            rests = (x // common ** int(sympy.multiplicity(common, x)) for x in (other, n))
            pending += [x for x in (common, *rests) if x > 1]
    return base
