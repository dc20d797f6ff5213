"""A transition matrix in the Matrix Market format, with its states listed in the comments."""

import io
import json
import math
import textwrap
from typing import TYPE_CHECKING, Any

from exact.rationals import digits
from sweepcheck.output.words import graph_line, plural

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
    instance = matrix.instance
    labels = [json.dumps(str(label)) for label in instance.graph.labels]
    if matrix.vertex is not None:
        what = f"The step at vertex {json.dumps(str(matrix.vertex))}."
    elif instance.scan == "sweep":
        what = f"{plural(matrix.steps, 'step')} of the sweep {' '.join(labels[v] for v in instance.order)}."
    else:
        what = f"{plural(matrix.steps, 'step')} of the random scan."
    prose = [
        f"{graph_line(instance.graph)} q = {instance.q}. Written by sweepcheck.",
        f"{what} Rows are the from-state.",
        f"Each state is listed with its row and the colours of the vertices {' '.join(labels)}.",
    ]
    lines = [line for text in prose for line in textwrap.wrap(text, _WIDTH)]
    states = (f"state {i} {','.join(map(str, x))}" for i, x in enumerate(matrix.states, 1))
    return "".join(f"% {line}\n" for line in (*lines, *notes, *states))
