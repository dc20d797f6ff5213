from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import sweepcheck
from sweepcheck.cli.options import Eps, Start, command
from sweepcheck.cli.output import Output
from sweepcheck.questions.report.summary import describe

if TYPE_CHECKING:
    from sweepcheck.chains.chain import Chain


@command
def report(
    chain: "Chain",
    out: Output,
    file: Annotated[Path, typer.Option("-o", "--output", metavar="FILE.html", help="The page to write.")],
    eps: Eps = "1/100",
    start: Start = "worst",
    sweeps: Annotated[int, typer.Option(metavar="M", help="How far the curve and the audit run.")] = 5,
) -> None:
    """Everything about one instance, as one HTML page.

    The page holds the graph, verdict, structure, curve, bounds, audit and derivation, and needs no network.
    A section that is out of reach says so.

    Example: sweepcheck report cycle:6 -q 9 -o cycle.html
    """
    result = sweepcheck.report(
        chain, file, eps=eps, start=start, sweeps=sweeps, exact=out.style.exact, digits=out.style.digits
    )
    out.show(result, describe)
