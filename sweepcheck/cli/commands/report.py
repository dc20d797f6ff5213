from pathlib import Path
from typing import Annotated

import sweepcheck
from sweepcheck.cli.options import Eps, Start, command, option
from sweepcheck.cli.output import Output


@command
def report(
    chain: "sweepcheck.Chain",
    out: Output,
    file: Annotated[Path, option("FILE.html", "The page to write.", "-o", "--output")],
    eps: Eps = "1/100",
    start: Start = "worst",
    sweeps: Annotated[int, option("M", "How far the curve and the audit run.")] = 5,
) -> None:
    """Everything about one instance, as one HTML page.

    The page holds the graph, verdict, structure, curve, bounds, audit and derivation, and needs no network.
    A section that is out of reach says so.

    Example: sweepcheck report cycle:6 -q 9 -o cycle.html
    """
    result = sweepcheck.report(
        chain, file, eps=eps, start=start, sweeps=sweeps, exact=out.style.exact, digits=out.style.digits
    )
    out.show(result)
