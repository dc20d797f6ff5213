"""Claims typed as text, such as `t_mix(1/4) <= 2*k`. They are parsed against a whitelist and never run.

The verifier evaluates them with code of its own, so that a fault here cannot confirm itself.
"""

import ast
import difflib
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from exact.errors import InputError
from sweepcheck.searching import enclosures
from sweepcheck.searching.enclosures import Enclosure, Undecided, corners
from sweepcheck.searching.quantities import QUANTITIES, Kind

MAX_LENGTH = 300
FUNCTIONS = {"min": range(2, 7), "max": range(2, 7), "floor": (1,), "ceil": (1,), "log": (1,)}
_SPELLINGS = str.maketrans({"^": "**", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "·": "*"})
_HINTS = {
    "[^<>=!]=[^=]": "Write == for equality",
    r"&&|\|\||!(?!=)": "Write and, or, not",
    "ε": "Put a number in place of ε, as in t_mix(1/4)",
    r"[0-9)] ?[a-z(]|[a-z] [a-z]": "Write products with *",
}
_NUMBER = r"[0-9.]+([eE][-+]?[0-9]{1,4})?"
_ARITHMETIC = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.Pow: "pow"}
_COMPARISONS = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge", ast.Eq: "eq", ast.NotEq: "ne"}


@dataclass(frozen=True)
class Expression:
    """`tree` is the whole of `source`, or one of the parts that `and` joins in it."""

    source: str
    tree: ast.expr

    def __str__(self) -> str:
        return _segment(self.source, self.tree)

    @cached_property
    def names(self) -> set[str]:
        return {node.id for node in ast.walk(self.tree) if isinstance(node, ast.Name)} - FUNCTIONS.keys()

    def conjuncts(self) -> list["Expression"]:
        if isinstance(self.tree, ast.BoolOp) and isinstance(self.tree.op, ast.And):
            return [part for node in self.tree.values for part in Expression(self.source, node).conjuncts()]
        return [self]

    def value(self, quantity: Callable[..., Enclosure]) -> Enclosure:
        """`quantity(name, *arguments)` gives the value of each name."""
        try:
            return self._value(self.tree, quantity)
        except InputError as error:
            raise enclosures.NoValue(f"{self} has no value here: {error}") from None
        except Undecided as error:
            raise type(error)(f"{self} has no value here: {error}") from None

    def _value(self, node: ast.expr, quantity: Callable[..., Enclosure]) -> Enclosure:
        def value(part: ast.expr) -> Enclosure:
            return self._value(part, quantity)

        match node:
            case ast.Name(name):
                return quantity(name)
            case ast.Call(ast.Name(name), parts) if name in FUNCTIONS:
                return enclosures.FUNCTIONS[name](*map(value, parts))
            case ast.Call(ast.Name(name), [part]):
                if not (argument := value(part)).exact or not isinstance(argument.low, Fraction):
                    raise Undecided(f"the argument of {name} is not an exact number")
                return quantity(name, argument.low)
            case ast.UnaryOp(sign, part):
                return corners(operator.not_, value(part)) if isinstance(sign, ast.Not) else -value(part)
            case ast.BinOp(left, sign, right):
                return enclosures.ARITHMETIC[_ARITHMETIC[type(sign)]](value(left), value(right))
            case ast.Compare(left, signs, parts):
                pairs = zip(signs, pairwise(map(value, [left, *parts])), strict=True)
                links = [enclosures.COMPARISONS[_COMPARISONS[type(sign)]](*pair) for sign, pair in pairs]
                return corners(min, links[0], *links)
            case ast.BoolOp(sign, [first, *parts]):
                result, either = value(first), isinstance(sign, ast.Or)
                for part in parts:
                    if result.low == result.high == either:  # The other parts cannot change that.
                        break
                    result = corners(max if either else min, result, value(part))
                return result
        return Enclosure.of(Fraction(_segment(self.source, node)))


def parse(text: str, kind: Kind = "truth") -> Expression:
    source = " ".join(text.translate(_SPELLINGS).split())
    if len(source) > MAX_LENGTH:
        raise InputError(f"an expression may have at most {MAX_LENGTH} characters")
    try:
        tree = ast.parse(source.encode("ascii"), mode="eval").body
    except (SyntaxError, ValueError, MemoryError):
        hint = next((f" {hint}." for pattern, hint in _HINTS.items() if re.search(pattern, source)), "")
        raise InputError(f"cannot read {text!r} as an expression.{hint} {vocabulary()}") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id not in (known := [*QUANTITIES, *FUNCTIONS]):
            guess = "".join(f" Is it {name}?" for name in difflib.get_close_matches(node.id, known, 1))
            raise InputError(f"{node.id!r} is not a known name.{guess} {vocabulary()}")
    _require(source, tree, kind)
    return Expression(source, tree)


def vocabulary() -> str:
    names = (quantity.usage for quantity in QUANTITIES.values())
    return f"The names are {', '.join(names)}; the functions are {', '.join(FUNCTIONS)}"


def _segment(source: str, node: ast.expr) -> str:
    return source[node.col_offset : node.end_col_offset]


def _require(source: str, node: ast.expr, kind: Kind) -> None:
    if _kind(source, node) != kind:
        wanted = "true or false, such as a comparison" if kind == "truth" else "a number"
        raise InputError(f"{_segment(source, node)!r} stands where something is needed that is {wanted}")


def _kind(source: str, node: ast.expr) -> Kind:
    """Whether the node is a number or a truth value. Anything that is not listed here is refused."""

    def takes(parts: list[ast.expr], each: Kind, result: Kind) -> Kind:
        for part in parts:
            _require(source, part, each)
        return result

    match node:
        case ast.Constant() if re.fullmatch(_NUMBER, _segment(source, node)):
            return "number"
        case ast.Name(name) if name in QUANTITIES and not QUANTITIES[name].argument:
            return QUANTITIES[name].kind
        case ast.Call(ast.Name(name), [argument], []) if name in QUANTITIES and QUANTITIES[name].argument:
            takes([argument], "number", "number")
            if not (part := Expression(source, argument)).names:
                QUANTITIES[name].read(_constant(part))
            return "number"
        case ast.Call(ast.Name(name), arguments, []) if len(arguments) in FUNCTIONS.get(name, ()):
            return takes(arguments, "number", "number")
        case ast.Name(name) | ast.Call(ast.Name(name)):
            usage = (
                QUANTITIES[name].usage
                if name in QUANTITIES
                else f"{name}({', '.join('xy'[: FUNCTIONS[name][0]])})"
            )
            raise InputError(f"{_segment(source, node)!r} must be written like {usage}")
        case ast.UnaryOp(ast.USub(), operand):
            return takes([operand], "number", "number")
        case ast.BinOp(left, ast.Pow(), right):
            takes([left, right], "number", "number")
            if not (power := Expression(source, right)).names and _constant(power).denominator != 1:
                raise InputError(
                    f"{_segment(source, node)!r} is not a whole power. For a root, raise the other side"
                )
            return "number"
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div(), right):
            return takes([left, right], "number", "number")
        case ast.UnaryOp(ast.Not(), operand):
            return takes([operand], "truth", "truth")
        case ast.BoolOp(_, values):
            return takes(values, "truth", "truth")
        case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]):
            return takes([right], _kind(source, left), "truth")
        case ast.Compare(left, signs, others) if len(signs) <= 6 and {*map(type, signs)} <= {*_COMPARISONS}:
            return takes([left, *others], "number", "truth")
    raise InputError(
        f"{_segment(source, node)!r} is not allowed. An expression holds numbers, names, + - * / **, "
        f"comparisons, and, or, not. {vocabulary()}"
    )


def _constant(part: Expression) -> Fraction:
    """The value of a part with no names, so that `t_mix(2)` is refused at once and not on each instance."""
    try:
        return Fraction(part.value(Enclosure.of).low)
    except Undecided as error:
        raise InputError(str(error)) from None
