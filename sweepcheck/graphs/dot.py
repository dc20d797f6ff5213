"""Graphviz DOT. pydot ignores what follows a graph, and takes a second for a thousand edges."""

import re
from collections.abc import Iterator

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.build import SECOND_GRAPH, Row, from_rows
from sweepcheck.graphs.reading import Reading
from sweepcheck.graphs.size import require_size

_QUOTED = r'"(?:[^"\\]|\\.)*+"|<(?:[^<>]|<[^<>]*+>)*+>'
_ID = rf"(?:{_QUOTED}|(?:-(?=[\d.]))?[\w.\x80-\U0010ffff]++)"
# Comments, attributes and ports match outside the groups, and so are passed over.
_TOKEN = re.compile(
    rf"""\s*+(?: (?://|\#)[^\n]* | /\*.*?\*/ | \[(?:{_QUOTED}|[^\]"<])*+\] | {_ID}\s*+=\s*+{_ID}
    | (?P<open>(?:(?:strict\s+)?(?:di|sub)?graph\b\s*+{_ID}?\s*+)?\{{) | (?:graph|node|edge)(?=\s*[\[;])
    | (?P<id>{_ID})(?:\s*+:\s*+{_ID})*+ | (?P<dash>--|->) | (?P<mark>\S) )""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)


def _tokens(text: str) -> Iterator[tuple[int, str, str]]:
    """The line, the kind and the text of each token."""
    at, seen = 1, 0
    for token in _TOKEN.finditer(text.rstrip()):
        if kind := token.lastgroup:
            at, seen = at + text.count("\n", seen, token.start(kind)), token.start(kind)
            yield at, kind, token[kind]


def read_dot(text: str, reading: Reading) -> Graph:
    tokens, edges = _tokens(text), 0
    rows: list[Row] = []
    subgraphs: dict[str, set[str]] = {}  # a named subgraph may be opened again

    def braces(members: set[str]) -> list[str]:
        """Read up to the closing brace. In `a -- {b c}` the braces stand for all the vertices in them."""
        nonlocal edges
        previous, tails, group = ";", list[str](), list[str]()
        for at, kind, word in tokens:
            if kind == "id":
                heads = [re.sub(r'\\\n|\\(")|(\\.)', r"\1\2", word[1:-1]) if word[0] == '"' else word]
                rows.append((at, heads))
            elif kind == "open":
                name = re.sub(r'[\s"{]', "", word)[len("subgraph") :]
                heads = braces(subgraphs.setdefault(name, set()) if name else set())
            elif previous == "dash" or (previous == ";" if kind == "dash" else word not in "};,"):
                raise InputError(f"line {at}: the DOT breaks at {word!r}")
            elif word == "}":
                return sorted(members)
            if kind in ("id", "open"):
                if previous != ",":  # `a -- b, c` joins a to both
                    tails, group = group if previous == "dash" else [], []
                require_size(edges=(edges := edges + len(tails) * len(heads)) // 2)
                rows.extend((at, [v, *heads]) for v in tails)
                group += heads
                members.update(heads)
            previous = word if kind == "mark" else kind
        raise InputError("a brace opens and never closes. Is the file complete?")

    for i, (at, kind, word) in enumerate(tokens):
        if kind == "open" and not i:
            braces(set())
        elif word != ";":
            raise InputError(
                f"line {at}: " + (SECOND_GRAPH if kind == "open" else f"the DOT breaks at {word!r}")
            )
    return from_rows(rows, reading)
