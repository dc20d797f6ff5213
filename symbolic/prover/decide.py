"""Decide a link: proved for all values, refuted at a point, or undecided."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import islice, pairwise
from typing import Literal, get_args

from exact.errors import InputError
from exact.shown import Shown
from symbolic.prover.points import Figure, Undefined, Unsettled, figure, holds, satisfies
from symbolic.prover.relations import Expr, Link, Relation
from symbolic.prover.signs import Lines, certify
from symbolic.prover.smt import Solver

Status = Literal["proved", "conditional", "checked", "undecided", "refuted"]
"""From best to worst. `conditional` and `checked` occur only in a derivation."""

SMALL_VALUES = [
    Fraction(x) for x in (1, 2, 0, 3, "1/2", 4, 9, -1, 5, "1/100", 19, -2, 100, "3/2", "-1/2", 10**6)
]
MAX_POINTS = 2000
CONTRADICTORY = "The hypotheses contradict one another, so nothing follows from them."


@dataclass(frozen=True)
class Countermodel:
    """A point where the hypotheses hold and the statement is false, or is `undefined` for that reason."""

    values: dict[str, Fraction]
    left: Figure | None = None
    right: Figure | None = None
    undefined: str = ""
    instance: str = ""


@dataclass(frozen=True)
class Proof(Shown):
    """The verdict on a link.

    In a derivation, a probabilistic link is proved by its Rocq `lemma`, or else at best `checked` in small
    cases. True algebra is `conditional` while it `rests_on` links that are not proved. `needs` tells what
    breaks without each hypothesis.
    """

    link: Link
    status: Status
    certificate: Lines | None = None
    z3: Literal["confirmed", "undecided"] | None = None
    countermodel: Countermodel | None = None
    note: str = ""
    needs: tuple[tuple[Relation, Countermodel | None], ...] = ()
    lemma: str | None = None
    rests_on: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.link.name

    @property
    def by(self) -> tuple[str, ...]:
        """What proves the link: any of `rocq`, `certificate` and `z3`."""
        provers = {
            "rocq": self.lemma,
            "certificate": self.certificate is not None,
            "z3": self.z3 == "confirmed",
        }
        return tuple(name for name, proves in provers.items() if proves)

    @property
    def values(self) -> dict[str, Fraction] | None:
        """The values that refute the link."""
        return self.countermodel.values if self.countermodel else None


def prove_link(link: Link) -> Proof:
    certificate = certify(link)
    if certificate is None and (found := countermodel(link)):
        return Proof(link, "refuted", countermodel=found)
    solver = Solver(link)
    confirmed, suggestion = solver.refutation()
    if certificate is None and not confirmed:
        if suggestion and (found := refutes(link, suggestion)):
            return Proof(link, "refuted", countermodel=found)
        return Proof(link, "undecided", z3="undecided", note="No proof was found, and no counter-model.")
    if solver.contradictory():
        return Proof(link, "undecided", note=CONTRADICTORY)
    return Proof(link, "proved", certificate, "confirmed" if confirmed else "undecided")


def countermodel(link: Link) -> Countermodel | None:
    """Small values against the link."""
    symbols = link.symbols
    columns = [[i for i, x in enumerate(symbols) if x in h.symbols] for h in link.hypotheses]

    @cache  # A hypothesis has few of the symbols, so the same values come round again and again.
    def met(h: int, places: tuple[int, ...]) -> bool:
        point = {symbols[i]: SMALL_VALUES[place] for i, place in zip(columns[h], places, strict=True)}
        return satisfies((link.hypotheses[h],), point)

    for places in islice(_small(len(symbols)), MAX_POINTS):
        if all(met(h, tuple(places[i] for i in own)) for h, own in enumerate(columns)):
            point = {x: SMALL_VALUES[place] for x, place in zip(symbols, places, strict=True)}
            if found := refutes(link, point):
                return found
    return None


def refutes(link: Link, point: Mapping[Expr, Fraction]) -> Countermodel | None:
    """The counter-model at this point, if it certainly is one."""
    if any(point[x].denominator != 1 for x in link.integers if x in point):
        return None
    if not satisfies(link.hypotheses, point):
        return None
    try:
        if holds(link.statement, point):
            return None
        why = ""
    except Unsettled:
        return None
    except Undefined as error:
        why = str(error)
    values = {str(x): point[x] for x in link.symbols}
    return Countermodel(values, figure(link.left, point), figure(link.right, point), why)


def _small(n: int) -> Iterator[tuple[int, ...]]:
    """Tuples of n places in SMALL_VALUES, by their sum."""

    def with_sum(n: int, total: int) -> Iterator[tuple[int, ...]]:
        if n == 0 and total == 0:
            yield ()
        for place in range(min(total + 1, len(SMALL_VALUES)) if n else 0):
            for rest in with_sum(n - 1, total - place):
                yield place, *rest

    for total in range(n * (len(SMALL_VALUES) - 1) + 1):
        yield from with_sum(n, total)


@dataclass(frozen=True)
class ChainProof(Shown):
    """Links from one formula to another. `conclusion` joins the two ends, under every hypothesis."""

    links: tuple[Proof, ...]
    conclusion: Link
    status: Status
    note: str = ""

    @property
    def values(self) -> dict[str, Fraction] | None:
        """The values that refute the first false link."""
        return next((proof.values for proof in self.links if proof.countermodel), None)


def prove_chain(links: Sequence[Link]) -> ChainProof:
    """Where a link does not start at the end of the one before it, the gap must be proved too."""
    relations = {link.statement.relation for link in links}
    directions = {relation[0] for relation in relations} - {"="}
    if not links or len(directions) > 1 or "!" in directions:
        raise InputError(
            "a chain needs one link or more, all running the same way: all ≤, < or =, or all ≥, > or ="
        )
    weak = directions.pop() + "=" if directions else "=="
    hypotheses = tuple(dict.fromkeys(h for link in links for h in link.hypotheses))
    ends = Relation(links[0].left, weak[0] if weak[0] in relations else weak, links[-1].right)
    conclusion = Link(ends, hypotheses, integers=frozenset().union(*(link.integers for link in links)))

    proofs = [prove_link(links[0])]
    for before, link in pairwise(links):
        if before.right != link.left:
            gap = Relation(before.right, weak, link.left)
            proofs.append(
                prove_link(replace(conclusion, statement=gap, name=f"{before.name} to {link.name}"))
            )
        proofs.append(prove_link(link))
    status = worst(proofs)
    if status == "proved" and Solver(conclusion).contradictory():
        return ChainProof(tuple(proofs), conclusion, "undecided", CONTRADICTORY)
    return ChainProof(tuple(proofs), conclusion, status)


def worst(proofs: Iterable[Proof]) -> Status:
    return max((proof.status for proof in proofs), key=get_args(Status).index)
