from typing import Annotated

import typer

import sweepcheck
from exact.errors import InputError
from sweepcheck.chains import inputs
from sweepcheck.cli.options import Plot, command, option
from sweepcheck.cli.output import Output
from sweepcheck.output.words import Style


@command
def matrix(
    chain: "sweepcheck.Chain",
    table_out: Output,
    power: Annotated[int | None, option("M", "The matrix of M sweeps, or of M random steps.")] = None,
    steps: Annotated[int | None, option("N", "The matrix of N steps.")] = None,
    factor: Annotated[str | None, option("V", "The matrix of one step at V.")] = None,
    factors: Annotated[bool, typer.Option("--factors", help="Also show each single-site factor.")] = False,
    start: Annotated[str | None, option("START", "Only the row of first or C,C,….")] = None,
    plot: Plot = None,
) -> None:
    """The transition matrix of one sweep, in exact rationals.

    With --start it shows the law after that many steps, found by matrix powers.

    Example: sweepcheck matrix path:2 -q 3 --factors --format latex
    """
    from sweepcheck.questions.states.matrix import MatrixView

    graph, result = chain.instance.graph, chain.matrix(power, steps=steps)
    if factor is not None:
        vertices = inputs.vertices(graph, factor, "--factor")
        if len(vertices) != 1 or power is not None or steps is not None:
            raise InputError("--factor takes one vertex, and neither --power nor --steps")
        result = result.factor(graph.labels[vertices[0]])
    if table_out.form == "latex":
        table_out.style = Style(exact=True)
    view = MatrixView(result, None if start is None else chain.coloring(start), factors)
    table_out.save_plot(result, plot)
    table_out.show(view)
