import shutil
import subprocess

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sweepcheck import InputError
from sweepcheck.graphs import as_graph, from_graph6, read_stream, to_graph6

GENG = shutil.which("nauty-geng") or shutil.which("geng")


def agree_with_networkx(graph):
    dense = nx.to_graph6_bytes(graph, header=False).decode()
    assert from_graph6(dense) == from_graph6(nx.to_sparse6_bytes(graph).decode()) == as_graph(graph)
    assert to_graph6(as_graph(graph)) == dense.strip()


def test_the_atlas():
    for graph in nx.graph_atlas_g()[1:]:
        agree_with_networkx(graph)


@given(
    st.sampled_from([8, 16, 17, 28, 32, 60, 62, 63, 64, 70]), st.sampled_from([0.01, 0.1, 0.9]), st.integers()
)
def test_larger_graphs(k, p, seed):
    agree_with_networkx(nx.gnp_random_graph(k, p, seed))


@pytest.mark.parametrize("k", [28, 60])
def test_graph6_that_starts_like_json(read, k):
    assert read(to_graph6(as_graph(f"cycle:{k}"))) == as_graph(f"cycle:{k}")


@pytest.mark.skipif(GENG is None, reason="needs nauty")
@pytest.mark.parametrize("flags", ["-g", "-s", "-sh"])
def test_what_geng_writes(tmp_path, flags):
    with open(tmp_path / "all", "wb") as file:
        subprocess.run([GENG, flags, "6"], stdout=file, stderr=file, check=True)
    lines = subprocess.run([GENG, "-q", "6"], capture_output=True, check=True).stdout.split()
    assert len(lines) == 156
    assert list(read_stream(tmp_path / "all")) == [as_graph(nx.from_graph6_bytes(line)) for line in lines]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nIheA@GUA\n", "line 2: the graph6 text is truncated"),
        ("IheA@GUAoo", "too long"),
        ("~?", "truncated"),
        ("C4", "'4' is not a character of graph6"),
        ("Bx", "past its last vertex"),
        ("Cl\r\n\r\nBw\r\n", "line 3: a second graph"),
        (":AF", "joined to itself"),
        (":~?@?_", "truncated or damaged"),
        ("&AG", "digraph6"),
        ("?", "no vertices"),
        ("My graph\nCl", "line 1: ' ' is not a character"),
    ],
)
def test_faults(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, name="graph.G6")


def test_a_cycles_shorthand_is_not_graph6(read):
    with pytest.raises(InputError, match="stands alone"):
        read("C4\n")


def test_a_stream_is_lazy_and_gives_the_line_of_a_fault(tmp_path):
    (tmp_path / "some").write_bytes(b"\xef\xbb\xbf>>graph6<<Bw\r\n\r\n:Cda\r\nIhe\r\n")
    stream = read_stream(tmp_path / "some")
    assert [next(stream), next(stream)] == [as_graph("K3"), as_graph("C4")]
    with pytest.raises(InputError, match=r"some: line 4: .*truncated"):
        next(stream)
