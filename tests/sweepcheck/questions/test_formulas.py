import random
import shutil
import subprocess
from dataclasses import replace
from fractions import Fraction

import networkx as nx
import pytest
import sympy

import sweepcheck
from sweepcheck import Chain, InputError, Limits, NoColoring, TooLarge, check_all_q, formula
from symbolic.bounds import dobrushin, theorem
from symbolic.every_q.formulas import Formulas
from symbolic.every_q.polynomials import Q, RationalFunction

ATLAS = nx.graph_atlas_g()[1:53]
CONNECTED = [graph for graph in ATLAS if graph.edges and nx.is_connected(graph)]


def name(graph):
    return graph.name


def engine(graph, q, result):
    """TV by the integer engine, or None where the start is no colouring."""
    try:
        return Chain(graph, q, order=result.order).tv_curve(steps=result.steps, start=result.start)[-1]
    except InputError:
        return None


def assert_agrees(graph, result):
    least = result.valid_from
    assert [q for row in result.below for q in range(row.q, row.through + 1)] == list(range(1, least))
    for q in {*range(1, min(least, 12)), *range(max(least - 3, 1), least + 4), 2 * least + 9, 10**9}:
        if (truth := engine(graph, q, result)) is None:
            with pytest.raises(NoColoring):
                result.at(q)
        else:
            assert result.at(q) == truth
    if least > 1 and (before := engine(graph, least - 1, result)) is not None:
        assert not result.tv.takes(before, least - 1)


@pytest.mark.parametrize("steps", [2, 3, 4, 9, 300])
@pytest.mark.parametrize("start", ["first", "worst"])
def test_one_edge(steps, start):
    result = formula("0-1", steps, start=start)
    assert result.tv == RationalFunction(1, Q * (Q - 1) ** (steps - 2))
    assert result.leading_term == RationalFunction(1, Q ** (steps - 1))
    assert result.valid_from == 2


@pytest.mark.parametrize("graph", ATLAS, ids=name)
def test_against_the_engine(graph):
    k, chance = len(graph), random.Random(graph.name)
    order = chance.sample(range(k), k)
    colors = {}
    for v in graph:
        colors[v] = chance.choice([c for c in range(1, k + 2) if all(colors.get(w) != c for w in graph[v])])
    for start in ("first", "worst", colors):
        for steps in (chance.randint(0, k), chance.randint(k, 2 * k + 1)):
            assert_agrees(graph, formula(graph, steps, order=order, start=start))


@pytest.mark.parametrize(
    ("graph", "steps", "start"), [("cube", 16, "first"), ("K6", 12, "worst"), ("C4", 40, "first")]
)
def test_larger_graphs_and_late_roots(graph, steps, start):
    assert_agrees(graph, formula(graph, steps, start=start))


def test_against_the_definition():
    """The 3-vertex path, with every colouring listed and none of the engine's machinery."""
    for q in range(2, 7):
        colors = range(1, q + 1)
        states = [(a, b, c) for a in colors for b in colors for c in colors if a != b != c]
        mu = {x: Fraction(x == (1, 2, 1)) for x in states}
        for step in range(1, 8):
            v = (step - 1) % 3
            fibres = {x: [y for y in states if y[:v] + y[v + 1 :] == x[:v] + x[v + 1 :]] for x in states}
            mu = {x: sum(mu[y] for y in fibres[x]) / len(fibres[x]) for x in states}
            assert formula("P3", step).at(q) == sum(abs(p - Fraction(1, len(mu))) for p in mu.values()) / 2


def test_no_steps():
    result = formula("K3", 0)
    assert result.colorings == RationalFunction(Q * (Q - 1) * (Q - 2))
    assert (result.valid_from, result.at(4), str(result.leading_term)) == (3, Fraction(23, 24), "1")


def test_no_edges():
    assert str(formula(nx.empty_graph(3), 1).tv) == "(q - 1)*(q + 1)/q**2"
    result = formula(nx.empty_graph(3), 10**30)
    assert (str(result.tv), result.valid_from, result.below, result.steps) == ("0", 1, (), 10**30)


def test_first_is_as_at_large_q():
    # Greedy colouring takes three colours here, although two suffice.
    result = formula("0-2,2-3,3-1", sweeps=1)
    assert result.start == (1, 1, 2, 3)
    assert [row.note for row in result.below[:2]] == ["no colouring", "the start uses colour 3"]


def test_a_start_with_a_large_colour():
    result = formula("P3", 4, start=[1, 10**9, 1])
    assert (result.tv, result.valid_from, len(result.below)) == (formula("P3", 4).tv, 10**9, 2)


@pytest.mark.parametrize(
    "arguments",
    [{}, {"steps": 1, "sweeps": 1}, {"steps": -1}, {"steps": 1, "start": "1,1"}, {"steps": 1, "order": "0"}],
)
def test_bad_input(arguments):
    with pytest.raises(InputError):
        formula("0-1", **arguments)


@pytest.mark.parametrize(
    ("graph", "steps", "start"),
    [("0-1", 10**400, "first"), ("C4", 3000, "first"), ("grid:9x9", 2, "first"), ("petersen", 20, "worst")],
)
def test_refusals_come_early(graph, steps, start):
    spent = [0]
    with pytest.raises(TooLarge):
        formula(graph, steps, start=start, limits=Limits(progress=lambda _, done: spent.append(done)))
    assert spent[-1] < 10**9


@pytest.mark.parametrize("graph", [*CONNECTED, ATLAS[10], ATLAS[11]], ids=name)
def test_the_theorem_for_all_q(graph, monkeypatch):
    monkeypatch.delattr(dobrushin.Dobrushin, "__init__")
    result = check_all_q(graph)
    k, d = len(graph), max(degree for _, degree in graph.degree)
    assert result.verdict == "holds"
    assert [check.instance.q for check in result.checks] == list(range(2 * d * d + 1, result.formulas_from))
    assert all((check.verdict, check.method) == ("holds", "exact-tv") for check in result.checks)
    for q in (result.formulas_from, result.formulas_from + 1, 1000):
        alpha, w = Fraction(2 * d * d, q), Chain(graph, q).tv_curve(len(result.sweeps), start="worst")
        for m, row in enumerate(result.sweeps, 1):
            assert row.tv(q) == w[m] <= row.bound(q) == alpha**m * k / d
        assert 2 * w[-1] <= result.contraction(q) == alpha ** len(result.sweeps)


def test_equality_on_one_edge():
    result = check_all_q("0-1")
    assert (result.verdict, result.formulas_from) == ("holds", 3)
    assert result.sweeps[-1].tv * 2 == result.contraction


def test_every_start_has_a_listed_formula():
    order = [3, 0, 2, 1]
    listed = {row.tv for row in check_all_q("P4", order=order).sweeps[0].starts}
    starts = ["1,2,1,2", "1,2,1,3", "1,2,3,1", "1,2,3,2", "1,2,3,4"]
    assert listed == {formula("P4", 4, order=order, start=start).tv for start in starts}


@pytest.mark.parametrize(
    ("graph", "d", "verdict"),
    [
        ("0-1", 2, "holds"),
        ("0-1", 3, "fails"),
        ("C4", 10**6, "fails"),
        ("K1", 1, "holds"),
        ("K1", None, "not-applicable"),
        ("K4", 2, "not-applicable"),
        ("K4", 0, "not-applicable"),
        ("petersen", None, "undecided"),
    ],
)
def test_degree_bounds_and_limits(graph, d, verdict):
    result = check_all_q(graph, degree_bound=d)
    assert result.verdict == verdict == sweepcheck.to_data(result)["verdict"]
    assert f"Verdict: {verdict}" in str(result)
    if verdict == "fails":
        witness = result.witness
        assert Chain(graph, witness.instance.q).mixing_time(witness.eps).steps > witness.bound_floor


def test_an_open_q_leaves_the_verdict_open(monkeypatch):
    check = theorem.check

    def stuck_at_12(instance, *arguments, **options):
        result = check(instance, *arguments, **options)
        return replace(result, verdict="undecided") if instance.q == 12 else result

    monkeypatch.setattr(theorem, "check", stuck_at_12)
    result = check_all_q("C5")
    assert result.verdict == "undecided"
    assert "q = 12" in result.reason


@pytest.mark.parametrize(
    ("w", "verdict", "formulas_from"),
    [(RationalFunction(5, Q), "undecided", None), (RationalFunction(40, Q**2), "holds", 40)],
)
def test_the_inequalities_are_really_compared(monkeypatch, w, verdict, formulas_from):
    """On one edge they are w ≤ 4/q and 2w ≤ 2/q."""
    largest = Formulas.largest

    def slower(*arguments):
        found = largest(*arguments)
        return replace(found, worst=replace(found.worst, tv=w))

    monkeypatch.setattr(Formulas, "largest", slower)
    result = check_all_q("0-1")
    assert (result.verdict, result.formulas_from) == (verdict, formulas_from)


def test_command(cli):
    data = cli("formula", "0-1", "--steps", 4, "--json").json
    q = sympy.Symbol("q")
    assert sympy.sympify(data["tv"]) == 1 / (q * (q - 1) ** 2)
    assert (data["valid_from"], data["leading_term"], data["start"]) == (2, "1/q**3", [1, 2])
    run = cli("formula", "a-b,b-c", "--sweeps", 2, "--order", "b,a,c", "--start", "worst")
    assert run.status == 0
    assert all(text in run.out for text in ("order b,a,c", "6 steps (2 sweeps)", "no colouring"))
    assert cli("formula", "0-1").status == 2
    assert cli("formula", "0-1", "--steps", 10**7).status == 3


def test_check_command(cli):
    data = cli("check", "C5", "-q", "all", "--json").json
    assert (data["verdict"], data["formulas_from"], data["checks"][0]["q"]) == ("holds", 17, 9)
    assert cli("check", "0-1", "-q", "all", "--degree-bound", 5).status == 1
    assert cli("check", "K1", "-q", "all").status == 3


def test_long_tables_keep_their_ends(cli):
    short, full = (cli("formula", "C4", "--steps", 40, *more).out for more in ([], ["--exact"]))
    assert ("\n50 " in short, "\n88 " in short, "\n50 " in full) == (False, True, True)


def test_notebook():
    assert r"\mathrm{TV} = \frac{1}{q (q - 1)^{2}}" in formula("0-1", 4).markdown()
    assert r"w(1) = \frac{3 q - 4}{q (q - 1)} \le \frac{12}{q}" in check_all_q("K3").markdown()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(tmp_path):
    (tmp_path / "proof.tex").write_text(check_all_q("C5").latex())
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "proof.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
