"""A transition matrix, or one of its rows, written out."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from exact.analyses.matrix import TransitionMatrix
from exact.graph import Coloring
from sweepcheck.output.data import to_data
from sweepcheck.output.page import Matrix, Page, Table
from sweepcheck.output.records import Records
from sweepcheck.output.words import Style, duration, instance_line, plural, site_name, state_word

_EXACT = Style(exact=True)
_BRIEF = 300


@dataclass(frozen=True)
class MatrixView:
    """What to show: the matrix or just its row for `start`, and perhaps the single-site factors."""

    matrix: TransitionMatrix
    start: Coloring | None = None
    factors: bool = False

    def matrices(self) -> Sequence[TransitionMatrix]:
        return [self.matrix, *(self.matrix.factors if self.factors else ())]

    def lines(self, matrix: TransitionMatrix, style: Style) -> list[list[str]]:
        """Each row's state, then its entries. Few entries differ, so each is written out once."""
        once = cache(lambda top, bottom: style.number(Fraction(top, bottom)))
        rows = (
            [(self.start, matrix.row(self.start).values())]
            if self.start
            else zip(matrix.states, matrix.rows, strict=True)
        )
        return [[style.listing(x), *(once(p.numerator, p.denominator) for p in row)] for x, row in rows]


def _site(matrix: TransitionMatrix) -> str:
    return site_name(matrix.instance, matrix.vertex, _EXACT) if matrix.instance.blocks else str(matrix.vertex)


def name(matrix: TransitionMatrix) -> str:
    if matrix.parts:
        return f"a product of {plural(matrix.steps, 'step')}"
    if matrix.vertex is not None:
        site = f"{'block' if matrix.instance.blocks else 'vertex'} {_site(matrix)}"
        return f"{'one step' if matrix.steps == 1 else f'{matrix.steps} steps'} at {site}"
    if matrix.instance.scan == "random":
        return plural(matrix.steps, "random step")
    return duration(matrix.steps, matrix.instance)


def page(matrix: TransitionMatrix, style: Style) -> Page:
    return view_page(MatrixView(matrix), style)


def view_page(view: MatrixView, style: Style) -> Page:
    matrix = view.matrix
    word = state_word(matrix.instance)
    over = plural(len(matrix.states), word.replace("colouring", "proper colouring"))
    blocks: Page = [
        instance_line(matrix.instance, style),
        f"The law after {name(matrix)} from {style.start(view.start)}, over {over}."
        if view.start
        else f"The matrix of {name(matrix)}, over {over}. Rows are the from-state.",
    ]
    if style.brief and len(matrix.states) > _BRIEF:
        return [*blocks, "Ask for a row, or print the matrix to list its entries."]
    states = [style.listing(x) for x in matrix.states]
    for i, each in enumerate(view.matrices()):
        title, lines = f"Factor {i}: {name(each)}" if i else "", view.lines(each, style)
        if view.start:
            blocks.append(Table([word, "probability"], list(zip(states, lines[0][1:], strict=True)), title))
        else:
            blocks.append(Matrix(["from \\ to", *states], lines, title))
    return blocks


def records(matrix: TransitionMatrix) -> Records:
    """A row for each entry that is not 0."""
    return [
        {"from": x, "to": y, "probability": p}
        for x, row in zip(matrix.states, matrix.rows, strict=True)
        for y, p in zip(matrix.states, row, strict=True)
        if p
    ]


def view_records(view: MatrixView) -> Records:
    """The square table. With factors, a first column names each row's matrix."""
    header = ["from", *map(_EXACT.listing, view.matrix.states)]
    return [
        ({"matrix": "P" if each.vertex is None else f"P_{_site(each)}"} if view.factors else {})
        | dict(zip(header, line, strict=True))
        for each in view.matrices()
        for line in view.lines(each, _EXACT)
    ]


@to_data.register
def _(view: MatrixView) -> Any:
    matrix = view.matrix
    first, *factors = ([line[1:] for line in view.lines(each, _EXACT)] for each in view.matrices())
    head = {"instance": matrix.instance, "steps": matrix.steps, "vertex": matrix.vertex, "start": view.start}
    found = to_data({**head, "states": matrix.states}) | {"rows": first}
    if view.factors:
        pairs = zip(matrix.factors, factors, strict=True)
        found["factors"] = [{"vertex": to_data(factor.vertex), "rows": rows} for factor, rows in pairs]
    return found
