from typing import TYPE_CHECKING, Annotated

import typer

import sweepcheck
from sweepcheck.cli.options import command
from sweepcheck.cli.output import Output
from sweepcheck.questions.spectrum import describe

if TYPE_CHECKING:
    from sweepcheck.chains.chain import Chain


@command
def spectrum(
    any_chain: "Chain",
    out: Output,
    count: Annotated[int, typer.Option("--count", metavar="N", help="The most eigenvalues to list.")] = 6,
) -> None:
    """The eigenvalues of one sweep.

    Gives the leading eigenvalues and the second singular value, approximately, and for a tiny chain the
    characteristic polynomial, exact and factored.

    Example: sweepcheck spectrum complete:3 -q 9
    """
    out.show(sweepcheck.spectrum(any_chain, count), describe)
