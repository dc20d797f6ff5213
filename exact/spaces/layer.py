"""A layer: the orbits of the states' values at some of the vertices."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from exact.machine import Array
from exact.spaces.rows import counts, find_partings

Site = tuple[int, ...]


class Shape(NamedTuple):
    """Which layer: the vertices in the bit mask `free` take any values, and the `pinned` ones those of some seed.

    The vertices that are left out must fall into small components, since their values are summed over.
    """

    free: int
    pinned: tuple[int, ...] = ()
    seeds: tuple[tuple[int, ...], ...] = ()
    """Rows for the pinned vertices."""


def mask(vertices: Iterable[int]) -> int:
    return sum(1 << v for v in vertices)


class Census(NamedTuple):
    """The states that agree with a row of kind i weigh `masses[i]` in all."""

    kinds: Array
    masses: list[int]
    total: int

    @staticmethod
    def of(kinds: Array, masses: list[int]) -> "Census":
        return Census(kinds, masses, sum(map(operator.mul, counts(kinds, len(masses)).tolist(), masses)))

    def mass(self, row: int) -> int:
        return self.masses[int(self.kinds[row])]


@dataclass(eq=False)
class Layer:
    """Each row has a label for each of the `vertices`, and then the number of labels that it takes from each pool."""

    shape: Shape
    vertices: list[int]
    rows: Array
    census: Census | None = field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def memory(self) -> int:
        return self.rows.nbytes + len(self.rows) * (5 if self.census else 1)

    @cached_property
    def array(self) -> Array:
        return np.array(self.vertices, np.int64)

    @cached_property
    def partings(self) -> Array:
        """The first column in which each row differs from the one before."""
        return find_partings(self.rows, len(self.vertices))

    @cached_property
    def column(self) -> dict[int, int]:
        return {v: c for c, v in enumerate(self.vertices)}

    def take(self, rows: Array) -> Array:
        """Some rows, whose numbers ascend."""
        return self.rows.take(rows, axis=0)

    def at(self, vertices: Iterable[int]) -> Array:
        """The columns of some vertices."""
        return np.array([self.column[v] for v in vertices], np.int64)

    def labels(self, rows: Array | list[int] | slice = slice(None)) -> Array:
        """Some rows' labels, by ascending vertex."""
        return self.rows[rows][:, self.at(sorted(self.vertices))]

    def chunks(self, size: int) -> list[Array]:
        return [self.rows[r : r + size] for r in range(0, len(self.rows), size)] or [self.rows]
