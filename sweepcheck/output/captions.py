"""Titles that say which instance a picture shows. They never hold a user's labels."""

import textwrap
from typing import TYPE_CHECKING, Literal

from exact.graph import Coloring
from exact.instance import Instance
from sweepcheck.output.words import Style, is_matrix, plural

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def start_name(start: Coloring | Literal["worst"]) -> str:
    if start == "worst":
        return "the worst start"
    text = Style().listing(start)
    return f"the start {text if len(text) <= 24 else text[:20].rpartition(',')[0] + ',…'}"


def set_title(ax: "Axes", title: str, instance: Instance) -> None:
    size = f"{plural(instance.k, 'vertex', 'vertices')}, {plural(len(instance.graph.edges), 'edge')}"
    model, rule = instance.model, instance.rule.name
    parts = {
        size: True,
        f"q {Style().equals(instance.q)}": not model.fixed_values,
        model.text if model.text and len(model.text) <= 24 else model.name: model.name != "colorings",
        "lists": instance.lists,
        f"rule {rule}": rule != "gibbs",
        "blocks": instance.blocks,
        f"{instance.scan} scan": instance.scan != "sweep",
    }
    line = model.describe() if is_matrix(instance) else ", ".join(text for text in parts if parts[text])
    ax.set_title(f"{title}\n{textwrap.fill(line, 66)}", fontsize=11, parse_math=False)


def label_axes(ax: "Axes", title: str, instance: Instance, x: str, y: str) -> None:
    """For a picture whose x counts steps or sweeps."""
    from matplotlib.ticker import MaxNLocator

    set_title(ax, title, instance)
    ax.set(xlabel=x, ylabel=y)
    if ax.get_xscale() == "linear":
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
