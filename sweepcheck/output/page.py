"""A page is a list of blocks: sentences, tables, formulas and pictures.

`text`, `markdown`, `html` and `latex` each write any page. All strings here are plain text, which the writers
escape. By convention a page opens with the instance, and its second block is the answer in a sentence.
"""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Math:
    """A formula. `latex` is for math mode, without delimiters. As a block, it is set on a line of its own."""

    text: str
    latex: str

    def __add__(self, other: "Math") -> "Math":
        return Math(self.text + other.text, self.latex + other.latex)

    def join(self, parts: Sequence["Math"]) -> "Math":
        return Math(self.text.join(p.text for p in parts), self.latex.join(p.latex for p in parts))

    def inside(self, text: str, latex: str) -> "Math":
        """This, in place of the @ in each pattern."""
        return Math(text.replace("@", self.text), latex.replace("@", self.latex))


RELATIONS = {
    "<": Math(" < ", " < "), "<=": Math(" ≤ ", r" \le "), "==": Math(" = ", " = "),
    ">": Math(" > ", " > "), ">=": Math(" ≥ ", r" \ge "), "!=": Math(" ≠ ", r" \ne "),
}  # fmt: skip

Sentence = Sequence[str | Math]


@dataclass(frozen=True)
class Heading:
    """Level 1 is the page's title."""

    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    """Prose, which a terminal wraps. A plain string stays on one line, so that it can be copied whole."""

    parts: Sentence


@dataclass(frozen=True)
class Items:
    items: Sequence[Sentence]


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    title: str = ""


class Matrix(Table):
    """A table of states against states. LaTeX sets it as an array, on a page that grows to fit."""


@dataclass(frozen=True)
class Picture:
    """Only HTML shows the picture. The other forms give its caption."""

    svg: bytes
    caption: str


Block = str | Math | Heading | Paragraph | Items | Table | Picture
Page = list[Block]


def paragraph(*parts: str | Math) -> Paragraph:
    return Paragraph(parts)


def abridged(table: Table, rows: int, columns: int = 10**9) -> Table:
    """The table with its middle rows and its last columns left out, if it has more than that many."""
    lines = [table.header, *table.rows]
    if len(table.rows) > rows:
        lines[1 + rows // 2 : -5] = [["…"] * len(table.header)]
    if len(table.header) > columns:
        lines = [[*line[:columns], "…"] for line in lines]
    return type(table)(lines[0], lines[1:], table.title)
