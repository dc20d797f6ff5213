"""Upper bounds on the chance of an event on a few vertices, at a cost that does not depend on the graph's size.

An event is a function f of the values in a *window*. Its chance after some updates is found by applying their steps
to f, from the last to the first. Each step makes f depend on the site's neighbours. Where that would be too many
vertices, or where an update lies outside the *region* around the window, f is replaced by its maximum over a vertex.
That can only raise the result. ρ(f) is bounded alike, since any Gibbs steps keep ρ.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from exact.budget import Budget
from exact.dynamics.gibbs import gibbs
from exact.dynamics.rule import LocalRule
from exact.machine import Array
from exact.models.weights import Weights
from exact.spaces.layer import Site
from exact.spaces.sites import Option

_TASK = "following a few vertices"
ROUNDING = 2.0**-51
"""More than the error that one term adds to a sum of products of floats, if the sum lies between 0 and 1."""


class Patch(NamedTuple):
    """A window, the rest of its region and their neighbours, numbered in that order, nearest first.

    `edges[v]` lists (neighbour, kind of edge), for the region's vertices. Values are numbered from 0.
    """

    window: int
    edges: tuple[tuple[tuple[int, int], ...], ...]
    tables: tuple[tuple[int, ...], ...]
    start: tuple[int, ...]
    updates: tuple[Site, ...]


class _Stage(NamedTuple):
    """f loses the vertices `old` and gains `new`. `table` has the axes (kept, new, old), each flattened.

    It is a step's chances, or with `maximum` 1 where the values can stand side by side.
    """

    kept: list[int]
    new: list[int]
    old: list[int]
    rest: list[int]
    table: Array
    maximum: bool


class Patches:
    """f never depends on more than `width` vertices."""

    def __init__(self, weights: Weights, rule: LocalRule, width: int, budget: Budget) -> None:
        self.weights, self.rule, self.width, self.budget, self.q = weights, rule, width, budget, weights.q
        self._groups = [weights.group(c) for c in weights.values]
        self._tables: dict[object, Array] = {}
        self._found: dict[Patch, tuple[float, float]] = {}

    def chances(self, patch: Patch, sweeps: int) -> tuple[float, float]:
        """For an event that the start favours: at most its chance after the updates, and at least that under ρ.

        The bound for ρ redraws the window, and sweeps the region `sweeps` times.
        """
        if patch not in self._found:
            window = [*range(patch.window)]
            settling = [(v,) for v in reversed(range(len(patch.edges)))] * sweeps + [tuple(window)]
            run, left = self._plan(patch, self.rule, patch.updates, from_start=True)
            target, free = self._plan(patch, gibbs, settling, from_start=False)
            point, at = np.zeros((self.q,) * len(left)), tuple(patch.start[v] for v in left)
            point[at] = 1
            # Any event will do, so it may be chosen from rough laws. The margin keeps rounding out of ties.
            mu = self._rough_law(run, point, left, window)
            rho = self._rough_law(target, np.ones((self.q,) * len(free)), free, window)
            event = mu > rho * (1 + 1e-9)
            missed, error = self._pull(run, ~event, window, left)
            under_rho, more = self._pull(target, event, window, free)
            self._found[patch] = max(1 - missed[at] - error, 0), min(under_rho.max() + more, 1)
        return self._found[patch]

    def _plan(
        self, patch: Patch, rule: LocalRule, updates: Sequence[Site], *, from_start: bool
    ) -> tuple[list[_Stage], list[int]]:
        """The stages from the last update to the first, and the vertices that f depends on after them."""
        support, stages = {*range(patch.window)}, []
        first = {v: i for i, site in reversed([*enumerate(updates)]) for v in site}
        self.budget.spend(_TASK, 1000 * len(updates))

        def take(site: Sequence[int], read: set[int], pinned: dict[int, int], by: LocalRule | None) -> None:
            kept = sorted((read & support) - {*site})
            new = sorted(read.difference(kept))
            rest = sorted(support.difference(site, kept))
            self.budget.spend(_TASK, 60_000 + 3 * self.q ** len(support | read))
            table = self._table(patch, site, kept + new, pinned, by)
            shape = self.q ** len(kept), self.q ** len(new), -1
            stages.append(_Stage(kept, new, [*site], rest, table.reshape(shape), by is None))
            support.difference_update(site)
            support.update(read)

        def give_up(v: int) -> None:
            take([v], support & {w for w, _ in self._edges(patch, v)}, {}, None)

        for i, site in reversed([*enumerate(updates)]):
            if support.isdisjoint(site):
                continue
            if max(site) < len(patch.edges):
                read = {w for v in site for w, _ in patch.edges[v]} - {*site}
                read.update(() if rule.forgets else site)
                pinned = {v: patch.start[v] for v in read if from_start and first.get(v, i) >= i}
                read.difference_update(pinned)
                if len(read) + len(site) <= self.width + 1:
                    # Make room by giving up vertices that are farther from the window than the site is.
                    farther = sorted(v for v in support - read if v > max(site))
                    excess = len(support - {*site} | read) - self.width
                    if excess <= len(farther):
                        for v in farther[::-1][: max(excess, 0)]:
                            give_up(v)
                        take(site, read, pinned, rule)
                        continue
            if from_start:  # For ρ a step can simply be left out.
                for v in sorted(support.intersection(site)):
                    give_up(v)
        return stages, sorted(support)

    @staticmethod
    def _edges(patch: Patch, v: int) -> Sequence[tuple[int, int]]:
        return patch.edges[v] if v < len(patch.edges) else ()

    def _table(
        self,
        patch: Patch,
        site: Sequence[int],
        read: list[int],
        pinned: dict[int, int],
        rule: LocalRule | None,
    ) -> Array:
        """By the values of `read` and then of the site: the rule's chances, or with no rule which are possible."""
        axis = {v: i for i, v in [*enumerate(read), *enumerate(site, len(read))]}
        # An end of an edge is an axis, or ~value if it is pinned.
        factors = tuple(
            (axis[v], axis[w] if w in axis else ~pinned[w], kind)
            for v in site
            for w, kind in self._edges(patch, v)
            if (w < v if w in site else w in axis or w in pinned)
        )
        own = rule and not rule.forgets
        present = tuple(~pinned[v] if v in pinned else read.index(v) for v in site) if own else ()
        key = len(read), tuple(patch.tables[v] for v in site), factors, present, rule
        if key not in self._tables:
            self._tables[key] = self._build(*key)
        return self._tables[key]

    def _build(
        self,
        reads: int,
        tables: tuple[tuple[int, ...], ...],
        factors: tuple[tuple[int, int, int], ...],
        present: tuple[int, ...],
        rule: LocalRule | None,
    ) -> Array:
        q, groups, shape = self.q, self._groups, (self.q,) * (reads + len(tables))
        cells = q ** len(shape)
        self.budget.require(_TASK, memory=200 * q ** (self.width + 1))
        self.budget.spend(
            _TASK, (50_000 + 300 * q * q) * (len(factors) + 1) + cells * (2000 if present else 200)
        )
        axes = np.indices(shape, sparse=True)
        weight = np.ones((1,) * len(shape), object)
        for i, table in enumerate(tables, reads):
            weight = weight * np.array([table[g] for g in groups], object)[axes[i]]
            for v, w, kind in factors:
                if v == i:
                    edge = self.weights.edge_tables[kind]
                    pairs = [[edge[g][h][a == b] for b, h in enumerate(groups)] for a, g in enumerate(groups)]
                    weight = weight * np.array(pairs, object)[axes[v], axes[w] if w >= 0 else ~w]
        rows = np.broadcast_to(weight, shape).reshape(q**reads, -1)
        if rule is None:
            return (rows > 0).astype(float)
        # A row that no state has is left at 0. Python rounds each quotient of integers correctly.
        if rule.forgets:
            return np.array(rows / np.maximum(rows.sum(axis=1, keepdims=True), 1), float)
        chances = np.zeros(rows.shape)
        for r, values in enumerate(np.ndindex(shape[:reads])):
            now = np.ravel_multi_index([values[i] if i >= 0 else ~i for i in present], shape[reads:])
            if rows[r, now]:
                possible = np.flatnonzero(rows[r])
                options = [Option(rows[r, c], 1, bool(c == now)) for c in possible]
                numerators, denominator = rule.chances(rows.shape[1], options)
                chances[r, possible] = [n / denominator for n in numerators]
        return chances

    def _arranged(self, f: Array, vertices: list[int], *parts: list[int]) -> Array:
        """With one axis for each part. f does not depend on a vertex that it has no axis for."""
        order = [v for part in parts for v in part]
        missing = [v for v in order if v not in vertices]
        f = np.broadcast_to(f.reshape((self.q,) * len(vertices)), (self.q,) * (len(missing) + len(vertices)))
        return f.transpose([(missing + vertices).index(v) for v in order]).reshape(
            [self.q ** len(part) for part in parts]
        )

    def _pull(
        self, stages: list[_Stage], event: Array, vertices: list[int], left: list[int]
    ) -> tuple[Array, float]:
        """The bound by the values of `left`, and how far rounding may have lowered it."""
        f = event.astype(float)
        for kept, new, old, rest, table, maximum in stages:
            f = self._arranged(f, vertices, kept, old, rest)
            f = (table.transpose(0, 2, 1) * f).max(axis=1) if maximum else table @ f
            vertices = kept + new + rest
        error = ROUNDING * (2 + sum(stage.table.shape[2] + 2 for stage in stages))
        return self._arranged(f, vertices, *([v] for v in left)), error

    def _rough_law(self, stages: list[_Stage], law: Array, vertices: list[int], window: list[int]) -> Array:
        """The stages from first to last. A vertex that was given up takes each possible value alike."""
        before = [{*window}, *({*stage.kept, *stage.new, *stage.rest} for stage in stages)]
        for i, (kept, new, old, rest, table, maximum) in reversed([*enumerate(stages)]):
            chances = table / np.maximum(table.sum(axis=2, keepdims=True), 1) if maximum else table
            law = chances.transpose(0, 2, 1) @ self._arranged(law, vertices, kept, new, rest)
            vertices = kept + old + rest
            if unused := [v for v in old if v not in before[i]]:
                vertices = sorted(before[i])
                law = self._arranged(law, kept + old + rest, unused, vertices).sum(axis=0)
        return self._arranged(law, vertices, window).ravel() / (law.sum() or 1)
