from pathlib import Path
from typing import Annotated

import sweepcheck
from sweepcheck.cli.options import command, option
from sweepcheck.cli.output import Output


@command
def export(
    chain: "sweepcheck.Chain",
    out: Output,
    file: Annotated[Path | None, option("FILE", "By default standard output.", "-o", "--output")] = None,
    format: Annotated[
        str | None, option("FORMAT", "prism, mtx or mtx-exact. By default as FILE's ending.")
    ] = None,
    start: Annotated[
        str | None, option("START", "Of a model: first (the default), C,C,…, or worst for every start.")
    ] = None,
    power: Annotated[int | None, option("M", "The matrix's M-th power.")] = None,
    steps: Annotated[int | None, option("N", "The matrix of N steps.")] = None,
) -> None:
    """The chain as a PRISM model, or its matrix as Matrix Market.

    PRISM and Storm read the model, in which one transition is one step. The matrix is the one that `matrix`
    shows: mtx holds floats, and mtx-exact integers over one denominator.

    Example: sweepcheck export cycle:4 -q 9 -o cycle.prism
    """
    result = sweepcheck.export(chain, file, format=format, start=start, power=power, steps=steps)
    if file:
        out.show(result)
    else:
        out.show(vars(result), page=[result.text])
