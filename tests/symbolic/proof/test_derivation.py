import math
from fractions import Fraction

import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st

from exact.errors import InputError, TooLarge
from symbolic.bounds.theorem import bound_floor
from symbolic.proof.arguments import SHARP, THEOREM, d, epsilon, k, m, q, stated
from symbolic.proof.derivation import derivation
from symbolic.proof.figures import put_numbers
from symbolic.proof.pitfalls import DEGREE
from symbolic.proof.solving import solve
from symbolic.prover.points import Enclosure
from symbolic.prover.relations import evaluated

log = sympy.log


def derived(argument):
    return derivation(argument, {}, lambda task: None)


def changed(name, statement, hypotheses=()):
    return THEOREM.changed([stated(name, statement, hypotheses, "")])


def same(a, b):
    return sympy.cancel(sympy.expand_log(evaluated(a) - evaluated(b), force=True)) == 0


@pytest.fixture(scope="module")
def theorem():
    return derived(THEOREM)


@pytest.fixture(scope="module")
def sharp():
    return derived(SHARP)


@pytest.fixture(scope="module")
def solution():
    return solve(THEOREM)


def test_the_closed_forms(theorem, sharp):
    assert same(theorem.bound, k * ((log(k) - log(epsilon) - log(d)) / log(q / (2 * d**2)) + 1))
    assert [str(h) for h in theorem.hypotheses[-2:]] == ["q > 2*d**2", "k > d*epsilon"]
    assert same(sharp.distance, k * (d / (q - d)) ** m)
    assert same(sharp.bound, k * (log(k / epsilon) / log((q - d) / d) + 1))
    assert str(sharp.hypotheses[-1]) == "q > 2*d"


def test_the_sharp_bound_leads_to_the_theorem(theorem, sharp):
    links = {proof.name: proof.link for proof in sharp.links}
    assert (links["12b"].left, links["12b"].right) == (sharp.distance, links["12c"].left)
    assert links["12c"].right == theorem.distance
    assert (sharp.implies.bound, sharp.implies.hypotheses) == (theorem.bound, theorem.hypotheses)
    assert [slip.countermodel.values["d"] for slip in sharp.slips] == [3]


def test_every_link_is_proved(theorem, sharp):
    assert theorem.status == sharp.status == "proved"
    for proof in (*theorem.links, *theorem.conditions, *sharp.links, *sharp.conditions):
        by = ("certificate", "z3") if proof.link.kind == "algebraic" else ("rocq",)
        assert (proof.status, proof.by) == ("proved", by), proof.name


def test_the_last_link_rests_on_all_the_others(theorem, sharp):
    assert {"11c", *THEOREM.under("11c")} == {proof.name for proof in theorem.links}
    assert {proof.name for proof in sharp.links} - SHARP.under("11c") - SHARP.under("13d") == {
        "11c",
        "12a",
        "13d",
    }


def unproved(result):
    return {proof.name: proof.status for proof in result.links if proof.status != "proved"}


AFTER_7 = dict.fromkeys(["7b", "8c", "10", "11a", "11b", "11c"], "conditional")


def test_a_changed_link_and_all_that_rests_on_it_lose_the_mark():
    result = derived(changed("6c", "p_m <= 2*d*f*p_prev"))
    assert (result.status, result.proved) == ("checked", False)
    assert unproved(result) == {"6c": "checked"} | AFTER_7
    assert result.link("10").rests_on == ("6c",)
    result = derived(changed("4", "(2*d - B2)/(q - B2) <= 3*d/q", "q >= 2*d, 0 <= B2 < q, d >= 1"))
    assert unproved(result) == dict.fromkeys(["5", "6a", "6c"], "checked") | {"7a": "conditional"} | AFTER_7


def test_the_mark_needs_the_hypotheses_too_and_not_the_wording():
    assert derived(changed("5", "p_1 <= f")).link("5").status == "checked"
    assert derived(changed("5", "f >= p_1", "2*d <= q")).link("5").lemma == "permutation_first_sweep"


def test_a_link_that_fails_only_at_large_q_is_refuted():
    result = derived(changed("6c", "p_m <= 16*d^4/q^2*p_prev"))
    assert (result.status, result.link("6c").values["q"]) == ("refuted", 10**6)


def test_each_line_of_a_certificate_is_true_at_a_point(theorem):
    values = {"k": 7, "d": 2, "q": 11, "epsilon": "1/9", "m": 3, "m0": "5/2", "B0": 8, "B1": 2, "B2": 1}
    values |= {"p_m": "1/50", "p_prev": "1/40"}
    point = {sympy.Symbol(name): sympy.Rational(x) for name, x in values.items()}
    for line in (line for proof in theorem.links + theorem.conditions for line in proof.certificate or ()):
        x = float(evaluated(line.expr).subs(point))
        assert {">": x > 1e-9, ">=": x > -1e-9, "==": abs(x) < 1e-9}[line.relation]
        assert line.form is None or x == pytest.approx(float(evaluated(line.form).subs(point)))


@pytest.mark.parametrize(
    ("name", "statement", "bound"),
    [
        ("4", "(2*d - B2)/(q - B2) <= 3*d/q", k * (log(k / (d * epsilon)) / log(q / (3 * d**2)) + 1)),
        ("5", "p_1 <= d*f", k * (log(k / epsilon) / log(q / (2 * d**2)) + 1)),
        ("6c", "p_m <= 2*d*f*p_prev", k * (log(k / (2 * d * epsilon)) / log(q / (4 * d**2)) + 1)),
        ("8b", "P_sum <= k^2*p_m", k * (log(k**2 / (d * epsilon)) / log(q / (2 * d**2)) + 1)),
        ("11c", "k*ceil(m0) <= k*(m0 + 2)", k * (log(k / (d * epsilon)) / log(q / (2 * d**2)) + 2)),
    ],
)
def test_changing_a_link_changes_the_result(solution, name, statement, bound):
    result = solve(changed(name, statement)).bound
    assert same(result, bound)
    assert not same(result, solution.bound)


def test_a_derived_condition_on_q_keeps_it_positive():
    result = solve(changed("4", "(2*d - B2)/(q - B2) <= 2*d/q + 1/q^2"))
    assert "q > 0" in map(str, result.hypotheses)


def test_a_huge_power_is_refused_and_not_computed():
    with pytest.raises(TooLarge, match="exponent"):
        solve(changed("5", "p_1 <= 9^9^9"))


def test_a_false_link_or_an_unmet_hypothesis_refutes_the_derivation():
    result = derived(changed("3", "(2*d - 2*B2)/(q - B2) = (2*d - B2)/(q - B2)", "q > B2"))
    assert [proof.name for proof in result.links if proof.status == "refuted"] == ["3"]
    assert result.status == "refuted"
    result = derived(changed("11c", "k*ceil(m0) <= k*(m0 + 1)", "k >= 5"))
    assert [str(p.link.statement) for p in result.conditions if p.status == "refuted"] == ["k >= 5"]
    assert result.status == "refuted"


@pytest.mark.parametrize(
    ("name", "statement", "message"),
    [
        ("3", "(2*d - 2*B2)/(q - B2) <= 1", "link 4 must start at 1"),
        ("4", "(2*d - B2)/(q - B2) <= 2*d/(q - B2)", "without B2"),
        ("4", "(2*d - B2)/(q - B2) != 1", "from above"),
        ("4", "(2*d - B2)/(q - B2) <= log(d)", "polynomials"),
        ("6c", "p_m <= p_prev^2", "multiple of p_prev"),
        ("6c", "p_m <= p_prev", "no geometric bound"),
        ("10", "1 = 1", "no link named"),
    ],
)
def test_links_that_do_not_chain_are_refused(name, statement, message):
    with pytest.raises(InputError, match=message):
        solve(changed(name, statement))


def test_the_conclusion_breaks_without_its_hypotheses(theorem):
    lacking = [([str(h) for h in found.without], found.needed) for found in theorem.breakages]
    assert lacking == [
        (["k > d*epsilon"], 2),
        (["q > 2*d**2"], 0),
        (["q > 2*d**2"], None),  # The triangle with three colours never mixes.
        ([str(DEGREE)], None),
        (["d >= 1"], 1),
    ]
    assert float(theorem.breakages[0].bound.lower) == pytest.approx(-20.5368, abs=1e-4)


def test_counter_models_use_values_that_could_occur(theorem, sharp):
    found = [model for proof in theorem.links + sharp.links for _, model in proof.needs if model]
    assert len(found) > 20
    for model in found:
        values = model.values
        assert min(values.values()) >= 0
        assert values.get("k", 2) >= 2 and values.get("q", 2) >= 2 and 0 < values.get("epsilon", 0.5) < 1
        assert values.get("p_m", 0) <= 1 and values.get("B2", 0) <= values.get("d", math.inf)


def test_the_slips(theorem):
    reason, equality, union, at_zero, one_vertex = (slip.countermodel for slip in theorem.slips)
    assert (reason.left, reason.right) == (Fraction(3, 4), Fraction(8, 9))
    assert equality.values["q"] == 2 * equality.values["d"] ** 2
    assert "zero" in equality.undefined
    assert (union.left, union.right) == (Fraction(20, 27), Fraction(4, 3))
    assert at_zero.left > at_zero.right == Fraction(1, 2)
    assert one_vertex.left == Fraction(2, 3)


def numbers(solution, *values):
    return put_numbers(solution, (), dict(zip((k, d, q, epsilon), map(Fraction, values), strict=True)))


@pytest.mark.parametrize(
    ("values", "bound"), [((4, 2, 9), 183.9), ((6, 2, 9), 296.6), ((4, 3, 19), 366.0), ((6, 3, 19), 594.0)]
)
def test_known_bounds(solution, values, bound):
    result = numbers(solution, *values, "1/100")
    assert round(float(result.bound.lower), 1) == bound
    assert result.steps == math.floor(result.bound.lower) == math.floor(result.bound.upper)


WHOLE = [((2, 1, 4, "1/2"), 6), ((2, 1, 8, "1/4"), 5), ((3, 1, 16, "3/4"), 5), ((2, 1, 3, "8/9"), 6)]


@pytest.mark.parametrize(("values", "steps"), WHOLE)
def test_a_bound_that_is_a_whole_number(solution, values, steps):
    assert numbers(solution, *values).bound == steps
    *sizes, eps = values
    above, below = (numbers(solution, *sizes, Fraction(eps) + s * Fraction(1, 10**300)) for s in (1, -1))
    assert isinstance(above.bound, Enclosure)
    assert (above.steps, below.steps) == (steps - 1, steps)


@pytest.mark.parametrize(
    "values", [values for values, _ in WHOLE] + [(10**30, 10**6, 2 * 10**12 + 1, "1e-500")]
)
def test_check_agrees_at_whole_and_huge_bounds(solution, values):
    *sizes, eps = values
    for near in (Fraction(eps) * (1 + s * Fraction(1, 10**200)) for s in (-1, 0, 1)):
        assert bound_floor(*sizes, near) == numbers(solution, *sizes, near).steps


@given(
    st.integers(1, 10**4),
    st.integers(1, 30),
    st.integers(1, 10**3),
    st.fractions(0, 1, max_denominator=10**6),
)
def test_check_uses_the_derived_bound(solution, vertices, degree, spare, eps):
    assume(0 < eps < 1)
    sizes = vertices, degree, 2 * degree**2 + spare
    assert bound_floor(*sizes, eps) == numbers(solution, *sizes, eps).steps
