"""Weights by edge and vertex, one's own weights and rules, plain matrices, large q, and bad input."""

from collections import Counter
from fractions import Fraction
from random import Random

import networkx as nx
import oracle
import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import sweepcheck
from sweepcheck import Chain, HardCore, InputError, Ising, NoColoring, Potts, RuleError, Sampler

PAW = "0-1,1-2,0-2,2-3"
SCANS = ["sweep", "random", "permutation", "back-and-forth"]
WEIGHTS = st.sampled_from([Fraction(w) for w in (0, 1, 2, 2, "1/3", "5/2")])
EPS = Fraction(1, 5)


def agree(chain, plain, steps=7):
    start = plain.states[-1]
    assert (chain.colorings, chain.Z) == (len(plain.states), plain.total)
    assert chain.target().as_dict() == plain.target
    assert chain.tv_curve(steps=steps, start=start) == oracle.curve(plain, start, steps)
    assert [*map(list, chain.matrix().rows)] == oracle.matrix(plain)
    assert chain.mixing_time(EPS).steps == oracle.mixing_steps(plain, None, EPS)
    assert chain.structure().classes == len(plain.classes)


@settings(max_examples=60)
@given(oracle.graphs(4), st.sampled_from(["potts", "ising", "hardcore"]), st.sampled_from(SCANS), st.data())
def test_weights_by_edge_and_vertex(graph, name, scan, data):
    q, rule = 3 if name == "potts" else None, data.draw(st.sampled_from(["gibbs", "metropolis"]))
    assume(len(graph) <= 3 or not q)
    edges = {edge: data.draw(WEIGHTS) for edge in graph.edges if data.draw(st.booleans())}
    field = {v: data.draw(WEIGHTS) for v in graph if data.draw(st.booleans())}
    tables = {v: {data.draw(st.integers(1, 3)) if q else 1: w} for v, w in field.items()}
    more = {"edge_weights": edges} if name != "hardcore" else {}
    plain = oracle.definition(graph, q, scan=scan, model=name, rule=rule, vertex_weights=tables, **more)
    backwards = {edge[::-1]: w for edge, w in edges.items()}
    model = {"potts": Potts(backwards, tables), "ising": Ising(edges, field), "hardcore": HardCore(field)}[
        name
    ]
    if plain.weights:
        agree(Chain(graph, q, scan=scan, model=model, rule=rule), plain)
    else:
        with pytest.raises(NoColoring):
            Chain(graph, q, scan=scan, model=model, rule=rule)


def potts_weight(x):
    return Fraction(3, 2) ** sum(x[v] == x[w] for v in x for w in x.neighbors(v) if v < w) * (x[0] != 2)


def heat_bath(x, v):
    weights = {c: x.replace({v: c}).weight for c in x.free(v)}
    return {c: w / sum(weights.values()) for c, w in weights.items()}


@pytest.mark.parametrize("scan", SCANS)
@pytest.mark.parametrize(
    ("rule", "same"), [(heat_bath, "gibbs"), ("gibbs", "gibbs"), ("metropolis", "metropolis")]
)
def test_a_weight_function_is_the_target(scan, rule, same):
    plain = oracle.definition("path:3", 3, scan=scan, model="potts:3/2", rule=same, lists={0: [1, 3]})
    chain = Chain("path:3", 3, scan=scan, model=potts_weight, rule=rule)
    agree(chain, plain)
    assert chain.structure().stationary
    assert chain.target().marginal(1)[2] == sum(p for x, p in plain.target.items() if x[1] == 2)


def test_a_rule_that_misses_its_target_shows_the_law_that_it_keeps():
    def coin(x, v):
        return dict.fromkeys([-1, 1], Fraction(1, 2))

    sampler = Sampler("path:2", rule=coin, model="ising:2")
    found = sampler.structure()
    assert (found.stationary, found.witness_mass) == (False, Fraction(1, 4))
    assert found.stationary_laws == (dict.fromkeys(sampler.states, Fraction(1, 4)),)
    assert "from 1/3 to 1/4" in str(found) or "from 1/6 to 1/4" in str(found)
    assert "-1,1 1/4 1/6" in " ".join(str(found).split())
    assert sampler.mixing_time("1/10").limit == Fraction(1, 6)
    assert "never" in str(sampler.mixing_time("1/10")) and "never" not in str(sampler.mixing_time("1/5"))


def kempe_change(x, v):
    graph, law = nx.Graph({u: x.neighbors(u) for u in x}), Counter()
    for c in range(1, x.q + 1):
        component = nx.node_connected_component(graph.subgraph(u for u in x if x[u] in (c, x[v])), v)
        law[x.replace({u: c + x[v] - x[u] for u in component})] += Fraction(1, x.q)
    return law


@pytest.mark.parametrize("scan", SCANS)
def test_a_rule_may_change_several_vertices(scan):
    agree(Sampler(PAW, 3, kempe_change, scan=scan), oracle.definition(PAW, 3, scan=scan, rule="kempe"))


def test_a_rule_may_take_blocks():
    def redraw(x, block):
        pairs = [(a, b) for a in (0, 1) for b in (0, 1)]
        weights = {pair: x.replace(dict(zip(block, pair, strict=True))).weight for pair in pairs}
        return {pair: w / sum(weights.values()) for pair, w in weights.items()}

    options = {"model": "hardcore:2", "blocks": [(1, 0), (2, 3)]}
    agree(Chain(PAW, rule=redraw, **options), oracle.definition(PAW, **options))


def test_a_move_of_several_vertices_must_stay_among_the_states():
    with pytest.raises(RuleError, match="leaves the states"):
        Sampler("path:3", 3, lambda x, v: {x.replace({0: 1, 1: 1}): 1})


@pytest.mark.parametrize("scan", SCANS)
@pytest.mark.parametrize(
    "options",
    [
        {"model": "potts:2"},
        {"model": "potts:1/2", "rule": "metropolis"},
        {"lists": {0: [1, 2, 500]}},
        {"rule": "metropolis"},
        {"rule": "kempe"},
    ],
    ids=str,
)
def test_a_thousand_colours(options, scan):
    """One step on an edge reaches few enough states to follow by the rule's own moves, with no orbits."""
    chain = Chain("path:2", 1000, scan=scan, **options)
    weights, start = chain.instance.weights, chain.coloring()
    first = [(0,)] if chain.instance.schedule.ordered else [(0,), (1,)]
    law = Counter()
    for site in first:
        for y, p in chain.instance.rule.moves(sweepcheck.State(weights, start), site).items():
            law[y] += p / len(first)
    assert chain.tv_curve(steps=1)[1] == sum(max(p - weights.of(x) / chain.Z, 0) for x, p in law.items())
    larger = Chain("cycle:5", 1000, scan=scan, **options)
    curve, time = larger.tv_curve(2), larger.mixing_time(start="first")
    assert 1 > curve[0] > curve[1] > curve[2] > 0
    before, after = (
        larger.distribution(steps=time.steps - n).tv for n in (larger.instance.schedule.stride, 0)
    )
    assert before > Fraction(1, 4) >= after
    assert (
        sum(orbit.count * orbit.probability for orbit in larger.distribution(steps=7).marginal(0, 2).orbits())
        == 1
    )


def test_closed_forms_at_a_thousand_colours():
    q = 1000
    assert (q + 1) ** 6 + q - 1 == Chain("cycle:6", q, model="potts:2").Z
    assert Chain("path:4", q, lists={0: [1, 2, 500]}).colorings == 3 * (q - 1) ** 3
    # On an edge, the second Gibbs step leaves only the law of the first vertex wrong.
    assert Chain("path:2", q, model="potts:2").tv_curve(1)[1] == Fraction(2, q + 1) - Fraction(1, q)
    kempe = Chain("path:2", q, rule="kempe").distribution(steps=1)
    assert (kempe.probability((2, 1)), kempe.probability((7, 2))) == (Fraction(1, q), Fraction(1, q))


def random_matrix(seed):
    random = Random(seed)
    size = random.randint(1, 6)
    rows = [Counter(random.choices(range(size), k=random.choice([1, 2, 2, 3, 5]))) for _ in range(size)]
    return [[Fraction(row[j], row.total()) for j in range(size)] for row in rows]


@pytest.mark.parametrize("seed", range(40))
def test_a_chain_from_a_matrix_against_sympy(seed):
    rows = random_matrix(seed)
    matrix, size = sympy.Matrix(rows), len(rows)
    chain = Chain.from_matrix(matrix if seed % 2 else rows)
    found, fixed = chain.structure(), (matrix.T - sympy.eye(size)).nullspace()
    laws = [sympy.Matrix([law.get((i,), 0) for i in range(size)]) for law in found.stationary_laws]
    assert len(laws) == len(fixed) == sympy.Matrix.hstack(*laws).rank()
    assert all(matrix.T * law == law and sum(law) == 1 for law in laws)
    moves = nx.DiGraph((i, j) for i in range(size) for j in range(size) if rows[i][j])
    closed = list(nx.attracting_components(moves))
    assert (found.classes, found.transient, found.aperiodic) == (
        nx.number_strongly_connected_components(moves),
        size - sum(map(len, closed)),
        all(nx.is_aperiodic(moves.subgraph(own)) for own in closed),
    )
    assert chain.matrix(3).to_sympy() == matrix**3
    x = sympy.Symbol("x")
    factors = sweepcheck.spectrum(chain).polynomial
    product = sympy.prod(sympy.Poly(f.coefficients, x, domain="QQ") ** f.multiplicity for f in factors)
    assert product.all_coeffs() == matrix.charpoly().all_coeffs()
    assert "Graph" not in str(found) and "sweep" not in str(found) + str(chain.matrix())
    if len(fixed) > 1:
        with pytest.raises(InputError, match="closed classes"):
            chain.mixing_time()
        return
    powers = [matrix**n for n in range(25)]
    worst = [max(sum(map(abs, power.row(i) - laws[0].T)) / 2 for i in range(size)) for power in powers]
    assert chain.tv_curve(steps=24, start="worst") == worst
    assert chain.mixing_time(EPS).steps == next((n for n, tv in enumerate(worst) if tv <= EPS), None)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([], "at least one"),
        ([[1, 0]], "must list 1 probabilities"),
        ([["1/2", "1/3"], [0, 1]], "row 0 adds up to 5/6"),
        ([[2, -1], [0, 1]], "cannot be negative"),
        ([[1 / 3] * 3] * 3, "give a third as '1/3'"),
    ],
)
def test_a_bad_matrix(rows, cause):
    with pytest.raises(InputError, match=cause):
        Chain.from_matrix(rows)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"model": Ising({(0, 2): 2})}, "not an edge"),
        ({"model": HardCore({7: 2})}, "not a vertex"),
        ({"model": Potts(2, field={0: {4: 2}}), "q": 3}, "the value 4"),
        ({"model": lambda x: -1, "q": 2}, "negative weight"),
        ({"model": lambda x: 0.5, "q": 2}, "must be exact"),
        ({"model": lambda x: 0, "q": 2}, "positive weight"),
    ],
)
def test_bad_weights(options, cause):
    with pytest.raises(InputError, match=cause):
        Chain("path:3", **options)
