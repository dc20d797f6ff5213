"""A chain on one graph, and the questions that can be asked of it."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal

from exact.analyses.curves import Point, curve_from, worst_curve
from exact.analyses.distribution import Distribution, distribution, target
from exact.analyses.marginals import Orbit
from exact.analyses.matrix import TransitionMatrix, transition_matrix
from exact.analyses.mixing import MixingTime
from exact.analyses.structure import Structure, structure
from exact.budget import Budget, Limits
from exact.dynamics.scans import Scan, Sweep
from exact.errors import InputError
from exact.graph import Coloring
from exact.instance import Instance
from exact.models.first_state import first_state, some_state
from exact.process.compile import with_names
from exact.rationals import digits
from exact.shown import Shown
from exact.spaces.space import partition_function, total_weight
from sweepcheck.chains import inputs, parts
from sweepcheck.chains.advice import chequerboard_advice, suggesting_chequerboard
from sweepcheck.chains.matrices import matrix_arguments
from sweepcheck.graphs import as_graph, to_networkx
from symbolic.bounds import bracket

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True)
class Curve(Shown):
    """Exact TV from step 0 on. `updates` is the sequence of vertices, if one was given in place of the scan.

    `colorings` counts the states.
    """

    instance: Instance
    colorings: int
    start: Coloring | Literal["worst"]
    updates: tuple[Hashable, ...] | None
    curve: tuple[Point, ...]
    distribution: tuple[Orbit, ...] | None = None
    """μ⁽ⁿ⁾ after the last step, if asked for: a line for each state, or for each orbit if they are many."""


class Chain:
    """A sampler on a graph. By default it is the Gibbs sweep on the proper q-colourings.

    - `graph` is a networkx graph, a name such as "petersen", inline edges, or a file.
    - `order` lists the labels of one sweep, or is "chequerboard". By default they ascend.
    - `scan` is "sweep", "random", "permutation" or "back-and-forth".
    - `model` is "colorings", "potts:W", "ising:W", "hardcore:λ", a model object, or a function that weighs a `State`.
    - `rule` is "gibbs", "metropolis", "kempe", or a function as for `Sampler`.
    - `lists` is a dict of the values allowed at some vertices, and `blocks` lists the sites of a sweep.

    A state, or colouring, lists values by ascending vertex. A start is a state, "first" or "worst".
    """

    def __init__(
        self,
        graph: Any,
        q: int | str | None = None,
        order: inputs.Vertices | None = None,
        scan: str = "sweep",
        limits: Limits | None = None,
        *,
        model: Any = "colorings",
        rule: Any = "gibbs",
        lists: Mapping[Any, Any] | None = None,
        blocks: Iterable[inputs.Vertices] | None = None,
    ) -> None:
        self.instance = parts.instance(as_graph(graph), q, order, scan, model, rule, lists, blocks)
        self.limits = limits or Limits()
        budget, instance = Budget(self.limits), self.instance
        self._some_state = some_state(instance.weights, budget)
        if not instance.rule.reversible:  # A user's rule is checked at once, at every state and site.
            with_names(instance, None, budget).check_rule()

    @staticmethod
    def from_matrix(rows: Any, target: Any = None, limits: Limits | None = None) -> "Chain":
        """The chain of a square matrix of fractions whose rows add up to 1. A state is a row's number, from 0.

        Distances are to its stationary law. If it has several, `target` must give the law that is meant.
        """
        return Chain(**matrix_arguments(rows, target, limits))

    def options(self) -> dict[str, Any]:
        """The arguments that make this chain."""
        return {**parts.arguments(self.instance), "limits": self.limits}

    def __repr__(self) -> str:
        instance, model = self.instance, self.instance.model
        words = (
            [f"k={instance.k}"]
            + [f"q={digits(instance.q)}"] * (not model.fixed_values)
            + [f"scan={instance.scan!r}"]
        )
        words += [f"model={model.text or model.name!r}"] * (model.name != "colorings")
        words += [f"rule={instance.rule.name}"] * (instance.rule.name != "gibbs")
        return f"{type(self).__name__}({', '.join(words)})"

    @property
    def k(self) -> int:
        """The number of vertices."""
        return self.instance.k

    def to_networkx(self) -> "nx.Graph":
        return to_networkx(self.instance.graph)

    @cached_property
    def colorings(self) -> int:
        """The number of states."""
        return total_weight(self.instance.weights.counted, Budget(self.limits))

    @cached_property
    def Z(self) -> Fraction:
        """The total weight of the states."""
        return partition_function(self.instance.weights, Budget(self.limits))

    @cached_property
    def _first(self) -> Coloring:
        return first_state(self.instance.weights, self._some_state, Budget(self.limits))

    def coloring(self, start: inputs.Start = "first") -> Coloring:
        """The state that `start` names, checked to have positive weight."""
        if isinstance(start, str) and start.isalpha():
            if start == "first":
                return self._first
            if start == "worst":
                raise InputError(
                    "this needs one start, and no one start need be worst: give first, or the colours"
                )
            raise InputError(f"the start must be first, worst, or colours such as 1,2,1, not {start!r}")
        return inputs.state(self.instance.weights, start)

    def resolve_start(self, start: inputs.Start) -> tuple[Coloring, bool]:
        """A state, and whether `start` asks for the worst start instead of that one."""
        worst = isinstance(start, str) and start == "worst"
        return self._some_state if worst else self.coloring(start), worst

    def _with_target(self) -> Instance:
        """The instance, for a question that depends on ρ."""
        self.instance.model.require_target()
        return self.instance

    def _run(
        self, sweeps: int | None, steps: int | None, updates: inputs.Vertices | None
    ) -> tuple[Instance, Scan, range]:
        """The scan to follow, and the steps to report."""
        instance = self._with_target()
        if sum(length is not None for length in (sweeps, steps, updates)) != 1:
            raise InputError("give exactly one of sweeps, steps and updates")
        if updates is not None:
            sites = parts.updates(instance, updates)
            return instance, Sweep(sites) if sites else instance.schedule, range(len(sites) + 1)
        stride = 1 if sweeps is None else instance.sweep
        count = inputs.integer(steps, "steps") if steps is not None else inputs.integer(sweeps or 0, "sweeps")
        return instance, instance.schedule, range(0, count * stride + 1, stride)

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
        instance, scan, reported = self._run(sweeps, steps, updates)
        (x, worst), budget = self.resolve_start(start), Budget(self.limits)
        with suggesting_chequerboard(
            instance, None if updates is not None or worst else x, reported, self.limits
        ):
            points = (
                worst_curve(instance, scan, reported, budget)
                if worst
                else curve_from(instance, scan, x, reported, budget)
            )
        names = (
            None if updates is None else tuple(instance.name_of(site) for site in scan.sites[: reported[-1]])
        )
        law = self._law(instance, scan, points[-1].start, reported[-1]).lines() if distribution else None
        return Curve(
            instance,
            total_weight(instance.weights.counted, budget),
            "worst" if worst else x,
            names,
            tuple(points),
            law,
        )

    def tv_curve(
        self,
        sweeps: int | None = None,
        *,
        steps: int | None = None,
        updates: inputs.Vertices | None = None,
        start: inputs.Start = "first",
    ) -> list[Fraction]:
        """The distances of `tv` alone: at the start, and after each sweep, or each step if `steps` are given."""
        return [point.tv for point in self.tv(sweeps=sweeps, steps=steps, updates=updates, start=start).curve]

    def distribution(
        self,
        *,
        sweeps: int | None = None,
        steps: int | None = None,
        updates: inputs.Vertices | None = None,
        start: inputs.Start = "first",
    ) -> Distribution:
        """μ⁽ⁿ⁾: the probability of any state, marginals, expectations, its TV, and the event that attains that."""
        instance, scan, reported = self._run(sweeps, steps, updates)
        x, last = self.coloring(start), reported[-1:]
        with suggesting_chequerboard(instance, x if updates is None else None, last, self.limits):
            return self._law(instance, scan, x, reported[-1])

    @property
    def _read(self) -> Any:
        return partial(inputs.values, self.instance.graph, self.instance.weights.values, name="the colouring")

    def _law(self, instance: Instance, scan: Scan, start: Coloring, steps: int) -> Distribution:
        return distribution(instance, scan, start, steps, Budget(self.limits), self._read)

    def target(self) -> Distribution:
        """ρ, with the same methods as `distribution`."""
        return target(self._with_target(), Budget(self.limits), self._read)

    def mixing_time(self, eps: inputs.Rational = "1/4", start: inputs.Start = "worst") -> MixingTime:
        """The least number of steps with TV ≤ ε: exact, never, or a proved bracket."""
        instance, (x, worst) = self._with_target(), self.resolve_start(start)
        result = bracket.mixing_time(instance, inputs.epsilon(eps), x, worst, self.limits)
        if result.status == "bracket" and not worst:
            steps = max(min(result.upper or 0, 5 * instance.sweep), result.lower or 0, 3 * instance.sweep)
            if advice := chequerboard_advice(instance, x, range(steps, steps + 1), self.limits):
                return replace(result, reason=f"{result.reason} {advice}")
        return result

    def structure(self) -> Structure:
        """Stationarity, irreducibility, the period, reversibility and the classes, with witnesses."""
        return structure(self.instance, Budget(self.limits))

    def matrix(self, power: int | None = None, *, steps: int | None = None) -> TransitionMatrix:
        """The matrix P, its `power`, or the matrix of any number of `steps`.

        P is one sweep. For the random scan it is one step, and for the back-and-forth scan two sweeps.
        """
        if steps is None:
            steps = self.instance.period * (1 if power is None else inputs.integer(power, "the power"))
        elif power is not None:
            raise InputError("give a power or a number of steps, not both")
        matrix = transition_matrix(self.instance, inputs.integer(steps, "steps"), Budget(self.limits))
        return replace(matrix, read=self.coloring)


def instance_of(chain: Chain, question: str, *, any_scan: bool = False, any_chain: bool = False) -> Instance:
    """The instance of a chain, for a question that is as a rule about the Gibbs sweep on plain colourings."""
    if not isinstance(chain, Chain):
        raise InputError(f"{question} needs a Chain, as from Chain(graph, q), not a {type(chain).__name__}")
    instance = chain._with_target()
    if not (any_chain or instance.is_classic):
        raise InputError(
            f"{question} is about the single-site Gibbs rule on plain colourings, not {parts.departure(instance)}"
        )
    if not (any_scan or instance.scan == "sweep"):
        raise InputError(f"{question} is about the sweep, not the {instance.scan} scan")
    return instance
