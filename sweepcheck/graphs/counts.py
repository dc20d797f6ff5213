"""Counts of the vertices and edges: a first line `n m` or `n`, or a title or a comment that gives both."""

import re

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.build import Row, from_rows, words_of
from sweepcheck.graphs.reading import Doubt, Reading, quoted
from sweepcheck.graphs.rows import filled
from sweepcheck.graphs.size import count

_STATED = r"(?i)\b(?:{0}|{1})\s*[=:]\s*(\d{{1,9}})\b|(?<![\w,.])(\d{{1,9}}) (?:{0})\b(?!\s*[=:])"


def _are_counts(below: list[Row], n: int, m: int | None = None) -> bool | None:
    """None where the line makes sense both as counts and as data."""
    labels = words_of((at, filled(cells)[:2]) for at, cells in below)
    top = max((count(word[:20]) for word in labels if word.isdecimal()), default=-1)
    if (m or 0) > n * (n - 1) or n < len(labels) or len(labels) < n < top or not (below or m == 0):
        return False
    if m is None:
        return str(n) in labels or (n == len(labels) and top < 0) or None
    if (listed := sum(len(filled(cells)) > 1 for _, cells in below)) in (m, 2 * m):
        # As an edge the line would be a loop, leave a gap in the numbering, or be numbers among words.
        return n == m or (m > n + 1 and str(m) not in labels) or (top < 0 < listed) or None
    # They do not count these rows, but the file may have been cut short or edited.
    strange = str(m) not in labels or (m > listed and str(n) not in labels) or n == m
    return None if strange and 2 * m <= n * (n - 1) else False


def split_counts(rows: list[Row], reading: Reading) -> tuple[list[int], list[Row]]:
    """The counts at the top, if there are any, and the rows below them."""
    at, cells = rows[0]
    words, used = " ".join(cells).split(), 1
    if len(words) == 1 and len(rows) > 1 and filled(rows[1][1]) == [str(len(rows) - 2)]:
        words, used = [*words, str(len(rows) - 2)], 2
    if "no-header" in reading or len(words) > 2 or not all(map(str.isdecimal, words)):
        if "counts" in reading:
            raise InputError(f"line {at}: {quoted(cells)} is not a number of vertices and a number of edges")
        return [], rows
    counts = list(map(count, words))
    verdict = "counts" in reading or _are_counts(rows[used:], *counts)
    if verdict is False:
        return [], rows
    # It is no data if it is not written as the edges are, or would make a lone vertex of one that has an edge.
    if not (verdict or " " in cells[0] or (used == 2 and words[1] in words_of(rows[2:]))):
        counted, other = ("vertices and edges", "an edge") if used < len(words) else ("vertices", "a vertex")
        as_data = f"no-header,skip={at - 1}" if at > 1 and reading.notes else "no-header"
        choices = {
            "counts": "if it counts them",
            as_data: f"if it is {other}",
            f"skip={at}": "to leave it out",
        }
        raise Doubt(f"line {at}, {quoted(cells)}, may count the {counted}, or be {other}", choices)
    for at, cells in rows[:used]:
        reading.leave_out(at, cells, "a count")
    return counts, rows[used:]


def require_edges(at: int, m: int, rows: list[Row]) -> None:
    """Files count either their pairs or their edges, which differ where an edge is listed both ways."""
    if m != sum(len(cells) - 1 for _, cells in rows):
        edges = len({frozenset((cells[0], w)) for _, cells in rows for w in cells[1:]})
        if m != edges:
            raise InputError(f"line {at} counts {m} edges, but {edges} are listed. Is the file complete?")


def from_counted(rows: list[Row], reading: Reading, at: int, n: int, m: int | None = None) -> Graph:
    """The graph that the rows list, with the vertices that only the counts on line `at` tell of."""
    if m is not None:
        require_edges(at, m, rows)
    if len(words := words_of(rows)) == n:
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
    n, m = (re.search(_STATED.format(*names), above) for names in (("vertices|nodes", "n"), ("edges", "m")))
    if n and m and (int(n[1] or n[2]) != graph.k or int(m[1] or m[2]) not in (listed, len(graph.edges))):
        at = above.count("\n", 0, max(n.start(), m.start())) + 1
        doubt = f"line {at} says {n[0]!r} and {m[0]!r}, but {graph.k} and {len(graph.edges)} are listed"
        raise Doubt(
            f"{doubt}. An edge or a lone vertex may be missing", {f"skip={at}": "to read it as listed"}
        )
