from fractions import Fraction
from itertools import product

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from exact.errors import InputError, TooLarge
from symbolic.prover.decide import prove_chain, prove_link, refutes
from symbolic.prover.points import Undefined, enclosure, value
from symbolic.prover.reading import read_link
from symbolic.prover.relations import evaluated
from symbolic.prover.signs import certify
from symbolic.prover.smt import Solver

x, y = sympy.symbols("x y")


def decide(statement, hypotheses=(), integers=()):
    return prove_link(read_link(statement, hypotheses, integers=integers))


@pytest.mark.parametrize(
    ("statement", "hypotheses", "integers"),
    [
        ("(2*d - B)/(q - B) <= 2*d/q", "q >= 2*d, 0 <= B < q", ""),
        ("q > 2*d", "q > 2*d^2, d >= 1", ""),
        ("x*y <= (x^2 + y^2)/2", (), ""),
        ("x + 1/x >= 2", "x > 0", ""),
        ("n >= 1", "n > 0", "n"),
        ("log(a*b) = log(a) + log(b)", "a > 0, b > 0", ""),
        ("log(q/d) > 0", "q > d > 0", ""),
        ("a^(m + 1) <= a^m", "0 < a < 1", ""),
        ("ceil(x) < x + 1", (), ""),
        ("0.1 + 0.2 = 0.3", (), ""),
        ("2·d² ≠ 0", "d ≥ 1", ""),
    ],
)
def test_true_links_get_a_certificate_and_z3_agrees(statement, hypotheses, integers):
    proof = decide(statement, hypotheses, integers)
    assert (proof.status, proof.z3) == ("proved", "confirmed")
    assert proof.certificate


@pytest.mark.parametrize(
    ("statement", "hypotheses", "integers"),
    [
        ("n <= n^2", (), "n"),
        ("log(x) <= x - 1", "x > 0", ""),
        ("log(2) > 0.693", (), ""),
        ("abs(x) >= x", (), ""),
    ],
)
def test_z3_alone_can_prove(statement, hypotheses, integers):
    assert decide(statement, hypotheses, integers).status == "proved"


@pytest.mark.parametrize(
    ("statement", "hypotheses", "why"),
    [
        ("x/x = 1", (), "zero"),
        ("1/x - 1/x = 0", "x >= 0", "zero"),
        ("0*log(x) = 0", (), "logarithm"),
        ("log(x^2) = 2*log(x)", "x != 0", "logarithm"),
        ("sqrt(x)^2 = x", (), "root"),
        ("1/0 >= 0", (), "zero"),
    ],
)
def test_a_term_that_may_be_undefined_refutes(statement, hypotheses, why):
    proof = decide(statement, hypotheses)
    assert proof.status == "refuted"
    assert why in proof.countermodel.undefined


@pytest.mark.parametrize(
    ("statement", "hypotheses"),
    [
        ("x <= x^2", ()),
        ("x >= 1", "x > 0"),
        ("x > 0", "x >= 0"),
        ("sqrt(x^2) = x", ()),
        ("a > 0", "a^n > 0, n = 2"),
        ("x < 1234567.5", "x^2 < 1234568^2"),
        ("x + 1e-40 <= x", ()),
        ("log(2) > 0.6932", ()),
    ],
)
def test_refuting_values_hold_up_in_sympy(statement, hypotheses):
    proof = decide(statement, hypotheses)
    assert proof.status == "refuted"
    point = {sympy.Symbol(name): sympy.Rational(v) for name, v in proof.values.items()}

    def true(r):
        return bool(sympy.Rel(evaluated(r.left).subs(point), evaluated(r.right).subs(point), r.relation))

    assert all(map(true, proof.link.hypotheses))
    assert not true(proof.link.statement)


def test_integers_are_kept_to():
    assert decide("n >= 1", "n/2 > 1/5", "n").status == "proved"
    assert decide("n >= 2", "n/2 > 1/5", "n").values == {"n": 1}


@pytest.mark.parametrize(
    ("hypotheses", "integers"), [("x > 1, x < 0", ""), ("0 < x < 1", "x"), ("1/0 > x", "")]
)
def test_contradictory_hypotheses_prove_nothing(hypotheses, integers):
    proof = decide("x < 5", hypotheses, integers)
    assert proof.status == "undecided"
    assert "contradict" in proof.note


def test_what_is_out_of_reach_is_undecided():
    assert decide("x^2 != 2").status == "undecided"  # False, but only at an irrational point.
    assert decide("a^3 + b^3 != c^3", "a > 0, b > 0, c > 0", "a b c").status == "undecided"


def test_huge_powers_are_not_written_out():
    assert decide("9^9^9 > 0").status == "proved"
    assert decide("((x^20)^20)^20 >= x").status == "refuted"


def test_sympy_assumptions_become_hypotheses():
    n = sympy.Symbol("n", positive=True, integer=True)
    link = read_link(sympy.Le(1 / n, n, evaluate=False))
    assert [str(h) for h in link.hypotheses] == ["n > 0"]
    assert prove_link(link).status == "proved"
    assert decide(sympy.Le(1 / x, x), x > 0).status == "refuted"


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("2d <= q", r"every \*"),
        ("x + 1", "not a relation"),
        ("sin(x) <= 1", "may use"),
        ("x.real > 0", "may use"),
        ("'x' > 0", "may use"),
        ("", "cannot read"),
        ("qⁿ > 0", "Write powers"),
        ("q²ᵐ > 0", "cannot read"),
        ("qᵐ² > 0", "cannot read"),
        ("pₘ > 0", "names as p_m"),
        ("x > 0 # + 1", "cannot read"),
        ("0 < x < 1", "one relation"),
        (x <= 0.1, "float"),
        (x <= sympy.pi, "cannot reason"),
        (x == y, "sympy.Eq"),
        (sympy.Symbol("n", even=True) <= x, "at most its sign"),
    ],
)
def test_what_cannot_be_read_is_refused(statement, message):
    with pytest.raises(InputError, match=message):
        read_link(statement)


def test_superscripts_are_one_exponent():
    assert decide("2²³ = 8388608").status == "proved"
    assert decide("qᵐ > 0", "q > 0").status == "proved"


def test_text_is_never_run(tmp_path):
    with pytest.raises(InputError):
        read_link(f"open({str(tmp_path / 'made')!r}, 'w') > 0")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "statement", ["x > 1e999999", "x > " + "+".join(["x"] * 500), "x > " + "-" * 900 + "x"]
)
def test_long_formulas_are_refused(statement):
    with pytest.raises(TooLarge):
        read_link(statement)


def test_values_are_exact_where_they_can_be():
    def at(text):
        return value(read_link(f"{text} > 0").left, {x: Fraction(4, 9)})

    assert [at(t) for t in ("x^(-3/2)", "log(x/x)", "ceil(log(x))", "0^0")] == [Fraction(27, 8), 0, 0, 1]
    low, high = enclosure(at("log(x)"))
    assert Fraction("-0.810930216217") < low < high < Fraction("-0.810930216216")
    with pytest.raises(Undefined):
        at("(-x)^x")


def chain(*statements, hypotheses=()):
    return prove_chain([read_link(s, hypotheses, str(n)) for n, s in enumerate(statements)])


def test_a_chain_joins_its_ends():
    result = chain("x/2 < x", "x = 2*x - x", "2*x - x <= x^2", hypotheses="x >= 1")
    assert (result.status, str(result.conclusion.statement)) == ("proved", "x/2 < x**2")


def test_a_gap_in_a_chain_must_be_proved():
    result = chain("x <= x + 2", "x + 1 <= x + 3")
    assert [proof.status for proof in result.links] == ["proved", "refuted", "proved"]
    assert result.status == "refuted"


def test_a_chain_runs_one_way_and_its_hypotheses_must_agree():
    with pytest.raises(InputError, match="same way"):
        chain("x <= x + 1", "x + 1 >= x")
    links = [read_link("0 < x", "x > 0"), read_link("x < 0", "x < 0")]
    assert prove_chain(links).status == "undecided"


formulas = st.recursive(
    st.sampled_from(["x", "y", "1", "2", "(-1)", "(1/2)"]),
    lambda inner: st.one_of(
        st.builds("({}{}{})".format, inner, st.sampled_from("+-*/^"), inner),
        st.builds("{}({})".format, st.sampled_from(["log", "ceil", "sqrt", "exp", "abs"]), inner),
    ),
    max_leaves=4,
)
relations = st.builds("{} {} {}".format, formulas, st.sampled_from(["<", "<=", "=", "!=", ">="]), formulas)
GRID = [Fraction(v) for v in (0, 1, -1, 2, -3, "1/2", "-1/4")]


@given(relations, st.lists(relations | st.sampled_from(["x > 0", "y >= 1", "x < y"]), max_size=2))
def test_neither_prover_proves_what_a_point_refutes(statement, hypotheses):
    link = read_link(statement, hypotheses)
    if any(refutes(link, {x: a, y: b}) for a, b in product(GRID, GRID)):
        assert certify(link) is None
        assert not Solver(link).refutation()[0]
