"""From the links of an argument to its closed form: chain, solve the recurrence, solve for m, count steps.

sympy only proposes here. Each formula that it finds is stated as a link, to be proved like any other.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import sympy

from exact.errors import InputError
from symbolic.proof.arguments import (
    STANDING,
    TV,
    Argument,
    d,
    epsilon,
    f,
    k,
    m,
    m0,
    p_1,
    p_m,
    p_prev,
    q,
    stated,
)
from symbolic.prover.relations import ZERO, Expr, Link, Relation, evaluated, substitute, written
from symbolic.prover.signs import certify


@dataclass(frozen=True)
class Solution:
    """Under `hypotheses`, TV after m ≥ 1 sweeps is at most scale·ratioᵐ. That is ε at m = `sweeps`.

    `steps` is the number of steps in terms of m0. `given` are the argument's links with f put in, and
    `derived` the links that state what sympy found.
    """

    scale: Expr
    ratio: Expr
    sweeps: Expr
    steps: Expr
    hypotheses: tuple[Relation, ...]
    given: tuple[Link, ...]
    derived: tuple[Link, ...]

    def distance(self, sweeps: Expr = m) -> Expr:
        return _geometric(self.scale, self.ratio, sweeps)

    @property
    def bound(self) -> Expr:
        return substitute(self.steps, {m0: self.sweeps})


def solve(argument: Argument) -> Solution:
    step = [argument.links[name] for name in argument.step]
    failure = evaluated(_chained(step, argument.start, {k, d, q}))
    links = {name: _with_failure(link, failure) for name, link in argument.links.items()}

    first = _chained([links["5"]], p_1, {k, d, q})
    ratio = _coefficient(_chained([links["6c"]], p_m, {k, d, q, p_prev}), p_prev, "6c")
    if _tidy(evaluated(first)) == 0 or ratio == 1:
        raise InputError(
            f"no geometric bound follows from p_1 <= {written(first)} and p_m <= {ratio * p_prev}"
        )
    p = sympy.Function("p")
    disagreement = sympy.rsolve(p(m) - ratio * p(m - 1), p(m), {p(1): evaluated(first)})
    each = _tidy(disagreement.subs(m, 0))

    vertices = _coefficient(_chained([links[n] for n in ("9", "8a", "8b")], TV, {k, d, q, p_m}), p_m, "8b")
    scale = _tidy(vertices * each)
    sweeps = _sweeps(scale, ratio)
    steps = _chained([links["11c"]], k * sympy.ceiling(m0), {k, d, q, m0})

    contracts = _exceeds(sympy.S.One, ratio)
    hypotheses: tuple[Relation, ...] = (*STANDING, contracts)
    # A condition such as q² > 2d²q + d also holds at negative q.
    for needed in (Relation(q, ">", ZERO), _exceeds(scale, epsilon)):
        if not certify(Link(needed, hypotheses)):
            hypotheses += (needed,)
    weakly = replace(contracts, relation=">=")
    links["6c"] = replace(links["6c"], hypotheses=(*links["6c"].hypotheses, weakly))

    def each_after(sweeps: Expr) -> Expr:
        return _geometric(each, ratio, sweeps)

    def distance(sweeps: Expr) -> Expr:
        return _geometric(scale, ratio, sweeps)

    def link(name: str, left: Expr, relation: str, right: Expr, reason: str, *more: Relation) -> Link:
        return stated(name, Relation(left, relation, right), (*more, *hypotheses), reason)

    derived = (
        stated(
            "6b",
            Relation(ratio * p_prev, "<=", p_prev),
            (weakly, Relation(p_prev, ">=", ZERO), *STANDING),
            "So pₘ₋₁ also covers neighbours already updated in sweep m.",
        ),
        link("7a", first, "==", each_after(sympy.S.One), "Now an induction on m. Link 5 is its base case."),
        link(
            "7b", ratio * p_prev, "<=", each_after(m), "With 6c, this is the induction step.",
            Relation(p_prev, "<=", each_after(m - 1)),
        ),
        link("8c", vertices * p_m, "<=", distance(m), "Put in link 7's bound.", Relation(p_m, "<=", each_after(m))),
        link("10", distance(sweeps), "==", epsilon, "Solve for m, and call it m₀."),
        link("11a", ZERO, "<", sweeps, "So ⌈m₀⌉ ≥ 1, as link 7 needs."),
        link("11b", distance(sympy.ceiling(m0)), "<=", distance(m0), "So ⌈m₀⌉ sweeps bring TV within ε."),
    )  # fmt: skip
    return Solution(scale, ratio, sweeps, steps, hypotheses, tuple(links.values()), derived)


def implication(sharp: Solution, theorem: Solution) -> tuple[Link, ...]:
    """Links that lead from one solution to the other, under the hypotheses of the second."""
    middle = _tidy(theorem.ratio * theorem.scale / sharp.scale)
    given = (*theorem.hypotheses, Relation(m, ">=", sympy.S.One))
    between = _geometric(sharp.scale, middle, m)
    ending = {link.name: link for link in (*theorem.derived, *theorem.given)}
    reasons = {
        "10": "From here m₀ is the theorem's own solution.",
        "11a": "So ⌈m₀⌉ ≥ 1, and 12b and 12c apply after ⌈m₀⌉ sweeps.",
        "11b": "So ⌈m₀⌉ sweeps bring TV within ε.",
        "11c": "That is the theorem's number of steps.",
    }
    return (
        *(
            stated("12a", h, given, "The theorem's hypotheses give those of the sharper bound.")
            for h in sharp.hypotheses
            if h not in given
        ),
        stated("12b", Relation(sharp.distance(), "<=", between), given, "Raise the ratio."),
        stated("12c", Relation(between, "<=", theorem.distance()), given, "This needs a whole sweep."),
        *(
            replace(ending[old], name=f"13{new}", reason=reasons[old])
            for old, new in zip(reasons, "abcd", strict=True)
        ),
    )


def _tidy(expr: Expr) -> Expr:
    """In lowest terms, and d/(q − d) where sympy would write −d/(d − q)."""
    top, bottom = sympy.cancel(expr).as_numer_denom()
    return -top / -bottom if top.could_extract_minus_sign() else top / bottom


def _geometric(scale: Expr, ratio: Expr, sweeps: Expr) -> Expr:
    power = sympy.Pow(ratio, sweeps, evaluate=False)
    return power if scale == 1 else sympy.Mul(scale, power, evaluate=False)


def _with_failure(link: Link, failure: Expr) -> Link:
    def put(relation: Relation) -> Relation:
        left, right = (
            evaluated(substitute(side, {f: failure})) if side.has(f) else side
            for side in (relation.left, relation.right)
        )
        return Relation(left, relation.relation, right)

    return replace(link, statement=put(link.statement), hypotheses=tuple(map(put, link.hypotheses)))


def _chained(links: Sequence[Link], start: Expr, symbols: set[Expr]) -> Expr:
    """The upper bound on `start` that the links give when laid end to end. It may mention only `symbols`."""
    for end, link in zip([start, *(link.right for link in links)], links, strict=False):
        if link.statement.relation not in ("<", "<=", "=="):
            raise InputError(f"link {link.name} must bound its left side from above")
        if end != link.left and sympy.cancel(evaluated(end) - evaluated(link.left)) != 0:
            raise InputError(
                f"link {link.name} must start at {written(end)}, where the chain has got to, "
                f"not {written(link.left)}"
            )
    if extra := links[-1].right.free_symbols - symbols:
        raise InputError(f"link {links[-1].name} must end in a bound without {min(map(str, extra))}")
    if not (end := evaluated(links[-1].right)).is_rational_function() or end.has(sympy.zoo, sympy.nan):
        raise InputError(
            f"link {links[-1].name} must end in a quotient of polynomials, not in {written(links[-1].right)}"
        )
    return links[-1].right


def _coefficient(expr: Expr, symbol: Expr, name: str) -> Expr:
    coefficient = _tidy(evaluated(expr) / symbol)
    if coefficient.has(symbol, sympy.zoo, sympy.nan) or coefficient == 0:
        raise InputError(f"link {name} must end in a non-zero multiple of {symbol}, not in {written(expr)}")
    return coefficient


def _sweeps(scale: Expr, ratio: Expr) -> Expr:
    """The m at which scale·ratioᵐ = ε."""
    rate = sympy.Dummy()
    (solution,) = sympy.solve(sympy.expand_log(sympy.log(scale / epsilon), force=True) - m * rate, m)
    return substitute(solution, {rate: sympy.log(1 / ratio, evaluate=False)})


def _exceeds(big: Expr, small: Expr) -> Relation:
    """big > small with denominators cleared, as it is when they are positive, and with no negative term."""
    top, bottom = (big / small).as_numer_denom()
    terms = sympy.Add.make_args(sympy.expand(top - bottom))
    lower = sympy.Add(*(-term for term in terms if term.could_extract_minus_sign()))
    return Relation(sympy.expand(top - bottom + lower), ">", lower)
