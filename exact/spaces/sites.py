"""The values that a site can take in each row, as weights that a rule can turn into probabilities."""

import math
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np

from exact.budget import Budget, rough
from exact.errors import TooLarge
from exact.machine import Array
from exact.spaces.options import OPENED, PRESENT, UNREAD, site_options
from exact.spaces.palette import Palette
from exact.spaces.step import Ratios, reduced
from exact.spaces.tables import Tables

_ALWAYS_LISTED = 2**22
"""So many options are listed at once whatever the memory limit, since a chunk of rows may have them."""


class Option(NamedTuple):
    """`count` assignments to a site, each of this `weight` beside its boundary. One may be the `present` one."""

    weight: int
    count: int  # type: ignore[assignment]
    present: bool


Chances = Callable[[Sequence[Option]], tuple[Sequence[int], int]]
"""Turns a site's options into a numerator for each, and their denominator."""


class Options(NamedTuple):
    """A site's options in some rows. An option is *read* if the source layer can have a row for it."""

    entries: int
    """How many options are read, over all the rows."""
    summary: Array
    """For each pattern: its kind, where its options begin in `chosen`, and how many of them are read."""
    chosen: Array
    """The labels of each option that is read."""
    descriptions: Array
    kinds: Array
    """For each kind, the numbers of its options' descriptions, padded with −1."""


class Sites:
    """Calls the kernel, and remembers what each of its descriptions and kinds came to."""

    def __init__(self, tables: Tables, factors: list[int], palette: Palette, budget: Budget) -> None:
        self.tables, self.factors, self.palette, self._budget = tables, factors, palette, budget
        self.model = tuple(tables), palette.table, palette.pools
        """The first arguments of most kernels."""
        self._every_label = np.ones(len(palette.table), bool)
        self._options: dict[tuple[int, ...], tuple[Option, bool]] = {}
        self._ratios: dict[Hashable, Ratios] = {}

    def counting(self) -> "Sites":
        """The same, with every positive weight taken as 1."""
        return Sites(self.tables, [min(factor, 1) for factor in self.factors], self.palette, self._budget)

    def options(
        self,
        rows: Array,
        vertices: Array,
        site: Sequence[int],
        pattern: Array,
        read: Array | None = None,
        own: bool = False,
    ) -> Options:
        read, at = self._every_label if read is None else read, np.array(site, np.int64)
        each = 100 + 8 * (len(site) + len(self.factors))
        most = min(max(self._budget.memory // each, _ALWAYS_LISTED), 2**31 - 1)
        *found, too_many = site_options(
            *self.model, len(self.factors), rows, vertices, at, read, own, pattern, most
        )
        if too_many:
            task = "listing the values that a site can take"
            self._budget.require(task, memory=int(too_many) * each)
            raise TooLarge(f"{task} is beyond the limit of {rough(most)} rows.")
        return Options(*found)

    def _kinds(self, found: Options) -> list[tuple[tuple[Option, bool], ...]]:
        """Each kind's options, and whether each is read."""
        described = []
        for row in map(tuple, found.descriptions.tolist()):
            if row not in self._options:
                powers = len(row) - len(self.factors)
                weight = math.prod(map(pow, self.factors, row[powers:]))
                count = math.prod(self.palette.spare[label] for label in row[OPENED:powers] if label >= 0)
                self._options[row] = Option(weight, count, bool(row[PRESENT])), not row[UNREAD]
            described.append(self._options[row])
        return [tuple([described[i] for i in kind if i >= 0]) for kind in found.kinds.tolist()]

    def totals(
        self, rows: Array, vertices: Array, site: Sequence[int], pattern: Array
    ) -> tuple[Array, list[int]]:
        """Fills in each row's pattern, and returns each pattern's kind and each kind's total weight."""
        found = self.options(rows, vertices, site, pattern)
        totals = [sum([option.weight * option.count for option, _ in kind]) for kind in self._kinds(found)]
        return found.summary[:, 0], totals

    def weights(self, found: Options, chances: Chances) -> list[Ratios]:
        """For each kind, the chances of the options that are read."""
        weights = []
        for kind in self._kinds(found):
            if (known := self._ratios.get((chances, kind))) is None:
                numerators, denominator = (
                    reduced(*chances([option for option, _ in kind])) if kind else ((), 1)
                )
                read = [n for n, (_, is_read) in zip(numerators, kind, strict=True) if is_read]
                known = self._ratios[chances, kind] = tuple(read), denominator
            weights.append(known)
        return weights
