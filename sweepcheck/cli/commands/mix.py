from typing import TYPE_CHECKING

from sweepcheck.cli.options import Eps, Start, command
from sweepcheck.cli.output import Output
from sweepcheck.questions.mixing import describe

if TYPE_CHECKING:
    from sweepcheck.chains.chain import Chain


@command
def mix(any_chain: "Chain", out: Output, eps: Eps = "1/4", start: Start = "worst") -> None:
    """The mixing time in steps: exact, never, or a proved bracket.

    Example: sweepcheck mix cycle:6 -q 9 --eps 1/100
    """
    result = any_chain.mixing_time(eps, start)
    out.show(result, describe, result.status)
