"""Finding the row of a layer that agrees with other labels up to renaming.

The layer's rows go into a trie, whose levels are its vertices in whichever order suits the search. Labels are renamed
by first appearance on the way down. Consecutive rows mostly begin alike, so a `path` is kept, and only its end is
walked again.
"""

from typing import Any

import numpy as np

from exact.machine import Array, inlined, kernel, u
from exact.spaces.palette import PLACE, POOL, Palette

LABEL, OPENED, NODE = range(3)
"""What a path holds at each level: its label, whether that was new, and the node above it. Node 0 is a dead end."""


@kernel
def new_path(labels: Array, depth: int) -> Any:
    """The levels, each label's new name or −1, and how many labels each pool has given out."""
    levels, renamed = np.zeros((depth + 1, 3), np.int64), np.empty(len(labels), np.int64)
    for level in range(depth + 1):
        levels[level, LABEL] = -1
    levels[0, NODE] = 1
    for label in range(len(labels)):
        renamed[label] = label if labels[label, POOL] < 0 else -1
    return levels, renamed, np.zeros(len(labels), np.int64)


@inlined
def back_to(labels: Array, path: Any, level: Any, depth: Any) -> None:
    """Forget the labels of the levels from `level` up to `depth`."""
    levels, renamed, used = path
    for t in range(level, depth):
        if levels[u(t), OPENED]:
            label = levels[u(t), LABEL]
            renamed[u(label)], levels[u(t), OPENED] = -1, 0
            used[u(labels[u(label), POOL])] -= 1


@inlined
def name_of(labels: Array, path: Any, label: Any) -> Any:
    """What the label is called on the path, or would be if it came next."""
    _, renamed, used = path
    name = renamed[u(label)]
    return name if name >= 0 else label - labels[u(label), PLACE] + used[u(labels[u(label), POOL])]


@inlined
def take(labels: Array, path: Any, level: Any, label: Any) -> Any:
    """Put the label on the path, and return its name there."""
    levels, renamed, used = path
    name = name_of(labels, path, label)
    levels[u(level), LABEL] = label
    if renamed[u(label)] < 0:
        renamed[u(label)], levels[u(level), OPENED] = name, 1
        used[u(labels[u(label), POOL])] += 1
    return name


@inlined
def child(trie: Array, node: Any, name: Any) -> Any:
    return trie[u(node), u(name)] if name < trie.shape[1] else 0


@inlined
def _parting(labels: Array, path: Any, rows: Array, r: Any, columns: Array) -> Any:
    """Go back to the first level at which the row leaves the path, and return that."""
    levels, level = path[0], 0
    while level < len(columns) and levels[u(level), LABEL] == rows[u(r), u(columns[u(level)])]:
        level += 1
    back_to(labels, path, level, len(columns))
    return level


@inlined
def follow(trie: Array, labels: Array, path: Any, rows: Array, r: Any, columns: Array) -> Any:
    """The node that these columns of a row lead to. Below the last level, that is a row's number plus 1."""
    levels = path[0]
    for t in range(_parting(labels, path, rows, r, columns), len(columns)):
        name = take(labels, path, t, rows[u(r), u(columns[u(t)])])
        levels[u(t + 1), NODE] = child(trie, levels[u(t), NODE], name)
    return levels[len(columns), NODE]


@kernel
def _fill(
    trie: Array, nodes: int, labels: Array, rows: Array, r: int, columns: Array, occurs: Array
) -> tuple[int, int]:
    """Add rows from r on while there is room. Returns the next row and the number of nodes."""
    path, last = new_path(labels, len(columns)), len(columns) - 1
    levels = path[0]
    while r < len(rows) and nodes + last <= len(trie):
        for t in range(_parting(labels, path, rows, r, columns), last + 1):
            node, name = u(levels[u(t), NODE]), u(take(labels, path, t, rows[u(r), u(columns[u(t)])]))
            if t == last:
                trie[node, name], occurs[name] = r + 1, True
            elif not trie[node, name]:
                trie[node, name] = nodes
                for i in range(trie.shape[1]):
                    trie[u(nodes), u(i)] = 0
                nodes += 1
            levels[u(t + 1), NODE] = trie[node, name]
        r += 1
    for label in range(len(labels)):
        occurs[label - labels[label, PLACE]] |= occurs[label]
    for label in range(len(labels)):
        occurs[label] = occurs[label - labels[label, PLACE]]
    return r, nodes


def build_trie(palette: Palette, rows: Array, columns: Array) -> tuple[Array, Array]:
    """The trie, and which labels occur in the last of the columns, counting all of a pool if one does."""
    trie = np.empty((len(rows) // 2 + len(columns) + 64, palette.span(len(columns))), np.int32)
    trie[:2], occurs, r, nodes = 0, np.zeros(len(palette.table), bool), 0, 2
    while len(columns):
        r, nodes = _fill(trie, nodes, palette.table, rows, r, columns, occurs)
        if r == len(rows):
            break
        trie, old = (
            np.empty((nodes * len(rows) // r * 5 // 4 + len(columns) + 64, trie.shape[1]), np.int32),
            trie,
        )
        trie[:nodes] = old[:nodes]
    return trie[:nodes], occurs


def find_rows(trie: Array, palette: Palette, columns: Array, rows: Array) -> Array:
    """For each row, the number of the row in the trie that these columns match, or −1."""
    return _find(trie, palette.table, rows.astype(palette.dtype, order="C", copy=False), columns)


@kernel
def _find(trie: Array, labels: Array, rows: Array, columns: Array) -> Array:
    found, path = np.empty(len(rows), np.int32), new_path(labels, len(columns))
    for r in range(len(rows)):
        found[r] = follow(trie, labels, path, rows, r, columns) - 1
    return found
