"""From a syntax tree to formulas, with nothing simplified."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import Any, TypeAlias

import sympy

from exact.errors import InputError, TooLarge
from symbolic.prover.notation import ALLOWED, NAMES, parse, plain
from symbolic.prover.relations import Expr, Relation

Node: TypeAlias = Any
"""A lark tree, whose children are trees and tokens."""

MAX_DIGITS = 1000

UNARY = {
    "log": sympy.log, "ln": sympy.log, "exp": sympy.exp, "ceil": sympy.ceiling, "ceiling": sympy.ceiling,
    "floor": sympy.floor, "abs": sympy.Abs,
}  # fmt: skip
EXTREMES = {"min": sympy.Min, "max": sympy.Max}

_ALIASES = {"eps": "epsilon", "ε": "epsilon", "ρ": "rho", "p_{m-1}": "p_prev"}
_WORDS = {"TV", *_ALIASES, *NAMES}
"""Never a product of letters."""
_LETTER = re.compile(r"[^\W\d_](?:[0-9]*_.*|[0-9]*)")
"""One letter, with any subscript."""


def symbol(name: str, names: Iterable[str] = ()) -> Expr:
    """B2, B_2, B_{2} and B₂ are one symbol. It takes the first of its spellings among `names`, if any."""
    name = name if name.isascii() and "\\" not in name else plain(name)
    name = re.sub(r"^(\w)_\{([0-9]+)\}$", r"\1\2", name.replace(" ", ""))
    name = re.sub(r"_\{(\w+)\}", r"_\1", name)
    name = _ALIASES.get(name, name)
    return sympy.Symbol(min((other for other in names if _loosely(other) == _loosely(name)), default=name))


def _loosely(name: str) -> str:
    return re.sub(r"^(\w)_([0-9]+)$", r"\1\2", name)


def names_in(text: str) -> set[str]:
    """The names that a text uses, before any is split because of other names."""
    reader = Reader(text, frozenset())
    return {x.name for node in reader.tree.find_data("name") for x in reader.factors(node)}


class Reader:
    """Reads one text. A run of letters is a product if each is among `names`, and otherwise one name."""

    def __init__(self, text: str, names: frozenset[str]) -> None:
        self.text, self.names = text, names
        self.tree, self.source = parse(text)

    def relations(self) -> tuple[list[Relation], list[Relation]]:
        """Those that are stated, and those that are given."""
        stated, *given = (list(self._relations(part)) for part in self.tree.children)
        return stated, given[0] if given else []

    def _relations(self, node: Node) -> Iterator[Relation]:
        waiting: list[Expr] = []  # The a and b of `a, b, c > 0`.
        for chain in node.children:
            for middle in chain.children[2:-1:2]:
                self._check_not_two_relations(middle)
            sides, signs = list(map(self.formula, chain.children[::2])), chain.children[1::2]
            if not signs and sides[0].is_Symbol and chain is not node.children[-1]:
                waiting += sides
                continue
            if not signs or (waiting and not sides[0].is_Symbol):
                lone = waiting[0] if signs else self._written(chain)
                raise InputError(f"'{lone}' is not a relation: use one of < <= = != >= >")
            for first in (*waiting, sides[0]):
                for sign, (left, right) in zip(signs, pairwise([first, *sides[1:]]), strict=True):
                    yield Relation(left, "==" if sign == "=" else str(sign), right)
            waiting = []

    def formula(self, node: Node) -> Expr:
        return reduce(_times, self.factors(node))

    def factors(self, node: Node) -> list[Expr]:
        """The factors that stand side by side in `node`. Mostly there is just one."""
        match node.data, node.children:
            case "name", [token]:
                return self._letters(token)
            case "product" | "bare", parts:
                self._check_product(parts)
                return [factor for part in parts for factor in self.factors(part)]
            case "tight", [base]:
                return self.factors(base)
            case "raised" | "tight", [base, exponent]:
                *before, last = self.factors(base)
                return [*before, sympy.Pow(last, self.formula(exponent), evaluate=False)]
            case "sign", [sign, operand]:
                first, *rest = self.factors(operand)
                return [first if sign == "+" else -first if first.is_Rational else _negative(first), *rest]
        return [self._single(node)]

    def _single(self, node: Node) -> Expr:
        match node.data, node.children:
            case "number", [token]:
                if len(token) > MAX_DIGITS or not re.fullmatch(
                    r"[0-9.]+([eE][-+]?0*([0-9]{1,3}|1000))?", token
                ):
                    raise TooLarge(f"a number in a formula may have {MAX_DIGITS} digits.")
                return sympy.Rational(*Fraction(Decimal(str(token))).as_integer_ratio())
            case "operation", [left, "*", right]:
                return reduce(_times, self.factors(right), self.formula(left))
            case "operation", [left, "/", right]:
                return self._quotient(node, self.formula(left), self.factors(right))
            case "operation", [left, sign, right]:
                term = self.formula(right) if sign == "+" else _negative(self.formula(right))
                return sympy.Add(*sympy.Add.make_args(self.formula(left)), term, evaluate=False)
            case "call", [function, inner]:
                arguments = inner.children if inner.data == "arguments" else [inner]
                return self._call(function, list(map(self.formula, arguments)))
        arguments = list(map(self.formula, node.children))
        if node.data == "root":
            *degree, base = arguments
            return sympy.Pow(base, _over(sympy.S.One, *degree or [sympy.Integer(2)]), evaluate=False)
        if node.data == "fraction":
            return _over(*arguments)
        return arguments[0] if node.data == "group" else self._call(node.data, arguments)

    def _call(self, written: str, arguments: list[Expr]) -> Expr:
        name = written.lower()
        if base := re.fullmatch(r"log_?\{?([^_]+?)\}?", written):
            (relation,), _ = Reader(f"{base[1]} > 0", self.names).relations()
            name, arguments = "log", [*arguments, relation.left]
        match name, arguments:
            case "log", [x, b]:
                return _over(sympy.log(x, evaluate=False), sympy.log(b, evaluate=False))
            case "sqrt", [x]:
                return sympy.Pow(x, sympy.S.Half, evaluate=False)
            case _, [x] if name in UNARY:
                return UNARY[name](x, evaluate=False)
            case _, [_, _, *_] if name in EXTREMES:
                return EXTREMES[name](*arguments, evaluate=False)
        raise InputError(f"cannot read {self.text!r}: {written} has the wrong number of arguments")

    def _letters(self, token: Node) -> list[Expr]:
        whole = symbol(token.strip("⟦⟧"), self.names)
        if token.type == "WORD" or whole.name in _WORDS:
            return [whole]
        letters = [symbol(letter, self.names) for letter in _LETTER.findall(token)]
        known = all(letter.name in self.names for letter in letters)
        return letters if known or "ε" in token or ("\\" in self.text and len(letters) <= 3) else [whole]

    def _check_product(self, parts: list[Node]) -> None:
        """Refuse `sin x`, `x 2` and the like, which are hardly meant as products."""
        for before, part in pairwise(parts):
            if before.data == "tight":
                before = before.children[-1]
            if before.data == "name" and (word := before.children[0]).type == "NAME":
                *_, last = self._letters(word)
                if not (last.name in _WORDS or _LETTER.fullmatch(last.name)):
                    raise InputError(
                        f"cannot read {word} in {self.text!r}: a formula may use {ALLOWED}. For a product, write *"
                    )
            if (part.children[0] if part.data == "raised" else part).data == "number":
                raise InputError(f"cannot read {self.text!r}: put * before {self._written(part)}")

    def _check_not_two_relations(self, middle: Node) -> None:
        """`x > 1 y > 2` probably lacks a comma, and does not mean x > 1·y > 2."""
        for product in middle.find_data("product") if "\\" not in self.text else ():
            for before, part in pairwise(product.children):
                if before.meta.end_pos < part.meta.start_pos and part.data in ("name", "raised"):
                    raise InputError(f"{self._written(product)!r} is ambiguous: write a comma, or *")

    def _quotient(self, node: Node, above: Expr, below: list[Expr]) -> Expr:
        """q/2d² divides by all of 2d². But 1/2d and a/b (c + d) are meant in either way."""
        tight = re.fullmatch(r"[-\w.^{}]+", self._written(node.children[-1]))
        if len(below) > 1 and (not tight or (above.is_Rational and below[0].is_Rational)):
            raise InputError(
                f"{self._written(node)!r} is ambiguous: put the denominator in brackets, or write *"
            )
        return _over(above, reduce(_times, below))

    def _written(self, node: Node) -> str:
        return self.source[node.meta.start_pos : node.meta.end_pos]


def _negative(x: Expr) -> Expr:
    return sympy.Mul(-1, x, evaluate=False)


def _times(a: Expr, b: Expr) -> Expr:
    return sympy.Mul(*sympy.Mul.make_args(a), b, evaluate=False)


def _over(a: Expr, b: Expr) -> Expr:
    return (
        a / b if a.is_Rational and b.is_Rational and b != 0 else _times(a, sympy.Pow(b, -1, evaluate=False))
    )
