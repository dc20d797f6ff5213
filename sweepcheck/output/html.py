"""A page as HTML that needs no network: formulas are MathML, and pictures are inlined."""

import base64
import re
from html import escape, unescape
from importlib.resources import files
from xml.etree.ElementTree import tostring

from sweepcheck.output.page import (
    Block,
    Heading,
    Items,
    Math,
    Page,
    Paragraph,
    Picture,
    Sentence,
    Table,
    abridged,
)

_NOTEBOOK_ROWS, _NOTEBOOK_COLUMNS = 60, 40
_HEAD = """<!DOCTYPE html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<link rel="icon" href="data:,">"""


def write(page: Page) -> str:
    return document(next((b.text for b in page if isinstance(b, Heading)), "sweepcheck"), fragment(page))


def document(title: str, body: str) -> str:
    """A whole file around `body`, which is HTML."""
    head = f"{_HEAD}\n<title>{escape(title)}</title>\n{_style('blocks.css', 'document.css')}\n</head>"
    return f'{head}\n<body class="sweepcheck">\n{body}\n</body>\n</html>\n'


def for_notebook(page: Page) -> str:
    """It takes its colours from the notebook's theme, and large tables are abridged."""
    page = [abridged(b, _NOTEBOOK_ROWS, _NOTEBOOK_COLUMNS) if isinstance(b, Table) else b for b in page]
    # The last two classes keep MathJax from typesetting a label such as $x$.
    classes = "sweepcheck tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}">{_style("blocks.css")}\n{fragment(page, below=2)}</div>'


def fragment(page: Page, below: int = 0) -> str:
    """The blocks alone, with their headings `below` levels down."""
    return "\n".join(_block(block, below) for block in page)


def _style(*names: str) -> str:
    return f"<style>\n{''.join((files('sweepcheck.output') / name).read_text('utf-8') for name in names)}</style>"


def _block(block: Block, below: int) -> str:
    match block:
        case str(text):
            return f"<p>{escape(text)}</p>"
        case Heading(text, level):
            return f"<h{level + below}>{escape(text)}</h{level + below}>"
        case Paragraph(parts):
            return f"<p>{_sentence(parts)}</p>"
        case Items(items):
            return "\n".join(["<ul>", *(f"<li>{_sentence(item)}</li>" for item in items), "</ul>"])
        case Math():
            return f'<div class="wide display">{_mathml(block, "block")}</div>'
        case Picture(svg, caption):
            source, caption = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}", escape(caption)
            return f'<figure><img src="{source}" alt="{caption}"><figcaption>{caption}</figcaption></figure>'
        case Table(header, rows, title):
            head = "".join(f'<th scope="col">{escape(text)}</th>' for text in header)
            body = "\n".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows)
            return f'<p class="table-title">{escape(title)}</p>\n' * bool(title) + (
                f'<div class="wide" tabindex="0"><table>\n<thead><tr>{head}</tr></thead>\n'
                f"<tbody>\n{body}\n</tbody></table></div>"
            )


def _cell(text: str) -> str:
    length = ' class="long"' if len(text) > 40 else ' class="short"' if len(text) < 17 else ""
    return f"<td{length}>{escape(text)}</td>"


def _sentence(parts: Sentence) -> str:
    return "".join(
        escape(part) if isinstance(part, str) else f'<span class="formula">{_mathml(part, "inline")}</span>'
        for part in parts
    )


def _mathml(formula: Math, display: str) -> str:
    from latex2mathml.converter import convert_to_element

    latex = re.sub(r"\\log (?!\\left)", r"\\log\\,", formula.latex)  # Browsers leave no space after log.
    root = convert_to_element(latex, display=display)
    del root.attrib["xmlns"]
    # The library's own writer escapes nothing, and a symbol's name may be a user's.
    for element in root.iter():
        element.text = element.text and unescape(element.text)
    return tostring(root, encoding="unicode")
