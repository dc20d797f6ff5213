"""The eigenvalues of the transition matrix."""

import math
from collections.abc import Sequence
from fractions import Fraction

from exact.analyses import spectrum as analysis
from exact.analyses.spectrum import Eigenvalue, Spectrum
from exact.rationals import digits
from sweepcheck.chains import inputs
from sweepcheck.chains.chain import Chain, instance_of
from sweepcheck.output.page import Page, Table
from sweepcheck.output.records import Records, fields
from sweepcheck.output.words import Style, capital, instance_line, period_name, plural

_LONGEST = 100
_FAINT = 1e-10
"""Below this, rounding errors could show in a singular value's digits."""


def spectrum(chain: Chain, count: int | str = 6) -> Spectrum:
    """Up to `count` leading eigenvalues of P and its second singular value.

    A tiny chain also gets its characteristic polynomial, exact and factored. P is as in `Chain.matrix`.
    """
    # A matrix with several stationary laws has no one target, and needs none here.
    instance = chain.instance if isinstance(chain, Chain) else instance_of(chain, "the spectrum")
    return analysis.spectrum(instance, inputs.integer(count, "the count", 1), chain.limits)


def records(result: Spectrum) -> Records:
    return fields(result.eigenvalues, "real", "imaginary", "modulus", "multiplicity", "error")


def _polynomial(coefficients: Sequence[Fraction], style: Style) -> str:
    degree, text = len(coefficients) - 1, ""
    for power, c in zip(range(degree, -1, -1), coefficients, strict=True):
        variable = f"x^{power}" if power > 1 else "x" * power
        if c:
            number = "" if abs(c) == 1 and power else digits(abs(c))
            text += f" {'−' if c < 0 else '+'} {' '.join(filter(None, [number, variable]))}"
    if len(text) > _LONGEST and not style.exact:
        return f"a factor of degree {degree}, which --exact writes out"
    return text.removeprefix(" + ")


def _row(value: Eigenvalue, style: Style) -> list[str]:
    shown = min(style.digits, 15, int(math.log10(value.modulus / value.error)) if value.error else 15)
    imaginary = f" {'−' if value.imaginary < 0 else '+'} {abs(value.imaginary):.{shown}g}i"
    row = [f"{value.real:.{shown}g}{imaginary * bool(value.imaginary)}".replace("-", "−", value.real < 0)]
    row.append(f"{value.modulus:.{shown}g}")
    return row if value.multiplicity is None else [*row, style.number(value.multiplicity)]


def page(result: Spectrum, style: Style) -> Page:
    shown = min(style.digits, 8)
    period = capital(period_name(result.instance))
    if result.colorings == 1:
        answer = f"{period} has only the eigenvalue 1."
    elif result.second is None:
        answer = f"{period} has a second eigenvalue that is too small to resolve in floating point."
    else:
        size = "about" if result.complete else "at least about"
        beyond_floats = Style(digits=shown).decimal(result.second_at_least or 0)[0]
        modulus = f"{result.second:.{shown}g}" if result.second > 1e-300 else beyond_floats
        answer = f"{period} has a second eigenvalue of modulus {size} {modulus}."
    blocks: Page = [instance_line(result.instance, style), answer]
    if result.singular_value is not None and result.colorings > 1:
        sigma = result.singular_value
        size = f"below {_FAINT}" if 0 < sigma < _FAINT / 2 else f"about {sigma:.{shown}g}"
        blocks.append(f"Its second singular value is {size}.")
    if result.polynomial:
        rows = [[style.number(f.multiplicity), _polynomial(f.coefficients, style)] for f in result.polynomial]
        title = f"The characteristic polynomial, exactly (degree {style.number(result.colorings)})"
        blocks.append(Table(("power", "irreducible factor"), rows, title))
    header = ("eigenvalue", "modulus", "multiplicity")[: 3 if result.polynomial else 2]
    title = "The leading distinct eigenvalues, approximately"
    blocks.append(Table(header, [_row(value, style) for value in result.eigenvalues], title))
    if not result.complete:
        blocks.append(
            f"These come from the quotient with {plural(result.named or 0, 'named colour')}. "
            "Each is an eigenvalue of P, but P may have others, even larger ones."
        )
    if result.reason:
        blocks.append(f"Why there is no singular value: {result.reason}")
    return blocks
