"""Edges, or a networkx graph, as the engine's Graph; and back."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.labels import ascending, meanings
from sweepcheck.graphs.reading import Doubt, Reading
from sweepcheck.graphs.size import count, require_size

if TYPE_CHECKING:
    import networkx as nx

Row = tuple[int, list[str]]
"""Where in the input some words stand, as a rule their line, and the words."""
Node = tuple[int, dict[str, str]]
"""Where a vertex is declared, and its attributes."""

NAME_KEYS = ("label", "name", "_nx_name", "igraphnxname")  # igraph writes the last two
NO_VERTICES = "the graph has no vertices"
SECOND_GRAPH = "a second graph starts here, and one is wanted"


def _allow_loop(label: Hashable, reading: Reading | None, where: str = "") -> None:
    if reading is None or "drop-loops" not in reading:
        raise Doubt(
            f"{where}vertex {label} is joined to itself, and a graph with a loop has no proper colouring",
            {"drop-loops": "to leave loops out"},
        )


def from_edges(
    labels: Sequence[Hashable], edges: Iterable[tuple[int, int]], reading: Reading | None = None
) -> Graph:
    """`labels` ascend, and an edge is a pair of indices into them. An edge may come more than once."""
    if not labels:
        raise InputError(NO_VERTICES)
    neighbors: list[list[int]] = [[] for _ in labels]
    loops = set()
    for v, w in edges:
        if v == w:
            _allow_loop(labels[v], reading)
            loops.add(v)
        else:
            neighbors[v].append(w)
            neighbors[w].append(v)
    if loops and reading:
        reading.notes.append(f"Left out {len(loops)} loop{'s' * (len(loops) > 1)}.")
    adjacency = tuple([tuple(sorted(set(row))) for row in neighbors])
    require_size(len(labels), sum(map(len, adjacency)) // 2)
    return Graph(tuple(labels), adjacency)


def words_of(rows: Iterable[Row]) -> dict[str, None]:
    """The distinct words, in order of appearance."""
    return dict.fromkeys(chain.from_iterable(cells for _, cells in rows))


def from_rows(
    rows: Sequence[Row], reading: Reading, place: str = "line", names: Mapping[str, str] | range | None = None
) -> Graph:
    """Each row holds a vertex and some of its neighbours. `names` declares the vertices, by id or number."""
    written: Collection[Any] = words_of(rows) if names is None else names
    require_size(len(written), (sum(len(cells) for _, cells in rows) - len(rows)) // 2)
    labels: Sequence[Hashable]
    if isinstance(names, range):
        numbers = ((word, count(word)) for word in words_of(rows) if word.isdecimal())
        labels, index = names, {word: v - names.start for word, v in numbers if v in names}
    else:
        meaning = meanings(names.values() if names else written)
        labels = ascending(dict.fromkeys(meaning.values()))
        position = {label: v for v, label in enumerate(labels)}
        index = {id: position[label] for id, label in zip(written, meaning.values(), strict=True)}
        if names and len(labels) < len(names):
            raise InputError("two nodes have the same label, written in two ways. Rename one")

    def edges() -> Iterator[tuple[int, int]]:
        try:
            for at, cells in rows:
                v = index[cells[0]]
                for word in cells[1:]:
                    if (w := index[word]) == v:
                        _allow_loop(labels[v], reading, f"{place} {at}: ")
                    yield v, w
        except KeyError as word:
            raise InputError(
                f"{place} {at}: an edge ends at {word}, which is not a declared vertex"
            ) from None

    return from_edges(labels, edges(), reading)


def node_names(nodes: list[Node], keys: Iterable[str] = NAME_KEYS, place: str = "line") -> dict[str, str]:
    """The name of each node, by its id: the first of `keys` in which all nodes differ, or else the id."""
    ids: dict[str, str] = {}
    for at, node in nodes:
        if (id := node.get("id")) is None or id in ids:
            raise InputError(f"{place} {at}: a node has no id, or the id of an earlier one")
        ids[id] = id
    for key in keys:
        if len({node.get(key, "") for _, node in nodes} - {""}) == len(nodes):
            return {node["id"]: node[key] for _, node in nodes}
    return ids


def edge_row(at: int, edge: Mapping[str, str]) -> Row:
    if "source" not in edge or "target" not in edge:
        raise InputError(f"line {at}: an edge lacks its source or its target")
    return at, [edge["source"], edge["target"]]


def from_networkx(graph: "nx.Graph", reading: Reading | None = None) -> Graph:
    """An edge forbids equal colours at its ends, so its direction, multiplicity and data play no part."""
    rows = dict(graph.adjacency())
    require_size(len(rows), sum(map(len, rows.values())) // 2)
    labels = ascending(rows)
    index = dict(zip(labels, range(len(labels)), strict=True)).__getitem__
    if graph.is_directed() or not rows or any(v in row for v, row in rows.items()):
        return from_edges(labels, ((index(v), index(w)) for v, row in rows.items() for w in row), reading)
    return Graph(tuple(labels), tuple([tuple(sorted(map(index, rows[label]))) for label in labels]))


def to_networkx(graph: Graph) -> "nx.Graph":
    import networkx as nx

    result = nx.Graph(notes=graph.notes) if graph.notes else nx.Graph()
    result.add_nodes_from(graph.labels)
    result.add_edges_from((graph.labels[v], graph.labels[w]) for v, w in graph.edges)
    return result
