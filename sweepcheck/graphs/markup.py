"""GraphML, GEXF and GML, which declare their nodes and then join them by id."""

import re
from xml.etree import ElementTree

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.build import from_rows, node_names
from sweepcheck.graphs.reading import Reading

_NAME_KEYS = ("label", "name", "_nx_name", "igraphnxname")  # igraph writes the last two
_NOT_PLAIN = "this is not one plain graph: it has several, or groups or hyperedges. Ungroup it, or split it"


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
    if kind == "graphml" and (named := all(re.fullmatch(r"n\d+", node.get("id", "")) for node in nodes)):
        keys = {key.get("id"): key.get("attr.name", "").lower() for key in find("key")}
        for node in nodes:
            texts = {keys.get(field.get("key")): field.text for field in find("data", under=node)}
            texts["label"] = texts.get("label") or node.findtext(".//{*}NodeLabel")
            node.attrib |= {key: (texts.get(key) or "").strip() for key in _NAME_KEYS}
    edges = enumerate(find("graph/edge", "graph/edges/edge"), 1)
    rows = [(at, [edge.get("source", ""), edge.get("target", "")]) for at, edge in edges]
    names = node_names([node.attrib for node in nodes], _NAME_KEYS if kind == "gexf" or named else ())
    return from_rows(rows, reading, "edge", names)


def read_gml(text: str, reading: Reading) -> Graph:
    import networkx as nx

    # networkx refuses a repeated edge unless it is told of a multigraph, and trips on a quote in a comment.
    text = re.sub(r"(?m)^[ \t]*#.*", "", re.sub(r"(?<!\S)graph\s*\[", r"\g<0> multigraph 1 ", text))
    try:
        graph = nx.parse_gml(text, label=None)
    except (nx.NetworkXError, AttributeError, IndexError, TypeError, ValueError) as error:
        raise InputError(f"the GML is broken: {error}") from None
    if any(fields.keys() & {"isGroup", "node", "edge"} for fields in graph.nodes.values()):
        raise InputError(_NOT_PLAIN)
    nodes = [{key: str(x) for key, x in (fields | {"id": v}).items()} for v, fields in graph.nodes.items()]
    edges = [(at, [str(v), str(w)]) for at, (v, w) in enumerate(graph.edges(), 1)]
    return from_rows(edges, reading, "edge", node_names(nodes, _NAME_KEYS))
