"""The first step at which a distance that never rises is at most ε, from every one of some starts.

Floats decide where their error bound allows, and integers elsewhere. A measurement can cost more than the steps
between two of them, so the step is found by guessing from the distances so far.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

from exact.analyses.curves import Distance, all_groups, at_start, is_large, lightest, require_all
from exact.arithmetic.floats import RESOLUTION, FloatRun, float_cost, has_floats
from exact.arithmetic.integers import ExactRun, checked_run
from exact.arithmetic.run import Run
from exact.budget import Budget
from exact.errors import TooLarge
from exact.graph import Coloring
from exact.instance import Instance
from exact.process.compile import Group, groups_of
from exact.process.starts import Reading, Start
from exact.rationals import log

R = TypeVar("R", bound=Run[Any])

_LIKELY_STARTS = 64
"""Where not every start fits, this many with fewest values give the lower end of the bracket."""
_FIRST_SHARE, _LIKELY_SHARE = 3, 30
"""The start that was given may use 1/3 of the budget. Later ones stop at 1/30."""


class Threshold:
    """Keeps the slowest start so far. At every moment it is proved that `start` needs at least `steps`."""

    def __init__(
        self, instance: Instance, eps: Fraction, start: Coloring, budget: Budget, distance: Distance = "tv"
    ) -> None:
        self.instance, self.eps, self.budget, self.distance = instance, eps, budget, distance
        self.steps, self.start, self._or_some = 0, start, True
        self._reading = Reading(instance, instance.schedule)
        self._unit = instance.schedule.stride
        self._period = instance.period

    def from_start(self, sweeps: int = 1) -> None:
        """Find the time of the start that was given, unless even so many sweeps are out of reach."""
        start = self._reading.start(self.start)
        groups = groups_of(self._reading, [start], self.budget)
        require_all(groups, self._after(sweeps), self.budget)
        self._settle_all(groups)

    def _after(self, sweeps: int) -> range:
        return range(sweeps * self.instance.sweep, sweeps * self.instance.sweep + 1)

    def from_every_start(self, *, or_some: bool = True) -> None:
        """Find the time of the worst start. If that is refused, `or_some` has the likeliest tried all the same."""
        self._or_some = or_some
        try:
            groups = all_groups(self._reading, self._after(1), self.budget)
        except TooLarge:
            if not or_some:
                raise
            with suppress(TooLarge), self.budget.at_most(_FIRST_SHARE):
                self.from_start(3)  # Fewer would prove no more than a few vertices do.
                with self.budget.at_most(_LIKELY_SHARE // _FIRST_SHARE):
                    *_, (likely, _) = self._reading.distinct_starts(self.budget, _LIKELY_STARTS)
                    self._settle_all(groups_of(self._reading, likely, self.budget), whole=False)
            raise
        self._settle_all(groups)

    def _settle_all(self, groups: list[Group], *, whole: bool = True) -> None:
        x = lightest(self.instance, groups)
        if at_start(self.instance, x, self.budget, self.distance) <= self.eps:
            return
        self._raise(self._unit, x)
        checked = 0
        for i, group in enumerate(groups):
            waves = group.waves()
            for j, wave in enumerate(waves):
                if (
                    whole
                    and (i or j)
                    and checked < self.steps
                    and self.budget.spent > self.budget.total // 200
                ):
                    # The steps that the first starts need tell what the others will cost.
                    checked = self.steps * 5 // 4
                    self._require_rest([group.without(j), *groups[i + 1 :]])
                self._settle(group, wave)
            group.release()

    def _require_rest(self, groups: list[Group]) -> None:
        try:
            require_all(groups, range(self.steps, self.steps + 1), self.budget, exactly=self.eps < RESOLUTION)
        except TooLarge:
            with suppress(TooLarge), self.budget.at_most(_LIKELY_SHARE):
                if self._or_some:
                    self._settle_all(groups, whole=False)
            raise

    def _raise(self, steps: int, start: Coloring) -> None:
        if steps > self.steps:
            self.steps, self.start = steps, start

    def _settle(self, group: Group, starts: Sequence[Start]) -> None:
        """Find the starts' times, or that they are no longer than the slowest so far."""
        process, eps, open_starts = group.process(starts), float(self.eps), list(starts)
        if has_floats(process):
            highs = {}

            def enclose(run: FloatRun, n: int) -> tuple[float, Start | None]:
                if is_large(process.space, self.budget) and starts[0] is group.starts[0]:
                    (memory, operations), _ = float_cost(process, range(n, n + 1))
                    task = process.space.task(process.space.orbits)
                    self.budget.require(task, memory=memory, operations=operations * (n - run.cut.step) // n)
                low, highs[n] = getattr(run, self.distance)(n, self._period)
                # An enclosure that has become mostly error no longer tells how fast the distance falls.
                return math.log(max(low.max(), highs[n].max() / 100, 1e-300)), starts[
                    low.argmax()
                ] if low.max() > eps else None

            self._search(FloatRun(process), enclose)
            high = highs[min(n for n in highs if n >= self.steps)]
            open_starts = [starts[i] for i in np.argsort(-high, kind="stable") if not high[i] <= eps]
        for start in open_starts:

            def measure(run: ExactRun, n: int, start: Start = start) -> tuple[float, Start | None]:
                value = getattr(run, self.distance)(n, self._period)
                return log(value), start if value > self.eps else None

            self._search(checked_run(group.process([start]), range(self.steps, self.steps + 1)), measure)

    def _search(self, run: R, measure: Callable[[R, int], tuple[float, Start | None]]) -> None:
        """`measure` gives the logarithm of the distance, and a start that is proved to be too far, if there is one."""
        # `far` holds the last two steps that were too far, and `near` the first that was not, with their logarithms.
        unit, far, near, tries = self._unit, [(0, 0.0)], None, 0
        n = max(self.steps, self.instance.sweep) if self.steps == unit else self.steps
        while True:
            back = run if n == self.steps else run.fork()  # It may have to come back.
            value, slow = measure(run, n)
            if slow:
                far = [far[-1], (n, value)]
                self._raise(n + unit, slow.state)
            else:
                run, near = back, (n, value)
            del back
            if near and near[0] <= self.steps:
                return
            tries += bool(near)
            most = near[0] - unit if near else 3 * n // 2 + self._period
            guess = _crossing(far[-1] if near else far[0], near or far[-1], log(self.eps))
            # Where the guesses are poor, halve the range.
            if near and (guess == math.inf or (tries > 4 and tries % 2)):
                guess = (self.steps + most) / 2
            # Aim just before the crossing, since the run can then go on from there.
            n = max(int(min(guess, most)) // unit * unit, self.steps)


def _crossing(first: tuple[int, float], second: tuple[int, float], goal: float) -> float:
    """The step at which the line through two logarithms of distances falls to the goal."""
    (a, high), (b, low) = first, second
    return a + (b - a) * (high - goal) / (high - low) if high > low > -math.inf else math.inf
