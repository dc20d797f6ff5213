"""What an export wrote."""

from sweepcheck.output.page import Page
from sweepcheck.output.words import Style, instance_line, plural
from sweepcheck.questions.export.answer import Export


def page(result: Export, style: Style) -> Page:
    if result.start is None:
        entries = "floats, so approximate" if result.format == "mtx" else "exact numerators"
        what = (
            f"the {result.colorings} × {result.colorings} matrix of {plural(result.steps or 0, 'step')}, "
            f"as Matrix Market. Its entries are {entries}, and its comments list the states."
        )
    else:
        start = "every state" if result.start == "worst" else style.listing(result.start)
        what = f"a PRISM model that starts from {start}. One transition is one step."
    return [instance_line(result.instance, style), f"Wrote {result.path}: {what}"]
