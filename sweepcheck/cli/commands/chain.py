import sweepcheck
from sweepcheck.cli.options import Plot, ranged
from sweepcheck.cli.output import Output


@ranged
def chain(chain: "sweepcheck.Chain", table_out: Output, plot: Plot = None) -> None:
    """Stationarity, irreducibility, period, reversibility and classes.

    Each "no" comes with a witness. The picture joins the states by the rule's moves.

    Example: sweepcheck chain cube -q 4
    """
    table_out.show(chain.structure(), plot=plot)
