"""The Gibbs rule, or heat bath."""

from collections.abc import Sequence

from exact.dynamics.rule import LocalRule
from exact.spaces.sites import Option


class Gibbs(LocalRule):
    """Redraw the site from ρ, given all other vertices. For colourings: take a free colour uniformly."""

    name = "gibbs"
    forgets = True

    def chances(self, assignments: int, options: Sequence[Option]) -> tuple[Sequence[int], int]:
        weights = [option.weight * option.count for option in options]
        return weights, sum(weights)


gibbs = Gibbs()
