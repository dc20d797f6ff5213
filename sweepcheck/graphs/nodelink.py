"""JSON, and lists as Python, numpy, MATLAB and Mathematica print them."""

import ast
import json
import re
from collections import Counter
from typing import Any

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.build import NAME_KEYS, from_rows, node_names, words_of
from sweepcheck.graphs.labels import shape
from sweepcheck.graphs.lists import is_symmetric, require_symmetry
from sweepcheck.graphs.matrix import is_matrix, read_matrix
from sweepcheck.graphs.reading import Doubt, Reading
from sweepcheck.graphs.rows import Table

_NUMBERS = r"(?:[-+\d\s,.e]|True|False)*+"
_ARRAY = re.compile(rf"[\[{{](?:\s*+[\[{{]{_NUMBERS}[\]}}],?)++\s*[\]}}]")
_UNKNOWN = "the JSON is not a graph: it needs nodes and links, pairs, a matrix or lists of neighbours"


def _object(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    if len(result := dict(pairs)) < len(pairs):
        raise InputError(f"the key {Counter(key for key, _ in pairs).most_common(1)[0][0]!r} comes twice")
    return result


def _parsed(text: str) -> Any:
    text = re.sub(r"(?m)^(?:#|%|//|```).*", "", text).rstrip()
    try:
        return json.loads(text, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        fault = "more follows the graph, and one is wanted" if error.msg == "Extra data" else error.msg
        broken = InputError(f"line {error.lineno}: the JSON is broken: {fault}")
    text = text.strip().removesuffix(";")
    # `A = array([…])` is read as `[…]`.
    text = re.sub(r"(?s)\A[\w.]+\((.*?)(?:, dtype=\w+)?\)\Z", r"\1", re.sub(r"\A\w+ *= *", "", text))
    if _ARRAY.fullmatch(text):
        return [row.replace(",", " ").split() for row in re.findall(rf"[\[{{]({_NUMBERS})[\]}}]", text)]
    if re.fullmatch(rf"\[(?:{_NUMBERS};)*+{_NUMBERS}\]", text):
        return [cells for row in re.split("[;\n]", text[1:-1]) if (cells := row.replace(",", " ").split())]
    try:
        tree = ast.parse(text, mode="eval").body
        if isinstance(tree, ast.Dict):
            _object([(ast.literal_eval(key), None) for key in tree.keys if key])
        return ast.literal_eval(tree)  # this builds constants, and runs nothing
    except InputError:
        raise
    except (SyntaxError, ValueError, TypeError, MemoryError):
        raise broken from None


def _label(value: Any) -> Any:
    """JSON holds a tuple as a list, and d3 may put a whole node for its id."""
    if isinstance(value, dict) and "id" in value:
        return _label(value["id"])
    if isinstance(value, list | tuple):
        return tuple(map(_label, value))
    if not isinstance(value, str | int | float):
        raise InputError(_UNKNOWN)
    return value


def _word(value: Any) -> str:
    return str(_label(value)).encode(errors="replace").decode()


def _items(value: Any) -> list[Any]:
    """The items of a list. Cytoscape keeps the fields of each under `data`."""
    if not isinstance(value, list | tuple | set):
        raise InputError(_UNKNOWN)
    return [x["data"] | x if isinstance(x, dict) and isinstance(x.get("data"), dict) else x for x in value]


def _ends(at: int, link: Any) -> list[Any]:
    if isinstance(link, dict):
        link = [link.get("source", link.get("from")), link.get("target", link.get("to"))]
    if not isinstance(link, list | tuple | set) or len(link) < 2 or None in (ends := list(link)[:2]):
        raise InputError(f"link {at} lacks its source or its target. Is the JSON one graph?")
    return list(map(_label, ends))


def _node_link(data: dict[str, Any], reading: Reading) -> Graph:
    keys = [key for key in ("links", "edges", "adjacency") if key in data]
    if not keys or sum(bool(data[key]) for key in keys) > 1:
        raise InputError('the JSON must hold its edges under one of "links", "edges" and "adjacency"')
    key = next((key for key in keys if data[key]), keys[0])
    links = _items(data[key])
    nodes = [
        x if isinstance(x, dict) else {"id": x} for x in _items(data.get("nodes", data.get("vertices", [])))
    ]
    if key == "adjacency":
        if len(links) != len(nodes):
            raise InputError(f"the JSON has {len(nodes)} nodes, but {len(links)} lists of neighbours")
        links = [[v, w] for v, row in zip(nodes, links, strict=True) for w in _items(row)]
    pairs = [_ends(at, link) for at, link in enumerate(links, 1)]
    rows = [(at, [_word(v), _word(w)]) for at, (v, w) in enumerate(pairs, 1)]
    if not nodes:
        reading.notes += [f"Left out the key {other!r}." for other in data if other != key and data[other]]
        return from_rows(rows, reading, "link")
    # networkx, known by its key "multigraph", lets any field hold the label.
    fields = ("id", "key", *NAME_KEYS, *(reversed(nodes[0]) if "multigraph" in data else ()))
    fields = tuple(field for field in fields if all(node.get(field) is not None for node in nodes))
    ends = {end for pair in pairs for end in pair}
    field = next((field for field in fields if ends <= {_label(node[field]) for node in nodes}), None)
    naming = field or next(iter(fields), None)
    named = [(at, {"id": _word(node[naming] if naming else at - 1)}) for at, node in enumerate(nodes, 1)]
    # d3 refers to a node by its position, unless the nodes have numbers for ids.
    numbered = naming in ("id", "key") and any(node["id"].isdecimal() for _, node in named)
    if not field and not numbered and all(isinstance(end, int) for end in ends):
        named = [(at, {"id": str(at - 1), "name": node["id"]}) for at, node in named]
    return from_rows(rows, reading, "link", node_names(named, place="node"))


def _lists(data: list[Any], reading: Reading) -> Graph:
    # A third item may be the data of an edge, as networkx prints it.
    rows = [(at, [_word(x) for x in item if not isinstance(x, dict)]) for at, item in enumerate(data, 1)]
    if reading.kind == "matrix" or (reading.kind in (None, "json") and is_matrix(rows)):
        return read_matrix(Table(rows, ","), reading, "row")
    lists = [(at, [str(at - 1), *cells]) for at, cells in rows]
    if reading.kind == "adjacency":
        require_symmetry(lists, reading, "row")
        return from_rows(lists, reading, "row", range(len(lists)))
    if reading.kind != "edges" and (any(len(cells) != 2 for _, cells in rows) or is_symmetric(lists)):
        choices = {"edges": "if each is an edge", "adjacency": "if they are neighbours"}
        raise Doubt("the lists may be edges, or the neighbours of the vertices 0, 1, …", choices)
    reading.require_fit("a list of pairs", "skip")
    return _node_link({"links": data}, reading)


def _neighbors(data: dict[Any, Any], reading: Reading) -> Graph:
    """`{v: [w, …]}`, or `{v: {w: {…}}}` as networkx holds it."""
    rows, heads = [], set(map(_word, data))
    for at, (v, row) in enumerate(data.items(), 1):
        listed = (
            list(row) if isinstance(row, dict) and all(isinstance(x, dict) for x in row.values()) else row
        )
        if any(not isinstance(w, str | int) and _word(w) not in heads for w in _items(listed)):
            raise InputError(_UNKNOWN)
        rows.append((at, [_word(v), *map(_word, listed)]))
    # Any object of lists has this form. In a graph, some neighbour is a key, or all labels are of one series.
    shapes = set(map(shape, words_of(rows)))
    linked = any(w in heads for _, cells in rows for w in cells[1:])
    if not (linked or reading.kind == "adjacency" or (len(shapes) == 1 and len(min(shapes)) <= 2)):
        raise Doubt(_UNKNOWN, {"adjacency": "if each key is a vertex"})
    require_symmetry(rows, reading, "entry")
    return from_rows(rows, reading, "entry")


def _graph(data: Any, reading: Reading) -> Graph:
    if isinstance(data, list | tuple) and all(isinstance(item, list | tuple | set) for item in data):
        return _lists(list(data), reading)
    reading.require_fit("this JSON", "skip")
    if not isinstance(data, dict) or isinstance(data.get("elements"), list):
        # Links, or Cytoscape's list of nodes and links together.
        items = _items(data["elements"] if isinstance(data, dict) else data)
        data = {"nodes": [], "links": []}
        for item in items:
            is_node = isinstance(item, dict) and {"data", "id"} <= item.keys() and "source" not in item
            data["nodes" if is_node else "links"].append(item)
    for inner in data, data.get("elements"), data.get("graph"):
        if isinstance(inner, dict) and inner.keys() & {"nodes", "vertices", "links", "edges"}:
            return _node_link(inner, reading)
    return _neighbors(data, reading)


def read_json(text: str, reading: Reading) -> Graph:
    try:
        return _graph(_parsed(text), reading)
    except RecursionError:
        raise InputError("the JSON is nested too deeply to be a graph") from None
    except InputError:
        raise
    except ValueError:
        raise InputError("the JSON holds a number with too many digits") from None
