"""Check a sweepcheck certificate: python verifier.py FILE [--effort X]

This file needs only the standard library, and may be copied out alone. It has three parts: the plain definition
of each chain, the quantities and expressions in which claims are stated, and the reading of a certificate. It
runs nothing from the certificate, and accepts no field that it has not checked.
Exit status: 0 valid, 1 invalid, 2 not a certificate, 3 too large to replay, 4 an error in this program.
"""

import argparse
import ast
import json
import math
import operator as op
import re
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Context, Decimal
from fractions import Fraction
from functools import cached_property, reduce
from itertools import accumulate, count, cycle, islice, pairwise, product
from pathlib import Path
from typing import Any

State = tuple[int, ...]  # A value for each of the vertices 0…k−1.
Site = Sequence[int]  # The vertices that one step updates.
Distribution = dict[State, Fraction]
Interval = tuple[Any, Any]  # Two rationals, or math.inf for "never". False is 0 and true is 1.

FORMAT, VERSIONS = "sweepcheck-certificate", (1, 2)
WORK = 5 * 10**6  # The budget at effort 1, in units of a few microseconds.
DIGITS, SLACK = Context(prec=170), Fraction(1, 10**150)  # For logarithms: the slack exceeds the rounding.


def need(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


@dataclass
class Work:
    left: float = math.inf

    def spend(self, amount: int) -> None:
        if amount > self.left:
            raise MemoryError("replaying it needs more work than the budget allows, which --effort raises")
        self.left -= amount


def vertices(labels: Mapping[Any, int], named: Any) -> list[int]:
    if type(named) is str or not all(map(labels.__contains__, named)):
        raise ValueError(f"{named!s:.200} holds something that is not a vertex")
    return list(map(labels.__getitem__, named))


def reach(start: Any, neighbors: Callable[[Any], Iterable[Any]]) -> dict[Any, int]:
    """Breadth-first search: all that can be reached from `start`, each with its distance."""
    found, queue = {start: 0}, [start]
    for x in queue:
        new = dict.fromkeys((y for y in neighbors(x) if y not in found), found[x] + 1)
        found |= new
        queue += new
    return found


def mixture(parts: Iterable[tuple[Any, Distribution]]) -> Distribution:
    """The sum of the laws, each times its share."""
    first, *others = (law if share == 1 else {y: share * p for y, p in law.items()} for share, law in parts)
    total = dict(first)
    for law in others:
        total.update({y: total[y] + p if y in total else p for y, p in law.items()})
    return total


# ---- The definition of the chain ----


@dataclass
class Chain:
    """A model, a rule and a scan on a graph. With no `start`, distances and times are the worst start's.

    A state weighs the product of `vertex_weights[v][x[v]]` over the vertices, and of `edge_weights[v, w]`,
    v < w, over the edges with equal ends. A missing weight is 1, and a value outside `lists[v]` weighs 0.
    """

    adjacency: Sequence[Sequence[int]]
    q: int
    order: Sequence[int] = ()
    work: Work = field(default_factory=Work)
    start: State | None = None
    model: str = "colorings"
    edge_weights: Mapping[tuple[int, int], Fraction] = field(default_factory=dict)
    vertex_weights: Mapping[int, Mapping[int, Fraction]] = field(default_factory=dict)
    lists: Mapping[int, Sequence[int]] = field(default_factory=dict)
    rule: str = "gibbs"
    scan: str = "sweep"
    blocks: Sequence[Site] | None = None  # The sites of a sweep, in place of the vertices of `order`.
    labels: Mapping[Any, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.k, self.d = len(self.adjacency), max(map(len, self.adjacency))
        colors, n = range(1, self.q + 1), len(self.blocks or self.order or self.adjacency)
        values = {"colorings": colors, "potts": colors, "ising": (-1, 1), "hardcore": (0, 1)}
        periods = {"sweep": n, "random": 1, "permutation": n, "back-and-forth": 2 * n}
        need(self.model in values and self.scan in periods, "the model or the scan is not known")
        need(self.rule in ("gibbs", "metropolis", "kempe"), "the rule is not known")
        self.values, self.period = values[self.model], periods[self.scan]
        self.symmetric = self.model != "hardcore" and not self.vertex_weights and not self.lists
        self.plain = self.model == "colorings" and self.symmetric  # All proper colourings, equally likely.
        self.glauber = self.rule == "gibbs" and self.blocks is None  # Gibbs on single vertices.
        self.fibres: dict[Any, dict[State, Any]] = {}  # Kept, as each sweep meets them again.
        need(self.values is colors or self.q == 2, f"the model {self.model} has two values, so q must be 2")
        need(self.model in ("potts", "ising") or not self.edge_weights, "this model has no edge weights")
        if self.rule == "kempe":
            need(
                self.plain and all(len(s) == 1 for s in self.sites),
                "Kempe needs plain colourings and no blocks",
            )

    @cached_property
    def edges(self) -> list[tuple[int, int]]:
        return [(v, w) for v, near in enumerate(self.adjacency) for w in sorted(near) if v < w]

    @cached_property
    def sites(self) -> Sequence[Site]:
        return [(v,) for v in self.order or range(self.k)] if self.blocks is None else self.blocks

    def vertex_weight(self, v: int, c: int) -> Any:
        return self.vertex_weights.get(v, {}).get(c, 1) if c in self.lists.get(v, self.values) else 0

    def edge_weight(self, v: int, w: int, c: int) -> Any:
        """Of an edge that has the value c at both ends."""
        if self.model == "colorings" or (self.model == "hardcore" and c == 1):
            return 0
        return self.edge_weights.get((min(v, w), max(v, w)), 1)

    def weight(self, x: State) -> Any:
        edges = math.prod(self.edge_weight(v, w, x[v]) for v, w in self.edges if x[v] == x[w])
        return edges and edges * math.prod(map(self.vertex_weight, count(), x))

    def extend(self, partial: Mapping[Any, Any], v: int) -> dict[State, Any]:
        """Give v each value that it can have beside the vertices that have one, and multiply the weights."""
        own, found = {c: b for c in self.values if (b := self.vertex_weight(v, c))}, {}
        for x, weight in partial.items():
            factors = own.copy()
            for w in self.adjacency[v]:
                if w < len(x) and x[w] in factors:
                    factors[x[w]] *= self.edge_weight(v, w, x[w])
            found.update({(*x[:v], c, *x[v + 1 :]): weight * b for c, b in factors.items() if b})
        return found

    @cached_property
    def weights(self) -> dict[State, Any]:
        """The states in lexicographic order, each with its weight. There may be none."""
        found: dict[State, Any] = {(): 1}
        for v in range(self.k):
            self.work.spend(len(found) * self.q * (2 + v // 10))
            found = self.extend(found, v)
        return found

    @cached_property
    def states(self) -> list[State]:
        need(self.weights, "no state has a positive weight")
        return list(self.weights)

    @cached_property
    def total(self) -> Any:
        """Z."""
        return sum(self.weights[x] for x in self.states)

    @cached_property
    def target(self) -> Distribution:
        """ρ."""
        return {x: Fraction(weight, self.total) for x, weight in self.weights.items()}

    @cached_property
    def starts(self) -> list[State]:
        """Where renaming the values changes nothing, it is enough that they first appear in order."""
        first = (x for x in self.states if list(dict.fromkeys(x)) == list(self.values[: len(set(x))]))
        return list(first) if self.symmetric else self.states

    def without(self, x: State, site: Site) -> Any:
        """x with None on the site."""
        values: list[Any] = list(x)
        for v in site:
            values[v] = None
        return tuple(values)

    def fibre(self, x: State, site: Site) -> dict[State, Any]:
        """The states that agree with x off the site, with their weights up to a common factor."""
        if (rest := self.without(x, site)) not in self.fibres:
            self.fibres[rest] = reduce(self.extend, site, {rest: 1})
        return self.fibres[rest]

    def kempe(self, x: State, v: int, c: int) -> dict[int, int]:
        """The new colours when c and v's colour are swapped on the component of v in those two colours."""
        swap = {x[v]: c, c: x[v]}
        return {u: swap[x[u]] for u in reach(v, lambda u: (w for w in self.adjacency[u] if x[w] in swap))}

    def proposed(self, x: State, site: Site) -> Distribution:
        """Metropolis and Kempe propose new values uniformly, and accept with probability min(1, ρ(new)/ρ(old))."""
        law: Distribution = defaultdict(Fraction)
        ours = self.weight(x)
        for new in product(self.values, repeat=len(site)):
            change = self.kempe(x, *site, *new) if self.rule == "kempe" else dict(zip(site, new, strict=True))
            y = tuple([change.get(v, c) for v, c in enumerate(x)])
            if y != x and (theirs := self.weight(y)):
                law[y] += Fraction(min(ours, theirs), ours * self.q ** len(site))
        return {**law, x: 1 - sum(law.values(), Fraction(0))}

    def cost(self, site: Site) -> int:
        """Six times the work of listing the moves from one state."""
        return int(self.q ** len(site)) * (1 if self.rule == "gibbs" else 12 + len(self.edges))

    def step(self, mu: Distribution, site: Site) -> Distribution:
        """The law after the site is updated. Gibbs redraws it from ρ, given the other vertices."""
        size = 1 + self.k // 20 + next(iter(mu.values())).denominator.bit_length() // 200
        each = 1 if self.rule == "gibbs" else self.cost(site) // 6
        self.work.spend((len(mu) * each + self.q ** len(site)) * size)
        if self.rule != "gibbs":
            return mixture((mass, self.proposed(x, site)) for x, mass in mu.items())
        masses = defaultdict(list)  # States that differ only on the site move alike.
        for x, mass in mu.items():
            masses[self.without(x, site)].append(mass)
        after: Distribution = {}
        for x, own in masses.items():
            unit = reduce(op.add, own) / sum((fibre := self.fibre(x, site)).values())
            after.update({y: unit if weight == 1 else unit * weight for y, weight in fibre.items()})
        return after

    def moves(self, x: State, site: Site) -> Distribution:
        return self.step({x: Fraction(1)}, site)

    def choices(self, n: int, done: frozenset[int]) -> list[tuple[int, frozenset[int]]]:
        """The equally likely sites after n steps, by index. A permutation remembers the sites that are done."""
        size = len(self.sites)
        if self.scan == "random":
            return [(i, done) for i in range(size)]
        if self.scan == "permutation":
            left = [i for i in range(size) if i not in done]
            return [(i, done | {i} if len(left) > 1 else frozenset()) for i in left]
        backwards = self.scan == "back-and-forth" and n // size % 2
        return [(size - 1 - n % size if backwards else n % size, done)]

    def run(self, start: State) -> Iterator[Distribution]:
        """μ⁽⁰⁾, μ⁽¹⁾, …"""
        joint = {frozenset[int](): {start: Fraction(1)}}
        for n in count():
            yield mixture((1, mu) for mu in joint.values())
            parts = defaultdict(list)
            for done, mu in joint.items():
                for i, after in (choices := self.choices(n, done)):
                    parts[after].append((Fraction(1, len(choices)), self.step(mu, self.sites[i])))
            joint = {done: mixture(part) for done, part in parts.items()}

    def law(self, start: State, steps: int) -> Distribution:
        return next(islice(self.run(start), steps, None))

    def row(self, x: State) -> Distribution:
        """A row of P, the matrix of one period of the scan."""
        return self.law(x, self.period)

    def distance(self, mu: Distribution) -> Fraction:
        """Total variation from ρ."""
        above = [x for x, mass in mu.items() if mass > self.target[x]]
        return sum(map(mu.__getitem__, above), Fraction(0)) - self.mass(above)

    def mass(self, event: Iterable[State]) -> Fraction:
        return Fraction(sum(map(self.weights.__getitem__, event)), self.total)

    def distances(self, start: State) -> dict[State, int]:
        """The fewest steps from `start` to each state that it can reach, with any choice of sites."""
        moves = self.fibre if self.rule == "gibbs" else self.proposed
        return reach(start, lambda x: (y for site in self.sites for y in moves(x, site)))

    @cached_property
    def classes(self) -> list[set[State]]:
        """A step can undo its move, and can stay put. So every scan has these classes, and none has a period."""
        self.work.spend(len(self.states) * sum(map(self.cost, self.sites)) // 6)
        found, seen = [], set[State]()
        for start in self.states:
            if start not in seen:
                found.append(set(self.distances(start)))
                seen |= found[-1]
        return found

    def but(self, **changes: Any) -> "Chain":
        """Another chain. It keeps the states and classes, which are slow to find, if they stay the same."""
        other = replace(self, **changes)
        if changes.keys() <= {"start", "order", "scan"}:
            for name in vars(self).keys() & {"weights", "classes"}:
                setattr(other, name, getattr(self, name))
        return other

    def value(self, written: Any) -> int:
        c = -1 if str(written) == "-1" else whole(written)
        need(c in self.values, f"{c} is not a value of the model")
        return c

    def state(self, written: Any) -> State:
        need(type(written) is not str and len(written) == self.k, f"{written!s:.200} is not a state")
        need(self.weight(x := tuple(map(self.value, written))), f"{written!s:.200} has weight 0")
        return x


# ---- Quantities ----


def tv(c: Chain, steps: Any) -> Fraction:
    starts, n = [c.start] if c.start else c.starts, whole(steps)
    replace(c.work).spend(len(starts) * len(c.states) * (n - c.k))  # On a copy, to refuse early.
    return max(c.distance(c.law(x, n)) for x in starts)


def t_mix(c: Chain, eps: Fraction) -> float:
    """In steps. Under the permutation scan TV may rise within a sweep, so only whole sweeps count."""
    need(0 < eps < 1, "eps must lie between 0 and 1")
    # TV falls to 1 − ρ(the start's class), and reaches that limit if it is positive.
    if 1 - min(c.mass(members) for members in c.classes if not c.start or c.start in members) > eps:
        return math.inf
    starts, stride = [c.start] if c.start else c.starts, c.period if c.scan == "permutation" else 1
    replace(c.work).spend(len(starts) * len(c.states) * c.k // 2)
    runs = (islice(enumerate(c.run(x)), 0, None, stride) for x in starts)
    return max(next(n for n, mu in run if c.distance(mu) <= eps) for run in runs)


def t_rel(c: Chain, bits: int = 400, squarings: int = 48) -> Interval:
    """Encloses period/(1 − r), where r is the largest modulus of an eigenvalue of Q = P − (ρ in each row).

    For any m, |trace Qᵐ|/n ≤ rᵐ ≤ ‖Qᵐ‖, where n counts the states and ‖·‖ is the largest absolute row sum.
    The loop doubles m, and keeps whole numbers with ‖Qᵐ/2^shift − a‖ ≤ error.
    """
    if len(c.classes) > 1:
        return math.inf, math.inf
    n, low, high = len(c.states), Fraction(0), Fraction(1)
    c.work.spend(squarings * n**3 // 10)
    a = [[(row.get(y, 0) - c.target[y]) * 2**bits // 1 for y in c.states] for row in map(c.row, c.states)]
    shift, error = -bits, n

    def root(x: int, divisor: int, m: int) -> Fraction:
        power = DIGITS.fma(shift, DIGITS.ln(2), DIGITS.ln(DIGITS.divide(x, divisor)))
        return Fraction(DIGITS.exp(DIGITS.divide(power, m)))

    for m in (2**j for j in range(squarings)):
        norm, trace = max(sum(map(abs, row)) for row in a), abs(sum(a[i][i] for i in range(n)))
        low = max(low, root(max(trace - n * error, 0), n, m) - SLACK)
        high = min(high, root(norm + error, 1, m) + SLACK)
        if error > norm:
            break
        drop, columns = max(2 * norm.bit_length() - bits, 0), list(zip(*a, strict=True))
        a = [[sum(map(op.mul, row, column)) >> drop for column in columns] for row in a]
        shift, error = 2 * shift + drop, (error * (2 * norm + error) >> drop) + n + 1
    return c.period / (1 - low), c.period / (1 - high) if high < 1 else math.inf


def diameter(c: Chain) -> float:
    c.work.spend(len(c.starts) * len(c.states) * sum(map(c.cost, c.sites)) // 6)
    return max(max(c.distances(x).values()) for x in c.starts) if len(c.classes) == 1 else math.inf


def matching(c: Chain, v: int = 0, used: frozenset[int] = frozenset()) -> int:
    c.work.spend(1)
    mates = [w for w in c.adjacency[v] if w > v and not {v, w} & used]
    sizes = (1 + matching(c, v + 1, used | {w}) for w in mates)
    return max([matching(c, v + 1, used), *sizes]) if v + 1 < c.k else 0


def spare(c: Chain) -> int:
    """The least by which a vertex's values outnumber its neighbours."""
    sizes = {v: len(set(values)) for v, values in c.lists.items()}
    return min(sizes.get(v, c.q) - len(near) for v, near in enumerate(c.adjacency))


def girth(c: Chain) -> float:
    """The shortest cycle through an edge is that edge and the shortest path that avoids it."""

    def through(v: int, w: int) -> float:
        return 1 + reach(v, lambda u: set(c.adjacency[u]) - {w if u == v else None}).get(w, math.inf)

    c.work.spend(len(c.edges) ** 2)
    return min((through(*edge) for edge in c.edges), default=math.inf)


def degeneracy(c: Chain) -> int:
    """The largest degree met while vertices of least degree are removed one by one."""
    c.work.spend(c.k**2)
    left, largest = set(range(c.k)), 0
    while left:
        degree, v = min((len(left.intersection(c.adjacency[u])), u) for u in left)
        left, largest = left - {v}, max(largest, degree)
    return largest


def reversible(c: Chain) -> bool:
    rows = ((x, y, p) for x in c.starts for y, p in c.row(x).items())
    return all(c.weights[x] * p == c.weights[y] * c.row(y).get(x, 0) for x, y, p in rows)


def tv_after(c: Chain, updates: Any, left_out: Any = "0") -> Fraction:
    """TV after the given updates, but for the one in place `left_out`, counted from 1."""
    sites = [(v,) for place, v in enumerate(vertices(c.labels, updates), 1) if place != whole(left_out)]
    return tv(c.but(scan="sweep", blocks=sites), len(sites))


def dobrushin(c: Chain, steps: int, eps: Fraction) -> list[Fraction]:
    """Σp, which bounds TV, and max p in Dobrushin's recurrence, rounded up far below `eps`."""
    c.work.spend(steps * (1 + c.d // 8 + eps.denominator.bit_length() // 1000) // 2)
    one = 2 ** (64 + int(c.k / eps).bit_length())
    p = [one] * c.k
    for v in islice(cycle(c.order), steps):
        near = c.adjacency[v]
        p[v] = min(one, -(-sum(map(p.__getitem__, near)) // (c.q - len(near))))
    return [Fraction(sum(p), one), Fraction(max(p), one)]


def unswept(c: Chain, steps: int, eps: Fraction) -> Fraction:
    """A TV above `eps`, or 0, from the vertices that still have their start colours after that many steps.

    Under ρ the last has its colour one time in q, and each further one at most one time in q − degree.
    """
    waiting = c.order[steps:]
    odds = accumulate((c.q - len(c.adjacency[v]) for v in reversed(waiting[:-1])), op.mul, initial=c.q)
    return next((tv for n in odds if waiting and (tv := 1 - Fraction(1, n)) > eps), Fraction(0))


QUANTITIES: dict[str, Callable[..., Any]] = {
    **{name: op.attrgetter(name) for name in ("k", "d", "q", "plain", "glauber")},
    **{f.__name__: f for f in (spare, matching, girth, degeneracy, diameter, reversible)},
    **{f.__name__: f for f in (t_mix, t_rel, tv, tv_after)},
    "edges": lambda c: len(c.edges),
    "sites": lambda c: len(c.sites),
    "min_degree": lambda c: min(map(len, c.adjacency)),
    "connected": lambda c: len(reach(0, c.adjacency.__getitem__)) == c.k,
    "chromatic": lambda c: next(q for q in count(1) if Chain(c.adjacency, q, work=c.work).weights),
    "colorings": lambda c: len(c.states),
    "classes": lambda c: len(c.classes),
    "frozen": lambda c: sum(len(members) == 1 for members in c.classes),
    "irreducible": lambda c: len(c.classes) == 1,
    "t_mix_random": lambda c, eps: t_mix(c.but(scan="random"), eps),
    "t_rel_random": lambda c: t_rel(c.but(scan="random")),
    "tv_random": lambda c, n: tv(c.but(scan="random"), n),
    "proper": lambda c: c.model == "colorings" and not c.vertex_weights,
    "ferromagnet": lambda c: c.model == "ising" and c.symmetric and min([1, *c.edge_weights.values()]) == 1,
    "sweeping": lambda c: c.scan == "sweep",
    "weight": lambda c, x: c.weight(c.state(x)),
    "P": lambda c, x, y: c.row(c.state(x)).get(c.state(y), 0),
    "joined": lambda c, x, y: any({c.state(x), c.state(y)} <= members for members in c.classes),
    "at": lambda c, x, v: c.state(x)[vertices(c.labels, [v])[0]],
    "free": lambda c, x, v, a: (
        c.value(a) not in {c.state(x)[w] for w in c.adjacency[vertices(c.labels, [v])[0]]}
    ),
}
TRUTHS = {"connected", "irreducible", "reversible", "joined", "free"}
TRUTHS |= {"plain", "proper", "glauber", "ferromagnet", "sweeping"}


def adjacency_of(k: int, edges: Iterable[Sequence[int]]) -> list[list[int]]:
    adjacency: list[list[int]] = [[] for _ in range(k)]
    for v, w in edges:
        adjacency[v].append(w)
        adjacency[w].append(v)
    need(all(len(near) == len(set(near)) for near in adjacency), "an edge is a loop or is listed twice")
    return adjacency


def order_of(labels: Mapping[Any, int], named: Any) -> list[int]:
    order = vertices(labels, named)
    need(len(set(order)) == len(order) == len(labels), "an order is not a permutation of the vertices")
    return order


def with_edge(c: Chain, edge: Any) -> Chain:
    """The new edge weighs what all the others do."""
    weights = {c.edge_weights.get(ends, Fraction(1)) for ends in c.edges}
    need(len(weights) == 1, "the edges have no common weight for a new one")
    denser = c.but(adjacency=adjacency_of(c.k, [*c.edges, vertices(c.labels, edge)]))
    return denser.but(edge_weights=dict.fromkeys(denser.edges, min(weights))) if c.edge_weights else denser


def with_heavier(c: Chain, weights: Any) -> Chain:
    """New weights for the edges in lexicographic order, none of them lighter."""
    new = dict(zip(c.edges, map(rational, weights), strict=True))
    need(all(new[edge] >= c.edge_weights.get(edge, 1) for edge in new), "an edge has become lighter")
    return c.but(edge_weights=new)


CHANGES: dict[str, Callable[[Chain, Any], Chain]] = {  # `t_mix(eps, q=q+1)` is t_mix of the chain at q + 1.
    "q": lambda c, q: c.but(q=whole(q)),
    "start": lambda c, x: c.but(start=None if x == "worst" else c.state(x)),
    "order": lambda c, order: c.but(order=order_of(c.labels, order)),
    "edge": with_edge,
    "heavier": with_heavier,
}
WITNESSES = {
    "x",
    "y",
    "start",
    "vertex",
    "edge",
    "updates",
    "other_order",
    "color",
    "heavier",
}  # Not numbers.

# What refutes each shipped claim. A name that is no quantity is read from the certificate, and `name := value`
# demands that the certificate state that value under that name.
APART, MIXES = "(classes := classes) > 1 and not joined(x, y)", "connected and (q >= 3 or not proper)"
TIMES = MIXES + " and (t_mix := t_mix(eps)) {} (other_t_mix := t_mix(eps, {}))"
FAR = "glauber and spare >= 2 and (diameter := diameter) > k + (matching := matching)"
REFUTATIONS = {
    "irreducible-at-d+1": f"plain and q >= d+1 and {APART}",
    "irreducible-at-d+2": f"plain and q >= d+2 and {APART}",
    "reducible-implies-frozen": f"connected and proper and frozen == 0 and {APART}",
    "irreducibility-monotone-in-q": "proper and irreducible"
    " and (classes := classes(q=q+1)) > 1 and not joined(x, y, q=q+1)",
    "reversible": "weight(x) * (forward := P(x, y)) != weight(y) * (backward := P(y, x))",
    "order-independent": TIMES.format("!=", "order=other_order"),
    "more-colors-never-slow": "proper and " + TIMES.format("<", "q=q+1"),
    "more-edges-never-speed": TIMES.format(">", "edge=edge"),
    "censoring": f"glauber and {MIXES}"
    " and (tv := tv_after(updates, start=start)) > (other_tv := tv_after(updates, extra, start=start))",
    "sweep-beats-random": f"sweeping and {MIXES}"
    " and floor(sweeps) == sweeps and (tv := tv(sweeps*sites)) > (other_tv := tv_random(sweeps*sites))",
    "diameter": f"plain and {FAR}",
    "list-diameter": f"proper and {FAR}",
    "ising-gap": "ferromagnet and glauber and t_rel_random > t_rel_random(heavier=heavier)",
    "agreement-persists": "plain and glauber and at(x, vertex) == at(y, vertex)"
    " and free(x, vertex, color) and not free(y, vertex, color)",
}
PROOFS = {"mixing-time": "(steps := t_mix(eps, start=start)) == t_mix(eps, start=x)"}


# ---- Expressions ----

ARITHMETIC: dict[str, Callable[..., Any]] = {"Add": op.add, "Sub": op.sub, "Mult": op.mul, "Div": op.truediv}
ARITHMETIC |= {"Pow": op.pow, "USub": op.neg, "min": min, "max": max, "floor": math.floor, "ceil": math.ceil}
ORDER: dict[str, Callable[..., Any]] = {"Lt": op.lt, "LtE": op.le, "Gt": op.gt, "GtE": op.ge}
MONOTONE: dict[str, Any] = ARITHMETIC | ORDER | {"And": min, "Or": max, "Not": op.not_}
NUMBER = r"[0-9.]+([eE][-+]?[0-9]{1,4})?"


def apply(name: str, x: Interval, *more: Interval) -> Interval:
    """Interval arithmetic. A function that is monotone in each argument is extreme at the corners."""
    y = more[0] if more else x
    if name in ("Eq", "NotEq"):
        equal = apply("And", apply("LtE", x, y), apply("GtE", x, y))
        return equal if name == "Eq" else apply("Not", equal)
    if name == "log" and not more:
        need(0 < x[0] <= x[1] < math.inf, "the logarithm of a number that is not positive and finite")
        low, high = (Fraction(DIGITS.ln(DIGITS.divide(end.numerator, end.denominator))) for end in x)
        return (low, high) if x == (1, 1) else (low - SLACK, high + SLACK)
    need(name != "Div" or not y[0] <= 0 <= y[1], "a division by zero")
    if name == "Pow":
        need(y[0] == y[1] == int(y[0]) and (x[0] == x[1] or x[0] > 0), "a power that is not a whole one")
        need(abs(y[0]) * len(text(x[0]) + text(x[1])) < 10**6, "a power with too many digits")
    corners = [number(MONOTONE[name](*corner)) for corner in product(*map(set, (x, *more)))]
    return min(corners), max(corners)


def number(x: Any) -> Any:
    return x if abs(x) == math.inf else Fraction(x)  # Fraction refuses the result of ∞ − ∞.


def text(x: Any) -> str:
    """A value as a certificate writes it. Decimal has no limit on the number of digits."""
    if isinstance(x, bool | float | str):
        return "never" if x == math.inf else str(x).lower()
    return f"{Decimal(x.numerator)}/{Decimal(x.denominator)}".removesuffix("/1")


def rational(written: Any) -> Fraction:
    need(re.fullmatch(r"[0-9]+(/[0-9]+)?", str(written)), f"{written!r} is not a number such as 3 or 1/4")
    return Fraction(*(int(Decimal(part)) for part in str(written).split("/")))


def whole(written: Any) -> int:
    need((x := rational(written)).denominator == 1, f"{written} is not a whole number")
    return x.numerator


class Fields(dict[str, Any]):
    """A JSON object that notes which fields have been read, so that any left unchecked is noticed."""

    def __init__(self, data: Any) -> None:
        super().__init__(**data)
        self.unread = set(self)

    def __getitem__(self, key: str) -> Any:
        need(key in self, f"the field {key!r} is missing")
        self.unread.discard(key)
        return super().__getitem__(key)

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def confirm(self, key: str, value: Any, optional: bool = False) -> Any:
        stated = self.get(key, text(value)) if optional else self[key]
        need(isinstance(stated, str), f"{key} must be written as a string, in quotes")
        need(stated == text(value), f"{key} is {text(value):.200}, and the certificate says {stated:.200}")
        return value


class Reader:
    """Gives expressions their meaning on one chain. They may name the fields of `parts`."""

    def __init__(self, chain: Chain, *parts: Fields) -> None:
        self.chain, self.parts, self.source = chain, parts, ""
        self.known: dict[str, Any] = {}

    def holder(self, name: str) -> Fields:
        """The part that has this field."""
        need(found := [part for part in self.parts if name in part], f"{name!r} is no quantity and no field")
        return found[0]

    def quantity(self, name: str, *arguments: Any, **changes: Any) -> Any:
        """Exact, or an interval if it is only enclosed."""
        key, changed = json.dumps([name, arguments, changes], default=text), json.dumps(changes, default=text)
        if changed not in self.known:
            self.known[changed] = self.chain
            for change, to in changes.items():
                self.known[changed] = CHANGES[change](self.known[changed], to)
        if key not in self.known:
            self.known[key] = QUANTITIES[name](self.known[changed], *arguments)
        return self.known[key]

    def shows(self, source: str, truth: bool) -> bool:
        need(re.fullmatch("[ -~]{1,1000}", source), "an expression is not a line of ASCII")
        self.source, tree = source, ast.parse(source, mode="eval").body
        self.require("truth", tree)
        return self.value(tree) == (truth, truth)

    def require(self, kind: str, *nodes: ast.expr) -> None:
        for node in nodes:
            need(self.kind(node) == kind, f"{ast.unparse(node)} stands where a {kind} value is needed")

    def kind(self, node: ast.expr) -> str:
        """Whether a node is a truth value or a numerical one. Neither can stand for the other."""
        match node:
            case ast.Constant() if re.fullmatch(NUMBER, self.source[node.col_offset : node.end_col_offset]):
                return "numerical"
            case ast.Name(name):
                if name not in QUANTITIES:
                    self.holder(name)
                return "truth" if name in TRUTHS else "numerical"
            case ast.NamedExpr(_, part):
                self.require("numerical", part)
            case ast.Call(ast.Name(name) as function, arguments, changes) if name in QUANTITIES:
                self.require("numerical", *arguments, *(change.value for change in changes))
                return self.kind(function)
            case ast.Call(ast.Name("min" | "max" | "floor" | "ceil" | "log"), parts, []) if len(parts) <= 6:
                self.require("numerical", *parts)
            case ast.UnaryOp(ast.USub(), part):
                self.require("numerical", part)
            case ast.BinOp(left, sign, right) if type(sign).__name__ in ARITHMETIC:
                self.require("numerical", left, right)
            case ast.UnaryOp(ast.Not(), part):
                self.require("truth", part)
                return "truth"
            case ast.BoolOp(_, parts):
                self.require("truth", *parts)
                return "truth"
            case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]):
                self.require(self.kind(left), right)
                return "truth"
            case ast.Compare(left, signs, parts) if len(signs) <= 6:
                need(all(type(s).__name__ in (*ORDER, "Eq", "NotEq") for s in signs), "an unknown comparison")
                self.require("numerical", left, *parts)
                return "truth"
            case _:
                raise ValueError("the expression holds something that is not allowed")
        return "numerical"

    def exact(self, node: ast.expr) -> Any:
        low, high = self.value(node)
        need(low == high, f"{ast.unparse(node)} is not known exactly")
        return low

    def argument(self, node: ast.expr) -> Any:
        """A number, or a state or vertices as the evidence writes them."""
        name = ast.unparse(node)
        return self.holder(name)[name] if name in WITNESSES else Fraction(self.exact(node))

    def value(self, node: ast.expr) -> Interval:
        """Of a node whose kinds have been checked."""
        match node:
            case ast.Constant():
                found = Fraction(self.source[node.col_offset : node.end_col_offset])
            case ast.Name(name):
                found = self.quantity(name) if name in QUANTITIES else rational(self.holder(name)[name])
            case ast.NamedExpr(ast.Name(name), part):
                found = self.holder(name).confirm(name, self.exact(part))
            case ast.Call(ast.Name(name), arguments, changes) if name in QUANTITIES:
                changed = {str(change.arg): self.argument(change.value) for change in changes}
                found = self.quantity(name, *map(self.argument, arguments), **changed)
            case ast.Call(ast.Name(name), parts):
                return apply(name, *map(self.value, parts))
            case ast.UnaryOp(sign, part):
                return apply(type(sign).__name__, self.value(part))
            case ast.BinOp(left, sign, right):
                return apply(type(sign).__name__, self.value(left), self.value(right))
            case ast.Compare(left, signs, parts):
                pairs = zip(signs, pairwise(map(self.value, [left, *parts])), strict=True)
                return apply("And", (1, 1), *(apply(type(sign).__name__, *pair) for sign, pair in pairs))
            case ast.BoolOp(sign, [first, *parts]):
                result, settled = self.value(first), (1, 1) if isinstance(sign, ast.Or) else (0, 0)
                for part in parts:
                    if result != settled:
                        result = apply(type(sign).__name__, result, self.value(part))
                return result
        return found if isinstance(found, tuple) else (number(found), number(found))


# ---- Certificates ----


def theorem(c: Chain, statement: Fields, e: Fields) -> str:
    """What the evidence proves of Theorem 8.1 on this instance."""
    k, q, d, asked, method = c.k, c.q, whole(statement["degree_bound"]), statement["eps"], e["method"]
    need(asked == "every" or 0 < rational(asked) < 1, "eps must lie between 0 and 1")
    unmet = {"degree-above-bound": c.d > d, "d-is-zero": d == 0, "too-few-colors": q <= 2 * d * d}
    unmet["other-chain"] = not (c.plain and c.glauber and c.scan == "sweep")
    if any(unmet.values()):
        need(unmet.get(method), "the theorem does not apply, and the evidence does not say why")
        return "not-applicable"
    alpha = Fraction(2 * d * d, q)
    if method == "dobrushin-contraction":
        # The recurrence is monotone and homogeneous, so each later sweep multiplies Σp by `rate` at most.
        # Then TV after m ≥ 1 sweeps is at most (k/d)αᵐ, which gives the theorem for each ε with k > dε.
        total, rate = dobrushin(c, k, Fraction(1, q))
        need(e.confirm("rate", rate, optional=True) <= alpha, "the contraction is too weak")
        need(
            e.confirm("tv_at_most", total, optional=True) <= alpha * k / d, "the first sweep leaves too much"
        )
        need(k >= d if asked == "every" else k > d * rational(asked), "this argument needs k > d eps")
        return "holds"
    eps, n = rational(e["eps"] if asked == "every" else asked), whole(e["steps"])
    need(0 < eps < 1, "eps must lie between 0 and 1")

    def allowed(steps: int) -> bool:
        """Whether steps ≤ k((log k − log ε − log d)/log(q/2d²) + 1), with the logarithms undone."""
        a, b = Fraction(steps - k, k).as_integer_ratio()
        c.work.spend((abs(a) * len(text(alpha)) + b * len(text(k / (d * eps)))) ** 2 // 10**7)
        return alpha**-a <= (k / (d * eps)) ** b

    if method == "dobrushin":
        mixed = e.confirm("tv_at_most", dobrushin(c, n, eps)[0], optional=True) <= eps
        need(mixed, "Dobrushin's bound is above eps")
    elif method == "exact-tv":
        mixed = e.confirm("tv", tv(c, n)) <= eps
    elif method == "vertex-not-updated":
        mixed = e.confirm("tv_at_least", unswept(c, n, eps), optional=True) <= eps
        need(not mixed, "that does not keep TV above eps")
    else:
        need(method == "negative-bound" and n == 0 and not allowed(0), "the method does not apply")
        return "fails"
    need((allowed(n) and asked != "every") if mixed else not allowed(n + 1), "that many steps decide nothing")
    return "holds" if mixed else "fails"  # TV never increases.


def values(c: Chain, statement: Fields, e: Fields) -> str:
    """Check the listed values and, for an expression, that its condition is true and it is false."""
    reader = Reader(c)
    c.state(e["coloring"])
    for key in e.keys() - {"coloring"}:
        name, *arguments = key.removesuffix(")").split("(")
        found = reader.quantity(name, *map(rational, arguments))
        if isinstance(found, tuple):  # The stated enclosure must hold the one found here.
            low, high = (math.inf if end == "never" else rational(end) for end in e[key])
            need(low <= found[0] and found[1] <= high, f"{key} is not shown to lie between the stated ends")
        else:
            e.confirm(key, found)
    if statement["claim"] == "values":
        return "holds"
    for part, truth in (("condition", True), ("expression", False)):
        need(reader.shows(statement[part], truth), f"the {part} is not shown to be {text(truth)}")
    return "fails"


def chain_of(instance: Fields, work: Work) -> Chain:
    q, labels = whole(instance["q"]), {label: v for v, label in enumerate(instance["vertices"])}
    k = len(labels)
    need(
        k == len(instance["vertices"]) > 0 < q, "it needs vertices, each listed once, and at least one colour"
    )
    edges = [vertices(labels, edge) for edge in instance["edges"]]
    parts = {name: instance[name] for name in ("model", "rule", "scan") if name in instance}
    if "blocks" in instance:
        blocks = parts["blocks"] = [vertices(labels, block) for block in instance["blocks"]]
        need(
            all(0 < len(block) == len(set(block)) for block in blocks), "a block is empty or repeats a vertex"
        )
        need(len(set().union(*blocks)) == k, "the blocks miss a vertex")
    else:
        parts["order"] = order_of(labels, instance["order"])
    c = Chain(adjacency_of(k, edges), q, work=work, labels=labels, **parts)
    # Each of these fields has an entry for each key, or one text for them all. An entry of null is left out.
    tables: dict[str, tuple[Iterable[Any], Callable[[Any], Any]]] = {
        "edge_weights": ((tuple(sorted(edge)) for edge in edges), rational),
        "vertex_weights": (range(k), lambda entry: {c.value(a): rational(entry[a]) for a in {**entry}}),
        "lists": (range(k), lambda entry: list(map(c.value, entry))),
    }
    for name, (keys, read) in tables.items():
        if name in instance:
            keys, entries = list(keys), instance[name]
            entries = [entries] * len(keys) if isinstance(entries, str) else entries
            need(len(entries) == len(keys), f"{name} needs {len(keys)} entries")
            c = c.but(**{name: {key: read(x) for key, x in zip(keys, entries, strict=True) if x is not None}})
    return c


def replay(data: Any, work: Work) -> None:
    """Check every field, and raise an error at the first that does not hold."""
    top = Fields({key: item for key, item in data.items() if key not in ("format", "version")})
    instance, statement, evidence = (Fields(top[part]) for part in ("instance", "statement", "evidence"))
    c, claim = chain_of(instance, work), statement["claim"]
    kinds = {"theorem": theorem, "expression": values, "values": values}
    if claim in kinds:
        c.start = None if statement["start"] == "worst" else c.state(statement["start"])
        verdict = kinds[claim](c, statement, evidence)
    else:
        need(claim in REFUTATIONS | PROOFS, f"the claim {claim!r} is not known")
        verdict, verb = ("holds", "prove") if claim in PROOFS else ("fails", "refute")
        needed = (REFUTATIONS | PROOFS)[claim]
        shown = Reader(c, statement, evidence).shows(needed, True)
        need(shown, f"the evidence does not {verb} the claim, which takes: {needed}")
    statement.confirm("verdict", verdict)
    unchecked = [key for part in (top, instance, statement, evidence) for key in part if key in part.unread]
    need(not unchecked, f"nothing vouches for the fields {unchecked}")


def load(content: bytes) -> Any:
    """The certificate in a file. A ValueError says why there is none."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        need(len(dict(pairs)) == len(pairs), "it gives a field twice")
        return dict(pairs)

    data = json.loads(content, object_pairs_hook=unique)
    need(isinstance(data, dict) and data.get("format") == FORMAT, f'its "format" is not "{FORMAT}"')
    need(repr(data.get("version")) in map(str, VERSIONS), f'its "version" is not one of {VERSIONS}')
    return data


def judge(data: Any, work: Work | None = None) -> tuple[str, str]:
    """The verdict on a loaded certificate, and the reason if it is not valid."""
    try:
        replay(data, work or Work(WORK))
    except (MemoryError, RecursionError) as error:
        return "too-large", str(error)
    except (ValueError, ArithmeticError) as error:
        return "invalid", str(error)
    except (TypeError, LookupError, SyntaxError, AttributeError) as error:
        return "invalid", f"a field is malformed ({error})"
    return "valid", ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--effort", type=float, default=1, help="multiplies the work budget")
    options = parser.parse_args()
    try:
        certificate = load(options.file.read_bytes())
    except (OSError, ValueError, RecursionError) as problem:
        parser.error(f"cannot read a certificate from {options.file}: {problem}")
    verdict, reason = judge(certificate, Work(WORK * options.effort))
    print(f"{verdict}: {reason or json.dumps(certificate['statement'])}")
    return {"valid": 0, "invalid": 1, "too-large": 3}[verdict]


if __name__ == "__main__":
    try:
        raise SystemExit(main())
    except Exception:  # Python's own status would be 1, which means invalid.
        traceback.print_exc()
        raise SystemExit(4) from None
