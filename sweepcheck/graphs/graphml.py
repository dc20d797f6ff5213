"""GraphML and GEXF.

networkx's readers give no line for a fault, take the first of several graphs, and invent a vertex for an edge
that ends nowhere. So the elements are taken from expat.
"""

import re
from xml.parsers import expat

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.build import NAME_KEYS, SECOND_GRAPH, Node, Row, edge_row, from_rows, node_names
from sweepcheck.graphs.reading import Reading
from sweepcheck.graphs.size import require_size


class _Xml:
    """An element counts only where the format puts it, so that data is never a node."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.edges: list[Row] = []
        self.keys = {"NodeLabel": "label"}  # the attribute that each key, or yEd's element, stands for
        self.path: list[str] = []
        self.root = self.prefix = self.attribute = ""
        self.graphs = 0
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler, self.parser.EndElementHandler = self.start, self.end
        self.parser.CharacterDataHandler, self.parser.EntityDeclHandler = self.text, self.entity

    def fault(self, text: str) -> InputError:
        return InputError(f"line {self.parser.CurrentLineNumber}: {text}")

    def start(self, name: str, given: dict[str, str]) -> None:
        if not self.path:
            self.root = name.rpartition(":")[2]
            self.prefix = name.removesuffix(self.root)
            if self.root not in ("graphml", "gexf"):
                raise self.fault(f"this XML is <{self.root}>. Export the graph as GraphML or GEXF")
        self.path.append(name.removeprefix(self.prefix))
        self.attribute = ""
        match self.path[1:]:
            case ["graph", "edge"] | ["graph", "edges", "edge"]:
                self.edges.append(edge_row(self.parser.CurrentLineNumber, given))
            case ["graph", "node"] | ["graph", "nodes", "node"]:
                self.nodes.append((self.parser.CurrentLineNumber, given))
            case ["graph", "node", "graph"] | ["graph", "nodes", "node", "nodes"]:
                raise self.fault("this node holds a graph of its own. Ungroup it")
            case ["graph", "node", "data", *inner]:
                self.attribute = self.keys.get(name.rpartition(":")[2] if inner else given.get("key", ""), "")
            case ["graph", "hyperedge"] | ["graph", "edge", "graph"] | ["node" | "edge" | "nodes" | "edges"]:
                raise self.fault(f"this <{name}> is not part of a plain graph")
            case ["key"] if given.get("attr.name", "").lower() in NAME_KEYS:
                self.keys[given.get("id", "")] = given["attr.name"].lower()
            case ["graph"]:
                self.graphs += 1
                if self.graphs > 1:
                    raise self.fault(SECOND_GRAPH)

    def end(self, _: str) -> None:
        self.path.pop()
        self.attribute = ""

    def text(self, text: str) -> None:
        if self.attribute:
            node = self.nodes[-1][1]
            node[self.attribute] = (node.get(self.attribute, "") + text).strip()

    def entity(self, *_: object) -> None:
        raise self.fault("XML entities are not read, since a few of them can expand past any limit")


def read_xml(data: bytes, reading: Reading) -> Graph:
    require_size(lines=data.count(b"\n"))
    xml = _Xml()
    try:
        xml.parser.Parse(data, True)
    except InputError:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:  # the last two for an unknown encoding
        raise xml.fault(f"the XML is broken: {str(error).partition(': line')[0]}") from None
    # igraph and yEd make up the ids n0, n1, …, and keep the vertices' own names in an attribute.
    named = xml.root == "gexf" or all(re.fullmatch(r"n\d+", node.get("id", "")) for _, node in xml.nodes)
    return from_rows(xml.edges, reading, names=node_names(xml.nodes, NAME_KEYS if named else ()))
