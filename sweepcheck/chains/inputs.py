"""Users' values, checked and turned into the engine's. Each accepts a Python value or its text."""

import csv
import operator
import re
from collections.abc import Hashable, Iterable
from decimal import Decimal
from fractions import Fraction
from typing import SupportsIndex

from exact.errors import InputError, TooLarge
from exact.graph import Coloring, Graph
from exact.rationals import digits

Rational = Fraction | Decimal | float | str
Vertices = str | Iterable[Hashable]
Start = str | Iterable[int]

MAX_EXPONENT = 100_000


def rational(value: Rational, name: str) -> Fraction:
    """The number as it was written: the float 0.01 is 1/100."""
    if isinstance(value, Fraction | int):
        return Fraction(value)
    text = str(value).strip()
    try:
        top, bottom = map(Decimal, text.split("/") if "/" in text else (text, "1"))
        if max(abs(top.adjusted()), abs(bottom.adjusted())) > MAX_EXPONENT:
            raise TooLarge(f"{name} has more than {MAX_EXPONENT} digits when written out.")
        return Fraction(top) / Fraction(bottom)
    except (ArithmeticError, ValueError):
        raise InputError(f"{name} must be a number such as 1/4, 0.01 or 1e-30, not {text!r}") from None


def epsilon(value: Rational) -> Fraction:
    eps = rational(value, "ε")
    if not 0 < eps < 1:
        raise InputError(f"ε must lie strictly between 0 and 1, and {digits(eps):.40} does not")
    return eps


def integer(value: SupportsIndex | str, name: str, least: int = 0) -> int:
    """A whole number. Text may be `1000000`, `1e6`, `10^6` or `10**6`."""
    try:
        if isinstance(value, str):
            exact = rational(re.sub(r"^10(\^|\*\*)", "1e", value.strip()), name)
            n = operator.index(exact.numerator if exact.denominator == 1 else exact)  # type: ignore[arg-type]
        else:
            n = operator.index(value)
    except (TypeError, InputError):
        raise InputError(f"{name} must be a whole number, not {value!r}") from None
    if n < least:
        raise InputError(f"{name} must be at least {least}, not {digits(n):.40}")
    return n


def _items(value: str | Iterable[Hashable], name: str) -> list[Hashable]:
    if isinstance(value, str):
        # As in CSV, a label that holds a comma goes in double quotes.
        rows = csv.reader(value.strip().splitlines(), skipinitialspace=True)
        return [item.strip() for row in rows for item in row]
    if not isinstance(value, Iterable):
        raise InputError(f"{name} must be a list, not {value!r}")
    return list(value)


def vertices(graph: Graph, value: Vertices, name: str) -> tuple[int, ...]:
    """Labels, or their comma-separated text, as vertex indices."""
    index: dict[Hashable, int] = {str(label): v for v, label in enumerate(graph.labels)}
    index.update((label, v) for v, label in enumerate(graph.labels))
    items = _items(value, name)
    for item in items:
        if not isinstance(item, Hashable) or item not in index:
            known = ", ".join(map(str, graph.labels[:12])) + (", …" if graph.k > 12 else "")
            hint = ". Put a label that holds a comma in double quotes" * any(
                "," in str(v) for v in graph.labels
            )
            raise InputError(f"{name} names {item!r}, which is not a vertex. The vertices are {known}{hint}")
    return tuple(index[item] for item in items)


def order(graph: Graph, value: Vertices | None) -> tuple[int, ...]:
    """A sweep order as vertex indices. By default the labels ascend."""
    if value is None:
        return tuple(range(graph.k))
    sweep = vertices(graph, value, "the order")
    times = [0] * graph.k
    for v in sweep:
        times[v] += 1
    for label, count in zip(graph.labels, times, strict=True):
        if count != 1:
            fault = "is missing" if count == 0 else f"appears {count} times"
            raise InputError(f"the order must be a permutation of the vertices, but {label} {fault}")
    return sweep


def coloring(graph: Graph, q: int, value: Start, name: str = "the start", *, proper: bool = True) -> Coloring:
    """Colours 1…q, listed by ascending vertex."""
    if isinstance(value, dict):
        where = vertices(graph, list(value), name)
        value = [color for _, color in sorted(zip(where, value.values(), strict=True))]
    x = tuple(integer(c, f"each colour of {name}", 1) for c in _items(value, name))  # type: ignore[arg-type]
    if len(x) != graph.k:
        raise InputError(
            f"{name} has the wrong length: {len(x)}, where it needs a colour for each vertex ({graph.k})"
        )
    if max(x) > q:
        raise InputError(f"{name} uses colour {max(x)}, but the colours are 1…{q}")
    for v, w in graph.edges if proper else ():
        if x[v] == x[w]:
            raise InputError(
                f"{name} is not a proper colouring: the neighbours {graph.labels[v]} and "
                f"{graph.labels[w]} both have colour {x[v]}"
            )
    return x


def memory(value: int | str) -> int:
    """Bytes, or text such as `500M` or `1.5GB`. The units are powers of 1024."""
    if not isinstance(value, str):
        return integer(value, "the memory limit", 1)
    match = re.fullmatch(r"(\d+\.?\d*)\s*(?:([KMGT])i?)?B?", value.strip(), re.IGNORECASE)
    if not match:
        raise InputError(f"the memory limit must be a size such as 500M or 4G, not {value!r}")
    return int(Fraction(match[1]) * 1024 ** " KMGT".index((match[2] or " ").upper()))
