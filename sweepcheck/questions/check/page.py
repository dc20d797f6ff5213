"""The verdict on Theorem 8.1, for people."""

import shlex
from dataclasses import replace

from exact.analyses.mixing import MixingTime
from exact.rationals import digits
from sweepcheck.output.page import Page, Table
from sweepcheck.output.words import Style, instance_line, plural
from sweepcheck.questions import mixing
from symbolic.bounds.theorem import Check

_METHODS = {
    "exact-tv": "exact TV",
    "dobrushin": "Dobrushin's bound on the graph",
    "classes": "the communicating classes",
    "unswept-vertices": "the vertices that have not been updated yet",
}
_VERDICTS = {
    "holds": "holds on",
    "fails": "fails on",
    "not-applicable": "does not apply to",
    "undecided": "is undecided on",
}


def page(result: Check, style: Style) -> Page:
    if result.eps is not None:
        scope = f" at ε {style.equals(result.eps)}"
    else:
        scope = " for every ε in (0, 1)" if result.verdict == "holds" else ""
    start = style.start(result.start)
    if result.start != "worst" and result.verdict != "not-applicable":
        scope = f" from {start}{scope}"  # The sentence gets quoted, and the theorem speaks of every start.
    shown = result.witness or result
    answer = f"Theorem 8.1 {_VERDICTS[result.verdict]} this instance{scope}"
    if shown.bound is not None and shown.mixing is not None:
        at = f"at ε {style.equals(shown.mixing.eps)} " if result.witness else ""
        needs = mixing.needed(shown.mixing)
        answer += f": {at}it allows {_allowance(shown, style)} steps, and the chain needs {needs}"
    blocks: Page = [instance_line(result.instance, style), answer + "."]
    if shown.reason:
        blocks.append(shown.reason)
    rows = [[h.statement, "yes" if h.holds else "no", h.detail] for h in result.hypotheses]
    blocks.append(Table(["hypothesis", "holds", "here"], rows))
    if result.method:
        blocks.append(f"Verdict: {result.verdict}, for {start}, settled by {_METHODS[result.method]}.")
    else:
        blocks.append(f"Verdict: {result.verdict}, for {start}.")
    return [*blocks, *_one_epsilon(shown, style), *_every_epsilon(result, style)]


def _allowance(result: Check, style: Style) -> str:
    """The bound to one decimal, unless that would seem to say the opposite of the verdict."""
    assert result.bound is not None and result.bound_floor is not None
    if abs(result.bound_floor) > 10**12:
        return style.number(result.bound_floor)
    if result.verdict != "holds" and round(result.bound, 1) >= result.bound_floor + 1:
        return f"just under {result.bound_floor + 1}"
    return f"≈ {result.bound:.1f}"


def _one_epsilon(result: Check, style: Style) -> Page:
    blocks: Page = []
    if result.bound_floor is not None:
        blocks.append(f"The bound, rounded down exactly: {plural(result.bound_floor, 'step')}.")
    if result.ratio is not None:
        ends = dict.fromkeys(f"≈ {end:.1f}" for end in result.ratio)
        blocks.append(f"Ratio of the bound to the truth: {' to '.join(ends)}.")
    if time := result.mixing:
        # The verdict may have come from a share of the budget, so the advice on limits would mislead.
        early = time.status == "bracket" and result.verdict != "undecided"
        blocks += [
            mixing.sentence(time, style),
            *mixing.evidence(replace(time, reason=None) if early else time, style),
        ]
        if early:
            blocks.append(
                f"The verdict needs only a bracket. For the exact number, try: {_mix_command(time, style)}"
            )
    return blocks


def _mix_command(time: MixingTime, style: Style) -> str:
    instance, listing = time.instance, Style(exact=True).listing
    words = ["-q", digits(instance.q), "--eps", digits(time.eps)]
    if instance.order != tuple(range(instance.k)):
        order = listing(instance.graph.labels[v] for v in instance.order)
        words += ["--order", "chequerboard" if instance.order == instance.graph.chequerboard else order]
    if not time.worst:
        words += ["--start", listing(time.start)]
    return f"sweepcheck mix {style.graph} {shlex.join(words)}"


def _every_epsilon(result: Check, style: Style) -> Page:
    if not result.sweeps:
        return []
    by_tv = result.method != "dobrushin"
    header = ["sweeps m", "worst TV w(m)" if by_tv else "Dobrushin's bound on TV", "(k/d)·αᵐ", "ratio"]
    rows = [
        [
            str(row.sweep),
            *map(style.number, (row.tv, row.bound)),
            style.number(row.ratio) if row.ratio else "∞",
        ]
        for row in result.sweeps
    ]
    blocks: Page = [Table(header, rows, "The theorem needs TV ≤ (k/d)·αᵐ after m sweeps, where α = 2d²/q.")]
    if result.contraction is not None:
        m = len(result.sweeps)
        factor = f"2w({m})" if by_tv else "max p_v"
        blocks.append(
            f"Every further {f'{m} sweeps multiply' if m > 1 else 'sweep multiplies'} it by at most {factor}, "
            f"which is {style.number(result.contraction)} ≤ α{f'^{m}' * (m > 1)}. "
            "So the inequality holds for every m, and the theorem for every ε."
        )
    return blocks
