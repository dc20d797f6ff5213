"""Rows that hold a vertex and its neighbours."""

import re
from collections.abc import Iterable
from itertools import tee

from sweepcheck.graphs.build import Row
from sweepcheck.graphs.reading import Doubt, Reading
from sweepcheck.graphs.rows import content_lines, filled
from sweepcheck.graphs.size import require_size

_NUMBER = r"(?:0|[1-9][0-9]{0,8})(?![0-9])"
_MARKS = r"(?:[\s:=,;|\[\](){}→]|->|- )"
_DECORATED = re.compile(rf"\s*+[A-Za-z]*+[ \[(]*+{_NUMBER}(?:{_MARKS}++{_NUMBER})*+{_MARKS}*+")


def is_symmetric(rows: Iterable[Row]) -> bool:
    """Whether each vertex has one list, and both ends list each edge. Other rows hardly do so by chance."""
    lists: dict[str, set[str]] = {}
    for _, cells in rows:
        if not cells or cells[0] in lists or len(set(cells)) < len(cells):
            return False
        lists[cells[0]] = set(cells[1:])
    return all(v in lists.get(w, ()) for v, row in lists.items() for w in row)


def require_symmetry(rows: list[Row], reading: Reading, place: str = "line") -> None:
    """Lists name every edge from both ends, or every edge from one. A mixture is the trace of a slip."""
    if "undirected" in reading or all(len(cells) <= 2 for _, cells in rows):
        return
    choice = {"undirected": "to join two vertices if any list does"}
    lists: dict[str, list[str]] = {}
    for at, cells in rows:
        if lists.setdefault(cells[0], cells) != cells:
            raise Doubt(f"{place} {at}: {cells[0]} has a second list of neighbours", choice)
    pairs = {(cells[0], w): at for at, cells in rows for w in cells[1:] if w != cells[0]}
    if 0 < len(one_way := [(v, w) for v, w in pairs if (w, v) not in pairs]) < len(pairs):
        v, w = one_way[0]
        raise Doubt(f"{place} {pairs[v, w]}: {v} lists {w}, but {w} does not list {v}", choice)


def decorated_lists(text: str) -> list[Row]:
    """Symmetric lists such as `Vertex 1: 2 3` or `1 -> 2 -> 3`, or no rows if the text is something else."""
    rows: list[Row] = []
    heads = set()
    for at, line in content_lines(text):
        if not _DECORATED.fullmatch(line) or (cells := re.findall("[0-9]+", line))[0] in heads:
            return []
        if not rows and line.strip().isdecimal():
            return []  # this may be a count
        heads.add(cells[0])
        rows.append((at, cells))
    return rows if any(len(cells) > 2 for _, cells in rows) and is_symmetric(rows) else []


def _numbered(rows: Iterable[tuple[int, Row]], part: slice) -> list[Row]:
    """The rows, each with its number in front, if that makes symmetric lists."""
    trial, lists = tee((at, [str(v), *filled(cells)[part]]) for v, (at, cells) in rows)
    return list(lists) if is_symmetric(trial) else []


def headless_lists(rows: list[Row], reading: Reading) -> list[Row]:
    """Symmetric lists whose i-th row holds the neighbours of i, or no rows if these are something else."""
    at, top = rows[0][0], filled(rows[0][1])
    lists = _numbered(enumerate(rows), slice(None)) or _numbered(enumerate(rows, 1), slice(None))
    # METIS puts `n m` above the lists, and then a code for the weights that they hold.
    counts = re.fullmatch(r"(\d{1,7})(?: (\d{1,9})(?: ([01]{1,3})(?: (\d))?)?)?", " ".join(top))
    if counts and not lists and (n := int(counts[1])) >= len(rows) - 1:
        sizes, weights, edge_weights = map(int, (counts[3] or "").zfill(3))
        part = slice(sizes + weights * int(counts[4] or 1), None, 1 + edge_weights)
        if n == len(rows) - 1:
            lists = _numbered(enumerate(rows[1:]), part) or _numbered(enumerate(rows[1:], 1), part)
        elif counts[2] and rows[-1][0] - at <= n:  # the line of a lone vertex is blank
            lists = _numbered(((row[0] - at, row) for row in rows[1:]), part)
        if not lists or counts[2] not in (None, str(sum(len(cells) - 1 for _, cells in lists) // 2)):
            return []
        require_size(n)
        reading.leave_out(at, top, "the counts")
        lists += [(at, [str(v + 1)]) for v in range(n if len(lists) < n else 0)]
    elif all(len(cells) < 3 for _, cells in lists):
        return []
    if reading.kind is None and all(len(filled(cells)) == 2 for _, cells in rows):
        choices = {"edges": "if each line is an edge", "adjacency": "if it lists neighbours"}
        raise Doubt(f"line {lists[0][0]} may be an edge, or the neighbours of {lists[0][1][0]}", choices)
    return lists
