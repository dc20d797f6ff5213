"""Runs in floats, from many starts at once, with a proved bound on the error.

Values are at least 0 and steps only add and multiply them, so c roundings leave each value within a factor
1 ± cu/(1 − cu) of the truth, where u = 2⁻⁵³. That moves TV by no more than the same amount, as μ sums to 1, and
likewise separation. Underflow adds under 2⁻¹⁰⁰ and is covered by the slack.
"""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from exact.arithmetic.instructions import LANES, add_product, load, splat, store, surplus
from exact.arithmetic.run import Run, forecast
from exact.budget import Cost
from exact.machine import Array, in_parallel, kernel, u
from exact.process.process import Process
from exact.rationals import FLOAT_BITS
from exact.spaces.layer import Layer
from exact.spaces.step import Step

_TASK = "enclosing distances"
_TWO_U = 2.0**-52
_SLACK = 16
"""Roundings outside the steps: the start, the threshold, the enclosure's own ends and the ε that it meets."""
RESOLUTION = 1e-13
"""Floats seldom tell a smaller distance from 0."""


class Floats(NamedTuple):
    """Z times the exact values: by batch of starts, by row with a 0 after the last, and by start in the batch."""

    values: Array
    roundings: int


class Enclosure(NamedTuple):
    """Of a distance from each start."""

    low: Array
    high: Array


def has_floats(process: Process) -> bool:
    """Whether μ/ρ stays within their range."""
    return process.space.total.bit_length() < FLOAT_BITS


def _lanes(process: Process) -> tuple[int, tuple[int, ...]]:
    """The batches, and the shape of a row. A single start needs no vector."""
    return (1, ()) if len(process.starts) == 1 else (-(-len(process.starts) // LANES), (LANES,))


class FloatRun(Run[Floats]):
    def __init__(self, process: Process) -> None:
        layer, rows, denominators = process.beginning()
        self._batches, self._row = _lanes(process)
        self._width = self._batches * math.prod(self._row)
        process.space.book(_TASK, self._width * len(layer), 8 * self._width * len(layer))
        values = np.zeros((self._batches, len(layer) + 1, *self._row))
        for i, (row, denominator) in enumerate(zip(rows, denominators, strict=True)):
            values.reshape(self._batches, len(layer) + 1, -1)[i // LANES, row, i % LANES] = (
                process.space.total / denominator
            )
        super().__init__(process, Floats(values, _SLACK))

    def apply(self, step: Step, values: Floats) -> Floats:
        if "floats" not in step.cache:
            step.cache["floats"] = step.floats(), int(np.diff(step.offsets).max(initial=0)) + 2
        (weights, roundings), x, rows = step.cache["floats"], values.values, step.rows
        words = self.buffers.take(self._width * (rows + 1), x, self.anchor.values)
        out = words.view(float).reshape(self._batches, -1, *self._row)
        operations = _step_operations(rows, len(step.sources), self._batches)
        self.space.book(_TASK, operations, self.buffers.memory)
        gather = partial(_gather, step.kinds, step.sources, step.offsets, weights)
        if operations < 200_000:
            gather(x, out, (0, rows, 0))
        else:
            parts = [(slice(b, b + 1), chunk) for b in range(len(x)) for chunk in step.chunks]
            in_parallel(lambda part: gather(x[part[0]], out[part[0]], part[1]), parts, self.space.threads)
        return Floats(out, values.roundings + roundings)

    def _levels(self, layer: Layer) -> tuple[Array, Array, Array]:
        """Each row's kind, each kind's value under ρ, and what turns a value into a probability."""
        kinds, masses, _ = self.space.census(layer)
        factors = self.process.factors(layer)
        total = self.space.total
        levels = np.array(masses, float) if factors else np.ones(len(masses))
        return kinds, levels, np.array([factor / total for factor in factors or masses])

    def tv(self, n: int, stride: int | None = None) -> Enclosure:
        (x, roundings), layer = self.at(n, stride)
        (kinds, levels, shares), starts = self._levels(layer), len(self.process.starts)
        self.budget.spend(_TASK, _step_operations(len(layer), 0, len(x)))
        parts = np.ones((self._batches, 1, *self._row))
        parts.ravel()[:starts] = [1 / copies for copies in self.process.copies(n)]
        pieces = [(r, min(r + 2**16, len(layer))) for r in range(0, len(layer), 2**16)]
        excess = partial(_excess, kinds, levels, shares, parts, x)
        tv = np.sum(in_parallel(excess, pieces, self.space.threads), axis=0).ravel()
        # Summing over the rows adds a relative error.
        error = _TWO_U * (roundings + (len(layer) + len(pieces) + _SLACK) * tv)
        return Enclosure((tv - error)[:starts], (tv + error)[:starts])

    def separation(self, n: int, stride: int | None = None) -> Enclosure:
        (x, roundings), layer = self.at(n, stride)
        (kinds, levels, _), starts = self._levels(layer), len(self.process.starts)
        self.budget.spend(_TASK, 4 * _step_operations(len(layer), 0, len(x)))
        least = _least(kinds, levels, x.reshape(*x.shape[:2], -1)).ravel()[:starts]
        reached = (np.array(self.process.copies(n)) == 1) & (
            self.space.census(layer).total == self.space.total
        )
        return Enclosure(1 - least * reached - _TWO_U * roundings, 1 - least * reached + _TWO_U * roundings)


def _step_operations(rows: int, entries: int, batches: int) -> int:
    return 8000 + batches * (2 * rows + entries // 2) * (1 if rows < 50_000 else 2)


def float_cost(process: Process, measured: range) -> tuple[Cost, int]:
    """Of a run that measures after these steps, and the operations of each further run like it in the same space."""
    work, (batches, row) = forecast(process, measured), _lanes(process)
    running = int(sum(_step_operations(e.rows, e.entries, batches) for e, _ in work.steps) * work.longer)
    each = running + sum(_step_operations(rows, 0, batches) for rows, _ in work.measured)
    buffers = sorted({id(e): 8 * batches * math.prod(row) * e.rows for e, _ in work.steps}.values())[-3:]
    return Cost(work.building.memory + sum(buffers), work.building.operations + each), each


@kernel
def _gather(
    kinds: Array, sources: Array, offsets: Array, weights: Array, x: Array, out: Array, chunk: Any
) -> None:
    first, last, begin = chunk
    for batch in range(len(x)):
        entry, old, new = begin, batch * x.shape[1], batch * out.shape[1]
        for row in range(first, last):
            kind, total = u(kinds[u(row)]), splat(x, 0.0)
            for e in range(offsets[kind], offsets[kind + u(1)]):
                total = add_product(total, splat(x, weights[u(e)]), load(x, old + sources[u(entry)]))
                entry += 1
            store(out, new + row, total)
        store(out, new + out.shape[1] - 1, splat(x, 0.0))


@kernel
def _excess(kinds: Array, levels: Array, shares: Array, parts: Array, x: Array, rows: Any) -> Array:
    """Σ (μ − ρ·part)⁺ over a range of rows, for each start."""
    sums = np.empty_like(parts)
    for batch in range(len(x)):
        total, part = splat(x, 0.0), load(parts, batch)
        for row in range(rows[0], rows[1]):
            kind = u(kinds[u(row)])
            level = add_product(splat(x, 0.0), splat(x, levels[kind]), part)
            above = surplus(load(x, batch * x.shape[1] + row), level)
            total = add_product(total, splat(x, shares[kind]), above)
        store(sums, batch, total)
    return sums


@kernel
def _least(kinds: Array, levels: Array, x: Array) -> Array:
    """The least μ/ρ, for each start."""
    least = np.full((len(x), x.shape[2]), np.inf)
    for batch in range(len(x)):
        for row in range(len(kinds)):
            level = levels[kinds[row]]
            for lane in range(x.shape[2] if level else 0):
                least[batch, lane] = min(least[batch, lane], x[batch, row, lane] / level)
    return least
