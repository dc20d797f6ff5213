"""The Gibbs sampler on one graph."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from exact.analyses.curves import Point, curve_from, worst_curve
from exact.analyses.distribution import Distribution
from exact.analyses.mixing import MixingTime
from exact.analyses.structure import Structure, structure
from exact.budget import Budget, Limits
from exact.errors import InputError
from exact.graph import Coloring
from exact.instance import Instance
from exact.orbits import Orbits
from exact.rationals import digits
from exact.steps import Schedule
from sweepcheck.chains import inputs
from sweepcheck.chains.questions import Curve, Questions
from symbolic.bounds import bracket

if TYPE_CHECKING:
    from exact.analyses.matrix import TransitionMatrix

__all__ = ["Chain", "Curve", "instance_of"]


class Chain(Questions[Distribution]):
    """The Gibbs sampler on the proper q-colourings of a graph.

    `graph` is a networkx graph, a name such as "petersen", inline edges, or a file. `order` lists the labels
    of one sweep, and by default they ascend. `scan="random"` picks each step's vertex uniformly instead.

    A colouring lists colours 1…q by ascending vertex. A start is a colouring, "first" or "worst".
    """

    def __init__(
        self,
        graph: Any,
        q: int | str,
        order: inputs.Vertices | None = None,
        scan: str = "sweep",
        limits: Limits | None = None,
    ) -> None:
        super().__init__(graph, q, order, scan, limits)
        self.instance = self._instance

    def __repr__(self) -> str:
        return f"Chain(k={self.instance.k}, q={digits(self.instance.q)}, scan={self.instance.scan!r})"

    @cached_property
    def colorings(self) -> int:
        """Z, the number of proper colourings."""
        return Orbits(self.instance.graph, self.instance.q, 0, Budget(self.limits)).colorings

    def structure(self) -> Structure:
        """Stationarity, irreducibility, aperiodicity, reversibility and the classes, with witnesses."""
        return structure(self.instance, Budget(self.limits))

    def _curve(
        self, schedule: Schedule, start: Coloring, worst: bool, steps: range
    ) -> tuple[int, Sequence[Point]]:
        if worst:
            return worst_curve(self.instance, schedule, steps, Budget(self.limits))
        return curve_from(self.instance, schedule, start, steps, Budget(self.limits))

    def _law(
        self, schedule: Schedule, start: Coloring, steps: int, read: Callable[[Any], Coloring]
    ) -> Distribution:
        return Distribution(self.instance, schedule, start, steps, Budget(self.limits), read)

    def _mixing_time(self, eps: Fraction, start: Coloring, worst: bool) -> MixingTime:
        return bracket.mixing_time(self.instance, eps, start, worst, self.limits)

    def _matrix(self, steps: int) -> "TransitionMatrix":
        from exact.analyses.matrix import (
            transition_matrix,  # Loads scipy, which the other questions do without.
        )

        return transition_matrix(self.instance, steps, Budget(self.limits))


def instance_of(chain: Chain, question: str, *, any_scan: bool = False) -> Instance:
    """The instance of a chain, for a question that is about the Gibbs sampler and, as a rule, its sweep."""
    if not isinstance(chain, Chain):
        raise InputError(f"{question} needs a Chain, as from Chain(graph, q), not a {type(chain).__name__}")
    if chain.instance.scan != "sweep" and not any_scan:
        raise InputError(f"{question} is about the sweep, not the random scan")
    return chain.instance
