"""The two proofs, as data. Neither holds a closed form: symbolic.derivation finds it from these links.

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
from symbolic.prover.reading import read_link, read_relations
from symbolic.prover.relations import Expr, Kind, Link, Relation

k, d, q, epsilon, m, m0, f, p_1, p_m, p_prev, TV = sympy.symbols("k d q epsilon m m0 f p_1 p_m p_prev TV")
INTEGERS = frozenset(sympy.symbols("k d q m j B0 B1 B2 F"))

STANDING = tuple(read_relations("k >= 1, d >= 1, epsilon > 0, epsilon < 1"))
"""What is assumed before the proof begins. The derivation finds the other hypotheses."""

EVIDENT = tuple(read_relations("m >= 1, j >= 0, p_prev >= 0, m0 > 0"))
"""What a link may also assume. The last is link 11a."""

Coupling = Literal["permutation", "optimal"]


@dataclass(frozen=True)
class Argument:
    """`step` names the links that lead from `start` to f.

    `counts` holds what is true of a step by definition, and `counting` names the links that say more of it.
    """

    title: str
    setting: str
    coupling: Coupling
    counts: tuple[Relation, ...]
    counting: tuple[str, ...]
    start: Expr
    step: tuple[str, ...]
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
            statement, kind = link.statement.ascending(), result[link.name].kind
            result[link.name] = Link(statement, link.hypotheses, link.name, link.reason, INTEGERS, kind)
        return (
            self if result == self.links else replace(self, title=f"A variant of {self.title}", links=result)
        )


def stated(name: str, statement: object, hypotheses: object, reason: str, kind: Kind = "algebraic") -> Link:
    return read_link(statement, hypotheses, name, reason, INTEGERS, kind)


def _chance(name: str, statement: str, reason: str) -> Link:
    return stated(name, statement, (), reason, "probabilistic")


def _by_name(*links: Link) -> dict[str, Link]:
    return {link.name: link for link in links}


_SWEEPS = (
    _chance(
        "6c",
        "p_m <= d*f*p_prev",
        "Average 6a over the pair: by the union bound, the mean of j is at most d times the greatest chance "
        "of disagreement, which 6b keeps from rising during the sweep.",
    ),
    _chance("8a", "P_apart <= P_sum", "The union bound: copies that differ do so at some vertex."),
    _chance("8b", "P_sum <= k*p_m", "Each of the k terms is at most the greatest."),
    _chance("9", "TV <= P_apart", "The coupling inequality: X′ has the law ρ at every step."),
    stated("11c", "k*ceil(m0) <= k*(m0 + 1)", "k >= 1", "A sweep is k steps."),
)
_PAIR = (
    "The graph has k vertices, each with at most d neighbours, and there are q colours. Run X from a fixed "
    "colouring and X′ from ρ, the uniform distribution. "
)
_FAILS = (
    " The step fails if the copies take different colours, and j counts the neighbours at which they "
    "disagree. After m sweeps, pₘ is the greatest probability that the copies disagree at a given vertex."
)

THEOREM = Argument(
    "Theorem 8.1",
    _PAIR
    + "At each step draw one uniform permutation of the colours; each copy takes the first colour in it "
    "that is free in that copy. At the updated vertex B₀ colours are free in both copies, B₁ in exactly one "
    "and "
    "B₂ in neither." + _FAILS,
    "permutation",
    tuple(read_relations("B0 = q - B1 - B2, B1 >= 0, B2 >= 0")),
    ("2a",),
    sympy.Symbol("P_fail"),
    ("1a", "1b", "2b", "3", "4"),
    _by_name(
        _chance(
            "1a",
            "P_fail = B1/(B0 + B1)",
            "The step fails just when the first colour that is free in some copy is free in only one.",
        ),
        stated("1b", "B1/(B0 + B1) = B1/(q - B2)", "B0 = q - B1 - B2, q > B2", "Each colour is of one kind."),
        _chance(
            "2a",
            "B1 + 2*B2 <= 2*d",
            "Count the neighbours in both copies: each colour of B₁ takes up one at least, and each of B₂ "
            "two.",
        ),
        stated("2b", "B1/(q - B2) <= (2*d - 2*B2)/(q - B2)", "B1 + 2*B2 <= 2*d, q > B2", "By 2a."),
        stated("3", "(2*d - 2*B2)/(q - B2) <= (2*d - B2)/(q - B2)", "B2 >= 0, q > B2", "Give away B₂."),
        stated(
            "4",
            "(2*d - B2)/(q - B2) <= 2*d/q",
            "q >= 2*d, B2 >= 0, q > B2",
            "Adding B₂ above and below does not lower a fraction that is at most 1.",
        ),
        _chance("5", "p_1 <= f", "After a sweep the copies disagree at v just if the step at v failed."),
        _chance("6a", "P_fail <= j*f", "A failure needs a neighbour that disagrees."),
        *_SWEEPS,
    ),
)

SHARP = Argument(
    "Dobrushin's bound",
    "The bound is not new: it is Dobrushin's condition, as Dyer, Goldberg and Jerrum apply it to the "
    "systematic scan. "
    + _PAIR
    + "At each step couple the two new colours so that they agree as often as possible. At the "
    "updated vertex B₀ colours are free in both copies, and F in the copy that has more. The influence is "
    "the TV "
    "between the laws of the new colour when exactly one neighbour disagrees." + _FAILS,
    "optimal",
    (),
    ("2a", "3"),
    sympy.Symbol("influence"),
    ("1", "2b", "4"),
    _by_name(
        _chance(
            "1", "influence = (F - B0)/F", "Two uniform laws overlap by 1/F on each colour that they share."
        ),
        _chance("2a", "F - B0 <= 1", "Changing one neighbour takes away at most one free colour."),
        stated("2b", "(F - B0)/F <= 1/F", "F - B0 <= 1, F > 0", "By 2a."),
        _chance("3", "q - d <= F", "The neighbours hold at most d colours."),
        stated("4", "1/F <= 1/(q - d)", "q - d <= F, q > d", "By 3."),
        _chance("5", "p_1 <= d*f", "By 6a, since at most d neighbours disagree."),
        _chance(
            "6a",
            "P_fail <= j*f",
            "The step fails with probability the TV between the two laws. Change the j neighbours one at a "
            "time.",
        ),
        *_SWEEPS,
    ),
)
