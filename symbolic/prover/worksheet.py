"""Many lines of a proof at once, as they stand in a file.

Each line is a claim or a chain. A line that opens with a relation continues the one before it. `given …` and
`integers …` apply to the lines after them.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction

from exact.errors import InputError, TooLarge
from exact.shown import Shown
from symbolic.prover.decide import ChainProof, Status, prove_chain, worst
from symbolic.prover.notation import plain
from symbolic.prover.reading import known_names, read_chain, read_relations, require_integers_occur
from symbolic.prover.relations import Link

_COMMENT = re.compile(r"#.*|(^|(?<=\\\\))\s*%.*")
_DIRECTIVE = re.compile(r"\s*(?:(given|assume|suppose)|(integers?))\b:?(.*)", re.IGNORECASE)


@dataclass(frozen=True)
class Worksheet(Shown):
    """`line` is the first line that is false, or else the first that is undecided. `values` refute it.

    Each link of the `chains` is named after its line.
    """

    status: Status
    line: int | None
    values: dict[str, Fraction] | None
    chains: tuple[ChainProof, ...]


def prove_lines(text: str, hypotheses: Sequence[object] = (), integers: Sequence[object] = ()) -> Worksheet:
    chains = []
    for links in _read(text, list(hypotheses), list(integers)):
        with _at(int(links[0].name)):
            chains.append(prove_chain(links))
    status = worst(chains)
    if status == "proved":
        return Worksheet(status, None, None, tuple(chains))
    chain = next(chain for chain in chains if chain.status == status)
    first = next((proof for proof in chain.links if proof.status == status), chain.links[0])
    return Worksheet(status, int(first.name), first.values, tuple(chains))


@contextmanager
def _at(line: int) -> Iterator[None]:
    try:
        yield
    except (InputError, TooLarge) as error:
        raise type(error)(f"line {line}: {error}") from None


def _read(text: str, given: list[object], integers: list[object]) -> list[list[Link]]:
    """Every line is read before any is decided."""
    names, lines = known_names(given), []
    for number, written in enumerate(text.splitlines(), 1):
        with _at(number):
            line, kind = _COMMENT.sub("", written).strip(), "claim"
            if directive := _DIRECTIVE.fullmatch(line):
                line, kind = directive[3].strip(), "given" if directive[1] else "integers"
            elif not plain(line):
                continue
            elif plain(line)[0] in "<>=!":
                line, kind = f"0 {line.removeprefix('$')}", "continued"  # The 0 stands in for the left side.
            names |= known_names([line] if kind != "integers" else [])
            lines.append((number, kind, line))

    chains: list[list[Link]] = []
    for number, kind, line in lines:
        with _at(number):
            if kind == "given":
                given += read_relations(line, names)
            elif kind == "integers":
                integers.append(line.removesuffix("."))
            elif kind == "claim":
                chains.append(
                    [replace(x, name=str(number)) for x in read_chain(line, given, integers, names)]
                )
            elif chains:
                last = chains[-1][-1]
                first, *rest = read_chain(line, [*last.hypotheses, *given], integers, names)
                first = replace(first, statement=replace(first.statement, left=last.right))
                chains[-1] += [replace(link, name=str(number)) for link in (first, *rest)]
            else:
                raise InputError("it opens with a relation, but there is no line for it to continue")
    if not chains:
        raise InputError("there is no claim to prove")
    require_integers_occur([link for links in chains for link in links])
    return chains
