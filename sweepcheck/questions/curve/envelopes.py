"""The bounds on worst-start TV as curves, for pictures. They are in floats."""

import math
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from exact import theorem
from exact.budget import Budget, Limits
from exact.coupling.ladder import theorem_applies
from exact.errors import TooLarge
from exact.instance import Instance
from sweepcheck.output.scale import log10
from symbolic.bounds.dobrushin import Dobrushin

_EFFORT = 0.05


@dataclass(frozen=True)
class Envelope:
    """From each of `steps` on, log₁₀ TV is at most the matching one of `logs`."""

    name: str
    steps: list[int]
    logs: list[float]


def envelopes(instance: Instance, steps: list[int], smallest: Fraction) -> list[Envelope]:
    """Those that apply, at the ascending `steps`. `smallest` is the least value that has to be resolved."""
    k, d, q = instance.k, instance.graph.max_degree, instance.q
    found: list[Envelope] = []
    if not instance.is_classic:
        return found
    if instance.scan == "random":
        if q > 2 * d:
            rate = 1 - Fraction(q - 2 * d, k * (q - d))
            found.append(_geometric("path-coupling", Fraction(k), rate, steps, 1))
        return found
    if instance.scan == "sweep" and theorem_applies(instance):
        swept = [n for n in steps if n >= k]
        found.append(_geometric("theorem", theorem.tv_bound(k, d, q, 0), theorem.alpha(d, q), swept, k))
    if q > 2 * d:  # A sweep contracts by this factor in any order.
        found.append(_geometric("dobrushin-degree", Fraction(k), Fraction(d, q - d), steps, k))
    if instance.scan == "sweep" and q > d:
        found.append(_on_the_graph(instance, steps, smallest))
    return [envelope for envelope in found if envelope.steps]


def _geometric(name: str, first: Fraction, rate: Fraction, steps: list[int], stride: int) -> Envelope:
    return Envelope(
        name, steps, [log10(first) + (n // stride * log10(rate) if n >= stride else 0) for n in steps]
    )


def _on_the_graph(instance: Instance, steps: list[int], smallest: Fraction) -> Envelope:
    """As far as a small budget goes."""
    run, logs = Dobrushin(instance, Budget(Limits(effort=_EFFORT)), smallest), []
    done, total, before = 0, run.total, run.p
    with suppress(TooLarge):
        for n in steps:
            for step in range(done, n):
                if step == run.step:
                    previous = list(run.p)
                    run.sweep()
                    before = previous
                v = instance.order[step % instance.k]
                total += run.p[v] - before[v]
            done = n
            logs.append(log10(total) - math.log10(run.unit))
    if run.step and run.p == before and run.bound >= 1:  # Stuck at 1 or more, it says nothing.
        logs = []
    return Envelope("dobrushin-graph", steps[: len(logs)], logs)
