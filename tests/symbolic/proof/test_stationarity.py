import pytest
import sympy

from symbolic.proof import stationarity
from symbolic.proof.stationarity import LOCAL_WEIGHTS, balance, gibbs, identities, identity, n, q

COMBINATIONS = [(model, rule) for model in LOCAL_WEIGHTS for rule in ("gibbs", "metropolis")]


@pytest.mark.parametrize(("model", "rule"), [*COMBINATIONS, ("colorings", "kempe")])
def test_every_line_is_verified(model, rule):
    lines = identities(model, rule, "permutation")
    assert [(line.name, line.verified) for line in lines] == [
        (name, True) for name in ("balance", "step", "sweep", "mixture")
    ]


@pytest.mark.parametrize(
    ("model", "rule", "broken"),
    [
        ("colorings", "gibbs", lambda w, old, new: gibbs(w, old, new) * sympy.Function("bias")(new)),
        (
            "potts",
            "gibbs",
            lambda w, old, new: w(new) / (w(new) / gibbs(w, old, new) - w(old)),
        ),  # Always moves.
        ("hardcore", "gibbs", lambda w, old, new: gibbs(lambda value: 1, old, new)),
        ("ising", "metropolis", lambda w, old, new: sympy.Min(1, w(old) / w(new)) / n),
        ("colorings", "kempe", lambda w, old, new: sympy.Function("swaps")(old, new) / (q - old)),
    ],
)
def test_a_rule_that_is_out_of_balance_fails(monkeypatch, model, rule, broken):
    monkeypatch.setitem(stationarity.RULES, rule, broken)
    assert not balance(model, rule).verified


def test_matrices_do_not_commute():
    a, b = sympy.symbols("a b", commutative=False)
    assert not identity("", (a * b, b * a), {}).verified
