"""The table of bounds, for people."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from sweepcheck.output.blocks import Block, Style, Table, instance_line
from sweepcheck.questions.mixing import sentence

if TYPE_CHECKING:
    from exact.analyses.mixing import MixingTime
    from symbolic.bounds.table import Bound, Bounds

_HEADER = ("technique", "steps", "× truth", "status", "hypothesis", "source")
_VALUES = {
    "rate": "d/(q − d) = {}",
    "singular_value": "σ ≈ {}",
    "eigenvalue": "|λ| ≈ {}",
    "separation": "s = {} after those steps",
    "gap": "the random scan's gap δ ≥ {}",
}


def _times(ratio: Fraction) -> str:
    if ratio >= 10**6:
        return f"{Decimal(round(ratio)):.2e}"
    return f"{float(ratio):.{2 if ratio < 10 else 1 if ratio < 100 else 0}f}"


def _ratio(bound: "Bound") -> str:
    if bound.ratio is None:
        return ""
    least, most = bound.ratio
    if least == most:
        return _times(most)
    return f"{_times(least)} to {_times(most)}" if least else f"at most {_times(most)}"


def _truth(truth: "MixingTime") -> list[str]:
    if truth.status == "bracket":
        steps = f"≥ {truth.lower}" if truth.upper is None else f"{truth.lower} to {truth.upper}"
        return ["the truth", steps, "", "bracket", "", ""]
    steps = "never" if truth.steps is None else str(truth.steps)
    return ["the truth", steps, "1.00" if truth.steps else "", "exact", "", ""]


def _row(bound: "Bound", style: Style) -> list[str]:
    steps = (
        "" if bound.steps is None else f"{'≤' if bound.kind == 'upper' else '≥'} {style.number(bound.steps)}"
    )
    return [bound.title, steps, _ratio(bound), bound.status.replace("-", " "), bound.hypothesis, bound.source]


def _note(bound: "Bound", style: Style) -> str:
    parts = [
        _VALUES[name].format(f"{x:.{min(style.digits, 8)}g}" if isinstance(x, float) else style.number(x))
        for name, x in bound.values.items()
    ]
    text = "; ".join(filter(None, [*parts, bound.detail.rstrip(".")]))
    return (
        text and f"{bound.title[0].upper()}{bound.title[1:]}: {text.replace('= ≈', '≈').replace('≈ ≈', '≈')}."
    )


def _section(title: str, truth: "MixingTime", bounds: Sequence["Bound"], style: Style) -> list[Block]:
    table = Table(_HEADER, [_truth(truth), *(_row(bound, style) for bound in bounds)], title)
    notes = [f"The truth is not exact: {truth.reason}"] if truth.reason else []
    return [table, *notes, *filter(None, (_note(bound, style) for bound in bounds))]


def describe(result: "Bounds", style: Style) -> list[Block]:
    blocks: list[Block] = [
        instance_line(result.instance, style),
        sentence(result.mixing, style),
        *_section("The sweep", result.mixing, result.bounds, style),
        *_section("The random scan", result.random_scan.mixing, result.random_scan.bounds, style),
        "None of these bounds is new.",
    ]
    statuses = {bound.status for bound in result.bounds}
    if "approximate" in statuses:
        blocks.append("An approximate row rests on a floating-point eigenvalue, rounded outwards.")
    if "too-large" in statuses:
        blocks.append("Each row has its own share of the budget; --effort raises them all.")
    return blocks
