"""One seeded run of the proof's coupling, with every permutation drawn."""

import math
from bisect import bisect_right
from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from random import Random

import numpy as np

from exact.budget import Budget
from exact.coupling.pairs import Partitions
from exact.errors import TooLarge
from exact.graph import Coloring
from exact.instance import Instance
from exact.shown import Shown

TASK = "tracing the coupling"

WHOLE_PERMUTATION = 24
"""Up to this many colours a permutation is drawn to its end."""


@dataclass(frozen=True)
class TraceStep:
    """One step, and both colourings after it.

    At the vertex, `b0` colours were free in both copies, `b1` in exactly one and `b2` in neither. Past 24
    colours `permutation` holds only its first deg + 1 entries, among which each copy must find a free colour.
    """

    step: int
    sweep: int
    vertex: Hashable
    permutation: tuple[int, ...]
    b0: int
    b1: int
    b2: int
    failure_probability: Fraction
    color: int
    color_prime: int
    success: bool
    x: Coloring
    x_prime: Coloring


@dataclass(frozen=True)
class Trace(Shown):
    """X from `start` and X′ from `start_prime`, a draw from ρ. `met` is the first step with X = X′."""

    instance: Instance
    seed: int
    start: Coloring
    start_prime: Coloring
    steps: tuple[TraceStep, ...]
    met: int | None


def trace(instance: Instance, start: Coloring, sweeps: int, seed: int, budget: Budget) -> Trace:
    graph, k, q = instance.graph, instance.k, instance.q
    # Each step keeps, and will print, two colourings and a permutation.
    size = sweeps * k * (2 * k + max(WHOLE_PERMUTATION, graph.max_degree) + 20) * (1 + q.bit_length() // 64)
    budget.require(TASK, memory=100 * size, operations=1000 * size)
    random = Random(seed)
    start_prime = uniform_coloring(instance, random, budget)
    x, x_prime = list(start), list(start_prime)
    met = 0 if x == x_prime else None
    steps: list[TraceStep] = []
    for sweep in range(1, sweeps + 1):
        budget.spend(TASK, 1000 * size // sweeps)
        for v in instance.order:
            near = graph.adjacency[v]
            taken, taken_prime = {x[w] for w in near}, {x_prime[w] for w in near}
            permutation = _arrangement(random, q, q if q <= WHOLE_PERMUTATION else min(q, len(near) + 1))
            x[v] = next(c for c in permutation if c not in taken)
            x_prime[v] = next(c for c in permutation if c not in taken_prime)
            b1, b2 = len(taken ^ taken_prime), len(taken & taken_prime)
            steps.append(
                TraceStep(
                    step=len(steps) + 1,
                    sweep=sweep,
                    vertex=graph.labels[v],
                    permutation=permutation,
                    b0=q - b1 - b2,
                    b1=b1,
                    b2=b2,
                    failure_probability=Fraction(b1, q - b2),
                    color=x[v],
                    color_prime=x_prime[v],
                    success=x[v] == x_prime[v],
                    x=tuple(x),
                    x_prime=tuple(x_prime),
                )
            )
            if met is None and x == x_prime:
                met = len(steps)
    return Trace(instance, seed, start, start_prime, tuple(steps), met)


def _arrangement(random: Random, q: int, length: int) -> tuple[int, ...]:
    """The first entries of a uniform permutation of 1…q. `Random.sample` cannot take a q beyond a word."""
    chosen: dict[int, None] = {}
    while len(chosen) < length:
        chosen[random.randint(1, q)] = None
    return tuple(chosen)


def uniform_coloring(instance: Instance, random: Random, budget: Budget, tries: int = 2000) -> Coloring:
    """An exact draw from ρ: by rejection, or, where proper colourings prove rare, by orbit."""
    graph, q = instance.graph, instance.q
    for _ in range(tries):
        budget.spend(TASK, 1000 * graph.k + 100 * len(graph.edges))
        x = tuple(random.randint(1, q) for _ in range(graph.k))
        if all(x[v] != x[w] for v, w in graph.edges):
            return x
    try:
        orbits = Partitions(graph, q, budget)
    except TooLarge as refusal:
        raise TooLarge(f"proper colourings are too rare to draw X′ by rejection, and {refusal}") from None
    totals = list(accumulate(count * math.perm(q, used) for used, count in orbits.census.items()))
    used = list(orbits.census)[bisect_right(totals, random.randrange(orbits.colorings))]
    orbit = np.flatnonzero(orbits.used == used)[random.randrange(orbits.census[used])]
    names = _arrangement(random, q, used)
    return tuple(names[label] for label in orbits.colors[orbit])
