"""Communicating classes, at any q.

They are first found among the orbits. If a state leaves some value of a group unused, the vertices that share any
other value of it can move there one at a time, so the state reaches all its renamings within that group. Where
that holds for every group, a component of orbits is one class. A group for which it does not gets its values named.
"""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from exact.analyses.components import components
from exact.budget import Budget
from exact.dynamics.gibbs import gibbs
from exact.dynamics.scans import RandomScan, Scan, Sweep
from exact.graph import Coloring
from exact.instance import Instance
from exact.machine import Array
from exact.models.first_state import Partial, by_first_appearance, completed
from exact.process.compile import with_names
from exact.spaces.layer import Census
from exact.spaces.palette import Named, naming


@dataclass(frozen=True)
class ClassSize:
    """There are `count` classes of `size` states, and `example` lies in one of them."""

    size: int
    count: int
    example: Coloring


def _totals(groups: Array, census: Census) -> list[int]:
    """The mass of each group of rows."""
    kinds, totals = len(census.masses), [0] * (int(groups.max()) + 1)
    keys = groups.astype(np.int64) * kinds + census.kinds
    pairs, counts = (
        (range(kinds), np.bincount(keys, minlength=kinds))
        if len(totals) == 1
        else np.unique(keys, return_counts=True)
    )
    for pair, count in zip(map(int, pairs), counts.tolist(), strict=True):
        totals[pair // kinds] += count * census.masses[pair % kinds]
    return totals


class Classes:
    """The classes of P. Component c of the layer's rows has `states[c]` states, in `split[c]` classes of equal size.

    A reversible rule can always stay put, so its classes are the same under every scan, and for every local rule on
    single vertices. Unless `own_steps` is set, they are found in whichever is cheapest.
    """

    def __init__(
        self, instance: Instance, budget: Budget, *, own_steps: bool = False, plain: bool = False
    ) -> None:
        scan: Scan = instance.schedule
        if instance.rule.reversible and not own_steps:
            if instance.rule.local and not instance.blocks:
                instance = instance.but(rule=gibbs, order=instance.graph.chequerboard, scan="sweep")
            scan = Sweep(instance.sites)
        elif instance.rule.reversible and not scan.updates:
            scan = RandomScan(scan.sites)  # The same steps, without the 2ᵏ sets that a permutation remembers.
        self.instance, self.weights, self.budget = instance, instance.weights, budget
        named: Named | None = tuple(self.weights.sizes) if plain else naming(self.weights)
        while named is not None:
            self.process = with_names(instance, named, budget, scan)
            self.space = self.process.space
            self.layer, self.steps = self.process.cycle()
            self.found = components(self.space, self.steps, instance.rule.reversible)
            counting = None if self.weights.uniform else self.weights.counted
            self.space.book(
                "finding the classes",
                40 * len(self.layer) + 1000 * len(self.found.closed),
                40 * len(self.layer),
            )
            self.states = _totals(self.found.of, self.space.census(self.layer, counting))
            self.split = [1] * len(self.states)
            named = self._more_names()

    def _more_names(self) -> Named | None:
        """None if every component is known to be one class, or known to be frozen."""
        palette, layer, instance, of = self.space.palette, self.layer, self.instance, self.found.of
        pooled = [g for g, size in enumerate(self.weights.sizes) if palette.named[g] < size]
        named, left_out = list(palette.named), instance.widest * (len(layer.vertices) < instance.k)
        for g, size, used in zip(
            pooled, palette.pool_sizes, layer.rows[:, len(layer.vertices) :].T, strict=True
        ):
            if int(used.max()) + left_out < size:
                continue
            fewest = np.full(len(self.states), np.iinfo(np.int64).max)
            np.minimum.at(fewest, of, used.astype(np.int64) << 32 | np.arange(len(of)))
            for c in np.flatnonzero((fewest >> 32) + left_out >= size).tolist():
                # A change of one vertex that keeps all q values in use changes the orbit, so a lone orbit cannot move.
                if (
                    instance.rule.local
                    and instance.widest == 1
                    and size == instance.q
                    and self.states[c] == math.factorial(size)
                ):
                    self.split[c] = self.states[c]
                elif (
                    sum(self.weights.group(value) == g for value in set(self.state(int(fewest[c]) % 2**32)))
                    == size
                ):
                    named[g] = size
                    break
        return None if tuple(named) == palette.named else tuple(named)

    def state(self, row: int) -> Coloring:
        """Some state that agrees with a row, with few values."""
        x: Partial = [None] * self.instance.k
        for v, value in zip(
            sorted(self.layer.vertices), self.space.states(self.layer, [row])[0], strict=True
        ):
            x[v] = value
        found = completed(self.weights, x, self.budget)
        assert found is not None
        return found

    @cached_property
    def _firsts(self) -> list[int]:
        """Classes are numbered in order of their first rows."""
        highest = np.maximum.accumulate(self.found.of)
        return highest.searchsorted(np.arange(len(self.states))).tolist()  # type: ignore[no-any-return]

    def example(self, c: int) -> Coloring:
        """A state of a component. Under a rule that treats values alike, it stands for its renamings too."""
        x = self.state(self._firsts[c])
        return by_first_appearance(self.weights, x) if self.instance.rule.on_orbits else x

    def row_of(self, x: Coloring) -> int:
        return int(self.space.finder(self.layer, range(len(x)))(np.array([self.space.names.labels(x)]))[0])

    def size(self, c: int) -> int:
        return self.states[c] // self.split[c]

    @cached_property
    def sizes(self) -> tuple[ClassSize, ...]:
        """Smallest first."""
        counts: Counter[int] = Counter()
        examples: dict[int, int] = {}
        for c, split in enumerate(self.split):
            counts[self.size(c)] += split
            examples.setdefault(self.size(c), c)
        return tuple(ClassSize(size, counts[size], self.example(examples[size])) for size in sorted(counts))

    @property
    def frozen(self) -> list[int]:
        """The components whose states can never change."""
        return [c for c, closed in enumerate(self.found.closed.tolist()) if closed and self.size(c) == 1]

    def separated(self) -> tuple[Coloring, Coloring] | None:
        """Two states such that the first cannot reach the second, if there are any."""
        closed = int(self.found.closed.argmax())
        x = self.state(self._firsts[closed])
        if len(self.states) > 1:
            return x, self.state(self._firsts[closed == 0])
        values = list(self.weights.values) if self.split[0] > 1 else []
        return (x, tuple(values[(values.index(c) + 1) % len(values)] for c in x)) if values else None

    def trap(self, start: Coloring | None) -> tuple[Coloring, Fraction]:
        """If every step keeps ρ: the start, or else a worst one, and the TV that it falls to.

        That is 1 less the weight of its cell. TV gets there in finitely many steps, unless it is 0.
        """
        of, cell = self.found.of, self.found.cell
        firsts = np.cumsum([0, *self.found.period])
        cells, census = firsts[of] + cell, self.space.census(self.layer)
        splits = np.repeat(np.array(self.split, object), self.found.period)
        masses = [Fraction(mass, split) for mass, split in zip(_totals(cells, census), splits, strict=True)]
        if start is None:
            lightest = min(range(len(masses)), key=masses.__getitem__)
            x = self.state(int(np.argmax(cells == lightest)))
            start = by_first_appearance(self.weights, x) if self.instance.rule.on_orbits else x
        return start, 1 - masses[cells[self.row_of(start)]] / census.total

    def partition(self) -> list[list[Coloring]]:
        """The states of each class, ascending. It needs `plain`."""
        full = self.space.layer(self.space.everything, 200 + 10 * self.instance.k, 2000)
        members: list[list[Coloring]] = [[] for _ in self.states]
        for x, c in sorted(
            zip(
                self.space.states(full),
                self.found.of[self.space.project(full, self.layer)].tolist(),
                strict=True,
            )
        ):
            members[c].append(x)
        return members
