"""A logarithmic axis for exact values, which may be 0 or far outside the range of a float."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FLOAT_RANGE = 250
_MARKED = 60
_FINE_TICKS = [math.log10(digit) + power for power in range(-3, 3) for digit in (1, 2, 5)]


def log10(x: Fraction | int) -> float:
    return math.log10(x.numerator) - math.log10(x.denominator) if x else -math.inf


class LogScale:
    """Values are given by their logarithms. Zeros lie on a floor of their own, which is labelled 0.

    The Axes gets matplotlib's log scale if floats can hold the values. Otherwise its data are the logarithms.
    """

    def __init__(self, ax: "Axes", logs: Sequence[float]) -> None:
        """The axis covers `logs`, and 1."""
        from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter, NullLocator

        finite = [0.0, *(x for x in logs if x > -math.inf)]
        low, high = min(*finite, max(finite) - 1), max(finite)
        self.ax, self.span = ax, high - low
        self.floor = low - 0.15 * self.span
        self.in_floats = max(high, -low) < _FLOAT_RANGE
        has_zero = -math.inf in logs
        bottom = (self.floor if has_zero else low) - 0.05 * self.span
        powers = MaxNLocator(8, integer=True).tick_values(low, high) if self.span > 2 else _FINE_TICKS
        ticks = [p for p in powers if low - 0.05 * self.span <= p <= high + 0.05 * self.span]
        if self.in_floats:
            ax.set_yscale("log")
        ax.yaxis.set_minor_formatter(NullFormatter())
        if has_zero or self.span > 6:
            ax.yaxis.set_minor_locator(NullLocator())
        ax.set_yticks(self.place(ticks + [-math.inf] * has_zero))
        self._has_zero = has_zero
        ax.yaxis.set_major_formatter(FuncFormatter(self._tick))
        ax.set_ylim(*self.place([bottom, high + 0.05 * self.span]))
        ax.grid(color="#e4e4e4", linewidth=0.6)
        ax.spines[["top", "right"]].set_visible(False)
        if has_zero:
            ax.axhspan(*self.place([bottom, self.floor + 0.05 * self.span]), color="#f0f0f0", zorder=0)

    def _tick(self, y: float, _: int) -> str:
        power = math.log10(y) if self.in_floats else y
        if self._has_zero and power < self.floor + 0.01 * self.span:
            return "0"
        if self.span <= 2 or not power:
            return f"{10**power:.1g}" if power < 0.9 else f"{10**power:.0f}"
        return f"$\\mathdefault{{10^{{{round(power)}}}}}$"

    def place(self, logs: Sequence[float]) -> Any:
        """The data coordinates of the values. Those far off the axis are brought nearer, to stay finite."""
        y = np.where(np.isneginf(logs), self.floor, logs)
        return 10.0 ** y.clip(-307, 307) if self.in_floats else y

    def line(self, x: Sequence[float], logs: Sequence[float], marker: str = "", **style: Any) -> None:
        self.ax.plot(x, self.place(logs), marker=marker if len(x) <= _MARKED else "", markersize=4, **style)
