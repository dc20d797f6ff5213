"""A lower bound on the mixing time from counting events in small windows, on a graph of any size.

Each window has a region of its own, and an event whose chance is at least a after m sweeps and at most b under ρ,
whatever happens outside the region. So the number of events that hold is at least a sum of independent trials with
the chances a, and under ρ at most one with the chances b. That stays so until a window is updated again, so the
windows are taken from the end of the sweep. docs/bounds.md has the proof.
"""

import math
from collections import defaultdict
from collections.abc import Container, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

import numpy as np

from exact.analyses.events import latest_first
from exact.analyses.patches import ROUNDING, Patch, Patches
from exact.budget import Budget
from exact.dynamics.rule import LocalRule
from exact.errors import TooLarge
from exact.graph import Coloring
from exact.instance import Instance

_TASK = "placing windows"
_CELLS = 2**12, 2**16, 2**18
"""The most entries of a function on a few vertices, in each round."""
_MOST_IN_REGION = 60
_TRIAL = 3
"""After this many windows, an attempt goes on only while it looks likely to succeed."""


def steps_by_windows(instance: Instance, eps: Fraction, start: Coloring, known: int, budget: Budget) -> int:
    """A number of steps that `start` needs, and at least `known`. Larger windows are tried while the budget lasts."""
    rule, q = instance.rule, instance.q
    if instance.model.whole or not instance.schedule.updates or not isinstance(rule, LocalRule) or q == 1:
        return known
    widths = {sum(q**n <= cells for n in range(1, 20)) for cells in _CELLS} - {0, 1}
    windows = Windows(instance, eps, start, budget)
    for width in sorted(widths):
        for size, radius in _shapes(width, instance.graph.max_degree):
            with suppress(TooLarge), budget.at_most(3):
                patches = Patches(instance.weights, rule, width, budget)
                while (steps := windows.separate(patches, size, radius, known)) > known:
                    known = steps
    return known


def _shapes(width: int, degree: int) -> list[tuple[int, int]]:
    """The sizes of window, each with how far its region reaches. A window and its neighbours must fit the width."""
    largest = max((width - 2) // max(degree - 1, 1), 1)
    sizes = sorted({1, (largest + 1) // 2, largest}, reverse=True)
    return [(size, radius) for size in sizes for radius in (2, 1, 4)]


class Windows:
    def __init__(self, instance: Instance, eps: Fraction, start: Coloring, budget: Budget) -> None:
        self.instance, self.eps, self.start, self.budget = instance, eps, start, budget
        self._waits: dict[int, dict[int, int]] = {}

    @cached_property
    def _updated_at(self) -> dict[int, list[int]]:
        """The steps of a period that update each vertex."""
        steps = defaultdict(list)
        for i, site in enumerate(self.instance.schedule.updates or ()):
            for v in site:
                steps[v].append(i)
        return steps

    def _waits_in(self, sweep: int) -> dict[int, int]:
        phase = sweep % (self.instance.period // self.instance.sweep)
        if phase not in self._waits:
            self.budget.spend(_TASK, 1500 * self.instance.k)
            self._waits[phase] = {v: wait for wait, v in latest_first(self.instance, phase)}
        return self._waits[phase]

    def separate(self, patches: Patches, size: int, radius: int, known: int) -> int:
        """More steps than `known`, if such windows show TV > ε that late. The next whole sweep is tried first."""
        done = known // self.instance.sweep
        return self._after(done + 1, patches, size, radius, known) or self._after(
            done, patches, size, radius, known
        )

    def _after(self, sweeps: int, patches: Patches, size: int, radius: int, known: int) -> int:
        begin, waits = sweeps * self.instance.sweep, self._waits_in(sweeps)
        late = {v: wait for v, wait in waits.items() if begin + wait >= known}
        self.budget.spend(_TASK, 100 * len(waits))
        # The chances that at least 1, 2, … of the events hold, after the sweeps and under ρ.
        tails, least = np.zeros((2, 0)), self.instance.sweep
        for tried, (window, region, share) in enumerate(self._placed(late, size, radius), 1):
            a, b = patches.chances(self._patch(len(window), region, begin), sweeps + radius)
            if a > b:
                p = np.array([[a], [b]])
                tails = p * np.hstack([np.ones((2, 1)), tails]) + (1 - p) * np.hstack(
                    [tails, np.zeros((2, 1))]
                )
                least = min(least, *(waits[v] for v in window))
            distance = float((tails[0] - tails[1]).max(initial=0)) - 8 * ROUNDING * (tails.shape[1] + 1)
            if distance > self.eps:
                return begin + least + 1
            # The distance grows like the root of the number of windows.
            if tried >= _TRIAL and 1.3 * distance < self.eps * math.sqrt(share):
                break
        return 0

    def _placed(
        self, late: dict[int, int], size: int, radius: int
    ) -> Iterator[tuple[list[int], list[int], float]]:
        """Windows among the `late` vertices, each with its region and the share of those vertices used up so far."""
        adjacency, taken, crowded, used = self.instance.graph.adjacency, set[int](), set[int](), 0
        for root in late:
            if root in crowded:
                continue
            window = [root]
            while len(window) < size and (
                near := {w for v in window for w in adjacency[v] if w in late} - crowded - {*window}
            ):
                window.append(max(near, key=lambda w: (late[w], -len({*adjacency[w]} - {*window}), w)))
            region = self._around(window, radius, taken)[:_MOST_IN_REGION]
            taken.update(region)
            # The next window keeps far enough away to have a whole region too.
            fresh = {*self._around(region, radius, ())} - crowded
            crowded |= fresh
            used += len(fresh & late.keys())
            yield window, region, used / len(late)

    def _around(self, vertices: list[int], radius: int, barred: Container[int]) -> list[int]:
        """The vertices and those within `radius` of them, nearest first. It stops early where there are many."""
        adjacency, found, rim = self.instance.graph.adjacency, dict.fromkeys(vertices), vertices
        for _ in range(radius):
            self.budget.spend(_TASK, 10_000 + sum(500 + 300 * len(adjacency[v]) for v in rim))
            rim = [*dict.fromkeys(w for v in rim for w in adjacency[v] if w not in found and w not in barred)]
            found.update(dict.fromkeys(rim))
            if len(found) > 3 * _MOST_IN_REGION:
                break
        return [*found]

    def _patch(self, window: int, region: list[int], steps: int) -> Patch:
        instance, weights, adjacency = self.instance, self.instance.weights, self.instance.graph.adjacency
        vertices = dict.fromkeys([*region, *(w for v in region for w in adjacency[v])])
        number, updates = {v: i for i, v in enumerate(vertices)}, instance.schedule.updates or ()
        touching = sorted({i for v in vertices for i in self._updated_at[v]})
        self.budget.spend(_TASK, 50_000 + len(touching) * (4000 + 100 * steps // instance.period))
        # A vertex outside the patch gets a number that is past all of the patch's.
        sites = [(i, tuple(number.get(v, len(number)) for v in updates[i])) for i in touching]
        return Patch(
            window,
            tuple(tuple((number[w], weights.edge_kind(v, w)) for w in adjacency[v]) for v in region),
            tuple(tuple(weights.vertex_table(v)) for v in vertices),
            tuple(weights.values.index(self.start[v]) for v in vertices),
            tuple(
                site for begin in range(0, steps, instance.period) for i, site in sites if begin + i < steps
            ),
        )
