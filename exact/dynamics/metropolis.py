"""The Metropolis rule."""

from collections.abc import Sequence

from exact.dynamics.rule import LocalRule
from exact.spaces.sites import Option


class Metropolis(LocalRule):
    """Propose each assignment to the site alike, the present one too, and accept with min(1, ρ(new)/ρ(old))."""

    name = "metropolis"

    def chances(self, assignments: int, options: Sequence[Option]) -> tuple[Sequence[int], int]:
        (old,) = (option.weight for option in options if option.present)
        accepted = [min(option.weight, old) * option.count for option in options]
        rejected = assignments * old - sum(accepted)
        return [
            n + rejected * option.present for n, option in zip(accepted, options, strict=True)
        ], assignments * old


metropolis = Metropolis()
