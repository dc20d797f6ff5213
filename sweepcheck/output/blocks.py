"""A result for people is a list of blocks: paragraphs and tables of plain text.

The terminal and the HTML report lay out the same blocks. By convention the first block is the graph as read
and the second is the answer, in a sentence.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Inexact
from fractions import Fraction

from exact.graph import Graph
from exact.instance import Instance
from exact.rationals import digits


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    title: str = ""


Block = str | Table


@dataclass(frozen=True)
class Style:
    """How numbers are shown: `exact` writes every fraction out, and otherwise long ones get `digits` digits."""

    exact: bool = False
    digits: int = 6

    def number(self, x: Fraction | int) -> str:
        """A short value as it is; a long one as a decimal, marked ≈ if that is rounded."""
        size = x.numerator.bit_length() + x.denominator.bit_length()
        if self.exact or size <= (100 if x.denominator == 1 else 36):
            return digits(x)
        # Divide as integers first: Decimal is slow to read very long numbers.
        shift = self.digits + 3 - (x.numerator.bit_length() - x.denominator.bit_length()) * 30103 // 100000
        whole, rest = divmod(abs(x.numerator) * 10 ** max(shift, 0), x.denominator * 10 ** max(-shift, 0))
        context = Context(self.digits, Emin=MIN_EMIN, Emax=MAX_EMAX, flags=[])
        rounded = context.create_decimal(f"{'-' * (x < 0)}{digits(whole)}{int(rest > 0)}e{-shift - 1}")
        if rounded == 1 and x < 1:  # Distances and ε lie below 1, so 1.00000 would mislead.
            gap = self.number(1 - x)
            return f"{'≈ ' * ('≈' in gap)}1 − {gap.removeprefix('≈ ')}"
        return f"≈ {rounded:g}" if context.flags[Inexact] else f"{context.normalize(rounded):g}"

    def equals(self, x: Fraction | int) -> str:
        """`= 1/4` or `≈ 0.123457`."""
        text = self.number(x)
        return text if text.startswith("≈") else f"= {text}"

    def listing(self, items: Iterable[Hashable]) -> str:
        """An order or a colouring as the command line takes it, with the middle of a long one left out."""
        texts = [str(item) for item in items]
        shown = texts if self.exact or len(texts) <= 30 else [*texts[:12], "…", *texts[-3:]]
        return ",".join('"' + text.replace('"', '""') + '"' if "," in text else text for text in shown)


def plural(n: int, one: str, many: str = "") -> str:
    return f"{digits(n)} {one if n == 1 else many or one + 's'}"


def steps_and_sweeps(steps: int, k: int) -> str:
    """`23 steps (2 sweeps and 3 steps)`."""
    sweeps, rest = divmod(steps, k)
    if not sweeps:
        return plural(steps, "step")
    tail = f" and {plural(rest, 'step')}" if rest else ""
    return f"{plural(steps, 'step')} ({plural(sweeps, 'sweep')}{tail})"


def size_line(k: int, edges: int, d: int) -> str:
    return f"Graph: {plural(k, 'vertex', 'vertices')}, {plural(edges, 'edge')}, maximum degree {d}."


def graph_line(graph: Graph) -> str:
    return size_line(graph.k, len(graph.edges), graph.max_degree)


def instance_line(instance: Instance, style: Style) -> str:
    """The line that opens every result, and under it what the graph's reader left out."""
    order = style.listing(instance.graph.labels[v] for v in instance.order)
    scan = f"sweep order {order}" if instance.scan == "sweep" else "random scan"
    line = f"{graph_line(instance.graph)} q = {digits(instance.q)}, {scan}."
    return "\n".join([line, *instance.graph.notes])
