"""The weight of the states behind each row of a layer.

It is the size of the row's orbit, times the weights within the row, times the total weight of each component of the
vertices that are left out. Rows with the same factors are of one kind, and their product is formed once.
"""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from exact.machine import Array, in_parallel, kernel, u
from exact.spaces.layer import Census, Layer
from exact.spaces.options import add_powers, pick
from exact.spaces.rows import columns_of, distinct
from exact.spaces.sites import Sites
from exact.spaces.step import CHUNK

_MANY_TOTALS, _FEW_ROWS = 256, 64
"""Each row has a counter for each total in its piece. So where the totals are many, the pieces are short."""


def weigh(sites: Sites, layer: Layer, left_out: Sequence[Sequence[int]], threads: int) -> Census:
    weighted = max(sites.factors) > 1
    partings = layer.partings if weighted else np.empty(0, layer.rows.dtype)

    def piece(first: int, size: int) -> tuple[Array, list[int]]:
        rows, factors, places = layer.rows[first : first + size], list(sites.factors), {1: 1}
        extra = np.empty((len(left_out), len(rows)), np.int32)
        for site, own in zip(left_out, extra, strict=True):
            kinds, totals = sites.totals(rows, layer.array, site, own)
            for total in totals:
                if total not in places:
                    places[total] = len(factors)
                    factors.append(total)
            own[:] = np.array([places[total] for total in totals], np.int32)[kinds].take(own)
        if len(places) > _MANY_TOTALS and size > _FEW_ROWS:
            pieces = [piece(first + r, _FEW_ROWS) for r in range(0, len(rows), _FEW_ROWS)]
            shifts = accumulate([len(masses) for _, masses in pieces], initial=0)
            shifted = [kinds + shift for (kinds, _), shift in zip(pieces, shifts, strict=False)]
            return np.concatenate(shifted), [mass for _, masses in pieces for mass in masses]
        kinds, keys = _powers(
            *sites.model[:2], rows, partings[first:], layer.array, extra, len(sites.factors), len(factors)
        )
        return kinds, [
            math.prod(map(pow, factors, key)) * sites.palette.orbit_size(key) for key in keys.tolist()
        ]

    numbers: dict[int, int] = {}
    kinds, firsts = np.empty(len(layer), np.int32), range(0, len(layer), CHUNK)

    def fill(first: int) -> list[int]:
        kinds[first : first + CHUNK], masses = piece(first, CHUNK)
        return masses

    for first, masses in zip(firsts, in_parallel(fill, firsts, threads), strict=True):
        own = kinds[first : first + CHUNK]
        own[:] = np.array([numbers.setdefault(mass, len(numbers)) for mass in masses], np.int32).take(own)
    return Census.of(kinds, list(numbers))


@kernel
def _powers(
    tables: Any,
    labels: Array,
    rows: Array,
    partings: Array,
    vertices: Array,
    extra: Array,
    own: int,
    factors: int,
) -> Any:
    """Number the rows by the powers of the factors in their weight, and by what they take from the pools.

    `extra` gives further factors, a list for each row. The tables have the first `own`, which count
    only if there are `partings`. Returns each row's
    number, and each number's powers and counts.
    """
    column, pools = np.empty(len(tables[0]) - 1, np.int64), rows.shape[1] - len(vertices)
    columns_of(vertices, column)
    # The powers up to each column, which stand as long as the rows begin alike.
    keys = np.zeros((len(rows), factors + pools), np.int32)
    before = np.zeros((len(vertices) + 1, factors), np.int32)
    for r in range(len(rows)):
        if len(partings):
            for c in range(partings[r] if r else 0, len(vertices)):
                for f in range(2, own):
                    before[u(c + 1), u(f)] = before[u(c), u(f)]
                add_powers(tables, labels, rows, r, vertices, c, column, before, c + 1, 0)
            for f in range(2, own):
                keys[u(r), u(f)] = before[u(len(vertices)), u(f)]
        for i in range(len(extra)):
            keys[u(r), u(extra[i, r])] += extra[i, r] != 1
        for pool in range(pools):
            keys[u(r), u(factors + pool)] = rows[u(r), u(len(vertices) + pool)]
    number, firsts = distinct(keys, np.arange(keys.shape[1]))
    return number, pick(keys, firsts)
