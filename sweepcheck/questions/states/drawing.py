"""Pictures of graphs and their colourings."""

from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np

from exact.errors import TooLarge
from exact.graph import Coloring, Graph
from sweepcheck.chains import inputs
from sweepcheck.graphs import as_graph
from sweepcheck.output.figures import on_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_VERTICES = 400
_CLEAR = 0.25  # A vertex farther than this from an edge is far enough.
_LABELLED = 40
# Okabe and Ito's colours, which stay apart for colour-blind readers.
PALETTE = ("#E69F00", "#56B4E9", "#009E73", "#F0E442", "#CC79A7", "#D55E00", "#0072B2", "#999999")


def draw_coloring(graph: Any, coloring: inputs.Start | None = None, ax: "Axes | None" = None) -> "Axes":
    """Draw a graph. Each vertex has its label beside it, and its colour or value inside."""
    graph = as_graph(graph)
    colors = None if coloring is None else inputs.values(graph, range(-1, 10**100), coloring, "the colouring")
    where = layout_of(graph)

    def draw(ax: "Axes") -> None:
        draw_graph(ax, graph, where, colors)
        frame(ax, where, 0.4, 0.4)

    return on_axes(draw, ax)


def layout_of(graph: Graph) -> Any:
    """A place for each vertex, the same every time, with the long side level."""
    if graph.k > MAX_VERTICES:
        raise TooLarge(f"a picture is limited to {MAX_VERTICES} vertices, and this graph has {graph.k:,}.")
    plain = nx.empty_graph(graph.k)
    plain.add_edges_from(graph.edges)
    lengths = dict(nx.shortest_path_length(plain))
    apart = 1 + max(max(row.values()) for row in lengths.values())
    wanted = {v: {w: row.get(w, apart) for w in plain} for v, row in lengths.items()}
    # The springs can settle with an edge running through a vertex, so a small graph gets several tries.
    beginnings = [None, *(nx.random_layout(plain, seed=i) for i in range(12 if graph.k <= 20 else 0))]
    tries = []
    for pos in beginnings:
        where = np.array([*nx.kamada_kawai_layout(plain, wanted, pos).values()])
        clearance = _clearance(graph, where)
        tries.append((clearance, where))
        if clearance == _CLEAR:
            break
    clearance, where = max(tries, key=lambda tried: tried[0])
    if graph.k <= 12 and clearance < 0.1:
        where = np.array([*nx.circular_layout(plain).values()])
    spread, axes = np.linalg.eigh(where.T @ where)
    if spread[1] > 1.05 * spread[0]:
        where = where @ axes[:, ::-1]
    return where * (-1 if where[0, 0] > 0 else 1) / (np.abs(where).max() or 1)


def _clearance(graph: Graph, where: Any) -> float:
    """How near a vertex comes to an edge that is not its own."""
    nearest = _CLEAR
    for v, w in graph.edges:
        others, along = np.delete(where, [v, w], axis=0) - where[v], where[w] - where[v]
        feet = np.outer((others @ along / (along @ along)).clip(0, 1), along)
        nearest = np.linalg.norm(others - feet, axis=1).min(initial=nearest)
    return float(nearest)


def draw_graph(ax: "Axes", graph: Graph, where: Any, colors: Coloring | None) -> None:
    from matplotlib.collections import LineCollection

    ax.add_collection(LineCollection([where[[v, w]] for v, w in graph.edges], colors="#555555", zorder=1))
    fills = [PALETTE[(c - 1) % len(PALETTE)] for c in colors] if colors else "white"
    size = min(420, 5000 / graph.k)
    ax.scatter(where[:, 0], where[:, 1], s=size, c=fills, edgecolors="#222222", zorder=2)
    for v, label in enumerate(graph.labels if graph.k <= _LABELLED else ()):
        side = _open_side(where[v], where[list(graph.adjacency[v])])
        # A label grows away from its vertex, or a long one would cover it.
        align = "left" if side[0] > 0.1 else "right" if side[0] < -0.1 else "center"
        offset = side * (size**0.5 / 2 + np.array([4, 8]))
        centred: dict[str, Any] = {"ha": "center", "va": "center", "parse_math": False}
        beside: dict[str, Any] = centred | {"ha": align, "textcoords": "offset points"}
        ax.annotate(str(label), where[v], offset, color="#555555", size=9, **beside)
        if colors:
            ax.annotate(str(colors[v]), where[v], weight="bold", size=min(11, size**0.5 * 0.6), **centred)


def _open_side(vertex: Any, neighbors: Any) -> Any:
    """The direction from a vertex that is farthest from its edges."""
    angles = np.pi / 2 + np.arange(16) * np.pi / 8
    directions, toward = np.column_stack([np.cos(angles), np.sin(angles)]), neighbors - vertex
    closeness = directions @ (toward / np.linalg.norm(toward, axis=1, keepdims=True).clip(1e-9)).T
    return directions[closeness.max(axis=1, initial=-1).round(2).argmin()]


def frame(ax: "Axes", where: Any, beside: float, below: float) -> None:
    (left, bottom), (right, top) = where.min(axis=0), where.max(axis=0)
    ax.set(xlim=(left - beside, right + beside), ylim=(bottom - below, top + 0.4))
    ax.set(aspect="equal", xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
