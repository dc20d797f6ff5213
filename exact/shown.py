"""Lets a result show itself, although `exact` and `symbolic` know nothing of pages."""

import dataclasses
from collections.abc import Callable
from fractions import Fraction
from typing import Any, ClassVar

_LINE, _VALUE = 100, 24
"""The most characters in a repr, and in one of its values."""


class Shown:
    """The base of every result. `print` gives the command line's text, and a notebook shows the page."""

    convert: ClassVar[Callable[[Any, str], Any]] = staticmethod(lambda result, form: repr(result))
    """Gives a result in the form named. The package that holds the pages replaces it."""

    def __init_subclass__(cls) -> None:
        # Otherwise @dataclass would write a repr that lists all the evidence.
        cls.__repr__ = cls.__repr__  # type: ignore[method-assign]

    def __repr__(self) -> str:
        """The instance's size, and as many of the short fields as fit on a line."""
        values = {name: getattr(getattr(self, "instance", None), name, None) for name in ("k", "q")}
        values |= {f.name: getattr(self, f.name) for f in dataclasses.fields(self) if f.repr}  # type: ignore[arg-type]
        line = f"{type(self).__name__}("
        for name, value in values.items():
            if (text := _short(value)) and len(text) <= _VALUE and len(line + name + text) + 5 <= _LINE:
                line += f"{name}={text}, "
        return line + "…)"

    def __str__(self) -> str:
        return str(Shown.convert(self, "text")).removesuffix("\n")

    def _repr_html_(self) -> Any:
        return Shown.convert(self, "notebook")

    def markdown(self) -> str:
        return str(Shown.convert(self, "markdown"))

    def latex(self) -> str:
        """A whole document, for pdflatex."""
        return str(Shown.convert(self, "latex"))

    def to_pandas(self) -> Any:
        """The result's table as a DataFrame. Beside each column `x` of Fractions is a column `x_float`."""
        return Shown.convert(self, "pandas")


def _short(value: object) -> str | None:
    if isinstance(value, int | Fraction):
        return str(value) if max(abs(value.numerator), value.denominator) < 10**_VALUE else None
    if isinstance(value, float):
        return f"{value:.6g}"
    return repr(value) if isinstance(value, str) and value else None
