"""The diameter of the graph of moves: the most steps that it takes to get from one state to another.

A renaming that fixes the start keeps distances from it, so a search from the start may run on its orbits. One step
of the random scan makes every possible move. Each bit of a word follows a different start.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from exact.budget import Budget
from exact.dynamics.scans import RandomScan
from exact.graph import Coloring
from exact.instance import Instance
from exact.machine import Array, kernel, u
from exact.models.weights import Weights
from exact.process.compile import Group, every_start
from exact.process.starts import Reading, Start
from exact.spaces.palette import Names, naming
from exact.spaces.space import Space

_BITS = 64
_TASK = "measuring the recolouring graph"


@dataclass(frozen=True)
class Diameter:
    """It takes `length` moves from `x` to `y`. The length is None if no moves lead there."""

    length: int | None
    x: Coloring
    y: Coloring


def up_to_renaming(weights: Weights, budget: Budget, fixed: Sequence[int] = ()) -> list[Coloring]:
    """The first state of each orbit under the renamings that keep the `fixed` values, in lexicographic order."""
    space, k = Space(weights, naming(weights, fixed), budget), weights.graph.k
    layer = space.layer(space.everything, 100 + 20 * k, 500 * k)
    return sorted(Names(space.palette, sorted(set(fixed))).states(layer.labels()))


def diameter(instance: Instance, budget: Budget) -> Diameter:
    *_, groups = every_start(Reading(instance.but(scan="random"), RandomScan(instance.sites)), budget)
    farthest = Diameter(0, *[groups[0].starts[0].state] * 2)
    # The largest space comes first, so that a refusal comes early.
    for group in reversed(groups):
        waves = [group.starts[i : i + _BITS] for i in range(0, len(group.starts), _BITS)]
        budget.require(_TASK, operations=group.space.orbits * instance.k**2 * 4 * len(waves))
        for wave in waves:
            if (found := _farthest(group, wave)).length is None:
                return found
            farthest = max(farthest, found, key=lambda pair: pair.length or 0)
        group.release()
    return farthest


def _farthest(group: Group, starts: Sequence[Start]) -> Diameter:
    process = group.process(starts)
    (layer, steps), everyone = process.cycle(), u((1 << len(starts)) - 1)
    before = reached = np.zeros(len(layer), u)
    np.bitwise_or.at(reached, process.beginning()[1], [u(1 << bit) for bit in range(len(starts))])
    length: int | None = 0
    while length is not None and (reached != everyone).any():
        before = reached
        for step in steps:
            process.space.book(_TASK, 10_000 + 2 * len(step.sources), 32 * step.rows)
            reached = _spread(step.kinds, step.sources, step.offsets, reached)
        reached |= before
        length = None if np.array_equal(before, reached) else length + 1
    row = int(np.argmax(before != everyone))
    start = starts[int(before[row] ^ everyone).bit_length() - 1]
    return Diameter(length, start.state, process.names(start).states(layer.labels([row]))[0])


@kernel
def _spread(kinds: Array, sources: Array, offsets: Array, reached: Array) -> Array:
    result, entry = np.zeros(len(kinds), u), 0
    for row in range(len(kinds)):
        for _ in range(offsets[kinds[row] + 1] - offsets[kinds[row]]):
            result[row] |= reached[u(sources[u(entry)])]
            entry += 1
    return result
