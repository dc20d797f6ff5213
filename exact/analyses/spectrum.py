"""The eigenvalues of P and its second singular value: exactly on tiny chains, in floats on larger ones."""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal

import numpy as np
from flint import ctx
from scipy.sparse import linalg

from exact.analyses.charpoly import Factor, characteristic_polynomial
from exact.analyses.quotient import CenteredMap, cyclic_map, names_for_spectrum, period_map, quotient
from exact.analyses.stationarity import moved
from exact.budget import Budget, Limits
from exact.errors import TooLarge
from exact.instance import Instance
from exact.machine import Array
from exact.shown import Shown
from exact.spaces.space import total_weight

_TASK = "finding eigenvalues"
_DENSE = 150
"""Up to this many rows a map is written out. Beyond it, Arnoldi's method needs only products."""
_NOISE = 1e-13
"""Well above the rounding error of one product."""


@dataclass(frozen=True)
class Eigenvalue:
    """Rounded to floats. Where the polynomial is known so is `multiplicity`; elsewhere `error` is an estimate."""

    real: float
    imaginary: float
    modulus: float
    multiplicity: int | None = None
    error: float = 0.0


@dataclass(frozen=True)
class Spectrum(Shown):
    """Of P: one sweep, two of the back-and-forth scan, or one step of the random scan.

    - `polynomial` holds the factors of det(x − P) if `status` is exact.
    - `eigenvalues` are the leading distinct ones, from 1 down. Unless `complete`, they come from a quotient with
      only `named` values of each group named, and P may have others between them.
    - `second` is the largest modulus once one eigenvalue 1 is set aside, or None if floats cannot resolve it.
    - `singular_value` is the second largest, approximately, or None if it is out of reach or ρ is not kept.
    - `reason` tells why no more is known.
    """

    instance: Instance
    status: Literal["exact", "approximate"]
    colorings: int
    polynomial: tuple[Factor, ...] | None
    eigenvalues: tuple[Eigenvalue, ...]
    second: float | None
    singular_value: float | None = None
    complete: bool = True
    named: int | None = None
    reason: str | None = None
    second_at_least: Fraction | None = field(default=None, repr=False)
    """`second` rounded down: proved if the status is exact, and otherwise less its estimated error."""

    @property
    def singular_value_at_most(self) -> Fraction | None:
        """With a margin for the solver and for rounding, which move a singular value no more than the map."""
        sigma = self.singular_value
        return None if sigma is None else Fraction(min(sigma * (1 + 1e-8) + _NOISE * bool(sigma), 1))


def spectrum(instance: Instance, count: int, limits: Limits) -> Spectrum:
    """With up to `count` eigenvalues. Each attempt has its own share of the budget."""
    budget, names = Budget(limits.share(8)), names_for_spectrum(instance)
    try:
        result = _from_polynomial(instance, characteristic_polynomial(instance, budget), count, budget)
    except TooLarge:
        return _from_floats(instance, names, count, limits)
    try:
        return replace(result, singular_value=_singular_value(instance, names, Budget(limits)))
    except TooLarge as refusal:
        return replace(result, reason=refusal.cause)


def _from_polynomial(
    instance: Instance, polynomial: tuple[Factor, ...], count: int, budget: Budget
) -> Spectrum:
    roots, at_least = [], Fraction(0)
    for factor in polynomial:
        for root in factor.roots(budget):
            with ctx.workprec(128):
                real = 0.0 if root.real.contains(0) else float(root.real)
                roots.append(Eigenvalue(real, float(root.imag), float(abs(root)), factor.multiplicity))
                mantissa, exponent = root.abs_lower().man_exp()
            if factor.coefficients != (Fraction(1), Fraction(-1)) or factor.multiplicity > 1:
                at_least = max(at_least, int(mantissa) * Fraction(2) ** int(exponent))
    total = sum((len(factor.coefficients) - 1) * factor.multiplicity for factor in polynomial)
    # Roots that are too small for a float must not pass for 0.
    tiny = [root for root in roots if root.modulus < sys.float_info.min]
    if len(tiny) > any(factor.coefficients[-1] == 0 for factor in polynomial):
        roots = [root for root in roots if root not in tiny]
    leading = tuple(sorted(roots, key=_by_size)[:count])
    return Spectrum(instance, "exact", total, polynomial, leading, float(at_least), second_at_least=at_least)


def _by_size(value: Eigenvalue) -> tuple[float, float, float]:
    return -value.modulus, -value.real, -value.imaginary


def _from_floats(instance: Instance, names: int, count: int, limits: Limits) -> Spectrum:
    """From the quotient that shows everything, or failing that from a smaller one."""
    try:
        budget = Budget(limits.share(2))
        sigma = _singular_value(instance, names, budget)
        return replace(_leading(instance, names, count, budget), singular_value=sigma)
    except TooLarge as refusal:
        # The eigenvalues need a smaller layer than the singular value does, so all names may still fit.
        for named in dict.fromkeys([names, *reversed(range(min(names, 3)))]):
            with suppress(TooLarge):
                result = _leading(instance, named, count, Budget(limits.share(8)))
                return replace(
                    result, complete=named == names or not instance.shortcuts.orbits, reason=refusal.cause
                )
        raise TooLarge(refusal.cause, "Try a smaller instance, or raise --effort or --max-memory.") from None


def _largest(apply: Callable[[Array], Array], size: int, count: int, scale: float, budget: Budget) -> Array:
    """Some eigenvalues, largest first. `scale` keeps small ones above the solver's absolute tolerance."""
    basis = max(2 * count + 1, 20)

    def product(x: Array) -> Array:
        budget.spend(_TASK, 3 * basis * (size + 4 * basis))
        return apply(x.reshape(-1, 1)) * scale

    if size <= max(_DENSE, 2 * basis):
        budget.require(_TASK, memory=400 * size**2)
        budget.spend(_TASK, 2 * size**3)
        values = np.linalg.eigvals(apply(np.identity(size)))
    else:
        budget.require(_TASK, memory=32 * size * basis, operations=3 * size * basis**2)
        operator = linalg.LinearOperator((size, size), product, dtype=float)
        first = np.random.default_rng(0).standard_normal(size)
        try:
            values = linalg.eigs(operator, count, v0=first, tol=1e-11, return_eigenvectors=False) / scale
        except linalg.ArpackError:
            raise TooLarge("Arnoldi's method did not converge on the eigenvalues.") from None
    return values[np.argsort(-abs(values))]


def _singular_value(instance: Instance, names: int, budget: Budget) -> float | None:
    """None unless P keeps ρ, and ρ is positive."""
    process = quotient(instance, names, budget)
    if not instance.rule.reversible:
        layer, steps = process.cycle()
        if moved(process, layer, steps) or 0 in process.space.census(layer).masses:
            return None
    if not process.cut_at(instance.period).vertices[0]:  # One period lands on ρ.
        return 0.0
    forward, scale = period_map(process), min(instance.q, 1 / _NOISE) ** 2
    square = abs(_largest(lambda x: forward(forward(x, transposed=True)), forward.rows, 1, scale, budget)[0])
    # Never 0, which is kept for a value that is known exactly.
    return min(max(float(square), 1e-300) ** 0.5, 1.0)


def _distinct(period: CenteredMap, wanted: int) -> tuple[list[Eigenvalue], bool]:
    """The distinct values among the `wanted` largest, and whether asking for more could find others.

    P is not normal, so rounding can move an eigenvalue far, or make one up near 0. So solve again with noise
    added, take the change as the error, and stop at the first value that it swamps.
    """
    size, space = period.rows, period.space
    noise = _NOISE * np.random.default_rng(1).standard_normal((size, 1))
    scale = min(space.weights.q, 1 / _NOISE)
    values = _largest(period, size, wanted, scale, space.budget)
    shaken = _largest(lambda x: period(x) + noise * x, size, wanted + 1, scale, space.budget)
    found: list[Eigenvalue] = []
    for value in values.astype(complex).tolist():
        error = 10 * float(abs(shaken - value).min()) + 1e-9 * abs(value) + _NOISE
        if error > abs(value) / 100:
            return found, False
        real, imaginary = (part if abs(part) > error else 0.0 for part in (value.real, abs(value.imag)))
        if all(abs(complex(real - e.real, imaginary - e.imaginary)) > error + e.error for e in found):
            found += [Eigenvalue(real, part, abs(value), None, error) for part in {imaginary, -imaginary}]
    return found, len(values) < size


def _leading(instance: Instance, named: int, count: int, budget: Budget) -> Spectrum:
    period, wanted = cyclic_map(quotient(instance, named, budget)), max(2 * count - 2, 2)
    found, more = _distinct(period, wanted)
    # Eigenvalues repeat in a quotient, so the first request may hold too few distinct ones.
    with suppress(TooLarge):
        while more and len(found) < count - 1 and budget.allows(operations=6 * budget.spent):
            found, more = _distinct(period, wanted := 2 * wanted)
    second = found[0] if found else None
    others = sorted((e for e in found if abs(complex(e.real - 1, e.imaginary)) > e.error), key=_by_size)
    return Spectrum(
        instance,
        "approximate",
        total_weight(instance.weights.counted, budget),
        None,
        (Eigenvalue(1.0, 0.0, 1.0), *others[: count - 1]),
        min(second.modulus, 1.0) if second else None,
        named=named,
        second_at_least=Fraction(second.modulus - second.error) if second else None,
    )
