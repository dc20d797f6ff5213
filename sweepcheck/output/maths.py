"""Formulas as plain text and as LaTeX, in the order in which a person would write them."""

import re
from fractions import Fraction

import sympy
from sympy.core.function import AppliedUndef

from exact.rationals import digits
from sweepcheck.output.data import to_data
from sweepcheck.output.latex import escape
from sweepcheck.output.page import RELATIONS, Math
from sweepcheck.output.words import Style
from symbolic.prover.notation import GREEK, NAMES
from symbolic.prover.points import Figure
from symbolic.prover.relations import Expr, Relation, written

to_data.register(sympy.Expr, written)


COMMA = Math(", ", r",\ ")

_NAMES = {letter: Math(letter, f"\\{name}") for name, letter in GREEK.items()}
_NAMES |= {key: Math(*forms) for key, forms in NAMES.items()}
_BRACKETS = {
    sympy.ceiling: ("⌈@⌉", r"\left\lceil @ \right\rceil"),
    sympy.floor: ("⌊@⌋", r"\left\lfloor @ \right\rfloor"),
    sympy.Abs: ("|@|", r"\left| @ \right|"),
}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789m", "⁰¹²³⁴⁵⁶⁷⁸⁹ᵐ")
_BESIDE = sympy.symbols("p_m p_prev")
_LATEX = str.maketrans(
    {"ρ": r"\rho ", "μ": r"\mu ", "λ": r"\lambda ", "≥": r"\ge ", "≤": r"\le ", "≠": r"\ne ", "∼": r"\sim "}
    | {"∈": r"\in ", "·": r"\,", "−": "-", "′": "'", "²": "^2"}
)
_MINUS = Math("−", "-")


def relation(stated: Relation) -> Math:
    return formula(stated.left) + RELATIONS[stated.relation] + formula(stated.right)


def prose(text: str) -> list[str | Math]:
    """Our own text, with $mathematics$ as it reads on a terminal and `commands`. Neither is split over lines."""
    parts: list[str | Math] = []
    for part in filter(None, re.split(r"(\$.+?\$|`.+?`)", text)):
        inner = part[1:-1]
        latex = {"$": inner.translate(_LATEX), "`": rf"\texttt{{{inner}}}"}.get(part[0])
        parts.append(
            Math(inner.replace("{", "(").replace("}", ")") if part[0] == "$" else part, latex)
            if latex
            else part
        )
    return parts


def number(x: Figure, style: Style) -> Math:
    """A value, with ≈ before it unless it is exact."""
    if isinstance(x, Fraction):
        text = style.number(x)
    else:
        # Show no more digits than the enclosure has. The offset is too small to see, and forces a decimal.
        middle = (x.lower + x.upper) / 2
        text = Style(digits=min(style.digits, 30)).number(middle * (1 + Fraction(1, 3**100)))
        text = "≈ 0" if x.lower <= 0 <= x.upper else text
    latex = re.sub(r"e\+?(-?\d+)", r" \\times 10^{\1}", text.replace("≈", r"\approx"))
    return Math(re.sub(r"(?<!e)-", "−", text), latex)


def equals(left: Math, x: Figure, style: Style) -> Math:
    """`q = 9`, or `m₀ ≈ 44.98`."""
    shown = number(x, style)
    return left + (Math(" ", " ") if shown.text[0] == "≈" else RELATIONS["=="]) + shown


def name(text: str) -> Math:
    if text in _NAMES:
        return _NAMES[text]
    if match := re.fullmatch(r"([A-Za-z])_?([0-9]+)", text):
        return Math(match[1] + match[2].translate(_SUBSCRIPTS), f"{match[1]}_{{{match[2]}}}")
    if re.fullmatch(r"[A-Za-z](_[A-Za-z]|_\{[-+a-z0-9]+\})?", text):
        return Math(text, text)
    return Math(text, rf"\text{{{escape(text)}}}")


def formula(expr: Expr, *, factor: bool = False) -> Math:
    """A logarithm that is a `factor` keeps its brackets: log a·b could mean two things."""
    if expr.is_Symbol:
        return name(expr.name)
    if expr is sympy.E:
        return Math("e", "e")
    if expr.is_Add:
        return _sum(expr)
    if expr.is_Mul or expr.is_Rational or _is_reciprocal(expr):
        negative, size = _product(expr)
        return _MINUS + (_wrapped(size) if _is_sum(expr) else size) if negative else size
    if expr.is_Pow:
        return _power(expr.base, expr.exp)
    if isinstance(expr, sympy.Sum):
        return _operand(expr.function).inside("Σ_x @", r"\sum_x @")
    if isinstance(expr, AppliedUndef):  # As in the exercise: ρ(x), P_v(x,y).
        return name(expr.name) + Math(",", ",").join([formula(arg) for arg in expr.args]).inside("(@)", "(@)")
    inner = COMMA.join([formula(arg) for arg in expr.args])
    if expr.func in _BRACKETS:
        return inner.inside(*_BRACKETS[expr.func])
    function = expr.func.__name__.lower()
    bare = isinstance(expr, sympy.log) and _is_atom(expr.args[0]) and not factor
    return Math(function + " " * bare, rf"\{function} ") + (inner if bare else _wrapped(inner))


def _wrapped(inner: Math) -> Math:
    return inner.inside("(@)", r"\left(@\right)")


def _is_atom(expr: Expr) -> bool:
    return bool(expr.is_Symbol or (expr.is_Integer and 0 <= expr < 10**30))


def _is_reciprocal(expr: Expr) -> bool:
    return bool(expr.is_Pow and expr.exp.is_Integer and expr.exp < 0)


def _factors(expr: Expr) -> list[Expr]:
    return [factor for arg in expr.args for factor in _factors(arg)] if expr.is_Mul else [expr]


def _is_sum(expr: Expr) -> bool:
    """Whether it is a sum but for its sign, and so is set without brackets of its own."""
    rest = [factor for factor in _factors(expr) if factor not in (1, -1)]
    return len(rest) == 1 and rest[0].is_Add


def _operand(expr: Expr) -> Math:
    return _wrapped(formula(expr)) if expr.is_Add else formula(expr)


def _sum(expr: Expr) -> Math:
    terms = []
    for term in expr.args:
        negative, size = _product(term)
        terms.append((negative, term.is_Rational, _wrapped(size) if _is_sum(term) else size))
    (negative, _, total), *rest = sorted(terms, key=lambda term: term[:2])
    total = _MINUS + total if negative else total
    for negative, _, size in rest:
        total += (Math(" − ", " - ") if negative else Math(" + ", " + ")) + size
    return total


def _product(expr: Expr) -> tuple[bool, Math]:
    """Whether a minus sign leads, and the rest: a fraction, then factors that read better beside it."""
    negative, above, below, beside = False, [], [], []
    for factor in _factors(expr):
        if factor.is_Rational:
            negative ^= factor.p < 0
            above += [sympy.Integer(abs(factor.p))] * (abs(factor.p) != 1)
            below += [sympy.Integer(factor.q)] * (factor.q != 1)
        elif _is_reciprocal(factor):
            below.append(
                factor.base if factor.exp == -1 else sympy.Pow(factor.base, -factor.exp, evaluate=False)
            )
        elif (factor.is_Pow and factor.base.is_Mul | factor.base.is_Rational) or factor in _BESIDE:
            beside.append(factor)
        else:
            above.append(factor)
    if not below:
        alone = len(above) == 1 and not beside and isinstance(above[0], sympy.log)
        return negative, formula(above[0]) if alone else _row(above + beside)
    top, bottom = _row(above), _row(below)
    simple = len(below) == 1 and not (below[0].is_Add or _is_compound(below[0]))
    top_text = _wrapped(top).text if len(above) == 1 and above[0].is_Add else top.text
    fraction = Math(
        f"{top_text}/{(bottom if simple else _wrapped(bottom)).text}",
        rf"\frac{{{top.latex}}}{{{bottom.latex}}}",
    )
    if beside:
        fraction = fraction.inside("(@)·", "@") + _row(beside)
    return negative, fraction


def _is_compound(expr: Expr) -> bool:
    return bool(expr.is_Mul or _is_reciprocal(expr) or (expr.is_Rational and not _is_atom(expr)))


def _row(factors: list[Expr]) -> Math:
    """Factors side by side."""
    if len(factors) == 1 and not factors[0].is_Integer:
        return formula(factors[0], factor=True)
    row, before = Math("1", "1"), None
    for factor in factors:
        if factor.is_Integer and factor >= 0:
            shown = _integer(int(factor))
        else:
            shown = formula(factor, factor=True)
            shown = _wrapped(shown) if factor.is_Add or _is_compound(factor) else shown
        if before is None:
            row = shown
        elif shown.text[0].isdigit():
            row += Math("·", r" \cdot ") + shown
        else:
            touching = before.is_Integer and not factor.is_Function and _is_atom(before)
            row += Math("" if touching else "·", r"\,") + shown
        before = factor
    return row


def _integer(n: int) -> Math:
    """In full, but for a long run of zeros at its end."""
    text = digits(n)
    head = text.rstrip("0")
    if (zeros := len(text) - len(head)) < 30:
        return Math(text, text)
    power = Math(f"10^{zeros}", f"10^{{{zeros}}}")
    return power if head == "1" else Math(f"{head}·", rf"{head} \cdot ") + power


def _power(base: Expr, exponent: Expr) -> Math:
    if exponent == sympy.S.Half:
        return formula(base).inside("√(@)", r"\sqrt{@}")
    low, high = formula(base), formula(exponent)
    low = low if _is_atom(base) else _wrapped(low)
    if re.fullmatch(r"[0-9]+|m", high.text):
        text = high.text.translate(_SUPERSCRIPTS)
    else:
        text = "^" + (high if _is_atom(exponent) or exponent.func in _BRACKETS else _wrapped(high)).text
    return Math(low.text + text, f"{{{low.latex}}}^{{{high.latex}}}")
