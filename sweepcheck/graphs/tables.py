"""Text in rows and columns: an edge list, adjacency lists or a matrix."""

import re

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.build import NO_VERTICES, Row, from_rows
from sweepcheck.graphs.counts import from_counted, require_stated_size, split_counts
from sweepcheck.graphs.headers import NEIGHBORS, WEIGHT, columns_named, end_columns, recurs, split_header
from sweepcheck.graphs.inline import DASH, is_inline
from sweepcheck.graphs.lists import are_ascending_lists, are_whole_lists, headless_lists, require_symmetry
from sweepcheck.graphs.matrix import is_matrix, read_matrix
from sweepcheck.graphs.reading import Doubt, Reading, quoted
from sweepcheck.graphs.rows import ZERO_CHOICES, entry, filled, split_table
from sweepcheck.graphs.strays import require_labels


def _end_columns(header: list[str], rows: list[Row], reading: Reading, dashed: bool) -> list[int]:
    """The two columns that hold the ends of each edge, or none if the rows are lists of neighbours."""
    wide = [(at, filled(cells)) for at, cells in rows if any(cells[2:])]
    distinct = len({cells[0] for _, cells in rows}) == len(rows)  # as in lists, or with row numbers
    # R writes a column of row numbers, and leaves it out of the header. pandas leaves its name empty.
    shifted = distinct and bool(wide) and len(header) == len(wide[0][1]) - 1
    if reading.columns or (end_columns(header) and not shifted):
        return reading.columns or end_columns(header)
    first = int(len(header) > 2 and not header[0])
    facts = columns_named(f"{WEIGHT}|label|colou?r|degree|type", header)
    if facts and facts[0] < first + 2:
        pairs = [[i for i in range(first, len(header)) if i not in facts][:2], [first, first + 1]]
        choices = {f"columns={p[0] + 1}+{p[1] + 1}": "if these columns hold the ends" for p in pairs if p[1:]}
        raise Doubt(f"the column {header[facts[0]]!r} seems to hold no end of an edge", choices)
    if not reading.kind and not first and are_whole_lists(rows):
        return []
    if not wide or reading.kind or first or (2 in columns_named(WEIGHT, header) and not shifted):
        return [first, first + 1]
    even = len({len(filled(cells)) for _, cells in rows} - {1}) == 1 and not dashed
    # Numbers in the third column are weights, unless they could as well be vertices.
    if even and not shifted and all(cells[2:] and entry(cells[2]) is not None for _, cells in wide):
        unlike = (v == w or entry(v) is None or v.isdecimal() > w.isdecimal() for _, (_, v, w, *_) in wide)
        if not distinct or any(unlike):
            return [0, 1]
    if distinct and not even and wide[1:] and are_ascending_lists(rows):
        return []
    at, cells = wide[0]
    choices = {"edges": "if each line starts with an edge", "adjacency": "if it lists neighbours"}
    if even:
        choices |= {f"columns={pair}": f"if columns {pair} hold the ends" for pair in ("2+3", "1+3")}
    elif len(wide) == 1 and at == rows[0][0]:
        choices[f"skip={at}"] = "if this line is a title"
    choices |= {"inline": "if each dash is an edge"} if dashed else {}
    raise Doubt(f"line {at}, {quoted(cells)}, has more than the two ends of an edge", choices)


def _edges(header: list[str], rows: list[Row], columns: list[int], reading: Reading) -> list[Row]:
    """Each row cut down to its two ends, or to one vertex where the other end is left empty."""
    width = max(len(cells) for _, cells in rows)
    if reading.columns and max(columns) >= width:
        raise InputError(f"there is no column {max(columns) + 1}: the rows have {width}")
    if width <= 2:
        return [row if "" not in row[1] else (row[0], filled(row[1])) for row in rows]
    weights = [i for i in columns_named(WEIGHT, header) or [2] * (width == 3) if i not in columns][:1]
    edges = []
    for at, cells in rows:
        if not (ends := [cells[i] for i in columns if i < len(cells) and cells[i]]):
            raise InputError(f"line {at}: {quoted(cells)} has neither end of an edge")
        if len(ends) < 2 and any(map(entry, cells[max(columns) + 1 :])):
            doubt = f"line {at}: {quoted(cells)} lacks an end of its edge, or is a total"
            reading.require("any-labels", "if the line only names a vertex", doubt)
        elif ends[1:] and any(entry(cells[i]) == 0 for i in weights if i < len(cells)):
            if "nonzero" in reading:
                reading.leave_out(at, cells, "an edge of weight 0")
                edges.append((at, [ends.pop()]))
            elif "keep-zeros" not in reading:
                raise Doubt(f"line {at}: {quoted(ends)} has the weight 0, so it may be no edge", ZERO_CHOICES)
        edges.append((at, ends))
    return edges


def _records(header: list[str], rows: list[Row], separator: str, reading: Reading) -> list[Row]:
    """Each row as a vertex and some of its neighbours."""
    marked = separator == ":" or 1 in columns_named(NEIGHBORS, header)
    listed = not rows or reading.kind == "adjacency" or (marked and not reading.kind)
    columns = [] if listed else _end_columns(header, rows, reading, separator == "-")
    if columns:
        records = _edges(header, rows, columns, reading)
    else:
        records = require_symmetry([(at, filled(cells)) for at, cells in rows], reading)
    require_labels(records, reading, lists=not columns or "nonzero" in reading)
    return records


def _note_doubtful_rows(rows: list[Row], header: list[str], separator: str, reading: Reading) -> None:
    """Say so where the first row may have been meant as a header, or the last as a footer."""
    (at, first), (end, last) = rows[0], rows[-1]
    pandas = first == ["0", "1"] and separator in ",;\t"
    doubtful = pandas or (entry(first[0]) is None and not recurs(filled(first), first, rows))
    if doubtful and rows[1:] and len(filled(first)) > 1 and not header and "no-header" not in reading:
        note = f"Read line {at}, {quoted([separator.join(filled(first))])}, as an edge."
        reading.notes.append(f"{note} Give --graph-format header if it names the columns.")
    if len(last) == 1 and not recurs(last, last, rows):
        reading.notes.append(f"Read line {end}, {quoted(last)}, as a lone vertex.")


def read_table(text: str, reading: Reading) -> Graph:
    rows, separator = split_table(text, reading)
    dashes = separator != "-" and all(is_inline(cells[0]) for _, cells in rows) and is_inline(text)
    if dashes and not reading.kind:
        choices = {"inline": "if each dash is an edge", "edges": "if each line is"}
        raise Doubt("the dashes may be edges, or parts of labels", choices)
    if reading.kind == "matrix" or (not reading.kind and separator != ":" and is_matrix(rows)):
        return read_matrix(rows, reading, "line", separator == " ")
    header, rows = split_header(rows, reading) if rows else ([], [])
    if not rows:
        raise InputError(NO_VERTICES + ": nothing follows the header" * bool(header))
    at, counts = rows[0][0], list[int]()
    *above, first, _ = text.split("\n", at)
    if re.match(r"\s*%\s*bip\b", text):
        reading.notes.append("KONECT numbers each side from 1, so they are named L1, L2, … and R1, R2, ….")
        rows = [(at, [*map(str.__add__, "LR", cells), *cells[2:]]) for at, cells in rows]
    # Counts, and lists without their vertices, are bare numbers.
    if "counts" in reading or not (end_columns(header) or re.search(f":|{DASH}", first.partition("#")[0])):
        if reading.kind != "edges" and (lists := headless_lists(rows, reading)):
            return from_rows(lists, reading)
        counts, rows = split_counts(rows, reading)
    records = _records(header, rows, separator, reading)
    if counts:
        return from_counted(records, reading, at, *counts)
    graph = from_rows(records, reading)
    require_stated_size("\n".join(above), graph, sum(len(cells) - 1 for _, cells in records))
    _note_doubtful_rows(rows, header, separator, reading)
    return graph
