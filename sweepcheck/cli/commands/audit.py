from typing import Annotated

import typer

import sweepcheck
from exact.errors import InputError, TooLarge
from sweepcheck.cli.options import Plot, Start, command, option
from sweepcheck.cli.output import Output


@command
def audit(
    chain: "sweepcheck.Chain",
    table_out: Output,
    sweeps: Annotated[int, option("M", "How many sweeps to follow.")] = 5,
    start: Start = "first",
    trace: Annotated[bool, typer.Option("--trace", help="Also show one run, step by step.")] = False,
    trace_only: Annotated[
        bool, typer.Option("--trace-only", help="Show only that run. It reaches far larger graphs.")
    ] = False,
    seed: Annotated[int | None, option("N", "The run's seed, by default 0. Implies --trace.")] = None,
    plot: Plot = None,
) -> None:
    """What each inequality of the proof loses.

    Computes the proof's coupled pair of chains exactly, and shows after each sweep the ladder from the true
    distance up to the theorem's bound, with the factor lost at each rung.

    Example: sweepcheck audit cycle:4 -q 9 --sweeps 3 --trace
    """
    if trace_only and plot:
        raise InputError("--plot draws the ladder, which --trace-only leaves out")
    if trace_only:
        table_out.show(sweepcheck.trace_coupling(chain, sweeps, start, seed=seed or 0))
    trace = trace or seed is not None
    if trace and table_out.form == "csv":
        raise InputError(
            "CSV holds one table: leave out --trace and --seed for the ladder, or give --trace-only"
        )
    try:
        result = sweepcheck.audit(chain, sweeps, start, trace=trace, seed=seed or 0)
    except TooLarge as error:
        raise TooLarge(f"{error}{' --trace-only shows the run without the ladder.' * trace}") from None
    table_out.show(result, result.status, plot=plot)
