"""A layer that is held as two halves, and written out only if all its rows are asked for."""

from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np

from exact.machine import Array, kernel, u
from exact.spaces.arena import Arena
from exact.spaces.layer import Layer, Shape
from exact.spaces.rows import find_partings, parting_at


class Halves(NamedTuple):
    """The rows are each head in turn, with each of the tails of its pattern, which begin at `starts`.

    Both are whole rows: a head counts up to the column `split`, and a tail from there on.
    """

    heads: Array
    pattern: Array
    tails: Array
    starts: Array
    split: int


class JoinedLayer(Layer):
    def __init__(self, shape: Shape, vertices: list[int], halves: Halves, count: int, arena: Arena) -> None:
        self.shape, self.vertices, self.census = shape, vertices, None
        self._halves: tuple[Any, ...] | None = tuple(halves)
        self._count = count
        self._arena = arena
        self._width = halves.heads.shape[1]
        self._type = halves.heads.dtype

    def __len__(self) -> int:
        return self._count

    @property
    def memory(self) -> int:
        arrays = [vars(self).get("rows"), self.census and self.census.kinds, *(self._halves or ())[:4]]
        return self._count + sum([int(array.nbytes) for array in arrays if array is not None])

    @cached_property
    def rows(self) -> Array:  # type: ignore[override]
        if (halves := self._halves) is None:  # Another thread has just written them out.
            return cast(Array, vars(self)["rows"])
        rows = self._arena.empty(self._count * self._width, self._type).reshape(self._count, self._width)
        _join(halves, rows)
        vars(self)["rows"] = rows
        # Tails that are hardly shared take as much memory as the rows do.
        if 4 * len(halves[2]) > self._count:
            self._halves = None
        return rows

    @cached_property
    def partings(self) -> Array:
        if (halves := self._halves) is None:
            return find_partings(self.rows, len(self.vertices))
        partings = self._arena.empty(self._count, self._type)
        _partings(halves, len(self.vertices), partings)
        return partings

    def take(self, rows: Array) -> Array:
        halves = self._halves
        return super().take(rows) if halves is None else _take(halves, rows)


@kernel
def _join(halves: Any, rows: Array) -> None:
    heads, pattern, tails, starts, split = halves
    width, new, old, r = heads.shape[1], rows.ravel(), tails.ravel(), 0
    change = np.zeros(16 * width, rows.dtype)
    for h in range(len(heads)):
        first, count = starts[pattern[h]], starts[pattern[h] + 1] - starts[pattern[h]]
        # What turns the tails' own head into this one, repeated so that one flat loop adds it to many rows.
        for i in range(min(count, 16)):
            for c in range(split):
                change[u(i * width + c)] = heads[h, c] - tails[first, c]
        for done in range(0, count * width, len(change)):
            to, source = r * width + done, first * width + done
            for i in range(min(len(change), count * width - done)):
                new[u(to + i)] = old[u(source + i)] + change[u(i)]
        r += count


@kernel
def _partings(halves: Any, columns: int, partings: Array) -> None:
    heads, pattern, tails, starts, split = halves
    own, r, parting = np.empty(len(tails), partings.dtype), 0, 0
    for t in range(len(tails)):
        own[t] = parting_at(tails, t, split, columns)
    for h in range(len(heads)):
        first, count = starts[pattern[h]], starts[pattern[h] + 1] - starts[pattern[h]]
        # A head without tails gives no row, so take the least over the heads since the last row.
        parting = min(parting, parting_at(heads, h, 0, split))
        for i in range(count):
            partings[u(r + i)] = own[u(first + i)]
        if count:
            partings[r], parting, r = parting, split, r + count


@kernel
def _take(halves: Any, which: Array) -> Array:
    heads, pattern, tails, starts, split = halves
    rows, h, before = np.empty((len(which), heads.shape[1]), heads.dtype), 0, 0
    for i in range(len(which)):
        while which[i] - before >= starts[pattern[h] + 1] - starts[pattern[h]]:
            h, before = h + 1, before + starts[pattern[h] + 1] - starts[pattern[h]]
        tail = u(starts[pattern[h]] + which[i] - before)
        for c in range(heads.shape[1]):
            rows[u(i), u(c)] = heads[u(h), u(c)] if c < split else tails[tail, u(c)]
    return rows
