"""The titles and the header row that stand above a list of edges or of neighbours."""

import re

from sweepcheck.graphs.build import Row
from sweepcheck.graphs.labels import is_number, shape
from sweepcheck.graphs.reading import Doubt, Reading, quoted
from sweepcheck.graphs.rows import filled, trimmed

_THING = "(?:node|vertex|point|end|endpoint|id|name|label|頂点|ノード)"
_ENDS = [
    rf"{_THING}?(?:source|src|from|start|origin|tail|parent|始点|起点|von|origen){_THING}*|{_THING}+[1au]",
    rf"{_THING}?(?:target|tgt|dst|dest|destination|to|end|head|child|終点|终点|nach|destino){_THING}*|{_THING}+[2bv]",
]
# Names for the two ends that could as well be labels: `u v`, `V1 V2`, `City A, City B`.
_TWINS = re.compile(r"u,v|i,j|([vx]|\D{2,})1,(?:\1)2|(\w{3,}[ _])a,\2b")
_CAPTION = "graph|edges?|edgelist|vertices|nodes|table|figure"
NEIGHBORS = "(?:neighbou?r|adj|隣接).*"
WEIGHT = "weights?|w|wt|value|count|freq|cost|distance|length|adjacent|connected|重み"


def columns_named(pattern: str, names: list[str]) -> list[int]:
    """The columns that have one of these names, whatever its case and punctuation."""
    plain = (re.sub(r"[\W_]", "", name[:40].lower()) for name in names[:100])
    return [i for i, name in enumerate(plain) if re.fullmatch(pattern, name)]


def end_columns(names: list[str]) -> list[int]:
    """The two columns that a header gives to the ends of an edge, or none."""
    columns = [i for end in _ENDS for i in columns_named(end, names)[:1]]
    return columns if len(set(columns)) == 2 else []


def recurs(words: list[str], cells: list[str], rows: list[Row]) -> bool:
    """Whether another row has one of the words. Copies do not count: joined files repeat their header."""
    wanted = set(words)
    return any(not wanted.isdisjoint(other) and other != cells for _, other in rows)


def _is_heading(cells: list[str], rows: list[Row]) -> bool | None:
    """True for a title or a header, False for data, and None where the row could be either."""
    words, sample = filled(cells), [filled(c) for _, c in rows[len(rows) // 2 :][-50:] if c != cells]
    if not cells[0] and words[1:] and all(other[0] for _, other in rows[1:]):
        return True  # the empty corner above a column of row numbers
    # A row that can be an edge is one, but `Graph A` or `Table 1` is more likely a caption.
    as_data = None if columns_named(_CAPTION, words[:1]) and not recurs(words[:1], cells, rows) else False
    if any(map(is_number, words[:2])) or words[0].replace(" ", "").isdecimal():
        return as_data
    numeric = [i for i in range(3) if 2 * sum(len(c) > i and is_number(c[i]) for c in sample) > len(sample)]
    if 2 in numeric and 2 in columns_named(WEIGHT, words[:3]):
        return True
    twins, ends = _TWINS.fullmatch(",".join(words[:2]).lower()), [words[i] for i in end_columns(words)]
    if recurs(ends or words[:2], cells, rows):
        return None if ends and not twins else as_data
    if any(not is_number(words[i]) for i in numeric if i < len(words)):
        return True  # words above numbers
    shapes = {shape(word) for other in sample for word in other}
    if twins or ends or 1 in columns_named(f"{NEIGHBORS}|{WEIGHT}", words[:2]):
        return None if shape((ends or words)[0]) in shapes else True
    if words[1:]:
        return as_data
    # One cell is a title if it is a phrase, and has nothing in common with the labels.
    phrase = " " in words[0] and " " not in "".join(shapes)
    return True if phrase and not recurs(words[0].split()[:2], cells, rows) else None


def split_header(rows: list[Row], reading: Reading) -> tuple[list[str], list[Row]]:
    """The names of the columns, if there are any, and the rows of data."""
    header: list[str] = []
    # Whatever stands above a row that names the two ends is no edge.
    likely = (row for i, row in enumerate(rows) if i < 20 or row[1][0].lower() in ("source", "from"))
    line, names = next((row for row in likely if end_columns(row[1])), (0, []))
    line = 0 if "no-header" in reading or (line > rows[0][0] and recurs(filled(names), names, rows)) else line
    asked = "header" in reading
    for i, (at, cells) in enumerate(rows[:20] if "no-header" not in reading else ()):
        words = filled(cells)
        if at < line and (i == 19 or is_number(words[0]) or recurs(words[:1], cells, rows)):
            choices = {f"skip={line - 1}": "to start at the header", "no-header": "if every line is data"}
            raise Doubt(f"line {at} looks like data, but stands above the header on line {line}", choices)
        verdict = asked or at < line or _is_heading(cells, rows)
        if verdict is False or not (rows[1:] or end_columns(cells)):
            break
        if verdict is None:
            choices = {"header" if i == 0 and words[1:] else f"skip={at}": "to leave it out"}
            choices[f"no-header,skip={at - 1}" if i else "no-header"] = "to read it"
            raise Doubt(f"line {at}, {quoted(words)}, may be a title, a header or part of the graph", choices)
        is_header = at >= line and 1 < len(words) <= len(rows[-1][1])
        header, rows, asked = cells, rows[1:], asked and (at < line or not words[1:])
        reading.leave_out(at, words, "a header" if is_header else "a title")
        if end_columns(header):
            reading.leave_out_lines([at for at, cells in rows if cells == header], "the header again")
            return header, [row for row in rows if row[1] != header]
    return header, trimmed(rows)
