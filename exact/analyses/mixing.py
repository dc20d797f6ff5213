"""The mixing time: the least n with TV ≤ ε."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal

from exact.analyses.classes import Classes
from exact.analyses.events import lower_bound
from exact.analyses.stationarity import unbalanced
from exact.analyses.threshold import Threshold
from exact.analyses.unsteady import Unsteady
from exact.budget import Budget
from exact.errors import TooLarge
from exact.graph import Coloring
from exact.instance import Instance
from exact.shown import Shown
from exact.spaces.space import require_vertices

_PROOFS = {
    "exact-tv": "exact TV",
    "some-starts": "exact TV from some starts",
    "so-far": "exact TV so far",
    "classes": "communicating classes",
    "periods": "communicating classes and their periods",
    "limit": "the exact limit of the distributions",
    "unswept-vertices": "vertices not yet updated",
    "avoided-colors": "colours that some vertices still avoid",
    "windows": "events on a few vertices",
}
"""What can prove an end of the answer here. Other bounds bring their own titles."""


@dataclass(frozen=True)
class MixingTime(Shown):
    """How many steps it takes to come within `eps` of ρ. Under the permutation scan, only whole sweeps count.

    - `exact`: it takes `steps`, and `start` needs that many.
    - `never`: from `start`, TV falls only to `limit`, which exceeds ε.
    - `bracket`: `start` needs at least `lower`, and `upper` suffice, if that is not None. `reason` tells why
      no more is known, and `finite` whether the chain is proved to get there.

    `worst` tells whether the question was about the worst start. `below` and `above` name what proves each end,
    and `method` says that in words.
    """

    instance: Instance
    eps: Fraction
    worst: bool
    status: Literal["exact", "never", "bracket"]
    steps: int | None
    lower: int | None
    upper: int | None
    start: Coloring
    method: str
    limit: Fraction | None = None
    reason: str | None = None
    finite: bool = False
    below: str = "exact-tv"
    above: str | None = None
    cause: str | None = field(default=None, repr=False, compare=False)
    """`reason` without its advice."""
    titles: tuple[str, str] = field(default=("", ""), repr=False, compare=False)

    def at_least(self, steps: int, name: str, title: str | None = None) -> "MixingTime":
        """The bracket with another proved lower bound taken in."""
        if self.status != "bracket" or (self.lower is not None and steps <= self.lower):
            return self
        return replace(
            self, lower=steps, below=name, titles=(title or _PROOFS[name], self.titles[1])
        )._closed()

    def at_most(self, steps: int, name: str, title: str) -> "MixingTime":
        """Likewise for an upper bound."""
        if self.status != "bracket" or (self.upper is not None and steps >= self.upper):
            return self
        return replace(self, upper=steps, above=name, finite=True, titles=(self.titles[0], title))._closed()

    def _closed(self) -> "MixingTime":
        lower, upper = self.titles
        result = replace(self, method=f"{lower} below, {upper} above" if upper not in ("", lower) else lower)
        return (
            replace(result, status="exact", steps=self.upper, reason=None)
            if self.lower == self.upper
            else result
        )


def mixing_time(
    instance: Instance,
    eps: Fraction,
    start: Coloring,
    worst: bool,
    budget: Budget,
    *,
    or_bracket: bool = True,
) -> MixingTime:
    """With `worst`, maximise over all starts; `start` is the fallback witness.

    Past the limits the answer is a bracket with no upper end, or without `or_bracket` a refusal.
    """
    result = MixingTime(instance, eps, worst, "bracket", None, None, None, start, "")

    def never(x: Coloring, limit: Fraction, name: str) -> MixingTime:
        return replace(result, status="never", start=x, limit=limit, below=name, method=_PROOFS[name])

    finite = instance.rule.reversible and instance.weights.surely_connected
    search: Threshold | Unsteady | None = None
    try:
        uneven = unbalanced(instance, budget)
        if uneven or instance.model.keeps_zeros:
            search = Unsteady(instance, eps, start, worst, budget)
            if not search.run():
                return never(search.start, search.limit or Fraction(0), "limit")
            rises = "some step does not keep ρ, so TV may rise above ε again"
            result = replace(result, limit=search.limit if uneven else None, reason=rises if uneven else None)
        else:
            # The classes are needed only to prove "never", so the run may do without them.
            with suppress(TooLarge), budget.at_most(2):
                trapped, limit = (
                    (start, 0) if finite else Classes(instance, budget).trap(None if worst else start)
                )
                if limit > eps:
                    return never(
                        trapped, Fraction(limit), "classes" if instance.rule.reversible else "periods"
                    )
                finite = True
            require_vertices(instance.k, budget)
            search = Threshold(instance, eps, start, budget)
            search.from_every_start(or_some=or_bracket) if worst else search.from_start()
    except TooLarge as refusal:
        if not or_bracket:
            raise
        steps, start, search = (search.steps, search.start, None) if search else (0, start, None)
        result = replace(result, start=start, finite=finite, reason=str(refusal), cause=refusal.cause)
    else:
        steps, proof = search.steps, "exact-tv"
        exact = replace(result, status="exact", steps=steps, lower=steps, upper=steps, start=search.start)
        return replace(exact, finite=True, method=_PROOFS[proof], above=proof)
    result = result.at_least(steps, "some-starts" if worst else "so-far")
    return result.at_least(*lower_bound(instance, eps, result.start, steps, budget.limits))
