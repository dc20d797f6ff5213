"""How many fibres of each size an instance has at each vertex. Counted on partitions, so q may be large."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from exact.budget import Budget
from exact.fibres import fibre_layers
from exact.instance import Instance
from exact.orbits import Cost, Orbits, Size


@dataclass(frozen=True)
class Fibres:
    """`count` fibres that hold `size` colourings each."""

    size: int
    count: int


def fibre_census(instance: Instance, budget: Budget) -> list[tuple[Fibres, ...]]:
    """For each vertex index, its fibres by ascending size."""
    q = instance.q

    def cost(size: Size) -> Cost:
        return Cost(60 * size.orbits, 15 * size.orbits * instance.k)

    orbits, census = Orbits(instance.graph, q, 0, budget, cost), []
    for v in range(instance.k):
        (layer,) = fibre_layers(orbits, [v])
        counts: Counter[int] = Counter()
        for kind, size, rows in zip(layer.kinds, layer.sizes, np.bincount(layer.kind_of_rows()), strict=True):
            counts[kind.free(q)] += int(rows) * size // kind.free(q)
        census.append(tuple(Fibres(size, count) for size, count in sorted(counts.items())))
    return census
