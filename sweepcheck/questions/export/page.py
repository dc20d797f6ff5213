"""What an export wrote."""

from typing import TYPE_CHECKING

from sweepcheck.output.blocks import Block, Style, instance_line, plural

if TYPE_CHECKING:
    from sweepcheck.questions.export.answer import Export


def describe(result: "Export", style: Style) -> list[Block]:
    if result.start is None:
        entries = "floats, so approximate" if result.format == "mtx" else "exact numerators"
        what = (
            f"the {result.colorings} × {result.colorings} matrix of {plural(result.steps or 0, 'step')}, "
            f"as Matrix Market. Its entries are {entries}, and its comments list the states."
        )
    else:
        start = "every proper colouring" if result.start == "worst" else style.listing(result.start)
        what = f"a PRISM model that starts from {start}. One transition is one step."
    return [instance_line(result.instance, style), f"Wrote {result.path}: {what}"]
