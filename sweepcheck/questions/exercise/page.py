"""The page of the stationarity exercise: the answer, the general solution, and the example."""

from exact.graph import Coloring
from exact.instance import Instance
from sweepcheck.output.maths import equals, prose
from sweepcheck.output.page import Heading, Math, Page, Table, paragraph
from sweepcheck.output.words import Style, instance_line, plural, site_name
from sweepcheck.questions.exercise.answer import Exercise
from sweepcheck.questions.exercise.example import Example
from sweepcheck.questions.exercise.solution import say, solution

MATRIX = 12
"""The most states whose matrix fits on a page."""


def page(result: Exercise, style: Style) -> Page:
    uniform = result.setting and result.setting.model == "colorings"
    blocks: Page = [Heading("The uniform distribution is stationary" if uniform else "Is ρ stationary?", 1)]
    if result.instance:
        blocks += [instance_line(result.instance, style), paragraph(_answer(result, result.instance))]
    if result.setting:
        blocks += solution(result.setting, result.steps)
    if result.instance and result.example:
        blocks += _steps(result.instance, result.example, style)
        blocks += _stationary(result.example, style) + _reversible(result.example, style)
    return blocks


def _answer(result: Exercise, instance: Instance) -> str:
    if result.example is None:
        covered = "The solution below covers this graph, but it" if result.setting else "This graph"
        return f"{covered} is too large to work through: {result.refusal}"
    found = (
        f"ρ is {'' if result.example.stationary else 'not '}stationary, and the "
        f"{'sweep' if instance.scan == 'sweep' else 'scan'} is {'' if result.example.reversible else 'not '}reversible."
    )
    if result.setting:
        return f"{found} The general solution comes first, then this graph."
    return f"{found} Your own rule has no general solution, so that is known only for this graph."


def _state(x: Coloring, style: Style) -> str:
    return f"({style.listing(x)})"


def _steps(instance: Instance, example: Example, style: Style) -> Page:
    sites = [(site_name(instance, at.vertex, style), at) for at in example.vertices]
    blocks: Page = [
        Heading("On this graph"),
        paragraph(
            f"It has {plural(example.colorings, 'state')}, each written as its values at the vertices "
            f"{style.listing(instance.graph.labels)}."
        ),
    ]
    census = [[site, style.number(f.size), style.number(f.count)] for site, at in sites for f in at.fibres]
    blocks += [Table(["site", "fibre size", "fibres"], census)] if census else []
    for site, at in sites:
        fibres = ["{" + " ".join(_state(x, style) for x in fibre) + "}" for fibre in at.members or ()]
        blocks += [paragraph(f"The fibres at {site}: {'  '.join(fibres)}")] if fibres else []

    rows = []
    for site, at in sites:
        cells = [""] * 6
        if f := at.flow:
            cells = [_state(f.x, style), _state(f.y, style)]
            cells += map(style.number, (f.rho_x, f.forward, f.rho_y, f.backward))
        rows.append([site, *cells, {True: "holds", False: "fails", None: "not known"}[at.balanced]])
    if example.states:
        scope = "Detailed balance was checked for every pair of states."
    elif instance.rule.reversible:
        scope = "Detailed balance holds by part 2. There are too many states to write out every pair."
    else:
        scope = "There are too many states to check detailed balance for every pair."
    header = ["site", "x", "y", "ρ(x)", "P_v(x,y)", "ρ(y)", "P_v(y,x)", "detailed balance"]
    table = Table(header, rows, "One pair for each site")
    if not any(at.flow for at in example.vertices):
        table = Table([header[0], header[-1]], [[row[0], row[-1]] for row in rows])
    return [*blocks, Heading("Each step", 3), paragraph(scope), table]


def _stationary(example: Example, style: Style) -> Page:
    blocks: Page = [Heading("The matrix P", 3)]
    if example.states and example.rho and example.rows and example.after and example.colorings <= MATRIX:
        labels = [f"{n} {_state(x, style)}" for n, x in enumerate(example.states, 1)]
        lines = zip([*labels, "ρ", "ρP"], [*example.rows, example.rho, example.after], strict=True)
        header = ["P, from \\ to", *(str(n) for n in range(1, len(labels) + 1))]
        blocks.append(Table(header, [[label, *map(style.number, row)] for label, row in lines]))
    if example.stationary:
        how = "Multiplying out" if example.rows else "Pushing $ρ$ through each step in exact arithmetic"
        return [*blocks, say(f"{how} gives $ρP = ρ$.")]
    if not example.moved:
        return [*blocks, say("Here $ρP ≠ ρ$.")]
    y, before, after = example.moved
    values = (
        equals(Math("ρ(y)", r"\rho(y)"), before, style),
        equals(Math("(ρP)(y)", r"(\rho P)(y)"), after, style),
    )
    return [
        *blocks,
        paragraph(
            *prose("Here $ρP ≠ ρ$."), f" For y = {_state(y, style)}, ", values[0], " but ", values[1], "."
        ),
    ]


def _reversible(example: Example, style: Style) -> Page:
    heading = Heading("Is P reversible?", 3)
    if example.reversible:
        return [heading, say("Yes: $ρ(x)·P(x,y) = ρ(y)·P(y,x)$ for all states $x$ and $y$.")]
    if (f := example.witness) is None:
        return [heading, paragraph("No.")]
    x, y = (_state(state, Style(exact=True)) for state in (f.x, f.y))
    forth = equals(Math("ρ(x)·P(x,y)", r"\rho(x)\,P(x,y)"), f.rho_x * f.forward, style)
    back = equals(Math("ρ(y)·P(y,x)", r"\rho(y)\,P(y,x)"), f.rho_y * f.backward, style)
    return [heading, paragraph(f"No. For x = {x} and y = {y}, ", forth, " but ", back, ".")]
