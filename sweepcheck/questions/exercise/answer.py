"""The exercise: show that ρ is stationary for the sweep."""

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

from exact.budget import Budget
from exact.errors import TooLarge
from exact.graph import Coloring
from exact.instance import Instance
from exact.shown import Shown
from symbolic.proof.stationarity import Identity, identities

if TYPE_CHECKING:
    from exact.analyses.fibre_census import Fibres
    from exact.analyses.reversibility import Pair
    from sweepcheck.chains.chain import Chain

LISTED = 36
"""Up to this many colourings, the fibres are listed and the matrices multiplied out."""


@dataclass(frozen=True)
class Vertex:
    """The fibres at one vertex. `balanced` says that ρ(x)P_v(x,y) = ρ(y)P_v(y,x) for all x and y."""

    vertex: Hashable
    fibres: tuple["Fibres", ...]
    balanced: bool
    members: tuple[tuple[Coloring, ...], ...] | None


@dataclass(frozen=True)
class Example:
    """The exercise on one instance. `witness` has P(x,y) ≠ P(y,x), unless the sweep is `reversible`.

    `states`, the matrix `rows` and `after`, which is ρP, are given where the colourings are few.
    """

    colorings: int
    vertices: tuple[Vertex, ...]
    stationary: bool
    reversible: bool
    witness: "Pair | None"
    states: tuple[Coloring, ...] | None = None
    rows: tuple[tuple[Fraction, ...], ...] | None = None
    after: tuple[Fraction, ...] | None = None


@dataclass(frozen=True)
class Setting:
    """What the general solution is about. The model `any` stands for all those with no wording of their own."""

    model: str = "colorings"
    rule: str = "gibbs"
    scan: str = "sweep"
    lists: bool = False
    blocks: bool = False


@dataclass(frozen=True)
class Exercise(Shown):
    """The algebra of the general solution and, for an instance, its example or the `refusal` of that."""

    status: Literal["proved", "refuted", "too-large"]
    steps: tuple[Identity, ...]
    instance: Instance | None = None
    example: Example | None = None
    refusal: str | None = None
    setting: Setting = Setting()


def exercise(chain: "Chain | None" = None) -> Exercise:
    """The worked solution of "ρ is stationary". Given a chain, each step is also carried out on it."""
    steps = identities()
    sound = all(step.verified for step in steps)
    if chain is None:
        return Exercise("proved" if sound else "refuted", steps)
    from sweepcheck.chains.chain import instance_of  # The general solution does without the engine.

    instance_of(chain, "the exercise")
    try:
        example = _example(chain)
    except TooLarge as error:
        return Exercise("too-large", steps, chain.instance, refusal=str(error))
    return Exercise("proved" if sound and example.stationary else "refuted", steps, chain.instance, example)


def _example(chain: "Chain") -> Example:
    from exact.analyses.fibre_census import fibre_census

    instance, found = chain.instance, chain.structure()
    budget, labels = Budget(chain.limits), instance.graph.labels
    census = [fibre_census(instance, (v,), budget) for v in range(instance.k)]
    reversibility = found.reversible, found.witnesses.irreversible
    if found.colorings > LISTED:
        # `structure` finds ρ stationary by checking detailed balance in every fibre at every vertex.
        vertices = [Vertex(labels[v], census[v], found.stationary, None) for v in instance.order]
        return Example(found.colorings, tuple(vertices), found.stationary, *reversibility)

    matrix, vertices = chain.matrix(), []
    for v, factor in zip(instance.order, matrix.factors, strict=True):
        step = [tuple(row) for row in factor.rows]
        members = dict.fromkeys(
            tuple(y for y, p in zip(matrix.states, row, strict=True) if p) for row in step
        )
        vertices.append(Vertex(labels[v], census[v], step == list(zip(*step, strict=True)), tuple(members)))
    rows, rho = tuple(map(tuple, matrix.rows)), Fraction(1, found.colorings)
    after = tuple(rho * sum(column) for column in zip(*rows, strict=True))
    return Example(
        found.colorings, tuple(vertices), set(after) == {rho}, *reversibility, matrix.states, rows, after
    )
