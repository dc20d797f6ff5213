"""GraphML, read with expat.

networkx's reader gives no line numbers, takes the first of several graphs, and invents a vertex for an edge
that ends nowhere.
"""

from xml.parsers import expat

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.declared import NAME_KEYS, Declared


class _Reader:
    def __init__(self) -> None:
        self.declared = Declared()
        self.keys: dict[str | None, str] = {}
        self.root: str | None = None
        self.graphs = 0
        self.node: str | None = None
        self.attribute: dict[str, str] | None = None
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self.start
        self.parser.EndElementHandler = self.end
        self.parser.CharacterDataHandler = self.text
        self.parser.EntityDeclHandler = self.entity

    def fault(self, text: str) -> InputError:
        return InputError(f"line {self.parser.CurrentLineNumber}: {text}")

    def start(self, name: str, given: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        self.root = self.root or tag
        if self.root != "graphml":
            raise self.fault(f"this XML is <{self.root}>, not <graphml>. Export the graph as GraphML")
        if tag == "edge":
            self.declared.add_edge(self.parser.CurrentLineNumber, given.get("source"), given.get("target"))
        elif tag == "node":
            self.node = self.declared.add_vertex(self.parser.CurrentLineNumber, given.get("id"))
        elif tag == "key" and given.get("attr.name", "").lower() in NAME_KEYS:
            self.keys[given.get("id")] = given["attr.name"].lower()
        elif tag in ("data", "NodeLabel") and self.node is not None:
            key = "label" if tag == "NodeLabel" else self.keys.get(given.get("key"))
            self.attribute = self.declared.attributes[key] if key else None
        elif tag == "graph":
            self.graphs += 1
            if self.node is not None:
                raise self.fault(f"the node {self.node!r} holds a graph of its own. Ungroup it")
            if self.graphs > 1:
                raise self.fault("a second graph starts here, and one is wanted")
        elif tag == "hyperedge":
            raise self.fault("a hyperedge is not an edge of a graph")
        else:
            self.attribute = None

    def end(self, name: str) -> None:
        self.attribute = None
        if name.rpartition(":")[2] == "node":
            self.node = None

    def text(self, text: str) -> None:
        if self.attribute is not None and self.node is not None:
            self.attribute[self.node] = self.attribute.get(self.node, "") + text

    def entity(self, *_: object) -> None:
        raise self.fault("XML entities are not read, since a few of them can expand past any limit")


def read_graphml(data: bytes) -> Graph:
    reader = _Reader()
    try:
        reader.parser.Parse(data, True)
    except expat.ExpatError as error:
        raise InputError(f"line {error.lineno}: the XML is broken: {expat.ErrorString(error.code)}") from None
    except InputError:
        raise
    except (LookupError, ValueError):
        raise InputError("line 1: the XML declares an encoding that is not read. Save it as UTF-8") from None
    declared = reader.declared
    # igraph and yEd make up the ids n0, n1, …, and keep the vertices' own names in an attribute.
    made_up = all(id.startswith("n") and id[1:].isdecimal() for id in declared.vertices)
    return declared.graph(declared.names() if made_up else None)
