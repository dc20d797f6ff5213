"""Edges, or a networkx graph, as the engine's Graph; and back."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.labels import ascending, meanings
from sweepcheck.graphs.size import require_size

if TYPE_CHECKING:
    import networkx as nx

Row = tuple[int, list[str]]
"""Where in the input some words stand, as a rule their line, and the words."""

NO_VERTICES = "the graph has no vertices"


def loop(label: Hashable) -> str:
    return f"vertex {label} is joined to itself, and a graph with a loop has no proper colouring"


def from_edges(labels: Sequence[Hashable], edges: Iterable[tuple[int, int]]) -> Graph:
    """`labels` ascend, and an edge is a pair of indices into them. An edge may come more than once."""
    if not labels:
        raise InputError(NO_VERTICES)
    neighbors: list[list[int]] = [[] for _ in labels]
    for v, w in edges:
        if v == w:
            raise InputError(loop(labels[v]))
        neighbors[v].append(w)
        neighbors[w].append(v)
    adjacency = tuple([tuple(sorted(set(row))) for row in neighbors])
    require_size(len(labels), sum(map(len, adjacency)) // 2)
    return Graph(tuple(labels), adjacency)


def words_of(rows: Iterable[Row]) -> dict[str, None]:
    """The distinct words, in order of appearance."""
    return dict.fromkeys(chain.from_iterable(cells for _, cells in rows))


def from_rows(rows: Sequence[Row], place: str = "line") -> Graph:
    """Each row holds a vertex and then some of its neighbours, as written."""
    words = words_of(rows)
    require_size(len(words), (sum(len(cells) for _, cells in rows) - len(rows)) // 2)
    meaning = meanings(words)
    labels = ascending(dict.fromkeys(meaning.values()))
    position = {label: v for v, label in enumerate(labels)}
    index = {word: position[label] for word, label in meaning.items()}

    def edges() -> Iterator[tuple[int, int]]:
        for at, cells in rows:
            v = index[cells[0]]
            for word in cells[1:]:
                if (w := index[word]) == v:
                    raise InputError(f"{place} {at}: {loop(labels[v])}")
                yield v, w

    return from_edges(labels, edges())


def from_networkx(graph: "nx.Graph") -> Graph:
    """An edge forbids equal colours at its ends, so its direction, multiplicity and data play no part."""
    rows = dict(graph.adjacency())
    if not rows:
        raise InputError(NO_VERTICES)
    require_size(len(rows), sum(map(len, rows.values())) // 2)
    labels = ascending(rows)
    index = dict(zip(labels, range(len(labels)), strict=True)).__getitem__
    if graph.is_directed():
        return from_edges(labels, ((index(v), index(w)) for v, row in rows.items() for w in row))
    for label, row in rows.items():
        if label in row:
            raise InputError(loop(label))
    return Graph(tuple(labels), tuple([tuple(sorted(map(index, rows[label]))) for label in labels]))


def to_networkx(graph: Graph) -> "nx.Graph":
    import networkx as nx

    result = nx.Graph()
    result.add_nodes_from(graph.labels)
    result.add_edges_from((graph.labels[v], graph.labels[w]) for v, w in graph.edges)
    return result
