"""The ladder of the proof, and a traced run of its coupling."""

from collections.abc import Sequence

from exact.coupling.ladder import Rung
from exact.coupling.trace import Trace
from exact.rationals import digits
from exact.theorem import threshold
from sweepcheck.output.page import Page, Table
from sweepcheck.output.records import Records, fields
from sweepcheck.output.words import Style, instance_line, plural, steps_and_sweeps
from sweepcheck.questions.audit.answer import Audit

QUANTITIES = {
    "tv": "TV from ρ",
    "coupling": "P(X ≠ X′)",
    "union": "Σ_v P(X(v) ≠ X′(v))",
    "counting": "Σ_v E[1{a neighbour disagrees}·(2d−2B₂)/(q−B₂)], at v's update in that sweep",
    "theorem": "(k/d)(2d²/q)ᵐ after m sweeps",
}
LOSSES = {
    "coupling": "the coupling inequality",
    "union": "the union bound over the vertices",
    "counting": "counting the neighbours' colours",
    "theorem": "the recurrence that leads to the theorem's bound",
}
LINKS = {"tv": "", "coupling": "9", "union": "8a", "counting": "1, 2", "theorem": "3 to 7, 8b, 8c"}
"""The links of `derive` that lead up to each quantity."""
RUNGS = {
    "coupling": "tv → coupling",
    "union": "coupling → union",
    "counting": "union → counting",
    "theorem": "counting → theorem",
}
_NOTES = {"holds": "", "fails": " (FAILS)", "not-applicable": " (not applicable)"}
_TRACE = ["step", "sweep", "vertex", "permutation", "B₀", "B₁", "B₂", "P(fail)", "takes", "result", "X", "X′"]


def page(audit: Audit, style: Style) -> Page:
    names = [name for name in QUANTITIES if getattr(audit.rows[0], name) is not None]
    blocks: Page = [instance_line(audit.instance, style), _answer(audit, style), _start(audit, style)]
    if not audit.theorem_applies:
        blocks.append(_hypothesis(audit))
    blocks += [
        Table(
            ["sweep", *names],
            [[str(row.sweep), *style.numbers([getattr(row, name) for name in names])] for row in audit.rows],
            "The ladder after each sweep",
        ),
        Table(
            ["sweep", *(RUNGS[name] for name in names[1:]), "costliest"],
            [[str(row.sweep), *_factors(row.rungs, style), row.costliest or "none"] for row in audit.rows],
            "The factor lost at each rung",
        ),
    ]
    if audit.start == "worst":
        blocks.append(
            Table(
                ["sweep", *audit.rows[0].starts],
                [[str(row.sweep), *map(style.listing, row.starts.values())] for row in audit.rows],
                "A start that attains each maximum",
            )
        )
    legend = [[name, LINKS[name], QUANTITIES[name]] for name in names]
    blocks.append(Table(["name", "links of derive", "quantity"], legend))
    return blocks + (trace_page(audit.trace, style)[1:] if audit.trace else [])


def _factors(rungs: Sequence[Rung], style: Style) -> list[str]:
    finite = iter(style.numbers([rung.factor for rung in rungs if rung.factor is not None]))
    return [("∞" if rung.factor is None else next(finite)) + _NOTES[rung.status] for rung in rungs]


def _answer(audit: Audit, style: Style) -> str:
    for row in audit.rows:
        for rung in row.rungs:
            if rung.status == "fails":
                return f"The rung {RUNGS[rung.name]} FAILS after sweep {row.sweep}."
    last = audit.rows[-1]
    when = f"After {plural(last.sweep, 'sweep')} ({plural(last.sweep * audit.instance.k, 'step')})"
    for rung in last.rungs:
        if rung.name == last.costliest:
            return (
                f"{when} the costliest rung is {RUNGS[rung.name]}, {LOSSES[rung.name]}: "
                f"it loses a factor of {_factors([rung], style)[0]}."
            )
    return f"{when} no rung that applies loses anything."


def _start(audit: Audit, style: Style) -> str:
    if audit.start == "worst":
        return "X′ starts from ρ. Each quantity is its maximum over the starts of X."
    return f"X starts from {style.listing(audit.start)} and X′ from ρ."


def _hypothesis(audit: Audit) -> str:
    q, d = audit.instance.q, audit.instance.graph.max_degree
    if not d:
        return "The theorem is not applicable: with d = 0 its bound is undefined."
    return (
        f"The theorem is not applicable: it needs q > 2d² = {threshold(d)}, and q = {digits(q)}. "
        "Its formula is shown, but is not ranked."
    )


def trace_page(trace: Trace, style: Style) -> Page:
    k, q = trace.instance.k, trace.instance.q
    if trace.met is None:
        outcome = f"the copies still differ after {steps_and_sweeps(len(trace.steps), k)}"
    elif trace.met:
        outcome = f"the copies meet after {steps_and_sweeps(trace.met, k)}, and agree from then on"
    else:
        outcome = "the copies are equal from the start"
    rows = [["0", *[""] * 9, style.listing(trace.start), style.listing(trace.start_prime)]]
    rows += [
        [
            str(step.step),
            str(step.sweep),
            str(step.vertex),
            style.listing(step.permutation) + (",…" if len(step.permutation) < q else ""),
            *map(digits, (step.b0, step.b1, step.b2)),
            style.number(step.failure_probability),
            f"{digits(step.color)} {'=' if step.success else '≠'} {digits(step.color_prime)}",
            "success" if step.success else "failure",
            style.listing(step.x),
            style.listing(step.x_prime),
        ]
        for step in trace.steps
    ]
    return [
        instance_line(trace.instance, style),
        f"In the run with seed {trace.seed}, {outcome}.",
        "Each copy takes the first colour in the permutation that no neighbour has in that copy.",
        "B₀ colours are free in both copies, B₁ in exactly one and B₂ in neither, so P(fail) = B₁/(B₀+B₁).",
        Table(_TRACE, rows, "The run, with both colourings after each step"),
    ]


def records(audit: Audit) -> Records:
    return fields(audit.rows, "sweep", *QUANTITIES, "costliest")


def trace_records(trace: Trace) -> Records:
    return [vars(step) for step in trace.steps]
