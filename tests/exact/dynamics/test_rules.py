"""Each rule keeps the promises of its flags, on which the shortcuts rely."""

import oracle
from hypothesis import given

from exact.models.state import State
from sweepcheck import Chain


@given(oracle.arguments(4, 60))
def test_the_flags_are_true(chosen):
    instance, plain = Chain(**chosen).instance, oracle.definition(**chosen)
    rule, weights = instance.rule, instance.weights
    for site in instance.sites:
        laws = {x: rule.moves(State(weights, x), site) for x in plain.states}
        for x, law in laws.items():
            assert law == {y: p for y, p in plain.moves(x, site).items() if p}
            for y, p in law.items():
                changed = {v for v in range(instance.k) if x[v] != y[v]}
                assert not rule.reversible or (law[x] > 0 and weights.of(x) * p == weights.of(y) * laws[y][x])
                assert not rule.local or changed <= set(site)
                assert not rule.forgets or laws[y] == law
