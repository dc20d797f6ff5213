"""Counter-models: the conclusion without each of its hypotheses, and slips in retelling the proof.

Only the places to look are written here. Each failure is computed, and a place where nothing fails is left
out.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import permutations

import sympy

from exact.graph import Graph
from symbolic.proof.arguments import d, epsilon, k, q, stated
from symbolic.proof.cases import EDGE, TRIANGLE, check_link, failure, first_free, tv_curve
from symbolic.proof.figures import put_numbers
from symbolic.proof.solving import Solution
from symbolic.prover.decide import Countermodel, countermodel, refutes
from symbolic.prover.points import Figure
from symbolic.prover.relations import Relation

DEGREE = Relation(sympy.Symbol("degree"), "<=", d)

_PLACES = (
    ("one edge", EDGE, 5, 51, "1/2"),
    ("one edge", EDGE, 1, 2, "1/2"),
    ("the triangle", TRIANGLE, 2, 3, "1/100"),
    ("the triangle", TRIANGLE, 1, 3, "1/100"),
    ("one vertex", Graph((0,), ((),)), 0, 2, "1/100"),
    ("one edge", EDGE, 1, 3, "0"),
    ("one edge", EDGE, 1, 3, "8"),
    ("no vertices", Graph((), ()), 1, 3, "1/100"),
)


@dataclass(frozen=True)
class Breakage:
    """An instance that lacks the hypotheses `without`, on which the conclusion is false or meaningless.

    `bound` is None where the formula is undefined. Otherwise the chain needs `needed` steps from the
    colouring 1, 2, …, or, if that is None, more than `more_than`.
    """

    without: tuple[Relation, ...]
    graph: str
    values: dict[str, Fraction]
    bound: Figure | None
    needed: int | None = None
    more_than: int | None = None


@dataclass(frozen=True)
class Slip:
    name: str
    claim: Relation
    countermodel: Countermodel
    remark: str


def breakages(solution: Solution) -> Iterator[Breakage]:
    for name, graph, degree, colors, eps in _PLACES:
        point = {k: Fraction(graph.k), d: Fraction(degree), q: Fraction(colors), epsilon: Fraction(eps)}
        numbers = put_numbers(solution, (), point)
        too_small = any(len(neighbors) > degree for neighbors in graph.adjacency)
        found = Breakage(numbers.unmet + (DEGREE,) * too_small, name, numbers.values, numbers.bound)
        if numbers.steps is None:
            yield found
        elif found.without and graph.k and numbers.steps < 1000:
            last = max(numbers.steps, 2 * graph.k)
            curve = tv_curve(graph, colors, tuple(range(1, graph.k + 1)), range(last + 1))
            needed = next((n for n, tv in enumerate(curve) if tv <= point[epsilon]), None)
            if needed is None or needed > numbers.steps:
                yield replace(found, needed=needed, more_than=last if needed is None else None)


def _slip(name: str, claim: Relation, found: Countermodel | None, remark: str) -> list[Slip]:
    return [Slip(name, claim, found, remark)] if found else []


def theorem_slips(solution: Solution) -> list[Slip]:
    reversed_4 = stated("", "1 - B2/(2*d) >= 1 - B2/q", "q > 2*d^2, B2 >= 0, d >= 1", "")
    in_range = {d: Fraction(2), q: Fraction(9), sympy.Symbol("B2"): Fraction(1)}
    solved = next(link for link in solution.derived if link.name == "10")
    weak = [replace(h, relation=">=") if q in h.symbols else h for h in solution.hypotheses]
    equal = stated("", Relation(sympy.Symbol("P_sum"), "==", solution.distance()), (), "")
    equal = replace(equal, hypotheses=tuple(h for h in solution.hypotheses if epsilon not in h.symbols))
    at_zero = stated("", Relation(sympy.Symbol("p_prev"), "<=", solution.scale / k), "m = 1", "")
    return [
        *_slip(
            "A wrong reason for link 4",
            reversed_4.statement,
            refutes(reversed_4, in_range),
            "This inequality runs the other way. Link 4 itself is true.",
        ),
        *_slip(
            "Allowing equality in the hypothesis on q",
            solved.statement,
            countermodel(replace(solved, hypotheses=tuple(weak))),
            "At equality the bound on TV never falls, and link 10 has no solution.",
        ),
        *_slip(
            "Writing = for the second ≤ of link 8",
            equal.statement,
            check_link(equal, "permutation").countermodel,
            "Link 7 bounds each term. It does not give its value.",
        ),
        *_slip(
            "Using link 7 at m = 0",
            at_zero.statement,
            check_link(at_zero, "permutation").countermodel,
            "Before the first sweep the copies disagree at a vertex with probability 1 − 1/q.",
        ),
        *_parting(),
    ]


def _parting() -> list[Slip]:
    """On one edge with three colours, the copies agree at vertex 0 and the next step there parts them."""
    x, y, colors = (1, 2), (1, 3), frozenset({1, 2, 3})
    free, free_other = colors - {x[1]}, colors - {y[1]}
    claim = stated("", "P_fail = 0", (), "")
    found = refutes(claim, {claim.left: failure(3, free, free_other)})
    taken = zip(permutations(sorted(colors)), first_free(3, free), first_free(3, free_other), strict=True)
    order, c, c_other = next(row for row in taken if row[1] != row[2])
    where = f"one edge with q = 3, X = {x} and X′ = {y}, which agree at the first vertex"
    return _slip(
        "Reading “once the copies agree they agree for ever” of one vertex",
        claim.statement,
        found and replace(found, instance=where),
        f"With the permutation {order}, X takes {c} there and X′ takes {c_other}. Only whole colourings stay "
        "together, as link 6a shows at j = 0.",
    )


def sharp_slips(sharp: Solution, theorem: Solution) -> list[Slip]:
    smaller = stated("", Relation(sharp.bound, "<=", theorem.bound), theorem.hypotheses, "")
    loose = {k: Fraction(2), d: Fraction(3), q: Fraction(100), epsilon: Fraction(1, 2)}
    return _slip(
        "Comparing the two closed forms directly",
        smaller.statement,
        refutes(smaller, loose),
        "Below one sweep the comparison can fail. The implication goes through whole sweeps, as in link 12c.",
    )
