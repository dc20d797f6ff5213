"""What other programs write reads back the same, and every option that a message suggests works."""

import io
import json
import re

import networkx as nx
import pytest
import scipy.io
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sweepcheck import InputError, TooLarge
from sweepcheck.graphs import as_graph

# Each example overwrites the one file that `read` keeps.
reusing_the_file = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])

NUMBERS = [range(7), range(1, 8), [30, -2, 7, 0, 11, 5, -40]]
WORDS = ["abcdefg", "東西南北上中下", [f"v{i}" for i in (1, 2, 3, 10, 20, 4, 5)]]
PHRASES = [["New York", "a,b", "x -- y", "R&D <b>", "50%", "# 1", "it's"]]
AWKWARD = [['say "hi"', "a:b", "a\\b", "node", "NA", "[", "{}"]]
TUPLES = [[(i // 2, 10 * (i % 2)) for i in range(7)]]


@st.composite
def graphs(draw, label_sets):
    labels = draw(st.permutations(draw(st.sampled_from(label_sets))))
    graph = nx.empty_graph(labels[: draw(st.integers(2, 7))])
    graph.add_edges_from(pair[:2] for pair in draw(st.lists(st.permutations(list(graph)), min_size=1)))
    return graph


def saved(write, **options):
    def text(graph):
        write(graph, file := io.BytesIO(), **options)
        return file.getvalue()

    return text


def dumped(data, **options):
    return lambda graph: json.dumps(data(graph, **options))


ANY = NUMBERS + WORDS + PHRASES + AWKWARD + TUPLES
# Each writer gets all the labels that it can write.
WRITERS = {
    "gml": (saved(nx.write_gml, stringizer=str), NUMBERS + WORDS + PHRASES + AWKWARD),
    "graphml": (saved(nx.write_graphml), ANY),
    "gexf": (saved(nx.write_gexf), ANY),
    "pajek": (saved(nx.write_pajek), NUMBERS + WORDS + PHRASES + TUPLES),
    "dot": (lambda graph: nx.nx_pydot.to_pydot(graph).to_string(), NUMBERS + WORDS + PHRASES + TUPLES),
    "node-link": (dumped(nx.node_link_data, edges="links"), ANY),
    "node-link by name": (dumped(nx.node_link_data, edges="edges", name="name"), ANY),
    "node-link by any key": (dumped(nx.node_link_data, edges="edges", name="who"), ANY),
    "adjacency data": (dumped(nx.adjacency_data), ANY),
    "cytoscape": (dumped(nx.cytoscape_data), ANY),
    "lists": (dumped(nx.to_dict_of_lists), NUMBERS + WORDS + PHRASES + AWKWARD),
    "printed": (lambda graph: repr(nx.to_dict_of_dicts(graph)), ANY),
}


def by_text(graph):
    """Files hold a tuple as text, so labels are compared as text, in their order."""
    return list(map(str, graph.labels)), graph.adjacency


@pytest.mark.parametrize("name", WRITERS)
@settings(reusing_the_file, max_examples=25)
@given(st.data(), st.sampled_from([nx.Graph, nx.MultiDiGraph]))
def test_a_written_graph_reads_back_the_same(read, name, data, kind):
    write, label_sets = WRITERS[name]
    graph = data.draw(graphs(label_sets))
    assert by_text(read(write(kind(graph)))) == by_text(as_graph(graph))


@reusing_the_file
@given(graphs(NUMBERS), st.booleans(), st.sampled_from(["general", "symmetric"]))
def test_what_scipy_writes(read, graph, dense, symmetry):
    matrix = nx.to_scipy_sparse_array(graph, sorted(graph))
    scipy.io.mmwrite(file := io.BytesIO(), matrix.toarray() if dense else matrix, symmetry=symmetry)
    assert read(file.getvalue()).adjacency == as_graph(graph).adjacency
    assert read(file.getvalue()).labels == tuple(range(1, len(graph) + 1))
    assert read(file.getvalue(), "from-0").labels == tuple(range(len(graph)))


def readings(read, text):
    """The graph of a file, or those of the options that its message suggests, each of which must work."""
    try:
        return [read(text)]
    except InputError as error:
        return [read(text, format) for format in re.findall(r"--graph-format (\S+)", str(error))]


@reusing_the_file
@given(graphs(NUMBERS + WORDS + TUPLES))
def test_the_lists_that_networkx_writes(read, graph):
    assert by_text(as_graph(graph)) in map(by_text, readings(read, saved(nx.write_adjlist)(graph)))
    graph.remove_nodes_from(list(nx.isolates(graph)))
    assert by_text(read(saved(nx.write_edgelist)(graph))) == by_text(as_graph(graph))


@settings(reusing_the_file, max_examples=200)
@given(
    graphs(NUMBERS + WORDS),
    st.sampled_from([" ", ",", ", ", ";", "\t", "|"]),
    st.sampled_from([None, 1, 2, 0.5]),
    st.sampled_from(["", "title", "header", "counts"]),
)
def test_an_edge_list_gives_its_graph_or_a_way_to_it(read, graph, separator, weight, top):
    graph.remove_nodes_from(list(nx.isolates(graph)))
    rows = [[v, w] + [weight] * bool(weight) for v, w in graph.edges]
    above = {"title": ["Edges of my graph"], "header": ["from", "to", "weight"][: len(rows[0])]}
    above["counts"] = [len(graph), len(rows)]
    text = "\n".join(separator.join(map(str, row)) for row in [above.get(top, []), *rows])
    assert as_graph(graph) in readings(read, text)


@settings(reusing_the_file, max_examples=300)
@given(
    st.sampled_from(["", "", "", "graph {", "graph [", "*Vertices 3\n", "p edge 3 1\n", "[[", '{"a":']),
    st.text('01239  \n\n\n,;:\t"-[](){}#aep', max_size=24),
)
def test_any_text_gives_a_simple_graph_or_a_refusal_whose_options_work(read, start, text):
    try:
        found = readings(read, start + text)
    except TooLarge:
        found = []
    for graph in found:
        assert all(v != w and v in graph.adjacency[w] for v in range(graph.k) for w in graph.adjacency[v])
