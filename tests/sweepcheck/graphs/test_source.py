import io
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from sweepcheck import InputError, TooLarge, read_graph
from sweepcheck.chains import inputs
from sweepcheck.graphs import as_graph, size, to_networkx


def edges(graph):
    return [(graph.labels[v], graph.labels[w]) for v, w in graph.edges]


@pytest.mark.parametrize(
    ("text", "labels", "expected"),
    [
        ("0-1,1-2", (0, 1, 2), [(0, 1), (1, 2)]),
        ("10-9, 9 - 2; 2-9,", (2, 9, 10), [(2, 9), (9, 10)]),
        ("0-1 1-2", (0, 1, 2), [(0, 1), (1, 2)]),
        ("a-b-c-a", ("a", "b", "c"), [("a", "b"), ("a", "c"), ("b", "c")]),
        ("0-1,5", (0, 1, 5), [(0, 1)]),
        ("東京-大阪,大阪-京都", ("京都", "大阪", "東京"), [("京都", "大阪"), ("大阪", "東京")]),
        ("g6:Bg", (0, 1, 2), [(0, 1), (1, 2)]),
    ],
)
def test_edges_written_inline(text, labels, expected):
    graph = as_graph(text)
    assert (graph.labels, edges(graph)) == (labels, expected)


@pytest.mark.parametrize(
    "text", ["", "0-1,1-", "0,1", "my-graph", "my-graph.txt", "a/b-c", "New York-Boston", "\0"]
)
def test_a_slip_or_a_missing_file_is_no_graph(text):
    with pytest.raises(InputError, match="not a file"):
        as_graph(text)


def test_words_joined_by_a_dash_are_an_edge_on_request():
    assert edges(as_graph("my-graph", "inline")) == [("graph", "my")]


@pytest.mark.parametrize(
    "labels",
    [
        [-3, 2, 10],
        ["-1", "2", "2.5", "10"],
        ["v1", "v2", "v10", "w"],
        [(0, 2), (0, 10), (1, 0)],
        [Fraction(1, 2), np.int64(2), "3", 10.5, "a", (1, "x"), ("x", 1), frozenset({1, 2}), b"x"],
    ],
)
def test_labels_ascend_whatever_the_order_of_insertion(labels):
    graph = as_graph(nx.path_graph(labels[::-1]))
    assert list(graph.labels) == labels
    assert graph.edges == tuple((v, v + 1) for v in range(len(labels) - 1))


def test_labels_from_a_file_can_be_named_in_an_order(read):
    graph = read("007 10\n10 9\n9 007")
    assert graph.labels == ("007", 9, 10)
    assert inputs.order(graph, "10,007,9") == (2, 0, 1)


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_direction_and_multiplicity_play_no_part(kind):
    assert as_graph(kind([(1, 0), (0, 1), (2, 1), (2, 1)])) == as_graph("path:3")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (nx.Graph([(0, 1), (1, 1)]), "vertex 1 is joined to itself"),
        (nx.DiGraph([("a", "a")]), "vertex a is joined to itself"),
        ("0-1,1-1", "item 2: vertex 1 is joined to itself"),
        (nx.Graph(), "no vertices"),
        (5, "not int"),
        (Path("no-such-file"), "cannot read no-such-file"),
        (Path("."), "cannot read"),
    ],
)
def test_what_is_no_simple_graph_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        as_graph(source)


def test_networkx_and_back():
    graph = as_graph("b-a,c")
    assert as_graph(graph) is graph
    assert as_graph(to_networkx(graph)) == graph
    assert list(read_graph("10-9,9-2")) == [2, 9, 10]


def test_a_name_that_is_also_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("C4").write_text("0 1")
    Path("cube").mkdir()
    with pytest.raises(InputError, match=r"--graph-format file .* --graph-format name"):
        as_graph("C4")
    assert [as_graph("C4", "file").k, as_graph("./C4").k, as_graph(Path("C4")).k] == [2, 2, 2]
    assert [as_graph("C4", "name").k, as_graph("cube").k] == [4, 8]


@pytest.mark.parametrize("dash", ["-", Path("-")])
def test_standard_input(monkeypatch, dash):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"1 2\r\n0 1\r\n")))
    assert as_graph(dash) == as_graph("path:3")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "shift_jis"])
def test_other_encodings_are_named_and_not_guessed(read, encoding):
    with pytest.raises(InputError, match="not UTF-8"):
        read("a,b\nb,東京\n".encode(encoding))


@pytest.mark.parametrize("format", ["csv-ish", "edges,matrix", "skip=-1", "columns=0+1"])
def test_a_bad_format_is_refused(read, format):
    with pytest.raises(InputError, match="graph format"):
        read("0 1", format)


def test_a_file_past_the_limit_is_refused(tmp_path):
    with open(tmp_path / "big", "wb") as file:
        file.truncate(size.MAX_BYTES + 1)
    with pytest.raises(TooLarge, match="200 MiB"):
        as_graph(tmp_path / "big")


@pytest.mark.parametrize(
    "text",
    [
        "*Vertices 1000000000",
        "%%MatrixMarket matrix array real general\n1000000000 1000000000",
        "p edge 1000000000 1\ne 1 2",
        "1000000000 2\n0 1\n1 2",
        ":~~?zekg?",
        "~~?zekg?",
    ],
)
def test_a_small_file_that_claims_a_billion_vertices_is_refused(read, text):
    with pytest.raises(TooLarge, match="vertices"):
        read(text)


@pytest.mark.parametrize("limit", ["MAX_VERTICES", "MAX_EDGES", "MAX_LINES"])
@pytest.mark.parametrize(
    "text",
    [
        "0 1\n1 2\n2 3\n",
        "graph {\n0 -- 1\n1 -- 2 -- 3\n}",
        "*Vertices 4\n*Edges\n1 2\n2 3\n3 4",
        "%%MatrixMarket matrix coordinate pattern symmetric\n4 4 3\n2 1\n3 2\n4 3",
        "\n".join(nx.generate_gexf(nx.path_graph(4))),
    ],
    ids=["edges", "dot", "pajek", "matrix-market", "gexf"],
)
def test_each_limit_holds(read, monkeypatch, limit, text):
    assert read(text).k == 4
    monkeypatch.setattr(size, limit, 2)
    with pytest.raises(TooLarge):
        read(text)


def test_short_dot_that_joins_two_large_groups_is_refused(read):
    left, right = (" ".join(f"{side}{v}" for v in range(5000)) for side in "ab")
    with pytest.raises(TooLarge, match="edges"):
        read(f"graph {{ {{{left}}} -- {{{right}}} }}")


@pytest.mark.parametrize(
    "source",
    ["0-1,1-1", nx.Graph([(0, 1), (1, 1)]), "g6:" + nx.to_sparse6_bytes(nx.Graph([(0, 1), (1, 1)])).decode()],
)
def test_loops_can_be_left_out_of_any_graph(source):
    assert as_graph(source, "drop-loops") == as_graph("edge")
    assert read_graph(source, "drop-loops").graph["notes"] == ("Left out 1 loop.",)


@pytest.mark.parametrize(("text", "format"), [("graph { a -- b }", "nonzero"), ("p edge 1 0", "header")])
def test_a_word_that_cannot_be_obeyed_is_refused(read, text, format):
    with pytest.raises(InputError, match="does not apply"):
        read(text, format)


def test_names_and_files_do_not_import_networkx(tmp_path):
    (tmp_path / "g").write_text("0 1")
    code = "import sys, sweepcheck.graphs as g; g.as_graph('C4'); g.as_graph('g'); print(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert not {"networkx", "numpy"} & set(run.stdout.split())


@pytest.mark.parametrize("command", [["mix", "-q", 3], ["check", "-q", "all"]])
def test_notes_stand_under_the_first_line_and_in_json(cli, command):
    text, note = "from,to\na,b\n", "Left out line 1, 'from to', as a header."
    assert list(filter(None, cli(*command, "-", stdin=text).out.splitlines()))[1] == note
    assert cli(*command, "-", "--json", stdin=text).json["graph"]["notes"] == [note]


def test_a_refusal_says_when_only_the_ending_chose_the_format(tmp_path):
    path = tmp_path / "edges.dot"
    path.write_text("0 1\n1 2\n")
    with pytest.raises(InputError, match="Only its ending says that the file is dot"):
        read_graph(path)
    assert list(read_graph(path, format="edges").edges) == [(0, 1), (1, 2)]
