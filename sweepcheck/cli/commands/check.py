from pathlib import Path
from typing import Annotated

import typer

import sweepcheck
from exact.budget import Limits
from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.cli.options import Order, Start, command
from sweepcheck.cli.output import Output
from sweepcheck.questions.check.page import describe


@command
def check(
    graph: Graph,
    q: Annotated[
        str, typer.Option("-q", metavar="Q|all", help="The number of colours, or all for every q > 2d².")
    ],
    limits: Limits,
    out: Output,
    eps: Annotated[
        str | None, typer.Option(metavar="E", help="The distance ε. By default every ε in (0, 1).")
    ] = None,
    degree_bound: Annotated[
        int | None,
        typer.Option(metavar="D", help="The theorem's d, taken literally. By default the maximum degree."),
    ] = None,
    order: Order = None,
    start: Start = "worst",
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the verdict for `verify`.")
    ] = None,
) -> None:
    """Whether Theorem 8.1 holds on this instance.

    Example: sweepcheck check petersen -q 19 --eps 1/100
    """
    if q.lower() == "all":
        if eps is not None or start != "worst" or certificate is not None:
            raise InputError(
                "-q all covers every ε and every start, and takes no --eps, --start or --certificate"
            )
        from sweepcheck.questions.every_q.page import describe_all_q

        proof = sweepcheck.check_all_q(graph, order=order, degree_bound=degree_bound, limits=limits)
        out.show(proof, describe_all_q, proof.verdict)
    result = sweepcheck.check(
        sweepcheck.Chain(graph, q, order=order, limits=limits), eps, degree_bound, start
    )
    with out.saving():
        if certificate is not None:
            sweepcheck.save_certificate(result, certificate)
    out.show(result, describe, result.verdict)
