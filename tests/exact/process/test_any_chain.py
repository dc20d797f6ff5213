"""Every analysis, on random models, rules and scans, against the plain definition and with each shortcut off."""

import math
from dataclasses import fields, replace
from fractions import Fraction
from itertools import permutations

import networkx as nx
import numpy as np
import oracle
import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import sweepcheck
from exact.analyses.diameter import diameter
from exact.analyses.separation import separation_time
from exact.budget import Budget
from exact.instance import Shortcuts
from exact.process.fixed import FixedProcess
from sweepcheck import Chain, verifier

EAGER = Shortcuts(small=0)
SWITCHES = [field.name for field in fields(Shortcuts) if field.name != "small"]
SHORTCUTS = st.sampled_from(
    [Shortcuts(), EAGER, EAGER, *(replace(EAGER, **{name: False}) for name in SWITCHES)]
)
EPSILONS = st.sampled_from([Fraction(1, 4), Fraction(1, 50), Fraction(2, 3), Fraction(1, 2)])


def using(chain, shortcuts):
    chain.instance = chain.instance.but(allowed=shortcuts)
    return chain


@st.composite
def pairs(draw, max_vertices=4, max_states=100):
    """The engine's chain, with some shortcuts, and the definition's."""
    chosen = draw(oracle.arguments(max_vertices, max_states))
    return using(Chain(**chosen), draw(SHORTCUTS)), oracle.definition(**chosen)


@pytest.mark.parametrize("shortcuts", [Shortcuts(), EAGER], ids=["default", "eager"])
@pytest.mark.parametrize(
    "case", oracle.KNOWN["models"], ids=lambda c: f"{c['model']}-{c['rule']}-{c['scan']}"
)
def test_known_values(case, shortcuts):
    keys = "graph", "q", "model", "rule", "scan", "lists", "blocks"
    chain = using(Chain(**{key: case[key] for key in keys if key in case}), shortcuts)
    assert (chain.coloring(), chain.colorings, chain.Z) == (
        tuple(case["start"]),
        case["states"],
        Fraction(case["Z"]),
    )
    assert chain.tv_curve(3) == [*map(Fraction, case["tv_after_sweeps_0_to_3"])]
    for eps, steps in case.get("worst_start_steps", {}).items():
        assert chain.mixing_time(eps).steps == steps


@settings(max_examples=200)
@given(pairs(5, 300), st.data())
def test_curves_and_laws(pair, data):
    chain, plain = pair
    start, steps = data.draw(st.sampled_from(plain.states)), data.draw(st.integers(0, 11))
    assert (chain.coloring(), chain.colorings, chain.Z) == (plain.states[0], len(plain.states), plain.total)
    curve = oracle.curve(plain, start, steps)
    assert chain.tv_curve(steps=steps, start=start) == curve
    sweep = len(plain.sites)
    assert chain.tv_curve(steps // sweep, start=start) == curve[::sweep]

    law, mu = plain.law(start, steps), chain.distribution(steps=steps, start=start)
    assert mu.as_dict() == {x: law.get(x, 0) for x in plain.states}
    heavy = [x for x in plain.states if law.get(x, 0) > plain.target[x]]
    assert (mu.tv, mu.event.count, mu.event.rho) == (
        curve[-1],
        len(heavy),
        sum(plain.target[x] for x in heavy),
    )
    x = data.draw(st.sampled_from(plain.states))
    assert (mu.probability(x), x in mu.event) == (law.get(x, 0), x in heavy)


@settings(max_examples=100)
@given(pairs(5, 300), st.data())
def test_observables(pair, data):
    chain, plain = pair
    start, steps = data.draw(st.sampled_from(plain.states)), data.draw(st.integers(0, 8))
    v, w = (data.draw(st.integers(0, chain.k - 1)) for _ in "vw")
    c = data.draw(st.sampled_from(plain.values))
    for mu, law in (
        (chain.distribution(steps=steps, start=start), plain.law(start, steps)),
        (chain.target(), plain.target),
    ):
        assert dict(mu.marginal(v)) == {a: sum(p for x, p in law.items() if x[v] == a) for a in plain.values}
        for (a, b), chance in mu.marginal(v, w).items():
            assert chance == sum(p for x, p in law.items() if (x[v], x[w]) == (a, b))
        assert mu.expectation(lambda x: x[v] * x[w] + 1) == sum(p * (x[v] * x[w] + 1) for x, p in law.items())

        def score(x):
            return (x[v] == c) + 2 * (x[v] == x[w])

        assert mu.expectation(score, tells_apart=[c]) == sum(p * score(x) for x, p in law.items())


@settings(max_examples=120)
@given(pairs(4, 40), EPSILONS, st.data())
def test_worst_starts_and_mixing_times(pair, eps, data):
    chain, plain = pair
    curves = [oracle.curve(plain, x, 6) for x in plain.states]
    assert chain.tv_curve(steps=6, start="worst") == [*map(max, zip(*curves, strict=True))]
    start = data.draw(st.none() | st.sampled_from(plain.states))
    found = chain.mixing_time(eps, start or "worst")
    assert found.status != "bracket"
    assert (
        found.steps == oracle.mixing_steps(plain, start, eps) == oracle.mixing_steps(plain, found.start, eps)
    )


@settings(max_examples=100)
@given(pairs(5, 40))
def test_structure_and_matrices(pair):
    chain, plain = pair
    matrix, found, rows = chain.matrix(), chain.structure(), oracle.matrix(plain)
    assert (list(matrix.states), [*map(list, matrix.rows)]) == (list(plain.states), rows)
    assert np.allclose(matrix.to_scipy().toarray(), np.array(rows, float))
    steps = chain.instance.period + 1
    assert {y: p for y, p in chain.matrix(steps=steps).row().items() if p} == plain.law(
        plain.states[0], steps
    )

    assert (found.stationary, found.aperiodic, found.colorings) == (True, True, len(plain.states))
    assert [size.size for size in found.class_sizes for _ in range(size.count)] == sorted(
        map(len, plain.classes)
    )
    assert sorted(c.states for c in found.partition) == sorted(tuple(sorted(c)) for c in plain.classes)
    for size in found.class_sizes:
        assert any(size.example in c and len(c) == size.size for c in plain.classes)
    if apart := found.witnesses.reducible:
        assert sum(len(c.intersection(apart)) == 1 for c in plain.classes) == 2
    assert found.reversible == verifier.reversible(plain)
    if pair := found.witnesses.irreversible:
        assert (pair.forward, pair.backward) == (
            plain.row(pair.x).get(pair.y, 0),
            plain.row(pair.y).get(pair.x, 0),
        )
        assert plain.target[pair.x] * pair.forward != plain.target[pair.y] * pair.backward
    if found.irreducible:
        assert diameter(chain.instance, Budget()).length == verifier.diameter(plain)


@settings(max_examples=80)
@given(pairs(4, 24))
def test_spectra(pair):
    chain, plain = pair
    found, rows = sweepcheck.spectrum(chain), oracle.matrix(plain)
    x = sympy.Symbol("x")
    product = sympy.prod(
        sympy.Poly(factor.coefficients, x, domain="QQ") ** factor.multiplicity for factor in found.polynomial
    )
    assert product.all_coeffs() == sympy.Matrix(rows).charpoly().all_coeffs()
    root = np.sqrt([float(plain.target[state]) for state in plain.states])
    singular = np.linalg.svd(
        root[:, None] * np.array(rows, float) / root - np.outer(root, root), compute_uv=False
    )
    assert found.singular_value == pytest.approx(singular[0], abs=1e-7)


@settings(max_examples=60)
@given(pairs(4, 24), EPSILONS)
def test_separation(pair, eps):
    chain, plain = pair
    assume(len(plain.classes) == 1)
    found, stride = (
        separation_time(chain.instance, eps, plain.states[0], True, Budget()),
        chain.instance.schedule.stride,
    )

    assume(found.steps < 40)

    def worst(n):
        laws = [plain.law(x, n) for x in plain.states]
        return max(1 - law.get(y, 0) / p for law in laws for y, p in plain.target.items())

    assert worst(found.steps) == found.value <= eps
    assert not found.steps or worst(found.steps - stride) > eps


@settings(max_examples=60)
@given(oracle.arguments(4, 60), EPSILONS, st.booleans())
def test_orders(chosen, eps, worst):
    assume(chosen["scan"] in ("sweep", "back-and-forth"))
    chain, key = Chain(**chosen), "blocks" if "blocks" in chosen else "order"
    assume(chain.instance.sweep <= 4)
    start = "worst" if worst else chain.coloring()
    times = [
        Chain(**chosen | {key: order}).mixing_time(eps, start).steps for order in permutations(chosen[key])
    ]
    found = sweepcheck.orders(chain, eps, start)
    assert (found.best.steps, found.worst.steps) == (
        (None, None) if None in times else (min(times), max(times))
    )
    assert Chain(**chosen | {key: found.best.order}).mixing_time(eps, start).steps == found.best.steps


@settings(max_examples=80)
@given(oracle.arguments(7, 4000), st.data())
def test_what_is_meant_for_large_layers_changes_no_answer(chosen, data):
    """Listing in halves, copying repeats, chunks, threads and letting steps go are all forced on small layers."""
    assume(chosen["scan"] != "permutation")
    start = data.draw(st.sampled_from(oracle.definition(**chosen).states))
    expected = Chain(**chosen).tv_curve(3, start=start)
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {
            "spaces.listing._HALVED": 0,
            "spaces.listing._PIECE": 16,
            "spaces.repeats._WORTH_IT": 0,
            "spaces.repeats._LEAST_COLUMNS": 1,
            "spaces.local.CHUNK": 7,
            "spaces.census.CHUNK": 7,
            "process.process._WORTH_THREADS": 0,
        }.items():
            patch.setattr(f"exact.{name}", value)
        patch.setattr(
            FixedProcess,
            "each_step",
            data.draw(st.sampled_from([FixedProcess.each_step, FixedProcess._streamed])),
        )
        chain = using(Chain(**chosen), data.draw(st.sampled_from([EAGER, replace(EAGER, orbits=False)])))
        assert chain.tv_curve(3, start=start) == expected


@pytest.mark.parametrize("case", oracle.KNOWN["far"], ids=oracle.known_name)
def test_far_values(case):
    chain = Chain(case["graph"], case["q"], "chequerboard")
    assert (list(chain.instance.order), list(chain.coloring())) == (case["order"], case["start"])
    assert chain.tv_curve(case["sweeps"])[-1] == Fraction(case["tv"])


def test_a_refusal_says_when_the_chequerboard_order_would_fit():
    with pytest.raises(sweepcheck.TooLarge, match="chequerboard"):
        Chain("grid:4x4", 33).tv_curve(3)
    assert "chequerboard" in Chain("grid:4x4", 33).mixing_time(start="first").reason
    with pytest.raises(sweepcheck.TooLarge) as refusal:
        Chain("grid:8x8", 33).tv_curve(3)
    assert "chequerboard" not in str(refusal.value)


def test_vertices_that_cannot_move_need_no_rows():
    graph = nx.complete_graph(14)
    graph.add_edge(0, 14)
    assert Chain(graph, 14).tv_curve(2)[1:] == [1 - Fraction(1, math.factorial(14))] * 2


@settings(max_examples=40)
@given(oracle.arguments(7, 4000), EPSILONS)
def test_no_shortcut_changes_an_answer(chosen, eps):
    """On graphs that are large enough for updates to overtake each other."""
    assume(chosen["scan"] != "permutation")

    def answers(shortcuts):
        chain = using(Chain(**chosen), shortcuts)
        time = chain.mixing_time(eps, "worst" if chain.colorings < 300 else "first")
        return (
            chain.tv_curve(5),
            time.status,
            time.steps,
            time.limit,
            [(c.size, c.count) for c in chain.structure().class_sizes],
        )

    expected = answers(EAGER)
    for name in SWITCHES:
        assert answers(replace(EAGER, **{name: False})) == expected, name
