"""One instance of a search, as a claim sees it."""

import math
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from exact.analyses.classes import Classes
from exact.analyses.mixing import MixingTime
from exact.budget import Budget
from exact.errors import TooLarge
from sweepcheck import verifier
from sweepcheck.chains import inputs
from sweepcheck.chains.chain import Chain
from sweepcheck.graphs import to_networkx
from sweepcheck.searching.quantities import QUANTITIES, Bracketed
from sweepcheck.verifier import Interval

if TYPE_CHECKING:
    import networkx as nx


def recorded(value: Any) -> Any:
    """A quantity as results hold it. JSON has no infinity."""
    return "never" if value == math.inf else value


class Case(Chain):
    """A chain whose attributes include the named quantities. Each is exact, or raises TooLarge.

    `start` is where distances and times are measured from, unless a call names another.
    `eps` and `depth` are for shipped claims.
    """

    def __init__(
        self,
        *chain: Any,
        start: inputs.Start = "worst",
        eps: tuple[Fraction, ...] = (),
        depth: int = 0,
        **options: Any,
    ) -> None:
        super().__init__(*chain, **options)
        self.start, self.eps, self.depth = start, eps, depth
        self.doubts: list[str] = []
        """Why each enclosure so far was wider than a point."""
        self._values: dict[str, Any] = {}

    def but(self, **changes: Any) -> "Case":
        """The same case with another `graph`, `q`, `order` or `scan`."""
        return Case(**{**vars(self.instance), **changes}, limits=self.limits, start=self.start)

    def to_networkx(self) -> "nx.Graph":
        return to_networkx(self.instance.graph)

    def __getattr__(self, name: str) -> Any:
        if name not in QUANTITIES:
            raise AttributeError(f"{name!r} is not a known name. The names are {', '.join(QUANTITIES)}")
        return partial(self._exact, name) if QUANTITIES[name].argument else self._exact(name)

    @cached_property
    def colorings(self) -> int:
        return int(self._exact("colorings"))

    def tv(self, n: int | None = None, **options: Any) -> Any:
        """`tv(n)` is the named quantity, and `tv(steps=n)` the chain's whole curve."""
        return (
            super().tv(**{"start": self.start, **options}) if n is None else self._exact("tv", n, **options)
        )

    def tv_curve(self, sweeps: int | None = None, **options: Any) -> list[Fraction]:
        return super().tv_curve(sweeps, **{"start": self.start, **options})

    def mixing_time(self, eps: inputs.Rational = "1/4", start: inputs.Start | None = None) -> MixingTime:
        """A bracket is raised, so that a function cannot take its missing `steps` for an answer."""
        time = super().mixing_time(eps, self.start if start is None else start)
        if time.status == "bracket":
            raise Bracketed(time)
        return time

    @cached_property
    def communication(self) -> Classes:
        return Classes(self.instance.graph, self.instance.q, Budget(self.limits))

    def _exact(self, name: str, *arguments: Any) -> Any:
        quantity = QUANTITIES[name]
        arguments = tuple(map(quantity.read, arguments))
        key = name + "".join(f"({verifier.text(argument)})" for argument in arguments)
        if key not in self._values:
            subject = (self.instance.graph, Budget(self.limits)) if quantity.needs == "graph" else (self,)
            self._values[key] = quantity.compute(*subject, *arguments)
        return self._values[key]

    def enclosure(self, name: str, *arguments: Fraction) -> Interval:
        """A quantity as an interval: a point, a proved bracket, or all that it could be."""
        try:
            return (verifier.number(self._exact(name, *arguments)),) * 2
        except TooLarge as error:
            self.doubts.append(str(error))
            widest = (0, 1 if QUANTITIES[name].kind == "truth" or name.startswith("tv") else math.inf)
            low, high = error.ends if isinstance(error, Bracketed) else widest
            return verifier.number(low), verifier.number(high)

    @property
    def known(self) -> dict[str, Any]:
        """The exact values that have been asked for, but for those that every row shows anyway."""
        return {
            key: recorded(value) for key, value in self._values.items() if key not in ("k", "d", "q", "edges")
        }
