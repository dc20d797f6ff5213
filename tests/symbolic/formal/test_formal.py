"""Rocq accepts the proofs, they are about the engine's chain, and a spoilt proof is rejected."""

import re
import shutil
from fractions import Fraction

import networkx as nx
import pytest

import sweepcheck
from symbolic import formal
from symbolic.proof import lemmas
from symbolic.proof.arguments import stated

pytestmark = pytest.mark.xdist_group("rocq")  # One worker takes them all, and compiles the proofs once.
needs_rocq = pytest.mark.skipif(not formal.compiler(), reason="Rocq is not installed")


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """A folder with the compiled proofs, and the result of checking them."""
    if not formal.compiler():
        pytest.skip("Rocq is not installed")
    folder = tmp_path_factory.mktemp("proofs")
    shutil.copytree(formal.SOURCES, folder, dirs_exist_ok=True)
    return folder, formal.check_folder(folder)


def test_every_theorem_and_link_is_proved(compiled):
    _, result = compiled
    assert (result.status, result.error) == ("checked", None)
    assert re.match(r"\d+\.\d+", result.version)
    named = {lemma for links in formal.LEMMAS.values() for lemma in links.values()}
    assert {theorem.name for theorem in result.theorems if theorem.checked} == {*formal.THEOREMS, *named}


def test_only_the_logarithms_need_axioms(compiled):
    _, result = compiled
    assert {theorem.name for theorem in result.theorems if theorem.axioms} == {
        "theorem_8_1",
        "dobrushin_steps",
    }


def test_every_file_and_statement_is_checked():
    assert {path.stem for path in formal.SOURCES.glob("*.v")} == set(formal.FILES)
    text = (formal.SOURCES / "Statements.v").read_text("utf-8")
    assert [name.lower() for name in re.findall(r"^Definition ([A-Z]\w+)", text, re.M)] == list(
        formal.THEOREMS
    )


def test_no_file_assumes_anything():
    """Print Assumptions sees only what the theorems use, and so not the examples."""
    for path in formal.SOURCES.glob("*.v"):
        assert not re.findall(
            r"\b(?:Admitted|Axioms?|Parameters?|Conjecture|Unset)\b", path.read_text("utf-8")
        )


# The definitions, evaluated by Rocq.


def evaluate(folder, graph, q, order, *terms):
    """The integers in the value of each term."""
    edges = "; ".join(map(str, graph.edges))
    (folder / "Evaluate.v").write_text(
        "From Coq Require Import List QArith. From Sweep Require Import Statements Examples.\n"
        "Import ListNotations. Open Scope nat_scope. Set Printing Depth 100000.\n"
        f"Local Instance G : Sampler := sampler [{edges}] {q} {rocq_list(order)} eq_refl.\n"
        "Definition fraction (r : Q) := (Qnum r, Zpos (Qden r)).\n"
        + "".join(f"Eval vm_compute in {term}.\n" for term in terms)
    )
    printed = formal.rocq(folder, "Evaluate.v").split("=")[1:]
    return [[int(number) for number in re.findall(r"-?\d+", value)] for value in printed]


def rocq_list(items):
    return f"[{'; '.join(map(str, items))}]"


def groups(numbers, size):
    return list(zip(*[iter(numbers)] * size, strict=True))


def fractions(numbers):
    return [Fraction(*pair) for pair in groups(numbers, 2)]


PAW = nx.Graph([(0, 1), (1, 2), (2, 3), (1, 3)])
EDGE_AND_VERTEX = nx.disjoint_union(nx.path_graph(2), nx.empty_graph(1))


@pytest.mark.parametrize(
    ("graph", "q", "start", "order", "steps"),
    [
        (nx.path_graph(3), 3, (1, 2, 1), (1, 0, 2), 10),
        (PAW, 4, (1, 2, 1, 3), (2, 0, 3, 1), 5),
        (nx.cycle_graph(4), 3, (1, 2, 1, 3), (0, 1, 2, 3), 9),
        (EDGE_AND_VERTEX, 4, (4, 2, 2), (2, 0, 1), 4),
        (nx.path_graph(2), 3, (1, 2), (0, 1), 7),
    ],
    ids=["path", "paw", "cycle", "disconnected", "edge"],
)
def test_the_definitions_give_the_engines_fractions(compiled, graph, q, start, order, steps):
    """In an order and its reverse, which a transposed matrix would confuse. Rocq's colours start at 0."""
    x, laws = rocq_list(c - 1 for c in start), []
    for way in (order, order[::-1]):
        terms = (
            "states",
            f"map (fun y => fraction (chance (steps {steps}) {x} y)) states",
            f"map (fun n => fraction (tv {x} n)) (seq 0 {steps + 1})",
        )
        states, chances, curve = evaluate(compiled[0], graph, q, way, *terms)
        law = dict(zip(groups([c + 1 for c in states], len(graph)), fractions(chances), strict=True))
        chain = sweepcheck.Chain(graph, q=q, order=way)
        assert law == chain.distribution(steps=steps, start=start).as_dict()
        assert fractions(curve) == chain.tv_curve(steps=steps, start=start)
        laws.append(law)
    assert laws[0] != laws[1]


@pytest.mark.parametrize(("q", "order"), [(5, (2, 0, 3, 1)), (5, (1, 3, 0, 2)), (7, (0, 1, 2, 3))])
def test_the_recurrence_is_the_one_that_bounds_runs(compiled, q, order):
    """At q = 5 the min with 1 matters. The two ε lie just either side of a value of the recurrence."""
    term = "map (fun n => fraction (sum vertices (recurrence n))) (seq 0 20)"
    totals = fractions(*evaluate(compiled[0], PAW, q, order, term))
    chain = sweepcheck.Chain(PAW, q=q, order=order)
    for eps in (totals[-2] * Fraction(10**9 + 1, 10**9), totals[-2] * Fraction(10**9 - 1, 10**9)):
        (bound,) = (row for row in sweepcheck.bounds(chain, eps).bounds if row.name == "dobrushin-graph")
        assert bound.steps == next(n for n, total in enumerate(totals) if total <= eps)


# The check can fail.


@pytest.fixture
def spoil(compiled, tmp_path, monkeypatch):
    """Check the proofs after edits (file, pattern, replacement). The files before the first stay compiled."""

    def check(*edits):
        shutil.copytree(compiled[0], tmp_path, dirs_exist_ok=True)
        for name, pattern, replacement in edits:
            path = tmp_path / f"{name}.v"
            text, found = re.subn(pattern, replacement, path.read_text("utf-8"), count=1, flags=re.DOTALL)
            assert found
            path.write_text(text, "utf-8")
        untouched = {f"{name}.v" for name in formal.FILES[: formal.FILES.index(edits[0][0])]}
        run = formal.rocq
        monkeypatch.setattr(
            formal, "rocq", lambda folder, file: "" if file in untouched else run(folder, file)
        )
        return formal.check_folder(tmp_path)

    return check


def test_an_admitted_lemma_and_an_added_axiom_taint_just_what_rests_on_them(spoil):
    result = spoil(
        ("OptimalCoupling", r"(Lemma optimal_first_sweep .*?)Qed\.", r"\1Admitted."),
        # The axiom borrows a name from the standard library.
        (
            "Theorems",
            r"(Theorem stationarity .*?Proof\.).*?Qed\.",
            r"Axiom classic : False. \1 now destruct classic. Qed.",
        ),
    )
    assert (result.status, result.checked) == ("rejected", False)
    assert {theorem.name: theorem.axioms for theorem in result.theorems if not theorem.checked} == {
        "stationarity": ("classic",),
        "optimal_first_sweep": ("optimal_first_sweep",),
    }
    assert "classic, optimal_first_sweep" in result.error


def test_theorem_8_1_is_rejected_without_its_hypothesis_on_k(spoil):
    result = spoil(("Statements", re.escape("INR d * eps < INR k"), "eps < 1"))
    assert (result.status, result.theorems) == ("rejected", ())
    assert "Theorems.v" in result.error


def test_a_theorem_has_to_prove_its_statement(spoil):
    result = spoil(("Examples", r"\Z", "Theorem dobrushin_bound : True. Proof. easy. Qed."))
    assert result.status == "rejected"
    assert "Dobrushin_bound" in result.error


@needs_rocq
def test_check_reads_the_sources_and_writes_nothing_beside_them(tmp_path, monkeypatch):
    for name in formal.FILES:
        (tmp_path / f"{name}.v").write_text("Goal 1 = 2. reflexivity. Qed." if name == "Sums" else "")
    before = set(tmp_path.iterdir())
    monkeypatch.setattr(formal, "SOURCES", tmp_path)
    assert "Sums.v" in formal.check().error
    assert set(tmp_path.iterdir()) == before


def test_without_rocq_nothing_is_checked(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = formal.check()
    assert (result.status, result.checked, result.version, result.theorems) == ("missing", False, None, ())


def test_derive_has_rocq_confirm_each_link_as_printed(compiled, cli, monkeypatch):
    folder, result = compiled
    monkeypatch.setattr(
        formal, "check_folder", lambda copy: shutil.copytree(folder, copy, dirs_exist_ok=True) and result
    )
    run = cli("derive", "--formal")
    assert run.status == 0
    assert "has checked the formal proof" in run.out
    assert len(lemmas.proved_links()) == sum(map(len, formal.LEMMAS.values()))


@pytest.mark.parametrize(
    ("name", "statement", "hypotheses"),
    [("5", "p_1 <= d/q", "q >= 2*d"), ("6c", "p_m <= 2*d^2*p_prev/q", "q >= 2*d"), ("9", "TV <= p_m", ())],
)
def test_a_lemma_does_not_pass_for_another_statement(compiled, name, statement, hypotheses):
    assert lemmas.mismatch(compiled[0], [("permutation", stated(name, statement, hypotheses, ""))])
