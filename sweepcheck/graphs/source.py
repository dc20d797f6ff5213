"""What the argument GRAPH refers to: a name, edges, graph6 text, a file or a networkx graph."""

import gc
import os
import re
import sys
import unicodedata
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.build import from_networkx, to_networkx
from sweepcheck.graphs.graph6 import from_graph6
from sweepcheck.graphs.inline import is_inline, read_inline
from sweepcheck.graphs.names import NAMES, is_name, named
from sweepcheck.graphs.opening import Path, limited, opened
from sweepcheck.graphs.reading import Reading, quoted, settle

if TYPE_CHECKING:
    import networkx as nx

Source: TypeAlias = "Graph | nx.Graph | str | os.PathLike[str]"

_PREFIXES = ("g6:", "s6:", "graph6:", "sparse6:")
_PLAIN_WALK = re.compile(r"\d+(-\d+)+|[^\W\d]\d*(-[^\W\d]\d*)+")


def _unknown(text: str) -> str:
    from difflib import get_close_matches

    close = get_close_matches(re.split(r"[^a-z]", text.lower())[0], NAMES, 1, 0.75)
    return (
        f"{quoted([text])} is not a file, the name of a graph or a list of edges. "
        + (f"Did you mean the name {close[0]}? " if close and "." not in text else "")
        + "A graph is written as petersen, cycle:6, grid:3x3, K4, 0-1,1-2 or g6:Bw, or given as a path"
    )


def _from_text(text: str, reading: Reading) -> Graph:
    if text.startswith(_PREFIXES):
        return from_graph6(text.partition(":")[2], reading)
    if is_name(text):
        return named(text)
    if reading.kind == "graph6" and "." not in text:
        return from_graph6(text, reading)
    if not is_inline(text):
        raise InputError(_unknown(text))
    # A mistyped cycle:6, or the name of a missing file, must not become a graph with one edge.
    if re.fullmatch(r"\w+(-\w+)+", text) and not _PLAIN_WALK.fullmatch(text) and "name" not in reading:
        reading.require("inline", "if its dashes are edges", _unknown(text))
    return read_inline(unicodedata.normalize("NFC", text), reading)


def _is_file(text: str, reading: Reading) -> bool:
    if "\0" in text or "name" in reading:
        return False
    path = os.path.expanduser(text)
    if text == "-" or "file" in reading:
        return True
    spelled = text.startswith(_PREFIXES) or is_name(text) or is_inline(text)
    found = os.path.exists(path) and not (spelled and os.path.isdir(path))
    if found and spelled and not reading.answers:
        raise InputError(
            f"{text!r} is a file, and also describes a graph. Give --graph-format file to read the file, "
            "or --graph-format name for the graph that it describes"
        )
    return found


def _from_file(path: Path, format: str) -> Graph:
    from sweepcheck.graphs.detection import read_contents

    # Reading makes millions of small lists and no cycles, and the collector would take most of the time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        with opened(path) as file:
            data, extension = limited(file.read), os.path.splitext(path)[1].lower()
            return settle(partial(read_contents, data, extension), format)
    finally:
        if collecting:
            gc.enable()


def as_graph(source: Source, format: str | None = None) -> Graph:
    """The engine's Graph for anything that `read_graph` accepts."""
    if isinstance(source, Graph):
        return source
    reading = Reading(format := str(format or ""))
    if isinstance(source, os.PathLike) or (isinstance(source, str) and _is_file(source, reading)):
        return _from_file(source, format)
    reading.require_fit("a graph that is not in a file")
    if isinstance(source, str):
        return settle(partial(_from_text, source), format)
    # Whoever holds a networkx graph has imported networkx, so there is no need to import it here.
    if "networkx" in sys.modules and isinstance(source, sys.modules["networkx"].Graph):
        return settle(partial(from_networkx, source), format)
    raise InputError(
        f"a graph must be a networkx graph, a path, or text such as 'cycle:6', not {type(source).__name__}"
    )


def read_graph(source: Source, format: str | None = None) -> "nx.Graph":
    """A simple networkx graph whose vertices ascend.

    `source` is a name (`petersen`, `cycle:6`, `K3,3`), edges (`0-1,1-2`), `g6:` and graph6 text, a path, `-`
    for standard input, or any networkx graph. Where a file can be read in two ways, an InputError names the
    value of `format` for each. What was left out is told in the result's `graph["notes"]`.
    """
    return to_networkx(as_graph(source, format))
