"""Lines of graph6 or sparse6: one graph, or a stream of them."""

from collections.abc import Iterable, Iterator

from exact.errors import InputError, TooLarge
from exact.graph import Graph
from sweepcheck.graphs.build import NO_VERTICES
from sweepcheck.graphs.formats import Format
from sweepcheck.graphs.graph6 import HEADER, from_graph6
from sweepcheck.graphs.opening import Path, decoded, opened
from sweepcheck.graphs.size import MAX_BYTES, require_bytes

# nauty's programs report on lines that start >A and >Z, which `2>&1` mixes in.
REMARKS = ("#", "%", ">A", ">Z", "```")


def _graph_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    for at, line in enumerate(lines, 1):
        line = HEADER.sub("", line).strip()
        if line and not line.startswith(REMARKS):
            yield at, line


def _graph(at: int, line: str) -> Graph:
    try:
        return from_graph6(line)
    except (InputError, TooLarge) as error:
        raise type(error)(f"line {at}: {error}") from None


def read_graph6(text: str, format: Format) -> Graph:
    lines = _graph_lines(text.split("\n"))
    first, second = next(lines, None), next(lines, None)
    if first is None:
        raise InputError(NO_VERTICES)
    try:
        graph = _graph(*first)
    except InputError as error:
        if second is None:
            raise
        raise format.ask(str(error), (f"skip={first[0]}", "if the line is a title")) from None
    if second is not None:
        _graph(*second)
        raise InputError(f"line {second[0]}: a second graph starts here, and one is wanted")
    return graph


def read_stream(source: Path) -> Iterator[Graph]:
    """The graphs of a graph6 or sparse6 file, or of standard input for `-`, read one at a time."""
    with opened(source) as file:

        def lines() -> Iterator[str]:
            for at, data in enumerate(iter(lambda: file.readline(MAX_BYTES + 1), b""), 1):
                require_bytes(len(data))
                yield decoded(data, at)

        for at, line in _graph_lines(lines()):
            yield _graph(at, line)
