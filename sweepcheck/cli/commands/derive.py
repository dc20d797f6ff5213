from typing import Annotated

import typer

import sweepcheck
from exact.budget import Limits
from sweepcheck.cli.options import command
from sweepcheck.cli.output import Output


@command
def derive(
    page_out: Output,
    k: Annotated[str | None, typer.Option("-k", metavar="K", help="The number of vertices.")] = None,
    d: Annotated[str | None, typer.Option("-d", metavar="D", help="A bound on the degrees.")] = None,
    q: Annotated[str | None, typer.Option("-q", metavar="Q", help="The number of colours.")] = None,
    eps: Annotated[str | None, typer.Option("--eps", metavar="E", help="The distance ε.")] = None,
    sharp: Annotated[bool, typer.Option("--sharp", help="Derive Dobrushin's bound, for q > 2d.")] = False,
) -> None:
    """The proof of Theorem 8.1, derived and checked link by link.

    Finds the closed form from the links. Each algebraic link is proved, with a certificate; each
    probabilistic link is checked in every small case. Any of -k, -d, -q and --eps puts that number into every
    line.

    Example: sweepcheck derive -k 4 -d 3 -q 19 --eps 1/100
    """
    result = sweepcheck.derive(k=k, d=d, q=q, eps=eps, sharp=sharp, limits=Limits(progress=page_out.progress))
    page_out.show(result, "holds" if result.status == "checked" else result.status)
