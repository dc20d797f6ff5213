"""Graphs by name, numbered as networkx numbers them once their labels are sorted.

The families are written out here because importing networkx takes longer than answering a small question.
"""

import re
from collections.abc import Callable
from itertools import chain, combinations, product
from typing import NamedTuple

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.build import Edges, from_edges, from_networkx
from sweepcheck.graphs.size import count, require_size


def _grid(m: int, n: int) -> Edges:
    return chain(((v - 1, v) for v in range(m * n) if v % n), ((v - n, v) for v in range(n, m * n)))


def _torus(m: int, n: int) -> Edges:
    return ((v, w) for v in range(m * n) for w in (v - v % n + (v + 1) % n, (v + n) % (m * n)))


def _wheel(n: int) -> Edges:
    return ((v, w) for v in range(1, n) for w in (0, v % (n - 1) + 1))


def _hypercube(n: int) -> Edges:
    return ((v, v | 1 << bit) for v in range(1 << n) for bit in range(n) if not v >> bit & 1)


def _hypercube_size(n: int) -> tuple[int, int]:
    n = min(n, 1000)  # far past the limit already, and 2ⁿ must stay computable
    return 1 << n, n << n >> 1


class Family(NamedTuple):
    example: str
    least: int
    size: Callable[..., tuple[int, int]]  # vertices and edges
    edges: Callable[..., Edges]


FAMILIES = {
    "path": Family("10", 1, lambda n: (n, n - 1), lambda n: _grid(1, n)),
    "cycle": Family("6", 3, lambda n: (n, n), lambda n: ((v, (v + 1) % n) for v in range(n))),
    "complete": Family("4", 1, lambda n: (n, n * (n - 1) // 2), lambda n: combinations(range(n), 2)),
    "empty": Family("3", 1, lambda n: (n, 0), lambda n: ()),
    "star": Family("3", 1, lambda n: (n + 1, n), lambda n: product([0], range(1, n + 1))),
    "wheel": Family("5", 3, lambda n: (n, 2 * n - 2), _wheel),
    "hypercube": Family("4", 1, _hypercube_size, _hypercube),
    "bipartite": Family(
        "3x3", 1, lambda m, n: (m + n, m * n), lambda m, n: product(range(m), range(m, m + n))
    ),
    "grid": Family("3x3", 1, lambda m, n: (m * n, 2 * m * n - m - n), _grid),
    "torus": Family("4x4", 3, lambda m, n: (m * n, 2 * m * n), _torus),
}
_LETTERS = {"p": "path", "c": "cycle", "k": "complete", "w": "wheel", "q": "hypercube"}
_ALIASES = {"vertex": "path:1", "edge": "path:2", "triangle": "cycle:3", "square": "cycle:4"}
_ALIASES |= {"claw": "star:3", "cube": "hypercube:3", "tetrahedron": "complete:4"}
_NETWORKX = {name: name for name in ("bull", "chvatal", "desargues", "diamond", "frucht", "heawood", "house")}
_NETWORKX |= {f"{solid}hedron": f"{solid}hedral" for solid in ("octa", "dodeca", "icosa")}
NAMES = ("petersen", *_ALIASES, *_NETWORKX, *FAMILIES)


def _member(name: str, sizes: str) -> Graph:
    family = FAMILIES[name]
    words = re.split(r"\s*[x×,]\s*", sizes.strip())
    if len(words) != family.example.count("x") + 1 or not all(map(str.isdecimal, words)):
        raise InputError(f"{name} takes its size in whole numbers, as in {name}:{family.example}")
    numbers = [count(word) for word in words]
    if min(numbers) < family.least:
        raise InputError(f"the size of {name} must be at least {family.least}, not {min(numbers)}")
    k, edges = family.size(*numbers)
    require_size(k, edges)
    return from_edges(range(k), family.edges(*numbers))


def _spelled_out(text: str) -> str:
    text = text.strip().lower()
    if short := re.fullmatch(r"([pckwq])_?\{?(\d+(,\s*\d+)*)\}?", text):
        return f"{'bipartite' if short[1] == 'k' and short[3] else _LETTERS[short[1]]}:{short[2]}"
    return _ALIASES.get(text, text)


def is_name(text: str) -> bool:
    name, colon, _ = _spelled_out(text).partition(":")
    return name in (FAMILIES if colon else NAMES)


def named(text: str) -> Graph:
    name, _, sizes = _spelled_out(text).partition(":")
    if name in FAMILIES:
        return _member(name, sizes)
    if name == "petersen":
        rim_spoke_and_star = (((v, (v + 1) % 5), (v, v + 5), (v + 5, (v + 2) % 5 + 5)) for v in range(5))
        return from_edges(range(10), chain(*rim_spoke_and_star))
    import networkx as nx

    return from_networkx(getattr(nx, f"{_NETWORKX[name]}_graph")())
