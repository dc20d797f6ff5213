"""Edges written in one piece: `0-1,1-2`, the walk `a-b-c-a`, the lone vertex in `0-1,2`, or `(0,1),(1,2)`."""

import re

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.build import Row, from_rows
from sweepcheck.graphs.formats import quoted

DASH = r"(?:<->|->|--|[-–—−])"
_WALK = re.compile(rf"\w+(?:[ \t]*+{DASH}[ \t]*+\w+)*+")
_DASH = re.compile(rf"[ \t]*+{DASH}[ \t]*")
_WALKS = re.compile(rf"[\s,;]*+(?:(?:\w+(?:[ \t]*+{DASH}[ \t]*+\w+)++|\w+(?![ \t]+\w))(?:[\s,;]++|\Z))++")
_PAIR = re.compile(r"""[(\[{]\s*+['"]?(\w+)['"]?\s*+,\s*+['"]?(\w+)['"]?\s*+[)\]}]""")
_PAIRS = re.compile(rf"\s*+(?:[\[{{]\s*+(?:{_PAIR.pattern}[\s,]*+)+[\]}}]\s*+|(?:{_PAIR.pattern}[\s,]*+)+)")


def walks(text: str) -> list[Row]:
    """The vertices of each item, with its line. The list is empty if the text is not written so."""
    if _PAIRS.fullmatch(text):
        items = _PAIR.finditer(text)
    elif _WALKS.fullmatch(text):
        items = _WALK.finditer(text)
    else:
        return []
    found, line, seen = [], 1, 0
    for item in items:
        line += text.count("\n", seen, item.start())
        seen = item.start()
        found.append((line, list(item.groups()) or _DASH.split(item[0])))
    return found


def is_inline(text: str) -> bool:
    return bool(_PAIRS.fullmatch(text) or (_WALKS.fullmatch(text) and _DASH.search(text)))


def read_inline(text: str) -> Graph:
    items = walks(text)
    if not items:
        raise InputError(f"{quoted([text])} is not a list of edges such as 0-1,1-2")
    place = "line" if items[-1][0] > 1 else "item"
    rows = [
        (line if place == "line" else item, walk[i : i + 2])
        for item, (line, walk) in enumerate(items, 1)
        for i in range(max(len(walk) - 1, 1))
    ]
    return from_rows(rows, place)
