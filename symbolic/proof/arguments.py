"""The two proofs, as data. Neither holds a closed form: solving.py finds it from these links.

P_fail     the probability that the copies take different colours at a step
f          the bound in which the links about one step end
j          the number of neighbours of the updated vertex at which the copies disagree
p_m        the greatest P(X(v) ≠ X′(v)) after m sweeps; p_prev is the same after m − 1, and p_1 after 1
P_sum      Σ_v P(X(v) ≠ X′(v)) after m sweeps
P_apart    P(X ≠ X′) after m sweeps
m0         the real number of sweeps at which the bound on TV is ε
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

import sympy

from exact.errors import InputError
from symbolic.prover.formulas import symbol
from symbolic.prover.reading import read_link, read_relations
from symbolic.prover.relations import Expr, Link, LinkKind, Relation

k, d, q, epsilon, m, m0, f, p_1, p_m, p_prev, TV = sympy.symbols("k d q epsilon m m0 f p_1 p_m p_prev TV")
INTEGERS = frozenset(sympy.symbols("k d q m j B0 B1 B2 F"))
_NUMBERED = ("B0", "B1", "B2", "m0", "p_1")

STANDING = tuple(read_relations("k >= 1, d >= 1, epsilon > 0, epsilon < 1"))
"""What is assumed before the proof begins. The derivation finds the other hypotheses."""

EVIDENT = tuple(read_relations("m >= 1, j >= 0, p_prev >= 0, m0 > 0"))
"""Facts that may be used to show that a link's hypotheses are met. The last is link 11a."""

ALWAYS = tuple(
    read_relations(
        "k >= 1, d >= 0, q >= 1, epsilon > 0, epsilon < 1, m >= 1, m0 > 0, j >= 0, F >= 0, B0 >= 0, B1 >= 0, "
        "B2 >= 0, B0 <= F <= q, B1 <= q, B2 <= q, B2 <= d, B0 = q - B1 - B2, p_m >= 0, p_m <= 1, p_prev >= 0, "
        "p_prev <= 1"
    )
)
"""What the symbols' meanings imply. Counter-models keep to it, so that their values could occur."""

Coupling = Literal["permutation", "optimal"]


@dataclass(frozen=True)
class Argument:
    """`step` names the links that lead from `start` to f.

    `counts` holds what is true of a step by definition, and `counting` names the links that say more of it.
    `uses` gives the links on which each link rests directly, for the links that solving.py derives too.
    """

    title: str
    setting: str
    coupling: Coupling
    counts: tuple[Relation, ...]
    counting: tuple[str, ...]
    start: Expr
    step: tuple[str, ...]
    uses: Mapping[str, tuple[str, ...]]
    links: Mapping[str, Link]

    def changed(self, links: Iterable[Link]) -> "Argument":
        """The argument with each of `links` in place of the link of its name, whose kind it keeps."""
        result = dict(self.links)
        for link in links:
            if link.name not in result:
                raise InputError(
                    f"there is no link named {link.name!r} to replace. The links {', '.join(result)} can be "
                    "replaced, and the others are derived from them"
                )
            ours = {x: symbol(x.name, _NUMBERED) for x in link.symbols}
            statement, *given = (r.put(ours) for r in (link.statement.ascending(), *link.hypotheses))
            result[link.name] = Link(
                statement, tuple(given), link.name, link.reason, INTEGERS, result[link.name].kind
            )
        same = all(result[name].claim == link.claim for name, link in self.links.items())
        return replace(self, title=self.title if same else f"A variant of {self.title}", links=result)

    def under(self, name: str) -> set[str]:
        """All the links on which a link rests."""
        return {below for used in self.uses.get(name, ()) for below in (used, *self.under(used))}


def stated(
    name: str, statement: object, hypotheses: object, reason: str, kind: LinkKind = "algebraic"
) -> Link:
    return read_link(statement, hypotheses, name, reason, INTEGERS, kind)


def _chance(name: str, statement: str, hypotheses: object, reason: str) -> Link:
    return stated(name, statement, hypotheses, reason, "probabilistic")


def _by_name(*links: Link) -> dict[str, Link]:
    return {link.name: link for link in links}


_SWEEPS = (
    _chance(
        "6c",
        "p_m <= d*f*p_prev",
        (),
        "Take the mean of 6a. The mean of j is a sum over at most d neighbours, and by 6b each disagrees with "
        "probability at most pₘ₋₁.",
    ),
    _chance("8a", "P_apart <= P_sum", (), "The union bound: unequal copies differ at some vertex."),
    _chance("8b", "P_sum <= k*p_m", (), "Each of the k terms is at most the greatest."),
    _chance("9", "TV <= P_apart", (), "The coupling inequality. TV is the greatest μ(A) − ρ(A) over sets A."),
    stated(
        "11c", "k*ceil(m0) <= k*(m0 + 1)", "k >= 1", "A sweep is k steps, and rounding up adds less than 1."
    ),
)
_SWEEPS_USE = {
    "6c": ("6a", "6b"), "7a": ("5",), "7b": ("6c", "7a"), "8c": ("7b",), "10": ("8a", "8b", "8c", "9"),
    "11a": ("10",), "11b": ("10",), "11c": ("11a", "11b"), "12b": ("8a", "8b", "8c", "9"), "12c": ("12b",),
    "13a": ("12c",), "13b": ("13a",), "13c": ("13a",), "13d": ("13b", "13c"),
}  # fmt: skip
_PAIR = (
    "The graph has k vertices, each with at most d ≥ 1 neighbours, and there are q > d colours. Run two copies of "
    "the chain: X, whose law is μ, from a fixed colouring, and X′ from the uniform distribution ρ. "
)
_FAILS = (
    " The step fails if the copies take different colours, and j counts the neighbours at which they "
    "disagree. After m sweeps, pₘ is the greatest probability that the copies disagree at a given vertex."
)

THEOREM = Argument(
    "Theorem 8.1",
    f"{_PAIR}At each step, shuffle the colours; each copy takes the first that none of its neighbours has. Of "
    f"the colours, B₀ are free in both copies, B₁ in exactly one and B₂ in neither.{_FAILS}",
    "permutation",
    tuple(read_relations("B0 = q - B1 - B2, B1 >= 0, B2 >= 0")),
    ("2a",),
    sympy.Symbol("P_fail"),
    ("1a", "1b", "2b", "3", "4"),
    {"2b": ("2a",), "5": ("1a", "1b", "2b", "3", "4"), "6a": ("1a", "1b", "2b", "3", "4"), **_SWEEPS_USE},
    _by_name(
        _chance(
            "1a",
            "P_fail = B1/(B0 + B1)",
            (),
            "The first colour that is free in some copy decides, and each of the B₀ + B₁ is as likely to be "
            "first. The step fails if it is free in only one.",
        ),
        stated("1b", "B1/(B0 + B1) = B1/(q - B2)", "B0 = q - B1 - B2, q > B2", "B₀, B₁ and B₂ add up to q."),
        _chance(
            "2a",
            "B1 + 2*B2 <= 2*d",
            (),
            "The two copies have at most 2d neighbours between them. A colour of B₁ needs one of them to block "
            "it, and a colour of B₂ needs one in each copy.",
        ),
        stated("2b", "B1/(q - B2) <= (2*d - 2*B2)/(q - B2)", "B1 + 2*B2 <= 2*d, q > B2", "Put in 2a."),
        stated(
            "3",
            "(2*d - 2*B2)/(q - B2) <= (2*d - B2)/(q - B2)",
            "B2 >= 0, q > B2",
            "Replace 2B₂ by B₂, so that the next link can remove B₂ altogether. This loses a little.",
        ),
        stated(
            "4",
            "(2*d - B2)/(q - B2) <= 2*d/q",
            "q >= 2*d, B2 >= 0, q > B2",
            "Adding B₂ above and below does not lower a fraction that is at most 1, and q ≥ 2d makes it so.",
        ),
        _chance(
            "5", "p_1 <= f", "q >= 2*d", "After a sweep the copies disagree at v only if its step failed."
        ),
        _chance(
            "6a", "P_fail <= j*f", "q >= 2*d", "If j = 0, both copies take the same colour. If not, use 4."
        ),
        *_SWEEPS,
    ),
)

SHARP = Argument(
    "Dobrushin's bound",
    "The bound is not new: it is Dobrushin's condition, as Dyer, Goldberg and Jerrum apply it to the "
    f"systematic scan. {_PAIR}At each step, draw the two new colours so that they agree as often as possible."
    f"{_FAILS} Links 1 to 4 are about j = 1. There the influence is the TV between the two laws of the new "
    "colour, B₀ colours are free in both copies, and F in the copy that has more.",
    "optimal",
    (),
    ("2a", "3"),
    sympy.Symbol("influence"),
    ("1", "2b", "4"),
    {"2b": ("2a",), "4": ("3",), "5": ("6a",), "6a": ("1", "2b", "4"), **_SWEEPS_USE},
    _by_name(
        _chance("1", "influence = (F - B0)/F", (), "The two laws overlap by 1/F on each shared colour."),
        _chance("2a", "F - B0 <= 1", (), "Changing one neighbour takes away at most one free colour."),
        stated("2b", "(F - B0)/F <= 1/F", "F - B0 <= 1, F > 0", "Put in 2a."),
        _chance("3", "q - d <= F", (), "The neighbours hold at most d colours."),
        stated("4", "1/F <= 1/(q - d)", "q - d <= F, q > d", "Put in 3."),
        _chance("5", "p_1 <= d*f", (), "By 6a, since at most d neighbours disagree."),
        _chance(
            "6a",
            "P_fail <= j*f",
            (),
            "P(fail) is the TV between the two laws. Change the j neighbours one at a time: by 4, each adds at "
            "most that much.",
        ),
        *_SWEEPS,
    ),
)

ARGUMENTS = {argument.coupling: argument for argument in (THEOREM, SHARP)}
