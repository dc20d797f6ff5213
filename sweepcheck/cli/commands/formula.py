from typing import Annotated

import sweepcheck
from exact.budget import Limits
from exact.graph import Graph
from sweepcheck.cli.options import Order, Start, command, option
from sweepcheck.cli.output import Output


@command
def formula(
    graph: Graph,
    limits: Limits,
    page_out: Output,
    steps: Annotated[int | None, option("N", "TV after N steps.")] = None,
    sweeps: Annotated[int | None, option("M", "TV after M sweeps.")] = None,
    order: Order = None,
    start: Start = "first",
) -> None:
    """The exact distance as a formula in q.

    Gives TV as a rational function of q, the least q from which it is proved to be that, the exact values
    below, and the leading term for large q. The start `first` is the first colouring at large q.

    Example: sweepcheck formula 0-1 --steps 4
    """
    result = sweepcheck.formula(graph, steps, sweeps=sweeps, order=order, start=start, limits=limits)
    page_out.show(result)
