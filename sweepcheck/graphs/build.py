"""Edges, or a networkx graph, as the engine's Graph; and back."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.labels import ascending, meanings
from sweepcheck.graphs.reading import Doubt, Reading
from sweepcheck.graphs.size import count, require_size

if TYPE_CHECKING:
    import networkx as nx

Row = tuple[int, list[str]]
"""Where in the input some words stand, as a rule their line, and the words."""
Edges = Iterable[tuple[int, int]]

NO_VERTICES = "the graph has no vertices"
SECOND_GRAPH = "a second graph starts here, and one is wanted"


def from_edges(labels: Sequence[Hashable], edges: Edges, reading: Reading | None = None) -> Graph:
    """`labels` ascend, and an edge is a pair of indices into them. An edge may come more than once."""
    if not labels:
        raise InputError(NO_VERTICES)
    neighbors: list[list[int]] = [[] for _ in labels]
    loops = set()
    for v, w in edges:
        if v == w:
            doubt = f"vertex {labels[v]} is joined to itself, and a graph with a loop has no proper colouring"
            (reading or Reading()).require("drop-loops", "to leave loops out", doubt)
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
    words, at = words_of(rows), 0
    require_size(len(names or words), (sum(len(cells) for _, cells in rows) - len(rows)) // 2)
    labels: Sequence[Hashable]
    if isinstance(names, range):
        labels, index = (
            names,
            {w: v - names.start for w in words if w.isdecimal() and (v := count(w)) in names},
        )
    else:
        meaning = meanings(words if names is None else names.values())
        labels = ascending(dict.fromkeys(meaning.values()))
        position = {label: v for v, label in enumerate(labels)}
        index = {id: position[label] for id, label in zip(names or meaning, meaning.values(), strict=True)}
        if len(labels) < len(names or ()):
            raise InputError("two nodes have the same label, written in two ways. Rename one")

    def edges() -> Iterator[tuple[int, int]]:
        nonlocal at  # a fault belongs to the row that was read last
        for at, cells in rows:  # noqa: B007
            v = index[cells[0]]
            for word in cells[1:]:
                yield v, index[word]

    try:
        return from_edges(labels, edges(), reading)
    except KeyError as word:
        raise InputError(f"{place} {at}: an edge ends at {word}, which is not a declared vertex") from None
    except Doubt as doubt:
        raise Doubt(f"{place} {at}: {doubt}", doubt.choices) from None


def node_names(nodes: Sequence[Mapping[str, str]], keys: Iterable[str] = ("label",)) -> dict[str, str]:
    """The name of each node, by its id: the first of `keys` in which all nodes differ, or else the id."""
    ids: dict[str, str] = {}
    for at, node in enumerate(nodes, 1):
        if (id := node.get("id")) is None or id in ids:
            raise InputError(f"node {at} has no id, or the id of an earlier one")
        ids[id] = id
    for key in keys:
        if len({node.get(key, "") for node in nodes} - {""}) == len(nodes):
            return {node["id"]: node[key] for node in nodes}
    return ids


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
