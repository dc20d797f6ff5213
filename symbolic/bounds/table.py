"""What each technique gives for a chain's mixing time, beside the truth. None of the bounds is new."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from exact import theorem
from exact.analyses.classes import Classes
from exact.analyses.curves import Point, curve_from, worst_curve
from exact.analyses.mixing import MixingTime
from exact.analyses.separation import separation_time
from exact.analyses.spectrum import Spectrum, spectrum
from exact.analyses.stationarity import unbalanced
from exact.budget import Budget, Limits
from exact.errors import TooLarge
from exact.graph import Coloring
from exact.instance import Instance
from exact.rationals import log
from exact.shown import Shown
from exact.spaces.palette import naming
from exact.spaces.space import Space
from symbolic.bounds import bracket, dobrushin, paths
from symbolic.bounds.theorem import bound_floor
from symbolic.reals import least_power

_MOST_SWEEPS = 60
"""How far the curves run at most."""

Curve = tuple[tuple[int, float], ...]
Values = dict[str, Fraction | int | float]


@dataclass(frozen=True)
class Bound:
    """One technique. With `kind` upper, `steps` suffice; with lower, the worst start needs at least `steps`.

    - `status` is `proved` (exact or rounded safely), `approximate` (it rests on a floating-point eigenvalue,
      rounded outwards), or, with `steps` None, `not-applicable` or `too-large`.
    - `hypothesis_holds` tells the two kinds of `not-applicable` apart: if it is true, the bound never reaches ε.
    - `ratio` is `steps` over the truth, or over the upper and the lower end of its bracket.
    - `detail` tells why there is no number, and `values` holds what a number came from.
    - `curve` is the bound on TV itself after whole sweeps, as (step, value), for pictures.
    """

    name: str
    kind: Literal["upper", "lower"]
    title: str
    hypothesis: str
    source: str
    status: Literal["proved", "approximate", "not-applicable", "too-large"] = "proved"
    steps: int | None = None
    ratio: tuple[Fraction, Fraction] | None = None
    detail: str = ""
    values: Values = field(default_factory=dict)
    curve: Curve = field(default=(), repr=False)
    hypothesis_holds: bool | None = None


@dataclass(frozen=True)
class RandomScan:
    """The random scan's own mixing time and bounds. They say nothing about another scan."""

    mixing: MixingTime
    bounds: tuple[Bound, ...]


@dataclass(frozen=True)
class Bounds(Shown):
    """`mixing` is the truth, and every entry of `bounds` that has a number bounds it.

    `curve` is exact TV after each step from `curve_start`, for pictures. Where the worst start is out of reach
    that is the slowest start known, and where that is too the curve is empty.
    """

    instance: Instance
    eps: Fraction
    start: Coloring | Literal["worst"]
    mixing: MixingTime
    bounds: tuple[Bound, ...]
    random_scan: RandomScan
    curve: tuple[Point, ...] = field(default=(), repr=False)
    curve_start: Coloring | Literal["worst"] = field(default="worst", repr=False)

    def __getitem__(self, name: str) -> Bound:
        """The bound of that name, for the chain's own scan."""
        return {bound.name: bound for bound in self.bounds}[name]


class _NotApplicable(Exception):
    """The message tells which hypothesis fails."""


def _need(holds: bool, otherwise: str) -> None:
    if not holds:
        raise _NotApplicable(otherwise)


def _least_chance(instance: Instance, budget: Budget) -> Fraction:
    """The least ρ of any state."""
    weights = instance.weights
    space = Space.shared(weights, naming(weights), budget)
    layer = space.layer(space.everything)
    weighed, counted = space.census(layer), space.census(layer, weights.counted)
    kinds = np.unique(weighed.kinds.astype(np.int64) << 32 | counted.kinds).tolist()
    pairs = ((weighed.masses[kind >> 32], counted.masses[kind % 2**32]) for kind in kinds)
    return min(Fraction(mass, states) for mass, states in pairs if states) / weighed.total


class _Techniques:
    """Each method fills in one row, with a share of the budget to itself."""

    def __init__(self, truth: MixingTime, limits: Limits) -> None:
        self.truth, self.instance, self.eps, self.limits = truth, truth.instance, truth.eps, limits
        self.k, self.q, self.d = self.instance.k, self.instance.q, self.instance.graph.max_degree
        self.sweep, self.period = self.instance.sweep, self.instance.period
        self.sweeps = min(2 * ((truth.upper or truth.lower or 0) // self.sweep) + 2, _MOST_SWEEPS)

    def _geometric(self, lead: Fraction | int, rate: Fraction, stride: int, root: int = 1) -> Curve:
        """(lead·rateᵐ)^(1/root) after m strides, at the ends of sweeps."""
        ends = [n for n in range(self.sweep, self.sweeps * self.sweep + 1, self.sweep) if n % stride == 0]
        return tuple((n, math.exp(min((log(lead) + n // stride * log(rate)) / root, 700))) for n in ends)

    def _need_classic(self) -> None:
        _need(self.instance.is_classic, "it is about the single-site Gibbs rule on plain colourings")

    def _need_gibbs(self) -> None:
        _need(self.instance.rule.forgets, "it needs the Gibbs rule")
        _need(dobrushin.applies(self.instance), "it needs a weight that is a product over vertices and edges")

    @cached_property
    def _obstacle(self) -> str | TooLarge | None:
        """Why the distributions need not fall steadily to ρ, if there is a reason."""
        instance, budget = self.instance, Budget(self.limits.share(8))
        if instance.rule.reversible and instance.weights.surely_connected:
            return None
        try:
            if unbalanced(instance, budget):
                return "a step does not keep ρ"
            classes = Classes(instance, budget)
        except TooLarge as refusal:
            return refusal
        if classes.separated():
            return "the chain is reducible"
        return "the chain is periodic" if classes.found.period[0] > 1 else None

    def _need_ergodic(self) -> None:
        if isinstance(self._obstacle, TooLarge):
            raise self._obstacle
        _need(self._obstacle is None, self._obstacle or "")

    @cached_property
    def _spectrum_or_refusal(self) -> Spectrum | TooLarge:
        try:
            return spectrum(self.instance, 2, self.limits.share(2))
        except TooLarge as refusal:
            return refusal

    def _spectrum(self) -> Spectrum:
        self._need_ergodic()
        if isinstance(self._spectrum_or_refusal, TooLarge):
            raise self._spectrum_or_refusal
        return self._spectrum_or_refusal

    def _influence(self) -> Fraction:
        self._need_gibbs()
        if self.instance.is_classic:
            _need(self.q > 2 * self.d, f"q does not exceed 2d = {2 * self.d}")
        alpha = dobrushin.largest_influence(self.instance, Budget(self.limits.share(bracket.UPPER_SHARE)))
        _need(alpha < 1, "the influences on some vertex may sum to 1 or more")
        return alpha

    def theorem(self, row: Bound) -> Bound:
        k, d, q = self.k, self.d, self.q
        self._need_classic()
        _need(self.instance.scan == "sweep", "it is about the sweep")
        _need(d >= 1, "d = 0, where the formula is undefined")
        _need(theorem.applies(d, q), f"q does not exceed 2d² = {theorem.threshold(d)}")
        curve = self._geometric(theorem.tv_bound(k, d, q, 0), theorem.alpha(d, q), k)
        return replace(row, steps=bound_floor(k, d, q, self.eps), curve=curve)

    def dobrushin_degree(self, row: Bound) -> Bound:
        rate = self._influence()
        steps = dobrushin.contracted_steps(self.instance, self.k, rate, self.eps)
        curve = self._geometric(self.k, *dobrushin.shrinkage(self.instance, rate))
        values: Values = {"rate": rate} if self.instance.is_classic else {"influence": rate}
        return replace(row, steps=steps, values=values, curve=curve)

    def dobrushin_graph(self, row: Bound) -> Bound:
        self._need_gibbs()
        steps = dobrushin.dobrushin_steps(
            self.instance, self.eps, Budget(self.limits.share(bracket.UPPER_SHARE))
        )
        if steps is None and self.instance.is_classic:
            _need(self.q > self.d, f"q does not exceed d = {self.d}")
        if steps is None:
            why = "stops falling above ε" if self.instance.schedule.updates else "was not found to contract"
            return replace(
                row, status="not-applicable", detail=f"the recurrence {why}", hypothesis_holds=True
            )
        curve = []
        with suppress(TooLarge):
            run = dobrushin.Dobrushin(self.instance, Budget(self.limits.share(32)), self.eps**2)
            for _ in range(self.sweeps if self.instance.schedule.updates else 0):
                run.sweep()
                curve.append((run.step, run.total / run.unit))
        return replace(row, steps=steps, curve=tuple(curve))

    def singular_value(self, row: Bound) -> Bound:
        found = self._spectrum()
        if (sigma := found.singular_value_at_most) is None:
            raise TooLarge(found.reason or "")
        if sigma == 1:
            raise TooLarge("floating point cannot tell the singular value from 1.")
        values: Values = {"singular_value": float(sigma)}
        least = Fraction(1, found.colorings)
        if not self.instance.weights.uniform:
            least = values["least_chance"] = _least_chance(self.instance, Budget(self.limits.share(8)))
        lead = (1 / least - 1) / 4
        return replace(
            row,
            status="approximate" if sigma else "proved",
            steps=self.period * least_power(lead, sigma**2, self.eps**2),
            values=values,
            curve=self._geometric(lead, sigma**2, self.period, 2),
        )

    def eigenvalue(self, row: Bound) -> Bound:
        _need(self.truth.worst, "it bounds only the worst start")
        found = self._spectrum()
        _need(found.colorings > 1, "there is one state, so no second eigenvalue")
        if (modulus := found.second_at_least) is None:
            raise TooLarge(
                "the eigenvalue is too small for floating point, and the exact one is out of reach."
            )
        # TV still exceeds ε one period before |λ|ᵐ/2 comes down to it.
        periods = least_power(Fraction(1, 2), modulus, self.eps)
        return replace(
            row,
            status="proved" if found.status == "exact" else "approximate",
            steps=periods and (periods - 1) * self.period + self.instance.schedule.stride,
            detail="" if found.complete else "from a quotient, so P may have a larger eigenvalue",
            values={"eigenvalue": found.second or modulus},
            curve=self._geometric(Fraction(1, 2), modulus, self.period),
        )

    def separation(self, row: Bound) -> Bound:
        self._need_ergodic()
        if self.truth.cause:
            raise TooLarge("it costs more than exact TV, which is out of reach.")
        budget = Budget(self.limits.share(3))
        found = separation_time(self.instance, self.eps, self.truth.start, self.truth.worst, budget)
        return replace(row, steps=found.steps, values={"separation": found.value})

    def canonical_paths(self, row: Bound) -> Bound:
        self._need_classic()
        _need(paths.applies(self.instance), f"q is below d + 2 = {self.d + 2}")
        found = paths.path_bound(self.instance, self.eps, Budget(self.limits.share(bracket.UPPER_SHARE)))
        curve = self._geometric(Fraction(self.q**self.k - 1, 4), found.square, found.stride, 2)
        return replace(row, steps=found.steps, values={"gap": found.gap}, curve=curve)

    def path_coupling(self, row: Bound) -> Bound:
        return replace(row, steps=bracket.path_coupling_steps(self.instance, self._influence(), self.eps))

    def curve(self) -> tuple[tuple[Point, ...], Coloring | Literal["worst"]]:
        schedule, steps = self.instance.schedule, range(self.sweeps * self.sweep + 1)
        if self.truth.worst:
            with suppress(TooLarge):
                return tuple(
                    worst_curve(self.instance, schedule, steps, Budget(self.limits.share(32)))
                ), "worst"
        with suppress(TooLarge):
            points = curve_from(
                self.instance, schedule, self.truth.start, steps, Budget(self.limits.share(32))
            )
            return tuple(points), self.truth.start
        return (), self.truth.start


class _Technique(NamedTuple):
    """`classic` is the hypothesis for the Gibbs rule on plain colourings, and `general` that for other chains."""

    fill: Callable[[_Techniques, Bound], Bound]
    name: str
    title: str
    classic: str
    general: str
    source: str
    kind: Literal["upper", "lower"] = "upper"


_T, _DGJ, _GIBBS = _Techniques, "Dyer, Goldberg and Jerrum", "Gibbs, influence < 1"
_ON_THE_GRAPH = _Technique(
    _T.dobrushin_graph, "dobrushin-graph", "Dobrushin on the graph", "q > d", "Gibbs", _DGJ
)
_PATHS = _Technique(
    _T.canonical_paths,
    "canonical-paths",
    "paths and comparison",
    "q ≥ d + 2",
    "Gibbs, colourings",
    "Sinclair; Anshu, Arad and Vidick",
)
_COUPLING = _Technique(
    _T.path_coupling, "path-coupling", "path coupling", "q > 2d", _GIBBS, "Jerrum; Levin and Peres"
)
_EVERY_SCAN = (
    _Technique(_T.theorem, "theorem", "Theorem 8.1", "q > 2d², d ≥ 1", "Gibbs, colourings", "Häggström"),
    _Technique(_T.dobrushin_degree, "dobrushin-degree", "Dobrushin by degree", "q > 2d", _GIBBS, _DGJ),
    _ON_THE_GRAPH,
    _Technique(
        _T.singular_value, "singular-value", "second singular value", "irreducible", "ergodic", "Fill"
    ),
    _Technique(
        _T.eigenvalue,
        "eigenvalue",
        "second eigenvalue",
        "irreducible, worst start",
        "ergodic, worst start",
        "Levin and Peres",
        "lower",
    ),
    _Technique(_T.separation, "separation", "separation", "irreducible", "ergodic", "Aldous and Diaconis"),
    _PATHS,
)


def _rows(techniques: _Techniques, table: tuple[_Technique, ...]) -> tuple[Bound, ...]:
    rows, truth = [], techniques.truth
    for fill, name, title, classic, general, source, kind in table:
        blank = Bound(name, kind, title, classic if truth.instance.is_classic else general, source)
        try:
            row = fill(techniques, blank)
        except _NotApplicable as reason:
            row = replace(blank, status="not-applicable", detail=str(reason), hypothesis_holds=False)
        except TooLarge as refusal:
            row = replace(blank, status="too-large", detail=refusal.cause)
        if row.steps is not None:
            row = replace(row, hypothesis_holds=True)
        if row.steps is not None and truth.lower:
            least = Fraction(row.steps, truth.upper) if truth.upper else Fraction(0)
            row = replace(row, ratio=(least, Fraction(row.steps, truth.lower)))
        rows.append(row)
    return tuple(rows)


def bounds(instance: Instance, eps: Fraction, start: Coloring, worst: bool, limits: Limits) -> Bounds:
    """With `worst`, maximise over all starts; `start` is the fallback witness."""
    own = _Techniques(bracket.mixing_time(instance, eps, start, worst, limits), limits)
    at_random = own.truth
    if instance.scan != "random":
        # The random scan costs more than a sweep, so where that was out of reach only a bracket is to be had.
        allowed = limits.share(8 if own.truth.cause else 2)
        at_random = bracket.mixing_time(
            instance.but(scan="random"), eps, start, worst, limits, exact_limits=allowed
        )
        at_random = replace(at_random, reason=at_random.reason and (at_random.cause or at_random.reason))
    random_scan = RandomScan(
        at_random, _rows(_Techniques(at_random, limits), (_COUPLING, _ON_THE_GRAPH, _PATHS))
    )
    rows = _rows(own, _EVERY_SCAN + (_COUPLING,) * (instance.scan == "random"))
    return Bounds(instance, eps, "worst" if worst else start, own.truth, rows, random_scan, *own.curve())
