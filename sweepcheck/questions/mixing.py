"""A mixing time, for people."""

from decimal import MAX_EMAX, ROUND_CEILING, Context

from exact.analyses.mixing import MixingTime
from sweepcheck.output.page import Page
from sweepcheck.output.records import Records, fields
from sweepcheck.output.words import Style, duration, instance_line, plural, target


def rounded_up(steps: int) -> str:
    """An upper end, shortened if it is too long to read."""
    return (
        str(steps)
        if steps < 10**15
        else f"{Context(3, ROUND_CEILING, Emax=MAX_EMAX).create_decimal(steps):.2e}"
    )


def needed(result: MixingTime) -> str:
    """`exactly 9 steps (2 sweeps and 1 step)`, `between 23 and 27 steps`, or `never`."""
    if result.lower is None:
        return "never"
    if result.steps is None:
        if result.upper is None:
            return f"at least {plural(result.lower, 'step')}"
        if result.upper >= 10**15:
            return f"between {result.lower} and {rounded_up(result.upper)} steps"
        return f"between {result.lower} and {plural(result.upper, 'step')}"
    return f"exactly {duration(result.steps, result.instance)}"


def sentence(result: MixingTime, style: Style) -> str:
    start = style.start("worst" if result.worst else result.start)
    within = f"within ε {style.equals(result.eps)} of {target(result.instance)}"
    if result.status == "never":
        late = "in the long run " * (result.below == "limit")  # Such a TV need not fall steadily.
        return f"From {start} the chain never comes {within}: {late}TV falls only to {style.number(result.limit or 0)}."
    proved = " (a proved bracket)" if result.status == "bracket" else ""
    if result.upper is None:
        proved = (
            ". It does get there, but no upper end is proved"
            if result.finite
            else ". No upper end is proved, so it may never get there"
        )
    return f"From {start} the chain needs {needed(result)} to come {within}{proved}."


def evidence(result: MixingTime, style: Style) -> Page:
    blocks: Page = []
    start = style.listing(result.start)
    if result.worst and result.status == "bracket":
        blocks.append(f"The start {start} needs at least {plural(result.lower or 0, 'step')}.")
    elif result.worst:
        blocks.append(f"A worst start: {start}.")
    blocks.append(f"Proved by: {result.method}.")
    if result.instance.schedule.stride > 1 and result.status != "never":
        blocks.append(
            "Only whole sweeps count: under this scan TV is known to fall only from one to the next."
        )
    if result.reason and result.status == "exact":
        late = "" if result.limit is None else f" In the long run it falls to {style.number(result.limit)}."
        blocks.append(f"This is only the first such step: {result.reason}.{late}")
    elif result.reason:
        blocks.append(f"Why not exact: {result.reason}")
    return blocks


def page(result: MixingTime, style: Style) -> Page:
    return [instance_line(result.instance, style), sentence(result, style), *evidence(result, style)]


def records(result: MixingTime) -> Records:
    return fields([result], "eps", "status", "steps", "lower", "upper", "limit", "start")
