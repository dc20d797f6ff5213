"""Arithmetic on numbers that are known exactly, or only to lie between two ends."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from numbers import Integral
from typing import Any

from flint import arb, ctx

from exact.errors import TooLarge
from exact.rationals import to_fmpq

_LOG_BITS = 400
"""Over 100 decimal places. The verifier's logarithm is finer still, so that it can repeat each decision."""
_MAX_POWER_BITS = 150_000


class Undecided(TooLarge):
    """What is known of an instance does not settle the claim."""


class NoValue(Undecided):
    """Exact numbers went into an operation that is not defined for them, such as 1/0."""


@dataclass(frozen=True, eq=False)
class Enclosure:
    """A number from `low` to `high`, which are rationals or infinite. False is 0 and true is 1.

    It takes + − * / and whole powers. A comparison that its ends do not settle raises TooLarge.
    """

    low: Any
    high: Any

    @classmethod
    def of(cls, x: Any) -> "Enclosure":
        if isinstance(x, Enclosure):
            return x
        if type(x) is not Fraction and abs(x) != math.inf:
            x = Fraction(int(x) if isinstance(x, Integral) else x)  # A numpy integer could overflow.
        return cls(x, x)

    @classmethod
    def around(cls, ball: arb) -> "Enclosure":
        middle, radius = (
            int(m) * Fraction(2) ** int(e) for m, e in (ball.mid().man_exp(), ball.rad().man_exp())
        )
        return cls(middle - radius, middle + radius)

    @property
    def exact(self) -> bool:
        return self.low is self.high or bool(self.low == self.high)

    @property
    def simplest(self) -> Any:
        """The number itself, if it is known."""
        return self.low if self.exact else self

    def widened(self, places: int) -> "Enclosure":
        """With at least that many significant digits, and each end moved out by more than a unit of the last."""
        size = min(abs(self.low), abs(self.high))
        if self.exact or size in (0, math.inf):
            return self
        unit = Fraction(10) ** (
            math.floor(math.log10(size.numerator) - math.log10(size.denominator)) - places
        )
        low = self.low if self.low == -math.inf else (math.floor(self.low / unit) - 1) * unit
        return Enclosure(
            low, self.high if self.high == math.inf else (math.ceil(self.high / unit) + 1) * unit
        )

    def __bool__(self) -> bool:
        if not self.exact:
            raise Undecided("the two sides of a comparison are too close to tell apart")
        return bool(self.low)

    def __neg__(self) -> "Enclosure":
        return Enclosure(-self.high, -self.low)


def corners(function: Callable[..., Any], *arguments: Enclosure) -> Enclosure:
    """The range of a function that is monotone in each argument, and so is extreme at the ends."""
    try:
        if all(x.exact for x in arguments):
            return Enclosure.of(function(*(x.low for x in arguments)))
        values = [
            Enclosure.of(function(*ends)).low for ends in product(*({x.low, x.high} for x in arguments))
        ]
    except (ValueError, OverflowError):  # ∞ − ∞ gives a NaN, and ∞ has no floor.
        raise _undefined("arithmetic on an infinite value", *arguments) from None
    return Enclosure(min(values), max(values))


def _undefined(operation: str, *arguments: Enclosure) -> Undecided:
    certain = all(x.exact for x in arguments)
    return NoValue(f"it meets {operation}") if certain else Undecided(f"it may meet {operation}")


def divide(x: Enclosure, y: Enclosure) -> Enclosure:
    if y.low <= 0 <= y.high:
        raise _undefined("a division by zero", y)
    return _arithmetic(operator.truediv)(x, y)


def power(x: Enclosure, y: Enclosure) -> Enclosure:
    if not y.exact or abs(y.low) == math.inf or y.low.denominator != 1:
        raise Undecided("it meets a power that is not a whole one")
    if x.low <= 0 and not x.exact:
        raise Undecided("it meets a power of a number that is not known to be positive")
    if y.low < 0 and not x.low:
        raise NoValue("it meets a division by zero")
    ends = [end for end in (x.low, x.high) if abs(end) != math.inf]
    if any(abs(y.low) * (end.numerator * end.denominator).bit_length() > _MAX_POWER_BITS for end in ends):
        raise Undecided("it meets a power with too many digits")
    return corners(operator.pow, x, y)


def log(x: Enclosure) -> Enclosure:
    if x.low <= 0 or x.high == math.inf:
        raise _undefined("the logarithm of a number that is not positive and finite", x)
    with ctx.workprec(_LOG_BITS):
        low, high = (Enclosure.around(arb(to_fmpq(end)).log()) for end in (x.low, x.high))
    return Enclosure(low.low, high.high)


def equal(x: Enclosure, y: Enclosure) -> Enclosure:
    return corners(min, corners(operator.le, x, y), corners(operator.ge, x, y))


def unequal(x: Enclosure, y: Enclosure) -> Enclosure:
    return corners(operator.not_, equal(x, y))


def _monotone(function: Callable[..., Any]) -> Callable[..., Enclosure]:
    return lambda *arguments: corners(function, *arguments)


def _arithmetic(function: Callable[[Any, Any], Any]) -> Callable[..., Enclosure]:
    def at(*ends: Any) -> Any:
        """Beside ∞ only a rational's sign matters, and as a float it could overflow."""
        infinite = float in map(type, ends)
        return function(*((x > 0) - (x < 0) if infinite and type(x) is not float else x for x in ends))

    return _monotone(at)


ARITHMETIC = {name: _arithmetic(getattr(operator, name)) for name in ("add", "sub", "mul")}
ARITHMETIC |= {"truediv": divide, "pow": power}
COMPARISONS = {name: _monotone(getattr(operator, name)) for name in ("lt", "le", "gt", "ge")}
COMPARISONS |= {"eq": equal, "ne": unequal}
FUNCTIONS = {function.__name__: _monotone(function) for function in (min, max, math.floor, math.ceil)}
FUNCTIONS |= {"log": log}

# A claim written in Python uses the same operations, through the usual signs.
for _name, _f in ARITHMETIC.items():
    setattr(Enclosure, f"__{_name}__", lambda x, y, f=_f: f(x, Enclosure.of(y)))
    setattr(Enclosure, f"__r{_name}__", lambda x, y, f=_f: f(Enclosure.of(y), x))
for _name, _f in COMPARISONS.items():
    setattr(Enclosure, f"__{_name}__", lambda x, y, f=_f: bool(f(x, Enclosure.of(y))))
