"""The pages of a TV curve and of one law."""

from collections.abc import Sequence
from fractions import Fraction

from exact.analyses.distribution import Distribution
from exact.analyses.marginals import Orbit
from sweepcheck.chains.chain import Curve
from sweepcheck.output.page import Page, Table
from sweepcheck.output.records import Records, fields
from sweepcheck.output.words import Style, duration, instance_line, plural

_BRIEF = 5000


def page(result: Curve, style: Style) -> Page:
    instance, last = result.instance, result.curve[-1]
    length = duration(last.step, instance) if result.updates is None else plural(last.step, "step")
    blocks = _opening(result, f"After {length}", last.tv, style)
    columns = {"step": [str(point.step) for point in result.curve]}
    if result.updates is not None:
        blocks.append(f"Updates, in place of the sweep: {style.listing(result.updates)}.")
        columns["vertex"] = ["", *map(str, result.updates)]
    elif instance.scan != "random":
        columns["sweep"] = ["" if p.step % instance.k else str(p.step // instance.k) for p in result.curve]
    columns["TV"] = [style.number(point.tv) for point in result.curve]
    if result.start == "worst":
        columns["worst start"] = [style.listing(point.start) for point in result.curve]
    blocks.append(Table(list(columns), list(zip(*columns.values(), strict=True))))
    if result.distribution is not None:
        title = f"The law after {plural(last.step, 'step')} from {style.listing(last.start)}"
        blocks.append(_law_table(result.distribution, result.colorings, title, style))
    if any(style.is_rounded(point.tv) for point in result.curve):
        blocks.append("Every value is computed exactly; --exact writes out those marked ≈.")
    return blocks


def law_page(law: Distribution, style: Style) -> Page:
    blocks = _opening(law, f"After {plural(law.steps or 0, 'step')}", law.tv, style)
    if style.brief and law.colorings > _BRIEF:
        return [*blocks, "Ask for a probability, or print the law to list it."]
    return [*blocks, _law_table(law.lines(), law.colorings, "The law", style)]


def _opening(result: Curve | Distribution, when: str, tv: Fraction, style: Style) -> Page:
    return [
        instance_line(result.instance, style),
        f"{when} from {style.start(result.start or 'ρ')}, the TV distance to the uniform law is {style.number(tv)}.",
        f"Proper colourings: {style.number(result.colorings)}.",
    ]


def _law_table(lines: Sequence[Orbit], states: int, title: str, style: Style) -> Table:
    rows = [[style.listing(o.coloring), style.number(o.probability), style.number(o.count)] for o in lines]
    if len(rows) == states:
        return Table(["colouring", "probability"], [row[:2] for row in rows], title)
    title += ". A line stands for every renaming of the colours that the start does not use."
    return Table(["colouring", "probability of each", "colourings"], rows, title)


def records(result: Curve) -> Records:
    rows = fields(result.curve, "step", "tv", "start")
    if result.updates is not None:
        return [row | {"vertex": v} for row, v in zip(rows, [None, *result.updates], strict=True)]
    sweep = result.instance.k
    return [
        {"step": row["step"], "sweep": None if row["step"] % sweep else row["step"] // sweep} | row
        for row in rows
    ]


def law_records(law: Distribution) -> Records:
    return fields(law.lines(), "coloring", "count", "probability")
