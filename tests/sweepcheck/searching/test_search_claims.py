import csv
import json
from fractions import Fraction
from itertools import permutations

import networkx as nx
import pytest

import sweepcheck
from sweepcheck import draw_coloring, draw_counterexample, verifier
from sweepcheck.graphs import as_graph
from sweepcheck.searching import catalog

FALSE = {
    "theorem-loose-d": ("path:2", 19),
    "irreducible-at-d+1": ("path:2", 2),
    "reducible-implies-frozen": ("0-1,0-2,1-2,2-3", 3),
    "reversible": ("path:2", 3),
    "order-independent": ("path:3", 3),
    "censoring": ("path:3", 3),
    "more-edges-never-speed": ("path:4", 3),
    "sweep-beats-random": ("path:3", 3),
    "agreement-persists": ("path:2", 3),
}


def search(claim, **options):
    return sweepcheck.search(claim, workers=1, **options)


def is_on(row, graph, q):
    return row.q == q and nx.is_isomorphic(
        nx.from_graph6_bytes(row.graph6.encode()), sweepcheck.read_graph(graph)
    )


def oracle(row):
    return verifier.Chain(as_graph("g6:" + row.graph6).adjacency, row.q, row.order)


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_has_a_smallest_counterexample_that_verifies(name, cli, tmp_path):
    path = tmp_path / "certificate.json"
    run = cli("search", name, "--certificate", path, "--workers", 1)
    assert run.status == 1 and "The smallest counterexample" in run.out
    assert is_on(search(name).witness, *FALSE[name])
    assert cli("verify", path).status == 0


def test_irreducibility_is_not_monotone_on_the_cube(tmp_path):
    result = search("irreducibility-monotone-in-q", graphs=["cube", "C6", "K4", "K3,3"])
    assert is_on(result.witness, "cube", 3) and result.witness.values["classes"] == 25
    sweepcheck.save_certificate(result, tmp_path / "cube.json")
    assert sweepcheck.verify(tmp_path / "cube.json").verdict == "valid"


def test_holroyd_s_triangle_needs_six_updates():
    assert search("censoring", graphs=["K3"], q=4, depth=5).status == "exhausted"
    values = search("censoring", graphs=["K3"], q=4).witness.values
    assert (values["tv"], values["other_tv"]) == (Fraction(19, 96), Fraction(3, 16))


@pytest.mark.parametrize(
    ("name", "options", "instances"),
    [
        ("irreducible-at-d+2", {"max_vertices": 4}, 28),
        ("diameter", {"max_vertices": 4}, 28),
        ("theorem", {"max_vertices": 3}, 8),
        ("theorem-restored", {"max_vertices": 2, "max_q": 51}, 49),
        ("more-colors-never-slow", {"max_vertices": 3}, 14),
        ("agreement-persists", {"graphs": ["K2", "K3"], "q": "k"}, 2),
    ],
)
def test_a_claim_that_stands(name, options, instances):
    result = search(name, **options)
    assert (result.status, result.instances, result.witness) == ("exhausted", instances, None)


def test_the_theorem_s_ratio_is_that_of_exact_tv():
    result = search("theorem", max_vertices=3, all=True)
    for row in result.rows:
        chain = oracle(row)
        ratios = [
            verifier.tv(chain, m * chain.k) * chain.d / chain.k / Fraction(2 * chain.d**2, row.q) ** m
            for m in (1, 2)
        ]
        assert row.values["ratio"] == max(ratios)
    assert is_on(result.tightest, "path:2", 3) and result.tightest.values["ratio"] == Fraction(1, 4)


def test_the_theorem_is_never_settled_by_a_bound():
    assert search("theorem", graphs=["cycle:40"], orders="default").status == "incomplete"


def test_every_verdict_agrees_with_the_definition():
    result = search("t_mix(1/4) <= 2*k", max_vertices=3, max_q=4, all=True)
    assert {row.status for row in result.rows} == {"holds", "fails"}
    for row in result.rows:
        assert (row.status == "holds") == (verifier.t_mix(oracle(row), Fraction(1, 4)) <= 2 * len(row.order))
    assert result.witness == next(row for row in result.rows if row.status == "fails")


def test_no_order_or_start_is_lost_to_symmetry():
    seen = set()
    search(lambda case: seen.add(case.tv(5)) is None, graphs=["path:4"], q=3, starts="all")
    adjacency = as_graph("path:4").adjacency
    starts = verifier.Chain(adjacency, 3).states
    assert seen == {
        verifier.tv(verifier.Chain(adjacency, 3, o, start=x), 5)
        for o in permutations(range(4))
        for x in starts
    }


def test_a_bracket_that_does_not_decide_is_skipped(cli):
    options = {"graphs": ["petersen"], "q": 19, "orders": "default", "limits": sweepcheck.Limits(effort=1e-3)}
    assert search("t_mix(1/100) <= 100", **options).status == "exhausted"
    assert search("t_mix(1/100) <= 2", **options).status == "found"
    for claim in (
        "t_mix(1/100) <= 22",
        lambda c: c.t_mix("1/100") < 99,
        lambda c: c.mixing_time().steps != 3,
    ):
        result = search(claim, **options)
        assert (result.status, result.instances, len(result.skipped)) == ("incomplete", 0, 1)
    assert search("k < 2", where="t_mix(1/100) <= 22", **options).status == "incomplete"
    run = cli("search", "irreducible-at-d+2", "--max-vertices", 2, "--effort", 1e-9)
    assert run.status == 3 and "Incomplete" in run.out and "g6:A_, q = 4" in run.out


def test_a_counterexample_after_a_skip_is_not_called_smallest():
    def claim(case):
        if case.q == 2:
            raise sweepcheck.TooLarge("no")
        return False

    result = search(claim)
    assert (result.status, result.smallest, result.instances) == ("found", False, 1)


def test_a_function_must_answer_true_or_false():
    with pytest.raises(sweepcheck.InputError, match="True or False"):
        search(lambda case: None)
    with pytest.raises(AttributeError, match="t_mix"):
        search(lambda case: case.tmix(1))


def test_json_and_tables(cli, tmp_path):
    for name in ("all.csv", "all.jsonl"):
        run = cli("search", "t_mix(1/4) < 3", "--max-vertices", 2, "--all", tmp_path / name, "--json")
        assert (run.status, run.json["status"], run.json["instances"]) == (1, "found", 3)
        assert (
            run.json["witness"].items() >= {"graph6": "A_", "q": 2, "values": {"t_mix(1/4)": "never"}}.items()
        )
    rows = list(csv.DictReader((tmp_path / "all.csv").read_text().splitlines()))
    expected = [("2", "fails", "never"), ("3", "fails", "3"), ("4", "holds", "2")]
    assert [(row["q"], row["status"], row["t_mix(1/4)"]) for row in rows] == expected
    rows = map(json.loads, (tmp_path / "all.jsonl").read_text().splitlines())
    assert [(str(row["q"]), row["status"], str(row["values"]["t_mix(1/4)"])) for row in rows] == expected


def test_the_list_gives_every_domain(cli):
    text, data = cli("search", "--list").out, cli("search", "--list", "--json").json
    assert [claim["name"] for claim in data["claims"]] == list(catalog.claims())
    assert all(claim["domain"] in text for claim in data["claims"])


@pytest.mark.parametrize(
    "options",
    [
        *(
            ["--max-vertices", 0],
            ["--max-q", "q+1"],
            ["--max-q", "2.5"],
            ["-q", 3, "--max-q", 4],
            ["--workers", 0],
        ),
        *(["--orders", "some"], ["--starts", "all"], ["--eps", "1/4"], ["--depth", 3], ["--where", "q"]),
        *(
            ["--all", "rows.txt"],
            ["--plot", "picture.txt"],
            ["--certificate", "no/folder.json"],
            ["--resume", "."],
        ),
        *(["--graphs", "missing.g6"], ["--resume", "same", "--certificate", "same"], ["--max-q", "1/(d-1)"]),
    ],
    ids=str,
)
def test_bad_options_are_refused_before_anything_is_written(cli, options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = cli("search", "reversible", *options)
    assert run.status == 2 and run.err.startswith("Error: ") and not list(tmp_path.iterdir())


def test_pictures(cli, tmp_path):
    from matplotlib.figure import Figure

    ax = draw_coloring(nx.Graph([("$a", "b$")]), [2, 7], Figure().subplots())
    assert {text.get_text() for text in ax.texts} == {"$a", "b$", "2", "7"}
    ax = draw_counterexample(search("irreducible-at-d+1"), Figure().subplots())
    assert {"1,2", "2,1"} <= {text.get_text() for text in ax.texts}
    assert cli("search", "more-edges-never-speed", "--plot", tmp_path / "edge.svg").status == 1
    assert "<svg" in (tmp_path / "edge.svg").read_text()
