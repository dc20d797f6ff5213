"""GML: nested `key value` pairs.

networkx's reader refuses nodes without labels and repeated edges, and gives no line for a loop.
"""

import html
import re
from collections.abc import Iterator

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.declared import NAME_KEYS, Declared

_OPENING = re.compile(r"(?:^|\s)graph\s*\[", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,10};")
_TOKEN = re.compile(r'\s*+(?:(\])|#.*|([A-Za-z_][\w.]*+)\s*+(?:(\[)|"([^"]*)"|([^\s\[\]"]+))|(\S))')


def is_gml(text: str) -> bool:
    return bool(_OPENING.search(text))


def _lists(text: str) -> Iterator[tuple[int, tuple[str, ...], dict[str, str]]]:
    """Each list as it closes: its first line, the keys that lead to it, and its plain values."""
    stack: list[tuple[int, tuple[str, ...], dict[str, str]]] = [(1, (), {})]
    line, seen = 1, 0
    for token in _TOKEN.finditer(text.rstrip()):
        close, key, opening, string, word, stray = token.groups()
        if key and not opening:
            stack[-1][2][key.lower()] = word or _ENTITY.sub(lambda entity: html.unescape(entity[0]), string)
        elif close and len(stack) > 1:
            yield stack.pop()
        elif token.lastindex:
            at = token.start(2 if key else token.lastindex)
            line, seen = line + text.count("\n", seen, at), at
            if not opening:
                raise InputError(f"line {line}: the GML is broken at {close or stray!r}")
            stack.append((line, (*stack[-1][1][:2], key.lower()), {}))
    if len(stack) > 1:
        raise InputError(f"line {stack[-1][0]}: a list opens here and never closes. Is the file complete?")


def read_gml(text: str) -> Graph:
    declared = Declared()
    graphs = 0
    for at, path, values in _lists(text):
        if path == ("graph", "edge"):
            declared.add_edge(at, values.get("source"), values.get("target"))
        elif path == ("graph", "node"):
            if "isgroup" in values:
                raise InputError(f"line {at}: this node is a group of others. Ungroup it")
            id = declared.add_vertex(at, values.get("id"))
            for key in NAME_KEYS:
                if key in values:
                    declared.attributes[key][id] = values[key]
        elif path == ("graph",):
            graphs += 1
            if graphs > 1:
                raise InputError(f"line {at}: a second graph starts here, and one is wanted")
        elif path[-1] in ("node", "edge"):
            raise InputError(
                f"line {at}: this {path[-1]} is not directly inside the graph. Is a ] misplaced?"
            )
    return declared.graph(declared.names())
