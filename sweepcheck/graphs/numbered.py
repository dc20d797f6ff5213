"""Formats that count their vertices and number them from 1: DIMACS, Pajek and Matrix Market."""

import io
import re

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.build import SECOND_GRAPH, Row, from_rows, node_names
from sweepcheck.graphs.counts import require_edges
from sweepcheck.graphs.lists import require_symmetry
from sweepcheck.graphs.reading import Doubt, Reading, quoted
from sweepcheck.graphs.rows import ZERO_CHOICES, content_lines, entry, split_words
from sweepcheck.graphs.size import count, require_size

_PROBLEM = re.compile(r"\s*p\s+(?!cnf)[a-z]+\s+(\d+)\s+(\d+)(?!\S)", re.IGNORECASE)


def read_dimacs(text: str, reading: Reading) -> Graph:
    problem = n = m = 0
    rows: list[Row] = []
    for at, line in content_lines(text):
        words = line.split()
        tag = words[0].lower()
        if problem and len(ends := words[tag in ("e", "a") :]) > 1 and ends[0].isdecimal():
            rows.append((at, ends[:2]))
        elif counts := _PROBLEM.match(line):
            if problem:
                raise InputError(f"line {at}: {SECOND_GRAPH}")
            problem, n, m = at, count(counts[1]), count(counts[2])
            require_size(n, m // 2)
        elif not problem and tag not in ("c", "p", "e"):
            reading.leave_out(at, words, "a title")
        elif tag not in ("n", "v", "d", "x") and tag[0] != "c":  # these give weights, places and comments
            wanted = "an edge such as 'e 1 2'" if problem else "'p edge VERTICES EDGES', which comes first"
            raise InputError(f"line {at}: {quoted(words)} is not {wanted}")
    if zero := next((at for at, ends in rows if "0" in ends), 0):
        reading.require("from-0", f"for the vertices 0…{n - 1}", f"line {zero}: DIMACS has no vertex 0")
    graph = from_rows(rows, reading, names=range(n) if "from-0" in reading else range(1, n + 1))
    require_edges(problem, m, rows)
    return graph


def read_pajek(text: str, reading: Reading) -> Graph:
    section, n, side, row = "", 0, 0, 0  # a two-mode network has `side` vertices of the first kind
    nodes, rows = list[dict[str, str]](), list[Row]()
    for at, line in content_lines(text):
        words = split_words(line)
        if words[0].startswith("*"):
            section, row = words[0].lower(), 0
            if not n and (counts := re.match(r"(?i)\s*\*vertices\s+(\d+)\s*(\d*)", line)):
                n, side = count(counts[1]), count(counts[2] or "0")
                require_size(n)
            elif not re.fullmatch(r"\*((edges|arcs)(list)?|matrix)" if n else r"\*network", section):
                raise InputError(f"line {at}: {quoted(words)} is not a section of one Pajek network")
        elif section == "*vertices" and len(nodes) < n:
            nodes.append(dict(zip(("id", "label"), words, strict=False)))
        elif section in ("*edges", "*arcs") and len(words) > 1:
            rows.append((at, words[:2]))
        elif section.endswith("list"):
            rows.append((at, words))
        elif section == "*matrix" and len(words) == n - side:
            row += 1
            rows.append((at, [str(row), *(str(w) for w, x in enumerate(words, side + 1) if entry(x) != 0)]))
        else:
            raise InputError(f"line {at}: {quoted(words)} is not a line of Pajek's {section or '*Vertices'}")
    if row not in (0, side or n):
        raise InputError(f"the matrix has {row} rows, and not {side or n}. Is the file complete?")
    return from_rows(rows, reading, names=node_names(nodes) if len(nodes) == n else range(1, n + 1))


def read_market(text: str, reading: Reading) -> Graph:
    from scipy.io import mminfo, mmread
    from scipy.sparse import coo_array

    # Some collections write the banner with one %.
    data = re.sub(r"(?i)\A(\s*)%+MatrixMarket", "%%MatrixMarket", text).encode()
    try:
        n, columns, entries, layout, _, symmetry = mminfo(io.BytesIO(data))
        require_size(max(n, columns), entries // 2 if layout == "coordinate" else 0)
        if n != columns or not n:
            raise ValueError(f"it has {n} rows and {columns} columns")
        if layout == "array" and symmetry != "general":
            entries = n * (n + (-1 if symmetry == "skew-symmetric" else 1)) // 2
        if sum(1 for _ in content_lines(text)) <= entries:  # scipy would fill half a matrix up with zeros
            raise ValueError(f"it lacks some of its {entries} entries")
        matrix = coo_array(mmread(io.BytesIO(data)))
    except (ValueError, OverflowError) as error:
        raise InputError(f"this is not an adjacency matrix in Matrix Market format: {error}") from None
    if "nonzero" in reading:
        matrix.eliminate_zeros()
    elif "keep-zeros" not in reading and not matrix.data.all():
        raise Doubt("an entry is listed with the value 0, which may mean no edge", ZERO_CHOICES)
    first = 0 if "from-0" in reading else 1
    lists: dict[int, list[str]] = {}
    for v, w in zip(matrix.row.tolist(), matrix.col.tolist(), strict=True):
        lists.setdefault(v + 1, [str(v + first)]).append(str(w + first))
    rows = sorted(lists.items())
    require_symmetry(rows, reading, "row")
    return from_rows(rows, reading, "row", range(first, first + n))
