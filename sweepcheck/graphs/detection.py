"""Which format a file is in. Its contents decide; the extension counts only where they do not."""

import re
import unicodedata

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.build import from_rows
from sweepcheck.graphs.dimacs import is_dimacs, read_dimacs
from sweepcheck.graphs.formats import Format, quoted
from sweepcheck.graphs.gml import is_gml, read_gml
from sweepcheck.graphs.graphml import read_graphml
from sweepcheck.graphs.inline import is_inline, read_inline, walks
from sweepcheck.graphs.nodelink import PYTHON, read_json
from sweepcheck.graphs.numbered import decorated_lists
from sweepcheck.graphs.opening import decoded
from sweepcheck.graphs.rows import COMMENT, content_lines
from sweepcheck.graphs.size import require_lines
from sweepcheck.graphs.stream import REMARKS, read_graph6
from sweepcheck.graphs.tables import read_rows

_EXTENSIONS = {".g6": "graph6", ".s6": "graph6", ".graph6": "graph6", ".sparse6": "graph6", ".gml": "gml"}
_EXTENSIONS |= {".graphml": "graphml", ".json": "json"}
_XML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:[?!]|(?:\w+:)?g(?:raphml|exf))")
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:\{\s*"|\]|\[[^\]\s,]*\s*[,\]]|\[\s*\n|\["))')
_GRAPH6 = re.compile(r">>\w+6<<.*|[:;&]?[?-~]+")
_UNREAD = {
    "Graphviz DOT": r"^[ \t]*(strict\s+)?(di)?graph\b[^\n{]*\n?\{",
    "Pajek": r"^\*vertices\s",
    "Matrix Market": r"^%%MatrixMarket",
    "TGF": r"\A(\d+ +[^\d\s].*\n)++#\s*\n\d+ +\d",
    "GDF": r"^nodedef>",
    "LEDA": r"^LEDA\.GRAPH",
    "UCINET DL": r"\Adl\s+(n|format)\s*=",
}
_UNREAD_EXTENSIONS = {".metis": "METIS", ".tgf": "TGF", ".dre": "dreadnaut"}
_ASSIGNMENT = re.compile(r"[^\W\d]\w* *= *(?=[\[{]\s*[\[({]|\[[01] |\{\s*(?:\d+|['\"].*?['\"]) *:)")
_BRACED = re.compile(r"\s*\{([^{}()\[\]]*+)\}\s*")
_INVISIBLE = re.compile("[\ufeff\u200b\u2060\x1a]")


def _text(data: bytes, format: Format) -> str:
    text = decoded(data).replace("\r\n", "\n").replace("\r", "\n")
    require_lines(text.count("\n"))
    # Joined files leave a byte-order mark in the middle, and pasted text brings other invisible marks.
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    if not format.skip:
        return text
    *skipped, rest = (text + "\n").split("\n", format.skip)
    return "\n" * len(skipped) + rest


def _is_inline(text: str, lines: list[str], format: Format) -> bool:
    """Whether a file has several edges to a line, as the command line does."""
    if not is_inline(text):
        return False
    if lines[0].startswith(("(", "[", "{")):
        return len(lines) == 1
    items = [[walk for _, walk in walks(line)] for line in lines]
    if all(len(row) == 1 and len(row[0]) <= 2 for row in items):
        return False  # an edge a line is a table, with a title perhaps
    lone = any(len(walk) == 1 for row in items for walk in row)
    named = any(map(str.isalpha, text))
    if len(lines) == 1 and not (named and lone and len(items[0]) == 2):
        return True
    if len(lines) > 1 and named and lone:
        return False
    if named or ">" in text or all(len(row) == 2 for row in items):
        raise format.ask(
            f"the dashes in {quoted(lines[:1])} may be edges, or parts of labels",
            ("inline", "if each dash is an edge"),
            ("edges", "if each line is"),
        )
    return True


def _kind(text: str, extension: str, format: Format) -> str | None:
    """None stands for rows and columns."""
    head = text[: 2**16]
    lines = [line.strip() for _, line in content_lines(head, (*REMARKS, *COMMENT))]
    if is_dimacs(text):
        return "dimacs"
    if is_gml("\n".join(lines)):
        return "gml"
    if lines and all(map(_GRAPH6.fullmatch, lines)) and not _JSON.fullmatch(lines[0]):
        return "graph6"
    if _JSON.match(head) or PYTHON.match(head):
        return "json"
    unread = (name for name, mark in _UNREAD.items() if re.search(mark, head, re.IGNORECASE | re.MULTILINE))
    if name := next(unread, _UNREAD_EXTENSIONS.get(extension)):
        raise InputError(
            f"this is {name}, which is not read. Export the graph as GraphML, GML or an edge list"
        )
    if lines and _is_inline(text, lines, format):
        return "inline"
    return _EXTENSIONS.get(extension)


def read_contents(data: bytes, extension: str, format: Format) -> Graph:
    if not data.strip():
        raise InputError("the input is empty")
    if format.kind == "graphml" or (format.kind is None and (_XML.match(data) or extension == ".graphml")):
        return read_graphml(data)
    text = _text(data, format)
    if format.allows_lists and (lists := decorated_lists(content_lines(text))):
        return from_rows(lists)
    if name := _ASSIGNMENT.match(text):
        text = text[name.end() :]  # `edges = [(0, 1), …]`, as pasted from a program
    if (braced := _BRACED.fullmatch(text)) and is_inline(braced[1]):
        return read_inline(braced[1])  # Mathematica's `{1 <-> 2, 2 <-> 3}`
    kind = format.kind or _kind(text, extension, format)
    if kind == "json" or (
        kind in ("edges", "adjacency", "matrix") and (_JSON.match(text) or PYTHON.match(text))
    ):
        return read_json(text, format)
    if kind == "dimacs":
        return read_dimacs(text, format)
    if kind == "graph6":
        return read_graph6(text, format)
    if kind == "gml":
        return read_gml(text)
    if kind == "inline":
        return read_inline(text)
    return read_rows(text, format)
