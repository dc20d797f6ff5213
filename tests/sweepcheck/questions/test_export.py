import io
import re
from collections import Counter
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from scipy.io import mmread

import sweepcheck
from sweepcheck import Chain, HardCore, InputError, Ising, Potts, TooLarge, export

PAW = "0-1,1-2,0-2,2-3"


@pytest.fixture
def storm():
    return pytest.importorskip("stormpy")


def load(storm, path, k):
    """The model in exact arithmetic, and the colouring in each of its states."""
    program, options = storm.parse_prism_program(str(path)), storm.BuilderOptions()
    options.set_build_state_valuations()
    options.set_exploration_checks()
    model = storm.build_model[storm.Rational](program, options=options)
    variables = [program.expression_manager.get_variable(f"x{v}") for v in range(k)]
    value = model.state_valuations.get_value
    return model, [tuple(value(state, x) for x in variables) for state in range(model.nr_states)]


def step(model, law):
    after = Counter()
    for state, mass in law.items():
        for entry in model.transition_matrix.get_row(state):
            after[entry.column] += mass * Fraction(str(entry.value))
    return after


@pytest.mark.parametrize(
    ("graph", "q", "options", "start"),
    [
        ("path:2", 3, {}, "first"),
        ("cycle:4", 4, {}, "first"),
        (PAW, 4, {"order": [2, 0, 3, 1]}, [4, 2, 1, 2]),
        (PAW, 4, {"scan": "random"}, [4, 2, 1, 2]),
        ("cycle:5", 3, {}, "first"),
        ("bipartite:1x7", 3, {"scan": "random"}, "first"),
        ("complete:1", 1, {}, "first"),
        (nx.Graph({"a\nendmodule": ["東京"], "//": []}), 3, {"scan": "random"}, "first"),
    ],
)
def test_storm_finds_our_laws_and_distances(storm, tmp_path, graph, q, options, start):
    chain = Chain(graph, q, **options)
    export(chain, tmp_path / "chain.prism", start=start)
    model, colorings = load(storm, tmp_path / "chain.prism", chain.instance.k)
    (initial,) = model.initial_states
    assert colorings[initial] == chain.coloring(start)
    law, rho = {initial: Fraction(1)}, Fraction(1, chain.colorings)
    for tv in chain.tv_curve(steps=7, start=start)[1:]:
        law = step(model, law)
        assert sum(max(mass - rho, 0) for mass in law.values()) == tv
    ours = chain.matrix(steps=7).row(chain.coloring(start))
    assert {colorings[state]: mass for state, mass in law.items()} == {x: p for x, p in ours.items() if p}


def tilted(x):
    return 0 if x[0] == x[2] == 1 else Fraction(1 + x[0] * x[1], 3)


CHAINS = {
    "potts": {"q": 3, "model": "potts:3/2"},
    "ising, pinned": {"model": "ising:1/3", "lists": {1: [-1]}},
    "weights of many digits": {"model": f"ising:{10**30 + 1}/7"},
    "weights by edge and vertex": {
        "q": 3,
        "model": Potts({(0, 1): 2, (2, 3): 0}, field={2: {1: "1/2", 3: 0}}),
    },
    "hard-core": {"model": "hardcore:5/2"},
    "hard-core blocks": {"model": HardCore({0: 3}), "blocks": [(2, 0), (1, 2, 3), (2, 0)]},
    "lists": {"q": 5, "lists": {0: [1, 5], 2: [2, 3], 3: [2]}},
    "metropolis": {"q": 4, "rule": "metropolis", "lists": {3: [1, 2]}},
    "metropolis blocks": {"model": Ising(2, field=3), "rule": "metropolis", "blocks": [(0, 1), (2, 3)]},
    "kempe": {"q": 3, "rule": "kempe"},
    "own rule": {"q": 4, "rule": sweepcheck.biased},
    "own weights": {"q": 2, "model": tilted},
}


@pytest.mark.parametrize("scan", ["sweep", "random", "permutation", "back-and-forth"])
@pytest.mark.parametrize("name", CHAINS)
def test_storm_agrees_on_every_model_rule_and_scan(storm, tmp_path, name, scan):
    agree(storm, tmp_path, Chain(PAW, scan=scan, **CHAINS[name]))


def test_storm_agrees_on_a_chain_from_a_matrix(storm, tmp_path):
    agree(storm, tmp_path, Chain.from_matrix([["1/3", "2/3", 0], [0, 1, 0], [0, 0, 1]]))


def agree(storm, tmp_path, chain):
    """The initial states are the states, and the first and the last lead to our laws."""
    export(chain, tmp_path / "chain.prism", start="worst")
    model, states = load(storm, tmp_path / "chain.prism", chain.k)
    initial, matrix = sorted(model.initial_states, key=states.__getitem__), chain.matrix(steps=9)
    assert tuple(states[i] for i in initial) == matrix.states
    for i in initial[0], initial[-1]:
        law, theirs = {i: Fraction(1)}, Counter()
        for _ in range(9):
            law = step(model, law)
        for state, mass in law.items():
            theirs[states[state]] += mass
        assert theirs == {x: p for x, p in matrix.row(states[i]).items() if p}
    text = export(matrix, format="mtx").text
    assert text.isascii() and listed_states(text) == matrix.states
    np.testing.assert_allclose(mmread(io.StringIO(text)).toarray(), matrix.to_numpy(float), rtol=1e-12)


def test_storms_model_checker_returns_our_fraction(storm, tmp_path):
    chain = Chain(PAW, 5, order=[3, 1, 2, 0])
    export(chain, tmp_path / "paw.pm")
    program = storm.parse_prism_program(str(tmp_path / "paw.pm"))
    (question,) = storm.parse_properties("P=? [ F[9,9] x0=2 & x1=3 & x2=1 & x3=5 ]", program)
    model = storm.build_model[storm.Rational](program, [question])
    answer = storm.model_checking(model, question).get_value(model.initial_states[0])
    assert Fraction(str(answer)) == chain.matrix(steps=9).row(chain.coloring())[2, 3, 1, 5] > 0


@pytest.mark.parametrize("scan", ["sweep", "random"])
def test_the_worst_start_makes_every_coloring_initial(storm, tmp_path, scan):
    chain = Chain("cycle:5", 3, scan=scan)
    export(chain, tmp_path / "all.prism", start="worst")
    model, colorings = load(storm, tmp_path / "all.prism", 5)
    assert sorted(colorings[state] for state in model.initial_states) == list(chain.matrix().states)


@pytest.mark.parametrize("scan", ["sweep", "random"])
def test_the_model_grows_with_the_graph_and_not_with_the_states(scan):
    assert len(export(Chain("petersen", 19, scan=scan)).text) < 20_000
    with pytest.raises(TooLarge, match="PRISM"):
        export(Chain("petersen", 10**12, scan=scan))
    assert len(export(Chain("grid:10x10", model="ising:2", scan=scan)).text) < 50_000
    with pytest.raises(TooLarge, match="state by state"):
        export(Chain("petersen", 19, rule="kempe", scan=scan))


def listed_states(text):
    lines = [line.split() for line in text.splitlines() if line.startswith("% state ")]
    assert [int(line[2]) for line in lines] == list(range(1, len(lines) + 1))
    return tuple(tuple(map(int, line[3].split(","))) for line in lines)


@pytest.mark.parametrize("scan", ["sweep", "random"])
def test_scipy_reads_the_matrix(scan):
    chain = Chain(PAW, 4, order=[2, 0, 3, 1] if scan == "sweep" else None, scan=scan)
    text, matrix = export(chain, format="mtx", power=2).text, chain.matrix(2)
    assert listed_states(text) == matrix.states
    np.testing.assert_allclose(mmread(io.StringIO(text)).toarray(), matrix.to_numpy(float), rtol=1e-14)


def test_the_exact_matrix_has_rows_as_from_states():
    text = export(Chain("path:2", 3), format="mtx-exact").text
    assert listed_states(text) == ((1, 2), (1, 3), (2, 1), (2, 3), (3, 1), (3, 2))
    assert "% denominator 4\n" in text
    # From 1,2 the first vertex takes 1 or 3, and then the second takes another colour.
    assert mmread(io.StringIO(text)).toarray()[0].tolist() == [1, 1, 0, 0, 1, 1]


def test_exact_entries_may_be_of_any_length():
    matrix = Chain("path:2", 4).matrix(50)
    lines = export(matrix, format="mtx-exact").text.splitlines()
    (denominator,) = (int(line.split()[2]) for line in lines if line.startswith("% denominator"))
    entries = [tuple(map(int, line.split())) for line in lines if line[0] != "%"][1:]
    assert denominator > 2**64
    assert [Fraction(n, denominator) for _, _, n in entries] == [p for row in matrix.rows for p in row]


def test_labels_cannot_leave_the_comments():
    text = export(Chain(nx.Graph([("a\n1 1 5", "東京")]), 3).matrix().factor("東京")).text
    assert text.isascii()
    assert mmread(io.StringIO(text)).sum() == 6


def test_the_command(cli, tmp_path):
    model = export(Chain("cycle:4", 3, order="1,0,3,2"), start="1,2,3,2").text
    arguments = ["export", "cycle:4", "-q", 3, "--order", "1,0,3,2", "--start", "1,2,3,2"]
    assert cli(*arguments).out == cli(*arguments, "--json").json["text"] == model
    run = cli(*arguments, "-o", tmp_path / "c.PRISM")
    assert (tmp_path / "c.PRISM").read_text() == model
    assert run.out.startswith("Graph: 4 vertices") and "starts from 1,2,3,2" in run.out
    data = cli("export", "C4", "-q", 3, "--scan", "random", "-o", tmp_path / "c.mtx", "--json").json
    assert (data["colorings"], data["steps"], mmread(tmp_path / "c.mtx").shape) == ("18", 1, (18, 18))


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["-q", 3, "--format", "jani"], 2, "must be prism, mtx or mtx-exact"),
        (["-q", 3, "--start", "first"], 2, "only to a PRISM model"),
        (["-q", 3, "--format", "prism", "--power", 2], 2, "only to the matrix"),
        (["-q", 19], 3, "listing all"),
    ],
)
def test_a_refusal_leaves_the_old_file(cli, tmp_path, arguments, status, message):
    (tmp_path / "old.mtx").write_text("old")
    run = cli("export", "petersen", *arguments, "-o", tmp_path / "old.mtx")
    assert (run.status, (tmp_path / "old.mtx").read_text()) == (status, "old")
    assert message in run.err


def test_what_cannot_be_exported(tmp_path):
    with pytest.raises(InputError, match="cannot tell the format"):
        export(Chain("path:2", 3), tmp_path / "chain.txt")
    with pytest.raises(InputError, match="not a str"):
        sweepcheck.export("petersen")


@pytest.mark.parametrize(("graph", "q"), [("complete:1", 1), ("complete:1", 3), (nx.empty_graph(2), 1)])
def test_no_range_has_one_value_and_the_spare_values_are_no_states(storm, tmp_path, graph, q):
    chain = Chain(graph, q)
    text = export(chain, tmp_path / "chain.prism", start="worst").text
    assert all(int(low) < int(high) for low, high in re.findall(r"\[(\d+)\.\.(\d+)\]", text))
    model, colorings = load(storm, tmp_path / "chain.prism", chain.instance.k)
    assert sorted(colorings[state] for state in model.initial_states) == list(chain.matrix().states)
