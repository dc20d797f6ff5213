import pytest

import sweepcheck

LINK_4 = r"""% Links 3 and 4.
Given q ≥ 2d, B₂ ≥ 0, q > B₂.
\begin{align*}
  \frac{2d-2B_2}{q-B_2} &\leq \frac{2d-B_2}{q-B_2} \\  % This loses a little.
                        &\leq \frac{2d}{q} \label{four}
\end{align*}
"""


@pytest.mark.parametrize(
    ("args", "status", "code"),
    [
        (("(2d - B_2)/(q - B_2) <= 2d/q", "--given", "q >= 2d", "--given", "0 <= B₂ < q"), "proved", 0),
        (("-log x <= 0", "--given", "-x <= -1"), "proved", 0),
        (("n <= n^2 < n^2 + 1", "--integers", "n"), "proved", 0),
        (("n <= n^2",), "refuted", 1),
        (("x^2 != 2",), "undecided", 3),
        (("x < 1", "--given", "x > 1, x < 0"), "undecided", 3),
        (("1/2d > 0",), "bad-input", 2),
        (("n > 0", "--integers", "m"), "bad-input", 2),
        (("missing.txt",), "bad-input", 2),
    ],
)
def test_statuses(cli, args, status, code):
    run = cli("prove", *args, "--json")
    assert (run.json["status"], run.status) == (status, code)


def test_a_refutation_echoes_the_claim_and_gives_values(cli):
    args = ("prove", r"\log_3 x < 2", "--given", "0<x≤9")
    assert "log(x)/log(3) < 2\n  Given 0 < x, x ≤ 9.\n  It fails at x = 9" in cli(*args).out
    assert cli(*args, "--json").json["values"] == {"x": "9"}


def test_a_name_that_may_surprise_is_pointed_out(cli):
    assert "kd was read as one name" in cli("prove", "kd >= k", "--given", "k >= 0").out
    assert "e is an unknown" in cli("prove", "e^x > 0").out


def test_a_chain_names_its_first_false_link(cli):
    assert cli("prove", "x <= x + 2 <= x + 1 <= x").out.startswith("Link 2 is false")


@pytest.mark.parametrize("saved", [LINK_4.encode(), LINK_4.replace("\n", "\r\n").encode("utf-8-sig")])
def test_a_file_of_latex(cli, tmp_path, saved):
    (tmp_path / "proof.tex").write_bytes(saved)
    run = cli("prove", tmp_path / "proof.tex")
    assert run.status == 0
    assert "So (2d − 2B₂)/(q − B₂) ≤ 2d/q." in run.out
    assert str(sweepcheck.prove(tmp_path / "proof.tex")) + "\n" == run.out


def test_the_first_line_that_fails(cli):
    lines = LINK_4 + "x^2 != 2\n\n1 − B₂/2d ≥ 1 − B₂/q for d >= 1  # The wrong reason.\n0 > 1\n"
    run = cli("prove", "-", "--json", stdin=lines)
    assert (run.status, run.json["line"]) == (1, 9)
    assert run.json["values"] == {"B2": "1", "d": "1", "q": "3"}
    assert cli("prove", "-", stdin=lines).out.startswith("Line 9 is the first that fails.")


def test_given_and_integers_apply_only_to_later_lines(cli):
    lines = "x >= 1\ngiven x > 0\nx >= 1\nintegers x\nx >= 1\n> 0"
    chains = cli("prove", "-", "--json", stdin=lines).json["chains"]
    assert [(chain["status"], chain["values"]) for chain in chains] == [
        ("refuted", {"x": "0"}),
        ("refuted", {"x": "1/2"}),
        ("proved", None),
    ]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("x < x + 1\n\nx <", "line 3: cannot read"),
        ("<= 1", "line 1: it opens with a relation"),
        ("x < x + 1\n> x", "same way"),
        ("# Nothing.", "no claim"),
    ],
)
def test_a_bad_file(cli, lines, message):
    run = cli("prove", "-", stdin=lines)
    assert run.status == 2
    assert message in run.err


def test_the_file_is_not_overwritten(cli, tmp_path):
    (tmp_path / "proof.tex").write_text(LINK_4, encoding="utf-8")
    assert cli("prove", tmp_path / "proof.tex", "-o", tmp_path / "proof.tex").status == 2
