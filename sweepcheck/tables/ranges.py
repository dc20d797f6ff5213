"""Ranges as users write them: `3..9`, `10..100..10`, `3,5,8..10`, `cycle:4..12`, `potts:1/2..3..1/2`."""

import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

from exact.errors import InputError, TooLarge
from exact.rationals import digits
from sweepcheck.chains import inputs
from sweepcheck.graphs.names import is_name

MAX_CELLS = 10_000
_SIZES = re.compile(r"(\d+\.\.\d+(?:\.\.\d+)?)")
_SQUARES = re.compile(r"(\D*)(\d+)x\2\.\.(\d+)x\3")


def require_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise TooLarge(f"a table may have at most {MAX_CELLS:,} cells.")


def is_range(graph: str, q: str | None, model: str | None) -> bool:
    return _is_family(graph) or any(re.search(r"\.\.|,", text or "") for text in (q, model))


def _is_family(graph: str) -> bool:
    """A path such as ../graph.txt is none."""
    return ".." in graph and is_name(_SIZES.sub("1", graph))


def _numbers(text: str, read: Callable[[str], Any]) -> list[Any]:
    found: list[Any] = []
    for part in text.split(","):
        if part.count("..") > 2 or "..." in part:
            raise InputError(f"a range is written FIRST..LAST or FIRST..LAST..STEP, not {part!r}")
        ends = [read(end) for end in part.split("..")]
        first, last, step = ends[0], ends[min(len(ends) - 1, 1)], ends[2] if len(ends) == 3 else 1
        if last < first or step <= 0:
            raise InputError(f"the range {part.strip()} must ascend")
        count = (last - first) // step + 1
        require_cells(len(found) + count)
        found += [first + i * step for i in range(count)]
    return found


def _each(value: Any, expand: Callable[[Any], list[Any]]) -> list[Any]:
    """Of one value or a list. A repeated name or number counts once."""
    many = isinstance(value, Iterable) and not isinstance(value, str) and not hasattr(value, "adjacency")
    found: dict[Any, Any] = {}
    for item in value if many else [value]:
        found |= {x if isinstance(x, str | int) else id(x): x for x in expand(item)}
        require_cells(len(found))
    if not found:
        raise InputError("a table needs at least one graph, q and model, and one of the lists is empty")
    return list(found.values())


def graphs(value: Any) -> list[Any]:
    def expand(graph: Any) -> list[Any]:
        if not isinstance(graph, str) or not _is_family(graph):
            return [graph]
        size = partial(inputs.integer, name="a graph's size")
        if square := _SQUARES.fullmatch(graph):
            return [f"{square[1]}{n}x{n}" for n in _numbers(f"{square[2]}..{square[3]}", size)]
        names = [""]
        for i, part in enumerate(_SIZES.split(graph)):
            choices = _numbers(part, size) if i % 2 else [part]
            require_cells(len(names) * len(choices))
            names = [f"{name}{choice}" for name, choice in product(names, choices)]
        return names

    return _each(value, expand)


def colors(value: Any) -> list[int | None]:
    read = partial(inputs.integer, name="q", least=1)
    return (
        [None]
        if value is None
        else _each(value, lambda q: _numbers(q, read) if isinstance(q, str) else [read(q)])
    )


def models(value: Any) -> list[Any]:
    def expand(model: Any) -> list[Any]:
        name, _, weights = model.partition(":") if isinstance(model, str) else ("", "", "")
        found: list[Fraction] = (
            _numbers(weights, partial(inputs.rational, name="a weight")) if weights else []
        )
        return [f"{name}:{digits(weight)}" for weight in found] or [model]

    return _each(value, expand)
