import io
import re

import networkx as nx
import numpy as np
import pytest

from sweepcheck import InputError
from sweepcheck.graphs import as_graph

PAW = "0-1,0-2,1-2,2-3"
NAMED = "a-b,a-c,b-c,c-d"

CLEAR = {
    PAW: [
        "2 3\n1 0\n0 2\n1 2\n",
        "\ufeff0,1\r\n0,2\r\n\r\n1,2\r\n2,3",
        "0, 1\r0, 2\r1, 2\r2, 3\r",
        "sep=;\n0;1;\n0;2;\n;;\n1;2;\n2;3;\n",
        "0\t1\n1\t0\n0\t2\n2\t0\n1\t2\n2\t3\n",
        '"0","1"\n"0","2"\n"1","2"\n"2","3"\n',
        "# a paw\n0 1 # first\n% more\n0 2\n1 2\n2 3\n",
        "My graph, drawn on Monday\n\nx y\n0 1\n0 2\n1 2\n2 3\n",
        "Edges,,\n,,\n,from,to\n,0,1\n,0,2\n,1,2\n,2,3\n",
        "source,target\n0,1\n0,2\nsource,target\n1,2\n2,3\n",
        "weight,target,source\n9,0,1\n8,0,2\n7,1,2\n6,2,3\n",
        ",0,1\n0,0,1\n1,0,2\n2,1,2\n3,2,3\n",
        '"","V1","V2"\n"1",0,1\n"2",0,2\n"3",1,2\n"4",2,3\n',
        "4 4\n0 1\n0 2\n1 2\n2 3\n",
        "4 4\n0,1\n0,2\n1,2\n2,3\n",
        "0 1 7\n0 2 3\n1 2 1\n2 3 9\n",
        "0;1;0,5\n0;2;1\n1;2;2,25\n2;3;1\n",
        "0,1.0\n0,2.0\n1,2.0\n2,3.0\n",
        "0-1\n0 - 2\n1 -- 2\n2-3\n",
        "0-1,0-2,1-2,2-3\n",
        "(0, 1)\n(0, 2)\n(1, 2)\n(2, 3)\n",
        "0: 1 2\n1: 0 2\n2: 0 1 3\n3: 2\n",
        "Adjacency list:\n0: 1, 2\n1: 2\n2: 3\n",
        "0 -> 1\n0 -> 2\n1 -> 2\n2 -> 3\n",
        "Graph 1, order 4.\n  0 : 1 2;\n  1 : 0 2;\n  2 : 0 1 3;\n  3 : 2;\n",
        "0 1 2\n1 0 2\n2 0 1 3\n3 2\n",
        "0,1,2,\n1,0,2,\n2,0,1,3\n3,2,,\n",
        "Vertex 0: 1 2\nVertex 1: 0 2\nVertex 2: 0 1 3\nVertex 3: 2\n",
        "0 -> 1 -> 2\n1 -> 0 -> 2\n2 -> 0 -> 1 -> 3\n3 -> 2\n",
        "1 2\n0 2\n0 1 3\n2\n",
        "4 4\n1 2\n0 2\n0 1 3\n2\n",
        "edges = [(0, 1), (0, 2), (1, 2), (2, 3)]",
        "# 4 vertices, 4 edges\n0 1\n0 2\n1 2\n2 3\n",
        "# Nodes: 4 Edges: 5\n0 1\n1 0\n0 2\n1 2\n2 3\n",
        "A = [0 1 1 0; 1 0 1 0; 1 1 0 1; 0 0 1 0];",
        "A = [0 1 1 0\n1 0 1 0\n1 1 0 1\n0 0 1 0];",
        "{{0,1,1,0}, {1,0,1,0}, {1,1,0,1}, {0,0,1,0}}",
        "0 1 1 0\n1 0 1 0\n1 1 0 1\n0 0 1 0\n",
        "[[0 1 1 0]\n [1 0 1 0]\n [1 1 0 1]\n [0 0 1 0]]\n",
        "0,1,2,3\n0,1,1,0\n1,0,1,0\n1,1,0,1\n0,0,1,0\n",
        "FALSE;TRUE;TRUE;FALSE\nTRUE;FALSE;TRUE;FALSE\nTRUE;TRUE;FALSE;TRUE\nFALSE;FALSE;TRUE;FALSE\n",
    ],
    NAMED: [
        "c d\nb a\na c\nb c\n",
        "My small graph,,\n,a,b\n,a,c\n,b,c\n,c,d",
        "Source,Target,Type,Id,Label,Weight\na,b,Directed,0,,1\na,c,Directed,1,,1\nb,c,Directed,2,,1\nc,d,,3,,1\n",
        "4\na b c\nb c\nc d\nd",
        "4 4\na,b\na,c\nb,c\nc,d",
        "4\na,b,c,d\n0,1,1,0\n1,0,1,0\n1,1,0,1\n0,0,1,0",
        "My small graph\na,b\na,c\nb,c\nc,d\n",
        "| from | to |\n|---|---|\n| a | b |\n| a | c |\n| b | c |\n| c | d |\n",
        "City A,City B\na,b\na,c\nb,c\nc,d\n",
        "a <-> b\na <-> c\nb <-> c\nc <-> d\n",
        "V1,V2\na,b\na,c\nb,c\nc,d\n",
        "a,c,weight\na,b,1\na,c,2\nb,c,1\nc,d,4\n",
        "a b 0,5\na c 1,5\nb c 1,5\nc d 2,5\n",
        ";a;b;c;d\na;0;1;1;0\nb;1;0;1;0\nc;1;1;0;1\nd;0;0;1;0\n",
        "name,d,c,b,a\na,0,1,1,0\nb,0,1,0,1\nc,1,0,1,1\nd,0,1,0,0\n",
        ",a,b,c,d\na,,1,1,\nb,1,,1,\nc,1,1,,1\nd,,,1,\n",
        "A small graph for testing\na b c d\n0 1 1 0\n1 0 1 0\n1 1 0 1\n0 0 1 0\n",
        "a b c d\n0 1 1 0\n1 0 1 0\n1 1 0 1\n0 0 1 0\n",
        "a 0 1 1 0\nb 1 0 1 0\nc 1 1 0 1\nd 0 0 1 0\n",
    ],
    "東京-大阪,大阪-京都": [
        "始点,終点\n東京,大阪\n大阪,京都\n",
        "東京\u3000大阪\n大阪\u3000京都\n",
        "u、v\n東京、大阪\n大阪、京都",
    ],
    "é-a,é-b": ["é,a\ne\u0301,b\n"],
    "0-1,1-2,2-0,3": ["0 1\n1 2\n2 0\n3\n", "0,1.0\n1,2.0\n2,0.0\n3,\n", "3:\n0: 1 2\n1: 0 2\n2: 0 1\n"],
    "1-2,2-3,3-1,1-4,4-5,2-5,6": ["6 6\n1 2\n2 3\n3 1\n1 4\n4 5\n2 5\n6\n"],
    "1-2,1-3,1-4,2-3,2-5,4-5": ["1 2 3 4\n2 3 5\n4 5"],
    "1-2-3-4": ["4 3\n1 2\n2 3\n3 4\n"],
    "0-1-2-3": ["0,1\n1,2\n2,3\n", "4\n3\n0 1\n1 2\n2 3\n"],
    "u1-u2,v1-v2-v3": ["u1 u2\nv1 v2\nv2 v3"],
    "v1-v2-v3": ["v1 v2\nv2 v3"],
    "10-3-2-1": ["3 10\n3 2\n2 1"],
    "A-B,C-D-E": ["A B\nC D\nD E"],
    "L1-R2,L1-R3,L2-R3": ["% bip unweighted\n% 3 2 3\n1 2\n1 3\n2 3"],
    # METIS, also with weights on the edges and the vertices, and with a blank line for a lone vertex.
    "1-2-3": [
        "3 2 0\n2\n1 3\n2",
        "% c\n3 2 1\n2 5\n1 5 3 7\n2 7",
        "3 2 011 2\n4 4 2 5\n1 1 1 5 3 7\n9 1 2 7",
    ],
    "1-3-4,2": ["4 2\n3\n\n1 4\n3"],
    "1-2-3-1": ["2 3\n1 3\n1 2\n", "3 3\n2 3\n1 3\n1 2\n"],
    "petersen": ["1 4 5\n0 2 6\n1 3 7\n2 4 8\n0 3 9\n0 7 8\n1 8 9\n2 5 9\n3 5 6\n4 6 7\n"],
    "0-1,2-3": ["0 1\n2 3\n"],
    "0-1,0-2,0-3": ["0,1,2,3\n1,0,,\n2,0,,\n3,0,,\n"],
    "K4": ["4 6\n0 1\n0 2\n0 3\n1 2\n1 3\n2 3\n", "0 1 2 3\n1 0 2 3\n2 0 1 3\n3 0 1 2\n"],
}


@pytest.mark.parametrize(("graph", "text"), [(graph, text) for graph in CLEAR for text in CLEAR[graph]])
def test_a_file_as_people_save_it(read, graph, text):
    assert read(text, name="GRAPH.CSV") == as_graph(graph)


def test_labels_keep_their_spaces_and_commas(read):
    assert read('New York, "Washington, D.C."\nBoston, New York').labels == (
        "Boston",
        "New York",
        "Washington, D.C.",
    )
    assert read("New York: Boston\nBoston: New York").labels == ("Boston", "New York")
    assert read("New York -- Boston\nBoston -- Troy").labels == ("Boston", "New York", "Troy")
    assert read("State,Neighbour\nOhio,West Virginia").labels == ("Ohio", "West Virginia")
    assert read("Boston: New York, Troy\nTroy: Albany").labels == ("Albany", "Boston", "New York", "Troy")
    assert read("St.Louis,New_York\nNew_York,O'Fallon").labels == ("New_York", "O'Fallon", "St.Louis")
    assert read("GO:1 GO:2\nGO:2 GO:3").labels == ("GO:1", "GO:2", "GO:3")


AMBIGUOUS = [
    ("id,a,b\n1,0,1\n2,0,2\n3,1,2\n4,2,3\n", {"columns=2+3": PAW}),
    ("4\n0: 1 2\n1: 0 2\n2: 0 1 3\n3: 2", {"counts": PAW}),
    ("{0 <-> 1, 0 <-> 2, 1 <-> 2, 2 <-> 3}", {"inline": PAW}),
    ("weight,a,b\n5,1,2\n5,2,3", {"columns=2+3": "1-2-3"}),
    ("source,weight\n1,5\n2,7", {"columns=1+2": "1-5,2-7"}),
    ("v1 v2\nv3 v4\nv4 v5", {"header": "v3-v4-v5", "no-header": "v1-v2,v3-v4-v5"}),
    ("Graph A\nA B\nB C", {"header": "A-B,B-C", "no-header": "Graph-A,A-B,B-C"}),
    ("start,end\nend,x", {"header": "end-x,", "no-header": "start-end,end-x"}),
    ("0,1,2\na,b,5\nb,c,7", {"skip=1": "a-b-c"}),
    ("2 3\n3 4\n4 0\n0 1\n1 2", {"edges": "C5", "adjacency": "0-2-4-1-3-0"}),
    ("2 3\n3 2\n0 1\n1 0", {"edges": "0-1,2-3", "adjacency": "0-2-1-3-0"}),
    ("# Nodes: 5 Edges: 7\n0 1\n1 2", {"skip=1": "P3"}),
    ("3 2\n1 3\n1 2", {"edges,counts": "2-1-3", "edges,no-header": "1-2-3-1"}),
    ("3 2\n0 1\n1 2", {"counts": "0-1,1-2", "no-header": "0-1,1-2,2-3"}),
    ("Title\n3 2\n0 1\n1 2", {"counts": "0-1,1-2", "no-header,skip=1": "0-1,1-2,2-3"}),
    ("5 2\n0 1\n1 2", {"counts": "0-1,1-2,3,4", "no-header": "0-1,1-2,2-5"}),
    ("3\n0 1\n1 2", {"counts": "0-1,1-2", "no-header": "0-1,1-2,3"}),
    ("10 15\n0 1\n1 2", {"no-header": "0-1,1-2,10-15", "skip=1": "0-1,1-2"}),
    ("5 5\n1 2\n2 3\n3 4\n4 1\n1 3", {"from-0": "0,1-2-3-4-1-3", "from-1": "1-2-3-4-1-3,5"}),
    ("0 1 2\n1 2 3", {"edges": "0-1,1-2", "adjacency": "0-1,0-2,1-2,1-3"}),
    ("a b red\nb c blue", {"edges": "a-b,b-c", "adjacency": "a-b,a-red,b-c,b-blue"}),
    ('"from" "to"\n"1" 5 6\n"2" 6 7', {"edges": "1-5,2-6", "columns=2+3": "5-6,6-7"}),
    ("0 1 0.5\n1 2 0\n0 3 1", {"keep-zeros": "0-1,1-2,0-3", "nonzero": "0-1,2,0-3"}),
    ("0 1 2\n1 0 3\n2 3 0", {"nonzero": "K3"}),
    ("0 1 0\n1 0 1\n0 0 0", {"undirected": "0-1,1-2"}),
    ("1: 2 3\n2: 1\n3:", {"undirected": "1-2,1-3"}),
    ("1: 2 3\n2: 1\n3: 1\n\n1: 2\n2: 1", {"undirected": "1-2,1-3"}),
    ("0 1\n1 2\n2 3\nTotal 3", {"any-labels": "0-1,1-2,2-3,3-Total"}),
    ("source,target,weight\na,b,1.5\nb,c,2\nTotal,,3.5", {"any-labels": "a-b-c,Total"}),
    ("from;to;kind;km\na;b;road;1,5\nb;c;rail;2\n;Sum;;3,5", {"any-labels": "a-b-c,Sum"}),
    ("Oslo,Bergen\nBergen,OSLO", {"any-labels": "Oslo-Bergen,Bergen-OSLO"}),
    ("0,1\n1,2\n2,0\n2,", {"any-labels": "K3"}),
    ("0 1\n1 1\n2 2", {"drop-loops": "0-1,2"}),
    ("0 1 0\n0 1 1\n0 1 0", {"undirected,drop-loops": "P3"}),
    ("0-1,1-2\n2-3,3-0", {"inline": "C4"}),
]


@pytest.mark.parametrize(("text", "readings"), AMBIGUOUS)
def test_the_message_names_a_value_for_each_reading(read, text, readings):
    with pytest.raises(InputError) as error:
        read(text)
    offered = re.findall(r"--graph-format (\S+)", str(error.value))
    for format, graph in readings.items():
        assert format in offered
        assert read(text, format) == as_graph(graph)


@pytest.mark.parametrize(
    ("text", "format", "notes"),
    [
        ("0 1\n1 2", None, []),
        (
            "# a\nMy roads\nfrom,to\n% b\nx,y",
            None,
            ["lines 1, 4, as comments", "2, 'My roads'", "3, 'from to'"],
        ),
        ("from,to\nx,y\nfrom,to\ny,z", None, ["line 1, 'from to'", "line 3, as the header again"]),
        ("4\n3\n0 1\n1 2\n2 3", None, ["line 1, '4', as a count", "line 2, '3', as a count"]),
        ("Paw\n0 1 0\n1 0 1\n0 1 0", None, ["line 1, 'Paw', as a title"]),
        ("a b\nc d\nd e\ne d", "skip=2", ["lines 1, 2, as asked"]),
        ("0 1 2.5\n1 2 0", "nonzero", ["line 2, '1 2 0', as an edge of weight 0"]),
        ("0 1\n1 1\n2 2\n1 1", "drop-loops", ["Left out 2 loops"]),
        ("0,1\n1,2\n1,3", None, ["Read line 1, '0,1', as an edge. Give --graph-format header"]),
        ("0,1\n1,2\n1,3", "no-header", []),
        ("cat,dog\na,b\nb,c", None, ["Read line 1, 'cat,dog', as an edge"]),
        ("a b\nb c\nEND", None, ["Read line 3, 'END', as a lone vertex"]),
        ("Graph 1\n1 2\n2 3\nGraph 2\n1 3", None, ["such as 'Graph' mix"]),
    ],
)
def test_what_was_left_out_or_may_be_no_edge_is_named(read, text, format, notes):
    found = read(text, format).notes
    assert len(found) == len(notes) and all(part in note for part, note in zip(notes, found, strict=True))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 1\n\n1 1\n", "line 3: vertex 1 is joined to itself"),
        ("a: b\nb: a\nc: c", "line 3: vertex c is joined to itself"),
        ("0 1 0\n1 1 1\n0 1 0", "line 2: vertex 1 is joined to itself"),
        ("0 1 0\n1 0 1\n0 0 0", "line 2: the matrix is not symmetric"),
        ("0 1 0 1\n1 0 1 0\n0 1 0 1", "line 1: the matrix is not square"),
        ("0 1 0 1\n1 0 1 0\n0 1 0 1\n1 0 1", "line 4: the matrix is not square"),
        ("4\n0 1 0\n1 0 1\n0 1 0", "line 1 counts 4 vertices"),
        ("0,1,0,1\n1,0,x,0\n0,1,0,1\n1,0,1,0", "line 2: 'x' is not an entry"),
        ("4 4\n1 2\n1 3\n1 4\n2 4\n2 3", "line 1, '4 4', may count"),
        ('node,neighbors\n0,"1, 2"\n1,"0, 2"\n2,"0, 1, 3"\n3,2\n', "line 2: '1, 2' holds a separator"),
        ("adj[0] = {1, 2}\nadj[1] = {0, 2}\nadj[2] = {0, 1, 3}\nadj[3] = {2}\n", "line 3"),
        ("0\t1,2\n1\t0,2\n2\t0,1,3\n3\t2\n", "line 1: '1,2' holds a separator"),
        ("u,v\n,2\n1,3\n2,3", "line 2: '2' stands alone"),
        (",a,b,c,note\na,0,1,0,x\nb,1,0,1,y\nc,0,1,0,z", "the matrix is not square"),
        ("0110\n1010\n1101\n0010", "stands alone"),
        ("source,weight\na,5\nb,5", "'weight' seems to hold no end"),
        ("id,label\n1,a\n2,b", "'label' seems to hold no end"),
        ("1 a\n2 b\n3 c\n#\n1 2\n2 3", "TGF"),
        ("Oslo,Bergen\nBergen,Oslo.", "'Oslo.' differs from 'Oslo'"),
        ('a,"b\nc"\na,d', "does not print"),
        ("1-Feb\n2-Mar\n3-Apr", "line 1: 'Feb' is a word among numbers"),
        ("0,1\n0 2\n1,2\n2,3", "line 2: '0 2' holds a separator"),
        ("n=5, m=2\n1 2\n2 3", "line 1 says 'n=5' and 'm=2', but 3 and 2"),
        ("0 1\n01 2\n1 2", "one number written in two ways"),
        ("0,1\n1,2\n#REF!,2", "line 3: '#REF!' may stand for a missing value"),
        ("a,b\nb,c\nc,NA", "line 3: 'NA' may stand for a missing value"),
        ("a,b\nb c\nc,d\nd,a", "line 2: 'b c' holds a separator"),
        ("a b\nb,c\nc,d\nd,a", "line 1, 'a b', may be a title"),
        ('a,b\nb,"c', "line 2: a quotation mark"),
        ("0 1 2024-01-01 10:00\n1 2 2024-01-01 11:00", "line 1"),
        ("0 2\n1 {}\n2 {}\n1 0\n2 0", "multiline"),
        ("id,label\n0,a\n1,b\nsource,target\n0,1", "line 2 looks like data"),
        ("name\na\nb\nz\nsource,target\na,b", "line 2 looks like data"),
        ("a,b\nb,c\n" * 15 + "source,target\nc,d", "above the header on line 31"),
        ("source,target\n", "nothing follows the header"),
        ("# nothing\n", "no vertices"),
        (" \n", "empty"),
    ],
)
def test_faults(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def saved(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "graph", [nx.petersen_graph(), nx.cycle_graph(12), nx.star_graph(4), nx.complete_graph(3)]
)
def test_what_networkx_and_numpy_write(read, graph):
    graph = graph.copy()
    nx.set_edge_attributes(graph, 2.5, "weight")
    matrix = nx.to_numpy_array(graph, weight=None)
    for write in (
        lambda file: nx.write_edgelist(graph, file),
        lambda file: nx.write_edgelist(graph, file, delimiter=","),
        lambda file: nx.write_weighted_edgelist(graph, file),
        lambda file: nx.write_adjlist(graph, file),
        lambda file: np.savetxt(file, matrix),
        lambda file: np.savetxt(file, matrix, fmt="%d", delimiter=",", header="a graph"),
        lambda file: np.savetxt(file, np.array(graph.edges)),
    ):
        assert read(saved(write)) == as_graph(graph)


def test_tuple_labels_keep_their_order_through_a_file(read):
    graph = nx.grid_2d_graph(2, 12)
    assert read(saved(lambda file: nx.write_edgelist(graph, file))).adjacency == as_graph(graph).adjacency
