"""Products of stochastic matrices, in pieces small enough to budget and to interrupt."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from flint import fmpz_mat

from exact.budget import Budget

M = TypeVar("M")
Dense = tuple[fmpz_mat, int]
"""Integer entries and their denominator, which none of them exceeds."""

_TASK = "multiplying matrices"
_PIECE = 3 * 10**9


def power(matrix: M, m: int, times: Callable[[M, M], M]) -> M:
    """By squaring, for m ≥ 1."""
    result = matrix
    for bit in bin(m)[3:]:
        result = times(result, result)
        if bit == "1":
            result = times(result, matrix)
    return result


def dense_operations(size: int, bits: int) -> int:
    """For one product whose entries have that many bits."""
    words = bits // 60 + 1
    return 2000 + size**2 * words * (size * 2 // 3 + 3 * min(words, 300))


def dense_product(budget: Budget, left: Dense, right: Dense) -> Dense:
    size, denominator = left[0].nrows(), left[1] * right[1]
    operations = dense_operations(size, denominator.bit_length())
    if operations <= _PIECE:
        budget.spend(_TASK, operations)
        return left[0] * right[0], denominator
    height = max(size * _PIECE // operations, 1)
    rows, entries = left[0].tolist(), []
    for first in range(0, size, height):
        budget.spend(_TASK, operations * height // size)
        entries += (fmpz_mat(rows[first : first + height]) * right[0]).entries()
    return fmpz_mat(size, size, entries), denominator


def sparse_product(budget: Budget, left: Any, right: Any) -> Any:
    work = int(np.diff(right.indptr)[left.indices].sum())
    budget.require(_TASK, memory=40 * min(work, left.shape[0] ** 2))
    budget.spend(_TASK, 3 * work)
    return left @ right
