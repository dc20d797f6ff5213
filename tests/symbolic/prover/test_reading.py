from fractions import Fraction

import pytest
import sympy
from claims import formulas
from hypothesis import example, given, settings

import sweepcheck
from exact.errors import InputError, TooLarge
from sweepcheck.output.maths import relation
from symbolic.prover.points import enclosure, figure, value
from symbolic.prover.reading import read_link, read_relations
from symbolic.prover.relations import ZERO, Relation

x, y = sympy.symbols("x y")


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("2d² ≥ −q", "2*d**2 >= -q"),
        ("B₂ + B_2 + B_{2} ≠ p_{m-1}", "B2 + B2 + B2 != p_prev"),
        (r"\frac{2d-B_2}{q-B_2} \leq \frac{2d}{q}", "(2*d - B_2)/(q - B_2) <= 2*d/q"),
        (r"$\tfrac12 ab \le \sqrt[3]{c} \cdot \varepsilon$", "(1/2)*a*b <= c^(1/3)*eps"),
        (r"\max\{a, b\} &< \left\lceil \log_{2} n \right\rceil \\", "max(a, b) < ceil(log(n)/log(2))"),
        ("log k − log 2d = log(x, 3).", "log(k) - log(2*d) == log(x)/log(3)"),
        ("n log n / log 2 < log x^2", "n*log(n)/log(2) < log(x^2)"),
        ("log(q/2d²) > k(m + 1)", "log(q/(2*d^2)) > k*(m + 1)"),
        ("k > dε", "k > d*epsilon"),
        ("2ab^2 <= a + b", "2*a*b^2 <= a + b"),
        ("||x| − |y|| ≤ 2|x||y|", "abs(abs(x) - abs(y)) <= 2*abs(x)*abs(y)"),
        ("qⁿ⁻¹ < 2²³ + x^-2", "q^(n - 1) < 2^23 + x^(-2)"),
        ("a, b > 0; 0 < c < 1", "a > 0, b > 0, 0 < c, c < 1"),
        (r"(x > 0) & (y > 0) \quad z > 0", "x > 0 and y > 0 and z > 0"),
    ],
)
def test_what_people_write(written, plain):
    assert read_relations(written) == read_relations(plain)


@pytest.mark.parametrize(
    ("written", "number"),
    [
        ("-2^2", -4),
        ("2^3^2", 512),
        ("12/2/3", 2),
        ("2^-1*4", 2),
        ("1 - 2 - 3", -4),
        ("2(3)^2", 18),
        ("1e3", 1000),
    ],
)
def test_precedence(written, number):
    assert value(read_link(f"{written} > 0").left, {}) == number


def test_a_word_is_one_name_unless_its_letters_are_names():
    assert [str(s) for s in read_link("rate > r").symbols] == ["r", "rate"]
    assert [str(s) for s in read_link("xy > 0", "x, y > 0").symbols] == ["x", "y"]


def test_a_name_keeps_its_spelling_unless_it_has_two():
    assert sweepcheck.prove("x_1 > y₂").values.keys() == {"x_1", "y2"}
    assert sweepcheck.prove(sweepcheck.Link("x_1 > 0"), "x₁ > 1").status == "proved"
    assert sweepcheck.derive(links=sweepcheck.Link("B_1 + 2B_2 ≤ 2d", name="2a")).status == "proved"


def test_a_claim_may_carry_its_hypotheses():
    assert read_link("log x < x for x > 0") == read_link("log(x) < x", "x > 0")


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("x + 1", "not a relation"),
        ("x > 1,000", "not a relation"),
        ("sin(x) <= 1", "may use"),
        (r"\sin x <= 1", "may use"),
        ("foo(x) <= 1", "may use"),
        ("x > 0 or y > 0", "cannot read 'or'"),
        (r"x > 0 \text{ or } y > 0", "cannot read 'or'"),
        ("x.real > 0", "out of place"),
        ("'x' > 0", "out of place"),
        ("x > 0 # + 1", "out of place"),
        ("n! > 0", "out of place"),
        ("x > (1", "not closed"),
        ("", "ends too soon"),
        ("x 2 > 0", r"put \* before 2"),
        ("1/2d > 0", "ambiguous"),
        ("k/d (m + 1) > 0", "ambiguous"),
        ("x > 1 y > 1", "ambiguous"),
        ("min(x) > 0", "number of arguments"),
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


def test_text_is_never_run(tmp_path):
    with pytest.raises(InputError):
        read_link(f"open({str(tmp_path / 'made')!r}, 'w') > 0")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "formula",
    ["1e999999", "+".join("x" * 500), "-" * 900 + "x", "1/(1 + " * 40 + "x" + ")" * 40, "x" * 10**6],
)
def test_long_formulas_are_refused(formula):
    with pytest.raises(TooLarge):
        read_link(f"x > {formula}")


def assert_read_back(stated):
    """As text, as LaTeX and as in JSON: the same names, and the same values or lack of them."""
    shown = relation(stated)
    for text in (shown.text, shown.latex, repr(stated)):
        back = read_link(text).statement.put({sympy.Symbol("p1"): sympy.Symbol("p_1")})
        assert (back.relation, back.symbols) == (stated.relation, stated.symbols), text
        for first in (2, -3):
            point = {s: Fraction(first + 5 * n, 3) for n, s in enumerate(sorted(stated.symbols, key=str))}
            for sides in ((stated.left, back.left), (stated.right, back.right)):
                a, b = (figure(side, point) for side in sides)
                assert (a is None) == (b is None), text
                if a is not None:
                    (low, high), (other_low, other_high) = (enclosure(value(side, point)) for side in sides)
                    assert low <= other_high and other_low <= high, text


LEAVES = ["x", "e", "m", "B2", "x_n", "α", "eps", "TV", "rate", "my_x", "p_m", "p_prev", "P_sum", "P_apart"]


@settings(max_examples=200)
@example("x/m/(-1)")
@given(formulas([*LEAVES, "0", "2", "10", "(-1)", "(2/3)", "3e40"], 6))
def test_every_formula_that_is_printed_reads_back(formula):
    assert_read_back(read_link(f"{formula} < 1").statement)


@pytest.mark.parametrize("sharp", [False, True])
def test_every_line_of_a_derivation_reads_back(sharp):
    result = sweepcheck.derive(sharp=sharp, k=4, d=3, q=19, eps="1e-40")
    stated = [filled.statement for filled in result.numbers.links.values()] + [s.claim for s in result.slips]
    for proof in result.links + result.conditions:
        stated += [proof.link.statement, *proof.link.hypotheses]
        stated += [Relation(line.expr, "==", line.form or ZERO) for line in proof.certificate or ()]
    for line in dict.fromkeys(stated):
        assert_read_back(line)
