from typing import TYPE_CHECKING, Annotated

import typer

import sweepcheck
from exact.errors import InputError, TooLarge
from sweepcheck.cli.options import Plot, Start, command
from sweepcheck.cli.output import Output
from sweepcheck.questions.audit.page import describe, describe_trace

if TYPE_CHECKING:
    from sweepcheck.chains.chain import Chain


@command
def audit(
    chain: "Chain",
    out: Output,
    sweeps: Annotated[int, typer.Option("--sweeps", metavar="M", help="How many sweeps to follow.")] = 5,
    start: Start = "first",
    trace: Annotated[bool, typer.Option("--trace", help="Also show one run, step by step.")] = False,
    trace_only: Annotated[
        bool, typer.Option("--trace-only", help="Show only that run. It reaches far larger graphs.")
    ] = False,
    seed: Annotated[
        int | None, typer.Option("--seed", metavar="N", help="The run's seed, by default 0. Implies --trace.")
    ] = None,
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
        out.show(sweepcheck.trace_coupling(chain, sweeps, start, seed=seed or 0), describe_trace)
    trace = trace or seed is not None
    try:
        result = sweepcheck.audit(chain, sweeps, start, trace=trace, seed=seed or 0)
    except TooLarge as error:
        raise TooLarge(f"{error}{' --trace-only shows the run without the ladder.' * trace}") from None
    out.show(result, describe, result.status, plot=plot)
