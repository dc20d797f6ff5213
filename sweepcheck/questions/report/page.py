"""The report: its summary, and the HTML file made of the other questions' pages and pictures."""

import warnings
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Any

from exact.errors import TooLarge
from exact.instance import Instance
from exact.rationals import digits
from sweepcheck.output import figures, html
from sweepcheck.output.page import Block, Heading, Page, Picture
from sweepcheck.output.words import Style, capital, instance_line, is_matrix, period_name, plural, state_word
from sweepcheck.questions import bounds, mixing
from sweepcheck.questions.audit import page as audit
from sweepcheck.questions.audit.picture import draw_ladder
from sweepcheck.questions.check import page as check
from sweepcheck.questions.check.answer import is_the_theorems
from sweepcheck.questions.curve import page as curve
from sweepcheck.questions.curve.picture import draw_bounds, draw_curve
from sweepcheck.questions.proof.derivation import page as derivation_page
from sweepcheck.questions.report.result import Report
from sweepcheck.questions.states import structure
from sweepcheck.questions.states.drawing import draw_coloring
from sweepcheck.questions.states.picture import draw_matrix, draw_moves

_PICTURE_SIZE = (5.8, 4.3)
_LISTED_EDGES = 300
_FOOTER = """A step updates one site, a vertex or a block, and a sweep has as many steps as there are sites.
ρ is the target law, which for colourings is uniform, and TV the total variation distance to it. A number marked ≈ is
rounded, and pictures are drawn in floating point. Theorem 8.1 is from Häggström's <cite>Finite Markov Chains and
Algorithmic Applications</cite>."""


def page(report: Report, style: Style) -> Page:
    written = [f"Wrote {report.path}."] if report.path else []
    return [instance_line(report.instance, style), *_summary(report, style), *written]


def _summary(report: Report, style: Style) -> Page:
    if not is_the_theorems(report.instance):
        return [mixing.sentence(report.mixing, style), *_gaps(report)]
    blocks = [check.page(report.check, style)[1], mixing.sentence(report.mixing, style)]
    if report.verdict == "not-applicable":
        blocks.insert(1, report.check.reason)
    if (allowed := report.bounds["theorem"].steps) is not None:
        blocks.append(f"At that ε the theorem allows {plural(allowed, 'step')}.")
    return blocks + _gaps(report)


def _gaps(report: Report) -> Page:
    return [f"Out of reach: {', '.join(report.out_of_reach)}."] if report.out_of_reach else []


def _title(instance: Instance) -> str:
    size = plural(instance.k, "vertex", "vertices")
    if is_the_theorems(instance):
        return f"The sweep on {size} with q = {digits(instance.q)}"
    return capital(instance.model.describe()) + f" on {size}" * (not is_matrix(instance))


def as_html(report: Report, style: Style) -> str:
    instance, sections = report.instance, _sections(report, style)
    title = _title(instance)
    verdict = report.verdict if is_the_theorems(instance) else ""
    links = "".join(f'<a href="#{name.lower()}">{name}</a>' for name in sections)
    body = [
        f"<header>\n{html.fragment([Heading(title, 1), instance_line(instance, style)])}",
        f'<div class="summary {verdict}">\n{html.fragment(_summary(report, style))}\n</div>',
        f"<nav>{links}</nav>\n</header>\n<main>",
        *(
            f'<section id="{name.lower()}">\n<h2>{name}</h2>\n{html.fragment(blocks, below=1)}\n</section>'
            for name, blocks in sections.items()
        ),
        f"</main>\n<footer>Written by sweepcheck {version('sweepcheck')}. {_FOOTER}</footer>",
    ]
    return html.document(title, "\n".join(body))


def _sections(report: Report, style: Style) -> dict[str, Page]:
    def section(name: str, page: Callable[[Any, Style], Page], *pictures: Block) -> Page:
        if (result := getattr(report, name)) is None:
            return [f"Out of reach: {report.out_of_reach[name]}"] if name in report.out_of_reach else []
        _, answer, *rest = page(result, style)  # The report has its own opening.
        return [answer, *pictures, *rest]

    def picture(draw: Callable[[Any, Any], None], result: object, caption: str) -> Page:
        return [] if result is None else [_picture(partial(draw, result), caption)]

    states = [
        *picture(
            draw_moves,
            report.matrix and report.structure,
            "States are joined if one step can lead from one to the other.",
        ),
        *picture(
            draw_matrix, report.matrix, f"The matrix of {period_name(report.instance)}, grouped by class."
        ),
    ]
    decay = picture(draw_curve, report.curve, "Exact TV after each sweep, under the bounds that apply.")
    table = picture(
        draw_bounds, report.bounds, "Each bound on TV, with a mark at the step by which it promises ε."
    )
    ladder = picture(
        draw_ladder, report.audit, "The ladder from the true distance up to the theorem's bound."
    )
    sections = {
        "Graph": [] if is_matrix(report.instance) else _graph(report, style),
        "Verdict": section("check", check.page) if is_the_theorems(report.instance) else [],
        "Structure": section("structure", structure.page, *states),
        "Curve": _substitute_start(report) + section("curve", curve.page, *decay),
        "Bounds": section("bounds", bounds.page, *table),
        "Audit": section("audit", audit.page, *ladder),
        "Derivation": section("derivation", derivation_page),
    }
    return {name: blocks for name, blocks in sections.items() if blocks}


def _graph(report: Report, style: Style) -> Page:
    graph, start = report.instance.graph, report.mixing.start
    which = "the slowest start found for this ε" if report.mixing.worst else "the start"
    caption = f"The graph, coloured with {which}: {style.listing(start)}."
    shown = graph.edges if style.exact or len(graph.edges) <= _LISTED_EDGES else graph.edges[:12]
    edges = ", ".join("–".join(style.listing([graph.labels[v]]) for v in edge) for edge in shown) or "none"
    if left := len(graph.edges) - len(shown):
        edges += f" and {left:,} more, which --exact lists"
    return [
        _picture(lambda ax: draw_coloring(graph, start, ax), caption),
        f"Vertices, as {state_word(report.instance)}s list them: {style.listing(graph.labels)}.",
        f"Edges: {edges}.",
    ]


def _substitute_start(report: Report) -> Page:
    if report.curve and report.mixing.worst and report.curve.start != "worst":
        return ["The worst start is out of reach, so this is the curve of the slowest start that was found."]
    return []


def _picture(draw: figures.Draw, caption: str) -> Block:
    try:
        with warnings.catch_warnings():
            # The browser sets the text in its own fonts.
            warnings.filterwarnings("ignore", "Glyph .* missing from")
            return Picture(figures.image(draw, "svg", _PICTURE_SIZE, outlines=False), caption)
    except TooLarge as refusal:
        return f"Out of reach: {refusal}"
