import math
import shutil
from itertools import permutations

import networkx as nx
import pytest

import sweepcheck
from exact.automorphisms import distinct_orders
from exact.budget import Budget
from sweepcheck.graphs import as_graph, to_graph6
from sweepcheck.searching import sources

needs_geng = pytest.mark.skipif(not (shutil.which("geng") or shutil.which("nauty-geng")), reason="no geng")


def rows(claim="k > 0", **options):
    return sweepcheck.search(claim, all=True, workers=1, **options).rows


def test_orders_are_the_first_of_each_class_under_automorphisms():
    for graph in map(as_graph, nx.graph_atlas_g()[1:53]):
        first = {}
        for order in permutations(range(graph.k)):
            relabelled = frozenset(frozenset(map(order.index, edge)) for edge in graph.edges)
            first.setdefault(relabelled, order)
        assert list(distinct_orders(graph, Budget())) == list(first.values())


def test_orders_of_symmetric_graphs():
    assert sum(1 for _ in distinct_orders(as_graph("cube"), Budget())) == math.factorial(8) // 48
    assert list(distinct_orders(as_graph("complete:12"), Budget())) == [tuple(range(12))]


def test_every_order_of_every_graph_makes_every_labelled_graph():
    result = sweepcheck.search(lambda c: True, max_vertices=5, connected=True, q=5, workers=1)
    assert [size.graphs for size in result.coverage] == [1, 2, 6, 21]
    assert [size.instances for size in result.coverage] == [1, 4, 38, 728]  # Labelled and connected.


def test_instances_ascend_and_are_colourable():
    found = [
        (g.k, len(g.edges), row.q)
        for row in rows(max_vertices=3, max_q=3)
        for g in [as_graph("g6:" + row.graph6)]
    ]
    assert found == [(2, 1, 2), (2, 1, 3), (3, 1, 2), (3, 1, 3), (3, 2, 2), (3, 2, 3), (3, 3, 3)]


def test_filters():
    assert len(rows(max_vertices=6, connected=True, max_degree=2, q=3)) == 5 + 4  # Paths and cycles.
    assert [row.q for row in rows(max_vertices=2, min_q="d+2", max_q="2*k+1")] == [3, 4, 5]
    assert [row.q for row in rows(max_vertices=2, q="10^12")] == [10**12]
    assert [row.graph6 for row in rows(max_vertices=3, q=3, where="not irreducible")] == ["Bw"]
    assert [row.graph6 for row in rows(max_vertices=3, q=3, where=lambda c: c.frozen > 0)] == ["Bw"]


def test_by_default_each_graph_gets_a_q_that_the_condition_allows():
    assert [row.q for row in rows(max_vertices=3, connected=True, where="q > 2*d**2")] == [3, 4, 9, 9]


def test_an_empty_range_is_not_a_confirmation():
    with pytest.raises(sweepcheck.InputError, match="no instance"):
        sweepcheck.search("theorem", max_q=2)


@needs_geng
def test_geng_goes_on_from_the_atlas():
    graphs = list(sources.generated([(8, range(7, 13))], True, 3))
    assert len({to_graph6(graph) for graph in graphs}) == 194  # As many as `geng -c -D3 8`.
    assert [len(graph.edges) for graph in graphs] == sorted(len(graph.edges) for graph in graphs)
    assert len(list(sources.generated([(8, range(1, 5))], False, 1))) == 4


def test_missing_geng_says_how_to_install_it(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    run = cli("search", "k > 0", "--max-vertices", 8)
    assert run.status == 2 and "apt install nauty" in run.err


def test_a_geng_that_fails_does_not_pass_for_a_full_list(monkeypatch, tmp_path):
    (tmp_path / "geng").write_text("#!/bin/sh\necho 'G???C?'\nexit 7\n")
    (tmp_path / "geng").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(sweepcheck.InputError, match="status 7"):
        sweepcheck.search("k > 0", min_vertices=8, max_vertices=8)


def test_a_stream_is_searched_smallest_first(cli):
    stream = b"".join([nx.to_sparse6_bytes(nx.cycle_graph(7)), b"Dhc\r\n", b"Dhc\n", b"Cr\n"])
    run = cli("search", "irreducible", "-q", 3, "--graphs", "-", "--json", stdin=stream)
    assert (run.status, run.json["witness"]["graph6"], run.json["instances"]) == (1, "Dhc", 2)
    assert cli("search", "irreducible", "--graphs", "-", stdin="").status == 2
    assert cli("search", "irreducible", "--graphs", "-", stdin="A_\nnot a graph\n").status == 2


def test_orders_too_many_to_try_are_skipped():
    result = sweepcheck.search(lambda c: True, graphs=["path:12"], q=3)
    assert (result.status, result.instances, len(result.skipped)) == ("incomplete", 1, 1)
    assert sweepcheck.search(lambda c: True, graphs=["path:12"], q=3, orders="default").status == "exhausted"


@pytest.mark.parametrize(
    ("where", "q"), [("q > 100*d^2", 1601), ("q == 10^(5*d)", 10**20), ("log(q) > 2*d", 2981)]
)
def test_a_graph_gets_its_least_q_however_far_off(where, q):
    result = sweepcheck.search("d < 4", where=where, max_vertices=5)
    assert (result.status, result.witness.q) == ("found", q)


def test_a_graph_is_left_out_only_if_no_q_is_allowed():
    assert sweepcheck.search("d > 2", where="q*q - d*q < 0", max_vertices=4).status == "exhausted"
    with pytest.raises(sweepcheck.InputError, match=r"cannot tell whether .* --max-q"):
        sweepcheck.search("d > 2", where="2*q == 2*q + 1", max_vertices=2)


@pytest.mark.parametrize(
    ("options", "instances"),
    [
        ({"max_q": "1e12", "max_vertices": 2, "where": "q<5"}, 3),
        ({"max_q": "1e12", "max_vertices": 2, "where": "q<3 or 10^9 < q <= 10^9 + 2"}, 3),
        ({"max_q": 9999, "max_vertices": 2, "where": "q*q - q*q + q == 9000"}, 1),
        ({"max_vertices": 10**9, "where": "k<4", "q": 3}, 4),
        ({"max_vertices": 10**9, "where": "k<6 and edges<2", "q": 3}, 4),
    ],
    ids=str,
)
def test_what_the_conditions_rule_out_is_passed_over_at_once(options, instances):
    assert sweepcheck.search("k < 9", **options).instances == instances


def test_the_least_number_of_vertices_raises_the_default_limit():
    assert sweepcheck.search("k == 5", min_vertices=5, q="d+1").graphs == 33


@pytest.mark.parametrize(
    ("claim", "options", "cause"),
    [
        ("k < 9", {"min_vertices": 5, "max_vertices": 3}, "5 ≤ k ≤ 3"),
        ("k < 9", {"min_q": 5, "max_q": 3}, "5 ≤ q ≤ 3"),
        ("k < 9", {"max_q": "girth"}, "limit on q is infinite"),
        ("k < 9", {"graphs": []}, "no graph was given"),
        ("k < 9", {"q": 10**400}, "q may have at most 300 digits"),
        ("q^(1/2) < 9", {}, "not a whole power"),
        ("irreducible && connected", {}, "Write and, or, not"),
        ("t_mix(ε) < 9", {}, "in place of ε"),
    ],
)
def test_a_refusal_names_its_cause(claim, options, cause):
    with pytest.raises(sweepcheck.InputError, match=cause):
        sweepcheck.search(claim, **options)


@pytest.mark.parametrize("starts", ["worst", "all"])
def test_a_function_s_curves_and_times_use_the_search_s_start(starts):
    def agree(c):
        distances = {c.tv(4), c.tv_curve(steps=4)[-1], c.tv(steps=4).curve[-1].tv}
        assert c.tv_curve(1)[-1] == c.tv(c.k)
        return len(distances) == 1 and c.mixing_time("1/9").steps == c.t_mix("1/9")

    assert sweepcheck.search(agree, starts=starts, max_vertices=3, q=4).status == "exhausted"


def test_an_order_picked_by_a_condition_is_compared_with_the_default_one(cli):
    options = ["--where", "t_mix(1/4) == 8", "--max-vertices", 3, "--eps", "1/4", "-q", 3]
    run = cli("search", "order-independent", *options)
    assert "8 in the order 1,0,2, and 10 in the order 0,1,2" in run.out
