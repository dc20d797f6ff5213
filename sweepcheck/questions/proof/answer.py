"""The proof of Theorem 8.1, derived link by link, and the prover for links of your own."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import SupportsIndex

from exact.budget import Limits
from exact.errors import InputError
from sweepcheck.chains import inputs
from sweepcheck.questions.proof import data  # noqa: F401  It tells `to_data` how to write these results.
from symbolic.proof import arguments, lemmas
from symbolic.proof.derivation import Derivation, derivation
from symbolic.prover import decide as prover
from symbolic.prover import relations
from symbolic.prover.reading import read_link, read_relations


class Link(relations.Link):
    """One line of a proof: a relation that is claimed wherever the hypotheses hold.

    Relations are text, such as `"2*d/q <= 1"`, or sympy's. Symbols are real, except those named in
    `integers`.
    """

    def __init__(
        self,
        statement: object,
        hypotheses: object = (),
        *,
        name: str = "",
        reason: str = "",
        integers: object = (),
    ) -> None:
        super().__init__(**vars(read_link(statement, hypotheses, name, reason, integers)))


def prove(
    claim: object, hypotheses: object = (), *, integers: object = ()
) -> prover.Proof | prover.ChainProof:
    """Decide a link for all values of its symbols: `proved`, `refuted` with values, or `undecided`.

    `claim` is a Link or a relation. A list of them, or text such as `"a <= b <= c"`, is a chain. `hypotheses`
    and `integers` are added to those of every link.
    """
    shared = read_link("0 = 0", hypotheses, integers=integers)
    listed = isinstance(claim, Iterable) and not isinstance(claim, str)
    links: list[relations.Link] = []
    for item in claim if listed else [claim]:  # type: ignore[attr-defined]
        for link in [item] if isinstance(item, relations.Link) else _chained(item):
            if link.kind == "probabilistic":
                raise InputError(f"link {link.name} is about the chain, not algebra: `derive` checks it")
            given = tuple(dict.fromkeys(link.hypotheses + shared.hypotheses))
            plain = relations.Link(**vars(link))
            links.append(replace(plain, hypotheses=given, integers=link.integers | shared.integers))
    # A misspelt name would leave its symbol real, and a true claim would be refuted at a fraction.
    if strays := {x for link in links for x in link.integers} - {x for link in links for x in link.symbols}:
        raise InputError(f"`integers` names {min(map(str, strays))}, which does not occur in the claim")
    if len(links) == 1 and not listed:
        return prover.prove_link(links[0])
    return prover.prove_chain([replace(link, name=link.name or str(n)) for n, link in enumerate(links, 1)])


def derive(
    *,
    k: SupportsIndex | str | None = None,
    d: SupportsIndex | str | None = None,
    q: SupportsIndex | str | None = None,
    eps: inputs.Rational | None = None,
    sharp: bool = False,
    links: Link | Iterable[Link] = (),
    full: bool = False,
    formal: bool = False,
    limits: Limits | None = None,
) -> Derivation:
    """Derive the bound from the links of its proof, and prove each of them.

    Any of `k`, `d`, `q` and `eps` puts that number into every line. `sharp` derives Dobrushin's bound
    instead, and Theorem 8.1 from it. Each of `links` replaces the link of its name, and the bound is derived
    afresh. With `full` the result prints all its evidence. With `formal` Rocq checks its part of the proof now.
    """
    values = {
        symbol: Fraction(inputs.integer(given, str(symbol), least))
        for symbol, given, least in ((arguments.k, k, 1), (arguments.d, d, 0), (arguments.q, q, 1))
        if given is not None
    }
    if eps is not None:
        values[arguments.epsilon] = inputs.epsilon(eps)
    changes = list(links) if isinstance(links, Iterable) else [links]
    if not all(isinstance(link, relations.Link) for link in changes):
        raise InputError("`links` must hold Link objects, each with the name of the link that it replaces")
    argument = (arguments.SHARP if sharp else arguments.THEOREM).changed(changes)

    def progress(task: str) -> None:
        if limits and limits.progress:
            limits.progress(task, 0)

    progress("Rocq is checking the proof" if formal else "solving the recurrence")
    checked = lemmas.check() if formal else None
    return replace(derivation(argument, values, progress, checked), full=full)


def _chained(claim: object) -> list[relations.Link]:
    """As a chain, `x > 0, y > 0` would also claim 0 ≥ y, and be refuted where it is true."""
    stated = read_relations(claim)
    if any(a.right != b.left for a, b in pairwise(stated)):
        raise InputError(
            f"{', '.join(map(str, stated))} are separate claims: prove each alone, or list a chain's links"
        )
    return [read_link(relation) for relation in stated]
