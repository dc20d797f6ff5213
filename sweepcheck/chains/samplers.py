"""Is my sampler right? A chain with a user's own rule, and some example rules."""

from collections.abc import Hashable
from fractions import Fraction
from functools import cached_property
from typing import Any

from exact.budget import Limits
from exact.graph import Coloring
from exact.models.state import State
from sweepcheck.chains import inputs
from sweepcheck.chains.chain import Chain


class Sampler(Chain):
    """A `Chain` with the rule given third. The keywords are those of `Chain`.

    `rule(x, v)` returns the law of v's new value, as a dict from values to ints or Fractions. `x` is a `State` and v
    a vertex's label. To change several vertices, the keys are states made by `x.replace`. The rule is applied at once
    to every state and vertex, and the first fault raises `RuleError`.
    """

    def __init__(
        self,
        graph: Any,
        q: int | str | None = None,
        rule: Any = None,
        order: inputs.Vertices | None = None,
        limits: Limits | None = None,
        **options: Any,
    ) -> None:
        super().__init__(graph, q, order, limits=limits, rule=rule, **options)
        self.rule = rule

    @cached_property
    def states(self) -> tuple[Coloring, ...]:
        """In lexicographic order."""
        return self.matrix().states


def always_change(x: State, v: Hashable) -> dict[int, Fraction]:
    """Take another free colour uniformly, if there is one. This keeps the uniform law, but can be periodic."""
    others = [c for c in x.free(v) if c != x[v]] or [x[v]]
    return dict.fromkeys(others, Fraction(1, len(others)))


def biased(x: State, v: Hashable) -> dict[int, Fraction]:
    """Propose a colour uniformly, and if a neighbour has it take the next free one, going round from q to 1.

    It looks like a harmless shortcut for `gibbs`, but favours the colours that follow a taken one.
    """
    free = x.free(v)
    return {
        c: Fraction((c - below - 1) % x.q + 1, x.q) for below, c in zip([free[-1], *free], free, strict=False)
    }
