"""Pictures of colourings and of counterexamples."""

import textwrap
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np

from exact.errors import InputError, TooLarge
from exact.graph import Coloring, Graph
from sweepcheck.chains import inputs
from sweepcheck.graphs import as_graph, from_graph6
from sweepcheck.graphs.build import from_edges
from sweepcheck.output.blocks import Style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from sweepcheck.searching.results import Search

MAX_VERTICES = 400
_CLEAR = 0.25  # A vertex farther than this from an edge is far enough.
_LABELLED = 40
_GAP = 3.1
# Okabe and Ito's colours, which stay apart for colour-blind readers.
PALETTE = ("#E69F00", "#56B4E9", "#009E73", "#F0E442", "#CC79A7", "#D55E00", "#0072B2", "#999999")


def draw_coloring(graph: Any, coloring: inputs.Start | None = None, ax: "Axes | None" = None) -> "Axes":
    """Draw a graph. Each vertex has its label beside it, and the number of its colour inside."""
    graph = as_graph(graph)
    colors = (
        None if coloring is None else inputs.coloring(graph, 10**100, coloring, "the colouring", proper=False)
    )
    where, ax = layout_of(graph), _axes(ax)
    _draw(ax, graph, where, colors)
    _frame(ax, where, 0.4, 0.4)
    return ax


def draw_counterexample(result: "Search", ax: "Axes | None" = None) -> "Axes":
    """Draw a search's counterexample, with the colourings that its evidence names."""
    from sweepcheck.searching.page import explanation

    if not (witness := result.witness):
        raise InputError("the search found no counterexample to draw")
    graph, values = from_graph6(witness.graph6), witness.values
    added = [values["edge"]] if "edge" in values else []
    where, ax = layout_of(from_edges(graph.labels, [*graph.edges, *added])), _axes(ax)
    panels = [values[name] for name in ("start", "x", "y") if name in values] or [None]
    places = [where + np.array([_GAP * i, 0]) for i in range(len(panels))]
    for colors, place in zip(panels, places, strict=True):
        _draw(ax, graph, place, colors)
        for edge in added:
            ax.plot(*place[list(edge)].T, color="#D55E00", linestyle="--", zorder=1)
        if colors:
            ax.text(
                place[:, 0].mean(), place[:, 1].min() - 0.55, Style().listing(colors), ha="center", va="top"
            )
    _frame(ax, np.vstack(places), 0.5 + _GAP / 2 * (len(places) == 1), 0.4 if panels == [None] else 0.85)
    order = f", order {Style().listing(witness.order or ())}" if result.range.orders != "any" else ""
    title = f"{textwrap.fill(f'False: {result.claim.statement}', 80)}\nq = {Style().number(witness.q)}{order}"
    ax.set_title(title, parse_math=False, fontsize=11)
    caption = textwrap.fill(explanation(result.claim, witness, Style()), 85)
    ax.set_xlabel(caption, parse_math=False)
    return ax


def _axes(ax: "Axes | None") -> "Axes":
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    return plt.subplots(layout="constrained")[1]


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


def _draw(ax: "Axes", graph: Graph, where: Any, colors: Coloring | None) -> None:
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


def _frame(ax: "Axes", where: Any, beside: float, below: float) -> None:
    (left, bottom), (right, top) = where.min(axis=0), where.max(axis=0)
    ax.set(
        xlim=(left - beside, right + beside),
        ylim=(bottom - below, top + 0.4),
        aspect="equal",
        xticks=[],
        yticks=[],
    )
    ax.spines[:].set_visible(False)
