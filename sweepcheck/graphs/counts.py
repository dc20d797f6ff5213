"""A first line that counts the vertices and perhaps the edges, `n m`, and might be taken for an edge."""

import re
from dataclasses import dataclass

from exact.errors import InputError, TooLarge
from exact.graph import Graph
from sweepcheck.graphs.build import Row, from_edges, words_of
from sweepcheck.graphs.formats import Format, quoted
from sweepcheck.graphs.labels import meanings
from sweepcheck.graphs.rows import filled
from sweepcheck.graphs.size import MAX_VERTICES, count, require_size

_STATED = tuple(
    re.compile(
        rf"\b(?:{noun}|{letter})\s*[=:]\s*(\d{{1,9}})\b|(?<![\w,.])(\d{{1,9}}) (?:{noun})\b(?!\s*[=:])", re.I
    )
    for noun, letter in (("vertices|nodes", "n"), ("edges", "m"))
)


@dataclass(frozen=True)
class Counts:
    line: int
    vertices: int
    edges: int | None


def _written(rows: list[Row]) -> tuple[Counts, list[Row]] | None:
    at, cells = rows[0]
    words, used = " ".join(cells).split(), 1
    if len(words) == 1 and len(rows) > 1 and filled(rows[1][1]) == [str(len(rows) - 2)]:
        words, used = [*words, str(len(rows) - 2)], 2
    if len(words) > 2 or not all(map(str.isdecimal, words)):
        return None
    return Counts(at, count(words[0]), count(words[1]) if words[1:] else None), rows[used:]


def _are_counts(counts: Counts, rows: list[Row], headed: bool) -> bool | None:
    """None where the line makes sense both as counts and as part of the graph."""
    n, m = counts.vertices, counts.edges
    if headed:
        return True if n == len(rows) or m is not None else None
    if not rows:
        return None if m == 0 else False
    listed = sum(len(filled(cells)) > 1 for _, cells in rows)
    # Most edge lists are settled here, by an early label that is larger than either count.
    following = [word for _, cells in rows[:1000] for word in cells[:2] if word.isdecimal()]
    if m is not None and listed not in (n, m, 2 * m) and any(count(w[:20]) > max(n, m) for w in following):
        return False
    labels = set(meanings(words_of((at, filled(cells)[:2]) for at, cells in rows)).values())
    numbers = [label for label in labels if isinstance(label, int)]
    if m is None:
        if n == len(labels) and (not numbers or labels == set(range(1, n + 1))):
            return True
        return None if n >= len(labels) else False
    strangers = n not in labels and m not in labels
    fits = n == len(labels) or n >= max(len(labels), max(numbers, default=0))
    if fits and listed in (m, 2 * m):
        # Read as an edge, it would be a loop, or would leave a gap in the numbering.
        if n == m or (n == len(labels) and m not in labels and (not numbers or m > n + (n not in labels))):
            return True
        if n == len(labels) and any({str(n), str(m)} == set(cells[:2]) for _, cells in rows):
            return True  # that edge is listed anyway, so the two readings agree
        return None if n <= MAX_VERTICES else True
    if not numbers and strangers:
        return None
    # The counts do not fit the edges, but the file may be cut short or edited, or follow another convention.
    cut_short = fits and m > listed and (m not in labels or n not in labels)
    swapped = n == listed and m == len(labels) < n and n not in labels
    by_vertex = fits and n == len(rows) and any(len(filled(cells)) > 2 for _, cells in rows)
    grown = n == len(labels) and strangers
    return None if cut_short or swapped or by_vertex or grown else False


def split_counts(
    rows: list[Row], format: Format, headed: bool, titled: bool
) -> tuple[Counts | None, list[Row]]:
    written = _written(rows)
    at, cells = rows[0]
    if "counts" in format:
        if written is None:
            raise InputError(f"line {at}: {quoted(cells)} is not a number of vertices and a number of edges")
    elif written is None or "no-header" in format or (headed and len(cells) > 1):
        return None, rows
    elif (verdict := _are_counts(*written, headed)) is None:
        what = ("vertices", "a vertex") if written[0].edges is None else ("vertices and edges", "an edge")
        raise format.ask(
            f"line {at}, {quoted(cells)}, may count the {what[0]}, or be {what[1]}",
            ("counts", "if it counts them"),
            (f"no-header,skip={at - 1}" if titled else "no-header", f"if it is {what[1]}"),
            (f"skip={at}", "to leave it out"),
        )
    elif not verdict:
        return None, rows
    try:
        require_size(written[0].vertices)
    except TooLarge as error:
        raise TooLarge(
            f"line {at}: {error} If this line is an edge, give --graph-format no-header."
        ) from None
    return written


def require_stated_size(above: list[str], graph: Graph, records: list[Row], format: Format) -> None:
    """Check a graph against a title or a comment that gives both its counts, as `Nodes: 5 Edges: 7` does."""
    text = "\n".join(above)
    stated = [pattern.search(text) for pattern in _STATED]
    n, m = (int(match[1] or match[2]) if match else None for match in stated)
    if n is None or m is None:
        return
    edges = sum(map(len, graph.adjacency)) // 2
    if n != graph.k or m not in (edges, sum(len(cells) - 1 for _, cells in records)):
        at = text.count("\n", 0, max(match.start() for match in stated if match)) + 1
        raise format.ask(
            f"line {at} speaks of {n} vertices and {m} edges, but {graph.k} and {edges} are listed. "
            "The file may be incomplete, or a lone vertex may need a line of its own",
            (f"skip={at}", "to read the graph as it is listed"),
        )


def with_counts(graph: Graph, counts: Counts, listed: int, format: Format) -> Graph:
    """Check a graph against its counts, and add the vertices that no edge names.

    `listed` is the number of distinct ordered pairs, since some count an edge once each way.
    """
    n, line = counts.vertices, f"line {counts.line}"
    edges = sum(map(len, graph.adjacency)) // 2
    if counts.edges not in (None, edges, listed):
        raise InputError(f"{line} counts {counts.edges} edges, but {edges} are listed. Is the file complete?")
    if graph.k == n:
        return graph
    numbers = [label for label in graph.labels if isinstance(label, int)]
    if len(numbers) < graph.k or graph.k > n:
        raise InputError(f"{line} counts {n} vertices, but {graph.k} are named")
    allowed = [first for first in (0, 1) if f"from-{1 - first}" not in format]
    firsts = [first for first in allowed if first <= numbers[0] and numbers[-1] < first + n]
    if not firsts:
        raise InputError(f"{line} counts {n} vertices, but they run from {numbers[0]} to {numbers[-1]}")
    if len(firsts) > 1:
        raise format.ask(
            f"{line} counts {n} vertices, and no edge shows where their numbers start",
            ("from-0", f"for 0…{n - 1}"),
            ("from-1", f"for 1…{n}"),
        )
    index = [number - firsts[0] for number in numbers]
    return from_edges(range(firsts[0], firsts[0] + n), ((index[v], index[w]) for v, w in graph.edges))
