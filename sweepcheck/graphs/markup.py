"""GraphML, GEXF and GML, which declare their nodes and then join them by id."""

import html
import re
from xml.etree import ElementTree

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.build import from_rows, node_names
from sweepcheck.graphs.reading import Reading

Fields = dict[str, str]

_NAME_KEYS = ("label", "name", "_nx_name", "igraphnxname")  # igraph writes the last two
_GML = re.compile(r'\s*+(?:#.*|([A-Za-z_][\w.]*+)\s*+(?:(\[)|"([^"]*)"|([^\s\[\]"]+))|(\S))')
_NOT_PLAIN = "this is not one plain graph: it has several, or groups or hyperedges. Ungroup it, or split it"


def _joined(nodes: list[Fields], edges: list[Fields], keys: tuple[str, ...], reading: Reading) -> Graph:
    rows = [(at, [edge.get("source", ""), edge.get("target", "")]) for at, edge in enumerate(edges, 1)]
    return from_rows(rows, reading, "edge", node_names(nodes, keys))


def read_xml(data: bytes, reading: Reading) -> Graph:
    """networkx would take the first of several graphs, and invent a vertex for an edge that ends nowhere."""
    if b"<!ENTITY" in data:
        raise InputError("XML entities are not read, since a few of them can expand past any limit")
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, LookupError, ValueError) as error:  # the last two for unknown encodings
        raise InputError(f"the XML is broken: {error}") from None
    namespace, _, kind = root.tag.lstrip("{").rpartition("}")
    if kind not in ("graphml", "gexf"):
        raise InputError(f"this XML is <{kind}>. Export the graph as GraphML or GEXF")

    def find(*paths: str, under: ElementTree.Element = root) -> list[ElementTree.Element]:
        return [element for path in paths for element in under.findall(path, {"": namespace})]

    if len(find(".//graph")) > 1 or find("node", "edge", "graph/hyperedge", "graph/nodes/node/nodes"):
        raise InputError(_NOT_PLAIN)
    nodes = find("graph/node", "graph/nodes/node")
    # igraph and yEd make up the ids n0, n1, …, and keep the vertices' own names in the data.
    named = kind == "gexf" or all(re.fullmatch(r"n\d+", node.get("id", "")) for node in nodes)
    if named and kind == "graphml":
        keys = {key.get("id"): key.get("attr.name", "").lower() for key in find("key")}
        for node in nodes:
            texts = {keys.get(field.get("key")): field.text for field in find("data", under=node)}
            texts["label"] = texts.get("label") or node.findtext(".//{*}NodeLabel")
            node.attrib |= {key: (texts.get(key) or "").strip() for key in _NAME_KEYS}
    edges = [edge.attrib for edge in find("graph/edge", "graph/edges/edge")]
    return _joined([node.attrib for node in nodes], edges, _NAME_KEYS if named else (), reading)


def read_gml(text: str, reading: Reading) -> Graph:
    """networkx would refuse igraph's NaN and a repeated edge, and lose the edges after a misplaced bracket."""
    found: dict[str, list[Fields]] = {"graph": [], "node": [], "edge": []}
    stack: list[tuple[str, Fields]] = [("", {})]  # the lists that are open, and their fields
    for token in _GML.finditer(text.rstrip()):
        key, opening, string, word, mark = token.groups("")
        key, (parent, fields) = key.lower(), stack[-1]
        if mark == "]" and parent:
            stack.pop()
        elif mark or (opening and key in found and parent != ("" if key == "graph" else "graph")):
            at = text.count("\n", 0, token.end()) + 1
            raise InputError(f"line {at}: the GML breaks at {mark or key!r}. Is a bracket misplaced?")
        elif opening:
            stack.append((key, {}))
            found.get(key, []).append(stack[-1][1])
        else:
            fields[key] = word or re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), string)
    if stack[1:]:
        raise InputError("a bracket opens and never closes. Is the file complete?")
    if found["graph"][1:] or any("isgroup" in node for node in found["node"]):
        raise InputError(_NOT_PLAIN)
    return _joined(found["node"], found["edge"], _NAME_KEYS, reading)
