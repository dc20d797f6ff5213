from typing import TYPE_CHECKING, Annotated

import typer

from sweepcheck.cli.options import Plot, Start, command
from sweepcheck.cli.output import Output
from sweepcheck.questions.curve.page import describe

if TYPE_CHECKING:
    from sweepcheck.chains.chain import Chain


@command
def tv(
    any_chain: "Chain",
    out: Output,
    sweeps: Annotated[
        int | None, typer.Option(metavar="M", help="Show each of M sweeps. By default 5.")
    ] = None,
    steps: Annotated[int | None, typer.Option(metavar="N", help="Show each of N steps.")] = None,
    updates: Annotated[
        str | None, typer.Option(metavar="V,V,…", help="Update these vertices in turn.")
    ] = None,
    start: Start = "first",
    distribution: Annotated[
        bool, typer.Option("--distribution", help="Also print the last law itself.")
    ] = False,
    plot: Plot = None,
) -> None:
    """The exact distance to the uniform law, step by step.

    Example: sweepcheck tv petersen -q 19 --sweeps 5
    """
    if sweeps is None and steps is None and updates is None:
        sweeps = 5
    result = any_chain.tv(sweeps=sweeps, steps=steps, updates=updates, start=start, distribution=distribution)
    out.show(result, describe, plot=plot)
