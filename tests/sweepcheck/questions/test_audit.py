from fractions import Fraction

import coupling_oracle as oracle
import networkx as nx
import pytest

import sweepcheck
from sweepcheck import Chain, InputError, TooLarge, audit, trace_coupling

RUNGS = ["tv", "coupling", "union", "counting", "theorem"]


@pytest.mark.parametrize(
    ("graph", "q", "expected"),
    [
        ("path:2", 3, [("4/9", "20/27"), ("16/81", "80/243")]),
        ("path:3", 5, [("421/800", "2193/2500"), ("20099/100000", "1647123/5000000")]),
    ],
)
def test_known_values(cli, graph, q, expected):
    run = cli("audit", graph, "-q", q, "--sweeps", 2, "--json")
    assert run.status == 0
    assert [(row["coupling"], row["union"]) for row in run.json["rows"]] == expected
    assert [row["sweep"] for row in run.json["rows"]] == [1, 2]


def test_every_quantity_is_the_oracles():
    chain = Chain("path:3", 4, order=[1, 2, 0])
    expected = oracle.ladder(chain.instance, (4, 2, 3), 2)
    for row, plain in zip(audit(chain, 2, "4,2,3").rows, expected, strict=True):
        assert (row.tv, row.coupling, row.counting) == (plain["tv"], plain["coupling"], plain["counting"])
        assert row.union == sum(plain["by_vertex"])
        assert row.theorem == Fraction(3, 2) * 2**row.sweep


@pytest.mark.parametrize(
    ("graph", "q", "tv"),
    [
        ("cycle:4", 9, "210823/8429568"),
        ("complete:4", 19, "57613/5603328"),
        ("cycle:5", 9, "1609369158685633/49507173861949440"),
    ],
)
def test_the_ladder_climbs_in_the_theorems_range(graph, q, tv):
    result = audit(Chain(graph, q), 3)
    assert (result.status, result.theorem_applies, result.rows[1].tv) == ("exact", True, Fraction(tv))
    for row in result.rows:
        values = [getattr(row, name) for name in RUNGS]
        assert values == sorted(values)
        factors = {name: high / low for name, low, high in zip(RUNGS[1:], values, values[1:], strict=False)}
        assert {rung.name: rung.factor for rung in row.rungs} == factors
        assert factors[row.costliest] == max(factors.values())


def test_the_ladder_climbs_at_a_trillion_colors():
    rows = audit(Chain("cycle:4", 10**12), 8).rows
    assert {rung.status for row in rows for rung in row.rungs} == {"holds"}
    assert 0 < rows[-1].tv < rows[-1].theorem == 2 * Fraction(8, 10**12) ** 8


def test_worst_is_each_quantitys_own_maximum():
    chain = Chain("0-1,1-2,2-0,2-3", 4, order=[2, 0, 3, 1])
    starts = [x for x in oracle.colorings(chain.instance.graph, 4) if x[:3] == (1, 2, 3)]
    each = [audit(chain, 2, x).rows for x in starts]
    for m, row in enumerate(audit(chain, 2, "worst").rows):
        for name in RUNGS[:-1]:
            assert getattr(row, name) == max(getattr(rows[m], name) for rows in each)
            assert getattr(row, name) == getattr(audit(chain, 2, row.starts[name]).rows[m], name)


def test_the_theorems_rung_is_not_applicable_at_equality(cli):
    result = audit(Chain("path:3", 8), 4)
    assert not result.theorem_applies
    assert [rung.status for rung in result.rows[-1].rungs] == ["holds"] * 3 + ["not-applicable"]
    assert (result.rows[-1].theorem, result.costliest) == (Fraction(3, 2), "coupling")
    assert "needs q > 2d² = 8" in cli("audit", "path:3", "-q", 8).out


@pytest.mark.parametrize("q", [1, 3])
def test_without_edges_nothing_is_lost_and_the_bound_is_undefined(q):
    (row,) = audit(Chain(nx.empty_graph(3), q), 1).rows
    assert [getattr(row, name) for name in RUNGS] == [0, 0, 0, 0, None]
    assert ([rung.factor for rung in row.rungs], row.costliest) == ([1, 1, 1], None)


def test_on_a_frozen_chain_the_copies_never_meet():
    rows = audit(Chain("complete:3", 3), 3).rows
    assert {(row.tv, row.coupling, row.union) for row in rows} == {(Fraction(5, 6), Fraction(5, 6), 2)}


def test_a_false_link_is_reported(cli, monkeypatch):
    monkeypatch.setattr(
        "exact.coupling.chain.CoupledSweep.counting", property(lambda pair: max(pair.counted))
    )
    run = cli("audit", "cycle:4", "-q", 9)
    assert (run.status, "union → counting FAILS after sweep 1" in run.out) == (1, True)


def test_a_trace_depends_on_its_seed_alone_and_names_vertices_by_label():
    chain = Chain("a-b,b-c", 9, order="c,a,b")
    run = trace_coupling(chain, 2, seed=7)
    assert [step.vertex for step in run.steps] == list("cabcab")
    assert run == audit(chain, 2, trace=True, seed=7).trace != trace_coupling(chain, 2, seed=8)
    assert trace_coupling(chain, 2, "worst") == audit(chain, 2, "worst", trace=True).trace


def test_the_trace_is_printed(cli):
    run = cli("audit", "cycle:4", "-q", 9, "--sweeps", 2, "--seed", 3, "--start", "worst")
    assert run.status == 0
    assert run.out.count(" success ") + run.out.count(" failure ") == 8
    data = cli("audit", "cycle:4", "-q", 9, "--trace", "--json").json["trace"]
    assert data == sweepcheck.to_data(trace_coupling(Chain("cycle:4", 9)))


def test_a_graph_beyond_the_ladder_is_refused_but_can_be_traced(cli):
    refusal = cli("audit", "petersen", "-q", 19, "--trace")
    assert (refusal.status, "--trace-only" in refusal.err) == (3, True)
    assert len(cli("audit", "petersen", "-q", 19, "--trace-only", "--json").json["steps"]) == 50
    with pytest.raises(TooLarge):
        trace_coupling(Chain("path:2", 3), 10**12)
    with pytest.raises(TooLarge, match="too rare"):
        trace_coupling(Chain("grid:12x12", 5), 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-q", 2], "no proper colouring"),
        (["-q", 2, "--start", "worst"], "no proper colouring"),
        (["-q", 4, "--sweeps", 0], "at least 1"),
        (["-q", 4, "--start", "1,1,2"], "not a proper colouring"),
        (["-q", 4, "--seed", -1], "seed"),
    ],
)
def test_bad_input(cli, arguments, cause):
    run = cli("audit", "complete:3", *arguments)
    assert (run.status, cause in run.err) == (2, True)


def test_the_random_scan_has_no_audit():
    with pytest.raises(InputError, match="random scan"):
        audit(Chain("path:2", 3, scan="random"))
