"""Rows that hold a vertex and its neighbours."""

import re
from collections.abc import Iterable
from itertools import pairwise, tee

from sweepcheck.graphs.build import Row, words_of
from sweepcheck.graphs.reading import Doubt, Reading
from sweepcheck.graphs.rows import filled
from sweepcheck.graphs.size import require_size


def is_symmetric(rows: Iterable[Row]) -> bool:
    """Whether each vertex has one list, and both ends list each edge. Other rows hardly do so by chance."""
    lists: dict[str, set[str]] = {}
    for _, cells in rows:
        if cells[0] in lists or len(set(cells)) < len(cells):
            return False
        lists[cells[0]] = set(cells[1:])
    return all(v in lists.get(w, ()) for v, row in lists.items() for w in row)


def are_whole_lists(rows: list[Row]) -> bool:
    """Whether each vertex has one row, and each edge is in both rows or, as networkx writes it, the first."""
    place = {cells[0]: i for i, (_, cells) in enumerate(rows)}
    if len(place) < len(rows) or not any(filled(cells)[1:] for _, cells in rows):
        return False
    forward = all(place.get(w, -1) > place[cells[0]] for _, cells in rows for w in filled(cells[1:]))
    return forward or is_symmetric((at, filled(cells)) for at, cells in rows)


def are_ascending_lists(rows: list[Row]) -> bool:
    """Whether the vertices are numbered without a gap, and each edge is listed from its smaller end."""
    words = filled(list(words_of(rows)))
    gapless = set(words) == {str(v + ("0" not in words[:1])) for v in range(len(words))}
    return gapless and all(int(v) < int(w) for _, cells in rows for v, w in pairwise(filled(cells)))


def require_symmetry(rows: list[Row], reading: Reading, place: str = "line") -> list[Row]:
    """Lists name every edge from both ends, or every edge from one. A mixture is the trace of a slip."""
    pairs = {(cells[0], w): at for at, cells in rows for w in cells[1:] if w != cells[0]}
    lists, when = dict[str, list[str]](), "to join two vertices if any list does"
    for at, cells in rows if any(cells[2:] for _, cells in rows) else ():
        if lists.setdefault(cells[0], cells) != cells:
            reading.require("undirected", when, f"{place} {at}: {cells[0]} has a second list of neighbours")
    if lists and 0 < len(one_way := [(v, w) for v, w in pairs if (w, v) not in pairs]) < len(pairs):
        v, w = one_way[0]
        reading.require(
            "undirected", when, f"{place} {pairs[v, w]}: {v} lists {w}, but {w} does not list {v}"
        )
    return rows


def _numbered(rows: Iterable[tuple[int, Row]], part: slice = slice(None)) -> list[Row]:
    """The rows, each with its number in front, if that makes symmetric lists."""
    trial, lists = tee((at, [str(v), *filled(cells)[part]]) for v, (at, cells) in rows)
    return list(lists) if is_symmetric(trial) else []


def headless_lists(rows: list[Row], reading: Reading) -> list[Row]:
    """Symmetric lists whose i-th row holds the neighbours of i, or no rows if these are something else."""
    (at, top), below = rows[0], rows[1:]
    lists = _numbered(enumerate(rows)) or _numbered(enumerate(rows, 1))
    # METIS puts `n m` above the lists, and then a code for the weights that they hold.
    counts = re.fullmatch(r"(\d{1,7})(?: (\d{1,9})(?: ([01]{1,3})(?: (\d))?)?)?", " ".join(filled(top)))
    if counts and not lists and (n := int(counts[1])) >= len(below):
        sizes, weights, edge_weights = map(int, (counts[3] or "").zfill(3))
        part = slice(sizes + weights * int(counts[4] or 1), None, 1 + edge_weights)
        if n == len(below):
            lists = _numbered(enumerate(below), part) or _numbered(enumerate(below, 1), part)
        elif counts[2] and rows[-1][0] - at <= n:  # the line of a lone vertex is blank
            lists = _numbered(((row[0] - at, row) for row in below), part)
        if not lists or counts[2] not in (None, str(sum(len(cells) - 1 for _, cells in lists) // 2)):
            return []
        require_size(n)
        reading.leave_out(at, top, "the counts")
        lists += [(at, [str(v + 1)]) for v in range(n if len(lists) < n else 0)]
    if lists and not reading.kind and all(len(filled(cells)) == 2 for _, cells in rows):
        choices = {"edges": "if each line is an edge", "adjacency": "if it lists neighbours"}
        raise Doubt(f"line {lists[0][0]} may be an edge, or the neighbours of {lists[0][1][0]}", choices)
    return lists if reading.kind or any(filled(cells)[1:] for _, cells in rows) else []
