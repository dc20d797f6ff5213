"""The mixing time: the least n with TV ≤ ε. Floats decide where their error bound allows, integers elsewhere."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Literal

import numpy as np

from exact.analyses.classes import Classes
from exact.analyses.curves import Group, every_start, groups_of, require_all
from exact.budget import Budget
from exact.errors import TooLarge
from exact.floats import FloatRun
from exact.graph import Coloring
from exact.instance import Instance
from exact.integers import ExactRun, exact_cost
from exact.orbits import Cost, Orbits
from exact.shown import Shown
from exact.starts import Reading, Start, listing_cost
from exact.steps import Schedule, Space, space_cost

_LIKELY_STARTS = 64
"""Where not every start fits, this many with fewest colours give the lower end of the bracket."""
_FIRST_SHARE, _LIKELY_SHARE = 6, 32
"""Then the first of them may take a sixth of the budget, and the others only fill up a thirty-second."""
_BELOW_FLOATS = Fraction(1, 10**13)
_ROUND = 10**6
"""Orbit visits between two looks at the enclosures."""


@dataclass(frozen=True)
class MixingTime(Shown):
    """How many steps it takes to come within `eps` of ρ.

    - `exact`: it takes `steps`, and `start` needs that many.
    - `never`: from `start`, TV falls only to `limit`, which exceeds ε.
    - `bracket`: `start` needs at least `lower`, and `upper` suffice, if that is not None. `reason` tells why
      no more is known.

    `worst` tells whether the question was about the worst start. `method` tells what proves the answer.
    """

    instance: Instance
    eps: Fraction
    worst: bool
    status: Literal["exact", "never", "bracket"]
    steps: int | None
    lower: int | None
    upper: int | None
    start: Coloring
    method: str
    limit: Fraction | None = None
    reason: str | None = None


def mixing_time(
    instance: Instance, eps: Fraction, start: Coloring, worst: bool, budget: Budget
) -> MixingTime:
    """By exact TV alone, so a bracket has no upper end. With `worst`, `start` is only somewhere to begin."""
    search = _Search(instance, eps, start, budget)
    result = MixingTime(instance, eps, worst, "bracket", None, None, None, start, "exact TV")
    graph, q = instance.graph, instance.q
    try:
        # With more colours the chain is known to be irreducible. That spares work, and decides nothing.
        if q <= graph.max_degree + 1:
            classes = Classes(graph, q, budget)
            partitions = classes.partitions
            trapped = classes.sizes[0].example if worst else start
            # TV falls to this limit, and reaches it: μ⁽ⁿ⁾ ≥ ρ on the whole class after finitely many steps.
            limit = 1 - Fraction(classes.size_of(trapped), partitions.colorings)
            if limit > eps:
                return replace(
                    result, status="never", start=trapped, method="communicating classes", limit=limit
                )
            del classes
        else:
            partitions = Orbits(graph, q, 0, budget, partial(listing_cost, graph.k))
        if 1 - Fraction(1, partitions.colorings) > eps:
            search.run(partitions, worst)
    except TooLarge as refusal:
        floor = _steps_before_all_are_updated(instance, eps)
        if floor > search.steps:
            return replace(result, lower=floor, method="vertices not yet updated", reason=str(refusal))
        method = "exact TV from some starts" if worst else "exact TV so far"
        return replace(result, lower=search.steps, start=search.start, method=method, reason=str(refusal))
    steps = search.steps
    return replace(result, status="exact", steps=steps, lower=steps, upper=steps, start=search.start)


class _Search:
    """Keeps the slowest start so far. At every moment it is proved that `start` needs at least `steps`."""

    def __init__(self, instance: Instance, eps: Fraction, start: Coloring, budget: Budget) -> None:
        self.instance, self.eps, self.budget = instance, eps, budget
        self.schedule = Schedule.of(instance)
        self.steps, self.start, self._whole = 0, start, budget.total

    def run(self, partitions: Orbits, worst: bool) -> None:
        reading = Reading(self.instance.graph, self.instance.q, self.schedule)
        if not worst:
            return self._run_groups(groups_of(partitions, [reading.start(self.start)]))
        try:
            groups = every_start(partitions, self.schedule, self.instance.k)
        except TooLarge:
            self.budget.total = min(self.budget.total, self.budget.spent + self._whole // _FIRST_SHARE)
            with suppress(TooLarge):
                likely = np.argsort(partitions.used, kind="stable")[:_LIKELY_STARTS]
                self._run_groups(
                    groups_of(partitions, reading.distinct_starts(partitions, likely)), likely=True
                )
            raise
        return self._run_groups(groups)

    def _run_groups(self, groups: Sequence[Group], *, likely: bool = False) -> None:
        budget, left = self.budget, list(groups)
        began = budget.spent
        for i, group in enumerate(groups):
            space = None
            for wave in group.waves():
                spent = budget.spent - began + self._cost(replace(group, starts=wave), space).operations
                if likely and spent > self._whole // (_LIKELY_SHARE if self.steps else _FIRST_SHARE):
                    return
                if self.steps and spent > self._whole // _LIKELY_SHARE:
                    # The steps that the first starts needed tell what the others will cost.
                    require_all(budget, [self._cost(left[i], space), *map(self._cost, left[i + 1 :])])
                space = space or group.space(self.instance, self.schedule, budget)
                self._settle(space, wave)
                left[i] = replace(group, starts=left[i].starts[len(wave) :])

    def _cost(self, group: Group, built: Space | None = None) -> Cost:
        """Of settling a group, if its starts are as slow as the slowest so far."""
        graph, steps = self.instance.graph, self.steps or 2 * self.instance.k
        memory, operations = group.cost(graph.k, self.schedule, steps)
        if built:
            operations -= space_cost(graph.k, self.schedule, group.size).operations
        if self.eps < _BELOW_FLOATS:
            each = exact_cost(
                graph, self.instance.q, self.schedule, steps, 1, built.size if built else group.size
            )
            operations += len(group.starts) * each.operations
        return Cost(memory, operations)

    def _raise(self, steps: int, start: Start) -> None:
        if steps > self.steps:
            self.steps, self.start = steps, start.coloring

    def _settle(self, space: Space, starts: list[Start]) -> None:
        """Find the starts' mixing times, or that they are no longer than the slowest so far."""
        run, eps = FloatRun(space, starts), float(self.eps)
        # TV never increases, so each start needs at least `least` steps and at most `most`.
        least, most = np.ones(len(starts), np.int64), np.full(len(starts), np.inf)
        while least.max() > run.step:
            first = run.step + 1
            low, high = run.advance(max(min(_ROUND // len(space.orbits), max(self.steps, first, 8)), 1))
            steps = np.arange(first, run.step + 1)[:, None]
            least = np.maximum(least, np.where(low > eps, steps + 1, 0).max(axis=0))
            most = np.minimum(most, np.where(high <= eps, steps, np.inf).min(axis=0))
            self._raise(int(least.max()), starts[least.argmax()])
        del run
        for i in np.argsort(-low[-1], kind="stable"):  # The slowest first, as far as floats can tell.
            if most[i] > self.steps:
                self._settle_exactly(space, starts[i])

    def _settle_exactly(self, space: Space, start: Start) -> None:
        cost = exact_cost(self.instance.graph, self.instance.q, self.schedule, self.steps, 1, space.size)
        self.budget.require(
            "deciding by exact TV", memory=space.memory + cost.memory, operations=cost.operations
        )
        run = ExactRun(space, start)
        run.advance_to(self.steps)
        while run.exceeds(self.eps):
            self._raise(run.step + 1, start)
            run.advance_to(run.step + 1)


def _steps_before_all_are_updated(instance: Instance, eps: Fraction) -> int:
    """A lower bound for every start, from the event that some vertices still have their start colours.

    Under ρ one vertex has a given colour with probability 1/q, and each further one with at most 1/(q − degree).
    """
    q, k = instance.q, instance.k
    if instance.scan == "random":  # A given vertex is passed over n times with probability at least 1 − n/k.
        return max(-(k * (eps - 1 + Fraction(1, q)) // 1), 0)
    odds = q
    for left, v in enumerate(reversed(instance.order)):
        odds *= max(q - len(instance.graph.adjacency[v]), 1) if left else 1
        if (odds - 1) * eps.denominator > odds * eps.numerator:
            return k - left
    return 0
