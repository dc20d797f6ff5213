"""Counts of the vertices and edges: a first line `n m` or `n`, or a title or a comment that gives both."""

import re
from typing import NamedTuple

from exact.errors import InputError, TooLarge
from exact.graph import Graph
from sweepcheck.graphs.build import Row, from_rows, words_of
from sweepcheck.graphs.reading import Doubt, Reading, quoted
from sweepcheck.graphs.rows import filled
from sweepcheck.graphs.size import count, require_size

_STATED = [
    re.compile(
        rf"(?i)\b(?:{noun}|{letter})\s*[=:]\s*(\d{{1,9}})\b|(?<![\w,.])(\d{{1,9}}) (?:{noun})\b(?!\s*[=:])"
    )
    for noun, letter in (("vertices|nodes", "n"), ("edges", "m"))
]


class Counts(NamedTuple):
    line: int
    vertices: int
    edges: int | None = None


def _are_counts(counts: Counts, below: list[Row], alone: bool) -> bool | None:
    """None where the line makes sense both as counts and as data. `alone` says that each has a line."""
    _, n, m = counts
    listed = sum(len(filled(cells)) > 1 for _, cells in below)
    matching = m is not None and listed in (m, 2 * m)
    # Most edge lists are settled here, by an early label that is too large.
    early = (word for _, cells in below[:1000] for word in cells[:2] if word.isdecimal())
    if (m or 0) > n * (n - 1) or (not matching and any(count(word[:20]) > n for word in early)):
        return False
    labels = words_of((at, filled(cells)[:2]) for at, cells in below)
    numbers = [count(word[:20]) for word in labels if word.isdecimal()]
    if n < len(labels) or len(labels) < n < max(numbers, default=0) or not (below or m == 0):
        return False
    if m is None:
        return True if str(n) in labels or (n == len(labels) and not numbers) else None
    if matching:
        # As data the line would be a loop, leave a gap in the numbering, or make a lone vertex of an end.
        gap = m > n + 1 and str(m) not in labels
        return n == m or gap or bool(below and not numbers) or (alone and str(m) in labels) or None
    # They do not count these rows, but the file may have been cut short or edited.
    strange = str(m) not in labels or (m > listed and str(n) not in labels) or n == m
    return None if strange and 2 * m <= n * (n - 1) else False


def split_counts(
    rows: list[Row], reading: Reading, lists: bool, titled: bool
) -> tuple[Counts | None, list[Row]]:
    """The counts at the top, if there are any, and the rows below them."""
    at, cells = rows[0]
    words, used = " ".join(cells).split(), 1
    if len(words) == 1 and len(rows) > 1 and filled(rows[1][1]) == [str(len(rows) - 2)]:
        words, used = [*words, str(len(rows) - 2)], 2
    if len(words) > 2 or not all(map(str.isdecimal, words)) or (lists and cells[-1] == ""):
        if "counts" in reading:
            raise InputError(f"line {at}: {quoted(cells)} is not a number of vertices and a number of edges")
        return None, rows
    counts = Counts(at, *map(count, words))
    in_one_cell = " " in cells[0]  # so it is not written as the edges are
    sure = "counts" in reading or lists or (in_one_cell and counts.edges == len(rows) - 1)
    verdict = sure or _are_counts(counts, rows[used:], used == 2)
    if verdict is False:
        return None, rows
    as_data = f"no-header,skip={at - 1}" if titled else "no-header"
    try:
        require_size(counts.vertices)
    except TooLarge as error:
        raise TooLarge(f"line {at}: {error} Give --graph-format {as_data} if it is an edge.") from None
    if verdict is None:
        counted, other = (
            ("vertices and edges", "an edge") if words[1:] and used == 1 else ("vertices", "a vertex")
        )
        choices = {
            "counts": "if it counts them",
            as_data: f"if it is {other}",
            f"skip={at}": "to leave it out",
        }
        raise Doubt(f"line {at}, {quoted(cells)}, may count the {counted}, or be {other}", choices)
    for at, cells in rows[:used]:
        reading.leave_out(at, cells, "a count")
    return counts, rows[used:]


def from_counted(rows: list[Row], counts: Counts, reading: Reading) -> Graph:
    """The graph that the rows list, with the vertices that only the counts tell of."""
    (at, n, m), words = counts, words_of(rows)
    pairs = {(cells[0], w) for _, cells in rows for w in cells[1:]}
    if m not in (None, len(pairs)) and m != (edges := len(set(map(frozenset, pairs)))):
        raise InputError(f"line {at} counts {m} edges, but {edges} are listed. Is the file complete?")
    if len(words) == n:
        return from_rows(rows, reading)
    firsts = [first for first in (0, 1) if f"from-{1 - first}" not in reading]
    firsts = [i for i in firsts if all(word.isdecimal() and i <= count(word) < i + n for word in words)]
    if not firsts:
        raise InputError(f"line {at} counts {n} vertices, which does not fit the {len(words)} that are named")
    if len(firsts) > 1:
        choices = {"from-0": f"for 0…{n - 1}", "from-1": f"for 1…{n}"}
        raise Doubt(f"line {at} counts {n} vertices, and no edge shows where their numbers start", choices)
    return from_rows(rows, reading, names=range(firsts[0], firsts[0] + n))


def require_stated_size(above: str, graph: Graph, listed: int) -> None:
    """Check a graph against a title or a comment that gives both its counts, as `Nodes: 5 Edges: 7` does."""
    stated = [match for pattern in _STATED if (match := pattern.search(above))]
    if len(stated) < 2:
        return
    n, m = (int(match[1] or match[2]) for match in stated)
    if n != graph.k or m not in (listed, len(graph.edges)):
        at = above.count("\n", 0, max(match.start() for match in stated)) + 1
        raise Doubt(
            f"line {at} speaks of {n} vertices and {m} edges, but {graph.k} and {len(graph.edges)} are listed. "
            "The file may be incomplete, or a lone vertex may need a line of its own",
            {f"skip={at}": "to read the graph as it is listed"},
        )
