"""Rounding real numbers with certainty, in ball arithmetic."""

from collections.abc import Callable
from fractions import Fraction

from flint import arb, ctx

from exact.rationals import to_fmpq


def ball(x: Fraction | int) -> arb:
    return arb(to_fmpq(x))


def log(x: Fraction | int) -> arb:
    """Keeps its relative precision near 1."""
    return ball(x - 1).log1p() if Fraction(1, 2) < x < 2 else ball(x).log()


def floor(value: Callable[[], arb], at_least: Callable[[int], bool] | None = None) -> int:
    """⌊value()⌋, raising the precision until it is certain.

    No precision decides a value that is an integer. If that can happen, `at_least(n)` must tell exactly
    whether the value is at least n.
    """
    precision = 128
    while True:
        with ctx.workprec(precision):
            x = value()
            if (n := x.floor().unique_fmpz()) is not None:
                return int(n)
            if at_least and x.rad() < 2.0**-80 and (n := x.unique_fmpz()) is not None:
                return int(n) - (not at_least(int(n)))
        precision *= 2


def ceiling(value: Callable[[], arb], at_most: Callable[[int], bool] | None = None) -> int:
    """⌈value()⌉, likewise."""
    return -floor(lambda: -value(), at_most and (lambda n: at_most(-n)))


def least_power(lead: Fraction | int, rate: Fraction, target: Fraction) -> int:
    """The least m ≥ 0 with lead·rateᵐ ≤ target, for 0 ≤ rate < 1."""
    if lead <= target or not rate:
        return int(lead > target)
    return ceiling(
        lambda: log(target / lead) / log(rate), lambda m: bool(to_fmpq(rate) ** m <= to_fmpq(target / lead))
    )


def approximate(value: Callable[[], arb]) -> float:
    """For display only."""
    with ctx.workprec(128):
        return float(value())
