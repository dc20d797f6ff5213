"""Long rationals. Python's own gcd and decimal conversion are quadratic, and the latter has a digit limit."""

import math
import numbers
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, cast

from flint import fmpq, fmpz

from exact.errors import InputError, TooLarge

Rational = Fraction | Decimal | float | str

MAX_EXPONENT = 100_000
FLOAT_BITS = 900
"""The length of a total weight that floats can take, with room left in their range for sums and quotients."""


class _Reduced(NamedTuple):
    numerator: int
    denominator: int


# Fraction copies a Rational without reducing it again.
numbers.Rational.register(_Reduced)


def fraction(numerator: int | fmpz, denominator: int | fmpz) -> Fraction:
    x = fmpq(numerator, denominator)
    return Fraction(cast(numbers.Rational, _Reduced(int(x.p), int(x.q))))


def to_fmpq(x: Fraction | int) -> fmpq:
    return fmpq(x.numerator, x.denominator)


def digits(x: Fraction | int) -> str:
    """`59/130` or `260`, at any length."""
    top = str(fmpz(x.numerator))
    return top if x.denominator == 1 else f"{top}/{fmpz(x.denominator)}"


def rational(value: Rational, name: str) -> Fraction:
    """The number as it was written: the float 0.01 is 1/100."""
    if isinstance(value, Fraction | int):
        return Fraction(value)
    text = str(value).strip()
    try:
        top, bottom = map(Decimal, text.split("/") if "/" in text else (text, "1"))
        if max(abs(top.adjusted()), abs(bottom.adjusted())) > MAX_EXPONENT:
            raise TooLarge(f"{name} has more than {MAX_EXPONENT} digits when written out.")
        return Fraction(top) / Fraction(bottom)
    except (ArithmeticError, ValueError):
        raise InputError(f"{name} must be a number such as 1/4, 0.01 or 1e-30, not {text!r}") from None


def log(x: Fraction | int) -> float:
    """Approximately, also far outside the range of a float."""
    return math.log(x.numerator) - math.log(x.denominator) if x else -math.inf
