"""Graph input: names, inline edges, files and networkx graphs."""

from sweepcheck.graphs.build import to_networkx
from sweepcheck.graphs.graph6 import from_graph6, read_stream, to_graph6
from sweepcheck.graphs.source import Source, as_graph, read_graph

__all__ = ["Source", "as_graph", "from_graph6", "read_graph", "read_stream", "to_graph6", "to_networkx"]
