"""A transition matrix in the Matrix Market format, with its states listed in the comments."""

import io
import json
import math
import textwrap
from typing import TYPE_CHECKING, Any

from exact.rationals import digits
from sweepcheck.output.data import to_data
from sweepcheck.output.words import is_matrix, plural
from sweepcheck.questions.export.heading import heading

if TYPE_CHECKING:
    from exact.analyses.matrix import TransitionMatrix

_WIDTH = 1000
"""The format allows lines of 1024 characters."""


def floats(matrix: "TransitionMatrix", values: Any) -> str:
    """`values` is the matrix as a sparse array."""
    from scipy.io import mmwrite

    file = io.BytesIO()
    mmwrite(file, values.sorted_indices(), symmetry="general")
    banner, _, entries = file.getvalue().decode().split("\n", 2)
    return f"{banner}\n{_comments(matrix, 'The entries are floats, so approximate.')}{entries}"


def integers(matrix: "TransitionMatrix") -> str:
    """Numerators over the least common denominator."""
    rows = matrix.rows
    entries = [(i, j, p) for i, row in enumerate(rows, 1) for j, p in enumerate(row, 1) if p]
    denominator = math.lcm(*{p.denominator for _, _, p in entries})
    return (
        "%%MatrixMarket matrix coordinate integer general\n"
        + _comments(matrix, "The entries are exact numerators.", f"denominator {digits(denominator)}")
        + f"{len(rows)} {len(rows)} {len(entries)}\n"
        + "".join(f"{i} {j} {digits(denominator // p.denominator * p.numerator)}\n" for i, j, p in entries)
    )


def _comments(matrix: "TransitionMatrix", *notes: str) -> str:
    instance, what = matrix.instance, plural(matrix.steps, "step")
    if matrix.parts:
        what = f"A product of {what}"
    elif matrix.vertex is not None:
        what += f" at the site {json.dumps(to_data(matrix.vertex))}"
    prose = [*heading(instance), f"{what}. Rows are the from-state."]
    if not is_matrix(instance):
        labels = " ".join(json.dumps(str(label)) for label in instance.graph.labels)
        prose.append(f"Each state is listed with its row and the values of the vertices {labels}.")
    lines = [line for text in prose for line in textwrap.wrap(text, _WIDTH)]
    states = (f"state {i} {','.join(map(str, x))}" for i, x in enumerate(matrix.states, 1))
    return "".join(f"% {line}\n" for line in (*lines, *notes, *states))
