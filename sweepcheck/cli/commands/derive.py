from typing import Annotated

import typer

import sweepcheck
from exact.budget import Limits
from exact.errors import InputError
from sweepcheck.cli.options import command, option
from sweepcheck.cli.output import Output


@command
def derive(
    page_out: Output,
    k: Annotated[str | None, option("K", "The number of vertices.", "-k")] = None,
    d: Annotated[str | None, option("D", "A bound on the degrees.", "-d")] = None,
    q: Annotated[str | None, option("Q", "The number of colours.", "-q")] = None,
    eps: Annotated[str | None, option("E", "The distance ε.", "--eps")] = None,
    sharp: Annotated[bool, typer.Option("--sharp", help="Derive Dobrushin's bound, for q > 2d.")] = False,
    link: Annotated[
        str | None, option("N", "Show one link with its evidence, such as 4 or 6c.", "--link")
    ] = None,
    full: Annotated[bool, typer.Option("--full", help="Show every link with its evidence.")] = False,
    formal: Annotated[bool, typer.Option("--formal", help="Have Rocq check the formal proof now.")] = False,
) -> None:
    """The proof of Theorem 8.1, derived and proved link by link.

    Finds the closed form from the links. Each algebraic link gets a certificate, and each probabilistic link
    has a lemma in Rocq. Any of -k, -d, -q and --eps puts that number into every line.

    Example: sweepcheck derive -k 4 -d 3 -q 19 --eps 1/100
    """
    if link is not None and (full or formal):
        raise InputError(
            f"--link shows one link, and {'--full' if full else '--formal'} is about all of them"
        )
    limits = Limits(progress=page_out.progress)
    result = sweepcheck.derive(k=k, d=d, q=q, eps=eps, sharp=sharp, full=full, formal=formal, limits=limits)
    page_out.show(result if link is None else result.excerpt(link), result.status)
