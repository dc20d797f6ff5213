"""Canonical paths bound the random scan's gap δ, and the detectability lemma carries that over to the sweep.

docs/bounds.md proves both. The path from x to y gives the vertices their colours in y in sweep order, each after
moving aside its later neighbours that have that colour. It needs q ≥ d + 2.
"""

from fractions import Fraction
from typing import NamedTuple

from flint import arb, ctx

from exact.budget import Budget
from exact.instance import Instance
from symbolic import reals

_PRECISION = 96


def relaxation_bound(instance: Instance, budget: Budget) -> int:
    """An integer that is at least 1/δ: the congestion of the paths, rounded up."""
    adjacency, k, q = instance.graph.adjacency, instance.k, instance.q
    longest = k + len(instance.graph.edges)
    budget.spend("counting canonical paths", 4000 * longest)
    done, earlier = [False] * k, [0] * k
    with ctx.workprec(_PRECISION):
        spare = {degree: arb(q) / (q - degree) for degree in set(map(len, adjacency))}
        # `crowd` is the product, over the vertices in play, of (1 + neighbours done) · q/(q − degree).
        crowd, heaviest, load = arb(1), arb(0), [arb(0)] * k
        for v in instance.order:
            later = [w for w in adjacency[v] if not done[w]]
            for w in (v, *later):
                if not earlier[w]:
                    crowd *= spare[len(adjacency[w])]
            for w in later:
                earlier[w] += 1
                crowd = crowd * (earlier[w] + 1) / earlier[w]
            for w in (v, *later):
                load[w] += crowd
            heaviest, done[v] = heaviest.max(load[v]), True
            crowd /= (earlier[v] + 1) * spare[len(adjacency[v])]
        mantissa, exponent = (k * longest * heaviest).upper().ceil().upper().man_exp()
    return int(mantissa) << int(exponent)


def sweep_contraction(instance: Instance, gap: Fraction) -> Fraction:
    """At least σ², if the random scan's gap is at least `gap` > 0.

    That is ab/(ab + kδ), where no vertex has more than a earlier neighbours or b later ones. The reverse
    order has the same product, and in an order that is drawn at random both are at most d.
    """
    adjacency, place = instance.graph.adjacency, {v: i for i, v in enumerate(instance.order)}
    earlier = [sum(place[w] < place[v] for w in neighbors) for v, neighbors in enumerate(adjacency)]
    overlap = max(earlier) * max(len(neighbors) - n for neighbors, n in zip(adjacency, earlier, strict=True))
    if not instance.schedule.ordered:
        overlap = instance.graph.max_degree**2
    return overlap / (overlap + instance.k * gap)


class PathBound(NamedTuple):
    """4·TV² ≤ (qᵏ − 1)·`square`ᵐ after m times `stride` steps, so `steps` suffice. `gap` is at most δ."""

    steps: int
    gap: Fraction
    square: Fraction
    stride: int


def applies(instance: Instance) -> bool:
    return instance.is_classic and instance.q >= instance.graph.max_degree + 2


def path_bound(instance: Instance, eps: Fraction, budget: Budget) -> PathBound:
    k, q, relaxation = instance.k, instance.q, relaxation_bound(instance, budget)
    # The logarithms are taken to as many bits as the answer has.
    budget.spend("rounding the bound", relaxation.bit_length() ** 2 // 20 + 300 * k * q.bit_length())
    gap = Fraction(1, relaxation)
    square, stride = (
        ((1 - gap) ** 2, 1) if instance.scan == "random" else (sweep_contraction(instance, gap), k)
    )
    return PathBound(stride * reals.least_power(Fraction(q**k - 1, 4), square, eps**2), gap, square, stride)
