import os
import re
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import sweepcheck
from sweepcheck.cli.options import command, option
from sweepcheck.cli.output import Output

_RELATION = re.compile(r"[<>=≤≥≠⩽⩾≦≧]|\\(le|ge|ne|lt|gt)")


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """A claim such as `-x <= 1` is no option."""
        claims = (f" {arg}" if re.match("-[^-]", arg) and _RELATION.search(arg) else arg for arg in args)
        return super().parse_args(ctx, list(claims))


@command
def prove(
    page_out: Output,
    source: Annotated[
        str,
        typer.Argument(metavar="CLAIM", help="A claim, a chain such as a <= b < c, a file of them, or -."),
    ],
    given: Annotated[list[str] | None, option("HYPOTHESES", "Such as 'q >= 2d, d > 0'.", "--given")] = None,
    integers: Annotated[
        list[str] | None, option("N,N,…", "The names that are integers.", "--integers")
    ] = None,
) -> None:
    """Check your own inequalities: proved for all values, refuted with values, or undecided.

    Write 2d², B_2, log k, ≥ and so on as you would on paper, or in LaTeX. In a file each line is a claim, or
    opens with a relation and continues the line before, or is 'given …' or 'integers …'.

    Example: sweepcheck prove '(2d - B_2)/(q - B_2) <= 2d/q' --given 'q >= 2d, 0 <= B_2 < q'
    """
    path = os.path.expanduser(source)
    is_file = os.path.exists(path) or (not _RELATION.search(source) and re.search(r"\.[A-Za-z]+$", source))
    claim = sys.stdin if source == "-" else Path(path) if is_file else source
    result = sweepcheck.prove(claim, given or (), integers=",".join(integers or ()))
    page_out.show(result, result.status)
