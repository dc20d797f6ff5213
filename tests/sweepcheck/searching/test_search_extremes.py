import math
from fractions import Fraction

import oracle
import pytest

import sweepcheck
from sweepcheck import verifier
from sweepcheck.searching.extremes import Contest
from sweepcheck.searching.rows import Point
from sweepcheck.workers import runner

RATIO = "t_mix(1/4)/t_mix_random(1/4)"


def search(**options):
    return sweepcheck.search(**{"workers": 1, "max_vertices": 3} | options)


def plain(row):
    return oracle.definition(f"g6:{row.graph6}", row.q, row.order)


@pytest.mark.parametrize(("goal", "best"), [("maximize", max), ("minimize", min)])
def test_the_records_are_those_of_the_definition(goal, best):
    result = search(**{goal: RATIO}, max_q=4, all=True)
    times = [
        [verifier.t_mix(plain(row).but(scan=s), Fraction(1, 4)) for s in ("sweep", "random")]
        for row in result.rows
    ]
    ratios = [
        (Fraction(*pair), row) for pair, row in zip(times, result.rows, strict=True) if pair[0] < math.inf
    ]
    assert (result.value, result.witness) == best(ratios, key=lambda pair: pair[0])
    assert [(record.value, record.witness) for record in result.records] == [
        best((pair for pair in ratios if len(pair[1].order) == k), key=lambda pair: pair[0]) for k in (2, 3)
    ]
    assert (result.status, result.undefined) == ("exhausted", len(times) - len(ratios))


def test_the_record_over_all_starts():
    result = search(minimize="tv(2)", starts="all", min_vertices=3, connected=True, q=3, all=True)
    for row in result.rows:
        by_start = {x: oracle.curve(plain(row), x, 2)[-1] for x in plain(row).states}
        assert row.values["value"] == by_start[row.values["start"]] == min(by_start.values())


def test_an_enclosure_holds_the_record_and_its_witness():
    result = search(maximize="log(colorings)/k")
    assert result.value[0] < result.value[1] and list(map(float, result.value)) == pytest.approx(
        [math.log(80) / 3] * 2
    )
    contest = Contest("maximize")
    for index, ends in enumerate([(1, 3), (2, 6), (5, 7), (3, 4), (5, 7)]):
        contest.add(Point(index, "A_", 2, None).judged("measured", {"value": tuple(map(Fraction, ends))}))
    value, row = contest.best()
    assert (value, row.index) == ((2, 7), 1)


def test_a_skipped_instance_leaves_the_record_open(cli):
    options = ["--graphs", "-", "-q", 19, "--orders", "default", "--effort", 0.001]
    run = cli("search", "--maximize", "t_mix(1/100)", *options, stdin="A_\nIheA@GUAo\n")
    assert run.status == 3 and "the record may lie there" in run.out


def test_workers_and_resuming_never_show(tmp_path, monkeypatch):
    options = {
        "maximize": "t_rel/k",
        "where": "irreducible",
        "graphs": ["P3", "P4", "C4"],
        "max_vertices": 4,
        "q": 3,
    }
    alone = search(**options, resume=tmp_path / "run")
    assert isinstance(alone.value, tuple) and search(**options, resume=tmp_path / "run") == alone
    with pytest.raises(sweepcheck.InputError, match="different search"):
        search(**options | {"maximize": None, "minimize": "t_rel/k"}, resume=tmp_path / "run")
    monkeypatch.setattr(runner, "PATIENCE", -1)
    monkeypatch.setattr(runner, "_ready", bool)
    assert search(**options, workers=2) == alone


def test_the_command(cli, tmp_path):
    files = ["--certificate", tmp_path / "c.json", "--plot", tmp_path / "w.svg"]
    run = cli("search", "--maximize", "edges/girth + degeneracy", "-q", "k", "--json", *files)
    assert (run.status, run.json["value"], run.json["witness"]["graph6"]) == (0, "5", "C~")
    assert [record["value"] for record in run.json["records"]] == ["1", "3", "5"]
    assert cli("verify", tmp_path / "c.json").status == 0 and (tmp_path / "w.svg").exists()
    assert "is infinite" in cli("search", "--maximize", "t_mix(1/4)", "--max-vertices", 2).out


def test_a_function_gives_an_exact_number():
    result = search(minimize=lambda c: Fraction(c.colorings, c.q**c.k), q=3)
    assert result.value == Fraction(2, 9) and list(result.to_pandas().value) == [
        Fraction(2, 3),
        Fraction(2, 9),
    ]
    with pytest.raises(sweepcheck.InputError, match="exact number"):
        search(minimize=lambda c: c.k / 3)


@pytest.mark.parametrize(
    "options",
    [
        ["--maximize", "k > 2"],
        ["k > 1", "--maximize", "k"],
        ["--maximize", "k", "--minimize", "k"],
        ["--minimize", "1/(k-k)"],
    ],
    ids=str,
)
def test_refusals(cli, options):
    assert cli("search", *options).status == 2
