"""A formula's value at a point: a fraction where it can be had, and otherwise a ball that contains it."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

import sympy
from flint import arb, ctx, fmpq, fmpz

from exact.rationals import fraction, to_fmpq
from symbolic import reals
from symbolic.prover.equality import is_exactly
from symbolic.prover.relations import SIGNS, Expr, Relation, minus

Value: TypeAlias = Fraction | arb
Assignment = Mapping[Expr, Value]

PRECISION = 192
MAX_BITS = 10**6
"""An enclosure longer than this is not written out."""
MAX_POWER_BITS = 10**5
"""A power longer than this is enclosed."""
MAX_FOLDED_BITS = 4000


class Undefined(ArithmeticError):
    """The formula has no real value at the point. The message says why."""


class Unsettled(ArithmeticError):
    """A ball is too wide to tell."""


@dataclass(frozen=True)
class Enclosure:
    """A real number that is known to lie between two fractions."""

    lower: Fraction
    upper: Fraction


Figure: TypeAlias = Fraction | Enclosure


def figure(expr: Expr, point: Assignment, precision: int = PRECISION) -> Figure | None:
    """The value to show to a user, or None where there is none."""
    try:
        x = value(expr, point, precision)
        return x if isinstance(x, Fraction) else Enclosure(*enclosure(x))
    except (Undefined, Unsettled):
        return None


def value(expr: Expr, point: Assignment, precision: int = PRECISION) -> Value:
    with ctx.workprec(precision):
        return _value(expr, dict(point), careful=True)


def holds(relation: Relation, point: Assignment) -> bool:
    """Whether the relation holds at the point. Raises Undefined or Unsettled where there is no answer."""
    allowed = SIGNS[relation.relation]
    with suppress(Unsettled), ctx.workprec(PRECISION):
        known = dict(point)
        return _compare(_value(relation.left, known), _value(relation.right, known)) in allowed
    with ctx.workprec(20 * PRECISION):
        return _compare(_value(minus(relation.left, relation.right), dict(point), careful=True)) in allowed


def folded(relation: Relation) -> Relation:
    """The relation with each constant part that is a fraction of moderate length worked out."""

    def fold(expr: Expr) -> Expr:
        if not expr.args:
            return expr
        x = None if expr.free_symbols else figure(expr, {})
        if (
            isinstance(x, Fraction)
            and x.numerator.bit_length() + x.denominator.bit_length() <= MAX_FOLDED_BITS
        ):
            return sympy.Rational(x.numerator, x.denominator)
        return expr.func(*map(fold, expr.args), evaluate=False)

    return Relation(fold(relation.left), relation.relation, fold(relation.right))


def satisfies(relations: tuple[Relation, ...], point: Assignment) -> bool:
    """Whether every relation is certainly defined and true at the point."""
    try:
        return all(holds(relation, point) for relation in relations)
    except (Undefined, Unsettled):
        return False


def enclosure(x: Value) -> tuple[Fraction, Fraction]:
    if isinstance(x, Fraction):
        return x, x
    if not x.is_finite():
        raise Unsettled
    ends = []
    for mantissa, exponent in (x.mid().man_exp(), x.rad().man_exp()):
        if abs(exponent) > MAX_BITS:
            raise Unsettled
        ends.append(int(mantissa) * Fraction(2) ** int(exponent))
    return ends[0] - ends[1], ends[0] + ends[1]


def ball(x: Value) -> arb:
    return reals.ball(x) if isinstance(x, Fraction) else x


def _compare(a: Value, b: Value = Fraction(0)) -> int:
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        return (a > b) - (a < b)
    if not (ball(a) < ball(b) or ball(a) > ball(b)):
        raise Unsettled
    return 1 if ball(a) > ball(b) else -1


def _value(expr: Expr, known: dict[Expr, Value], careful: bool = False) -> Value:
    """`known` starts as the point, and gains each part. `careful` looks for fractions among the balls."""
    if expr not in known:
        x = known[expr] = _apply(expr, [_value(arg, known, careful) for arg in expr.args])
        if careful and not isinstance(x, Fraction) and x.rad() < 2.0**-100:
            with suppress(Unsettled):
                low, high = enclosure(x)
                guess = low.limit_denominator(2**32)
                if low <= guess <= high and is_exactly(expr, guess, known):
                    known[expr] = guess
    return known[expr]


def _apply(expr: Expr, args: list[Value]) -> Value:
    if expr.is_Rational:
        return Fraction(expr.p, expr.q)
    if expr is sympy.E:
        return arb(1).exp()
    if expr.is_Add or expr.is_Mul:
        exact = [x for x in args if isinstance(x, Fraction)]
        fold = sum if expr.is_Add else math.prod
        if len(exact) == len(args) or (expr.is_Mul and 0 in exact):
            return Fraction(fold(exact))
        return arb(fold(map(ball, args)))
    if expr.is_Pow:
        return _power(*args)
    if isinstance(expr, sympy.Min | sympy.Max):
        return reduce(lambda a, b: _extreme(a, b, 1 if isinstance(expr, sympy.Max) else -1), args)
    return _function(expr.func, *args)


def _extreme(a: Value, b: Value, side: int) -> Value:
    try:
        return a if _compare(a, b) == side else b
    except Unsettled:
        return ball(a).union(ball(b))


def _function(function: Expr, x: Value) -> Value:
    if function is sympy.log:
        if _compare(x) <= 0:
            raise Undefined("it takes the logarithm of a number that is not positive")
        return Fraction(0) if isinstance(x, Fraction) and x == 1 else ball(x).log()
    if function is sympy.exp:
        return Fraction(1) if isinstance(x, Fraction) and x == 0 else ball(x).exp()
    if function is sympy.Abs:
        return abs(x) if isinstance(x, Fraction) else abs(ball(x))
    low, high = (math.ceil(end) if function is sympy.ceiling else math.floor(end) for end in enclosure(x))
    if low != high:
        raise Unsettled
    return Fraction(low)


def _power(base: Value, exponent: Value) -> Value:
    sign = _compare(base)
    if sign == 0:
        if _compare(exponent) < 0:
            raise Undefined("it divides by zero")
        return Fraction(_compare(exponent) == 0)
    if not isinstance(exponent, Fraction):
        if sign < 0:
            raise Unsettled
        return ball(base) ** exponent
    if sign < 0 and exponent.denominator != 1:
        raise Undefined("it takes a root of a negative number")
    if isinstance(base, Fraction):
        bits = base.numerator.bit_length() + base.denominator.bit_length()
        if exponent.denominator == 1 and bits * abs(exponent) <= MAX_POWER_BITS:
            return base**exponent.numerator
        if 1 < exponent.denominator <= bits:
            root = fmpq(*(fmpz(n).root(exponent.denominator) for n in base.as_integer_ratio()))
            if root**exponent.denominator == to_fmpq(base):
                return _power(fraction(root.p, root.q), Fraction(exponent.numerator))
    return ball(base) ** ball(exponent)
