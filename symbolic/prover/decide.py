"""Decide a link: proved for all values, refuted at a point, or undecided."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import chain, islice, pairwise
from typing import Literal, get_args

import sympy

from exact.errors import InputError
from exact.shown import Shown
from symbolic.prover.points import Figure, Undefined, Unsettled, figure, holds, satisfies
from symbolic.prover.relations import Expr, Link, Relation
from symbolic.prover.signs import Lines, certify
from symbolic.prover.smt import Solver, rounded

Status = Literal["proved", "conditional", "checked", "undecided", "refuted"]
"""From best to worst. `conditional` and `checked` occur only in a derivation."""

SMALL_VALUES = [
    Fraction(x) for x in (1, 2, 0, 3, "1/2", 4, 9, -1, 5, "1/100", 19, -2, 100, "3/2", "-1/2", 10**6)
]
FAR_VALUES = [sign * Fraction(10) ** n for sign in (1, -1) for n in (12, -12, 100, -100, 1000, -1000)]
FIRST_POINTS, MAX_POINTS = 200, 2000
"""How many small points are tried before z3 is asked, and in all."""
ROUNDS = 12
"""How often z3 is asked, each time with closer bounds on the logarithms."""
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
    if certificate is None and (found := countermodel(link, FIRST_POINTS)):
        return Proof(link, "refuted", countermodel=found)
    solver = Solver(link)
    confirmed, found = _ask(solver, link, ROUNDS if certificate is None else 2)
    if certificate is None and not confirmed:
        if found := countermodel(link) or found or _far_countermodel(link):
            return Proof(link, "refuted", countermodel=found)
        return Proof(link, "undecided", z3="undecided", note="No proof was found, and no counter-model.")
    if solver.contradictory():
        return Proof(link, "undecided", note=CONTRADICTORY)
    return Proof(link, "proved", certificate, "confirmed" if confirmed else "undecided")


def _ask(solver: Solver, link: Link, rounds: int) -> tuple[bool, Countermodel | None]:
    """Whether z3 proves the link, or else a counter-model near one of its suggestions."""
    for attempt in range(rounds):
        confirmed, suggestion = solver.refutation()
        if suggestion is None:
            return confirmed, None
        near = [{x: rounded(at, digits) for x, at in suggestion.items()} for digits in (1, 3)]
        near += [{x: at.limit_denominator(n) for x, at in suggestion.items()} for n in (1, 1000)]
        if found := _first(link, [*near, suggestion]):
            return False, found
        if not solver.refine(2 + attempt // 2):
            break
    return False, None


def _first(link: Link, points: Iterable[Mapping[Expr, Fraction]]) -> Countermodel | None:
    return next(filter(None, (refutes(link, point) for point in points)), None)


def countermodel(link: Link, points: int = MAX_POINTS, tries: int | None = None) -> Countermodel | None:
    """Values against the link, from among small ones and the link's own numbers."""
    return _first(link, islice(_allowed(link, points), tries))


def _allowed(link: Link, points: int) -> Iterator[dict[Expr, Fraction]]:
    """Those of the first `points` small points at which the hypotheses hold."""
    symbols = link.symbols
    sides = [side for r in (*link.hypotheses, link.statement) for side in (r.left, r.right)]
    own = sorted(Fraction(x.p, x.q) for side in sides for x in side.atoms(sympy.Rational))
    values = list(dict.fromkeys(SMALL_VALUES + own))
    columns = [[i for i, x in enumerate(symbols) if x in h.symbols] for h in link.hypotheses]

    @cache  # A hypothesis has few of the symbols, so the same values come round again and again.
    def met(h: int, places: tuple[int, ...]) -> bool:
        point = {symbols[i]: values[place] for i, place in zip(columns[h], places, strict=True)}
        return satisfies((link.hypotheses[h],), point)

    def narrowed(i: int) -> list[int]:
        """The places of the values that the hypotheses on this symbol alone allow."""
        alone = [h for h, used in enumerate(columns) if used == [i]]
        places = (n for n, at in enumerate(values) if symbols[i] not in link.integers or at.denominator == 1)
        return [n for n in places if all(met(h, (n,)) for h in alone)]

    choices = [narrowed(i) for i in range(len(symbols))]
    for places in islice(_by_rank(choices), points):
        if all(met(h, tuple(places[i] for i in used)) for h, used in enumerate(columns)):
            yield {x: values[place] for x, place in zip(symbols, places, strict=True)}


def _far_countermodel(link: Link) -> Countermodel | None:
    """A small point with one value moved far out, where logarithms and exponentials part from powers."""
    small = chain(islice(_allowed(link, FIRST_POINTS), 5), [dict.fromkeys(link.symbols, Fraction(2))])
    return _first(link, ({**point, x: far} for point in small for far in FAR_VALUES for x in link.symbols))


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


def _by_rank(choices: Sequence[Sequence[int]]) -> Iterator[tuple[int, ...]]:
    """One item from each list, in order of the sum of their positions."""

    def with_sum(i: int, total: int) -> Iterator[tuple[int, ...]]:
        if i == len(choices):
            yield ()
            return
        for position in range(max(total - room[i + 1], 0), min(total + 1, len(choices[i]))):
            for rest in with_sum(i + 1, total - position):
                yield choices[i][position], *rest

    room = [sum(len(later) - 1 for later in choices[i:]) for i in range(len(choices) + 1)]
    for total in range(room[0] + 1 if all(choices) else 0):
        yield from with_sum(0, total)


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
    if not links or len(directions) > 1 or ("!" in directions and len(links) > 1):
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
    if status == "proved" and len(links) > 1 and Solver(conclusion).contradictory():
        return ChainProof(tuple(proofs), conclusion, "undecided", CONTRADICTORY)
    return ChainProof(tuple(proofs), conclusion, status)


def worst(proofs: Iterable[Proof | ChainProof]) -> Status:
    return max((proof.status for proof in proofs), key=get_args(Status).index)
