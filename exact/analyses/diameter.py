"""The diameter of the recolouring graph: the most single-vertex recolourings that two colourings are apart.

A permutation that fixes the start keeps distances from it, so a search from the start may run on its colour
orbits. Two orbits are one move apart when they share a fibre. Each bit of a word follows a different start.
"""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from exact.budget import Budget
from exact.colorings import by_first_appearance
from exact.fibres import fibre_layers
from exact.graph import Coloring, Graph
from exact.orbits import Array, Cost, Orbits, Size

_BITS = 64
_TASK = "measuring the recolouring graph"


@dataclass(frozen=True)
class Diameter:
    """`x` and `y` are `length` recolourings apart. The length is None if no path joins them."""

    length: int | None
    x: Coloring
    y: Coloring


def colorings_up_to_renaming(graph: Graph, q: int, budget: Budget) -> list[Coloring]:
    """The first colouring with each set of colour classes, in lexicographic order."""

    def cost(size: Size) -> Cost:
        return Cost(size.orbits * (100 + 20 * graph.k), size.orbits * 500 * graph.k)

    return sorted(map(by_first_appearance, Orbits(graph, q, 0, budget, cost).rows().tolist()))


def diameter(graph: Graph, q: int, budget: Budget) -> Diameter:
    starts = colorings_up_to_renaming(graph, q, budget)
    farthest = Diameter(0, starts[0], starts[0])
    # The largest space comes first, so that a refusal comes early.
    for named, members in groupby(sorted(starts, key=max, reverse=True), max):
        found = _farthest(graph, q, named, list(members), budget)
        if found.length is None:
            return found
        farthest = max(farthest, found, key=lambda pair: pair.length or 0)
    return farthest


def _farthest(graph: Graph, q: int, named: int, starts: list[Coloring], budget: Budget) -> Diameter:
    """The farthest that any colouring is from one of these starts, which all use `named` colours."""
    k, waves = graph.k, range(0, len(starts), _BITS)

    def cost(size: Size) -> Cost:
        return Cost(size.orbits * (48 + 20 * k), size.orbits * k * (60 + 8 * k * len(waves)))

    orbits = Orbits(graph, q, named, budget, cost)
    fibres: list[tuple[Array, Array, Array]] = []
    for layer in fibre_layers(orbits, range(k)):
        members = np.argsort(layer.row_of)
        fibres.append((members, layer.row_of[members].searchsorted(np.arange(layer.rows)), layer.row_of))

    def pair(length: int | None, wave: list[Coloring], reached: Array, everyone: np.uint64) -> Diameter:
        orbit = int(np.argmax(reached != everyone))
        start = wave[int(reached[orbit] ^ everyone).bit_length() - 1]
        return Diameter(length, start, tuple(c + 1 for c in orbits.rows([orbit])[0].tolist()))

    farthest = Diameter(0, starts[0], starts[0])
    for wave in (starts[i : i + _BITS] for i in waves):
        reached, everyone = np.zeros(len(orbits), np.uint64), np.uint64((1 << len(wave)) - 1)
        reached[orbits.index(np.array(wave) - 1)] = [1 << bit for bit in range(len(wave))]
        length = 0
        while (reached != everyone).any():
            budget.spend(_TASK, k * (10_000 + 8 * len(orbits)))
            before, reached, length = reached, reached.copy(), length + 1
            for members, firsts, row_of in fibres:
                reached |= np.bitwise_or.reduceat(before[members], firsts)[row_of]
            if np.array_equal(before, reached):
                return pair(None, wave, before, everyone)
            if length > (farthest.length or 0):
                farthest = pair(length, wave, before, everyone)
    return farthest
