"""A page as Markdown, with its formulas between dollar signs."""

import re

from sweepcheck.output.page import Block, Heading, Items, Math, Page, Paragraph, Picture, Sentence, Table


def write(page: Page) -> str:
    return "\n\n".join("\n".join(_lines(block)) for block in page) + "\n"


def _escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>$|#&~]", r"\\\g<0>", re.sub(r"\s", " ", text))


def _sentence(parts: Sentence) -> str:
    return "".join(_escape(part) if isinstance(part, str) else f"${part.latex}$" for part in parts)


def _lines(block: Block) -> list[str]:
    match block:
        case str(text) | Picture(_, text):
            return [_escape(text)]
        case Heading(text, level):
            return [f"{'#' * level} {_escape(text)}"]
        case Paragraph(parts):
            return [_sentence(parts)]
        case Items(items):
            return [f"- {_sentence(item)}" for item in items]
        case Math(_, latex):
            return ["$$", latex, "$$"]
        case Table(header, rows, title):
            grid = [f"| {' | '.join(map(_escape, row))} |" for row in (header, ["---"] * len(header), *rows)]
            return [_escape(title), "", *grid] if title else grid
