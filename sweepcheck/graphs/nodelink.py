"""JSON, and lists as Python, numpy, MATLAB and Mathematica print them."""

import ast
import json
import re
import unicodedata
from collections.abc import Callable
from typing import Any

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.build import from_rows, node_names, words_of
from sweepcheck.graphs.labels import shape
from sweepcheck.graphs.lists import is_symmetric, require_symmetry
from sweepcheck.graphs.matrix import is_matrix, read_matrix
from sweepcheck.graphs.reading import Doubt, Reading

_NUMBERS = r"(?:[-+\d\s,.e]|True|False)*+"
_ARRAY = re.compile(rf"[\[{{](?:\s*+[\[{{]{_NUMBERS}[\]}}],?)++\s*[\]}}]")
_UNKNOWN = "the JSON is not a graph: it needs nodes and links, pairs, a matrix or lists of neighbours"


def _object(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    if len(result := dict(pairs)) < len(pairs):
        raise InputError("a key of the JSON comes twice")
    return result


def _parsed(text: str) -> Any:
    # `A = array([…]);` is read as `[…]`.
    text = re.sub(r"(?m)^(?:#|%|//|```).*", "", text).rstrip("; \t\n")
    text = re.sub(r"(?s)\A(\s*+)(?:\w+ *= *)?(?:[\w.]+\((.*?)(?:, dtype=\w+)?\)\Z)?", r"\1\2", text)
    try:
        return json.loads(text, object_pairs_hook=_object)
    except ValueError as error:
        broken = error if isinstance(error, InputError) else InputError(f"the JSON is broken: {error}")
    if _ARRAY.fullmatch(text := text.strip()):
        return [row.replace(",", " ").split() for row in re.findall(rf"[\[{{]({_NUMBERS})[\]}}]", text)]
    if re.fullmatch(rf"\[(?:{_NUMBERS};)*+{_NUMBERS}\]", text):
        return [cells for row in re.split("[;\n]", text[1:-1]) if (cells := row.replace(",", " ").split())]
    try:
        tree = ast.parse(text, mode="eval")
        for keys in (node.keys for node in ast.walk(tree) if isinstance(node, ast.Dict)):
            _object([(ast.literal_eval(key), None) for key in keys if key])
        return ast.literal_eval(tree)  # this builds constants, and runs nothing
    except (SyntaxError, ValueError, TypeError, MemoryError) as error:
        raise (error if isinstance(error, InputError) else broken) from None


def _word(value: Any, show: Callable[[Any], str] = str) -> str:
    """A label as text. JSON holds a tuple as a list, and d3 may put a whole node for its id."""
    if isinstance(value, list | tuple):
        return f"({', '.join(_word(item, repr) for item in value)})"
    if isinstance(value, dict):
        return _word(value.get("id"), show)
    if not isinstance(value, str | int | float):
        raise InputError(_UNKNOWN)
    return unicodedata.normalize("NFC", show(value).encode(errors="replace").decode())


def _items(value: Any) -> list[Any]:
    """The items of a list. Cytoscape keeps the fields of each under `data`."""
    if not isinstance(value, list | tuple | set):
        raise InputError(_UNKNOWN)
    return [x["data"] | x if isinstance(x, dict) and isinstance(x.get("data"), dict) else x for x in value]


def _ends(at: int, link: Any) -> list[Any]:
    if isinstance(link, dict):
        link = [link.get("source", link.get("from")), link.get("target", link.get("to"))]
    if len(ends := _items(link)[:2]) < 2 or None in ends:
        raise InputError(f"link {at} lacks its source or its target. Is the JSON one graph?")
    return ends


def _node_link(data: dict[str, Any], reading: Reading) -> Graph:
    listed = _items(data.get("nodes", data.get("vertices", [])))
    nodes = [x if isinstance(x, dict) else {"id": x} for x in listed]
    keys = sorted(data.keys() & {"links", "edges", "adjacency"}, key=lambda key: not data[key])
    if not keys or any(data[key] for key in keys[1:]):
        raise InputError('the JSON must hold its edges under one of "links", "edges" and "adjacency"')
    links = _items(data[keys[0]])
    if keys[0] == "adjacency":
        if len(links) != len(nodes):
            raise InputError(f"the JSON has {len(nodes)} nodes, but {len(links)} lists of neighbours")
        links = [[v, w] for v, row in zip(nodes, links, strict=True) for w in _items(row)]
    pairs = [_ends(at, link) for at, link in enumerate(links, 1)]
    rows = [(at, [_word(v), _word(w)]) for at, (v, w) in enumerate(pairs, 1)]
    if not nodes:
        for other in (key for key in data if key != keys[0] and data[key]):
            reading.require(
                "edges", "to read the edges alone", f"the key {other!r} may tell of more vertices"
            )
            reading.notes.append(f"Left out the key {other!r}.")
        return from_rows(rows, reading, "link")
    # The links name their ends by the first field that has them all. networkx lets that be any field.
    fields = ["id", "key", "label", "name", *(reversed(nodes[0]) if "multigraph" in data else ())]
    fields = [key for key in fields if all(node.get(key) is not None for node in nodes)]
    ends, positions = {_word(end, repr) for pair in pairs for end in pair}, list(map(str, range(len(nodes))))
    key = next((key for key in fields if ends <= {_word(node[key], repr) for node in nodes}), None)
    ids = labels = [_word(node[key or fields[0]]) for node in nodes] if fields else positions
    # d3 refers to a node by its position, unless the nodes have numbers for ids.
    if not key and all(map(str.isdecimal, ends)) and not ("id" in fields and any(map(str.isdecimal, ids))):
        ids = positions
    named = [{"id": id, "label": label} for id, label in zip(ids, labels, strict=True)]
    return from_rows(rows, reading, "link", node_names(named))


def _lists(data: list[Any], reading: Reading) -> Graph:
    # A third item may be the data of an edge, as networkx prints it.
    rows = [(at, [_word(x) for x in item if not isinstance(x, dict)]) for at, item in enumerate(data, 1)]
    if reading.kind == "matrix" or (reading.kind in (None, "json") and is_matrix(rows)):
        return read_matrix(rows, reading, "row")
    reading.require_fit("these lists", "skip")
    lists = [(at, [str(at - 1), *cells]) for at, cells in rows]
    if reading.kind == "adjacency":
        return from_rows(require_symmetry(lists, reading, "row"), reading, "row", range(len(lists)))
    if reading.kind != "edges" and (any(len(cells) != 2 for _, cells in rows) or is_symmetric(lists)):
        choices = {"edges": "if each is an edge", "adjacency": "if they are neighbours"}
        raise Doubt("the lists may be edges, or the neighbours of the vertices 0, 1, …", choices)
    return _node_link({"links": data}, reading)


def _neighbors(data: dict[Any, Any], reading: Reading) -> Graph:
    """`{v: [w, …]}`, or `{v: {w: {…}}}` as networkx holds it."""
    rows, heads = [], set(map(_word, data))
    for at, (v, row) in enumerate(data.items(), 1):
        row = list(row) if isinstance(row, dict) and all(isinstance(x, dict) for x in row.values()) else row
        if any(not isinstance(w, str | int) and _word(w) not in heads for w in _items(row)):
            raise InputError(_UNKNOWN)
        rows.append((at, [_word(v), *map(_word, row)]))
    # Any object of lists has this form. In a graph, some neighbour is a key, or all labels are of one series.
    shapes = set(map(shape, words_of(rows)))
    if all(heads.isdisjoint(cells[1:]) for _, cells in rows) and (len(shapes) != 1 or len(min(shapes)) > 2):
        reading.require("adjacency", "if each key is a vertex", _UNKNOWN)
    return from_rows(require_symmetry(rows, reading, "entry"), reading, "entry")


def read_json(text: str, reading: Reading) -> Graph:
    data = _parsed(text)
    if isinstance(data, list | tuple) and all(isinstance(item, list | tuple | set) for item in data):
        return _lists(list(data), reading)
    reading.require_fit("this JSON", "skip")
    if isinstance(data, dict):
        data = data["graph"] if data.keys() == {"graph"} else data.get("elements", data)
    if not isinstance(data, dict):  # links, or Cytoscape's list of nodes and links together
        items, data = _items(data), {"nodes": [], "links": []}
        for item in items:
            is_node = isinstance(item, dict) and "data" in item and "source" not in item
            data["nodes" if is_node else "links"].append(item)
    return (_node_link if data.keys() & {"nodes", "links", "edges"} else _neighbors)(data, reading)
