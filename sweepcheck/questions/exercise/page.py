"""The page of the stationarity exercise: the answer, the general solution, and the example."""

from collections.abc import Iterable
from fractions import Fraction

from exact.instance import Instance
from sweepcheck.output.maths import equals
from sweepcheck.output.page import Heading, Math, Page, Paragraph, Table, paragraph
from sweepcheck.output.words import Style, instance_line, plural
from sweepcheck.questions.exercise.answer import Example, Exercise
from sweepcheck.questions.exercise.solution import say, solution

MATRIX = 12
"""The most states whose matrix fits on a page."""


def page(result: Exercise, style: Style) -> Page:
    target = "The uniform distribution" if result.setting.model == "colorings" else "The target"
    blocks: Page = [Heading(f"{target} is stationary", 1)]
    if result.instance:
        blocks += [paragraph(instance_line(result.instance, style)), _answer(result)]
    blocks += solution(result.setting, result.steps)
    if result.instance and result.example:
        blocks += _example(result.instance, result.example, style)
    return blocks


def _answer(result: Exercise) -> Paragraph:
    if result.example is None:
        return paragraph(
            f"The solution below covers this graph, but it is too large to work through: {result.refusal}"
        )
    return paragraph(
        f"ρ is {'' if result.example.stationary else 'not '}stationary, and the sweep is "
        f"{'' if result.example.reversible else 'not '}reversible. The general solution comes "
        "first, then this graph."
    )


def _example(instance: Instance, example: Example, style: Style) -> Page:
    z = example.colorings
    rows = [
        [
            str(at.vertex),
            style.number(fibres.size),
            style.number(fibres.count),
            style.number(Fraction(1, z * fibres.size)),
            "holds" if at.balanced else "fails",
        ]
        for at in example.vertices
        for fibres in at.fibres
    ]
    nodes: Page = [
        Heading("On this graph"),
        paragraph(
            f"It has {plural(z, 'proper colouring')}, each written as its colours at the vertices "
            f"{style.listing(instance.graph.labels)}. Within a fibre of size n, 1/(Zn) flows each way."
        ),
        Table(["vertex", "fibre size", "fibres", "flow", "detailed balance"], rows),
    ]
    for at in example.vertices:
        if at.members:
            fibres = "  ".join("{" + " ".join(_states(fibre, style)) + "}" for fibre in at.members)
            nodes.append(paragraph(f"The fibres at {at.vertex}: {fibres}"))
    return nodes + _stationary(example, style) + _reversible(example, style)


def _states(colorings: Iterable[tuple[int, ...]], style: Style) -> list[str]:
    return [f"({style.listing(x)})" for x in colorings]


def _stationary(example: Example, style: Style) -> Page:
    nodes: Page = [Heading("The sweep", 3)]
    if not example.stationary:
        return [*nodes, say("Here $ρP ≠ ρ$.")]
    if example.states is None or example.rows is None or example.after is None:
        return [*nodes, say("Detailed balance was checked in every fibre, so $ρP = ρ$ by parts 3 and 4.")]
    if example.colorings <= MATRIX:
        states = _states(example.states, style)
        numbered = [f"{n} {state}" for n, state in enumerate(states, 1)]
        lines = zip([*numbered, "ρP"], [*example.rows, example.after], strict=True)
        header = ["P, from \\ to", *(str(n) for n in range(1, len(states) + 1))]
        nodes.append(Table(header, [[label, *map(style.number, row)] for label, row in lines]))
    each = equals(Math("(ρP)(y)", r"(\rho P)(y)"), example.after[0], style)
    return [
        *nodes,
        paragraph(
            "Multiplying out gives ",
            each,
            " for every colouring y, so ",
            Math("ρP = ρ", r"\rho P = \rho"),
            ".",
        ),
    ]


def _reversible(example: Example, style: Style) -> Page:
    heading = Heading("Is the sweep reversible?", 3)
    if example.reversible:
        return [heading, say("Here it happens to be: $P(x,y) = P(y,x)$ for all colourings $x$ and $y$.")]
    if (pair := example.witness) is None:
        return [heading, paragraph("No.")]
    x, y = (f"({Style(exact=True).listing(state)})" for state in (pair.x, pair.y))
    return [
        heading,
        paragraph(
            f"No. For x = {x} and y = {y}, ",
            equals(Math("P(x,y)", "P(x,y)"), pair.forward, style),
            " but ",
            equals(Math("P(y,x)", "P(y,x)"), pair.backward, style),
            ". Since ρ(x) = ρ(y), the two flows differ.",
        ),
    ]
