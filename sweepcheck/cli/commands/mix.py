import sweepcheck
from sweepcheck.cli.options import Eps, Start, command
from sweepcheck.cli.output import Output


@command
def mix(any_chain: "sweepcheck.Chain", table_out: Output, eps: Eps = "1/4", start: Start = "worst") -> None:
    """The mixing time in steps: exact, never, or a proved bracket.

    Example: sweepcheck mix cycle:6 -q 9 --eps 1/100
    """
    result = any_chain.mixing_time(eps, start)
    table_out.show(result, result.status)
