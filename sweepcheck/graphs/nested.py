"""GML and DOT, which nest their parts in brackets.

networkx refuses GML without labels or with a repeated edge. pydot ignores what follows a graph, and takes a
second for a thousand edges. So each format is read from its tokens.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.build import SECOND_GRAPH, Node, Row, edge_row, from_rows, node_names
from sweepcheck.graphs.reading import Reading
from sweepcheck.graphs.size import require_size

_ENTITY = re.compile(r"&#?\w{1,10};")
_GML = re.compile(r'\s*+(?:(\])|#.*|([A-Za-z_][\w.]*+)\s*+(?:(\[)|"([^"]*)"|([^\s\[\]"]+))|(\S))')
_QUOTED = r'"(?:[^"\\]|\\.)*+"|<(?:[^<>]|<[^<>]*+>)*+>'
_ID = rf"(?:{_QUOTED}|(?:-(?=[\d.]))?[\w.\x80-\U0010ffff]++)"
_DOT = re.compile(
    rf"""\s*+(?: (?://|\#)[^\n]* | /\*.*?\*/ | \[(?:{_QUOTED}|[^\]"<])*+\] | {_ID}\s*+=\s*+{_ID}
    | (?P<open>(?:(?:strict\s+)?(?:di|sub)?graph\b\s*+{_ID}?\s*+)?\{{) | (?:graph|node|edge)(?=\s*[\[;])
    | (?P<id>{_ID})(?:\s*+:\s*+{_ID})*+ | (?P<dash>--|->) | (?P<mark>\S) )""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)


def _tokens(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """The matches that fill a group, each with its line."""
    at, seen = 1, 0
    for token in pattern.finditer(text.rstrip()):
        if token.lastindex:
            start = token.start(token.lastindex)
            at, seen = at + text.count("\n", seen, start), start
            yield at, token


def read_gml(text: str, reading: Reading) -> Graph:
    found: dict[str, list[Node]] = {"graph": [], "node": [], "edge": []}
    stack: list[tuple[str, Node]] = [("", (1, {}))]
    for at, token in _tokens(_GML, text):
        close, key, opening, string, word, stray = token.groups()
        if opening:
            key, parent = key.lower(), stack[-1][0]
            stack.append((key, (at, {})))
            if (parent, key) in (("", "graph"), ("graph", "node"), ("graph", "edge")):
                found[key].append(stack[-1][1])
            elif key in found:
                raise InputError(f"line {at}: this {key} is not where GML puts it. Is a ] misplaced?")
        elif key:
            if key.lower() == "isgroup":
                raise InputError(f"line {at}: this node is a group of others. Ungroup it")
            stack[-1][1][1][key.lower()] = word or _ENTITY.sub(
                lambda entity: html.unescape(entity[0]), string
            )
        elif stray or not stack.pop()[0]:
            raise InputError(f"line {at}: the GML is broken at {close or stray!r}")
    if len(stack) > 1:
        raise InputError(f"line {stack[-1][1][0]}: a list opens here and never closes. Is the file complete?")
    if len(found["graph"]) > 1:
        raise InputError(f"line {found['graph'][1][0]}: {SECOND_GRAPH}")
    return from_rows([edge_row(*edge) for edge in found["edge"]], reading, names=node_names(found["node"]))


@dataclass
class _Braces:
    """A graph or subgraph of DOT, while it is read. In `a -- {b c}` it stands for all its vertices."""

    members: dict[str, None]
    last: list[str] = field(default_factory=list)  # the vertices just read
    tails: list[str] | None = None  # those before the dash, if one was just read


def read_dot(text: str, reading: Reading) -> Graph:
    rows: list[Row] = []
    stack: list[_Braces] = []
    subgraphs: dict[str, dict[str, None]] = {}  # a named subgraph may be opened again
    joined: list[str] = []
    edges, closed, previous = 0, False, ""
    for at, token in _tokens(_DOT, text):
        word, heads = token[token.lastindex or 0], None
        if token["open"] and not closed:
            name = re.sub(r'[\s"{]', "", word)[len("subgraph") :]
            stack.append(_Braces(subgraphs.setdefault(name, {}) if name and stack else {}))
        elif stack and token["id"]:
            heads = [re.sub(r'\\\n|\\(")|(\\.)', r"\1\2", word[1:-1]) if word[0] == '"' else word]
            rows.append((at, heads))
        elif stack and token["dash"] and stack[-1].tails is None:
            stack[-1].tails = stack[-1].last
        elif stack and word in "};," and stack[-1].tails is None:
            heads, closed = (list(stack.pop().members), not stack) if word == "}" else (None, False)
        elif not (closed and word == ";"):
            raise InputError(
                f"line {at}: " + (SECOND_GRAPH if token["open"] else f"the DOT breaks at {word!r}")
            )
        if heads is not None and stack:
            braces = stack[-1]
            if previous == "," and token["id"]:  # `a -- b, c` joins a to both
                braces.last += heads
            else:
                braces.last, joined = list(heads), braces.tails or []
            require_size(edges=(edges := edges + len(joined) * len(heads)) // 2)
            rows += [(at, [v, *heads]) for v in joined]
            braces.members.update(dict.fromkeys(heads))
            braces.tails = None
        previous = word
    if stack:
        raise InputError("a brace opens and never closes. Is the file complete?")
    return from_rows(rows, reading)
