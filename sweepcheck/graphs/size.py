"""The limits on a graph, checked before memory is spent."""

from exact.budget import rough
from exact.errors import TooLarge

MAX_VERTICES = 4_000_000
MAX_EDGES = 10_000_000
MAX_BYTES = 200 * 2**20
MAX_LINES = 10_000_000


def require_size(vertices: int = 0, edges: int = 0, lines: int = 0) -> None:
    limits = (vertices, MAX_VERTICES, "vertices"), (edges, MAX_EDGES, "edges"), (lines, MAX_LINES, "lines")
    for number, limit, things in limits:
        if number > limit:
            raise TooLarge(f"the graph would have {rough(number)} {things}, and the limit is {limit:,}.")


def count(digits: str) -> int:
    """A count that someone wrote, which may have more digits than `int` accepts."""
    if len(digits) > 100:
        raise TooLarge(f"a count of {len(digits)} digits is past the limit of {MAX_VERTICES:,} vertices.")
    return int(digits)
