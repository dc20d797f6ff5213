"""The report as HTML: the terminal's blocks, with pictures as SVG and formulas as MathML."""

import base64
import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import jinja2
from latex2mathml.converter import convert
from markupsafe import Markup

from exact.errors import TooLarge
from exact.rationals import digits
from sweepcheck.output import figures as plots
from sweepcheck.output.blocks import Block, Style, Table, instance_line, plural
from sweepcheck.output.document import Heading, Items, Node, Paragraph
from sweepcheck.output.maths import Math
from sweepcheck.questions import bounds
from sweepcheck.questions.audit import page as audit
from sweepcheck.questions.check import page as check
from sweepcheck.questions.curve import page as curve
from sweepcheck.questions.pictures import drawing
from sweepcheck.questions.report.summary import summary
from sweepcheck.questions.states import structure
from sweepcheck.questions.states.drawing import draw_coloring

if TYPE_CHECKING:
    from sweepcheck.questions.report.answer import Report

_PICTURE_SIZE = (5.8, 4.3)
_LISTED_EDGES = 300


@dataclass(frozen=True)
class Picture:
    source: str
    caption: str


@dataclass(frozen=True)
class OutOfReach:
    reason: str


Part = Block | Node | Picture | OutOfReach


def page(report: "Report", style: Style) -> str:
    def section(name: str, describe: Callable[[Any, Style], Sequence[Block]], *pictures: Part) -> list[Part]:
        if (result := getattr(report, name)) is None:
            return [OutOfReach(report.out_of_reach[name])]
        _, answer, *rest = describe(result, style)  # The page has the graph's line once, at the top.
        return [answer, *pictures, *rest]

    def picture(result: object, caption: str) -> list[Part]:
        return [] if result is None else [_picture(drawing(result), caption)]

    states = [
        *picture(report.matrix and report.structure, "Colourings are joined if they differ at one vertex."),
        *picture(report.matrix, "The matrix of one sweep, grouped by class."),
    ]
    decay = picture(report.curve, "Exact TV after each sweep, under the bounds that apply.")
    table = picture(report.bounds, "Each bound on TV, with a mark at the step by which it promises ε.")
    ladder = picture(report.audit, "The ladder from the true distance up to the theorem's bound.")
    sections = {
        "Graph": _graph(report, style),
        "Verdict": section("check", check.describe),
        "Structure": section("structure", structure.describe, *states),
        "Curve": _substitute_start(report) + section("curve", curve.describe, *decay),
        "Bounds": section("bounds", bounds.describe, *table),
        "Audit": section("audit", audit.describe, *ladder),
        "Derivation": _derivation(report, style),
    }
    return _template().render(
        title=f"The sweep on {plural(report.instance.k, 'vertex', 'vertices')} with q = {digits(report.instance.q)}",
        instance=instance_line(report.instance, style),
        verdict=report.verdict,
        summary=summary(report, style),
        sections=sections,
        version=version("sweepcheck"),
    )


def _graph(report: "Report", style: Style) -> list[Part]:
    graph, start = report.instance.graph, report.mixing.start
    which = "the slowest start found for this ε" if report.mixing.worst else "the start"
    caption = f"The graph, coloured with {which}: {style.listing(start)}."
    shown = graph.edges if style.exact or len(graph.edges) <= _LISTED_EDGES else graph.edges[:12]
    edges = ", ".join("–".join(style.listing([graph.labels[v]]) for v in edge) for edge in shown) or "none"
    if left := len(graph.edges) - len(shown):
        edges += f" and {left:,} more, which --exact lists"
    return [
        _picture(lambda ax: draw_coloring(graph, start, ax), caption),
        f"Vertices, as colourings list them: {style.listing(graph.labels)}.",
        f"Edges: {edges}.",
    ]


def _substitute_start(report: "Report") -> list[Part]:
    if report.curve and report.mixing.worst and report.curve.start != "worst":
        return ["The worst start is out of reach, so this is the curve of the slowest start that was found."]
    return []


def _derivation(report: "Report", style: Style) -> list[Part]:
    if report.derivation is None:
        return [OutOfReach(report.out_of_reach["derivation"])]
    return [node for node in report.derivation.document(style) if getattr(node, "level", 0) != 1]


def _picture(draw: plots.Draw, caption: str) -> Part:
    try:
        with warnings.catch_warnings():
            # The browser sets the text in its own fonts.
            warnings.filterwarnings("ignore", "Glyph .* missing from")
            svg = plots.image(draw, "svg", _PICTURE_SIZE, outlines=False)
    except TooLarge as refusal:
        return OutOfReach(str(refusal))
    return Picture(f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}", caption)


def _mathml(formula: Math, display: str = "inline") -> Markup:
    """Only the derivation's formulas come here. They hold symbols and numbers, and nothing of a user's."""
    latex = re.sub(r"\\log (?!\\left)", r"\\log\\,", formula.latex)  # Browsers leave no space after log.
    return Markup(re.sub(r' xmlns="[^"]*"', "", convert(latex, display=display)))


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("sweepcheck.questions.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["mathml"] = _mathml
    for kind in Heading, Items, Math, OutOfReach, Paragraph, Picture, Table:
        environment.tests[kind.__name__] = lambda part, kind=kind: isinstance(part, kind)
    return environment.get_template("report.html.jinja")
