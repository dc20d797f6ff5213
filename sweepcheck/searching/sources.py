"""The graphs of a search, smallest first: by vertices, then by edges, then as their source lists them."""

import math
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs import as_graph, from_graph6, to_graph6

ATLAS_VERTICES = 7


def generated(vertices: range, connected: bool, max_degree: int | None) -> Iterator[Graph]:
    """One graph of each isomorphism class. The filters only save work: graphs that fail them may come too."""
    large = range(max(vertices.start, ATLAS_VERTICES + 1), vertices.stop)
    program = _geng() if large else ""

    def graphs() -> Iterator[Graph]:
        if vertices.start <= ATLAS_VERTICES:
            yield from (as_graph(graph) for graph in _atlas() if len(graph) in vertices)
        for k in large:
            degree = k - 1 if max_degree is None else min(max_degree, k - 1)
            for edges in range(k - 1 if connected else 1, min(math.comb(k, 2), k * degree // 2) + 1):
                yield from _run([program, "-qc" if connected else "-q", f"-D{degree}", str(k), str(edges)])

    return graphs()


def given(graphs: Iterable[Any]) -> list[str]:
    """The user's graphs in graph6, which numbers their vertices from 0. An exact repeat is dropped."""
    sizes = {to_graph6(graph): (graph.k, len(graph.edges)) for graph in map(as_graph, graphs)}
    return sorted(sizes, key=sizes.__getitem__)


@cache
def _atlas() -> list[Any]:
    import networkx as nx

    return sorted(nx.graph_atlas_g(), key=lambda graph: (len(graph), len(graph.edges)))


def _geng() -> str:
    program = shutil.which("geng") or shutil.which("nauty-geng")
    if not program:
        raise InputError(
            f"graphs with more than {ATLAS_VERTICES} vertices come from nauty's geng, which is missing. "
            "Install it with `apt install nauty` or `brew install nauty`, "
            f"or give --max-vertices {ATLAS_VERTICES}"
        )
    return program


def _run(command: list[str]) -> Iterator[Graph]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield from map(from_graph6, process.stdout or ())
            complaint = process.communicate()[1]
        finally:
            process.kill()
    if process.returncode:  # A list that was cut short must not pass for a whole one.
        raise InputError(
            f"`{' '.join(command)}` failed with status {process.returncode}. {complaint.strip()}"
        )
