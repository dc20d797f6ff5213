"""The proof of Theorem 8.1, derived link by link, and the prover for links of your own."""

import io
import os
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import SupportsIndex

from exact.budget import Limits
from exact.errors import InputError
from sweepcheck.chains import inputs
from sweepcheck.questions.proof import data  # noqa: F401  It tells `to_data` how to write these results.
from symbolic.proof import arguments, lemmas
from symbolic.proof.derivation import Derivation, derivation
from symbolic.prover import relations
from symbolic.prover.decide import ChainProof, Proof, prove_chain, prove_link
from symbolic.prover.reading import as_list, known_names, read_chain, read_link, require_integers_occur
from symbolic.prover.worksheet import Worksheet, prove_lines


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


def prove(claim: object, hypotheses: object = (), *, integers: object = ()) -> Proof | ChainProof | Worksheet:
    """Decide a claim for all values of its symbols: `proved`, `refuted` with values, or `undecided`.

    `claim` is a Link or a relation. A list of them, or text such as `"a <= b <= c"`, is a chain. A Path or an
    open text file has a claim on each line. `hypotheses` and `integers` are added to those of every link.
    """
    given, whole = as_list(hypotheses), as_list(integers)
    if isinstance(claim, os.PathLike | io.TextIOBase):
        return prove_lines(_text(claim), given, whole)
    listed = isinstance(claim, Iterable) and not isinstance(claim, str)
    items = as_list(claim) if listed else [claim]
    names = known_names([*items, *given])
    links: list[relations.Link] = []
    for item in items:
        if not isinstance(item, relations.Link):
            links += read_chain(item, given, whole, names)
        elif item.kind == "probabilistic":
            raise InputError(f"link {item.name} is about the chain, not algebra: `derive` proves it")
        else:
            (link,) = read_chain(item.statement, [*item.hypotheses, *given], [*item.integers, *whole], names)
            links.append(replace(link, name=item.name, reason=item.reason))
    require_integers_occur(links)
    if len(links) == 1 and not listed:
        return prove_link(links[0])
    return prove_chain([replace(link, name=link.name or str(n)) for n, link in enumerate(links, 1)])


def _text(file: os.PathLike[str] | io.TextIOBase) -> str:
    try:
        text = file.read() if isinstance(file, io.TextIOBase) else Path(file).read_text("utf-8")
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError("the file of claims is not UTF-8 text. Save it as UTF-8") from None
    return text.removeprefix("\ufeff")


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
