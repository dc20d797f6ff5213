from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import sweepcheck
from sweepcheck.cli.options import command
from sweepcheck.cli.output import Output
from sweepcheck.questions.export.page import describe

if TYPE_CHECKING:
    from sweepcheck.chains.chain import Chain


@command
def export(
    any_chain: "Chain",
    out: Output,
    file: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="By default standard output.")
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            "--format", metavar="FORMAT", help="prism, mtx or mtx-exact. By default as FILE's ending."
        ),
    ] = None,
    start: Annotated[
        str | None,
        typer.Option(
            "--start",
            metavar="START",
            help="Of a model: first (the default), C,C,…, or worst for every start.",
        ),
    ] = None,
    power: Annotated[
        int | None, typer.Option("--power", metavar="M", help="The matrix's M-th power.")
    ] = None,
    steps: Annotated[int | None, typer.Option("--steps", metavar="N", help="The matrix of N steps.")] = None,
) -> None:
    """The chain as a PRISM model, or its matrix as Matrix Market.

    PRISM and Storm read the model, in which one transition is one step. The matrix is that of one sweep, or of
    one random step: mtx holds floats, and mtx-exact integers over one denominator.

    Example: sweepcheck export cycle:4 -q 9 -o cycle.prism
    """
    result = sweepcheck.export(any_chain, file, format=format, start=start, power=power, steps=steps)
    if file:
        out.show(result, describe)
    else:
        out.show(vars(result), lambda _, style: [result.text])
