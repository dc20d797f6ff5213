"""The options and the output of the commands whose results are documents."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from exact.errors import InputError
from sweepcheck.cli.output import EXIT_STATUS, Output
from sweepcheck.output.data import to_data
from sweepcheck.output.files import write_whole
from sweepcheck.output.text import layout

if TYPE_CHECKING:
    from sweepcheck.output.document import Typeset

_FORMATS = {
    "text": "text", "txt": "text", "markdown": "markdown", "md": "markdown", "latex": "latex", "tex": "latex",
    "json": "json",
}  # fmt: skip

Format = Annotated[
    str | None,
    typer.Option(
        "--format", metavar="FORMAT", help="text, markdown, latex or json. By default as FILE's ending."
    ),
]
File = Annotated[Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write to a file.")]


def chosen_format(out: Output, asked: str | None, file: Path | None) -> str:
    written = asked or ("json" if out.as_json else file and file.suffix[1:]) or "text"
    if written.lower() not in _FORMATS:
        raise InputError(f"cannot write {written!r}: choose --format text, markdown, latex or json")
    chosen = _FORMATS[written.lower()]
    if out.as_json and chosen != "json":
        raise InputError(f"--json and --format {asked} ask for different things")
    out.as_json = chosen == "json"
    return chosen


def publish(out: Output, result: "Typeset", chosen: str, file: Path | None, status: str) -> None:
    from sweepcheck.output.document import as_blocks, as_latex, as_markdown

    if chosen == "json":
        text = json.dumps(to_data(result), ensure_ascii=False) + "\n"
    elif chosen == "text":
        text = layout(as_blocks(result.document(out.style)))
    else:
        text = (as_latex if chosen == "latex" else as_markdown)(result.document(out.style))
    if file:
        write_whole(file, text)
    else:
        out.write(text)
    raise typer.Exit(EXIT_STATUS[status])
