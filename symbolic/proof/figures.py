"""A derivation with numbers put in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

import sympy

from symbolic.proof.arguments import m0
from symbolic.proof.solving import Solution
from symbolic.prover.points import (
    PRECISION,
    Assignment,
    Figure,
    Undefined,
    Unsettled,
    Value,
    figure,
    holds,
    satisfies,
    value,
)
from symbolic.prover.relations import Expr, Link, Relation

SHORT = 100
"""A power of more bits than this stays a power."""


@dataclass(frozen=True)
class Filled:
    """A statement with the numbers in it, and the value of each side that has one.

    `true` is None while symbols remain, and between two irrational sides that no ball can tell apart.
    """

    statement: Relation
    left: Figure | None
    right: Figure | None
    true: bool | None
    undefined: bool


@dataclass(frozen=True)
class Numbers:
    """`unmet` lists the hypotheses that the values break. The last four fields need all of k, d, q and ε.

    `steps` is the floor of `bound`, and `sweeps` the ceiling of `m0`. Both are exact.
    """

    values: dict[str, Fraction]
    unmet: tuple[Relation, ...]
    links: dict[str, Filled]
    distance: Expr
    m0: Figure | None = None
    sweeps: int | None = None
    bound: Figure | None = None
    steps: int | None = None


def put_numbers(solution: Solution, links: Iterable[Link], values: Mapping[Expr, Fraction]) -> Numbers:
    given = {str(x): number for x, number in values.items()}
    unmet = tuple(
        h for h in solution.hypotheses if h.symbols <= values.keys() and not satisfies((h,), values)
    )
    point = with_sweeps(solution, values)
    filled = {link.name: fill(link.statement, point) for link in links}
    distance = _folded(solution.distance(), values)
    if m0 not in point:
        return Numbers(given, unmet, filled, distance)
    precision = _precision(point)
    sweeps, steps = (value(x, point, precision) for x in _roundings(solution))
    assert isinstance(sweeps, Fraction) and isinstance(steps, Fraction)
    real, bound = (figure(x, point, precision) for x in (m0, solution.steps))
    return Numbers(given, unmet, filled, distance, real, int(sweeps), bound, int(steps))


def with_sweeps(solution: Solution, values: Mapping[Expr, Fraction]) -> dict[Expr, Value]:
    """The values and, where it is defined, m0: exactly, or closely enough to round it and the bound."""
    if not solution.bound.free_symbols <= values.keys():
        return dict(values)
    precision = _precision(values)
    while precision < 2**22:
        try:
            point = {**values, m0: value(solution.sweeps, values, precision)}
            for rounding in _roundings(solution):
                value(rounding, point, precision)
            return point
        except Undefined:
            break
        except Unsettled:
            precision *= 4
    return dict(values)


def _roundings(solution: Solution) -> tuple[Expr, Expr]:
    return sympy.ceiling(m0, evaluate=False), sympy.floor(solution.steps, evaluate=False)


def _precision(point: Assignment) -> int:
    """Enough for the sizes of the numbers, and for the accuracy of any ball among them."""
    exact = [x for x in point.values() if isinstance(x, Fraction)]
    bits = max((x.bits() for x in point.values() if not isinstance(x, Fraction)), default=0)
    return max(PRECISION + 2 * max((x.numerator.bit_length() for x in exact), default=0), 2 * bits)


def fill(statement: Relation, point: Assignment) -> Filled:
    sides, precision = (statement.left, statement.right), _precision(point)
    left, right = (figure(x, point, precision) if x.free_symbols <= point.keys() else None for x in sides)
    true, undefined = None, False
    if statement.symbols <= point.keys():
        try:
            true = holds(statement, point)
        except ArithmeticError as error:
            undefined = isinstance(error, Undefined)
    folded = Relation(_folded(statement.left, point), statement.relation, _folded(statement.right, point))
    return Filled(folded, left, right, true, undefined)


def _folded(expr: Expr, point: Assignment) -> Expr:
    """`expr` with each part that has a rational value replaced by it."""
    if expr.free_symbols <= point.keys():
        x = figure(expr, point, _precision(point))
        if isinstance(x, Fraction) and not (expr.has(m0) and x.denominator.bit_length() > SHORT):
            return sympy.Rational(x.numerator, x.denominator)
    args = [_folded(arg, point) for arg in expr.args]
    if expr.is_Add or expr.is_Mul:
        args = [part for arg in args for part in expr.func.make_args(arg)]
        number = expr.func(*(arg for arg in args if arg.is_Rational))
        args = [number] * (number != expr.func.identity) + [arg for arg in args if not arg.is_Rational]
    return expr.func(*args, evaluate=False) if args else expr
