"""--model, --list, --rule, --block and --scan, on every command that takes a chain."""

import csv
import io
import shlex

import oracle
import pytest

from sweepcheck import Chain, check


def options(case):
    words = ["--model", case["model"], "--rule", case["rule"], "--scan", case["scan"]]
    words += ["-q", case["q"]] if case.get("q") else []
    for v, values in (case.get("lists") or {}).items():
        words += ["--list", f"{v}={','.join(map(str, values))}"]
    for block in case.get("blocks") or ():
        words += ["--block", ",".join(map(str, block))]
    return words


@pytest.mark.parametrize(
    "case", oracle.KNOWN["models"], ids=lambda c: f"{c['model']}-{c['rule']}-{c['scan']}"
)
def test_known_values(cli, case):
    start = ",".join(map(str, case["start"]))
    data = cli("tv", case["graph"], *options(case), "--start", start, "--sweeps", 3, "--json").json
    assert [point["tv"] for point in data["curve"]] == case["tv_after_sweeps_0_to_3"]
    assert (data["colorings"], data["Z"]) == (str(case["states"]), str(case["Z"]))
    assert all(data[key] == case[key] for key in ("model", "rule", "scan"))
    assert (data["lists"], data["blocks"]) == (case.get("lists") or {}, case.get("blocks"))


@pytest.mark.parametrize(
    "command", ["tv --distribution", "mix", "chain", "matrix --factors", "spectrum", "orders"]
)
def test_pages_name_the_chain_and_assume_no_other(cli, command):
    chain = "path:3 --model ising:2 --list 0=-1 --rule metropolis --block 0,1 --block 2 --scan back-and-forth"
    run = cli(*command.split(), *chain.split())
    assert run.out.splitlines()[0].endswith(
        "Ising model with W = 2 (β ≈ 0.346574), lists 0=-1, Metropolis rule on blocks {0,1} {2}, "
        "back-and-forth scan in that order."
    )
    assert run.status == 0 and "uniform" not in run.out and "colouring" not in run.out
    assert r"\end{document}" in cli(*command.split(), *chain.split(), "--format", "latex").out


def test_a_sweep_is_one_step_for_each_block(cli):
    out = cli(*shlex.split("tv path:3 --model ising:2 --block 0,1 --block 2 --sweeps 2 --format csv")).out
    rows = [(row["step"], row["sweep"], row["start"]) for row in csv.DictReader(io.StringIO(out))]
    assert rows == [(str(2 * m), str(m), "-1,-1,-1") for m in range(3)]


def test_a_range_of_weights(cli):
    rows = cli(*shlex.split("mix cycle:4 --model ising:2..4 --list 0=-1 --workers 1 --json")).json["rows"]
    chains = (Chain("cycle:4", model=f"ising:{w}", lists={0: [-1]}) for w in (2, 3, 4))
    assert [row["steps"] for row in rows] == [chain.mixing_time().steps for chain in chains]


@pytest.mark.parametrize(
    "other", ["--model potts:2", "--rule metropolis", "--list 0=1,2", "--scan random", "--block 0,1"]
)
def test_the_theorem_is_about_its_own_chain(cli, other):
    run = cli("check", "path:2", "-q", 9, *other.split(), "--json")
    assert (run.status, run.json["verdict"], run.json["bound"]) == (3, "not-applicable", None)
    run = cli("audit", "path:2", "-q", 9, *other.split())
    assert run.status == 2 and "Theorem 8.1" in run.err
    assert cli("check", "path:2", "-q", "all", *other.split()).status == 2


def test_python_says_so_too():
    assert "about its own chain" in str(check(Chain("path:2", model="hardcore:1")))


def test_a_bracket_names_the_command_for_the_exact_number(cli):
    out = cli(*shlex.split("check cycle:6 -q 9 --eps 0.01 --order 1,0,2,3,4,5 --effort 1e-4")).out
    command = shlex.split(out.splitlines()[-1].partition("try: ")[2])
    assert command == shlex.split("sweepcheck mix cycle:6 -q 9 --eps 1/100 --order 1,0,2,3,4,5")
    assert "needs exactly" in cli(*command[1:]).out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--model ising:-2", "cannot be negative"),
        ("--model hardcore:x", "λ"),
        ("--model ising", "needs a weight"),
        ("--model ising:2 -q 2", "takes no q"),
        ("--model potts:2", "needs q"),
        ("--model clock:2", "the model must be"),
        ("-q 3 --list 0=", "the list of 0 is empty"),
        ("-q 3 --list 0", "as in 0=1,2"),
        ("-q 3 --list 0=4", "colour 4"),
        ("-q 3 --list 7=1", "not a vertex"),
        ("-q 3 --list 0=1 --list 0=2", "given twice"),
        ("--model ising:2 --list 0=0", "-1 and 1"),
        ("--model hardcore:1 --list 0=1 --list 1=1", "positive weight"),
        ("--model hardcore:1 --start 1,1,0", "has weight 0"),
        ("-q 3 --list 0=1 --start 2,1,2", "has weight 0"),
        ("-q 3 --block 0,1", "miss the vertex 2"),
        ("-q 3 --block 0,1,2 --order 2,1,0", "no order"),
        ("-q 3 --model potts:2 --rule kempe", "for plain colourings"),
        ("-q 3 --rule wolff", "the rule must be"),
        ("-q 3 --scan shuffle", "the scan must be"),
        ("-q 3 --scan random --order 2,1,0", "has no order"),
        ("-q 3 --updates 0,1 --order 2,1,0", "--order cannot"),
        ("-q 3..4 --updates 0,1 --order 2,1,0", "--order cannot"),
    ],
)
def test_bad_input_names_its_cause(cli, words, cause):
    run = cli("tv", "path:3", *words.split())
    assert run.status == 2 and cause in run.err
