"""DIMACS: `c` comments, one line `p edge n m`, and a line `e v w` for each edge, on the vertices 1…n."""

import re

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs.build import from_edges, loop
from sweepcheck.graphs.formats import Format, quoted
from sweepcheck.graphs.rows import content_lines
from sweepcheck.graphs.size import count, require_size

_PROBLEM = re.compile(r"^[ \t]*+p[^\S\n]+[a-z]{2,}(?:[^\S\n]+\d+){2}", re.IGNORECASE | re.MULTILINE)
_EDGES = re.compile(r"(?:c\b.*\n|\s)*+e[ \t]+\d+[ \t]+\d+\s++e[ \t]+\d+[ \t]+\d+", re.MULTILINE)


def is_dimacs(text: str) -> bool:
    return bool(_PROBLEM.search(text, 0, 2**20) or _EDGES.match(text))


def read_dimacs(text: str, format: Format) -> Graph:
    first = 0 if "from-0" in format else 1
    problem = n = m = 0
    edges = []
    for at, line in content_lines(text):
        words = line.split() or ["c"]
        tag = words[0].lower()
        if problem and (tag in ("e", "a") or tag.isdecimal()):
            ends = words[:2] if tag.isdecimal() else words[1:3]
            if len(ends) < 2 or not (ends[0].isdecimal() and ends[1].isdecimal()):
                raise InputError(f"line {at}: {quoted(words)} is not an edge such as 'e 1 2'")
            v, w = count(ends[0]) - first, count(ends[1]) - first
            if v < 0 or w < 0:
                raise format.ask(f"line {at}: DIMACS has no vertex 0", ("from-0", f"for 0…{n - 1}"))
            if v >= n or w >= n:
                raise InputError(
                    f"line {at}: there is no vertex {max(v, w) + first}, as line {problem} counts {n}"
                )
            if v == w:
                raise InputError(f"line {at}: {loop(v + first)}")
            edges.append((v, w))
        elif tag == "p":
            if problem:
                raise InputError(f"line {at}: a second graph starts here, and one is wanted")
            if not _PROBLEM.match(line) or words[1].lower() == "cnf" or not words[3].isdecimal():
                raise InputError(f"line {at}: {quoted(words)} is not of the form 'p edge VERTICES EDGES'")
            problem, n, m = at, count(words[2]), count(words[3])
            require_size(n, m // 2)
        elif tag == "e":
            raise InputError(f"line {at}: an edge comes before the line 'p edge VERTICES EDGES'")
        elif problem and tag not in ("n", "v", "d", "x") and not tag.startswith("c"):
            raise InputError(f"line {at}: {quoted(words)} is not a DIMACS line, which starts with c, p or e")
    if not problem:
        raise InputError("the DIMACS line 'p edge VERTICES EDGES' is missing")
    graph = from_edges(range(first, first + n), edges)
    # Files count either their lines or their edges, which differ where each edge is listed both ways.
    if m != len(edges) and m != len(graph.edges):
        raise InputError(
            f"line {problem} counts {m} edges, but {len(edges)} are listed. Is the file complete?"
        )
    return graph
