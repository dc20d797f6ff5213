"""Relations between formulas, and the links of a proof.

Formulas are sympy trees kept as they were written. sympy would turn x/x into 1 and lose the division by zero,
so nothing here lets it evaluate. Symbols carry no assumptions: all that is known of them is a hypothesis.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from textwrap import shorten
from typing import Any, Literal, TypeAlias

import sympy

from exact.errors import TooLarge
from exact.rationals import digits
from exact.shown import Shown

Expr: TypeAlias = Any
"""A sympy expression. sympy ships no usable types."""

LinkKind = Literal["algebraic", "probabilistic"]

SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
"""The signs of left − right that each relation allows."""

ZERO = sympy.Integer(0)
MAX_EXPONENT = 100


@dataclass(frozen=True)
class Relation:
    left: Expr
    relation: str
    right: Expr

    def __repr__(self) -> str:
        return f"{written(self.left)} {self.relation} {written(self.right)}"

    @property
    def symbols(self) -> frozenset[Expr]:
        return frozenset(self.left.free_symbols | self.right.free_symbols)

    def ascending(self) -> "Relation":
        """The same relation with its smaller side on the left."""
        if self.relation[0] != ">":
            return self
        return Relation(self.right, self.relation.replace(">", "<"), self.left)

    def put(self, values: Mapping[Expr, Expr]) -> "Relation":
        return Relation(substitute(self.left, values), self.relation, substitute(self.right, values))


@dataclass(frozen=True)
class Link(Shown):
    """One line of a proof: `statement` holds wherever `hypotheses` do. Symbols are real, or in `integers`."""

    statement: Relation
    hypotheses: tuple[Relation, ...] = ()
    name: str = ""
    reason: str = ""
    integers: frozenset[Expr] = frozenset()
    kind: LinkKind = "algebraic"

    def __repr__(self) -> str:
        return f"Link({shorten(repr(self.statement), 80, placeholder=' …')!r})"

    @property
    def left(self) -> Expr:
        return self.statement.left

    @property
    def right(self) -> Expr:
        return self.statement.right

    @property
    def claim(self) -> tuple[Relation, frozenset[Relation]]:
        """What the link says, apart from how it is worded."""
        return self.statement.ascending(), frozenset(h.ascending() for h in self.hypotheses)

    @property
    def symbols(self) -> list[Expr]:
        return sorted(self.statement.symbols.union(*(h.symbols for h in self.hypotheses)), key=str)


def written(expr: Expr) -> str:
    """Text that sympy reads back.

    sympy's own printer cannot be given unevaluated trees: it writes −1/(x·y) as -1*1/x*y, and computes each
    constant, however large or undefined, to sort the terms.
    """

    def tight(part: Expr) -> str:
        compound = (
            part.is_Add or part.is_Mul or part.is_Pow or (part.is_Rational and (part < 0 or part.q > 1))
        )
        return f"({written(part)})" if compound else written(part)

    def factor(part: Expr) -> str:
        return tight(part) if part.is_Add else written(part)

    if expr.is_Rational:
        return digits(expr)
    if expr.is_Add:
        return " + ".join(map(written, expr.args)).replace("+ -", "- ")
    parts = sympy.Mul.make_args(expr)
    below = [part for part in parts if part.is_Pow and part.exp == -1]
    if expr.is_Mul or below:
        above = "*".join(factor(part) for part in parts if part not in below) or "1"
        return re.sub(r"^(-?)1\*(?!\*)", r"\1", above) + "".join(f"/{tight(part.base)}" for part in below)
    if expr.is_Pow:
        return f"{tight(expr.base)}**{tight(expr.exp)}"
    return f"{expr.func.__name__}({', '.join(map(written, expr.args))})" if expr.args else str(expr)


def substitute(expr: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """`expr` with `values` put in, and nothing simplified."""
    if expr in values or not expr.args:
        return values.get(expr, expr)
    return expr.func(*(substitute(arg, values) for arg in expr.args), evaluate=False)


def evaluated(expr: Expr) -> Expr:
    """`expr` as sympy would have built it. Equal to `expr` wherever that is defined."""
    args = list(map(evaluated, expr.args))
    if expr.is_Pow and args[1].is_Rational and abs(args[1]) > MAX_EXPONENT:
        raise TooLarge(f"cannot work out {written(expr)}: an exponent may be at most {MAX_EXPONENT}.")
    return expr.func(*args) if args else expr


def minus(a: Expr, b: Expr) -> Expr:
    negative = sympy.Mul(-1, b, evaluate=False)
    return a if b == 0 else negative if a == 0 else sympy.Add(a, negative, evaluate=False)


def domain(relations: Iterable[Relation], *, necessary: bool = False) -> Iterator[Relation]:
    """Conditions under which every term is defined, innermost first.

    A power with a symbolic exponent is defined if its base is positive, but also at (−1)². So that condition
    must be proved of a statement, and is left out of what a hypothesis implies (`necessary`).
    """
    for relation in relations:
        for side in (relation.left, relation.right):
            for term in sympy.postorder_traversal(side):
                if isinstance(term, sympy.log):
                    yield Relation(term.args[0], ">", ZERO)
                elif term.is_Pow and term.exp.is_Integer:
                    if term.exp < 0:
                        yield Relation(term.base, "!=", ZERO)
                elif term.is_Pow and term.exp.is_Rational:
                    yield Relation(term.base, ">=" if term.exp > 0 else ">", ZERO)
                elif term.is_Pow and not necessary:
                    yield Relation(term.base, ">", ZERO)
