from fractions import Fraction
from itertools import product

import mpmath
import pytest
import sympy
from claims import relations
from hypothesis import given
from hypothesis import strategies as st

from exact.errors import InputError
from symbolic.prover.decide import _ask, prove_chain, prove_link, refutes
from symbolic.prover.points import Undefined, enclosure, value
from symbolic.prover.reading import read_link
from symbolic.prover.relations import SIGNS, evaluated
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
        ("3^90 < 2^100", ()),
        ("log(x) < 20", "x > 0"),
        ("log(x) < 20", "0 < x < 10^9"),
        ("log(x) > -50", "x > 0"),
        ("log(log(x)) < 5", "x > 1"),
        ("log(x) + log(y) < 100", "x > y > 1"),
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
    ("statement", "hypotheses"),
    [
        ("2^30 > 1000", ()),
        ("2^(10^9) > 1000", ()),
        ("2^100 x^2 >= 3^50 x^2", ()),
        ("x^(1 + 1) >= 0", ()),
        ("x^30 > 1000", "x >= 2"),
        ("ceil(log(8)/log(2)) <= 3", ()),
        ("x*floor(log(1000, 10)) = 3x", ()),
        ("ceil(log(x, 2)) <= 3", "0 < x <= 8"),
        ("2^log(3, 2) = 3", ()),
        ("2^(1/2) = 8^(1/6)", ()),
        ("log(1 + 1e-200) > 0", ()),
        ("log(x)/log(3) <= 2", "0 < x <= 9"),
        ("log(x) < 20", "0 < x < 10^8"),
        ("log(x) < sqrt(x)", "x > 0"),
        ("log(1 + x) >= x/(1 + x)", "x > -1"),
        ("exp(x) > 2x", ()),
        ("(a^2 + b^2 + c^2)^2 >= 3(a^3 b + b^3 c + c^3 a)", "a, b, c > 0"),
    ],
)
def test_constants_logarithms_and_polynomials_are_proved(statement, hypotheses):
    assert decide(statement, hypotheses).status == "proved"


@pytest.mark.parametrize(
    "statement", ["a/(b+c) + b/(a+c) + c/(a+b) >= 3/2", "(a+b)(b+c)(c+a) >= 8abc", "a^3 + b^3 + c^3 >= 3abc"]
)
def test_symmetric_inequalities_are_proved_twice(statement):
    assert decide(statement, "a, b, c > 0").by == ("certificate", "z3")


@pytest.mark.parametrize(
    ("statement", "hypotheses", "x"),
    [
        ("log(x)/log(3) < 2", "0 < x <= 9", 9),
        ("log(x, 7) < 3", "0 < 2x <= 686", 343),
        ("2^x < 1024", "x <= 10", 10),
    ],
)
def test_a_claim_that_fails_only_at_an_exact_tie(statement, hypotheses, x):
    assert decide(statement, hypotheses).values == {"x": x}


@pytest.mark.parametrize("near", ["8 + 1e-60", "8 + 1e-900", "8*(1 + log(1 + 1e-70))"])
def test_a_near_tie_is_no_tie(near):
    assert decide(f"ceil(log({near})/log(2)) <= 3").status == "refuted"
    assert decide(f"log({near}) = 3 log 2").status == "refuted"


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


def numeric(expr, point):
    """In mpmath, which shares nothing with the prover. Raises ArithmeticError where there is no real value."""
    if expr.is_Symbol or expr.is_Rational:
        exact = point.get(expr, expr)
        return mpmath.mpf(exact.numerator) / exact.denominator
    args = [numeric(arg, point) for arg in expr.args]
    if not all(arg == 0 or 1e-40 < abs(arg) < 1e6 for arg in args):
        raise FloatingPointError  # Rounding might decide.
    if (
        expr.func in (sympy.ceiling, sympy.floor, sympy.Pow)
        and 0 < abs(args[-1] - mpmath.nint(args[-1])) < 1e-40
    ):
        raise FloatingPointError
    apply = {
        sympy.Add: lambda *a: mpmath.fsum(a), sympy.Mul: lambda *a: mpmath.fprod(a), sympy.Pow: mpmath.power,
        sympy.log: mpmath.log, sympy.exp: mpmath.exp, sympy.ceiling: mpmath.ceil, sympy.floor: mpmath.floor,
        sympy.Abs: abs, sympy.Min: min, sympy.Max: max,
    }  # fmt: skip
    result = apply[expr.func](*args)
    if not isinstance(result, mpmath.mpf) or not mpmath.isfinite(result):
        raise ZeroDivisionError
    return result


def truth(relation, point):
    """True or False where that is clear, and otherwise None. What is undefined is false."""
    try:
        with mpmath.workdps(100):
            gap = numeric(relation.left, point) - numeric(relation.right, point)
    except FloatingPointError:
        return None
    except ZeroDivisionError:
        return False
    return None if abs(gap) < 1e-60 else (1 if gap > 0 else -1) in SIGNS[relation.relation]


GRID = [Fraction(v) for v in (0, 1, -1, 2, -3, 9, 1000, "1/2", "-1/4", "11/8", "1/1024")]


def check_against_numbers(link):
    proof = prove_link(link)
    if proof.status == "proved":
        for a, b in product(GRID, GRID):
            point = {x: a, y: b}
            assert truth(link.statement, point) is not False or not all(
                truth(h, point) for h in link.hypotheses
            )
            assert not refutes(link, point)
    elif proof.status == "refuted":
        point = {sympy.Symbol(name): at for name, at in proof.values.items()}
        assert truth(link.statement, point) is not True
        assert all(truth(h, point) is not False for h in link.hypotheses)
        # Each prover alone has to be sound, although a counter-model would usually be found first.
        assert certify(link) is None
        assert _ask(Solver(link), link, 3)[0] is False
    return proof.status


@given(relations, st.lists(relations | st.sampled_from(["x > 0", "y >= 1", "x < y"]), max_size=2))
def test_verdicts_agree_with_numeric_evaluation(statement, hypotheses):
    check_against_numbers(read_link(statement, hypotheses))


@pytest.mark.parametrize("formula", ["log(x)/x", "exp(x) - 3x", "log(1 + x) - log(x)"])
@pytest.mark.parametrize(("sign", "end"), [("<", 0), (">", 1)])
def test_closer_bounds_on_logarithms_never_prove_what_is_false(formula, sign, end):
    """The claim fails at x = 17/7, by a hair."""
    bound = enclosure(value(read_link(f"{formula} > 0").left, {x: Fraction(17, 7)}, precision=40))[end]
    solver = Solver(read_link(f"{formula} {sign} {bound}", "2.42857 <= x <= 2.42858"))
    for digits in (2, 4, 6, 8):
        confirmed, suggestion = solver.refutation()
        assert not confirmed
        if suggestion is None or not solver.refine(digits):
            break
