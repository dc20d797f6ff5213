import sweepcheck
from sweepcheck.cli.options import Eps, Plot, Start, ranged
from sweepcheck.cli.output import Output


@ranged
def bounds(
    chain: "sweepcheck.Chain", table_out: Output, eps: Eps = "1/4", start: Start = "worst", plot: Plot = None
) -> None:
    """How small the bound could be.

    Shows the chain's mixing time beside what coupling, eigenvalues, separation and canonical paths give for it,
    each with its hypothesis, its source and its ratio to the truth. The random scan has a table of its own.
    The picture is TV against steps, with the bounds over it.

    Example: sweepcheck bounds complete:4 -q 19 --eps 1/100
    """
    result = sweepcheck.bounds(chain, eps, start)
    table_out.show(result, result.mixing.status, plot=plot)
