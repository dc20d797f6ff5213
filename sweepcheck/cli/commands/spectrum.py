from typing import Annotated

import sweepcheck
from sweepcheck.cli.options import option, ranged
from sweepcheck.cli.output import Output


@ranged
def spectrum(
    chain: "sweepcheck.Chain",
    table_out: Output,
    count: Annotated[int, option("N", "The most eigenvalues to list.")] = 6,
) -> None:
    """The eigenvalues of one sweep.

    Gives the leading eigenvalues and the second singular value, approximately, and for a tiny chain the
    characteristic polynomial, exact and factored.

    Example: sweepcheck spectrum complete:3 -q 9
    """
    table_out.show(sweepcheck.spectrum(chain, count))
