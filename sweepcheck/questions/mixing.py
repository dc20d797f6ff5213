"""A mixing time, for people."""

from exact.analyses.mixing import MixingTime
from sweepcheck.output.page import Page
from sweepcheck.output.records import Records, fields
from sweepcheck.output.words import Style, duration, instance_line, plural


def needed(result: MixingTime) -> str:
    """`exactly 9 steps (2 sweeps and 1 step)`, `between 23 and 27 steps`, or `never`."""
    if result.lower is None:
        return "never"
    if result.steps is None:
        if result.upper is None:
            return f"at least {plural(result.lower, 'step')}"
        return f"between {result.lower} and {plural(result.upper, 'step')}"
    return f"exactly {duration(result.steps, result.instance)}"


def sentence(result: MixingTime, style: Style) -> str:
    start = style.start("worst" if result.worst else result.start)
    within = f"within ε {style.equals(result.eps)} of the uniform law"
    if result.limit is not None:
        return f"From {start} the chain never comes {within}: TV falls only to {style.number(result.limit)}."
    proved = " (a proved bracket)" if result.status == "bracket" else ""
    if result.upper is None:
        proved = ". No upper end is proved, so it may never get there"
    return f"From {start} the chain needs {needed(result)} to come {within}{proved}."


def evidence(result: MixingTime, style: Style) -> Page:
    blocks: Page = []
    start = style.listing(result.start)
    if result.worst and result.status == "bracket":
        blocks.append(f"The start {start} needs at least {plural(result.lower or 0, 'step')}.")
    elif result.worst:
        blocks.append(f"A worst start: {start}.")
    blocks.append(f"Proved by: {result.method}.")
    if result.reason:
        blocks.append(f"Why not exact: {result.reason}")
    return blocks


def page(result: MixingTime, style: Style) -> Page:
    return [instance_line(result.instance, style), sentence(result, style), *evidence(result, style)]


def records(result: MixingTime) -> Records:
    return fields([result], "eps", "status", "steps", "lower", "upper", "limit", "start")
