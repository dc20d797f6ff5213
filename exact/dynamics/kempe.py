"""Kempe changes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np

from exact.dynamics.rule import Rule
from exact.errors import InputError
from exact.graph import Coloring
from exact.machine import Array, kernel
from exact.models.state import State
from exact.models.weights import Weights
from exact.spaces.layer import Layer, Site
from exact.spaces.local import step_by_label
from exact.spaces.space import Space
from exact.spaces.step import Step


class Kempe(Rule):
    """Draw c from all q colours, and swap c with v's colour on the component of v in those two colours."""

    name = "kempe"
    reversible = on_orbits = True

    def check(self, weights: Weights, sites: Sequence[Site]) -> None:
        if weights.model.name != "colorings" or weights.lists:
            other = (
                "colourings with lists"
                if weights.model.name == "colorings"
                else f"the {weights.model.describe()}"
            )
            raise InputError(f"the Kempe rule is for plain colourings, not for {other}")
        if any(len(site) > 1 for site in sites):
            raise InputError("the Kempe rule starts from one vertex, so it takes no blocks")

    def moves(self, x: State, site: Site) -> Mapping[Coloring, Fraction]:
        edges = np.array(x.weights.graph.edges, np.int64).reshape(-1, 2)
        rows = _swapped(np.array([x.coloring] * x.q), np.arange(1, x.q + 1), site[0], edges)
        return {y: Fraction(n, x.q) for y, n in Counter(map(tuple, rows.tolist())).items()}

    def step(self, space: Space, source: Layer, target: Layer, site: Site) -> Step:
        edges = source.at(v for edge in space.graph.edges for v in edge).reshape(-1, 2)
        return step_by_label(space, source, lambda rows, c: _swapped(rows, c, source.column[site[0]], edges))


@kernel
def _swapped(rows: Array, colors: Array, v: int, edges: Array) -> Array:
    """Make each row's change for its colour, in place. An edge that the swap spoils shows where it must go on."""
    swapped_in = np.full(rows.shape[1], -1)
    for r in range(len(rows)):
        both, spoilt = rows[r, v] + colors[r], rows[r, v] != colors[r]
        rows[r, v], swapped_in[v] = colors[r], r
        while spoilt:
            spoilt = False
            for e in range(len(edges)):
                if rows[r, edges[e, 0]] == rows[r, edges[e, 1]]:
                    w = edges[e, 1] if swapped_in[edges[e, 0]] == r else edges[e, 0]
                    rows[r, w], swapped_in[w], spoilt = both - rows[r, w], r, True
    return rows


kempe = Kempe()
