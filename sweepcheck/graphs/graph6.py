"""graph6 and sparse6, as Brendan McKay's formats.txt defines them.

networkx accepts characters outside the alphabet, stray padding and any claimed size, and a search decodes
millions of lines, so the bits are read here.
"""

import re
from collections.abc import Iterable, Iterator
from math import isqrt

from exact.errors import InputError, TooLarge
from exact.graph import Graph
from sweepcheck.graphs.build import NO_VERTICES, SECOND_GRAPH, from_edges
from sweepcheck.graphs.opening import Path, decoded, limited, opened
from sweepcheck.graphs.reading import Doubt, Reading
from sweepcheck.graphs.size import MAX_BYTES, require_size

# nauty's programs report on lines that start >A and >Z, which `2>&1` mixes in.
REMARKS = ("#", "%", ">A", ">Z", "```")
_HEADER = re.compile(r">>(graph6|sparse6|digraph6)<<")
_BITS = {63 + value: f"{value:06b}" for value in range(64)}
_FOREIGN = re.compile(r"[^?-~]")
_OCCUPIED = re.compile(r"[^?]")
_ONES = {chr(code): [i for i, bit in enumerate(bits) if bit == "1"] for code, bits in _BITS.items()}


def _split(text: str, kind: str) -> tuple[int, str]:
    """The number of vertices, and the characters that hold the edges."""
    if foreign := _FOREIGN.search(text):
        raise InputError(f"{foreign[0]!r} is not a character of {kind}")
    start, end = (2, 8) if text.startswith("~~") else (1, 4) if text.startswith("~") else (0, 1)
    if len(text) < end:
        raise InputError(f"the {kind} text is truncated: it ends before its number of vertices does")
    k = int(text[start:end].translate(_BITS), 2)
    if not k:
        raise InputError(NO_VERTICES)
    require_size(k)
    return k, text[end:]


def _dense(text: str) -> Graph:
    k, body = _split(text, "graph6")
    needed = (k * (k - 1) // 2 + 5) // 6
    if len(body) != needed:
        fault = "truncated" if len(body) < needed else "too long"
        raise InputError(
            f"the graph6 text is {fault}: {k} vertices take {needed} characters after their count"
        )
    if k > 1000:
        require_size(k, sum(body.count(character) * len(ones) for character, ones in _ONES.items()))
    neighbors: list[list[int]] = [[] for _ in range(k)]
    w, column = 1, 0  # the pairs (0, w) … (w−1, w) are the bits from `column` on
    for occupied in _OCCUPIED.finditer(body):
        offset = 6 * occupied.start()
        for bit in _ONES[occupied[0]]:
            v = offset + bit - column
            while v >= w:
                v, column, w = v - w, column + w, w + 1
            if w >= k:
                raise InputError("the graph6 text is damaged: it has edges past its last vertex")
            neighbors[v].append(w)
            neighbors[w].append(v)
    return Graph(tuple(range(k)), tuple(map(tuple, neighbors)))


def _sparse_edges(k: int, body: str) -> Iterator[tuple[int, int]]:
    width = (k - 1).bit_length() + 1
    require_size(k, 6 * len(body) // width - k)
    bits = body.translate(_BITS)
    w = at = 0
    while at + width <= len(bits):
        w += bits[at] == "1"
        v = int(bits[at + 1 : at + width] or "0", 2)
        if v >= k or w >= k:
            break
        if v > w:
            w = v
        else:
            yield v, w
        at += width
    # What is left must be padding: under one character of ones, or a zero and then ones.
    if len(bits) - at > 6 or "0" in bits[at + 1 :]:
        raise InputError("the sparse6 text is truncated or damaged: it does not end with a whole edge")


def from_graph6(line: str, reading: Reading | None = None) -> Graph:
    """The graph on 0…k−1 that one line of graph6 or sparse6 describes."""
    text = _HEADER.sub("", line).strip()
    if text.startswith(":"):
        k, body = _split(text[1:], "sparse6")
        return from_edges(range(k), _sparse_edges(k, body), reading)
    if text.startswith(("&", ";")):
        raise InputError("digraph6 and incremental sparse6 are not read. Convert this to graph6 or sparse6")
    return _dense(text)


def to_graph6(graph: Graph) -> str:
    """The graph6 text of a graph, with its vertices in ascending order."""
    k = graph.k
    if k > isqrt(12 * MAX_BYTES):
        raise TooLarge(f"the graph6 text of {k:,} vertices would pass the limit of {MAX_BYTES >> 20} MiB.")
    body = bytearray(b"?") * ((k * (k - 1) // 2 + 5) // 6)
    for v, w in graph.edges:
        at, bit = divmod(w * (w - 1) // 2 + v, 6)
        body[at] += 32 >> bit
    size = [k] if k < 63 else [63, k >> 12, k >> 6 & 63, k & 63]
    return "".join(chr(63 + value) for value in size) + body.decode()


def _graphs(lines: Iterable[str], reading: Reading | None = None) -> Iterator[tuple[int, Graph]]:
    for at, line in enumerate(lines, 1):
        line = _HEADER.sub("", line).strip()
        if line and not line.startswith(REMARKS):
            try:
                yield at, from_graph6(line, reading)
            except (InputError, TooLarge) as error:
                error.args = (f"line {at}: {error}",)
                if reading and "|" in line:
                    raise Doubt(str(error), {"edges": "if it is an edge"}) from None
                raise


def read_graph6(text: str, reading: Reading) -> Graph:
    graphs = _graphs(text.split("\n"), reading)
    first, second = next(graphs, None), next(graphs, None)
    if first is None or second:
        raise InputError(f"line {second[0]}: {SECOND_GRAPH}" if second else NO_VERTICES)
    return first[1]


def read_stream(source: Path) -> Iterator[Graph]:
    """The graphs of a graph6 or sparse6 file, or of standard input for `-`, read one at a time."""
    with opened(source) as file:
        lines = enumerate(iter(lambda: limited(file.readline), b""), 1)
        yield from (graph for _, graph in _graphs(decoded(data, at) for at, data in lines))
