"""The order in which fixed updates are really made.

After a Gibbs step the density μ/ρ does not depend on its site, until a step at a neighbouring site brings it back.
So a layer needs only the other, *kept* vertices. Updates of sites that do not touch commute, even across the end of a
sweep, and some orders keep far fewer vertices than others.

A run therefore rests at an *anchor*: a set of updates that keeps few vertices. A *branch* leads from there to the
first n updates, where a distance is measured, and the *trunk* leads on to the next anchor.
"""

import heapq
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from exact.budget import Budget
from exact.graph import Graph
from exact.spaces.layer import Site, mask

Vertices = tuple[int, int]
"""As bit masks: the kept vertices, and those of them that are pinned because they have not been updated yet."""
Move = tuple[Vertices, Site, Vertices]

_OVERHEAD = 2000
"""A step costs as much as this many rows, however few it has."""
_KNOWN = 0.6
"""A step that is built already costs this share of one that is not."""


class Cut(NamedTuple):
    """The first `base` updates are made, and the later ones in the bit mask `done`. All are among the first `step`."""

    step: int
    base: int
    done: int
    vertices: Vertices


class Leg(NamedTuple):
    """The trunk ends at the `anchor`, and the branch goes on from there to the `end`."""

    trunk: Sequence[Any]
    anchor: Cut
    branch: Sequence[Any]
    end: Vertices


class Growth(NamedTuple):
    """About how many rows the full layer has, and by what factor each vertex that is dropped divides that."""

    orbits: int
    factor: float


class Routes:
    """`updates` repeat for ever. Without `growth` they keep their order.

    The vertices in the bit mask `stuck` keep their values when they are updated.
    """

    def __init__(
        self,
        graph: Graph,
        updates: Sequence[Site],
        budget: Budget,
        dropping: bool,
        growth: Growth | None,
        stuck: int = 0,
    ) -> None:
        self.updates, self.period, self.budget, self.graph = updates, len(updates), budget, graph
        self.reorders, self.stuck, self._dropping, k = growth is not None, stuck, dropping, graph.k
        masks = {site: (mask(site) & ~stuck, mask(graph.boundary(site))) for site in set(updates)}
        self._masks = [masks[site] for site in updates]
        if growth:
            # A layer has about `_free[pinned vertices] * _share[kept vertices]` rows.
            self._free: list[float] = [growth.orbits ** (1 - pinned / k) for pinned in range(k + 1)]
            self._share: list[float] = [growth.factor ** (kept - k) for kept in range(k + 1)]
            # A search costs a few microseconds for each step and each order that it keeps in mind.
            self._width = min(1 + growth.orbits // 200_000, 60, 1 + 10_000 // k**2)
        self._planned: set[tuple[int, int, int]] = set()
        self._known: dict[tuple[Any, ...], tuple[list[Move], int, int, int]] = {}

    def after(self, vertices: Vertices, update: int) -> Vertices:
        site, around = self._masks[update % self.period]
        return (vertices[0] & ~site | around, vertices[1] & ~site) if self._dropping else vertices

    def in_order(self, vertices: Vertices, step: int) -> Cut:
        """The first so many updates. After one period, the kept vertices repeat."""
        for update in range(min(step, self.period + step % self.period)):
            vertices = self.after(vertices, update)
        return Cut(step, step, 0, vertices)

    def legs(self, cut: Cut, step: int, stride: int) -> Iterator[Leg]:
        """The way to a step, if the next one wanted is `stride` further on. Only the last leg has a branch."""
        while step - cut.step > 3 * self.period:
            leg = self._leg(cut, cut.step + self.period, 0)
            yield leg._replace(branch=())
            cut = leg.anchor
        yield self._leg(cut, step, stride)

    def cycle(self, vertices: Vertices) -> list[Move]:
        """One period, from an anchor to the same anchor a period later."""
        cut, seen = self.in_order(vertices, self.period), set()
        while self.reorders and cut.vertices not in seen:
            seen.add(cut.vertices)
            cut = self._leg(cut, cut.step + self.period, 0).anchor
        return self._moves(cut, self._order(cut, ((cut.done + 1 << self.period) - 1) & ~cut.done))

    def _leg(self, cut: Cut, step: int, stride: int) -> Leg:
        key = cut.base % self.period, cut.done, cut.vertices, step - cut.base, stride
        if key not in self._known:
            order = self._order(cut, ((1 << step - cut.base) - 1) & ~cut.done)
            moves = self._moves(cut, order)
            length = self._trunk_length(cut.vertices, moves, stride)
            done = cut.done | mask(order[:length])
            shift = (done ^ done + 1).bit_length() - 1
            self._known[key] = moves, length, shift, done >> shift
        moves, length, shift, done = self._known[key]
        anchor = Cut(step, cut.base + shift, done, moves[length - 1][2] if length else cut.vertices)
        return Leg(moves[:length], anchor, moves[length:], moves[-1][2] if moves else cut.vertices)

    def _moves(self, cut: Cut, order: Sequence[int]) -> list[Move]:
        moves, vertices = [], cut.vertices
        for i in order:
            moves.append(
                (
                    vertices,
                    self.updates[(cut.base + i) % self.period],
                    vertices := self.after(vertices, cut.base + i),
                )
            )
        self._planned.update((*move[0], mask(move[1])) for move in moves if self.reorders)
        return moves

    def _size(self, kept: int, pinned: int) -> float:
        return _OVERHEAD + self._free[pinned.bit_count()] * self._share[kept.bit_count()]

    def _trunk_length(self, vertices: Vertices, moves: list[Move], stride: int) -> int:
        """Minimise the next leg: `stride` steps about as large as the anchor, and a branch like this one."""
        if not self.reorders:
            return len(moves)
        # Pinned vertices count in full, since the next leg will free them.
        sizes = [self._size(kept, 0) for kept, _ in (vertices, *(move[2] for move in moves))]
        costs, branch = [], 0.0
        for size in reversed(sizes):
            costs.append(stride * size + branch if stride else size)
            branch += size
        return len(moves) - costs.index(min(costs))

    @cached_property
    def _waits(self) -> tuple[list[int], list[list[int]]]:
        """For each update, those that it must follow, as bits from a period back; and how far on its followers are."""
        period, before, after = self.period, [0] * self.period, [list[int]() for _ in self.updates]
        last: dict[int, int] = {}
        near = {site: [*site, *self.graph.boundary(site)] for site in set(self.updates)}
        for i, site in enumerate([*self.updates] * 2):
            for j in {last[v] for v in near[site] if v in last} if i >= period else ():
                before[i - period] |= 1 << j - i + period
                after[j % period].append(i - j)
            last.update(dict.fromkeys(site, i))
        return before, after

    def _order(self, cut: Cut, left: int) -> Sequence[int]:
        """A cheap order for the updates in the bit mask `left`, by a beam search."""
        if not self.reorders:
            return range(left.bit_length())
        (before, after), period, span = self._waits, self.period, range(left.bit_length())
        places = [(cut.base + i) % period for i in span]
        needs = [before[p] << i >> period for i, p in enumerate(places)]
        masks = [self._masks[p] for p in places]
        self.budget.spend("ordering the updates", left.bit_count() * self._width * (3000 + 100 * period))
        beam: list[Any] = [
            (0.0, left, *cut.vertices, [i for i in span if left >> i & 1 and not needs[i] & left], None)
        ]
        for _ in range(left.bit_count()):
            found: dict[int, Any] = {}
            for state in beam:
                cost, left, kept, pinned, ready, _ = state
                for i in ready:
                    site, around = masks[i]
                    now, waiting, rest = kept & ~site | around, pinned & ~site, left ^ 1 << i
                    size = self._size(now, waiting) * (_KNOWN if (kept, pinned, site) in self._planned else 1)
                    if rest not in found or cost + size < found[rest][2]:
                        found[rest] = cost + 3 * size, -rest, cost + size, now, waiting, i, state
            beam = []
            for _, rest, cost, now, waiting, i, state in heapq.nsmallest(self._width, found.values()):
                freed = [i + j for j in after[places[i]] if -rest >> i + j & 1 and not needs[i + j] & -rest]
                beam.append(
                    (cost, -rest, now, waiting, [j for j in state[4] if j != i] + freed, (i, state[5]))
                )
        order, path = [], beam[0][5]
        while path:
            order.append(path[0])
            path = path[1]
        return order[::-1]
