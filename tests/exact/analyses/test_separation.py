from fractions import Fraction

import oracle
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from exact.analyses.separation import separation_time
from exact.budget import Budget


def by_definition(chain, start, eps):
    states = oracle.states(chain)
    values = (1 - len(states) * min(law.get(y, 0) for y in states) for law in oracle.laws(chain, start))
    return next((n, value) for n, value in enumerate(values) if value <= eps)


@settings(max_examples=40)
@given(oracle.chains(max_vertices=4, max_states=150), st.sampled_from(["9/10", "1/4", "1/50"]).map(Fraction))
def test_against_the_definition(chain, eps):
    assume(chain.structure().irreducible)
    expected = {x: by_definition(chain, x, eps) for x in oracle.distinct_starts(chain)}
    for x, answer in expected.items():
        found = separation_time(chain.instance, eps, x, False, Budget())
        assert (found.steps, found.value) == answer
    found = separation_time(chain.instance, eps, x, True, Budget())
    assert found.steps == expected[found.start][0]
    assert found.steps == max(expected.values())[0]
