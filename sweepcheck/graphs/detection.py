"""Which format a file is in: the one that was asked for, or has its signature, or has its extension."""

import re
import unicodedata

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.dot import read_dot
from sweepcheck.graphs.graph6 import REMARKS, read_graph6
from sweepcheck.graphs.inline import read_inline
from sweepcheck.graphs.markup import read_gml, read_xml
from sweepcheck.graphs.nodelink import read_json
from sweepcheck.graphs.numbered import read_dimacs, read_market, read_pajek
from sweepcheck.graphs.opening import decoded
from sweepcheck.graphs.reading import Reading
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
    "inline": r"\A\d+(-| - )\d+[-,; \d]*+\n\Z",
    # These are not read, and some would pass for the edge list of another graph.
    "GDF": r"^nodedef>",
    "LEDA": r"^LEDA\.GRAPH",
    "UCINET DL": r"\Adl\s+(n|format)\s*=",
    "a multiline adjacency list": r"\A(\S+ \d+\n)++\S+ \{",
}
_EXTENSIONS = {".g6": "graph6", ".s6": "graph6", ".gml": "gml", ".json": "json", ".dot": "dot", ".gv": "dot"}
_EXTENSIONS |= {".mtx": "matrix-market", ".tgf": "TGF", ".dre": "dreadnaut"}
_READERS = {"dimacs": read_dimacs, "dot": read_dot, "gml": read_gml, "graph6": read_graph6, "json": read_json}
_READERS |= {"inline": read_inline, "matrix-market": read_market, "pajek": read_pajek}
_OBEYED = {"dimacs": ["from-0"], "matrix-market": ["from-0", "nonzero"], "json": ["nonzero", "header"]}


def _signature(text: str) -> str | None:
    if re.match(r"\s*%+MatrixMarket", text, re.IGNORECASE):
        return "matrix-market"
    if re.match(r"(\d+ +[^\d\s].*\n)++#\s*\n\d+ +\d", text):
        return "TGF"
    lines = [line.strip() for line in text[: 2**16].split("\n")]
    head = "".join(f"{line}\n" for line in lines if line and not line.startswith((*REMARKS, "//")))
    return next((kind for kind, sign in _SIGNATURES.items() if re.search("(?im)" + sign, head)), None)


def read_contents(data: bytes, extension: str, reading: Reading) -> Graph:
    require_size(lines=max(data.count(b"\n"), data.count(b"\r")))
    if reading.kind in ("graphml", "gexf") or (not reading.kind and _XML.match(data)):
        reading.require_fit("XML")
        return read_xml(data, reading)
    # Joined files leave a byte-order mark in the middle, and pasted text brings other invisible marks.
    text = re.sub("[\ufeff\u200b\u2060\x1a]", "", decoded(data).replace("\r\n", "\n").replace("\r", "\n"))
    *skipped, rest = unicodedata.normalize("NFC", text + "\n").split("\n", reading.skip)
    reading.leave_out_lines(range(1, len(skipped) + 1), "asked")
    text = "\n" * len(skipped) + rest  # the lines keep their numbers
    signature = _signature(text)
    kind = reading.kind or signature or _EXTENSIONS.get(extension)
    if kind in (None, "edges", "adjacency", "matrix"):
        if signature != "json":
            return read_table(text, reading)
        kind = "json"  # the word says what the lists in the JSON are
    if kind not in _READERS:
        raise InputError(f"this is {kind}, which is not read. Export the graph as GraphML or an edge list")
    reading.require_fit(kind, "skip", *_OBEYED.get(kind, ()))
    try:
        return _READERS[kind](text, reading)
    except RecursionError:
        raise InputError("the brackets are nested too deeply for a graph") from None
    except InputError as error:
        if type(error) is InputError and not (reading.kind or signature):
            raise InputError(
                f"{error}. Only its ending says that the file is {kind}: if not, rename it"
            ) from None
        raise
