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

    The solution holds for every graph, with the --model, --rule and --scan given. With a graph, it is also
    carried out there: the fibres, detailed balance at each site, ρP = ρ, and whether P is reversible.

    Example: sweepcheck exercise path:2 -q 3
    """
    if source is not None:
        from sweepcheck.graphs import as_graph

        chain = sweepcheck.Chain(as_graph(source, format=graph_format), limits=limits, **parts)
        result = sweepcheck.exercise(chain)
    elif parts.keys() <= {"model", "rule", "scan"} and graph_format is None:
        result = sweepcheck.exercise(**parts)
    else:
        raise InputError("-q, --list, --block, --order and --graph-format need a graph")
    page_out.show(result, result.status)
