"""An argument, solved, with every link proved or checked."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from symbolic.proof.arguments import EVIDENT, SHARP, THEOREM, Argument, Coupling, stated
from symbolic.proof.cases import check_link
from symbolic.proof.figures import Numbers, put_numbers
from symbolic.proof.pitfalls import Breakage, Slip, breakages, sharp_slips, theorem_slips
from symbolic.proof.solving import Solution, implication, solve
from symbolic.prover.decide import Proof, Status, prove_link, without, worst
from symbolic.prover.relations import Expr, Link, Relation
from symbolic.prover.signs import certify


@dataclass(frozen=True)
class Derivation:
    """Under `hypotheses`, TV after m ≥ 1 sweeps is at most `distance`, and `bound` steps bring it within ε.

    `links` is the proof, and `conditions` shows that each link's own hypotheses are met. In the sharp chain
    `implies` is Theorem 8.1, and the links from 12 on lead to it. `status` is the weakest link's, or
    `not-applicable` if the numbers put in break a hypothesis.
    """

    title: str
    setting: str
    status: Status | Literal["not-applicable"]
    hypotheses: tuple[Relation, ...]
    distance: Expr
    bound: Expr
    links: tuple[Proof, ...]
    conditions: tuple[Proof, ...]
    breakages: tuple[Breakage, ...]
    slips: tuple[Slip, ...]
    implies: "Conclusion | None"
    numbers: Numbers | None


@dataclass(frozen=True)
class Conclusion:
    hypotheses: tuple[Relation, ...]
    bound: Expr


def derivation(
    argument: Argument, values: Mapping[Expr, Fraction], progress: Callable[[str], None]
) -> Derivation:
    solution = solve(argument)
    theorem = solve(THEOREM) if argument.coupling == SHARP.coupling else None
    onward = implication(solution, theorem) if theorem else ()
    links = []
    for link in sorted([*solution.given, *map(_trimmed, solution.derived + onward)], key=_place):
        progress(f"deciding link {link.name}")
        links.append(_decided(link, argument.coupling))
    progress("looking for counter-models")
    conditions = tuple(map(prove_link, _conditions(argument, solution)))
    status = worst([*links, *conditions])
    numbers = None
    if values:
        own = [proof.link for proof in links if proof.name not in {link.name for link in onward}]
        numbers = put_numbers(solution, own, values)
        if theorem:  # In the implication m0 is the theorem's.
            numbers = replace(numbers, links=numbers.links | put_numbers(theorem, onward, values).links)
    return Derivation(
        argument.title,
        argument.setting,
        "not-applicable" if status == "checked" and numbers and numbers.unmet else status,
        solution.hypotheses,
        solution.distance(),
        solution.bound,
        tuple(links),
        conditions,
        tuple(breakages(solution)),
        tuple(sharp_slips(solution, theorem) if theorem else theorem_slips(solution)),
        Conclusion(theorem.hypotheses, theorem.bound) if theorem else None,
        numbers,
    )


def _place(link: Link) -> tuple[int, str]:
    return int(re.sub(r"\D", "", link.name)), link.name


@lru_cache(256)
def _decided(link: Link, coupling: Coupling) -> Proof:
    if link.kind == "probabilistic":
        return check_link(link, coupling)
    proof = prove_link(link)
    if proof.status != "proved":
        return proof
    return replace(proof, needs=tuple((h, without(link, h)) for h in link.hypotheses))


@lru_cache(256)
def _trimmed(link: Link) -> Link:
    """The link with only the hypotheses that its certificate quotes."""
    lines = certify(link)
    used = link.hypotheses if lines is None else {line.hypothesis for line in lines}
    return replace(link, hypotheses=tuple(h for h in link.hypotheses if h in used))


def _conditions(argument: Argument, solution: Solution) -> Iterator[Link]:
    """Each hypothesis of a given link, as a claim that it follows from the theorem's and from the counts."""
    # A count that has hypotheses of its own must not be used to prove them.
    counted = (
        link.statement for link in solution.given if link.name in argument.counting and not link.hypotheses
    )
    known = (*solution.hypotheses, *argument.counts, *counted)
    users: dict[Relation, list[str]] = {}
    for link in sorted(solution.given, key=_place):
        for hypothesis in link.hypotheses:
            if hypothesis not in known:
                users.setdefault(hypothesis, []).append(link.name)
    for hypothesis, names in users.items():
        evident = (fact for fact in EVIDENT if fact.symbols <= hypothesis.symbols)
        yield stated(", ".join(names), hypothesis, (*known, *evident), "")
