from typing import Annotated

import typer

import sweepcheck
from exact.errors import InputError
from sweepcheck.cli.options import Plot, Start, option, ranged
from sweepcheck.cli.output import Output


@ranged
def tv(
    chain: "sweepcheck.Chain",
    table_out: Output,
    sweeps: Annotated[int | None, option("M", "Show each of M sweeps. By default 5.")] = None,
    steps: Annotated[int | None, option("N", "Show each of N steps.")] = None,
    updates: Annotated[str | None, option("V,V,…", "Update these vertices in turn.")] = None,
    start: Start = "first",
    distribution: Annotated[
        bool, typer.Option("--distribution", help="Also print the last law itself.")
    ] = False,
    plot: Plot = None,
) -> None:
    """The exact distance to the target law, step by step.

    Example: sweepcheck tv petersen -q 19 --sweeps 5
    """
    if distribution and table_out.form == "csv":
        raise InputError("CSV holds one table, the curve. For the law use --json, or matrix --start")
    if sweeps is None and steps is None and updates is None:
        sweeps = 5
    result = chain.tv(sweeps=sweeps, steps=steps, updates=updates, start=start, distribution=distribution)
    table_out.show(result, plot=plot)
