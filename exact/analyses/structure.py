"""Stationarity, irreducibility, aperiodicity and reversibility, each computed over all colourings.

None of these depends on the names of the colours, so one colouring for each partition is enough.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from exact.analyses.classes import Classes, ClassSize
from exact.budget import Budget
from exact.graph import Coloring, Graph
from exact.instance import Instance
from exact.machine import kernel
from exact.orbits import Array
from exact.shown import Shown


@dataclass(frozen=True)
class Pair:
    """Two states with their probabilities `forward` = P(x, y) and `backward` = P(y, x)."""

    x: Coloring
    y: Coloring
    forward: Fraction
    backward: Fraction


@dataclass(frozen=True)
class Witnesses:
    """The evidence for each "no", and a frozen colouring. Each is None where there is none."""

    not_stationary: Coloring | None
    """A colouring whose probability under ρ a step changes."""
    reducible: tuple[Coloring, Coloring] | None
    """Two colourings such that the first cannot reach the second."""
    periodic: Coloring | None
    irreversible: Pair | None
    frozen: Coloring | None


@dataclass(frozen=True)
class Structure(Shown):
    instance: Instance
    colorings: int
    stationary: bool
    irreducible: bool
    aperiodic: bool
    reversible: bool
    classes: int
    frozen: int
    class_sizes: tuple[ClassSize, ...]
    witnesses: Witnesses


def structure(instance: Instance, budget: Budget) -> Structure:
    graph, q = instance.graph, instance.q
    classes = Classes(graph, q, budget)
    partitions = classes.partitions
    rows = partitions.rows()
    unbalanced = stuck = None
    movable = []
    for v, layer in enumerate(classes.layers):
        budget.spend("checking each step", 20_000 + len(rows) * (10 + 2 * len(graph.adjacency[v])))
        taken, blocked = _inspect(rows, v, np.array(graph.adjacency[v], np.int64), partitions.labels)
        # Each colouring sends 1/(its free colours) to all of its fibre. So P_v is symmetric, and fixes ρ,
        # if that count, read off the graph, is the size of the fibre, as counted among the orbits.
        counted = np.array([q - kind.free(q) for kind in layer.kinds])[layer.kind_of_rows()][layer.row_of]
        unbalanced = unbalanced or _example(classes, taken != counted)
        # If every vertex may keep its colour, P has a positive diagonal and so period 1.
        stuck = stuck or _example(classes, blocked)
        movable.append(taken < min(q - 1, graph.k))
    pair = _one_way_pair(instance, classes, rows, movable) if instance.scan == "sweep" else None
    frozen = classes.sizes[0] if classes.sizes[0].size == 1 else None
    separated = classes.separated()
    return Structure(
        instance,
        partitions.colorings,
        stationary=unbalanced is None,
        irreducible=separated is None,
        aperiodic=stuck is None,
        reversible=unbalanced is None and pair is None,
        classes=sum(size.count for size in classes.sizes),
        frozen=frozen.count if frozen else 0,
        class_sizes=classes.sizes,
        witnesses=Witnesses(unbalanced, separated, stuck, pair, frozen.example if frozen else None),
    )


def _example(classes: Classes, found: Array) -> Coloring | None:
    return classes.coloring(int(found.argmax())) if found.any() else None


def _one_way_pair(instance: Instance, classes: Classes, rows: Array, movable: list[Array]) -> Pair | None:
    """States with P(x, y) > 0 = P(y, x). There are some exactly when the sweep is not reversible.

    Look for a vertex v that can move, and that alone keeps its colour from a neighbour u. Then v can leave that
    colour and u can take it, in that order only. If there is none, no step ever changes another vertex's free
    colours, so the P_v commute and their product is symmetric.
    """
    graph = instance.graph
    for u, neighbors in enumerate(graph.adjacency):
        classes.budget.spend("checking reversibility", (10_000 + len(rows) * len(neighbors)) * len(neighbors))
        around = rows[:, neighbors]
        for v in neighbors:
            if x := _example(classes, movable[v] & ((around == rows[:, [v]]).sum(axis=1) == 1)):
                moved = list(x)
                moved[u], moved[v] = x[v], min(set(range(1, graph.k + 2)) - _taken(graph, x, v) - {x[v]})
                y = tuple(moved)
                if instance.order.index(u) < instance.order.index(v):
                    x, y = y, x
                return Pair(x, y, sweep_probability(instance, x, y), sweep_probability(instance, y, x))
    return None


def _taken(graph: Graph, x: Coloring | list[int], v: int) -> set[int]:
    return {x[w] for w in graph.adjacency[v]}


def sweep_probability(instance: Instance, x: Coloring, y: Coloring) -> Fraction:
    """P(x, y). A sweep has only one way from x to y: each vertex takes its colour in y when its turn comes."""
    state, free = list(x), []
    for v in instance.order:
        taken = _taken(instance.graph, state, v)
        if y[v] in taken:
            return Fraction(0)
        state[v] = y[v]
        free.append(instance.q - len(taken))
    return Fraction(1, math.prod(free))


@kernel
def _inspect(rows: Array, v: int, neighbors: Array, labels: int) -> tuple[Array, Array]:
    """For each colouring, how many colours v's neighbours have, and whether v's own is among them."""
    taken, blocked = np.zeros(len(rows), np.int16), np.empty(len(rows), np.bool_)
    seen_in = np.full(labels, -1, np.int64)
    for i in range(len(rows)):
        for w in neighbors:
            taken[i] += seen_in[rows[i, w]] != i
            seen_in[rows[i, w]] = i
        blocked[i] = seen_in[rows[i, v]] == i
    return taken, blocked
