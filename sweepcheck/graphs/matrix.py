"""Adjacency matrices of 0 and 1, with or without labels on their rows and columns."""

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.build import Row, from_rows
from sweepcheck.graphs.labels import shape
from sweepcheck.graphs.reading import Doubt, Reading, quoted
from sweepcheck.graphs.rows import entry, filled, trimmed

_AS_EDGES = {"edges": "if each line is an edge with a weight"}


def _bits(cells: list[str]) -> bool:
    return all(entry(cell) in (0, 1) for cell in set(cells) - {""})


def _names(rows: list[Row]) -> list[str]:
    """The labels in the first row, if it has a different one for each row below it, and perhaps a corner."""
    names, n = filled(rows[0][1]), len(rows) - 1
    names = names[1:] if len(names) == n + 1 and entry(names[0]) is None else names
    return names if len(set(names)) == len(names) == n > 1 else []


def is_matrix(rows: list[Row]) -> bool:
    """Whether the rows are mostly 0 and 1, or repeat their labels above, or are a square with 0 diagonal."""
    last = [filled(cells) for _, cells in rows[-20:]]
    # A long row may have a label at its start, and a total or a remark at its end.
    bits = sum(len(c) > 2 and _bits(c[len(c) > 3 : len(c) - (len(c) > 4)]) for c in last)
    if bits > 1 and (2 * bits > len(last) or _bits(last[-1] + last[-2])):
        return True
    for top in (rows[i:] for i in range(min(len(rows), 20)) if len(rows[i][1]) >= len(rows) - i - 1):
        if (names := _names(top)) and set(names) == {"".join(filled(cells)[:1]) for _, cells in top[1:]}:
            return all(len(c) > len(names) and None not in map(entry, filled(c)[1:]) for _, c in top[1:])
    n = len(last[-1]) if last else 0
    return len(rows) >= n > 2 and all(len(c) >= n and entry(c[i]) == 0 for i, (_, c) in enumerate(rows[-n:]))


def _split_top(rows: list[Row], reading: Reading, spaced: bool) -> tuple[list[str], list[Row]]:
    """The labels of the columns, if there are any, and the rows of the matrix."""
    for at, cells in rows[:-1][:20] if "no-header" not in reading else ():
        words = filled(cells)
        if (names := _names(rows)) and not _names(rows[1:]):
            worded = spaced and len(set(map(shape, names))) > 1 and "header" not in reading
            if worded and len(rows[1][1]) == len(names):
                choices = {"header": "if it names them", f"skip={at}": "if it is a title"}
                raise Doubt(f"line {at}, {quoted(words)}, may name the vertices or be a title", choices)
            return names, trimmed(rows[1:])
        if _bits(words) or (words[2:] and None not in map(entry, words[-2:])):
            break
        if words[0].isdecimal() and not words[2:] and words[0] != str(len(_names(rows[1:]) or rows[1:])):
            raise InputError(f"line {at} counts {words[0]} vertices, but {len(rows) - 1} rows follow")
        reading.leave_out(at, words, "a title")
        rows = trimmed(rows[1:])
    return [], rows


def read_matrix(rows: list[Row], reading: Reading, place: str, spaced: bool = False) -> Graph:
    columns, rows = _split_top(rows, reading, spaced)
    if "header" in reading and not (columns or reading.notes):
        raise InputError("the matrix has no header")
    n, heads = len(rows), ["".join(cells[:1]) for _, cells in rows]
    # The rows have labels if they have a cell to spare, and those cells all differ.
    labelled = len(set(heads)) == n and all(len(cells) > n for _, cells in rows)
    labelled = labelled and (set(heads) == set(columns) or not _bits(heads))
    labels = heads if labelled else columns or [str(v + ("from-1" in reading)) for v in range(n)]
    columns = columns if set(columns) == set(labels) else labels
    lists = {}
    for label, (at, cells) in zip(labels, rows, strict=True):
        cells, where = cells[labelled:], f"{place} {at}"
        if len(cells) < n or any(cells[n:]):
            doubt = (
                f"{where}: the matrix is not square: it has {n} rows, and {len(filled(cells))} entries here"
            )
            raise Doubt(doubt, _AS_EDGES)
        values = {cell: entry(cell) if cell or not labelled else 0 for cell in cells[:n]}
        for cell, value in values.items():
            if value is None:
                raise InputError(f"{where}: {cell!r} is not an entry of a 0/1 matrix")
            if value not in (0, 1) and "nonzero" not in reading:
                choices = {"nonzero": "if all but 0 are edges"} | _AS_EDGES
                raise Doubt(f"{where}: this looks like a matrix, but {cell} is neither 0 nor 1", choices)
        lists[label] = at, {w: None for w, cell in zip(columns, cells, strict=False) if values[cell]}
    for v, (at, row) in lists.items():
        if w := next((w for w in row if v not in lists[w][1]), None):
            doubt = f"{place} {at}: the matrix is not symmetric: it joins {v} to {w}, but not {w} to {v}"
            reading.require("undirected", "to join two vertices if either entry does", doubt)
    return from_rows([(at, [v, *row]) for v, (at, row) in lists.items()], reading, place)
