"""A document with mathematics in it, laid out for the terminal, as Markdown or as LaTeX."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from sweepcheck.output.blocks import Block, Style, Table
from sweepcheck.output.latex import escape
from sweepcheck.output.maths import Math
from sweepcheck.output.text import layout

WIDTH = 100

Sentence = Sequence[str | Math]


@dataclass(frozen=True)
class Heading:
    """Level 1 is the document's title."""

    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    parts: Sentence


@dataclass(frozen=True)
class Items:
    items: Sequence[Sentence]


Node = Heading | Paragraph | Items | Table | Math
"""A Math that stands alone is displayed on a line of its own."""


def paragraph(*parts: str | Math) -> Paragraph:
    return Paragraph(parts)


class Typeset:
    """What a result with a document offers. A notebook shows it as mathematics."""

    def document(self, style: Style) -> list[Node]:
        raise NotImplementedError

    def markdown(self) -> str:
        return as_markdown(self.document(Style()))

    def latex(self) -> str:
        """A whole document, for pdflatex."""
        return as_latex(self.document(Style()))

    def __str__(self) -> str:
        return layout(as_blocks(self.document(Style())))

    def _repr_markdown_(self) -> str:
        return self.markdown()


def as_blocks(nodes: Sequence[Node]) -> list[Block]:
    blocks: list[Block] = []
    indent = ""
    for node in nodes:
        match node:
            case Heading(text, 1):
                pass  # On a terminal the answer comes first.
            case Heading(text, level):
                indent = "  " * (level > 2)
                blocks.append(f"\n{text}" if indent else f"\n{text}\n{'═' * len(text)}")
            case Paragraph(parts):
                blocks.append(_wrap(parts, indent, indent))
            case Items(items):
                blocks += [_wrap(item, indent + "• ", indent + "  ") for item in items]
            case Math(text):
                blocks.append(f"{indent}    {text}")
            case Table():
                blocks.append(node)
    return blocks


def _wrap(parts: Sentence, first: str, rest: str) -> str:
    # A formula is never broken.
    text = "".join(part if isinstance(part, str) else part.text.replace(" ", "\0") for part in parts)
    lines = textwrap.wrap(
        text,
        WIDTH,
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return "\n".join(lines).replace("\0", " ")


def as_markdown(nodes: Sequence[Node]) -> str:
    def plain(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>$|#&~]", r"\\\g<0>", re.sub(r"\s", " ", text))

    def sentence(parts: Sentence) -> str:
        return "".join(plain(part) if isinstance(part, str) else f"${part.latex}$" for part in parts)

    def lines(node: Node) -> list[str]:
        match node:
            case Heading(text, level):
                return [f"{'#' * level} {plain(text)}"]
            case Paragraph(parts):
                return [sentence(parts)]
            case Items(items):
                return [f"- {sentence(item)}" for item in items]
            case Math(_, latex):
                return ["$$", latex, "$$"]
            case Table(header, rows, title):
                grid = [
                    f"| {' | '.join(map(plain, row))} |" for row in (header, ["---"] * len(header), *rows)
                ]
                return [plain(title), "", *grid] if title else grid

    return "\n\n".join("\n".join(lines(node)) for node in nodes) + "\n"


_PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,longtable}
\usepackage[margin=25mm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5ex}
\setlength{\lineskip}{1ex}
\raggedright
\begin{document}"""


def as_latex(nodes: Sequence[Node]) -> str:
    def sentence(parts: Sentence) -> str:
        return "".join(
            escape(part) if isinstance(part, str) else rf"$\displaystyle {part.latex}$" for part in parts
        )

    def lines(node: Node) -> list[str]:
        match node:
            case Heading(text, level):
                return [rf"\{'sub' * (level - 1)}section*{{{escape(text)}}}"]
            case Paragraph(parts):
                return [sentence(parts)]
            case Items(items):
                body = [rf"\item {sentence(item)}" for item in items]
                return [r"\begin{itemize}\setlength{\itemsep}{0pt}", *body, r"\end{itemize}"]
            case Math(_, latex):
                return [rf"\[ {latex} \]"]
            case Table(header, rows, title):
                head, *body = (" & ".join(map(escape, row)) + r" \\" for row in (header, *rows))
                begin = rf"\begin{{longtable}}{{{_columns(node)}}}"
                return [escape(title), begin, head + r" \hline \endhead", *body, r"\end{longtable}"]

    return "\n\n".join([_PREAMBLE, *("\n".join(lines(node)) for node in nodes), r"\end{document}"]) + "\n"


def _columns(table: Table) -> str:
    """Short columns take the room they need, and long ones share what is left."""
    long = [max(map(len, column)) > 30 for column in zip(table.header, *table.rows, strict=True)]
    return "".join(rf"p{{{0.55 / sum(long):.2f}\linewidth}}" if is_long else "l" for is_long in long)
