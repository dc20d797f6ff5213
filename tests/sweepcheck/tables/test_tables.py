import csv
import io
import os
from fractions import Fraction

import networkx as nx
import oracle
import pytest
from matplotlib.figure import Figure

import sweepcheck as sc
from sweepcheck.tables import answer, ranges
from sweepcheck.workers import runner


@pytest.mark.parametrize(
    ("read", "written", "meant"),
    [
        (ranges.colors, "3..5", [3, 4, 5]),
        (ranges.colors, "10..35..10, 1e3,20", [10, 20, 30, 1000]),
        (ranges.colors, [range(3, 5)[0], "7..8"], [3, 7, 8]),
        (ranges.graphs, "C4..8..2", ["C4", "C6", "C8"]),
        (ranges.graphs, "grid:1..2x3..4", ["grid:1x3", "grid:1x4", "grid:2x3", "grid:2x4"]),
        (ranges.graphs, "grid:2x2..3x3", ["grid:2x2", "grid:3x3"]),
        (ranges.graphs, "../1..2/graph.txt", ["../1..2/graph.txt"]),
        (ranges.models, "potts:0.5..3/2..0.5,4", ["potts:1/2", "potts:1", "potts:3/2", "potts:4"]),
    ],
)
def test_ranges(read, written, meant):
    assert read(written) == meant


@pytest.mark.parametrize("command", ["mix", "tv", "chain", "check", "bounds", "spectrum"])
def test_each_row_is_the_command_s_own_answer(cli, command):
    rows = cli(command, "path:2..3", "-q", "3,9", "--json", "--workers", 1).json["rows"]
    assert [(row["name"], row["q"]) for row in rows] == [(f"path:{n}", q) for n in (2, 3) for q in (3, 9)]
    assert all(
        row.items() >= cli(command, row["name"], "-q", row["q"], "--json").json.items() for row in rows
    )
    result = sc.table(command, "path:2..3", [3, 9], workers=1)
    text = cli(command, "path:2..3", "-q", "3,9", "--format", "csv", "--workers", 1).out
    assert list(result.to_pandas().columns) == next(csv.reader(io.StringIO(text)))
    assert "path:3" in str(result) and "longtable" in result.latex()


def test_cells_agree_with_the_definition_and_stand_in_their_places(cli):
    run = cli("mix", "cycle:3..5", "-q", "2..4", "--eps", "1/3", "--order", "2,0,1,3", "--workers", 1)
    times = [
        oracle.mixing_steps(oracle.definition("C4", q, [2, 0, 1, 3]), None, Fraction(1, 3)) for q in (2, 3, 4)
    ]
    line = next(line for line in run.out.splitlines() if line.startswith("cycle:4"))
    assert line.split()[1:] == [str(time or "never") for time in times]
    assert run.status == 3 and "cycle:5, q = 2: the order must be a permutation" in run.out


def test_no_cell_stops_the_table():
    graphs, limits = {"odd": "C5", "huge": "grid:9x9", "mine": nx.path_graph(2)}, sc.Limits(effort=0.01)
    statuses = {
        question: [cell.status for cell in sc.table(question, graphs, [2, 9], limits=limits, workers=1).rows]
        for question in ("mix", "chain")
    }
    assert statuses["mix"][:2] + statuses["mix"][3:] == ["no-state", "exact", "bracket", "never", "exact"]
    assert statuses["chain"][3:] == ["too-large", "exact", "exact"]


def test_workers_never_show_and_a_dead_one_costs_one_cell(monkeypatch):
    alone, here, chain = sc.table("mix", "path:2..4", "3..5", workers=1), os.getpid(), answer.Chain
    monkeypatch.setattr(runner, "PATIENCE", -1)
    monkeypatch.setattr(runner, "_ready", bool)
    monkeypatch.setattr("threading.active_count", lambda: 1)
    assert sc.table("mix", "path:2..4", "3..5", workers=2) == alone

    def fatal(graph, q, limits):
        return os._exit(1) if (graph, q) == ("path:3", 4) and os.getpid() != here else chain(graph, q)

    monkeypatch.setattr(answer, "Chain", fatal)
    rows = sc.table("mix", "path:2..4", "3..5", workers=2).rows
    assert rows[4].status == "too-large" and rows[:4] + rows[5:] == alone.rows[:4] + alone.rows[5:]


def test_a_failing_check_sets_the_status_and_a_piped_graph_is_read_once(cli):
    run = cli("check", "-", "-q", "51..52", "--degree-bound", 5, "--eps", "1/2", "--json", stdin="0 1\n")
    assert (run.status, [row["verdict"] for row in run.json["rows"]]) == (1, ["fails", "fails"])


def test_pictures_hold_the_exact_values(cli, tmp_path):
    times = sc.table("mix", "C4", "8..10", workers=1)
    exact, theorem = sc.plot(times, Figure().subplots()).lines[:2]
    assert list(exact.get_ydata()) == [cell.result.steps for cell in times.rows]
    assert list(theorem.get_ydata()[1:]) == [sc.check(sc.Chain("C4", q), "1/4").bound_floor for q in (9, 10)]
    curves = sc.plot(sc.table("tv", "C4..5", 4, sweeps=2, workers=1), Figure().subplots()).lines
    assert list(curves[1].get_ydata()) == pytest.approx(sc.Chain("C5", 4).tv_curve(sweeps=2))
    assert (
        cli("mix", "C4..5", "-q", 3, "--plot", tmp_path / "t.svg").status == 0
        and (tmp_path / "t.svg").exists()
    )


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("mix C4 -q 5..3", 2, "must ascend"),
        ("mix C4 -q 3...5", 2, "FIRST..LAST"),
        ("mix C4 -q 3..", 2, "whole number"),
        ("mix C4 -q 3..1e12", 3, "at most 10,000 cells"),
        ("mix grid:1..999x1..999 -q 3", 3, "at most 10,000 cells"),
        ("mix C4 -q 3..4 --eps 2", 2, "between 0 and 1"),
        ("mix K4..5 -q 2..3", 2, "no proper colouring"),
        ("mix C4 -q 3 --workers 2", 2, "needs a range"),
        ("chain C4 -q 3..4 --plot x.svg", 2, "no picture"),
        ("mix C4 -q 3..4 --plot x.txt", 2, "must end in"),
        ("check C4 -q 3..4 --certificate x.json", 2, "takes no certificate"),
    ],
)
def test_refusals(cli, line, status, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = cli(*line.split())
    assert (run.status, run.out) == (status, "") and cause in run.err and not list(tmp_path.iterdir())


def test_a_range_of_weights_keeps_the_other_options(cli):
    options = [
        "--rule",
        "metropolis",
        "--scan",
        "back-and-forth",
        "--list",
        "0=1",
        "--block",
        "0,1",
        "--block",
        "2",
    ]
    rows = cli("mix", "path:3", "--model", "ising:1..5..2", *options, "--json").json["rows"]
    alone = [cli("mix", "path:3", "--model", f"ising:{w}", *options, "--json").json for w in (1, 3, 5)]
    assert [{key: row[key] for key in alone[0]} for row in rows] == alone
    opening = cli("mix", "path:3", "--model", "ising:1..2", *options).out.splitlines()[0]
    assert "Lists 0=1, Metropolis rule on blocks {0,1} {2}, back-and-forth" in opening and "W" not in opening


@pytest.mark.parametrize("other", [{}, {"model": "potts:2"}, {"rule": "kempe"}, {"lists": {0: [1]}}])
def test_the_theorem_is_drawn_only_for_its_own_chain(other):
    ax = sc.plot(sc.table("mix", "K2", "3..4", workers=1, **other))
    assert ("Theorem 8.1" in ax.get_legend_handles_labels()[1]) == (not other)
