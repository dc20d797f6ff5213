import math
import pickle
from dataclasses import fields
from decimal import Decimal
from fractions import Fraction
from random import Random

import networkx as nx
import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from sweepcheck import (
    Chain,
    InputError,
    Limits,
    RuleError,
    Sampler,
    TooLarge,
    always_change,
    audit,
    biased,
    gibbs,
    metropolis,
    to_data,
)

SMALL = [("path:1", 4), ("path:2", 3), ("path:2", 4), ("path:3", 3), ("complete:3", 3), ("cycle:4", 3)]


def random_rule(seed, width):
    """A law on at most `width` free colours, drawn anew for each state and vertex."""

    def rule(x, v):
        random = Random(f"{seed} {x} {v}")
        weights = {c: random.randint(1, 3) for c in random.choices(x.free(v), k=random.randint(1, width))}
        return {c: Fraction(w, sum(weights.values())) for c, w in weights.items()}

    return rule


@st.composite
def samplers(draw):
    graph, q = draw(st.sampled_from(SMALL))
    order = draw(st.permutations(range(int(graph[-1]))))
    own = st.builds(random_rule, st.integers(0, 10**6), st.integers(1, 3))
    return Sampler(graph, q, draw(st.one_of(own, own, st.sampled_from([always_change, biased]))), order)


def distances(matrix):
    return np.abs(matrix - Fraction(1, len(matrix))).sum(axis=1) / 2


def worst_curve(sampler, steps):
    """By dense products of the factors."""
    factors = [factor.to_numpy() for factor in sampler.matrix().factors]
    power, curve = sampler.matrix(0).to_numpy(), []
    for n in range(steps + 1):
        curve.append(distances(power).max())
        power = power @ factors[n % len(factors)]
    return curve


@pytest.mark.parametrize(
    ("graph", "q", "order"),
    [
        ("path:3", 3, "1,2,0"),
        ("cycle:4", 4, None),
        ("cycle:5", 3, None),
        ("complete:3", 3, None),
        ("path:1", 1, None),
    ],
)
def test_the_gibbs_rule_agrees_with_the_engine(graph, q, order):
    chain, sampler = Chain(graph, q, order=order), Sampler(graph, q, gibbs, order=order)
    assert sampler.matrix(2).rows == chain.matrix(2).rows
    assert sampler.matrix(steps=2).states == chain.matrix().states
    assert sampler.tv(sweeps=3) == chain.tv(sweeps=3)
    assert sampler.tv(updates=[0, 0]) == chain.tv(updates=[0, 0])
    assert sampler.tv_curve(steps=7, start="worst") == chain.tv_curve(steps=7, start="worst")
    ours, theirs = sampler.distribution(steps=4), chain.distribution(steps=4)
    assert (ours.as_dict(), ours.tv, ours.event) == (theirs.as_dict(), theirs.tv, theirs.event)
    assert [x in ours.event for x in sampler.states] == [x in theirs.event for x in sampler.states]
    for start in "first", "worst":
        ours, theirs = sampler.mixing_time("1/50", start), chain.mixing_time("1/50", start)
        for name in "status", "steps", "lower", "upper", "limit":
            assert getattr(ours, name) == getattr(theirs, name)
    ours, theirs = sampler.structure(), chain.structure()
    for name in {field.name for field in fields(theirs)} - {"witnesses", "class_sizes"}:
        assert getattr(ours, name) == getattr(theirs, name)
    assert [(c.size, c.count) for c in ours.class_sizes] == [(c.size, c.count) for c in theirs.class_sizes]


def test_a_known_curve():
    assert Sampler("cycle:4", 5, gibbs).tv_curve(2)[1:] == [Fraction(59, 130), Fraction(1044899, 10782720)]


def test_a_rule_sees_labels_and_the_sweep_runs_in_order():
    def lowest_but_own(x, v):
        assert (set(x), x.neighbors("a"), x.q) == ({"a", "b"}, ["b"], 4)
        return {min(set(x.free(v)) - {x[v]}): 1}

    def after_a_sweep(order):
        return Sampler("a-b", 4, lowest_but_own, order).distribution(sweeps=1, start=(1, 2))

    assert after_a_sweep("a,b").probability((3, 1)) == after_a_sweep("b,a").probability((2, 3)) == 1


@settings(max_examples=120)
@given(samplers())
def test_structure_is_that_of_the_dense_matrix(sampler):
    found, matrix, place = sampler.structure(), sampler.matrix().to_numpy(), sampler.states.index
    arcs = nx.from_numpy_array((matrix > 0).astype(int), create_using=nx.DiGraph)
    assert {frozenset(map(place, c.states)) for c in found.partition} == set(
        map(frozenset, nx.strongly_connected_components(arcs))
    )
    reach, returns = np.eye(len(matrix), dtype=bool), np.zeros(len(matrix), int)
    for m in range(1, 3 * len(matrix)):
        reach = reach @ (matrix > 0)
        returns = np.gcd(returns, m * reach.diagonal())
    closed = list(nx.attracting_components(arcs))
    for c in found.partition:
        assert (c.period or 0, c.closed) == (returns[place(c.states[0])], set(map(place, c.states)) in closed)
    assert found.period == math.lcm(*(returns[min(c)] for c in closed))
    assert found.transient == len(matrix) - sum(map(len, closed))
    assert found.frozen == (matrix.diagonal() == 1).sum()
    assert found.stationary == (matrix.sum(axis=0) == 1).all()
    assert found.reversible == (matrix == matrix.T).all()
    assert (found.irreducible, found.aperiodic) == (nx.is_strongly_connected(arcs), found.period == 1)

    witness = found.witnesses
    if not found.stationary:
        assert found.witness_mass * len(matrix) == matrix[:, place(witness.not_stationary)].sum() != 1
    if not found.irreducible:
        assert not nx.has_path(arcs, *map(place, witness.reducible))
    if not found.aperiodic:
        assert returns[place(witness.periodic)] > 1
    if not found.reversible:
        x, y = place(witness.irreversible.x), place(witness.irreversible.y)
        assert witness.irreversible.forward == matrix[x, y] != matrix[y, x] == witness.irreversible.backward


@given(samplers(), st.integers(1, 96))
def test_mixing_times_match_the_dense_curve(sampler, numerator):
    eps, curve = Fraction(numerator, 97), worst_curve(sampler, 8)
    assert sampler.tv_curve(steps=8, start="worst") == curve
    for start in "worst", "first":
        found = sampler.mixing_time(eps, start)
        curve = sampler.tv_curve(steps=found.steps or 300, start=start)
        assert found.steps == next((n for n, tv in enumerate(curve) if tv <= eps), None)
        if found.status != "exact":
            assert found.status == "never"
            assert found.limit > eps
            assert min(curve[150:]) == pytest.approx(found.limit, abs=0.02)


def test_metropolis_is_right_but_slower():
    sampler = Sampler("cycle:4", 4, metropolis)
    found = sampler.structure()
    assert (found.stationary, found.irreducible, found.period, found.unbalanced) == (True, True, 1, ())
    assert sampler.matrix().factor(0).row((1, 2, 1, 2))[1, 2, 1, 2] == Fraction(1, 2)
    assert sampler.mixing_time("1/10").steps > Chain("cycle:4", 4).mixing_time("1/10").steps


def test_always_changing_can_be_periodic():
    # Each step is forced: 12 → 31 → 23 → 12.
    sampler = Sampler("path:2", 3, always_change)
    found = sampler.structure()
    assert (found.stationary, found.period, found.classes) == (True, 3, 2)
    assert found.partition[0].states == ((1, 2), (2, 3), (3, 1))
    assert (sampler.mixing_time().status, sampler.mixing_time().limit) == ("never", Fraction(5, 6))
    assert sampler.mixing_time("5/6").steps == 0


def test_the_biased_rule_is_caught():
    # The second vertex takes the colour after its neighbour's with probability 2/3, so 1,2 gets 1/3 · 2/3.
    sampler = Sampler("path:2", 3, biased)
    found = sampler.structure()
    assert (found.stationary, found.witnesses.not_stationary, found.witness_mass) == (
        False,
        (1, 2),
        Fraction(2, 9),
    )
    assert (sampler.mixing_time("1/10").status, sampler.mixing_time("1/10").limit) == (
        "never",
        Fraction(1, 6),
    )
    assert to_data(found)["witness_mass"] == "2/9"


def test_the_vertices_at_fault_are_named():
    def rule(x, v):
        return gibbs(x, v) if v == 1 else {1: Fraction(2, 3), 2: Fraction(1, 3)}

    found = Sampler(nx.empty_graph(2), 2, rule).structure()
    assert (found.stationary, found.unbalanced) == (False, (0,))


def test_passing_through_rho_comes_with_a_warning():
    sampler = Sampler("path:1", 2, lambda x, v: {2: 1} if x[v] == 2 else gibbs(x, v))
    assert sampler.tv_curve(3) == [Fraction(1, 2), 0, Fraction(1, 4), Fraction(3, 8)]
    found = sampler.mixing_time("1/100", "first")
    assert (found.steps, found.limit, "may rise" in found.reason) == (1, Fraction(1, 2), True)
    assert sampler.mixing_time("1/100").status == "never"


def test_a_limit_of_exactly_epsilon_from_above_is_left_open():
    # The mass at colour 1 falls to 3/4 and never reaches it.
    def rule(x, v):
        return {1: Fraction(5 + 2 * (x[v] == 1) - 2 * (x[v] == 2), 8), 2: Fraction(1 + 4 * (x[v] == 2), 8)}

    found = Sampler("path:1", 2, rule, limits=Limits(effort=1e-4)).mixing_time("1/4", "first")
    assert (found.status, found.steps, found.upper) == ("bracket", None, None)
    assert found.lower > 10


def test_one_start_bounds_the_worst_where_all_do_not_fit():
    sampler = Sampler("cycle:4", 7, lambda x, v: metropolis(x, v))
    first = sampler.mixing_time("1e-9", "first").steps
    ends = set()
    for level in range(6):
        sampler.limits = Limits(effort=1e-4 * 2**level)
        found = sampler.mixing_time("1e-9")
        ends.add((found.status, found.lower))
    assert ("bracket", first) in ends


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({3: Fraction(1, 2), 2: Fraction(1, 3)}, "sum to 5/6, not 1"),
        ({}, "sum to 0, not 1"),
        ({1: 1}, "colour 1, but the neighbours b and a both have colour 1"),
        ({2: 2, 3: -1}, "negative probability -1"),
        ({0: 1}, "colours are the integers 1…3"),
        ({4: 0, 2: 1}, "colours are the integers 1…3"),
        ({"2": 1}, "colours are the integers"),
        ({2.0: 1}, "colours are the integers"),
        ({2: 0.5, 3: 0.5}, "must be exact"),
        ({2: np.float64(1)}, "must be exact"),
        ({2: Decimal(1)}, "must be exact"),
        ([0, 1, 0], "a dict from colours"),
        (None, "a dict from colours"),
    ],
)
def test_a_faulty_law_is_reported_where_it_happens(answer, cause):
    with pytest.raises(RuleError, match="at state 1,3 and vertex b") as caught:
        Sampler("a-b", 3, lambda x, v: answer if (v, x["a"], x["b"]) == ("b", 1, 3) else gibbs(x, v))
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.state, error.vertex, cause in str(error)) == ((1, 3), "b", True)


def test_a_rule_that_raises_keeps_its_traceback():
    with pytest.raises(
        InputError, match="state 1,2 and vertex 0, the rule raised ZeroDivisionError"
    ) as caught:
        Sampler("path:2", 2, lambda x, v: {x[v]: Fraction(1, len(x.free(v)) - 1)})
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_other_exact_numbers_and_zeros_are_welcome():
    def rule(x, v):
        return {np.int64(c): sympy.Rational(1, 2) if c in x.free(v) else np.int64(0) for c in (3, 2, 1)}

    assert Sampler("path:2", 3, rule).matrix().rows == Chain("path:2", 3).matrix().rows


def test_probabilities_beyond_a_word():
    tiny = Fraction(1, 10**40)
    sampler = Sampler("path:1", 2, lambda x, v: {x[v]: 1 - tiny, 3 - x[v]: tiny})
    assert sampler.tv_curve(3)[3] == (1 - 2 * tiny) ** 3 / 2 == distances(sampler.matrix(3).to_numpy())[0]


def test_refusals():
    with pytest.raises(TooLarge, match="states"):
        Sampler("petersen", 19, biased)
    with pytest.raises(TooLarge):
        Sampler("path:1", 10**6, biased)
    with pytest.raises(TooLarge):
        Sampler("path:3", 4, gibbs).tv_curve(10**9)
    with pytest.raises(InputError, match="or a function"):
        Sampler("path:2", 3, "glauber")
    with pytest.raises(InputError, match="not the rule biased"):
        audit(Sampler("path:2", 3, biased))
