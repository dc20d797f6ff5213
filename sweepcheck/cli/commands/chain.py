from typing import TYPE_CHECKING

from sweepcheck.cli.options import Plot, command
from sweepcheck.cli.output import Output
from sweepcheck.questions.states.structure import describe

if TYPE_CHECKING:
    from sweepcheck.chains.chain import Chain


@command
def chain(any_chain: "Chain", out: Output, plot: Plot = None) -> None:
    """Stationarity, irreducibility, period, reversibility and classes.

    Each "no" comes with a witness. The picture is the recolouring graph.

    Example: sweepcheck chain cube -q 4
    """
    out.show(any_chain.structure(), describe, plot=plot)
