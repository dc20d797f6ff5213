"""The titles and the header row that stand above a list of edges or of neighbours."""

import re
from itertools import islice

from sweepcheck.graphs.build import Row
from sweepcheck.graphs.labels import is_number, shape
from sweepcheck.graphs.reading import Doubt, Reading, quoted
from sweepcheck.graphs.rows import Table, filled, trimmed

_FIRST = "source|src|from|start|origin|tail|parent|始点|起点|von|origen"
_SECOND = "target|tgt|trg|dst|dest|destination|to|end|head|child|終点|终点|nach|destino"
_THING = "(?:node|vertex|point|end|endpoint|id|name|label|頂点|ノード)"
_ENDS = [
    rf"{_THING}?(?:{role}){_THING}{{0,2}}|{_THING}{{1,2}}[{rank}]"
    for role, rank in ((_FIRST, "1au"), (_SECOND, "2bv"))
]
# Names for the two ends that could as well be labels: `u v`, `V1 V2`, `City A, City B`.
_TWINS = re.compile(r"u,v|i,j|([vx]|\D{2,})1,(?:\1)2|(\w{3,}[ _])a,\2b")
_CAPTION = "graph|edges?|edgelist|vertices|nodes|table|figure"
NEIGHBORS = "(?:neighbou?r|adj|隣接).*"
WEIGHT = "weights?|w|wt|value|count|freq|cost|adjacent|connected|重み"
SERIAL = "|id|index|idx|no|nr|row|edge|edgeid|unnamed0|番号"


def columns_named(pattern: str, names: list[str]) -> list[int]:
    """The columns that have one of these names, whatever its case and punctuation."""
    return [
        i for i, name in enumerate(names[:100]) if re.fullmatch(pattern, re.sub(r"[\W_]", "", name.lower()))
    ]


def end_columns(names: list[str]) -> list[int]:
    """The two columns that a header gives to the ends of an edge, or none."""
    columns = [i for end in _ENDS for i in columns_named(end, names)[:1]]
    return columns if len(set(columns)) == 2 else []


def recurs(words: list[str], row: Row, rows: list[Row]) -> bool:
    """Whether another row has one of the words. Copies do not count: joined files repeat their header."""
    return any(word in cells and cells != row[1] for word in words for _, cells in rows)


def _is_heading(row: Row, below: list[Row], lists: bool) -> bool | None:
    """True for a title or a header, False for data, and None where the row could be either."""
    words = filled(row[1])
    sample = [filled(cells) for _, cells in below[len(below) // 2 :][-50:] if cells != row[1]]
    if not row[1][0] and len(words) > 1 and all(cells[0] for _, cells in below):
        return True  # the empty corner above a column of row numbers
    texts = [word for word in words if not is_number(word) and not word.replace(" ", "").isdecimal()]
    if not set(words[:2]) & set(texts):
        # pandas numbers the columns that have no names.
        return (
            None
            if words[:2] == ["0", "1"] and not any(is_number(w) for c in sample for w in c[:2])
            else False
        )
    numeric = [i for i in range(3) if 2 * sum(len(c) > i and is_number(c[i]) for c in sample) > len(sample)]
    if 2 in numeric and 2 in columns_named(WEIGHT, words):
        return True
    twins = _TWINS.fullmatch(",".join(words[:2]).lower())
    ends = [words[i] for i in end_columns(words)] or [word for word in words[:2] if word in texts]
    if recurs(ends, row, below):
        captioned = columns_named(_CAPTION, words[:1]) and not recurs(words[:1], row, below)
        return None if captioned or (end_columns(words) and not twins) else False
    if len(texts) >= min(len(words), 2) and any(i < len(words) and words[i] in texts for i in numeric):
        return True  # words above numbers
    if twins or end_columns(words) or 1 in columns_named(NEIGHBORS, words):
        return None if shape(ends[0]) in {shape(word) for cells in sample for word in cells} else True
    if len(words) == 1 and " " in words[0] and not any(" " in word for cells in sample for word in cells):
        return None if len(parts := words[0].split()) == 2 and recurs(parts, row, below) else True
    if lists:
        return row[1][-1] != "" or (len(words) == 1 and bool(columns_named(_CAPTION, words)))
    if columns_named(_CAPTION, words[:1]):
        return True if len(words) != 2 else None
    return None if len(words) == 1 else False


def _named_row(rows: list[Row]) -> int:
    """Where a header stands that names the two ends, or 0. Only titles may stand above it."""
    likely = (i for i, (_, cells) in enumerate(rows) if i < 20 or cells[0].lower() in ("source", "from"))
    named = next((i for i in islice(likely, 25) if end_columns(rows[i][1])), 0)
    if not named or recurs(filled(rows[named][1]), rows[named], rows):
        return 0
    for at, cells in rows[:named]:
        if is_number(first := filled(cells)[0]) or recurs([first], (at, cells), rows):
            line = rows[named][0]
            choices = {f"skip={line - 1}": "to start at the header", "no-header": "if every line is data"}
            raise Doubt(f"line {at} looks like data, but stands above the header on line {line}", choices)
    return named


def split_header(table: Table, reading: Reading) -> tuple[list[str], list[Row]]:
    """The names of the columns, if there are any, and the rows of data."""
    rows, asked = table.rows, "header" in reading
    if "no-header" in reading or (table.all_data and not asked):
        return [], rows
    header: list[str] = []
    named = _named_row(rows)
    for i, row in enumerate(table.rows[: named + 20]):
        at, words = row[0], filled(row[1])
        verdict = asked or i < named or _is_heading(row, rows[1:], table.separator == ":")
        if verdict is False or not (rows[1:] or end_columns(words)):
            break
        if verdict is None:
            choices = {"header" if i == 0 and words[1:] else f"skip={at}": "to leave it out"}
            choices[f"no-header,skip={at - 1}" if i else "no-header"] = "to read it"
            raise Doubt(f"line {at}, {quoted(words)}, may be a title, a header or part of the graph", choices)
        header, rows, asked = row[1], rows[1:], asked and (len(words) < 2 or i < named)
        reading.leave_out(at, words, "a header" if 1 < len(words) <= len(table.rows[-1][1]) else "a title")
        if end_columns(header):
            # Joined files repeat their header.
            reading.leave_out_lines([at for at, cells in rows if cells == header], "the header again")
            rows = [row for row in rows if row[1] != header]
            break
    margin = len(rows[0][1]) - len((rows := trimmed(rows))[0][1]) if rows else 0
    return header[margin:], rows
