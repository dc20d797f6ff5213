"""Text as rows of cells: comments, blank lines, separators and quotes are dealt with here."""

import csv
import re
from collections.abc import Iterator
from functools import lru_cache

from exact.errors import InputError
from sweepcheck.graphs.build import Row
from sweepcheck.graphs.inline import DASH
from sweepcheck.graphs.labels import is_number
from sweepcheck.graphs.reading import Reading

ZERO_CHOICES = {"keep-zeros": "if it is an edge all the same", "nonzero": "to leave such edges out"}
# A spreadsheet's errors, such as #REF!, are no comments. The line under a Markdown header is one.
_COMMENT = re.compile(r"""[\s,;"]*+(?:#(?![A-Z/0]+[!?]|N/A)|%|//|```|sep=|[ |:+]*+[-=]{3}[-= |:+]*+$)""")
_REMARK = re.compile(r"[ \t](?:#|//)(?: .*)?$|(?<=\d)[ \t]+#[^\W\d].*$", re.MULTILINE)
_EDGE_DATA = re.compile(r"""(?<![:=])[ \t,;|]\{(?:['"].*)?\}[ \t]*$""", re.MULTILINE)  # networkx's {…}
_WORD = re.compile(r'"([^"]*)"(?!\S)|(\([^()]*\)(?!\S)|\S+)')
# `1: 2 3` or `1:2 3`, but not `GO:1 GO:2` or a time of day.
_HEAD = r"""(?:(?i:vertex|node) (?=\d+ *:[^A-Za-z]*$))?("[^"]*"|\w+(?=:[^:/]+$)|[^:,;\t"]+?(?= *:(?!\S)))"""
_LIST = re.compile(rf"\s*+{_HEAD} *:(.*)")
_PRINTED = re.compile(r"(?m)^[(\[]([^()\[\]\n]*,[^()\[\]\n]*)[)\]],?[ \t]*$")  # a row as Python prints it
_DASHED = re.compile(rf"(?:\w++{DASH})++\w++|(?:[^,;\t|]+? {DASH} )++[^,;\t|]++")
_MARKS = "\t;,|，、"


@lru_cache(maxsize=256)
def entry(cell: str) -> float | None:
    """The value of a weight or of an entry of a matrix."""
    cell = {"true": "1", "false": "0"}.get(cell.lower(), cell.replace(",", "."))
    return float(cell) if is_number(cell) else None


def filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell] if "" in cells else cells


def content_lines(text: str, comments: list[int] | None = None) -> Iterator[tuple[int, str]]:
    """The numbered lines that are neither blank nor comments."""
    for at, line in enumerate(text.split("\n"), 1):
        if line[:1].isdecimal() or (line.strip() and not _COMMENT.match(line)):
            yield at, line
        elif line.strip() and comments is not None:
            comments.append(at)


def split_words(line: str) -> list[str]:
    """Split at spaces, except in quotes and in the brackets of a tuple."""
    if '"' not in line and "(" not in line:
        return line.split()
    return [inner or word for inner, word in _WORD.findall(line)]


def _separator(lines: list[tuple[int, str]]) -> str:
    """The first of the separators that most lines have. Single words, and a title, have no say."""
    sample = [line.strip(_MARKS + " ") for _, line in lines[:: len(lines) // 200 + 1]]
    sample = [line for line in sample if not line.isalnum()]
    sample = sample[1:] or sample
    for mark, pattern in (":", _LIST), ("-", _DASHED):
        if 2 * sum(bool(pattern.fullmatch(line)) for line in sample) > len(sample):
            return mark
    # Quotes and tuples hide their marks, and the comma in `a b 0,5` is a decimal point.
    sample = [re.sub(r'"[^"]*"|\([^()]*\)|^[^\s,]+ [^\s,]+ -?\d+,\d+$', "x", line) for line in sample]
    return next((mark for mark in _MARKS if 0 < len(sample) <= 2 * sum(mark in line for line in sample)), " ")


def _cells(lines: list[tuple[int, str]], separator: str) -> Iterator[Row]:
    if separator == " ":
        yield from ((at, split_words(line.strip().strip(",;"))) for at, line in lines)
    elif separator == "-":
        dashes = re.compile(rf"(?<=\s){DASH}(?=\s)"), re.compile(DASH)  # `Jean-Luc - Marie` has one edge
        for at, line in lines:
            dash = dashes[not dashes[0].search(line)]
            yield at, [cell.strip(' \t",;') for cell in dash.split(line)]
    elif separator == ":":
        lists = [(at, line, _LIST.fullmatch(line)) for at, line in lines]
        # Spaces part the neighbours, unless commas do, or some vertex has a space in its name.
        spaced = any("," in m[2] or (m[2].strip() and " " in m[1]) for _, _, m in lists if m)
        word = re.compile(r'"[^"]*"|[^,;\t]+' if spaced else r'"[^"]*"|[^\s,;]+')
        for at, line, match in lists:
            # The empty cell at its end tells a list from a title or a count.
            cells = [match[1], *word.findall(match[2].strip(" \t;[]{}")), ""] if match else [line]
            yield at, [cell.strip(' \t"') for cell in cells]
    else:
        tidy = (line.replace(f'" {separator}', f'"{separator}').rstrip(" ") + "\n" for _, line in lines)
        reader, done = csv.reader(tidy, delimiter=separator, skipinitialspace=True, strict=True), 0
        try:
            for cells in reader:
                yield lines[done][0], [cell.strip() for cell in cells]
                done = reader.line_num
        except csv.Error:
            raise InputError(
                f"line {lines[done][0]}: a quotation mark is left open, or is in a cell"
            ) from None


def split_table(text: str, reading: Reading) -> tuple[list[Row], str]:
    """The rows, and their separator. A colon stands for rows written `vertex: neighbours`."""
    text = _REMARK.sub("", text) if "#" in text or "//" in text else text
    text, marked = _EDGE_DATA.subn("", text) if "{" in text else (text, 0)
    if (brackets := text.count("(") + text.count("[")) and brackets == len(_PRINTED.findall(text)):
        text = _PRINTED.sub(r"\1", text)
    lines = list(content_lines(text, comments := list[int]()))
    reading.leave_out_lines(comments, "comments" if comments[1:] else "a comment")
    if marked == len(lines):  # networkx wrote the lines, so each is an edge
        reading.kind, reading.answers = reading.kind or "edges", {"header": "no-header"} | reading.answers
    separator = _separator(lines)
    rows = [row for row in _cells(lines, separator) if any(row[1])]
    if "'" in text:
        rows = [(at, [re.sub(r"^'(.+)'$", r"\1", cell) for cell in cells]) for at, cells in rows]
    return trimmed(rows), separator


def trimmed(rows: list[Row]) -> list[Row]:
    """The rows without the empty columns that a spreadsheet leaves on their left."""
    while rows and not any(cells[0] for _, cells in rows):
        rows = [(at, cells[1:]) for at, cells in rows]
    return rows
