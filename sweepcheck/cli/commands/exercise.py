from typing import Annotated

import typer

import sweepcheck
from exact.budget import Limits
from exact.errors import InputError
from sweepcheck.cli.options import GRAPH_HELP, GraphFormat, Order, command
from sweepcheck.cli.output import Output


@command
def exercise(
    page_out: Output,
    limits: Limits,
    source: Annotated[str | None, typer.Argument(metavar="[GRAPH]", help=GRAPH_HELP)] = None,
    q: Annotated[str | None, typer.Option("-q", metavar="Q", help="The number of colours.")] = None,
    order: Order = None,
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

        if q is None:
            raise InputError("a graph needs its number of colours: give -q")
        chain = sweepcheck.Chain(as_graph(source, format=graph_format), q, order=order, limits=limits)
    elif (q, order, graph_format) != (None, None, None):
        raise InputError("-q, --order and --graph-format need a graph")
    result = sweepcheck.exercise(chain)
    page_out.show(result, result.status)
