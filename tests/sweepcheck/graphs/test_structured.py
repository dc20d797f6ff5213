"""The formats that have a signature. The files named igraph… were written by igraph 1.0."""

from pathlib import Path

import pytest

from sweepcheck import InputError
from sweepcheck.graphs import as_graph

FILES = Path(__file__).parent / "files"

YED = """<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">
  <key for="node" id="d6" yfiles.type="nodegraphics"/>
  <graph edgedefault="directed" id="G">
    <node id="n0"><data key="d6"><y:ShapeNode><y:Fill color="#FFCC00"/>
      <y:NodeLabel>10<y:LabelModel> <y:SmartNodeLabelModel/> </y:LabelModel></y:NodeLabel>
    </y:ShapeNode></data></node>
    <node id="n1"><data key="d6"><y:ShapeNode><y:NodeLabel>2</y:NodeLabel></y:ShapeNode></data></node>
    <node id="n2"><data key="d6"><y:ShapeNode><y:NodeLabel>1</y:NodeLabel></y:ShapeNode></data></node>
    <edge id="e0" source="n0" target="n2"/><edge id="e1" source="n2" target="n0"/>
  </graph>
</graphml>"""

MARKET = "%%MatrixMarket matrix coordinate "


def graphml(body):
    return f'<graphml>\n<graph>\n<node id="a"/>\n<node id="b"/>\n{body}\n</graph>\n</graphml>'


@pytest.mark.parametrize(
    ("text", "graph"),
    [
        ("c a comment\r\nc\r\np edge 4 2\r\ne 1 2\r\n\r\ne 3 2\r\n", "1-2,2-3,4"),
        ("p col 3 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n", "1-2,2-3"),
        ("A title\np edge 3 2\nn 1 5\ne\t1\t2\ne 2 1 7\ne 2 3\ne 3 2\n", "1-2,2-3"),
        ("p tw 3 1\n1 3\n", "1-3,2"),
        (YED, "1-10,2"),
        (
            'graph\n[\n Creator "x"\n directed 1\n node [ id 0 label "東京" graphics [ x 1.5 ] ]\n'
            ' node [ id 1 label "大阪" ]\n edge [ id 0 source 1 target 0 ] edge [ source 1 target 0 ]\n]',
            "東京-大阪,",
        ),
        ('graph [ node [ id 1 label "" ] node [ id 2 label "" ] edge [ source 1 target 2 ] ]', "1-2"),
        (
            '{"nodes": [{"name": "b"}, {"name": "a"}, {"name": "c"}], "links": [{"source": 0, "target": 2}]}',
            "b-c,a",
        ),
        ('{"nodes": [{"id": 2}, {"id": 0}, {"id": 1}], "links": [{"source": 0, "target": "1"}]}', "0-1,2"),
        ('{"nodes": [1, 2, 3], "edges": [[1, 2]]}', "1-2,3"),
        (
            '{"elements": [{"data": {"id": "a"}}, {"data": {"id": "b"}},'
            '{"data": {"id": "ab", "source": "a", "target": "b"}}]}',
            "a-b",
        ),
        (
            graphml(
                '<node id="c"><data key="k"><x:node xmlns:x="urn:x" id="z"/></data></node><edge source="a" target="b"/>'
            ),
            "a-b,c",
        ),
        ("graph [ node [ id 1 x NaN ] node [ id 2 x 1e-05 ] Edge [ source 1 target 2 ] ]", "1-2"),
        ('{"nodes": [{"name": "2"}, {"name": "0"}, {"name": "1"}], "links": [[0, 1]]}', "0-2,1"),
        ("graph g { 0 -- 1; 1 -- 2; }", "P3"),
        (
            '/* c */ strict digraph "my g" {\n# 1\n rankdir=LR; node [shape=box, label="]"]\n'
            'a:n -> {b "c"} -> d [label=<<b>x</b>>] // e\n subgraph s {f} subgraph s {g} -> h; i, j -> k, l; m }',
            "a-b-d-c-a,f-h-g,i-k-j-l-i,m",
        ),
        ("*Vertices 4\n*Arcs\n1 2 0.5\n*Edgeslist\n2 1 3", "1-2-3,4"),
        ('% c\n*Network x\n*vertices 3\n1 "c" 0.1\n2 b\n3 a\n*Matrix\n0 1 0\n1 0 0\n0 0 0', "b-c,a"),
        ("*Vertices 3 1\n*Matrix\n0 1", "1-3,2"),
        (MARKET + "pattern symmetric\n% c\n4 4 2\n2 1\n3 2", "1-2-3,4"),
        (MARKET[1:] + "real general\n3 3 2\n1 2 0.5\n2 3 -1", "1-2-3"),
        (r'{"\u00e9": ["a"], "a": ["e\u0301"]}', "é-a,"),
        ("[[0, 1], [2, 1]]", "0-1,1-2"),
        ("[[0, 1, 0], [1, 0, 1], [0, 1, 0]]", "0-1,1-2"),
        ("{0: [1], 1: [0, 2], 2: [1], 3: []}", "0-1,1-2,3"),
        ("[('a', 'b'),\n ('b', 'c'),\n]", "a-b,b-c"),
    ],
)
def test_files_of_other_programs(read, text, graph):
    assert read(text) == read("\ufeff" + text, name="GRAPH.TXT") == as_graph(graph)


def test_files_of_igraph():
    assert as_graph(FILES / "igraph.gml") == as_graph("0-1-2-0,2-3,4")
    assert as_graph(FILES / "igraph.graphml") == as_graph("n0-n1-n2-n0,n2-n3,n4")
    for name in "igraph-named.gml", "igraph-named.graphml":
        assert as_graph(FILES / name) == as_graph("b-a-c-b,c-d,e")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p edge 3 2\ne 1 2\n", "line 1 counts 2 edges, but 1 are listed"),
        ("p edge 3 2\ne 1 2\ne 2\n", "line 3: 'e 2' is not an edge"),
        ("p edge 3 1\ne 1 4\n", "line 2: an edge ends at '4'"),
        ("p edge 3 1\ne 0 1\n", "line 2: .* --graph-format from-0"),
        ("p edge 3 1\nc\ne 2 2\n", "line 3: vertex 2 is joined to itself"),
        ("p edge 2 1\ne 1 2\np edge 2 0\n", "line 3: a second graph"),
        ("c no counts\ne 1 2\ne 2 3\n", "line 2: .* comes first"),
        ("p cnf 2 1\n1 2 0\n", "line 1"),
        (graphml('<edge source="a" target="a"/>'), "edge 1: vertex a is joined to itself"),
        (graphml('<edge source="a" target="c"/>'), "edge 1: an edge ends at 'c'"),
        (graphml('<edge source="a"/>'), "edge 1: an edge ends at ''"),
        (graphml('<node id="a"/>'), "node 3 .* the id of an earlier one"),
        (graphml("</graph><graph>"), "not one plain graph"),
        (graphml('<node id="c"><graph/></node>'), "Ungroup"),
        (graphml("<hyperedge/>"), "hyperedges"),
        (graphml("")[:-12], "the XML is broken: .* line 6"),
        ('<!DOCTYPE g [<!ENTITY a "b">]><graphml/>', "entities"),
        ('<?xml version="1.0"?><svg/>', "this XML is <svg>"),
        ("graph [\nnode [ id 1 ]\nedge [ source 1 target 1 ]\n]", "edge 1: vertex 1 is joined to itself"),
        ("graph [\nnode [ id 1 ]\nedge [ source 1 target 2 ]\n]", "edge 1: an edge ends at '2'"),
        ("graph [\nnode [ id 1 ]\nnode [ id 2 ]\n", "never closes"),
        ("graph [ node [ id 1 ] ]\ngraph [ node [ id 2 ] ]", "not one plain graph"),
        ('{"nodes": [{"id": 0}],\n"links": [', "the JSON is broken: .* line 2"),
        ('{"nodes": [0], "links": [{"source": 0, "target": 0}]}', "link 1: vertex 0 is joined to itself"),
        ('{"nodes": [0, 1], "links": [[0, 1], [1, 2]]}', "link 2: an edge ends at '2'"),
        ('{"nodes": [1, "1"], "links": []}', "node 2 .* the id of an earlier one"),
        ('{"nodes": [0, 1], "lines": [[0, 1]]}', "must hold its edges"),
        ('{"nodes": [0], "links": []}\n{"nodes": [0], "links": []}', "Extra data: line 2"),
        ('[{"nodes": [0], "links": []}]', "one graph"),
        ('{"a": ["b"], "a": ["c"]}', "comes twice"),
        ('{"name": "x"}', "is not a graph"),
        ("[[1, 3], [0, 2], [1, 3], [0, 2]]", "--graph-format edges .* --graph-format adjacency"),
        (
            "graph [ node [ id 1 ] node [ id 2 ] ]\nedge [ source 1 target 2 ]",
            "line 2: the GML breaks at 'edge'",
        ),
        ('{"n": 4, "edges": [[1, 2]]}', "the key 'n' .* --graph-format edges"),
        ("p edge 3 3\ne 1 2\ne 2 3\ne 3 3", "line 4: vertex 3 is joined .* --graph-format drop-loops"),
        ("graph {\na -- b\nb -- }", "line 3: the DOT breaks at '}'"),
        ("graph { a -- b }\ngraph { c }", "line 2: a second graph"),
        ("graph { a -- b }\nc -- d", "line 2: the DOT breaks at 'c'"),
        ("graph { a -- b\nb -- c", "never closes"),
        ("graph { New-York -- Troy }", "DOT breaks"),
        ("*Vertices 2\n*Edges\n1 3", "line 3: an edge ends at '3'"),
        ("*Vertices 2\n*Edges\n1 2\n*Vertices 2", "line 4: .* one Pajek network"),
        ("*Vertices 2\n*Matrix\n0 1", "has 1 rows"),
        (MARKET + "pattern symmetric\n3 3 2\n2 1", "Matrix Market"),
        ("%%MatrixMarket matrix array real symmetric\n3 3\n0\n1\n0\n0", "lacks some of its 6 entries"),
        (MARKET + "pattern general\n2 3 1\n2 1", "2 rows and 3 columns"),
        (MARKET + "pattern general\n3 3 3\n2 1\n1 2\n2 3", "row 2: 2 lists 3, but .* undirected"),
        (MARKET + "real symmetric\n2 2 1\n2 1 0", "keep-zeros .* nonzero"),
        ('<gexf><graph><nodes><node id="a"><nodes/></node></nodes></graph></gexf>', "Ungroup"),
        ('{"a":' + "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:40],
)
def test_faults(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    "data",
    [
        '{"x": [1, 2, 3], "y": [4, 5, 6]}',
        '{"source": [0, 1], "target": [1, 2]}',
        '{"data": [[0, 1], [1, 2]]}',
        '{"a": [["b", 1]], "b": [["a", 1]]}',
        '{"users": [{"id": 1}, {"id": 2}]}',
        '{"scripts": {"test": {}}}',
        '{"results": []}',
        '[{"id": 1, "name": "x"}]',
        '{"elements": [{"id": "a"}]}',
        '{"nodes": 3, "edges": [[0, 1]]}',
        '["ab", "cd"]',
    ],
)
def test_json_of_an_unknown_shape_is_refused(read, data):
    with pytest.raises(InputError):
        read(data, name="graph.json")


def test_the_values_that_those_messages_name(read):
    assert read("p edge 3 3\ne 1 2\ne 2 3\ne 3 3", "drop-loops") == as_graph("1-2-3")
    assert read("p edge 3 1\ne 0 1\n", "from-0") == as_graph("0-1,2")
    assert read("[[1], [0, 2], [1]]", "adjacency") == as_graph("0-1,1-2")
    assert read("[[0, 1, 5], [1, 2, 7]]", "edges") == as_graph("0-1,1-2")
