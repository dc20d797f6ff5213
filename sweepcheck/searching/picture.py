"""The picture of a counterexample."""

import textwrap
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from exact.errors import InputError
from sweepcheck.graphs import from_graph6
from sweepcheck.graphs.build import from_edges
from sweepcheck.output.figures import on_axes
from sweepcheck.output.words import Style, chain_line
from sweepcheck.questions.states.drawing import draw_graph, frame, layout_of
from sweepcheck.searching.family import CLASSIC
from sweepcheck.searching.page import explanation, headline, setting
from sweepcheck.searching.results import Search

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_GAP = 3.1


def draw_counterexample(result: Search, ax: "Axes | None" = None) -> "Axes":
    """Draw a search's counterexample, with the colourings that its evidence names."""
    return on_axes(partial(_draw, result), ax)


def _draw(result: Search, ax: "Axes") -> None:
    if not (witness := result.witness):
        raise InputError("the search found no counterexample to draw")
    graph, values = from_graph6(witness.graph6), witness.values
    added = [values["edge"]] if "edge" in values else []
    where = layout_of(from_edges(graph.labels, [*graph.edges, *added]))
    panels = [values[name] for name in ("start", "x", "y") if name in values] or [None]
    places = [where + np.array([_GAP * i, 0]) for i in range(len(panels))]
    for colors, place in zip(panels, places, strict=True):
        draw_graph(ax, graph, place, colors)
        for edge in added:
            ax.plot(*place[list(edge)].T, color="#D55E00", linestyle="--", zorder=1)
        if colors:
            ax.text(
                place[:, 0].mean(), place[:, 1].min() - 0.55, Style().listing(colors), ha="center", va="top"
            )
    frame(ax, np.vstack(places), 0.5 + _GAP / 2 * (len(places) == 1), 0.4 if panels == [None] else 0.85)
    chain = chain_line(result.range.chain.least, Style(), without=("q", "order")).removesuffix(".")
    named = [chain] * (result.range.chain.as_data() != CLASSIC) + setting(witness, Style(), result.range)
    title = "\n".join(textwrap.fill(line, 80) for line in (headline(result, Style()), ", ".join(named)))
    ax.set_title(title, parse_math=False, fontsize=11)
    caption = textwrap.fill(explanation(result.claim, witness, Style()), 85)
    ax.set_xlabel(caption, parse_math=False)
