"""How small the bound could be: what each known technique gives, beside the truth."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from exact.analyses.mixing import MixingTime
from sweepcheck.chains import inputs
from sweepcheck.chains.chain import Chain, instance_of
from sweepcheck.output.page import Items, Page, Table, paragraph
from sweepcheck.output.records import Records, fields
from sweepcheck.output.words import Style, instance_line
from sweepcheck.questions.mixing import rounded_up, sentence
from symbolic.bounds import table as techniques
from symbolic.bounds.table import Bound, Bounds, RandomScan

_HEADER = ("technique", "steps", "× truth", "status", "hypothesis")
_VALUES = {
    "rate": "d/(q − d) {}",
    "influence": "the influences on a vertex sum to at most α {}",
    "least_chance": "least ρ {}",
    "singular_value": "σ {}",
    "eigenvalue": "|λ| {}",
    "separation": "s {} after those steps",
    "gap": "random-scan gap ≥ δ {}",
}


def bounds(chain: Chain, eps: inputs.Rational = "1/4", start: inputs.Start = "worst") -> Bounds:
    """Any chain's mixing time, and what each known technique gives for it. The random scan has its own part.

    A technique that does not apply, or is out of reach, says so in its row. `result["dobrushin-graph"]` is a row.
    """
    instance = instance_of(chain, "the table of bounds", any_scan=True, any_chain=True)
    return techniques.bounds(instance, inputs.epsilon(eps), *chain.resolve_start(start), chain.limits)


def _parts(result: Bounds) -> list[Bounds | RandomScan]:
    """The chain's own scan, and the random scan if that is another chain."""
    return [result] if result.instance.scan == "random" else [result, result.random_scan]


def records(result: Bounds) -> Records:
    """A bracketed truth has a row for each end."""
    rows = []
    for part in _parts(result):
        truth = part.mixing
        ends = (
            {"lower": truth.lower, "upper": truth.upper}
            if truth.status == "bracket"
            else {"exact": truth.steps}
        )
        found = [
            {"name": "truth", "kind": kind, "steps": n, "status": truth.status} for kind, n in ends.items()
        ]
        bounded = fields(part.bounds, "name", "kind", "steps", "status", "hypothesis", "source")
        rows += [{"scan": truth.instance.scan, **row} for row in (*found, *bounded)]
    return rows


def _times(ratio: Fraction) -> str:
    if ratio >= 10**6:
        return f"{Decimal(round(ratio)):.2e}"
    return f"{float(ratio):.{2 if ratio < 10 else 1 if ratio < 100 else 0}f}"


def _ratio(bound: Bound) -> str:
    if bound.ratio is None:
        return ""
    least, most = bound.ratio
    if least == most:
        return _times(most)
    return f"{_times(least)} to {_times(most)}" if least else f"at most {_times(most)}"


def _truth(truth: MixingTime) -> list[str]:
    if truth.status == "bracket":
        steps = f"≥ {truth.lower}" if truth.upper is None else f"{truth.lower} to {rounded_up(truth.upper)}"
        return ["the truth", steps, "", "bracket", ""]
    steps = "never" if truth.steps is None else str(truth.steps)
    return ["the truth", steps, "1.00" if truth.steps else "", "exact", ""]


def _row(bound: Bound, style: Style) -> list[str]:
    steps = (
        "" if bound.steps is None else f"{'≤' if bound.kind == 'upper' else '≥'} {style.number(bound.steps)}"
    )
    status = (
        "never reaches ε"
        if bound.steps is None and bound.hypothesis_holds
        else bound.status.replace("-", " ")
    )
    return [bound.title, steps, _ratio(bound), status, bound.hypothesis]


def _note(bound: Bound, style: Style) -> str:
    parts = [
        _VALUES[name].format(f"≈ {x:.{min(style.digits, 8)}g}" if isinstance(x, float) else style.equals(x))
        for name, x in bound.values.items()
    ]
    text = "; ".join(filter(None, [*parts, bound.detail.rstrip(".")]))
    return f"{bound.title[0].upper()}{bound.title[1:]} ({bound.source}){': ' * bool(text)}{text}."


def _section(truth: MixingTime, bounds: Sequence[Bound], style: Style) -> Page:
    title = "The sweep" if truth.instance.scan == "sweep" else f"The {truth.instance.scan} scan"
    table = Table(_HEADER, [_truth(truth), *(_row(bound, style) for bound in bounds)], title)
    notes = []
    if truth.status == "bracket":
        notes = [
            paragraph(f"The truth is not exact: {truth.reason} Its bracket is proved by: {truth.method}.")
        ]
    elif truth.reason:
        notes = [paragraph(f"The truth is only the first such step: {truth.reason}.")]
    return [table, *notes, Items([[_note(bound, style)] for bound in bounds])]


def page(result: Bounds, style: Style) -> Page:
    blocks: Page = [
        instance_line(result.instance, style),
        sentence(result.mixing, style),
        *(block for part in _parts(result) for block in _section(part.mixing, part.bounds, style)),
        "None of these bounds is new.",
    ]
    statuses = {bound.status for bound in result.bounds}
    if not result.instance.is_classic:
        blocks.append(
            "Here ergodic means that every step keeps ρ, and the chain is irreducible and aperiodic."
        )
    if "approximate" in statuses:
        blocks.append("An approximate row rests on a floating-point eigenvalue, rounded outwards.")
    if "too-large" in statuses:
        blocks.append("Each row has its own share of the budget; --effort raises them all.")
    return blocks
