"""What each technique gives for the sweep's mixing time, beside the truth. None of the bounds is new."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal

from exact.analyses.classes import Classes
from exact.analyses.curves import Point, curve_from, worst_curve
from exact.analyses.mixing import MixingTime
from exact.analyses.separation import separation_time
from exact.analyses.spectrum import Spectrum, spectrum
from exact.budget import Budget, Limits
from exact.errors import TooLarge
from exact.graph import Coloring
from exact.instance import Instance
from exact.rationals import to_fmpq
from exact.shown import Shown
from symbolic import reals
from symbolic.bounds import bracket, paths
from symbolic.bounds.dobrushin import Dobrushin, dobrushin_steps
from symbolic.bounds.theorem import bound_floor

_MOST_SWEEPS = 60
"""How far the curves run at most."""


@dataclass(frozen=True)
class Bound:
    """One technique. With `kind` upper, `steps` suffice; with lower, the worst start needs at least `steps`.

    - `status` is `proved` (exact or rounded safely), `approximate` (it rests on a floating-point eigenvalue,
      rounded outwards), or, with `steps` None, `not-applicable` or `too-large`.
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
    values: dict[str, Fraction | int | float] = field(default_factory=dict)
    curve: tuple[tuple[int, float], ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class RandomScan:
    """The random scan's own mixing time and bounds. They say nothing about the sweep."""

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
        """The sweep's bound of that name."""
        return {bound.name: bound for bound in self.bounds}[name]


class _NotApplicable(Exception):
    """The message tells which hypothesis fails."""


def _need(holds: bool, otherwise: str) -> None:
    if not holds:
        raise _NotApplicable(otherwise)


def least_power(lead: Fraction | int, rate: Fraction, target: Fraction) -> int:
    """The least m ≥ 0 with lead·rateᵐ ≤ target, for 0 ≤ rate < 1."""
    if lead <= target or not rate:
        return int(lead > target)
    return reals.ceiling(
        lambda: reals.log(target / lead) / reals.log(rate),
        lambda m: bool(to_fmpq(rate) ** m <= to_fmpq(target / lead)),
    )


def _log(x: Fraction | int) -> float:
    return math.log(x.numerator) - math.log(x.denominator) if x else -math.inf


class _Techniques:
    """Each method fills in one row, with a share of the budget to itself."""

    def __init__(self, truth: MixingTime, limits: Limits) -> None:
        self.truth, self.instance, self.eps, self.limits = truth, truth.instance, truth.eps, limits
        self.k, self.q, self.d = self.instance.k, self.instance.q, self.instance.graph.max_degree
        self.sweeps = min(2 * ((truth.upper or truth.lower or 0) // self.k) + 2, _MOST_SWEEPS)

    def _geometric(
        self, lead: Fraction | int, rate: Fraction, root: int = 1
    ) -> tuple[tuple[int, float], ...]:
        """(lead·rateᵐ)^(1/root) from the first sweep on."""
        logs = ((m, (_log(lead) + m * _log(rate)) / root) for m in range(1, self.sweeps + 1))
        return tuple((m * self.k, math.exp(min(value, 700))) for m, value in logs)

    def _by_contraction(self, row: Bound, colorings: int, square: Fraction) -> Bound:
        """4·TV² ≤ (Z − 1)·σ²ᵐ."""
        lead = Fraction(colorings - 1, 4)
        steps = self.k * least_power(lead, square, self.eps**2)
        return replace(row, steps=steps, curve=self._geometric(lead, square, 2))

    @cached_property
    def _irreducible(self) -> bool:
        if self.q >= self.d + 2 or self.truth.status == "never":
            return self.truth.status != "never"
        return Classes(self.instance, Budget(self.limits.share(8))).separated() is None

    @cached_property
    def _spectrum_or_refusal(self) -> Spectrum | TooLarge:
        try:
            return spectrum(self.instance, 2, self.limits.share(2))
        except TooLarge as refusal:
            return refusal

    def _spectrum(self) -> Spectrum:
        _need(self._irreducible, "the chain is reducible, so the value is 1")
        if isinstance(self._spectrum_or_refusal, TooLarge):
            raise self._spectrum_or_refusal
        return self._spectrum_or_refusal

    def theorem(self, row: Bound) -> Bound:
        k, d, q = self.k, self.d, self.q
        _need(d >= 1, "d = 0, where the formula is undefined")
        _need(q > 2 * d * d, f"q does not exceed 2d² = {2 * d * d}")
        curve = self._geometric(Fraction(k, d), Fraction(2 * d * d, q))
        return replace(row, steps=bound_floor(k, d, q, self.eps), curve=curve)

    def dobrushin_degree(self, row: Bound) -> Bound:
        _need(self.q > 2 * self.d, f"q does not exceed 2d = {2 * self.d}")
        rate = Fraction(self.d, self.q - self.d)
        steps = self.k * least_power(self.k, rate, self.eps)
        return replace(row, steps=steps, values={"rate": rate}, curve=self._geometric(self.k, rate))

    def dobrushin_graph(self, row: Bound) -> Bound:
        _need(self.q > self.d, f"q does not exceed d = {self.d}")
        steps = dobrushin_steps(self.instance, self.eps, Budget(self.limits.share(4)))
        _need(steps is not None, "the recurrence stops falling above ε")
        run, curve = Dobrushin(self.instance, Budget(self.limits.share(32)), self.eps**2), []
        with suppress(TooLarge):
            for _ in range(self.sweeps):
                run.sweep()
                curve.append((run.step, run.total / run.unit))
        return replace(row, steps=steps, curve=tuple(curve))

    def singular_value(self, row: Bound) -> Bound:
        found = self._spectrum()
        if (sigma := found.singular_value_at_most) is None:
            raise TooLarge(found.reason or "")
        if sigma == 1:
            raise TooLarge("floating point cannot tell the singular value from 1.")
        status: Literal["approximate", "proved"] = "approximate" if sigma else "proved"
        row = replace(row, status=status, values={"singular_value": float(sigma)})
        return self._by_contraction(row, found.colorings, sigma**2)

    def eigenvalue(self, row: Bound) -> Bound:
        _need(self.truth.worst, "it bounds only the worst start")
        _need(self.q > 1, "there is one colouring, so no second eigenvalue")
        found = self._spectrum()
        if (modulus := found.second_at_least) is None:
            raise TooLarge(
                "the eigenvalue is too small for floating point, and the exact one is out of reach."
            )
        # TV still exceeds ε one sweep before |λ|ᵐ/2 comes down to it.
        sweeps = least_power(Fraction(1, 2), modulus, self.eps)
        return replace(
            row,
            status="proved" if found.status == "exact" else "approximate",
            steps=max((sweeps - 1) * self.k + 1, 0),
            detail="" if found.complete else "from a quotient, so P may have a larger eigenvalue",
            values={"eigenvalue": found.second or modulus},
            curve=self._geometric(Fraction(1, 2), modulus),
        )

    def separation(self, row: Bound) -> Bound:
        _need(self._irreducible, "the chain is reducible, so separation stays at 1")
        budget = Budget(self.limits.share(3))
        found = separation_time(self.instance, self.eps, self.truth.start, self.truth.worst, budget)
        return replace(row, steps=found.steps, values={"separation": found.value})

    def canonical_paths(self, row: Bound) -> Bound:
        _need(self.q >= self.d + 2, f"q is below d + 2 = {self.d + 2}")
        budget = Budget(self.limits.share(4))
        relaxation = paths.relaxation_bound(self.instance, budget)
        # The logarithms are taken to as many bits as the answer has.
        budget.spend(
            "rounding the bound", relaxation.bit_length() ** 2 // 20 + 300 * self.k * self.q.bit_length()
        )
        square = paths.sweep_contraction(self.instance, Fraction(1, relaxation))
        return self._by_contraction(
            replace(row, values={"gap": Fraction(1, relaxation)}), self.q**self.k, square
        )

    def path_coupling(self, row: Bound) -> Bound:
        _need(self.q > 2 * self.d, f"q does not exceed 2d = {2 * self.d}")
        return replace(row, steps=bracket.path_coupling_steps(self.instance, self.eps))

    def curve(self) -> tuple[tuple[Point, ...], Coloring | Literal["worst"]]:
        schedule, steps = self.instance.schedule, range(self.sweeps * self.k + 1)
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


Technique = tuple[Callable[[_Techniques, Bound], Bound], Bound]

_DGJ = "Dyer, Goldberg and Jerrum"
_SWEEP: tuple[Technique, ...] = (
    (_Techniques.theorem, Bound("theorem", "upper", "Theorem 8.1", "q > 2d², d ≥ 1", "Häggström")),
    (_Techniques.dobrushin_degree, Bound("dobrushin-degree", "upper", "Dobrushin by degree", "q > 2d", _DGJ)),
    (_Techniques.dobrushin_graph, Bound("dobrushin-graph", "upper", "Dobrushin on the graph", "q > d", _DGJ)),
    (
        _Techniques.singular_value,
        Bound("singular-value", "upper", "second singular value", "irreducible", "Fill"),
    ),
    (
        _Techniques.eigenvalue,
        Bound("eigenvalue", "lower", "second eigenvalue", "irreducible, worst start", "Levin and Peres"),
    ),
    (
        _Techniques.separation,
        Bound("separation", "upper", "separation", "irreducible", "Aldous and Diaconis"),
    ),
    (
        _Techniques.canonical_paths,
        Bound(
            "canonical-paths",
            "upper",
            "paths and comparison",
            "q ≥ d + 2",
            "Sinclair; Anshu, Arad and Vidick",
        ),
    ),
)
_RANDOM: tuple[Technique, ...] = (
    (
        _Techniques.path_coupling,
        Bound("path-coupling", "upper", "path coupling", "q > 2d", "Jerrum; Levin and Peres"),
    ),
)


def _rows(techniques: _Techniques, table: tuple[Technique, ...]) -> tuple[Bound, ...]:
    rows, truth = [], techniques.truth
    for fill, blank in table:
        try:
            row = fill(techniques, blank)
        except _NotApplicable as reason:
            row = replace(blank, status="not-applicable", detail=str(reason))
        except TooLarge as refusal:
            row = replace(blank, status="too-large", detail=refusal.cause)
        if row.steps is not None and truth.lower:
            least = Fraction(row.steps, truth.upper) if truth.upper else Fraction(0)
            row = replace(row, ratio=(least, Fraction(row.steps, truth.lower)))
        rows.append(row)
    return tuple(rows)


def bounds(instance: Instance, eps: Fraction, start: Coloring, worst: bool, limits: Limits) -> Bounds:
    """For a sweep. With `worst`, `start` is only somewhere to begin."""
    sweep = _Techniques(bracket.mixing_time(instance, eps, start, worst, limits), limits)
    # The random scan costs more than the sweep, so where that was out of reach only a bracket is to be had.
    allowed = limits.share(8 if sweep.truth.status == "bracket" else 2)
    at_random = bracket.mixing_time(instance.but(scan="random"), eps, start, worst, allowed)
    at_random = replace(at_random, reason=at_random.reason and at_random.cause)
    random_scan = RandomScan(at_random, _rows(_Techniques(at_random, limits), _RANDOM))
    rows = _rows(sweep, _SWEEP)
    return Bounds(instance, eps, "worst" if worst else start, sweep.truth, rows, random_scan, *sweep.curve())
