import sweepcheck
from sweepcheck.cli.options import Eps, Start, command
from sweepcheck.cli.output import Output


@command
def orders(chain: "sweepcheck.Chain", table_out: Output, eps: Eps = "1/4", start: Start = "worst") -> None:
    """The best and the worst sweep order.

    Finds the shortest and the longest exact mixing time in steps over all orders of the vertices.

    Example: sweepcheck orders cycle:6 -q 4 --eps 1/100
    """
    result = sweepcheck.orders(chain, eps, start)
    table_out.show(result, result.status)
