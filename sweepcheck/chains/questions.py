"""The questions that can be asked of any single-site sampler, with their arguments checked."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, cast

from exact.analyses.curves import Point
from exact.analyses.distribution import Law, Orbit
from exact.analyses.mixing import MixingTime
from exact.budget import Budget, Limits
from exact.colorings import first_coloring, some_coloring
from exact.errors import InputError
from exact.graph import Coloring
from exact.instance import Instance, Scan
from exact.shown import Shown
from exact.steps import Schedule
from sweepcheck.chains import inputs
from sweepcheck.graphs import as_graph

if TYPE_CHECKING:
    from exact.analyses.matrix import TransitionMatrix

L = TypeVar("L", bound=Law)


@dataclass(frozen=True)
class Curve(Shown):
    """Exact TV from step 0 on. `updates` is the sequence of vertices, if one was given in place of the scan."""

    instance: Instance
    colorings: int
    start: Coloring | Literal["worst"]
    updates: tuple[Hashable, ...] | None
    curve: tuple[Point, ...]
    distribution: tuple[Orbit, ...] | None = None
    """μ⁽ⁿ⁾ after the last step, if asked for: a line for each colouring, or for each orbit if they are many."""


class Questions(ABC, Generic[L]):
    """A colouring lists colours 1…q by ascending vertex. A start is a colouring, "first" or "worst"."""

    def __init__(
        self, graph: Any, q: int | str, order: inputs.Vertices | None, scan: str, limits: Limits | None
    ) -> None:
        if scan not in ("sweep", "random"):
            raise InputError(f"the scan must be sweep or random, not {scan!r}")
        graph, q = as_graph(graph), inputs.integer(q, "q", 1)
        self._instance = Instance(graph, q, inputs.order(graph, order), cast(Scan, scan))
        self.limits = limits or Limits()
        self._some_coloring = some_coloring(graph, q, Budget(self.limits))

    @abstractmethod
    def _curve(
        self, schedule: Schedule, start: Coloring, worst: bool, steps: range
    ) -> tuple[int, Sequence[Point]]:
        """Z, and TV after each of the steps."""

    @abstractmethod
    def _law(self, schedule: Schedule, start: Coloring, steps: int, read: Callable[[Any], Coloring]) -> L: ...

    @abstractmethod
    def _mixing_time(self, eps: Fraction, start: Coloring, worst: bool) -> MixingTime: ...

    @abstractmethod
    def _matrix(self, steps: int) -> "TransitionMatrix": ...

    @cached_property
    def _first(self) -> Coloring:
        return first_coloring(
            self._instance.graph, self._instance.q, self._some_coloring, Budget(self.limits)
        )

    def coloring(self, start: inputs.Start = "first") -> Coloring:
        """The colouring that `start` names, checked to be proper."""
        if isinstance(start, str) and start.isalpha():
            if start == "first":
                return self._first
            if start == "worst":
                raise InputError(
                    "this needs one start, and no one start need be worst: give first, or the colours"
                )
            raise InputError(f"the start must be first, worst, or colours such as 1,2,1, not {start!r}")
        return inputs.coloring(self._instance.graph, self._instance.q, start)

    def resolve_start(self, start: inputs.Start) -> tuple[Coloring, bool]:
        """A colouring, and whether `start` asks for the worst start instead of that one."""
        worst = isinstance(start, str) and start == "worst"
        return self._some_coloring if worst else self.coloring(start), worst

    def _run(
        self, sweeps: int | None, steps: int | None, updates: inputs.Vertices | None
    ) -> tuple[Schedule, range]:
        """The schedule, and the steps to report."""
        instance = self._instance
        if sum(length is not None for length in (sweeps, steps, updates)) != 1:
            raise InputError("give exactly one of sweeps, steps and updates")
        if updates is not None:
            if instance.scan == "random":
                raise InputError("a sequence of updates cannot be combined with the random scan")
            vertices = inputs.vertices(instance.graph, updates, "the sequence of updates")
            return Schedule(vertices), range(len(vertices) + 1)
        stride = 1 if sweeps is None else instance.k
        count = inputs.integer(steps, "steps") if steps is not None else inputs.integer(sweeps or 0, "sweeps")
        return Schedule.of(instance, count * stride), range(0, count * stride + 1, stride)

    def tv(
        self,
        *,
        sweeps: int | None = None,
        steps: int | None = None,
        updates: inputs.Vertices | None = None,
        start: inputs.Start = "first",
        distribution: bool = False,
    ) -> Curve:
        """Exact TV to ρ after each sweep, each step or each of the given updates, with the start used."""
        schedule, reported = self._run(sweeps, steps, updates)
        coloring, worst = self.resolve_start(start)
        total, points = self._curve(schedule, coloring, worst, reported)
        labels = (
            None if updates is None else tuple(self._instance.graph.labels[v] for v in schedule.updates or ())
        )
        law = self._law(schedule, points[-1].start, reported[-1], tuple).lines() if distribution else None
        return Curve(self._instance, total, "worst" if worst else coloring, labels, tuple(points), law)

    def tv_curve(
        self,
        sweeps: int | None = None,
        *,
        steps: int | None = None,
        updates: inputs.Vertices | None = None,
        start: inputs.Start = "first",
    ) -> list[Fraction]:
        """The distances of `tv` alone, from step 0."""
        return [point.tv for point in self.tv(sweeps=sweeps, steps=steps, updates=updates, start=start).curve]

    def distribution(
        self,
        *,
        sweeps: int | None = None,
        steps: int | None = None,
        updates: inputs.Vertices | None = None,
        start: inputs.Start = "first",
    ) -> L:
        """μ⁽ⁿ⁾: the probability of any colouring, its TV, and the event that attains it."""
        schedule, reported = self._run(sweeps, steps, updates)
        read = partial(
            inputs.coloring, self._instance.graph, self._instance.q, name="the colouring", proper=False
        )
        return self._law(schedule, self.coloring(start), reported[-1], read)

    def mixing_time(self, eps: inputs.Rational = "1/4", start: inputs.Start = "worst") -> MixingTime:
        """The least number of steps with TV ≤ ε: exact, never, or a proved bracket."""
        return self._mixing_time(inputs.epsilon(eps), *self.resolve_start(start))

    def matrix(self, power: int | None = None, *, steps: int | None = None) -> "TransitionMatrix":
        """The matrix P of one sweep, its `power`, or the matrix of any number of `steps`.

        For the random scan, P is one step.
        """
        if steps is None:
            stride = self._instance.k if self._instance.scan == "sweep" else 1
            steps = stride * (1 if power is None else inputs.integer(power, "the power"))
        elif power is not None:
            raise InputError("give a power or a number of steps, not both")
        return replace(self._matrix(inputs.integer(steps, "steps")), read=self.coloring)
