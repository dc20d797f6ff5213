"""Arrays of long non-negative integers, as rows of limbs, least significant first.

A limb leaves the top of its word free, so that many products of limbs add up within 128 bits.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from exact.arithmetic.instructions import add_wide_product
from exact.machine import Array, inlined, kernel, u

BITS = 56
_MASK = (1 << BITS) - 1


def to_limbs(values: Sequence[int], limbs: int) -> Array:
    if limbs == 1:
        return np.array(values, np.uint64).reshape(-1, 1)
    raw = b"".join([value.to_bytes(limbs * BITS // 8, "little") for value in values])
    words = np.zeros((len(values) * limbs, 8), np.uint8)
    words[:, : BITS // 8] = np.frombuffer(raw, np.uint8).reshape(-1, BITS // 8)
    return words.view("<u8").reshape(len(values), limbs)


def from_limbs(rows: Array) -> list[int]:
    if rows.shape[1] == 1:
        return rows[:, 0].tolist()  # type: ignore[no-any-return]
    raw = np.ascontiguousarray(rows).view(np.uint8).reshape(-1, 8)[:, : BITS // 8].tobytes()
    length = rows.shape[1] * BITS // 8
    return [int.from_bytes(raw[i : i + length], "little") for i in range(0, len(raw), length)]


@kernel
def multiply(
    kinds: Array, sources: Array, offsets: Array, weights: Array, x: Array, out: Array, chunk: Any
) -> int:
    """Apply a chunk of a step to the rows of x. Returns the largest top limb of the result."""
    # With constant lengths the inner loops vanish, which is several times faster on short values.
    arrays = (kinds, sources, offsets, weights.ravel(), x.ravel(), out.ravel())
    one = np.int64(1)
    two = np.int64(2)
    n_x, n_out = x.shape[1], out.shape[1]
    out[-1] = 0
    if weights.shape[1] > 1:
        return _long_weights(arrays, chunk, weights.shape[1], n_x, n_out)  # type: ignore[no-any-return]
    if n_x == n_out == 1:
        return _rows(arrays, chunk, one, one)  # type: ignore[no-any-return]
    if n_x == n_out == 2:
        return _rows(arrays, chunk, two, two)  # type: ignore[no-any-return]
    return _rows(arrays, chunk, n_x, n_out)  # type: ignore[no-any-return]


@inlined
def _carry(out: Array, at: Any, low: Any, high: Any) -> Any:
    """Write a limb, and return what is left of the 128 bits."""
    out[u(at)] = low & u(_MASK)
    return low >> u(BITS) | high << u(64 - BITS), high >> u(BITS)


@inlined
def _rows(arrays: Any, chunk: Any, n_x: Any, n_out: Any) -> Any:
    """Each weight is one word, and a row's weights add up to less than 2⁶⁴."""
    (kinds, sources, offsets, weights, x, out), (first, last, entry) = arrays, chunk
    top, n = u(0), min(n_x, n_out)
    for row in range(first, last):
        at, kind = row * n_out, kinds[u(row)]
        begin, width = offsets[u(kind)], offsets[u(kind + 1)] - offsets[u(kind)]
        low = high = u(0)
        if width == 2:
            a = weights[u(begin)]
            b = weights[u(begin + 1)]
            p = sources[u(entry)] * n_x
            q = sources[u(entry + 1)] * n_x
            for i in range(n):
                low, high = add_wide_product(low, u(0), a, x[u(p + i)])
                low, high = add_wide_product(low, high, b, x[u(q + i)])
                low, high = _carry(out, at + i, low, high)
        else:
            for i in range(0, n - 1, 2):  # Two limbs at a time halve the passes over the entries.
                next_low = next_high = high = u(0)
                for e in range(width):
                    a, p = weights[u(begin + e)], sources[u(entry + e)] * n_x + i
                    low, high = add_wide_product(low, high, a, x[u(p)])
                    next_low, next_high = add_wide_product(next_low, next_high, a, x[u(p + 1)])
                low, high = _carry(out, at + i, low, high)
                low, high = add_wide_product(next_low, next_high, low, u(1))
                low, high = _carry(out, at + i + 1, low, high)
            if n & 1:
                high = u(0)
                for e in range(width):
                    low, high = add_wide_product(
                        low, high, weights[u(begin + e)], x[u(sources[u(entry + e)] * n_x + n - 1)]
                    )
                low, high = _carry(out, at + n - 1, low, high)
        i = n
        while i < n_out:
            low, high = _carry(out, at + i, low, u(0))
            i += 1
        entry += width
        top = max(top, out[u(at + n_out - 1)])
    return np.int64(top)


@inlined
def _long_weights(arrays: Any, chunk: Any, n_weight: Any, n_x: Any, n_out: Any) -> Any:
    (kinds, sources, offsets, weights, x, out), (first, last, entry) = arrays, chunk
    top = u(0)
    for row in range(first, last):
        begin, width = offsets[u(kinds[u(row)])], offsets[u(kinds[u(row)] + 1)] - offsets[u(kinds[u(row)])]
        low = high = u(0)
        for i in range(n_out):
            for j in range(max(i - n_x + 1, 0), min(n_weight, i + 1)):
                for e in range(width):
                    a = weights[u((begin + e) * n_weight + j)]
                    low, high = add_wide_product(low, high, a, x[u(sources[u(entry + e)] * n_x + i - j)])
            low, high = _carry(out, row * n_out + i, low, high)
        entry += width
        top = max(top, out[u(row * n_out + n_out - 1)])
    return np.int64(top)


@kernel
def sum_from(kinds: Array, count: int, x: Array, thresholds: Array) -> Array:
    """For each kind of row: the sum of the values that reach its threshold, and in the last column their number.

    A threshold has one limb more than a value. One may serve for all kinds.
    """
    n, each = x.shape[1], len(thresholds) > 1
    # The halves of the limbs are added apart, so that no carry is needed until the end.
    halves, sums = np.zeros((count, 2, n), np.uint64), np.zeros((count, n + 2), np.uint64)
    for row in range(len(kinds)):
        kind, i = u(kinds[row]), n - 1
        own = kind if each else u(0)
        while i > 0 and x[row, u(i)] == thresholds[own, u(i)]:
            i -= 1
        if x[row, u(i)] >= thresholds[own, u(i)] and not thresholds[own, n]:
            sums[kind, n + 1] += u(1)
            for i in range(n):
                halves[kind, 0, i] += x[row, i] & u(2**28 - 1)
                halves[kind, 1, i] += x[row, i] >> u(28)
    for k in range(count):
        low = high = u(0)
        for i in range(n):
            low, high = add_wide_product(low, high, halves[k, 0, i], u(1))
            low, high = add_wide_product(low, high, halves[k, 1, i], u(2**28))
            low, high = _carry(sums[k], i, low, high)
        sums[k, n] = low
    return sums


@kernel
def least_rows(kinds: Array, count: int, x: Array) -> Array:
    """For each kind, a row with the least value."""
    best = np.full(count, -1)
    for row in range(len(kinds)):
        other, i = best[kinds[row]], x.shape[1] - 1
        while other >= 0 and i > 0 and x[row, i] == x[other, i]:
            i -= 1
        if other < 0 or x[row, i] < x[other, i]:
            best[kinds[row]] = row
    return best
