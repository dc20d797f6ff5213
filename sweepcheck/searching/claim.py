"""A claim: what it says, where it says so, and the test of one instance."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

from exact.errors import InputError
from sweepcheck.searching.expressions import Expression, parse
from sweepcheck.searching.quantities import QUANTITIES

Test = str | Callable[[Any], Any]
Span = Literal["all", "default"]


@dataclass(frozen=True)
class Finding:
    """What a shipped claim's test returns: whether the claim holds, and the figures that show it."""

    holds: bool
    values: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Claim:
    """A statement about every graph with an edge, at every q that gives it a state.

    `test` is an expression, or a function that takes the instance and returns True or False. `where` narrows
    the domain, in the same two ways. `max_vertices` and `max_q` say how far a search goes unless it is told.

    `orders` is "all" or "default", or None to try every order unless the expression cannot depend on it.
    `ranges`, `eps` and `depth` say what else a shipped claim's test ranges over, and how far. `why` explains
    its counterexample, with the evidence filled in. `about` holds those parts of the chain that the claim fixes,
    as keywords of `Chain`. A model may still be given another weight.
    """

    name: str
    test: Test = field(repr=False)
    statement: str = ""
    where: Test | None = None
    orders: Span | None = None
    max_vertices: int = 4
    max_q: int | str = "d+3"
    ranges: str = ""
    eps: tuple[Fraction, ...] = ()
    depth: int | None = None
    why: str = field(default="", repr=False)
    about: dict[str, Any] = field(default_factory=dict, hash=False)
    goal: Literal["maximize", "minimize"] | None = None
    """With a goal, `test` gives a number, and the search is for its record."""

    def __post_init__(self) -> None:
        for name, test in (("test", self.test), ("condition", self.where or "")):
            if not (isinstance(test, str) or callable(test)):
                raise InputError(f"a claim's {name} must be an expression or a function, not {test!r}")
        if self.orders not in ("all", "default", None):
            raise InputError(f"the orders must be all or default, not {self.orders!r}")
        object.__setattr__(self, "statement", self.statement or str(self.expression or self.name))
        conditions(self.where)

    @cached_property
    def expression(self) -> Expression | None:
        return parse(self.test, "number" if self.goal else "truth") if isinstance(self.test, str) else None

    @property
    def kind(self) -> Literal["shipped", "expression", "function"]:
        shipped = str(getattr(self.test, "__module__", "")).startswith(f"{__package__}.")
        return "shipped" if shipped else "expression" if self.expression else "function"


def conditions(where: Test | None) -> list[Expression | Callable[[Any], Any]]:
    if where is None or callable(where):
        return [where] if where else []
    return [*parse(where).conjuncts()]


def needs(test: Expression | Callable[[Any], Any]) -> set[str]:
    """What a test may depend on."""
    return {QUANTITIES[name].needs for name in test.names} if isinstance(test, Expression) else {"order"}
