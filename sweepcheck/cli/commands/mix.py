from pathlib import Path
from typing import Annotated

import sweepcheck
from sweepcheck.cli.options import Eps, Start, option, ranged
from sweepcheck.cli.output import Output


@ranged
def mix(
    chain: "sweepcheck.Chain",
    table_out: Output,
    eps: Eps = "1/4",
    start: Start = "worst",
    certificate: Annotated[
        Path | None, option("FILE", "Save an exact answer, or never, for `verify`.")
    ] = None,
) -> None:
    """The mixing time in steps: exact, never, or a proved bracket.

    A range makes a table: cycle:4..12 -q 3..9. So it does for tv, chain, check, bounds and spectrum.

    Example: sweepcheck mix cycle:6 -q 9 --eps 1/100
    """
    result = chain.mixing_time(eps, start)
    with table_out.saving():
        if certificate is not None:
            sweepcheck.save_certificate(result, certificate)
    table_out.show(result, result.status)
