"""Formulas from text or from sympy. Text is parsed into a syntax tree and never run."""

import ast
import re
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

import sympy

from exact.errors import InputError, TooLarge
from symbolic.prover.relations import SIGNS, ZERO, Expr, Kind, Link, Relation, substitute

MAX_NODES = 400
MAX_DEPTH = 60
MAX_DIGITS = 1000

_SPELLING = str.maketrans(
    {"^": "**", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "·": "*", "×": "*"}
    | dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True))
)
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹ᵐ", "0123456789m")
_POWER = re.compile(r"(?<!ᵐ)(?:[⁰¹²³⁴-⁹]++|ᵐ)(?![⁰¹²³⁴-⁹ᵐ])")
_ALIASES = {"ε": "epsilon", "eps": "epsilon"}
_COMPARISONS = {ast.Lt: "<", ast.LtE: "<=", ast.Eq: "==", ast.NotEq: "!=", ast.GtE: ">=", ast.Gt: ">"}
_UNARY = {
    "log": sympy.log, "ln": sympy.log, "exp": sympy.exp, "ceil": sympy.ceiling, "ceiling": sympy.ceiling,
    "floor": sympy.floor, "abs": sympy.Abs,
}  # fmt: skip
_EXTREMES = {"min": sympy.Min, "max": sympy.Max}
_ALLOWED = (
    sympy.Add,
    sympy.Mul,
    sympy.Pow,
    sympy.Symbol,
    sympy.Rational,
    *_UNARY.values(),
    *_EXTREMES.values(),
)
_GRAMMAR = "numbers, names, + - * / ^, log, exp, sqrt, ceil, floor, abs, min and max"
_ASSUMPTIONS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}


def read_link(
    statement: object,
    hypotheses: object = (),
    name: str = "",
    reason: str = "",
    integers: object = (),
    kind: Kind = "algebraic",
) -> Link:
    """A link from text or sympy relations. What sympy assumes of a symbol becomes a hypothesis."""
    stated = read_relations(statement)
    if len(stated) != 1:
        raise InputError(f"a link states one relation, and {statement} has {len(stated)}")
    given = [relation for item in _listed(hypotheses) for relation in read_relations(item)]
    names = re.findall(r"[^\s,]+", integers) if isinstance(integers, str) else map(str, _listed(integers))
    whole = {_symbol(text.translate(_SPELLING)) for text in names}

    assumed = sorted(set().union(*(r.symbols for r in (*stated, *given))), key=sympy.default_sort_key)
    plain = {symbol: _symbol(symbol.name) for symbol in assumed}
    for symbol in assumed:
        given += _assumed(symbol, plain[symbol])
    whole |= {plain[symbol] for symbol in assumed if symbol.is_integer}
    first, *rest = (relation.put(plain) for relation in (*stated, *given))
    return Link(first, tuple(dict.fromkeys(rest)), str(name), str(reason), frozenset(whole), kind)


def read_relations(value: object) -> list[Relation]:
    """`0 < x < 1` is two relations. So is `x > 0, y > 0`."""
    if isinstance(value, Relation):
        return [value]
    if isinstance(value, str):
        return _parse(value)
    if isinstance(value, sympy.And):
        return [relation for part in value.args for relation in read_relations(part)]
    if isinstance(value, sympy.Rel) and value.rel_op in SIGNS:
        return [Relation(_checked(value.lhs), value.rel_op, _checked(value.rhs))]
    if value is sympy.true or value is sympy.false:  # sympy settled it from the symbols' assumptions.
        return [Relation(ZERO, "==" if value else "!=", ZERO)]
    hint = " Between sympy expressions, write sympy.Eq(a, b) for a == b." if isinstance(value, bool) else ""
    raise InputError(f"expected a relation such as 'q >= 2*d', as text or from sympy, not {value!r}.{hint}")


def _listed(value: object) -> list[object]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _symbol(name: str) -> Expr:
    return sympy.Symbol(_ALIASES.get(name, name))


def _assumed(symbol: Expr, plain: Expr) -> list[Relation]:
    """The hypothesis in a symbol's sign. An assumption that no hypothesis can say is refused, not dropped."""
    sign = next((key for key in _ASSUMPTIONS if getattr(symbol, f"is_{key}")), None)
    kept = {key: True for key in (sign, "integer" if symbol.is_integer else "real") if key}
    understood = sympy.Symbol("x", **kept).assumptions0
    if isinstance(symbol, sympy.Dummy) or not symbol.assumptions0.items() <= understood.items():
        raise InputError(f"{symbol} must be a named symbol, real or integer, with at most its sign assumed")
    return [Relation(plain, _ASSUMPTIONS[sign], ZERO)] if sign else []


def _checked(expr: Expr) -> Expr:
    expr = substitute(expr, {sympy.E: sympy.exp(1, evaluate=False)})
    pending = [(expr, 0)]
    for term, depth in pending:
        if term.is_Float:
            raise InputError(f"{term} is a float, and may be rounded. Use sympy.Rational, or write text")
        if not isinstance(term, _ALLOWED):
            raise InputError(f"cannot reason about {term}: a formula may use {_GRAMMAR}")
        if depth > MAX_DEPTH or len(pending) > MAX_NODES:
            raise TooLarge(f"a formula may have {MAX_NODES} parts, nested {MAX_DEPTH} deep. Split the link.")
        pending += [(arg, depth + 1) for arg in term.args]
    return expr


def _parse(text: str) -> list[Relation]:
    source = re.sub(r"(?<![<>=!])=(?!=)", "==", " ".join(text.translate(_SPELLING).split()))
    source = _POWER.sub(lambda power: f"**({power[0].translate(_RAISED)})", source)
    # Python would read qⁿ as the name qn, and drop whatever follows a #.
    if stray := next((c for c in source if c == "#" or unicodedata.category(c) == "Lm"), None):
        raise InputError(f"cannot read {stray!r} in {text!r}. Write powers as q^n, and names as p_m")
    try:
        return list(_relations(ast.parse(source, mode="eval").body, source))
    except SyntaxError:
        raise InputError(
            f"cannot read {text!r}. Write a relation such as 'q >= 2*d^2', with every *"
        ) from None
    except RecursionError:
        raise TooLarge(f"a formula may be nested {MAX_DEPTH} deep. Split the link.") from None


def _relations(node: ast.expr, source: str) -> Iterator[Relation]:
    match node:
        case ast.Tuple(elts=parts) | ast.BoolOp(op=ast.And(), values=parts):
            for part in parts:
                yield from _relations(part, source)
        case ast.Compare() if all(type(op) in _COMPARISONS for op in node.ops):
            sides = [_checked(_formula(side, source)) for side in (node.left, *node.comparators)]
            for op, (left, right) in zip(node.ops, pairwise(sides), strict=True):
                yield Relation(left, _COMPARISONS[type(op)], right)
        case _:
            raise InputError(f"{ast.unparse(node)!r} is not a relation: use one of < <= = != >= >")


def _formula(node: ast.expr, source: str) -> Expr:
    match node:
        case ast.Name(id=name):
            return _symbol(name)
        case ast.Constant(value=value) if type(value) in (int, float):
            written = Decimal(value if type(value) is int else ast.get_source_segment(source, node) or "")
            if abs(written.adjusted()) > MAX_DIGITS:
                raise TooLarge(f"a number in a formula may have {MAX_DIGITS} digits.")
            return sympy.Rational(*Fraction(written).as_integer_ratio())
        case ast.UnaryOp(op=ast.UAdd()):
            return _formula(node.operand, source)
        case ast.UnaryOp(op=ast.USub()):
            operand = _formula(node.operand, source)
            return -operand if operand.is_Rational else sympy.Mul(-1, operand, evaluate=False)
        case ast.BinOp(op=ast.Add() | ast.Sub() | ast.Mult() | ast.Div() | ast.Pow()):
            return _combine(_formula(node.left, source), node.op, _formula(node.right, source))
        case ast.Call(func=ast.Name(id=name), keywords=[]):
            args = [_formula(arg, source) for arg in node.args]
            if name.lower() in _UNARY and len(args) == 1:
                return _UNARY[name.lower()](*args, evaluate=False)
            if name == "sqrt" and len(args) == 1:
                return sympy.Pow(*args, sympy.S.Half, evaluate=False)
            if name.lower() in _EXTREMES and len(args) > 1:
                return _EXTREMES[name.lower()](*args, evaluate=False)
    raise InputError(f"cannot read {ast.unparse(node)!r}: a formula may use {_GRAMMAR}, with every * written")


def _combine(a: Expr, op: ast.operator, b: Expr) -> Expr:
    if isinstance(op, ast.Pow):
        return sympy.Pow(a, b, evaluate=False)
    if isinstance(op, ast.Add | ast.Sub):
        term = b if isinstance(op, ast.Add) else sympy.Mul(-1, b, evaluate=False)
        return sympy.Add(*sympy.Add.make_args(a), term, evaluate=False)
    if isinstance(op, ast.Div):
        if a.is_Rational and b.is_Rational and b != 0:
            return a / b
        b = sympy.Pow(b, -1, evaluate=False)
    return sympy.Mul(*sympy.Mul.make_args(a), b, evaluate=False)
