import json
import re
import shutil
import subprocess
from fractions import Fraction

import pytest
import sympy
from markdown_it import MarkdownIt

import sweepcheck
from sweepcheck.output.latex import escape
from sweepcheck.output.maths import relation
from symbolic import formal

AWKWARD = r"a_b 50% \input{x} $ & # ~ ^ [*] 日本語 Häggström <b> | -- " + "\n\n\x00"


def test_json(cli):
    run = cli("derive", "--json", "-k", 4, "-d", 3, "-q", 19, "--eps", "0.01")
    assert run.status == 0
    statuses = {link["name"]: link["status"] for link in run.json["links"]}
    assert {run.json["status"], *statuses.values()} == {"proved"}
    assert [run.json["links"][n]["by"] for n in (0, 5)] == [["rocq"], ["certificate", "z3"]]
    assert run.json["links"][5]["statement"] == "(2d − B₂)/(q − B₂) ≤ 2d/q"
    bound = sympy.sympify(run.json["bound"]).subs(
        {"k": 4, "d": 3, "q": 19, "epsilon": sympy.Rational(1, 100)}
    )
    assert int(bound) == run.json["numbers"]["steps"] == 365
    assert run.json["numbers"]["links"].keys() == statuses.keys()
    assert run.json["numbers"]["links"]["4"]["statement"] == "(6 − B₂)/(19 − B₂) ≤ 6/19"


@pytest.mark.parametrize(
    ("left", "value"),
    [
        ("-1/(x*y)", "-1/6"),
        ("1 - y/(1/2)", "-5"),
        ("(-1)^x - 1^y*(x - y)/x^-2", "5"),
        ("x - (y - 1/x/y)", "-5/6"),
    ],
)
def test_json_holds_the_formula_as_written(left, value):
    data = sweepcheck.to_data(sweepcheck.Link(f"{left} < 0"))
    assert sympy.sympify(data["left"]).subs({"x": 2, "y": 3}) == sympy.Rational(value)


@pytest.mark.parametrize(
    ("claim", "status"), [("x + 2/floor(1/2) > 0", "refuted"), ("x + 9^9^9^9 >= x", "proved")]
)
def test_writing_a_link_computes_no_constant(claim, status):
    proof = sweepcheck.prove(claim)
    assert sweepcheck.to_data(proof)["status"] == status
    assert status in repr(proof)


@pytest.mark.parametrize("args", [(), ("-k", 10, "-d", 3, "-q", 19, "--eps", "0.01")])
@pytest.mark.parametrize("sharp", [(), ("--sharp",)])
def test_the_default_page_is_short_and_has_every_link(cli, args, sharp):
    out = cli("derive", *args, *sharp).out
    assert len(out.splitlines()) <= 80
    links = cli("derive", *sharp, "--json").json["links"]
    assert re.findall(r"• (\w+) \[(?:Rocq|algebra)\]", out) == [link["name"] for link in links]


def test_the_commands_on_the_page_run(cli):
    commands = re.findall(r"`sweepcheck (.+?)`", cli("derive").out)
    assert [cli(*command.split()).status for command in commands] == [0] * 4


def test_one_link_and_all_of_them(cli):
    certificate = "2d/q − (2d − B₂)/(q − B₂) = B₂·(q − 2d)/(q·(q − B₂)) ≥ 0"
    one, full = (cli("derive", "-d", 2, "-q", 9, *args).out for args in (("--link", 4), ("--full",)))
    assert certificate in one and "(4 − B₂)/(9 − B₂) ≤ 4/9" in one and "Link 3" not in one
    assert (
        certificate in full and "Link 9: proved in Rocq" in full and "never mixes" in " ".join(full.split())
    )
    assert [link["name"] for link in cli("derive", "--link", 6, "--json").json["links"]] == ["6a", "6b", "6c"]


def test_sharp_says_why_bounds_gives_fewer_steps(cli):
    out = " ".join(cli("derive", "--sharp", "-k", 4, "-d", 3, "-q", 19, "--eps", "0.01").out.split())
    assert "16 steps, as `sweepcheck bounds` reports" in out and "at most 18 steps" in out
    assert re.search(r"Dobrushin by degree.* 16\b", cli("bounds", "K4", "-q", 19, "--eps", "0.01").out)


def test_formal_without_rocq_says_how_to_install_it(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    run = cli("derive", "--formal")
    assert run.status == 3
    assert "apt install coq" in run.out


def test_a_rejected_formal_proof_takes_the_marks_away(cli, monkeypatch):
    monkeypatch.setattr(
        formal, "check_folder", lambda folder: formal.FormalCheck("rejected", "9", error="No.")
    )
    run = cli("derive", "--formal")
    assert run.status == 3
    assert "NOT proved" in run.out and "9 [checked in small cases" in run.out


@pytest.mark.parametrize(
    ("k", "d", "q", "unmet"),
    [(2, 5, 51, "k > d·ε"), (4, 2, 8, "q > 2d²"), (4, 2, 5, "q > 2d²"), (3, 0, 2, "d ≥ 1")],
)
def test_numbers_that_break_a_hypothesis(cli, k, d, q, unmet):
    run = cli("derive", "-k", k, "-d", d, "-q", q, "--eps", "1/2")
    assert run.status == 3
    assert f"does not apply, since {unmet} fails" in " ".join(run.out.split())


def test_sharp(cli):
    result = cli("derive", "--sharp", "-k", 4, "-d", 2, "-q", 5, "--eps", "1/100", "--json").json
    assert (result["status"], result["numbers"]["sweeps"]) == ("proved", 15)
    assert 4 * Fraction(2, 3) ** 15 <= Fraction(1, 100) < 4 * Fraction(2, 3) ** 14


@pytest.mark.parametrize(
    "args",
    [
        ("-k", 0),
        ("-q", "2.5"),
        ("--eps", 1),
        ("--format", "pdf"),
        ("-o", "x.pdf"),
        ("--json", "--format", "md"),
        ("--link", "14"),
        ("--link", "4", "--full"),
    ],
)
def test_bad_input(cli, args):
    assert cli("derive", *args).status == 2


def test_the_file_name_picks_the_format(cli, tmp_path):
    for name, opening in ("p.md", "# Theorem"), ("p.tex", "\\documentclass"), ("p.json", "{"):
        assert cli("derive", "-o", tmp_path / name).status == 0
        assert (tmp_path / name).read_text(encoding="utf-8").startswith(opening)


def test_a_link_of_ones_own_in_the_derivation():
    link = sweepcheck.Link("(2*d - B2)/(q - B2) <= 3*d/q", "q >= 2*d, 0 <= B2 < q, d >= 1", name="4")
    result = sweepcheck.derive(links=[link])
    assert (result.status, str(result.hypotheses[4])) == ("checked", "q > 3*d**2")
    assert result.link("4").status == "proved"
    text = " ".join(str(result).split())
    assert "NOT proved" in text and "it would give TV ≤" in text
    assert "6c [checked in small cases, not proved]" in text and "8c [rests on 5, 6a, 6c]" in text


@pytest.mark.parametrize("claim", ["x > 0, y > 0", "x > 0 and y > 0", sympy.sympify("(x > 0) & (y > 0)")])
def test_separate_claims_are_not_taken_for_a_chain(claim):
    with pytest.raises(sweepcheck.InputError, match="separate claims"):
        sweepcheck.prove(claim, "x > 1, y > 1")


def test_a_changed_proof_claims_no_more_than_it_shows():
    false = sweepcheck.Link("k*ceil(m0) <= k*m0", name="11c")
    text = " ".join(str(sweepcheck.derive(links=false, k=4, d=3, q=19, eps="1/100")).split())
    assert "would be ≈ 361.983" in text
    assert "will do" not in text and "361 steps" not in text
    needs_11a = sweepcheck.Link("k*ceil(m0) <= k*(2*m0 + 1)", "k >= 1, m0 > 0", name="11c")
    result = sweepcheck.derive(links=needs_11a)
    assert (result.status, result.title) == ("proved", "A variant of Theorem 8.1")


def test_prove_takes_links_text_and_chains():
    assert sweepcheck.prove(sweepcheck.Link("1/q < 1"), "q > 1").status == "proved"
    assert sweepcheck.prove("n <= n^2").values == {"n": Fraction(1, 2)}
    chain = sweepcheck.prove("0 <= n <= n^2", "n >= 0", integers="n")
    assert (chain.status, len(chain.links)) == ("proved", 2)
    assert json.loads(json.dumps(sweepcheck.to_data(chain)))["conclusion"]["statement"] == "0 ≤ n²"
    with pytest.raises(sweepcheck.InputError):
        sweepcheck.prove([])
    with pytest.raises(sweepcheck.InputError, match="not algebra"):
        sweepcheck.prove(sweepcheck.derive().link("9").link)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("a - (b + c) < -(a + b)", "a − (b + c) < −(a + b)"),
        ("a/(b/c) < (a/b)/c", "a/(b/c) < a/(b·c)"),
        ("(-a)^2 < -a^2", "(−a)² < −a²"),
        ("(a^b)^c < a^(b^c)", "(a^b)^c < a^(b^c)"),
        ("2*3*a < (1/2)^a", "2·3a < (1/2)^a"),
        ("log(a)*b < log(a*b)^2", "log(a)·b < (log(a·b))²"),
        ("a/(-b) < -(a + b)/2", "a/(−b) < −(a + b)/2"),
        ("1/(1/a) < (a - b)*(-1)", "1/(1/a) < −(a − b)"),
    ],
)
def test_formulas_keep_their_meaning(written, shown):
    assert relation(sweepcheck.Link(written).statement).text == shown


def test_notebooks_get_mathematics_and_text_stays_text():
    proof = sweepcheck.prove(sweepcheck.Link("1/q <= 1", "q >= 1", name="<b>*x*</b>", reason=AWKWARD))
    assert "$$\n\\frac{1}{q} \\le 1\n$$" in proof.markdown()
    html = MarkdownIt().render(proof.markdown())
    assert "&lt;b&gt;*x*&lt;/b&gt;" in html
    assert "<b>" not in html


def test_escape():
    assert escape(r"a_b 50% \input{x} 日") == r"a\_b 50\% \textbackslash{}input\{x\} {[}U+65E5{]}"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize(
    "result",
    [
        lambda: sweepcheck.derive(k=10**40, d=3, q=19, eps="1e-500"),
        lambda: sweepcheck.derive(sharp=True, full=True),
        lambda: sweepcheck.prove([sweepcheck.Link("my_x_1 + 色 < α^2^3", name=AWKWARD, reason=AWKWARD)]),
    ],
)
def test_latex_compiles(result, tmp_path):
    (tmp_path / "proof.tex").write_text(result().latex(), encoding="ascii")
    run = subprocess.run(["pdflatex", "-halt-on-error", "proof.tex"], cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stdout[-500:]


def test_a_misspelt_integer_is_refused():
    with pytest.raises(sweepcheck.InputError, match="names m, which does not occur"):
        sweepcheck.prove("n <= n^2", integers="m")
    assert sweepcheck.prove("0 <= 1 <= n^2 + 1", integers="n").status == "proved"
