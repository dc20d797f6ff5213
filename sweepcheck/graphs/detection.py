"""Which format a file is in: the one that was asked for, or has its signature, or has its extension."""

import re
import unicodedata

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.graph6 import REMARKS, read_graph6
from sweepcheck.graphs.graphml import read_xml
from sweepcheck.graphs.inline import DASH, is_inline, read_inline
from sweepcheck.graphs.lists import decorated_lists
from sweepcheck.graphs.nested import read_dot, read_gml
from sweepcheck.graphs.nodelink import read_json
from sweepcheck.graphs.numbered import read_dimacs, read_market, read_pajek
from sweepcheck.graphs.opening import decoded
from sweepcheck.graphs.reading import Doubt, Reading
from sweepcheck.graphs.size import require_size
from sweepcheck.graphs.tables import read_table

_XML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:[?!]|(?:\w+:)?g(?:raphml|exf))")
# Each is looked for in the lines that are not comments, and the first that is found decides.
_SIGNATURES = {
    "dimacs": r"^p[ \t]+[a-z]{2,}[ \t]+\d+[ \t]+\d|\A(c\b.*\n)*+e[ \t]+\d+[ \t]+\d+\ne[ \t]+\d+[ \t]+\d",
    "dot": r"""^(.*\*/\s*)?(strict\s+)?(di)?graph\b\s*+("[^"]*"|[\w.]*)\s*+\{(?!['}])""",
    "gml": r"(^|\s)graph\s*\[",
    "pajek": r"^\*vertices\s",
    "graph6": r"\A(?!\[\]\n|\{\}\n|([a-z]+(\|[a-z]+)+\n){2})((>>\w+6<<.*|[:;&]?[?-~]+)\n)++\Z",
    "json": r"""\A(\w+ *= *)?([\w.]+\()?(\{\s*["'({}]|\{\s*-?[\d.]+\s*:|\[\s*[\[\]({"]|\[\d[^\]]*[;\n])""",
    # These are not read, and some would pass for the edge list of another graph.
    "GDF": r"^nodedef>",
    "LEDA": r"^LEDA\.GRAPH",
    "UCINET DL": r"\Adl\s+(n|format)\s*=",
    "a multiline adjacency list": r"\A(\S+ \d+\n)++\S+ \{",
}
_TGF = re.compile(r"(\d+ +[^\d\s].*\n)++#\s*\n\d+ +\d")
_EXTENSIONS = {".g6": "graph6", ".s6": "graph6", ".graph6": "graph6", ".sparse6": "graph6", ".gml": "gml"}
_EXTENSIONS |= {".json": "json", ".dot": "dot", ".gv": "dot", ".mtx": "matrix-market"}
_EXTENSIONS |= {".tgf": "TGF", ".dre": "dreadnaut"}
_READERS = {"dimacs": read_dimacs, "dot": read_dot, "gml": read_gml, "graph6": read_graph6, "json": read_json}
_READERS |= {"inline": read_inline, "matrix-market": read_market, "pajek": read_pajek}
_TABLES = (None, "edges", "adjacency", "matrix")
_OBEYED = {"dimacs": ["from-0"], "matrix-market": ["from-0", "nonzero"], "json": ["nonzero", "header"]}


def _text(data: bytes, reading: Reading) -> str:
    text = decoded(data).replace("\r\n", "\n").replace("\r", "\n")
    require_size(lines=text.count("\n"))
    # Joined files leave a byte-order mark in the middle, and pasted text brings other invisible marks.
    text = unicodedata.normalize("NFC", re.sub("[\ufeff\u200b\u2060\x1a]", "", text))
    *skipped, rest = (text + "\n").split("\n", reading.skip)
    reading.leave_out_lines(range(1, len(skipped) + 1), "asked")
    return "\n" * len(skipped) + rest


def _signature(text: str, reading: Reading) -> str | None:
    if re.match(r"\s*%+MatrixMarket", text, re.IGNORECASE):
        return "matrix-market"
    lines = [line.strip() for line in text[: 2**16].split("\n")]
    lines = [line for line in lines if line and not line.startswith((*REMARKS, "//"))]
    head = "\n".join(lines) + "\n"
    for kind, signature in _SIGNATURES.items():
        if re.search(signature, head, re.IGNORECASE | re.MULTILINE):
            return kind
    if _TGF.match(text):
        return "TGF"
    if reading.kind or not lines or not is_inline(text) or decorated_lists(text):
        return None
    if lines[0].startswith(("(", "[", "{")):  # two pairs on every line are an edge between tuples
        return "inline" if len(lines) == 1 or lines[0].count(",") == 1 + lines[0].endswith(",") else None
    edge = re.compile(rf"\w+\s*{DASH}\s*\w+[,;]?")
    if all(map(edge.fullmatch, lines)) or not all(map(edge.search, lines)):
        return None
    if len(lines) > 1 or re.fullmatch(r"[^\d,;]+[,;][^\d,;]+", head):
        choices = {"inline": "if each dash is an edge", "edges": "if each line is"}
        raise Doubt("the dashes may be edges, or parts of labels", choices)
    return "inline"


def read_contents(data: bytes, extension: str, reading: Reading) -> Graph:
    if not data.strip():
        raise InputError("the input is empty")
    kind = reading.kind
    if kind in ("graphml", "gexf") or (not kind and _XML.match(data)):
        reading.require_fit("XML")
        return read_xml(data, reading)
    text = _text(data, reading)
    if kind is None:
        kind = _signature(text, reading) or _EXTENSIONS.get(extension)
    elif kind in _TABLES and _signature(text, reading) == "json":
        kind = "json"  # the word says what the lists in the JSON are
    if kind in _TABLES:
        return read_table(text, reading)
    if kind not in _READERS:
        raise InputError(f"this is {kind}, which is not read. Export the graph as GraphML or an edge list")
    reading.require_fit(kind, "skip", *_OBEYED.get(kind, ()))
    return _READERS[kind](text, reading)
