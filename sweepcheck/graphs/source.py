"""What the argument GRAPH refers to: a name, edges, graph6 text, a file or a networkx graph."""

import gc
import os
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeAlias

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.build import from_networkx, to_networkx
from sweepcheck.graphs.formats import Format, quoted
from sweepcheck.graphs.graph6 import from_graph6
from sweepcheck.graphs.inline import is_inline, read_inline
from sweepcheck.graphs.names import NAMES, is_name, named
from sweepcheck.graphs.opening import Path, contents, opened

if TYPE_CHECKING:
    import networkx as nx

Source: TypeAlias = "Graph | nx.Graph | str | os.PathLike[str]"

_PREFIXES = ("g6:", "s6:", "graph6:", "sparse6:")
_PLAIN_EDGE = re.compile(r"\d+-\d+|[^\W\d]\d*-[^\W\d]\d*")


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes millions of small lists and no cycles, and the collector would take most of the time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _from_file(path: Path, format: Format) -> Graph:
    from sweepcheck.graphs.detection import read_contents

    with opened(path) as file:
        return read_contents(contents(file), os.path.splitext(path)[1].lower(), format)


def _unknown(text: str) -> InputError:
    from difflib import get_close_matches

    close = get_close_matches(re.split(r"[^a-z]", text.lower())[0], NAMES, 1, 0.75)
    return InputError(
        f"{quoted([text])} is not a file, the name of a graph or a list of edges. "
        + (f"Did you mean the name {close[0]}? " if close and "." not in text else "")
        + "A graph is written as petersen, cycle:6, grid:3x3, K4, 0-1,1-2 or g6:Bw, or given as a path"
    )


def _from_text(text: str, format: Format) -> Graph:
    if text == "-":
        return _from_file(text, format)
    spelled = text.startswith(_PREFIXES) or is_name(text) or is_inline(text)
    path = os.path.expanduser(text) if "\0" not in text else ""
    if "name" not in format and os.path.exists(path) and not (spelled and os.path.isdir(path)):
        if spelled and not format.words:
            raise format.ask(
                f"{text!r} is a file, and also describes a graph",
                ("file", "to read the file"),
                ("name", "for the graph that it describes"),
            )
        return _from_file(text, format)
    if "file" in format and path:
        return _from_file(text, format)
    if text.startswith(_PREFIXES):
        return from_graph6(text.partition(":")[2])
    if is_name(text):
        return named(text)
    if format.kind == "graph6" and "." not in text:
        return from_graph6(text)
    if not spelled:
        raise _unknown(text)
    # A mistyped cycle:6, or the name of a missing file, must not become a graph with one edge.
    if re.fullmatch(r"\w+(-\w+)+", text) and not {"name", "inline"} & set(format.words):
        edges = re.findall(r"(?<!\w)(?=(\w+-\w+))", text)
        if not all(map(_PLAIN_EDGE.fullmatch, edges)):
            raise format.ask(str(_unknown(text)), ("inline", "if its dashes are edges"))
    return read_inline(unicodedata.normalize("NFC", text))


def as_graph(source: Source, format: str | None = None) -> Graph:
    """The engine's Graph for anything that `read_graph` accepts."""
    if isinstance(source, Graph):
        return source
    # Whoever holds a networkx graph has imported networkx, so there is no need to import it here.
    networkx = sys.modules.get("networkx")
    if networkx is not None and isinstance(source, networkx.Graph):
        return from_networkx(source)
    with _collector_paused():
        if isinstance(source, str):
            return _from_text(source, Format.parse(format))
        if isinstance(source, os.PathLike):
            return _from_file(source, Format.parse(format))
    raise InputError(
        f"a graph must be a networkx graph, a path, or text such as 'cycle:6', not {type(source).__name__}"
    )


def read_graph(source: Source, format: str | None = None) -> "nx.Graph":
    """A simple networkx graph whose vertices ascend.

    `source` is a name (`petersen`, `cycle:6`, `K3,3`), edges (`0-1,1-2`), `g6:` and graph6 text, a path, `-`
    for standard input, or any networkx graph. Where a file can be read in two ways, an InputError names the
    value of `format` for each.
    """
    return to_networkx(as_graph(source, format))
