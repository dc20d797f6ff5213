"""A table's picture: mixing times beside the theorem's bound, or a family's TV curves."""

import math
from collections import defaultdict
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from exact import theorem
from exact.errors import InputError
from sweepcheck.output.scale import LogScale, log10
from sweepcheck.output.words import Style
from sweepcheck.tables.answer import Cell, Tabulation
from sweepcheck.tables.page import caption, chain_words, coordinates, label, varying
from symbolic.bounds.theorem import bound_floor

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LEGEND = 14
"""With more lines than this, the legend names only some."""


def require_picture(question: str) -> None:
    if question not in ("mix", "bounds", "tv"):
        raise InputError(f"a table of {question} has no picture. Those of mix, bounds and tv have one")


def draw(result: Tabulation, ax: "Axes") -> None:
    require_picture(result.question)
    places = coordinates(result)
    answered = [(cell, place) for cell, place in zip(result.rows, places, strict=True) if cell.result]
    if not answered:
        raise InputError("no cell is within reach, so there is nothing to draw")
    axes = varying(places)
    (_curves if result.question == "tv" else _times)(answered, axes, ax)
    shared = label(places[0], [axis for axis in places[0] if axis not in (*axes, "model")])
    lines = [caption(result, Style(digits=3)), *filter(None, [shared]), *chain_words(result, Style())]
    ax.set_title("\n".join(lines), fontsize=11, parse_math=False)
    legend = ax.legend(fontsize=8.5, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)


def _looks(names: list[str]) -> list[dict[str, Any]]:
    """The lines are in order, and so are their colours."""
    from matplotlib import colormaps

    every = -(-len(names) // _LEGEND)
    return [
        {
            "color": colormaps["viridis"](0.85 * i / max(len(names) - 1, 1)),
            "label": None if i % every else name,
        }
        for i, name in enumerate(names)
    ]


def _curves(answered: list[tuple[Cell, dict[str, str]]], axes: list[str], ax: "Axes") -> None:
    logs = [[log10(point.tv) for point in cell.result.curve] for cell, _ in answered]
    scale = LogScale(ax, [x for curve in logs for x in curve])
    looks = _looks([label(place, axes) for _, place in answered])
    for (cell, _), curve, look in zip(answered, logs, looks, strict=True):
        scale.line([point.step for point in cell.result.curve], curve, "o", **look)
    ax.set(xlabel="steps", ylabel="TV")


def _position(cell: Cell, place: dict[str, str], axis: str) -> float:
    if axis == "model":
        _, _, weight = cell.model.partition(":") if isinstance(cell.model, str) else ("", "", "")
        if not weight:
            raise InputError("a picture over models needs their weights, as in potts:1..4")
        return float(Fraction(weight))
    return float(place["q"] if axis == "q" else cell.result.instance.k)


def _times(answered: list[tuple[Cell, dict[str, str]]], axes: list[str], ax: "Axes") -> None:
    from matplotlib.ticker import LogFormatter, MaxNLocator, StrMethodFormatter

    across = next(axis for axis in ("q", "model", "graph") if axis in axes)
    lines = defaultdict(list)
    for cell, place in answered:
        name = label(place, [axis for axis in axes if axis != across]) or "exact"
        lines[name].append((_position(cell, place, across), getattr(cell.result, "mixing", cell.result)))
    keys: dict[str, dict[str, Any]] = {}
    for i, (points, look) in enumerate(zip(lines.values(), _looks(list(lines)), strict=True)):
        xs, times = zip(*sorted(points, key=lambda point: point[0]), strict=True)
        ax.plot(xs, [time.steps or math.nan for time in times], marker="o", markersize=4, **look)
        if any(bounds := [_theorem(time) for time in times]):
            keys["Theorem 8.1"] = {"linestyle": "--", "marker": "_"}
            ax.plot(xs, [bound or math.nan for bound in bounds], color=look["color"], **keys["Theorem 8.1"])
        for x, time in points:
            if time.status == "never":
                keys["never"] = {"marker": "x", "linestyle": "none"}
                top = 0.98 - 0.08 * i / len(lines)
                ax.plot([x], [top], transform=ax.get_xaxis_transform(), color=look["color"], **keys["never"])
            elif time.status == "bracket":
                name, marker = ("at least", "^") if time.upper is None else ("proved bracket", "_")
                keys[name] = {"marker": marker, "linestyle": ":"}
                ends = [max(end, 1) for end in (time.lower, time.upper) if end is not None]
                ax.plot([x] * len(ends), ends, color=look["color"], **keys[name])
    for name, key in keys.items():
        ax.plot([], [], color="#555555", label=name, **key)
    xs = tuple(x for points in lines.values() for x, _ in points)
    weight = f"the weight in {answered[0][0].result.instance.model.name}:…"
    ax.set(xlabel={"q": "q", "model": weight, "graph": "vertices"}[across], ylabel="steps")
    ax.set(xscale="log" if 0 < 50 * min(xs) < max(xs) else "linear", yscale="log")
    if ax.get_xscale() == "linear" and across != "model":
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.margins(y=0.12)
    ax.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    ax.yaxis.set_minor_formatter(LogFormatter())
    ax.grid(color="#e4e4e4", linewidth=0.6)
    ax.spines[["top", "right"]].set_visible(False)


def _theorem(time: Any) -> int | None:
    """The steps that Theorem 8.1 allows, where it applies."""
    instance, d = time.instance, time.instance.graph.max_degree
    applies = instance.is_classic and instance.scan == "sweep" and theorem.applies(d, instance.q)
    return bound_floor(instance.k, d, instance.q, time.eps) if applies else None
