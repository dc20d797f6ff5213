import pytest

import sweepcheck
from sweepcheck import Chain, InputError


def test_bounds_as_json(cli):
    run = cli("bounds", "K4", "-q", 19, "--eps", "1/100", "--json")
    steps = {(bound["name"], bound["kind"]): bound["steps"] for bound in run.json["bounds"]}
    assert (run.status, run.json["mixing"]["steps"], run.json["start"]) == (0, 9, "worst")
    assert (steps["dobrushin-graph", "upper"], steps["eigenvalue", "lower"]) == (10, 5)
    assert ("path-coupling", "upper") not in steps
    assert run.json["random_scan"]["bounds"][0]["steps"] == 30


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("bounds K4 -q 19 --eps 1/100", ["exactly 9 steps", "≤ 365", "None of these bounds is new"]),
        ("bounds C5 -q 3", ["never", "not applicable", "reducible"]),
        ("bounds grid:12x12 -q 33", ["bracket", "too large", "--effort"]),
        ("bounds path:1 -q 1", ["exactly 0 steps"]),
        ("spectrum 0-1 -q 5", ["x − 1/16", "singular value is about 0.25"]),
        ("spectrum 0-1 -q 3 --scan random", ["One step", "x − 3/4"]),
        ("spectrum 0-1 -q 1e200", ["modulus about 1.00000e-400"]),
        ("spectrum C6 -q 9", ["approximately", "0.105836"]),
        ("spectrum path:1 -q 1", ["only the eigenvalue 1"]),
        ("orders C6 -q 4 --eps 1/100", ["exactly 36 steps", "the worst 38 steps"]),
        ("orders C5 -q 3", ["no order"]),
    ],
)
def test_text(cli, arguments, words):
    run = cli(*arguments.split())
    assert run.status == 0
    assert [word for word in words if word not in run.out] == []


def test_bounds_with_a_picture(cli, tmp_path):
    assert cli("bounds", "K3", "-q", 9, "--plot", tmp_path / "bounds.svg").status == 0
    assert "<svg" in (tmp_path / "bounds.svg").read_text()


def test_orders_are_given_by_label(cli):
    found = cli("orders", "a-b,b-c", "-q", 3, "--eps", "1/100", "--json").json
    assert found["best"]["steps"] < found["worst"]["steps"]
    for side in ("best", "worst"):
        assert Chain("a-b,b-c", 3, found[side]["order"]).mixing_time("1/100").steps == found[side]["steps"]


@pytest.mark.parametrize(
    ("arguments", "status"),
    [("bounds K4 -q 19 --eps 2", 2), ("spectrum K3 -q 4 --count 0", 2), ("spectrum grid:20x20 -q 9", 3)],
)
def test_refusals(cli, arguments, status):
    assert cli(*arguments.split()).status == status


def test_the_random_scan_has_no_order():
    with pytest.raises(InputError, match="random scan"):
        sweepcheck.orders(Chain("K3", 5, scan="random"))
