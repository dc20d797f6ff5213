"""Searches in other models, with lists, rules, blocks and scans."""

import math
from fractions import Fraction
from itertools import combinations, permutations, product

import networkx as nx
import numpy as np
import oracle
import pytest
from hypothesis import given, settings

import sweepcheck
from exact.budget import Budget
from sweepcheck import verifier
from sweepcheck.graphs import as_graph
from sweepcheck.searching import conjectures
from sweepcheck.searching.case import Case
from sweepcheck.searching.enclosures import Enclosure, Undecided
from sweepcheck.searching.quantities import moduli


def search(claim=None, **options):
    return sweepcheck.search(claim, workers=1, **options)


def labelled_graphs(k):
    pairs = list(combinations(range(k), 2))
    for edges in (edges for n in range(1, len(pairs) + 1) for edges in combinations(pairs, n)):
        yield nx.compose(nx.empty_graph(k), nx.Graph(edges))


@settings(max_examples=40)
@given(oracle.arguments(max_vertices=3, max_states=20))
def test_every_quantity_agrees_with_the_definition(chosen):
    case, plain = Case(**chosen), oracle.definition(**chosen)
    for name in ("q", "colorings", "classes", "frozen", "irreducible", "diameter", "reversible"):
        assert getattr(case, name) == verifier.QUANTITIES[name](plain), name
    for name, argument in product(("", "_random"), [("t_mix", Fraction(1, 4)), ("tv", 2)]):
        name = argument[0] + name
        assert getattr(case, name)(argument[1]) == verifier.QUANTITIES[name](plain, argument[1]), name
    for name in ("t_rel", "t_rel_random"):
        ours, (low, high) = Enclosure.of(getattr(case, name)), verifier.QUANTITIES[name](plain)
        assert low <= ours.high and ours.low <= high


def test_a_periodic_rule_never_relaxes_and_a_transient_state_is_not_frozen():
    flat = {"graph": "K2", "q": 3, "model": "potts:1"}
    assert Case(**flat, rule=lambda x, v: {x[v] % 3 + 1: 1}).t_rel == math.inf
    draining = Case(
        **flat, rule=lambda x, v: {1: 1} if x[v] == 1 else {1: Fraction(1, 2), x[v]: Fraction(1, 2)}
    )
    assert (draining.classes, draining.frozen, draining.t_rel, draining.diameter) == (9, 1, 4, math.inf)


@pytest.mark.parametrize(
    "chain",
    [
        {"q": 3, "lists": {0: [1], 2: [1, 2]}},
        {"q": 3, "model": "potts:3", "lists": {0: [1], 1: [1]}, "scan": "back-and-forth"},
        {"model": "hardcore:2", "rule": "metropolis", "lists": {1: [0]}},
        {"model": "ising:2", "blocks": [(0, 1), (2,), (1,)]},
    ],
)
def test_no_numbering_order_or_start_is_lost_to_symmetry(chain):
    seen, expected = set(), set()
    search(lambda c: seen.add(c.tv(2)) is None, min_vertices=3, max_vertices=3, starts="all", **chain)
    for graph, order in product(labelled_graphs(3), [()] if "blocks" in chain else permutations(range(3))):
        plain = oracle.definition(graph, order=order, **chain)
        expected |= {plain.distance(plain.law(x, 2)) for x in plain.weights}
    assert seen == expected and len(seen) > 2


def favours_the_end(x, v):
    return {1: Fraction(1, 3), 2: Fraction(2, 3)} if v == 2 else {x[v]: 1}


@pytest.mark.parametrize(
    "chain",
    [
        {"model": sweepcheck.Ising(2, field={2: 5})},
        {"model": sweepcheck.Potts({(0, 1): 4}), "q": 2},
        {"model": lambda x: 1 + (x[2] == 1) + 2 * (x[0] == x[1]), "q": 2},
        {"model": "potts:1", "rule": favours_the_end, "q": 2},
    ],
)
def test_a_chain_that_tells_vertices_and_values_apart_gets_them_all(chain):
    seen = set()
    search(lambda c: seen.add((c.instance.order, c.tv(2))) is None, graphs=["K3"], starts="all", **chain)
    chains = [sweepcheck.Chain("K3", order=order, **chain) for order in permutations(range(3))]
    starts = list(product(chains[0].instance.weights.values, repeat=3))
    assert seen == {(c.instance.order, c.tv_curve(steps=2, start=x)[-1]) for c in chains for x in starts}


def test_a_record_in_another_model():
    result = search(maximize="t_rel_random", model="ising:2", graphs=["C3", "C4", "C5"])
    assert [record.value for record in result.records] == [Fraction(5 * n, 2) for n in (3, 4, 5)]


@pytest.mark.parametrize(
    ("claim", "options", "message"),
    [
        ("theorem", {"model": "potts:2"}, "about the model colorings"),
        ("theorem", {"scan": "random"}, "about the scan sweep"),
        ("irreducible-at-d+2", {"lists": {0: [1]}}, "takes no lists"),
        ("diameter", {"blocks": [(0, 1)]}, "takes no blocks"),
        ("censoring", {"rule": "metropolis"}, "about the rule gibbs"),
        ("ising-gap", {"model": "ising:1/2"}, "ferromagnet"),
        ("k > 1", {"model": "ising:2", "max_q": 4}, "takes no q"),
        ("k > 1", {"scan": "random", "orders": "all"}, "no order"),
        ("k > 1", {"rule": "kempe", "lists": {0: [1]}}, "Kempe"),
        ("k > 1", {"blocks": [(0, 2)]}, "miss the vertex 1"),
        ("k > 1", {"lists": {0: [4]}, "q": 3}, "q ≥ 4 for the lists"),
        ("k > 1", {"lists": {1: [1]}, "graphs": ["1-2,2-3"]}, "needs the labels"),
        ("k > 1", {"model": sweepcheck.HardCore({0: 2})}, "give the graphs"),
        ("k > 1", {"model": "potts:1", "rule": favours_the_end, "resume": "unused"}, "cannot be resumed"),
    ],
)
def test_refusals(claim, options, message):
    with pytest.raises(sweepcheck.InputError, match=message):
        search(claim, **options)


def test_a_file_is_resumed_only_under_its_own_chain(tmp_path):
    options = {"max_vertices": 2, "q": 3, "resume": tmp_path / "saved", "model": "potts:2", "lists": {0: [1]}}
    assert [search("tv(1) < 1", **options).resumed for _ in range(2)] == [0, 2]
    fields = [sweepcheck.Potts(2, field={0: {1: weight}}) for weight in (2, 3)]
    for change in [{"model": "potts:3"}, {"lists": {0: [2]}}, {"rule": "metropolis"}, {"scan": "random"}]:
        with pytest.raises(sweepcheck.InputError, match=f"different search: its {next(iter(change))}"):
            search("tv(1) < 1", **options | change)
    options |= {"resume": tmp_path / "other", "graphs": ["K2"]}
    search("tv(1) < 1", **options | {"model": fields[0]})
    with pytest.raises(sweepcheck.InputError, match="different search: its model"):
        search("tv(1) < 1", **options | {"model": fields[1]})


def test_list_shows_the_claims_unless_a_vertex_s_list_follows(cli):
    for rest in ([], ["theorem"], ["k==2"], ["k>=2"], ["--where=k>2"]):
        assert "claims" in cli("search", "--json", "--list", *rest).json
    found = cli("search", "--list", "0=1", "irreducible", "--list=1=1,2", "--json").json
    assert found["range"]["chain"]["lists"] == {"0": [1], "1": [1, 2]}


@pytest.mark.parametrize(
    "line",
    [
        "reversible --model hardcore:2",
        "censoring --model hardcore:1 --depth 4",
        "sweep-beats-random --model ising:3",
        "order-independent --model potts:3 --rule metropolis",
        "more-edges-never-speed --model hardcore:1",
        "irreducible-at-d+1 --rule metropolis --scan random",
        "t_mix(1/99)<k --model potts:2 --list 0=1,2 --block 0,1 --block 2,1 --scan permutation",
        "t_rel<2 --rule kempe --scan back-and-forth",
    ],
)
def test_a_counterexample_in_another_chain_verifies(line, cli, tmp_path):
    path = tmp_path / "certificate.json"
    assert cli("search", *line.split(), "--certificate", path, "--workers", 1).status == 1
    assert cli("verify", path).status == 0


def canonical(graph, lists, q):
    matcher = nx.isomorphism.GraphMatcher(graph, graph)
    return min(
        sorted(sorted(g[v] for v in graph if c in lists[v]) for c in range(1, q + 1))
        for g in matcher.isomorphisms_iter()
    )


@pytest.mark.parametrize(("name", "q"), [("path:3", 4), ("path:3", 5), ("K3", 6), ("path:2", 6)])
def test_each_choice_of_lists_comes_once(name, q):
    graph = sweepcheck.read_graph(name)
    every = product(*(combinations(range(1, q + 1), graph.degree[v] + 2) for v in sorted(graph)))
    expected = {str(canonical(graph, lists, q)) for lists in every if len(set().union(*lists)) == q}
    found = [
        str(canonical(graph, lists, q)) for lists in conjectures.list_assignments(as_graph(name), q, Budget())
    ]
    assert sorted(found) == sorted(expected)


def test_gaps_are_compared_exactly():
    def chain(*weights):
        model = sweepcheck.Ising(dict(zip([(0, 1), (1, 2), (3, 4)], weights, strict=True)))
        return sweepcheck.Chain("0-1,1-2,3-4", model=model, scan="random")

    # The path is slower than the lone edge, so that edge's weight leaves the gap just as it is.
    low, tied, high = (moduli(chain(*weights)) for weights in [(3, 4, 1), (3, 4, 2), (3, 5, 1)])
    assert conjectures.gap_at_most(low, tied) and conjectures.gap_at_most(tied, low)
    assert conjectures.gap_at_most(high, low) and not conjectures.gap_at_most(low, high)
    second = np.sort(np.linalg.eigvals(np.array(chain(3, 4, 1).matrix().rows, float)).real)[-2]
    assert max(float(x.low) for x in low.values()) == pytest.approx(second)
    with pytest.raises(Undecided):
        conjectures.gap_at_most(low, moduli(chain(3, 4 + Fraction(1, 10**70), 1)))


def test_the_open_questions_stand_on_small_graphs():
    gap, far = (search(name, max_vertices=3, all=True) for name in ("ising-gap", "list-diameter"))
    assert (gap.status, far.status) == ("exhausted", "exhausted")
    assert [row.values["comparisons"] for row in gap.rows] == [2, 2, 6, 12]


@pytest.mark.parametrize("name", ["ising-gap", "list-diameter"])
def test_a_counterexample_to_an_open_question_would_be_certified(name, monkeypatch, tmp_path):
    """The search is made to report a false one, which only a verifier with the same fault accepts."""
    monkeypatch.setattr(conjectures, "gap_at_most", lambda *_: False)
    monkeypatch.setattr(Case, "matching", 0, raising=False)
    result = search(name, graphs=["K3"])
    assert "g6:Bw" in str(result)
    with pytest.warns(UserWarning, match="invalid"):
        sweepcheck.save_certificate(result, tmp_path / "false.json")
    monkeypatch.setitem(verifier.QUANTITIES, "matching", lambda c: 0)
    monkeypatch.setitem(
        verifier.REFUTATIONS, "ising-gap", verifier.REFUTATIONS["ising-gap"].replace(">", "<")
    )
    assert sweepcheck.verify(tmp_path / "false.json").verdict == "valid"
