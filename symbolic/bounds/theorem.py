"""Theorem 8.1 on one instance, decided without rounding.

With α = 2d²/q the theorem allows k(m + 1) steps, where (k/d)·αᵐ = ε. Write w(m) for worst-start TV after m sweeps.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from flint import arb

from exact.analyses import mixing
from exact.analyses.curves import worst_curve
from exact.analyses.mixing import MixingTime
from exact.budget import Budget, Limits
from exact.errors import TooLarge
from exact.graph import Coloring
from exact.instance import Instance
from exact.rationals import digits, to_fmpq
from exact.shown import Shown
from exact.theorem import alpha, threshold, tv_bound
from symbolic import reals
from symbolic.bounds import bracket
from symbolic.bounds.dobrushin import Dobrushin

Verdict = Literal["holds", "fails", "not-applicable", "undecided"]
Method = Literal["exact-tv", "dobrushin", "classes", "unswept-vertices"]

_FIRST_SHARE = 8


@dataclass(frozen=True)
class Hypothesis:
    statement: str
    holds: bool
    detail: str


@dataclass(frozen=True)
class Sweep:
    """After `sweep` sweeps: `tv` is w(m), or Dobrushin's bound on it, and `bound` is (k/d)·αᵐ."""

    sweep: int
    tv: Fraction
    bound: Fraction

    @property
    def ratio(self) -> Fraction | None:
        return self.bound / self.tv if self.tv else None


@dataclass(frozen=True)
class Check(Shown):
    """The verdict on one ε, or on every ε in (0, 1) if `eps` is None. `method` tells what settled it.

    - For one ε: `bound` is the theorem's number of steps, approximately, and `bound_floor` its exact floor.
      `mixing` is the truth, and `ratio` the bound over it, or over each end of its bracket.
    - For every ε: `sweeps` and `contraction` are the finite argument, or `witness` is an ε that fails.
    """

    instance: Instance
    eps: Fraction | None
    d: int
    start: Coloring | Literal["worst"]
    hypotheses: tuple[Hypothesis, ...]
    verdict: Verdict = "undecided"
    method: Method | None = None
    reason: str = ""
    bound: float | None = None
    bound_floor: int | None = None
    mixing: MixingTime | None = None
    ratio: tuple[float, float] | None = None
    sweeps: tuple[Sweep, ...] = ()
    contraction: Fraction | None = None
    """A factor by which any len(`sweeps`) further sweeps shrink `tv`. It is at most α to that power."""
    witness: "Check | None" = None


def _bound(k: int, d: int, q: int, eps: Fraction) -> Callable[[], arb]:
    return lambda: k * (reals.log(k / (d * eps)) / reals.log(1 / alpha(d, q)) + 1)


def within_bound(n: int, k: int, d: int, q: int, eps: Fraction) -> bool:
    """Whether n is at most the theorem's bound, as a comparison of rational powers. Needs q > 2d² > 0."""
    return bool(to_fmpq(eps * d / k) ** k <= to_fmpq(alpha(d, q)) ** (n - k))


def bound_floor(k: int, d: int, q: int, eps: Fraction) -> int:
    """The most steps that the theorem allows. Needs q > 2d² > 0."""
    return reals.floor(_bound(k, d, q, eps), lambda n: within_bound(n, k, d, q, eps))


def hypotheses(degree: int, d: int, q: int) -> tuple[Hypothesis, ...]:
    """For a graph whose maximum degree is `degree`."""
    return (
        Hypothesis(
            "no vertex has more than d neighbours", degree <= d, f"d = {digits(d)}, maximum degree {degree}"
        ),
        Hypothesis("d ≥ 1", d >= 1, f"d = {digits(d)}" + ("" if d else ", where the formula is undefined")),
        Hypothesis("q > 2d²", q > threshold(d), f"q = {digits(q)}, 2d² = {digits(threshold(d))}"),
    )


def unmet(needed: Sequence[Hypothesis]) -> str:
    """A sentence for each that fails."""
    return " ".join(
        f"The hypothesis “{h.statement}” does not hold: {h.detail}." for h in needed if not h.holds
    )


def check(
    instance: Instance,
    eps: Fraction | None,
    d: int,
    start: Coloring,
    worst: bool,
    limits: Limits,
    exact_only: bool = False,
) -> Check:
    """With `exact_only`, Dobrushin's bound is not used. With `worst`, `start` is the fallback witness."""
    needed = hypotheses(instance.graph.max_degree, d, instance.q)
    result = Check(instance, eps, d, "worst" if worst else start, needed)
    if failed := unmet(needed):
        result = replace(result, verdict="not-applicable", reason=failed)
    if eps is None:
        if not failed:
            return _every_epsilon(result, start, limits, exact_only)
        # There is no bound to test, but the truth is still worth showing, at the customary ε.
        eps = Fraction(1, 4)
    # A verdict seldom needs the exact mixing time, so a small share of the budget is tried first.
    for allowed in (limits,) if exact_only else (limits.share(_FIRST_SHARE), limits):
        if exact_only:
            truth = mixing.mixing_time(instance, eps, start, worst, Budget(allowed))
        else:
            truth = bracket.mixing_time(instance, eps, start, worst, allowed, rough=not failed)
        found = replace(result, mixing=truth) if failed else _one_epsilon(result, truth)
        if found.verdict != "undecided":
            break
    return found


def _one_epsilon(result: Check, truth: MixingTime) -> Check:
    k, d, q, eps = result.instance.k, result.d, result.instance.q, truth.eps
    allowed, bound = bound_floor(k, d, q, eps), reals.approximate(_bound(k, d, q, eps))
    ratio = (bound / truth.upper, bound / truth.lower) if truth.lower and truth.upper and bound > 0 else None
    result = replace(result, bound=bound, bound_floor=allowed, mixing=truth, ratio=ratio)
    by_tv = truth.above in ("exact-tv", "powers")
    if truth.lower is None:
        return replace(result, verdict="fails", method="classes", reason="The chain never comes within ε.")
    if truth.upper is not None and truth.upper <= allowed:
        return replace(result, verdict="holds", method="exact-tv" if by_tv else "dobrushin")
    if truth.lower > allowed:
        reason = "The chain needs more steps than the bound allows."
        if k <= d * eps:
            reason += " Here k ≤ dε, so the formula asks for at most one sweep; the proof needs k > dε."
        method: Method = (
            "unswept-vertices" if truth.below in ("unswept-vertices", "avoided-colors") else "exact-tv"
        )
        return replace(result, verdict="fails", method=method, reason=reason)
    return replace(
        result, reason=f"The bound lies within the bracket. Exact TV is out of reach: {truth.reason}"
    )


def _every_epsilon(result: Check, start: Coloring, limits: Limits, exact_only: bool) -> Check:
    """The theorem holds for every ε with k > dε if w(m) ≤ (k/d)·αᵐ for every m ≥ 1."""
    instance, d = result.instance, result.d
    k, q = instance.k, instance.q
    if d > k:
        # At ε = k/d the bound is k exactly. Just above, it allows too few steps to update the last vertex.
        eps = (Fraction(k, d) + 1 - Fraction(1, q)) / 2
        simple = (eps.limit_denominator(10**i) for i in range(q.bit_length() + d.bit_length()))
        eps = next((e for e in simple if Fraction(k, d) < e < 1 - Fraction(1, q)), eps)
        witness = check(instance, eps, d, start, result.start == "worst", limits, exact_only)
        reason = f"At ε = {digits(eps)}: {witness.reason}"
        return replace(result, verdict=witness.verdict, method=witness.method, reason=reason, witness=witness)
    budget = Budget(limits)
    try:
        budget.require(f"exact work on {k} vertices", operations=100 * k**2)
        for sweeps in (2**i for i in range(1, 64)):
            curve = worst_curve(instance, instance.schedule, range(0, sweeps * k + 1, k), budget)
            w = [point.tv for point in curve[1:]]
            # w(m + M) ≤ w(m)·2w(M)
            if settled := finite_argument(result, w, [2 * tv for tv in w], "exact-tv"):
                return settled
    except TooLarge as refusal:
        result = replace(result, reason=f"Exact TV is out of reach: {refusal}")
    if not exact_only:
        # The recurrence is monotone and linear, so a sweep shrinks every p_v by the largest p_v after one sweep.
        with suppress(TooLarge):
            run = Dobrushin(instance, Budget(limits), alpha(d, q))
            run.sweep()
            shrink = Fraction(max(run.p), run.unit)
            return finite_argument(result, [run.bound], [shrink], "dobrushin") or result
    return result


def finite_argument(
    result: Check, w: Sequence[Fraction], shrink: Sequence[Fraction], method: Method
) -> Check | None:
    """Settle every ε from the first sweeps, if they suffice. M sweeps shrink TV by `shrink[M − 1]`."""
    rows: tuple[Sweep, ...] = ()
    for m, (tv, factor) in enumerate(zip(w, shrink, strict=True), 1):
        rows += (Sweep(m, tv, tv_bound(result.instance.k, result.d, result.instance.q, m)),)
        if tv > rows[-1].bound:
            reason = f"After {m} sweeps TV may exceed (k/d)·αᵐ, so the argument for every ε fails. Try one ε."
            return replace(result, sweeps=rows, reason=reason)
        if factor <= alpha(result.d, result.instance.q) ** m:
            return replace(result, verdict="holds", method=method, sweeps=rows, contraction=factor)
    return None
