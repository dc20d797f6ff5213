"""What every rule has: the law of the next state when one site is updated.

The step of a rule is its matrix P_S acting on functions: (P_S f)(x) = Σ_y P_S(x, y) f(y).
"""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, ClassVar

import numpy as np

from exact.graph import Coloring
from exact.models.state import State
from exact.models.weights import Weights
from exact.spaces.layer import Layer, Site
from exact.spaces.local import local_step
from exact.spaces.repeats import with_repeats
from exact.spaces.sites import Chances, Option
from exact.spaces.space import Space
from exact.spaces.step import Step

TASK = "applying the rule at every state"


class Rule(ABC):
    """A rule needs only `moves`. The flags promise what the shortcuts rely on, and tests hold each rule to them."""

    name: str
    reversible: ClassVar[bool] = False
    """Each step is in detailed balance with ρ, can stay put, and can make any change of one vertex of its site."""
    on_orbits: ClassVar[bool] = False
    """It is reversible, treats interchangeable values alike, and its `step` works on any palette."""
    local: ClassVar[bool] = False
    """A step changes only its site, and reads only that and its boundary."""
    forgets: ClassVar[bool] = False
    """A step draws its site from ρ, given all other vertices."""

    def check(self, weights: Weights, sites: Sequence[Site]) -> None:  # noqa: B027
        """Raise InputError unless the rule is defined for this model and these sites."""

    @abstractmethod
    def moves(self, x: State, site: Site) -> Mapping[Coloring, Fraction]:
        """The states that can follow x, with their probabilities."""

    def step(self, space: Space, source: Layer, target: Layer, site: Site) -> Step:
        """From `moves` at every state. A rule that sets `on_orbits` replaces this."""
        weights, k = space.weights, space.graph.k
        each = 5000 + 50 * k + 2500 * weights.q ** min(len(site), 30)
        space.budget.require(
            TASK, memory=space.memory + len(source) * (500 + 200 * weights.q), operations=each * len(source)
        )
        states = space.states(source)
        place, rows = {x: i for i, x in enumerate(states)}, dict[Coloring, dict[int, Fraction]]()
        for x in sorted(states):  # So a fault is reported at the first state that has one.
            space.budget.spend(TASK, each)
            rows[x] = {place[y]: p for y, p in sorted(self.moves(State(weights, x), site).items())}
        return Step.of(map(rows.__getitem__, states), len(states))

    def __call__(self, x: State, v: Hashable) -> Mapping[Any, Fraction]:
        """The rule as a user's function would give it: by v's new value, or else by the new state."""
        i = x.weights.graph.index[v]
        law = self.moves(x, (i,)).items()
        return {y[i] if self.local else State(x.weights, y): p for y, p in law}

    def __repr__(self) -> str:
        return self.name

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self)

    def __hash__(self) -> int:
        return hash(type(self))


class LocalRule(Rule):
    """A reversible rule whose chances depend only on the weights of the site's options."""

    reversible = on_orbits = local = True

    @abstractmethod
    def chances(self, assignments: int, options: Sequence[Option]) -> tuple[Sequence[int], int]:
        """A numerator for each option, and their denominator. `assignments` counts those of weight 0 too."""

    def moves(self, x: State, site: Site) -> Mapping[Coloring, Fraction]:
        labels, values = x.weights.graph.labels, itertools.product(x.weights.values, repeat=len(site))
        others = (x.replace({labels[v]: c for v, c in zip(site, own, strict=True)}) for own in values)
        found = {y.coloring: weight for y in others if (weight := y.weight)}
        scale = math.lcm(*(w.denominator for w in found.values()))
        options = [Option(int(w * scale), 1, y == x.coloring) for y, w in found.items()]
        numerators, denominator = self.chances(x.q ** len(site), options)
        return {y: Fraction(n, denominator) for y, n in zip(found, numerators, strict=True)}

    def step(self, space: Space, source: Layer, target: Layer, site: Site) -> Step:
        if space.weights.model.whole:
            return super().step(space, source, target, site)
        chances = _chances(self, space.weights.q ** len(site))
        build = partial(local_step, space, site=site, chances=chances, own=not self.forgets)
        return with_repeats(space, source, target, site, build)

    def forecast(self, space: Space, sample: Layer, site: Site) -> tuple[float, int]:
        """From a sample of a step's rows: their mean number of entries, and the bits of its scale."""
        labels = len(space.palette.table)
        if labels ** len(site) > 2**14 or not len(sample):
            return min(labels ** len(site), 1e100), space.weights.q.bit_length() * len(site)
        rows = sample.rows[:: 1 + len(sample) // 256].copy()
        found = space.sites.options(
            rows, sample.array, site, np.empty(len(rows), np.int32), own=not self.forgets
        )
        weights = space.sites.weights(found, _chances(self, space.weights.q ** len(site)))
        return found.entries / len(rows), (math.lcm(*(d for _, d in weights)) - 1).bit_length()


@lru_cache
def _chances(rule: LocalRule, assignments: int) -> Chances:
    """The same object each time, since a space remembers the chances that it has worked out."""
    return partial(rule.chances, assignments)
