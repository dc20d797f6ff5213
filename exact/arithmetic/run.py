"""A run pushes a distribution through a process. Each arithmetic says how to apply a step, and how to measure."""

import copy
from abc import ABC, abstractmethod
from fractions import Fraction
from typing import Any, Generic, NamedTuple, Self, TypeVar, cast

import numpy as np

from exact.budget import Cost
from exact.machine import Array
from exact.process.process import Estimate, Process
from exact.spaces.layer import Layer
from exact.spaces.step import Step

V = TypeVar("V")
"""The values of a layer's rows: a named tuple that begins with an array."""


class Buffers:
    """Memory for values that is used again, because fresh pages are slow."""

    def __init__(self) -> None:
        self._buffers: list[Array] = []
        self._written: list[int] = []
        self.beside = 0
        """Bytes of values that are held elsewhere."""

    def take(self, words: int, busy: Array, also_busy: Array) -> Array:
        """So many 8-byte words, beginning on a cache line, apart from the two arrays that are in use."""
        chosen = len(self._buffers)
        for i, buffer in enumerate(self._buffers):
            if buffer.base is not busy.base and buffer.base is not also_busy.base:
                chosen = i
                if len(buffer) >= words:
                    self._written[i] = max(self._written[i], words)
                    return buffer[:words]
        self._buffers[chosen : chosen + 1] = []
        # Pages that are never written cost nothing, so leave room to grow.
        raw = np.empty(words * 3 // 2 + 512, np.uint64)
        self._buffers.insert(chosen, raw[-raw.ctypes.data // 8 % 8 :])
        self._written[chosen : chosen + 1] = [words]
        return self._buffers[chosen][:words]

    @property
    def memory(self) -> int:
        return 8 * sum(self._written) + self.beside


class Work(NamedTuple):
    """What a run will do. `bits` is the length of the numbers when a step or a measurement is made."""

    building: Cost
    steps: list[tuple[Estimate, int]]
    measured: list[tuple[int, int]]
    """The rows and the bits."""
    longer: Fraction
    """The run is so many times as long as the part that is listed here."""


class Run(ABC, Generic[V]):
    """The distribution after n steps, for ascending n."""

    def __init__(self, process: Process, anchor: V) -> None:
        self.process, self.space, self.budget = process, process.space, process.space.budget
        self.cut, self.anchor, self.buffers = process.origin, anchor, Buffers()

    @abstractmethod
    def apply(self, step: Step, values: V) -> V:
        """The result may be overwritten by the next call but one, unless it has become the anchor."""

    def fork(self) -> Self:
        """A run that stays where this one is now. It holds only a copy of the anchor, which this one counts too."""
        other, anchor = copy.copy(self), cast(Any, self.anchor)
        other.anchor, other.buffers = type(anchor)(anchor[0].copy(), *anchor[1:]), Buffers()
        self.buffers.beside = other.buffers.beside = anchor[0].nbytes
        return other

    def at(self, n: int, stride: int | None = None) -> tuple[V, Layer]:
        """The values, which last until the next call. `stride` tells how much further on that is likely to be."""
        process = self.process
        assert n >= self.cut.step
        for leg in process.legs(self.cut, n, stride or max(min(n - self.cut.step, process.scan.period), 1)):
            values, self.cut, trunk = self.anchor, leg.anchor, len(leg.trunk)
            for i, step in enumerate(process.each_step([*leg.trunk, *leg.branch])):
                values = self.apply(step, values)
                self.anchor = values if i < trunk else self.anchor
                del step  # Before the next is built.
        return values, process.layer(leg.end)


def forecast(process: Process, measured: range, *, roughly: bool = False) -> Work:
    """The work of a run that measures after these steps, which ascend evenly.

    `roughly` takes every layer to be the full one, which is quick and errs on the side of too much.
    """
    space, last, period = process.space, measured[-1], process.scan.period
    horizon = min(last, 200 + 6 * period)
    if roughly:
        ways = 1 if process.scan.updates else len(process.scan.sites) * 2 ** min(period - 1, 200)
        rows, width = space.orbits * ways, len(space.palette.table) ** min(space.widest, 50)
        bits = (space.graph.max_degree + 1) * (space.weights.q * max(space.sites.factors)).bit_length()
        built = rows * min(last, 3 * period)
        building = Cost(built * (4 * width + 2 * space.graph.k), built * (60 + 3 * width))
        each = Estimate(rows * horizon, rows * width * horizon, bits, {})
        return Work(
            building,
            [(each._replace(rows=rows), bits * horizon)],
            [(rows, bits * horizon)],
            Fraction(last, max(horizon, 1)),
        )
    cut, bits, steps, ends = process.origin, 0, [], []
    known: dict[object, Estimate] = {}
    for n in [*range(measured.start or measured.step, horizon, measured.step), horizon]:
        # The layer that is measured is the largest, so it may settle the matter before any route is sought.
        space.require(space.size(process.shape(process.cut_at(n).vertices)))
        for leg in process.legs(cut, n, max(min(n - cut.step, period), 1)):
            anchor_bits = bits
            for i, move in enumerate((*leg.trunk, *leg.branch), 1):
                if move not in known:
                    known[move] = process.estimate(move)
                bits += known[move].bits
                steps.append((known[move], bits))
                anchor_bits = bits if i <= len(leg.trunk) else anchor_bits
            end_bits, bits, cut = bits, anchor_bits, leg.anchor
        ends.append((space.size(process.shape(leg.end)).rows, end_bits))
    longer = Fraction(last, max(horizon, 1))
    return Work(process.plan_building([estimate for estimate, _ in steps], longer), steps, ends, longer)
