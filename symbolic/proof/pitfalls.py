"""Counter-models: the conclusion without each of its hypotheses, and slips in retelling the proof.

Only the places to look are written here. Each failure is computed, and a place where nothing fails is left out.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

import sympy

from symbolic.proof.arguments import ALWAYS, d, epsilon, k, q, stated
from symbolic.proof.cases import EDGE, TRIANGLE, check_link, steps_needed
from symbolic.proof.figures import put_numbers
from symbolic.proof.solving import Solution
from symbolic.prover.decide import Countermodel, countermodel, refutes
from symbolic.prover.points import Figure
from symbolic.prover.reading import read_relations
from symbolic.prover.relations import Link, Relation

DEGREE = Relation(sympy.Symbol("degree"), "<=", d)
_AN_EDGE = tuple(read_relations("k >= 2, q >= 2"))
TRIES = 80
"""How many points that meet its hypotheses are tried against a link."""

_PLACES = (
    ("one edge", EDGE, 5, 51, "1/2"),
    ("one edge", EDGE, 1, 2, "1/2"),
    ("the triangle", TRIANGLE, 2, 3, "1/100"),
    ("the triangle", TRIANGLE, 1, 3, "1/100"),
    ("one vertex", ((),), 0, 2, "1/100"),
)
"""A graph, and the values of d, q and ε."""


@dataclass(frozen=True)
class Breakage:
    """An instance that lacks the hypotheses `without`, on which the conclusion is false or meaningless.

    `bound` is None where the formula is undefined. From the colouring 1, 2, … the chain takes `needed` steps
    to come within ε of ρ. None means that it never does.
    """

    without: tuple[Relation, ...]
    graph: str
    values: dict[str, Fraction]
    bound: Figure | None
    needed: int | None


@dataclass(frozen=True)
class Slip:
    name: str
    claim: Relation
    countermodel: Countermodel
    remark: str


def possible_countermodel(link: Link) -> Countermodel | None:
    """Values against the link that could occur on a graph."""
    symbols = set(link.symbols)
    known = (fact for fact in (*ALWAYS, *_AN_EDGE) if fact.symbols <= symbols)
    return countermodel(replace(link, hypotheses=(*known, *link.hypotheses)), tries=TRIES)


def breakages(solution: Solution) -> Iterator[Breakage]:
    for name, graph, degree, colors, eps in _PLACES:
        point = {k: Fraction(len(graph)), d: Fraction(degree), q: Fraction(colors), epsilon: Fraction(eps)}
        numbers = put_numbers(solution, (), point)
        without = numbers.unmet + (DEGREE,) * any(len(neighbors) > degree for neighbors in graph)
        needed = steps_needed(graph, colors, tuple(range(1, len(graph) + 1)), point[epsilon])
        if without and (numbers.steps is None or needed is None or needed > numbers.steps):
            yield Breakage(without, name, numbers.values, numbers.bound, needed)


def _slip(name: str, claim: Relation, found: Countermodel | None, remark: str) -> list[Slip]:
    return [Slip(name, claim, found, remark)] if found else []


def theorem_slips(solution: Solution) -> list[Slip]:
    reversed_4 = stated("", "1 - B2/(2*d) >= 1 - B2/q", (), "")
    in_range = {d: Fraction(2), q: Fraction(9), sympy.Symbol("B2"): Fraction(1)}
    solved = next(link for link in solution.derived if link.name == "10")
    weak = [replace(h, relation=">=") if q in h.symbols else h for h in solution.hypotheses]
    equal = stated("", Relation(sympy.Symbol("P_sum"), "==", solution.distance()), (), "")
    at_zero = stated("", Relation(sympy.Symbol("p_prev"), "<=", solution.scale / k), "m = 1", "")
    return [
        *_slip(
            "Justifying link 4 by 1 − B₂/(2d) ≥ 1 − B₂/q",
            reversed_4.statement,
            refutes(reversed_4, in_range),
            "That runs the other way; link 4 itself is true.",
        ),
        *_slip(
            "Allowing equality in the bound on q",
            solved.statement,
            possible_countermodel(replace(solved, hypotheses=tuple(weak))),
            "Then the ratio is 1, and link 10 divides by zero.",
        ),
        *_slip(
            "Writing = in link 8",
            equal.statement,
            check_link(equal, "permutation", solution.hypotheses).countermodel,
            "Link 7 bounds each term. It does not give its value.",
        ),
        *_slip(
            "Using link 7 at m = 0",
            at_zero.statement,
            check_link(at_zero, "permutation", solution.hypotheses).countermodel,
            "At the start the copies differ at v with probability 1 − 1/q.",
        ),
        *_parting(solution),
    ]


def _parting(solution: Solution) -> list[Slip]:
    """A step does not read the vertex's own colour, so it can fail where the copies have agreed."""
    claim = stated("", "P_fail = 0", (), "")
    return _slip(
        "Taking agreement at one vertex to last",
        claim.statement,
        check_link(claim, "permutation", solution.hypotheses).countermodel,
        "Only whole colourings stay together (6a at j = 0).",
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
