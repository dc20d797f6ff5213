"""Canonical paths bound the random scan's gap δ, and the detectability lemma carries that over to the sweep.

docs/bounds.md proves both. The path from x to y gives the vertices their colours in y in sweep order, each after
moving aside its later neighbours that have that colour. It needs q ≥ d + 2.
"""

from fractions import Fraction

from flint import arb, ctx

from exact.budget import Budget
from exact.instance import Instance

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

    That is ab/(ab + kδ), where no vertex has more than a earlier neighbours or b later ones.
    """
    adjacency, place = instance.graph.adjacency, {v: i for i, v in enumerate(instance.order)}
    earlier = [sum(place[w] < place[v] for w in neighbors) for v, neighbors in enumerate(adjacency)]
    overlap = max(earlier) * max(len(neighbors) - n for neighbors, n in zip(adjacency, earlier, strict=True))
    return overlap / (overlap + instance.k * gap)
