"""z3's opinion of a link. It shares no algebra with the certificates: it reads the formulas as written.

A logarithm, or a power with a symbolic exponent, is an unknown real number of which z3 is told true laws. So
"no solution" is a proof, while a solution is only a suggestion, to be checked exactly.
"""

import math
import operator
from bisect import insort
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from decimal import Context
from fractions import Fraction
from functools import reduce
from itertools import combinations, pairwise
from typing import Any, TypeAlias

import sympy
import z3
from flint import fmpz

from exact.rationals import digits, fraction
from symbolic.prover.points import Undefined, Unsettled, enclosure, folded, value
from symbolic.prover.relations import Expr, Link, Relation, domain

Term: TypeAlias = Any

RLIMITS = {
    "rational": {"general": 8_000, "nlsat": 400_000},
    "logarithms": {"general": 400_000, "nlsat": 50_000},
    "refined": {"general": 30_000},
}
"""For each kind of problem, the engines to try and their limits in z3's own count of work, which unlike seconds
is the same on every machine. The general engine is quick on the case splits that logarithms bring, and knows
integers. nlsat is complete over the reals."""

TIMEOUT = 10_000
"""In milliseconds. On very long numbers one unit of work can take minutes."""

MAX_LOG = Fraction(5000)
"""No tangent is placed beyond e to this power."""

MAX_DEGREE = 12
MAX_MONOMIALS = 500
"""Past these, one unit of that work can take z3 minutes. A longer product is left an unknown."""

_COMPARE = {
    "<": operator.lt, "<=": operator.le, "==": operator.eq,
    ">": operator.gt, ">=": operator.ge, "!=": operator.ne,
}  # fmt: skip


class Solver:
    """One link, translated."""

    def __init__(self, link: Link) -> None:
        link = replace(link, statement=folded(link.statement), hypotheses=tuple(map(folded, link.hypotheses)))
        self.link = link
        self.model: Term = None
        self.anchors: dict[Expr, list[Fraction]] = {}
        self.context = z3.Context()
        self.terms: dict[Expr, Term] = {}
        self.logs: dict[Expr, Term] = {}
        self.laws: list[Term] = []
        self.conditions: list[Term] = []
        self.compared: list[Expr] = []  # The terms whose logarithms the formulas speak of.
        self.whole: list[Term] = [self._term(x) for x in link.symbols if x in link.integers]
        given = (*link.hypotheses, *domain(link.hypotheses, necessary=True))
        self.given = [self._relation(relation) for relation in given]
        self.goal = z3.And(*map(self._relation, (link.statement, *domain([link.statement]))), self.context)
        if self.logs:
            sides = [(r.left, r.right) for r in (link.statement, *link.hypotheses)]
            for x, y in (*sides, *combinations(dict.fromkeys(self.compared), 2)):
                a, b, log_a, log_b = self._term(x), self._term(y), self._log(x), self._log(y)
                increasing = z3.And((a < b) == (log_a < log_b), (a > b) == (log_a > log_b))
                self.laws.append(z3.Implies(z3.And(a > 0, b > 0), increasing))

    def refutation(self) -> tuple[bool, dict[Expr, Fraction] | None]:
        """Whether a point against the link is impossible; if not, perhaps such a point."""
        answer = self._solve(z3.Not(self.goal))
        if answer == (False, None) and self.logs and not self.anchors:
            # The laws of log need their arguments' signs. Proving each sign first saves z3 the case splits.
            for condition in self.conditions:
                if self._solve(z3.Not(condition))[0]:
                    self.laws.append(condition)
            answer = self._solve(z3.Not(self.goal))
        return answer

    def refine(self, digits: int) -> bool:
        """Bound each logarithm more closely near the last solution. False if there is nothing to add.

        The logarithm is concave, so it lies below its tangents and above its chords.
        """
        before = len(self.laws)
        for expr, log in self.logs.items():
            x, at, claimed = self._term(expr), self._value(self._term(expr)), self._value(log)
            if not expr.free_symbols and expr not in self.anchors:
                self.anchors[expr] = []
                with suppress(Undefined, Unsettled):
                    low, high = map(self._number, _log_enclosure(expr))
                    self.laws += [low <= log, log <= high]
            if not expr.free_symbols or at <= 0:
                continue
            if expr not in self.anchors:
                self.laws.append(z3.Implies(x > 0, z3.Or(x == 1, z3.And(log < x - 1, x * log > x - 1))))
            anchors = self.anchors.setdefault(expr, [Fraction(1)])
            # Where the solution is, and where its logarithm would be right.
            wanted = rounded(max(-MAX_LOG, min(claimed, MAX_LOG)), digits + 3)
            wanted = enclosure(value(sympy.exp(sympy.Rational(wanted), evaluate=False), {}))[0]
            for a in (rounded(at, digits), rounded(wanted, digits)):
                if a not in anchors:
                    insort(anchors, a)
                    self._bound_near(x, log, anchors, a)
        return len(self.laws) > before

    def _bound_near(self, x: Term, log: Term, anchors: list[Fraction], anchor: Fraction) -> None:
        def bounds(a: Fraction) -> list[Term]:
            return [self._number(y) for y in (a, *_log_enclosure(sympy.Rational(a)))]

        a, low, high = bounds(anchor)
        self.laws += [z3.Implies(x > 0, log <= high + x / a - 1), z3.Implies(x >= a, log >= low)]
        place = anchors.index(anchor)
        for (a, low, _), (b, next_low, _) in pairwise(map(bounds, anchors[max(place - 1, 0) : place + 2])):
            self.laws.append(
                z3.Implies(z3.And(a <= x, x <= b), log >= low + (x - a) * ((next_low - low) / (b - a)))
            )

    def contradictory(self) -> bool:
        return self._solve()[0]

    def _solve(self, *extra: Term) -> tuple[bool, dict[Expr, Fraction] | None]:
        kind = "refined" if self.anchors else "logarithms" if self.logs else "rational"
        for engine, rlimit in RLIMITS[kind].items():
            if engine == "nlsat":
                solver = z3.Tactic("qfnra-nlsat", self.context).solver()
            else:
                solver = z3.SimpleSolver(self.context)
                solver.add(*(x == z3.ToReal(z3.FreshInt(ctx=self.context)) for x in self.whole))
            # z3 would take Ctrl-C for an undecided link.
            solver.set(rlimit=rlimit, timeout=TIMEOUT, ctrl_c=False)
            solver.add(*self.laws, *self.given, *extra)
            answer = self._check(solver)
            if answer == z3.unsat:
                return True, None
            if answer == z3.sat:
                self.model = solver.model()
                return False, {x: self._value(self._term(x)) for x in self.link.symbols}
        return False, None

    def _check(self, solver: Term) -> Term:
        """Python cannot see Ctrl-C during a call of z3, so the call is made in a thread."""
        with ThreadPoolExecutor(1) as pool:
            try:
                return pool.submit(solver.check).result()
            except KeyboardInterrupt:
                self.context.interrupt()
                raise

    def _value(self, term: Term) -> Fraction:
        x = self.model.eval(term, model_completion=True)
        x = x.approx(20) if z3.is_algebraic_value(x) else x
        return fraction(*(fmpz(part.as_string()) for part in (x.numerator(), x.denominator())))

    def _relation(self, relation: Relation) -> Term:
        return _COMPARE[relation.relation](self._term(relation.left), self._term(relation.right))

    def _number(self, x: Fraction | int) -> Term:
        return z3.RealVal(digits(x), self.context)

    def _unknown(self) -> Term:
        return z3.FreshReal(ctx=self.context)

    def _term(self, expr: Expr) -> Term:
        if expr not in self.terms:
            self.terms[expr] = self._translate(expr)
            if not expr.free_symbols and isinstance(expr, sympy.Pow | sympy.exp | sympy.log):
                with suppress(Undefined, Unsettled):
                    low, high = map(self._number, enclosure(value(expr, {}, precision=64)))
                    self.laws += [low <= self.terms[expr], self.terms[expr] <= high]
            if _through_logarithm(expr):
                self._log(expr)
                self.compared += [expr.base, expr] if expr.is_Pow else [expr]
        return self.terms[expr]

    def _translate(self, expr: Expr) -> Term:
        if expr.is_Rational:
            return self._number(Fraction(expr.p, expr.q))
        if expr.is_Symbol:
            return self._unknown()
        if expr.is_Pow:
            return self._power(expr.base, expr.exp)
        if isinstance(expr, sympy.log):
            (inner,) = expr.args
            self.compared.append(inner)
            self.laws.append(z3.Implies(self._term(inner) > 0, self._log(inner) <= self._term(inner) - 1))
            return self._log(inner)
        args = [self._term(arg) for arg in expr.args]
        if expr.is_Mul and _too_long(expr, _degree(expr)):
            return self._unknown()
        if expr.is_Add or expr.is_Mul:
            return reduce(operator.add if expr.is_Add else operator.mul, args)
        if isinstance(expr, sympy.Abs):
            return z3.If(args[0] < 0, -args[0], args[0])
        if isinstance(expr, sympy.Min | sympy.Max):
            return reduce(lambda a, b: z3.If(a < b if isinstance(expr, sympy.Min) else a > b, a, b), args)
        x = self._unknown()
        if isinstance(expr, sympy.ceiling | sympy.floor):
            gap = x - args[0] if isinstance(expr, sympy.ceiling) else args[0] - x
            self.laws += [gap >= 0, gap < 1]
            self.whole.append(x)
        else:
            self.laws += [x > 0, x >= 1 + (args[0] if args else 1)]  # An exponential.
        return x

    def _power(self, base: Expr, exponent: Expr) -> Term:
        b, x = self._term(base), self._unknown()
        if _is_short_power(base, exponent):
            power = math.prod([b] * abs(exponent.p), start=self._number(1))
            if exponent.is_Integer and exponent >= 0:
                return power
            raised = math.prod([x] * exponent.q)
            defined = b != 0 if exponent.is_Integer else b >= 0 if exponent > 0 else b > 0
            self.laws.append(z3.Implies(defined, raised == power if exponent > 0 else raised * power == 1))
            if not exponent.is_Integer:
                self.laws.append(x >= 0)
            return x
        self.laws.append(z3.Implies(b > 0, x > 0))
        if exponent.is_Integer and exponent.is_even:
            self.laws.append(x >= 0)
        if exponent.is_Add:
            parts = [self._term(sympy.Pow(base, e, evaluate=False)) for e in exponent.args]
            self.laws.append(z3.Implies(b > 0, x == math.prod(parts)))
        return x

    def _log(self, expr: Expr) -> Term:
        """The logarithm of `expr` where that is positive, and elsewhere nothing in particular."""
        x = self._term(expr)
        if expr in self.logs:
            return self.logs[expr]
        log = self.logs[expr] = self._unknown()
        self.conditions += [x > 0, x > 1, x < 1]
        law = z3.And((x > 1) == (log > 0), (x < 1) == (log < 0))
        self.laws.append(z3.Implies(x > 0, law))
        if expr.is_Mul:
            positive = z3.And(*(self._term(arg) > 0 for arg in expr.args))
            self.laws.append(z3.Implies(positive, log == sum(map(self._log, expr.args))))
        elif expr.is_Rational and expr > 0:
            primes = sympy.factorrat(expr, limit=100, use_rho=False, use_pm1=False)
            if expr not in primes:
                self.laws.append(log == sum(int(n) * self._log(sympy.Integer(p)) for p, n in primes.items()))
        elif expr.is_Pow:
            rule = log == self._term(expr.exp) * self._log(expr.base)
            self.laws.append(z3.Implies(self._term(expr.base) > 0, rule))
        elif isinstance(expr, sympy.exp):
            self.laws.append(log == self._term(expr.args[0]))
        return log


def rounded(x: Fraction, digits: int) -> Fraction:
    """To so many significant digits."""
    return Fraction(Context(digits).divide(*x.as_integer_ratio()))


def _too_long(expr: Expr, degree: int) -> bool:
    if degree > MAX_DEGREE:
        return True
    sums = set().union(*(term.free_symbols for term in expr.atoms(sympy.Add)))
    return math.comb(degree + len(sums), degree) > MAX_MONOMIALS


def _degree(expr: Expr) -> int:
    if expr.is_Pow and expr.exp.is_Integer and expr.exp >= 0:
        return int(expr.exp) * _degree(expr.base)
    if expr.is_Mul:
        return sum(map(_degree, expr.args))
    if expr.is_Add or isinstance(expr, sympy.Abs | sympy.Min | sympy.Max):
        return max(map(_degree, expr.args))
    return int(not expr.is_Rational)


def _through_logarithm(expr: Expr) -> bool:
    """Whether z3 knows the term only through its logarithm."""
    return isinstance(expr, sympy.exp) or (expr.is_Pow and not _is_short_power(expr.base, expr.exp))


def _is_short_power(base: Expr, exponent: Expr) -> bool:
    if not exponent.is_Rational:
        return False
    return not _too_long(base, max(abs(exponent.p) * max(_degree(base), 1), exponent.q))


def _log_enclosure(constant: Expr) -> tuple[Fraction, Fraction]:
    return enclosure(value(sympy.log(constant, evaluate=False), {}, precision=64))
