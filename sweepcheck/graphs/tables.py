"""Text in rows and columns: an edge list, adjacency lists or a matrix."""

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.adjacency import is_adjacency, require_symmetry
from sweepcheck.graphs.build import NO_VERTICES, Row, from_rows
from sweepcheck.graphs.counts import require_stated_size, split_counts, with_counts
from sweepcheck.graphs.edgelist import edge_rows, named_columns, require_both_ends, require_one_list
from sweepcheck.graphs.formats import Format, quoted
from sweepcheck.graphs.headers import end_columns, names_neighbors
from sweepcheck.graphs.matrix import is_matrix, read_matrix
from sweepcheck.graphs.numbered import headless_lists
from sweepcheck.graphs.preamble import split_preamble
from sweepcheck.graphs.rows import Table, filled, read_table, trimmed
from sweepcheck.graphs.strays import require_labels, require_vertices_first


def _lists(header: list[str] | None, rows: list[Row]) -> list[Row]:
    """Rows as a vertex and its neighbours. A spreadsheet may keep all the neighbours in one cell."""
    lists = [row if "" not in row[1] else (row[0], filled(row[1])) for row in rows]
    if header and names_neighbors(header) and not any(" " in cells[0] for _, cells in lists):
        marks = str.maketrans(",;[]'", "     ")
        split = [(at, [cells[0], *" ".join(cells[1:]).translate(marks).split()]) for at, cells in lists]
        heads = {cells[0] for _, cells in lists}

        def is_one_name(cell: str) -> bool:
            parts = cell.split()
            return all(map(str.isalpha, parts)) and heads.isdisjoint(parts) and min(map(len, parts)) > 1

        return [
            row if all(map(is_one_name, row[1][1:])) else new for row, new in zip(lists, split, strict=True)
        ]
    return lists


def _records(table: Table, header: list[str] | None, rows: list[Row], format: Format) -> list[Row]:
    lists = _lists(header, rows)
    if table.edge_data and any(len(cells) == 1 for _, cells in lists) and format.kind is None:
        at, cells = next(row for row in lists if len(row[1]) == 1)
        raise InputError(f"line {at}: {quoted(cells)} is no edge. Multiline adjacency lists are not read")
    if (table.headed and not format.columns) or format.kind == "adjacency":
        adjacency = True
    elif format.kind == "edges" or table.edge_data or named_columns(header, rows):
        adjacency = False
    elif header and end_columns(header):
        raise format.ask(
            f"line {rows[0][0]}, {quoted(rows[0][1])}, has more columns than the header",
            ("columns=1+2", "if the last is a weight"),
            ("columns=2+3", "if the first numbers the rows"),
        )
    else:
        adjacency = bool(header and names_neighbors(header)) or is_adjacency(lists, format)
    records = lists if adjacency else edge_rows(header, rows, format)
    require_labels(records, format)
    if not (header and end_columns(header)):
        require_vertices_first(records, format)
    if adjacency:
        require_symmetry(records, format)
        return records
    require_both_ends(records, format)
    require_one_list(records, format)
    if format.kind is None and all(len(cells) == 1 for _, cells in rows):
        raise format.ask(
            f"line {rows[0][0]}: {quoted(rows[0][1])} is not an edge, and no other line is",
            ("edges", "if each line is a lone vertex"),
        )
    return records


def read_rows(text: str, format: Format) -> Graph:
    table = read_table(text)
    if not table.rows:
        raise InputError(NO_VERTICES)
    listed = table.headed or table.edge_data
    if format.kind == "matrix" or (format.kind is None and not listed and is_matrix(table.rows)):
        return read_matrix(table.rows, format, spaced=table.spaced)
    header, rows = split_preamble(trimmed(table.rows), format, table.commas)
    if not rows or (len(table.rows) == 1 and "no-header" not in format and end_columns(rows[0][1])):
        raise InputError(f"{NO_VERTICES}: nothing follows the header")
    counts = None
    if not (header and end_columns(header)):
        if format.allows_lists and not listed and (lists := headless_lists(rows, format)):
            return from_rows(lists)
        counts, rows = split_counts(rows, format, table.headed, titled=header is not None)
        rows = trimmed(rows)
    if counts is None:
        records = _records(table, header, rows, format)
        graph = from_rows(records)
        require_stated_size(text.split("\n", rows[0][0] - 1)[:-1], graph, records, format)
        return graph
    if not rows:
        rows = [(counts.line, ["1" if "from-1" in format else "0"])]
        return with_counts(from_rows(rows), counts, 0, format)
    records = _records(table, header, rows, format)
    pairs = len({(cells[0], word) for _, cells in records for word in cells[1:]})
    return with_counts(from_rows(records), counts, pairs, format)
