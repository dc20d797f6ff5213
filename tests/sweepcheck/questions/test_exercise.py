import shutil
import subprocess
from collections import Counter
from fractions import Fraction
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
    assert "Yes: ρ(x)·P(x,y) = ρ(y)·P(y,x)" in out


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


@pytest.mark.parametrize(
    "args", [("cycle:4",), ("-q", 3), ("complete:4", "-q", 3), ("--rule", "kempe", "--model", "ising:2")]
)
def test_bad_input(cli, args):
    assert cli("exercise", *args).status == 2


@pytest.mark.parametrize(
    ("args", "line"),
    [
        (("--model", "potts:2"), "R·W^(a(x))·W^(a(y))/(Z·n)"),
        (("--model", "hardcore:1", "--rule", "metropolis"), "R·λ^(h(y))/(Z·n)"),
        (("--rule", "kempe", "--scan", "random"), "So a random choice keeps ρ"),
    ],
)
def test_the_general_solution_for_other_chains(cli, args, line):
    run = cli("exercise", *args)
    assert run.status == 0
    assert line in run.out


def test_the_flows_of_the_hard_core_model():
    # The states of one edge weigh 1, λ and λ. With the neighbour empty, Gibbs fills a vertex with λ/(1 + λ).
    flow = sweepcheck.exercise(sweepcheck.Chain("path:2", model="hardcore:3")).example.vertices[0].flow
    assert (flow.x, flow.y) == ((0, 0), (1, 0))
    assert [flow.rho_x, flow.forward, flow.rho_y, flow.backward] == [
        Fraction(x) for x in ("1/7", "3/4", "3/7", "1/4")
    ]


@pytest.mark.parametrize("scan", ["sweep", "random", "permutation", "back-and-forth"])
@pytest.mark.parametrize(
    "options",
    [
        {"q": 3, "model": "potts:1/2", "rule": "metropolis", "lists": {0: [1, 2]}},
        {"q": 4, "model": "potts:3", "blocks": [(0, 1), (1, 2)]},
        {"model": sweepcheck.Ising(2, field=3)},
        {"q": 3, "rule": "kempe"},
        {"q": 2, "model": lambda x: 1 + x[0] * x[2], "rule": "metropolis"},
    ],
)
def test_any_chain(options, scan):
    result = sweepcheck.exercise(sweepcheck.Chain("path:3", scan=scan, **options))
    assert result.status == "proved"
    assert all(at.balanced and at.flow.balanced for at in result.example.vertices)
    assert result.example.reversible or (scan == "sweep" and not result.example.witness.balanced)
    assert "ρP = ρ" in str(result)


def test_a_rule_that_does_not_keep_the_target():
    result = sweepcheck.exercise(sweepcheck.Sampler("path:2", 3, sweepcheck.biased))
    assert (result.status, result.steps) == ("refuted", ())
    assert not any(at.balanced or at.flow.balanced for at in result.example.vertices)
    assert result.example.moved == ((1, 2), Fraction(1, 6), Fraction(2, 9))
    assert "ρ(y) = 1/6 but (ρP)(y) = 2/9" in str(result)


def test_a_rule_can_keep_the_target_without_detailed_balance():
    def rotate(x, v):
        free = x.free(v)
        return {free[free.index(x[v]) - 1]: 1}

    small, large = (sweepcheck.exercise(sweepcheck.Sampler("path:2", q, rotate)) for q in (4, 8))
    assert (small.status, large.status) == ("proved", "proved")
    assert [at.balanced for at in small.example.vertices + large.example.vertices] == [False] * 4


@pytest.mark.parametrize("q", [3, 9])
def test_a_broken_step_of_the_engine_is_noticed(q):
    class Leaky(type(sweepcheck.gibbs)):
        def chances(self, assignments, options):
            numerators, denominator = super().chances(assignments, options)
            return numerators, 2 * denominator

    assert sweepcheck.exercise(sweepcheck.Chain("path:3", q, rule=Leaky())).status == "refuted"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("options", [{"q": 3}, {"model": "hardcore:2", "scan": "permutation"}])
def test_latex_compiles_with_any_labels(tmp_path, options):
    graph = nx.path_graph(["[a_b]", "50% \\input{x}", "日本語"])
    (tmp_path / "e.tex").write_text(
        sweepcheck.exercise(sweepcheck.Chain(graph, **options)).latex(), encoding="ascii"
    )
    run = subprocess.run(["pdflatex", "-halt-on-error", "e.tex"], cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stdout[-500:]
