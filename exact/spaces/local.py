"""Building a rule's step on orbits."""

from collections.abc import Callable
from itertools import accumulate

import numpy as np

from exact.budget import Cost
from exact.machine import Array, in_parallel
from exact.spaces.layer import Layer, Site
from exact.spaces.options import link
from exact.spaces.palette import PLACE, POOL
from exact.spaces.rows import distinct
from exact.spaces.sites import Chances, Options
from exact.spaces.space import Space
from exact.spaces.step import CHUNK, Ratios, Step, reduced, stack

_TASK = "linking the states"


def linking_cost(rows: int, entries: int) -> Cost:
    return Cost(4 * (rows + entries), 40_000 + 20 * rows + 4 * entries)


def local_step(
    space: Space, source: Layer, target: Layer, site: Site, chances: Chances, own: bool = False
) -> Step:
    """Each row of `target` sums, over the site's options, their chances times the rows of `source` that they make.

    `target` has the other vertices of `source`, and with `own` the site's too.
    """
    shared = [v for v in target.vertices if v in source.column and v not in site]
    read = [v for v in site if v in source.column]
    trie, occurs = space.trie(source, shared + read)
    columns, ordered, sites = target.at(shared), [v for v in site if v not in read] + read, space.sites
    labels, kinds = space.palette.table, space.arena.empty(len(target))
    # A block has many options, so its chunks are shorter.
    size = max(min(CHUNK, 2**22 // len(labels) ** min(len(site), 30)), 1)
    chunks = [slice(r, r + size) for r in range(0, len(target), size)]
    numbers: dict[Ratios, int] = {}

    def look(chunk: slice) -> tuple[Options, list[Ratios]]:
        found = sites.options(
            target.rows[chunk], target.array, ordered, kinds[chunk], occurs if read else None, own
        )
        space.budget.spend(
            _TASK, linking_cost(len(kinds[chunk]), found.entries).operations + 40 * len(found.chosen)
        )
        return found, sites.weights(found, chances)

    parts = in_parallel(look, chunks, space.threads)
    *firsts, entries = accumulate([found.entries for found, _ in parts], initial=0)
    for found, weights in parts:
        renumbered = [numbers.setdefault(own, len(numbers)) for own in weights]
        if renumbered != list(range(len(weights))):
            found.summary[:, 0] = np.array(renumbered)[found.summary[:, 0]]
    scratch = trie.nbytes + sum([found.summary.nbytes + found.chosen.nbytes for found, _ in parts])
    space.recount(source)
    space.recount(target)
    space.book(_TASK, 0, scratch + 4 * (len(target) + entries))
    sources = space.arena.empty(entries)

    def write(i: int) -> None:
        (found, _), chunk = parts[i], chunks[i]
        link(
            trie,
            labels,
            target.rows[chunk],
            columns,
            len(read),
            *found[1:3],
            len(source),
            kinds[chunk],
            sources[firsts[i] :],
        )

    in_parallel(write, range(len(chunks)), space.threads)
    return Step(kinds, sources, list(numbers), len(source))


def step_by_label(space: Space, layer: Layer, move: Callable[[Array, Array], Array]) -> Step:
    """Draw one of all the values uniformly. `move(rows, labels)` gives the row that each draw leads to."""
    palette, find, k = space.palette, space.finder(layer, layer.vertices), len(layer.vertices)
    pool, place, held = palette.table[:, POOL], palette.table[:, PLACE], [space.trie_memory(len(layer))]

    def part(rows: Array) -> Step:
        kinds, firsts = distinct(rows, np.arange(k, rows.shape[1]))
        # The labels in use, and one more from each pool, which stands for all the values that are left in it.
        used = np.hstack([rows[firsts, k:], np.ones((len(firsts), 1), np.int16)])[:, pool]
        counts = [
            [1 if i < n else spare for i, n, spare in zip(place, row, palette.spare, strict=True) if i <= n]
            for row in used
        ]
        which, labels = np.nonzero((place <= used)[kinds])
        space.book(
            _TASK,
            50_000 + len(which) * (40 + 5 * k + 2 * len(space.graph.edges)),
            2 * sum(held),
        )
        sources = find(move(rows[which], np.ascontiguousarray(labels)))
        held.append(sources.nbytes)
        return Step(kinds, sources, [reduced(row, space.weights.q) for row in counts], len(layer))

    size = max(min(CHUNK, 2**20 // len(place)), 1)
    return stack(in_parallel(part, layer.chunks(size), space.threads), len(layer))
