"""Edges written in one piece: `0-1,1-2`, the walk `a-b-c-a`, or the lone vertex in `0-1,2`."""

import re

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.build import from_rows
from sweepcheck.graphs.reading import Reading, quoted

DASH = r"(?:<->|->|--|[-–—−→])"
_WALK = re.compile(rf"\w++(?:[ \t]*+{DASH}[ \t]*+\w++)++|\w++(?![ \t]+\w)")
_WALKS = re.compile(rf"[\s,;{{]*+(?:(?:{_WALK.pattern})(?:[\s,;]++|\}}?\s*\Z))++")


def is_inline(text: str) -> bool:
    return bool(_WALKS.fullmatch(text) and re.search(DASH, text))


def read_inline(text: str, reading: Reading) -> Graph:
    if not _WALKS.fullmatch(text):
        raise InputError(f"{quoted([text])} is not a list of edges such as 0-1,1-2")
    walks = enumerate((re.findall(r"\w+", item) for item in _WALK.findall(text)), 1)
    rows = [(item, walk[i : i + 2]) for item, walk in walks for i in range(max(len(walk) - 1, 1))]
    return from_rows(rows, reading, "item")
