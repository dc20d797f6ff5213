"""Adjacency matrices of 0 and 1, with or without labels on their rows and columns."""

from functools import lru_cache

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.build import Row, from_rows
from sweepcheck.graphs.labels import is_number, shape
from sweepcheck.graphs.reading import Doubt, Reading, quoted
from sweepcheck.graphs.rows import Table, filled, trimmed


@lru_cache(maxsize=256)
def entry(cell: str) -> float | None:
    cell = {"true": "1", "false": "0"}.get(cell.lower(), cell.replace(",", "."))
    return float(cell) if is_number(cell) else None


def _bits(cells: list[str]) -> bool:
    return all(entry(cell) in (0, 1) for cell in set(cells) - {""})


def _names(rows: list[Row], i: int) -> list[str]:
    """The labels in row i, if it has a different one for each row below it, and perhaps a corner."""
    names, n = filled(rows[i][1]), len(rows) - i - 1
    names = names[1:] if len(names) == n + 1 and entry(names[0]) is None else names
    return names if len(set(names)) == len(names) == n > 1 else []


def is_matrix(rows: list[Row]) -> bool:
    """Whether the rows are mostly 0 and 1, or repeat their labels above, or are a square with 0 diagonal."""
    last = [filled(cells) for _, cells in rows[-20:]]
    bits = sum(len(cells) > 2 and _bits(cells[len(cells) > 3 :]) for cells in last)
    if bits > 1 and (2 * bits > len(last) or _bits(last[-1] + last[-2])):
        return True
    for i in range(min(len(rows), 20)):
        if (names := _names(rows, i)) and set(names) == {"".join(filled(c)[:1]) for _, c in rows[i + 1 :]}:
            return all(
                len(c) > len(names) and None not in map(entry, filled(c)[1:]) for _, c in rows[i + 1 :]
            )
    n = len(rows) - bool(rows and _names(rows, 0))
    return n > 2 and all(len(filled(c)) == n and entry(c[i]) == 0 for i, (_, c) in enumerate(rows[-n:]))


def _split_top(table: Table, reading: Reading) -> tuple[list[str], list[Row]]:
    """The labels of the columns, if there are any, and the rows of the matrix."""
    rows = table.rows
    while len(rows) > 1 and "no-header" not in reading:
        at, words = rows[0][0], filled(rows[0][1])
        if names := _names(rows, 0):
            worded = table.separator == " " and len(set(map(shape, names))) > 1 and "header" not in reading
            if worded and len(rows[1][1]) == len(names):
                choices = {"header": "if it names them", f"skip={at}": "if it is a title"}
                raise Doubt(f"line {at}, {quoted(words)}, may name the vertices or be a title", choices)
            return names, trimmed(rows[1:])
        if len(words) > 2 and None not in map(entry, words[-2:]):
            break
        if _bits(words) or len(table.rows) - len(rows) >= 20:
            break
        if words[0].isdecimal() and len(words) <= 2 and words[0] != str(len(_names(rows, 1) or rows[1:])):
            raise InputError(f"line {at} counts {words[0]} vertices, but {len(rows) - 1} rows follow")
        reading.leave_out(at, words, "a title")
        rows = trimmed(rows[1:])
    return [], rows


def read_matrix(table: Table, reading: Reading, place: str = "line") -> Graph:
    columns, rows = _split_top(table, reading)
    n = len(rows)
    heads = ["".join(cells[:1]) for _, cells in rows]
    # The rows have labels if they have a cell to spare, and those cells all differ.
    labelled = len(set(heads)) == n and all(len(cells) > n for _, cells in rows)
    labelled = labelled and (set(heads) == set(columns) or not _bits(heads))
    labels = heads if labelled else columns or list(map(str, range(n)))
    columns = columns if set(columns) == set(labels) else labels
    lists = []
    for label, (at, cells) in zip(labels, rows, strict=True):
        cells, where = cells[labelled:], f"{place} {at}"
        if len(cells) < n or any(cells[n:]):
            doubt = (
                f"{where}: the matrix is not square: it has {n} rows, and {len(filled(cells))} entries here"
            )
            raise Doubt(doubt, {"edges": "if each line is an edge with a weight"})
        values = {cell: entry(cell) if cell or not labelled else 0 for cell in cells[:n]}
        for cell, value in values.items():
            if value is None:
                raise InputError(f"{where}: {cell!r} is not an entry of a 0/1 matrix")
            if value not in (0, 1) and "nonzero" not in reading:
                choices = {
                    "nonzero": "if all but 0 are edges",
                    "edges": "if each line is an edge with a weight",
                }
                raise Doubt(f"{where}: this looks like a matrix, but {cell} is neither 0 nor 1", choices)
        lists.append((at, [label, *(w for w, cell in zip(columns, cells, strict=False) if values[cell])]))
    neighbors = {cells[0]: set(cells[1:]) for _, cells in lists}
    for at, (v, *row) in lists if "undirected" not in reading else ():
        if w := next((w for w in row if v not in neighbors[w]), None):
            doubt = f"{place} {at}: the matrix is not symmetric: it joins {v} to {w}, but not {w} to {v}"
            raise Doubt(doubt, {"undirected": "to join two vertices if either entry does"})
    return from_rows(lists, reading, place)
