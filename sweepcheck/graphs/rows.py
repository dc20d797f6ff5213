"""Text as rows of cells: comments, blank lines, separators and quotes are dealt with here."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from exact.errors import InputError
from sweepcheck.graphs.build import Row
from sweepcheck.graphs.inline import DASH

Line = tuple[int, str]

ZERO_CHOICES = {"keep-zeros": "if it is an edge all the same", "nonzero": "to leave such edges out"}
# A spreadsheet's errors, such as #REF!, are no comments. The line under a Markdown header is one.
COMMENT = re.compile(r"""[\s,;"]*+(?:#(?![A-Z/0]+[!?]|N/A)|%|//|```|sep=|[ |:+]*+[-=]{3}[-= |:+]*+$)""")
_REMARK = re.compile(r"[ \t](?:#|//)(?: .*)?$|(?<=\d)[ \t]+#[^\W\d].*$", re.MULTILINE)
_EDGE_DATA = re.compile(r"""(?<![:=])[ \t,;|]\{(?:['"].*)?\}[ \t]*$""", re.MULTILINE)  # networkx's {…}
_WORD = re.compile(r'"([^"]*)"(?!\S)|(\([^()]*\)(?!\S)|\S+)')
_LIST = re.compile(r"""\s*+("[^"]*"|[^:：,;\t"]+?) *(?::(?!\S)|：|(?<!<)->|→)(.*)|\s*+(\w+):([^:/]+)""")
_NAME = r"[^\W\d][\w.'’]*+(?:[ -][^\W\d][\w.'’]*+)*+"
_DASHED = re.compile(rf"\s*+(?:(\w+){DASH}(\w+)|({_NAME}|\w+)\s++{DASH}\s++({_NAME}|\w+))[\s,;]*+")
_PACKED = re.compile(r"\s*+[01]{3,}\s*")  # a row of a matrix, as nauty prints it
_MARKS = "\t;,|，、"


class Table(NamedTuple):
    rows: list[Row]
    separator: str  # a colon stands for rows written `vertex: neighbours`
    all_data: bool = False  # networkx wrote the rows, so none is a header


def content_lines(text: str) -> Iterator[Line]:
    """The numbered lines that are neither blank nor comments."""
    for at, line in enumerate(text.split("\n"), 1):
        if line[:1].isdecimal() or (line.strip() and not COMMENT.match(line)):
            yield at, line


def filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell] if "" in cells else cells


def split_words(line: str) -> list[str]:
    """Split at spaces, except in quotes and in the brackets of a tuple."""
    if '"' not in line and "(" not in line:
        return line.split()
    return [inner or word for inner, word in _WORD.findall(line)]


def _separator(lines: list[Line]) -> str:
    """The first of the separators that most lines have. Single words, and a title, have no say."""
    sample = [line.strip(_MARKS + " ") for _, line in lines[:: len(lines) // 200 + 1]]
    sample = [line for line in sample if not line.isalnum()]
    sample = sample[1:] or sample
    for mark, pattern in ("-", _DASHED), (":", _LIST):
        if 2 * sum(bool(pattern.fullmatch(line)) for line in sample) > len(sample):
            return mark
    # Quotes and tuples hide their marks, and the comma in `a b 0,5` is a decimal point.
    sample = [re.sub(r'"[^"]*"|\([^()]*\)|^[^\s,]+ [^\s,]+ -?\d+,\d+$', "x", line) for line in sample]
    found = (mark for mark in _MARKS if 0 < len(sample) <= 2 * sum(mark in line for line in sample))
    return next(found, " ")


def _csv(lines: list[Line], separator: str) -> list[Row]:
    tidy = (line.replace(f'" {separator}', f'"{separator}').rstrip(" ") + "\n" for _, line in lines)
    reader = csv.reader(tidy, delimiter=separator, skipinitialspace=True, strict=True)
    rows, done = [], 0
    try:
        for cells in reader:
            rows.append((lines[done][0], [cell.strip() for cell in cells]))
            done = reader.line_num
    except csv.Error:
        raise InputError(
            f"line {lines[done][0]}: a quotation mark is left open, or is inside a cell"
        ) from None
    return rows


def _lists(lines: list[Line]) -> list[Row]:
    """Rows written `vertex: neighbours`. Each ends in an empty cell, which tells it from a title or counts."""
    parts = [(at, line, list(filter(None, _LIST.split(line.strip())))) for at, line in lines]
    rests = {rest.strip() for _, _, (_, *rest_of) in parts for rest in rest_of}
    # Where vertices have names with spaces, only commas part the neighbours.
    spaced = any(
        " " in head and (i or head in rests) for i, (_, _, (head, *rest)) in enumerate(parts) if rest
    )
    word = re.compile(r'"[^"]*"|[^,;]+' if spaced else r'"[^"]*"|[^\s,;，、]+')
    rows = []
    for at, line, (head, *rest) in parts:
        cells = [head, *word.findall("".join(rest).strip(" \t;[]{}")), ""]
        rows.append((at, [cell.strip(' "') for cell in cells] if head != line.strip() else split_words(line)))
    return rows


def split_table(text: str) -> Table:
    text = _REMARK.sub("", text) if "#" in text or "//" in text else text
    text, marked = _EDGE_DATA.subn("", text) if "{" in text else (text, 0)
    lines = list(content_lines(text))
    separator = _separator(lines)
    if len(lines) > 2 and all(_PACKED.fullmatch(line) for _, line in lines[-3:]):
        rows = [(at, list(line.strip()) if _PACKED.fullmatch(line) else [line]) for at, line in lines]
    elif separator == ":":
        rows = _lists(lines)
    elif separator == "-":
        dashed = ((at, line, _DASHED.fullmatch(line)) for at, line in lines)
        rows = [(at, list(filter(None, m.groups())) if m else [line.strip()]) for at, line, m in dashed]
    elif separator == " ":
        rows = [(at, split_words(line.strip().strip(",;"))) for at, line in lines]
    else:
        rows = _csv(lines, separator)
    if "'" in text:
        rows = [(at, [re.sub(r"^'(.+)'$", r"\1", cell) for cell in cells]) for at, cells in rows]
    return Table(trimmed([row for row in rows if any(row[1])]), separator, marked == len(lines))


def trimmed(rows: list[Row]) -> list[Row]:
    """The rows without the empty columns that a spreadsheet leaves on their left."""
    while rows and not any(cells[0] for _, cells in rows):
        rows = [(at, cells[1:]) for at, cells in rows]
    return rows
