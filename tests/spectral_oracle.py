"""The chain's matrices over all colourings, from the plain definition in the standalone verifier."""

import networkx as nx
import numpy as np
from flint import fmpq, fmpq_mat
from oracle import matrix

from sweepcheck import Chain, NoColoring


def small_chains(max_vertices, colors):
    """Every graph up to that size, at each q of `colors(d)` that can colour it."""
    for graph in nx.graph_atlas_g()[1:]:
        if len(graph) > max_vertices:
            return
        for q in colors(max(degree for _, degree in graph.degree)):
            try:
                yield Chain(graph, q)
            except NoColoring:
                continue


def chain_name(chain):
    graph = chain.instance.graph
    return f"k{graph.k}-{'.'.join(f'{v}{w}' for v, w in graph.edges)}-q{chain.instance.q}"


def exact_matrix(chain):
    return fmpq_mat([[fmpq(*p.as_integer_ratio()) for p in row] for row in matrix(chain)])


def centered_matrix(chain):
    """P less its part on the constants, in floats."""
    entries = np.array(matrix(chain), float)
    return entries - 1 / len(entries)
