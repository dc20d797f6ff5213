"""Pairs of proper colourings, up to one renaming of the colours in both.

A pair is a colouring of two disjoint copies of the graph, so these are its orbits with no colour named.
"""

import math

import numpy as np

from exact.budget import Budget
from exact.graph import Coloring, Graph
from exact.machine import Array
from exact.models.colorings import Colorings
from exact.models.weights import Weights
from exact.spaces.layer import Shape, mask
from exact.spaces.palette import naming
from exact.spaces.space import Space


def distinct(rows: Array) -> Array:
    """The number of different values in each row."""
    ordered = np.sort(rows, axis=1)
    counts: Array = (ordered[:, 1:] != ordered[:, :-1]).sum(axis=1) + (rows.shape[1] > 0)
    return counts


class Partitions:
    """The proper colourings up to renaming. A row of `colors` has their labels by vertex, and `used` counts them."""

    def __init__(self, graph: Graph, q: int, budget: Budget) -> None:
        weights = Weights(graph, q, Colorings())
        self.q, self.space = q, Space(weights, naming(weights), budget)
        self.layer = self.space.layer(self.space.everything, 4 * graph.k, 10 * graph.k)
        self.colors = np.asfortranarray(self.layer.labels())
        self.used = self.colors.max(axis=1) + 1
        self.census = {used: count for used, count in enumerate(np.bincount(self.used).tolist()) if count}
        self.colorings = sum(count * math.perm(q, used) for used, count in self.census.items())

    def __len__(self) -> int:
        return len(self.colors)

    def pairs(self) -> int:
        """The number of orbits of pairs: i of the colours of X′ are among those of X, and the others are new."""
        return sum(
            m * n * math.comb(b, i) * math.perm(a, i)
            for a, m in self.census.items()
            for b, n in self.census.items()
            for i in range(max(a + b - self.q, 0), min(a, b) + 1)
        )


class PairOrbits(Partitions):
    """One pair from each orbit.

    A row of `colors` holds the labels of X and then those of X′, and `used` counts the different ones.
    """

    def __init__(self, graph: Graph, q: int, budget: Budget) -> None:
        k = self._k = graph.k
        copy = tuple(tuple(w + k for w in near) for near in graph.adjacency)
        super().__init__(Graph(tuple(range(2 * k)), graph.adjacency + copy), q, budget)
        self.diagonal = (self.colors[:, :k] == self.colors[:, k:]).all(axis=1)
        self._used_by_x = distinct(self.colors[:, :k])

    def beside(self, x: Coloring) -> tuple[Array, Array]:
        """The orbits of the pairs (x, X′), and how many colourings X′ each holds, as Python integers."""
        holder = {c: v for v, c in enumerate(x)}
        orbits = np.flatnonzero(self._used_by_x == len(holder))
        for v, c in enumerate(x):
            orbits = orbits[self.colors[orbits, v] == self.colors[orbits, holder[c]]]
        new = self.used[orbits] - len(holder)
        sizes = [math.perm(self.q - len(holder), j) for j in range(new.max() + 1)]
        return orbits, np.array(sizes, dtype=object)[new]

    def fibres(self, v: int) -> Array:
        """Numbers 0, 1, … for the orbits, equal where the pairs are alike off v."""
        space = Space(
            self.space.weights, self.space.palette.named, self.space.budget
        )  # So the layer is not kept.
        return space.project(self.layer, space.layer(Shape(space.everything.free - mask((v, v + self._k)))))
