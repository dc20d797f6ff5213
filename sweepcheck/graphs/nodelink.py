"""JSON: nodes and links as networkx, d3 and Cytoscape write them, or bare lists of edges or of neighbours."""

import json
import re
from typing import Any

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.adjacency import require_symmetry
from sweepcheck.graphs.build import NO_VERTICES, from_rows
from sweepcheck.graphs.declared import NAME_KEYS, Declared
from sweepcheck.graphs.formats import Format
from sweepcheck.graphs.matrix import is_matrix, read_matrix

PYTHON = re.compile(r"\s*(?:\{\s*(?:\d+\s*:|')|\[\s*(?:\(|\[\s*'))")
"""The start of a dict or a list as Python prints it, which differs from JSON in quotes and brackets."""

_PYTHON_TOKEN = re.compile(r"""\"[^"\n]*"|'[^'\n]*'|\d+(?=\s*:)|[()]|,(?=\s*[\]}])""")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise InputError(f"the JSON key {key!r} comes twice in one object")
            seen.add(key)
    return result


def _respelled(token: re.Match[str]) -> str:
    text = token[0]
    if text[0] == '"':
        return text
    if text[0] in "(),":
        return {"(": "[", ")": "]", ",": ""}[text]
    return json.dumps(text.strip("'"))


def _parsed(text: str) -> Any:
    if PYTHON.match(text):
        text = _PYTHON_TOKEN.sub(_respelled, text)
    try:
        # Numbers stay as they were written, like the labels of every other format.
        return json.loads(text, object_pairs_hook=_object, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        fault = "more follows the graph, and one is wanted" if error.msg == "Extra data" else error.msg
        raise InputError(f"line {error.lineno}: the JSON is broken: {fault}") from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply to be a graph") from None


def _word(value: Any) -> str | None:
    """A label as text. JSON holds a tuple as a list, and d3 may put a whole node for its id."""
    if isinstance(value, dict):
        value = _field(value, "id")
    if isinstance(value, list):
        return f"({', '.join(map(str, value))})"
    if isinstance(value, str):
        return value.encode(errors="replace").decode() or None
    return str(value).lower() if isinstance(value, bool) else None


def _field(item: dict[str, Any], *keys: str) -> Any:
    item = item["data"] if isinstance(item.get("data"), dict) and keys[0] not in item else item
    return next((item[key] for key in keys if item.get(key) is not None), None)


def _list(value: Any, name: str) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(f"the JSON must hold its {name} in a list")
    return value


def _ends(at: int, link: Any) -> list[str]:
    if isinstance(link, dict):
        link = [_field(link, "source", "from"), _field(link, "target", "to")]
    ends = [word for end in link[:2] if (word := _word(end))] if isinstance(link, list) else []
    if len(ends) < 2:
        raise InputError(f"link {at} lacks its source or its target")
    return ends


def _node_link(data: dict[str, Any]) -> Graph:
    keys = [key for key in ("links", "edges", "adjacency") if key in data]
    if not keys or sum(bool(data[key]) for key in keys) > 1:
        raise InputError('the JSON must hold its edges under one of "links", "edges" and "adjacency"')
    key = next((key for key in keys if data[key]), keys[0])
    items = _list(data[key], key)
    nodes = _field(data, "nodes", "vertices")
    if nodes is None:
        return from_rows([(at, _ends(at, link)) for at, link in enumerate(items, 1)], "link")
    declared = Declared("node")
    for at, node in enumerate(_list(nodes, "nodes"), 1):
        id = _word(_field(node, "id", "key", *NAME_KEYS) if isinstance(node, dict) else node)
        declared.add_vertex(at, str(at - 1) if id is None and isinstance(node, dict) else id)
    ids = list(declared.vertices)
    if key == "adjacency":
        if len(items) != len(ids):
            raise InputError(f"the JSON has {len(ids)} nodes, but {len(items)} lists of neighbours")
        items = [[v, w] for v, row in zip(ids, items, strict=True) for w in _list(row, "neighbours")]
    declared.place = "link"
    declared.edges = [(at, _ends(at, link)) for at, link in enumerate(items, 1)]
    # d3 refers to a node by its position, unless it is told of an id.
    by_position = {str(i): id for i, id in enumerate(ids)}
    numbered = any(id.isdecimal() for id in ids) and any(_has_id(node) for node in nodes)
    if not numbered and all(end in by_position for _, ends in declared.edges for end in ends):
        declared.edges = [(at, [by_position[end] for end in ends]) for at, ends in declared.edges]
    return declared.graph(None)


def _has_id(node: Any) -> bool:
    return not isinstance(node, dict) or _field(node, "id", "key") is not None


def _bare_lists(data: list[Any], format: Format) -> Graph:
    if not data:
        raise InputError(NO_VERTICES)
    if any(isinstance(item, dict) and ("nodes" in item or "graph" in item) for item in data):
        raise InputError("the JSON holds a list of graphs, and one is wanted")
    if all(isinstance(item, list) for item in data):
        rows = [(at, [_word(cell) or "null" for cell in item]) for at, item in enumerate(data, 1)]
        if all(cells for _, cells in rows) and (
            format.kind == "matrix" or (format.kind in (None, "json") and is_matrix(rows))
        ):
            return read_matrix(rows, format, "row")
        lists = [(at, [str(at - 1), *cells]) for at, cells in rows]
        pairs = {(cells[0], word) for _, cells in lists for word in cells[1:]}
        symmetric = all(v != w and (w, v) in pairs for v, w in pairs)
        if format.kind == "adjacency":
            require_symmetry(lists, format, "row")
            return from_rows(lists, "row")
        if format.kind != "edges" and (symmetric or any(len(cells) != 2 for _, cells in rows)):
            raise format.ask(
                "the lists in the JSON may be edges, or the neighbours of the vertices 0, 1, …",
                ("edges", "if each is an edge"),
                ("adjacency", "if they are neighbours"),
            )
    return _node_link({"links": data})


def read_json(text: str, format: Format) -> Graph:
    data = _parsed(text)
    if isinstance(data, list):
        return _bare_lists(data, format)
    if not isinstance(data, dict):
        raise InputError("the JSON must be an object with nodes and links, or a list of edges")
    for inner in data, data.get("elements"), data.get("graph"):
        if isinstance(inner, dict) and inner.keys() & {"nodes", "vertices", "links", "edges"}:
            return _node_link(inner)
    rows = []
    for at, (v, neighbors) in enumerate(data.items(), 1):
        listed = isinstance(neighbors, list) or (
            isinstance(neighbors, dict) and all(isinstance(edge, dict) for edge in neighbors.values())
        )
        words = [word for w in (v, *neighbors) if (word := _word(w))] if listed else []
        if not listed or len(words) <= len(neighbors):
            raise InputError(f'the JSON has no "nodes" and "links", and {v!r} does not list neighbours')
        rows.append((at, words))
    require_symmetry(rows, format, "entry")
    return from_rows(rows, "entry")
