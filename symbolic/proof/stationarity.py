"""Why ρ is stationary for the sweep, on every graph and for every q: the algebra of each step.

Each step is a row of formulas said to be equal. sympy replaces the named quantities by what they mean, and
then decides whether they are.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import sympy

from symbolic.prover.relations import Expr


@dataclass(frozen=True)
class Identity:
    """`terms` are all equal if `verified`."""

    name: str
    terms: tuple[Expr, ...]
    verified: bool


def identity(name: str, terms: tuple[Expr, ...], meaning: Mapping[Expr, Expr]) -> Identity:
    values = [term.subs(meaning).doit() for term in terms]
    return Identity(name, terms, all(sympy.expand(a - b) == 0 for a, b in pairwise(values)))


def _times(*factors: Expr) -> Expr:
    return sympy.Mul(*factors, evaluate=False)


def identities() -> tuple[Identity, ...]:
    z, n = sympy.symbols("Z n", positive=True, integer=True)
    rho_x, rho_y, forth, back = map(sympy.Symbol, ("rho(x)", "rho(y)", "P_v(x,y)", "P_v(y,x)"))
    # x and y lie in one fibre of n colourings, which the sums run over.
    within = {rho_x: 1 / z, rho_y: 1 / z, forth: 1 / n, back: 1 / n}
    fibre = (sympy.Symbol("x"), 1, n)
    arriving = sympy.Sum(_times(rho_x, forth), fibre)
    leaving = sympy.Sum(_times(rho_y, back), fibre)

    rho, product, step = sympy.symbols("rho Q P_v", commutative=False)
    regrouped = sympy.Add(_times(rho * product - rho, step), _times(1, rho * step - rho), evaluate=False)
    return (
        identity("balance", (_times(rho_x, forth), 1 / (z * n), _times(rho_y, back)), within),
        identity("step", (arriving, leaving, _times(rho_y, sympy.Sum(back, fibre)), rho_y), within),
        identity("sweep", (rho * product * step - rho, regrouped), {}),
    )
