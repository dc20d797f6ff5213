import math
from fractions import Fraction

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sweepcheck
from sweepcheck import verifier
from sweepcheck.searching.case import Case
from sweepcheck.searching.enclosures import Enclosure, Undecided
from sweepcheck.searching.expressions import parse
from sweepcheck.searching.quantities import QUANTITIES


def value(text, **intervals):
    found = parse(text).value(lambda name, *_: Enclosure(*intervals[name]))
    return found.low, found.high


@pytest.mark.parametrize(
    "text",
    [
        "0.1 + 0.2 == 0.3",
        "1/3 != 0.3333333333333333333333333333",
        "10**30 + 1 > 10**30",
        "1e-400 > 0",
        "2*3^2 == 18 and -2**2 == -4 and 2**-1 == 1/2",
        "1 < 2 ≤ 2 < 3 and not 1 < 3 < 2",
        "floor(7/2) == 3 and ceil(-7/2) == -3 and min(3, 1, 2) < max(1, 2)",
        "log(1) == 0",
        "0.693147180559945309417232121458 < log(2) < 0.693147180559945309417232121459",
        "(1 < 2) == (2 < 3)",
        "1 == 1 or 1/0 > 0",
    ],
)
def test_arithmetic_is_exact(text):
    assert value(text) == (1, 1)
    reader = verifier.Reader(verifier.Chain([[]], 1), verifier.Fields({}))
    assert reader.shows(str(parse(text)), True)


TERMS = st.recursive(
    st.sampled_from(["k", "d"]),
    lambda term: st.one_of(
        st.builds("({} {} {})".format, term, st.sampled_from("+-*/"), term),
        st.builds("{}({}, {})".format, st.sampled_from(["min", "max"]), term, term),
        st.builds("(-{})".format, term),
    ),
    max_leaves=6,
)
NUMBERS = st.fractions(-5, 5, max_denominator=7)


@given(TERMS, st.sampled_from(["<", "<=", "==", "!=", ">", ">="]), TERMS, NUMBERS, NUMBERS, st.integers(0, 2))
def test_agrees_with_python_at_a_point_of_the_bracket(left, sign, right, k, d, width):
    text = f"{left} {sign} {right}"
    try:
        low, high = value(text, k=(k - width, k + width), d=(d, d))
    except Undecided:
        assert "/" in text
        return
    assert low <= eval(text, {"k": k, "d": d}) <= high
    assert width or low == high


def test_a_bracket_decides_only_what_it_proves():
    bracket = {"t_mix": (Fraction(10), math.inf), "irreducible": (0, 1)}
    assert value("t_mix(1/4) > 9 or irreducible", **bracket) == (1, 1)
    assert value("irreducible and t_mix(1/4) == 9", **bracket) == (0, 0)
    assert value("t_mix(1/4) > 10", **bracket) == value("not irreducible", **bracket) == (0, 1)


@pytest.mark.parametrize(
    "text",
    [
        "k/(d-1) > 0",
        "log(d-1) < 9",
        "log(4) == 2*log(2)",
        "k**(1/k) > 0",
        "9**9**9 > 0",
        "t_mix(k) > 0",
        "diameter - diameter == 0",
    ],
)
def test_what_has_no_exact_answer_is_skipped(text):
    result = sweepcheck.search(text, max_vertices=2, q=2)
    assert (result.status, result.instances, len(result.skipped)) == ("incomplete", 0, 1)


@pytest.mark.parametrize(
    "text",
    [
        *["__import__('os').getcwd()", "k.real > 0", "[k][0] > 0", "(lambda: 1)() > 0", "'a' < 'b'", "True"],
        *[
            "k",
            "k and d",
            "irreducible + 1 > 0",
            "k = 2",
            "2k > 1",
            "k % 2 == 0",
            "k in d",
            "0x10 > k",
            "1j > 0",
        ],
        *[
            "t_mix <= 3",
            "t_mix(2) <= 3",
            "t_mix(eps=1/4) <= 3",
            "tv(1/2) < 1",
            "k(1) > 0",
            "min(k) > 0",
            "log > 0",
        ],
        *[
            "",
            "k > 0\0",
            "k > ε",
            "1e99999 > k",
            "-" * 290 + "k",
            "(" * 120 + "k" + ")" * 120,
            "k > 0 or " * 99 + "k",
        ],
    ],
)
def test_anything_else_is_refused(cli, text):
    run = cli("search", "--", text)
    assert run.status == 2 and run.err.startswith("Error: ")


def test_a_typo_lists_the_names(cli):
    error = cli("search", "tmix(1/4) <= 2*k").err
    assert "Is it t_mix?" in error and all(name in error for name in QUANTITIES)
    assert "Is it reversible?" in cli("search", "reversable").err
    assert "t_mix(eps)" in cli("search", "reversible", "--where", "qq > 2").err


@pytest.mark.parametrize("name", QUANTITIES)
def test_each_quantity_agrees_with_the_verifier(name):
    assert QUANTITIES.keys() <= verifier.QUANTITIES.keys()
    arguments = {"": [], "eps": [Fraction(1, 3)], "steps": [5]}[QUANTITIES[name].argument]
    for graph, q in [
        ("K2", 2),
        ("K2", 4),
        ("path:3", 3),
        ("C4", 3),
        ("0-1,0-2,1-2,2-3", 3),
        (nx.graph_atlas(5), 2),
    ]:
        for start in ("worst", "first"):
            chain = sweepcheck.Chain(graph, q)
            start = start if start == "worst" else chain.coloring(start)
            order = [*range(1, chain.instance.k), 0]
            case = Case(graph, q, order, start=start)
            oracle = verifier.Chain(
                case.instance.graph.adjacency, q, order, start=None if start == "worst" else start
            )
            ours, theirs = case.enclosure(name, *arguments), verifier.QUANTITIES[name](oracle, *arguments)
            low, high = theirs if isinstance(theirs, tuple) else (theirs, theirs)
            assert low <= ours.low <= ours.high <= high <= low * 1.001


def test_a_function_computes_with_an_enclosure_and_never_guesses():
    case = Case("path:4", 3)
    assert isinstance(case.t_rel, Enclosure) and case.t_rel.high - case.t_rel.low < 1e-15
    assert 1 < case.t_rel / 3 < 2 * case.t_rel_random - 1 and Case("K2", 3).t_rel == Fraction(8, 3)
    with pytest.raises(sweepcheck.TooLarge):
        assert case.t_rel <= case.t_rel
