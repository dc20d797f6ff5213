"""TV as a formula in q, and the verdict on every q, for people."""

import re
from collections.abc import Sequence

from exact.rationals import digits
from sweepcheck.output.page import RELATIONS, Math, Page, Table, abridged, paragraph
from sweepcheck.output.words import Style, graph_line, plural, steps_and_sweeps
from symbolic.bounds.theorem import Check
from symbolic.every_q.all_q import AllQ
from symbolic.every_q.formulas import Formula, Value
from symbolic.every_q.polynomials import RationalFunction

_ROWS = 60
"""A longer table keeps only its ends, unless everything is to be written out."""
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_ALPHA = Math("α = 2d²/q", r"\alpha = 2d^2/q")


def _respelt(text: str) -> Math:
    """From sympy's spelling."""
    plain = re.sub(r"\*\*(\d+)", lambda power: power[1].translate(_SUPERSCRIPTS), text)
    latex = re.sub(r"\*\*(\d+)", r"^{\1}", text)
    return Math(plain.replace("*", "").replace("-", "−"), latex.replace("*", " "))


def rational_function(f: RationalFunction) -> Math:
    # In a fraction a lone factor needs no brackets.
    sides = (re.sub(r"^\(([^()]*)\)$", r"\1", "*".join(factors)) for factors in f.texts)
    top, bottom = (_respelt(side or "1").latex for side in sides)
    return Math(_respelt(str(f)).text, rf"\frac{{{top}}}{{{bottom}}}" if f.texts[1] else top)


def _opening(result: Formula | AllQ, style: Style) -> Page:
    line = f"{graph_line(result.graph)} Sweep order {style.listing(result.order)}."
    return [paragraph(text) for text in (line, *result.graph.notes)]


def _table(header: Sequence[str], rows: list[list[str]], title: str, style: Style) -> Table:
    if len(rows) > _ROWS and not style.exact:
        return abridged(Table(header, rows, f"{title} --exact and --json list them all."), _ROWS)
    return Table(header, rows, title)


def formula_page(result: Formula, style: Style) -> Page:
    worst = result.start == "worst"
    start = style.start(result.start)
    after = steps_and_sweeps(result.steps, result.graph.k)
    nodes: Page = [
        *_opening(result, style),
        paragraph(f"After {after} from {start}, for every q ≥ {digits(result.valid_from)}, exactly:"),
        Math("TV = ", r"\mathrm{TV} = ") + rational_function(result.tv),
        paragraph("Leading term for large q: ", rational_function(result.leading_term), "."),
    ]
    if result.worst_start:
        nodes.append(paragraph(f"A start that is worst for large q: {style.listing(result.worst_start)}."))
    if result.below:
        header = ["q", "TV", "worst start"][: 2 + worst]
        rows = [_value_row(value, style)[: 2 + worst] for value in result.below]
        nodes.append(_table(header, rows, f"Below q = {digits(result.valid_from)}:", style))
    return nodes


def _value_row(value: Value, style: Style) -> list[str]:
    q = digits(value.q) + f"…{digits(value.through)}" * (value.through > value.q)
    tv = str(value.note) if value.tv is None else style.number(value.tv)
    return [q, tv, style.listing(value.start or ())]


def all_q_page(result: AllQ, style: Style) -> Page:
    d = f"with d = {digits(result.d)}"
    answer = {
        "holds": f"holds on this graph, {d}, for every q ≥ {digits(result.least_q)}, every start and every "
        "ε in (0, 1).",
        "fails": f"fails on this graph, read literally {d}.",
        "not-applicable": f"does not apply to this graph {d}, at any q.",
        "undecided": f"is undecided on this graph, {d}, for all q at once.",
    }[result.verdict]
    nodes: Page = [*_opening(result, style), paragraph(f"Theorem 8.1 {answer}")]
    if result.reason:
        nodes.append(paragraph(result.reason))
    if (witness := result.witness) and witness.mixing and witness.bound_floor is not None:
        allowed, needed = plural(witness.bound_floor, "step"), witness.mixing.lower
        least = "" if witness.mixing.status == "exact" else "at least "
        nodes.append(paragraph(f"Rounded down, the bound allows {allowed}. The chain needs {least}{needed}."))
    if result.formulas_from is not None:
        nodes += _large_q(result, result.formulas_from, style)
    if result.checks:
        header = ["q", "verdict", "M", "w(M)", "(k/d)·αᴹ"]
        rows = [_check_row(check, style) for check in result.checks]
        nodes.append(_table(header, rows, "Each smaller q, by the same argument on exact numbers:", style))
    settled = ", settled by exact TV" * (result.verdict == "holds")
    return [*nodes, paragraph(f"Verdict: {result.verdict}{settled}.")]


def _large_q(result: AllQ, low: int, style: Style) -> Page:
    last = result.sweeps[-1]
    nodes: Page = [
        paragraph(
            "Let w(m) be worst-start TV after m sweeps, and ",
            _ALPHA,
            ". The theorem needs ",
            Math("w(m) ≤ (k/d)·αᵐ", r"w(m) \le (k/d)\,\alpha^m"),
            f" for every m ≥ 1. The starts fall into {plural(len(last.starts), 'class', 'classes')} of equal "
            f"TV, each with an exact formula. For every q ≥ {digits(low)}, by root isolation:",
        )
    ]
    for row in result.sweeps:
        w = Math(f"w({row.sweep}) = ", f"w({row.sweep}) = ") + rational_function(row.tv)
        nodes.append(w + RELATIONS["<="] + rational_function(row.bound))
    if result.contraction is not None:
        m = last.sweep
        power = _respelt(f"**{m}" * (m > 1)).inside("α@ = ", r"\alpha@ = ")
        nodes += [
            Math(f"2w({m})", f"2w({m})") + RELATIONS["<="] + power + rational_function(result.contraction),
            paragraph(
                "Since ",
                Math(f"w(m + {m}) ≤ w(m)·2w({m})", rf"w(m + {m}) \le w(m) \cdot 2w({m})"),
                f", the inequality follows for every m. The start {style.listing(last.start)} attains w({m}).",
            ),
        ]
    return nodes


def _check_row(check: Check, style: Style) -> list[str]:
    figures = ["", "", ""]
    if check.sweeps:
        last = check.sweeps[-1]
        figures = [str(last.sweep), style.number(last.tv), style.number(last.bound)]
    return [digits(check.instance.q), check.verdict, *figures]
