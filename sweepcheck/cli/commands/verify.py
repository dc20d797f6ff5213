from pathlib import Path
from typing import Annotated

import typer

import sweepcheck
from sweepcheck.cli.options import command
from sweepcheck.cli.output import Output


@command
def verify(
    source: Annotated[Path, typer.Argument(metavar="CERTIFICATE", help="A file saved by --certificate.")],
    out: Output,
    effort: Annotated[float, typer.Option(metavar="X", help="Multiplies the work budget.")] = 1,
) -> None:
    """Check a certificate from the definition of the chain, without the engine.

    The answer is valid, invalid or too-large. The checker is one file, sweepcheck/verifier.py, which also
    runs on its own with nothing but Python.

    Example: sweepcheck verify counterexample.json
    """
    result = sweepcheck.verify(source, sweepcheck.Limits(effort=effort, progress=out.progress))
    out.show(result, result.verdict)
