"""Every result shows itself, in every form."""

import csv
import io
import re
import shutil
import subprocess
import sys
from fractions import Fraction
from pkgutil import resolve_name
from xml.etree import ElementTree

import networkx as nx
import pytest
import sympy

import sweepcheck as sc
from sweepcheck.cli import CRASHED
from sweepcheck.results import VIEWS

COMMANDS = {
    "tv P3 -q 4 --sweeps 2": lambda chain: chain.tv(sweeps=2),
    "mix P3 -q 4": lambda chain: chain.mixing_time(),
    "chain P3 -q 4": lambda chain: chain.structure(),
    "matrix P3 -q 4": lambda chain: chain.matrix(),
    "check P3 -q 4": sc.check,
    "audit P3 -q 4": sc.audit,
    "audit P3 -q 4 --trace-only": sc.trace_coupling,
    "bounds P3 -q 4": sc.bounds,
    "spectrum P3 -q 4": sc.spectrum,
    "orders P3 -q 4": sc.orders,
    "exercise P3 -q 4": sc.exercise,
    "formula P3 --steps 2": lambda _: sc.formula("P3", steps=2),
    "check P2 -q all": lambda _: sc.check_all_q("P2"),
    "search reversible --workers 1": lambda _: sc.search("reversible", workers=1),
}
HOSTILE = ["=1+1", "<img src=x>", "$x$ \\input{y}"]


def test_every_view_exists():
    assert all(
        callable(resolve_name(f"sweepcheck.{name}")) for kind in VIEWS.values() for name in kind.values()
    )


@pytest.mark.parametrize("line", COMMANDS)
def test_print_is_the_command_line_and_repr_is_one_short_line(cli, line):
    result = COMMANDS[line](sc.Chain("P3", 4))
    assert f"{result}\n" == cli(*line.split()).out
    assert repr(result).startswith(type(result).__name__) and re.fullmatch(".{1,100}", repr(result))
    assert ElementTree.fromstring(result._repr_html_()).find("p") is not None


def test_a_notebook_gets_typeset_formulas_and_labels_as_text():
    assert "<mfrac>" in sc.formula("0-1", steps=4)._repr_html_()
    curve = sc.Chain(nx.path_graph(HOSTILE), 3).tv(updates=HOSTILE)
    root = ElementTree.fromstring(curve._repr_html_())
    assert set(HOSTILE) <= {cell.text for cell in root.iter("td")} and "mathjax_ignore" in root.get("class")
    symbol = sympy.Symbol("<script>&lt;", real=True)
    assert not list(ElementTree.fromstring(sc.prove(symbol**2 + 1 >= symbol)._repr_html_()).iter("script"))


def test_a_notebook_abridges_large_results():
    rows = list(ElementTree.fromstring(sc.Chain("P3", 5).matrix()._repr_html_()).iter("tr"))
    assert (len(rows), len(rows[0])) == (37, 41)
    for large in sc.Chain("C5", 6).matrix(), sc.Chain("C4", 1000).distribution(sweeps=1):
        assert "<table" not in large._repr_html_()


def test_frames_have_exact_and_float_columns():
    chain = sc.Chain("0-1", 3)
    frame = chain.tv(steps=2).to_pandas()
    assert list(frame.tv) == [Fraction(5, 6), Fraction(2, 3), Fraction(1, 3)]
    assert list(frame.tv_float) == [5 / 6, 2 / 3, 1 / 3] and frame.sweep.dtype == "Int64"
    assert set(chain.matrix().to_pandas().groupby("from").probability.sum()) == {1}
    law = sc.Chain("C4", 10**12).distribution(sweeps=1).to_pandas()
    assert sum(n * p for n, p in zip(law["count"], law.probability, strict=True)) == 1
    assert (
        sc.bounds(chain).to_pandas().set_index("name").steps["theorem"] == sc.bounds(chain)["theorem"].steps
    )
    with pytest.raises(sc.InputError, match="has no table"):
        sc.check(chain).to_pandas()


@pytest.mark.parametrize("command", ["tv", "mix", "chain", "audit", "bounds", "spectrum", "orders"])
def test_csv_is_the_frame(cli, command):
    ask = next(ask for line, ask in COMMANDS.items() if line.startswith(f"{command} "))
    run = cli(command, "P3", "-q", 4, "--format", "csv", *["--sweeps", 2] * (command == "tv"))
    header, *rows = csv.reader(io.StringIO(run.out))
    frame = ask(sc.Chain("P3", 4)).to_pandas()
    assert (header, len(rows)) == (list(frame.columns), len(frame))


def test_csv_keeps_tiny_values_and_runs_no_label(cli, tmp_path):
    (tmp_path / "g.txt").write_text("=1+1 b\n")
    cli(
        "tv",
        tmp_path / "g.txt",
        "-q",
        3,
        "--updates",
        ",".join(["=1+1", "b"] * 600),
        "-o",
        tmp_path / "tv.csv",
    )
    rows = list(csv.DictReader((tmp_path / "tv.csv").read_text().splitlines()))
    assert rows[1]["vertex"] == "'=1+1"
    assert abs(Fraction(rows[-1]["tv_float"]) / Fraction(rows[-1]["tv"]) - 1) < 1e-14 and not float(
        rows[-1]["tv_float"]
    )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize(
    "line", [line for line in COMMANDS if line.split()[0] in ("tv", "audit", "bounds", "check")]
)
def test_latex_compiles_with_every_symbol(cli, tmp_path, line):
    cli(*line.split(), "-o", tmp_path / "page.tex")
    assert "U+" not in (tmp_path / "page.tex").read_text()
    subprocess.run(["pdflatex", "-halt-on-error", "page.tex"], cwd=tmp_path, check=True, capture_output=True)


def test_a_row_of_the_ladder_is_all_fractions_or_all_decimals():
    row = next(line for line in str(sc.audit(sc.Chain("C4", 9))).splitlines() if line.startswith("5 "))
    assert row.count("≈") == 5 and "/" not in row


@pytest.mark.parametrize(
    "fault", ["sweepcheck.spectrum = lambda *_: next(iter(()))", "sys.modules['typer'] = None"]
)
def test_an_uncaught_error_has_its_own_status(fault):
    code = f"import sys, sweepcheck.cli; {fault}; sweepcheck.cli.main()"
    run = subprocess.run(
        [sys.executable, "-c", code, "spectrum", "P2", "-q", "3"], capture_output=True, text=True
    )
    assert run.returncode == CRASHED == 4 and "Traceback" in run.stderr


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("tv petersen -q 19 --start worst -o no/such.csv", "no such folder"),
        ("tv P2 -q 3 -o curve.dat", "choose --format"),
        ("tv P2 -q 3 --distribution --format csv", "one table"),
        ("audit P2 -q 3 --trace --format csv", "one table"),
        ("check P2 -q 3 --format csv", "choose --format"),
    ],
)
def test_an_output_that_cannot_be_written_is_refused_first(cli, line, cause):
    run = cli(*line.split())
    assert run.status == 2 and cause in run.err


def test_a_marginal_shows_itself():
    spins = sc.Chain("P2", model="ising:2").target().marginal(0, 1)
    assert list(spins.to_pandas().probability) == [Fraction(n, 6) for n in (2, 1, 1, 2)]
    assert "under the target ρ" in spins._repr_html_() and "-1,1" in str(spins)
    colors = sc.Chain("C4", 10**9).distribution(steps=1).marginal(0)
    frame = colors.to_pandas()
    assert (list(frame.outcome), list(frame["count"])) == ([1, 3], [1, 10**9 - 2])
    assert len(sc.to_data(colors)["distribution"]) == 2
