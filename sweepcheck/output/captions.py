"""Titles that say which instance a picture shows. They hold numbers only, never a user's labels."""

from typing import TYPE_CHECKING, Literal

from exact.graph import Coloring
from exact.instance import Instance
from sweepcheck.output.words import Style, plural

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def start_name(start: Coloring | Literal["worst"]) -> str:
    if start == "worst":
        return "the worst start"
    text = Style().listing(start)
    return f"the start {text if len(text) <= 24 else text[:20].rpartition(',')[0] + ',…'}"


def set_title(ax: "Axes", title: str, instance: Instance) -> None:
    size = f"{plural(instance.k, 'vertex', 'vertices')}, {plural(len(instance.graph.edges), 'edge')}"
    q = Style().number(instance.q)
    scan = ", random scan" * (instance.scan == "random")
    ax.set_title(f"{title}\n{size}, q {q if q[0] == '≈' else f'= {q}'}{scan}", fontsize=11)


def label_axes(ax: "Axes", title: str, instance: Instance, x: str, y: str) -> None:
    """For a picture whose x counts steps or sweeps."""
    from matplotlib.ticker import MaxNLocator

    set_title(ax, title, instance)
    ax.set(xlabel=x, ylabel=y)
    if ax.get_xscale() == "linear":
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
