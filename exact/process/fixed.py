"""The process of a scan whose updates are fixed."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from exact.budget import Cost
from exact.process.process import Estimate, Process
from exact.process.routes import Cut, Growth, Leg, Move, Routes, Vertices
from exact.process.starts import Reading, Start
from exact.spaces.layer import Shape, mask
from exact.spaces.space import Space
from exact.spaces.step import Step

_MUCH = 2**29
_MOST_REORDERED = 150
"""With more vertices, looking for a good order takes too long."""


def _growth(space: Space, small: int, steps: float) -> Growth | None:
    """None where reordering is not worth the search for an order, and the further steps that it has to build."""
    if space.graph.k > _MOST_REORDERED:
        return None
    cover = space.cover()
    gain, dropped = space.orbits / space.rough(cover), space.graph.k - cover.free.bit_count()
    worth = gain > (5 if space.orbits * steps > 10**7 else 40)
    return Growth(space.orbits, max(gain, 1.01) ** (1 / dropped)) if worth or not small else None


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
        self.runs = 1
        """How many processes like this one will run in the space."""
        self._streams = False
        """Whether each step is let go once it is made."""
        shortcuts, updates = self.instance.shortcuts, self.scan.updates or ()
        large = (shortcuts.pinning or shortcuts.reordering) and space.orbits > shortcuts.small
        pins, stuck = large and shortcuts.pinning and bool(starts), 0
        if pins and len(starts) == space.widest == 1 and not space.palette.pools:
            stuck = mask(space.weights.stuck(starts[0].state))
        # Vertices that can never move stay pinned, and such routes suit no other start.
        if stuck or not routes:
            growth = (
                _growth(space, shortcuts.small, (reading.last or math.inf) * max(len(starts), 1))
                if large and shortcuts.reordering
                else None
            )
            routes = Routes(space.graph, updates, space.budget, shortcuts.dropping, growth, stuck)
        self.routes = routes
        if pins:
            self.origin = Cut(0, 0, 0, (self.everything, self.everything))

    def legs(self, cut: Cut, step: int, stride: int) -> Iterator[Leg]:
        return self.routes.legs(cut, step, stride)

    def cycle_moves(self) -> tuple[Vertices, Sequence[Move]]:
        # No order keeps much less than the cover does, so that may spare the search for one.
        if self.space.orbits > 10**8:
            self.space.require(self.space.size(self.space.cover()))
        moves = self.routes.cycle((self.everything, 0))
        return moves[0][0], moves

    def cut_at(self, step: int) -> Cut:
        return self.routes.in_order(self.origin.vertices, step)

    def build(self, move: Move) -> Step:
        return self.site_step(*move)

    def _build_all(self, moves: list[Any]) -> list[Step]:
        return self.site_steps(moves)

    def each_step(self, moves: Sequence[Move]) -> Iterable[Step]:
        return self._streamed(moves) if self._streams else self.steps(moves)

    def _streamed(self, moves: Sequence[Move]) -> Iterator[Step]:
        for before, site, after in moves:
            yield self.site_step(before, site, after)
            self.space.forget(self.key(self.shape(before), site, self.shape(after)))
            if before != after:
                self.space.forget(self.shape(before)[:2])

    def plan_building(self, made: Sequence[Estimate], longer: Fraction) -> Cost:
        """Let each step go once it is made, if keeping them all does not fit, or takes much memory and saves little."""
        kept = self.building_cost(made)
        if kept.memory < min(_MUCH, self.space.budget.memory // 2) or not made:
            return kept
        memory = self.space.memory + max(
            e.scratch + sum(cost.memory for cost in e.parts.values()) for e in made
        )
        # Each layer is counted twice here, as a target and as a source.
        again = sum(
            cost.operations // (1 + isinstance(key, Shape)) for e in made for key, cost in e.parts.items()
        )
        again = int(again * longer) * self.runs
        self._streams = 4 * again <= 5 * kept.operations or 3 * kept.memory > 2 * self.space.budget.memory
        return Cost(memory, again) if self._streams else kept

    def estimate(self, move: Move) -> Estimate:
        return self.site_estimate(*move)
