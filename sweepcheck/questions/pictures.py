"""The picture that belongs to each kind of result."""

import os
from functools import partial
from typing import TYPE_CHECKING

from exact.errors import InputError
from sweepcheck.output import figures as plots

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot(result: object, ax: "Axes | None" = None) -> "Axes":
    """Draw a result on `ax`, or on a new pyplot figure, and return the Axes.

    - from `Chain.tv` or `bounds`: TV against steps on a log scale, with the bounds over it
    - from `audit`: the ladder
    - from `Chain.matrix`: a heat map, grouped by class
    - from `search`: the counterexample
    - a `Chain`, or its `structure()`: the recolouring graph
    """
    draw = drawing(result)
    if ax is None:
        import matplotlib.pyplot as plt

        figure, ax = plt.subplots(figsize=plots.SIZE, layout="constrained")
        try:
            return plot(result, ax)
        except BaseException:
            plt.close(figure)  # Or a notebook would show it, empty, beside the error.
            raise
    draw(ax)
    plots.make_legible(ax)
    return ax


def save_plot(result: object, path: str | os.PathLike[str]) -> None:
    """Write a result's picture as .png, .svg or .pdf."""
    plots.save(drawing(result), path)


def drawing(result: object) -> plots.Draw:
    from exact.analyses.matrix import TransitionMatrix
    from exact.analyses.structure import Structure
    from sweepcheck.chains.chain import Chain, Curve
    from sweepcheck.questions.audit import picture as ladder
    from sweepcheck.questions.audit.answer import Audit
    from sweepcheck.questions.curve import picture as decay
    from sweepcheck.questions.states import drawing as graphs
    from sweepcheck.questions.states import picture as states
    from sweepcheck.searching.results import Search
    from symbolic.bounds.table import Bounds

    match result:
        case Curve():
            return partial(decay.draw_curve, result)
        case Bounds():
            return partial(decay.draw_bounds, result)
        case Audit():
            return partial(ladder.draw_ladder, result)
        case TransitionMatrix():
            return partial(states.draw_matrix, result)
        case Search():
            return partial(graphs.draw_counterexample, result)
        case Chain() | Structure():
            return partial(states.draw_recoloring_graph, result.instance, result.colorings)
    raise InputError(
        f"a {type(result).__name__} has no picture. Plot a Chain, or the result of its tv, matrix or structure, "
        "or of bounds, audit or search"
    )
