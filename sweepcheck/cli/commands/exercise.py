from typing import Annotated, Any

import typer

import sweepcheck
from exact.budget import Limits
from exact.errors import InputError
from sweepcheck.cli.options import GRAPH_HELP, GraphFormat, command
from sweepcheck.cli.output import Output


@command
def exercise(
    page_out: Output,
    limits: Limits,
    parts: dict[str, Any],
    source: Annotated[str | None, typer.Argument(metavar="[GRAPH]", help=GRAPH_HELP)] = None,
    graph_format: GraphFormat = None,
) -> None:
    """The worked solution of "ρ is stationary".

    The solution holds for every graph and q. Given a graph, it is also carried out there: the fibres,
    detailed balance at each vertex, ρP = ρ, and whether the sweep is reversible.

    Example: sweepcheck exercise path:2 -q 3
    """
    chain = None
    if source is not None:
        from sweepcheck.graphs import as_graph

        chain = sweepcheck.Chain(as_graph(source, format=graph_format), limits=limits, **parts)
    elif parts or graph_format is not None:
        raise InputError("the options that describe a chain, such as -q and --model, need a graph")
    result = sweepcheck.exercise(chain)
    page_out.show(result, result.status)
