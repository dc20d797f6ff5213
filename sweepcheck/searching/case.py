"""One instance of a search, as a claim sees it."""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from exact.budget import Budget
from exact.errors import TooLarge
from exact.rationals import digits
from sweepcheck.searching.enclosures import Enclosure
from sweepcheck.searching.quantities import QUANTITIES, Bracketed, Subject

_INFINITE = {math.inf: "never", -math.inf: "-never"}


def recorded(value: Any) -> Any:
    """A number as results hold it. JSON has no infinity, and an enclosure is its two ends."""
    if isinstance(value, Enclosure):
        return recorded(value.low) if value.exact else (recorded(value.low), recorded(value.high))
    return _INFINITE.get(value, value)


def restored(value: Any) -> Any:
    if isinstance(value, tuple):
        return Enclosure(*map(restored, value))
    return next((x for x, word in _INFINITE.items() if word == value), value)


class Case(Subject):
    """A chain whose attributes include the named quantities. One that is out of reach raises TooLarge.

    `eps` and `depth` are for shipped claims. `saved` holds quantities that an earlier run recorded.
    """

    def __init__(
        self,
        *chain: Any,
        eps: tuple[Fraction, ...] = (),
        depth: int = 0,
        saved: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(*chain, **options)
        self.eps, self.depth, self._saved = eps, depth, saved or {}
        self.doubts: list[str] = []
        """Why each quantity that was out of reach is so."""
        self._values: dict[str, Any] = {}

    def __getattr__(self, name: str) -> Any:
        if name not in QUANTITIES:
            raise AttributeError(f"{name!r} is not a known name. The names are {', '.join(QUANTITIES)}")
        return partial(self._quantity, name) if QUANTITIES[name].argument else self._quantity(name)

    @cached_property
    def colorings(self) -> int:
        return int(self._quantity("colorings"))

    def tv(self, n: int | None = None, **options: Any) -> Any:
        """`tv(n)` is the named quantity, and `tv(steps=n)` the chain's whole curve."""
        if n is None:
            return super().tv(**{"start": self.start, **options})
        return self.tv_curve(steps=n, **options)[-1] if options else self._quantity("tv", n)

    def _quantity(self, name: str, *arguments: Any) -> Any:
        quantity = QUANTITIES[name]
        arguments = tuple(map(quantity.read, arguments))
        key = name + "".join(f"({digits(argument)})" for argument in arguments)
        if key not in self._values:
            subject = (self.instance.graph, Budget(self.limits)) if quantity.needs == "graph" else (self,)
            saved = self._saved.get(key)
            self._values[key] = quantity.compute(*subject, *arguments) if saved is None else restored(saved)
        return self._values[key]

    def enclosure(self, name: str, *arguments: Fraction) -> Enclosure:
        """A quantity, or if it is out of reach its proved bracket, or all that it could be."""
        try:
            return Enclosure.of(self._quantity(name, *arguments))
        except TooLarge as error:
            self.doubts.append(str(error))
            if isinstance(error, Bracketed):
                return Enclosure(*(Enclosure.of(end).low for end in error.ends))
            return QUANTITIES[name].widest

    @property
    def known(self) -> dict[str, Any]:
        """The values that have been asked for, but for those that every row shows anyway."""
        return {
            key: recorded(value) for key, value in self._values.items() if key not in ("k", "d", "q", "edges")
        }
