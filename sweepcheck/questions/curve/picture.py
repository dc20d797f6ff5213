"""TV against steps, with the bounds over it."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from sweepcheck.output.captions import label_axes, start_name
from sweepcheck.output.scale import LogScale, log10
from sweepcheck.output.words import Style, is_matrix, plural, target
from sweepcheck.questions.curve.envelopes import Envelope, envelopes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from exact.analyses.curves import Point
    from exact.instance import Instance
    from sweepcheck.chains.chain import Curve
    from symbolic.bounds.table import Bound, Bounds

_LOOKS = {
    "theorem": ("Theorem 8.1", "#D55E00", "--"),
    "dobrushin-degree": ("Dobrushin by degree", "#E69F00", "-."),
    "dobrushin-graph": ("Dobrushin on the graph", "#0072B2", (0, (3, 1))),
    "path-coupling": ("path coupling", "#009E73", "--"),
    "singular-value": ("second singular value", "#009E73", (0, (5, 1, 1, 1, 1, 1))),
    "eigenvalue": ("second eigenvalue", "#CC79A7", ":"),
    "separation": ("separation", "#56B4E9", "--"),
}
_OTHER = ("", "#777777", "--")


def draw_curve(result: "Curve", ax: "Axes") -> None:
    instance, steps = result.instance, [point.step for point in result.curve]
    logs = [log10(point.tv) for point in result.curve]
    over = envelopes(instance, steps, _smallest(result.curve)) if result.updates is None else []
    scale = LogScale(ax, logs + [x for envelope in over for x in envelope.logs])
    for envelope in over:
        _draw_envelope(scale, envelope, _LOOKS[envelope.name][0])
    scale.line(steps, logs, "o", color="black", label="exact TV")
    unit = _unit(instance) if result.updates is None else "steps of the given updates"
    label_axes(ax, f"Distance to {target(instance)} from {start_name(result.start)}", instance, unit, "TV")
    ax.legend(fontsize=9)


def draw_bounds(result: "Bounds", ax: "Axes") -> None:
    """Each bound's number of steps is marked on the line of ε, if it is near enough, and is in the legend."""
    instance, truth, eps = result.instance, result.mixing, log10(result.eps)
    steps, logs = [point.step for point in result.curve], [log10(point.tv) for point in result.curve]
    ends = [bound.curve[-1][0] for bound in result.bounds if bound.curve]
    reach = steps or list(range(0, max(ends, default=instance.sweep) + 1, instance.sweep))
    over = {e.name: e for e in envelopes(instance, reach, min(_smallest(result.curve), result.eps**2))}
    scale = LogScale(ax, [eps, *logs, *(x for envelope in over.values() for x in envelope.logs)])
    level = scale.place([eps])[0]
    marked: list[int] = []
    for bound in result.bounds:
        if bound.steps is not None:
            _draw_envelope(scale, over.get(bound.name) or _envelope_of(bound), None)
            _, color, dashes = _LOOKS.get(bound.name, _OTHER)
            mark = [[bound.steps], [level]] if bound.steps <= reach[-1] else [[], []]
            marker = "v" if bound.kind == "upper" else "^"
            # A mark that falls on another is smaller, so that both show.
            size = max(10 - 5 * marked.count(bound.steps), 3)
            marked.append(bound.steps)
            line = dashes if bound.curve else "none"
            ax.plot(*mark, marker=marker, ms=size, color=color, linestyle=line, label=_claim(bound), zorder=3)
    if steps:
        label = "exact TV" if result.curve_start == result.start else "exact TV from one slow start"
        scale.line(steps, logs, "o", color="black", label=label)
    ax.axhline(level, color="#555555", linewidth=0.8, label=f"ε {Style(digits=3).equals(result.eps)}")
    if truth.lower is not None:
        end = min(reach[-1] if truth.upper is None else truth.upper, reach[-1])
        if truth.lower <= end:
            band = "the truth lies here" if truth.status == "bracket" else None
            ax.axvspan(truth.lower, end, facecolor="#00000014", edgecolor="#00000040", label=band)
    title = f"Steps to ε from {start_name(result.start)}: {_truth(result)}"
    label_axes(ax, title, instance, _unit(instance), "TV" if steps else "bound on TV")
    ax.legend(loc="upper center", bbox_to_anchor=(0.47, -0.19), ncols=2, fontsize=8.5, frameon=False)


def _truth(result: "Bounds") -> str:
    truth = result.mixing
    if truth.status != "bracket":
        return "never" if truth.steps is None else f"exactly {truth.steps}"
    return f"at least {truth.lower}" if truth.upper is None else f"{truth.lower} to {truth.upper}"


def _claim(bound: "Bound") -> str:
    steps = Style(digits=3).number(bound.steps or 0)
    steps = steps if len(steps) <= 9 or steps[0] == "≈" else f"≈ {float(steps):.2e}"
    note = " (approximate)" * (bound.status == "approximate")
    return f"{bound.title}: {'≤' if bound.kind == 'upper' else '≥'} {steps}{note}"


def _envelope_of(bound: "Bound") -> Envelope:
    # A float that is 0 may have underflowed, so it is left out.
    points = [(step, math.log10(value)) for step, value in bound.curve if value]
    return Envelope(bound.name, [step for step, _ in points], [value for _, value in points])


def _smallest(points: Sequence["Point"]) -> Fraction:
    return min((point.tv for point in points if point.tv), key=log10, default=Fraction(1))


def _draw_envelope(scale: LogScale, envelope: Envelope, label: str | None) -> None:
    _, color, dashes = _LOOKS.get(envelope.name, _OTHER)
    marker = "_" * (len(envelope.steps) == 1)
    scale.line(envelope.steps, envelope.logs, marker, color=color, linestyle=dashes, label=label)


def _unit(instance: "Instance") -> str:
    if instance.scan == "random" or is_matrix(instance):
        return "steps"
    return f"steps (a sweep is {plural(instance.sweep, 'step')})"
