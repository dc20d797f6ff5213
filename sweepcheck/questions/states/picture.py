"""Pictures of the state space: the matrix as a heat map, and the graph of the rule's moves."""

import math
from collections import Counter
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np
from scipy import sparse

from exact.analyses.classes import Classes
from exact.analyses.matrix import TransitionMatrix, transition_matrix
from exact.analyses.structure import Structure
from exact.budget import Budget, rough
from exact.errors import TooLarge
from exact.graph import Coloring, Graph
from exact.instance import Instance
from sweepcheck.chains.chain import Chain
from sweepcheck.output.captions import set_title
from sweepcheck.output.words import capital, duration, plural, state_word
from sweepcheck.questions.states.drawing import MAX_VERTICES, PALETTE, layout_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_ROWS = 20_000
_CELLS = 500
_NAMED_ROWS, _NAMED_NODES, _WRITTEN = 36, 60, 12


def draw_matrix(matrix: TransitionMatrix, ax: "Axes") -> None:
    from matplotlib import colormaps
    from matplotlib.collections import PolyCollection
    from matplotlib.colors import ListedColormap, LogNorm, Normalize

    size = len(matrix.states)
    if size > MAX_ROWS:
        raise TooLarge(f"a heat map is limited to {MAX_ROWS:,} states, and there are {rough(size)}.")
    values, classes = matrix.to_scipy(), _classes(matrix)
    order = np.array([state for members in classes for state in members])
    # Past the picture's resolution, a cell shows the mean of a block of entries.
    cell = np.arange(size) * min(size, _CELLS) // size
    mean = sparse.csr_array((1 / np.bincount(cell)[cell], (cell, order)))
    cells = np.ma.masked_equal((mean @ values @ mean.T).toarray(), 0)
    norm = LogNorm() if cells.max() > 100 * cells.min() else Normalize(0, cells.max())
    colors = ListedColormap(colormaps["YlGnBu"](np.linspace(0.15, 0.9, 256))).with_extremes(bad="white")
    shown = ax.imshow(cells, colors, norm, interpolation="nearest", extent=(0, size, size, 0))
    label = "probability" if size <= _CELLS else "mean probability in a block"
    ax.figure.colorbar(shown, cax=ax.inset_axes((1.04, 0, 0.04, 1)), label=f"{label} (white is 0)")
    ends = np.cumsum([0, *map(len, classes)])
    squares = [[(a, a), (a, b), (b, b), (b, a)] for a, b in pairwise(ends) if b - a < size]
    width = 1.2 if len(classes) <= 30 else 0.4
    ax.add_collection(PolyCollection(squares, facecolors="none", edgecolors="#D55E00", linewidths=width))
    what = duration(matrix.steps, matrix.instance)
    if matrix.parts or matrix.vertex is not None:
        what = "A product" if matrix.parts else f"{plural(matrix.steps, 'step')} at one site"
    set_title(ax, f"{what}: {_census(matrix.instance, classes, 'class', 'classes')}", matrix.instance)
    ax.set(xlabel="to", ylabel="from")
    names = [_name(matrix.states[state], matrix.instance) for state in order[:_NAMED_ROWS]]
    if size <= _NAMED_ROWS and max(map(len, names)) <= 12:
        ax.set_xticks(np.arange(size) + 0.5, names, rotation=90, size=min(9, 230 / size))
        ax.set_yticks(np.arange(size) + 0.5, names, size=min(9, 230 / size))
        for rule in ax.hlines, ax.vlines:
            rule(range(1, size), 0, size, colors="white", linewidths=0.6, zorder=0.5)
    for i, j in zip(*cells.nonzero(), strict=True) if size <= _WRITTEN else ():
        if (p := matrix.rows[order[i]][order[j]]).denominator < (1000 if size <= 6 else 100):
            ink = "white" if norm(cells[i, j]) > 0.55 else "black"
            ax.text(j + 0.5, i + 0.5, str(p), ha="center", va="center", color=ink, size=min(10, 80 / size))


def _classes(matrix: TransitionMatrix) -> list[list[int]]:
    """The communicating classes of P, largest first."""
    place = {x: i for i, x in enumerate(matrix.states)}
    classes = sorted(Classes(matrix.instance, Budget(matrix.limits), plain=True).partition())
    return sorted(([place[x] for x in members] for members in classes), key=len, reverse=True)


def _census(instance: Instance, groups: list[list[int]], one: str, many: str = "") -> str:
    return f"{plural(sum(map(len, groups)), state_word(instance))} in {plural(len(groups), one, many)}"


def _name(x: Coloring, instance: Instance) -> str:
    if -1 in instance.weights.values:
        return "".join("+" if spin > 0 else "−" for spin in x)
    return ("," * (instance.q > 9)).join(map(str, x))


def draw_moves(result: Chain | Structure, ax: "Axes") -> None:
    """The states, joined where a step at some site leads from one to the other. A one-way move has an arrow."""
    from matplotlib.collections import LineCollection

    instance, colorings = result.instance, result.colorings
    recoloring = instance.model.name == "colorings" and instance.rule.local and not instance.blocks
    title = "the recolouring graph" if recoloring else "the graph of moves"
    if colorings > MAX_VERTICES:
        raise TooLarge(
            f"{title} is drawn for at most {MAX_VERTICES} {state_word(instance)}s, and there are "
            f"{rough(colorings)}. Try a smaller graph or fewer colours."
        )
    matrix = transition_matrix(instance, 1, Budget(result.limits))
    states, moves = matrix.states, sum(factor.to_scipy() for factor in matrix.factors).toarray() > 0  # type: ignore[union-attr]
    np.fill_diagonal(moves, False)
    graph = nx.from_numpy_array(moves | moves.T)
    components = sorted(map(sorted, nx.connected_components(graph)), key=len, reverse=True)
    where = _pack(graph, components)
    tints = {size: PALETTE[(i + 1) % len(PALETTE)] for i, size in enumerate(Counter(map(len, components)))}
    fill = {state: tints[len(members)] for members in components for state in members}
    lines = [where[[x, y]] for x, y in graph.edges]
    ax.add_collection(
        LineCollection(lines, colors="#777777", linewidths=min(1, 12 / (len(lines) + 1) ** 0.5))
    )
    for x, y in np.argwhere(moves & ~moves.T):
        tail, head = (where[x] + share * (where[y] - where[x]) for share in (0.6, 0.65))
        ax.annotate("", head, tail, arrowprops={"arrowstyle": "-|>", "color": "#555555", "shrinkB": 0})
    names = [_name(x, instance) for x in states]
    fills = [fill[x] for x in graph]
    ax.scatter(
        where[:, 0], where[:, 1], s=min(60, 5000 / colorings), c=fills, edgecolors="#222222", lw=0.5, zorder=3
    )
    if colorings <= _NAMED_NODES and max(map(len, names)) * colorings <= 200:
        for x, name in enumerate(names):
            box = {"boxstyle": "round,pad=0.25", "facecolor": fill[x], "linewidth": 0.5}
            ax.annotate(
                name, where[x], ha="center", va="center", size=9 if colorings <= 24 else 7, bbox=box, zorder=4
            )
    set_title(ax, f"{capital(title)}: {_census(instance, components, 'component')}", instance)
    if len(components) > 1:
        sizes = Counter(map(len, components))
        ax.set_xlabel(", ".join(f"{count} of size {size}" for size, count in sizes.items()))
    ax.set(xticks=[], yticks=[])
    ax.margins(0.08)
    ax.spines[:].set_visible(False)


def _pack(graph: Any, components: list[list[int]]) -> Any:
    """Give each component a square whose area follows its size, and fill columns with the squares."""
    layout, where = cache(layout_of), np.zeros((len(graph), 2))
    sides = [1.4 * len(members) ** 0.5 - 0.4 for members in components]
    height = max(1.01 * math.hypot(*sides), sides[0])
    left = depth = 0.0
    width = sides[0]
    for members, side in zip(components, sides, strict=True):
        if depth + side > height:
            left, depth, width = left + width, 0, side
        where[members] = left + width / 2, -depth - side / 2
        if len(members) > 1:
            adjacency = tuple(tuple(sorted(map(members.index, graph[state]))) for state in members)
            where[members] += layout(Graph(tuple(range(len(members))), adjacency)) * (side - 1) / 2
        depth += side
    return where
