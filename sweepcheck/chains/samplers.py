"""Is my sampler right? The questions of `Chain`, asked of a user's own rule; and some example rules."""

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from typing import Any

from exact import rule_mixing, rule_structure
from exact.analyses.curves import Point
from exact.analyses.matrix import TransitionMatrix
from exact.analyses.mixing import MixingTime
from exact.budget import Budget, Limits
from exact.errors import InputError
from exact.graph import Coloring
from exact.rule import Law, Rule, RuleError, State, tabulate
from exact.rule_runs import RuleDistribution, RuleRun, Step, curve
from exact.rule_structure import RuleStructure
from exact.steps import Schedule
from sweepcheck.chains import inputs
from sweepcheck.chains.questions import Questions

__all__ = ["RuleError", "Sampler", "State", "always_change", "biased", "gibbs", "metropolis"]


class Sampler(Questions[RuleDistribution]):
    """The systematic sweep of a single-site rule over the proper q-colourings of a graph.

    `rule(x, v)` returns the law of v's new colour, as a dict from colours to ints or Fractions. `x` is a
    `State` and v a vertex's label. The rule is applied at once to every colouring and vertex, and the first
    fault raises `RuleError`. The other arguments are as for `Chain`.

    This is no `Chain` on purpose: what takes a `Chain` answers for the Gibbs rule.
    """

    def __init__(
        self,
        graph: Any,
        q: int | str,
        rule: Rule,
        order: inputs.Vertices | None = None,
        limits: Limits | None = None,
    ) -> None:
        if not callable(rule):
            raise InputError(f"the rule must be a function of a colouring and a vertex, not {rule!r}")
        super().__init__(graph, q, order, "sweep", limits)
        self.rule = rule
        self.states, self._factors = tabulate(self._instance, rule, Budget(self.limits))
        self.colorings = len(self.states)
        self._steps = [Step.of(factor) for factor in self._factors]
        self._sweep = [self._steps[v] for v in self._instance.order]

    def __repr__(self) -> str:
        name = getattr(self.rule, "__name__", self.rule)
        return f"Sampler(k={self._instance.k}, q={self._instance.q}, rule={name})"

    def structure(self) -> RuleStructure:
        """Stationarity, irreducibility, the period, reversibility and the classes, with witnesses."""
        return rule_structure.structure(self._instance, self.states, self._sweep, Budget(self.limits))

    def _starts(self, start: Coloring, worst: bool) -> Sequence[int]:
        return range(self.colorings) if worst else [self.states.index(start)]

    def _begin(self, schedule: Schedule, starts: Sequence[int]) -> RuleRun:
        steps = [self._steps[v] for v in schedule.updates or ()]
        return RuleRun.from_states(self.colorings, steps, starts, Budget(self.limits))

    def _curve(
        self, schedule: Schedule, start: Coloring, worst: bool, steps: range
    ) -> tuple[int, Sequence[Point]]:
        starts = self._starts(start, worst)
        return self.colorings, tuple(
            curve(self._begin(schedule, starts), [self.states[x] for x in starts], steps)
        )

    def _law(
        self, schedule: Schedule, start: Coloring, steps: int, read: Callable[[Any], Coloring]
    ) -> RuleDistribution:
        run = self._begin(schedule, [self.states.index(start)])
        run.require(steps)
        run.advance_to(steps)
        return RuleDistribution(self._instance, self.states, start, run, read)

    def _mixing_time(self, eps: Fraction, start: Coloring, worst: bool) -> MixingTime:
        starts, budget = self._starts(start, worst), Budget(self.limits)
        return rule_mixing.mixing_time(
            self._instance, self.states, self._sweep, starts, eps, budget, worst=worst
        )

    def _matrix(self, steps: int) -> TransitionMatrix:
        return TransitionMatrix(self._instance, self.states, steps, self._factors, self.limits)


def gibbs(x: State, v: Hashable) -> Law:
    """Take a free colour uniformly. This is the rule of `Chain`."""
    free = x.free(v)
    return dict.fromkeys(free, Fraction(1, len(free)))


def metropolis(x: State, v: Hashable) -> Law:
    """Propose one of the q colours uniformly, and keep the old colour if a neighbour has the new one."""
    free = x.free(v)
    return dict.fromkeys(free, Fraction(1, x.q)) | {x[v]: Fraction(x.q - len(free) + 1, x.q)}


def always_change(x: State, v: Hashable) -> Law:
    """Take another free colour uniformly, if there is one. This keeps ρ, but can be periodic."""
    others = [c for c in x.free(v) if c != x[v]] or [x[v]]
    return dict.fromkeys(others, Fraction(1, len(others)))


def biased(x: State, v: Hashable) -> Law:
    """Propose a colour uniformly, and if a neighbour has it take the next free one, going round from q to 1.

    It looks like a harmless shortcut for `gibbs`, but favours the colours that follow a taken one.
    """
    free = x.free(v)
    return {
        c: Fraction((c - below - 1) % x.q + 1, x.q) for below, c in zip([free[-1], *free], free, strict=False)
    }
