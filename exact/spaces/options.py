"""Kernels that find the values a site can take in each row of a layer, and the rows that those lead to.

The options depend only on the row's *pattern*: its labels around the site. So they are worked out once for each
pattern. Patterns whose options have the same weights are of one *kind*, and get their probabilities once.
"""

from typing import Any

import numpy as np

from exact.machine import Array, inlined, kernel, u
from exact.spaces.lookup import NODE, back_to, child, follow, name_of, new_path, take
from exact.spaces.palette import GROUP, PLACE, POOL
from exact.spaces.rows import columns_of, distinct, edge_factor, grow

PRESENT, UNREAD, OPENED = range(3)
"""A description of an option: whether the site has it now, whether the source layer lacks it, the label that each
vertex of the site is first to take or −1, and then the power of each factor in its weight."""


@inlined
def add_powers(
    tables: Any,
    labels: Array,
    rows: Array,
    r: Any,
    vertices: Array,
    c: Any,
    column: Array,
    powers: Array,
    i: Any,
    shift: Any,
) -> None:
    """Count the factors of a column's vertex, and of its edges to earlier columns, in row i of `powers`."""
    first, near, single, pair, _ = tables
    v, label = u(vertices[u(c)]), rows[u(r), u(c)]
    powers[u(i), u(shift + single[v, u(labels[u(label), GROUP])])] += 1
    for e in range(first[v], first[v + u(1)]):
        other = column[u(near[u(e), 0])]
        if 0 <= other < c:
            powers[
                u(i), u(shift + edge_factor(pair, labels, near[u(e), 1], label, rows[u(r), u(other)]))
            ] += 1


@kernel
def site_options(
    tables: Any,
    labels: Array,
    pools: int,
    factors: int,
    rows: Array,
    vertices: Array,
    site: Array,
    read: Array,
    own: bool,
    pattern: Array,
    most: int,
) -> Any:
    """Fills in each row's `pattern`, and returns the fields of `sites.Options` and one more number.

    That number is 0, unless there are more than `most` options. Then it estimates them, and the rest is of no use.
    `read` tells which labels at the site's last vertex are worth reading. `own` asks which option is present.
    """
    first, near, size = tables[0], tables[1], len(site)
    column, local = np.empty(len(first) - 1, np.int64), np.empty(len(first) - 1, np.int64)
    columns_of(vertices, column)
    columns_of(site, local)
    # A pattern's row has columns for the boundary, for the options, for the site's present labels and for the pools.
    places = np.empty(len(vertices) + 2 * size + pools, np.int64)
    around = np.empty(len(vertices) + size, np.int64)
    border = 0
    for v in site:
        for e in range(first[v], first[v + 1]):
            if local[near[e, 0]] < 0 <= column[near[e, 0]]:
                around[border], places[border], local[near[e, 0]] = near[e, 0], column[near[e, 0]], 0
                border += 1
    count = border
    for i in range(size):
        around[border + i] = site[i]
        if own:
            places[count], count = column[site[i]], count + 1
    for pool in range(pools):
        places[count], count = len(vertices) + pool, count + 1
    around = around[: border + size]
    numbers, examples = distinct(rows, places[:count])
    seeds = np.zeros((len(examples), count + size), rows.dtype)
    for p in range(len(examples)):
        for c in range(count):
            seeds[p, c + size * (c >= border)] = rows[examples[p], places[c]]
    grown, origin, sampled, peak, _ = grow(
        tables, labels, pools, seeds.copy(), around, border, border + size, most, np.int64(1)
    )

    columns_of(around, local)
    described = np.zeros((len(grown), OPENED + size + factors), np.int32)
    starts = np.zeros(len(seeds) + 1, np.int64)
    for i in range(len(grown)):
        starts[origin[i] + 1] += 1
        described[i, PRESENT], described[i, UNREAD] = own, not read[grown[i, border + size - 1]]
        for j in range(size):
            label = grown[i, border + j]
            described[i, PRESENT] &= own and label == grown[i, border + size + j]
            pool = labels[label, POOL]
            new = pool >= 0 and labels[label, PLACE] >= seeds[origin[i], seeds.shape[1] - pools + pool]
            for earlier in range(j):
                new &= grown[i, border + earlier] != label
            described[i, OPENED + j] = label if new else -1
            add_powers(tables, labels, grown, i, around, border + j, local, described, i, OPENED + size)
        described[i, OPENED + size + 1] = 0  # The power of 1 does not matter.
    number, firsts = distinct(described, np.arange(described.shape[1]))

    # Sorting each pattern's options by description makes the kinds few.
    widest = 0
    for p in range(len(seeds)):
        widest, starts[p + 1] = max(widest, starts[p + 1]), starts[p] + starts[p + 1]
    lists, chosen = np.full((len(seeds), widest), -1, np.int32), np.empty((len(grown), size), np.int16)
    summary = np.zeros((len(seeds), 3), np.int64)
    # A block may have millions of options, so they are sorted by chaining those of each description.
    head, following = np.full(len(firsts), -1, np.int32), np.empty(len(grown), np.int32)
    for i in range(len(grown) - 1, -1, -1):
        following[i], head[number[i]] = head[number[i]], i
    filled = np.zeros(len(seeds), np.int64)
    for description in range(len(firsts)):
        i = head[description]
        while i >= 0:
            p = origin[i]
            lists[p, filled[p]] = description
            filled[p] += 1
            if not described[i, UNREAD]:
                for j in range(size):
                    chosen[starts[p] + summary[p, 2], j] = grown[i, border + j]
                summary[p, 2] += 1
            i = following[i]
    kind, kinds = distinct(lists, np.arange(widest))
    for p in range(len(seeds)):
        summary[p, 0], summary[p, 1] = kind[p], starts[p]
    entries = 0
    for r in range(len(rows)):
        pattern[r] = numbers[r]
        entries += summary[u(numbers[r]), 2]
    return entries, summary, chosen, pick(described, firsts), pick(lists, kinds), peak * (sampled > 1)


@kernel
def pick(rows: Array, which: Array) -> Array:
    picked = np.empty((len(which), rows.shape[1]), rows.dtype)
    for i in range(len(which)):
        for c in range(rows.shape[1]):
            picked[i, c] = rows[which[i], c]
    return picked


@kernel
def link(
    trie: Array,
    labels: Array,
    rows: Array,
    columns: Array,
    depth: int,
    summary: Array,
    chosen: Array,
    none: int,
    kinds: Array,
    sources: Array,
) -> None:
    """Turn each row's pattern in `kinds` into its kind, and write the source of each option read, or `none`.

    The trie's levels are these columns of `rows`, and then the last `depth` vertices of the site.
    """
    path, above, last, entry = new_path(labels, len(columns) + depth), len(columns), chosen.shape[1] - 1, 0
    levels = path[0]
    for r in range(len(rows)):
        p, top = u(kinds[r]), follow(trie, labels, path, rows, r, columns)
        kinds[r] = summary[p, 0]
        for i in range(summary[p, 1], summary[p, 1] + summary[p, 2]):
            node = top
            if depth > 1:
                for t in range(above, above + depth - 1):
                    name = take(labels, path, t, chosen[u(i), u(last + 1 + t - above - depth)])
                    node = levels[u(t + 1), NODE] = child(trie, node, name)
            if depth:
                node = child(trie, node, name_of(labels, path, chosen[u(i), u(last)]))
            if depth > 1:
                back_to(labels, path, above, above + depth - 1)
            sources[u(entry)] = node - 1 if node else none
            entry += 1
