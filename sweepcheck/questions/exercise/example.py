"""The exercise carried out on one chain."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction

from exact.analyses.fibre_census import Fibres, fibre_census
from exact.analyses.reversibility import Pair
from exact.budget import Budget
from exact.graph import Coloring
from exact.models.state import State
from exact.spaces.layer import Site
from sweepcheck.chains.chain import Chain

LISTED = 36
"""Up to this many states, the fibres are listed and the matrices multiplied out."""
MAX_MOVES = 2000
"""With more states, one state's moves are written out if there are at most this many."""


@dataclass(frozen=True)
class Flow:
    """What passes between two states. It is in balance if ρ(x)·`forward` = ρ(y)·`backward`."""

    x: Coloring
    y: Coloring
    rho_x: Fraction
    rho_y: Fraction
    forward: Fraction
    backward: Fraction

    @property
    def balanced(self) -> bool:
        return self.rho_x * self.forward == self.rho_y * self.backward


@dataclass(frozen=True)
class Vertex:
    """The step at one vertex or block. `fibres` and their `members` are given if the step keeps to them.

    `balanced` says that ρ(x)P_v(x,y) = ρ(y)P_v(y,x) for all x and y. With few states every pair is checked.
    With more it is the general solution's answer, or None for a rule that has none. `flow` is a pair that is
    out of balance, or else a telling one.
    """

    vertex: Hashable
    fibres: tuple[Fibres, ...]
    balanced: bool | None
    members: tuple[tuple[Coloring, ...], ...] | None
    flow: Flow | None


@dataclass(frozen=True)
class Example:
    """`stationary` comes from pushing ρ through the steps. `witness` is out of balance under P, if a pair is.

    `states`, `rho`, the matrix `rows` and `after`, which is ρP, are given where the states are few.
    """

    colorings: int
    vertices: tuple[Vertex, ...]
    stationary: bool
    reversible: bool
    witness: Flow | None
    moved: tuple[Coloring, Fraction, Fraction] | None
    """A state whose probability P changes, with ρ and ρP there."""
    states: tuple[Coloring, ...] | None = None
    rho: tuple[Fraction, ...] | None = None
    rows: tuple[tuple[Fraction, ...], ...] | None = None
    after: tuple[Fraction, ...] | None = None


def example(chain: Chain) -> Example:
    instance, found = chain.instance, chain.structure()
    budget, rule, weights = Budget(chain.limits), instance.rule, instance.weights
    matrix = chain.matrix() if found.colorings <= LISTED else None

    def rho(x: Coloring) -> Fraction:
        return weights.of(x) / chain.Z

    def flow(pair: Pair) -> Flow:
        return Flow(pair.x, pair.y, rho(pair.x), rho(pair.y), pair.forward, pair.backward)

    def pairs(site: Site) -> Iterable[Pair]:
        """All that the step joins, or with many states those of the first state."""
        if matrix:
            step, states = matrix.factor(instance.name_of(site)).rows, list(enumerate(matrix.states))
            yield from (
                Pair(x, y, step[i][j], step[j][i]) for i, x in states for j, y in states if step[i][j]
            )
        elif instance.q ** len(site) * instance.k <= MAX_MOVES:
            x = chain.coloring()
            moves = sorted(rule.moves(State(weights, x), site).items())
            for y, forward in moves[:3] + moves[3:][-3:]:
                yield Pair(x, y, forward, rule.moves(State(weights, y), site).get(x, Fraction(0)))

    def vertex(site: Site) -> Vertex:
        name, joined = instance.name_of(site), list(pairs(site))
        flows = [flow(pair) for pair in joined if pair.x != pair.y]
        shown = min(flows, key=lambda f: (f.balanced, f.rho_x == f.rho_y), default=None)
        balanced: bool | None = all(f.balanced for f in flows) and name not in found.unbalanced
        if balanced and not matrix:
            balanced = found.stationary if rule.reversible else None
        if not rule.local:
            return Vertex(name, (), balanced, None, shown)
        fibres: dict[Coloring, list[Coloring]] = {}
        for x in matrix.states if matrix else ():
            fibres.setdefault(tuple(c for v, c in enumerate(x) if v not in site), []).append(x)
        members = tuple(map(tuple, fibres.values())) or None
        return Vertex(name, fibre_census(instance, site, budget), balanced, members, shown)

    pair, x, mass = found.witnesses.irreversible, found.witnesses.not_stationary, found.witness_mass
    result = Example(
        found.colorings,
        tuple(map(vertex, instance.sites)),
        found.stationary,
        found.reversible,
        flow(pair) if pair else None,
        (x, rho(x), mass) if x and mass is not None else None,
    )
    if not matrix:
        return result
    rows, before = tuple(map(tuple, matrix.rows)), tuple(map(rho, matrix.states))
    after = tuple(
        sum(map(Fraction.__mul__, before, column), Fraction(0)) for column in zip(*rows, strict=True)
    )
    stationary = found.stationary and after == before
    return replace(result, stationary=stationary, states=matrix.states, rho=before, rows=rows, after=after)
