"""Labels, which stand for values up to symmetry.

In each group of interchangeable values the first few are *named*, and have a label each. The others share a *pool*
of labels, which a row takes in order of first appearance. So a row of labels stands for an orbit: all the
assignments that differ by a renaming of unnamed values. Naming every value gives the plain states. For colourings,
naming none gives the partitions into independent sets.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from exact.errors import TooLarge
from exact.graph import Coloring
from exact.machine import Array
from exact.models.weights import Weights

GROUP, POOL, PLACE, END = range(4)
"""What `Palette.table` tells of a label: its group, its pool or −1, its place in the pool, and where that ends."""
MAX_LABELS = 2**15 - 2

Named = tuple[int, ...]
"""How many values of each group are named."""


def named_counts(weights: Weights, wanted: Iterable[int]) -> Named:
    """With all but one value of a group named, the last cannot be renamed, so it counts as named too."""
    return tuple(size if n >= size - 1 else n for size, n in zip(weights.sizes, wanted, strict=False))


def naming(weights: Weights, values: Iterable[int] = ()) -> Named:
    """Enough to name these values."""
    groups = [weights.group(c) for c in set(values)]
    return named_counts(weights, map(groups.count, range(len(weights.sizes))))


class Palette:
    """`most` is the most labels that one row can need from a pool."""

    def __init__(self, weights: Weights, named: Named, most: int) -> None:
        self.weights, self.named = weights, named
        counts = [min(size, n + most) for size, n in zip(weights.sizes, named, strict=True)]
        if sum(counts) > MAX_LABELS:
            raise TooLarge(
                f"exact work is limited to states that are listed with at most {MAX_LABELS} values."
            )
        self.pool_sizes: list[int] = []
        """How many values each pool stands for."""
        self.spare: list[int] = []
        """For each label, how many values it can mean when a row first takes it."""
        self._first, table = [], list[tuple[int, int, int, int]]()
        for g, (size, n, count) in enumerate(zip(weights.sizes, named, counts, strict=True)):
            self._first.append(len(table))
            end = len(table) + count
            table += [(g, -1, 0, end)] * n + [(g, len(self.pool_sizes), i, end) for i in range(count - n)]
            self.spare += [1] * n + [size - n - i for i in range(count - n)]
            self.pool_sizes += [size - n] * (size > n)
        self._table, self.table = table, np.array(table, np.int32)
        self.pools = len(self.pool_sizes)
        self.dtype = np.int8 if max(len(table), most) < 2**7 - 1 else np.int16
        """Of a row. It holds any label, and the number of any column."""

    def span(self, columns: int) -> int:
        """A row of so many columns takes only labels below this."""
        return len(self._table) - max(self._table[-1][PLACE] + 1 - max(columns, 1), 0)

    def labels(self, x: Sequence[int], names: Iterable[int] = ()) -> list[int]:
        """The labels of some values. The `names` get the first labels of their groups."""
        following, label = self._first.copy(), {}
        for c in dict.fromkeys([*names, *x]):
            g = self.weights.group(c)
            label[c], following[g] = following[g], following[g] + 1
        return [label[c] for c in x]

    def canonical(self, labels: Iterable[int]) -> tuple[int, ...]:
        """The row of the orbit of some labels. It ends with the number that it takes from each pool."""
        used, renamed, row = [0] * self.pools, dict[int, int](), []
        for label in labels:
            _, pool, place, _ = self._table[label]
            if pool >= 0 and label not in renamed:
                renamed[label], used[pool] = label - place + used[pool], used[pool] + 1
            row.append(renamed.get(label, label))
        return (*row, *used)

    def orbit_size(self, row: Sequence[int]) -> int:
        """How many assignments a row stands for."""
        return math.prod(map(math.perm, self.pool_sizes, row[len(row) - self.pools :]))


class Names:
    """Which values the named labels of a palette mean: those given, then the least others."""

    def __init__(self, palette: Palette, given: Sequence[int] = ()) -> None:
        self.palette, self._weights = palette, palette.weights
        self.values: list[int] = []
        self._meaning: list[int] = []
        self._pools: list[int] = []
        counts = np.bincount(palette.table[:, GROUP]).tolist()
        for g, (named, count) in enumerate(zip(palette.named, counts, strict=True)):
            own = [c for c in given if self._weights.group(c) == g]
            own += itertools.islice((c for c in self._weights.members(g) if c not in given), count)
            self.values += own[:named]
            self._meaning += own[:count]
            self._pools += [g] * (count > named)

    def labels(self, x: Sequence[int]) -> list[int]:
        return self.palette.labels(x, self.values)

    def states(self, rows: Array) -> list[Coloring]:
        """The lexicographically first assignment of each row's orbit. The rows hold labels only."""
        rows = rows.tolist() if not self._pools else map(self.palette.canonical, rows.tolist())  # type: ignore[assignment]
        cut = -len(self._pools) or None
        return [tuple(map(self._meaning.__getitem__, row[:cut])) for row in rows]

    def renamings(self, x: Coloring) -> Iterator[Coloring]:
        """Every assignment in the orbit of x."""
        moving = [sorted({c for c in x if self._weights.group(c) == g} - {*self.values}) for g in self._pools]
        images = [
            itertools.permutations(
                [c for c in self._weights.members(g) if c not in self.values] if own else (), len(own)
            )
            for g, own in zip(self._pools, moving, strict=True)
        ]
        for image in itertools.product(*images):
            renamed = dict(zip(itertools.chain(*moving), itertools.chain(*image), strict=True))
            yield tuple(renamed.get(c, c) for c in x)

    def last_renaming(self, x: Coloring) -> Coloring:
        """The assignment in the orbit of x that uses the greatest values."""
        renamed: dict[int, int] = {}
        for g in self._pools:
            greatest = (c for c in self._weights.members(g, descending=True) if c not in self.values)
            renamed |= zip(
                (c for c in dict.fromkeys(x) if self._weights.group(c) == g and c not in self.values),
                greatest,
                strict=False,
            )
        return tuple(renamed.get(c, c) for c in x)
