"""Certificates that a reader can follow: the difference of the sides, as factors whose signs are known.

Logarithms, powers and roundings become opaque atoms, which leaves a rational function. It is factored, and
each factor is shown to be a sum of products of known non-negative terms, or the logarithm of a number on one
side of 1. A linear program suggests the sum; exact expansion decides whether it is one.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations, combinations_with_replacement

import numpy as np
import sympy
from scipy.optimize import linprog

from symbolic.prover.points import folded, satisfies
from symbolic.prover.relations import SIGNS, ZERO, Expr, Link, Relation, domain, minus, substitute

MAX_DEGREE = 24
MAX_TERMS = 2000
MAX_PRODUCTS = 1500

# The links of a derivation share their hypotheses, so the same algebra is asked for many times.
_cancel, _factor = lru_cache(4096)(sympy.cancel), lru_cache(4096)(sympy.factor)


@dataclass(frozen=True)
class Line:
    """`expr = form relation 0`, because of `why`. A line that only quotes a hypothesis names it."""

    expr: Expr
    form: Expr | None
    relation: str
    why: str = ""
    hypothesis: Relation | None = None


Lines = tuple[Line, ...]


@dataclass(frozen=True)
class _Sign:
    """A formula has the sign `sign`, or is zero if not `strict`, as `lines` show."""

    sign: int
    strict: bool
    lines: Lines = ()

    @property
    def relation(self) -> str:
        return {1: ">", 0: "=", -1: "<"}[self.sign] + ("" if self.strict else "=")


@dataclass(frozen=True)
class _Fact:
    """A polynomial that is positive, or non-negative if not `strict`."""

    polynomial: Expr
    strict: bool
    lines: Lines = ()
    cost: int = 0
    """A penalty in the linear program, for facts that make a certificate harder to read."""


class _GiveUp(Exception):
    """The formula is too long to expand, or divides by the zero polynomial."""


def certify(link: Link) -> Lines | None:
    """Lines that show the statement to be defined and true wherever the hypotheses hold, if any are found."""
    if not link.statement.symbols:
        return _by_evaluation(link.statement)
    statement = folded(link.statement)
    try:
        signs = _Signs(link)
        lines = signs.relation(statement, spelled=True)
        conditions = [signs.relation(condition) for condition in dict.fromkeys(domain([statement]))]
    except _GiveUp:
        return None
    for shown in conditions:
        lines = None if lines is None or shown is None else lines + shown
    return None if lines is None else tuple(dict.fromkeys(lines + signs.background))


def _by_evaluation(relation: Relation) -> Lines | None:
    r = relation.ascending()
    gap = minus(r.right, r.left)
    form = folded(Relation(gap, "==", ZERO)).left
    line = Line(gap, form if form.is_Rational else None, r.relation.replace("<", ">"), "by evaluation")
    return (line,) if satisfies((relation,), {}) else None


class _Signs:
    """What the hypotheses of one link say about signs."""

    def __init__(self, link: Link) -> None:
        self.facts: list[_Fact] = []
        self.background: Lines = ()  # The lines that justify rewriting logarithms and powers.
        self.atoms: dict[Expr, Expr] = {}  # A term's stand-in symbol.
        self.definitions: dict[Expr, Expr] = {}
        self.integers = set(link.integers)
        self.known: dict[Expr, _Sign] = {}
        rest = [h for h in link.hypotheses if not self._define(h)]
        # The simplest come first, since a denominator's sign must be known before it is cleared.
        for hypothesis in sorted(rest, key=lambda h: len(list(domain([h])))):
            self._assume(hypothesis)

    def relation(self, relation: Relation, *, spelled: bool = False) -> Lines | None:
        small, big = (r := relation.ascending()).left, r.right
        if r.relation == "!=" and big == 0:
            small, big = big, small
        allowed = {-sign for sign in SIGNS[r.relation]}

        def settles(found: _Sign | None) -> bool:
            return found is not None and {found.sign, found.sign * found.strict} <= allowed

        found = self.sign(minus(big, small), spelled=spelled)
        if not settles(found) and any(term.is_Pow for term in self.atoms):
            found = self._by_logarithms(small, big)
        return found.lines if found and settles(found) else None

    def sign(self, expr: Expr, *, spelled: bool = False) -> _Sign | None:
        """The sign of `expr`. The first line gives its factored form, if that differs or `spelled` is set."""
        flat = self._flat(expr)
        constant, factors = _factored(flat)
        sign, strict, lines, shown = int(sympy.sign(constant)), constant != 0, Lines(), []
        for factor, power in factors:
            found = self._polynomial(factor)
            if found is None and power % 2:
                return self._unfactored(expr, flat)
            found = found or _Sign(1, False)
            if found.sign < 0:  # Show each factor the way round in which it is positive.
                factor, flip = -factor, (-1) ** (power % 2)
                constant, sign = constant * flip, sign * flip
            strict, lines = strict and found.strict, lines + found.lines
            shown.append(factor if power == 1 else sympy.Pow(factor, power, evaluate=False))
        result = _Sign(sign, strict)
        form = _times(constant, shown)
        if spelled or (expr.is_Add and flat != form):
            lines = (Line(self._shown(expr), self._shown(form), result.relation), *lines)
        return replace(result, lines=lines)

    def _unfactored(self, expr: Expr, flat: Expr) -> _Sign | None:
        top, bottom = _cancel(flat).as_numer_denom()
        above, below = self._polynomial(top), self._polynomial(bottom)
        if above is None or below is None:
            return None
        result = _Sign(above.sign * below.sign, above.strict and below.strict)
        line = Line(self._shown(expr), self._shown(top / bottom), result.relation)
        return replace(result, lines=(line, *above.lines, *below.lines))

    def _by_logarithms(self, small: Expr, big: Expr) -> _Sign | None:
        positive = [self._positive(side) for side in (small, big)]
        logs = [sympy.log(side, evaluate=False) for side in (big, small)]
        found = self.sign(minus(*logs), spelled=True) if all(positive) else None
        if found is None:
            return None
        first, *rest = found.lines
        return replace(found, lines=(replace(first, why="both sides are positive, and log increases"), *rest))

    def _positive(self, expr: Expr) -> bool:
        found = self.sign(expr)
        if found is None or not (found.sign > 0 and found.strict):
            return False
        self.background += found.lines
        return True

    def _polynomial(self, polynomial: Expr) -> _Sign | None:
        """The sign of a polynomial. The lines show that it, or its negative, is non-negative."""
        if polynomial.is_Rational:
            return _Sign(int(sympy.sign(polynomial)), polynomial != 0)
        found = self.known.get(polynomial) or self._logarithm(polynomial) or self._combination(polynomial)
        if found and found.strict:
            self.known[polynomial] = found
        return found

    def _logarithm(self, polynomial: Expr) -> _Sign | None:
        """A sum of logarithms is the logarithm of a product."""
        logs = {atom: term.args[0] for term, atom in self.atoms.items() if isinstance(term, sympy.log)}
        terms = polynomial.as_coefficients_dict()
        if not all(atom in logs and c.is_Integer and abs(c) <= MAX_DEGREE for atom, c in terms.items()):
            return None
        product = sympy.Mul(*(logs[atom] ** c for atom, c in terms.items()))
        found = self.sign(product - 1)
        if found and found.sign < 0:
            product = 1 / product
            found = self.sign(product - 1)
            found = found and replace(found, sign=-1)
        if found is None or found.sign == 0:
            return None
        form = sympy.log(self._shown(product), evaluate=False)
        line = Line(self._shown(found.sign * polynomial), form, ">" if found.strict else ">=")
        return replace(found, lines=found.lines if line.expr == form else (line, *found.lines))

    def _combination(self, polynomial: Expr) -> _Sign | None:
        quoted = [
            _Sign(sign, fact.strict, fact.lines)
            for fact in self.facts
            for sign in (1, -1)
            if fact.polynomial == sign * polynomial
        ]
        if quoted:
            best = max(quoted, key=lambda found: found.strict)
            if best.strict or len(quoted) > 1:
                return best
        variables = sorted(polynomial.free_symbols, key=sympy.default_sort_key)
        bases = [*variables, *(x + s * y for x, y in combinations([*variables[:4], 1], 2) for s in (1, -1))]
        facts = self.facts + [_Fact(base**2, False, cost=20) for base in bases]
        found = _nonnegative_sum(polynomial, tuple(facts), len(self.facts))
        if found is None:
            return quoted[0] if quoted else None
        sign, terms = found
        strict = any(all(fact.strict for fact in product) for _, product in terms)
        if quoted and not strict:
            return quoted[0]
        form = sympy.Add(*(_product(weight, product) for weight, product in terms), evaluate=False)
        if set(form.args) == set((sign * polynomial).args):  # Only the order of the terms is new.
            form = sign * polynomial
        line = Line(self._shown(sign * polynomial), self._shown(form), ">" if strict else ">=")
        used = [line for _, product in terms for fact in product for line in fact.lines]
        return _Sign(sign, strict, (line, *used))

    def _define(self, hypothesis: Relation) -> bool:
        """Take `x = formula` as the meaning of x, where that cannot be circular."""
        x, formula = hypothesis.left, folded(hypothesis).right
        if hypothesis.relation != "==" or not x.is_Symbol or x in self.definitions:
            return False
        if formula.has(x, *self.definitions):
            return False
        self.definitions[x] = formula
        self.background += (Line(minus(x, formula), None, "==", hypothesis=hypothesis),)
        return True

    def _assume(self, hypothesis: Relation) -> None:
        h = folded(hypothesis).ascending()
        top, bottom = _cancel(self._flat(minus(h.right, h.left))).as_numer_denom()
        below = self.sign(bottom)
        if h.relation == "!=" or below is None or not below.strict:
            return
        polynomial, strict = sympy.expand(top * below.sign), h.relation == "<"
        relation = {"<": ">", "<=": ">=", "==": "=="}[h.relation]
        lines = (Line(self._shown(polynomial), None, relation, hypothesis=hypothesis), *below.lines)
        self.facts.append(_Fact(polynomial, strict, lines))
        if h.relation == "==":
            self.facts.append(_Fact(-polynomial, False, lines))
        constant = polynomial.as_coeff_Add()[0]
        if constant < 0:  # From d ≥ 1, also record d > 0, which is the form that is mostly needed.
            self.facts.append(_Fact(polynomial - constant, True, lines))
        whole = all(c.is_Integer for c in polynomial.as_coefficients_dict().values())
        if strict and whole and polynomial.free_symbols <= self.integers:
            line = Line(self._shown(polynomial - 1), None, ">=", "a positive integer is at least 1")
            self.facts.append(_Fact(polynomial - 1, False, (line, *lines), cost=10))

    def _flat(self, expr: Expr) -> Expr:
        """`expr` as a rational function of symbols and atoms."""
        if expr.is_Symbol or expr.is_Rational:
            return self._flat(self.definitions[expr]) if expr in self.definitions else expr
        args = [self._flat(arg) for arg in expr.args]
        if expr.is_Add or expr.is_Mul:
            return _bounded(expr.func(*args))
        if expr.is_Pow:
            return self._power(*args)
        if isinstance(expr, sympy.log):
            return self._log(*args)
        term = expr.func(*args, evaluate=False) if args else expr
        if term not in self.atoms:
            atom = self._atom(term)
            if isinstance(expr, sympy.exp):
                self._learn(atom, True, "an exponential is positive")
            if isinstance(expr, sympy.ceiling | sympy.floor):
                gap = (atom - args[0]) * (1 if isinstance(expr, sympy.ceiling) else -1)
                self._learn(gap, False, "by the meaning of rounding")
                self._learn(1 - gap, True, "rounding moves a number by less than 1")
        return self.atoms[term]

    def _power(self, base: Expr, exponent: Expr) -> Expr:
        whole = exponent.as_coeff_Add()[0] // 1
        if abs(whole) > MAX_DEGREE or (whole < 0 and _cancel(base) == 0):
            raise _GiveUp
        if exponent == whole:
            return _bounded(base**whole)
        base = _factor(base)
        if not self._positive(base):
            return self._atom(sympy.Pow(base, exponent, evaluate=False))
        atom = self._atom(sympy.Pow(base, exponent - whole, evaluate=False))
        if not any(fact.polynomial == atom for fact in self.facts):
            self._learn(atom, True, "a power of a positive number")
        return _bounded(base**whole * atom)

    def _log(self, x: Expr) -> Expr:
        """The logarithm of a product of factors of known sign is a sum. Where it is defined, x > 0."""
        constant, factors = _factored(x)
        signs = [self._polynomial(factor) for factor, _ in factors]
        if constant == 0 or not all(found and found.strict for found in signs):
            return self._atom(sympy.log(x, evaluate=False))
        primes = sympy.factorrat(abs(constant), limit=100, use_rho=False, use_pm1=False)
        total = sum((n * self._atom(sympy.log(p, evaluate=False)) for p, n in primes.items() if p != 1), ZERO)
        powers = {atom: term for term, atom in self.atoms.items() if term.is_Pow}
        for (factor, n), found in zip(factors, signs, strict=True):
            assert found is not None
            self.background += found.lines
            if factor in powers and self._positive(powers[factor].base):
                total += n * powers[factor].exp * self._log(powers[factor].base)
            else:
                total += n * self._atom(sympy.log(found.sign * factor, evaluate=False))
        return total

    def _atom(self, term: Expr) -> Expr:
        # The space keeps it apart from users' names. Unlike a Dummy, it sorts alike in every run.
        return self.atoms.setdefault(term, sympy.Symbol(f" {len(self.atoms):03}", real=True))

    def _learn(self, expr: Expr, strict: bool, why: str) -> None:
        if expr.is_polynomial():
            line = Line(self._shown(expr), None, ">" if strict else ">=", why)
            self.facts.append(_Fact(sympy.expand(expr), strict, (line,)))

    def _shown(self, expr: Expr) -> Expr:
        terms = {atom: term for term, atom in self.atoms.items()}
        while expr.free_symbols & terms.keys():
            expr = substitute(expr, terms)
        return expr


@lru_cache(4096)
def _factored(expr: Expr) -> tuple[Expr, list[tuple[Expr, int]]]:
    """A rational function as a constant and its irreducible factors, with their powers."""
    top, bottom = _cancel(expr).as_numer_denom()
    (a, above), (b, below) = sympy.factor_list(top), sympy.factor_list(bottom)
    return a / b, [(f, int(n)) for f, n in above] + [(f, -int(n)) for f, n in below]


@lru_cache(4096)
def _bounded(expr: Expr) -> Expr:
    def size(term: Expr) -> tuple[int, int]:
        """Bounds on the degree and the number of terms, once expanded."""
        if term.is_Pow:
            (degree, terms), n = size(term.base), abs(int(term.exp))
            return degree * n, math.comb(terms + n - 1, n)
        if not term.args:
            return (1 if term.is_Symbol else (abs(term.p) * term.q).bit_length() // 500), 1
        degrees, counts = zip(*map(size, term.args), strict=True)
        if term.is_Mul:
            return sum(degrees), math.prod(counts)
        denominators = {p.base for p in term.atoms(sympy.Pow) if p.exp < 0}
        return max(degrees), sum(counts) * math.prod(size(base)[1] for base in denominators)

    degree, terms = size(expr)
    if degree > MAX_DEGREE or terms > MAX_TERMS:
        raise _GiveUp
    return expr


def _product(weight: Expr, facts: tuple[_Fact, ...]) -> Expr:
    polynomials = [fact.polynomial for fact in facts]
    powers = {p: polynomials.count(p) for p in polynomials}
    factors = [p if n == 1 else sympy.Pow(p, n, evaluate=False) for p, n in powers.items()]
    return _times(weight, factors)


def _times(constant: Expr, factors: list[Expr]) -> Expr:
    return sympy.Mul(*(factors if constant == 1 else [constant, *factors]), evaluate=False)


@lru_cache(256)
def _nonnegative_sum(
    polynomial: Expr, facts: tuple[_Fact, ...], multiplied: int
) -> tuple[int, list[tuple[Expr, tuple[_Fact, ...]]]] | None:
    """± the polynomial as a positive combination of products of `facts`.

    A product has up to three factors, of which at most one comes after the first `multiplied` facts.
    """
    ring, (target, *rows) = sympy.sring([polynomial, *(f.polynomial for f in facts)], domain=sympy.QQ)
    degrees = [max(map(sum, p), default=0) for p in (*rows, target)]
    limit = max(degrees[-1], *degrees[:multiplied], 2)
    products: list[tuple[int, ...]] = [(), *((i,) for i in range(len(facts)))]
    for length in (2, 3):
        if math.comb(multiplied + length - 1, length) <= MAX_PRODUCTS:
            products += combinations_with_replacement(range(multiplied), length)
            if math.comb(multiplied + length - 2, length - 1) * (len(facts) - multiplied) <= MAX_PRODUCTS:
                heads = combinations_with_replacement(range(multiplied), length - 1)
                products += [(*head, i) for head in heads for i in range(multiplied, len(facts))]
    products = [product for product in products if sum(degrees[i] for i in product) <= limit]
    columns = [math.prod((rows[i] for i in product), start=ring.one) for product in products]
    index = {m: i for i, m in enumerate(dict.fromkeys(m for p in (target, *columns) for m in p))}
    matrix = np.zeros((len(index), len(columns) + 1))
    for j, column in enumerate((*columns, target)):
        for monomial, coefficient in column.items():
            if max(abs(coefficient.numerator), coefficient.denominator) > 10**9:
                return None
            matrix[index[monomial], j] = int(coefficient.numerator) / int(coefficient.denominator)

    # Σ weight·column = scale·(± target), with scale ≥ 1 and `least` weight on the positive columns.
    cost = [1 + len(product) ** 2 + sum(facts[i].cost for i in product) for product in products]
    positive = [-float(all(facts[i].strict for i in product)) for product in products]
    bounds = [(0, None)] * len(columns) + [(1, None)]

    def weights(sign: int, least: int) -> dict[int, Expr]:
        equations = matrix * ([1] * len(columns) + [-sign])
        x = linprog([*cost, 0], [[*positive, 0]], [-least], equations, np.zeros(len(index)), bounds).x
        if x is None:
            return {}
        near = {j: sympy.Rational(w / x[-1]).limit_denominator(10**6) for j, w in enumerate(x[:-1]) if w}
        used = {j: w for j, w in near.items() if w > 0}
        return used if sum((columns[j] * w for j, w in used.items()), ring.zero) == sign * target else {}

    for sign in (1, -1):
        if used := weights(sign, 0):
            if not any(positive[j] for j in used):
                used = weights(sign, 1) or used
            return sign, [(w, tuple(facts[i] for i in products[j])) for j, w in reversed(used.items())]
    return None
