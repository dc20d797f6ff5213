"""Formats that declare their vertices and give each an id for edges to refer to: GraphML, GML and JSON."""

import unicodedata
from dataclasses import dataclass, field

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.build import Row, from_rows

NAME_KEYS = ("label", "name", "_nx_name", "igraphnxname")
"""The attributes that may name a vertex, in order of preference. igraph writes the last two."""


@dataclass
class Declared:
    """`place` is what the numbers given with vertices and edges count, such as lines."""

    place: str = "line"
    vertices: dict[str, int] = field(default_factory=dict)
    edges: list[Row] = field(default_factory=list)
    attributes: dict[str, dict[str, str]] = field(default_factory=lambda: {key: {} for key in NAME_KEYS})

    def add_vertex(self, at: int, id: str | None) -> str:
        if id is None:
            raise InputError(f"{self.place} {at}: a node has no id")
        if id in self.vertices:
            raise InputError(f"{self.place} {at}: a second node has the id {id!r}")
        self.vertices[id] = at
        return id

    def add_edge(self, at: int, source: str | None, target: str | None) -> None:
        if source is None or target is None:
            raise InputError(f"{self.place} {at}: an edge lacks its source or its target")
        self.edges.append((at, [source, target]))

    def names(self) -> dict[str, str] | None:
        """A name for each id, if one attribute gives every vertex a different one."""
        for values in self.attributes.values():
            if len({value.strip() for value in values.values()} - {""}) == len(self.vertices):
                return {id: value.strip() for id, value in values.items()}
        return None

    def graph(self, names: dict[str, str] | None) -> Graph:
        label = {id: unicodedata.normalize("NFC", names[id] if names else id) for id in self.vertices}
        rows = [(at, [label[id]]) for id, at in self.vertices.items()]
        for at, ends in self.edges:
            try:
                rows.append((at, [label[ends[0]], label[ends[1]]]))
            except KeyError as id:
                raise InputError(f"{self.place} {at}: an edge ends at {id}, which is no node's id") from None
        graph = from_rows(rows, self.place)
        if graph.k < len(label):
            raise InputError("two nodes have the same label, written in two ways. Rename one")
        return graph
