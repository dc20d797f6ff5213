"""Pairs of proper colourings, up to one renaming of the colours in both.

A pair is a colouring of two disjoint copies of the graph, so these are its orbits with no colour named.
"""

import math

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from exact.budget import Budget
from exact.fibres import fibre_layers
from exact.graph import Coloring, Graph
from exact.orbits import Array, Orbits
from exact.starts import orbits_with_names


def distinct(rows: Array) -> Array:
    """The number of different values in each row."""
    ordered = np.sort(rows, axis=1)
    counts: Array = (ordered[:, 1:] != ordered[:, :-1]).sum(axis=1) + (rows.shape[1] > 0)
    return counts


def count_pairs(singles: Orbits) -> int:
    """The number of orbits of pairs. Beside an X with j colours, X′ ranges over the orbits with j named."""
    return sum(count * orbits_with_names(singles, j) for j, count in singles.census.items())


class PairOrbits:
    """One pair from each orbit.

    A row of `colors` holds the labels of X and then those of X′, and `used` counts the different ones.
    """

    def __init__(self, graph: Graph, q: int, budget: Budget) -> None:
        k = self._k = graph.k
        copy = tuple(tuple(w + k for w in near) for near in graph.adjacency)
        self._orbits = Orbits(Graph(tuple(range(2 * k)), graph.adjacency + copy), q, 0, budget)
        self.colors = np.asfortranarray(self._orbits.rows())
        self.used = self._orbits.used
        self.diagonal = (self.colors[:, :k] == self.colors[:, k:]).all(axis=1)
        self._used_by_x = distinct(self.colors[:, :k])

    def __len__(self) -> int:
        return len(self.colors)

    def beside(self, x: Coloring) -> tuple[Array, Array]:
        """The orbits of the pairs (x, X′), and how many colourings X′ each holds, as Python integers."""
        holder = {c: v for v, c in enumerate(x)}
        orbits = np.flatnonzero(self._used_by_x == len(holder))
        for v, c in enumerate(x):
            orbits = orbits[self.colors[orbits, v] == self.colors[orbits, holder[c]]]
        new = self.used[orbits] - len(holder)
        sizes = [math.perm(self._orbits.q - len(holder), j) for j in range(new.max() + 1)]
        return orbits, np.array(sizes, dtype=object)[new]

    def fibres(self, v: int) -> Array:
        """Numbers 0, 1, … for the orbits, equal where the pairs are alike off v.

        Such pairs are joined by recolouring v in one copy and then in the other.
        """
        one, other = fibre_layers(self._orbits, [v, v + self._k])
        nodes = one.rows + other.rows
        joins = coo_array((np.ones(len(self), bool), (one.row_of, other.row_of + one.rows)), (nodes, nodes))
        component: Array = connected_components(joins, directed=False)[1]
        return component[one.row_of]
