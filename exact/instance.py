"""What a question is about: a model on a graph, a rule and a scan."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from exact.dynamics.gibbs import gibbs
from exact.dynamics.rule import Rule
from exact.dynamics.scans import SCANS, Scan
from exact.graph import Graph
from exact.models.colorings import Colorings
from exact.models.model import Model
from exact.models.weights import Lists, Weights
from exact.spaces.layer import Site


@dataclass(frozen=True)
class Shortcuts:
    """Each makes a process smaller and changes no answer. Tests switch them off to show that."""

    orbits: bool = True
    """One row for all states that differ by a renaming of values which the start does not use."""
    dropping: bool = True
    """No column for a vertex that was updated more recently than all of its neighbours."""
    reordering: bool = True
    """Updates that commute are made in whichever order drops most vertices."""
    pinning: bool = True
    """A vertex that has not been updated yet has only its start value."""
    signatures: bool = True
    """One start for all those whose values are read at the same steps."""
    small: int = 2000
    """With fewer orbits than this, reordering and pinning cost more than they save."""


@dataclass(frozen=True)
class Instance:
    """`order` is one sweep, as vertex indices, unless `blocks` are given. `q` is the number of values."""

    graph: Graph
    q: int
    order: tuple[int, ...]
    scan: str = "sweep"
    model: Model = field(default_factory=Colorings)
    rule: Rule = gibbs
    lists: Lists = ()
    blocks: tuple[Site, ...] | None = None
    allowed: Shortcuts = field(default=Shortcuts(), compare=False, repr=False)

    @property
    def k(self) -> int:
        return self.graph.k

    @cached_property
    def weights(self) -> Weights:
        return Weights(self.graph, self.q, self.model, self.lists)

    @cached_property
    def sites(self) -> tuple[Site, ...]:
        return self.blocks or tuple((v,) for v in self.order)

    @cached_property
    def schedule(self) -> Scan:
        return SCANS[self.scan](self.sites)

    @property
    def sweep(self) -> int:
        """The steps in a sweep."""
        return len(self.blocks or self.order)

    @property
    def period(self) -> int:
        """The steps in the matrix P."""
        return self.schedule.period

    @property
    def widest(self) -> int:
        """The most vertices in a site."""
        return max(map(len, self.blocks)) if self.blocks else 1

    def name_of(self, site: Site) -> Hashable:
        """A vertex's label, or a block's tuple of them."""
        return tuple(self.graph.labels[v] for v in site) if self.blocks else self.graph.labels[site[0]]

    @property
    def is_classic(self) -> bool:
        """Whether this is the Gibbs rule on single vertices for plain colourings, under any scan."""
        return (self.model, self.rule, self.lists, self.blocks) == (Colorings(), gibbs, (), None)

    @cached_property
    def shortcuts(self) -> Shortcuts:
        """Those that are allowed and whose conditions hold. They are decided here and nowhere else."""
        weights, rule, allowed = self.weights, self.rule, self.allowed
        product, fixed = not self.model.whole, self.schedule.updates is not None
        dropping = allowed.dropping and product and rule.forgets
        # Under a uniform ρ, a neighbour's value matters only as present or absent if it bars nothing but itself.
        plain = weights.uniform and len(weights.edge_tables) == 1
        plain = plain and all(weights.bars_only_itself(g) is not False for g in range(len(weights.sizes)))
        return Shortcuts(
            orbits=allowed.orbits and product and rule.on_orbits,
            dropping=dropping,
            reordering=allowed.reordering and dropping and fixed,
            pinning=allowed.pinning and dropping and fixed,
            signatures=allowed.signatures and rule.forgets and fixed and plain,
            small=allowed.small,
        )

    def but(self, **changes: Any) -> "Instance":
        """The same with some fields changed. What is known of the model is kept, if that stays."""
        other = replace(self, **changes)
        if changes.keys().isdisjoint({"graph", "q", "model", "lists"}):
            vars(other)["weights"] = self.weights
        return other
