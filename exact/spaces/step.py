"""Sparse linear maps between layers, with exact weights."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from exact.machine import Array, kernel, u

Ratios = tuple[tuple[int, ...], int]
"""Some numerators, and their denominator."""

CHUNK = 2**15
"""Rows are handled this many at a time, which bounds the scratch space and lets threads share them."""


def reduced(numerators: Sequence[int], denominator: int) -> Ratios:
    common = math.gcd(denominator, *numerators)
    return tuple(n // common for n in numerators), denominator // common


def ratios(fractions: Sequence[Fraction]) -> Ratios:
    denominator = math.lcm(*(p.denominator for p in fractions))
    return tuple(p.numerator * (denominator // p.denominator) for p in fractions), denominator


@dataclass(eq=False)
class Step:
    """Each row's new value is a weighted sum of the old values of its sources.

    A row of kind i has the weights `weights[i]`, and takes as many entries of `sources`. There are `columns` old
    values. The source `columns` means a row that is not listed, whose value is 0.
    """

    kinds: Array
    sources: Array
    weights: list[Ratios]
    columns: int
    cache: dict[str, Any] = field(default_factory=dict)
    """The weights in the form that each arithmetic needs."""

    @property
    def rows(self) -> int:
        return len(self.kinds)

    @property
    def memory(self) -> int:
        return self.kinds.nbytes + self.sources.nbytes

    def __post_init__(self) -> None:
        self.offsets = np.array([0, *accumulate([len(numerators) for numerators, _ in self.weights])])
        """Where each kind's weights begin when all are laid end to end."""

    @cached_property
    def scale(self) -> int:
        """The common denominator."""
        return math.lcm(*[denominator for _, denominator in self.weights])

    def scaled(self) -> list[list[int]]:
        """Each kind's weights, times the scale."""
        factors = [self.scale // denominator for _, denominator in self.weights]
        return [
            [n * factor for n in numerators]
            for (numerators, _), factor in zip(self.weights, factors, strict=True)
        ]

    @cached_property
    def chunks(self) -> list[tuple[int, int, int]]:
        """The first row of each chunk, the row after its last, and its first entry."""
        if self.rows <= CHUNK:
            return [(0, self.rows, 0)]
        firsts, entries = range(0, self.rows, CHUNK), _entries_before(self.kinds, self.offsets).tolist()
        return [(r, min(r + CHUNK, self.rows), entry) for r, entry in zip(firsts, entries, strict=True)]

    def entries(self) -> tuple[Array, Array]:
        """For each entry of `sources`, its row and the place of its weight among all the weights."""
        widths = np.diff(self.offsets)[self.kinds]
        rows = np.repeat(np.arange(self.rows), widths)
        return rows, np.arange(len(rows)) + (self.offsets[self.kinds] - (np.cumsum(widths) - widths))[rows]

    def floats(self) -> Array:
        """All the weights, each rounded once."""
        return np.array(
            [n / denominator for numerators, denominator in self.weights for n in numerators], float
        )

    def to_scipy(self) -> Any:
        from scipy import sparse  # Slow to load, and most questions do without.

        (rows, places), shape = self.entries(), (self.rows, self.columns + 1)
        return sparse.csr_array((self.floats()[places], (rows, self.sources)), shape=shape)[:, :-1]

    def transposed(self) -> "Step":
        rows, places = self.entries()
        order = np.argsort(self.sources, kind="stable")
        scaled = np.array([n for numerators in self.scaled() for n in numerators], object)[
            places[order]
        ].tolist()
        ends = accumulate(np.bincount(self.sources, minlength=self.columns).tolist(), initial=0)
        numbers: dict[tuple[int, ...], int] = {}
        kinds = [numbers.setdefault(tuple(scaled[a:b]), len(numbers)) for a, b in pairwise(ends)]
        weights = [(numerators, self.scale) for numerators in numbers]
        return Step(np.array(kinds, np.int32), rows[order].astype(np.int32), weights, self.rows)

    @staticmethod
    def of(rows: Iterable[Mapping[int, Fraction]], columns: int) -> "Step":
        """From each row's weights by source."""
        numbers: dict[Ratios, int] = {}
        kinds, sources = [], list[int]()
        for row in rows:
            kinds.append(numbers.setdefault(ratios([*row.values()]), len(numbers)))
            sources += row
        return Step(np.array(kinds, np.int32), np.array(sources, np.int32), list(numbers), columns)


@kernel
def _entries_before(kinds: Array, offsets: Array) -> Array:
    """How many entries come before each chunk."""
    entries, total = np.empty((len(kinds) + CHUNK - 1) // CHUNK, np.int64), 0
    for i in range(len(entries)):
        entries[i] = total
        for kind in kinds[i * CHUNK : (i + 1) * CHUNK]:
            total += offsets[u(kind + 1)] - offsets[u(kind)]
    return entries


def mean(sources: Array, columns: int) -> Step:
    """Each row of `sources` lists the old values to average."""
    rows, width = sources.shape
    return Step(np.zeros(rows, np.int32), sources.astype(np.int32).ravel(), [((1,) * width, width)], columns)


def stack(steps: Sequence[Step], columns: int, shifts: Sequence[int] | None = None) -> Step:
    """Their results, end to end. Each finds its own old values from its shift on."""
    if len(steps) == 1 and not shifts:
        return steps[0]
    numbers: dict[Ratios, int] = {}
    renumbered = [
        np.array([numbers.setdefault(w, len(numbers)) for w in step.weights], np.int32) for step in steps
    ]
    kinds = np.concatenate([new[step.kinds] for new, step in zip(renumbered, steps, strict=True)])
    sources, entry = np.concatenate([step.sources for step in steps]), 0
    for step, shift in zip(steps, shifts or (), strict=False):
        sources[entry : entry + len(step.sources)] += shift
        entry += len(step.sources)
    return Step(kinds, sources, list(numbers), columns)
