"""Which page, table and picture belong to each kind of result, and the forms in which they can be written.

Both sides are given by name, so that a result loads only the code that shows it.
"""

import os
from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from exact.errors import InputError, TooLarge
from sweepcheck.output import figures
from sweepcheck.output.words import Style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

VIEWS = {
    # Each is a function of a result and a Style, and returns a Page.
    "page": {
        "AllQ": "questions.every_q.page:all_q_page",
        "Audit": "questions.audit.page:page",
        "Bounds": "questions.bounds:page",
        "ChainProof": "questions.proof.page:chain_page",
        "Check": "questions.check.page:page",
        "Curve": "questions.curve.page:page",
        "Derivation": "questions.proof.derivation:page",
        "Excerpt": "questions.proof.derivation:excerpt_page",
        "Exercise": "questions.exercise.page:page",
        "Export": "questions.export.page:page",
        "Extreme": "searching.page:extreme_page",
        "Formula": "questions.every_q.page:formula_page",
        "Distribution": "questions.curve.page:law_page",
        "Link": "questions.proof.page:link_page",
        "Marginal": "questions.curve.page:marginal_page",
        "MatrixView": "questions.states.matrix:view_page",
        "MixingTime": "questions.mixing:page",
        "Orders": "questions.orders:page",
        "Proof": "questions.proof.page:proof_page",
        "Report": "questions.report.page:page",
        "Search": "searching.page:page",
        "Spectrum": "questions.spectrum:page",
        "Structure": "questions.states.structure:page",
        "Tabulation": "tables.page:page",
        "Trace": "questions.audit.page:trace_page",
        "TransitionMatrix": "questions.states.matrix:page",
        "Verification": "certificates.page:page",
        "Worksheet": "questions.proof.page:worksheet_page",
    },
    # Each is a function of a result, and returns Records.
    "table": {
        "Audit": "questions.audit.page:records",
        "Bounds": "questions.bounds:records",
        "Curve": "questions.curve.page:records",
        "Distribution": "questions.curve.page:law_records",
        "Marginal": "questions.curve.page:marginal_records",
        "MatrixView": "questions.states.matrix:view_records",
        "MixingTime": "questions.mixing:records",
        "Orders": "questions.orders:records",
        "Search": "searching.table:records",
        "Spectrum": "questions.spectrum:records",
        "Structure": "questions.states.structure:records",
        "Tabulation": "tables.page:records",
        "Trace": "questions.audit.page:trace_records",
        "TransitionMatrix": "questions.states.matrix:records",
    },
    # Each is a function of a result and an Axes.
    "picture": {
        "Audit": "questions.audit.picture:draw_ladder",
        "Bounds": "questions.curve.picture:draw_bounds",
        "Chain": "questions.states.picture:draw_moves",
        "Curve": "questions.curve.picture:draw_curve",
        "Search": "searching.picture:draw_counterexample",
        "Structure": "questions.states.picture:draw_moves",
        "Tabulation": "tables.picture:draw",
        "TransitionMatrix": "questions.states.picture:draw_matrix",
    },
}
FORMS = {
    "text": ("page", "text:write"),
    "markdown": ("page", "markdown:write"),
    "html": ("page", "html:write"),
    "notebook": ("page", "html:for_notebook"),
    "latex": ("page", "latex:write"),
    "csv": ("table", "records:as_csv"),
    "pandas": ("table", "records:as_frame"),
}


def view(result: object, kind: str) -> Callable[..., Any]:
    """The function that makes the page, table or picture of `result`, with the result filled in."""
    for base in type(result).__mro__:
        if name := VIEWS[kind].get(base.__name__):
            return partial(resolve_name(f"sweepcheck.{name}"), result)
    others = ", ".join(name for name in VIEWS[kind] if name != "MatrixView")
    raise InputError(f"a {type(result).__name__} has no {kind}. These have one: {others}")


def convert(result: object, form: str, style: Style | None = None) -> Any:
    """A result in one of the FORMS."""
    kind, writer = FORMS[form]
    make, style = view(result, kind), style or Style(brief=form == "notebook")
    try:
        return resolve_name(f"sweepcheck.output.{writer}")(make(style) if kind == "page" else make())
    except TooLarge:
        if form == "notebook":
            return None  # The notebook then shows the repr.
        raise


def plot(result: object, ax: "Axes | None" = None) -> "Axes":
    """Draw a result on `ax`, or on a new pyplot figure, and return the Axes.

    - from `Chain.tv` or `bounds`: TV against steps on a log scale, with the bounds over it
    - from `audit`: the ladder
    - from `Chain.matrix`: a heat map, grouped by class
    - from `search`: the counterexample
    - from `table`: mixing times beside the theorem's bound, or the TV curves
    - a `Chain`, or its `structure()`: the states, joined by the moves of its rule
    """
    return figures.on_axes(view(result, "picture"), ax)


def save_plot(result: object, path: str | os.PathLike[str]) -> None:
    """Write a result's picture as .png, .svg or .pdf."""
    figures.save(view(result, "picture"), path)
