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
from sweepcheck.questions.check.answer import is_the_theorems
from symbolic.bounds import dobrushin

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
    if is_the_theorems(instance) and theorem_applies(instance):
        swept = [n for n in steps if n >= k]
        found.append(_geometric("theorem", theorem.tv_bound(k, d, q, 0), theorem.alpha(d, q), swept, k))
    if dobrushin.applies(instance):
        budget = Budget(Limits(effort=_EFFORT))
        with suppress(TooLarge):
            if (alpha := dobrushin.largest_influence(instance, budget)) < 1:
                rate, stride = dobrushin.shrinkage(instance, alpha)
                name = "path-coupling" if instance.scan == "random" else "dobrushin-degree"
                found.append(_geometric(name, Fraction(k), rate, steps, stride))
            if instance.schedule.updates:
                found.append(_on_the_graph(dobrushin.Dobrushin(instance, budget, smallest), steps))
    return [envelope for envelope in found if envelope.steps]


def _geometric(name: str, first: Fraction, rate: Fraction, steps: list[int], stride: int) -> Envelope:
    return Envelope(
        name, steps, [log10(first) + (n // stride * log10(rate) if n >= stride else 0) for n in steps]
    )


def _on_the_graph(run: dobrushin.Dobrushin, steps: list[int]) -> Envelope:
    """As far as the run's budget goes. Blocks may overlap, so their bound falls only when a sweep ends."""
    instance, logs = run.instance, []
    updates, done, total, before = instance.schedule.updates or (), 0, run.total, run.p
    with suppress(TooLarge):
        for n in steps:
            for step in range(done, n):
                if step == run.step:
                    previous = list(run.p)
                    run.sweep()
                    before = previous
                if not instance.blocks:
                    (v,) = updates[step % len(updates)]
                    total += run.p[v] - before[v]
                elif step + 1 == run.step:
                    total = run.total
            done = n
            logs.append(log10(total) - math.log10(run.unit))
    if run.step and run.p == before and run.bound >= 1:  # Stuck at 1 or more, it says nothing.
        logs = []
    return Envelope("dobrushin-graph", steps[: len(logs)], logs)
