"""Adjacency matrices of 0 and 1, with or without labels on their rows and columns."""

import re
from functools import lru_cache

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.build import Row, from_rows
from sweepcheck.graphs.formats import Format, quoted
from sweepcheck.graphs.labels import is_number
from sweepcheck.graphs.preamble import MAX_PREAMBLE
from sweepcheck.graphs.rows import filled, trimmed

_PACKED = re.compile(r"[01]{2,}")


@lru_cache(maxsize=256)
def _entry(cell: str) -> float | None:
    cell = {"true": "1", "false": "0"}.get(cell.lower(), cell.replace(",", "."))
    return float(cell) if is_number(cell) else None


def _bits(cells: list[str]) -> bool:
    return all(_entry(cell) in (0, 1) for cell in set(cells))


def _prepared(rows: list[Row]) -> list[Row]:
    """Rows such as 0110 as their digits, and no empty column on either side."""
    packed = [len(cells) == 1 and bool(_PACKED.fullmatch(cells[0])) for _, cells in rows]
    if 2 * sum(packed) > len(rows):
        size = len(rows[-1][1][0])
        return [
            (at, list(cells[0]) if digits and cells[0] != str(size) else cells)
            for (at, cells), digits in zip(rows, packed, strict=True)
        ]
    width = max(max(i for i, cell in enumerate(cells) if cell) for _, cells in rows) + 1
    return trimmed([(at, cells[:width]) for at, cells in rows])


def _labelled(rows: list[Row]) -> int | None:
    """Where a row stands that repeats the labels at the start of all the rows below it."""
    for i, (_, cells) in enumerate(rows[:-2][:MAX_PREAMBLE]):
        n = len(rows) - i - 1
        names = filled(cells)
        if len(names) == n or (len(names) == n + 1 and _entry(names[0]) is None):
            below = trimmed(rows[i + 1 :])
            heads = {row[0] for _, row in below}
            if len(heads) < n or heads != set(names[-n:]):
                continue
            if (n > 2 and not cells[0]) or all(len(row) > n and _bits(filled(row[1:])) for _, row in below):
                return i
    return None


def is_matrix(rows: list[Row]) -> bool:
    last = [filled(cells) for _, cells in rows[-MAX_PREAMBLE:]]
    if 2 * sum(len(cells) == 1 and bool(_PACKED.fullmatch(cells[0])) for cells in last) > len(last) > 1:
        return True
    # Lists and edges have at most one or two rows that hold nothing but 0 and 1.
    bit_rows = [cells for cells in last if len(cells) > 2 and _bits(cells[len(cells) > 3 :])]
    if len(bit_rows) > 1 and (2 * len(bit_rows) > len(last) or (_bits(last[-1]) and _bits(last[-2]))):
        return True
    # A square with zeros down its diagonal is a matrix of weights, unless it ends a longer list of edges.
    n = len(last[-1])
    square = [filled(cells) for _, cells in rows[-n:]]
    if n > 2 and n == len(square) and all(len(c) == n and _entry(c[i]) == 0 for i, c in enumerate(square)):
        return len(rows) == n or not all(map(is_number, filled(rows[-n - 1][1]))) or n > 3
    return _labelled(rows) is not None


def _stands_above(words: list[str], width: int, rows_below: int) -> bool:
    """Whether a row is a title, a count or the names of the columns, and so no row of the matrix."""
    if len(words) > 1 and _bits(words):
        return False
    if len(words) < width or all(_entry(word) is None for word in words[-2:]):
        return True
    return rows_below >= width and len(set(words)) == len(words)


def _layout(rows: list[Row], format: Format, spaced: bool) -> tuple[list[str] | None, list[Row]]:
    """The labels of the columns, if they have any, and the rows of the matrix."""
    if "no-header" in format:
        return None, rows
    start = _labelled(rows)
    if start is not None:
        return filled(rows[start][1])[start + 1 - len(rows) :], trimmed(rows[start + 1 :])
    if "header" in format and len(rows) > 1:
        return filled(rows[0][1]), trimmed(rows[1:])
    width = len(filled(rows[-1][1]))
    start = 0
    while start < min(len(rows) - 1, MAX_PREAMBLE):
        if not _stands_above(filled(rows[start][1]), width, len(rows) - start - 1):
            break
        start += 1
    names, body = filled(rows[start - 1][1]) if start else [], trimmed(rows[start:])
    if len(names) in (1, 2) and names[0].isdecimal() and names[0] != str(len(body)):
        raise InputError(f"line {rows[start - 1][0]} counts {names[0]} vertices, but {len(body)} rows follow")
    if len(names) > 2 and len(names) == width > len(body):
        raise InputError(f"the matrix is not square: it has {len(body)} rows, and more columns are named")
    if len(names) == len(body) == width > 2 and spaced and not _are_labels(names):
        at = rows[start - 1][0]
        raise format.ask(
            f"line {at}, {quoted(names)}, may name the vertices or be a title",
            (f"header,skip={at - 1}" if start > 1 else "header", "if it names them"),
            (f"skip={at}", "if it is a title"),
        )
    return (names if len(names) == len(body) == width > 2 else None), body


def _are_labels(names: list[str]) -> bool:
    """Whether words are alike enough to be labels, and not a title with a word for each column."""
    shapes = {re.sub(r"\d+", "0", name) for name in names}
    return len(shapes) == 1 or all(len(shape) == 1 for shape in shapes)


def _ones(at: int, cells: list[str], format: Format, place: str, blanks: bool) -> set[int]:
    for cell in set(cells):
        value = _entry(cell)
        if value is None and (cell or not blanks):
            raise InputError(f"{place} {at}: {cell!r} is not an entry of a 0/1 matrix")
        if value and value != 1 and "nonzero" not in format:
            raise format.ask(
                f"{place} {at}: this looks like a matrix, but {cell} is neither 0 nor 1",
                ("nonzero", "to make an edge of each entry that is not 0"),
                ("edges", "if each line is an edge with a weight"),
                ("adjacency", "if it lists neighbours"),
            )
    ones = {cell for cell in set(cells) if _entry(cell)}
    return {j for j, cell in enumerate(cells) if cell in ones}


def read_matrix(rows: list[Row], format: Format, place: str = "line", spaced: bool = False) -> Graph:
    names, rows = _layout(_prepared(rows), format, spaced)
    n = len(rows)
    heads = [cells[0] for _, cells in rows]
    # The rows are labelled if they have a cell to spare, and those cells are all different.
    has_heads = len(set(heads)) == n and max(len(cells) for _, cells in rows) > n and not _bits(heads[:3])
    has_heads |= names is not None and set(names) == set(heads) and len(rows[0][1]) > n
    if has_heads:
        rows = [(at, cells[1:]) for at, cells in rows]
    labels = heads if has_heads else names or [str(v) for v in range(n)]
    columns = names[-n:] if names and has_heads and set(names[-n:]) == set(heads) else labels
    if not len(labels) == len(set(labels)) == n:
        raise InputError(f"the matrix has {n} rows, but {len(set(labels))} different labels")
    neighbors: dict[str, set[str]] = {}
    for label, (at, cells) in zip(labels, rows, strict=True):
        if len(cells) < n or any(cells[n:]):
            raise format.ask(
                f"{place} {at}: the matrix is not square: it has {n} rows, and this one has "
                f"{len(filled(cells))} entries",
                ("edges", "if each line is an edge with a weight"),
            )
        neighbors[label] = {columns[j] for j in _ones(at, cells[:n], format, place, has_heads)}
    lists = [(at, [label, *sorted(neighbors[label])]) for label, (at, _) in zip(labels, rows, strict=True)]
    for at, (v, *row) in lists if "undirected" not in format else ():
        if w := next((w for w in row if v not in neighbors[w]), None):
            raise format.ask(
                f"{place} {at}: the matrix is not symmetric: it joins {v} to {w}, but not {w} to {v}",
                ("undirected", "to join two vertices if either entry does"),
            )
    return from_rows(lists, place)
