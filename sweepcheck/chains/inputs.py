"""Users' values, checked and turned into the engine's. Each accepts a Python value or its text."""

import csv
import operator
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import SupportsIndex

from exact.errors import InputError
from exact.graph import Coloring, Graph
from exact.models.weights import Weights
from exact.rationals import Rational as Rational
from exact.rationals import digits
from exact.rationals import rational as rational

Vertices = str | Iterable[Hashable]
Start = str | int | Iterable[int]


def epsilon(value: Rational) -> Fraction:
    eps = rational(value, "ε")
    if not 0 < eps < 1:
        raise InputError(f"ε must lie strictly between 0 and 1, and {digits(eps):.40} does not")
    return eps


def integer(value: SupportsIndex | str, name: str, least: int | None = 0) -> int:
    """A whole number. Text may be `1000000`, `1e6`, `10^6` or `10**6`."""
    try:
        if isinstance(value, str):
            exact = rational(re.sub(r"^10(\^|\*\*)", "1e", value.strip().replace("−", "-")), name)
            n = operator.index(exact.numerator if exact.denominator == 1 else exact)  # type: ignore[arg-type]
        else:
            n = operator.index(value)
    except (TypeError, InputError):
        raise InputError(f"{name} must be a whole number, not {value!r}") from None
    if least is not None and n < least:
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
    if isinstance(value, str) and value in ("chequerboard", "checkerboard"):
        return graph.chequerboard
    sweep = vertices(graph, value, "the order")
    times = [0] * graph.k
    for v in sweep:
        times[v] += 1
    for label, count in zip(graph.labels, times, strict=True):
        if count != 1:
            fault = "is missing" if count == 0 else f"appears {count} times"
            raise InputError(f"the order must be a permutation of the vertices, but {label} {fault}")
    return sweep


def among(allowed: Sequence[int], value: Start, name: str) -> Coloring:
    """Some of a model's values."""
    items = (
        [value]
        if isinstance(value, SupportsIndex) and not isinstance(value, Iterable)
        else _items(value, name)
    )
    found = tuple(integer(c, f"each colour of {name}", None) for c in items)  # type: ignore[arg-type]
    for c in found:
        if c not in allowed:
            known = (
                " and ".join(map(str, allowed))
                if isinstance(allowed, tuple)
                else f"{allowed[0]}…{digits(allowed[-1])}"
            )
            word = "colour" if allowed[0] == 1 else "value"
            raise InputError(f"{name} uses {word} {digits(c):.40}, but the {word}s are {known}")
    return found


def values(graph: Graph, allowed: Sequence[int], value: Start, name: str) -> Coloring:
    """A value for each vertex, listed by ascending vertex or given as a dict."""
    if isinstance(value, Mapping):
        where = vertices(graph, list(value), name)
        value = [color for _, color in sorted(zip(where, value.values(), strict=True))]
    x = among(allowed, value, name)
    if len(x) != graph.k:
        raise InputError(
            f"{name} has the wrong length: {len(x)}, where it needs a colour for each vertex ({graph.k})"
        )
    return x


def state(weights: Weights, value: Start, name: str = "the start") -> Coloring:
    """Likewise, of positive weight."""
    x = values(weights.graph, weights.values, value, name)
    if fault := weights.fault(x):
        raise InputError(
            f"{name} {'is not a proper colouring' if weights.proper and not weights.lists else 'has weight 0'}: {fault}"
        )
    return x
