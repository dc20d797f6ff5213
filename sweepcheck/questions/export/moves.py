"""A rule's step at one site, as PRISM expressions in the variables x0, x1, ….

Gibbs and Metropolis on a product of weights need only the site's neighbours. Any other chain is listed state by state.
"""

import itertools
import math
from collections.abc import Iterable, Sequence
from functools import cached_property

from exact.analyses.matrix import States
from exact.budget import Budget
from exact.dynamics.gibbs import gibbs
from exact.dynamics.metropolis import metropolis
from exact.graph import Coloring
from exact.instance import Instance
from exact.models.state import State
from exact.rationals import digits
from exact.spaces.layer import Site
from exact.spaces.space import total_weight

Outcome = tuple[str, list[tuple[int, int]]]
"""A probability, and the vertices that get new values."""
Command = tuple[list[str], list[Outcome]]
"""Conditions, and what happens where they hold."""


def every(conditions: Iterable[str]) -> str:
    return " & ".join(conditions) or "true"


def unlike(vertices: Sequence[int], value: int | str) -> list[str]:
    return [f"x{w}!={value}" for w in vertices]


def _number(n: int) -> str:
    """PRISM's integers have 32 bits, and overflow in silence. Storm reads a decimal exactly."""
    return f"{digits(n)}.0" if n > 1 else str(n)


def _at(x: Coloring) -> list[str]:
    return [f"x{v}={c}" for v, c in enumerate(x)]


class Moves:
    """Refuses at once a model whose text would not fit the budget."""

    def __init__(self, instance: Instance, budget: Budget) -> None:
        self.instance, self.weights, self.budget, self.lists = (
            instance,
            instance.weights,
            budget,
            dict(instance.lists),
        )
        self.listed = instance.rule not in (gibbs, metropolis) or instance.model.whole is not None
        size, memory = 0, 40 * instance.sweep * (instance.scan == "permutation")
        for site in instance.sites:
            outcomes = math.prod(len(self.lists[v]) if v in self.lists else instance.q for v in site)
            near = instance.k if self.listed else sum(len(instance.graph.adjacency[v]) + 1 for v in site)
            size += (outcomes + 3) * (50 + 30 * near + memory)
        if self.listed:
            size *= total_weight(self.weights.counted, budget)
        task = "writing the PRISM model" + " state by state" * self.listed
        budget.require(task, memory=6 * size, operations=(100 if self.listed else 30) * size)

    @cached_property
    def states(self) -> tuple[Coloring, ...]:
        return States(self.instance, self.budget).states

    def allowed(self, v: int) -> list[int]:
        table = self.weights.vertex_table(v)
        return [c for c in self.lists.get(v, self.weights.values) if table[self.weights.group(c)]]

    def is_state(self) -> list[str]:
        """Conditions that together say that the variables' values have positive weight."""
        if self.instance.model.whole:
            return [f"({' | '.join(every(_at(x)) for x in self.states)})"]
        values, found = self.weights.values, []
        for v in range(self.instance.k):
            if len(allowed := self.allowed(v)) <= max(values[-1] - values[0], 1):
                found.append(f"({' | '.join(f'x{v}={c}' for c in allowed)})")
        for v, w in self.instance.graph.edges:
            if not any(row[g][1] for g, row in enumerate(self.weights.edge_table(v, w))):
                found.append(f"x{v}!=x{w}")
                continue
            for a in self.allowed(v):
                found += [
                    f"!(x{v}={a} & x{w}={b})" for b, weight in self._edge(v, w, a)[1].items() if not weight
                ]
        return found

    def at(self, site: Site, i: int) -> tuple[list[str], list[Command]]:
        """Formulas, whose names hold i, and the site's commands. In each state exactly one of those applies."""
        if self.listed:
            return [], [(_at(x), self._from(x, site)) for x in self.states]
        assignments = (
            list(zip(site, own, strict=True)) for own in itertools.product(*map(self.allowed, site))
        )
        options = [(weight, own) for own in assignments if (weight := self._weight(dict(own)))]
        names = [f"w{i}_{j}" for j in range(len(options))]
        formulas = {name: weight for name, (weight, _) in zip(names, options, strict=True)}
        pairs = [(name, own) for name, (_, own) in zip(names, options, strict=True)]
        if self.instance.rule == gibbs:
            plain = (
                self.instance.is_classic
                and len(self.instance.graph.adjacency[site[0]]) <= 2 * self.instance.q
            )
            formulas[f"total{i}"] = self._free(site[0]) if plain else " + ".join(names)
            outcomes = [(f"{name}/total{i}", own) for name, own in pairs]
        else:
            proposals = self.instance.q ** len(site)
            present = (f"({every(f'x{v}={c}' for v, c in own)} ? {name} : 0)" for name, own in pairs)
            formulas[f"now{i}"] = " + ".join(present)
            outcomes = [(f"min(1, {name}/now{i})/{_number(proposals)}", own) for name, own in pairs]
            # As a sum of parts that cannot be negative, this stays a probability in floating point.
            refused = [_number(proposals - len(names)), *(f"max(0, 1 - {name}/now{i})" for name in names)]
            outcomes.append((f"({' + '.join(refused)})/{_number(proposals)}", []))
        return [f"formula {name} = ({text});" for name, text in formulas.items()], [([], outcomes)]

    def _from(self, x: Coloring, site: Site) -> list[Outcome]:
        return [
            (
                f"{_number(p.numerator)}/{_number(p.denominator)}",
                [(v, c) for v, c in enumerate(y) if c != x[v]],
            )
            for y, p in self.instance.rule.moves(State(self.weights, x), site).items()
            if p
        ]

    def _edge(self, v: int, w: int, a: int) -> tuple[int, dict[int, int]]:
        """With the value a at v: the edge's usual weight, and its weight at the values of w where it has another."""
        weights = self.weights
        (usual, _), *others = weights.edge_table(v, w)[weights.group(a)]
        unusual = [
            a,
            *(b for g, (own, _) in enumerate(others, 1) if own != usual for b in weights.members(g)),
        ]
        return usual, {b: own for b in unusual if (own := weights.pair(v, w, a, b)) != usual}

    def _weight(self, values: dict[int, int]) -> str | None:
        """Of these values of a site, beside its neighbours' variables. None if it is always 0."""
        constant, factors = 1, []
        for v, a in values.items():
            constant *= self.weights.vertex_table(v)[self.weights.group(a)]
            for w in self.instance.graph.adjacency[v]:
                if w in values:
                    constant *= self.weights.pair(v, w, a, values[w]) if v < w else 1
                    continue
                usual, unusual = self._edge(v, w, a)
                factor = _number(usual)
                for b, own in unusual.items():
                    factor = f"(x{w}={b} ? {_number(own)} : {factor})"
                factors.append(factor)
        return ("*".join(f for f in [_number(constant), *factors] if f != "1") or "1") if constant else None

    def _free(self, v: int) -> str:
        """The free colours: q, less each neighbour that is the first to have its colour. It spares a sum over q."""
        near = self.instance.graph.adjacency[v]
        new = (f" - ({every(unlike(near[:i], f'x{w}'))} ? 1 : 0)" for i, w in enumerate(near) if i)
        return f"{self.instance.q - bool(near)}{''.join(new)}"
