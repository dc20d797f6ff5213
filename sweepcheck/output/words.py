"""The phrases that pages share: numbers, lists, lengths of time, and the line that names an instance."""

from collections.abc import Container, Hashable, Iterable, Sequence
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, Inexact
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from exact.graph import Coloring, Graph
from exact.rationals import digits

if TYPE_CHECKING:
    from exact.instance import Instance


@dataclass(frozen=True)
class Style:
    """How numbers are shown: `exact` writes every fraction out, and otherwise long ones get `digits` digits.

    A `brief` page, as a notebook shows unasked, leaves out what would be slow to compute. `graph` is how a
    command that a page suggests should name the graph.
    """

    exact: bool = False
    digits: int = 6
    brief: bool = False
    graph: str = "GRAPH"

    def number(self, x: Fraction | int) -> str:
        """A short value as it is; a long one as a decimal, marked ≈ if that is rounded."""
        return digits(x) if self._in_full(x) else self._rounded(x)

    def numbers(self, values: Sequence[Fraction | int]) -> list[str]:
        """Values to be compared by eye: if one of them needs a decimal, they all get one."""
        return list(map(digits if all(map(self._in_full, values)) else self._rounded, values))

    def decimal(self, x: Fraction | int) -> tuple[str, bool]:
        """`x` to `digits` digits, and whether that is rounded."""
        # Divide as integers first: Decimal is slow to read very long numbers.
        shift = self.digits + 3 - (x.numerator.bit_length() - x.denominator.bit_length()) * 30103 // 100000
        whole, rest = divmod(abs(x.numerator) * 10 ** max(shift, 0), x.denominator * 10 ** max(-shift, 0))
        context = Context(self.digits, Emin=MIN_EMIN, Emax=MAX_EMAX, flags=[])
        value = context.create_decimal(f"{'-' * (x < 0)}{digits(whole)}{int(rest > 0)}e{-shift - 1}")
        if context.flags[Inexact]:
            return f"{value:g}", True
        return digits(
            x
        ) if x.denominator == 1 and value.adjusted() < self.digits else f"{context.normalize(value):g}", False

    def is_rounded(self, x: Fraction | int) -> bool:
        return not self._in_full(x) and self.decimal(x)[1]

    def _in_full(self, x: Fraction | int) -> bool:
        size = x.numerator.bit_length() + x.denominator.bit_length()
        return self.exact or size <= (100 if x.denominator == 1 else 36)

    def _rounded(self, x: Fraction | int) -> str:
        text, rounded = self.decimal(x)
        if x < 1 and Decimal(text) == 1:  # Distances and ε lie below 1, so 1.00000 would mislead.
            gap = self.number(1 - x)
            return f"{'≈ ' * ('≈' in gap)}1 − {gap.removeprefix('≈ ')}"
        return "≈ " * rounded + text

    def equals(self, x: Fraction | int) -> str:
        """`= 1/4` or `≈ 0.123457`."""
        text = self.number(x)
        return text if text[0] == "≈" else f"= {text}"

    def listing(self, items: Iterable[Hashable]) -> str:
        """An order or a colouring as the command line takes it, with the middle of a long one left out."""
        texts = [str(item) for item in items]
        shown = texts if self.exact or len(texts) <= 30 else [*texts[:12], "…", *texts[-3:]]
        return ",".join('"' + text.replace('"', '""') + '"' if "," in text else text for text in shown)

    def start(self, start: Coloring | str) -> str:
        return "the worst start" if start == "worst" else f"the start {self.listing(start)}"


def plural(n: int, one: str, many: str = "") -> str:
    return f"{digits(n)} {one if n == 1 else many or one + 's'}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def steps_and_sweeps(steps: int, k: int) -> str:
    """`23 steps (2 sweeps and 3 steps)`."""
    sweeps, rest = divmod(steps, k)
    if not sweeps:
        return plural(steps, "step")
    tail = f" and {plural(rest, 'step')}" if rest else ""
    return f"{plural(steps, 'step')} ({plural(sweeps, 'sweep')}{tail})"


def duration(steps: int, instance: "Instance") -> str:
    """A number of steps, and how many sweeps they make if the scan has sweeps."""
    sweepless = instance.scan == "random" or is_matrix(instance)
    return plural(steps, "step") if sweepless else steps_and_sweeps(steps, instance.sweep)


def period_name(instance: "Instance") -> str:
    """What the matrix P stands for."""
    if instance.scan == "random" or is_matrix(instance):
        return "one step"
    return "one sweep" if instance.period == instance.sweep else "a sweep there and back"


def size_line(k: int, edges: int, d: int) -> str:
    return f"Graph: {plural(k, 'vertex', 'vertices')}, {plural(edges, 'edge')}, maximum degree {d}."


def graph_line(graph: Graph) -> str:
    return size_line(graph.k, len(graph.edges), graph.max_degree)


def is_matrix(instance: "Instance") -> bool:
    """Whether the chain was given by its transition matrix, so that it has no graph and no sweeps."""
    return instance.model.name == "matrix"


def target(instance: "Instance") -> str:
    """What distances are measured to."""
    return "the uniform law" if instance.weights.uniform else "the target law ρ"


def state_word(instance: "Instance") -> str:
    return "colouring" if instance.model.name == "colorings" else "state"


def site_name(instance: "Instance", site: Any, style: Style) -> str:
    """A vertex's label, or a block as `{0,1}`."""
    return f"{{{style.listing(site)}}}" if instance.blocks else style.listing([site])


def _some(texts: Sequence[str], style: Style) -> str:
    return " ".join(texts if style.exact or len(texts) <= 12 else [*texts[:8], "…", *texts[-2:]])


def chain_line(instance: "Instance", style: Style, without: Container[str] = ()) -> str:
    """The model, rule and scan. The theorem's own model and rule go without saying.

    A line for many chains is `without` those of "model", "q" and "order" that vary.
    """
    labels, model, rule = instance.graph.labels, instance.model, instance.rule.name
    words = [] if model.fixed_values or "q" in without else [f"q = {digits(instance.q)}"]
    if without or not instance.is_classic:
        words[:0] = [] if "model" in without else [model.describe()]
        if lists := [f"{style.listing([labels[v]])}={style.listing(own)}" for v, own in instance.lists]:
            words.append(f"lists {_some(lists, style)}")
        words.append(f"{rule.title()} rule" if instance.rule.reversible else f"the rule {rule}")
    if instance.blocks:
        words[-1] += (
            f" on blocks {_some([site_name(instance, instance.name_of(b), style) for b in instance.blocks], style)}"
        )
    scan = "sweep" if instance.scan == "sweep" else f"{instance.scan} scan"
    if instance.schedule.ordered and instance.blocks:
        scan += " in that order"
    elif instance.schedule.ordered and "order" not in without:
        scan += f"{' in the' * (scan != 'sweep')} order {style.listing(labels[v] for v in instance.order)}"
    line = ", ".join([*words, scan]) + "."
    return line if instance.is_classic and not without else capital(line)


def instance_line(instance: "Instance", style: Style) -> str:
    """The line that opens every result, and under it what the graph's reader left out."""
    if is_matrix(instance):
        return f"{capital(instance.model.describe())}."
    return "\n".join([f"{graph_line(instance.graph)} {chain_line(instance, style)}", *instance.graph.notes])
