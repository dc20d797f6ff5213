"""The proof's coupled pair of chains, exactly.

X runs from a fixed colouring and X′ from ρ. A step updates the same vertex in both with one uniform
permutation of the colours: each copy takes the first colour in it that is free in that copy.

Renaming the colours of both copies alike changes neither a step's law nor any event that the proof speaks of.
So the chain is run on orbits of pairs, with no colour named, and from q = 2k on their number is the same for
every q. The law after a step at v depends only on the pair off v, its fibre, so only the fibres' masses
are kept: integers over one denominator.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from exact.budget import Budget, rough
from exact.coupling.grouping import Grouping, product_cost
from exact.coupling.pairs import PairOrbits, Partitions, distinct
from exact.graph import Coloring
from exact.instance import Instance
from exact.machine import Array
from exact.models.first_state import by_first_appearance
from exact.rationals import fraction, to_fmpq

TASK = "running the coupled chain"


class Neighborhood(NamedTuple):
    """What a step sees of a pair: how many colours are free in X, in X′ and in at least one (q − B₂), whether
    some neighbour disagrees, and how many colours neither copy uses off the vertex."""

    free: int
    free_other: int
    free_either: int
    disagrees: bool
    unused: int

    @property
    def failure(self) -> Fraction:
        """B₁/(q − B₂)."""
        return Fraction(2 * self.free_either - self.free - self.free_other, self.free_either)

    def chance(self, same: bool, blocked: bool, blocked_other: bool) -> Fraction:
        """The probability that X takes a given free colour c and X′ a given free colour c′.

        `blocked` says that X′ cannot take c, and `blocked_other` that X cannot take c′. The first colour that
        is free in either copy is uniform. If one copy cannot take it, that copy's colour is uniform in turn.
        """
        return (
            same + Fraction(blocked, self.free_other) + Fraction(blocked_other, self.free)
        ) / self.free_either


@dataclass(frozen=True)
class CoupledSweep:
    """The pair after a sweep.

    `apart` is P(X ≠ X′). By vertex index, `disagree` holds P(X(v) ≠ X′(v)), and `counted` holds
    E[1{a neighbour disagrees}·(2d − 2B₂)/(q − B₂)], taken at v's update in that sweep.
    """

    apart: Fraction
    disagree: tuple[Fraction, ...]
    counted: tuple[Fraction, ...]

    @property
    def union(self) -> Fraction:
        return _total(self.disagree)

    @property
    def counting(self) -> Fraction:
        return _total(self.counted)


def _total(values: tuple[Fraction, ...]) -> Fraction:
    total = sum(map(to_fmpq, values), to_fmpq(0))
    return fraction(total.p, total.q)


def _kinds(*columns: Array) -> tuple[list[list[int]], Array]:
    """The different rows of some columns of small numbers, and which of them each row is."""
    shape = [int(column.max()) + 1 for column in columns]
    codes, which = np.unique(np.ravel_multi_index(columns, shape), return_inverse=True)
    return np.transpose(np.unravel_index(codes, shape)).tolist(), which


class _Step:
    """The step at v, as a map from v's fibres to those of the next vertex."""

    def __init__(self, instance: Instance, pairs: PairOrbits, v: int, fibres: Array, onward: Array) -> None:
        k, q = instance.k, instance.q
        near = np.array(instance.graph.adjacency[v], dtype=np.intp)
        member = np.empty(fibres.max() + 1, dtype=np.intp)
        member[fibres] = np.arange(len(fibres))

        off_v = pairs.colors[member]
        taken, taken_other = off_v[:, near], off_v[:, near + k]
        in_use = distinct(np.delete(off_v, [v, v + k], axis=1))
        views, view = _kinds(
            distinct(taken),
            distinct(taken_other),
            distinct(np.hstack([taken, taken_other])),
            (taken != taken_other).any(axis=1),
            in_use,
        )
        self.neighborhoods = [
            Neighborhood(q - a, q - b, q - (a + b - union), bool(disagrees), q - used)
            for a, b, union, disagrees, used in views
        ]
        self._by_neighborhood = Grouping(view, len(views), np.arange(len(view)))

        c, c_other = pairs.colors[:, v], pairs.colors[:, v + k]
        same = c == c_other
        blocked = (pairs.colors[:, near + k] == c[:, None]).any(axis=1)
        blocked_other = (pairs.colors[:, near] == c_other[:, None]).any(axis=1)
        possible = np.flatnonzero(same | blocked | blocked_other)
        source = fibres[possible]
        # Of the two colours, a blocked one is in use, so at most one is new.
        new = pairs.used[possible] > in_use[source]
        moves, move = _kinds(view[source], new, same[possible], blocked[possible], blocked_other[possible])
        chances = [
            self.neighborhoods[n].chance(*map(bool, flags)) * (self.neighborhoods[n].unused if is_new else 1)
            for n, is_new, *flags in moves
        ]
        self.scale = math.lcm(*(p.denominator for p in chances))
        weights = np.array([int(p * self.scale) for p in chances], dtype=object)[move]
        self._by_target = Grouping(onward[possible], onward.max() + 1, source, weights)

    def push(self, mass: Array) -> Array:
        """The next vertex's masses, over a denominator that is `scale` times greater."""
        return self._by_target.sums(mass)

    def seen(self, mass: Array) -> list[tuple[Neighborhood, int]]:
        """The mass that meets each neighbourhood."""
        return list(zip(self.neighborhoods, self._by_neighborhood.sums(mass), strict=True))

    def operations(self, bits: int) -> int:
        """The work of one `push` and `seen` on masses of that length."""
        return _step_operations(len(self._by_target), len(self.neighborhoods), bits, self.scale.bit_length())


def _step_operations(entries: int, neighborhoods: int, bits: int, scale_bits: int) -> int:
    """A product and a sum for each entry, small fractions for each neighbourhood, and reducing long ones."""
    words = bits // 30 + 1
    each = product_cost(bits, scale_bits) + 120 * (entries > 2**20)  # So many miss the processor's cache.
    return entries * each + 10_000 * (5 + neighborhoods) + 40 * words * math.isqrt(words)


class CoupledChain:
    """The coupled chain of an instance.

    `sweeps` and `every_start` tell how far it will be run, so that a refusal comes before it is built.
    """

    def __init__(
        self, instance: Instance, budget: Budget | None = None, sweeps: int = 1, *, every_start: bool = False
    ) -> None:
        self.instance = instance
        self._budget = budget or Budget()
        self._singles = Partitions(instance.graph, instance.q, self._budget)
        size = self._singles.pairs()
        preparing = 600_000 + size * (60 + 14 * instance.k)
        self._require(size, preparing, sweeps)
        if every_start:
            self._require(size, preparing, sweeps, len(self.starts))
        self.pairs = PairOrbits(instance.graph, instance.q, self._budget)
        order = instance.order
        self._first_fibres = fibres = self.pairs.fibres(order[0])
        self._steps = []
        for v, following in zip(order, [*order[1:], None], strict=True):
            self._budget.spend(TASK, preparing)
            onward = self._first_fibres if following is None else self.pairs.fibres(following)
            self._steps.append(_Step(instance, self.pairs, v, fibres, onward))
            self._last_fibres, fibres = fibres, onward

    def _require(self, size: int, preparing: int, sweeps: int, starts: int = 1) -> None:
        k, q = self.instance.k, self.instance.q
        # A step divides by two counts of colours, each between q − deg and q, and some of that cancels.
        counts = [range(max(q - min(len(near), 64), 1), q + 1) for near in self.instance.graph.adjacency]
        growth = sum((math.lcm(*free) - 1).bit_length() for free in counts) * 3 // 2
        bits = self._singles.colorings.bit_length() + growth * sweeps
        entries = size * 3 // 4  # Typically. With few colours it is nearly one for each orbit.
        running = starts * sweeps * _step_operations(entries, 10, bits // 2, growth // k)
        self._budget.require(
            f"{TASK} on {rough(size)} orbits of pairs" + f" from {starts} starts" * (starts > 1),
            # The steps, a long product for each entry of the step at hand, and the long fractions reported.
            memory=size * (120 + 26 * k) + (size + 20 * sweeps) * (48 + bits // 7),
            operations=k * (preparing + running),
        )

    @cached_property
    def starts(self) -> list[Coloring]:
        """One of each set of starts that run alike: neither names nor the colour updated first matter."""
        skipped = self.instance.order[0]
        found: dict[Coloring, Coloring] = {}
        for x in sorted(self._singles.space.states(self._singles.layer)):
            found.setdefault(by_first_appearance(self.instance.weights, x[:skipped] + x[skipped + 1 :]), x)
        return list(found.values())

    def sweeps(self, start: Coloring) -> Iterator[CoupledSweep]:
        """The pair after sweeps 1, 2, …, with X starting at `start`."""
        k, q, d = self.instance.k, self.instance.q, self.instance.graph.max_degree
        orbits, sizes = self.pairs.beside(start)
        mass = np.zeros(self._first_fibres.max() + 1, dtype=object)
        np.add.at(mass, self._first_fibres[orbits], sizes)
        denominator = self._singles.colorings
        # The copies are equal after a sweep just if they are equal off its last vertex before its last step.
        equal = np.unique(self._last_fibres[self.pairs.diagonal])
        while True:
            disagree, counted = [Fraction(0)] * k, [Fraction(0)] * k
            for v, step in zip(self.instance.order, self._steps, strict=True):
                self._budget.spend(TASK, step.operations(denominator.bit_length()))
                seen = step.seen(mass)
                disagree[v] = _mean([(n.failure, m) for n, m in seen], denominator)
                counted[v] = _mean(
                    [
                        (Fraction(2 * (d - q + n.free_either), n.free_either), m)
                        for n, m in seen
                        if n.disagrees
                    ],
                    denominator,
                )
                if step is self._steps[-1]:
                    apart = fraction(denominator - mass[equal].sum(), denominator)
                mass, denominator = step.push(mass), denominator * step.scale
            yield CoupledSweep(apart, tuple(disagree), tuple(counted))


def _mean(terms: list[tuple[Fraction, int]], denominator: int) -> Fraction:
    """Σ value · mass / denominator, reduced once."""
    scale = math.lcm(*(value.denominator for value, _ in terms))
    return fraction(sum(int(value * scale) * mass for value, mass in terms), scale * denominator)
