"""The audit's ladder: five quantities, each at most the next, after each sweep."""

from itertools import pairwise
from typing import TYPE_CHECKING

from sweepcheck.output.captions import label_axes, start_name
from sweepcheck.output.scale import LogScale, log10
from sweepcheck.output.words import Style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from exact.coupling.ladder import Rung
    from sweepcheck.questions.audit.answer import Audit

_LINES = {
    "tv": ("exact TV", "#000000", "o"),
    "coupling": ("coupling", "#009E73", "s"),
    "union": ("union", "#0072B2", "^"),
    "counting": ("counting", "#E69F00", "v"),
    "theorem": ("theorem", "#D55E00", "D"),
}


def draw_ladder(audit: "Audit", ax: "Axes") -> None:
    last, sweeps = audit.rows[-1], [row.sweep for row in audit.rows]
    logs = {
        name: [log10(getattr(row, name)) for row in audit.rows]
        for name in _LINES
        if getattr(last, name) is not None
    }
    scale = LogScale(ax, [x for line in logs.values() for x in line])
    rungs = {rung.name: rung for rung in last.rungs}
    for name in reversed(logs):
        label, color, marker = _LINES[name]
        dashes = ":" if name == "theorem" and not audit.theorem_applies else "-"
        label += _loss(rungs[name], name == last.costliest) if name in rungs else ""
        scale.line(sweeps, logs[name], marker, color=color, linestyle=dashes, label=label)
    for below, name in pairwise(logs):
        if rungs[name].status == "holds":
            sides = scale.place(logs[below]), scale.place(logs[name])
            ax.fill_between(sweeps, *sides, color=_LINES[name][1], alpha=0.1, linewidth=0)
    title = f"What each rung of the proof loses, from {start_name(audit.start)}"
    label_axes(ax, title, audit.instance, "sweeps", "bound on TV")
    ax.legend(title=f"Factor lost after sweep {last.sweep}", fontsize=9, title_fontsize=9, alignment="left")


def _loss(rung: "Rung", costliest: bool) -> str:
    if rung.status != "holds":
        return ": FAILS" if rung.status == "fails" else ": not applicable"
    if rung.factor is None:
        return ": ∞" + " (costliest)" * costliest
    return f": {Style(digits=3).number(rung.factor)}" + " (costliest)" * costliest
