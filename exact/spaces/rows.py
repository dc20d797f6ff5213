"""Kernels that list rows of labels, and that tell equal rows apart from different ones.

A row has a column for each of some vertices. It ends with the number of labels that it has taken from each pool.
"""

from typing import Any

import numpy as np

from exact.machine import Array, inlined, kernel, u
from exact.spaces.palette import END, GROUP, PLACE, POOL

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inlined
def columns_of(vertices: Array, column: Array) -> None:
    """Fill in each vertex's column, or −1."""
    for v in range(len(column)):
        column[v] = -1
    for i in range(len(vertices)):
        column[vertices[i]] = i


@inlined
def edge_factor(pair: Array, labels: Array, kind: Any, a: Any, b: Any) -> Any:
    return pair[u(kind), u(labels[u(a), GROUP]), u(labels[u(b), GROUP]), u(a == b)]


@inlined
def _next_label(
    tables: Any, labels: Array, pools: Any, rows: Array, r: Any, seen: Any, v: Any, least: Any
) -> Any:
    """The first label from `least` on that v can take in the row, or the number of labels if there is none."""
    first, _, single, pair, _ = tables
    links, ends = seen
    label = np.int64(least)
    while label < len(labels):
        pool = labels[u(label), POOL]
        if pool >= 0 and labels[u(label), PLACE] > rows[u(r), u(rows.shape[1] - pools + pool)]:
            label = np.int64(labels[u(label), END])
            continue
        fits = single[u(v), u(labels[u(label), GROUP])] != 0
        for e in range(first[u(v)], ends[u(v)]):
            fits &= edge_factor(pair, labels, links[u(e), 1], label, rows[u(r), u(links[u(e), 0])]) != 0
        if fits:
            break
        label += 1
    return label


@inlined
def _put(labels: Array, pools: Any, rows: Array, r: Any, c: Any, label: Any) -> None:
    rows[u(r), u(c)] = label
    pool = labels[u(label), POOL]
    if pool >= 0:
        at = u(rows.shape[1] - pools + pool)
        rows[u(r), at] = max(rows[u(r), at], labels[u(label), PLACE] + 1)


@inlined
def _tell_neighbors(tables: Any, seen: Any, v: Any, c: Any) -> None:
    first, near, _, _, _ = tables
    links, ends = seen
    for e in range(first[v], first[v + 1]):
        w = near[e, 0]
        links[ends[w], 0], links[ends[w], 1] = c, near[e, 1]
        ends[w] += 1


@inlined
def _copy(source: Array, r: Any, target: Array, s: Any) -> None:
    for c in range(source.shape[1]):
        target[u(s), u(c)] = source[u(r), u(c)]


@kernel
def grow(
    tables: Any,
    labels: Array,
    pools: int,
    rows: Array,
    vertices: Array,
    given: int,
    stop: int,
    most: Any,
    sample: Any,
) -> tuple[Array, Array, float, float, float]:
    """Fill in the columns from `given` up to `stop` in every way, one vertex at a time. This overwrites `rows`.

    A row is dropped once it leaves no value for some vertex that has no column. If there come to be more than `most`
    rows, only a `sample` is kept. Returns the rows, the row that each came from, how many rows each stands for, and
    estimates of the most rows held at once and of the rows made in all.
    """
    first, near, _, _, crowded = tables
    # For each vertex, the columns of its neighbours that are filled in, and the kinds of those edges.
    seen, listed = (np.empty_like(near), first.copy()), np.empty(len(crowded), np.int64)
    columns_of(vertices, listed)
    for c in range(given):
        _tell_neighbors(tables, seen, vertices[c], c)
    origin, weight, peak, made = np.arange(len(rows)).astype(np.int32), 1.0, 1.0 * len(rows), 0.0
    zero, named, watched = np.int64(0), 0, np.empty(len(crowded), np.int64)
    for label in range(len(labels)):
        named += labels[label, POOL] < 0
    for c in range(given, stop):
        v, room = vertices[c], len(rows) * (named + pools)
        for pool in range(pools):
            for r in range(len(rows)):
                room += rows[u(r), u(rows.shape[1] - pools + pool)]
        parent, chosen, count, same = np.empty(room, np.int32), np.empty(room, np.int16), 0, True
        for r in range(len(rows)):
            label = _next_label(tables, labels, pools, rows, r, seen, v, zero)
            while label < len(labels):
                parent[u(count)], chosen[u(count)] = r, label
                same &= count == r
                count += 1
                label = _next_label(tables, labels, pools, rows, r, seen, v, label + 1)
        peak, made = max(peak, weight * (count + len(rows))), made + weight * count
        if count > (most if weight == 1 else sample):
            for i in range(sample):  # One from each stretch, at a place that looks random.
                jitter = float(u(i + c * sample + 1) * _GOLDEN >> u(11)) / 2.0**53
                at = int((i + jitter) * count / sample)
                parent[i], chosen[i] = parent[at], chosen[at]
            weight, count, same = weight * count / sample, sample, False
        if weight > 1e40:  # That is enough to know.
            return rows[:1], origin[:1], weight * count, peak, made
        # Where no row has two children, as at a pinned vertex, nothing needs copying.
        longer = rows if same else np.empty((count, rows.shape[1]), rows.dtype)
        now = origin if same else np.empty(count, np.int32)
        _tell_neighbors(tables, seen, v, c)
        kept, watching = 0, 0
        for e in range(first[v], first[v + 1]):
            watched[watching] = near[e, 0]
            watching += crowded[near[e, 0]] and listed[near[e, 0]] < 0
        for i in range(count):
            if not same or kept != i:
                _copy(rows, parent[u(i)], longer, kept)
                now[u(kept)] = origin[u(parent[u(i)])]
            _put(labels, pools, longer, kept, c, chosen[u(i)])
            alive = True
            for w in range(watching):
                alive &= _next_label(tables, labels, pools, longer, kept, seen, watched[w], zero) < len(
                    labels
                )
            kept += alive
        rows, origin = longer[:kept], now[:kept]
    return rows, origin, weight, peak, made


@inlined
def parting_at(rows: Array, r: Any, since: Any, columns: Any) -> Any:
    """The first of these columns in which a row differs from the one before."""
    c = np.int64(since)
    while r and c < columns and rows[u(r), u(c)] == rows[u(r - 1), u(c)]:
        c += 1
    return c


@kernel
def find_partings(rows: Array, columns: int) -> Array:
    partings = np.empty(len(rows), rows.dtype)
    for r in range(len(rows)):
        partings[r] = parting_at(rows, r, 0, columns)
    return partings


@kernel
def counts(kinds: Array, size: int) -> Array:
    """Like numpy's bincount, without a copy in wider integers."""
    found = np.zeros(size, np.int64)
    for kind in kinds:
        found[u(kind)] += 1
    return found


@kernel
def distinct(rows: Array, columns: Array) -> tuple[Array, Array]:
    """Number the rows by what they have in these columns. Returns each row's number, and each number's first row."""
    bits, count = 6, 0
    number, firsts = np.empty(len(rows), np.int32), np.empty(len(rows), np.int32)
    r = 0
    while r < len(rows):
        # The table is made anew whenever it fills up, so that it stays small if few rows differ.
        bits += 3
        table = np.full(1 << bits, -1, np.int32)
        for i in range(count):
            table[_slot(rows, firsts[i], columns, firsts, table, bits)] = i
        while r < len(rows) and count < 1 << (bits - 1):
            slot = _slot(rows, r, columns, firsts, table, bits)
            if table[slot] < 0:
                table[slot], firsts[u(count)] = count, r
                count += 1
            number[u(r)] = table[slot]
            r += 1
    return number, firsts[:count].copy()


@inlined
def _slot(rows: Array, r: Any, columns: Array, firsts: Array, table: Array, bits: Any) -> Any:
    """Where the row's number is in the hash table, or belongs."""
    code = u(0)
    for c in range(len(columns)):
        code = code * u(1021) + u(rows[u(r), u(columns[c])])
    slot = code * _GOLDEN >> u(64 - bits)
    while table[slot] >= 0:
        other, differ = firsts[u(table[slot])], 0
        for c in range(len(columns)):
            differ |= rows[u(r), u(columns[c])] ^ rows[u(other), u(columns[c])]
        if not differ:
            break
        slot = (slot + u(1)) & u(len(table) - 1)
    return slot
