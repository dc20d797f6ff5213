"""How many fibres of each size an instance has at each site. A fibre is the states that agree off the site."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from exact.budget import Budget
from exact.instance import Instance
from exact.spaces.layer import Shape, Site, mask
from exact.spaces.palette import naming
from exact.spaces.space import Space


@dataclass(frozen=True)
class Fibres:
    """`count` fibres that hold `size` states each."""

    size: int
    count: int


def fibre_census(instance: Instance, site: Site, budget: Budget) -> tuple[Fibres, ...]:
    """By ascending size. They are counted on orbits, so q may be large."""
    weights = instance.weights.counted
    space, counts = Space(weights, naming(weights), budget, len(site)), Counter[int]()
    if weights.model.whole:
        states = space.states(space.layer(space.everything, 200, 5000))
        counts.update(Counter(tuple(c for v, c in enumerate(x) if v not in site) for x in states).values())
    else:
        layer = space.layer(Shape(space.everything.free - mask(site)), 40, 60)
        (kinds, masses, _), pattern = space.census(layer), np.empty(len(layer), np.int32)
        kind, sizes = space.sites.totals(layer.rows, layer.array, site, pattern)
        pairs, rows = np.unique(kind[pattern] * len(masses) + kinds, return_counts=True)
        for pair, count in zip(pairs.tolist(), rows.tolist(), strict=True):
            size = sizes[pair // len(masses)]
            counts[size] += count * masses[pair % len(masses)] // size
    return tuple(Fibres(size, count) for size, count in sorted(counts.items()))
