"""A transition matrix as a table, JSON data, CSV or LaTeX."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, Any

from exact.errors import TooLarge
from exact.graph import Coloring
from exact.rationals import digits
from sweepcheck.output.blocks import Block, Style, Table, instance_line, plural, steps_and_sweeps
from sweepcheck.output.data import to_data
from sweepcheck.output.latex import escape

if TYPE_CHECKING:
    from exact.analyses.matrix import TransitionMatrix

_EXACT = Style(exact=True)


@dataclass(frozen=True)
class View:
    """What to show: the matrix or just its row for `start`, and perhaps the single-site factors."""

    matrix: "TransitionMatrix"
    start: Coloring | None = None
    factors: bool = False

    def matrices(self) -> Sequence["TransitionMatrix"]:
        return [self.matrix, *(self.matrix.factors if self.factors else ())]

    def cells(
        self, matrix: "TransitionMatrix", text: Callable[[Fraction], str]
    ) -> list[tuple[Coloring, list[str]]]:
        """Each row's state and entries. Few entries differ, so each is written out once."""
        once = cache(lambda top, bottom: text(Fraction(top, bottom)))
        rows = (
            [(self.start, matrix.row(self.start).values())]
            if self.start
            else zip(matrix.states, matrix.rows, strict=True)
        )
        return [(x, [once(p.numerator, p.denominator) for p in row]) for x, row in rows]


def _name(matrix: "TransitionMatrix") -> str:
    if matrix.vertex is not None:
        return f"one step at vertex {matrix.vertex}"
    if matrix.instance.scan == "random":
        return plural(matrix.steps, "random step")
    return steps_and_sweeps(matrix.steps, matrix.instance.k)


def _sentence(view: View, style: Style) -> str:
    matrix = view.matrix
    over = f"{plural(len(matrix.states), 'proper colouring')}"
    if view.start:
        return f"The law after {_name(matrix)} from the start {style.listing(view.start)}, over {over}."
    return f"The matrix of {_name(matrix)}, over {over}. Rows are the from-state."


def describe(view: View, style: Style) -> list[Block]:
    blocks: list[Block] = [instance_line(view.matrix.instance, style), _sentence(view, style)]
    states = [style.listing(x) for x in view.matrix.states]
    for i, matrix in enumerate(view.matrices()):
        title, cells = f"Factor {i}: {_name(matrix)}" if i else "", view.cells(matrix, style.number)
        if view.start:
            blocks.append(
                Table(["colouring", "probability"], list(zip(states, cells[0][1], strict=True)), title)
            )
        else:
            blocks.append(
                Table(["from \\ to", *states], [[style.listing(x), *row] for x, row in cells], title)
            )
    return blocks


def data(view: View) -> dict[str, Any]:
    matrix = view.matrix
    first, *factors = ([row for _, row in view.cells(each, digits)] for each in view.matrices())
    head = {"instance": matrix.instance, "steps": matrix.steps, "vertex": matrix.vertex, "start": view.start}
    found: dict[str, Any] = to_data({**head, "states": matrix.states}) | {"rows": first}
    if view.factors:
        pairs = zip(matrix.factors, factors, strict=True)
        found["factors"] = [{"vertex": to_data(factor.vertex), "rows": rows} for factor, rows in pairs]
    return found


def as_csv(view: View) -> str:
    """With factors, a first column names each row's matrix. It begins with P, so a label is never a formula."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["matrix"] * view.factors + ["from", *map(_EXACT.listing, view.matrix.states)])
    for matrix in view.matrices():
        name = "P" if matrix.vertex is None else f"P_{matrix.vertex}"
        writer.writerows(
            [name] * view.factors + [_EXACT.listing(x), *row] for x, row in view.cells(matrix, digits)
        )
    return text.getvalue()


def as_latex(view: View) -> str:
    """A document that needs no package. Its page grows to fit, and the arrays can be pasted elsewhere."""

    def entry(p: Fraction) -> str:
        return (
            digits(p) if p.denominator == 1 else rf"\frac{{{digits(p.numerator)}}}{{{digits(p.denominator)}}}"
        )

    states = [_EXACT.listing(x) for x in view.matrix.states]
    texts = [instance_line(view.matrix.instance, _EXACT), _sentence(view, _EXACT)]
    lines = [rf"\hbox{{{escape(text)}}}" for text in texts]
    _require_fit(view, states)
    for i, matrix in enumerate(view.matrices()):
        if i:
            lines.append(rf"\bigskip\hbox{{{escape(f'Factor {i}: {_name(matrix)}')}}}")
        lines += [
            rf"\medskip\hbox{{$\begin{{array}}{{c|*{{{len(states)}}}{{c}}}}",
            " & ".join(["", *states]) + r" \\ \hline",
        ]
        lines += [" & ".join([_EXACT.listing(x), *row]) + r" \\" for x, row in view.cells(matrix, entry)]
        lines.append(r"\end{array}$}")
    return "\n".join([_PREAMBLE, *lines, _ENDING])


def _require_fit(view: View, states: Sequence[str]) -> None:
    """Refuse what pdflatex would stop at. The costs of a cell, in points and in words, are measured."""
    width = height = words = 0
    heading = 5 * max(map(len, states))
    for matrix in view.matrices():
        rows = [row for _, row in view.cells(matrix, digits)]
        columns = [states, *zip(*rows, strict=True)]
        longest = [max(len(p.rpartition("/")[2]) for p in column) for column in columns]
        width = max(width, sum(13 + max(heading, 4 * n) for n in longest))
        height += 18 * (len(rows) + 4)
        words += sum(90 + 170 * ("/" in p) + 2 * len(p) for row in [states, *rows] for p in row)
    if max(width, height) > _TEX_POINTS or words > _TEX_WORDS:
        raise TooLarge(
            f"pdflatex cannot set these entries for {plural(len(states), 'colouring')} on one page. "
            "Try a smaller instance, or --format csv."
        )


_TEX_POINTS = 15_000
_TEX_WORDS = 3_000_000
_PREAMBLE = r"""\documentclass{article}
\renewcommand{\arraystretch}{1.4}
\begin{document}
\setbox0\vbox{"""
_ENDING = r"""}
\ifdefined\pdfpagewidth \pdfpagewidth\dimexpr\wd0+2in\relax \pdfpageheight\dimexpr\ht0+\dp0+2in\relax \fi
\shipout\box0
\end{document}
"""
