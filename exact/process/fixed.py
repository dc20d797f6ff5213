"""The process of a scan whose updates are fixed."""

from collections.abc import Iterator, Sequence
from typing import Any

from exact.process.process import Estimate, Process
from exact.process.routes import Cut, Leg, Move, Routes, Vertices
from exact.process.starts import Reading, Start
from exact.spaces.space import Space
from exact.spaces.step import Step

_MOST_REORDERED = 150
"""With more vertices, looking for a good order takes too long."""


class FixedProcess(Process):
    """A move is one site's update. `routes` may come from another process in the same space."""

    def __init__(
        self,
        reading: Reading,
        space: Space,
        starts: Sequence[Start],
        on_functions: bool = False,
        routes: Routes | None = None,
    ) -> None:
        super().__init__(reading, space, starts, on_functions)
        shortcuts, updates = self.instance.shortcuts, self.scan.updates or ()
        large = (shortcuts.pinning or shortcuts.reordering) and space.orbits > shortcuts.small
        orbits = space.orbits if large and shortcuts.reordering and space.graph.k <= _MOST_REORDERED else 0
        self.routes = routes or Routes(space.graph, updates, space.budget, shortcuts.dropping, orbits)
        if large and shortcuts.pinning and starts:
            self.origin = Cut(0, 0, 0, (self.everything, self.everything))

    def legs(self, cut: Cut, step: int, stride: int) -> Iterator[Leg]:
        return self.routes.legs(cut, step, stride)

    def cycle_moves(self) -> tuple[Vertices, Sequence[Move]]:
        if (
            self.space.orbits > 10**8
        ):  # No order keeps much less than this, so it may spare the search for one.
            self.space.require(self.space.size(self.space.cover()))
        moves = self.routes.cycle((self.everything, 0))
        return moves[0][0], moves

    def cut_at(self, step: int) -> Cut:
        return self.routes.in_order(self.origin.vertices, step)

    def build(self, move: Move) -> Step:
        return self.site_step(*move)

    def _build_all(self, moves: list[Any]) -> list[Step]:
        return self.site_steps(moves)

    def estimate(self, move: Move) -> Estimate:
        return self.site_estimate(*move)
