"""Sums of Python integers in object arrays, by a key that stays the same from step to step."""

import numpy as np

from exact.machine import Array


class Grouping:
    """Keys in 0…size−1, one for each value to come."""

    def __init__(self, keys: Array, size: int) -> None:
        self.order = np.argsort(keys, kind="stable")
        self._keys, self._cuts = np.unique(keys[self.order], return_index=True)
        self._size = size

    def sums(self, ordered: Array) -> Array:
        """Add up values, or rows of values, that are listed in `order`."""
        total = np.zeros((self._size, *ordered.shape[1:]), dtype=object)
        total[self._keys] = np.add.reduceat(ordered, self._cuts)
        return total


def product_cost(bits: int, weight_bits: int) -> int:
    """The operations for one product and one sum of Python integers."""
    return 60 + (bits // 30 + 1) * (3 + weight_bits // 30) // 2
