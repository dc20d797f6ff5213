"""Sums of Python integers in object arrays, by a key that stays the same from step to step."""

import numpy as np

from exact.machine import Array


class Grouping:
    """Term i is values[sources[i]] · weights[i], and goes to the sum keys[i], one of 0…size−1."""

    def __init__(self, keys: Array, size: int, sources: Array, weights: Array | None = None) -> None:
        order = np.argsort(keys, kind="stable")
        self._keys, self._cuts = (a.astype(np.int32) for a in np.unique(keys[order], return_index=True))
        self._sources, self._size = sources[order].astype(np.int32), size
        self._weights = None if weights is None else weights[order]

    def __len__(self) -> int:
        return len(self._sources)

    def sums(self, values: Array) -> Array:
        terms = values.take(self._sources)
        if self._weights is not None:
            terms *= self._weights
        total = np.zeros(self._size, dtype=object)
        total[self._keys] = np.add.reduceat(terms, self._cuts)
        return total


def product_cost(bits: int, weight_bits: int) -> int:
    """The operations for one product and one sum of Python integers."""
    return 60 + (bits // 30 + 1) * (3 + weight_bits // 30) // 2
