import shutil
import subprocess
from collections import Counter
from pathlib import Path

import networkx as nx
import pytest

import sweepcheck
from sweepcheck import verifier

PAGE = Path(__file__).parents[3] / "docs" / "exercise.md"


def test_the_manual_page_is_what_the_product_writes(cli):
    written = cli("exercise", "path:2", "-q", 3, "--format", "markdown").out
    page, usage = PAGE.read_text(encoding="utf-8").split("\n## Your own graph\n")
    assert page == written
    assert "sweepcheck exercise path:2 -q 3 --format markdown" in usage


def test_the_general_solution(cli):
    run = cli("exercise", "--json")
    assert run.status == 0
    assert [step["verified"] for step in run.json["steps"]] == [True] * 3


@pytest.mark.parametrize(
    ("graph", "q", "order"),
    [
        ("path:3", 3, "1,2,0"),
        ("cycle:4", 2, None),
        ("cycle:4", 5, "2,0,1,3"),
        ("wheel:5", 4, None),
        ("path:1", 3, None),
    ],
)
def test_the_example_against_the_definition(graph, q, order):
    chain = sweepcheck.Chain(graph, q, order=order)
    example, adjacency = sweepcheck.exercise(chain).example, chain.instance.graph.adjacency
    plain = verifier.Chain(adjacency, q, chain.instance.order)
    states, row = plain.states, plain.row
    assert example.stationary
    assert [at.vertex for at in example.vertices] == list(chain.instance.order)
    for at in example.vertices:
        fibres = {tuple(plain.moves(x, [at.vertex])) for x in states}
        assert {f.size: f.count for f in at.fibres} == Counter(map(len, fibres))
        assert at.balanced
        assert at.members is None or set(at.members) == fibres

    if pair := example.witness:
        assert row(pair.x).get(pair.y, 0) == pair.forward != pair.backward == row(pair.y).get(pair.x, 0)
    else:
        assert all(row(y)[x] == p for x in states for y, p in row(x).items())
    assert example.reversible == (pair is None)


def test_a_reversible_sweep_is_called_reversible(cli):
    out = cli("exercise", "complete:3", "-q", 3).out
    assert "the sweep is reversible" in out
    assert "Here it happens to be" in out


def test_petersen_with_19_colours(cli):
    example = cli("exercise", "petersen", "-q", 19, "--json").json["example"]
    assert (example["colorings"], example["reversible"]) == ("2724410748600", False)
    for at in example["vertices"]:
        assert sum(int(f["size"]) * int(f["count"]) for f in at["fibres"]) == 2724410748600


def test_a_graph_out_of_reach_still_gets_the_solution(cli):
    run = cli("exercise", "grid:9x9", "-q", 33)
    assert run.status == 3
    assert "too large" in run.out
    assert "So a sweep keeps ρ" in run.out


@pytest.mark.parametrize("args", [("cycle:4",), ("-q", 3), ("complete:4", "-q", 3)])
def test_bad_input(cli, args):
    assert cli("exercise", *args).status == 2


def test_the_random_scan_is_refused():
    with pytest.raises(sweepcheck.InputError, match="about the sweep"):
        sweepcheck.exercise(sweepcheck.Chain("path:2", 3, scan="random"))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_with_any_labels(tmp_path):
    graph = nx.path_graph(["[a_b]", "50% \\input{x}", "日本語"])
    (tmp_path / "e.tex").write_text(sweepcheck.exercise(sweepcheck.Chain(graph, 3)).latex(), encoding="ascii")
    run = subprocess.run(["pdflatex", "-halt-on-error", "e.tex"], cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stdout[-500:]
