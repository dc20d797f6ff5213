"""Text in rows and columns: an edge list, adjacency lists or a matrix."""

import re
from itertools import pairwise

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.build import NO_VERTICES, Row, from_rows, words_of
from sweepcheck.graphs.counts import from_counted, require_stated_size, split_counts
from sweepcheck.graphs.headers import (
    NEIGHBORS,
    SERIAL,
    WEIGHT,
    columns_named,
    end_columns,
    recurs,
    split_header,
)
from sweepcheck.graphs.lists import decorated_lists, headless_lists, is_symmetric, require_symmetry
from sweepcheck.graphs.matrix import entry, is_matrix, read_matrix
from sweepcheck.graphs.reading import Doubt, Reading, quoted
from sweepcheck.graphs.rows import COMMENT, ZERO_CHOICES, Table, filled, split_table, trimmed
from sweepcheck.graphs.strays import require_labels, require_lone_vertices


def _is_gapless(words: set[str]) -> bool:
    """Whether the words are 0, 1, 2, … or 1, 2, 3, … with none missing."""
    return all(str(number + ("0" not in words)) in words for number in range(len(words)))


def _are_whole_lists(rows: list[Row]) -> bool:
    """Whether each vertex has one row, and each edge is in both rows or, as networkx writes it, the first."""
    place = {cells[0]: i for i, (_, cells) in enumerate(rows)}
    if len(place) < len(rows) or not any(filled(cells)[1:] for _, cells in rows):
        return False
    forward = all(place.get(w, -1) > place[cells[0]] for _, cells in rows for w in filled(cells[1:]))
    return forward or is_symmetric((at, filled(cells)) for at, cells in rows)


def _end_columns(header: list[str], rows: list[Row], reading: Reading) -> list[int]:
    """The two columns that hold the ends of each edge, or none if the rows are lists of neighbours."""
    if reading.columns or reading.kind == "adjacency":
        return reading.columns
    wide = [(at, filled(cells)) for at, cells in rows if len(cells) > 2 and any(cells[2:])]
    counting = all(cells[0] == str(i) for i, (_, cells) in enumerate(rows, rows[0][1][0] == "1"))
    # R writes a column of row numbers, and leaves it out of the header.
    shifted = counting and bool(wide) and len(header) == len(wide[0][1]) - 1
    if end_columns(header) and not shifted:
        return end_columns(header)
    if reading.kind is None and _are_whole_lists(rows):
        return []
    if not wide or 2 in columns_named(WEIGHT, header):
        return [0, 1]
    if len(filled(header[1:])) > 1 and columns_named(SERIAL, header[:1]):
        return [1, 2]
    if reading.kind == "edges":
        return [0, 1]
    lists = [filled(cells) for _, cells in rows]
    ends, extras = {w for cells in lists for w in cells[:2]}, {w for cells in lists for w in cells[2:]}
    seconds, thirds = ({cells[i] for _, cells in wide if cells[i:]} for i in (1, 2))
    even = len(set(map(len, lists)) - {1}) == 1
    may_list = len({cells[0] for cells in lists}) == len(rows) and all(len(set(c)) == len(c) for c in lists)
    if may_list and wide[1:] and not even and _is_gapless(ends | extras):
        if all(int(v) < int(w) for cells in lists for v, w in pairwise(cells)):
            return []  # each edge is listed from its smaller end
    elif None not in map(entry, thirds):
        # The third column holds weights, unless it could as well hold vertices.
        if not (all(map(str.isdecimal, thirds)) and any(map(str.isdecimal, ends))):
            return [0, 1]
        numbered = counting and len(thirds) > 1 and all(len(set(cells[1:3])) == 2 for _, cells in wide)
        numbered = numbered and (shifted or _is_gapless(seconds | thirds) or not _is_gapless(ends))
        if even and not numbered and (not may_list or _is_gapless(ends) > _is_gapless(ends | extras)):
            return [0, 1]
    at, cells = wide[0]
    choices = {"edges": "if each line starts with an edge", "adjacency": "if it lists neighbours"}
    if even:
        choices |= {f"columns={pair}": f"if columns {pair} hold the ends" for pair in ("2+3", "1+3")}
    elif len(wide) == 1 and at == rows[0][0]:
        choices[f"skip={at}"] = "if this line is a title"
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
        ends = [cells[i] for i in columns if i < len(cells) and cells[i]]
        if len(ends) < 2 and (not ends or any(map(entry, cells[max(columns) + 1 :]))):
            if not ends or "any-labels" not in reading:
                choice = {"any-labels": "if the line only names a vertex"}
                raise Doubt(f"line {at}: {quoted(cells)} lacks an end of its edge, or is a total", choice)
        elif weights and weights[0] < len(cells) and entry(cells[weights[0]]) == 0 and len(ends) == 2:
            if "nonzero" in reading:
                reading.leave_out(at, cells, "an edge of weight 0")
                edges.append((at, ends[:1]))
                ends = ends[1:]
            elif "keep-zeros" not in reading:
                raise Doubt(
                    f"line {at}: {quoted(ends)} has the weight 0, which may mean no edge", ZERO_CHOICES
                )
        edges.append((at, ends))
    return edges


def _records(table: Table, header: list[str], rows: list[Row], reading: Reading) -> list[Row]:
    """Each row as a vertex and some of its neighbours."""
    listed = table.separator == ":" or 1 in columns_named(NEIGHBORS, header)
    columns = reading.columns if listed and reading.kind != "edges" else _end_columns(header, rows, reading)
    if columns:
        records = _edges(header, rows, columns, reading)
        require_labels(records, reading)
        if "nonzero" not in reading:
            require_lone_vertices(records, reading)
        return records
    # A spreadsheet may keep all the neighbours in one cell.
    heads = {cells[0] for _, cells in rows} if header else set()
    split = {
        cell: re.findall(r"[^\s,;\[\]']+", cell) for cell in words_of(rows) if heads and cell not in heads
    }
    split = {cell: parts for cell, parts in split.items() if heads.issuperset(parts)}
    records = [(at, [w for cell in filled(cells) for w in split.get(cell, [cell])]) for at, cells in rows]
    require_labels(records, reading)
    require_symmetry(records, reading)
    return records


def _note_edge_rows(table: Table, records: list[Row], reading: Reading) -> None:
    """Say so where the first row may have been meant as a header, or the last as a footer."""
    (at, first), (end, last) = records[0], records[-1]
    if at == table.rows[0][0] and len(first) == 2 and len(records) > 1 and not table.all_data:
        pandas = first == ["0", "1"] and table.separator in ",;\t"
        strange = entry(first[0]) is None and not recurs(first, records[0], records)
        if (pandas or strange) and "no-header" not in reading:
            advice = "Give --graph-format header if it names the columns."
            reading.notes.append(
                f"Read line {at}, {quoted([table.separator.join(first)])}, as an edge. {advice}"
            )
    if (
        len(last) == 1
        and table.separator != ":"
        and "nonzero" not in reading
        and not recurs(last, records[-1], records)
    ):
        reading.notes.append(f"Read line {end}, {quoted(last)}, as a lone vertex.")


def read_table(text: str, reading: Reading) -> Graph:
    if any(mark in text for mark in ("#", "%", "//", "sep=", "---", "===", "```")):
        comments = [at for at, line in enumerate(text.split("\n"), 1) if COMMENT.match(line)]
        reading.leave_out_lines(comments, "comments" if comments[1:] else "a comment")
    may_list = reading.kind in (None, "adjacency") and "header" not in reading and "counts" not in reading
    if may_list and (lists := decorated_lists(text)):
        return from_rows(lists, reading)
    table = split_table(text)
    if not table.rows:
        raise InputError(NO_VERTICES)
    colons = table.separator == ":"
    if reading.kind == "matrix" or (reading.kind is None and not colons and is_matrix(table.rows)):
        return read_matrix(table, reading)
    header, rows = split_header(table, reading)
    if not rows:
        raise InputError(f"{NO_VERTICES}: nothing follows the header")
    above, counts = "\n".join(text.split("\n", rows[0][0] - 1)[:-1]), None
    if bipartite := re.match(r"\s*%\s*bip\b", above):
        reading.notes.append(
            "KONECT numbers each side from 1, so the vertices are named L1, L2, … and R1, R2, …."
        )
        rows = [
            (at, [side + v for side, v in zip("LR", cells, strict=False)] + cells[2:]) for at, cells in rows
        ]
    if not (end_columns(header) or table.all_data or bipartite):
        if may_list and not colons and (lists := headless_lists(rows, reading)):
            return from_rows(lists, reading)
        whole = may_list and filled(rows[0][1])[1:] and not colons and _are_whole_lists(rows)
        if "no-header" not in reading and not whole:
            counts, rows = split_counts(rows, reading, colons, titled=rows[0][0] > table.rows[0][0])
    records = _records(table, header, trimmed(rows), reading) if rows else []
    if counts:
        return from_counted(records, counts, reading)
    graph = from_rows(records, reading)
    require_stated_size(above, graph, sum(len(cells) - 1 for _, cells in records))
    _note_edge_rows(table, records, reading)
    return graph
