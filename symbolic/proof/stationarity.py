"""Why ρ is stationary, on every graph: the algebra of detailed balance, for each model, rule and scan.

Each line is a row of formulas said to be equal. sympy replaces the named quantities by their definitions, and
then decides whether they are. A rule's definition is applied to the move from x to y and to the move back, so
a rule that is out of balance fails.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise

import sympy

from symbolic.prover.relations import Expr

Weight = Callable[[Expr], Expr]
"""The weight of a state of one fibre, as a function of its value at the updated site."""

Z, n, q, R, W, activity = sympy.symbols("Z n q R W λ", positive=True)
x, y, c = sympy.symbols("x y c")
_rho, _step, _swaps = sympy.symbols("rho P_v swaps", cls=sympy.Function)
rho_x, rho_y, forth, back = _rho(x), _rho(y), _step(x, y), _step(y, x)
_alike, _occupied = sympy.symbols("a h", cls=sympy.Function, real=True)

LOCAL_WEIGHTS: Mapping[str, Weight] = {
    "colorings": lambda value: sympy.S.One,
    "potts": lambda value: W ** _alike(value),
    "ising": lambda value: W ** _alike(value),
    "hardcore": lambda value: activity ** _occupied(value),
    "any": sympy.Function("u", positive=True),
}
"""The factors of a state's weight that involve the site. The rest, R, is the same throughout a fibre."""


@dataclass(frozen=True)
class Identity:
    """`terms` are all equal if `verified`. That takes for granted only definitions and the `premise`."""

    name: str
    terms: tuple[Expr, ...]
    verified: bool
    premise: str = ""


def identity(name: str, terms: tuple[Expr, ...], meaning: Mapping[Expr, Expr], premise: str = "") -> Identity:
    # Twice, since taking a constant out of a sum may leave a sum that has a meaning.
    values = [sympy.factor_terms(term.xreplace(meaning)).xreplace(meaning) for term in terms]
    return Identity(name, terms, all(sympy.expand(a - b) == 0 for a, b in pairwise(values)), premise)


def _times(*factors: Expr) -> Expr:
    return sympy.Mul(*factors, evaluate=False)


def _total(weight: Weight) -> Expr:
    """Over a fibre. Which values are allowed depends on the other vertices, and not on the present value."""
    return sympy.Sum(sympy.Function("allowed")(c) * weight(c), (c, 1, q))


def gibbs(weight: Weight, old: Expr, new: Expr) -> Expr:
    return weight(new) / _total(weight)


def metropolis(weight: Weight, old: Expr, new: Expr) -> Expr:
    """n is the number of proposals."""
    return sympy.Min(1, weight(new) / weight(old)) / n


def kempe(weight: Weight, old: Expr, new: Expr) -> Expr:
    """The share of the q colours whose swap makes the move."""
    return _swaps(old, new) / q


RULES = {"gibbs": gibbs, "metropolis": metropolis, "kempe": kempe}


def balance(model: str, rule: str) -> Identity:
    """ρ(x)·P_v(x,y) = ρ(y)·P_v(y,x), with the flow that both are equal to."""
    weight, chance = LOCAL_WEIGHTS[model], RULES[rule]
    scale = (1 if model == "colorings" else R) / Z
    meaning = {rho_x: scale * weight(x), rho_y: scale * weight(y)}
    meaning |= {forth: chance(weight, x, y), back: chance(weight, y, x)}
    if rule == "gibbs":
        flow, known, premise = scale * weight(x) * weight(y) / n, {n: _total(weight)}, ""
    elif rule == "metropolis":
        ratio = weight(y) / weight(x)
        flow, known = scale * weight(y) / n, {sympy.Min(1, ratio): ratio, sympy.Min(1, 1 / ratio): 1}
        premise = "y weighs no more than x" * (ratio != 1)
    else:
        flow, known = scale / q, {_swaps(x, y): 1, _swaps(y, x): 1}
        premise = "just one swap leads from x to y, and just one back"
    meaning = {name: value.xreplace(known) for name, value in meaning.items()} | known
    return identity("balance", (_times(rho_x, forth), flow, _times(rho_y, back)), meaning, premise)


def step() -> Identity:
    """From detailed balance to ρP_v = ρ."""
    arriving, turned, leaving = (
        sympy.Sum(p, (x, 1, Z)) for p in (_times(rho_x, forth), _times(rho_y, back), back)
    )
    meaning = {forth: rho_y * back / rho_x, leaving: 1}
    premise = "detailed balance holds, and each row of P_v adds up to 1"
    return identity("step", (arriving, turned, _times(rho_y, leaving), rho_y), meaning, premise)


def scans() -> tuple[Identity, Identity]:
    """A product of matrices that keep ρ keeps ρ, and so does a mixture."""
    rho, product, one, a, b = sympy.symbols("rho Q P_v A B", commutative=False)
    t = sympy.Symbol("t")
    regrouped = sympy.Add(_times(rho * product - rho, one), _times(1, rho * one - rho), evaluate=False)
    mixed = sympy.Add(_times(t, rho * a - rho), _times(1 - t, rho * b - rho), evaluate=False)
    mixture = sympy.Add(_times(t, a), _times(1 - t, b), evaluate=False)
    return (
        identity("sweep", (rho * product * one - rho, regrouped), {}),
        identity("mixture", (sympy.Add(_times(rho, mixture), -rho, evaluate=False), mixed), {}),
    )


def identities(model: str, rule: str, scan: str) -> tuple[Identity, ...]:
    """The lines of the solution."""
    sweep, mixture = scans()
    joined = {"random": [mixture], "permutation": [sweep, mixture]}.get(scan, [sweep])
    return (balance(model, rule), step(), *joined)
