"""A page as text for the terminal. Numbers and formulas are never cut, so that they can be copied whole."""

import textwrap
from collections.abc import Sequence

from sweepcheck.output.page import Heading, Items, Math, Page, Paragraph, Picture, Sentence, Table

WIDTH = 100


def write(page: Page) -> str:
    lines: list[str] = []
    indent = ""
    for block in page:
        match block:
            case str(text) | Picture(_, text):
                lines.append(text)
            case Heading(text, 1):
                pass  # On a terminal the answer comes first.
            case Heading(text, level):
                indent = "  " * (level > 2)
                lines.append(f"\n{text}" if indent else f"\n{text}\n{'═' * len(text)}")
            case Paragraph(parts):
                lines.append(_wrap(parts, indent, indent))
            case Items(items):
                lines += [_wrap(item, indent + "• ", indent + "  ") for item in items]
            case Math(text):
                lines.append(f"{indent}    {text}")
            case Table():
                lines.append(f"\n{_table(block)}\n")
    return "\n".join(lines).replace("\n\n\n", "\n\n").strip("\n") + "\n"


def _wrap(parts: Sentence, first: str, rest: str) -> str:
    text = "".join(part if isinstance(part, str) else part.text.replace(" ", "\0") for part in parts)
    wrapper = textwrap.TextWrapper(WIDTH, first, rest, break_long_words=False, break_on_hyphens=False)
    return wrapper.fill(text).replace("\0", " ")


def _table(table: Table) -> str:
    from rich.cells import cell_len

    def pad(row: Sequence[str]) -> str:
        return "  ".join(c + " " * (w - cell_len(c)) for c, w in zip(row, widths, strict=True)).rstrip()

    # One very long cell must not stretch every other row.
    widths = [
        min(max(map(cell_len, column)), WIDTH) for column in zip(table.header, *table.rows, strict=True)
    ]
    lines = [pad(table.header), "  ".join("─" * width for width in widths), *map(pad, table.rows)]
    return "\n".join([table.title, *lines] if table.title else lines)
