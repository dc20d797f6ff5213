from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from exact.errors import InputError
from sweepcheck.chains import inputs
from sweepcheck.cli.options import Plot, command
from sweepcheck.cli.output import Output
from sweepcheck.questions.states import matrix as render

if TYPE_CHECKING:
    from sweepcheck.chains.chain import Chain


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    latex = "latex"


@command
def matrix(
    any_chain: "Chain",
    out: Output,
    power: Annotated[
        int | None, typer.Option(metavar="M", help="The matrix of M sweeps, or of M random steps.")
    ] = None,
    steps: Annotated[int | None, typer.Option(metavar="N", help="The matrix of N steps.")] = None,
    factor: Annotated[str | None, typer.Option(metavar="V", help="The matrix of one step at V.")] = None,
    factors: Annotated[bool, typer.Option("--factors", help="Also show each single-site factor.")] = False,
    start: Annotated[
        str | None, typer.Option(metavar="START", help="Only the row of first or C,C,….")
    ] = None,
    form: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="How to write it.")
    ] = Format.table,
    plot: Plot = None,
) -> None:
    """The transition matrix of one sweep, in exact rationals.

    With --start it shows the law after that many steps, found by matrix powers.

    Example: sweepcheck matrix path:2 -q 3 --factors --format latex
    """
    if out.as_json and form in (Format.csv, Format.latex):
        raise InputError(f"--json and --format {form} ask for different things")
    graph, result = any_chain.instance.graph, any_chain.matrix(power, steps=steps)
    if factor is not None:
        vertices = inputs.vertices(graph, factor, "--factor")
        if len(vertices) != 1 or power is not None or steps is not None:
            raise InputError("--factor takes one vertex, and neither --power nor --steps")
        result = result.factor(graph.labels[vertices[0]])
    view = render.View(result, None if start is None else any_chain.coloring(start), factors)
    out.save_plot(result, plot)
    if out.as_json or form is Format.json:
        out.write_json(render.data(view))
    elif form is Format.table:
        out.show(view, render.describe)
    else:
        out.write(render.as_csv(view) if form is Format.csv else render.as_latex(view))
