"""The chain and its matrix, in the formats that other tools read."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from exact.budget import Budget
from exact.errors import InputError
from exact.graph import Coloring
from exact.instance import Instance
from exact.shown import Shown
from sweepcheck.chains import inputs
from sweepcheck.chains.chain import Chain
from sweepcheck.output.files import write_whole
from sweepcheck.questions.export import market, prism

if TYPE_CHECKING:
    from exact.analyses.matrix import TransitionMatrix

Format = Literal["prism", "mtx", "mtx-exact"]
_FORMATS: dict[str, Format] = {"prism": "prism", "mtx": "mtx", "mtx-exact": "mtx-exact"}
_ENDINGS: dict[str, Format] = {".prism": "prism", ".pm": "prism", ".mtx": "mtx", ".mm": "mtx"}


@dataclass(frozen=True)
class Export(Shown):
    """`text` is the file. A model has a `start`; a matrix has `colorings` rows, and covers `steps` steps."""

    instance: Instance
    format: Format
    path: str | None
    text: str = field(repr=False)
    start: Coloring | Literal["worst"] | None = None
    colorings: int | None = None
    steps: int | None = None

    def __str__(self) -> str:
        return self.text


def export(
    source: "Chain | TransitionMatrix",
    path: str | os.PathLike[str] | None = None,
    *,
    format: str | None = None,
    start: inputs.Start | None = None,
    power: int | None = None,
    steps: int | None = None,
) -> Export:
    """A chain as a PRISM model, or its matrix as Matrix Market. With a `path`, the text is written there.

    `format` is `prism`, `mtx` (floats) or `mtx-exact` (integers over one denominator); by default it follows
    the path's ending. A model begins at `start`, by default the first state, and for `worst` at every
    state. `power` and `steps` choose the matrix, as in `Chain.matrix`.
    """
    if not isinstance(source, Chain) and not hasattr(source, "to_scipy"):
        raise InputError(f"export takes a Chain or a transition matrix, not a {type(source).__name__}")
    chosen = _format(format, path, "prism" if isinstance(source, Chain) else "mtx")
    name = None if path is None else os.fspath(path)
    if (power, steps) != (None, None) and (chosen == "prism" or not isinstance(source, Chain)):
        raise InputError("a power or a number of steps applies only to the matrix of a chain, in format mtx")
    if chosen == "prism":
        if not isinstance(source, Chain):
            raise InputError("a PRISM model is made from a Chain, not from its matrix")
        result = _model(source, "first" if start is None else start, name)
    elif start is not None:
        raise InputError("a start applies only to a PRISM model: the matrix has a row for every start")
    else:
        matrix = source.matrix(power, steps=steps) if isinstance(source, Chain) else source
        result = _matrix(matrix, chosen, name)
    if path is not None:
        write_whole(path, result.text)
    return result


def _format(asked: str | None, path: str | os.PathLike[str] | None, default: Format) -> Format:
    if asked is not None:
        if asked.lower() not in _FORMATS:
            raise InputError(f"the format must be prism, mtx or mtx-exact, not {asked!r}")
        return _FORMATS[asked.lower()]
    if path is None:
        return default
    if (ending := Path(path).suffix.lower()) not in _ENDINGS:
        raise InputError(
            f"cannot tell the format of {path}: end the name in .prism or .mtx, or give --format"
        )
    return _ENDINGS[ending]


def _model(chain: Chain, start: inputs.Start, path: str | None) -> Export:
    coloring, worst = chain.resolve_start(start)
    text = prism.model(chain.instance, None if worst else coloring, Budget(chain.limits))
    return Export(chain.instance, "prism", path, text, start="worst" if worst else coloring)


def _matrix(matrix: "TransitionMatrix", format: Format, path: str | None) -> Export:
    budget, task = Budget(matrix.limits), "writing the matrix as text"
    if format == "mtx":
        values = matrix.to_scipy()
        budget.require(task, memory=150 * values.nnz, operations=300 * values.nnz)
        text = market.floats(matrix, values)
    else:
        text = market.integers(matrix)
    return Export(matrix.instance, format, path, text, colorings=len(matrix.states), steps=matrix.steps)
