"""The pages of a TV curve, of one law, and of the law of a few vertices."""

from collections.abc import Sequence
from fractions import Fraction

from exact.analyses.distribution import Distribution
from exact.analyses.marginals import Marginal, Orbit
from exact.instance import Instance
from sweepcheck.chains.chain import Curve
from sweepcheck.output.page import Page, Table
from sweepcheck.output.records import Records, fields
from sweepcheck.output.totals import states_line
from sweepcheck.output.words import Style, duration, instance_line, is_matrix, plural, state_word, target

_BRIEF = 5000
_OUTCOMES = 200
"""A marginal with more outcomes is listed by orbits."""


def page(result: Curve, style: Style) -> Page:
    instance, last = result.instance, result.curve[-1]
    length = duration(last.step, instance) if result.updates is None else plural(last.step, "step")
    blocks = _opening(result, f"After {length}", last.tv, style)
    columns = {"step": [str(point.step) for point in result.curve]}
    if result.updates is not None:
        blocks.append(f"Updates, in place of the sweep: {style.listing(result.updates)}.")
        columns["vertex"] = ["", *map(str, result.updates)]
    elif instance.scan != "random" and not is_matrix(instance):
        columns["sweep"] = ["" if row["sweep"] is None else str(row["sweep"]) for row in records(result)]
    columns["TV"] = [style.number(point.tv) for point in result.curve]
    if result.start == "worst":
        columns["worst start"] = [style.listing(point.start) for point in result.curve]
    blocks.append(Table(list(columns), list(zip(*columns.values(), strict=True))))
    if result.distribution is not None:
        title = f"The law after {plural(last.step, 'step')} from {style.listing(last.start)}"
        blocks.append(_law_table(instance, result.distribution, title, style))
    if any(style.is_rounded(point.tv) for point in result.curve):
        blocks.append("Every value is computed exactly; --exact writes out those marked ≈.")
    return blocks


def law_page(law: Distribution, style: Style) -> Page:
    instance = law.instance
    if law.steps is None:
        blocks: Page = [
            instance_line(instance, style),
            "The target law ρ.",
            states_line(instance, law.colorings, style),
        ]
    else:
        blocks = _opening(law, f"After {plural(law.steps, 'step')}", law.tv, style)
    if style.brief and law.colorings > _BRIEF:
        return [*blocks, "Ask for a probability or a marginal, or print the law to list it."]
    return [*blocks, _law_table(instance, law.lines(), "The law", style, started=law.steps is not None)]


def marginal_page(law: Marginal, style: Style) -> Page:
    instance, vertices, start, steps = law.subject
    when = (
        "under the target ρ"
        if start is None
        else f"after {plural(steps or 0, 'step')} from {style.start(start)}"
    )
    what = (
        f"joint law of the vertices {style.listing(vertices)}"
        if vertices[1:]
        else f"law of the vertex {vertices[0]}"
    )
    table = _law_table(instance, _outcomes(law), "", style, "outcome", started=start is not None)
    return [instance_line(instance, style), f"The {what}, {when}.", table]


def _outcomes(law: Marginal) -> list[Orbit]:
    if law.subject.instance.q ** len(law.subject.vertices) > _OUTCOMES:
        return law.orbits()
    return [Orbit(x if isinstance(x, tuple) else (x,), 1, p) for x, p in law.items()]


def _opening(result: Curve | Distribution, when: str, tv: Fraction, style: Style) -> Page:
    instance, start = result.instance, style.start(result.start or "")
    return [
        instance_line(instance, style),
        f"{when} from {start}, the TV distance to {target(instance)} is {style.number(tv)}.",
        *[states_line(instance, result.colorings, style)] * (not is_matrix(instance)),
    ]


def _law_table(
    instance: Instance, lines: Sequence[Orbit], title: str, style: Style, word: str = "", started: bool = True
) -> Table:
    word = word or state_word(instance)
    rows = [[style.listing(o.coloring), style.number(o.probability), style.number(o.count)] for o in lines]
    if all(line.count == 1 for line in lines):
        return Table([word, "probability"], [row[:2] for row in rows], title)
    values = "colours" if instance.is_classic else "interchangeable values"
    note = f"A line stands for every renaming of the {values}{' that the start does not use' * started}."
    return Table([word, "probability of each", f"{word}s"], rows, f"{title}. {note}" if title else note)


def records(result: Curve) -> Records:
    rows = fields(result.curve, "step", "tv", "start")
    if result.updates is not None:
        return [row | {"vertex": v} for row, v in zip(rows, [None, *result.updates], strict=True)]
    sweep = result.instance.sweep
    return [
        {"step": row["step"], "sweep": None if row["step"] % sweep else row["step"] // sweep} | row
        for row in rows
    ]


def law_records(law: Distribution) -> Records:
    return fields(law.lines(), "coloring", "count", "probability")


def marginal_records(law: Marginal) -> Records:
    """One vertex's outcome is its value, as in the mapping."""
    return [
        {
            "outcome": o.coloring if o.coloring[1:] else o.coloring[0],
            "count": o.count,
            "probability": o.probability,
        }
        for o in _outcomes(law)
    ]
