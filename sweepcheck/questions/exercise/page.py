"""The worked solution of the stationarity exercise, and its example."""

from collections.abc import Iterable
from fractions import Fraction
from typing import TYPE_CHECKING

from exact.instance import Instance
from sweepcheck.output.maths import equals, formula
from sweepcheck.output.page import RELATIONS, Heading, Items, Math, Page, Paragraph, Table, paragraph
from sweepcheck.output.words import Style, instance_line, plural
from symbolic.proof.stationarity import Identity

if TYPE_CHECKING:
    from sweepcheck.questions.exercise.answer import Example, Exercise

MATRIX = 12
"""The most states whose matrix fits on a page."""


def _prose(text: str) -> Paragraph:
    """Our own text, with mathematics between dollar signs as it reads on a terminal."""
    return Paragraph([_math(part) if n % 2 else part for n, part in enumerate(text.split("$")) if part])


_LATEX = str.maketrans(
    {"ρ": r"\rho ", "≥": r"\ge ", "≠": r"\ne ", "∼": r"\sim ", "·": r"\,", "⋯": r"\cdots ", "…": r"\ldots "}
    | {"₁": "_1", "₂": "_2", "−": "-"}
)


def _math(text: str) -> Math:
    return Math(text, text.translate(_LATEX))


def _algebra(step: Identity) -> Page:
    line = RELATIONS["=="].join([formula(term) for term in step.terms])
    return [line] if step.verified else [line, paragraph("sympy finds that this line is FALSE.")]


def page(result: "Exercise", style: Style) -> Page:
    nodes: Page = [Heading("The uniform distribution is stationary", 1)]
    if result.instance:
        nodes += [paragraph(instance_line(result.instance, style)), _answer(result)]
    nodes += _solution(*result.steps)
    if result.instance and result.example:
        nodes += _example(result.instance, result.example, style)
    return nodes


def _answer(result: "Exercise") -> Paragraph:
    if result.example is None:
        return paragraph(
            f"The solution below covers this graph, but it is too large to work through: {result.refusal}"
        )
    return paragraph(
        f"ρ is {'' if result.example.stationary else 'not '}stationary, and the sweep is "
        f"{'' if result.example.reversible else 'not '}reversible. The general solution comes "
        "first, then this graph."
    )


def _solution(balance: Identity, step: Identity, sweep: Identity) -> Page:
    checked = all(identity.verified for identity in (balance, step, sweep))
    return [
        Heading("The exercise"),
        _prose(
            "Take any graph with $k$ vertices, and any $q$ for which it has a proper colouring. Let $ρ$ give "
            "probability $1/Z$ to each of its $Z$ proper colourings. A step at the vertex $v$ recolours $v$ "
            "uniformly among its free colours: those that no neighbour has. Call the matrix of that step "
            "$P_v$, with a row for the colouring before and a column for the colouring after. A sweep takes "
            "one step at each vertex in a fixed order, so its matrix $P$ is the product of the $P_v$ in that "
            "order."
        ),
        _prose("Show that $ρP = ρ$: a colouring drawn from $ρ$ still has the law $ρ$ after a sweep."),
        Heading("Solution"),
        Heading("1. A step stays in a fibre", 3),
        _prose(
            "Fix $v$. Write $x ∼ y$ if the proper colourings $x$ and $y$ agree everywhere except perhaps at "
            "$v$. This sorts the colourings into groups, the fibres at $v$. The free colours at $v$ depend "
            "only on the neighbours of $v$, so all colourings in a fibre have the same free colours, say $n$ "
            "of them. The colour that $v$ has now is free, so $n ≥ 1$. Each free colour gives one member of "
            "the fibre, so the fibre has $n$ members, and the step picks one uniformly: $P_v(x,y) = 1/n$ if "
            "$x ∼ y$, and otherwise $P_v(x,y) = 0$."
        ),
        Heading("2. Each step is in detailed balance", 3),
        _prose("If $x ∼ y$, the same $n$ serves in both directions:"),
        *_algebra(balance),
        _prose(
            "For any other pair both ends are 0. So as much probability flows from $x$ to $y$ as flows back."
        ),
        Heading("3. So each step keeps ρ", 3),
        _prose(
            "The probability of $y$ after the step is all that flows into it from its fibre. Turn each flow "
            "round by detailed balance, and use that $n$ terms of $1/n$ add up to 1:"
        ),
        *_algebra(step),
        _prose("That is $ρP_v = ρ$."),
        Heading("4. So a sweep keeps ρ", 3),
        _prose(
            "Use induction on the number of steps. Let $Q$ be the product of the steps so far, at first the "
            "identity matrix, and suppose that $ρQ = ρ$. If the next step is at $v$, then"
        ),
        *_algebra(sweep),
        _prose(
            "The first bracket is 0 by the supposition, and the second by part 3. After $k$ steps $Q = P$, "
            "so "
            "$ρP = ρ$." + " sympy has checked the three displayed lines, for all $n$ and $Z$." * checked
        ),
        Heading("What this does not show"),
        Items(
            [
                _prose(
                    "The sweep itself need not be in detailed balance. Each $P_v$ is symmetric, so the "
                    "transpose of $P$ is the sweep in reverse order, which is usually another matrix. That "
                    "is why part 2 is about one step."
                ).parts,
                _prose(
                    "The chain need not converge to $ρ$. On a triangle with $q = 3$ no vertex can ever "
                    "change colour, and every distribution is stationary. Convergence needs irreducibility "
                    "too."
                ).parts,
            ]
        ),
    ]


def _example(instance: Instance, example: "Example", style: Style) -> Page:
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


def _stationary(example: "Example", style: Style) -> Page:
    nodes: Page = [Heading("The sweep", 3)]
    if not example.stationary:
        return [*nodes, _prose("Here $ρP ≠ ρ$.")]
    if example.states is None or example.rows is None or example.after is None:
        return [*nodes, _prose("Detailed balance was checked in every fibre, so $ρP = ρ$ by parts 3 and 4.")]
    if example.colorings <= MATRIX:
        states = _states(example.states, style)
        numbered = [f"{n} {state}" for n, state in enumerate(states, 1)]
        lines = zip([*numbered, "ρP"], [*example.rows, example.after], strict=True)
        header = ["P, from \\ to", *(str(n) for n in range(1, len(states) + 1))]
        nodes.append(Table(header, [[label, *map(style.number, row)] for label, row in lines]))
    each = equals(_math("(ρP)(y)"), example.after[0], style)
    return [
        *nodes,
        paragraph("Multiplying out gives ", each, " for every colouring y, so ", _math("ρP = ρ"), "."),
    ]


def _reversible(example: "Example", style: Style) -> Page:
    heading = Heading("Is the sweep reversible?", 3)
    if example.reversible:
        return [heading, _prose("Here it happens to be: $P(x,y) = P(y,x)$ for all colourings $x$ and $y$.")]
    if (pair := example.witness) is None:
        return [heading, paragraph("No.")]
    x, y = (f"({Style(exact=True).listing(state)})" for state in (pair.x, pair.y))
    return [
        heading,
        paragraph(
            f"No. For x = {x} and y = {y}, ",
            equals(_math("P(x,y)"), pair.forward, style),
            " but ",
            equals(_math("P(y,x)"), pair.backward, style),
            ". Since ρ(x) = ρ(y), the two flows differ.",
        ),
    ]
