"""An argument, solved, with a verdict on every link."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from exact.errors import InputError
from exact.shown import Shown
from symbolic.formal import LEMMAS, FormalCheck
from symbolic.proof.arguments import ALWAYS, ARGUMENTS, EVIDENT, SHARP, THEOREM, Argument, stated
from symbolic.proof.cases import check_link
from symbolic.proof.figures import Filled, Numbers, put_numbers
from symbolic.proof.pitfalls import (
    Breakage,
    Slip,
    breakages,
    possible_countermodel,
    sharp_slips,
    theorem_slips,
)
from symbolic.proof.solving import Solution, implication, solve
from symbolic.prover.decide import Proof, Status, prove_link, worst
from symbolic.prover.relations import SIGNS, Expr, Link, Relation
from symbolic.prover.signs import certify


@dataclass(frozen=True)
class Conclusion:
    hypotheses: tuple[Relation, ...]
    bound: Expr


@dataclass(frozen=True)
class Excerpt(Shown):
    """Some links of a derivation, with the `conditions` that concern them."""

    status: Status
    links: tuple[Proof, ...]
    conditions: tuple[Proof, ...]
    numbers: dict[str, Filled]


@dataclass(frozen=True)
class Derivation(Shown):
    """Under `hypotheses`, TV after m ≥ 1 sweeps is at most `distance`, and `bound` steps bring it within ε.

    `links` is the proof, and `conditions` shows that each link's own hypotheses are met. In the sharp chain
    `implies` is Theorem 8.1, and the links from 12 on lead to it. `formal` is Rocq's answer, if it was asked.

    `status` is the weakest link's. It is `not-applicable` if the numbers put in break a hypothesis, and
    `undecided` if Rocq was asked and did not confirm the proof.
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
    implies: Conclusion | None
    numbers: Numbers | None
    formal: FormalCheck | None
    full: bool = field(default=False, repr=False)
    """Whether its page shows all the evidence."""

    @property
    def proved(self) -> bool:
        """Whether the bound is established, whatever numbers were put in."""
        return worst([*self.links, *self.conditions]) == "proved"

    def link(self, name: str | int) -> Proof:
        """The link of that name, with its verdict."""
        for proof in self.links:
            if proof.name == str(name):
                return proof
        raise InputError(f"there is no link {name!r}. The links are {', '.join(p.name for p in self.links)}")

    def excerpt(self, name: str | int) -> Excerpt:
        """One link, or all that have this number: 6 gives 6a, 6b and 6c."""
        links = tuple(p for p in self.links if str(place(p.link)[0]) == str(name)) or (self.link(name),)
        needed = {h for proof in links for h in proof.link.hypotheses}
        conditions = tuple(proof for proof in self.conditions if proof.link.statement in needed)
        numbers = {p.name: self.numbers.links[p.name] for p in links} if self.numbers else {}
        return Excerpt(worst([*links, *conditions]), links, conditions, numbers)


def derivation(
    argument: Argument,
    values: Mapping[Expr, Fraction],
    progress: Callable[[str], None],
    formal: FormalCheck | None = None,
) -> Derivation:
    solution = solve(argument)
    theorem = solve(THEOREM) if argument.coupling == SHARP.coupling else None
    onward = implication(solution, theorem) if theorem else ()
    lemmas = {} if formal and formal.status == "rejected" else _lemmas(argument)
    proofs = []
    for link in sorted([*solution.given, *map(_trimmed, solution.derived + onward)], key=place):
        progress(f"deciding link {link.name}")
        if link.name in lemmas:
            proofs.append(Proof(link, "proved", lemma=lemmas[link.name]))
        elif link.kind == "probabilistic":
            proofs.append(check_link(link, argument.coupling, solution.hypotheses))
        else:
            proofs.append(_decided(link))
    links = tuple(_resting(proof, proofs, argument) for proof in proofs)
    progress("looking for counter-models")
    conditions = tuple(map(prove_link, _conditions(argument, solution)))
    status = "undecided" if formal and not formal.checked else worst([*links, *conditions])
    numbers = None
    if values:
        own = [proof.link for proof in links if proof.name not in {link.name for link in onward}]
        numbers = put_numbers(solution, own, values)
        if theorem:  # In the implication m0 is the theorem's.
            numbers = replace(numbers, links=numbers.links | put_numbers(theorem, onward, values).links)
    return Derivation(
        argument.title,
        argument.setting,
        "not-applicable" if status in ("proved", "checked") and numbers and numbers.unmet else status,
        solution.hypotheses,
        solution.distance(),
        solution.bound,
        links,
        conditions,
        tuple(breakages(solution)),
        tuple(sharp_slips(solution, theorem) if theorem else theorem_slips(solution)),
        Conclusion(theorem.hypotheses, theorem.bound) if theorem else None,
        numbers,
        formal,
    )


def place(link: Link) -> tuple[int, str]:
    """The link's number, and then its name."""
    return int(re.sub(r"\D", "", link.name)), link.name


def _lemmas(argument: Argument) -> dict[str, str]:
    """Rocq's lemma for each link that says what the original says, and rests only on such links."""
    original = ARGUMENTS[argument.coupling].links
    changed = {name for name, link in argument.links.items() if link.claim != original[name].claim}
    lemmas = LEMMAS[argument.coupling]
    return {name: lemma for name, lemma in lemmas.items() if not changed & {name, *argument.under(name)}}


def _resting(proof: Proof, proofs: Sequence[Proof], argument: Argument) -> Proof:
    """The proof, with the links under it that are not proved. `proofs` are the verdicts on each link alone."""
    under = argument.under(proof.name)
    weak = tuple(other.name for other in proofs if other.name in under and other.status != "proved")
    return replace(
        proof, status="conditional" if weak and proof.status == "proved" else proof.status, rests_on=weak
    )


@lru_cache(256)
def _decided(link: Link) -> Proof:
    proof = prove_link(link)
    if proof.status == "refuted":
        return replace(proof, countermodel=possible_countermodel(link) or proof.countermodel)
    if proof.status != "proved":
        return proof
    needs = tuple((h, possible_countermodel(_denied(link, h))) for h in link.hypotheses if h not in ALWAYS)
    return replace(proof, needs=needs)


def _denied(link: Link, hypothesis: Relation) -> Link:
    """The link with the opposite of one of its hypotheses."""
    opposite = next(r for r, signs in SIGNS.items() if signs == {-1, 0, 1} - SIGNS[hypothesis.relation])
    given = (replace(h, relation=opposite) if h == hypothesis else h for h in link.hypotheses)
    return replace(link, hypotheses=tuple(given))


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
    for link in sorted(solution.given, key=place):
        for hypothesis in link.hypotheses:
            if hypothesis not in known:
                users.setdefault(hypothesis, []).append(link.name)
    for hypothesis, names in users.items():
        evident = (fact for fact in EVIDENT if fact.symbols <= hypothesis.symbols)
        yield stated(", ".join(names), hypothesis, (*known, *evident), "")
