"""The process of a scan that draws its sites at random.

It holds a copy of the full layer for each memory that the scan can have. A step first makes every possible update of
every copy, and then takes the mean of those that lead to the same memory.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Literal

import numpy as np

from exact.budget import Cost
from exact.machine import Array
from exact.process.process import Estimate, Process
from exact.process.routes import Cut, Leg, Move, Vertices
from exact.spaces.layer import Site, mask
from exact.spaces.step import Step, mean, stack

Stage = tuple[Literal["update", "mean", "merge"], int]
"""What to do, at which step of the period. A merge takes the mean of all the copies, for measuring."""
Arrivals = list[list[tuple[int, Site]]]
"""For each memory after a step: the copies and the sites that lead to it."""


class DrawnProcess(Process):
    def legs(self, cut: Cut, step: int, stride: int) -> Iterator[Leg]:
        period = self.scan.period
        for first in range(cut.step, max(step, cut.step + 1), 64):
            last = min(first + 64, step)
            trunk = [(stage, n % period) for n in range(first, last) for stage in ("update", "mean")]
            branch = [("merge", step % period)] if last == step and step % period else []
            yield Leg(trunk, cut._replace(step=last), branch, cut.vertices)

    def cycle_moves(self) -> tuple[Vertices, Sequence[Stage]]:
        return self.origin.vertices, [
            move for leg in self.legs(self.origin, self.scan.period, 1) for move in leg.trunk
        ]

    @cached_property
    def _phases(self) -> list[tuple[list[int], Arrivals]]:
        return [([0], [[]])]

    def _arrivals(self, phase: int) -> tuple[int, Arrivals]:
        """The number of copies before this step of the period, and what leads to each copy after it."""
        while len(self._phases) <= phase + 1:
            memories, arrivals = self._phases[-1][0], defaultdict(list)
            ways = len(memories) * len(self.scan.sites)
            self.space.book("following every choice of the scan", 20_000 * ways, 300 * ways)
            for copy, memory in enumerate(memories):
                for site, following in self.scan.choices(memory):
                    arrivals[following].append((copy, site))
            self._phases.append(([*arrivals], [*arrivals.values()]))
        return len(self._phases[phase][0]), self._phases[phase + 1][1]

    @cached_property
    def _moves(self) -> dict[Site, Move]:
        full, dropping = self.origin.vertices, self.instance.shortcuts.dropping
        return {site: (full, site, (self.everything - dropping * mask(site), 0)) for site in self.scan.sites}

    @cached_property
    def _updates(self) -> dict[Site, tuple[Step, Array]]:
        """Each site's step, and for each row of the full layer its row in the result."""
        steps, full = self.site_steps([*self._moves.values()]), self.layer(self.origin.vertices)
        lifts = (self.space.project(full, self.layer(move[2])) for move in self._moves.values())
        return dict(zip(self._moves, zip(steps, lifts, strict=True), strict=True))

    def build(self, move: Stage) -> Step:
        return self.space.keep((self.rule, self._transposes, self.scan, move), (), lambda: self._stage(move))

    def _stage(self, move: Stage) -> Step:
        (stage, phase), rows = move, len(self.layer(self.origin.vertices))
        copies, arrivals = self._arrivals(phase)
        if stage == "merge":
            return mean(np.arange(rows * copies, dtype=np.int32).reshape(copies, rows).T, rows * copies)
        ways = [(copy, *self._updates[site]) for leading in arrivals for copy, site in leading]
        size = (
            sum(step.rows + len(step.sources) for _, step, _ in ways)
            if stage == "update"
            else rows * len(ways)
        )
        self.space.require_rows(sum(step.rows for _, step, _ in ways))
        self.space.book("following every choice of the scan", 10_000 * len(ways) + 3 * size, 6 * size)
        if stage == "update":
            return stack([step for _, step, _ in ways], rows * copies, [copy * rows for copy, _, _ in ways])
        *firsts, total = accumulate((step.rows for _, step, _ in ways), initial=0)
        width = len(arrivals[0])
        sources = np.empty((len(arrivals), rows, width), np.int32)
        for i, (first, (_, _, lift)) in enumerate(zip(firsts, ways, strict=True)):
            sources[i // width, :, i % width] = lift + first
        return mean(sources.reshape(-1, width), total)

    @cached_property
    def _estimates(self) -> dict[Site, Estimate]:
        return {site: self.site_estimate(*move) for site, move in self._moves.items()}

    def estimate(self, move: Stage) -> Estimate:
        (stage, phase), full = move, self.space.size(self.space.everything)
        self.space.require(full, 8 * len(self.scan.sites))
        copies, arrivals = self._arrivals(phase)
        ways = [self._estimates[site] for leading in arrivals for _, site in leading]
        parts = {key: cost for estimate in self._estimates.values() for key, cost in estimate.parts.items()}
        if stage == "update":
            rows = sum(e.rows for e in ways)
            entries = sum(e.entries for e in ways)
            bits = max(e.bits for e in ways)
        else:
            rows, width = (
                (full.rows * len(arrivals), len(arrivals[0])) if stage == "mean" else (full.rows, copies)
            )
            entries, bits = rows * width, (width - 1).bit_length()
            parts["lifts"] = Cost(4 * full.rows * len(self._moves), 30 * full.rows * len(self._moves))
        if move not in self._steps:
            parts[move] = Cost(4 * (rows + entries), 3 * (rows + entries) + 10_000 * len(ways))
        return Estimate(rows, entries, bits, parts, max(e.scratch for e in ways))
