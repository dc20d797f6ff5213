"""What a question is about: a graph, a number of colours and a way to pick vertices."""

from dataclasses import dataclass
from typing import Literal

from exact.graph import Graph

Scan = Literal["sweep", "random"]


@dataclass(frozen=True)
class Instance:
    """The Gibbs sampler on the proper q-colourings of a graph. `order` is one sweep, as vertex indices."""

    graph: Graph
    q: int
    order: tuple[int, ...]
    scan: Scan = "sweep"

    @property
    def k(self) -> int:
        return self.graph.k
