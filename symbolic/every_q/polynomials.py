"""Rational functions of q, and the integers at which they are not negative.

Signs rest on Descartes' rule: a polynomial with no negative coefficient is not negative at any x ≥ 0.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import fmpz_poly

from exact.budget import Budget
from exact.rationals import digits, fraction

Q = fmpz_poly([0, 1])
Polynomial = fmpz_poly | int | list[int]

_TERMS_IN_A_ROW = 200
"""Python's parser, and so sympify, recurses on each term of a sum. Longer sums are written in brackets."""


class RationalFunction:
    """A ratio of integer polynomials in lowest terms. Call it for its value; its text is sympy's, in `q`."""

    def __init__(self, numerator: Polynomial, denominator: Polynomial = 1) -> None:
        top, bottom = fmpz_poly(numerator), fmpz_poly(denominator)
        common = top.gcd(bottom) * (1 if bottom.leading_coefficient() > 0 else -1)
        self.numerator, self.denominator = top // common, bottom // common

    def __call__(self, q: int) -> Fraction:
        return fraction(self.numerator(q), self.denominator(q))

    def takes(self, value: Fraction, q: int) -> bool:
        """Whether it is defined at q, and has that value there."""
        return self.denominator(q) != 0 and self(q) == value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RationalFunction) and (
            (self.numerator, self.denominator) == (other.numerator, other.denominator)
        )

    def __hash__(self) -> int:
        return hash((int(self.numerator(2**16)), int(self.denominator(2**16))))

    def __reduce__(self) -> tuple[Any, ...]:
        # flint's polynomials can be neither pickled nor copied.
        return type(self), tuple([int(c) for c in p.coeffs()] for p in (self.numerator, self.denominator))

    def __mul__(self, factor: int) -> "RationalFunction":
        return RationalFunction(self.numerator * factor, self.denominator)

    def excess(self, other: "RationalFunction") -> fmpz_poly:
        """A polynomial with the sign of this minus the other, wherever both denominators are positive."""
        return self.numerator * other.denominator - other.numerator * self.denominator

    def exceeds(self, other: "RationalFunction") -> bool:
        """Whether it is greater than the other for all large q."""
        return bool(self.excess(other).leading_coefficient() > 0)

    def leading_term(self) -> "RationalFunction":
        """The c·qⁿ that it is asymptotic to."""
        top, bottom = (
            p.leading_coefficient() * Q ** max(p.degree(), 0) for p in (self.numerator, self.denominator)
        )
        return RationalFunction(top, bottom)

    @cached_property
    def texts(self) -> tuple[list[str], list[str]]:
        """The factors above the line and below it, as sympy text."""
        return _factor_texts(self.numerator), _factor_texts(self.denominator)

    def _sympy_(self) -> Any:
        import sympy

        q = sympy.Symbol("q")
        top, bottom = ([int(c) for c in reversed(p.coeffs())] for p in (self.numerator, self.denominator))
        return sympy.Poly(top, q).as_expr() / sympy.Poly(bottom, q).as_expr()

    def __repr__(self) -> str:
        top, bottom = map("*".join, self.texts)
        if not bottom:
            return top or "1"
        return f"{top or 1}/{bottom if len(self.texts[1]) == 1 else f'({bottom})'}"


def _factor_texts(p: fmpz_poly) -> list[str]:
    """Only the factors q − j for small j are taken out: others are rare, and costly to look for."""
    if p.is_zero():
        return ["0"]
    content = p.content() * (1 if p.leading_coefficient() > 0 else -1)
    texts, p = [digits(int(content))] * (content != 1), p // content
    for j in range(64):
        power = 0
        while p(j) == 0:
            # Long runs give high powers, so divide by as many at once as possible.
            many = 1
            while (p % (Q - j) ** (2 * many)).is_zero():
                many *= 2
            p, power = p // (Q - j) ** many, power + many
        if power:
            texts.append((f"(q - {j})" if j else "q") + f"**{power}" * (power > 1))
    return texts if p.is_one() else [*texts, f"({_sum_text(p)})"]


def _sum_text(p: fmpz_poly) -> str:
    terms = []
    for power, c in reversed(list(enumerate(map(int, p.coeffs())))):
        parts = [digits(abs(c))] * (abs(c) != 1 or not power) + ["q" + f"**{power}" * (power > 1)] * (
            power > 0
        )
        if c:
            terms.append((" - " if c < 0 else " + ") + "*".join(parts))
    rows = ["".join(terms[i : i + _TERMS_IN_A_ROW]) for i in range(0, len(terms), _TERMS_IN_A_ROW)]
    rows = ["-" * row.startswith(" -") + row[3:] for row in rows]
    return rows[0] if len(rows) == 1 else " + ".join(f"({row})" for row in rows)


def words(p: fmpz_poly) -> int:
    """Its size in machine words, if every coefficient were as long as the longest."""
    return int(p.length() * (p.height_bits() // 64 + 1))


def product_cost(size: int) -> int:
    """The operations for a product of polynomials with that many words."""
    return 2000 + 15 * size * size.bit_length()


def shift_cost(size: int) -> int:
    """The operations for p(x + a), or for a gcd."""
    return product_cost(size) * max(size.bit_length() // 2, 2)


def settled_from(polynomials: Iterable[fmpz_poly], low: int, budget: Budget) -> int:
    """The least integer t ≥ low such that at integers q ≥ t no polynomial opposes its leading coefficient."""
    for p in polynomials:
        rising = -p if p.leading_coefficient() < 0 else p
        high = low
        while not _plainly_nonnegative(rising(Q + high), budget):
            high = 2 * high + 1
        if (q := _last_negative(rising, low, high - 1, budget)) is not None:
            low = q + 1
    return low


def _plainly_nonnegative(p: fmpz_poly, budget: Budget) -> bool:
    budget.spend("isolating roots", shift_cost(words(p)))
    return bool(min(p.coeffs(), default=0) >= 0)


def _last_negative(p: fmpz_poly, low: int, high: int, budget: Budget) -> int | None:
    """The greatest integer in low…high at which p is negative, by bisection (Vincent, Collins and Akritas)."""
    if high - low < 16:
        return next((q for q in range(high, low - 1, -1) if p(q) < 0), None)
    # x ↦ low + (high − low)/(x + 1) maps x ≥ 0 onto low < q ≤ high.
    stretched = p(low + (high - low) * Q)
    if p(low) >= 0 and _plainly_nonnegative(fmpz_poly(stretched.coeffs()[::-1])(Q + 1), budget):
        return None
    middle = (low + high) // 2
    found = _last_negative(p, middle + 1, high, budget)
    return _last_negative(p, low, middle, budget) if found is None else found
