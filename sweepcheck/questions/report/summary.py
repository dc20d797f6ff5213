"""A report's summary, which opens the page and is printed on the terminal."""

from typing import TYPE_CHECKING

from sweepcheck.output.blocks import Block, Style, instance_line, plural
from sweepcheck.questions import mixing
from sweepcheck.questions.check import page as check

if TYPE_CHECKING:
    from sweepcheck.questions.report.answer import Report


def summary(result: "Report", style: Style) -> list[Block]:
    blocks = [check.describe(result.check, style)[1], mixing.sentence(result.mixing, style)]
    if result.verdict == "not-applicable":
        blocks.insert(1, result.check.reason)
    if (allowed := result.bounds["theorem"].steps) is not None:
        blocks.append(f"At that ε the theorem allows {plural(allowed, 'step')}.")
    if result.out_of_reach:
        blocks.append(f"Out of reach: {', '.join(result.out_of_reach)}.")
    return blocks


def describe(result: "Report", style: Style) -> list[Block]:
    return [instance_line(result.instance, style), *summary(result, style), f"Wrote {result.path}."]
