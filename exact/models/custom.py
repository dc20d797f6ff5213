"""A user's own weight function."""

import numbers
import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exact.errors import InputError
from exact.models.model import Model
from exact.models.state import State
from exact.rationals import digits


def exact_number(value: Any) -> Fraction | None:
    """A user's int or Fraction, or None for anything that may have been rounded."""
    if type(value) is Fraction:
        return value
    return (
        Fraction(int(value.numerator), int(value.denominator))
        if isinstance(value, numbers.Rational)
        else None
    )


@dataclass(frozen=True)
class CustomModel(Model):
    """`function(x)` is the weight of a `State` with values 1…q."""

    function: Callable[[State], Any]
    name = "custom"

    def whole(self, x: State) -> Fraction:
        def fault(text: str) -> InputError:
            return InputError(f"at state {x.text}, the weight function {text}")

        try:
            answer = self.function(x)
        except Exception as error:
            raise fault(f"raised {type(error).__name__}: {error}") from error
        if (weight := exact_number(answer)) is None:
            raise fault(f"gave {reprlib.repr(answer)}. Weights must be exact: an int or a Fraction")
        if weight < 0:
            raise fault(f"gave the negative weight {digits(weight)}")
        return weight

    def describe(self) -> str:
        return f"the weight function {getattr(self.function, '__name__', 'given')}"
