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
    factor: Annotated[str | None, option("V", "The matrix of one step at the vertex or block V.")] = None,
    factors: Annotated[bool, typer.Option("--factors", help="Also show each single-site factor.")] = False,
    start: Annotated[str | None, option("START", "Only the row of first or C,C,….")] = None,
    plot: Plot = None,
) -> None:
    """The transition matrix of one sweep, in exact rationals.

    With --start it shows the law after that many steps, found by matrix powers.

    Example: sweepcheck matrix path:2 -q 3 --factors --format latex
    """
    from sweepcheck.questions.states.matrix import MatrixView

    instance, result = chain.instance, chain.matrix(power, steps=steps)
    if factor is not None:
        site = inputs.vertices(instance.graph, factor, "--factor")
        # A block's vertices may be named in any order.
        site = next((own for own in instance.sites if sorted(own) == sorted(site)), ())
        if not site or power is not None or steps is not None:
            one = "one of the blocks" if instance.blocks else "one vertex"
            raise InputError(f"--factor takes {one}, and neither --power nor --steps")
        result = result.factor(instance.name_of(site))
    if table_out.form == "latex":
        table_out.style = Style(exact=True)
    view = MatrixView(result, None if start is None else chain.coloring(start), factors)
    table_out.save_plot(result, plot)
    table_out.show(view)
