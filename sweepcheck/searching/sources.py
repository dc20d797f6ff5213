"""The graphs of a search, smallest first: by vertices, then by edges, then as their source lists them."""

import shutil
import subprocess
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.graphs import as_graph, from_graph6, to_graph6

ATLAS_VERTICES = 7


def generated(
    sizes: Iterable[tuple[int, Iterable[int]]], connected: bool, max_degree: int | None
) -> Iterator[Graph]:
    """One graph of each isomorphism class, for each number of vertices and its numbers of edges.

    The filters only save work: graphs that fail them may come too.
    """
    for k, edge_counts in sizes:
        if k <= ATLAS_VERTICES:
            yield from (as_graph(graph) for graph in _atlas() if len(graph) == k)
            continue
        options = ["-qc" if connected else "-q", f"-D{min(max_degree or k, k - 1)}", str(k)]
        for edges in edge_counts:
            yield from _run([geng(), *options, str(edges)])


def given(graphs: Iterable[Graph]) -> list[str]:
    """The user's graphs in graph6, which numbers their vertices from 0. An exact repeat is dropped."""
    sizes = {to_graph6(graph): (graph.k, len(graph.edges)) for graph in graphs}
    return sorted(sizes, key=sizes.__getitem__)


@cache
def _atlas() -> list[Any]:
    import networkx as nx

    return sorted(nx.graph_atlas_g(), key=lambda graph: (len(graph), len(graph.edges)))


def geng() -> str:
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
