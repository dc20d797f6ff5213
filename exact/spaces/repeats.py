"""Building a step on a small part of its layers, and copying that.

Where every value is named, a step at one vertex repeats itself in two ways.

- If the last columns are far from the vertex, the rows that differ only there form a *run*, and a run of the target
  reads whole runs of the source. One row stands for each run.
- The rows that share their first columns form a *block*. If the vertex is not among those columns, a block of the
  target reads only the same block of the source, and blocks with the same frontier do so alike.
"""

from collections.abc import Callable
from itertools import takewhile

import numpy as np

from exact.machine import Array, kernel, u
from exact.spaces.layer import Layer, Site
from exact.spaces.listing import frontier
from exact.spaces.rows import distinct
from exact.spaces.space import Space
from exact.spaces.step import Step

_WORTH_IT = 3000
_LEAST_COLUMNS = 3
"""Runs or blocks that span fewer columns are too short to gain from."""


def has_repeats(space: Space) -> bool:
    return not space.palette.pools and space.widest == 1


def with_repeats(
    space: Space, source: Layer, target: Layer, site: Site, build: Callable[[Layer, Layer], Step]
) -> Step:
    """What `build(source, target)` would give. Each layer must list just the rows that belong to some state."""
    if len(target) < _WORTH_IT or not has_repeats(space):
        return build(source, target)
    changing = {*site, *set(source.vertices).symmetric_difference(target.vertices)}
    near = {w for v in changing for w in space.graph.adjacency[v]}.union(changing, source.shape.pinned)
    ends = zip(reversed(source.vertices), reversed(target.vertices), strict=False)
    last = len([*takewhile(lambda pair: pair[0] == pair[1] and pair[0] not in near, ends)])
    if last < _LEAST_COLUMNS:
        return _by_blocks(space, source, target, changing, build)
    (old, sources), (new, targets) = _runs(source, last), _runs(target, last)
    small = _by_blocks(space, old, new, changing, build)
    entries = int(np.diff(small.offsets).take(small.kinds) @ np.diff(targets))
    step = space.blank_step(len(target), entries, small.weights, len(source))
    _copy_runs(small.kinds, small.sources, small.offsets, sources, targets, step.kinds, step.sources)
    return step


def _part(layer: Layer, rows: Array, columns: int) -> Layer:
    part = Layer(layer.shape, layer.vertices[:columns], layer.take(rows))
    part.partings = layer.partings.take(rows)
    return part


def _runs(layer: Layer, last: int) -> tuple[Layer, Array]:
    starts = _changes(layer.partings, len(layer.vertices) - last)
    return _part(layer, starts[:-1], len(layer.vertices) - last), starts


def _by_blocks(
    space: Space, source: Layer, target: Layer, changing: set[int], build: Callable[[Layer, Layer], Step]
) -> Step:
    beginnings = zip(source.vertices, target.vertices, strict=False)
    first = len([*takewhile(lambda pair: pair[0] == pair[1] and pair[0] not in changing, beginnings)])
    first = min(first, len(target.vertices) - _LEAST_COLUMNS)
    if len(target) < _WORTH_IT or first < _LEAST_COLUMNS or source.shape.pinned != target.shape.pinned:
        return build(source, target)
    head = target.vertices[:first]
    sources = _changes(source.partings, first)
    targets = _changes(target.partings, first)
    # After runs have been cut off, the layer's last columns still belong to the tail.
    tail = changing.union(v for v in range(space.graph.k) if target.shape.free >> v & 1).difference(head)
    columns = np.array(frontier(space.graph, space.tables.crowded, head, tail), np.int64)
    pattern, examples = distinct(target.take(targets[:-1]), columns)
    if 2 * len(examples) > len(pattern):
        return build(source, target)
    (old, old_starts), (new, new_starts) = _blocks(sources, examples), _blocks(targets, examples)
    small = build(_part(source, old, len(source.vertices)), _part(target, new, len(target.vertices)))
    entries = np.append(0, np.diff(small.offsets).take(small.kinds).cumsum())[new_starts]
    step = space.blank_step(
        len(target), int(np.diff(entries).take(pattern).sum()), small.weights, len(source)
    )
    _copy_blocks(
        small.kinds,
        small.sources,
        pattern,
        new_starts,
        entries,
        old_starts,
        sources,
        step.kinds,
        step.sources,
    )
    return step


@kernel
def _changes(partings: Array, columns: int) -> Array:
    """Where the first so many columns change, and the end."""
    starts, count = np.empty(len(partings) + 1, np.int32), 1
    starts[0] = 0
    for r in range(1, len(partings)):
        starts[u(count)] = r
        count += partings[r] < columns
    starts[count] = len(partings)
    return starts[: count + 1]


@kernel
def _blocks(starts: Array, which: Array) -> tuple[Array, Array]:
    """The rows of some blocks, and where each begins among them."""
    firsts = np.zeros(len(which) + 1, np.int64)
    for i in range(len(which)):
        firsts[i + 1] = firsts[i] + starts[which[i] + 1] - starts[which[i]]
    rows = np.empty(firsts[-1], np.int32)
    for i in range(len(which)):
        for r in range(firsts[i], firsts[i + 1]):
            rows[r] = starts[which[i]] + r - firsts[i]
    return rows, firsts


@kernel
def _copy_runs(
    kinds: Array, sources: Array, offsets: Array, old: Array, new: Array, all_kinds: Array, all_sources: Array
) -> None:
    entry, to = 0, 0
    for run in range(len(kinds)):
        width, length = offsets[kinds[run] + 1] - offsets[kinds[run]], new[run + 1] - new[run]
        for r in range(new[run], new[run + 1]):
            all_kinds[u(r)] = kinds[run]
        for e in range(width):
            # The source after the last stands for a row that is not listed, however far the run goes.
            first, listed = old[sources[entry + e]], sources[entry + e] < len(old) - 1
            for i in range(length):
                all_sources[u(to + i * width + e)] = first + i * listed
        entry, to = entry + width, to + length * width


@kernel
def _copy_blocks(
    kinds: Array,
    sources: Array,
    pattern: Array,
    rows: Array,
    entries: Array,
    small: Array,
    old: Array,
    all_kinds: Array,
    all_sources: Array,
) -> None:
    row, to = 0, 0
    for block in range(len(pattern)):
        p = pattern[block]
        first, shift = rows[p], old[block] - small[p]
        for r in range(rows[p + 1] - first):
            all_kinds[u(row + r)] = kinds[u(first + r)]
        row, first = row + rows[p + 1] - first, entries[p]
        for e in range(entries[p + 1] - first):
            source = sources[u(first + e)]
            all_sources[u(to + e)] = source + shift if source < small[-1] else old[-1]
        to += entries[p + 1] - first
