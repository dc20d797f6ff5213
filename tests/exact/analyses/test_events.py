"""The lower bounds: events in closed form, and events in windows."""

from fractions import Fraction

import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exact.analyses.events import lower_bound
from exact.analyses.patches import Patches
from exact.analyses.windows import Windows, steps_by_windows
from exact.budget import Budget
from sweepcheck import Chain, Limits

EPSILONS = st.sampled_from([Fraction(n, 100) for n in (1, 10, 25, 40, 60, 90)])


def needs(chain, eps, start, steps):
    """Whether the start needs at least so many steps."""
    stride = chain.instance.schedule.stride
    return not steps or (steps % stride == 0 and chain.tv_curve(steps=steps - stride, start=start)[-1] > eps)


@settings(max_examples=80)
@given(oracle.arguments(), EPSILONS, st.data())
def test_any_chain(arguments, eps, data):
    chain = Chain(**arguments)
    start = data.draw(st.sampled_from(oracle.states(chain)))
    assert needs(chain, eps, start, lower_bound(chain.instance, eps, start, 0, Limits())[0])
    assert needs(
        chain, eps, start, steps_by_windows(chain.instance, eps, start, 0, Budget(Limits(effort=3e-4)))
    )


@settings(max_examples=60)
@given(oracle.chains(max_vertices=6, max_states=3000), EPSILONS, st.data())
def test_colours_that_are_avoided(chain, eps, data):
    start = data.draw(st.sampled_from(oracle.states(chain)))
    assert needs(chain, eps, start, lower_bound(chain.instance, eps, start, 0, Limits())[0])


@pytest.mark.parametrize(
    ("graph", "arguments"),
    [
        ("cycle:12", {"model": "ising:2"}),
        ("grid:2x6", {"model": "hardcore:1/2", "scan": "back-and-forth"}),
        ("path:10", {"q": 3, "rule": "metropolis"}),
        ("path:12", {"model": "ising:1/3", "blocks": [(v, v + 1) for v in range(11)]}),
        ("0-1,2-3,4-5,6-7", {"model": "ising:5"}),
    ],
)
@pytest.mark.parametrize(("width", "size", "radius"), [(2, 1, 1), (3, 2, 1), (4, 1, 2), (6, 3, 2)])
def test_several_narrow_windows_never_show_more_than_the_exact_tv(graph, arguments, width, size, radius):
    chain = Chain(graph, **arguments)
    instance, start = chain.instance, chain.resolve_start("first")[0]
    patches = Patches(instance.weights, instance.rule, width, Budget())
    curve = chain.tv_curve(steps=3 * instance.sweep, start=start)
    for n, tv in enumerate(curve):
        assert Windows(instance, tv, start, Budget()).separate(patches, size, radius, n) == 0


def test_a_window_that_holds_the_graph_finds_the_exact_tv():
    chain = Chain("0-1", model="ising:5")
    instance, tv = chain.instance, chain.tv_curve(steps=4, start=(1, 1))[-1]
    patches = Patches(instance.weights, instance.rule, 4, Budget())
    assert Windows(instance, tv - Fraction(1, 10**9), (1, 1), Budget()).separate(patches, 2, 1, 2) == 5


def test_the_random_scan_passes_over_many_vertices():
    chain = Chain("cycle:12", model="ising:1", scan="random")
    start, eps = (1,) * 12, Fraction(1, 4)
    assert needs(chain, eps, start, lower_bound(chain.instance, eps, start, 0, Limits())[0])
    large = Chain("cycle:1000", 9, scan="random")
    # (1 − 1/k)ⁿ > 1/7 + √(5/3k) until n = 1693.
    assert lower_bound(large.instance, eps, large.resolve_start("first")[0], 0, Limits())[0] == 1694


@pytest.mark.parametrize(("n", "least"), [(20, 37), (100, 250)])
def test_the_lower_end_on_long_cycles(n, least):
    chain, eps = Chain(f"cycle:{n}", 4), Fraction(1, 4)
    start = chain.resolve_start("first")[0]
    known, _ = lower_bound(chain.instance, eps, start, 0, Limits())
    assert steps_by_windows(chain.instance, eps, start, known, Budget(Limits(effort=0.02))) >= least
