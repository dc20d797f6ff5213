import ast
import copy
import json
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import sweepcheck
from sweepcheck import verifier

SAMPLES = json.loads((Path(__file__).parent / "samples" / "certificates-v1.json").read_text())
"""Frozen: every later release must still accept these."""


SMALL = sweepcheck.Limits(effort=0.001)


def saved(result, tmp_path):
    sweepcheck.save_certificate(result, tmp_path / "certificate.json")
    return sweepcheck.verify(tmp_path / "certificate.json")


@pytest.mark.parametrize(
    ("graph", "q", "options", "verdict", "method"),
    [
        ("petersen", 19, {"eps": "1/100"}, "holds", "dobrushin"),
        ("petersen", 19, {}, "holds", "dobrushin-contraction"),
        ("grid:30x30", 33, {"eps": "1/100"}, "holds", "dobrushin"),
        ("C4", 10**30, {"eps": "1e-100"}, "holds", "dobrushin"),
        ("a-b,b-c", 9, {"eps": "1/100"}, "holds", "exact-tv"),
        ("a-b,b-c", 9, {"eps": "1/100", "start": "first"}, "holds", "exact-tv"),
        ("K2", 3, {}, "holds", "dobrushin-contraction"),
        ("K2", 9, {"degree_bound": 2}, "holds", "dobrushin-contraction"),
        ("K2", 51, {"eps": "2/5", "degree_bound": 5}, "holds", "exact-tv"),
        ("K2", 51, {"eps": "1/2", "degree_bound": 5}, "fails", "negative-bound"),
        ("K2", 51, {"eps": "0.401", "degree_bound": 5}, "fails", "vertex-not-updated"),
        ("K2", 10**6, {"degree_bound": 3}, "fails", "vertex-not-updated"),
        ("P4", 76, {"eps": "0.999", "degree_bound": 5}, "fails", "vertex-not-updated"),
        ("C4", 8, {"eps": "1/4"}, "not-applicable", "too-few-colors"),
        ("path:1", 3, {}, "not-applicable", "d-is-zero"),
    ],
)
def test_a_verdict_of_check_verifies(tmp_path, graph, q, options, verdict, method):
    found = saved(
        sweepcheck.check(sweepcheck.Chain(graph, q, limits=sweepcheck.Limits(effort=0.01)), **options),
        tmp_path,
    )
    assert (found.verdict, found.reason) == ("valid", "")
    assert (found.certificate["statement"]["verdict"], found.certificate["evidence"]["method"]) == (
        verdict,
        method,
    )


@pytest.mark.parametrize(
    ("claim", "options"),
    [
        ("t_mix(1/4) <= 2*k", {"where": "q >= d+2 and (connected or k > 9)"}),
        ("t_mix(0.01) <= 3*k*log(k)", {}),
        ("tv(2) >= tv_random(2)", {"starts": "all", "min_vertices": 3}),
        ("diameter < k + 2 or not irreducible", {"where": lambda case: case.q > 2}),
        (
            "t_rel < t_rel_random / 2 or girth < degeneracy",
            {"min_vertices": 3, "where": "irreducible and connected"},
        ),
        ("q != 10^20", {"q": 10**20}),
    ],
)
def test_an_expression_s_counterexample_verifies(tmp_path, claim, options):
    found = saved(sweepcheck.search(claim, **options), tmp_path)
    assert (found.verdict, found.certificate["statement"]["verdict"]) == ("valid", "fails")


def test_a_function_s_certificate_vouches_only_for_values(tmp_path, cli):
    found = saved(sweepcheck.search(lambda case: case.t_mix("1/4") < 3, min_q=3), tmp_path)
    assert found.verdict == "valid" and found.certificate["evidence"]["t_mix(1/4)"] == "3"
    assert found.certificate["statement"] == {"claim": "values", "start": "worst", "verdict": "holds"}
    assert "does not show that any claim is false" in cli("verify", tmp_path / "certificate.json").out


def test_nothing_is_certified_without_an_answer(tmp_path):
    for result in (sweepcheck.search("k > 1", max_vertices=2), "a result"):
        with pytest.raises(sweepcheck.InputError):
            sweepcheck.save_certificate(result, tmp_path / "certificate.json")
    assert not list(tmp_path.iterdir())


WORDS = {
    "claim": {*(sample["statement"]["claim"] for sample in SAMPLES.values()), *sweepcheck.claims()},
    "verdict": {"holds", "fails", "not-applicable"},
    "method": {*(sample["evidence"].get("method") for sample in SAMPLES.values()), "d-is-zero"},
    "condition": {"q < 3", "k < 9"},
    "expression": {"t_mix(1/4) <= 4*k", "k < 9"},
}


def altered(key, value):
    """Other values of the same kind, and of other kinds."""
    yield from (None, [], "x", 1.5)
    if isinstance(value, list):
        yield from (value[:-1], value + value[-1:])
    elif isinstance(value, int) or value[0].isdigit():
        yield from (type(value)(x) for x in (Fraction(value) + 1, Fraction(value) - 1))
    else:
        yield from WORDS.get(key, {"true", "false", "never"}) - {value}


# Each of these alterations leaves a true statement, with evidence that still proves it.
STILL_TRUE = {
    "dobrushin": {("tv_at_most", "dropped")},
    "dobrushin-contraction": {("tv_at_most", "dropped"), ("rate", "dropped")},
    "censoring": {("updates", "[1, 0, 1, 2, 2]")},
    "agreement-persists": {("q", "4")},
    "expression": {("condition", "k < 9"), ("connected", "dropped"), ("t_mix(1/4)", "dropped")},
    "values": {("tv(3)", "dropped")},
    "negative-bound": {("edges", "[]"), ("q", "52"), ("method", "vertex-not-updated")},
    "vertex-not-updated": {("edges", "[]"), ("degree_bound", "4"), ("tv_at_least", "dropped")},
    "too-few-colors": {
        ("edges", "[]"),
        ("edges", "[[0, 1], [0, 3], [1, 2]]"),
        ("degree_bound", "3"),
        ("q", "7"),
    },
}


@pytest.mark.parametrize("name", SAMPLES)
def test_version_1_is_valid_until_any_field_is_altered(name):
    sample = SAMPLES[name]
    assert verifier.judge(verifier.load(json.dumps(sample).encode()), verifier.Work(10**5)) == ("valid", "")
    survivors = set()
    for part in ("instance", "statement", "evidence"):
        assert verifier.judge(sample | {part: sample[part] | {"note": "1"}})[0] == "invalid"
        for key, value in sample[part].items():
            without = {other: item for other, item in sample[part].items() if other != key}
            for fields in [without, *(without | {key: other} for other in altered(key, value))]:
                verdict, _ = verifier.judge(sample | {part: fields}, verifier.Work(10**5))
                if verdict == "valid":
                    survivors.add((key, str(fields.get(key, "dropped"))))
    assert survivors == STILL_TRUE.get(name, set())
    assert verifier.judge(sample | {"note": "1"})[0] == "invalid"


def test_true_figures_that_refute_nothing_are_invalid():
    """Every figure here is right, so only the last comparison can reject it."""
    edge = {"vertices": [0, 1], "edges": [[0, 1]], "q": 3, "order": [0, 1]}
    pair, times = {"x": [1, 2], "y": [2, 1]}, {"eps": "1/4", "t_mix": "3", "other_t_mix": "3"}
    for claim, evidence in {
        "irreducible-at-d+2": {"classes": "1", **pair},
        "irreducibility-monotone-in-q": {"classes": "1", **pair},
        "reducible-implies-frozen": {"classes": "1", **pair},
        "reversible": {"x": [1, 2], "y": [1, 2], "forward": "1/4", "backward": "1/4"},
        "order-independent": {"other_order": [1, 0], **times},
        "more-colors-never-slow": times | {"other_t_mix": "2"},
        "censoring": {"start": [1, 2], "updates": [0, 1], "extra": "2", "tv": "1/3", "other_tv": "2/3"},
        "sweep-beats-random": {"sweeps": "1", "tv": "1/3", "other_tv": "3/8"},
        "diameter": {"diameter": "3", "matching": "1"},
        "agreement-persists": {"x": [1, 2], "y": [1, 2], "vertex": 0, "color": "2"},
    }.items():
        data = {"instance": edge, "statement": {"claim": claim, "verdict": "fails"}, "evidence": evidence}
        assert verifier.judge(data)[1].startswith("the evidence does not refute the claim"), claim


def test_the_bound_is_compared_exactly_where_it_is_a_whole_number():
    # One edge, d = 5, q = 51, ε = 2/5: the bound is exactly 2 steps. Any larger ε brings it below 2.
    sample = copy.deepcopy(SAMPLES["negative-bound"])
    sample["statement"] |= {"eps": "2/5", "verdict": "holds"}
    sample["evidence"] = {"method": "exact-tv", "steps": "2", "tv": "1/51"}
    assert verifier.judge(sample)[0] == "valid"
    sample["statement"]["eps"] = str(Fraction(2, 5) + Fraction(1, 10**200))
    assert verifier.judge(sample) == ("invalid", "that many steps decide nothing")


@pytest.mark.parametrize(
    "expression",
    [
        *[
            "not (log(4) - 2*log(2))",
            "(k - q) or 0",
            "k - q",
            "0",
            "k < 0 and k",
            "not k",
            "Not(k)",
            "Lt(k, 1)",
        ],
        *["connected - 1 > 0", "connected < 1", "connected == 0", "min(connected, 0) > 0", "-connected > 0"],
        *["tv(connected) > 1", "k < 0 and nonsense", "k is 0", "k < 0 and k % 2 > 0", "(x := k) < 0"],
    ],
)
def test_numbers_and_truth_values_never_stand_for_each_other(expression):
    sample = copy.deepcopy(SAMPLES["expression"])
    sample["statement"]["expression"] = expression
    assert verifier.judge(sample)[0] == "invalid"
    sample["statement"] |= {"expression": "k < 0", "condition": f"not ({expression})"}
    assert verifier.judge(sample)[0] == "invalid"


def test_a_fault_in_the_verifier_cannot_confirm_itself(tmp_path, monkeypatch):
    def files():
        results = [sweepcheck.search("k + 1 < 3 or tv(2) < 1/9", q=3)]
        results += [
            sweepcheck.check(sweepcheck.Chain("grid:5x5", 33, limits=SMALL), eps) for eps in ("1/100", None)
        ]
        return [saved(result, tmp_path) for result in results]

    before = files()
    monkeypatch.setitem(verifier.MONOTONE, "Add", lambda x, y: x - y)
    monkeypatch.setattr(verifier, "dobrushin", lambda *_: [Fraction(9), Fraction(9)])
    with pytest.warns(UserWarning, match="invalid"):
        after = files()
    assert [found.certificate for found in before] == [found.certificate for found in after]
    assert [found.verdict for found in before + after] == ["valid"] * 3 + ["invalid"] * 3


def test_saving_says_if_verify_will_find_it_too_large(tmp_path, cli):
    run = cli("search", "tv(2) > 1", "-q", 10**9, "--certificate", tmp_path / "large.json")
    assert run.status == 1 and run.err.startswith("Warning: ") and "too large" in run.err
    with pytest.warns(UserWarning, match="too large"):
        assert saved(sweepcheck.search("tv(2) > 1", q=10**9), tmp_path).verdict == "too-large"


def test_no_code_is_run(tmp_path):
    sample = copy.deepcopy(SAMPLES["expression"])
    sample["statement"]["expression"] = f"open({str(tmp_path / 'ran')!r}, 'w').closed"
    assert verifier.judge(sample)[0] == "invalid" and not list(tmp_path.iterdir())


def test_the_verifier_imports_only_the_standard_library():
    nodes = list(ast.walk(ast.parse(Path(verifier.__file__).read_text(encoding="utf-8"))))
    imported = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert {name.split(".")[0] for name in imported} <= sys.stdlib_module_names
    assert not {"eval", "exec", "compile", "__import__"} & {
        node.id for node in nodes if isinstance(node, ast.Name)
    }


def test_exit_statuses_alone_and_in_the_cli(tmp_path, cli):
    alone, path = shutil.copy(verifier.__file__, tmp_path), tmp_path / "certificate.json"
    sample = SAMPLES["irreducible-at-d+1"]
    text = json.dumps(sample, indent=1)
    for content, status, verdict in [
        (text.replace("\n", "\r\n").encode("utf-8-sig"), 0, "valid"),
        (text.encode("utf-16"), 0, "valid"),
        (text.replace('"fails"', '"holds"').encode(), 1, "invalid"),
        (text.replace('"q": 2', '"q": 1000000000000').encode(), 3, "too-large"),
        (text.replace('"q": 2', '"q": 3, "q": 2').encode(), 2, None),
        (text.replace('"version": 1', '"version": 3').encode(), 2, None),
        (text[:-9].encode(), 2, None),
        (b"[" * 10**5, 2, None),
        (None, 2, None),
    ]:
        path.write_bytes(content) if content else path.unlink()
        run = subprocess.run([sys.executable, "-I", "-S", alone, path], capture_output=True, text=True)
        assert (
            run.returncode == status
            and run.stdout.startswith(verdict or "")
            and "Traceback" not in run.stderr
        )
        run = cli("verify", path, "--json")
        assert (run.status, run.json.get("verdict")) == (status, verdict)
        assert cli("verify", path).status == status


def test_an_instance_outside_the_claim_s_domain_refutes_nothing():
    certificate = {
        "instance": {"vertices": [0, 1, 2], "edges": [[0, 1]], "q": 2, "order": [0, 1, 2]},
        "statement": {"claim": "reducible-implies-frozen", "verdict": "fails"},
        "evidence": {"classes": "2", "x": [1, 2, 1], "y": [2, 1, 1]},
    }
    verdict, reason = verifier.judge(certificate)
    assert verdict == "invalid" and "takes: connected and" in reason


def test_verify_names_the_start_that_a_statement_is_about(tmp_path, cli):
    saved(sweepcheck.search("tv(1) >= 2/3", starts="all", min_vertices=3), tmp_path)
    assert "from the start 1,1,2," in cli("verify", tmp_path / "certificate.json").out


@pytest.mark.parametrize("steps", range(5))
def test_waiting_vertices_bound_tv_from_below(steps):
    chain = verifier.Chain([[1, 2], [0, 2], [0, 1, 3], [2]], 5, [2, 0, 3, 1])
    least = min(chain.distance(chain.law(x, steps)) for x in chain.starts)
    found = {verifier.unswept(chain, steps, Fraction(n, 200)) for n in range(200)}
    assert max(found) <= least and len(found - {0}) == 4 - steps
