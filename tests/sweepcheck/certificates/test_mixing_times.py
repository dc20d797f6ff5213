"""Certificates of mixing times, and of `check` where its verdict rests on a bracket."""

from dataclasses import replace

import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sweepcheck
from sweepcheck import Chain, verifier
from sweepcheck.certificates.evidence import certificate_of


def verdict(certificate, part="statement", **changes):
    fields = {key: value for key, value in (certificate[part] | changes).items() if value is not None}
    return verifier.judge(certificate | {part: fields})[0]


@settings(max_examples=40)
@given(oracle.arguments(max_vertices=3, max_states=30), st.sampled_from(["worst", "first"]))
def test_only_the_true_mixing_time_verifies(chosen, start):
    time = Chain(**chosen).mixing_time("1/5", start)
    certificate = certificate_of(time)
    assert verdict(certificate) == "valid"
    others = [0, 9] if time.steps is None else [time.steps - 1, time.steps + 1, "never"]
    assert {verdict(certificate, steps=str(steps)) for steps in others} == {"invalid"}


@pytest.mark.parametrize(
    ("part", "changes"),
    [
        ("instance", {"model": "colorings"}),
        ("instance", {"edge_weights": None}),
        ("instance", {"edge_weights": ["2", "4"]}),
        ("instance", {"vertex_weights": None}),
        ("instance", {"lists": None}),
        ("instance", {"rule": None}),
        ("instance", {"rule": "kempe"}),
        ("instance", {"scan": None}),
        ("instance", {"blocks": [[0, 1], [1, 2]]}),
        ("instance", {"order": [0, 1, 2]}),
        ("statement", {"eps": "1/99"}),
        ("statement", {"start": [1, 2, 1]}),
        ("statement", {"verdict": "fails"}),
        ("statement", {"steps": None}),
        ("evidence", {"x": [1, 2, 1]}),
        ("evidence", {"x": [3, 1, 1]}),
        ("evidence", {"steps": "1"}),
    ],
)
def test_a_tampered_field_is_noticed(part, changes):
    model = sweepcheck.Potts({(0, 1): 4, (1, 2): 2}, field={2: {1: 3}})
    parts = {"lists": {1: [2]}, "rule": "metropolis", "scan": "back-and-forth", "blocks": [(0,), (1, 2)]}
    certificate = certificate_of(Chain("path:3", 2, model=model, **parts).mixing_time("1/30"))
    assert (verdict(certificate), verdict(certificate, part, **changes)) == ("valid", "invalid")


def test_the_kempe_rule_takes_no_lists():
    certificate = certificate_of(Chain("K2", 3, rule="kempe").mixing_time())
    assert verdict(certificate, "instance", lists=[[1, 2, 3], None]) == "invalid"


def test_mix_saves_never_and_refuses_a_bracket(cli, tmp_path):
    path = tmp_path / "certificate.json"
    run = cli("mix", "cycle:300", "-q", 9, "--effort", 0.001, "--certificate", path)
    assert (run.status, path.exists()) == (2, False) and "bracket" in run.out and "only bracketed" in run.err
    assert cli("mix", "cycle:5", "-q", 3, "--certificate", path).status == 0
    assert "never comes within ε = 1/4" in cli("verify", path).out


def test_a_chain_that_needs_code_has_no_certificate():
    for chain in Chain("K2", 2, model=lambda x: 1), Chain.from_matrix([["1/2", "1/2"], ["1/2", "1/2"]]):
        with pytest.raises(sweepcheck.InputError, match="runs no code"):
            certificate_of(chain.mixing_time())


@pytest.mark.parametrize(
    "parts", [{"scan": "random"}, {"rule": "metropolis"}, {"blocks": [(0,), (0,), (1,)]}]
)
def test_the_theorem_is_about_its_own_chain(parts):
    other = certificate_of(sweepcheck.check(Chain("K2", 9, **parts), "1/4"))
    own = certificate_of(sweepcheck.check(Chain("K2", 9), "1/4"))
    assert (verdict(other), verdict(own)) == ("valid", "valid")
    assert (
        verdict(own | {"instance": other["instance"]})
        == verdict(other | {"instance": own["instance"]})
        == "invalid"
    )


def test_a_verdict_that_rests_on_another_bound_is_refused():
    result = sweepcheck.check(Chain("cycle:300", 9, limits=sweepcheck.Limits(effort=0.001)), "1/4")
    with pytest.raises(sweepcheck.TooLarge, match="cannot replay"):
        certificate_of(replace(result, verdict="fails"))
