import csv
import io
import os
import re
import shutil
import signal
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import sweepcheck
from sweepcheck import Chain
from sweepcheck.cli.root import app
from sweepcheck.output.words import Style


def test_the_main_job(cli):
    run = cli("check", "petersen", "-q", 19, "--eps", "1/100")
    assert run.status == 0
    assert run.out.startswith("Graph: 10 vertices, 15 edges, maximum degree 3.")
    assert "holds" in run.out and "1084.4 steps" in run.out and "between 23 and 27 steps" in run.out


@pytest.mark.parametrize(
    ("line", "status", "expected"),
    [
        ("tv 0-1 -q 3 --steps 1 --order 1,0", 0, {"colorings": "6", "order": [1, 0], "start": [1, 2]}),
        ("mix C4 -q 9 --eps 0.01", 0, {"status": "exact", "steps": 10, "lower": 10, "upper": 10}),
        ("mix C5 -q 3", 0, {"status": "never", "steps": None, "upper": None, "limit": "1/2"}),
        ("mix grid:30x30 -q 5", 0, {"status": "bracket", "steps": None, "upper": None}),
        ("chain C6 -q 3", 0, {"classes": "7", "frozen": "6", "irreducible": False, "stationary": True}),
        ("matrix path:1 -q 2", 0, {"states": [[1], [2]], "rows": [["1/2", "1/2"], ["1/2", "1/2"]]}),
        ("matrix 0-1 -q 3 --steps 1 --start 1,2", 0, {"rows": [["1/2", "0", "0", "0", "0", "1/2"]]}),
        ("check C4 -q 9", 0, {"verdict": "holds"}),
        ("check C4 -q 1e12", 0, {"verdict": "holds", "q": 10**12}),
        ("check 0-1 -q 51 --degree-bound 5 --eps 1/2", 1, {"verdict": "fails"}),
        ("check C4 -q 8", 3, {"verdict": "not-applicable"}),
        ("tv grid:6x6 -q 33", 3, {"status": "too-large"}),
    ],
)
def test_json_and_exit_status(cli, line, status, expected):
    run = cli(*line.split(), "--json")
    assert run.status == cli(*line.split()).status == status
    assert {key: run.json[key] for key in expected} == expected


def test_tv_curve_and_distribution(cli):
    data = cli("tv", "0-1", "-q", 3, "--sweeps", 2, "--distribution", "--json").json
    assert [(point["step"], point["tv"]) for point in data["curve"]] == [(0, "5/6"), (2, "1/3"), (4, "1/12")]
    assert len(data["distribution"]) == 6
    orbits = cli("tv", "C4", "-q", 10**6, "--distribution", "--json").json["distribution"]
    assert sum(int(orbit["count"]) * Fraction(orbit["probability"]) for orbit in orbits) == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("tv C5 -q 2", "no proper colouring"),
        ("check K4 -q 3", "no proper colouring"),
        ("tv 0-1,1-1 -q 3", "loop"),
        ("tv C4 -q 3 --start 1,1,2,3", "not a proper colouring"),
        ("tv C4 -q 3 --start 1,2", "wrong length"),
        ("tv C4 -q 3 --start 1,2,1,4", "colours are 1…3"),
        ("tv C4 -q 3 --start 0,1,0,1", "the colours are 1…3"),
        ("tv C4 -q 3 --start best", "first, worst"),
        ("tv C4 -q 3 --order 0,1,2", "3 is missing"),
        ("tv C4 -q 3 --order 0,1,1,2", "1 appears 2 times"),
        ("tv C4 -q 3 --updates 0,7", "not a vertex"),
        ("tv C4 -q 3 --steps -1", "at least 0"),
        ("tv C4 -q 3 --steps 1 --sweeps 1", "exactly one"),
        ("tv C4 -q 3 --scan spiral", "sweep, random, permutation or back-and-forth"),
        ("tv C4 -q 0", "at least 1"),
        ("tv C4 -q 2.5", "whole number"),
        ("tv C4 -q 3 --max-memory lots", "such as 500M"),
        ("tv C4 -q 3 --effort nan", "positive"),
        ("check C4 -q 9 --certificate -", "name of a file"),
        *((f"mix C4 -q 3 --eps {eps}", "between 0 and 1") for eps in ("0", "1", "-0.5", "3/2")),
        *((f"mix C4 -q 3 --eps {eps}", "such as 1/4") for eps in ("1/0", "nan", "inf", "half", "1/2/3")),
    ],
)
def test_bad_input_names_its_cause(cli, line, cause):
    run = cli(*line.split())
    assert (run.status, run.out) == (2, "")
    assert cause in run.err


@pytest.mark.parametrize(
    "line",
    [
        "tv grid:100x100 -q 33",
        "tv petersen -q 19 --start worst",
        "tv petersen -q 19 --max-memory 5M",
        "tv C4 -q 9 --sweeps 1000000000000000000000",
        "tv C4 -q 9 --sweeps 1000000000000000000000 --start worst",
        "chain path:60 -q 3",
        "matrix C6 -q 9",
        "matrix K3 -q 6 --power 3 --format latex",
        "matrix P3 -q 3 --power 600 --format latex",
        "mix C4 -q 9 --eps 1e-999999999",
    ],
)
def test_too_large_is_refused(cli, line):
    run = cli(*line.split())
    assert (run.status, run.out) == (3, "")
    assert run.err.startswith("Too large")


def test_epsilon_is_the_decimal_that_was_written():
    assert Chain("C4", 5).mixing_time(0.01).eps == Fraction(1, 100)


def test_long_numbers(cli):
    arguments = ["tv", "0-1", "-q", 11, "--sweeps", 2501]
    assert "is ≈ 9.09091e-5002." in cli(*arguments).out
    assert f"is 1/11{'0' * 5000}." in cli(*arguments, "--exact").out
    assert Style().equals(Fraction(1, 10**30)) == "= 1e-30"
    assert Style().equals(Fraction(1, 10**30 + 1)) == "≈ 1.00000e-30"
    assert Style(digits=20).number(Fraction(2 * 10**30, 3 * 10**30 + 1)) == "≈ 0.66666666666666666667"


def test_a_file_that_cannot_be_written_does_not_lose_the_answer(cli, tmp_path):
    run = cli("check", "C4", "-q", 9, "--json", "--certificate", tmp_path / "missing" / "c.json")
    assert (run.status, run.json["verdict"]) == (2, "holds")
    assert "cannot write" in run.err


@pytest.mark.parametrize(
    "line",
    [
        "check g.json -q 9 --certificate g.json",
        "check link.svg -q 9 --certificate ./g.json",
        "tv g.json -q 3 --plot link.svg",
        "export g.json -q 3 --format prism -o g.json",
        "exercise g.json -q 3 -o g.json",
        "search reversible --certificate new.svg --plot ./new.svg",
    ],
)
def test_an_output_never_replaces_the_input(cli, tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "g.json").write_text("[[0, 1], [1, 2]]")
    (tmp_path / "link.svg").symlink_to("g.json")
    run = cli(*line.split())
    assert (run.status, run.out) == (2, "")
    assert "two purposes" in run.err
    assert (tmp_path / "g.json").read_text() == "[[0, 1], [1, 2]]"


def test_a_read_only_file_is_kept(cli, tmp_path, monkeypatch):
    (path := tmp_path / "kept.prism").write_text("mine")
    monkeypatch.setattr(os, "access", lambda _, mode: mode != os.W_OK)  # chmod does not hold back root
    assert "permission denied" in cli("export", "C4", "-q", 3, "-o", path).err
    assert path.read_text() == "mine"


def process(*args, stdout):
    done = subprocess.run([sys.executable, "-m", "sweepcheck", *args], stdout=stdout, stderr=subprocess.PIPE)
    return done.returncode, done.stderr.decode()


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full, and names that are not UTF-8")
def test_trouble_with_the_streams_is_never_the_status_of_a_refutation():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as unread, open("/dev/full", "w") as full:
        assert process("check", "0-1", "-q", "3", stdout=unread) == (0, "")
        assert process("search", "--list", stdout=full) == (
            2,
            "Error: cannot write to standard output: No space left on device\n",
        )
    status, message = process("verify", b"caf\xe9.json", stdout=None)
    assert status == 2 and "cannot read caf" in message


def test_json_contradicts_another_format(cli):
    assert cli("matrix", "0-1", "-q", 3, "--json", "--format", "CSV").json == {
        "status": "bad-input",
        "error": "--json and --format CSV ask for different things",
    }


def test_labels_with_commas(cli, tmp_path):
    path = tmp_path / "g.csv"
    path.write_text('source,target\n"a,b",=c\n')
    assert 'order "a,b",=c' in cli("tv", path, "-q", 3, "--order", '"a,b",=c').out
    rows = list(csv.reader(io.StringIO(cli("matrix", path, "-q", 3, "--factors", "--format", "csv").out)))
    assert rows[1] == ["P", "1,2", "1/4", "1/4", "0", "0", "1/4", "1/4"]
    assert {row[0] for row in rows[1:]} == {"P", "P_=c", "P_a,b"}


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(cli, tmp_path):
    (tmp_path / "g.csv").write_text("source,target\n\\input{x}_50%,東京\n", encoding="utf-8")
    (tmp_path / "m.tex").write_text(
        cli("matrix", tmp_path / "g.csv", "-q", 4, "--factors", "--format", "latex").out
    )
    subprocess.run(
        ["pdflatex", "-halt-on-error", "m.tex"], cwd=tmp_path, check=True, capture_output=True, input=b""
    )
    assert (tmp_path / "m.pdf").stat().st_size > 1000


@pytest.mark.parametrize("name", [command.callback.__name__ for command in app.registered_commands])
def test_help_has_an_example(cli, name):
    assert f"sweepcheck {name}" in cli(name, "--help").out.split("Example")[1]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_progress_shows_on_a_terminal_and_ctrl_c_stops():
    import pty

    ours, theirs = pty.openpty()
    line = [sys.executable, "-m", "sweepcheck", "mix", "path:16", "-q", "3", "--effort", "100"]
    process = subprocess.Popen(
        line,
        stdout=subprocess.PIPE,
        stderr=theirs,
        env={**os.environ, "TERM": "xterm", "COLUMNS": "200"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(theirs)
    try:
        seen = b""
        while b"Ctrl-C" not in seen:
            seen += os.read(ours, 4096)
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stdout.read()) == (130, b"")
    finally:
        process.kill()
        os.close(ours)


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("check 0-1 -q 51 --degree-bound 5 --eps 0.4001", "it allows just under 2 steps"),
        ("check C4 -q 9 --start 1,2,3,4", "holds on this instance from the start 1,2,3,4 for every ε"),
        ("mix cycle:40 -q 3", "it may never get there"),
        ("mix C4 -q 9 --eps 0.9999999", "ε = 1 − 1/10000000 "),
    ],
)
def test_the_sentence_does_not_mislead(cli, line, text):
    assert text in cli(*line.split()).out


def test_a_bound_beyond_floats_is_still_json(cli):
    d = 10**200
    run = cli("check", "0-1", "-q", 2 * d * d + 1, "--degree-bound", d, "--eps", "1/2", "--json")
    assert (run.json["verdict"], run.json["bound"]) == ("fails", None)


@pytest.mark.parametrize("name", ["check", "audit", "bounds", "spectrum", "orders", "exercise", "report"])
def test_a_graph_in_place_of_a_chain(name):
    with pytest.raises(sweepcheck.InputError, match="needs a Chain"):
        getattr(sweepcheck, name)("petersen")


def test_limits_as_users_give_them():
    assert Chain("petersen", 19, limits=sweepcheck.Limits(max_memory=1e6)).mixing_time().status == "bracket"
    with pytest.raises(sweepcheck.InputError, match="bytes"):
        sweepcheck.Limits(max_memory="plenty")
    assert sweepcheck.Limits(max_memory="3G").max_memory == 3 * 2**30


def test_version_is_the_changelog_s_newest(cli):
    changelog = (Path(__file__).parents[3] / "CHANGELOG.md").read_text("utf-8")
    assert cli("--version").out.split() == ["sweepcheck", re.findall(r"## (\d\S*)", changelog)[0]]
